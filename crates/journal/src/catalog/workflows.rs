//! Workflow versions. Once published, a version never changes.

use super::{CatalogReader, WorkflowStore, drafts};
use crate::prelude::*;
use crate::tables::events::Event;

pub struct NewVersion {
    pub workflow: String,
    pub name: String,
    pub listeners: Vec<Listener>,
    pub takes_calls: bool,
    pub one_at_a_time: bool,
    /// What tells its schedule from another, and the schedule's next time. One that is unchanged stays as due as it was.
    pub schedule: Option<(String, DateTime<Utc>)>,
    pub file: String,
    /// Each once-only action, with its revision.
    pub revisions: Vec<(String, u32)>,
    /// When set, it is published only on top of this version.
    pub base_version: Option<u32>,
    /// The draft that ends with this.
    pub draft: Option<SeenDraft>,
    /// The workflow is watching from the same commit on, so that no event meets it switched on.
    pub to_watch: bool,
    pub author: Option<String>,
    pub at: DateTime<Utc>,
}

pub struct StoredVersion {
    pub version: u32,
    pub file: String,
    pub published_at: DateTime<Utc>,
}

impl CatalogReader {
    /// Every workflow's id and latest version.
    pub async fn latest_versions(&self) -> Result<Vec<(String, u32)>> {
        Ok(sql::query_as("SELECT id, version FROM workflows ORDER BY id").fetch_all(&self.readers).await?)
    }

    pub async fn latest_version(&self, workflow: &str) -> Result<Option<u32>> {
        let query = sql::query_scalar("SELECT version FROM workflows WHERE id = $1");
        Ok(query.bind(workflow).fetch_optional(&self.readers).await?)
    }

    pub async fn version(&self, workflow: &str, version: u32) -> Result<Option<StoredVersion>> {
        let read = |row: DbRow| {
            Ok(StoredVersion { version, file: row.try_get("file")?, published_at: row.time("published_at")? })
        };
        let query = sql::query("SELECT file, published_at FROM workflow_versions WHERE workflow = $1 AND version = $2");
        query.bind((workflow, version)).fetch_optional(&self.readers).await?.map(read).transpose()
    }

    /// Newest first.
    pub async fn versions(&self, workflow: &str) -> Result<Vec<VersionEntry>> {
        let read = |row: &DbRow| {
            let (version, author) = (row.try_get("version")?, row.try_get("author")?);
            Ok(VersionEntry { version, author, published_at: row.time("published_at")? })
        };
        let query = sql::query(
            "SELECT version, author, published_at FROM workflow_versions WHERE workflow = $1 ORDER BY version DESC",
        );
        query.bind(workflow).fetch_all(&self.readers).await?.iter().map(read).collect()
    }

    /// The revision of a once-only action that was in force when the event came: in this workflow or, if the action
    /// has moved here since, in another. Otherwise it is this workflow's first.
    pub async fn revision_for(&self, event: &Event, workflow: &str, action: &str) -> Result<Option<u32>> {
        let query = sql::query_scalar(
            "SELECT COALESCE(
               (SELECT revision FROM once_revisions
                WHERE action = $2 AND (serial < $3 OR (serial = 0 AND workflow = $1 AND since <= $4))
                ORDER BY workflow = $1 DESC, serial DESC, CASE WHEN workflow = $1 THEN version ELSE since END DESC LIMIT 1),
               (SELECT revision FROM once_revisions WHERE workflow = $1 AND action = $2 ORDER BY version LIMIT 1))",
        );
        let query = query.bind((workflow, action, event.next_serial.unwrap_or(u32::MAX)));
        Ok(query.bind(event.received_at).fetch_one(&self.readers).await?)
    }

    /// The other workflows whose latest version does a once-only action, each with its revision. One that is off or
    /// archived counts too, as its records stay.
    pub async fn others_doing(&self, workflow: &str, action: &str) -> Result<Vec<(String, u32)>> {
        let query = sql::query_as(
            "SELECT v.name, r.revision FROM workflows w
             JOIN once_revisions r ON r.workflow = w.id AND r.version = w.version AND r.action = $2
             JOIN workflow_versions v ON v.workflow = w.id AND v.version = w.version
             WHERE w.id <> $1 ORDER BY v.name",
        );
        Ok(query.bind((workflow, action)).fetch_all(&self.readers).await?)
    }

    pub async fn is_lookup_tested(&self, digest: &str) -> Result<bool> {
        let query = sql::query("SELECT 1 FROM tested_lookups WHERE digest = $1");
        Ok(query.bind(digest).fetch_optional(&self.readers).await?.is_some())
    }
}

impl WorkflowStore {
    /// Returns the new version's number, or `None` when `base_version` is no longer the latest.
    #[transition]
    pub async fn publish(&self, tx: &mut Tx, new: NewVersion) -> Result<Option<u32>> {
        let published: Option<(u32, String)> = sql::query_as(
            "INSERT INTO workflows (id, version, schedule, scheduled_at, one_at_a_time) VALUES ($1, 1, $4, $5, $2)
             ON CONFLICT (id) DO UPDATE SET version = workflows.version + 1, schedule = $4, one_at_a_time = $2,
               scheduled_at = CASE WHEN workflows.schedule = $4 THEN workflows.scheduled_at ELSE $5 END
             WHERE $3 IS NULL OR workflows.version = $3
             RETURNING version, state",
        )
        .bind((&new.workflow, new.one_at_a_time, new.base_version, new.schedule.as_ref().map(|(key, _)| key)))
        .bind(new.schedule.as_ref().map(|(_, next)| next))
        .fetch_optional(&mut *tx)
        .await?;
        let Some((version, state)) = published else { return Ok(None) };
        let state: WorkflowState = state.parse().map_err(Error::damaged)?;
        sql::query(
            "INSERT INTO workflow_versions (workflow, version, name, file, published_at, author)
             VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind((&new.workflow, version, &new.name, &new.file, new.at, &new.author))
        .execute(&mut *tx)
        .await?;
        super::triggers::set_listeners(tx, &new.workflow, &new.listeners).await?;
        if !new.takes_calls {
            super::missed::forget_missed_calls(tx, &new.workflow).await?;
        }
        if new.to_watch {
            let next = new.schedule.as_ref().map(|(_, next)| *next);
            super::states::switch(tx, &new.workflow, (state, WorkflowState::Watching), next, new.at).await?;
        }
        if state != WorkflowState::On {
            super::states::move_kept_runs(tx, &new.workflow, version).await?;
        }
        if let Some(draft) = new.draft {
            drafts::remove(tx, &new.workflow, draft).await?;
        }
        for (action, revision) in &new.revisions {
            sql::query(
                "INSERT INTO once_revisions (workflow, action, version, revision, since, serial)
                 VALUES ($1, $2, $3, $4, $5, COALESCE((SELECT MAX(serial) + 1 FROM once_revisions), 1))
                 ON CONFLICT DO NOTHING",
            )
            .bind((&new.workflow, action, version, revision, new.at))
            .execute(&mut *tx)
            .await?;
        }
        Ok(Some(version))
    }

    pub async fn note_lookup_tested(&self, digest: String, at: DateTime<Utc>) -> Result<()> {
        let query = sql::query("INSERT INTO tested_lookups (digest, passed_at) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        self.db.execute(query.bind((digest, at))).await.map(drop)
    }
}
