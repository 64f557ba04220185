use serde_json::{Value, json};

use crate::{file, read};

fn post() -> Value {
    json!({ "id": "crm", "kind": "http_request", "method": "POST", "url": "https://crm.example/orders" })
}

fn with(mut object: Value, field: &str, value: Value) -> Value {
    object[field] = value;
    object
}

fn stored(text: impl AsRef<[u8]>) -> Value {
    serde_json::to_value(reprise_workflow::read(text.as_ref()).unwrap().workflow).unwrap()
}

#[test]
fn defaults_are_filled_in_and_settings_clamped() {
    let step = with(post(), "if_it_fails", json!({ "extra_tries": 9, "first_wait_seconds": 45 }));
    let checked = read(&file(json!([step]))).unwrap();
    let workflow = serde_json::to_value(&checked.workflow).unwrap();
    let wanted = json!({ "retry": true, "extra_tries": 5, "first_wait_seconds": 30.0, "then": "stop", "fallback": [] });
    assert_eq!((&workflow["steps"][0]["if_it_fails"], &workflow["time_limit_seconds"]), (&wanted, &json!(300)));
    assert!(checked.warnings[0].contains("9 became 5") && checked.warnings[1].contains("45 became 30"));
    assert_eq!(stored(workflow.to_string()), workflow);
}

#[test]
fn a_file_as_people_save_or_type_it_reads_like_a_clean_one() {
    let clean = file(json!([with(post(), "if_it_fails", json!({ "extra_tries": 2 }))]));
    let text = serde_json::to_string_pretty(&clean).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into_bytes(),
        utf16,
        text.replace("POST", "post").replace("http_request", "HTTP_Request").into_bytes(),
        text.replace(": 2", ": \"2\"").replace(": 1", ": 1.0").into_bytes(),
        text.replace(": 2", ": \"0.2e1\"").replace(": 1", ": \"1.\"").into_bytes(),
        with(clean, "event_retries", Value::Null).to_string().into_bytes(),
    ];
    for variant in variants {
        assert_eq!(stored(variant), stored(&text));
    }
}

#[test]
fn a_step_has_a_title_beside_the_name_of_its_file() {
    let step =
        json!({ "id": "get", "title": "Fetch", "kind": "download_file", "url": "https://a.example", "name": "a" });
    let step = &stored(file(json!([step])).to_string())["steps"][0];
    assert_eq!((&step["title"], &step["name"]), (&json!("Fetch"), &json!("a")));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let of_step = |field, value| file(json!([with(post(), field, value)]));
    let of_file = |field, value| with(file(json!([])), field, value);
    let once = json!({ "action": "create", "key": "{{ event.id }}" });
    let writing_lookup = json!({ "step": { "kind": "http_request", "method": "POST", "url": "https://a.example" },
                                 "found": "{{ output.body.id }}" });
    let rule = json!({ "left": "a", "op": "==", "right": "b" });
    let branch = json!({ "id": "if", "kind": "condition", "when": rule, "else": [with(post(), "url", json!("{{ a"))] });
    let cases = [
        (of_file("format", json!(2)), "format", "format 1"),
        (of_file("colour", json!("red")), "colour", "no field"),
        (of_file("time_limit_seconds", json!(3601)), "time_limit_seconds", "at most 1 hour"),
        (
            of_file("event_retries", json!({ "interval_seconds": 86_400, "times": 1 })),
            "interval_seconds",
            "at most 23 hours, 59 minutes and 59 seconds",
        ),
        (of_file("event_retries", json!({ "interval_seconds": 60, "times": 6 })), "event_retries.times", "1 to 5"),
        (of_step("kind", json!("fax")), "steps[0].kind", "http_request"),
        (of_step("method", json!("SEND")), "steps[0].method", "SEND"),
        (of_step("url", json!("crm.example")), "steps[0].url", "crm.example"),
        (of_step("metod", json!("GET")), "steps[0]", "metod"),
        (of_step("if_it_fails", json!({ "extra_tries": "many" })), "steps[0].if_it_fails.extra_tries", "not a number"),
        (of_step("once", with(once.clone(), "lookup", writing_lookup)), "steps[0].once.lookup.step", "only read"),
        (file(json!([with(with(post(), "method", json!("GET")), "once", once)])), "steps[0].once", "only reads"),
        (file(json!([post(), post()])), "steps[1].id", "already"),
        (file(json!([branch])), "steps[0].else[0].url", "{{"),
        (file(json!([{ "id": "nap", "kind": "wait", "seconds": -1 }])), "steps[0].seconds", "-1"),
        (file(json!([{ "id": "note", "kind": "log", "mesage": "Hi" }])), "steps[0].mesage", "“message”"),
    ];
    for (file, place, cause) in cases {
        let error = read(&file).unwrap_err();
        assert!(error.place.contains(place) && error.message.contains(cause), "{place}: {error}");
    }
}

#[test]
fn the_limits_on_steps_and_nesting_are_exact() {
    let log = |number: usize| json!({ "id": format!("s{number}"), "kind": "log", "message": "Hi" });
    let flat = |steps| file((0..steps).map(log).collect());
    assert!(read(&flat(1_000)).is_ok());
    assert!(read(&flat(1_001)).unwrap_err().message.contains("limit of 1000"));

    let wrap =
        |inner, depth| json!({ "id": format!("l{depth}"), "kind": "repeat_for_each", "items": [1], "steps": [inner] });
    let nested = |depth| file(json!([(0..depth).fold(log(0), wrap)]));
    assert!(read(&nested(20)).is_ok());
    assert!(read(&nested(21)).unwrap_err().message.contains("limit of 20"));
}

#[test]
fn a_once_only_key_that_would_not_do_its_job_gets_a_warning() {
    for (key, warning) in [
        ("order", Some("every event")),
        ("{{ run.id }}", Some("every run")),
        ("{{ event.line_items.size }}", Some("every item")),
        ("{{ event.id }}-{{ index }}", None),
        ("{{ item.id }}", None),
    ] {
        let step = with(post(), "once", json!({ "action": "create", "key": key }));
        let each = json!({ "id": "each", "kind": "repeat_for_each", "items": [1, 2], "steps": [step] });
        let warnings = read(&file(json!([each]))).unwrap().warnings;
        assert_eq!(warnings.len(), usize::from(warning.is_some()), "{key}");
        assert!(warning.is_none_or(|warning| warnings[0].contains(warning)), "{warnings:?}");
    }
}
