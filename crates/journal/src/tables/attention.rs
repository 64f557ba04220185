//! The chains whose failure nobody has put right, and what people have written about runs.

use super::runs;
use crate::prelude::*;

pub enum Dismissal {
    Cause(Uuid),
    Runs(Vec<Uuid>),
}

/// Puts a chain back on the list, for work that turns out not to have been done. It is listed by the later run.
pub(crate) async fn reopen(tx: &mut Tx, run: Uuid, now: DateTime<Utc>) -> Result<()> {
    let found = sql::query("SELECT * FROM runs WHERE id = $1").bind(run).fetch_one(&mut *tx).await?;
    let none = RunFailure { reason: FailureReason::StepFailed, step: None, message: String::new(), class: None };
    let cause =
        runs::failure(&found)?.unwrap_or(none).cause(found.try_get("workflow")?, found.maybe_word("set_aside")?);
    let query = sql::query(
        "INSERT INTO attention (chain, run, cause, failed_at, fallback_owed) VALUES ($1, $2, $3, $4, FALSE)
         ON CONFLICT (chain) DO UPDATE SET run = $2, cause = $3, failed_at = $4 WHERE attention.run < $2",
    );
    query.bind((found.try_get::<Uuid, _>("chain")?, run, cause, now)).execute(tx).await?;
    Ok(())
}

pub(crate) async fn dismiss(tx: &mut Tx, dismissal: Dismissal, until: DateTime<Utc>, note: Note) -> Result<u32> {
    let (sql, ids) = match dismissal {
        Dismissal::Cause(cause) => {
            ("DELETE FROM attention WHERE cause = $1 AND failed_at <= $2 RETURNING chain", vec![cause])
        }
        Dismissal::Runs(runs) => (
            "DELETE FROM attention WHERE chain = (SELECT chain FROM runs WHERE id = $1) AND failed_at <= $2 RETURNING chain",
            runs,
        ),
    };
    let mut dismissed = 0;
    for id in ids {
        for chain in sql::query_scalar(sql).bind((id, until)).fetch_all(&mut *tx).await? {
            add_note(tx, chain, &note).await?;
            let no_retry =
                sql::query("UPDATE runs SET event_retry_at = NULL WHERE chain = $1 AND event_retry_at IS NOT NULL");
            no_retry.bind(chain).execute(&mut *tx).await?;
            dismissed += 1;
        }
    }
    Ok(dismissed)
}

pub(crate) async fn add_note(tx: &mut Tx, chain: Uuid, note: &Note) -> Result<()> {
    let query =
        sql::query("INSERT INTO notes (chain, id, author, at, text, dismissal) VALUES ($1, $2, $3, $4, $5, $6)");
    query.bind((chain, Uuid::now_v7(), &note.by, note.at, &note.text, note.dismissal)).execute(tx).await?;
    Ok(())
}
