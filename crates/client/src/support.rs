//! The routes for a team: identity, tokens and the audit trail; Needs attention, notes and reports.

use std::path::Path;
use std::time::Duration;

use axum::http::Method;
use reprise_model::*;
use uuid::Uuid;

use crate::transport::{Client, Result, local_problem};

/// Longer than a connection is waited for, so that one that cannot be made is reported as that.
const LONGEST_GREETING: Duration = Duration::from_secs(12);

impl Client {
    /// Who the caller is. Fails if the engine is too old for this client; a newer one keeps every route.
    pub async fn identity(&self) -> Result<Identity> {
        let silent =
            |_| local_problem("The engine took the connection, but did not answer. It may be stuck or overloaded.");
        let answer = tokio::time::timeout(LONGEST_GREETING, self.get(&["me"]).send());
        let identity: Identity = answer.await.map_err(silent)??;
        if identity.api_level < API_LEVEL {
            return Err(Problem {
                title: "Incompatible engine".to_owned(),
                status: 426,
                detail: format!(
                    "That engine runs Reprise {}, which is too old for this one, {}. Have it updated.",
                    identity.engine_version,
                    env!("CARGO_PKG_VERSION")
                ),
            });
        }
        Ok(identity)
    }

    pub async fn confirm_restore(&self, confirm: &ConfirmRestore) -> Result<()> {
        self.post(&["restore", "confirm"]).json(confirm).bytes().await.map(drop)
    }

    pub async fn tokens(&self) -> Result<Page<Token>> {
        self.get(&["tokens"]).send().await
    }

    pub async fn issue_token(&self, name: &str, role: Role) -> Result<IssuedToken> {
        self.put(&["tokens", name]).json(&NewToken { role }).send().await
    }

    pub async fn revoke_token(&self, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["tokens", name]).bytes().await.map(drop)
    }

    pub async fn audit_trail(&self, paging: &Paging) -> Result<Page<AuditEntry>> {
        self.get(&["audit"]).query(paging).send().await
    }

    pub async fn attention(&self) -> Result<Attention> {
        self.get(&["attention"]).send().await
    }

    pub async fn dismiss(&self, dismiss: &Dismiss) -> Result<Dismissed> {
        self.post(&["attention", "dismiss"]).json(dismiss).send().await
    }

    pub async fn add_note(&self, run: Uuid, note: &NewNote) -> Result<Note> {
        self.post(&["runs", &run.to_string(), "notes"]).json(note).send().await
    }

    pub async fn chart(&self, filter: &RunFilter) -> Result<Chart> {
        self.get(&["runs", "chart"]).query(filter).send().await
    }

    pub async fn run_ids(&self, filter: &RunFilter) -> Result<RunIds> {
        self.get(&["runs", "ids"]).query(filter).send().await
    }

    pub async fn missing_orders(&self, search: &OrderSearch) -> Result<Page<MissingOrder>> {
        self.get(&["deliveries", "missing"]).query(search).send().await
    }

    pub async fn compare_runs(&self, left: Uuid, right: Uuid) -> Result<Comparison> {
        self.get(&["runs", &left.to_string(), "compare", &right.to_string()]).send().await
    }

    pub async fn support_summary(&self, run: Uuid) -> Result<SupportSummary> {
        self.get(&["runs", &run.to_string(), "summary"]).send().await
    }

    pub async fn export(&self, export: &Export, file: &Path) -> Result<()> {
        self.post(&["runs", "export"]).json(export).save_as(file).await
    }
}
