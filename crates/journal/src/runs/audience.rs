//! The workflows that wait for an event, and claiming a run in the commit that stores its event.

use serde::Deserialize;

use super::claimed::{Claimed, Room, Rooms, Taken};
use crate::prelude::*;
use crate::tables::events::{Event, NewEvent, SMALL_EVENT};
use crate::tables::{turns, unindexed};

/// A workflow that waits for an event.
#[derive(Clone, Deserialize)]
pub(super) struct Waiting {
    pub workflow: String,
    pub version: u32,
    state: WorkflowState,
    one_at_a_time: bool,
    /// Empty unless it has a feed look at the record.
    pub part: String,
    pub quiet_seconds: u32,
}

impl Waiting {
    pub fn is_off(&self) -> bool {
        !self.state.listens()
    }

    pub fn is_watching(&self) -> bool {
        self.state == WorkflowState::Watching
    }

    /// Whether each event starts a run of its own.
    pub fn is_plain(&self) -> bool {
        self.part.is_empty() && self.quiet_seconds == 0
    }

    /// The line in which its run takes its turn.
    pub fn line(&self, event: &Event) -> Option<String> {
        event.record.as_ref().filter(|_| self.one_at_a_time).map(|record| turns::line_of(&self.workflow, record))
    }

    /// For a run that could begin at once.
    pub fn room_for(&self, event: &NewEvent, rooms: &Rooms) -> Option<Room> {
        let (bytes, is_on) = (event.unpacked_size(), !self.is_off() && self.state != WorkflowState::Paused);
        if is_on && self.is_plain() && bytes <= SMALL_EVENT { rooms(&self.workflow, bytes) } else { None }
    }

    pub fn claimed(&self, run: Uuid, event: &NewEvent, next_serial: u32) -> Claimed {
        Claimed {
            claim: event.id,
            origin: OriginKind::Webhook,
            event_id: event.id,
            only_watched: self.is_watching(),
            event_bytes: event.unpacked_size(),
            event: Some(event.as_stored(next_serial)),
            ..Claimed::blank(run, &self.workflow, self.version)
        }
    }
}

pub(super) async fn of_topic(tx: &mut Tx, event: &Event) -> Result<Vec<Waiting>> {
    let query = sql::query(
        "SELECT l.workflow, w.version, w.state, w.one_at_a_time, l.part, l.quiet_seconds FROM listeners l CROSS JOIN workflows w
         WHERE l.topic = $1 AND w.id = l.workflow AND w.state <> 'archived' ORDER BY l.workflow",
    );
    query.bind(&event.topic).fetch_all(tx).await?.iter().map(waiting).collect()
}

pub(super) async fn of_one(tx: &mut Tx, workflow: &str) -> Result<Vec<Waiting>> {
    let query = sql::query(
        "SELECT id AS workflow, version, state, one_at_a_time, '' AS part, 0 AS quiet_seconds FROM workflows WHERE id = $1",
    );
    query.bind(workflow).fetch_all(tx).await?.iter().map(waiting).collect()
}

fn waiting(row: &DbRow) -> Result<Waiting> {
    Ok(read_row!(row => Waiting { workflow, version, state as word, one_at_a_time, part, quiet_seconds }))
}

/// An engine that would walk a delivery's runs at once. Nothing else may write meanwhile.
pub(super) struct Taker {
    pub engine: Uuid,
    pub rooms: Rooms,
    pub taken: Vec<Taken>,
}

impl Taker {
    /// Makes the run as this engine's, unless it has to wait: for room, for its turn, or behind runs that are due.
    pub async fn take(&mut self, tx: &mut Tx, new: &NewEvent, waiting: &Waiting) -> Result<bool> {
        let Some(room) = waiting.room_for(new, &self.rooms) else { return Ok(false) };
        let (event, line) = (new.heading(), waiting.line(new.heading()));
        let next_serial = sql::query_scalar(
            "SELECT next_serial FROM events WHERE id = $1
               AND NOT EXISTS (SELECT 1 FROM runs WHERE workflow = $2 AND due_at IS NOT NULL AND due_at <= $3)
               AND NOT EXISTS (SELECT 1 FROM turns WHERE kind = 'turn' AND line = $4)",
        );
        let next_serial = next_serial.bind((new.id, &waiting.workflow, event.received_at, &line));
        let Some(next_serial) = next_serial.fetch_optional(&mut *tx).await? else { return Ok(false) };
        let run = waiting.claimed(Uuid::now_v7(), new, next_serial);
        let insert = sql::query(
            "INSERT INTO runs (id, workflow, version, event, subject, shop, origin, chain, pass, depth, event_retries,
                               created_at, only_watched, status, owner, claim, started_at)
             VALUES ($1, $2, $3, $4, $5, $6, 'webhook', $1, $1, 0, 0, $7, $8, 'running', $9, $4, $7)",
        );
        let insert = insert.bind((run.id, &run.workflow, run.version, new.id, &event.subject, &event.shop));
        insert.bind((event.received_at, run.only_watched, self.engine)).execute(&mut *tx).await?;
        unindexed::add_run(tx, run.id).await?;
        if let Some(line) = &line {
            turns::take(tx, run.id, (Awaits::Turn, line), false).await?;
        }
        self.taken.push((run, room));
        Ok(true)
    }
}
