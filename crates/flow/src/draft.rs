//! The draft and its report, while they are being made.

use chrono::{DateTime, Utc};
use reprise_model::{FlowNote, FlowReport, credential};
use reprise_workflow::UNFINISHED;

use crate::export::{InvalidExport, Task};
use crate::prelude::*;

const LEFT_OUT: &str = "(left out)";
const SECRET_ADDRESSES: [&str; 4] =
    ["hooks.slack.com/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "hooks.zapier.com/"];

/// What the engine that gets the draft has. With no engine, that is nothing.
#[derive(Default)]
pub struct Surroundings {
    /// The name of a connection that can send email.
    pub mail: Option<String>,
    /// Every connection by its name, with its value if it is a secret.
    pub connections: HashMap<String, Option<String>>,
    /// Whether the secrets that come of a conversion will be saved.
    pub saves_secrets: bool,
    /// Without it, every schedule is taken to have begun.
    pub now: Option<DateTime<Utc>>,
}

pub struct Conversion {
    /// A workflow file. It can be published unless the report needs a person.
    pub file: Value,
    pub report: FlowReport,
    /// The keys that were typed into Flow's steps, by the names of the new secrets that the file reads instead.
    pub secrets: IndexMap<String, String>,
}

/// What is to be said of one of Flow's steps.
#[derive(Default)]
pub(crate) struct Remarks {
    pub different: IndexSet<String>,
    pub needs_a_person: IndexSet<String>,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub report: FlowReport,
    pub secrets: IndexMap<String, String>,
    pub alerts: bool,
    pub charges: u32,
    ids: HashSet<String>,
    /// Each difference, with the title of its step.
    said: HashSet<(String, String)>,
    steps: usize,
    bytes: usize,
}

impl Draft {
    pub fn new_id(&mut self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let id = [stem.to_owned()].into_iter().chain(numbered).find(|id| !self.ids.contains(id)).unwrap_or_default();
        self.ids.insert(id.clone());
        id
    }

    /// For one of Flow's steps that comes to none here. Its copies take time all the same.
    pub fn count_one(&mut self) -> Result<(), InvalidExport> {
        self.steps += 1;
        self.spend(0)
    }

    /// Counts a step before those inside it are added, so that copying stops at the limit.
    pub fn counted(&mut self, step: Value) -> Result<Value, InvalidExport> {
        self.steps += 1;
        self.spend(format!("{step:#}").len()).map(|()| step)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), InvalidExport> {
        self.bytes += bytes;
        let limit = match () {
            () if self.steps > limits::STEPS_PER_WORKFLOW => format!("{} steps", limits::STEPS_PER_WORKFLOW),
            () if self.bytes > limits::EVENT_BYTES => format!("{} MB", limits::EVENT_BYTES / limits::MEGABYTE),
            () => return Ok(()),
        };
        Err(InvalidExport(format!(
            "The workflow comes to more than the limit of {limit}. A step that several paths lead to counts once for \
             each. Split the workflow in Flow, and export the parts."
        )))
    }

    pub fn carried_over(&mut self, step: Option<&str>, title: &str, as_what: &str) {
        self.report.carried_over.push(note(step, title, as_what));
    }

    pub fn differs(&mut self, step: Option<&str>, title: &str, how: &str) {
        let is_said = !self.said.insert((title.to_owned(), how.to_owned()));
        self.report.different.extend((!is_said).then(|| note(step, title, how)));
    }

    pub fn remark(&mut self, step: Option<&str>, title: &str, remarks: Remarks) {
        remarks.different.iter().for_each(|how| self.differs(step, title, how));
        self.report.needs_a_person.extend(remarks.needs_a_person.iter().map(|what| note(step, title, what)));
    }

    /// The step that stands for one which could not be carried over.
    pub fn unfinished(&mut self, id: &str, task: &Task, why: &str) -> Result<Value, InvalidExport> {
        let (title, why) = (task.title(), words::sentence(why));
        self.report.needs_a_person.push(note(Some(id), &title, &why));
        let mut fields = IndexMap::<_, String>::new();
        for (name, value) in task.fields() {
            let shown = fields.entry(name).or_default();
            shown.extend([if shown.is_empty() { "" } else { "\n" }, &without_credentials(name, &plainly(value))]);
        }
        let task = &task.task_id;
        self.counted(
            json!({ "id": id, "title": title, "kind": UNFINISHED, "why": why, "task": task, "fields": fields }),
        )
    }
}

fn note(step: Option<&str>, title: &str, text: &str) -> FlowNote {
    FlowNote { step: step.map(str::to_owned), title: title.to_owned(), text: text.to_owned() }
}

/// A record's id, as Flow shows it rather than as it stores it.
fn plainly(value: &str) -> String {
    let id = serde_json::from_str::<Value>(value).unwrap_or_default();
    match (id["value"].as_str().unwrap_or_default().trim(), id["default_value"].as_str()) {
        ("", Some(path)) => format!("{{{{ {path} }}}}"),
        (liquid, Some(_)) => liquid.to_owned(),
        _ => value.to_owned(),
    }
}

/// Whether a header or a field is a credential, as plain text or as a text within Liquid.
pub(crate) fn has_a_typed_key(name: &str, value: &str) -> bool {
    let is_only_read = value.contains("secrets.") || (value.contains("{{") && !value.contains(['\'', '"']));
    credential::is_named_so(name) && !is_only_read
}

/// Whether anyone who knows this address may post to it.
pub(crate) fn is_a_key_itself(address: &str) -> bool {
    address.trim().strip_prefix("https://").is_some_and(|rest| SECRET_ADDRESSES.iter().any(|it| rest.starts_with(it)))
}

/// Everyone on a team can read a draft.
fn without_credentials(name: &str, value: &str) -> String {
    // A metafield's key is none.
    if (name != "key" && has_a_typed_key(name, value)) || is_a_key_itself(value) {
        return LEFT_OUT.to_owned();
    }
    if let Ok(pairs) = serde_json::from_str::<Vec<(String, String)>>(value) {
        let line = |(name, value): &(String, String)| {
            format!("{name}: {}", if has_a_typed_key(name, value) { LEFT_OUT } else { value })
        };
        return pairs.iter().map(line).collect::<Vec<_>>().join("\n");
    }
    if name == "headers" {
        return LEFT_OUT.to_owned();
    }
    let (mut shown, mut copied) = (String::new(), 0);
    for place in credential::in_addresses(value).into_iter().filter(|place| !value[place.clone()].contains('{')) {
        shown.extend([&value[copied..place.start], LEFT_OUT]);
        copied = place.end;
    }
    shown + &value[copied..]
}
