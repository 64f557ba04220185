//! Putting failures right.

pub(crate) mod alerts;
pub(crate) mod attention;
pub(crate) mod corrections;
pub(crate) mod jobs;
pub(crate) mod reviews;
