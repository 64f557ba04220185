//! How each shop's events arrive.

use super::*;

/// For each shop: how its events arrive, when that last worked, and what is wrong.
#[operation(GET "/feeds", role = Viewer, reads(Feeds, Connections, Workflows, Runs, Time))]
async fn feeds(engine: &Engine) -> Result<Page<ShopFeed>> {
    engine.feeds().feeds().await.map(Page::whole)
}

/// Has the shop polled, or its subscriptions checked, without delay. The answer is from before that.
#[operation(POST "/feeds/{shop}/check", role = Support)]
async fn check_feed(engine: &Engine, shop: String) -> Result<ShopFeed> {
    engine.feeds().check_feed(&shop).await
}

/// Asks Shopify for an order of which no event has come, and says why none has.
#[operation(GET "/deliveries/missing", role = Viewer, reads())]
async fn missing_orders(engine: &Engine, #[query] search: OrderSearch) -> Result<Page<MissingOrder>> {
    engine.feeds().missing_orders(&search.q).await.map(Page::whole)
}
