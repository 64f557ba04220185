//! The Shopify Admin API step.

use reprise_model::Applied::{Done, NotDone, Uncertain};
use reprise_model::Class::{NotExecuted, Permanent, Unknown};
use reprise_model::retry::WaitSource;
use serde_json::{Value, json};

use crate::shopify::scene::{KETTLE, Scene, WAREHOUSE, with};
use crate::shopify::shop::{Fault, internal_error, throttled};

const QUERY: &str = "query ($id: ID!) { order(id: $id) { name } }";
const TAG: &str = r#"mutation ($id: ID!) { tagsAdd(id: $id, tags: ["vip"]) { userErrors { field message } } }"#;

fn graphql(document: &str) -> Value {
    json!({ "kind": "shopify_graphql", "document": document, "variables": { "id": "{{ event.admin_graphql_api_id }}" } })
}

fn keyed(beside: &str) -> Value {
    let change = json!({ "inventoryItemId": KETTLE, "locationId": WAREHOUSE, "delta": 1, "changeFromQuantity": null });
    let document = format!(
        "mutation ($input: InventoryAdjustQuantitiesInput!, $idempotencyKey: String!) {{
           inventoryAdjustQuantities(input: $input) @idempotent(key: $idempotencyKey) {{ userErrors {{ message why: code }} }}
           {beside}
         }}"
    );
    let input = json!({ "name": "available", "reason": "correction", "changes": [change] });
    json!({ "kind": "shopify_graphql", "document": document, "variables": { "input": input } })
}

#[tokio::test]
async fn a_throttled_mutation_is_applied_once_after_the_named_wait() {
    let scene = Scene::start().await;
    scene.shop.will([throttled(), Fault::Status(429)]);
    let tried = scene.run(graphql(TAG)).await;
    tried.assert(&[Some(NotExecuted), Some(NotExecuted), None], Some(Done));
    let first = &tried.step.row.tries[0];
    assert_eq!((first.wait_seconds, first.wait_source), (Some(0.2), Some(WaitSource::OtherSide)));
    assert_eq!((scene.shop.changes(), scene.order("tags")), (1, json!({ "tags": ["vip"] })));
}

#[tokio::test]
async fn an_unreachable_shop_is_tried_again() {
    let scene = Scene::start().await;
    scene.shop.go_away().await;
    scene.run(graphql(TAG)).await.assert(&[Some(NotExecuted); 4], Some(NotDone));
    scene.run(graphql(QUERY)).await.assert(&[Some(NotExecuted); 4], None);
}

#[tokio::test]
async fn a_query_is_repeated_when_its_answer_is_missing() {
    let scene = Scene::start().await;
    for fault in [Fault::LosesAnswer, Fault::FailsAfter(502), Fault::FailsAfter(503), internal_error(), Fault::Stalls] {
        scene.shop.will([fault]);
        let tried = scene.run(with(graphql(QUERY), json!({ "timeout_seconds": 3 }))).await;
        tried.assert(&[Some(Unknown), None], None);
        assert_eq!(tried.step.output, json!({ "data": { "order": { "name": scene.event["name"] } } }));
    }
}

#[tokio::test]
async fn a_mutation_that_may_have_run_is_not_repeated() {
    let scene = Scene::start().await;
    let faults = [Fault::LosesAnswer, Fault::FailsAfter(500), Fault::FailsAfter(503), Fault::Stalls];
    for (fault, applied) in faults.into_iter().zip(1..) {
        scene.shop.will([fault]);
        scene.run(with(graphql(TAG), json!({ "timeout_seconds": 3 }))).await.assert(&[Some(Unknown)], Some(Uncertain));
        assert_eq!((scene.shop.requests().len(), scene.shop.changes()), (1, applied));
    }
}

#[tokio::test]
async fn errors_inside_a_200_say_whether_a_mutation_may_have_run() {
    let scene = Scene::start().await;
    let error = |code: &str, path: Value| json!([{ "message": "No", "path": path, "extensions": { "code": code } }]);
    let (empty, payload) = (json!({ "tagsAdd": null }), json!({ "tagsAdd": { "userErrors": [] } }));
    for (answer, class, applied) in [
        (json!({ "errors": error("INTERNAL_SERVER_ERROR", json!([])) }), Unknown, Uncertain),
        (json!({ "errors": error("THROTTLED", json!([])), "data": empty }), Unknown, Uncertain),
        (json!({ "errors": error("MAX_COST_EXCEEDED", json!([])) }), Permanent, NotDone),
        (json!({ "errors": "Not Found" }), Permanent, NotDone),
        (json!({ "errors": error("ACCESS_DENIED", json!(["tagsAdd"])), "data": empty }), Permanent, NotDone),
        (
            json!({ "errors": error("ACCESS_DENIED", json!(["tagsAdd", "node"])), "data": payload }),
            Permanent,
            Uncertain,
        ),
        (json!({ "errors": error("OTHER", json!(["tagsAdd"])), "data": empty }), Permanent, Uncertain),
        (json!({ "data": empty }), Unknown, Uncertain),
        (json!({ "errors": error("OTHER", json!([])), "data": null }), Permanent, Uncertain),
        (json!("a page"), Unknown, Uncertain),
        (json!({ "data": "x".repeat(11 << 20) }), Permanent, Uncertain),
    ] {
        scene.shop.will([Fault::Says(answer)]);
        scene.run(graphql(TAG)).await.assert(&[Some(class)], Some(applied));
    }
}

#[tokio::test]
async fn statuses_that_would_come_again_are_permanent() {
    let scene = Scene::start().await;
    for status in [400, 401, 402, 403, 404, 423, 430] {
        scene.shop.will([Fault::Status(status)]);
        scene.run(graphql(TAG)).await.assert(&[Some(Permanent)], Some(NotDone)).says(&status.to_string());
    }
}

#[tokio::test]
async fn user_errors_are_found_under_any_name() {
    let scene = Scene::start().await;
    let missing = r#""gid://shopify/Order/1""#;
    for document in [
        format!(r#"mutation {{ tagsAdd(id: {missing}, tags: ["a"]) {{ userErrors {{ message }} }} }}"#),
        format!(r#"mutation {{ a: tagsAdd(id: {missing}, tags: ["a"]) {{ b: userErrors {{ c: message }} }} }}"#),
        format!(
            "mutation {{ orderCancel(orderId: {missing}, reason: OTHER, restock: true) {{ orderCancelUserErrors {{ message }} }} }}"
        ),
        format!(
            "fragment Why on OrderClosePayload {{ problems: userErrors {{ message }} }}
             # query
             mutation {{ ... on Mutation {{ orderClose(input: {{ id: {missing} }}) {{ ...Why }} }} }}"
        ),
    ] {
        let tried = scene.run(graphql(&document)).await;
        tried.assert(&[Some(Permanent)], Some(NotDone)).says("Shopify refused: Order does not exist.");
    }
    assert_eq!(scene.shop.changes(), 0);
}

#[tokio::test]
async fn a_field_that_is_only_called_user_errors_is_no_refusal() {
    let scene = Scene::start().await;
    let document = r#"mutation ($id: ID!) {
        metafieldsSet(metafields: [{ ownerId: $id, key: "a", type: "json", value: "1" }]) { userErrors: metafields { id } } }"#;
    scene.run(graphql(document)).await.assert(&[None], Some(Done));
}

#[tokio::test]
async fn a_refusal_of_the_second_mutation_leaves_the_first_applied() {
    let scene = Scene::start().await;
    let document = r#"mutation ($id: ID!) {
        first: tagsAdd(id: $id, tags: ["a"]) { userErrors { message } }
        second: tagsAdd(id: "gid://shopify/Order/1", tags: ["b"]) { userErrors { message } } }"#;
    scene.run(graphql(document)).await.assert(&[Some(Permanent)], Some(Uncertain)).says("first may have changed");
    assert_eq!(scene.shop.changes(), 1);
}

#[tokio::test]
async fn a_keyed_mutation_is_repeated_and_applied_once() {
    let scene = Scene::start().await;
    let busy = json!([{ "message": "Wait", "why": "IDEMPOTENCY_CONCURRENT_REQUEST" }]);
    let busy = Fault::Says(json!({ "data": { "inventoryAdjustQuantities": { "userErrors": busy } } }));
    scene.shop.will([Fault::LosesAnswer, busy, Fault::FailsAfter(502)]);
    scene.run(keyed("")).await.assert(&[Some(Unknown), Some(Unknown), Some(Unknown), None], Some(Done));
    assert_eq!((scene.shop.requests().len(), scene.stock("KETTLE-1L")), (4, 15));

    scene.run(keyed("")).await.assert(&[None], Some(Done));
    assert_eq!(scene.stock("KETTLE-1L"), 16, "another run has a key of its own");
}

#[tokio::test]
async fn one_field_without_a_key_keeps_a_mutation_from_being_repeated() {
    let scene = Scene::start().await;
    scene.shop.will([Fault::LosesAnswer]);
    let step = keyed(&format!("orderClose(input: {{ id: {} }}) {{ userErrors {{ message }} }}", scene.order_id()));
    scene.run(step).await.assert(&[Some(Unknown)], Some(Uncertain));
    assert_eq!(scene.shop.changes(), 2);
}

#[tokio::test]
async fn a_key_on_a_mutation_that_shopify_keeps_none_for_does_not_make_it_repeatable() {
    let scene = Scene::start().await;
    scene.shop.will([Fault::Says(json!("a page"))]);
    let document = r#"mutation { orderCreate(order: {}) @idempotent(key: "a") { userErrors { message } } }"#;
    scene
        .run(json!({ "kind": "shopify_graphql", "document": document }))
        .await
        .assert(&[Some(Unknown)], Some(Uncertain));
}

#[tokio::test]
async fn a_key_that_shopify_calls_spent_answers_its_review() {
    let scene = Scene::start().await;
    let client = &scene.rig.client;
    let reviews = async || client.reviews(&Default::default(), &Default::default()).await.unwrap().items.len();
    let errors = json!([{ "message": "It failed", "why": "IDEMPOTENCY_PREVIOUS_ATTEMPT_FAILED" }]);
    let spent = Fault::Says(json!({ "data": { "inventoryAdjustQuantities": { "userErrors": errors } } }));
    scene.shop.will([Fault::Says(json!("a page")), spent]);
    let step = with(keyed(""), json!({ "id": "add", "if_it_fails": { "retry": false } }));
    let mut run = scene.rig.run(json!([step]), scene.event.clone()).await.run;
    for open in [1, 0] {
        assert_eq!((reviews().await, scene.stock("KETTLE-1L")), (open, 14));
        run = scene.rig.finished(client.resume(run.id, &Default::default(), None).await.unwrap().id).await.run;
    }
    assert_eq!((reviews().await, scene.stock("KETTLE-1L")), (0, 15));
}

#[tokio::test]
async fn a_query_whose_search_was_misread_fails() {
    let scene = Scene::start().await;
    let warnings = json!([{ "warnings": [{ "field": "tga", "message": "Invalid search field for this query." }] }]);
    scene.shop.will([Fault::Says(json!({ "data": { "order": {} }, "extensions": { "search": warnings } }))]);
    scene.run(graphql(QUERY)).await.assert(&[Some(Permanent)], None).says("At “tga”");
}

#[tokio::test]
async fn a_preview_runs_a_query_and_only_shows_a_mutation() {
    let scene = Scene::start().await;
    assert_eq!(scene.preview(graphql(QUERY)).await.output["data"]["order"]["name"], scene.event["name"]);
    let shown = scene.preview(graphql(TAG)).await.sent.unwrap();
    assert_eq!(shown.headline, "Mutation tagsAdd");
    assert!(shown.body.unwrap().contains(&scene.event["id"].to_string()));
    assert_eq!((scene.shop.requests().len(), scene.shop.changes()), (1, 0));
}

#[tokio::test]
async fn a_document_is_checked_when_it_is_published() {
    let scene = Scene::start().await;
    for (document, words) in [
        ("{ shop {\n name ", "line 2"),
        ("query A { shop { name } } mutation B { orderClose { order { id } } }", "one query or mutation, not 2"),
        (r#"{ order(id: "{{ event.id }}") { name } }"#, "Liquid is not filled in"),
        ("mutation { ...Missing }", "no fragment named Missing"),
        (&"{ a ".repeat(5000), "cannot be read"),
    ] {
        let refusal = scene.publish(graphql(document)).await.unwrap_err();
        assert!(refusal.contains(words) && refusal.contains("document"), "{refusal}");
    }
    let is_of_lost_answers = |warning: &String| warning.contains("no protection against a lost answer");
    for (document, words) in [
        ("mutation { orderClose { order { id } } }", "orderClose selects no userErrors"),
        ("mutation { refundCreate { userErrors { message } } }", "requires a key for refundCreate"),
        (r#"mutation { refundCreate @idempotent(key: "a") { userErrors { message } } }"#, "same idempotency key"),
        (r#"mutation { tagsAdd @idempotent(key: $k) { userErrors { message } } }"#, "does not make it safe"),
        (
            "mutation { a: refundCreate @idempotent(key: $k) { ...E } b: refundCreate @idempotent(key: $k) { ...E } }
             fragment E on RefundCreatePayload { userErrors { message } }",
            "share an idempotency key",
        ),
    ] {
        let warnings = scene.publish(graphql(document)).await.unwrap();
        assert!(warnings[0].contains(words) && warnings[1..].iter().all(is_of_lost_answers), "{warnings:?}");
    }
    assert!(scene.publish(graphql(TAG)).await.unwrap().iter().all(is_of_lost_answers));
}

#[tokio::test]
async fn a_lookup_does_not_forget_the_first_of_two_mutations() {
    let scene = Scene::start().await;
    let both = r#"mutation ($id: ID!) {
        first: tagsAdd(id: $id, tags: ["vip"]) { userErrors { message } }
        second: tagsAdd(id: "gid://shopify/Order/1", tags: ["gifted"]) { userErrors { message } }
    }"#;
    let find = graphql("query ($id: ID!) { order(id: $id) { cancelledAt } }");
    let lookup = json!({ "step": find, "found": "{{ output.data.order.cancelledAt }}", "settle_seconds": 1 });
    let once = json!({ "once": { "action": "gift", "key": "{{ event.id }}", "lookup": lookup } });
    scene.run(with(graphql(both), once.clone())).await.assert(&[Some(Permanent)], Some(Uncertain));
    scene.rig.clock.skip(std::time::Duration::from_secs(60));
    scene.run(with(graphql(both), once)).await.assert(&[], Some(Uncertain)).says("Part of it went through");
}
