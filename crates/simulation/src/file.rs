//! A plan as a workflow file.

use crate::destination::ORIGIN;
use crate::plan::{Guard, Kind, Plan, Step, Write, WriteKind};
use crate::prelude::*;
use crate::shop::order;

pub const MAIN: &str = "main";
pub const CHILD: &str = "child";
pub const NIGHTLY: &str = "nightly";
pub const NIGHTLY_ORDER: u64 = 101;
/// It comes only while the main workflow is watching.
pub const WATCHED_ORDER: u64 = 193;
/// The name of the first shop's connection.
pub const FIRST_SHOP: &str = "first";

pub const SLACK: &str = "slack";
/// The name of the secret that a partner sends, and its value.
pub const PARTNER: &str = "the-partner";

const TWO_MUTATIONS: &str = "mutation ($note: String!) {
  first: giftCardCreate(input: { note: $note }) { userErrors { field message } }
  second: tagsAdd(id: \"gid://shopify/Order/1\", tags: [$note]) { userErrors { field message } }
}";
const KEYED_MUTATION: &str = "mutation ($note: String!, $idempotencyKey: String!) {
  first: refundCreate(input: { note: $note }) @idempotent(key: $idempotencyKey) { userErrors { message code } }
}";

/// Catches up on an order every hour, with no shop.
pub fn nightly() -> String {
    let trigger = json!({ "kind": "schedule", "cron": "0 * * * *", "time_zone": "UTC" });
    let start = json!({ "id": "catch_up", "kind": "start_workflow", "workflow": CHILD, "event": order(NIGHTLY_ORDER) });
    json!({ "format": 1, "name": NIGHTLY, "trigger": trigger, "steps": [start] }).to_string()
}

impl Plan {
    pub fn file(&self, name: &str) -> String {
        let webhook = json!({ "kind": "shopify_webhook", "topic": "orders/create" });
        let trigger = if self.by_webhook { webhook } else { json!({ "kind": "manual" }) };
        let event_retries = self.event_retries.then(|| json!({ "interval_seconds": 30, "times": 1 }));
        let partner = json!({ "kind": "webhook", "secret": PARTNER, "id": "{{ headers.delivery }}" });
        // A partner's call leads to no order in the store.
        let more_triggers = Vec::from_iter((self.by_webhook && !self.reads_the_store).then_some(partner));
        let steps = steps(&self.steps, 0);
        let file = json!({
            "format": 1, "name": name, "trigger": trigger, "more_triggers": more_triggers, "event_retries": event_retries, "steps": steps,
            "when_down": if self.holds { "hold" } else { "fail" }, "one_at_a_time": self.takes_turns,
        });
        // Only that trigger leads to an order.
        let source = if self.reads_the_store && self.by_webhook { "order.tags.first" } else { "event.tags" };
        file.to_string().replace("event.tags", source)
    }
}

fn steps(steps: &[Step], loops: usize) -> Vec<Value> {
    steps.iter().flat_map(|one| step(one, loops)).collect()
}

fn step(Step { id, kind }: &Step, loops: usize) -> Vec<Value> {
    let at = if loops == 0 { "" } else { "{{ item.at }}" };
    match kind {
        Kind::Write(write) => vec![write_step(id, write, at, loops)],
        Kind::Fork { carries_on, then: on_yes, otherwise } => {
            let if_it_fails = json!({ "retry": false, "then": then(*carries_on) });
            let when = json!({ "left": format!("{{{{ steps.{id}_read.body.side }}}}"), "op": "==", "right": "then" });
            vec![
                json!({ "id": format!("{id}_read"), "kind": "http_request", "url": format!("{ORIGIN}/side"), "if_it_fails": if_it_fails }),
                json!({ "id": id, "kind": "condition", "when": when, "then": steps(on_yes, loops), "else": steps(otherwise, loops) }),
            ]
        }
        Kind::Loop { carries_on, steps: inner } => vec![json!({
            "id": id, "kind": "repeat_for_each", "items": if loops == 0 { "{{ event.lines }}" } else { "{{ item.lines }}" },
            "steps": steps(inner, loops + 1), "on_item_failure": then(*carries_on),
        })],
        Kind::Wait => vec![json!({ "id": id, "kind": "wait", "seconds": 10 })],
        Kind::Child { effect } => {
            let note = format!("{{{{ event.id }}}} {effect} {at} {{{{ run.id }}}}");
            let event = json!({ "id": "{{ event.id }}", "name": "{{ event.name }}", "lines": "{{ event.lines }}", "note": note });
            vec![json!({ "id": id, "kind": "start_workflow", "workflow": CHILD, "event": event })]
        }
    }
}

/// It sends a note: the order, the effect, the line and the run.
fn write_step(id: &str, write: &Write, at: &str, loops: usize) -> Value {
    let name = format!("{{{{ event.id }}}} {} {at}", write.effect);
    // A key removes only the duplicate of the very same request.
    let note = if matches!(write.call, WriteKind::KeyedPost | WriteKind::KeyedMutation) {
        format!("{name} ")
    } else {
        format!("{name} {{{{ run.id }}}}")
    };
    let mut step = match write.call {
        call @ (WriteKind::TwoMutations | WriteKind::KeyedMutation) => json!({
            "kind": "shopify_graphql", "connection": FIRST_SHOP, "variables": { "note": note },
            "document": if call == WriteKind::TwoMutations { TWO_MUTATIONS } else { KEYED_MUTATION },
        }),
        WriteKind::Message => json!({
            "kind": "service", "connection": SLACK, "action": "post_message", "fields": { "channel": "C0ORDERS001", "text": note },
        }),
        WriteKind::JudgedPost => json!({
            "kind": "http_request", "method": "POST", "url": format!("{ORIGIN}/rpc"), "json": { "note": note },
            "succeeded_when": { "left": "{{ output.body.error }}", "op": "is_blank" }, "otherwise_nothing_done": write.carries_on,
        }),
        call => json!({
            "kind": "http_request", "method": if call == WriteKind::Put { "PUT" } else { "POST" },
            "url": format!("{ORIGIN}/records"), "json": { "note": note },
            "idempotency_header": (call == WriteKind::KeyedPost).then_some("Idempotency-Key"),
        }),
    };
    if matches!(write.call, WriteKind::Post | WriteKind::Put) {
        step["json"]["edition"] = "{{ event.tags | default: 'none' }}".into();
    }
    (step["id"], step["timeout_seconds"]) = (id.into(), 1.into());
    step["if_it_fails"] = json!({
        "extra_tries": write.extra_tries, "first_wait_seconds": 1, "then": then(write.carries_on),
        "fallback": steps(write.fallback.as_deref().map_or(&[], std::slice::from_ref), loops),
        "fallback_after": if write.fallback_waits { "review" } else { "failure" },
    });
    if write.guard != Guard::None {
        step["once"] = json!({ "action": write.effect, "key": format!("{{{{ event.id }}}}-{at}") });
    }
    if write.guard == Guard::OnceWithLookup {
        let find = json!({ "kind": "http_request", "url": format!("{ORIGIN}/find"), "query": { "name": name } });
        step["once"]["lookup"] =
            json!({ "step": find, "found": "{{ output.body.records.first.id }}", "settle_seconds": 5 });
    }
    step
}

fn then(carries_on: bool) -> &'static str {
    if carries_on { "continue" } else { "stop" }
}
