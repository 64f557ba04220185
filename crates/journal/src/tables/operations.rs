//! The records of once-only operations. At most one run holds an operation at a time.

use reprise_model::write::{Doubt, Proof};
use serde_json::json;

use super::payload::Payload;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct OperationKey {
    pub key: String,
    pub revision: u32,
}

impl OperationKey {
    /// The shop, which may be empty, and the key with its action.
    pub fn parts(&self) -> (&str, &str) {
        self.key.split_once(':').unwrap_or(("", &self.key))
    }

    pub fn under(&self, shop: &str) -> Self {
        Self { key: format!("{shop}:{}", self.parts().1), revision: self.revision }
    }

    pub(crate) fn lock(&self) -> Lock<'_> {
        Lock::Operation(self.parts().1)
    }

    /// Whether they differ in nothing but their shop.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.parts().1, self.revision) == (other.parts().1, other.revision)
    }

    /// From a row that refers to an operation.
    pub(crate) fn of(row: &DbRow) -> Result<Option<Self>> {
        let key: Option<String> = row.try_get("operation")?;
        Ok(key.zip(row.try_get("operation_revision")?).map(|(key, revision)| Self { key, revision }))
    }
}

#[derive(Debug)]
pub struct Completion {
    pub output: Payload,
    pub evidence: Option<String>,
    pub evidence_only: bool,
    pub recovery: Option<Recovery>,
    pub note: String,
}

impl Completion {
    /// Of a write whose answer was lost.
    pub fn confirmed(proof: Proof) -> Self {
        let (evidence, by, how) = match proof {
            Proof::Review(evidence) => (evidence, Recovery::Review, "confirmed in review"),
            Proof::Found(evidence) => (evidence, Recovery::Lookup, "its lookup found it"),
            Proof::Answer => (None, Recovery::Repeat, "a linked run did it"),
        };
        let (output, note) = (Payload::of(&json!({ "evidence": evidence })), format!("Succeeded: {how}"));
        Self { output, evidence, evidence_only: true, recovery: Some(by), note }
    }
}

/// What an operation is kept under once its `shop:key:action` has been erased.
pub(crate) fn erased_key(key: &str) -> String {
    match key.split_once(':').filter(|(_, rest)| rest.contains(':')) {
        Some((shop, _)) => format!("{shop}:erased-{}", Uuid::new_v5(&Uuid::NAMESPACE_URL, key.as_bytes())),
        None => key.to_owned(),
    }
}

pub(crate) async fn set_doubt(tx: &mut Tx, run: Uuid, operation: &OperationKey, doubt: &Option<Doubt>) -> Result<()> {
    let query = sql::query(
        "UPDATE operations SET doubt = $4 WHERE key = $1 AND revision = $2 AND run = $3 AND state = 'in_progress'",
    );
    let query = query.bind((&operation.key, operation.revision, run, maybe_json(doubt)?));
    // This is the commit before sending, so it must fail for a run that does not hold the operation.
    if query.execute(tx).await? == 0 { Err(Error::NotOwner) } else { Ok(()) }
}

pub(crate) async fn complete(
    tx: &mut Tx,
    run: Uuid,
    now: DateTime<Utc>,
    operation: &OperationKey,
    completion: &Completion,
) -> Result<()> {
    let completed = sql::query(
        "UPDATE operations SET state = 'completed', doubt = NULL, output = $4, evidence = $5, evidence_only = $6,
           recovery = COALESCE($7, recovery), updated_at = $8
         WHERE key = $1 AND revision = $2 AND run = $3 AND state = 'in_progress'",
    )
    .bind((&operation.key, operation.revision, run, completion.output.text(), &completion.evidence))
    .bind((completion.evidence_only, completion.recovery.map(word), now))
    .execute(&mut *tx)
    .await?;
    if completed > 0 { add_entry(tx, operation, &completion.note).await } else { Ok(()) }
}

pub(crate) async fn release(
    tx: &mut Tx,
    run: Uuid,
    now: DateTime<Utc>,
    operation: &OperationKey,
    note: &str,
) -> Result<()> {
    let query = sql::query(
        "UPDATE operations SET state = CASE WHEN doubt IS NULL THEN 'not_done' ELSE 'uncertain' END, updated_at = $4
         WHERE key = $1 AND revision = $2 AND run = $3 AND state = 'in_progress'",
    );
    let released = query.bind((&operation.key, operation.revision, run, now)).execute(&mut *tx).await?;
    if released > 0 { add_entry(tx, operation, note).await } else { Ok(()) }
}

/// Takes a person's word for an operation. Returns false when it is not in the state `from`.
pub(crate) async fn settle(
    tx: &mut Tx,
    now: DateTime<Utc>,
    operation: &OperationKey,
    (from, state): (OperationState, OperationState),
    evidence: Option<&str>,
    note: &str,
) -> Result<bool> {
    let settled = sql::query(
        "UPDATE operations SET state = $3, doubt = NULL, evidence = $4, output = $5, evidence_only = TRUE,
           recovery = 'review', updated_at = $6
         WHERE key = $1 AND revision = $2 AND state = $7",
    )
    .bind((&operation.key, operation.revision, word(state), evidence))
    .bind((json!({ "evidence": evidence }).to_string(), now, word(from)))
    .execute(&mut *tx)
    .await?;
    if settled == 0 {
        return Ok(false);
    }
    add_entry(tx, operation, note).await.map(|()| true)
}

/// Adds the operation's present state to its history.
async fn add_entry(tx: &mut Tx, operation: &OperationKey, note: &str) -> Result<()> {
    let query = sql::query(
        "INSERT INTO operation_entries (operation, id, at, run, state, note)
         SELECT id, $3, updated_at, run, state, $4 FROM operations WHERE key = $1 AND revision = $2",
    );
    query.bind((&operation.key, operation.revision, Uuid::now_v7(), note)).execute(tx).await?;
    Ok(())
}

pub(crate) fn shops() -> sql::Query<String> {
    sql::query_scalar("SELECT shop FROM operation_shops ORDER BY shop")
}
