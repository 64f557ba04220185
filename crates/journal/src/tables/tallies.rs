//! Finished runs are counted, so that a chart of a million is no more work than one of a thousand. A run that ends or is
//! removed only leaves a note, and the notes are added up later. Readers go by both.

use std::collections::BTreeMap;

use crate::prelude::*;

pub(crate) const SECOND: i64 = 1_000_000;
pub(crate) const SPANS: [i64; 4] = [86_400 * SECOND, 3_600 * SECOND, 60 * SECOND, SECOND];

/// A finished run's facets never change.
pub(crate) async fn count_ended(tx: &mut Tx, run: Uuid) -> Result<()> {
    let query = sql::query(
        "INSERT INTO untallied (created_at, facets, runs)
         VALUES ((SELECT created_at FROM runs WHERE id = $1), (SELECT facets FROM runs WHERE id = $1), 1)",
    );
    Ok(query.bind(run).execute(tx).await.map(drop)?)
}

pub(crate) async fn uncount_chain(tx: &mut Tx, chain: Uuid) -> Result<()> {
    let query = sql::query(
        "INSERT INTO untallied (created_at, facets, runs) SELECT created_at, facets, -1 FROM runs WHERE chain = $1",
    );
    Ok(query.bind(chain).execute(tx).await.map(drop)?)
}

pub(crate) async fn add_up(tx: &mut Tx) -> Result<()> {
    let notes = sql::query_as::<(i64, String, i64)>("DELETE FROM untallied RETURNING created_at, facets, runs");
    let (notes, mut sums) = (notes.fetch_all(&mut *tx).await?, BTreeMap::<_, i64>::new());
    for (created_at, facets, runs) in &notes {
        SPANS.into_iter().for_each(|span| *sums.entry((span, created_at / span * span, facets)).or_default() += runs);
    }
    for (tally, runs) in sums {
        let query = sql::query(
            "INSERT INTO tallies (span, start, facets, runs) VALUES ($1, $2, $3, $4)
             ON CONFLICT (span, start, facets) DO UPDATE SET runs = tallies.runs + $4",
        );
        query.bind(tally).bind(runs).execute(&mut *tx).await?;
        if runs <= 0 {
            let spent = sql::query("DELETE FROM tallies WHERE span = $1 AND start = $2 AND facets = $3 AND runs = 0");
            spent.bind(tally).execute(&mut *tx).await?;
        }
    }
    Ok(())
}
