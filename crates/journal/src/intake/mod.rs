//! How events get in: by webhook, by polling, on a schedule or by hand.

mod feeds;
mod webhooks;

pub use self::feeds::{Feed, FeedState, FeedTask, Poll, Since, Subscribing, Trouble};
use crate::catalog::TriggerState;
use crate::prelude::*;
use crate::tables::events::NewEvent;
use crate::tables::runs::{self, NewRun};

/// Takes events in, and queues their runs.
#[derive(Clone)]
pub struct IntakeStore {
    pub(crate) db: Arc<Db>,
}

impl IntakeStore {
    #[transition]
    pub async fn start(&self, tx: &mut Tx, event: NewEvent, run: NewRun) -> Result<()> {
        runs::start(tx, &event, &run).await
    }

    /// Moves a schedule on and queues its run, if it gets one, unless the workflow no longer stands as it was seen.
    #[transition]
    pub async fn advance_schedule(
        &self,
        tx: &mut Tx,
        seen: TriggerState,
        next: Option<DateTime<Utc>>,
        run: Option<(NewEvent, NewRun)>,
    ) -> Result<()> {
        let moved = sql::query(
            "UPDATE workflows SET scheduled_at = $4
             WHERE id = $1 AND version = $2 AND scheduled_at = $3 AND state = 'on'",
        )
        .bind((&seen.workflow, seen.version, seen.scheduled_at, next))
        .execute(&mut *tx)
        .await?;
        match run.filter(|_| moved > 0) {
            Some((event, run)) => runs::start(tx, &event, &run).await,
            None => Ok(()),
        }
    }
}
