//! What the editor asks about a step: its copy, its new name, its once-only key, and the results that it can use.

use reprise_model::StepChange;
use reprise_workflow::Sketch;
use serde_json::{Value, json};

use crate::file;

fn log(id: &str, message: &str) -> Value {
    json!({ "id": id, "kind": "log", "message": message })
}

fn write(id: &str, action: &str) -> Value {
    json!({ "id": id, "kind": "http_request", "once": { "action": action } })
}

fn each(id: &str, steps: Value) -> Value {
    json!({ "id": id, "kind": "repeat_for_each", "steps": steps })
}

/// Each patch as "path = value".
fn rewritten(file: Value, at: &str, change: StepChange) -> Vec<String> {
    let patches = Sketch::read(file.to_string()).unwrap().rewrite(at, &change).unwrap();
    patches.into_iter().map(|patch| format!("{} = {}", patch.path[1..].join("."), patch.value)).collect()
}

fn fit(reserved: &str) -> StepChange {
    StepChange::Fit { reserved: vec![reserved.into()] }
}

#[test]
fn a_copy_reads_its_own_steps_and_has_its_own_action() {
    let say = log("say", "steps.write {{ steps.write.id }} {{steps.a}}");
    let original = each("each", json!([write("write", "refund"), say]));
    assert_eq!(
        rewritten(file(json!([log("a", ""), original, original])), "/steps/2", fit("each_2")),
        [
            r#"2.id = "each_3""#,
            r#"2.steps.0.id = "write_2""#,
            r#"2.steps.0.once.action = "refund_2""#,
            r#"2.steps.1.id = "say_2""#,
            r#"2.steps.1.message = "steps.write {{ steps.write_2.id }} {{steps.a}}""#,
        ]
    );
    assert_eq!(rewritten(file(json!([original])), "/steps/0", fit("each")), [""; 0]);
}

#[test]
fn a_copy_never_shares_an_action_with_a_step_that_is_there() {
    let there = each("there", json!([write("a", "refund"), write("b", "refund_2")]));
    let copy = each("copy", json!([write("c", "refund"), write("d", "refund_2"), write("e", "refund")]));
    assert_eq!(
        rewritten(file(json!([copy, there])), "/steps/0", fit("")),
        [
            r#"0.steps.0.once.action = "refund_3""#,
            r#"0.steps.1.once.action = "refund_4""#,
            r#"0.steps.2.once.action = "refund_3""#,
        ]
    );
}

#[test]
fn steps_go_on_reading_one_that_is_renamed() {
    let rename = |from: &str, reading: &str, to: &str| {
        rewritten(file(json!([log(from, ""), log("z", reading)])), "/steps/0", StepChange::Rename { to: to.into() })
    };
    assert_eq!(rename("a", "{{ steps.a.n }}", "1st"), [r#"0.id = "1st""#, r#"1.message = "{{ steps[\"1st\"].n }}""#]);
    assert_eq!(rename("1st", r#"{{ steps["1st"].n }}"#, "b"), [r#"0.id = "b""#, r#"1.message = "{{ steps.b.n }}""#]);
}

#[test]
fn a_new_key_is_for_each_event_time_or_item() {
    let post = json!({ "id": "post", "kind": "http_request" });
    let once = || StepChange::OnlyOnce { workflow: "crm".into() };
    assert_eq!(
        rewritten(file(json!([each("each", json!([post]))])), "/steps/0/steps/0", once()),
        [r#"0.steps.0.once = {"action":"crm-post","key":"{{ event.id }}-{{ item.id }}"}"#]
    );
    let mut scheduled = file(json!([post]));
    scheduled["trigger"]["kind"] = "schedule".into();
    assert_eq!(
        rewritten(scheduled, "/steps/0", once()),
        [r#"0.once = {"action":"crm-post","key":"{{ event.scheduled_at }}"}"#]
    );
}

#[test]
fn a_new_lookup_keeps_the_key_and_takes_the_login_of_its_own_kind() {
    let lookup = |kind: &str| {
        let step = json!({ "id": "a", "kind": kind, "headers": { "X": "1" }, "once": { "key": "mine" } });
        rewritten(file(json!([step])), "/steps/0", StepChange::Lookup { workflow: "crm".into() }).concat()
    };
    let own = r#"0.once.lookup = {"step":{"kind":"http_request","method":"GET","headers":{"X":"1"}}}"#;
    assert_eq!(lookup("http_request"), own);
    assert_eq!(lookup("download_file"), r#"0.once.lookup = {"step":{"kind":"http_request","method":"GET"}}"#);
    assert_eq!(lookup("action"), r#"0.once.lookup = {"step":{"kind":"shopify_graphql"}}"#);
}

#[test]
fn what_is_no_step_is_not_rewritten() {
    let sketch = Sketch::read(file(json!([log("a", "")])).to_string()).unwrap();
    for at in ["", "/steps", "/steps/1", "/steps/0/id", "steps"] {
        assert!(sketch.rewrite(at, &fit("")).unwrap_err().message.starts_with("There is no step"), "at {at}");
    }
}

#[test]
fn only_the_results_that_can_be_there_are_offered() {
    let condition = json!({ "id": "if", "kind": "condition", "then": [log("yes", "")], "else": [log("no", "")] });
    let pay = json!({ "id": "pay", "kind": "http_request", "if_it_fails": { "fallback": [log("tell", "")] } });
    let steps =
        json!([log("a", ""), condition, each("each", json!([log("first", ""), log("next", "")])), pay, log("z", "")]);
    let sketch = Sketch::read(file(steps).to_string()).unwrap();
    assert_eq!(sketch.results_before("no"), ["a", "if"]);
    assert_eq!(sketch.results_before("next"), ["a", "if", "yes", "no", "first"]);
    assert_eq!(sketch.results_before("tell"), ["a", "if", "yes", "no", "each"]);
    assert_eq!(sketch.results_before("z"), ["a", "if", "yes", "no", "each", "pay"]);
}
