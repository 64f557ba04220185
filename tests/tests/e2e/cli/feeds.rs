//! Polling and searches from the command line, with two engines on one PostgreSQL.

use reprise_practice::{Plan, Store};
use reprise_tests::{Postgres, SHOP, admin_api, until};
use serde_json::json;

use crate::cli::crm::Crm;
use crate::cli::served::{Served, once_each};

#[tokio::test]
async fn two_engines_poll_each_order_once_and_a_search_runs_the_earlier_one() {
    let (postgres, crm, store) = (Postgres::start(), Crm::start(201).await, Store::new(Plan::default()));
    let address = admin_api(&store).await;
    store.place_order(0);
    store.skip(chrono::TimeDelta::hours(1));

    let (one, other) = tokio::join!(Served::start(Some(&postgres)), Served::start(Some(&postgres)));
    one.set_up(json!([crm.step("crm")]), json!({})).await;
    let shop = json!({ "kind": "shopify", "shop": SHOP, "api_url": address, "client_secret": Store::CLIENT_SECRET,
                       "access_token": Store::ACCESS_TOKEN, "events": "polling" });
    one.client().save_connection("shop", &serde_json::from_value(shop).unwrap()).await.unwrap();
    until("the first poll", async || other.client().feeds().await.unwrap().items[0].worked_at).await;
    other.ask("feeds list").await.expect(0, &["asks Shopify every minute for orders/create", "last worked"]);

    (1..=12).for_each(|earlier| drop(store.place_order(earlier)));
    let check = format!("feeds check {SHOP}");
    tokio::join!(one.ask(&check), other.ask(&check)).0.expect(0, &["Checking"]);
    one.all_are(12, reprise_model::RunStatus::Succeeded).await;
    other.ask("feeds check other.myshopify.com").await.expect(2, &["no connected shop"]);

    one.ask("jobs search orders name:1038 --workflow main --dry-run").await.expect(0, &["finds 1 order"]);
    one.ask("jobs search Orders name:1038 --workflow main").await.expect(0, &["1 succeeded"]);
    assert_eq!(once_each(crm.orders("crm")).len(), 13);
}
