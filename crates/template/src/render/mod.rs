//! One rendering: a walk of the tree, with its variables, its output and its budget.

mod expressions;
mod loops;

use std::collections::HashMap;
use std::mem;
use std::time::Instant;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::error::{Result, fail, problem};
use crate::escape::Output;
use crate::limits::{MB, TIME, VARIABLE_BYTES, check_size, check_time};
use crate::syntax::ACTION_RESULT;
use crate::syntax::tree::{Branch, Condition, Cycle, Expression, Field, Kind, Node, Span, Tree};
use crate::value::{Datum, Number};
use crate::{Escape, Scope};

/// Carries out a script's `query` and `action` tags. An error ends the script.
pub trait ScriptHost: Send + Sync {
    fn query(&self, document: &str, variables: Value) -> Result<Value, String>;
    fn action(&self, name: &str, fields: Value) -> Result<Value, String>;
}

/// What comes after a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
}

pub struct Rendering<'a> {
    source: &'a str,
    tree: &'a Tree,
    scope: &'a Scope,
    host: Option<&'a dyn ScriptHost>,
    pub output: Output,
    /// Where in the source it is, and so where an error is placed.
    pub offset: usize,
    pub has_read_null: bool,
    deadline: Instant,
    variables: HashMap<&'a str, Datum<'a>>,
    variable_bytes: usize,
    /// Of `increment` and `decrement`.
    counters: HashMap<&'a str, i64>,
    loops: loops::Loops<'a>,
    /// Each cycle's position, by a digest of its name, which may come from data of any size.
    cycles: HashMap<[u8; 32], usize>,
    /// By any `ifchanged`.
    last_printed: String,
}

impl<'a> Rendering<'a> {
    pub fn new(
        source: &'a str,
        tree: &'a Tree,
        scope: &'a Scope,
        escape: Option<Escape>,
        host: Option<&'a dyn ScriptHost>,
    ) -> Self {
        Self {
            source,
            tree,
            scope,
            host,
            output: Output::new(escape),
            offset: 0,
            has_read_null: false,
            deadline: Instant::now() + TIME,
            variables: HashMap::new(),
            variable_bytes: 0,
            counters: HashMap::new(),
            loops: loops::Loops::default(),
            cycles: HashMap::new(),
            last_printed: String::new(),
        }
    }

    /// Runs the nodes in order, up to a `break` or `continue`.
    pub fn run(&mut self, nodes: &'a [Node]) -> Result<Flow> {
        for node in nodes {
            self.offset = node.offset;
            check_time(self.deadline)?;
            // As on Shopify, a block that can print only whitespace prints nothing.
            let was_muted = self.output.muted;
            self.output.muted |= node.is_blank && !matches!(node.kind, Kind::Text(_));
            let flow = self.run_one(&node.kind)?;
            self.output.muted = was_muted;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn run_one(&mut self, kind: &'a Kind) -> Result<Flow> {
        let source = self.source;
        match kind {
            Kind::Text(text) => self.output.literal(text.text(source))?,
            Kind::Output(None) | Kind::Unreadable(_) => {}
            Kind::Output(Some(value)) => self.print(Some(value))?,
            Kind::Assign(variable, value) => {
                let value = self.evaluate(value)?;
                self.assign(variable.text(source), value)?;
            }
            Kind::Increment(counter) => self.count(*counter, 1)?,
            Kind::Decrement(counter) => self.count(*counter, -1)?,
            Kind::Cycle(cycle) => self.cycle(cycle)?,
            Kind::Query { variable, document, fields } => {
                self.ask(fields, variable.text(source), |host, values| host.query(document.text(source), values))?;
            }
            Kind::Action { name, fields } => {
                self.ask(fields, ACTION_RESULT, |host, values| host.action(name.text(source), values))?;
            }
            Kind::Capture(variable, body) => return self.capture(*variable, body),
            Kind::IfChanged(body) => return self.if_changed(body),
            Kind::If(branches) => return self.first_that_holds(branches),
            Kind::Case(subject, branches) => return self.case(subject, branches),
            Kind::For(each, otherwise) => return self.for_loop(each, otherwise.as_deref()),
            Kind::TableRow(each) => self.table_row(each)?,
            Kind::Break => return Ok(Flow::Break),
            Kind::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn print(&mut self, value: Option<&'a Expression>) -> Result<()> {
        let value = value.map_or(Ok(Datum::Nil), |value| self.evaluate(value))?;
        self.output.value(&value)
    }

    fn assign(&mut self, name: &'a str, value: Datum<'a>) -> Result<()> {
        self.variable_bytes += value.footprint();
        self.variable_bytes -= self.variables.insert(name, value).map_or(0, |old| old.footprint());
        if self.variable_bytes > VARIABLE_BYTES {
            return fail(format!("The template's variables hold more than the limit of {} MB", VARIABLE_BYTES / MB));
        }
        Ok(())
    }

    /// Prints the count before a step up, and after a step down.
    fn count(&mut self, name: Span, step: i64) -> Result<()> {
        let counter = self.counters.entry(name.text(self.source)).or_default();
        let printed = (*counter).min(*counter + step);
        *counter += step;
        self.output.value(&Number::Whole(printed.into()).into())
    }

    fn cycle(&mut self, Cycle { group, choices, written }: &'a Cycle) -> Result<()> {
        let name = match group {
            Some(group) => Sha256::digest(self.evaluate(group)?.to_json()?.to_string()),
            // No JSON ends with a comma, so no group has this name.
            None => Sha256::new().chain_update(written).chain_update(",").finalize(),
        };
        let next = self.cycles.entry(name.into()).or_default();
        let position = mem::replace(next, if *next + 1 < choices.len() { *next + 1 } else { 0 });
        self.print(choices.get(position))
    }

    /// Has a script's host carry out a `query` or an `action`, and assigns its answer.
    fn ask(
        &mut self,
        fields: &'a [Field],
        variable: &'a str,
        ask: impl FnOnce(&dyn ScriptHost, Value) -> Result<Value, String>,
    ) -> Result<()> {
        let (mut values, mut bytes) = (Map::new(), 0);
        for field in fields {
            let value = self.evaluate(&field.value)?;
            bytes += value.weight()?;
            check_size(bytes)?;
            values.insert(field.name.text(self.source).to_owned(), value.to_json()?);
        }
        let host = self.host.ok_or_else(|| problem("Only a Liquid script step can do this"))?;
        let asked_at = Instant::now();
        let answer = ask(host, Value::Object(values)).map_err(problem)?;
        self.deadline += asked_at.elapsed();
        self.assign(variable, Datum::owned(answer))
    }

    /// Nothing is escaped in here: the captured text is, when it is printed.
    fn capture(&mut self, variable: Span, body: &'a [Node]) -> Result<Flow> {
        let output = mem::take(&mut self.output);
        let flow = self.run(body)?;
        let text = mem::replace(&mut self.output, output).finish()?;
        self.assign(variable.text(self.source), text.into())?;
        Ok(flow)
    }

    /// The body is printed in place, so that it is escaped for where it stands, and taken back if unchanged.
    fn if_changed(&mut self, body: &'a [Node]) -> Result<Flow> {
        let mark = self.output.mark();
        let flow = self.run(body)?;
        if self.output.since(&mark) == self.last_printed {
            self.output.rewind(mark);
        } else {
            self.output.since(&mark).clone_into(&mut self.last_printed);
        }
        Ok(flow)
    }

    fn first_that_holds(&mut self, branches: &'a [Branch<Condition>]) -> Result<Flow> {
        for Branch { offset, guard, body } in branches {
            if let Some(condition) = guard {
                self.offset = *offset;
                if !self.holds(condition)? {
                    continue;
                }
            }
            return self.run(body);
        }
        Ok(Flow::Next)
    }

    /// Every `when` value that matches runs its body, and an `else` runs if none has matched before it.
    fn case(&mut self, subject: &'a Expression, branches: &'a [Branch<Vec<Expression>>]) -> Result<Flow> {
        let subject = self.evaluate(subject)?;
        let mut has_matched = false;
        for Branch { offset, guard, body } in branches {
            let mut runs = usize::from(guard.is_none() && !has_matched);
            for value in guard.iter().flatten() {
                self.offset = *offset;
                let matches = subject.equals(&self.evaluate(value)?)?;
                has_matched |= matches;
                runs += usize::from(matches);
            }
            for _ in 0..runs {
                let flow = self.run(body)?;
                if flow != Flow::Next {
                    return Ok(flow);
                }
            }
        }
        Ok(Flow::Next)
    }
}
