//! Asks a shop which access scopes it has granted the app.

use reprise_model::{Failure, ShopifyConnection};
use serde_json::Map;

use super::{Document, Request, Shop, TEST_TIMEOUT};
use crate::World;

const QUERY: &str = include_str!("granted.graphql");

pub async fn granted_scopes(world: &World, connection: &ShopifyConnection) -> Result<Vec<String>, Failure> {
    let shop = Shop::new(connection)?;
    // A token may keep the scopes that it was granted with. So this check, and the steps after it, use a new one.
    let tokens = &world.shops.tokens;
    tokens.forget(&shop, &tokens.get(&world.http, &shop, TEST_TIMEOUT).await?).await;

    let document = Document::parse(QUERY).map_err(Failure::permanent)?;
    let request = Request::new(document, Map::new(), TEST_TIMEOUT);
    let data = shop.call(world, &request, &mut None).await?;
    let scopes = data["currentAppInstallation"]["accessScopes"].as_array();
    let scopes = scopes.ok_or_else(|| Failure::permanent("The answer lists no scopes."))?;
    Ok(scopes.iter().filter_map(|scope| scope["handle"].as_str()).map(str::to_owned).collect())
}
