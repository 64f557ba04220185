//! An order's page, and the report.

use reprise_model::*;
use reprise_practice::OrderChange;
use reprise_tests::until;
use serde_json::json;

use super::depot::*;
use crate::engine::scene::*;

async fn found(depot: &Depot, text: &str) -> Vec<RecordHeading> {
    depot.client.find_records(&RecordSearch { q: text.to_owned() }).await.unwrap().items
}

#[tokio::test]
async fn an_orders_page_tells_why_it_was_not_shipped() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot.go_down_and_hold(0..0).await;
    let event = depot.place(3).await;
    depot.until_run(3, |run| run.awaits == Some(Awaits::Outage)).await;
    depot.change(3, OrderChange::Cancel);
    depot.tell("refunds/create", "refund", &json!({ "id": 5, "order_id": event["id"] })).await;
    depot.come_back().await;

    for typed in
        ["1041", " #1041", "order #1041", &event["id"].to_string(), event["admin_graphql_api_id"].as_str().unwrap()]
    {
        let titles: Vec<_> = found(&depot, typed).await.into_iter().map(|it| it.title).collect();
        assert_eq!(titles, ["Order #1041"], "{typed}");
    }
    let [heading] = found(&depot, "1041").await.try_into().unwrap();
    assert_eq!(heading.admin_url.unwrap(), format!("https://admin.shopify.com/store/tests/orders/{}", event["id"]));
    let story = depot.client.record_story(&heading.key).await.unwrap();
    assert_eq!(story.summary, format!("“main” was not done. {} was down. The order was canceled.", depot.warehouse()));
    let lines: Vec<_> = story.lines.iter().map(|it| (it.happening.clone().unwrap(), it.outcome.as_str())).collect();
    let wanted = [
        ("Created".to_owned(), "Set aside: The order was canceled."),
        ("Refund created".to_owned(), "No workflow was on for this"),
        (format!("{} is back", depot.warehouse()), ""),
    ];
    assert_eq!(lines, wanted);
    assert_eq!(depot.client.record_standing(&heading.key).await.unwrap().standing.unwrap(), "Canceled in Shopify");
    assert_refused(depot.client.record_story("tests.myshopify.com:order:1").await, 404, "no event about this order");
    assert_refused(depot.client.record_story("1041").await, 422, "is named like");
}

#[tokio::test]
async fn erasing_a_customer_leaves_no_difference_or_name_behind() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), with(holding(), json!({ "alert": true }))).await;
    depot.go_down_and_hold(0..0).await;
    let event = depot.place(3).await;
    depot.change(3, OrderChange::Move);
    depot.come_back().await;
    let key = depot.run_for(3).await.record.unwrap();
    let has_the_street = async || {
        let told = json!([depot.client.record_story(&key).await.ok(), depot.alerts().await, depot.attention().await]);
        (told.to_string() + &String::from_utf8_lossy(&depot.journal_contents().await)).contains("Orchard Street")
    };
    assert!(has_the_street().await);

    let request =
        json!({ "shop_domain": reprise_tests::SHOP, "customer": event["customer"], "orders_to_redact": [event["id"]] });
    crate::engine::customers::erased(&depot, "customers/redact", &request).await;
    assert!(!has_the_street().await);
    assert_in_no_file(depot.data(), "Orchard Street");
    assert_eq!(found(&depot, "1041").await, []);
}

#[tokio::test]
async fn retention_takes_outages_and_missed_events_with_it() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), holding()).await;
    depot.go_down_and_hold(3..4).await;
    depot.come_back().await;
    depot.set_state(WorkflowState::Off).await;
    depot.place(4).await;
    depot.skip(91 * 86_400);
    for table in ["runs", "outages", "outage_chains", "missed", "turns", "destinations"] {
        until(table, async || (depot.count_rows(table).await == 0).then_some(())).await;
    }
}

#[tokio::test]
async fn the_report_counts_events_and_not_runs() {
    let depot = Depot::open().await;
    depot.publish_as("main", json!([depot.ship()]), json!({ "name": "=Ship" })).await;
    depot.crm.script("/ship", [201, 503, 201, 422, 422, 422, 201]);
    let mut runs = Vec::new();
    for order in 0..5 {
        runs.push(depot.place_and_finish(order).await);
    }
    depot.skip(600);
    depot.resume(&runs[2], json!({})).await.unwrap();
    depot.client.dismiss(&Dismiss { runs: Some(vec![runs[3].run.id]), ..Dismiss::default() }).await.unwrap();

    let Report { total, summary, .. } = depot.client.report(&ReportFilter::default()).await.unwrap();
    assert_eq!(summary, "3 of 5 events done, 2 after a retry. 1 set aside. 1 still open.");
    assert_eq!(total.longest_seconds_to_recover.map(|seconds| seconds as u32 / 200), Some(3));
    let period =
        ReportFilter { since: Some(runs[1].run.created_at), until: Some(runs[3].run.created_at), workflow: None };
    assert_eq!(depot.client.report(&period).await.unwrap().summary, "2 of 2 events done, 2 after a retry.");
    let file = depot.data().join("report.csv");
    depot.client.export_report(&ReportFilter::default(), &file).await.unwrap();
    assert_says(&std::fs::read_to_string(file).ok(), r#""'=Ship","5","1","2","1","1","#);
    let unknown = ReportFilter { workflow: Some("none".to_owned()), ..ReportFilter::default() };
    assert_refused(depot.client.report(&unknown).await, 404, "none");
}
