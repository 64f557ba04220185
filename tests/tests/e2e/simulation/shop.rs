//! The workflow under test, its edits, and the faults of its destination.

use rand::RngExt;
use rand::rngs::StdRng;
use reprise_tests::{Destination, Reply};
use serde_json::{Value, json};

pub const LINES: [&str; 2] = ["a", "b"];
/// The writes that are once-only: with a lookup, with an idempotency key, and with neither.
pub const ONCE_ONLY: [&str; 4] = ["crm", "pay", "line a", "line b"];
/// A write with no protection, which only a Run again or another event may repeat.
pub const PLAIN: &str = "note";
pub const FALLBACK: &str = "tell";

const WRITES: [&str; 5] = ["/crm", "/pay", "/line", "/note", "/tell"];

/// A record is known by its `effect` and `of`. The CRM's also has the `order` that the lookup asks for.
fn post(destination: &Destination, id: &str, effect: &str, rng: &mut StdRng) -> Value {
    let path = effect.split(' ').next().unwrap();
    json!({
        "id": id, "kind": "http_request", "method": "POST", "url": destination.url(&format!("/{path}")),
        "json": { "effect": effect, "of": "{{ event.id }}" },
        "if_it_fails": {
            "extra_tries": rng.random_range(0..3), "first_wait_seconds": rng.random_range(0..2),
            "then": if rng.random_bool(0.5) { "continue" } else { "stop" },
        },
    })
}

/// One of many versions of a workflow. The actions and keys are the same in all.
pub fn workflow(destination: &Destination, rng: &mut StdRng) -> String {
    let mut crm = post(destination, if rng.random_bool(0.2) { "renamed" } else { "crm" }, "crm", rng);
    crm["json"]["order"] = json!("{{ event.id }}");
    let find = json!({ "kind": "http_request", "url": destination.url("/find?order={{ event.id }}") });
    let lookup = json!({ "step": find, "found": "{{ output.body.first.id }}", "settle_seconds": 5 });
    crm["once"] = json!({ "action": "crm", "key": "{{ event.id }}", "lookup": lookup });

    let mut line = post(destination, "line", "line {{ item }}", rng);
    line["once"] = json!({ "action": "line", "key": "{{ event.id }}-{{ item }}" });
    let on_item_failure = if rng.random_bool(0.5) { "continue" } else { "stop" };
    let lines = json!({ "id": "lines", "kind": "repeat_for_each", "items": LINES, "steps": [line], "on_item_failure": on_item_failure });

    let mut pay = post(destination, "pay", "pay", rng);
    pay["idempotency_header"] = json!("Idempotency-Key");
    pay["once"] = json!({ "action": "pay", "key": "{{ event.id }}" });

    let (mut note, mut tell) = (post(destination, PLAIN, PLAIN, rng), post(destination, FALLBACK, FALLBACK, rng));
    for unprotected in [&mut note, &mut tell] {
        unprotected["json"]["run"] = json!("{{ run.id }}");
    }
    note["if_it_fails"]["fallback"] = json!([tell]);

    let mut steps = vec![crm, lines, pay, note];
    steps.rotate_left(rng.random_range(0..4));
    if rng.random_bool(0.5) {
        steps.insert(rng.random_range(0..4), json!({ "id": "nap", "kind": "wait", "seconds": 20 }));
    }
    let event_retries = rng.random_bool(0.6).then(|| json!({ "interval_seconds": 30, "times": 2 }));
    let trigger = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
    json!({ "format": 1, "name": "Orders", "trigger": trigger, "event_retries": event_retries, "steps": steps })
        .to_string()
}

pub fn make_faulty(destination: &Destination, rng: &mut StdRng) {
    for path in WRITES {
        destination.script(path, (0..500).map(|_| reply(rng)).collect::<Vec<_>>());
    }
    destination
        .script("/find", (0..500).map(|_| [200, 200, 200, 404, 500][rng.random_range(0..5)]).collect::<Vec<u16>>());
}

pub fn make_sound(destination: &Destination) {
    for path in WRITES.into_iter().chain(["/find"]) {
        destination.script(path, [200]);
    }
}

fn reply(rng: &mut StdRng) -> Reply {
    match rng.random_range(0..14) {
        0 | 1 => 503.into(),
        2 => 422.into(),
        3 => 500.into(),
        4 => Reply::from(500).applying(true),
        5 => Reply::lost_answer(),
        6 => Reply::lost_request(),
        7 => Reply::cut_body(),
        _ => 200.into(),
    }
}
