//! Pieces that the kinds' fields share.

use std::fmt::Display;

use schemars::JsonSchema;

use crate::prelude::*;

/// A field whose value cannot work.
#[derive(Debug)]
pub struct FieldError {
    pub field: String,
    pub message: String,
}

impl FieldError {
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into() }
    }
}

/// Turns an error met while filling in a field into a permanent failure that names the field.
pub trait InField<T> {
    fn in_field(self, field: &str) -> Result<T, Failure>;
}

impl<T, E: Display> InField<T> for Result<T, E> {
    fn in_field(self, field: &str) -> Result<T, Failure> {
        self.map_err(|error| Failure::permanent(format!("In “{field}”: {error}")))
    }
}

/// Refuses a field that is filled in, but that the step's operation has no use for.
pub fn refuse_unused(fields: &[(&str, bool)], used: &[&str]) -> Result<(), FieldError> {
    match fields.iter().find(|(name, filled_in)| *filled_in && !used.contains(name)) {
        Some((name, _)) => Err(FieldError::new(*name, "this operation has no use for it; remove it")),
        None => Ok(()),
    }
}

/// How many seconds one try may take.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Timeout(f64);

impl Timeout {
    pub const fn seconds(seconds: f64) -> Self {
        Self(seconds)
    }

    pub fn field() -> FormField {
        field("timeout_seconds", "Timeout (seconds)", Control::Number).usual(Self::default().0).rare()
    }

    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl Default for Timeout {
    fn default() -> Self {
        Self::seconds(30.0)
    }
}

impl TryFrom<f64> for Timeout {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if (0.01..=3600.0).contains(&seconds) {
            Ok(Self(seconds))
        } else {
            Err(format!("a timeout must be from 0.01 to 3600 seconds, not {seconds}"))
        }
    }
}
