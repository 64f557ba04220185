//! The lines at a destination and at a record that actions change: who may go now, and who is called next.

use std::time::Duration;

use reprise_model::outage::{Course, Phase};
use reprise_model::pace::{Pace, Slot};

use super::TrafficStore;
use crate::prelude::*;
use crate::tables::turns;

/// So many may be on their way from a line to their try.
const MOST_CALLED: u32 = 128;
/// A run waits for a later slot in the line, where a crash does not cut it off.
const LONGEST_WAIT_FOR_A_SLOT: Duration = Duration::from_secs(1);

/// What a step needs before it sends.
pub struct TurnRequest {
    pub destination: String,
    /// What holds where the destination has no limit of its own.
    pub usual: Limits,
    pub record: Option<String>,
    /// It waits while the destination is down.
    pub may_be_held: bool,
    /// Otherwise it only takes its place, as it has more to do before it sends.
    pub takes_a_slot: bool,
}

#[derive(Debug)]
pub enum Admission {
    Go(Option<Slot>),
    /// With the line's name.
    Wait(Awaits, String),
}

/// How things stand at one destination.
pub(super) struct Line {
    pub limits: Limits,
    pub pace: Pace,
    course: Option<Course>,
    turns: u32,
    /// Those of the turns that have no slot yet.
    called: u32,
    has_a_trial: bool,
    has_waiting: bool,
    has_held: bool,
}

impl Line {
    pub async fn read<'a>(on: impl Into<sql::On<'a>>, name: &str) -> Result<Self> {
        let query = sql::query(
            "SELECT (SELECT limits FROM destinations WHERE name = $1) AS limits,
                 (SELECT pace FROM destinations WHERE name = $1) AS pace,
                 (SELECT course FROM outages WHERE destination = $1 AND ended_at IS NULL) AS course,
                 COUNT(*) AS turns, COUNT(*) FILTER (WHERE NOT is_used) AS called,
                 EXISTS (SELECT 1 FROM turns WHERE kind = 'outage' AND line = $1) AS has_a_trial,
                 EXISTS (SELECT 1 FROM runs WHERE awaits = 'destination' AND awaited = $1) AS has_waiting,
                 EXISTS (SELECT 1 FROM runs WHERE awaits = 'outage' AND awaited = $1) AS has_held
             FROM turns WHERE kind = 'destination' AND line = $1",
        );
        let row = query.bind(name).fetch_one(on).await?;
        Ok(read_row!(row => Self {
            course as maybe_json, turns, called, has_a_trial, has_waiting, has_held;
            limits: row.maybe_json("limits")?.unwrap_or_default(),
            pace: row.maybe_json("pace")?.unwrap_or_default(),
        }))
    }

    pub async fn save_pace(&self, tx: &mut Tx, name: &str, now: DateTime<Utc>) -> Result<()> {
        let query = sql::query(
            "INSERT INTO destinations (name, pace, paced_at) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET pace = $2, paced_at = $3",
        );
        Ok(query.bind((name, json(&self.pace)?, now)).execute(tx).await.map(drop)?)
    }

    fn or_usually(self, usual: Limits) -> Self {
        Self { limits: self.limits.or(usual), ..self }
    }

    fn is_down(&self) -> bool {
        self.course.as_ref().is_some_and(|course| course.phase == Phase::Down)
    }

    fn wants_a_trial(&self) -> bool {
        self.is_down() && !self.has_a_trial && self.course.as_ref().is_some_and(|course| course.opened_at.is_some())
    }

    fn has_a_crowd(&self) -> bool {
        self.has_waiting || (self.has_held && !self.is_down())
    }

    /// When its pace next lets a run be called, and how many may be now.
    fn room(&self, now: DateTime<Utc>) -> (DateTime<Utc>, u32) {
        let (call_at, by_pace) = self.pace.room(self.limits, now);
        let at_once = self.limits.at_once.unwrap_or(u32::MAX);
        (call_at, by_pace.min(MOST_CALLED).saturating_sub(self.called).min(at_once.saturating_sub(self.turns)))
    }
}

/// The step passes the hold, and then takes the record's turn and the destination's: both, or neither.
pub(crate) async fn ask(tx: &mut Tx, run: Uuid, now: DateTime<Utc>, request: TurnRequest) -> Result<Admission> {
    let TurnRequest { destination: name, usual, record, may_be_held, takes_a_slot } = request;
    let own = sql::query_scalar::<String>("SELECT kind FROM turns WHERE run = $1 AND line IN ($2, $3)");
    let own = own.bind((run, &name, &record)).fetch_all(&mut *tx).await?;
    let has = |kind: Awaits| own.iter().any(|it| it == word(kind));
    // A run that was called from one line does not go to the back of the other.
    let (was_called, mut line) = (!own.is_empty(), Line::read(&mut *tx, &name).await?.or_usually(usual));

    if may_be_held && line.is_down() && !has(Awaits::Outage) {
        if !line.wants_a_trial() || line.has_held {
            return Ok(Admission::Wait(Awaits::Outage, name));
        }
        turns::take(tx, run, (Awaits::Outage, &name), true).await?;
    }
    if let Some(record) = record.as_ref().filter(|_| !has(Awaits::Record)) {
        let is_taken = sql::query_scalar::<bool>(
            "SELECT EXISTS (SELECT 1 FROM turns WHERE kind = 'record' AND line = $1)
                 OR (NOT $2 AND EXISTS (SELECT 1 FROM runs WHERE awaits = 'record' AND awaited = $1))",
        );
        if is_taken.bind((record, was_called)).fetch_one(&mut *tx).await? {
            return Ok(Admission::Wait(Awaits::Record, record.clone()));
        }
    }
    let (call_at, room) = line.room(now);
    let may_go = match has(Awaits::Destination) {
        true => call_at < now + LONGEST_WAIT_FOR_A_SLOT,
        false => room > 0 && (was_called || !line.has_a_crowd()),
    };
    if !may_go {
        return Ok(Admission::Wait(Awaits::Destination, name));
    }
    if let Some(record) = &record {
        turns::take(tx, run, (Awaits::Record, record), true).await?;
    }
    turns::take(tx, run, (Awaits::Destination, &name), takes_a_slot).await?;
    if !takes_a_slot || (line.limits.rate.is_none() && line.pace.found_rate(now).is_none()) {
        return Ok(Admission::Go(None));
    }
    let slot = line.pace.take_slot(line.limits, now);
    line.save_pace(tx, &name, now).await.map(|()| Admission::Go(Some(slot)))
}

pub(crate) async fn end_turn(tx: &mut Tx, run: Uuid) -> Result<()> {
    let query = sql::query("DELETE FROM turns WHERE run = $1 AND kind IN ('destination', 'record')");
    Ok(query.bind(run).execute(tx).await.map(drop)?)
}

pub(crate) async fn slow_down(
    tx: &mut Tx,
    name: &str,
    slot: Option<Slot>,
    wait: Duration,
    now: DateTime<Utc>,
) -> Result<()> {
    let mut line = Line::read(&mut *tx, name).await?;
    line.pace.refused(slot, wait, now);
    line.save_pace(tx, name, now).await
}

impl TrafficStore {
    /// The lines of this kind that have runs in them, found by hopping through their index.
    async fn lines(&self, kind: Awaits) -> Result<Vec<String>> {
        let query = sql::query_scalar(
            "WITH RECURSIVE hops (line) AS (
                 SELECT MIN(awaited) FROM runs WHERE awaits = $1 UNION ALL
                 SELECT (SELECT MIN(awaited) FROM runs WHERE awaits = $1 AND awaited > hops.line) FROM hops
                 WHERE line IS NOT NULL)
             SELECT line FROM hops WHERE line IS NOT NULL",
        );
        Ok(query.bind(word(kind)).fetch_all(&self.db.readers).await?)
    }

    /// Calls as many runs as there is room for, oldest first. Returns when time alone next makes room.
    pub async fn call_runs(
        &self,
        now: DateTime<Utc>,
        usual_limits: impl Fn(&str) -> Limits,
    ) -> Result<Option<DateTime<Utc>>> {
        let any = sql::query("SELECT 1 FROM runs WHERE awaits IN ('destination', 'outage', 'record') LIMIT 1");
        if any.fetch_optional(&self.db.readers).await?.is_none() {
            return Ok(None);
        }
        for record in self.lines(Awaits::Record).await? {
            if next_at_record(&self.db.readers, &record).await?.is_some() {
                self.call_at_record(record).await?;
            }
        }
        let mut names = [self.lines(Awaits::Destination).await?, self.lines(Awaits::Outage).await?].concat();
        names.sort();
        names.dedup();
        let mut next_calls = Vec::new();
        for name in names {
            let usual = usual_limits(&name);
            let line = Line::read(&self.db.readers, &name).await?.or_usually(usual);
            let (call_at, room) = line.room(now);
            if (room > 0 && line.has_a_crowd()) || (line.wants_a_trial() && line.has_held) {
                self.call_at_destination(name, usual, now).await?;
            } else if line.has_a_crowd() && call_at > now {
                next_calls.push(call_at);
            }
        }
        Ok(next_calls.into_iter().min())
    }

    #[transition(Lock::Line(&record))]
    async fn call_at_record(&self, tx: &mut Tx, record: String) -> Result<()> {
        match next_at_record(&mut *tx, &record).await? {
            Some(run) => turns::call(tx, run, (Awaits::Record, &record), None).await,
            None => Ok(()),
        }
    }

    #[transition(Lock::Line(&name))]
    async fn call_at_destination(&self, tx: &mut Tx, name: String, usual: Limits, now: DateTime<Utc>) -> Result<()> {
        let line = Line::read(&mut *tx, &name).await?.or_usually(usual);
        let released_at = line.course.as_ref().map_or(now, |it| it.opened_at.max(Some(it.changed_at)).unwrap_or(now));
        for (_, run) in first_in(tx, Awaits::Outage, &name, line.wants_a_trial().into()).await? {
            turns::call(tx, run, (Awaits::Outage, &name), Some(released_at)).await?;
        }
        let (_, room) = line.room(now);
        let mut next = first_in(tx, Awaits::Destination, &name, room).await?;
        next.extend(first_in(tx, Awaits::Outage, &name, if line.is_down() { 0 } else { room }).await?);
        next.sort();
        for (_, run) in next.into_iter().take(room as usize) {
            turns::call(tx, run, (Awaits::Destination, &name), Some(released_at)).await?;
        }
        Ok(())
    }
}

/// Each with its chain, which says how old it is.
async fn first_in(tx: &mut Tx, kind: Awaits, line: &str, most: u32) -> Result<Vec<(Uuid, Uuid)>> {
    let query = sql::query_as("SELECT chain, id FROM runs WHERE awaits = $1 AND awaited = $2 ORDER BY chain LIMIT $3");
    Ok(query.bind((word(kind), line, most)).fetch_all(tx).await?)
}

async fn next_at_record<'a>(on: impl Into<sql::On<'a>>, record: &str) -> Result<Option<Uuid>> {
    let query = sql::query_scalar(
        "SELECT id FROM runs WHERE awaits = 'record' AND awaited = $1
         AND NOT EXISTS (SELECT 1 FROM turns WHERE kind = 'record' AND line = $1) ORDER BY chain LIMIT 1",
    );
    Ok(query.bind(record).fetch_optional(on).await?)
}
