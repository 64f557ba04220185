//! Ready-made actions. Each is one module in the folder of its subject, where it declares and registers itself.

mod catalogue;
mod declaration;
mod form;
mod money;
mod reading;
mod update;
mod visit;

mod collections;
mod customers;
mod fulfillment;
mod inventory;
mod metafields;
mod notes;
mod orders;
mod payments;
mod products;
mod tags;

pub use catalogue::{card, catalogue, find, graphql};
pub(crate) use catalogue::{documents, own_changes};
pub use form::check_value;
pub(crate) use form::{check_names, fill_in, is_blank};
pub(crate) use visit::{Errand, Mode, Visit};

/// What an action's module is written with.
mod prelude {
    pub(super) use reprise_model::ActionFieldType::*;
    pub(super) use reprise_model::{ActionField, Extent, Failure, words};
    pub(super) use reprise_template::{search_word, text_of};
    pub(super) use rust_decimal::Decimal;
    pub(super) use serde_json::{Value, json};

    pub(super) use super::declaration::{Action, Plan, Planning, Subject, register_action};
    pub(super) use super::form::{Written, choice, customer, field, id_of, order, product, subject, tell_the_customer};
    pub(super) use super::money::{self, Money};
    pub(super) use super::reading::{entries, incomplete, named, next_page, refuse};
    pub(super) use super::update::{Setting, Update};
    pub(super) use super::visit::{Job, Visit, Write};
    pub(super) use crate::client::Document;
}
