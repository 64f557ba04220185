//! What the steps that move files share, and their connections to buckets and folders.

pub mod bucket;
mod bucket_line;
mod folder_connection;
mod operation;
mod task;

pub use crate::disk::{FilePath, Place, Source, folder};
pub use operation::{FileOperation, Verb};
pub use task::{OWN_STORE, Site};
