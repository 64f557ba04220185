//! Hearing of a failed run, and getting its work done.

mod alerts;
mod failed_order;
mod jobs;
mod keyboard;
mod recovery;
