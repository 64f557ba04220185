//! Sends webhooks to the engine as Shopify does: over HTTP, signed.

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::prelude::*;

pub(crate) const SHOP: &str = "practice-shop.myshopify.com";

/// The value of `X-Shopify-Hmac-Sha256`.
pub fn sign(secret: &str, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
    BASE64_STANDARD.encode(mac.chain_update(body).finalize().into_bytes())
}

/// Sending the same one twice is a duplicate delivery.
pub(crate) struct Webhook {
    pub(crate) id: String,
    topic: &'static str,
    body: String,
}

impl Webhook {
    pub(crate) fn new(topic: &'static str, body: &Value) -> Self {
        Self { id: Uuid::new_v4().to_string(), topic, body: body.to_string() }
    }
}

pub(crate) struct Sender {
    pub(crate) http: reqwest::Client,
    url: String,
    pub(crate) secret: String,
}

impl Sender {
    /// Nothing of a practice shop leaves this machine.
    pub(crate) fn new(url: String, secret: String) -> anyhow::Result<Self> {
        ensure!(reprise_client::is_on_this_machine(&url.parse()?), "{url} is not on this machine.");
        Ok(Self { http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?, url, secret })
    }

    /// Another address of the same engine.
    pub(crate) fn address_of(&self, path: &str) -> String {
        format!("{}{path}", self.url.trim_end_matches("/webhooks/shopify"))
    }

    pub(crate) async fn send(&self, webhook: &Webhook) -> anyhow::Result<()> {
        let request = self
            .http
            .post(&self.url)
            .header("Content-Type", "application/json")
            .header("X-Shopify-Topic", webhook.topic)
            .header("X-Shopify-Shop-Domain", SHOP)
            .header("X-Shopify-API-Version", "2026-10")
            .header("X-Shopify-Webhook-Id", &webhook.id)
            .header("X-Shopify-Hmac-Sha256", sign(&self.secret, webhook.body.as_bytes()))
            .body(webhook.body.clone());
        let status = request.send().await.context("The practice order did not reach the engine")?.status();
        ensure!(status.is_success(), "The engine answered {status} to the practice order.");
        Ok(())
    }
}
