//! A connection to a shop: its form, which settings can work, and whether a webhook is signed with its keys.

mod probes;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use reprise_model::form::{Control, FormField, choice, field, icons};
use reprise_model::{ConnectionTest, EventSource, Secret, ShopifyConnection};
use reprise_steps::{ConnectionGroup, ConnectionKind, FieldError, World, net};
use sha2::Sha256;

use crate::feeds::WEBHOOK_PATH;
pub use probes::{granted_scopes, introspect, try_reading};

pub struct ShopifyStore;

impl ConnectionKind for ShopifyStore {
    type Settings = ShopifyConnection;
    const NAME: &str = "shopify";
    const LABEL: &str = "Shopify store";
    const ICON: &str = icons::LuShoppingBag.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Shop;

    fn form() -> Vec<FormField> {
        let text = |name, label| field(name, label, Control::Text);
        let events = [
            ("polling", "Reprise asks every minute"),
            ("webhooks", "Webhooks, to a public address"),
            ("", "Webhooks that I set up myself"),
        ];
        let public_url = text("public_url", "This engine's public address").placeholder("https://reprise.example.com");
        let webhook_key = text("webhook_key", "The store's webhook key").secret().rare();
        let previous_secret = text("previous_client_secret", "Previous client secret").secret().rare();
        vec![
            text("shop", "Store address").required().address().placeholder("example.myshopify.com"),
            text("client_id", "Client id").hint("From the app's Settings."),
            text("client_secret", "Client secret").secret().hint("From the same page."),
            text("access_token", "Access token").secret().hint("If your app has one instead of a client id."),
            choice("events", "How events arrive", &events)
                .initial("polling")
                .hint("Asking works anywhere, also on a laptop."),
            public_url.required().when("events", &["webhooks"]),
            webhook_key.hint("For webhooks made in the store's admin, under Settings, Notifications."),
            previous_secret.hint("Also accepted while you change secrets."),
            text("api_version", "API version").rare(),
            text("api_url", "API address").rare().address().hint("Stands in for the store's own."),
        ]
    }

    fn check(shop: &mut ShopifyConnection) -> Result<(), FieldError> {
        let typed = shop.shop.trim().to_lowercase();
        // People also paste the address of a page of their admin.
        let address = typed.trim_start_matches("https://").trim_start_matches("http://");
        let domain =
            address.trim_start_matches("admin.shopify.com/store/").split(['/', '?']).next().unwrap_or_default();
        let handle = domain.strip_suffix(".myshopify.com").unwrap_or(domain);
        if handle.is_empty() || !handle.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
            return Err(FieldError::new(
                "shop",
                format!("“{typed}” is not a shop's address, such as example.myshopify.com"),
            ));
        }
        shop.shop = format!("{handle}.myshopify.com");
        for key in
            [&mut shop.client_secret, &mut shop.previous_client_secret, &mut shop.webhook_key, &mut shop.access_token]
        {
            *key = key.as_ref().map(|key| key.expose().trim()).filter(|key| !key.is_empty()).map(Secret::new);
        }
        if shop.client_secret.is_none() && shop.webhook_key.is_none() {
            return Err(FieldError::new("client_secret", "it is needed. Shopify shows it in the app's Settings"));
        }
        if let Some(address) = &shop.api_url {
            net::web_address(address).map_err(|message| FieldError::new("api_url", message))?;
        }
        check_events(shop)
    }

    async fn test(world: &World, shop: &ShopifyConnection) -> ConnectionTest {
        probes::test(world, shop).await
    }
}

fn check_events(shop: &mut ShopifyConnection) -> Result<(), FieldError> {
    let has_login = shop.access_token.is_some() || shop.client_id.as_ref().is_some_and(|id| !id.trim().is_empty());
    if shop.events.is_some() && !has_login {
        return Err(FieldError::new("events", "Reprise needs a client id or an access token to ask Shopify for them"));
    }
    if shop.events != Some(EventSource::Webhooks) {
        return Ok(());
    }
    let refuse = |message: &str| FieldError::new("public_url", message);
    let typed = shop.public_url.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
    let typed = typed.ok_or_else(|| refuse("webhooks need an address at which Shopify can reach this engine"))?;
    let address = net::web_address(typed).map_err(|message| refuse(&message))?;
    if address.scheme() != "https" && shop.api_url.is_none() {
        return Err(refuse("Shopify sends webhooks only to an address that begins with https://"));
    }
    let has_a_login = !address.username().is_empty() || address.password().is_some();
    if has_a_login || address.query().is_some() || address.fragment().is_some() {
        return Err(refuse("give just the engine's address, such as https://reprise.example.com"));
    }
    shop.public_url = Some(address.as_str().trim_end_matches('/').trim_end_matches(WEBHOOK_PATH).to_owned());
    Ok(())
}

/// Either client secret will do, as both are in use during a rotation.
pub fn has_signed(shop: &ShopifyConnection, body: &[u8], signature: &str) -> bool {
    let Ok(signature) = BASE64_STANDARD.decode(signature.trim()) else { return false };
    let signs = |key: &Secret| {
        Hmac::<Sha256>::new_from_slice(key.expose().trim().as_bytes())
            .is_ok_and(|mac| mac.chain_update(body).verify_slice(&signature).is_ok())
    };
    [&shop.client_secret, &shop.previous_client_secret, &shop.webhook_key].into_iter().flatten().any(signs)
}
