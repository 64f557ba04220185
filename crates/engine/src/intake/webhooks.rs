//! Webhooks from Shopify: which connected shop has signed one, and taking it in or listing it as refused.

use bytes::Bytes;
use reprise_journal::{Event, IntakeStore, Mark, NewEvent, Route};
use reprise_shopify::connection;

use super::feeds::mark_of;
use crate::base::event_json::{heading, parse};
use crate::base::{Base, Clock, LONGEST_SUBJECT, Metrics, Source, Vault, subject};
use crate::execute::Dispatcher;
use crate::prelude::*;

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

/// Only the list of deliveries tells the cause. The sender, who may be anyone, does not learn which shops are connected.
struct Unsigned {
    /// The shop under which it is listed.
    shop: String,
    cause: String,
}

/// Takes webhooks in.
pub struct Webhooks {
    store: IntakeStore,
    dispatcher: Arc<Dispatcher>,
    vault: Arc<Vault>,
    metrics: Arc<Metrics>,
    clock: Clock,
}

impl Webhooks {
    pub(crate) fn new(base: &Base, dispatcher: Arc<Dispatcher>) -> Self {
        let Base { journal, vault, metrics, clock, .. } = base.clone();
        Self { store: journal.intake, dispatcher, vault, metrics, clock }
    }

    /// Returns once the event and its runs are on disk. A second delivery is recorded and starts nothing.
    pub async fn deliver(&self, webhook: Webhook) -> Result<()> {
        self.vault.refresh().await?;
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
            Ok((event, mark)) => {
                self.dispatcher.take_in(NewEvent::delivered(event)?, webhook.id, Route::ByTopic(mark)).await
            }
            Err(refusal) => Err(self.refuse(&webhook, refusal).await),
        }
    }

    /// Lists a webhook as refused, so that someone can see why nothing ran for it. Returns the refusal.
    pub async fn refuse(&self, webhook: &Webhook, refusal: Error) -> Error {
        let claimed = |text: &str| words::shorten(text.trim(), LONGEST_SUBJECT);
        let parsed = (webhook.body.len() <= LARGEST_READ_UNSIGNED).then(|| parse(&webhook.body).ok()).flatten();
        let subject = subject(Some(&webhook.topic), &parsed.unwrap_or_default());
        let refused = Delivery {
            webhook_id: claimed(&webhook.id),
            shop: claimed(&webhook.shop),

            ..Delivery::refused(claimed(&webhook.topic), subject, refusal.to_string(), self.clock.now())
        };
        if let Err(error) = self.store.add_refusal(refused).await {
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
            check_shape(kind, named, &parsed)?;
        }
        let mark = mark_of(&shop, &topic, &parsed);
        let source = Source { shop: Some(shop), topic: Some(topic), received_at: self.clock.now() };
        Ok((source.event(&parsed, webhook.body.clone())?, mark))
    }

    pub fn count_webhook<T>(&self, answer: &Result<T>, took: Duration) {
        let outcome = match answer {
            Ok(_) => "accepted",
            Err(Error::Journal(_)) => "not_recorded",
            Err(_) => "refused",
        };
        self.metrics.webhook_answered(outcome, took);
    }

    /// `named` is the shop that the webhook names. Returns the name by which that is connected.
    async fn signer_of(&self, named: &str, webhook: &Webhook) -> Result<Result<String, Unsigned>> {
        let unlocked = self.vault.unlocked();
        let shops = || unlocked.connections.shops();
        let is_signer = |shop| connection::has_signed(shop, &webhook.body, &webhook.signature);
        let has_signed = |shop: &str| shops().any(|it| it.shop == shop && is_signer(it));
        if has_signed(named) {
            return Ok(Ok(named.to_owned()));
        }
        let connected = match shops().any(|it| it.shop == named) {
            true => Some(named.to_owned()),
            false => self.store.connected_name(named).await?.filter(|name| shops().any(|it| it.shop == *name)),
        };
        Ok(Err(match (connected, shops().find(|it| is_signer(it))) {
            (Some(shop), _) if has_signed(&shop) => return Ok(Ok(shop)),
            (Some(shop), _) => Unsigned {
                shop,
                cause: "The signature was made with none of the connection's keys. Check its client secret. A webhook \
                        that was made in the store's admin, under Settings, Notifications, needs the key shown there."
                    .to_owned(),
            },
            (None, Some(ShopifyConnection { shop, .. })) => Unsigned {
                shop: shop.clone(),
                cause: format!(
                    "It was signed with the key of {shop}, but comes from {named}, which is not connected. If that is \
                     the same store, test its connection, or give it that address."
                ),
            },
            (None, None) => Unsigned { shop: named.to_owned(), cause: "This shop is not connected.".to_owned() },
        }))
    }
}

/// Shopify signs the body and not the headers. So a signed body of another topic or shop, sent again under this one,
/// must not pass.
fn check_shape(kind: PrivacyKind, shop: &str, body: &Value) -> Result<()> {
    let has_customer = ["id", "email", "phone"].iter().any(|field| !body["customer"][field].is_null());
    let (fits, fields) = match kind {
        PrivacyKind::DataRequest => {
            (has_customer && body["orders_requested"].is_array(), "“customer” and “orders_requested”")
        }
        PrivacyKind::CustomerErasure => {
            (has_customer && body["orders_to_redact"].is_array(), "“customer” and “orders_to_redact”")
        }
        PrivacyKind::ShopErasure => (
            body.as_object().is_some_and(|fields| fields.len() == 2 && fields.contains_key("shop_id")),
            "“shop_id” and “shop_domain”, and nothing else",
        ),
    };
    if !fits {
        return Err(Error::Invalid(format!("This is not the privacy request that its topic says: that has {fields}.")));
    }
    if !body["shop_domain"].as_str().is_some_and(|named| named.eq_ignore_ascii_case(shop)) {
        return Err(Error::Invalid(format!("The “shop_domain” of this privacy request is not {shop}.")));
    }
    Ok(())
}
