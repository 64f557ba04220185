//! What can go wrong in the journal.

use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Another Reprise engine is using the data folder {}. Stop that one, or choose another folder.", folder.display())]
    InUse { folder: PathBuf },
    #[error(
        "The journal {place} was written by a newer version of Reprise. Update Reprise to open it; nothing was changed."
    )]
    Newer { place: String },
    #[error(
        "The journal {place} was moved to {to}. Use --database-url, as this copy would repeat its runs. If the move broke off, make it again."
    )]
    Moved { place: String, to: String },
    #[error("There is a journal {place} already. Choose a place that has none; nothing was changed.")]
    NotEmpty { place: String },
    #[error("The data folder {} cannot be used: {cause}.", folder.display())]
    Folder { folder: PathBuf, cause: std::io::Error },
    #[error("The journal {place} cannot be opened: {cause}.")]
    Unreadable { place: String, cause: String },
    #[error("The journal cannot be written to at present: {0}.")]
    Unavailable(String),
    #[error("The queue failed: {0}.")]
    Queue(String),
    /// A commit that fails may still have reached the disk.
    #[error("The journal could not record this: {0}.")]
    NotRecorded(String),
    #[error("Reprise met a fault of its own, and nothing was recorded.")]
    Fault,
    #[error("The run is no longer this engine's to continue.")]
    NotOwner,
    #[error("The journal failed: {0}.")]
    Database(#[from] sqlx::Error),
    #[error("The journal holds a value that cannot be read: {0}.")]
    Damaged(String),
}

impl Error {
    pub(crate) fn unreadable(place: &str, cause: impl ToString) -> Self {
        Self::Unreadable { place: place.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn queue(cause: impl ToString) -> Self {
        Self::Queue(cause.to_string())
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
