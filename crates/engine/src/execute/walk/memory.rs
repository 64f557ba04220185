//! What rows already say about a step: this run's own from before it was parked, and those of the runs
//! that it resumes.

use reprise_journal::{LoopProgress, PastRow};
use reprise_workflow::Once;

use super::*;

/// The rows for one item of a loop, or for the steps outside any loop, by step id.
pub(super) struct Frame {
    item: Vec<u32>,
    own: HashMap<String, Row>,
    past: HashMap<String, Vec<PastRow>>,
    pass: Uuid,
}

pub(super) struct Memory {
    pub own: Option<Row>,
    pub history: PastRows,
}

/// The earlier rows of one step and item, in every pass of the chain, oldest first.
pub(super) struct PastRows {
    pub rows: Vec<PastRow>,
    /// Which of them a resume goes on from.
    latest: Option<usize>,
}

impl PastRows {
    pub fn latest(&self) -> Option<&PastRow> {
        self.rows.get(self.latest?)
    }

    /// For a step that is never carried over.
    pub fn unless_done(self) -> Self {
        Self { latest: self.latest.filter(|&latest| self.rows[latest].row.status == StepStatus::Failed), ..self }
    }
}

/// What becomes of a step that has no row in this run yet.
pub(super) enum Fate<'h> {
    Do,
    /// A loop goes through the items that it had.
    GoThrough(&'h PastRow),
    CarryOver(&'h PastRow),
    Skip(SkipReason),
    /// It failed, and this run does not take it up.
    Leave(&'h PastRow),
}

/// Of the rows of one step and item, the one that says where its write stands for a resume in this pass.
pub(crate) fn deciding_row<'r>(rows: &[&'r PastRow], pass: Uuid, first_event: Uuid) -> Option<&'r PastRow> {
    let is_last_word =
        |past: &PastRow| rows.iter().all(|it| it.pass != past.pass || it.write.weight() <= past.write.weight());
    let binds = |past: &&PastRow| {
        past.pass == pass || (is_last_word(past) && past.write.outlasts_run_again(past.first_event == first_event))
    };
    rows.iter().copied().filter(binds).max_by_key(|past| past.write.weight())
}

impl Frame {
    pub fn item(&self) -> &[u32] {
        &self.item
    }

    /// Whether the step has been done or tried, in this run or one that it resumes.
    pub fn has_met(&self, step: &Step) -> bool {
        self.past.get(&step.id).is_some_and(|rows| rows.iter().any(|past| past.pass == self.pass))
            || self.own.get(&step.id).is_some_and(|row| row.status != StepStatus::Skipped)
    }

    pub fn take_own(&mut self, step: &Step) -> Option<Row> {
        self.own.remove(&step.id)
    }
}

impl Walk<'_> {
    pub(super) async fn frame(&self, item: Vec<u32>) -> Result<Frame> {
        let mut frame = Frame { item, own: HashMap::new(), past: HashMap::new(), pass: self.run.pass };
        if self.recorder.may_meet_own_rows() {
            let rows = self.walker.rows.rows_at(self.run.id, &frame.item, self.rows_needed().as_deref()).await?;
            frame.own.extend(rows.into_iter().map(|row| (row.place.step.clone(), row)));
        }
        if self.run.origin.carries_over() {
            for past in self.walker.rows.past_rows_at(self.run.chain, Some(self.run.id), &frame.item).await? {
                frame.past.entry(past.row.place.step.clone()).or_default().push(past);
            }
        }
        Ok(frame)
    }

    pub(super) async fn recall(&self, step: &Step, frame: &mut Frame, scope: &Scope) -> Result<Memory> {
        let (mut own, rows) = (frame.take_own(step), frame.past.remove(&step.id).unwrap_or_default());
        if let Some(row) = own.as_mut().filter(|row| row.progress.is_some() && row.status.is_open()) {
            row.items = self.walker.rows.items(self.run.id, row.position).await?;
        }
        let latest = rows.iter().rposition(|past| past.pass == self.run.pass);
        let mut latest = latest.filter(|latest| rows[*latest].row.kind == step.kind());
        if let Some(past) = latest.map(|latest| &rows[latest])
            && self.is_done_afresh(step, past, scope).await?
        {
            latest = None;
        }
        Ok(Memory { own, history: PastRows { rows, latest } })
    }

    /// "Use the order as it is now" redoes what only went by the event, unless something beneath it may have written.
    async fn is_done_afresh(&self, step: &Step, past: &PastRow, scope: &Scope) -> Result<bool> {
        let stands = step.writes() || matches!(step.action, Action::Flow(Flow::Wait { .. }));
        if past.event != self.run.event_id && !stands {
            return Ok(!self.may_have_written(step.with_inner_steps(), &past.row.place.item).await?);
        }
        Ok(self.has_fetched_too_little(step, past).await? || self.is_decided_afresh(step, &past.row, scope).await?)
    }

    /// A newer version reads more of what a read has found. A loop or a write that this goes for cannot be resumed on it.
    async fn has_fetched_too_little(&self, step: &Step, past: &PastRow) -> Result<bool> {
        if past.version == self.run.version || !step.passes_data_on() || step.writes() || past.row.progress.is_some() {
            return Ok(false);
        }
        let earlier = self.walker.versions.get(&self.run.workflow, past.version).await?;
        Ok(earlier.workflow.index().get(step.id.as_str()).is_none_or(|earlier| step.passes_on_more_than(earlier.step)))
    }

    /// A condition or a loop that went by a step which had failed and has succeeded since. Once anything beneath it may
    /// have written, it stands.
    async fn is_decided_afresh(&self, step: &Step, past: &Row, scope: &Scope) -> Result<bool> {
        let decides = matches!(step.action, Action::Flow(Flow::Condition { .. } | Flow::RepeatForEach { .. }));
        let was_premature = decides && past.undefined.iter().any(|name| scope.has_gained(name));
        let is_empty_or_a_condition = past.progress.is_none_or(|progress| progress.items_done == 0);
        Ok(was_premature
            && is_empty_or_a_condition
            && !self.may_have_written(step.with_inner_steps(), &past.place.item).await?)
    }

    async fn may_have_written(&self, steps: Vec<&Step>, item: &[u32]) -> Result<bool> {
        let ids: Vec<_> = steps.into_iter().map(|step| step.id.as_str()).collect();
        Ok(!ids.is_empty() && self.walker.rows.may_have_written(self.run.chain, self.run.pass, &ids, item).await?)
    }

    pub(super) async fn fate<'h>(&self, step: &Step, history: &'h PastRows, path: Path) -> Result<Fate<'h>> {
        let earlier = history.latest().filter(|_| path.barred != Some(SkipReason::BranchNotTaken));
        Ok(match (earlier, path.barred) {
            (Some(past), _) if past.row.progress.is_some() => Fate::GoThrough(past),
            (Some(past), _) if counts_as_done(step, &past.row) => Fate::CarryOver(past),
            (_, Some(reason)) => Fate::Skip(reason),
            (Some(past), None) if past.row.status == StepStatus::Failed && !self.takes_up(step, past, path).await? => {
                Fate::Leave(past)
            }
            _ => Fate::Do,
        })
    }

    /// It is left open if the step is simply to be done.
    pub(super) async fn new_row(&mut self, step: &Step, item: &[u32], history: &PastRows, path: Path) -> Result<Row> {
        let mut row = self.recorder.new_row(step, item);
        match self.fate(step, history, path).await? {
            Fate::GoThrough(past) => {
                (row.items, row.undefined) =
                    (self.walker.rows.items(past.run, past.row.position).await?, past.row.undefined.clone());
                (row.progress, row.started_at) = (Some(LoopProgress::default()), Some(self.now()));
            }
            Fate::CarryOver(past) => {
                carry_over(&mut row, past);
                row.output = self.output_of(past.run, &past.row).await?;
            }
            Fate::Skip(reason) => skip(&mut row, reason),
            Fate::Leave(past) => {
                skip(&mut row, SkipReason::NotSelected);
                (row.error, row.class, row.linked_run) = (past.row.error.clone(), past.row.class, Some(past.run));
                if path.in_fallback {
                    row.summary = "Skipped: a fallback step is tried only once".to_owned();
                } else if self.is_event_retry() {
                    row.summary = "Skipped: its failure is not repeated automatically".to_owned();
                }
            }
            Fate::Do => return Ok(row),
        }
        self.recorder.put(&row);
        Ok(row)
    }

    /// Whether this run tries again a step that failed in an earlier one.
    async fn takes_up(&self, step: &Step, failed: &PastRow, path: Path) -> Result<bool> {
        if path.in_fallback {
            let is_answered = failed.row.doubt.is_some() && failed.write.doubt().is_none();
            return Ok(is_answered || (failed.row.started_at.is_none() && failed.row.doubt.is_none()));
        }
        if self.is_event_retry() {
            let fallback = step.with_inner_steps().into_iter().skip(1).filter(|inner| inner.does_work()).collect();
            return Ok(failed.row.repeatable && !self.may_have_written(fallback, &failed.row.place.item).await?);
        }
        Ok(self.run.selection.as_ref().is_none_or(|selection| selection.includes(&failed.row.place)))
    }

    async fn output_of(&self, run: Uuid, row: &Row) -> Result<Option<Payload>> {
        match &row.output {
            None => Ok(self.walker.rows.output(run, row.position).await?),
            small => Ok(small.clone()),
        }
    }

    /// Lets later steps read this one's output. Of a lost answer that is what a lookup or a person has told.
    pub(super) async fn expose(&mut self, step: &Step, row: &mut Row, scope: &mut Scope) -> Result<()> {
        if row.reason == Some(SkipReason::Preview) {
            scope.hold_back(&step.id, self.earlier_id(&step.id).unwrap_or(step.title()));
        }
        let is_read = self.version.outputs_read.as_ref().is_none_or(|read| read.contains(&step.id));
        if !is_read || !(row.is_done() || row.progress.is_some()) {
            return Ok(());
        }
        let Some(output) = self.output_of(self.run.id, row).await? else { return Ok(()) };
        let mut output = output.parse()?;
        if let Some(known) = output.as_object_mut().filter(|_| row.evidence_only) {
            let (prefix, before) = (format!("steps.{}.", step.id), known.clone());
            let supplied = self.run.supplied.iter().filter(|supplied| supplied.place == row.place);
            known.extend(
                supplied.filter_map(|it| Some((it.name.strip_prefix(&prefix)?.to_owned(), it.value.as_str().into()))),
            );
            if *known != before {
                row.output = Some(Payload::of(&known.clone().into()));
                self.recorder.put(row);
            }
            let evidence = known.get("evidence").filter(|evidence| !evidence.is_null()).cloned();
            known.extend::<Option<(String, Value)>>(step.once().and_then(Once::path_of_evidence).zip(evidence));
        }
        scope.set_step(&step.id, output);
        scope.set_answer_lost(&step.id, row.evidence_only);
        Ok(())
    }
}

/// A step that only read back then, and writes now, has not done its work.
fn counts_as_done(step: &Step, past: &Row) -> bool {
    past.is_done() && (!step.writes() || past.applied.is_some() || past.operation.is_some())
}

fn carry_over(row: &mut Row, past: &PastRow) {
    row.status = StepStatus::CarriedOver;
    row.summary = "Carried over".to_owned();
    row.undefined = past.row.undefined.clone();
    row.applied = past.row.applied;
    row.operation = past.row.operation.clone();
    row.evidence_only = past.row.evidence_only;
    row.linked_run = past.row.linked_run.or(Some(past.run));
}

pub(super) fn skip(row: &mut Row, reason: SkipReason) {
    row.status = StepStatus::Skipped;
    row.reason = Some(reason);
    row.summary = reason.summary().to_owned();
    row.continues_at = None;
}
