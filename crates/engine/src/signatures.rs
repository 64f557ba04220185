//! Which connected shop has signed a webhook, or why none has.

use reprise_model::ShopifyConnection;
use reprise_shopify::connection;

use crate::{Engine, Result, Webhook};

/// Only Deliveries tells the cause. The sender, who may be anyone, does not learn which shops are connected.
pub(crate) struct Unsigned {
    /// The shop under which it is listed.
    pub shop: String,
    pub cause: String,
}

impl Engine {
    /// `named` is the shop that the webhook names. Returns the name by which that is connected.
    pub(crate) async fn signer_of(
        &self,
        named: &str,
        webhook: &Webhook,
    ) -> Result<std::result::Result<String, Unsigned>> {
        let unlocked = self.vault.unlocked();
        let shops = || unlocked.connections.shops();
        let is_signer = |shop| connection::has_signed(shop, &webhook.body, &webhook.signature);
        let has_signed = |shop: &str| shops().any(|it| it.shop == shop && is_signer(it));
        if has_signed(named) {
            return Ok(Ok(named.to_owned()));
        }
        let connected = match shops().any(|it| it.shop == named) {
            true => Some(named.to_owned()),
            false => self.journal.connected_name(named).await?.filter(|name| shops().any(|it| it.shop == *name)),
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
