//! Turns, and the lines in which runs wait for one. A run in a line is parked, so it takes no memory and outlasts a crash.
//!
//! The turn of a workflow's record is handed on in the commit that gives it up. The other lines are in `traffic`.

use std::time::Duration;

use crate::db::graphile;
use crate::prelude::*;

/// `about` is the record, or "schedule".
pub(crate) fn line_of(workflow: &str, about: &str) -> String {
    format!("{workflow} {about}")
}

/// Parks those of a workflow's next due runs whose turn another has, and gives it to the rest.
pub(crate) async fn line_up(tx: &mut Tx, workflow: &str, now: DateTime<Utc>, most: u32) -> Result<()> {
    loop {
        let due = sql::query_as::<(Uuid, Option<String>)>(
            "SELECT r.id, CASE WHEN NOT r.cancel_requested THEN COALESCE((SELECT record FROM events WHERE id = r.event),
                 (SELECT origin FROM runs WHERE id = r.chain AND origin = 'schedule')) END
             FROM runs r WHERE r.workflow = $1 AND r.due_at IS NOT NULL AND r.due_at <= $2
             ORDER BY r.due_at, r.number LIMIT $3",
        );
        let mut has_parked = false;
        for (run, about) in due.bind((workflow, now, most)).fetch_all(&mut *tx).await? {
            let Some(line) = about.map(|about| line_of(workflow, &about)) else { continue };
            let take = sql::query(
                "INSERT INTO turns (kind, line, run) SELECT 'turn', $1, $2
                 WHERE NOT EXISTS (SELECT 1 FROM turns t WHERE t.kind = 'turn' AND t.line = $1 AND t.run <> $2
                     AND EXISTS (SELECT 1 FROM runs WHERE id = t.run AND ended_at IS NULL))
                 ON CONFLICT (kind, line, run) DO UPDATE SET is_used = TRUE",
            );
            if take.bind((&line, run)).execute(&mut *tx).await? == 0 {
                let park = sql::query(
                    "UPDATE runs SET status = 'queued', awaits = 'turn', awaited = $1, awaited_since = due_at, due_at = NULL
                     WHERE id = $2",
                );
                has_parked |= park.bind((&line, run)).execute(&mut *tx).await? > 0;
            }
        }
        if !has_parked {
            return Ok(());
        }
    }
}

/// Takes a run's turns from it. It may keep that of its workflow's record. A trial stays one while it waits for another
/// turn, or two runs could swap lines for ever.
pub(crate) async fn give_up(tx: &mut Tx, run: Uuid, keeps_its_own: bool) -> Result<()> {
    if tx.is_postgres() && !keeps_its_own {
        let lock = "SELECT pg_advisory_xact_lock(lock_of_line(line)) FROM turns WHERE run = $1 AND kind = 'turn'";
        sql::query(lock).bind(run).execute(&mut *tx).await?;
    }
    let called = sql::query_as::<(String, Option<Uuid>)>(
        "SELECT line, (SELECT id FROM runs WHERE awaits = 'turn' AND awaited = turns.line ORDER BY chain LIMIT 1)
         FROM turns WHERE run = $1 AND kind = 'turn' AND NOT $2",
    );
    let called = called.bind((run, keeps_its_own)).fetch_all(&mut *tx).await?;
    let given_up = sql::query(
        "DELETE FROM turns WHERE run = $1 AND NOT ($2 AND kind = 'turn')
         AND NOT (kind = 'outage' AND EXISTS (SELECT 1 FROM runs WHERE id = $1 AND awaits IN ('destination', 'record')))",
    );
    given_up.bind((run, keeps_its_own)).execute(&mut *tx).await?;
    for (line, next) in called {
        if let Some(next) = next {
            // Whoever waited behind a run that an outage met, or that was set aside, is as late as that was.
            let pass_on = sql::query(
                "UPDATE runs SET late_since = awaited_since WHERE awaits = 'turn' AND awaited = $1 AND late_since IS NULL
                 AND EXISTS (SELECT 1 FROM runs r WHERE r.id = $2
                     AND (r.set_aside IS NOT NULL OR EXISTS (SELECT 1 FROM outage_chains WHERE chain = r.chain)))",
            );
            pass_on.bind((&line, run)).execute(&mut *tx).await?;
            call(tx, next, (Awaits::Turn, &line), None).await?;
        }
    }
    Ok(())
}

/// Gives a parked run its turn, and makes it due since it began to wait. A held one is late from `released_at`.
pub(crate) async fn call(
    tx: &mut Tx,
    run: Uuid,
    turn: (Awaits, &str),
    released_at: Option<DateTime<Utc>>,
) -> Result<()> {
    let wake = sql::query_scalar::<String>(
        "UPDATE runs SET due_at = awaited_since, awaits = NULL, awaited = NULL,
             late_since = CASE WHEN awaits = 'outage' THEN COALESCE($2, late_since) ELSE late_since END
         WHERE id = $1 AND awaits IS NOT NULL RETURNING workflow",
    );
    // A held run may just have been claimed, to give up.
    let Some(workflow) = wake.bind((run, released_at)).fetch_optional(&mut *tx).await? else { return Ok(()) };
    take(tx, run, turn, false).await?;
    graphile::announce(tx, &workflow, Duration::ZERO).await
}

pub(crate) async fn take(tx: &mut Tx, run: Uuid, (kind, line): (Awaits, &str), is_used: bool) -> Result<()> {
    let query = sql::query(
        "INSERT INTO turns (kind, line, run, is_used) VALUES ($1, $2, $3, $4)
         ON CONFLICT (kind, line, run) DO UPDATE SET is_used = $4",
    );
    Ok(query.bind((word(kind), line, run, is_used)).execute(tx).await.map(drop)?)
}
