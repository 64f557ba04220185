//! What is asked of a shop to learn about the connection itself.

use reprise_steps::net::socket::{TEST_TIMEOUT, verdict};
use reprise_steps::{Connections, World};

use crate::client::{Document, Request, Shop};
use crate::feeds::{Admin, Noticed};
use crate::prelude::*;

const SCHEMA_TIMEOUT: Duration = Duration::from_secs(60);

/// Asks the shop for its name.
pub(super) async fn test(world: &World, connection: &ShopifyConnection) -> ConnectionTest {
    let outcome = async {
        let data = ask(world, &Shop::new(connection)?, include_str!("test.graphql"), TEST_TIMEOUT).await?;
        let name = data["shop"]["name"].as_str().ok_or_else(|| Failure::permanent("The answer names no shop."))?;
        Ok(format!("Connected to {name}."))
    };
    verdict(outcome.await)
}

pub async fn granted_scopes(world: &World, connection: &ShopifyConnection) -> Result<Vec<String>, Failure> {
    let shop = Shop::new(connection)?;
    // A token may keep the scopes that it was granted with. So this check, and the steps after it, use a new one.
    shop.forget_token(world, TEST_TIMEOUT).await?;
    let data = ask(world, &shop, include_str!("granted.graphql"), TEST_TIMEOUT).await?;
    let scopes = data["currentAppInstallation"]["accessScopes"].as_array();
    let scopes = scopes.ok_or_else(|| Failure::permanent("The answer lists no scopes."))?;
    Ok(scopes.iter().filter_map(|scope| scope["handle"].as_str()).map(str::to_owned).collect())
}

/// Reads an order and a customer, as far as the scopes allow, and adds what that shows to the test.
pub async fn try_reading(world: &World, shop: &ShopifyConnection, test: &mut ConnectionTest) -> Noticed {
    let (Ok(admin), Some(scopes)) = (Admin::new(world, shop), &test.scopes) else { return Noticed::default() };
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
    noticed
}

/// The answer to GraphQL's introspection query. With no connection named, any shop will do.
pub async fn introspect(world: &World, connections: &Connections, name: Option<&str>) -> Result<Value, Failure> {
    let shop = Shop::among(connections, name, connections.shops().next().map(|first| first.shop.as_str()))?;
    ask(world, &shop, include_str!("introspection.graphql"), SCHEMA_TIMEOUT).await
}

async fn ask(world: &World, shop: &Shop, query: &str, timeout: Duration) -> Result<Value, Failure> {
    let request = Request::new(Document::parse(query).map_err(Failure::permanent)?, Map::new(), timeout);
    shop.call(world, &request, &mut None).await
}
