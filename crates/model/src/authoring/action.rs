//! The catalogue of ready-made actions, from which the editor builds their forms.

use crate::prelude::*;

#[wire]
pub struct ReadyAction {
    /// What a workflow file calls it: `add_tags`.
    pub name: String,
    pub label: String,
    pub description: String,
    pub fields: Vec<ActionField>,
    /// What its output has beside `changed` and `results`.
    #[serde(default)]
    pub outputs: Vec<String>,
}

/// Whatever its type, a field may hold Liquid.
#[wire]
pub struct ActionField {
    pub name: String,
    pub label: String,
    pub help: String,
    #[serde(rename = "type")]
    pub kind: ActionFieldType,
    pub required: bool,
    /// The values of a choice.
    pub choices: Vec<ActionChoice>,
    /// What an id may be the id of: `Order`.
    pub resources: Vec<String>,
    /// What applies when it is left blank.
    pub default: Option<String>,
    /// What a new form starts with.
    pub suggestion: Option<String>,
}

impl ActionField {
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    pub fn or(self, default: &str) -> Self {
        Self { default: Some(default.into()), ..self.optional() }
    }
}

#[wire]
pub enum ActionFieldType {
    Text,
    LongText,
    /// A list, or text with commas.
    List,
    WholeNumber,
    YesNo,
    Choice,
    /// `gid://shopify/Order/1`, or just the number where only one resource is possible.
    Id,
}

#[wire]
pub struct ActionChoice {
    pub value: String,
    pub label: String,
}
