//! Notes which areas a commit changes. It goes by the statements themselves, so that no transition can forget to say.

use std::cell::Cell;

use reprise_model::{Area, Areas};

tokio::task_local! {
    static WRITTEN: Cell<Areas>;
}

/// Runs the transitions of one commit, and also returns the areas in which they changed a row.
pub(crate) async fn noting_areas<T>(transitions: impl Future<Output = T>) -> (T, Areas) {
    WRITTEN.scope(Cell::default(), async { (transitions.await, WRITTEN.with(Cell::get)) }).await
}

/// Returns what to call if the statement changes a row.
pub(super) fn noter(sql: &str) -> impl Fn() + use<> {
    let areas = WRITTEN.try_with(|_| changed_by(sql)).unwrap_or_default();
    move || WRITTEN.try_with(|so_far| so_far.set(Areas(so_far.get().0 | areas.0))).unwrap_or_default()
}

/// A statement or a table that is not known here counts as changing everything.
fn changed_by(sql: &str) -> Areas {
    let mut words = sql.split_ascii_whitespace();
    let table = match words.next() {
        Some("SELECT") => return Areas::default(),
        Some("UPDATE") => words.next(),
        Some("INSERT" | "DELETE") => words.skip_while(|word| !matches!(*word, "INTO" | "FROM")).nth(1),
        _ => None,
    };
    let area = match table.unwrap_or_default() {
        "runs" | "steps" | "tries" | "events" | "idle_events" | "deliveries" | "refusals" | "attention" | "notes"
        | "reviews" | "operations" | "operation_entries" | "operation_shops" | "once_revisions" | "redactions"
        | "failures" | "missed" | "outage_chains" => Area::Runs,
        "destinations" | "outages" => Area::Destinations,
        "jobs" | "job_items" => Area::Jobs,
        "workflows" | "listeners" | "workflow_versions" | "tested_lookups" => Area::Workflows,
        "drafts" => Area::Drafts,
        "connections" => Area::Connections,
        "feeds" | "marks" => Area::Feeds,
        "alerts" | "alert_outbox" => Area::Alerts,
        "privacy_requests" => Area::Privacy,
        "tokens" | "audit" => Area::Team,
        "settings" => Area::Settings,
        // No answer is read from these, a search fills its index by itself, and a count changes only with its runs.
        "requests" | "spent_webhooks" | "key_values" | "run_words" | "turns" | "echoes" | "nudges" | "watched"
        | "unindexed" | "tallies" | "untallied" | "sign_ins" | "sessions" | "claimed_messages" => {
            return Areas::default();
        }
        _ => return Areas::all(),
    };
    Areas::from_iter([area])
}
