//! What starts a workflow, and the variables that come with it.

mod schedule;

use chrono::{DateTime, Utc};

use reprise_shopify::data::{NAMES, Name};
use reprise_shopify::feeds::can_be_polled;

use crate::carrying::{as_text, check};
use crate::export::Task;
use crate::prelude::*;
use crate::variables::{Names, Shape};

const SCHEDULE: &str = "flow::scheduled_time";
/// Flow's trigger, the topic, and the record that it is about.
const EVENTS: [(&str, &str, &str); 9] = [
    ("admin::order_created", "orders/create", "order"),
    ("admin::order_paid", "orders/paid", "order"),
    ("admin::order_cancelled", "orders/cancelled", "order"),
    ("admin::order_risk_analyzed", "orders/risk_assessment_changed", "order"),
    ("admin::draft_order_created", "draft_orders/create", "draftOrder"),
    ("admin::product_created", "products/create", "product"),
    ("admin::customer_created", "customers/create", "customer"),
    ("admin::payment_schedule_due", "payment_schedules/due", "paymentSchedule"),
    ("admin::metaobject_created", "metaobjects/create", "metaobject"),
];

#[derive(Default)]
pub(crate) struct Start {
    pub trigger: Value,
    pub names: Names,
    /// A rule that the event must meet as well.
    pub only_if: Option<Value>,
    pub in_words: String,
    pub different: Vec<&'static str>,
}

pub(crate) fn carry(task: &Task, now: Option<DateTime<Utc>>) -> Carried<Start> {
    let start = match (task.own_name(), EVENTS.iter().find(|(name, ..)| *name == task.own_name())) {
        (_, Some((_, topic, record))) => event(task, topic, record)?,
        (SCHEDULE, _) => {
            task.has_only(&["recurrence"])?;
            let [recurrence]: [String; 1] = task.json("recurrence")?;
            let trigger = schedule::carry(&recurrence)?;
            let next = check(trigger.clone(), Vec::new())?.schedule().zip(now).and_then(|(it, now)| it.after(now));
            next.map_or(Ok(()), |next| schedule::refuse_a_later_start(&recurrence, next))?;
            Start { trigger, names: of_a_schedule(), ..Start::default() }
        }
        ("admin::product_status_updated", _) => {
            task.has_only(&[])?;
            let value = "{{ product.status }}";
            Start {
                trigger: json!({ "kind": "shopify_change", "records": "products", "change": "changes", "value": value }),
                names: with_records(["product"]).with("oldStatus", "event.before", Shape::Plain, None),
                different: vec!["A change that is undone before Reprise has looked at the product starts no run."],
                ..Start::default()
            }
        }
        _ => return Err("Reprise does not know this trigger of Flow's. Choose the one that matches it.".to_owned()),
    };
    Ok(Start { in_words: check(start.trigger.clone(), Vec::new())?.describe_triggers(), ..start })
}

/// It lacks its event or its times, so that it cannot be published as one that never starts.
pub(crate) fn to_be_chosen(task: &Task) -> Start {
    match task.own_name() {
        SCHEDULE => {
            let zone = task.json::<[String; 1]>("recurrence").ok().and_then(|[text]| schedule::time_zone_in(&text));
            let trigger = json!({ "kind": "schedule", "time_zone": zone.unwrap_or_else(|| "UTC".to_owned()) });
            Start { trigger, names: of_a_schedule(), ..Start::default() }
        }
        _ => {
            let names = with_records(NAMES.iter().map(|it| it.name).filter(|name| *name != "store"));
            Start { trigger: json!({ "kind": "shopify_webhook" }), names, ..Start::default() }
        }
    }
}

fn event(task: &Task, topic: &str, record: &'static str) -> Carried<Start> {
    let trigger = json!({ "kind": "shopify_webhook", "topic": topic });
    let mut start = Start { trigger, names: with_records([record]), ..Start::default() };
    task.has_only(if record == "metaobject" { &["type"] } else { &[] })?;
    if record == "metaobject" {
        start.only_if =
            Some(json!({ "left": "{{ event.type }}", "op": "==", "right": as_text(task.required("type")?) }));
    }
    if topic == "orders/risk_assessment_changed" {
        start.names = start.names.with("orderRiskLevel", "order.riskLevel", Shape::Plain, None);
        start.different.push("It starts for each assessment of an order. With a fraud app, an order can have several.");
    }
    if !can_be_polled(topic) {
        start.different.push("This event comes only by webhook. It never arrives in a shop that Reprise polls.");
    }
    Ok(start)
}

fn with_records(records: impl IntoIterator<Item = &'static str>) -> Names {
    let shop = Names::default().with("shop", "store", Shape::Store(Some("Shop")), None);
    records
        .into_iter()
        .fold(shop, |names, name| names.with(name, name, Shape::Store(Name::called(name).map(|name| name.kind)), None))
}

fn of_a_schedule() -> Names {
    let difference = "The scheduled time is in the schedule's time zone. Flow may give it in UTC.";
    with_records([]).with("scheduledAt", "event.scheduled_at", Shape::Plain, Some(difference))
}
