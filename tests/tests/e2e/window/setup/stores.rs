//! Connecting a store through the guide, and telling several stores apart.

use fantoccini::key::Key;
use reprise_model::{ConnectionSettings, PersonalField, Secret, ShopifyConnection};
use reprise_practice::{Plan, Store};
use reprise_tests::{CLIENT_SECRET, Rig, SHOP, admin_api, until};
use serde_json::json;

use crate::window::rig::shop::{DOMAIN, Shop, order, order_ids};

#[tokio::test]
async fn the_guide_names_a_wrong_secret_a_lacking_scope_and_withheld_data_and_the_first_order_arrives() {
    let store = Store::new(Plan::default());
    let address = admin_api(&store).await;
    store.grant_scopes(&["read_orders", "read_customers", "read_products"]);

    let shop = Shop::empty().await;
    let Shop { window, engine, .. } = &shop;
    window.browser.execute("location.hash = '/'", Vec::new()).await.unwrap();
    window.press("Connect my store").await;
    window.sees("write_orders, write_draft_orders").await;
    window.inspect("guide").await;
    let mut workflow = shop.workflow();
    workflow["steps"][0] =
        json!({ "id": "look", "title": "Look it up", "kind": "shopify_graphql", "document": "{ shop { name } }" });
    workflow["steps"][2] = json!({ "id": "tag", "title": "Tag the order", "kind": "action", "action": "add_tags",
                                   "fields": { "id": "{{ event.admin_graphql_api_id }}", "tags": "in-crm" } });
    engine.publish("orders", workflow.to_string()).await.unwrap();

    window.press("Enter the details").await;
    window.fill("Store address", DOMAIN).await;
    window.fill("Client id", Store::CLIENT_ID).await;
    window.press("Save").await;
    window.sees("Client secret: It is needed").await;
    window.inspect("guide-blank").await;
    window.type_keys(&Key::Escape).await;
    window.sees("Press Esc again to close, and lose what you typed.").await;
    window.inspect("dialog-escape").await;
    window.fill("Client secret", "mistyped").await;
    window.inspect("guide-details").await;
    window.press("More settings").await;
    window.fill("API address", &address).await;
    window.press("Save").await;
    window.sees("Check the client id and secret").await;
    window.inspect("guide-refused").await;

    window.press("Change the details").await;
    window.fill("Client secret", Store::CLIENT_SECRET).await;
    window.press("Test connection").await;
    window.sees("the app lacks write_orders (for “Send orders to the CRM”)").await;
    window.inspect("connection-scopes").await;
    window.press("Save").await;
    window.sees("write_orders for “Tag the order” in “Send orders to the CRM”").await;
    window.sees("Only the outermost fields").await;
    window.inspect("guide-lacking").await;

    store.grant_scopes(&["write_orders", "read_customers", "read_products"]);
    store.change_ways(|ways| ways.allows_customer_data = false);
    window.press("Check again").await;
    window.text_of("//*[@role='alert'][contains(., 'Switch on “Protected customer data”')]").await;
    assert!(!window.text_of("//main").await.contains("Your store is connected."));
    window.inspect("guide-withheld").await;

    store.change_ways(|ways| ways.allows_customer_data = true);
    window.press("Check again").await;
    window.sees("Your store is connected.").await;
    window.inspect("guide-connected").await;
    window.press("Go to Workflows").await;
    window.sees("Send orders to the CRM").await;

    shop.crm_answers([201]);
    until("the first poll", async || engine.feeds().await.unwrap().items[0].worked_at).await;
    store.place_order(0);
    window.press("Connections").await;
    window.press("Check now").await;
    window.press("Runs").await;
    window.text_of("//main//li[contains(., 'Order #1038')][contains(., 'Succeeded')]").await;

    store.change_ways(|ways| ways.withheld = vec![PersonalField::Email]);
    window.press("Connections").await;
    window.press("Check now").await;
    window.sees("withholds each customer's email").await;
    window.inspect("connections-withheld").await;
}

#[tokio::test]
async fn the_guide_changes_a_store_that_is_connected_and_refused_webhooks_need_attention() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    let address = admin_api(&Store::new(Plan::default())).await;
    for _ in 0..3 {
        let from = [("x-shopify-shop-domain".parse().unwrap(), DOMAIN.parse().unwrap())].into_iter().collect();
        Rig::delivery(shop.address, Store::CLIENT_SECRET, "refused", "{}").headers(from).send().await.unwrap();
    }
    window.press("Needs attention").await;
    window.sees("Its webhooks were refused 3 times").await;
    window.inspect("attention-refused").await;

    window.press("Open Connections").await;
    window.press("Connect a store").await;
    window.press("Connect another store").await;
    window.fill("Store address", "dropped").await;
    for _ in 0..2 {
        window.type_keys(&Key::Escape).await;
    }
    window.press("Connect another store").await;
    assert_eq!(window.value_of("Store address").await, "");
    window.fill("Store address", "Lantern-Goods").await;
    window.fill("Client id", Store::CLIENT_ID).await;
    window.fill("Client secret", Store::CLIENT_SECRET).await;
    window.sees("This store is connected already.").await;
    window.inspect("guide-twin").await;
    window.press("Change that one").await;
    window.press("More settings").await;
    window.fill("API address", &address).await;
    window.press("Save").await;
    window.sees("Your store is connected.").await;
    assert_eq!(Vec::from_iter(engine.connections().await.unwrap().items.into_iter().map(|it| it.name)), ["store"]);
    window.press("Needs attention").await;
    window.sees_heading("Nothing has run yet").await;
}

#[tokio::test]
async fn runs_are_filtered_and_retried_by_shop() {
    let shop = Shop::open(503).await;
    let Shop { window, engine, .. } = &shop;
    let client_secret = Some(Secret::new(CLIENT_SECRET));
    let second = ShopifyConnection { shop: SHOP.to_owned(), client_secret, ..ShopifyConnection::default() };
    engine.save_connection("second", &ConnectionSettings::Shopify(second)).await.unwrap();
    let ids = order_ids(3);
    shop.deliver(&order(ids[0])).await;
    for id in &ids[1..] {
        Rig::delivery(shop.address, CLIENT_SECRET, &id.to_string(), order(*id)).send().await.unwrap();
    }
    until("three failures", async || (engine.attention().await.unwrap().total == 3).then_some(())).await;
    window.text_of("//main//li[contains(., '#1001')][contains(., 'lantern-goods')]").await;
    window.inspect("runs-shops").await;

    window.press("Shop").await;
    window.press("tests").await;
    window.text_of("//figcaption/strong[. = '2 runs']").await;
    window.text_of("//main[contains(., '#1003')][not(contains(., '#1001'))]").await;
    window.inspect("runs-of-a-shop").await;
    shop.crm_answers([201]);
    window.press("Retry failed events").await;
    window.press("Retry 2").await;
    window.sees_heading("Finished: 2 succeeded").await;
    assert_eq!(shop.orders_in_crm(), ids[1..]);

    window.press("Workflows").await;
    window.open_row(&["Send orders to the CRM"]).await;
    window.press("More").await;
    window.press("Run now").await;
    window.choose("With this event", "A sample order").await;
    window.choose("For this shop", DOMAIN).await;
    window.inspect("run-now-shop").await;
    window.press("Run it").await;
    window.text_of("//*[@class='byline']/span[. = 'lantern-goods']").await;
}
