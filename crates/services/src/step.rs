//! The step that does one of a service's actions.

use indexmap::IndexMap;
use reprise_template::JsonTemplate;

use crate::catalogue::{self, Listed};
use crate::prelude::*;

/// How long a slow request may still land.
const SETTLES_WITHIN: Duration = Duration::from_secs(30);

#[kind("service")]
pub struct ServiceStep {
    connection: String,
    /// Its name in the catalogue, such as `post_message`.
    action: String,
    #[serde(default)]
    fields: IndexMap<String, JsonTemplate>,
    /// For each call to the service.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Kind for ServiceStep {
    fn description() -> Description {
        Description {
            label: "Service",
            about: "",
            icon: icons::LuBlocks.data,
            place: (Group::Send, 15),
            form: vec![
                connection("Connection", &catalogue::kinds(), "a service"),
                field("action", "Action", Control::ServiceAction).also("fields"),
                Timeout::field(),
            ],
            outputs: &[],
            only_tells: false,
            lookup: LookedUp::By("http_request"),
            stores: Stores::Nothing,
        }
    }

    fn label(&self) -> &'static str {
        catalogue::find(&self.action).map_or("Service", |(listed, _)| &listed.connection.label)
    }

    fn describe(&self) -> String {
        let Some(action) = self.action() else { return self.action.clone() };
        let written = json!(self.fields);
        let part = |(at, part): (usize, &str)| match (at % 2, text_of(&written[part])) {
            (0, _) => part.to_owned(),
            (_, text) if text.trim().is_empty() => {
                let placeholder = action.form.iter().find(|field| field.name == part).and_then(|it| it.usual.clone());
                placeholder.unwrap_or_else(|| "…".to_owned())
            }
            (_, text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        action.card.split(['‹', '›']).enumerate().map(part).collect()
    }

    fn nature(&self) -> Nature {
        match self.protection() {
            Protection::OnlyReads => Nature::Read,
            Protection::Upsert => Nature::Idempotent,
            Protection::Key => Nature::Keyed,
            Protection::Lookup => Nature::Write,
        }
    }

    fn only_tells(&self) -> bool {
        self.action().is_some_and(|action| action.only_tells)
    }

    fn settles_within(&self) -> Option<Duration> {
        (self.protection() == Protection::Lookup).then_some(SETTLES_WITHIN)
    }

    fn rules(&self) -> Rules {
        let tried_again = match self.protection() {
            Protection::OnlyReads | Protection::Upsert => {
                "The service could not be reached, was too busy, or gave no answer. Doing this twice changes nothing more."
            }
            Protection::Key => {
                "The service could not be reached, was too busy, or gave no answer. Every try carries the same key, so \
                 it counts only once."
            }
            Protection::Lookup => {
                "The service could not be reached, or was too busy. After a lost answer, Reprise looks whether it went \
                 through, and tries again only if it did not."
            }
        };
        let never_tried_again = match self.protection() {
            Protection::Lookup => {
                "The service refused it, as for a wrong login: it would again. The answer was lost and Reprise cannot \
                 look, as with a webhook: you are asked to check."
            }
            _ => "The service refused it, as for a wrong login: it would again.",
        };
        Rules { tried_again, never_tried_again }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.connection.trim().is_empty() {
            return Err(FieldError::new("connection", "it is empty"));
        }
        let (_, action) = catalogue::find(&self.action).map_err(|message| FieldError::new("action", message))?;
        let known: Vec<_> = action.form.iter().map(|field| field.name.clone()).collect();
        if let Some(name) = self.fields.keys().find(|name| !known.contains(name)) {
            let message = format!("“{}” has no such field. It has {}", action.label, words::list(&known));
            return Err(FieldError::new(format!("fields.{name}"), message));
        }
        let written = json!(self.fields);
        for field in &action.form {
            let refuse = |message| FieldError::new(format!("fields.{}", field.name), message);
            crate::form::check(field, &written[&field.name]).map_err(refuse)?;
        }
        Ok(Vec::new())
    }

    fn check_against(&self, connection: &Connection) -> Result<(), FieldError> {
        let Ok((listed, _)) = catalogue::find(&self.action) else { return Ok(()) };
        self.check_kind(listed, &connection.settings).map_err(|message| FieldError::new("connection", message))?;
        listed.service.check(&json!(self.fields), connection)
    }

    fn target(&self, _: &Inputs<'_>) -> Option<Target> {
        Some(Target::named(&self.connection))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let (listed, action) = catalogue::find(&self.action).in_field("action")?;
        let settings = inputs.connections.get(&self.connection)?;
        self.check_kind(listed, settings).in_field("connection")?;
        (action.prepare)(&Form {
            described: &action.form,
            fields: &self.fields,
            scope: inputs.scope,
            connection: &self.connection,
            settings,
            key: inputs.key,
            timeout: self.timeout_seconds.duration(),
        })
    }
}

impl ServiceStep {
    fn action(&self) -> Option<&'static Action> {
        catalogue::find(&self.action).ok().map(|(_, action)| action)
    }

    fn protection(&self) -> Protection {
        self.action().map_or(Protection::Lookup, |action| action.protection)
    }

    fn check_kind(&self, listed: &Listed, settings: &ConnectionSettings) -> Result<(), String> {
        let fits = settings.kind() == listed.connection.kind;
        fits.then_some(())
            .ok_or_else(|| format!("“{}” is not a connection to {}", self.connection, listed.connection.label))
    }
}
