//! Drafts. A save never overwrites anything but the very revision that it continues.

use super::{CatalogReader, WorkflowStore};
use crate::prelude::*;

impl CatalogReader {
    /// Newest first.
    pub async fn drafts(&self, workflow: &str) -> Result<Vec<Draft>> {
        let query = sql::query("SELECT * FROM drafts WHERE workflow = $1 ORDER BY saved_at DESC, id DESC");
        query.bind(workflow).fetch_all(&self.readers).await?.iter().map(draft).collect()
    }

    /// Every workflow that has a version or a draft.
    pub async fn workflow_ids(&self) -> Result<Vec<String>> {
        let query = sql::query_scalar("SELECT id FROM workflows UNION SELECT workflow FROM drafts");
        Ok(query.fetch_all(&self.readers).await?)
    }
}

impl WorkflowStore {
    /// Continues the draft that was seen. If that has moved on or is gone, the save becomes a draft of its own.
    #[transition]
    pub async fn save_draft(
        &self,
        tx: &mut Tx,
        workflow: String,
        save: SaveDraft,
        at: DateTime<Utc>,
    ) -> Result<SeenDraft> {
        keep(tx, &workflow, &save, at).await
    }

    /// The first draft of a workflow. Returns `None` when its id is taken.
    #[transition]
    pub async fn first_draft(
        &self,
        tx: &mut Tx,
        workflow: String,
        save: SaveDraft,
        at: DateTime<Utc>,
    ) -> Result<Option<SeenDraft>> {
        let query =
            sql::query("SELECT id FROM workflows WHERE id = $1 UNION SELECT workflow FROM drafts WHERE workflow = $1");
        match query.bind(&workflow).fetch_optional(&mut *tx).await? {
            Some(_) => Ok(None),
            None => keep(tx, &workflow, &save, at).await.map(Some),
        }
    }

    /// Returns false when the draft is no longer as it was seen.
    #[transition]
    pub async fn discard_draft(&self, tx: &mut Tx, workflow: String, seen: SeenDraft) -> Result<bool> {
        remove(tx, &workflow, seen).await
    }
}

async fn keep(tx: &mut Tx, workflow: &str, save: &SaveDraft, at: DateTime<Utc>) -> Result<SeenDraft> {
    let kept = match save.draft {
        Some(seen) if remove(tx, workflow, seen).await? => SeenDraft { revision: seen.revision + 1, ..seen },
        _ => SeenDraft { id: Uuid::now_v7(), revision: 1 },
    };
    sql::query(
        "INSERT INTO drafts (id, workflow, revision, base_version, author, saved_at, file)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    )
    .bind((kept.id, workflow, kept.revision, save.base_version, &save.author, at, &save.file))
    .execute(tx)
    .await?;
    Ok(kept)
}

pub(crate) async fn remove(tx: &mut Tx, workflow: &str, seen: SeenDraft) -> Result<bool> {
    let query = sql::query("DELETE FROM drafts WHERE id = $1 AND workflow = $2 AND revision = $3");
    Ok(query.bind((seen.id, workflow, seen.revision)).execute(tx).await? > 0)
}

fn draft(row: &DbRow) -> Result<Draft> {
    Ok(read_row!(row => Draft { id, workflow, revision, base_version, file, author, saved_at as time }))
}
