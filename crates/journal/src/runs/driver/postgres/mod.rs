//! On PostgreSQL a round trip costs more than the work. So the plain case of each hot transition is one call of a
//! function, for many runs at once: see `migrations/postgres/0019_batches.sql`. Whatever that leaves undone is made by
//! the shared statements, under the locks of what it touches.

mod claims;
mod deliveries;
mod records;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use parking_lot::Mutex;

use self::claims::Claims;
use self::deliveries::{Audiences, Deliveries};
use self::records::Recordings;
use super::{Driver, DueRuns};
use crate::db::writer::{Batches, Server};
use crate::prelude::*;
use crate::runs::claimed::{Rooms, Taken};
use crate::runs::delivery::{Webhook, deliver_webhook};
use crate::runs::progress::{self, Progress};
use crate::runs::release::Ending;

/// An engine that has claimed a workflow's runs goes on taking them for so long, with no further job.
const KEEPS_A_QUEUE_FOR: Duration = Duration::from_secs(1);

pub(super) struct Postgres {
    db: Arc<Db>,
    engine: Uuid,
    deliveries: Batches<Deliveries>,
    claims: Batches<Claims>,
    recordings: Batches<Recordings>,
    audiences: Audiences,
    /// By workflow.
    last_claims: Mutex<HashMap<String, Instant>>,
}

impl Postgres {
    pub fn start(db: Arc<Db>, server: &Arc<Server>, engine: Uuid) -> Self {
        Self {
            db,
            engine,
            deliveries: Batches::start(server, Deliveries { engine }),
            claims: Batches::start(server, Claims { engine }),
            recordings: Batches::start(server, Recordings { engine }),
            audiences: Audiences::default(),
            last_claims: Mutex::default(),
        }
    }

    /// After a failure, only a transaction can prove that the database works again.
    fn takes_batches(&self) -> bool {
        !self.db.writer.health.is_failing()
    }

    fn has_claimed_within(&self, time: Duration, workflow: &str) -> bool {
        self.last_claims.lock().get(workflow).is_some_and(|at| at.elapsed() < time)
    }
}

#[async_trait]
impl Driver for Postgres {
    async fn deliver(&self, webhook: Webhook, rooms: Rooms) -> Result<Vec<Taken>> {
        let webhook = match self.deliver_plainly(webhook, rooms).await? {
            Ok(taken) => return Ok(taken),
            Err(webhook) => webhook,
        };
        let writing = self.db.under(Lock::Intake(webhook.sender()));
        writing
            .write(move |tx| async move { deliver_webhook(tx, &webhook, None).await }.boxed())
            .await
            .map(|()| Vec::new())
    }

    async fn claim_due(&self, due: DueRuns, rooms: Rooms) -> Result<Vec<Taken>> {
        let workflow = due.workflow.clone();
        let taken = self.claim_and_admit(due, &rooms).await?;
        if !taken.is_empty() {
            self.last_claims.lock().insert(workflow, Instant::now());
        }
        Ok(taken)
    }

    async fn record(&self, mut progress: Progress, mut ending: Option<Ending>) -> Result<()> {
        if self.takes_batches() && records::is_plain(&progress, ending.as_ref()) {
            match self.recordings.hand_in((progress, ending)).await? {
                (_, Some(())) => return Ok(()),
                (undone, None) => (progress, ending) = undone,
            }
        }
        let (engine, locks) = (self.engine, progress.locks(ending.as_ref().map(|it| it.lock(progress.run))));
        self.db
            .under(locks)
            .write(move |tx| async move { progress::record(tx, engine, &progress, ending.as_ref()).await }.boxed())
            .await
    }

    fn works_off(&self, workflow: &str) -> bool {
        self.has_claimed_within(KEEPS_A_QUEUE_FOR, workflow)
    }
}

/// The transaction's number, from a row that has it as `number`.
fn number_in(rows: &[DbRow]) -> sqlx::Result<Option<u32>> {
    rows.first().map(|row| row.try_get::<i64, _>("number").map(|number| number as u32)).transpose()
}
