//! On SQLite a statement costs no round trip, and one writer makes every transition in turn.

use async_trait::async_trait;

use super::{Driver, DueRuns, admit};
use crate::prelude::*;
use crate::runs::audience::Taker;
use crate::runs::claimed::{LATE_AFTER, Rooms, Taken, claiming, read_claimed};
use crate::runs::delivery::{Webhook, deliver_webhook};
use crate::runs::progress::{self, Progress};
use crate::runs::release::Ending;
use crate::tables::turns;

pub(super) struct Sqlite {
    pub db: Arc<Db>,
    pub engine: Uuid,
}

#[async_trait]
impl Driver for Sqlite {
    async fn deliver(&self, webhook: Webhook, rooms: Rooms) -> Result<Vec<Taken>> {
        let (webhook, mut taker) = (Arc::new(webhook), Taker { engine: self.engine, rooms, taken: Vec::new() });
        let again = webhook.clone();
        let taking =
            async move |tx: &mut Tx| deliver_webhook(tx, &webhook, Some(&mut taker)).await.map(|()| taker.taken);
        if let Some(taken) = self.db.writer.write_hastily(move |tx| taking(tx).boxed()).await? {
            return Ok(taken);
        }
        self.db
            .write(move |tx| async move { deliver_webhook(tx, &again, None).await.map(|()| Vec::new()) }.boxed())
            .await
    }

    async fn claim_due(&self, due: DueRuns, rooms: Rooms) -> Result<Vec<Taken>> {
        let engine = self.engine;
        self.db.write(move |tx| claim_due(tx, engine, due, rooms).boxed()).await
    }

    async fn record(&self, progress: Progress, ending: Option<Ending>) -> Result<()> {
        let (engine, given) = (self.engine, Arc::new((progress, ending)));
        let recording = async move |tx: &mut Tx| progress::record(tx, engine, &given.0, given.1.as_ref()).await;
        let again = recording.clone();
        match self.db.writer.write_hastily(move |tx| async move { recording(tx).await }.boxed()).await? {
            Some(()) => Ok(()),
            None => self.db.write(move |tx| async move { again(tx).await }.boxed()).await,
        }
    }

    fn works_off(&self, _: &str) -> bool {
        true
    }
}

async fn claim_due(tx: &mut Tx, engine: Uuid, due: DueRuns, rooms: Rooms) -> Result<Vec<Taken>> {
    let DueRuns { claim, now, workflow, mut most } = due;
    let takes_turns = sql::query_scalar("SELECT one_at_a_time FROM workflows WHERE id = $1 AND state <> 'paused'");
    let Some(takes_turns) = takes_turns.bind(&workflow).fetch_optional(&mut *tx).await? else { return Ok(Vec::new()) };
    loop {
        if takes_turns {
            turns::line_up(tx, &workflow, now, most).await?;
        }
        let query = sql::query(claiming!(
            "number IN (SELECT number FROM runs WHERE workflow = $5 AND due_at IS NOT NULL AND due_at <= $3
                        ORDER BY due_at, number LIMIT $6)"
        ));
        query.bind((claim, engine, now, LATE_AFTER, &workflow, most)).execute(&mut *tx).await?;
        let runs = read_claimed(&mut *tx, engine, claim).await?;
        let (found, taken) = (runs.len(), admit(runs, &rooms));
        if taken.len() == found {
            return Ok(taken);
        }
        tx.script("ROLLBACK TO transition").await?;
        most = taken.len() as u32;
    }
}
