//! What "safe" means: nothing that the chain did, or may have done, would happen again, no fallback has done the
//! work, and it was not set aside. `changes` adds what only Shopify can tell. Every screen, plan and job asks here, and each write is judged by the machine that the walk goes by.

use reprise_journal::{PastRow, Selection};
use reprise_model::write::{Means, Next, Write};
use reprise_workflow::{Action, Flow, Located, Step};

use super::standing::Standing;
use crate::prelude::*;

/// Why a chain cannot be continued, or not by a job.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Hindrance {
    #[error("The newest of these linked runs is still going. Wait for it, or cancel it.")]
    Unfinished,
    #[error("The work is done already: the newest of these linked runs succeeded.")]
    Succeeded,
    #[error(
        "What is left may have gone through already. Check on the other side, and answer its review under Needs attention."
    )]
    NeedsReview,
    #[error("Version {version} {change}, so resuming on it could do something twice. Resume on the original version.")]
    Changed { version: u32, change: String },
    #[error(
        "This Run again was canceled halfway, and going on with it would repeat what an earlier run did. To do that \
         all the same, press Run again."
    )]
    BrokenOff,
    #[error("It is not safe to resume: {0} Its own page can still resume it.")]
    WouldRepeat(String),
    #[error("Its resume has to be given a value. Press Resume on its own page.")]
    NeedsAnswer,
    #[error("Someone dismissed it, so a job leaves it alone. Its own page can still resume it.")]
    Dismissed,
    #[error("This run's data was erased, as Shopify asked. It cannot be resumed or run again.")]
    Erased,
    #[error("This run only watched, so it cannot be resumed or run again. Nothing of it will ever be sent.")]
    OnlyWatched,
    #[error("It was set aside because its record has changed, so a person has to choose what to send.")]
    ChangedSince,
    #[error("It was set aside because its workflow kept starting itself. Its own page can still resume it.")]
    InALoop,
    #[error("{0}")]
    NotFailed(String),
}

impl From<Hindrance> for Error {
    fn from(hindrance: Hindrance) -> Self {
        match hindrance {
            Hindrance::NotFailed(message) => Self::Invalid(message),
            other => Self::Conflict(other.to_string()),
        }
    }
}

impl Standing {
    /// `Ok` if it is safe, and of use, to resume without a person looking at it.
    pub fn safety(&self, selection: Option<&Selection>, now: DateTime<Utc>) -> Result<(), Hindrance> {
        if let Some(hindrance) = self.refusal(selection, now) {
            return Err(hindrance);
        }
        if let Some(repeat) = self.repeats(now).into_iter().next() {
            return Err(Hindrance::WouldRepeat(repeat));
        }
        let mut chosen = self.failed_rows().filter(|(past, _)| is_chosen(selection, &past.row.place)).peekable();
        let asks = |past: &PastRow| !past.row.asks.is_empty() && past.version == self.version.number;
        let all_wait_for_a_person = chosen.peek().is_some()
            && chosen.all(|(past, step)| asks(past) || self.next(past, step, now) == Next::Review);
        if all_wait_for_a_person && self.failed_rows().any(|(past, _)| asks(past)) {
            return Err(Hindrance::NeedsAnswer);
        }
        self.set_aside().map_or(Ok(()), Err)
    }

    pub fn set_aside(&self) -> Option<Hindrance> {
        self.basis.set_aside.map(|reason| match reason {
            SetAside::Changed => Hindrance::ChangedSince,
            SetAside::Loop => Hindrance::InALoop,
        })
    }

    /// The failures that healing takes up: those that may pass, of steps that are retried. `None` if there are none.
    pub fn healable(&self) -> Option<Selection> {
        let may_pass = |(past, step): &(&PastRow, &Step)| {
            past.row.class != Some(Class::Permanent)
                && step.effect().is_some_and(|it| it.if_it_fails.retry && it.effect.nature() != Nature::Counter)
        };
        let items: HashSet<_> = self.failed_rows().filter(may_pass).map(|(past, _)| past.row.place.clone()).collect();
        (!items.is_empty()).then(|| Selection { items, ..Selection::default() })
    }

    /// Naming a loop or a condition chooses the failures inside it.
    pub fn select(&self, resume: Resume) -> Result<Option<Selection>, Hindrance> {
        if resume.steps.is_none() && resume.items.is_none() {
            return Ok(None);
        }
        let (named, items) = (resume.steps.unwrap_or_default(), resume.items.unwrap_or_default());
        let failed: HashSet<_> = self
            .rows_of_pass()
            .filter(|past| past.row.status == StepStatus::Failed)
            .map(|past| &past.row.place)
            .collect();
        if let Some(place) = items.iter().find(|place| !failed.contains(place)) {
            return Err(Hindrance::NotFailed(format!(
                "Step “{}” has not failed for item {:?}.",
                place.step, place.item
            )));
        }
        let failed_steps: HashSet<_> = failed.iter().map(|place| place.step.as_str()).collect();
        let is_named = |step: &Step| named.contains(&step.id);
        let steps: HashSet<_> = (self.version.workflow.index().into_iter())
            .filter(|(id, located)| {
                failed_steps.contains(id)
                    && (is_named(located.step) || located.within.iter().any(|(step, _)| is_named(step)))
            })
            .map(|(id, _)| id.to_owned())
            .collect();
        if steps.is_empty() && items.is_empty() {
            return Err(Hindrance::NotFailed("None of the chosen steps has failed in this run.".to_owned()));
        }
        Ok(Some(Selection { steps, items: items.into_iter().collect() }))
    }

    /// Why not even a person may resume it.
    pub fn refusal(&self, selection: Option<&Selection>, now: DateTime<Utc>) -> Option<Hindrance> {
        if let Some(hindrance) = self.is_over().or_else(|| self.unsafe_change()).or_else(|| self.broken_off()) {
            return Some(hindrance);
        }
        let chosen: Vec<_> = self.failures(now).into_iter().filter(|work| is_chosen(selection, &work.place)).collect();
        if chosen.is_empty() || chosen.iter().any(|work| !work.needs_review) {
            return None;
        }
        // An uncertain write does not block a fallback that was answered, or all that a run which was cut short left.
        let index = self.version.workflow.index();
        let located = |place: &Place| index.get(place.step.as_str());
        let blocks = |work: &FailedWork| located(&work.place).is_none_or(Located::failure_stops_the_run);
        let is_unsent_fallback = |past: &PastRow| {
            past.row.doubt.is_some()
                && past.write == Write::NotApplied
                && located(&past.row.place).is_some_and(Located::is_in_fallback)
        };
        let has_other_work =
            (self.basis.was_cut_short && !chosen.iter().any(blocks)) || self.rows_of_pass().any(is_unsent_fallback);
        (!has_other_work).then_some(Hindrance::NeedsReview)
    }

    pub fn is_over(&self) -> Option<Hindrance> {
        match self.basis.status {
            _ if self.newest.is_redacted => Some(Hindrance::Erased),
            _ if self.newest.only_watched => Some(Hindrance::OnlyWatched),
            // An answer that it went by has been corrected.
            RunStatus::Succeeded if self.newest.needs_attention => None,
            RunStatus::Succeeded => Some(Hindrance::Succeeded),
            RunStatus::Failed | RunStatus::Canceled => None,
            _ => Some(Hindrance::Unfinished),
        }
    }

    pub fn is_dismissed(&self) -> bool {
        self.is_over().is_none() && self.newest.has_dismissal && !self.newest.needs_attention
    }

    /// Finished steps are matched by id and item, so a version that disturbs those could repeat a write.
    pub fn unsafe_change(&self) -> Option<Hindrance> {
        let target = &self.version;
        let mut steps_by_version: HashMap<u32, HashSet<&str>> = HashMap::new();
        for PastRow { version, row, .. } in self.rows_of_pass().filter(|past| past.version != target.number) {
            if row.may_have_written() || row.reason.is_some() || row.progress.is_some() {
                steps_by_version.entry(*version).or_default().insert(&row.place.step);
            }
        }
        let change = steps_by_version.into_iter().find_map(|(number, steps)| {
            let (before, after) = (self.versions[&number].workflow.index(), target.workflow.index());
            steps.iter().find_map(|id| change_to(before.get(id)?, after.get(id)))
        });
        change.map(|change| Hindrance::Changed { version: target.number, change })
    }

    /// Whoever canceled a Run again halfway has taken back their consent to what it had yet to repeat.
    fn broken_off(&self) -> Option<Hindrance> {
        let has_written = |past: &&PastRow| past.row.may_have_written();
        let is_ahead = |passes: &Vec<PastRow>| {
            let mut written = passes.iter().filter(has_written);
            written.clone().any(|past| past.row.operation.is_none()) && written.all(|past| past.pass != self.basis.pass)
        };
        (self.basis.status == RunStatus::Canceled && self.places.values().any(is_ahead)).then_some(Hindrance::BrokenOff)
    }

    /// The failed steps and items that the new version still has. Fallback steps are never resumed by themselves.
    pub(super) fn failed_rows(&self) -> impl Iterator<Item = (&PastRow, &Step)> {
        let index = self.version.workflow.index();
        let failed =
            self.rows_of_pass().filter(|past| past.row.status == StepStatus::Failed && past.row.progress.is_none());
        failed.filter_map(move |past| {
            Some((past, index.get(past.row.place.step.as_str()).filter(|located| !located.is_in_fallback())?.step))
        })
    }

    pub fn failures(&self, now: DateTime<Utc>) -> Vec<FailedWork> {
        let work = |(past, step): (&PastRow, &Step)| FailedWork {
            place: past.row.place.clone(),
            title: step.title().to_owned(),
            error: past.row.error.clone().unwrap_or_default(),
            needs_review: self.next(past, step, now) == Next::Review,
        };
        self.failed_rows().map(work).collect()
    }

    /// Whether any of the chosen work failed in a way that only putting its cause right will change.
    pub fn was_refused_for_good(&self, selection: Option<&Selection>) -> bool {
        let mut chosen = self.failed_rows().filter(|(past, _)| is_chosen(selection, &past.row.place));
        chosen.any(|(past, _)| past.row.class == Some(Class::Permanent) && past.row.doubt.is_none())
    }

    /// What a resume would do first about the write of this failed row.
    fn next(&self, failed: &PastRow, step: &Step, now: DateTime<Utc>) -> Next {
        // An answer about an earlier pass does not settle a doubt of this one.
        let deciding =
            self.deciding_row(&failed.row.place).filter(|_| failed.write.doubt().is_none()).unwrap_or(failed);
        // This very version has already found that its request is no longer the same.
        let was_held_back =
            failed.row.doubt.is_some() && failed.row.started_at.is_none() && failed.version == self.version.number;
        next_for(deciding, step, deciding.pass == failed.pass && !was_held_back, now)
    }
}

/// The machine's answer for a step that meets this row, as far as it can be told without filling in its request.
pub(crate) fn next_for(past: &PastRow, step: &Step, is_same_request: bool, now: DateTime<Utc>) -> Next {
    match step.effect() {
        Some(step) => {
            past.write.next(Means { nature: step.effect.nature(), is_same_request, settle: step.settle() }, now)
        }
        None => Next::Send,
    }
}

fn is_chosen(selection: Option<&Selection>, place: &Place) -> bool {
    selection.is_none_or(|selection| selection.includes(place))
}

/// For a loop that has begun, or a write that ran.
fn change_to(before: &Located<'_>, after: Option<&Located<'_>>) -> Option<String> {
    let items = |step: &Step| match &step.action {
        Action::Flow(Flow::RepeatForEach { items, .. }) => serde_json::to_value(items).ok(),
        _ => None,
    };
    let title = before.step.title();
    match (items(before.step), after) {
        (Some(old), Some(after)) if items(after.step).is_some_and(|new| new != old) => {
            Some(format!("changes the items of “{title}”, which has begun"))
        }
        (_, Some(after))
            if (items(before.step).is_some() || before.step.writes())
                && after.step.passes_on_more_than(before.step) =>
        {
            Some(format!("reads more of the store's values than “{title}” has kept"))
        }
        (Some(_), _) => None,
        (None, None) => Some(format!("removes or renames “{title}”, which has run")),
        (None, Some(after)) => {
            (!after.stands_like(before)).then(|| format!("moves or replaces “{title}”, which has run"))
        }
    }
}
