//! What has changed, so that whoever follows an engine asks again for no more than that.

use serde::{Deserialize, Serialize};
use specta::Type;

/// A part of what the journal holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    /// With their steps, reviews, operations, notes and deliveries.
    Runs,
    Jobs,
    Workflows,
    Drafts,
    Connections,
    Feeds,
    Alerts,
    Privacy,
    /// Tokens and the audit trail.
    Team,
    Settings,
}
