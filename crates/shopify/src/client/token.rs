//! Access tokens. One that is got with a client id and secret lasts a day, and is renewed before it ends.

use std::collections::HashMap;
use std::time::SystemTime;

use http::StatusCode;
use parking_lot::Mutex;
use reprise_steps::MASK;
use reprise_steps::net::{Http, Reach};
use serde::Deserialize;
use url::Url;

use super::shop::{Login, Shop};
use crate::prelude::*;

const USUAL_LIFE: Duration = Duration::from_secs(86_399);
const RENEWED_AFTER: f64 = 0.9;

pub struct Token {
    pub text: String,
    /// It was granted for an earlier call, so a new one may work where this one is refused.
    pub may_be_outdated: bool,
}

impl Token {
    /// A granted token is no saved secret, so nothing later would know to mask it.
    pub fn hide_in(&self, body: &str) -> String {
        if self.text.len() < 8 { body.to_owned() } else { body.replace(&self.text, MASK) }
    }
}

/// Its times are the calendar's, which goes on while a laptop sleeps.
struct Grant {
    text: String,
    secret: Secret,
    renew_at: SystemTime,
    ends_at: SystemTime,
}

/// Held while a token is fetched, so that a burst of calls fetches one.
type Slot = Arc<tokio::sync::Mutex<Option<Grant>>>;

#[derive(Default)]
pub struct Tokens(Mutex<HashMap<(Url, String), Slot>>);

impl Tokens {
    pub async fn get(&self, http: &Http, shop: &Shop, timeout: Duration) -> Result<Token, Failure> {
        let (id, secret) = match &shop.login {
            Login::AccessToken(token) => return Ok(Token { text: token.expose().to_owned(), may_be_outdated: false }),
            Login::Client { id, secret } => (id, secret),
        };
        let slot = self.slot(shop);
        let mut slot = tokio::time::timeout(timeout, slot.lock()).await.map_err(|_| {
            Failure::not_executed(format!("Shopify gave no access token within {}", words::duration(timeout)))
        })?;
        let kept_until = |end: fn(&Grant) -> SystemTime| {
            let grant = slot.as_ref().filter(|grant| grant.secret == *secret && SystemTime::now() < end(grant))?;
            Some(Token { text: grant.text.clone(), may_be_outdated: true })
        };
        if let Some(token) = kept_until(|grant| grant.renew_at) {
            return Ok(token);
        }
        match fetch(http, shop, id, secret, timeout).await {
            Ok(grant) => Ok(Token { text: slot.insert(grant).text.clone(), may_be_outdated: false }),
            Err(failure) => kept_until(|grant| grant.ends_at).ok_or_else(|| without_a_token(failure)),
        }
    }

    pub async fn forget(&self, shop: &Shop, refused: &Token) {
        self.slot(shop).lock().await.take_if(|grant| grant.text == refused.text);
    }

    fn slot(&self, shop: &Shop) -> Slot {
        self.0.lock().entry(shop.account()).or_default().clone()
    }
}

async fn fetch(http: &Http, shop: &Shop, id: &str, secret: &Secret, timeout: Duration) -> Result<Grant, Failure> {
    #[derive(Deserialize)]
    struct Granted {
        access_token: String,
        expires_in: Option<u32>,
    }

    let asked_at = SystemTime::now();
    let mut answer = http.send(&shop.token_request(id, secret), Reach::SavedConnection, timeout).await?;
    let body = answer.read(limits::MEGABYTE).await;
    if !answer.status().is_success() {
        let body = body.unwrap_or_default();
        return Err(with_advice(answer.failure(&body), answer.status(), &body));
    }
    let granted: Granted =
        serde_json::from_str(&body?).map_err(|_| Failure::unknown("its answer could not be read"))?;
    let life = granted.expires_in.map_or(USUAL_LIFE, |seconds| Duration::from_secs(seconds.into()));
    Ok(Grant {
        text: granted.access_token,
        secret: secret.clone(),
        renew_at: asked_at + life.mul_f64(RENEWED_AFTER),
        ends_at: asked_at + life,
    })
}

/// Shopify gives its reason as JSON or in a web page.
fn with_advice(refusal: Failure, status: StatusCode, body: &str) -> Failure {
    let message = if body.contains("shop_not_permitted") {
        "the app and the store belong to different organisations (shop_not_permitted). Make the app again, in the Dev \
         Dashboard of the organisation that owns the store"
    } else if body.contains("app_not_installed") {
        "the app is not installed in this store (app_not_installed). In the Dev Dashboard, open the app and press \
         “Install app”. An app that was made in the store's own admin needs its access token here instead"
    } else if refusal.class == Class::Permanent {
        let what = if status == StatusCode::NOT_FOUND { "the store's address" } else { "the client id and secret" };
        &format!("{} Check {what} under Connections", words::sentence(&refusal.message))
    } else {
        return refusal;
    };
    Failure::permanent(message)
}

/// However asking for a token went wrong, the call that needed it was never sent.
fn without_a_token(failure: Failure) -> Failure {
    let message = words::sentence(&format!("Shopify gave no access token: {}", failure.message));
    match failure.class {
        Class::Permanent => Failure::permanent(message),
        Class::NotExecuted | Class::Unknown => Failure::not_executed(message).with_named_wait(failure.named_wait),
    }
}
