//! What is asked of a shop beside its events: what it withholds, its permanent name and its time zone.

use std::time::Duration;

use reprise_model::{ConnectionTest, ShopifyConnection};
use reprise_shopify::connection;
use reprise_shopify::feeds::Noticed;

use crate::{Engine, Result};

/// A person is waiting for the editor to open.
const PATIENCE_FOR_A_ZONE: Duration = Duration::from_secs(5);

impl Engine {
    /// Adds to the test what reading the shop's records shows.
    pub(crate) async fn try_reading(&self, shop: &ShopifyConnection, test: &mut ConnectionTest) -> Result<()> {
        let noticed = connection::try_reading(&self.world, shop, test).await;
        if let Some(other) = self.note_permanent_name(&shop.shop, &noticed).await? {
            test.warnings
                .push(format!("This store is connected already, as {other}. Twice over, its events run twice."));
        }
        Ok(())
    }

    /// A connection keeps the name that it was given, as once-only keys hold it. So the permanent one is kept beside
    /// it. Returns the other name by which the same store is connected, if it is.
    pub(crate) async fn note_permanent_name(&self, connected: &str, noticed: &Noticed) -> Result<Option<String>> {
        let Some(permanent) = &noticed.permanent_name else { return Ok(None) };
        let (known, shops) = (self.journal.connected_name(permanent).await?, self.shops());
        let other = known.iter().chain([permanent]).find(|name| *name != connected && shops.contains(name));
        if other.is_none() && permanent != connected && known.as_deref() != Some(connected) {
            self.journal.save_connected_name(permanent, connected).await?;
        }
        Ok(other.cloned())
    }

    /// That of the first shop or, if it does not say, of this computer.
    pub(crate) async fn time_zone(&self) -> String {
        let of_shop =
            async { Some(self.admin_of(self.shops().first()?).ok()?.facts().await.ok()?.zone.name().to_owned()) };
        let of_shop = tokio::time::timeout(PATIENCE_FOR_A_ZONE, of_shop).await.ok().flatten();
        of_shop.or_else(|| iana_time_zone::get_timezone().ok()).unwrap_or_else(|| "UTC".to_owned())
    }
}
