//! The variables that Flow has at one place in a workflow, and where Reprise has each.

use std::cell::Cell;

use heck::ToLowerCamelCase;

use super::{Held, Shape};
use crate::export::Task;
use crate::prelude::*;

/// A variable of a template's own would hide what Reprise has under one of these.
const ALWAYS_THERE: [&str; 5] = ["event", "run", "secrets", "steps", "store"];

#[derive(Clone, Default)]
pub(crate) struct Names {
    bound: Vec<Rc<Bound>>,
    /// So many of them were there before the last Wait.
    before_a_wait: usize,
}

struct Bound {
    called: Called,
    liquid: String,
    held: Held,
    /// For a step's result or a loop's item: how many of its sort come before that step in the file.
    rank: Option<usize>,
    /// For a loop's item: the step that keeps it for inner loops, and whether one has asked for that.
    keeper: Option<(String, Rc<Cell<bool>>)>,
    difference: Option<&'static str>,
}

/// The file does not say what a step's result is called.
struct Called {
    certainly: Option<String>,
    /// With or without a number after it.
    perhaps: Option<String>,
}

pub(super) struct Found {
    pub liquid: String,
    pub held: Held,
    /// It holds records as they were before a Wait.
    pub is_stale: bool,
    pub difference: Option<String>,
}

impl Names {
    /// One of the trigger's.
    pub fn with(mut self, name: &str, liquid: &str, shape: Shape, difference: Option<&'static str>) -> Self {
        let (called, liquid) = (Called { certainly: Some(name.to_owned()), perhaps: None }, liquid.to_owned());
        self.bound.push(Bound { called, liquid, held: Held::one(shape), rank: None, keeper: None, difference }.into());
        self
    }

    /// `usual` is what the result of the first step of this task is called.
    pub fn bind_result(&mut self, rank: usize, task: &Task, usual: String, (liquid, held): (String, Held)) {
        let certainly = task.name.as_deref().map(str::to_lower_camel_case).filter(|name| !name.is_empty());
        let is_usual = certainly.as_deref().is_some_and(|name| number_in(name, &usual).is_some());
        let called = Called { certainly, perhaps: (!is_usual).then_some(usual) };
        self.bound.push(Bound { called, liquid, held, rank: Some(rank), keeper: None, difference: None }.into());
    }

    pub fn bind_item(&mut self, rank: usize, name: String, held: Held, keeper: (String, Rc<Cell<bool>>)) {
        let (called, liquid) = (Called { certainly: None, perhaps: Some(name) }, "item".to_owned());
        self.bound
            .push(Bound { called, liquid, held, rank: Some(rank), keeper: Some(keeper), difference: None }.into());
    }

    pub fn wait(&mut self) {
        self.before_a_wait = self.bound.len();
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.bound.iter().any(|it| it.called.certainly.as_deref() == Some(name) || it.may_be(name))
    }

    /// What to call a variable of a template's own, so that it hides nothing.
    pub fn name_for_own(&self, name: &str) -> String {
        let hides =
            ALWAYS_THERE.contains(&name) || self.bound.iter().any(|it| it.liquid.split('.').next() == Some(name));
        if hides || name.starts_with("own_") { format!("own_{name}") } else { name.to_owned() }
    }

    pub(super) fn find(&self, name: &str) -> Carried<Found> {
        let (at, is_by_order) = self.position(name)?;
        let Bound { liquid, held, rank, keeper, difference, .. } = &*self.bound[at];
        if let Shape::Missing(title) = &held.shape {
            return Err(format!("It reads the result of {}, which Reprise does not have.", quoted(title)));
        }
        let liquid = match keeper.as_ref().filter(|_| self.bound[at + 1..].iter().any(|it| it.keeper.is_some())) {
            Some((step, is_kept)) => {
                is_kept.set(true);
                format!("steps.{step}.items.first")
            }
            None => liquid.clone(),
        };
        let is_found = matches!(held.shape, Shape::Store(_)) && rank.is_some() && (held.is_list || keeper.is_some());
        let by_order =
            || format!("The file does not say which step gives “{name}”, so it was told by their order. Check it.");
        let difference = difference.map(str::to_owned).or_else(|| is_by_order.then(by_order));
        Ok(Found { liquid, held: held.clone(), is_stale: is_found && at < self.before_a_wait, difference })
    }

    /// With whether it was told by the order of the steps.
    fn position(&self, name: &str) -> Carried<(usize, bool)> {
        let those =
            |is_it: &dyn Fn(&Bound) -> bool| Vec::from_iter((0..self.bound.len()).filter(|&at| is_it(&self.bound[at])));
        let (certain, possible) =
            (those(&|it| it.called.certainly.as_deref() == Some(name)), those(&|it| it.may_be(name)));
        // Flow numbers them as they were made. That is taken to be known if the file has them in the order that they run in.
        let is_in_order = possible.is_sorted_by_key(|&at| self.bound[at].rank);
        let by_order = || {
            let number = number_in(name, self.bound[*possible.first()?].called.perhaps.as_ref()?)?;
            possible.iter().find(|&&at| is_in_order && self.bound[at].rank == Some(number))
        };
        match (&certain[..], &possible[..], by_order()) {
            ([only], ..) | ([], [only], Some(_)) => Ok((*only, false)),
            // Flow keeps a number when an earlier step is deleted. But it may also mean a step on another branch.
            ([], [only], None) => Ok((*only, true)),
            ([], [], _) => Err(format!("It reads {}, which Reprise does not have here.", quoted(name))),
            ([], _, Some(at)) => Ok((*at, true)),
            _ => {
                Err(format!("It reads {}, and the file does not say which of several steps gives that.", quoted(name)))
            }
        }
    }
}

impl Bound {
    fn may_be(&self, name: &str) -> bool {
        self.called.perhaps.as_ref().is_some_and(|usual| number_in(name, usual).is_some())
    }
}

/// 0 for `runCode`, and 1 for `runCode1`.
fn number_in(name: &str, usual: &str) -> Option<usize> {
    name.strip_prefix(usual).and_then(|rest| if rest.is_empty() { Some(0) } else { rest.parse().ok() })
}
