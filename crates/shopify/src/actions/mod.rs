//! Ready-made actions. Each is one module in the folder of its subject, where it declares and registers itself.

mod catalogue;
mod declaration;
mod form;
mod reading;
mod visit;

mod fulfillment;
mod inventory;
mod metafields;
mod notes;
mod orders;
mod products;
mod tags;

pub use catalogue::{catalogue, find, graphql};
pub(crate) use catalogue::{documents, own_changes};
pub use form::check_value;
pub(crate) use form::{check_names, fill_in};
pub(crate) use visit::{Errand, Mode, Visit};

/// What an action's module is written with.
mod prelude {
    pub(super) use reprise_model::ActionFieldType::*;
    pub(super) use reprise_model::{ActionField, Failure};
    pub(super) use reprise_template::text_of;
    pub(super) use serde_json::{Value, json};

    pub(super) use super::declaration::{Action, Plan, Planning, Subject, register_action};
    pub(super) use super::form::{choice, field, order, subject};
    pub(super) use super::reading::{entries, incomplete, named, next_page};
    pub(super) use super::visit::Visit;
    pub(super) use crate::client::Document;
}
