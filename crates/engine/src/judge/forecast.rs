//! What would happen a second time: in a Run again, or in the resume of one or of a step whose fallback did the work.

use indexmap::IndexMap;
use reprise_journal::PastRow;
use reprise_model::write::{Means, Next, Write};
use reprise_workflow::{Action, Flow, Located, Once, Step};

use super::safety::next_for;
use super::standing::Standing;
use crate::prelude::*;

type Index<'a> = HashMap<&'a str, Located<'a>>;

/// What a further run does about an effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fate {
    Repeated,
    Protected,
    /// Its step is gone, and a new one of its kind could be the same under another name.
    MaybeRenamed,
    /// A condition above it is decided afresh, and may go the other way.
    OtherSide,
    /// It did the work as a fallback, and the step that it stood in for is tried again.
    StoodIn,
}

/// How a further run comes to a write of an earlier one.
#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    /// Its own pass has been there, and it goes on from that.
    Over,
    /// If it gets there, it goes by a review.
    NotSent,
    Anew,
}

impl Standing {
    /// Of a Run again with this event.
    pub fn forecast(&self, event: Uuid) -> Forecast {
        let is_spared = |place: &Place| {
            self.places
                .get(place)
                .into_iter()
                .flatten()
                .any(|it| it.row.operation.is_some() && matches!(it.write, Write::Done(_)))
        };
        let (protected, repeats): (Vec<_>, Vec<_>) = self
            .effects(event, &self.indexes(), |_| Meeting::Anew, is_spared)
            .into_iter()
            .partition(|(fate, _)| *fate == Fate::Protected);
        let [protected, repeats] =
            [protected, repeats].map(|list| list.into_iter().map(|(_, it)| it).collect::<Vec<_>>());
        let summary = match (repeats.len(), protected.len()) {
            (0, 0) => "Nothing has been done so far, so nothing would happen twice.".to_owned(),
            (0, _) => "Nothing would happen twice: what has happened is done only once.".to_owned(),
            (steps, _) => format!("{} would do again what may be done already.", words::count(steps, "step", "steps")),
        };
        Forecast { version: self.version.number, summary, repeats, protected, changed_since: None, went_by: None }
    }

    /// What a resume would do that has been done, or may have been.
    pub fn repeats(&self, now: DateTime<Utc>) -> Vec<String> {
        if self.rows().all(|past| past.write == Write::NotApplied) {
            return Vec::new();
        }
        let (indexes, index) = (self.indexes(), self.version.workflow.index());
        // A key covers the tries of one pass, and not what an earlier pass did under another.
        let is_sent_again = |it: &PastRow| {
            let step = index.get(it.row.place.step.as_str()).filter(|_| it.row.operation.is_none());
            it.pass == self.basis.pass
                && step.is_some_and(|located| next_for(it, located.step, true, now) == Next::Send)
        };
        // A condition that missed a value is asked afresh, unless its own pass has written beneath it.
        let own_rows = self.rows().filter(|it| it.pass == self.basis.pass);
        let missed_a_value: HashSet<_> =
            own_rows.filter(|it| !it.row.undefined.is_empty()).map(|it| it.row.place.step.as_str()).collect();
        let may_turn_away = |past: &PastRow| {
            let located = index.get(past.row.place.step.as_str());
            located.into_iter().flat_map(Located::other_sides).any(|(it, _)| missed_a_value.contains(it.id.as_str()))
        };
        // A row is found by its place, which a step that was renamed or moved has left.
        let has_stayed = |it: &&PastRow| {
            let id = it.row.place.step.as_str();
            indexes[&it.version].get(id).zip(index.get(id)).is_some_and(|(was, is)| is.stands_like(was))
        };
        let meeting = |past: &PastRow| {
            let passes = &self.places[&past.row.place];
            let is_settled = self.deciding_row(&past.row.place).filter(has_stayed).is_some_and(|it| match it.write {
                Write::NotApplied => false,
                // Its review can be answered at any moment. Only a write that has one of its own is then still held back.
                Write::InDoubt(_) => {
                    !is_sent_again(it) && past.write.doubt().is_some() && past.first_event == self.basis.first_event
                }
                Write::Done(_) => !is_sent_again(it),
            });
            // A row that was cut off before it found its operation done holds nothing, whatever that operation says.
            let holds_it = |it: &PastRow| match it.write {
                Write::NotApplied => !may_turn_away(past),
                _ => it.row.may_have_written() || it.row.reason == Some(SkipReason::AlreadyDone),
            };
            match (is_settled, passes.iter().any(|it| it.pass == self.basis.pass && holds_it(it))) {
                _ if past.pass == self.basis.pass => Meeting::Over,
                (true, true) => Meeting::Over,
                (true, false) => Meeting::NotSent,
                (false, _) => Meeting::Anew,
            }
        };
        let effects = self.effects(self.basis.event, &indexes, meeting, |place| self.is_done(place));
        effects.into_iter().filter(|(fate, _)| *fate != Fate::Protected).map(|(_, effect)| effect.sentence).collect()
    }

    /// The steps of each version that the chain has run.
    fn indexes(&self) -> HashMap<u32, Index<'_>> {
        self.versions.iter().map(|(number, old)| (*number, old.workflow.index())).collect()
    }

    /// What has happened, or may have. `is_spared` says which steps a further run does not send.
    fn effects(
        &self,
        event: Uuid,
        indexes: &HashMap<u32, Index<'_>>,
        meeting: impl Fn(&PastRow) -> Meeting,
        is_spared: impl Fn(&Place) -> bool,
    ) -> Vec<(Fate, PastEffect)> {
        let index = self.version.workflow.index();
        let mut effects: IndexMap<(&str, Fate), PastEffect> = IndexMap::new();
        let mut operations = HashSet::new();
        // Newest first, so that an operation is judged by the last row that met it.
        for past in self.rows().rev().filter(|past| past.write != Write::NotApplied) {
            let (id, before) = (past.row.place.step.as_str(), &indexes[&past.version]);
            let stood_in = || stood_in_for(past, before).any(|place| !is_spared(&place));
            let fate = match fate(past, meeting(past), event, before, &index) {
                None | Some(Fate::Protected) if stood_in() => Fate::StoodIn,
                Some(fate) => fate,
                None => continue,
            };
            if past.row.operation.as_ref().is_some_and(|operation| !operations.insert(&operation.key)) {
                continue;
            }
            let effect = effects.entry((id, fate)).or_insert_with(|| PastEffect {
                step: id.to_owned(),
                title: index.get(id).or(before.get(id)).map_or(id, |located| located.step.title()).to_owned(),
                happened: 0,
                may_have_happened: 0,
                sentence: String::new(),
            });
            *(if past.write.doubt().is_none() { &mut effect.happened } else { &mut effect.may_have_happened }) += 1;
        }
        let worded = |((_, fate), effect)| (fate, PastEffect { sentence: sentence(&effect, fate), ..effect });
        effects.into_iter().rev().map(worded).collect()
    }

    /// Whether Run again would send an uncertain write a second time, or could only stop at one. Without an operation
    /// a key does not help, as Run again makes a fresh one, and there is no lookup.
    pub fn again_needs_review(&self, now: DateTime<Utc>) -> bool {
        let (indexes, index) = (self.indexes(), self.version.workflow.index());
        self.rows().filter(|past| past.write.doubt().is_some()).any(|past| {
            let Some(step) = index.get(past.row.place.step.as_str()).map(|located| located.step) else { return true };
            let next = match step.effect() {
                Some(_) if is_protected(past, self.newest.event, &indexes[&past.version], step) => {
                    next_for(past, step, past.row.started_at.is_some() || past.version != self.version.number, now)
                }
                Some(step) => {
                    past.write.next(Means { nature: step.effect.nature(), is_same_request: false, settle: None }, now)
                }
                None => Next::Review,
            };
            next == Next::Review
        })
    }
}

/// The steps whose work this row has done, as their fallback.
fn stood_in_for<'a>(past: &'a PastRow, before: &'a Index<'_>) -> impl Iterator<Item = Place> + 'a {
    let located = before.get(past.row.place.step.as_str()).filter(|located| located.step.does_work());
    let item = &past.row.place.item;
    let place = move |(step, loops): (&Step, usize)| Place {
        step: step.id.clone(),
        item: item.iter().copied().take(loops).collect(),
    };
    located.into_iter().flat_map(Located::stands_in_for).map(place)
}

/// `None` when the new version has no step that could repeat it.
fn fate(past: &PastRow, meeting: Meeting, event: Uuid, before: &Index<'_>, now: &Index<'_>) -> Option<Fate> {
    if meeting == Meeting::Over {
        return None;
    }
    let same = now.get(past.row.place.step.as_str()).filter(|located| located.step.writes());
    let heirs = now
        .values()
        .filter(|it| !before.contains_key(it.step.id.as_str()) && it.step.writes() && it.step.kind() == past.row.kind);
    let successors: Vec<_> = same.into_iter().chain(heirs.filter(|_| same.is_none())).collect();
    let unsent = same.filter(|_| meeting == Meeting::NotSent);
    match unsent.or_else(|| successors.iter().copied().find(|it| is_protected(past, event, before, it.step))) {
        Some(located) if may_go_the_other_way(located, before, past.event != event) => Some(Fate::OtherSide),
        Some(_) => Some(Fate::Protected),
        None if same.is_some() => Some(Fate::Repeated),
        None => successors.first().map(|_| Fate::MaybeRenamed),
    }
}

/// Only a write that was made for this event, under this action and key, has a record that stops the next.
fn is_protected(past: &PastRow, event: Uuid, before: &Index<'_>, step: &Step) -> bool {
    let was = before.get(past.row.place.step.as_str()).and_then(|located| located.step.once());
    let is_same = |(was, is): (&Once, &Once)| was.action == is.action && was.key == is.key && !is.key_changes_by_run();
    past.event == event && was.zip(step.once()).is_some_and(is_same)
}

/// Whether a condition above it has work on its other side, and has changed or reads what can.
fn may_go_the_other_way(located: &Located<'_>, before: &Index<'_>, is_edited: bool) -> bool {
    let rule = |step: &Step| match &step.action {
        Action::Flow(Flow::Condition { when, .. }) => serde_json::to_string(when).ok(),
        _ => None,
    };
    located.other_sides().any(|(condition, other_side)| {
        let (is, was) = (rule(condition), before.get(condition.id.as_str()).and_then(|it| rule(it.step)));
        let reads_what_changes = is.iter().any(|rule| ["steps", "now", "today"].iter().any(|name| rule.contains(name)));
        (is != was || is_edited || reads_what_changes)
            && other_side.iter().flat_map(Step::with_inner_steps).any(Step::writes)
    })
}

fn sentence(effect: &PastEffect, fate: Fate) -> String {
    let times = |count: u32| if count == 1 { String::new() } else { format!(" {count} times") };
    let past = match (effect.happened, effect.may_have_happened) {
        (happened, 0) => format!("has already happened{}", times(happened)),
        (0, maybe) => format!("may have happened{}", times(maybe)),
        (happened, maybe) => format!("has already happened{}, and maybe {maybe} more", times(happened)),
    };
    let future = match fate {
        Fate::Repeated => ", and would happen again.",
        Fate::Protected => ". It is done only once, so it would not be repeated.",
        Fate::MaybeRenamed => ". This version has a new step in its place, which may do the same again.",
        Fate::OtherSide => ". Its condition is asked afresh, so the other side's steps may happen as well.",
        Fate::StoodIn => " as a fallback. The step that it stood in for would happen as well.",
    };
    format!("“{}” {past}{future}", effect.title)
}
