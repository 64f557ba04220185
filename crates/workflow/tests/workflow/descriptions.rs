//! Every kind's description is held against the fields that the kind really has.

use std::collections::BTreeSet;

use reprise_model::form::{Control, FormField};
use reprise_model::{ConnectionSettings, Severity};
use reprise_steps::{Effect, LookedUp, Stored};
use reprise_workflow::{Sketch, Surroundings, Workflow, offered_kinds};
use serde_json::{Value, json};

use crate::file;

/// Each kind of step and of trigger: its name, its form, and the schema of its fields.
fn described() -> Vec<(String, Vec<FormField>, Value)> {
    let (offered, schema) = (offered_kinds(), Workflow::json_schema());
    let steps = offered.steps.into_iter().map(|kind| (kind.name, kind.form));
    let mut forms: Vec<_> = steps.chain(offered.triggers.into_iter().map(|kind| (kind.name, kind.form))).collect();
    let kinds = ["Effect", "Flow", "Trigger"].iter().flat_map(|all| schema["$defs"][all]["oneOf"].as_array().unwrap());
    let with_form = |kind: &Value| {
        let mut fields = resolved(kind, &schema)["properties"].as_object().unwrap().clone();
        fields.remove("kind");
        fields.values_mut().for_each(|field| *field = resolved(field, &schema).clone());
        let at = forms.iter().position(|(name, _)| kind["properties"]["kind"]["const"] == *name).unwrap();
        let (name, form) = forms.remove(at);
        (name, form, fields.into())
    };
    let all = kinds.map(with_form).collect();
    assert_eq!(forms, [], "no such kind is read");
    all
}

fn resolved<'a>(part: &'a Value, schema: &'a Value) -> &'a Value {
    part["$ref"].as_str().map_or(part, |target| schema.pointer(&target[1..]).unwrap())
}

fn options(field: &FormField) -> Option<BTreeSet<&str>> {
    let Control::Choice { options } = &field.control else { return None };
    Some(options.iter().map(|option| option.value.as_str()).collect())
}

#[test]
fn a_form_has_each_field_of_its_kind_and_no_other() {
    for (kind, form, fields) in described() {
        let own = form.iter().filter(|field| !matches!(field.control, Control::Curl | Control::Hook));
        let in_form: BTreeSet<_> = own.flat_map(|field| field.also.iter().chain([&field.name])).collect();
        assert_eq!(in_form, fields.as_object().unwrap().keys().collect(), "in {kind}");
    }
}

#[test]
fn a_form_offers_the_values_that_its_kind_takes_and_goes_by_no_other() {
    for (kind, form, fields) in described() {
        for field in &form {
            let place = format!("in {kind}.{}", field.name);
            // A field may have several forms, of which one is shown at a time.
            let offered = form.iter().filter(|other| other.name == field.name).filter_map(options);
            let offered = offered.reduce(|one, other| &one | &other);
            if let (Some(offered), Some(taken)) = (offered, fields[&field.name]["enum"].as_array()) {
                assert_eq!(offered, taken.iter().filter_map(Value::as_str).collect(), "{place}");
            }
            if let Some(when) = &field.when {
                let others: Vec<_> = form.iter().filter(|other| other.name == when.field).collect();
                let is_offered = |value: &String| {
                    let is_listed = || reprise_shopify::topics::listed().iter().any(|topic| topic.value == *value);
                    others.iter().any(|other| options(other).map_or_else(is_listed, |all| all.contains(value.as_str())))
                };
                assert!(when.values.iter().all(is_offered), "{place}");
            }
            if let Control::Connection { kinds, .. } = &field.control {
                for kind in kinds {
                    let refusal = serde_json::from_value::<ConnectionSettings>(json!({ "kind": kind })).err();
                    assert!(refusal.is_none_or(|why| !why.to_string().contains("unknown variant")), "{place}");
                }
            }
            assert!(!field.secret, "a workflow file is not encrypted, {place}");
        }
    }
}

/// What is wrong with a step, other than that something is still to be filled in or connected.
fn mistakes(step: Value) -> Vec<String> {
    let sketch = Sketch::read(file(json!([step])).to_string()).unwrap();
    let findings = sketch.examine(&Surroundings::default(), chrono::Utc::now()).checkup.findings;
    let mistakes = findings.into_iter().filter(|it| it.severity == Severity::Error && it.remedies.is_empty());
    mistakes.map(|it| format!("{}: {}", it.field, it.message)).collect()
}

#[test]
fn a_new_step_lacks_only_what_is_to_be_filled_in() {
    for kind in offered_kinds().steps {
        let mut step = json!({ "id": "new", "kind": kind.name });
        for FormField { name, initial, .. } in kind.form {
            step[name] = initial.map_or(Value::Null, |initial| serde_json::from_str(&initial).unwrap());
        }
        step.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let mistakes = mistakes(step);
        assert!(mistakes.is_empty(), "in {}: {mistakes:?}", kind.name);
    }
}

#[test]
fn every_kind_can_be_looked_up_by_one_that_only_reads() {
    for (name, kind) in Effect::kinds() {
        let reader = if let LookedUp::By(reader) = kind.lookup { Effect::kind_named(reader).unwrap() } else { kind };
        let only_reads = ["find", "read_csv", "read_data"].contains(&name);
        assert_eq!(matches!(reader.lookup, LookedUp::ByItself { .. }), !only_reads, "for {name}");
    }
    for lookup in offered_kinds().lookups {
        let lookup = json!({ "step": serde_json::from_str::<Value>(&lookup).unwrap(), "found": "{{ output.id }}" });
        let once = json!({ "action": "a", "key": "{{ event.id }}", "lookup": lookup });
        let step =
            json!({ "id": "a", "kind": "http_request", "method": "POST", "url": "https://a.test", "once": once });
        assert_eq!(mistakes(step), [""; 0], "in {lookup}");
    }
}

#[test]
fn erasure_is_told_what_each_kind_stored() {
    let (by_output, by_sent) = Stored::kinds();
    assert!(["download_file", "file_transfer", "files", "storage"].iter().all(|kind| by_output.contains(kind)));
    assert!(by_sent.contains(&"key_value"));
    let (file, key) = (Stored::File("a.pdf".into()), Stored::Key("points".into()));
    for (kind, told, used) in [
        ("storage", r#"{ "name": "a.pdf", "size": 3 }"#, Some((file.clone(), true))),
        ("files", r#"{ "name": "a.pdf", "size": 3, "text": "abc" }"#, Some((file, false))),
        ("key_value", "Count up points", Some((key.clone(), true))),
        ("key_value", "Get points", Some((key, false))),
        ("function", r#"{ "name": "a.pdf", "size": 3 }"#, None),
    ] {
        assert_eq!(Stored::used_by(kind, told), used);
    }
}
