//! What a step reads of its event, and whether that will be there and still be true.

use reprise_shopify::{Sample, actions};
use reprise_template::resolved_paths_read;

use super::*;

/// The outermost fields of an event that often change later.
const CHANGING: [&str; 20] = [
    "available",
    "cancel_reason",
    "cancelled_at",
    "closed_at",
    "completed_at",
    "current_subtotal_price",
    "current_total_price",
    "financial_status",
    "fulfillment_status",
    "fulfillments",
    "note",
    "refunds",
    "shipment_status",
    "shipping_address",
    "state",
    "status",
    "tags",
    "total_outstanding",
    "tracking_number",
    "variants",
];

/// An event like those that the trigger brings, if their fields are known.
pub(super) fn example_of(trigger: &Trigger, now: DateTime<Utc>) -> Option<Value> {
    match trigger {
        Trigger::ShopifyChange(change) => Some(change.example()),
        Trigger::ShopifyWebhook { topic, .. } => Sample::of(topic).map(|sample| sample.event),
        Trigger::Schedule(schedule) => {
            let mut event = schedule.event(now, now);
            event["by_hand"] = false.into();
            Some(event)
        }
        Trigger::Manual { .. } | Trigger::Webhook(_) => None,
    }
}

impl Examination<'_> {
    pub(super) fn check_event_fields(&mut self, field: &str, source: &str, standpoint: &Standpoint<'_>) {
        for path in resolved_paths_read(source) {
            let Some(within) = in_event(&path, standpoint) else { continue };
            let Some(&outermost) = within.first() else { continue };
            self.examined.event_paths.insert(within.iter().map(|&name| name.to_owned()).collect());
            if self.example.as_ref().is_some_and(|example| example.get(outermost).is_none()) {
                let message = format!("This trigger's event has no “{outermost}”, so it will be blank.");
                self.advise(field, message);
                continue;
            }
            self.check_polled_field(field, &path, &within);
            if standpoint.has_waited && self.topic().is_some() && CHANGING.contains(&outermost) {
                let message = format!(
                    "The event's “{outermost}” is as it was when the run began, and may have changed during the Wait. The \
                     store's own values are read afresh after a Wait, so choose it from those."
                );
                self.advise(field, message);
            }
        }
    }

    /// An action comes with the event's own id filled in, which may be that of something else.
    pub(super) fn check_subject(&mut self, step: &Value) {
        let refusal = || {
            let path = only_path(text(&step["fields"], "id")).filter(|path| path[0] == "event")?;
            let id = path[1..].iter().try_fold(self.example.as_ref()?, |value, name| value.get(name))?;
            let field = actions::find(text(step, "action")).ok()?.fields.iter().find(|field| field.name == "id")?;
            actions::check_value(field, id).err()
        };
        if let Some(why) = refusal() {
            self.advise("fields.id", format!("With this trigger's event it would fail: {why}"));
        }
    }

    pub(super) fn topic(&self) -> Option<&str> {
        self.workflow.as_ref()?.triggers().find_map(Trigger::webhook_topic)
    }
}

/// The path that a source is, if it is no more than that.
pub(super) fn only_path(source: &str) -> Option<Vec<&str>> {
    let is_one_value = !source.contains('|') && Template::parse(source.trim()).is_ok_and(|it| it.is_one_value());
    resolved_paths_read(source).into_iter().next().filter(|_| is_one_value)
}

/// The part of the event that a loop goes through, if its items are just that.
pub(super) fn looped_over<'a>(items: &'a str, standpoint: &Standpoint<'a>) -> Option<Vec<&'a str>> {
    in_event(&only_path(items)?, standpoint)
}

fn in_event<'a>(path: &[&'a str], standpoint: &Standpoint<'a>) -> Option<Vec<&'a str>> {
    match path {
        ["event", rest @ ..] => Some(rest.to_vec()),
        ["item", rest @ ..] => Some([standpoint.looped_over.as_deref()?, rest].concat()),
        _ => None,
    }
}
