//! Flow's steps are a graph, and Reprise's a tree. This walks the one, and writes the other.
//!
//! Where both sides of a condition always come to one step, that follows the condition. Any other step that several
//! paths lead to is copied. Branches that Flow runs side by side are put one after another.

use std::cell::Cell;

use crate::carrying::{Carrying, Made};
use crate::draft::{Conversion, Draft, Surroundings};
use crate::export::{Export, InvalidExport, Sort, Task};
use crate::graph::{AFTER, BODY, Graph, NO, YES};
use crate::prelude::*;
use crate::variables::{Held, Names, Patches, Shape};
use crate::{condition, tasks, trigger};

/// Flow sets no limit on a run's time, and a loop may have many items.
const TIME_LIMIT_WITH_A_LOOP: u32 = 3600;

type Laid<T> = Result<T, InvalidExport>;

struct Layout<'a> {
    export: &'a Export,
    graph: &'a Graph<'a>,
    around: &'a Surroundings,
    patches: Patches,
    /// For each step, how many before it in the file give a variable of the same usual name.
    ranks: Vec<usize>,
    draft: Draft,
    /// The steps that have been written anywhere.
    written: HashSet<usize>,
    past: Past,
}

/// What may have happened by the time that a run gets to the place which is being written.
#[derive(Clone, Default)]
struct Past {
    steps: HashSet<usize>,
    waits: usize,
}

/// A step whose turn is still to come.
struct Pending {
    at: usize,
    names: Names,
    /// In Flow, it begins after so many Waits.
    waits: usize,
}

pub(crate) fn lay_out(export: &Export, graph: &Graph<'_>, around: &Surroundings) -> Laid<Conversion> {
    let (draft, written, past) = Default::default();
    let mut layout =
        Layout { export, graph, around, patches: Patches::of(export), ranks: ranks_in(export), draft, written, past };
    let (trigger, steps) = layout.whole()?;
    layout.note_what_is_left_out();
    let has_a_loop = layout.written.iter().any(|&at| export.tasks[at].sort() == Sort::Loop);
    let Draft { mut report, secrets, alerts, .. } = layout.draft;
    report.name = export.name();
    let mut file = json!({ "format": reprise_workflow::FORMAT, "name": report.name, "trigger": trigger });
    if has_a_loop {
        file["time_limit_seconds"] = TIME_LIMIT_WITH_A_LOOP.into();
    }
    if alerts {
        file["alert"] = true.into();
    }
    file["steps"] = steps.into();
    reprise_workflow::Sketch::read(file.to_string()).map_err(|error| InvalidExport(error.to_string()))?;
    Ok(Conversion { file, report, secrets })
}

fn ranks_in(export: &Export) -> Vec<usize> {
    let mut counts = HashMap::new();
    let rank = |task: &Task| {
        let name =
            if task.sort() == Sort::Loop { Some(tasks::name_of_item(task)) } else { tasks::name_of_result(task) };
        *counts.entry(name).and_modify(|count| *count += 1).or_default()
    };
    export.tasks.iter().map(rank).collect()
}

impl<'a> Layout<'a> {
    fn task(&self, at: usize) -> &'a Task {
        &self.export.tasks[at]
    }

    fn whole(&mut self) -> Laid<(Value, Vec<Value>)> {
        let (at, mut steps) = (self.graph.trigger, Vec::new());
        let task = self.task(at);
        self.written.insert(at);
        let start = match trigger::carry(task, self.around.now) {
            Ok(start) => {
                self.draft.carried_over(None, &task.title(), &start.in_words);
                start.different.iter().for_each(|how| self.draft.differs(None, &task.title(), how));
                start
            }
            Err(why) => {
                let id = self.draft.new_id("trigger");
                steps.push(self.draft.unfinished(&id, task, &why)?);
                trigger::to_be_chosen(task)
            }
        };
        let next = self.branches(at, self.graph.next(at));
        match start.only_if {
            None => steps.extend(self.sequence(next, &start.names, None, 0)?),
            Some(rule) => {
                let id = self.draft.new_id("only_this_type");
                let step = json!({ "id": id, "title": "Only this type", "kind": "condition", "when": rule });
                let mut step = self.draft.counted(step)?;
                step["then"] = self.sequence(next, &start.names, None, 1)?.into();
                steps.push(step);
            }
        }
        Ok((start.trigger, steps))
    }

    /// In the order in which they are to run. One with a Wait would hold up those after it.
    fn branches(&mut self, from: usize, mut next: Vec<usize>) -> Vec<usize> {
        if next.len() > 1 {
            let how = "Flow runs the branches after this side by side. Reprise runs them one after another, and a \
                       failure in one stops those after it.";
            self.draft.differs(None, &self.task(from).title(), how);
        }
        next.sort_by_key(|&at| self.graph.leads_to_a_wait(at));
        next
    }

    /// The steps from these on, up to the one that follows the condition around them.
    fn sequence(&mut self, first: Vec<usize>, names: &Names, until: Option<usize>, depth: usize) -> Laid<Vec<Value>> {
        let (mut steps, mut pending) = (Vec::new(), Vec::new());
        let (mut next, mut names) = (first, names.clone());
        loop {
            let due = next.drain(..).rev().filter(|&at| Some(at) != until);
            pending.extend(due.map(|at| Pending { at, names: names.clone(), waits: self.past.waits }));
            let Some(Pending { at, names: own, waits }) = pending.pop() else { return Ok(steps) };
            if depth > limits::NESTING {
                return Err(InvalidExport(format!(
                    "At {}, conditions and loops are nested deeper than the limit of {}. Split the workflow in Flow, and \
                     export the parts.",
                    quoted(&self.task(at).title()),
                    limits::NESTING
                )));
            }
            names = own;
            if !self.past.steps.insert(at) {
                let why = "Two branches that can both run lead to this step, so it could be done twice. It stands once \
                           before this. Decide whether it is needed here too.";
                steps.push(self.warning(at, why)?);
                continue;
            }
            if self.past.waits > waits {
                let why = "In Flow, the branch that begins here runs beside another that has a Wait. Here it would be \
                           held up by that Wait. Move it into a workflow of its own.";
                steps.push(self.warning(at, why)?);
            }
            next = match self.task(at).sort() {
                Sort::Condition => self.condition(at, &mut names, depth, &mut steps)?,
                Sort::Loop => self.repeat(at, &mut names, depth, &mut steps)?,
                _ => self.action(at, &mut names, &mut steps)?,
            };
        }
    }

    fn warning(&mut self, at: usize, why: &str) -> Laid<Value> {
        let id = self.draft.new_id(&self.task(at).stem());
        self.draft.unfinished(&id, self.task(at), why)
    }

    /// Adds what comes of a task to the steps. If that is an unfinished step, there is no `Made`.
    fn carry(
        &mut self,
        at: usize,
        names: &Names,
        steps: &mut Vec<Value>,
        how: impl FnOnce(&mut Carrying<'_>) -> Carried<Made>,
    ) -> Laid<Option<Made>> {
        let (task, secrets_before) = (self.task(at), self.draft.secrets.len());
        let (id, title, is_a_copy) = (self.draft.new_id(&task.stem()), task.title(), !self.written.insert(at));
        if is_a_copy {
            self.draft.spend(task.fields().map(|(_, value)| value.len()).sum())?;
            let how = "Several paths lead to this step, so each has a copy of it. Make any change in all of them.";
            self.draft.differs(None, &title, how);
        }
        let mut carrying = Carrying::new(task, &id, names, &self.patches, self.around, &mut self.draft);
        let made = how(&mut carrying).and_then(Made::checked);
        let remarks = carrying.into_remarks();
        let mut made = match made {
            Ok(made) => made,
            Err(why) => {
                self.draft.secrets.truncate(secrets_before);
                steps.push(self.draft.unfinished(&id, task, &why)?);
                return Ok(None);
            }
        };
        let step = Some(id.as_str()).filter(|_| !made.steps.is_empty());
        if step.is_none() {
            self.draft.count_one()?;
        }
        if !is_a_copy {
            self.draft.carried_over(step, &title, &made.in_words);
        }
        self.draft.remark(step, &title, remarks);
        for step in made.steps.drain(..) {
            steps.push(self.draft.counted(step)?);
        }
        Ok(Some(made))
    }

    /// Each of these three returns the steps that come next.
    fn action(&mut self, at: usize, names: &mut Names, steps: &mut Vec<Value>) -> Laid<Vec<usize>> {
        let (task, port) = (self.task(at), self.graph.unusual_port(at));
        let made = self.carry(at, names, steps, |carrying| match port {
            Some(port) => Err(format!("It goes on by {}, which Reprise does not know.", quoted(port))),
            None => tasks::carry(carrying),
        })?;
        if let Some(usual) = tasks::name_of_result(task) {
            let missing = || (String::new(), Held::one(Shape::Missing(task.title())));
            names.bind_result(self.ranks[at], task, usual, made.and_then(|made| made.result).unwrap_or_else(missing));
        }
        if task.sort() == Sort::Wait {
            self.past.waits += 1;
            names.wait();
        }
        Ok(self.branches(at, self.graph.next(at)))
    }

    fn condition(&mut self, at: usize, names: &mut Names, depth: usize, steps: &mut Vec<Value>) -> Laid<Vec<usize>> {
        if self.carry(at, names, steps, condition::carry)?.is_none() {
            steps.push(self.blank_holder(at, json!({ "kind": "condition", "when": { "all": [{ "op": "==" }] } }))?);
        }
        let (join, before) = (self.graph.join(at), self.past.clone());
        for (port, side) in [(YES, "then"), (NO, "else")] {
            let other_side = std::mem::replace(&mut self.past, before.clone());
            let first = self.branches(at, self.graph.under(at, port));
            let inside = self.sequence(first, names, join, depth + 1)?;
            steps.last_mut().into_iter().for_each(|step| step[side] = inside.clone().into());
            self.past.steps.extend(other_side.steps);
            self.past.waits = self.past.waits.max(other_side.waits);
        }
        if self.past.waits > before.waits {
            names.wait();
        }
        Ok(Vec::from_iter(join))
    }

    fn repeat(&mut self, at: usize, names: &mut Names, depth: usize, steps: &mut Vec<Value>) -> Laid<Vec<usize>> {
        let (task, mut is_stale) = (self.task(at), false);
        let made = self.carry(at, names, steps, |carrying| {
            tasks::repeat(carrying).inspect(|_| is_stale = carrying.has_read_what_is_stale)
        })?;
        if made.is_none() {
            steps.push(self.blank_holder(at, json!({ "kind": "repeat_for_each" }))?);
        }
        let entry = made.and_then(|made| made.result).map_or_else(|| Held::one(Shape::UNKNOWN), |(_, entry)| entry);
        let (keeper, is_kept) = (self.draft.new_id("outer_item"), Rc::new(Cell::new(false)));
        let mut inner = names.clone();
        inner.bind_item(self.ranks[at], tasks::name_of_item(task), entry, (keeper.clone(), is_kept.clone()));
        let first = self.branches(at, self.graph.under(at, BODY));
        // The second item's turn comes after the first one's Wait.
        let waits = first.iter().any(|&at| self.graph.leads_to_a_wait(at));
        if waits || is_stale {
            inner.wait();
        }
        if waits {
            names.wait();
            let how = "The items take turns, so each waits until the Wait of the one before it is over.";
            self.draft.differs(None, &task.title(), how);
        }
        let mut inside = self.sequence(first, &inner, None, depth + 1)?;
        if is_kept.get() {
            // An inner loop has its own `item`. The filter makes a list of this one.
            let title = "Keep this item for the inner loop";
            let step = json!({ "id": keeper, "title": title, "kind": "list", "items": "{{ item | compact }}" });
            inside.insert(0, self.draft.counted(step)?);
        }
        steps.last_mut().into_iter().for_each(|step| step["steps"] = inside.clone().into());
        Ok(self.branches(at, self.graph.under(at, AFTER)))
    }

    /// Holds the steps within one that is unfinished. It cannot be published either until it is filled in.
    fn blank_holder(&mut self, at: usize, mut step: Value) -> Laid<Value> {
        (step["id"], step["title"]) = (self.draft.new_id(&self.task(at).stem()).into(), self.task(at).title().into());
        self.draft.counted(step)
    }

    fn note_what_is_left_out(&mut self) {
        for (_, task) in self.export.tasks.iter().enumerate().filter(|(at, _)| !self.written.contains(at)) {
            self.draft.differs(
                None,
                &task.title(),
                "Nothing leads to this step, so Flow never ran it. It is left out.",
            );
        }
        if self.export.variables.as_ref().is_some_and(|variables| !variables.is_empty()) {
            self.draft.differs(None, "Workflow variables", "They are left out. A step that reads one needs a person.");
        }
    }
}
