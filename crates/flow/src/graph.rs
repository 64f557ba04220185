//! How an export's steps are linked. A step is known by its position in the file.

use crate::export::{Export, InvalidExport, Sort, Task};
use crate::prelude::*;

pub(crate) const YES: &str = "true";
pub(crate) const NO: &str = "false";
pub(crate) const BODY: &str = "loop_body";
pub(crate) const AFTER: &str = "after";

pub(crate) struct Graph<'e> {
    pub trigger: usize,
    /// From each step: the port, and the step that it leads to.
    links: Vec<Vec<(&'e str, usize)>>,
    /// The first step that every way on from each one comes to, and comes to once.
    joins: Vec<Option<usize>>,
    /// Whether each is a Wait, or leads to one.
    waits: Vec<bool>,
}

impl<'e> Graph<'e> {
    pub fn of(export: &'e Export) -> Result<Self, InvalidExport> {
        let tasks = &export.tasks;
        let (trigger, links) = (trigger_in(tasks)?, links_of(export)?);
        let order = last_first(tasks, &links)?;
        let mut graph = Self { trigger, links, joins: vec![None; tasks.len()], waits: vec![false; tasks.len()] };
        for at in order {
            let only = |steps: Vec<usize>| steps.first().copied().filter(|_| steps.len() == 1);
            graph.waits[at] =
                tasks[at].sort() == Sort::Wait || graph.next(at).into_iter().any(|next| graph.waits[next]);
            graph.joins[at] = match tasks[at].sort() {
                Sort::Condition => graph.meeting(only(graph.under(at, YES)), only(graph.under(at, NO))),
                Sort::Loop => only(graph.under(at, AFTER)),
                _ => only(graph.next(at)),
            };
        }
        Ok(graph)
    }

    fn meeting(&self, one: Option<usize>, other: Option<usize>) -> Option<usize> {
        let onward = |from| std::iter::successors(from, |&at: &usize| self.joins[at]);
        let ahead: HashSet<_> = onward(one).collect();
        onward(other).find(|at| ahead.contains(at))
    }

    pub fn next(&self, at: usize) -> Vec<usize> {
        self.links[at].iter().map(|(_, next)| *next).collect()
    }

    pub fn under(&self, at: usize, port: &str) -> Vec<usize> {
        self.links[at].iter().filter(|(own, _)| *own == port).map(|(_, next)| *next).collect()
    }

    /// One by which a step goes on otherwise than an action does.
    pub fn unusual_port(&self, at: usize) -> Option<&str> {
        self.links[at].iter().map(|(port, _)| *port).find(|port| *port != "output")
    }

    pub fn join(&self, at: usize) -> Option<usize> {
        self.joins[at]
    }

    pub fn leads_to_a_wait(&self, at: usize) -> bool {
        self.waits[at]
    }
}

fn trigger_in(tasks: &[Task]) -> Result<usize, InvalidExport> {
    match Vec::from_iter((0..tasks.len()).filter(|&at| tasks[at].sort() == Sort::Trigger))[..] {
        [only] => Ok(only),
        [] => Err(InvalidExport("The workflow has no trigger.".to_owned())),
        _ => Err(InvalidExport("The workflow has several triggers, and one of Flow's has only one.".to_owned())),
    }
}

fn links_of(export: &Export) -> Result<Vec<Vec<(&str, usize)>>, InvalidExport> {
    let damaged = |how: String| InvalidExport(format!("The export is damaged: {how}."));
    let mut positions = HashMap::new();
    for (at, task) in export.tasks.iter().enumerate() {
        if positions.insert(&task.step_id.0, at).is_some() {
            return Err(damaged(format!("two steps have the id {}", quoted(&task.step_id.0))));
        }
    }
    let mut links = vec![Vec::new(); export.tasks.len()];
    for link in &export.links {
        let position = |id: &String| {
            let missing = || damaged(format!("a link names the step {}, which is not there", quoted(id)));
            positions.get(id).copied().ok_or_else(missing)
        };
        let (from, port, to) = (position(&link.from_step_id.0)?, &*link.from_port_id, position(&link.to_step_id.0)?);
        let title = || quoted(&export.tasks[from].title());
        let has_the_port = match export.tasks[from].sort() {
            Sort::Condition => [YES, NO].contains(&port),
            Sort::Loop => [BODY, AFTER].contains(&port),
            _ => true,
        };
        if !has_the_port {
            return Err(damaged(format!("{} goes on by {}, which is none of its ways", title(), quoted(port))));
        }
        if export.tasks[to].sort() == Sort::Trigger {
            return Err(InvalidExport(format!(
                "The steps go round in a cycle: {} leads back to the trigger.",
                title()
            )));
        }
        if !links[from].contains(&(port, to)) {
            links[from].push((port, to));
        }
    }
    Ok(links)
}

/// Each step after all those that it leads to.
fn last_first(tasks: &[Task], links: &[Vec<(&str, usize)>]) -> Result<Vec<usize>, InvalidExport> {
    let mut earlier = vec![Vec::new(); tasks.len()];
    for (from, own) in links.iter().enumerate() {
        own.iter().for_each(|&(_, to)| earlier[to].push(from));
    }
    let mut open: Vec<_> = links.iter().map(Vec::len).collect();
    let (mut ready, mut order) = (Vec::from_iter((0..tasks.len()).filter(|&at| open[at] == 0)), Vec::new());
    while let Some(at) = ready.pop() {
        order.push(at);
        for &from in &earlier[at] {
            open[from] -= 1;
            ready.extend((open[from] == 0).then_some(from));
        }
    }
    // What is left leads into a cycle, and is within it after as many links as there are steps.
    let onward = |&at: &usize| links[at].iter().map(|(_, to)| *to).find(|&to| open[to] > 0);
    match std::iter::successors(open.iter().position(|&left| left > 0), onward).nth(tasks.len()) {
        Some(at) => Err(InvalidExport(format!(
            "The steps go round in a cycle: {} leads back to itself.",
            quoted(&tasks[at].title())
        ))),
        None => Ok(order),
    }
}
