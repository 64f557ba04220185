//! Adds up what was found for each event, and puts it into words.

use std::cmp::Reverse;

use super::events::Candidate;
use crate::prelude::{BacktestFindingKind as Kind, *};

const MOST_LISTED: usize = 500;
/// So many events of a finding are listed even beyond that, or a rare one could not be opened.
const ALWAYS_LISTED: u32 = 20;
const IN_THE_SUMMARY: usize = 2;
const LONGEST_DETAIL: usize = 200;

/// What the trial of one event came to.
#[derive(Default)]
pub(super) struct Outcome {
    pub findings: Vec<Note>,
    pub gaps: Vec<Note>,
    pub is_unclear: bool,
}

/// One thing that is true of one event. A finding's words begin with a verb, to follow a number of events.
pub(super) struct Note {
    pub kind: Kind,
    step: String,
    pub what: String,
    /// What to say when the events do not agree in `what`.
    in_general: String,
}

impl Note {
    pub fn new(kind: Kind, step: String, what: String) -> Self {
        Self { kind, step, in_general: what.clone(), what }
    }

    pub fn of_the_run(kind: Kind, what: &str) -> Self {
        Self::new(kind, String::new(), what.to_owned())
    }

    pub fn or_just(self, what: Option<String>) -> Self {
        Self { what: what.map_or(self.what, |what| words::shorten(&what, LONGEST_DETAIL)), ..self }
    }

    pub fn or_rather(self, joint: &str, detail: &str) -> Self {
        let detail = words::shorten(detail.trim_end_matches('.'), LONGEST_DETAIL);
        Self { what: format!("{}{joint}{detail}", self.what), ..self }
    }

    pub fn agree_with(&mut self, other: &str) {
        if self.what != other {
            self.what.clone_from(&self.in_general);
        }
    }

    fn id(&self) -> String {
        format!("{} {}", <&str>::from(self.kind), self.step)
    }
}

pub(super) fn to_go_on_from(so_far: Backtest) -> Result<Backtest> {
    let counts = so_far.findings.iter().chain(&so_far.gaps).map(|finding| finding.events);
    let is_sound =
        counts.chain([so_far.total, so_far.different, so_far.unclear]).all(|it| it <= limits::BACKTEST_EVENTS);
    if so_far.next.is_none() || !is_sound {
        return Err(Error::Invalid("“so_far” must be an answer that has a “next”, as it was given.".to_owned()));
    }
    Ok(so_far)
}

pub(super) fn add(found: &mut Backtest, candidate: &Candidate, mut outcome: Outcome, is_first: bool) {
    found.total += 1;
    found.unclear += u32::from(outcome.is_unclear);
    let mut counted = HashSet::new();
    for gap in outcome.gaps.into_iter().filter(|gap| counted.insert(gap.id())) {
        count(&mut found.gaps, gap);
    }
    outcome.findings.sort_by_key(|note| note.kind);
    let Some(first) = outcome.findings.first() else { return };
    let words = words::capitalized(
        told(first.kind, 1, &first.what, is_first).trim_start_matches("1 ").trim_start_matches("more "),
    );
    let findings = outcome.findings.iter().map(Note::id).collect();
    let rarest = outcome.findings.into_iter().map(|note| count(&mut found.findings, note)).min();
    found.different += 1;
    if found.events.len() < MOST_LISTED || rarest <= Some(ALWAYS_LISTED) {
        let Candidate { id, stored_as, event, .. } = candidate;
        let received_at = stored_as.map(|_| event.received_at);
        found.events.push(DifferentEvent {
            id: id.clone(),
            subject: event.subject.clone(),
            received_at,
            findings,
            words,
        });
    }
}

/// Returns for how many events it now holds.
fn count(findings: &mut Vec<BacktestFinding>, mut note: Note) -> u32 {
    let id = note.id();
    let Some(known) = findings.iter_mut().find(|known| known.id == id) else {
        findings.push(BacktestFinding { id, kind: note.kind, events: 1, words: String::new(), what: note.what });
        return 1;
    };
    note.agree_with(&known.what);
    (known.events, known.what) = (known.events + 1, note.what);
    known.events
}

fn told(kind: Kind, events: u32, what: &str, is_first: bool) -> String {
    let what = if events == 1 { what.replacen(' ', "s ", 1) } else { what.to_owned() };
    let how = match kind {
        Kind::SendsMore | Kind::WaitsMore | Kind::Holds if !is_first => "more ",
        Kind::SendsLess | Kind::FailsNoMore | Kind::StartsNoMore | Kind::WaitsLess | Kind::HoldsNoMore => "no longer ",
        _ => "",
    };
    format!("{events} {how}{what}")
}

pub(super) fn summed_up(mut found: Backtest, is_of_a_search: bool, is_first: bool) -> Backtest {
    let is_of_a_write = |kind| kind <= Kind::StartsNoMore;
    found.findings.sort_by_key(|it| (!is_of_a_write(it.kind), Reverse(it.events), it.kind));
    found.findings.iter_mut().for_each(|it| it.words = told(it.kind, it.events, &it.what, is_first));
    found.gaps.sort_by_key(|it| (it.kind, Reverse(it.events)));
    found.gaps.iter_mut().for_each(|it| it.words = format!("For {}, {}", it.events, it.what));

    let Backtest { total, different, unclear, findings, .. } = &found;
    let all = match (total, is_of_a_search) {
        (1, true) => "the one found".to_owned(),
        (1, false) => "the last event".to_owned(),
        (_, true) => format!("the newest {total} found"),
        (_, false) => format!("the last {total}"),
    };
    let go = if is_first { "have something done" } else { "go differently" };
    let leads = findings.first().map(|it| is_of_a_write(it.kind));
    let main = findings.iter().filter(|it| Some(is_of_a_write(it.kind)) == leads).take(IN_THE_SUMMARY);
    let main = main.map(|it| it.words.as_str()).collect::<Vec<_>>().join(", and ");
    let mut sentences = vec![match (total, different) {
        (0, _) if is_of_a_search => "The search finds nothing to try it on".to_owned(),
        (0, _) => "There are no past events to try it on".to_owned(),
        _ if unclear == total => format!("It could not be tried on {all}"),
        (1, 0) => format!("{} would not {go}", words::capitalized(&all)),
        (1, _) => format!("{} would {go}: {main}", words::capitalized(&all)),
        (_, 0) if *unclear > 0 => format!("None of the {} that could be tried would {go}", total - unclear.min(total)),
        (_, 0) => format!("None of {all} would {go}"),
        _ => format!("{different} of {all} would {go}: {main}"),
    }];
    sentences.extend((1..*total).contains(unclear).then(|| format!("{unclear} could not be tried")));
    found.summary = sentences.iter().map(|it| words::sentence(it)).collect::<Vec<_>>().join(" ");
    found
}
