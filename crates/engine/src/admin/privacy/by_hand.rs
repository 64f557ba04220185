//! Privacy requests that a person makes, as a shop that is polled gets none from Shopify.

use reprise_journal::{NewEvent, PackedEvent, Reach, Route};
use reprise_template::text_of;

use super::Privacy;
use super::person::{FEWEST_ID_DIGITS, Person};
use crate::base::{About, Source, blocking, event_json};
use crate::prelude::*;

const LONGEST_NAME: usize = 320;

impl Privacy {
    /// Shopify's own request names a customer's id, address, phone and orders. Here they are gathered from the history.
    pub async fn known_customer(&self, which: WhichCustomer) -> Result<KnownCustomer> {
        let mut known = KnownCustomer { shop: self.shop_meant(which.shop)?, ..named(&which.customer)? };
        // An address leads to an id and an id to every address, and either to orders that the other does not.
        known = match known.id {
            None => self.learn(known, |known, sign| known.id = sign.id.or(known.id.take())).await?,
            Some(_) => self.learn(known, add).await?,
        };
        known = self.learn(known, add).await?;
        known.orders.sort();
        known.orders.dedup();
        Ok(KnownCustomer { summary: summary(&known), ..known })
    }

    /// Goes through the shop's events that are theirs, oldest first.
    async fn learn(&self, mut known: KnownCustomer, note: fn(&mut KnownCustomer, Sign)) -> Result<KnownCustomer> {
        let reach = Reach { shop: known.shop.clone(), before: self.clock.now() };
        let kind = PrivacyKind::DataRequest;
        let (person, sought) = (Person::of(kind, &request_for(kind, &known))?, known.clone());
        let mut after = Uuid::nil();
        loop {
            let (page, person) = (self.store.events_within(&reach, after).await?, person.clone());
            let Some(last) = page.last() else { return Ok(known) };
            after = last.id;
            let signs = blocking(move || Ok(signs_in(&page, &person))).await?;
            signs.into_iter().filter(|sign| sign.is_of(&sought)).for_each(|sign| note(&mut known, sign));
        }
    }

    /// From here on it is like one that Shopify sent.
    pub async fn open_privacy_request(&self, kind: PrivacyKind, which: WhichCustomer) -> Result<PrivacyRequest> {
        let known = self.known_customer(which).await?;
        let (topic, what) = match kind {
            PrivacyKind::DataRequest => ("customers/data_request", "a copy"),
            _ => ("customers/redact", "the erasure"),
        };
        let body = request_for(kind, &known);
        let source =
            Source { shop: Some(known.shop.clone()), topic: Some(topic.to_owned()), received_at: self.clock.now() };
        let event = NewEvent::new(source.event(&body, body.to_string().into())?)?;
        let id = event.id;
        self.dispatcher.take_in(event, format!("by-hand-{id}"), Route::ByTopic(None)).await?;
        self.actor.audit(format!("Asked for {what} of the data of a customer of {}", known.shop), About::Nothing).await;
        self.privacy_request(id).await
    }

    fn shop_meant(&self, shop: Option<String>) -> Result<String> {
        match (shop.map(|shop| shop.trim().to_lowercase()), &self.vault.shops()[..]) {
            (Some(shop), shops) if shops.contains(&shop) => Ok(shop),
            (Some(shop), _) => Err(Error::Invalid(format!("The shop “{shop}” is not connected."))),
            (None, _) => self.vault.only_shop(),
        }
    }
}

fn named(typed: &str) -> Result<KnownCustomer> {
    let typed = typed.trim();
    let is_one_word =
        typed.len() <= LONGEST_NAME && !typed.contains(|it: char| it.is_whitespace() || ",;<>".contains(it));
    // It may be the end of a full id, or of the address of their page in Shopify's admin.
    let id = typed.rsplit('/').next().unwrap_or_default();
    let is_id = id.len() >= FEWEST_ID_DIGITS
        && id.contains(|it: char| it.is_ascii_digit())
        && id.chars().all(char::is_alphanumeric);
    match typed.split_once('@') {
        Some((name, host)) if is_one_word && !name.is_empty() && host.contains('.') => {
            Ok(KnownCustomer { emails: vec![typed.to_lowercase()], ..KnownCustomer::default() })
        }
        None if is_one_word && is_id => Ok(KnownCustomer { id: Some(id.to_owned()), ..KnownCustomer::default() }),
        _ => Err(Error::Invalid(format!(
            "“{}” is neither an email address nor a customer's id. The id ends the address of their page in Shopify.",
            words::shorten(typed, 80)
        ))),
    }
}

fn request_for(kind: PrivacyKind, known: &KnownCustomer) -> Value {
    let orders = if kind == PrivacyKind::DataRequest { "orders_requested" } else { "orders_to_redact" };
    let (email, others) = known.emails.split_at(known.emails.len().min(1));
    let customer = json!({ "id": known.id, "email": email.first(), "other_emails": others, "phone": known.phone });
    json!({ "shop_domain": known.shop, "customer": customer, orders: known.orders })
}

/// What one of Shopify's records says of its customer.
struct Sign {
    id: Option<String>,
    email: Option<String>,
    phone: Option<String>,
    order: Option<String>,
}

impl Sign {
    /// The ids in a row of a table are anybody's, so only a record with an id of Shopify's counts.
    fn of(event: &Value) -> Option<Self> {
        let text = |value: &Value| Some(text_of(value).trim().to_owned()).filter(|text| !text.is_empty());
        let kind = event["admin_graphql_api_id"].as_str()?.strip_prefix("gid://shopify/")?.split('/').next()?;
        let customer = if kind == "Customer" { event } else { &event["customer"] };
        let email = text(&customer["email"]).or_else(|| text(&event["email"]).filter(|_| kind == "Order"));
        Some(Self {
            id: text(&customer["id"]),
            email: email.map(|email| email.to_lowercase()),
            phone: text(&customer["phone"]),
            order: text(&event["id"]).filter(|_| kind == "Order"),
        })
    }

    /// An event may merely name them, as a gift to them does. An address may have been another customer's.
    fn is_of(&self, known: &KnownCustomer) -> bool {
        match (&self.id, &known.id) {
            (Some(id), Some(known)) => id == known,
            _ => self.email.as_ref().is_some_and(|email| known.emails.contains(email)),
        }
    }
}

fn signs_in(page: &[PackedEvent], person: &Person) -> Vec<Sign> {
    let bodies = page.iter().filter_map(|event| event.body().ok()).filter(|body| person.in_bytes(body));
    bodies.filter_map(|body| Sign::of(&event_json::parse(&body).ok()?)).collect()
}

fn add(known: &mut KnownCustomer, sign: Sign) {
    known.emails.extend(sign.email.filter(|email| !known.emails.contains(email)));
    known.phone = sign.phone.or(known.phone.take());
    known.orders.extend(sign.order);
}

fn summary(known: &KnownCustomer) -> String {
    let id = known.id.as_ref().map(|id| format!("customer {id}"));
    let names = known.emails.iter().cloned().chain(id).chain(known.phone.clone()).collect::<Vec<_>>().join(", ");
    match known.orders.len() {
        0 => format!("Reprise knows of no order of {names}."),
        orders => format!("Reprise knows of {} of {names}.", words::count(orders, "order", "orders")),
    }
}
