//! Importing the files that Shopify Flow exports.

use crate::prelude::*;

#[wire(strict)]
pub struct ImportFlow {
    /// The text of a `.flow` file.
    pub file: String,
    /// Makes a draft even if a workflow of this name is there.
    #[serde(default)]
    pub as_copy: bool,
}

#[wire]
pub struct ImportedFlow {
    /// The id of the new draft, or of the workflow that was there.
    pub workflow: String,
    /// False if a workflow of this name was there, in which case nothing was saved.
    pub is_new: bool,
    pub report: FlowReport,
}

#[wire(Default)]
pub struct FlowReport {
    /// The workflow's.
    pub name: String,
    pub carried_over: Vec<FlowNote>,
    /// What Reprise does otherwise than Flow.
    pub different: Vec<FlowNote>,
    /// What must be done before it is published.
    pub needs_a_person: Vec<FlowNote>,
}

#[wire]
pub struct FlowNote {
    /// The id of the draft's step that it is about, if there is one.
    pub step: Option<String>,
    /// What that step, or the trigger, is called.
    pub title: String,
    pub text: String,
}
