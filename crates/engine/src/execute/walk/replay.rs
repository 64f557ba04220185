//! A replay: the preview of a past event, at the time of that event and with the answers that it got then.
//!
//! A backtest replays each event twice. The version that handled it goes by the journal's rows, and the draft goes by that
//! first replay. The two then share a clock, a run's id and every answer, so that only the draft makes them differ.

use reprise_shopify::StoreData;

use super::effect::Task;
use super::outcome::End;
use super::record::Recorder;
use super::send::Prepared;
use super::*;

/// Of a destination's limit on requests, a replay takes this share.
const SHARE_OF_A_RATE: f64 = 0.5;

/// What a replay goes by.
#[derive(Clone, Copy)]
pub(crate) struct Script<'a> {
    /// The run that the event had, or else an id of the same age.
    pub run: Uuid,
    pub began_at: DateTime<Utc>,
    /// The journal's for the earlier version, and that version's replay for the draft.
    pub rows: &'a [Row],
    pub kinship: &'a Kinship,
    pub is_of_the_draft: bool,
}

#[derive(Default)]
pub(crate) struct Replayed {
    pub rows: Vec<Row>,
    /// What some of the writes do, by their position: "get the tag vip".
    pub in_short: HashMap<u32, String>,
    /// The steps that had no recorded answer, and read the outside as it is now.
    pub read_now: BTreeSet<String>,
    /// The step at which that did not work, and why. Nothing that followed can be trusted.
    pub unread: Option<(String, String)>,
}

pub(super) struct Replay<'a> {
    script: Script<'a>,
    recorded: HashMap<&'a Place, &'a Row>,
    /// The store's data as it was read, by the number of Waits before that.
    readings: HashMap<usize, &'a Payload>,
    waits: usize,
    pub now: DateTime<Utc>,
    found: Replayed,
}

impl Walker {
    pub async fn replay(&self, version: &Version, event: Event, script: Script<'_>) -> Result<Replayed> {
        let run = Claimed::blank(script.run, &version.id, version.number);
        let walk = Walk::new(self, version, run, event, Recorder::for_replay())?;
        let mut walk = Walk { replay: Some(Box::new(Replay::new(script))), ..walk };
        walk.whole().await?;
        walk.recorder.is_full()?;
        let found = walk.replay.map(|replay| replay.found).unwrap_or_default();
        Ok(Replayed { rows: walk.recorder.into_preview(), ..found })
    }
}

impl<'a> Replay<'a> {
    fn new(script: Script<'a>) -> Self {
        let (mut recorded, mut readings) = (HashMap::<_, &Row>::new(), HashMap::new());
        for run in script.rows.chunk_by(|row, next| row.position < next.position) {
            let mut waits = 0;
            for row in run {
                waits += usize::from(row.kind == "wait" && row.is_done());
                if let Some(output) = row.output.as_ref().filter(|_| row.kind == StoreData::KIND) {
                    readings.entry(waits).or_insert(output);
                }
                if recorded.get(&row.place).is_none_or(|known| !known.is_done() && row.reason.is_none()) {
                    recorded.insert(&row.place, row);
                }
            }
        }
        Self { script, recorded, readings, waits: 0, now: script.began_at, found: Replayed::default() }
    }

    pub fn wait_until(&mut self, end: DateTime<Utc>) {
        (self.now, self.waits) = (end, self.waits + 1);
    }

    /// What both replays know a step by. `None` for one that is new in the draft.
    pub fn earlier_id<'s>(&'s self, step: &'s str) -> Option<&'s str> {
        if self.script.is_of_the_draft { self.script.kinship.earlier_id(step) } else { Some(step) }
    }

    /// Whether a call that shows the same in both replays is the same.
    pub fn is_alike(&self, row: &Row, call: &Prepared) -> bool {
        let least = if call.shows_its_input() { Likeness::FedOtherwise } else { Likeness::Same };
        self.script.kinship.likeness(self.earlier_id(&row.place.step)) >= least
    }

    pub fn note_write(&mut self, row: &Row, in_short: Option<String>) {
        self.found.in_short.extend(in_short.map(|words| (row.position, words)));
    }

    /// The step has read the outside as it is now, or tried to.
    pub fn note_read(&mut self, row: &Row, failure: Option<&Failure>, mask: &Mask) {
        let step = row.place.step.clone();
        match failure.filter(|failure| !self.is_telling(row, failure)) {
            Some(failure) => _ = self.found.unread.get_or_insert((step, mask.line(&failure.message))),
            None => _ = self.found.read_now.insert(step),
        }
    }

    fn row_at(&self, place: &Place) -> Option<&'a Row> {
        let found = match self.script.is_of_the_draft {
            true => self.recorded.get(&self.script.kinship.earlier(place)?),
            false => self.recorded.get(place),
        };
        found.copied()
    }

    /// What a write was answered stands in even if the draft sends something else, so that later steps can be tried.
    pub fn answer_at(&self, place: &Place) -> Option<&'a Payload> {
        self.row_at(place).filter(|row| row.is_done() && !row.evidence_only)?.output.as_ref()
    }

    /// A read's answer holds only for the very same question.
    fn answer_to(&self, row: &Row, call: &Prepared, asked: &Exhibit) -> Option<&'a Payload> {
        let is_new = self.script.is_of_the_draft;
        if row.kind == StoreData::KIND {
            return self.readings.get(&self.waits).copied().filter(|_| !(is_new && self.script.kinship.reads_more));
        }
        let is_asked_alike = || self.row_at(&row.place).is_some_and(|earlier| earlier.sent.as_ref() == Some(asked));
        let fits = !is_new || (self.is_alike(row, call) && is_asked_alike());
        self.answer_at(&row.place).filter(|_| fits)
    }

    /// Whether a read that fails now says something of the workflow, and not just of this moment.
    fn is_telling(&self, row: &Row, failure: &Failure) -> bool {
        let failed_then = || self.row_at(&row.place).is_some_and(|row| row.class == Some(Class::Permanent));
        failure.class == Class::Permanent
            && (failed_then() || (self.script.is_of_the_draft && !failure.found_no_record))
    }
}

impl Walk<'_> {
    /// In a replay, what a step's key and its placeholders are made from, so that a new name changes neither.
    pub(super) fn earlier_id<'s>(&'s self, step: &'s str) -> Option<&'s str> {
        self.replay.as_ref()?.earlier_id(step)
    }

    pub(super) fn recorded_answer(&self, call: &Prepared, row: &mut Row) -> Result<Option<End>> {
        let Some(replay) = self.replay.as_ref().filter(|_| !call.nature.writes()) else { return Ok(None) };
        let asked = self.mask.exhibit(&call.sent());
        let Some(answer) = replay.answer_to(row, call, &asked) else { return Ok(None) };
        row.sent = Some(asked);
        Ok(Some(End::Answered { output: answer.parse()?, after_doubt: false }))
    }

    /// For a read that has no recorded answer.
    pub(super) async fn read_now(&mut self, task: &mut Task<'_>, row: &mut Row) -> Walked<End> {
        if !task.call.reads_the_outside() {
            return self.make_tries(task, row).await;
        }
        let mut end = match self.wait_for_room(task).await {
            Ok(()) => self.make_tries(task, row).await?,
            Err(failure) => End::refused(failure),
        };
        let Some(replay) = &mut self.replay else { return Ok(end) };
        let failure = match &mut end {
            End::Failed { failure, .. } | End::NoTimeLeft { failure, .. } => Some(&*failure),
            End::Answered { output, .. } if row.kind == StoreData::KIND => {
                if let Some(recorded) = replay.readings.get(&replay.waits) {
                    lay_over(&mut output["values"], StoreData::values_in(&mut recorded.parse()?));
                }
                None
            }
            _ => None,
        };
        replay.note_read(row, failure, &self.mask);
        Ok(end)
    }

    /// A replay stands in no line, so it leaves real runs their room by going slowly.
    async fn wait_for_room(&mut self, task: &Task<'_>) -> Result<(), Failure> {
        let Some(target) = self.destination_of(&*task.step.effect, task.scope) else { return Ok(()) };
        let Walker { traffic, clock, .. } = self.walker;
        if traffic.is_troubled(&target.name) {
            return Err(Failure::not_executed(format!("{} is failing just now.", Destination::label_of(&target.name))));
        }
        if let Some(rate) = traffic.limits_at(&target.name).or(self.vault.usual_limits(&target.name)).rate {
            let since = clock.instant();
            clock
                .sleep(Duration::try_from_secs_f64(1.0 / (rate.per_second() * SHARE_OF_A_RATE)).unwrap_or_default())
                .await;
            self.leave_uncounted(since);
        }
        Ok(())
    }
}

/// What was recorded counts, and the rest is as it is now. A list that has gained or lost entries cannot be matched up.
fn lay_over(now: &mut Value, recorded: Value) {
    match (now, recorded) {
        (Value::Object(now), Value::Object(recorded)) => {
            recorded.into_iter().for_each(|(name, value)| lay_over(now.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(now), Value::Array(recorded)) if now.len() == recorded.len() => {
            now.iter_mut().zip(recorded).for_each(|(now, recorded)| lay_over(now, recorded));
        }
        (Value::Array(now), Value::Array(_)) if now.iter().any(Value::is_object) => {}
        (now, recorded) => *now = recorded,
    }
}
