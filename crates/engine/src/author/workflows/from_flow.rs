//! Makes drafts of the files that Shopify Flow exports.

use reprise_flow::{Conversion, Surroundings};
use reprise_workflow::Sketch;

use super::Workflows;
use super::drafts::id_from;
use crate::base::blocking;
use crate::prelude::*;

/// Imports take turns, so that the second of two sees the draft and the secrets of the first.
static IMPORTING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

impl Workflows {
    /// `save` saves a connection, which is how a key that was typed into a step becomes a secret.
    pub async fn import_flow<Saving: Future<Output = Result<Connection>>>(
        &self,
        ImportFlow { file, as_copy }: ImportFlow,
        save: impl Fn(String, ConnectionSettings) -> Saving,
    ) -> Result<ImportedFlow> {
        let _turn = IMPORTING.lock().await;
        let around = self.around_an_import();
        let saves_secrets = around.saves_secrets;
        let convert = move || reprise_flow::convert(&file, &around).map_err(|error| Error::Invalid(error.to_string()));
        let Conversion { file, mut report, secrets } = blocking(convert).await?;

        let cards = self.workflow_cards().await?;
        let (name, id) = (report.name.clone(), id_from(&report.name));
        let called = |name: &str| cards.iter().find(|card| card.name.to_lowercase() == name.to_lowercase());
        let earlier = match called(&name) {
            Some(card) => Some(card.id.clone()),
            None => self.renamed(&cards, &id, &file).await?,
        };
        if let Some(workflow) = earlier.filter(|_| !as_copy) {
            return Ok(ImportedFlow { workflow, is_new: false, report });
        }
        let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
        report.name = names.find(|name| called(name).is_none()).unwrap_or_default();

        for (name, value) in secrets.into_iter().filter(|_| saves_secrets) {
            save(name, ConnectionSettings::Secret(PlainSecret { value: Some(Secret::new(value)) })).await?;
        }
        let file = Sketch::read(file.to_string())?.named(&report.name).into_json().to_string();
        add_problems(&mut report, self.check(&id, &file).await?.findings);
        let (name, author) = (report.name.clone(), self.actor.signature(None));
        let new = NewWorkflow { name, file: Some(file), template: None, answers: None, author };
        Ok(ImportedFlow { workflow: self.new_workflow(new).await?.workflow, is_new: true, report })
    }

    /// One that was imported under this id, and has only been given another name since.
    async fn renamed(&self, cards: &[WorkflowCard], id: &str, file: &Value) -> Result<Option<String>> {
        let what_it_does = |file: &str| {
            let with_defaults = reprise_workflow::read(file.as_bytes()).map(|read| json!(read.workflow));
            let file = with_defaults.ok().or_else(|| serde_json::from_str(file).ok()).unwrap_or_default();
            json!([file["trigger"], file["steps"]])
        };
        let own = what_it_does(&file.to_string());
        for card in cards.iter().filter(|card| card.id.starts_with(id)) {
            let Editing { published, drafts, .. } = self.editing(&card.id).await?;
            if drafts.into_iter().map(|draft| draft.file).chain(published).any(|file| what_it_does(&file) == own) {
                return Ok(Some(card.id.clone()));
            }
        }
        Ok(None)
    }

    fn around_an_import(&self) -> Surroundings {
        let (connections, vault) = (self.vault.connections(), self.vault.unlocked());
        let saves_secrets = !self.actor.is_below(Role::Admin);
        let is_mail =
            |it: &&Connection| matches!(it.settings, ConnectionSettings::Smtp(_) | ConnectionSettings::SmtpOauth2(_));
        // Whether a typed key equals a saved one is for an admin alone to learn.
        let value_of =
            |name: &str| vault.secrets[name].as_str().map(|value| if saves_secrets { value } else { "" }.to_owned());
        Surroundings {
            mail: connections.iter().find(is_mail).map(|it| it.name.clone()),
            connections: connections.iter().map(|it| (it.name.clone(), value_of(&it.name))).collect(),
            saves_secrets,
            now: Some(self.clock.now()),
        }
    }
}

/// What only the shop and the connections can tell, such as a field that Shopify does not have.
fn add_problems(report: &mut FlowReport, findings: Vec<Finding>) {
    // Such as that a shop which is polled never sends this event.
    let never_starts =
        findings.iter().find(|it| it.step.is_none() && it.field == "trigger" && it.severity == Severity::Advice);
    let of_trigger = |it: &Finding| FlowNote { step: None, title: "Trigger".to_owned(), text: it.message.clone() };
    report.needs_a_person.extend(never_starts.map(of_trigger));
    let told: Vec<_> = report.needs_a_person.iter().map(|note| note.step.clone()).collect();
    for Finding { step, message: text, .. } in findings.into_iter().filter(|it| it.severity == Severity::Error) {
        // The step that gathers the input of another has that one's id, and more.
        let is_of = |note: &&FlowNote| {
            note.step.is_some() && note.step.as_deref() == step.as_deref().map(|id| id.trim_end_matches("_input"))
        };
        let Some(carried) = report.carried_over.iter().find(is_of).filter(|note| !told.contains(&note.step)) else {
            continue;
        };
        let note = FlowNote { title: carried.title.clone(), step, text };
        if !report.needs_a_person.iter().any(|other| other.text == note.text) {
            report.needs_a_person.push(note);
        }
    }
}
