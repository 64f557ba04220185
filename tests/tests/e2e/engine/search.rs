//! Finding runs.

use reprise_model::{Paging, Problem, RunFilter};
use reprise_tests::Reply;
use serde_json::json;

use crate::engine::scene::*;

async fn search(scene: &Scene, text: &str) -> Result<String, Problem> {
    let filter = RunFilter { q: Some(text.to_owned()), ..RunFilter::default() };
    let runs = scene.client.runs(&filter, &Paging::default()).await?.items;
    Ok(runs.iter().map(|run| run.subject.trim_start_matches("Order ")).collect::<Vec<_>>().join(" "))
}

#[tokio::test]
async fn a_run_is_found_by_what_people_know_of_it() {
    let scene = Scene::start().await;
    let refusal = Reply::from(422).body(json!({ "error": "Postcode is missing" }));
    scene.publish(json!([scene.post("crm", [429.into(), 200.into(), refusal])])).await;
    let order = json!({ "id": ORDER, "name": "#1042", "admin_graphql_api_id": format!("gid://shopify/Order/{ORDER}"),
                        "customer": { "id": 7001, "email": "Zoë.K@example.com" },
                        "line_items": [{ "sku": "POT-IRON/2", "variant_id": "5512", "grams": 10420 }] });
    let first = scene.finished(scene.begin(order).await).await.run.id;
    scene.finished(scene.begin(json!({ "id": ORDER + 1, "name": "#10420", "email": "k@example.com" })).await).await;

    let (id, link, gid) =
        (first.to_string(), format!("reprise://runs/{first}"), format!("gid://shopify/Order/{ORDER}"));
    for text in ["1042", " #1042 ", "order 1042", &ORDER.to_string(), &gid, "7001", "5512", &id, &link] {
        assert_eq!(search(&scene, text).await.unwrap(), "#1042", "{text}");
    }
    for text in ["zoe.k@EXAMPLE.com", "pot-iron/2", "POT-IR", "too many requests"] {
        assert_eq!(search(&scene, text).await.unwrap(), "#1042", "{text}");
    }
    assert_eq!(search(&scene, "postcode is miss").await.unwrap(), "#10420");
    assert_eq!(search(&scene, "example.com").await.unwrap(), "#10420 #1042");
}

#[tokio::test]
async fn a_run_is_found_while_it_waits_and_later_by_its_error() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 60), { "id": "stop", "kind": "fail_run", "message": "Sold out" }])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, reprise_model::RunStatus::Waiting).await;
    assert_eq!([search(&scene, "1042").await.unwrap(), search(&scene, "sold").await.unwrap()], ["#1042", ""]);
    scene.skip(60);
    scene.finished(run).await;
    assert_eq!(search(&scene, "1042 sold").await.unwrap(), "#1042");
}

#[tokio::test]
async fn whatever_is_typed_is_searched_as_text_or_gets_a_message() {
    let scene = Scene::start().await;
    scene.run(json!([]), order()).await;
    for text in ["1042 OR x", "NOT 7", "' OR 1=1 --", "words: 1042", "NEAR(1042 order)", "10*", "\"x", "a\0b", "٣", "Ⅷ"]
    {
        assert_eq!(search(&scene, text).await.unwrap(), "", "{text}");
    }
    assert_eq!(search(&scene, "\"1042\" (order) *").await.unwrap(), "#1042");
    for text in ["%", "\"\"", "* -", &"x".repeat(201)] {
        assert_refused(search(&scene, text).await, 422, "letter or digit");
    }
}

#[tokio::test]
async fn a_search_under_a_filter_finds_runs_that_were_indexed_before_and_after_they_ended() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 60), scene.post("crm", [200, 422, 200])])).await;
    for number in 1..=3 {
        let run = scene.begin(json!({ "name": format!("#{number}") })).await;
        scene.until_status(run, reprise_model::RunStatus::Waiting).await;
        if number < 3 {
            search(&scene, "order").await.unwrap();
        }
        scene.skip(60);
        scene.finished(run).await;
    }
    for (status, subjects) in
        [("succeeded", &["Order #3", "Order #1"][..]), ("failed", &["Order #2"]), ("waiting", &[])]
    {
        let filter = serde_json::from_value(json!({ "q": "order", "status": status })).unwrap();
        let runs = scene.client.runs(&filter, &Paging::default()).await.unwrap().items;
        assert_eq!(runs.iter().map(|run| &run.subject).collect::<Vec<_>>(), subjects);
        let bars = scene.client.chart(&filter).await.unwrap().bars;
        assert_eq!(bars.iter().map(|bar| bar.succeeded + bar.failed).sum::<u32>() as usize, subjects.len());
    }
}
