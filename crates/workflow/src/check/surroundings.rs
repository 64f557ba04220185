//! Whether the connections and workflows that a step names exist.

use reprise_model::form::{Control, FormField};
use reprise_model::{Connection, ConnectionSettings};

use reprise_steps::FieldError;

use super::*;
use crate::credentials::{Typed, typed_in};
use crate::kinds::{connections_for, form_of};

#[derive(Debug, Default)]
pub struct Surroundings {
    pub connections: Vec<Connection>,
    /// The ids of the published workflows.
    pub workflows: Vec<String>,
    /// The id of the one that is checked.
    pub own_id: Option<String>,
    /// Absent if the workflow has no use for it, or no shop can be asked.
    pub knowledge: Option<crate::Knowledge>,
}

impl Surroundings {
    fn connection(&self, name: &str) -> Option<&Connection> {
        self.connections.iter().find(|connection| connection.name == name)
    }

    pub(super) fn count_shops(&self) -> usize {
        let shops = self.connections.iter().filter_map(|connection| match &connection.settings {
            ConnectionSettings::Shopify(it) => Some(&it.shop),
            _ => None,
        });
        shops.collect::<HashSet<_>>().len()
    }

    pub(super) fn has_secret(&self, name: &str) -> bool {
        self.connection(name).is_some_and(|it| matches!(it.settings, ConnectionSettings::Secret(_)))
    }
}

impl Examination<'_> {
    pub(super) fn check_for_a_shop(&mut self, field: &str) {
        if self.around.count_shops() == 0 {
            let message = "No shop is connected yet, so nothing will start this workflow.";
            self.find(Severity::Advice, field, message, &[Remedy::AddConnection]);
        }
    }

    pub(super) fn check_hook(&mut self, field: &str, hook: &crate::Hook) {
        if !self.around.has_secret(&hook.secret) {
            let message = format!("There is no secret “{}”. Add it under Connections.", hook.secret);
            self.find(Severity::Error, &format!("{field}.secret"), message, &[Remedy::AddConnection]);
        }
        let names = hook.id.iter().flat_map(|id| reprise_template::paths_read(id.source()));
        match (&hook.id, names.map(|(name, _)| name).find(|name| !["event", "headers"].contains(name))) {
            (None, _) => {
                self.advise(&format!("{field}.id"), "Without an id, a call that is sent twice starts two runs.")
            }
            (Some(id), Some(name)) if !id.source().contains("{%") => {
                self.error(
                    &format!("{field}.id"),
                    format!("An id is made of the call's own values, and “{name}” is none of them."),
                );
            }
            _ => {}
        }
    }

    pub(super) fn check_surroundings(&mut self, step: &Value, read: Option<&EffectStep>) {
        let own = (step, "", read.map(|read| &read.effect));
        let lookup =
            (&step["once"]["lookup"]["step"], "once.lookup.step.", read.and_then(|read| Some(&read.lookup()?.step)));
        for (call, within, read) in [own, lookup] {
            let is_left_unset = |field: &&FormField| field.placeholder.is_some() && text(call, &field.name).is_empty();
            if read.is_none_or(|read| read.needs_connection()) {
                form_of(call)
                    .iter()
                    .filter(|field| !is_left_unset(field))
                    .for_each(|field| self.check_connection(call, within, field));
            }
            let misfit = read
                .zip(self.around.connection(text(call, "connection")))
                .and_then(|(read, it)| read.check_against(it).err());
            if let Some(FieldError { field, message }) = misfit {
                let field = format!("{within}{field}");
                if !self.examined.checkup.findings.iter().any(|it| it.step.as_deref() == self.step && it.field == field)
                {
                    self.error(&field, message);
                }
            }
            for field in ["url", "to"].into_iter().filter(|field| is_made_up(text(call, field))) {
                self.advise(&format!("{within}{field}"), "This is a made-up address. Put in your own.");
            }
        }
        let started = text(step, "workflow");
        if !started.is_empty() && !self.around.workflows.iter().any(|id| id == started) {
            self.error("workflow", format!("There is no published workflow “{started}”."));
        }
        for Typed { field, credential, .. } in typed_in(step) {
            let message = "This looks like a password or a token. Typed here, it is stored unencrypted, and every \
                           editor can read it.";
            self.report(Finding { credential: Some(credential), ..self.finding(Severity::Advice, &field, message) });
        }
    }

    fn check_connection(&mut self, call: &Value, within: &str, FormField { name, control, .. }: &FormField) {
        let Some((wanted, kinds)) = connections_for(call, control) else { return };
        let fits = |settings: &ConnectionSettings| kinds.iter().any(|kind| kind == settings.kind());
        let (field, name) = (&*format!("{within}{name}"), text(call, name));
        let event_names_the_shop = self.workflow.as_ref().is_none_or(|it| it.topic().is_some());
        let message = match self.around.connection(name) {
            Some(Connection { problem: Some(problem), .. }) => problem.clone(),
            Some(connection) if fits(&connection.settings) => return,
            Some(_) => format!("The connection “{name}” is not {wanted}."),
            None if !self.around.connections.iter().any(|it| fits(&it.settings)) => {
                // That says more than the reader's "Fill this in".
                self.examined.checkup.findings.retain(|it| it.step.as_deref() != self.step || it.field != field);
                format!("This step needs {wanted}, and none is connected yet.")
            }
            None if !name.is_empty() => format!("There is no connection “{name}”."),
            None if *control == Control::Shop && self.around.count_shops() > 1 && !event_names_the_shop => {
                return self.error(field, "Several shops are connected. Choose one.");
            }
            None => return,
        };
        self.find(Severity::Error, field, message, &[Remedy::AddConnection]);
    }
}

/// The domains that are set aside for examples, and that the templates use.
fn is_made_up(address: &str) -> bool {
    address.contains(".example/") || address.ends_with(".example") || address.contains("@example.com")
}
