//! How events get in: by webhook, by polling, on a schedule or by hand.

mod feeds;
mod watching;
mod webhooks;

pub use self::feeds::{Feed, FeedState, FeedTask, Poll, Since, Subscribing, Trouble, Watching};
pub use self::watching::{Look, Nudge};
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
    #[transition(Lock::Run(run.id))]
    pub async fn start(&self, tx: &mut Tx, event: NewEvent, run: NewRun) -> Result<()> {
        runs::start(tx, &event, &run).await
    }

    /// A schedule's run that has not begun.
    pub async fn queued_by_schedule(&self, workflow: &str) -> Result<Option<Uuid>> {
        let query = sql::query_scalar(concat!(
            "SELECT id FROM runs WHERE facets IN (",
            runs::all_facets!("facets LIKE 'queued schedule %'"),
            ") AND workflow || '' = $1 AND started_at IS NULL
               AND only_watched = (SELECT state = 'watching' FROM workflows WHERE id = $1) ORDER BY id DESC LIMIT 1"
        ));
        Ok(query.bind(workflow).fetch_optional(&self.db.readers).await?)
    }

    /// Moves a schedule on and queues its run, if it gets one, unless the workflow no longer stands as it was seen. A run
    /// that is `queued` already takes the new event in its place, unless it has begun meanwhile, or the workflow has
    /// begun or ceased to watch.
    #[transition]
    pub async fn advance_schedule(
        &self,
        tx: &mut Tx,
        seen: TriggerState,
        next: Option<DateTime<Utc>>,
        run: Option<(NewEvent, NewRun)>,
        queued: Option<Uuid>,
    ) -> Result<()> {
        let is_unfit = sql::query(
            "SELECT 1 FROM runs r CROSS JOIN workflows w WHERE r.id = $1 AND w.id = r.workflow
               AND (r.started_at IS NOT NULL OR r.only_watched <> (w.state = 'watching'))",
        );
        if is_unfit.bind(queued).fetch_optional(&mut *tx).await?.is_some() {
            return Ok(());
        }
        let moved = sql::query(
            "UPDATE workflows SET scheduled_at = $4
             WHERE id = $1 AND version = $2 AND scheduled_at = $3 AND state IN ('on', 'paused', 'watching')",
        )
        .bind((&seen.workflow, seen.version, seen.scheduled_at, next))
        .execute(&mut *tx)
        .await?;
        match (run.filter(|_| moved > 0), queued) {
            (Some((event, run)), None) => runs::start(tx, &event, &run).await,
            (Some((event, _)), Some(queued)) => {
                event.insert(tx, None).await?;
                runs::replace_event(tx, queued, &event).await
            }
            (None, _) => Ok(()),
        }
    }
}
