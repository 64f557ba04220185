//! The kinds of step that call a shop.

mod action;
mod liquid_script;
mod shopify_graphql;
