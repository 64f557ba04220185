//! The list of what the search index has yet to take in.

use crate::prelude::*;

/// For a run that is new, or has other words than it had.
pub(crate) async fn add_run(tx: &mut Tx, run: Uuid) -> Result<()> {
    // For an INSERT … SELECT, SQLite would first copy every page that it changes.
    let query = sql::query(
        "INSERT INTO unindexed (number, stamp) VALUES ((SELECT number FROM runs WHERE id = $1), $2)
         ON CONFLICT (number) DO UPDATE SET stamp = $2",
    );
    Ok(query.bind((run, Uuid::now_v7())).execute(tx).await.map(drop)?)
}

pub(crate) async fn add_chain(tx: &mut Tx, chain: Uuid) -> Result<()> {
    for run in sql::query_scalar("SELECT id FROM runs WHERE chain = $1").bind(chain).fetch_all(&mut *tx).await? {
        add_run(tx, run).await?;
    }
    Ok(())
}

/// For a journal that has come without its index.
pub(crate) async fn add_all(tx: &mut Tx) -> Result<()> {
    let script = "INSERT INTO unindexed (number, stamp) SELECT number, id FROM runs WHERE subject <> 'Erased';
                  INSERT INTO unindexed (number, stamp) SELECT number, event FROM idle_events";
    Ok(tx.script(script).await?)
}
