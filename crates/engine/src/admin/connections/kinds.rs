//! Hands a connection's settings to the code of their kind.

use reprise_model::{ConnectionSettings, ConnectionTest};
use reprise_steps::{FieldError, World, connections};

/// Tidies settings as people type them, and refuses those that cannot work.
pub(crate) fn check(settings: &mut ConnectionSettings) -> Result<(), FieldError> {
    match settings {
        ConnectionSettings::Shopify(shop) => reprise_shopify::connection::check(shop),
        other => connections::check(other),
    }
}

/// Reaches the other side with these settings, changing nothing there.
pub(crate) async fn test(world: &World, settings: &ConnectionSettings) -> ConnectionTest {
    match settings {
        ConnectionSettings::Shopify(shop) => reprise_shopify::connection::test(world, shop).await,
        other => connections::test(world, other).await,
    }
}
