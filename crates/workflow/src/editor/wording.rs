//! A workflow file's fields, and their values, as a person reads them.

use reprise_model::{Fact, Section, words};

use crate::prelude::*;
use crate::rules::RULE_FIELDS;
use crate::sketch::{Placed, Sketch, alone, leaves, placed, text, title};
use crate::{Rule, Workflow, read};

/// What a field, or the group that a field is in, is called in the editor. Others are called by their names.
const LABELS: &[(&str, &str)] = &[
    ("if_it_fails.retry", "Retry automatically"),
    ("if_it_fails.extra_tries", "Extra tries"),
    ("if_it_fails.first_wait_seconds", "First wait (seconds)"),
    ("if_it_fails.then", "Once it has failed for good"),
    ("once.lookup.step", "Lookup:"),
    ("once.lookup.found", "Lookup: id that it finds"),
    ("once.lookup.settle_seconds", "Lookup: time to settle (seconds)"),
    ("once.action", "Only once: name of the action"),
    ("once.key", "Only once: for each"),
    ("once.evidence", "Only once: id of the record"),
    ("once.revision", "Only once: revision"),
    ("event_retries.times", "Event retries: times"),
    ("event_retries.interval_seconds", "Event retries: time between"),
    ("time_limit_seconds", "Time limit"),
    ("quiet_seconds", "Waits until the record is left alone for"),
    ("seconds", "Wait for"),
    ("expires_in_seconds", "Forget it after"),
    ("timeout_seconds", "Timeout (seconds)"),
    ("on_item_failure", "If an item fails"),
    ("alert", "Alert when it fails"),
    ("when_down", "While a destination is down"),
    ("one_at_a_time", "One run at a time for a record"),
    ("if_changed", "If the record has changed"),
    ("when", "Rules"),
    ("only", "Keep only those where"),
    ("succeeded_when", "It has worked only if"),
    ("otherwise_nothing_done", "Any other answer means that nothing was done"),
    ("only_reads", "It only reads"),
    ("form", "Form's field"),
    ("files", "Form's file"),
    ("body_file", "File to send"),
    ("cells", "Column"),
    ("sum", "Add up"),
    ("filters", "Filter"),
    ("arguments", "Value"),
    ("url", "Address"),
    ("headers", "Header"),
    ("query", "Parameter"),
    ("json", "Data"),
    ("text", "Message"),
    ("html", "HTML"),
    ("document", "GraphQL"),
    ("variables", "Variable"),
];

/// The editor takes these in a unit of the person's choice.
const DURATIONS: [&str; 5] =
    ["quiet_seconds", "time_limit_seconds", "event_retries.interval_seconds", "seconds", "expires_in_seconds"];
const UNSAID: [&str; 3] = ["format", "id", "title"];

impl Sketch {
    /// The settings, and then every step in reading order.
    pub fn sections(&self) -> Vec<Section> {
        let mut all = vec![Section { title: "Workflow".to_owned(), within: None, facts: facts(&settings(&self.0)) }];
        let workflow = read(self.0.to_string().as_bytes()).ok().map(|checked| checked.workflow);
        let index = workflow.as_ref().map(Workflow::index).unwrap_or_default();
        for Placed { step, owner, branch } in placed(&self.0) {
            let place = match branch {
                "/then" => "If yes",
                "/else" => "If no",
                "/steps" => "For each item",
                _ => "Fallback",
            };
            let within = owner["kind"].is_string().then(|| format!("{place}, under “{}”", title(owner)));
            let mut fields = own_fields(step);
            if let Some(located) = index.get(text(step, "id")) {
                fields["kind"] = located.step.kind_label().into();
            }
            all.push(Section { title: title(step).to_owned(), within, facts: facts(&fields) });
        }
        all
    }
}

fn facts(fields: &Value) -> Vec<Fact> {
    let said = leaves(fields).into_iter().filter(|(field, _)| !UNSAID.contains(&field.as_str()));
    said.map(|(field, value)| Fact { label: label(&field), value: shown(&field, Some(value)) }).collect()
}

pub(crate) fn settings(file: &Value) -> Value {
    let mut settings = alone(file);
    settings["trigger"] = Sketch(alone(file)).describe_trigger().into();
    let more = settings.as_object_mut().and_then(|settings| settings.shift_remove("more_triggers"));
    let triggers = [&file["trigger"]].into_iter().chain(more.iter().filter_map(Value::as_array).flatten());
    if let Some(quiet) = triggers.map(|trigger| &trigger["quiet_seconds"]).find(|quiet| !quiet.is_null()) {
        settings["quiet_seconds"] = quiet.clone();
    }
    if let Some(Value::Object(hook)) = Sketch(alone(file)).hook() {
        settings["webhook"] =
            hook.iter().filter(|(name, _)| *name != "kind").map(|(name, it)| (name, it.clone())).collect();
    }
    settings
}

pub(crate) fn own_fields(step: &Value) -> Value {
    let mut fields = alone(step);
    for (name, rule) in RULE_FIELDS.into_iter().filter_map(|name| Some((name, Rule::of(&step[name])?))) {
        let ignores_case =
            leaves(&step[name]).iter().filter(|(field, on)| field.ends_with("ignore_case") && **on == true).count();
        let aside = match ignores_case {
            0 => String::new(),
            count => format!(" ({} ignoring capitals)", words::count(count, "rule", "rules")),
        };
        fields[name] = format!("{}{aside}", rule.describe()).into();
    }
    fields
}

pub(crate) fn shown(field: &str, value: Option<&Value>) -> String {
    let seconds = value.and_then(Value::as_f64).filter(|_| DURATIONS.contains(&field));
    if let Some(duration) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        return words::exact_duration(duration);
    }
    match value {
        None => "not set".to_owned(),
        Some(Value::Bool(yes)) => if *yes { "yes" } else { "no" }.to_owned(),
        Some(then) if matches!(field, "if_it_fails.then" | "on_item_failure") => {
            if then == "stop" { "stop" } else { "carry on" }.to_owned()
        }
        Some(choice) if field == "if_changed" => text_of(choice).replace('_', " "),
        Some(Value::Number(number)) => number.to_string().trim_end_matches(".0").to_owned(),
        Some(value) => Some(text_of(value)).filter(|text| !text.is_empty()).unwrap_or_else(|| "blank".to_owned()),
    }
}

pub(crate) fn label(field: &str) -> String {
    let field = field.strip_prefix("fields.").unwrap_or(field);
    for (known, words) in LABELS {
        match field.strip_prefix(known).map(|rest| (rest.is_empty(), rest.strip_prefix('.'))) {
            Some((true, _)) => return (*words).to_owned(),
            Some((_, Some(inner))) if words.ends_with(':') => return format!("{words} {}", label(inner)),
            Some((_, Some(inner))) => return format!("{words} “{inner}”"),
            _ => {}
        }
    }
    words::capitalized(&field.replace(['_', '.'], " "))
}
