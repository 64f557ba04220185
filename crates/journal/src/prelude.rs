//! What a module with statements is written with.

pub(crate) use std::sync::Arc;

pub(crate) use chrono::{DateTime, TimeDelta, Utc};
pub(crate) use futures::FutureExt;
pub(crate) use reprise_macros::transition;
pub(crate) use reprise_model::*;
pub(crate) use uuid::Uuid;

pub(crate) use crate::db::columns::*;
pub(crate) use crate::db::sql::{self, Pool, QueryBuilder};
pub(crate) use crate::db::{Db, DbRow, Lock, Statement, Tx};
pub(crate) use crate::{Error, Result};
