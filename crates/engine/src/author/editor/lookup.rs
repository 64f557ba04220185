//! Tests a lookup twice: it must find the record of an operation that has completed, and none for one that cannot exist.

use reprise_journal::{Event, Payload, Precedent};
use reprise_shopify::StoreData;
use reprise_shopify::data::Name;
use reprise_steps::Inputs;
use reprise_template::{Scope, whole_paths_read};
use reprise_workflow::{Action, Flow, Located, Lookup, Once};

use super::Editor;
use crate::execute::{Givens, checked_question, found_in};
use crate::prelude::*;

const PATIENCE: Duration = Duration::from_secs(60);
/// Where the values come from that can name a record.
const NAMES: [&str; 3] = ["event", "item", "steps"];
const IMPOSSIBLE_NUMBER: u64 = 2_137_480_913;

impl Editor {
    pub async fn test_lookup(&self, test: TestLookup) -> Result<LookupTest> {
        let workflow = reprise_workflow::read(test.file.as_bytes())?.workflow;
        let index = workflow.index();
        let located = index.get(test.step.as_str()).ok_or_else(|| Error::no_such("step", &test.step))?;
        let Some((once, lookup)) = located.step.once().and_then(|once| Some((once, once.lookup.as_ref()?))) else {
            return Err(Error::Invalid(format!("The step “{}” has no lookup.", located.step.title())));
        };
        let mut outcome = LookupTest { passed: false, message: String::new(), sent: None, received: None };
        let Some(precedent) = self.runs.precedent(&once.action, once.revision).await? else {
            let message = "There is nothing to test it on yet. Test it once this step has succeeded in a run.";
            return Ok(LookupTest { message: message.to_owned(), ..outcome });
        };
        let event = self.history.event_of(precedent.run).await?;
        let scope = self.scope_at(&precedent, &event, located).await?;
        let found = self.ask_lookup(lookup, scope.clone(), &event, &mut outcome).await;
        let subject = &event.subject;
        let message = match (found, &precedent.evidence) {
            (Err(failure), _) => format!("The lookup failed for {subject}: {}", words::sentence(&failure.message)),
            (Ok(found), _) if found.is_empty() => format!(
                "It found nothing for {subject}, although that was done. After a lost answer it would be done twice."
            ),
            (Ok(found), Some(evidence)) if found != *evidence => {
                format!("It found “{found}” for {subject}, but the record that was made is “{evidence}”.")
            }
            (Ok(found), _) => match self.finds_too_much(once, lookup, scope, &event, &mut outcome).await {
                Some(fault) => fault,
                None => {
                    self.workflows.note_lookup_tested(once, lookup).await?;
                    outcome.passed = true;
                    format!("It works: it found “{found}” for {subject}, and nothing for a record that cannot exist.")
                }
            },
        };
        Ok(LookupTest { message: self.vault.unlocked().mask.line(&message), ..outcome })
    }

    /// Asks with made-up values in the place of those that name the record. A failure finds nothing either.
    async fn finds_too_much(
        &self,
        once: &Once,
        lookup: &Lookup,
        mut scope: Scope,
        event: &Event,
        shown: &mut LookupTest,
    ) -> Option<String> {
        let asked = json!([lookup.step, lookup.found]);
        let paths: Vec<_> = texts_in(&asked)
            .into_iter()
            .flat_map(whole_paths_read)
            .filter(|it| NAMES.contains(&it[0]) || Name::called(it[0]).is_some())
            .collect();
        let in_key = whole_paths_read(once.key.source());
        let has_key = paths.iter().any(|path| in_key.contains(path));
        for path in paths.iter().filter(|path| !has_key || in_key.contains(path)) {
            scope.change(path, impossible);
        }
        let mut second = shown.clone();
        let found = self.ask_lookup(lookup, scope, event, &mut second).await.ok().filter(|found| !found.is_empty())?;
        *shown = second;
        Some(format!(
            "It also found “{found}” for a record that cannot exist, so it does not narrow its search. A lost request \
             would count as done. Check the name of its filter."
        ))
    }

    async fn ask_lookup(
        &self,
        lookup: &Lookup,
        scope: Scope,
        event: &Event,
        shown: &mut LookupTest,
    ) -> Result<String, Failure> {
        let (vault, key) = (self.vault.unlocked(), Uuid::now_v7().to_string());
        let inputs = Inputs { scope: &scope, connections: &vault.connections, shop: event.shop.as_deref(), key: &key };
        let call = checked_question(lookup.step.prepare(&inputs), &scope)?;
        let mut received = None;
        let output = tokio::time::timeout(PATIENCE, call.perform(&self.world, &mut received)).await;
        shown.sent = Some(vault.mask.exhibit(&call.sent()));
        shown.received = received.map(|received| vault.mask.exhibit(&received));
        let output = output.map_err(|_| Failure::unknown("No answer came in time"))??;
        let output = match reprise_workflow::Success::of(&*lookup.step, &scope) {
            Some(success) => success.judge(output, &|text| vault.mask.line(text))?,
            None => output,
        };
        Ok(found_in(output, lookup, scope)?.unwrap_or_default())
    }

    /// What the step's templates could read when it completed that operation.
    async fn scope_at(&self, precedent: &Precedent, event: &Event, located: &Located<'_>) -> Result<Scope> {
        let run = self.history.run(precedent.run).await?;
        let vault = self.vault.unlocked();
        let givens = Givens { run: run.id, workflow: &run.workflow, version: run.version, event, vault: &vault };
        let mut scope = givens.scope(self.clock.now())?;
        let mut rows = Vec::new();
        for depth in 0..=precedent.item.len() {
            rows.extend(self.rows.rows_at(run.id, &precedent.item[..depth], None).await?);
        }
        rows.sort_by_key(|row| row.position);
        // When a lookup runs for real, its own step has no output yet.
        let own = rows.iter().find(|row| row.place.step == located.step.id).map_or(u32::MAX, |row| row.position);
        for row in rows.iter().filter(|row| row.position < own) {
            if let Some(output) = self.rows.output(run.id, row.position).await? {
                let mut output = output.parse()?;
                match row.kind.as_str() {
                    StoreData::KIND => scope.set_store(StoreData::values_in(&mut output).into(), None),
                    _ => scope.set_step(&row.place.step, output),
                }
            }
        }
        let mut around = located.within.iter().rev().map(|(step, _)| step);
        let innermost_loop = around.find(|step| matches!(step.action, Action::Flow(Flow::RepeatForEach { .. })));
        let loop_row = innermost_loop.and_then(|step| rows.iter().find(|row| row.place.step == step.id));
        if let Some((row, index)) = loop_row.zip(precedent.item.last()) {
            let items = self.rows.items(run.id, row.position).await?.as_ref().map(Payload::parse).transpose()?;
            scope.set("item", items.unwrap_or_default()[*index as usize].clone());
            scope.set("index", json!(index));
        }
        Ok(scope)
    }
}

fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(fields) => fields.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}

/// A value of the same form, so that it is not refused: a number, an id that ends in one, an address.
fn impossible(value: &Value) -> Value {
    match value {
        Value::String(text) if text.ends_with(|letter: char| letter.is_ascii_digit()) => {
            format!("{}{IMPOSSIBLE_NUMBER}", text.trim_end_matches(|letter: char| letter.is_ascii_digit())).into()
        }
        Value::String(text) if text.contains('@') => format!("none{IMPOSSIBLE_NUMBER}@example.com").into(),
        Value::String(_) => format!("none{IMPOSSIBLE_NUMBER}").into(),
        _ => IMPOSSIBLE_NUMBER.into(),
    }
}
