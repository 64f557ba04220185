//! Access tokens. One that is got with a client id and secret lasts a day.

use http::StatusCode;
use reprise_steps::World;
use reprise_steps::auth::{Granted, Token, Tokens};
use reprise_steps::net::Reach;
use serde::Deserialize;

use super::shop::{Login, Shop};
use crate::prelude::*;

const USUAL_LIFE: Duration = Duration::from_secs(86_399);

impl Shop {
    pub(super) async fn token(&self, world: &World, timeout: Duration) -> Result<Token, Failure> {
        let (id, secret) = match &self.login {
            Login::AccessToken(token) => return Ok(Token::fixed(token.expose())),
            Login::Client { id, secret } => (id, secret),
        };
        let (address, _) = self.account();
        let fetch = fetch(world, self, id, secret, timeout);
        world.shared::<Tokens>().get(&[address.as_str(), id, secret.expose()], "Shopify", timeout, fetch).await
    }
}

async fn fetch(world: &World, shop: &Shop, id: &str, secret: &Secret, timeout: Duration) -> Result<Granted, Failure> {
    #[derive(Deserialize)]
    struct Answer {
        access_token: String,
        expires_in: Option<u32>,
    }

    let mut answer = world.http.send(&shop.token_request(id, secret), Reach::SavedConnection, timeout).await?;
    let body = answer.read(limits::MEGABYTE).await;
    if !answer.status().is_success() {
        let body = body.unwrap_or_default();
        return Err(with_advice(answer.failure(&body), answer.status(), &body));
    }
    let Answer { access_token, expires_in } =
        serde_json::from_str(&body?).map_err(|_| Failure::unknown("its answer could not be read"))?;
    Ok(Granted {
        text: access_token,
        life: expires_in.map_or(USUAL_LIFE, |seconds| Duration::from_secs(seconds.into())),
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
