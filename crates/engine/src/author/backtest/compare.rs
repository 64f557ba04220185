//! Where two replays of one event part: in a branch, a Wait, a failure, or what a write sends.

use indexmap::IndexMap;
use reprise_journal::Row;
use reprise_shopify::StoreData;
use reprise_workflow::{Step, Workflow};

use super::findings::{Note, Outcome};
use super::trial::Trial;
use crate::execute::{Likeness, Replayed};
use crate::prelude::{BacktestFindingKind as Kind, *};

/// What a row comes to, as far as anyone outside the run could tell.
#[derive(Clone, Copy, PartialEq)]
enum Deed<'a> {
    Decides(bool),
    /// For as long as these words say.
    Waits(&'a str),
    Sends(&'a Exhibit),
    Fails,
}

impl<'a> Deed<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        match (row.kind.as_str(), row.status) {
            // A loop fails by its items, which speak for themselves.
            (_, StepStatus::Failed) => row.progress.is_none().then_some(Self::Fails),
            ("condition", StepStatus::Succeeded) => Some(Self::Decides(row.output.as_ref()?.text().contains("true"))),
            ("wait", StepStatus::Succeeded) => Some(Self::Waits(&row.summary)),
            _ => row.applied.and(row.sent.as_ref()).map(Self::Sends),
        }
    }
}

/// A row, with its step.
#[derive(Clone, Copy)]
pub(super) struct Met<'a> {
    pub step: &'a Step,
    pub row: &'a Row,
    pub replay: &'a Replayed,
}

/// One step and item on both sides.
#[derive(Default)]
pub(super) struct Pair<'a> {
    pub before: Option<Met<'a>>,
    pub after: Option<Met<'a>>,
    /// What the journal has of it.
    pub real: Option<&'a Row>,
    pub differs: bool,
    /// It went by a placeholder, and that may hide a difference.
    is_undecided: bool,
}

impl<'a> Pair<'a> {
    fn deeds(&self) -> [Option<Deed<'a>>; 2] {
        [self.before, self.after].map(|met| Deed::of(met?.row))
    }

    pub fn either(&self) -> Option<Met<'a>> {
        self.after.or(self.before)
    }
}

impl Trial<'_> {
    /// In the order of the draft. A step that only the earlier version has follows the one that it followed there.
    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let after = self.after.iter().flat_map(|after| met(self.draft, after));
        let (mut pairs, mut places) = (Vec::new(), HashMap::new());
        for (order, met) in (1..).zip(after) {
            places.extend(self.kinship.earlier(&met.row.place).map(|place| (place, pairs.len())));
            pairs.push((order, Pair { after: Some(met), ..Pair::default() }));
        }
        let tried = self.real.iter().filter(|row| row.status != StepStatus::CarriedOver && was_reached(row));
        let (real, mut order): (HashMap<_, _>, _) = (tried.map(|row| (&row.place, row)).collect(), 0);
        for met in self.earlier.iter().flat_map(|earlier| met(&earlier.workflow, &self.before)) {
            let (before, real) = (Some(met), real.get(&met.row.place).copied());
            match places.get(&met.row.place).map(|&index| &mut pairs[index]) {
                Some((its_order, pair)) => (order, pair.before, pair.real) = (*its_order, before, real),
                None => pairs.push((order, Pair { before, real, ..Pair::default() })),
            }
        }
        pairs.sort_by_key(|(order, _)| *order);
        let mut pairs: Vec<_> = pairs.into_iter().map(|(_, pair)| pair).collect();
        for pair in &mut pairs {
            let is_changed = self.kinship.likeness(pair.before.map(|met| &*met.step.id)) == Likeness::Changed;
            let steers = |step: &Step| step.effect().is_none() && !step.branches().is_empty();
            let matters = |met: &Met<'_>| is_changed || met.step.writes() || steers(met.step);
            let was_guessed = |met: &Met<'_>| met.row.reason == Some(SkipReason::Preview) && met.row.sent.is_none();
            pair.is_undecided = [pair.before, pair.after].iter().flatten().any(|met| was_guessed(met) && matters(met));
        }
        mark_differences(&mut pairs);
        mark_moves(&mut pairs);
        pairs
    }

    pub fn outcome(&self) -> Outcome {
        let earlier = self.earlier.as_ref().map(|earlier| (&earlier.workflow, &self.before));
        let replays = || earlier.into_iter().chain(self.after.as_ref().map(|after| (self.draft, after)));
        if let Some((workflow, (step, why))) = replays().find_map(|(it, replay)| Some((it, replay.unread.as_ref()?))) {
            let (what, step) = (read_by(workflow, step), step.clone());
            let unread = Note::new(Kind::Unread, step, format!("{what} could not be read")).or_rather(": ", why);
            return Outcome { gaps: vec![unread], is_unclear: true, ..Outcome::default() };
        }
        let pairs = self.pairs();
        let mut findings = findings_in(&pairs);
        if self.after.is_none() {
            findings.push(Note::of_the_run(Kind::StartsNoMore, "start the workflow"));
        }
        let undecided = pairs.iter().filter(|pair| pair.is_undecided).filter_map(Pair::either);
        let mut gaps = Vec::from_iter(undecided.map(|Met { step, .. }| {
            let what = format!("“{}” goes by the answer to something that was never sent", step.title());
            Note::new(Kind::Undecided, step.id.clone(), what)
        }));
        let is_unclear = findings.is_empty() && !gaps.is_empty();
        let read_now = replays().flat_map(|(workflow, replay)| replay.read_now.iter().map(|it| read_by(workflow, it)));
        gaps.extend(read_now.map(|what| {
            Note::new(Kind::ReadNow, what.clone(), format!("{what} had no recorded answer, and was read as it is now"))
        }));
        Outcome { findings, gaps, is_unclear }
    }
}

fn met<'a>(workflow: &'a Workflow, replay: &'a Replayed) -> impl Iterator<Item = Met<'a>> {
    let index = workflow.index();
    let rows = replay.rows.iter().filter(|row| row.kind != StoreData::KIND || row.status == StepStatus::Failed);
    rows.filter_map(move |row| Some(Met { step: index.get(row.place.step.as_str())?.step, row, replay }))
}

fn read_by(workflow: &Workflow, step: &str) -> String {
    match workflow.index().get(step).filter(|it| it.step.kind() != StoreData::KIND) {
        Some(located) => format!("“{}”", located.step.title()),
        None => "the store's data".to_owned(),
    }
}

pub(super) fn was_reached(row: &Row) -> bool {
    matches!(row.reason, None | Some(SkipReason::Preview | SkipReason::AlreadyDone))
}

fn mark_differences(pairs: &mut [Pair<'_>]) {
    let undecided = pairs.iter().filter(|pair| pair.is_undecided).flat_map(|pair| [pair.before, pair.after]).flatten();
    let unknown: HashSet<_> = undecided.flat_map(|met| met.step.with_inner_steps()).map(|step| &step.id).collect();
    for pair in pairs.iter_mut() {
        let is_known = [pair.before, pair.after].iter().flatten().all(|met| !unknown.contains(&met.step.id));
        pair.differs = is_known
            && match pair.deeds() {
                // A condition that is new, gone or not reached shows in the steps beneath it.
                [Some(Deed::Decides(_)), None] | [None, Some(Deed::Decides(_))] => false,
                [before, after] => before != after && (after.is_none() || after != pair.real.and_then(Deed::of)),
            };
    }
    // What another step now sends in its place, or sends for another item, is still sent.
    let mut dropped = HashMap::<_, Vec<_>>::new();
    for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.differs) {
        if let [Some(Deed::Sends(sent)), None] = pair.deeds() {
            dropped.entry(json!(sent).to_string()).or_default().push(index);
        }
    }
    for index in 0..pairs.len() {
        if let ([None, Some(Deed::Sends(sent))], true) =
            (pairs[index].deeds(), pairs[index].differs && !dropped.is_empty())
            && let Some(same) = dropped.get_mut(&json!(sent).to_string()).and_then(Vec::pop)
        {
            (pairs[index].differs, pairs[same].differs) = (false, false);
        }
    }
}

/// The same write, sent in another order or on the other side of a Wait. A Wait that differs explains any other time.
fn mark_moves(pairs: &mut [Pair<'_>]) {
    let is_a_wait = |pair: &Pair<'_>| pair.deeds().iter().any(|deed| matches!(deed, Some(Deed::Waits(_))));
    let (waits_alike, mut furthest) = (!pairs.iter().any(|pair| pair.differs && is_a_wait(pair)), 0);
    for pair in pairs.iter_mut().filter(|pair| matches!(pair.deeds(), [Some(Deed::Sends(_)), Some(Deed::Sends(_))])) {
        let Some((Met { row: before, .. }, Met { row: after, .. })) = pair.before.zip(pair.after) else { continue };
        pair.differs |= before.position < furthest || (waits_alike && before.started_at != after.started_at);
        furthest = furthest.max(before.position);
    }
}

/// One for each step and kind, however many items it has.
fn findings_in(pairs: &[Pair<'_>]) -> Vec<Note> {
    let sending = |side: usize| -> HashSet<_> {
        let sends = pairs.iter().filter(|pair| matches!(pair.deeds()[side], Some(Deed::Sends(_))));
        sends.filter_map(|pair| Some(pair.either()?.step.id.as_str())).collect()
    };
    let (sent_before, sends_after) = (sending(0), sending(1));
    let mut notes = IndexMap::<_, Note>::new();
    for (pair, met) in pairs.iter().filter(|pair| pair.differs).filter_map(|pair| Some((pair, pair.either()?))) {
        let (id, title) = (met.step.id.as_str(), met.step.title());
        let note = |kind, what: &str| Note::new(kind, id.to_owned(), format!("{what} “{title}”"));
        let in_short = |met: Option<Met<'_>>| met.and_then(|it| it.replay.in_short.get(&it.row.position).cloned());
        let sends_other = || note(Kind::SendsOther, "send something else in");
        let found = match pair.deeds() {
            [_, Some(Deed::Fails)] => {
                note(Kind::Fails, "fail at").or_rather(": ", met.row.error.as_deref().unwrap_or_default())
            }
            [Some(Deed::Fails), _] => note(Kind::FailsNoMore, "fail at"),
            [Some(Deed::Sends(before)), Some(Deed::Sends(after))] if before == after => {
                note(Kind::SendsAtAnotherPoint, "come sooner or later to")
            }
            [Some(Deed::Sends(_)), Some(_)] if in_short(pair.before) != in_short(pair.after) => {
                sends_other().or_just(in_short(pair.after).map(|what| format!("{what} instead")))
            }
            [Some(Deed::Sends(_)), _] | [_, Some(Deed::Sends(_))]
                if sent_before.contains(id) && sends_after.contains(id) =>
            {
                sends_other()
            }
            [_, Some(Deed::Sends(_))] => note(Kind::SendsMore, "run").or_just(in_short(pair.after)),
            [Some(Deed::Sends(_)), _] => note(Kind::SendsLess, "run").or_just(in_short(pair.before)),
            [Some(Deed::Waits(_)), Some(_)] => note(Kind::WaitsOther, "wait for another time at"),
            [_, Some(Deed::Waits(_))] => note(Kind::WaitsMore, "wait at"),
            [Some(Deed::Waits(_)), _] => note(Kind::WaitsLess, "wait at"),
            [_, Some(Deed::Decides(true))] => note(Kind::Holds, "meet the condition"),
            _ => note(Kind::HoldsNoMore, "meet the condition"),
        };
        notes.entry((found.kind, id)).and_modify(|known| known.agree_with(&found.what)).or_insert(found);
    }
    notes.into_values().collect()
}
