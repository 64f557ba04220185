//! Putting failed runs right.

mod advice;
mod alerts;
mod answers;
mod attention;
mod event_retries;
mod jobs;
mod resume;
mod safety;
