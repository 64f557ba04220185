//! The step kinds that reach outside a run. Each makes one try and says what went wrong. None knows of
//! retries or of the journal, and no library under them may retry by itself: one try is one row.

pub mod auth;

mod connections;
mod description;
mod disk;
mod fields;
mod files;
mod key_values;
mod kind;
mod kinds;
pub mod kit;
mod ledger;
mod mail;
mod mask;
pub mod net;
mod prelude;
pub mod sandbox;
mod stored;
mod transfer;
mod world;

pub use connections::{ConnectionGroup, ConnectionKind, Connections};
pub use description::{Description, Group, LookedUp, Stores};
pub use disk::FileStore;
pub use fields::{FieldError, InField, Timeout};
pub use key_values::KeyValues;
pub use kind::{
    Call, Effect, Inputs, Kind, OwnChange, ReadError, Received, Registered, Registration, Rules, ShopUse, SuccessRule,
    Target,
};
pub use kinds::read_curl;
pub use ledger::Ledger;
pub use mail::Table;
pub use mask::{MASK, Mask};
pub use net::{Request as HttpRequest, Transport};
pub use stored::Stored;
pub use world::World;
