//! The step kinds that reach outside a run. Each makes one try and says what went wrong. None knows of
//! retries or of the journal, and no library under them may retry by itself: one try is one row.

pub mod actions;
pub mod connections;
pub mod feeds;
mod fields;
mod files;
mod key_values;
mod kind;
mod kinds;
mod mail;
mod mask;
mod net;
pub mod sandbox;
pub mod scopes;
mod shopify;
mod transfer;
mod world;

pub use connections::Connections;
pub use fields::{FieldError, InField};
pub use files::FileStore;
pub use key_values::KeyValues;
pub use kind::{Call, Inputs, Kind, Received, Rules};
pub use kinds::Effect;
pub use mask::{MASK, Mask};
pub use net::{Request as HttpRequest, Transport};
pub use world::World;
