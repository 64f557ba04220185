//! Shopify's Admin API: one request per call, with a valid token, at a pace that the shop can take.

mod bucket;
mod cancellation;
mod document;
mod reply;
mod shop;
mod token;
mod withheld;

use std::collections::{BTreeSet, HashMap};

use http::StatusCode;

use parking_lot::Mutex;
use reprise_steps::net::{Reach, Response};
use reprise_steps::{Received, World};
use serde::de::DeserializeOwned;
use url::Url;

use bucket::Bucket;
pub(crate) use document::{CANCELLATION, JOB, takes_a_key};
pub use document::{Document, KEY_VARIABLE};
use reply::Reply;
use reprise_steps::auth::Token;
pub use shop::Shop;

use crate::prelude::*;

/// What is known about every shop that was called.
#[derive(Default)]
struct Shops {
    /// Shopify keeps one bucket for each app and shop.
    buckets: Mutex<HashMap<(Url, String), Arc<Bucket>>>,
}

pub struct Request {
    pub document: Document,
    pub variables: Map<String, Value>,
    pub timeout: Duration,
    /// Whether another try would read the object afresh, so that "it has changed" is worth trying again.
    pub reads_afresh: bool,
    /// Whether an answer will do in which personal fields are null because Shopify withholds them.
    pub takes_withheld_fields: bool,
}

impl Request {
    pub fn new(document: Document, variables: Map<String, Value>, timeout: Duration) -> Self {
        Self { document, variables, timeout, reads_afresh: false, takes_withheld_fields: false }
    }

    /// The document and its variables, for a person.
    pub fn text(&self) -> String {
        let document = self.document.source().trim();
        if self.variables.is_empty() {
            return document.to_owned();
        }
        format!("{document}\n\n{:#}", Value::Object(self.variables.clone()))
    }
}

/// The answer to a request in which everything worked.
pub struct Answered {
    pub data: Value,
    /// By Shopify's clock.
    pub date: Option<DateTime<Utc>>,
    pub withheld: BTreeSet<PersonalField>,
    /// Set when Shopify no longer has the API version that was asked for.
    pub version_warning: Option<String>,
}

impl Shop {
    /// Sends the request once, and returns the answer's `data`.
    pub async fn call(&self, world: &World, request: &Request, received: &mut Received) -> Result<Value, Failure> {
        let mut data = self.exchange(world, request, received).await?.data;
        self.follow_cancellations(world, request, &mut data).await.map(|()| data)
    }

    pub async fn exchange(
        &self,
        world: &World,
        request: &Request,
        received: &mut Received,
    ) -> Result<Answered, Failure> {
        let (answer, reply) =
            self.post_and_read(world, request, received, limits::RESPONSE_BYTES, Reply::read, Reply::cost).await?;
        let mut reply = reply.ok_or_else(unreadable)?;

        let withheld = if request.takes_withheld_fields { reply.take_withheld() } else { BTreeSet::new() };
        let version_warning = self.version_warning(&answer);
        // Shopify is up if it can say that it did nothing. Its throttling is the bucket's business.
        let is_up =
            |failure: Failure| if failure.class == Class::Unknown { failure } else { failure.of_this_request() };
        Ok(Answered { date: answer.date(), withheld, version_warning, data: reply.judge(request).map_err(is_up)? })
    }

    /// For an answer that is too large to take apart as plain JSON, or of which a part will do. Its errors are not looked at.
    pub(crate) async fn read_as<T: DeserializeOwned>(
        &self,
        world: &World,
        request: &Request,
        limit: usize,
    ) -> Result<T, Failure> {
        let read = |body: &str| serde_json::from_str(body).ok();
        self.post_and_read(world, request, &mut None, limit, read, |_| None).await?.1.ok_or_else(unreadable)
    }

    async fn post_and_read<T>(
        &self,
        world: &World,
        request: &Request,
        received: &mut Received,
        limit: usize,
        read: impl FnOnce(&str) -> Option<T>,
        cost_of: impl FnOnce(&T) -> Option<bucket::Cost>,
    ) -> Result<(Response, Option<T>), Failure> {
        let shops = world.shared::<Shops>();
        let token = self.token(world, request.timeout).await?;
        let body = json!({ "query": request.document.source(), "variables": request.variables });
        let post = self.graphql_request(&token.text, &body)?;
        let bucket = shops.buckets.lock().entry(self.account()).or_default().clone();
        let ticket = bucket.admit(&request.document).await.map_err(Failure::of_this_request)?;

        let mut answer = world.http.send(&post, Reach::SavedConnection, request.timeout).await?;
        *received = Some(exhibit(&answer, "", None));
        let body = answer.read(limit).await.map(|body| token.hide_in(&body));
        let reply = body.as_deref().ok().and_then(read);
        let cost = reply.as_ref().and_then(cost_of);
        ticket.settle(cost);
        *received = Some(exhibit(&answer, body.as_deref().unwrap_or_default(), cost));

        if !answer.status().is_success() {
            if answer.status() == StatusCode::UNAUTHORIZED {
                token.forget().await;
            }
            let failure = refusal(&answer, &body.unwrap_or_default(), &token);
            let refill = cost.filter(|_| failure.class == Class::NotExecuted).and_then(bucket::Cost::refill_time);
            let named_wait = failure.named_wait.max(refill);
            return Err(failure.with_named_wait(named_wait));
        }
        body.map_err(|failure| failure.after_applying(Extent::Maybe))?;
        Ok((answer, reply))
    }

    /// So that the next call gets a new one.
    pub async fn forget_token(&self, world: &World, timeout: Duration) -> Result<(), Failure> {
        self.token(world, timeout).await?.forget().await;
        Ok(())
    }

    fn version_warning(&self, answer: &Response) -> Option<String> {
        let (asked, used) = (&self.version, answer.headers().get("x-shopify-api-version")?.to_str().ok()?);
        (used != asked).then(|| {
            format!(
                "Shopify no longer has API version {asked}, and answers as {used}, in which fields may differ. Update \
                 Reprise, or set a newer API version on the connection, and preview your workflows."
            )
        })
    }
}

fn unreadable() -> Failure {
    Failure::unknown("Shopify's answer could not be read: it is not GraphQL")
}

/// The failure that a status outside 2xx stands for.
fn refusal(answer: &Response, body: &str, token: &Token) -> Failure {
    let failure = answer.failure(body);
    let stated = failure.message.trim_end_matches('.');
    let permanent = |advice: &str| Failure::permanent(format!("{stated}. {advice}"));
    match answer.status().as_u16() {
        401 if token.may_be_outdated => {
            Failure::not_executed(format!("{stated}. The access token was withdrawn, so the next try gets a new one."))
                .of_this_request()
        }
        401 => permanent("Shopify does not accept this connection's login. It may have been changed or revoked."),
        402 => permanent("The shop is frozen until its bill is paid."),
        403 => permanent(
            "The app is not allowed to do this. Check its access scopes, and any list of allowed IP addresses that it has.",
        ),
        404 => permanent("Check the shop's address and the API version under Connections."),
        423 => permanent("The shop is locked."),
        status @ 300..=399 => {
            let address = answer.location().map_or_else(|| "another address".to_owned(), String::from);
            let moved = permanent(&format!("It points to {address}, where the access token is not sent."));
            if matches!(status, 307 | 308) { moved } else { moved.after_applying(Extent::Maybe) }
        }
        // Shopify does not promise that nothing ran before a 503.
        500..=599 => failure.after_applying(Extent::Maybe),
        _ => failure,
    }
}

fn exhibit(answer: &Response, body: &str, cost: Option<bucket::Cost>) -> Exhibit {
    let mut exhibit = answer.exhibit(body);
    exhibit.facts.retain(|fact| fact.label.starts_with("x-shopify-api-") || is_worth_showing(&fact.label));
    match cost {
        Some(cost) => exhibit.fact("Cost", cost.to_string()),
        None => exhibit,
    }
}

fn is_worth_showing(header: &str) -> bool {
    matches!(header, "x-request-id" | "retry-after" | "location")
}
