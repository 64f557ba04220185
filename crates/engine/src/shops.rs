//! What is asked of a shop beside its events: what it withholds, its permanent name and its time zone.

use std::time::Duration;

use reprise_model::{Class, ConnectionTest, RecordKind, ShopifyConnection, words};
use reprise_steps::feeds::{Admin, Noticed};
use reprise_steps::scopes::Need;

use crate::{Engine, Result};

/// A person is waiting for the editor to open.
const PATIENCE_FOR_A_ZONE: Duration = Duration::from_secs(5);

impl Engine {
    /// Reads an order and a customer, as far as the scopes allow, and adds what that shows to the test.
    pub(crate) async fn try_reading(&self, shop: &ShopifyConnection, test: &mut ConnectionTest) -> Result<()> {
        let (Ok(admin), Some(scopes)) = (Admin::new(&self.world, shop), &test.scopes) else { return Ok(()) };
        admin.facts().await.ok();
        let mut are_empty = Vec::new();
        for (kind, scope) in [(RecordKind::Orders, &["read_orders"]), (RecordKind::Customers, &["read_customers"])] {
            if Need::AnyOf(scope).lacking(&scopes.granted).is_some() || !test.problems.is_empty() {
                continue;
            }
            match admin.try_reading(kind).await {
                Ok(has_any) => are_empty.push(!has_any),
                Err(failure) => {
                    let list = if failure.class == Class::Permanent { &mut test.problems } else { &mut test.warnings };
                    list.push(format!(
                        "The store's {} cannot be read. {}",
                        kind.plural(),
                        words::sentence(&failure.message)
                    ));
                }
            }
        }
        let noticed = admin.noticed();
        test.warnings.extend(noticed.warnings());
        if !are_empty.is_empty() && !are_empty.contains(&false) {
            test.warnings.push(
                "The store has no order or customer yet, so it cannot be told whether Shopify withholds names, email \
                 addresses, phone numbers or addresses. Test again once it has."
                    .to_owned(),
            );
        }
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
