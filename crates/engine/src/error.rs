//! Why the engine refused or failed. Every message is written for the person who asked.

use std::path::Path;

use reprise_model::{Failure, words};
use reprise_workflow::InvalidWorkflow;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    /// The request is sound, and the present state forbids it.
    #[error("{0}")]
    Conflict(String),
    /// A token that is not in use, or a webhook that is not provably from a connected shop.
    #[error("{0}")]
    Unauthorized(String),
    /// The engine's own files or keys cannot be used.
    #[error("{0}")]
    Unusable(String),
    #[error(transparent)]
    Journal(#[from] reprise_journal::Error),
}

impl Error {
    pub(crate) fn no_such(what: &str, name: impl std::fmt::Display) -> Self {
        Self::NotFound(format!("There is no {what} “{name}”."))
    }

    pub(crate) fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Unusable(format!("{} cannot be used: {cause}.", path.display()))
    }
}

impl From<InvalidWorkflow> for Error {
    fn from(invalid: InvalidWorkflow) -> Self {
        Self::Invalid(invalid.to_string())
    }
}

/// What went wrong with another system, outside any run.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Conflict(words::sentence(&words::capitalized(&failure.message)))
    }
}

/// Names stand in addresses and templates, so they are kept plain.
pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    let plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'));
    if plain && (1..=64).contains(&name.len()) {
        return Ok(());
    }
    let name = words::shorten(name, 80);
    Err(Error::Invalid(format!("“{name}” cannot be {what}. Use 1 to 64 of the letters a to z, digits, _ and -.")))
}
