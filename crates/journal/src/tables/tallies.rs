//! Finished runs are counted as they end, so that a chart of a million is no more work than one of a thousand.

use crate::prelude::*;

pub(crate) const SECOND: i64 = 1_000_000;
pub(crate) const SPANS: [i64; 4] = [86_400 * SECOND, 3_600 * SECOND, 60 * SECOND, SECOND];

/// A finished run's facets never change.
pub(crate) async fn count_ended(tx: &mut Tx, facets: &str, created_at: i64) -> Result<()> {
    let query = sql::query(
        "INSERT INTO tallies (span, start, facets, runs) VALUES ($2, $3, $1, 1), ($4, $5, $1, 1), ($6, $7, $1, 1), ($8, $9, $1, 1)
         ON CONFLICT (span, start, facets) DO UPDATE SET runs = tallies.runs + 1",
    );
    let query = SPANS.iter().fold(query.bind(facets), |query, span| query.bind((span, created_at / span * span)));
    query.execute(tx).await?;
    Ok(())
}

pub(crate) async fn uncount_chain(tx: &mut Tx, chain: Uuid) -> Result<()> {
    let runs = sql::query_as::<(String, i64)>("SELECT facets, created_at FROM runs WHERE chain = $1").bind(chain);
    for (facets, created_at) in runs.fetch_all(&mut *tx).await? {
        for span in SPANS {
            let query = sql::query("UPDATE tallies SET runs = runs - 1 WHERE span = $1 AND start = $2 AND facets = $3");
            let spent = "DELETE FROM tallies WHERE span = $1 AND start = $2 AND facets = $3 AND runs = 0";
            query.bind((span, created_at / span * span, &facets)).execute_then(spent, tx).await?;
        }
    }
    Ok(())
}
