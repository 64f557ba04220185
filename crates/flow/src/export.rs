//! A `.flow` file, as Flow writes it.

use heck::ToSnakeCase;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::prelude::*;

const CUT_SHORT: &str = "The file is cut short. Export the workflow from Flow again.";
const PREFIX_LENGTH: usize = 64;
const MOST_LINKS: usize = 5 * limits::STEPS_PER_WORKFLOW;
const MOST_PATCHED_FIELDS: usize = 1000;
/// It leaves room for what a copy's name, or the title of a step that prepares for another, adds.
const LONGEST_TITLE: usize = 150;

/// Why no draft can be made of a file.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidExport(pub(crate) String);

#[derive(Deserialize)]
pub(crate) struct Export {
    workflow_name: Option<String>,
    #[serde(rename = "steps")]
    pub tasks: Vec<Task>,
    pub links: Vec<Link>,
    pub patched_fields: Option<Vec<Value>>,
    pub variables: Option<Vec<Value>>,
}

/// One of Flow's steps.
#[derive(Deserialize)]
pub(crate) struct Task {
    pub step_id: Text,
    pub task_id: String,
    task_type: String,
    pub name: Option<String>,
    description: Option<String>,
    config_field_values: Option<Vec<Field>>,
}

#[derive(Deserialize)]
struct Field {
    config_field_id: String,
    #[serde(default)]
    value: Text,
}

#[derive(Deserialize)]
pub(crate) struct Link {
    pub from_step_id: Text,
    pub from_port_id: String,
    pub to_step_id: Text,
}

/// Flow writes text where other makers of these files write a number or JSON.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct Text(pub String);

impl From<Value> for Text {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Trigger,
    Condition,
    Loop,
    Wait,
    Action,
}

impl Export {
    pub fn read(file: &str) -> Result<Self, InvalidExport> {
        let mut json = json_in(file).map_err(InvalidExport)?;
        let Some(root) = json.get_mut("root").filter(|root| root.is_object()).map(Value::take) else {
            return Err(InvalidExport(match json["format"].is_number() && json["trigger"].is_object() {
                true => "This is one of Reprise's own workflow files, not an export of Shopify Flow.".to_owned(),
                false => "This is not an export of Shopify Flow: it has no “root”.".to_owned(),
            }));
        };
        let limited =
            [("steps", limits::STEPS_PER_WORKFLOW), ("links", MOST_LINKS), ("patched_fields", MOST_PATCHED_FIELDS)];
        for (list, most) in limited {
            if root[list].as_array().is_some_and(|list| list.len() > most) {
                return Err(InvalidExport(format!("The workflow has more {list} than the limit of {most}.")));
            }
        }
        serde_path_to_error::deserialize(root).map_err(|error| {
            let (place, cause) = (format!("root.{}", error.path()), words::shorten(&error.inner().to_string(), 200));
            InvalidExport(format!("The export is damaged at {}: {cause}.", place.trim_end_matches('.')))
        })
    }

    pub fn name(&self) -> String {
        title_in(&self.workflow_name).unwrap_or_else(|| "Imported from Flow".to_owned())
    }
}

/// A file's bytes as text, by its byte-order mark if it has one.
pub fn text_of(bytes: &[u8]) -> Result<String, InvalidExport> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        // It may end in the middle of a letter.
        _ if str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none()) => {
            Err(InvalidExport(CUT_SHORT.to_owned()))
        }
        _ => Err(InvalidExport("This is not an export of Shopify Flow: it is not UTF-8 text.".to_owned())),
    }
}

fn json_in(file: &str) -> Result<Value, String> {
    if file.len() > limits::EVENT_BYTES {
        return Err(format!("The file is larger than the limit of {} MB.", limits::EVENT_BYTES / limits::MEGABYTE));
    }
    let file = file.trim_start_matches('\u{feff}').trim();
    // The prefix is no checksum that can be worked out, so it is not verified.
    let digits = file.bytes().take_while(u8::is_ascii_hexdigit).count();
    let body = file[digits..].strip_prefix(':').filter(|_| digits == PREFIX_LENGTH).unwrap_or(file).trim_start();
    match serde_json::from_str(body) {
        _ if file.is_empty() => Err("The file is empty.".to_owned()),
        _ if body.is_empty() || (digits == file.len() && digits <= PREFIX_LENGTH) => Err(CUT_SHORT.to_owned()),
        _ if !body.starts_with('{') => Err("This is not an export of Shopify Flow.".to_owned()),
        Err(error) if error.is_eof() => Err(CUT_SHORT.to_owned()),
        read => read.map_err(|error| format!("The export is damaged: {error}.")),
    }
}

fn title_in(text: &Option<String>) -> Option<String> {
    let line = text.as_deref()?.split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| words::shorten(&line, LONGEST_TITLE))
}

impl Task {
    pub fn sort(&self) -> Sort {
        match (self.task_type.as_str(), self.own_name()) {
            ("TRIGGER", _) => Sort::Trigger,
            ("CONDITION", _) | (_, "flow::condition") => Sort::Condition,
            ("FOREACH", _) | (_, "flow::foreach") => Sort::Loop,
            ("WAIT", _) | (_, "flow::wait") => Sort::Wait,
            _ => Sort::Action,
        }
    }

    /// `admin::order_created`. Empty for an app's task.
    pub fn own_name(&self) -> &str {
        self.task_id.strip_prefix("shopify::").unwrap_or_default()
    }

    pub fn title(&self) -> String {
        title_in(&self.name).or_else(|| title_in(&self.description)).unwrap_or_else(|| self.label())
    }

    /// What Flow calls a step of this task.
    pub fn label(&self) -> String {
        let last = self.own_name().rsplit("::").next().unwrap_or_default();
        let label = match self.own_name() {
            "" if self.sort() == Sort::Trigger => "An app's trigger",
            "" => "An app's step",
            "admin::admin_api_operation" => "Send Admin API request",
            "admin::capture_vaulted_payment_method" => "Charge vaulted payment",
            "admin::created_redirect_url" => "Create redirect",
            "flow::foreach" => "For each",
            "flow::send_http" => "Send HTTP request",
            name if name.starts_with("flow::fetch::") => &format!("Get {} data", last.trim_end_matches('s')),
            _ => last,
        };
        title_in(&Some(words::capitalized(&label.replace('_', " ")))).unwrap_or_else(|| "Step".to_owned())
    }

    /// What the id of its step starts with.
    pub fn stem(&self) -> String {
        let stem = self.label().replace(|letter: char| !letter.is_ascii_alphabetic(), " ").to_snake_case();
        let stem = stem[..stem.len().min(40)].trim_end_matches('_');
        // Liquid has a meaning of its own for these.
        if ["", "size", "first", "last"].contains(&stem) { "step" } else { stem }.to_owned()
    }

    /// Those that are not blank.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.config_field_values.iter().flatten();
        all.map(|field| (field.config_field_id.as_str(), field.value.0.trim())).filter(|(_, value)| !value.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields().find(|(field, _)| *field == name).map(|(_, value)| value)
    }

    pub fn required(&self, name: &str) -> Carried<&str> {
        self.get(name).ok_or_else(|| format!("Its setting “{name}” is blank."))
    }

    /// A setting that holds JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Carried<T> {
        serde_json::from_str(self.required(name)?).map_err(|_| format!("Its setting “{name}” is in an unknown form."))
    }

    /// A setting that is not known might change what the step does.
    pub fn has_only(&self, known: &[&str]) -> Carried<()> {
        let mut seen = HashSet::new();
        match self.fields().find(|(name, _)| !known.contains(name) || !seen.insert(*name)) {
            Some((name, _)) if known.contains(&name) => Err(format!("It has the setting “{name}” twice.")),
            Some((name, _)) => Err(format!("Reprise does not know its setting {}.", quoted(name))),
            None => Ok(()),
        }
    }
}
