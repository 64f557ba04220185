//! How events come in: by a signed webhook, or by hand.

use bytes::Bytes;
use chrono::{DateTime, Utc};
use reprise_journal::{Event, Mark, NewEvent, NewRun};
use reprise_model::{Delivery, DeliveryOutcome, OriginKind, PrivacyKind, Run, StartRun, limits, words};
use reprise_template::text_of;
use reprise_workflow::Workflow;
use serde_json::Value;
use serde_json::value::RawValue;
use uuid::Uuid;

use crate::event_json::{heading, parse};
use crate::signatures::Unsigned;
use crate::{Engine, Error, Result, feeds, privacy};

const LONGEST_SUBJECT: usize = 120;
const LONGEST_HEADER: usize = 255;
const LARGEST_READ_UNSIGNED: usize = 256 * 1024;

/// A delivery from Shopify. A header that was missing is empty.
pub struct Webhook {
    pub shop: String,
    pub topic: String,
    pub id: String,
    pub signature: String,
    pub body: Bytes,
}

/// Where events come from, for those that bring no headers to say so.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub shop: Option<String>,
    pub topic: Option<String>,
    pub received_at: DateTime<Utc>,
}

impl Source {
    /// An event that comes of another one, and so is as old as that.
    pub fn derived(from: &Event, topic: Option<String>, parsed: &Value, body: Bytes) -> Result<Event> {
        let event = Self { shop: from.shop.clone(), topic, received_at: from.received_at }.event(parsed, body)?;
        Ok(Event { next_serial: from.next_serial, ..event })
    }

    pub fn event(&self, parsed: &Value, body: Bytes) -> Result<Event> {
        if body.len() > limits::EVENT_BYTES {
            return Err(Error::TooLarge("The event is larger than the limit of 10 MB.".to_owned()));
        }
        let Self { shop, topic, received_at } = self.clone();
        Ok(Event { subject: subject(topic.as_deref(), parsed), shop, topic, received_at, next_serial: None, body })
    }
}

impl Engine {
    /// Returns once the event and its runs are on disk. A second delivery is recorded and starts nothing.
    pub async fn deliver(&self, webhook: Webhook) -> Result<()> {
        self.refresh_connections().await?;
        let named = words::shorten(&webhook.shop.trim().to_lowercase(), LONGEST_SUBJECT);
        let shop = match self.signer_of(&named, &webhook).await? {
            Ok(shop) => shop,
            Err(Unsigned { shop, cause }) => {
                self.refuse(&Webhook { shop, ..webhook }, Error::Unauthorized(cause)).await;
                let answer = "This shop is not connected, or the signature was not made with its client secret.";
                return Err(Error::Unauthorized(answer.to_owned()));
            }
        };
        match self.event_of_webhook(shop, &named, &webhook) {
            Ok((event, mark)) => Ok(self.journal.deliver(NewEvent::new(event)?, webhook.id, mark).await?),
            Err(refusal) => Err(self.refuse(&webhook, refusal).await),
        }
    }

    /// Lists a webhook as refused, so that someone can see why nothing ran for it. Returns the refusal.
    pub async fn refuse(&self, webhook: &Webhook, refusal: Error) -> Error {
        let claimed = |text: &str| words::shorten(text.trim(), LONGEST_SUBJECT);
        let parsed = (webhook.body.len() <= LARGEST_READ_UNSIGNED).then(|| parse(&webhook.body).ok()).flatten();
        let refused = Delivery {
            id: Uuid::now_v7(),
            webhook_id: claimed(&webhook.id),
            shop: claimed(&webhook.shop),
            topic: claimed(&webhook.topic),
            subject: subject(Some(&webhook.topic), &parsed.unwrap_or_default()),
            received_at: self.clock.now(),
            outcome: DeliveryOutcome::Refused,
            refusal: Some(refusal.to_string()),
            duplicate: false,
            runs: Vec::new(),
        };
        if let Err(error) = self.journal.add_refusal(refused).await {
            tracing::error!(%error, "a refused webhook could not be listed");
        }
        refusal
    }

    fn event_of_webhook(&self, shop: String, named: &str, webhook: &Webhook) -> Result<(Event, Option<Mark>)> {
        for (header, value) in [("X-Shopify-Topic", &webhook.topic), ("X-Shopify-Webhook-Id", &webhook.id)] {
            if value.trim().is_empty() {
                return Err(Error::Invalid(format!("The header {header} is missing.")));
            }
            if value.len() > LONGEST_HEADER {
                return Err(Error::Invalid(format!("The header {header} is longer than {LONGEST_HEADER} characters.")));
            }
        }
        let topic = webhook.topic.trim().to_lowercase();
        let privacy_kind = PrivacyKind::of_topic(&topic);
        let parsed = if privacy_kind.is_some() { parse(&webhook.body) } else { heading(&webhook.body) }?;
        if let Some(kind) = privacy_kind {
            privacy::check_shape(kind, named, &parsed)?;
        }
        let mark = feeds::mark_of(&shop, &topic, &parsed);
        let source = Source { shop: Some(shop), topic: Some(topic), received_at: self.clock.now() };
        Ok((source.event(&parsed, webhook.body.clone())?, mark))
    }

    pub async fn start_run(&self, workflow: &str, start: StartRun) -> Result<Run> {
        let event = self.given_event(workflow, &self.latest(workflow).await?.workflow, start).await?;
        let run = NewRun::new(workflow.to_owned(), OriginKind::Manual, event.received_at);
        let id = run.id;
        self.journal.start(NewEvent::new(event)?, NewRun { by: self.actor(), ..run }).await?;
        Ok(self.audited("Started a run for", self.run(id).await?).await)
    }

    pub(crate) async fn given_event(&self, id: &str, workflow: &Workflow, start: StartRun) -> Result<Event> {
        let (mut parsed, mut body) = read_given(start.event)?;
        if let Some(event) =
            workflow.trigger.schedule().and_then(|schedule| schedule.by_hand(&parsed, self.clock.now()))
        {
            (body, parsed) = (event.to_string().into(), event);
        }
        self.source_by_hand(id, workflow, start.shop).await?.event(&parsed, body)
    }

    /// A workflow that webhooks lead to reads `shop`, so by hand it is taken to mean the connected one. Once-only keys
    /// do not rely on this: their shop is settled where they are made.
    pub(crate) async fn source_by_hand(&self, id: &str, workflow: &Workflow, shop: Option<String>) -> Result<Source> {
        let mut shops = self.shops();
        let topic = workflow.trigger.topic().map(str::to_owned);
        let shop = match shop.map(|shop| shop.trim().to_lowercase()) {
            Some(shop) if shops.contains(&shop) => Some(shop),
            Some(shop) => return Err(Error::Invalid(format!("The shop “{shop}” is not connected."))),
            None if topic.is_none() && !self.is_reached_by_webhooks(id).await? => None,
            None if shops.len() <= 1 => shops.pop(),
            None if workflow.index().values().all(|located| located.step.once().is_none()) => None,
            None => {
                return Err(Error::Invalid(format!(
                    "Name the shop that this is for, as what is done only once is remembered by shop. Connected are {}.",
                    words::list(&shops)
                )));
            }
        };
        Ok(Source { shop, topic, received_at: self.clock.now() })
    }

    /// Whether a workflow that webhooks start goes on to start this one, itself or through others.
    async fn is_reached_by_webhooks(&self, id: &str) -> Result<bool> {
        let mut unreached = Vec::new();
        for (other, number) in self.journal.latest_versions().await? {
            unreached.push(self.version(&other, number).await?);
        }
        let mut reached: Vec<_> =
            unreached.extract_if(.., |version| version.workflow.trigger.topic().is_some()).collect();
        while let Some(version) = reached.pop() {
            let started = version.workflow.workflows_started();
            if started.contains(&id) {
                return Ok(true);
            }
            reached.extend(unreached.extract_if(.., |other| started.contains(&other.id.as_str())));
        }
        Ok(false)
    }
}

pub(crate) fn read_given(event: Box<RawValue>) -> Result<(Value, Bytes)> {
    let body = Bytes::from(String::from(Box::<str>::from(event)));
    let parsed = parse(&body)?;
    check_given(&parsed).map_err(|fault| Error::Invalid(format!("The event cannot be used: {fault}")))?;
    Ok((parsed, body))
}

/// An event that a person brings may have been through a spreadsheet or a script that rounds ids.
pub(crate) fn check_given(event: &Value) -> std::result::Result<(), String> {
    if event.is_object() {
        reprise_items::check_ids(event)
    } else {
        Err("an event is one JSON object, in { }.".to_owned())
    }
}

/// What an event is about, as a merchant would name it: "Order #1042".
fn subject(topic: Option<&str>, event: &Value) -> String {
    let field = |name: &str| Some(text_of(&event[name])).filter(|text| !text.trim().is_empty());
    let first_of = |names: &[&str]| names.iter().find_map(|name| field(name));
    let named = |what: &str, names: &[&str]| first_of(names).map(|name| format!("{what} {name}"));
    let privacy_kind = topic.and_then(PrivacyKind::of_topic);
    let resource = topic.and_then(|topic| topic.split('/').next());
    let subject = match resource {
        _ if privacy_kind.is_some() => privacy_kind.map(|kind| privacy::subject(kind, event)),
        Some("orders") => named("Order", &["name", "order_number", "id"]),
        Some("draft_orders") => named("Draft order", &["name", "id"]),
        Some("customers") => named("Customer", &["email", "last_name", "id"]),
        Some(dotted) if dotted.starts_with("customer.") => first_of(&["customerId", "customer_id"])
            .map(|id| format!("Customer {}", id.rsplit('/').next().unwrap_or_default())),
        Some("products") => named("Product", &["title", "id"]),
        Some("refunds") => named("Refund of order", &["order_id"]),
        Some("fulfillments") => named("Fulfilment", &["name", "id"]),
        Some("inventory_levels") => named("Inventory item", &["inventory_item_id"]),
        _ if field("name").is_some_and(|name| name.starts_with('#')) => named("Order", &["name"]),
        _ => None,
    };
    let subject = subject.or_else(|| first_of(&["name", "title", "email", "sku"])).or_else(|| named("Event", &["id"]));
    words::shorten(subject.as_deref().unwrap_or("Event"), LONGEST_SUBJECT)
}
