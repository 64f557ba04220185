//! The operators of a condition's rules, and the words for each.

use reprise_model::form::OperatorChoice;
use serde::Deserialize;
use strum::VariantArray;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    NotEqual,
    #[serde(rename = ">")]
    Greater,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    Before,
    After,
    Contains,
    NotContains,
    StartsWith,
    EndsWith,
    IsBlank,
    IsNotBlank,
    OneOf,
    HasAny,
    HasAll,
    HasNone,
}

/// What is so when it holds, and when it does not.
pub(crate) struct Words {
    pub holds: &'static str,
    pub fails: &'static str,
}

impl Operator {
    /// As the editor offers them, with those for dates last.
    pub(crate) fn choices() -> Vec<OperatorChoice> {
        let mut all = Self::VARIANTS.to_vec();
        all.sort_by_key(|op| matches!(op, Self::Before | Self::After));
        let offered = |op: Self| OperatorChoice {
            value: text_of(&json!(op)),
            label: op.label().into(),
            placeholder: op.right_side().map(str::to_owned),
        };
        all.into_iter().map(offered).collect()
    }

    fn label(self) -> &'static str {
        match self {
            Self::Greater => "is more than",
            Self::AtLeast => "is at least",
            Self::Less => "is less than",
            Self::AtMost => "is at most",
            other => other.words().holds,
        }
    }

    /// What to type on its right, if it has one.
    pub(crate) fn right_side(self) -> Option<&'static str> {
        match self {
            Self::IsBlank | Self::IsNotBlank => None,
            Self::OneOf | Self::HasAny | Self::HasAll | Self::HasNone => Some("Type several, with commas between them"),
            _ => Some("Type text, a number or a date"),
        }
    }

    pub(crate) fn words(self) -> Words {
        let (holds, fails) = match self {
            Self::Equal => ("is", "is not"),
            Self::NotEqual => ("is not", "is"),
            Self::Greater => (">", "is not more than"),
            Self::AtLeast => ("≥", "is less than"),
            Self::Less => ("<", "is not less than"),
            Self::AtMost => ("≤", "is more than"),
            Self::Before => ("is before", "is not before"),
            Self::After => ("is after", "is not after"),
            Self::Contains => ("contains", "does not contain"),
            Self::NotContains => ("does not contain", "contains"),
            Self::StartsWith => ("starts with", "does not start with"),
            Self::EndsWith => ("ends with", "does not end with"),
            Self::IsBlank => ("is blank", "is not blank"),
            Self::IsNotBlank => ("is not blank", "is blank"),
            Self::OneOf => ("is one of", "is not one of"),
            Self::HasAny => ("has any of", "has none of"),
            Self::HasAll => ("has all of", "does not have all of"),
            Self::HasNone => ("has none of", "has one of"),
        };
        Words { holds, fails }
    }
}
