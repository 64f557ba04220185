//! What an action declares.

use std::pin::Pin;

use apollo_compiler::ast;

use super::visit::{Visit, Write};
use crate::client::Document;
use crate::prelude::*;

/// A plan is handed the documents in `graphql` and no others, so none escapes the scopes or the schema check. It
/// returns a value for each of `outputs`.
pub struct Action<const GRAPHQL: usize, const OUTPUTS: usize> {
    /// What a workflow file calls it.
    pub name: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    /// Its subject, and its place among the actions on that.
    pub listed: (Subject, u8),
    pub form: Vec<ActionField>,
    /// One query or mutation each.
    pub graphql: [&'static str; GRAPHQL],
    pub outputs: [&'static str; OUTPUTS],
    /// The webhook's fields that it changes in its subject. They do not make its own run count as "changed since".
    pub sets: &'static [&'static str],
    /// Given the filled-in form, makes the reads and returns the writes. So every read comes before the first write.
    pub plan: for<'a> fn(&'a mut Visit<'_>, &'a Value, [Document; GRAPHQL]) -> Planning<'a, [Value; OUTPUTS]>,
}

/// In the order in which the editor lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Tags,
    Notes,
    Metafields,
    Orders,
    Fulfillment,
    Inventory,
    Products,
}

pub type Planning<'a, Output> = Pin<Box<dyn Future<Output = Result<Plan<Output>, Failure>> + Send + 'a>>;

pub struct Plan<Output> {
    pub output: Output,
    /// With none, things are as wanted already.
    pub writes: Vec<Write>,
}

impl<const OUTPUTS: usize> Plan<[Value; OUTPUTS]> {
    pub fn new(output: [&Value; OUTPUTS]) -> Self {
        Self { output: output.map(Value::clone), writes: Vec::new() }
    }

    /// `says` is what it does, for a person.
    pub fn write(self, mutation: &Document, variables: &Value, says: String) -> Self {
        self.write_if(true, mutation, variables, says)
    }

    pub fn write_if(mut self, is_needed: bool, mutation: &Document, variables: &Value, says: String) -> Self {
        let variables = variables.as_object().cloned().unwrap_or_default();
        self.writes.extend(is_needed.then(|| Write { document: mutation.clone(), variables, says }));
        self
    }
}

macro_rules! register_action {
    ($action:expr) => {
        ::inventory::submit!($crate::actions::declaration::Registration(|| $action.into()));
    };
}
pub(super) use register_action;

pub struct Registration(pub fn() -> Registered);

inventory::collect!(Registration);

/// An action, however many documents and outputs it has.
pub struct Registered {
    pub listed: (Subject, u8),
    pub described: ReadyAction,
    pub sets: &'static [&'static str],
    pub graphql: Vec<&'static str>,
    pub documents: Vec<Document>,
    pub plan: Box<Planner>,
}

type Planner = dyn for<'a> Fn(&'a mut Visit<'_>, &'a Value) -> Planning<'a, Vec<Value>> + Send + Sync;

impl<const GRAPHQL: usize, const OUTPUTS: usize> From<Action<GRAPHQL, OUTPUTS>> for Registered {
    fn from(action: Action<GRAPHQL, OUTPUTS>) -> Self {
        let Action { name, label, description, listed, form: fields, graphql, outputs, sets, plan } = action;
        let documents: Vec<_> = graphql.into_iter().filter_map(laid_out).collect();
        let for_the_plan = documents.clone();
        let plan: Box<Planner> = Box::new(move |shop, fields| {
            let faulty = move |_| Failure::permanent(format!("“{name}” is faulty in this version of Reprise."));
            let documents = for_the_plan.clone().try_into().map_err(faulty);
            Box::pin(async move {
                let Plan { output, writes } = plan(shop, fields, documents?).await?;
                Ok(Plan { output: output.into(), writes })
            })
        });
        let [name, label, description] = [name, label, description].map(String::from);
        let described = ReadyAction { name, label, description, fields, outputs: outputs.map(String::from).into() };
        Self { listed, described, sets, graphql: graphql.into(), documents, plan }
    }
}

/// A document is sent and shown in GraphQL's usual layout, however its module has it.
fn laid_out(source: &str) -> Option<Document> {
    Document::parse(ast::Document::parse(source, "action").ok()?.to_string().trim_end()).ok()
}
