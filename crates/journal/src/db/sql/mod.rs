//! One way to ask either database, so that each statement is written once. sqlx's own `Any` driver would do, but it
//! has no UUIDs and cannot lend its connection to the queue.

mod connection;
mod direct;
mod query;
mod records;
mod row;
mod timeouts;
mod value;
mod written;

pub(crate) use connection::{Connection, On, Pool, Snapshot};
pub(crate) use direct::{Direct, WRITING};
pub(crate) use query::{Query, QueryBuilder, query, query_as, query_scalar};
pub(crate) use records::Records;
pub(crate) use row::Row;
pub(crate) use timeouts::{in_time, within};
pub(crate) use value::{Cell, Value, Values, micros, values};
pub(crate) use written::noting_areas;
