//! What the editor asks about services, pasted requests and partners' webhooks.

use crate::form::FormField;
use crate::prelude::*;

#[wire]
pub struct ServiceAction {
    /// The kind of connection that it takes.
    pub service: String,
    pub service_label: String,
    /// Its shapes, as SVG.
    pub icon: String,
    /// What a workflow file calls it: `post_message`.
    pub name: String,
    pub label: String,
    pub description: String,
    /// The step's `fields`.
    pub form: Vec<FormField>,
    pub outputs: Vec<String>,
    /// As a fallback, it does none of the failed step's work.
    pub only_tells: bool,
}

#[wire(strict)]
pub struct OptionSearch {
    pub connection: String,
    /// As a field's control names it: `channels`.
    pub list: String,
    /// The step's `fields`, as JSON.
    pub fields: String,
}

#[wire(strict)]
pub struct CurlCommand {
    pub command: String,
}

#[wire]
pub struct CurlRequest {
    /// An HTTP step's fields, as JSON. One that is null is to be removed.
    pub fields: String,
    /// What was not carried over.
    pub notes: Vec<String>,
}

#[wire(strict)]
pub struct HookQuestion {
    /// A workflow file's trigger, as JSON.
    pub trigger: String,
    /// Where the one who asks reaches this engine.
    pub engine_url: String,
}

/// What to tell the sender of a workflow's webhooks.
#[wire]
pub struct HookAddress {
    /// Null for a secret address whose secret is not saved yet.
    pub address: Option<String>,
    pub how: String,
    pub warning: Option<String>,
}
