//! Named tokens, and the audit trail.

use crate::prelude::*;

/// Keeps tokens by their digest, and appends to the trail.
#[derive(Clone)]
pub struct TeamStore {
    pub(crate) db: Arc<Db>,
}

impl TeamStore {
    /// Returns false when a token of this name is in use.
    pub async fn add_token(&self, token: &Token, digest: &[u8]) -> Result<bool> {
        let query = sql::query(
            "INSERT INTO tokens (digest, name, role, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        self.db.execute(query.bind((digest, &token.name, word(token.role), token.created_at))).await
    }

    /// Returns whether one of this name was in use.
    pub async fn revoke_token(&self, name: &str, now: DateTime<Utc>) -> Result<bool> {
        let query = sql::query(
            "UPDATE tokens SET revoked_at = $2, invitation = NULL, invited_until = NULL
             WHERE LOWER(name) = LOWER($1) AND revoked_at IS NULL",
        );
        self.db.execute(query.bind((name, now))).await
    }

    pub async fn token(&self, digest: &[u8]) -> Result<Option<Token>> {
        let query = sql::query("SELECT * FROM tokens WHERE digest = $1").bind(digest);
        query.fetch_optional(&self.db.readers).await?.as_ref().map(token).transpose()
    }

    /// Those in use come first.
    pub async fn tokens(&self) -> Result<Vec<Token>> {
        let query = sql::query("SELECT * FROM tokens ORDER BY revoked_at IS NOT NULL, LOWER(name), created_at");
        query.fetch_all(&self.db.readers).await?.iter().map(token).collect()
    }

    pub async fn add_audit_entry(&self, entry: AuditEntry) -> Result<()> {
        let AuditEntry { id, at, by, what, run, job, workflow } = entry;
        let query = sql::query(
            "INSERT INTO audit (id, at, actor, what, run, job, workflow) VALUES ($1, $2, $3, $4, $5, $6, $7)",
        );
        self.db.under(Lock::Table("audit")).execute(query.bind((id, at, by, what, run, job, workflow))).await.map(drop)
    }

    pub async fn audit(&self, window: Window<Uuid>) -> Result<Page<AuditEntry>> {
        let read = |row: &DbRow| {
            Ok(read_row!(row => AuditEntry { id, at as time, by from "actor", what, run, job, workflow }))
        };
        let query = sql::query("SELECT * FROM audit WHERE id < $1 ORDER BY id DESC LIMIT $2");
        let rows = query.bind((window.below(), window.fetch())).fetch_all(&self.db.readers).await?;
        Ok(window.page(rows.iter().map(read).collect::<Result<_>>()?, |entry| entry.id))
    }
}

pub(super) fn token(row: &DbRow) -> Result<Token> {
    Ok(
        read_row!(row => Token { name, role as word, created_at as time, revoked_at as maybe_time, invited_until as maybe_time }),
    )
}
