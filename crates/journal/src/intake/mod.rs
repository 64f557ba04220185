//! How events get in: by webhook, by polling, on a schedule or by hand.

mod feeds;
mod webhooks;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use futures::FutureExt;

pub use self::feeds::{Feed, FeedState, FeedTask, Poll, Since, Subscribing, Trouble};
use crate::Result;
use crate::catalog::TriggerState;
use crate::db::columns::micros;
use crate::db::{Db, Tx, sql};
use crate::tables::events::NewEvent;
use crate::tables::runs::{self, NewRun};

/// Takes events in, and queues their runs.
#[derive(Clone)]
pub struct IntakeStore {
    pub(crate) db: Arc<Db>,
}

impl IntakeStore {
    pub async fn start(&self, event: NewEvent, run: NewRun) -> Result<()> {
        self.db.write(move |tx| async move { runs::start(tx, &event, &run).await }.boxed()).await
    }

    /// Moves a schedule on and queues its run, if it gets one, unless the workflow no longer stands as it was seen.
    pub async fn advance_schedule(
        &self,
        seen: TriggerState,
        next: Option<DateTime<Utc>>,
        run: Option<(NewEvent, NewRun)>,
    ) -> Result<()> {
        self.db.write(move |tx| advance(tx, seen, next, run).boxed()).await
    }
}

async fn advance(
    tx: &mut Tx,
    seen: TriggerState,
    next: Option<DateTime<Utc>>,
    run: Option<(NewEvent, NewRun)>,
) -> Result<()> {
    let moved = sql::query(
        "UPDATE workflows SET scheduled_at = $4
         WHERE id = $1 AND version = $2 AND scheduled_at = $3 AND state = 'on'",
    )
    .bind(&seen.workflow)
    .bind(seen.version)
    .bind(seen.scheduled_at.map(micros))
    .bind(next.map(micros))
    .execute(&mut *tx)
    .await?;
    match run.filter(|_| moved.rows_affected() > 0) {
        Some((event, run)) => runs::start(tx, &event, &run).await,
        None => Ok(()),
    }
}
