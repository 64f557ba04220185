//! What erasing a chain and removing one have in common.

/// Whether the chain that this SQL names has work left, for the engine or for a person.
macro_rules! unsettled {
    ($chain:literal) => {
        concat!(
            "(EXISTS (SELECT 1 FROM attention WHERE chain = ",
            $chain,
            ") OR EXISTS (SELECT 1 FROM runs u WHERE u.chain = ",
            $chain,
            " AND (u.ended_at IS NULL OR u.event_retry_at IS NOT NULL
               OR EXISTS (SELECT 1 FROM reviews WHERE run = u.id AND outcome IS NULL)
               OR EXISTS (SELECT 1 FROM job_items WHERE run = u.id AND state = 'pending'))))"
        )
    };
}
pub(crate) use unsettled;

/// A statement about the runs of the chain `$1`, which follow it as a list.
macro_rules! of_chain {
    ($statement:literal) => {
        concat!($statement, " IN (SELECT id FROM runs WHERE chain = $1)")
    };
}
pub(crate) use of_chain;

use crate::prelude::*;

/// Each statement has the id as `$1`.
pub(crate) async fn execute_all(tx: &mut Tx, statements: &[&'static str], id: Uuid) -> Result<()> {
    for statement in statements {
        sql::query(*statement).bind(id).execute(&mut *tx).await?;
    }
    Ok(())
}
