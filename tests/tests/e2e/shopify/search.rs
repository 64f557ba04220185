//! Manual executions over a Shopify search.

use reprise_model::{ItemsSearch, JobStatus, Paging, RecordKind};
use reprise_tests::until;
use serde_json::json;

use crate::shopify::fed::{Fed, created};
use crate::shopify::shop::Fault;

/// Of its 30 orders, the first 23 are gifts.
async fn with_gifts() -> Fed {
    let fed = Fed::with_workflows_on(&["orders/create"]).await;
    fed.connect(json!({})).await;
    let orders: Vec<_> = (0..30).map(|earlier| fed.shop.store.place_order(earlier)).collect();
    orders[..23].iter().for_each(|order| fed.tag(order, "gift"));
    fed
}

fn search(records: RecordKind, query: &str) -> ItemsSearch {
    ItemsSearch { workflow: "orders-create".to_owned(), records, query: query.to_owned(), shop: None, batch_size: None }
}

#[tokio::test]
async fn each_record_that_is_found_gets_one_run() {
    let (fed, gifts) = (with_gifts().await, search(RecordKind::Orders, "tag:gift"));
    let look = fed.rig.client.look_at_search(&gifts).await.unwrap();
    assert_eq!((look.total, look.first.len(), fed.handled().await.len()), (23, 5, 0));
    let job = fed.rig.client.start_job_from_search(&gifts, Some("pressed")).await.unwrap();
    assert_eq!(fed.rig.client.start_job_from_search(&gifts, Some("pressed")).await.unwrap().id, job.id);
    let status = async || fed.rig.client.job(job.id).await.unwrap().status;
    until("the job", async || (status().await == JobStatus::Finished).then_some(())).await;
    assert_eq!(fed.handled().await, created(0..23));
    assert_eq!(fed.crm.records()[0]["event"]["tags"], "gift");
}

#[tokio::test]
async fn a_search_that_is_wrong_misread_or_broken_off_starts_nothing() {
    let fed = with_gifts().await;
    let everything = json!({ "page": { "nodes": [], "pageInfo": { "hasNextPage": false } } });
    let warnings = json!([{ "warnings": [{ "field": "tga", "message": "Invalid search field for this query." }] }]);
    let misread = Fault::Says(json!({ "data": everything, "extensions": { "search": warnings } }));
    let broken = [Fault::None, Fault::None, Fault::None, Fault::Status(403)];
    for (asked, faults, words) in [
        (search(RecordKind::Customers, ""), Vec::new(), "written for orders/create"),
        (search(RecordKind::Orders, "tag:none"), Vec::new(), "nothing to run"),
        (search(RecordKind::Orders, &"x".repeat(2_001)), Vec::new(), "2,000 characters"),
        (search(RecordKind::Orders, "tga:gift"), vec![Fault::None, misread], "At “tga”: Invalid search field"),
        (search(RecordKind::Orders, "tag:gift"), broken.to_vec(), "access scopes"),
    ] {
        fed.shop.will(faults);
        let refusal = fed.rig.client.start_job_from_search(&asked, None).await.unwrap_err();
        assert!(refusal.detail.contains(words), "{refusal:?}");
    }
    assert!(fed.rig.client.jobs(&Paging::default()).await.unwrap().items.is_empty());
}
