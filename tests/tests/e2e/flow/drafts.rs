//! The drafts that an import makes.

use reprise_model::{Role, SaveDraft, Severity};

use super::export::{CHARGE_WHEN_DUE, REWARD, TAG_PREORDERS};
use super::*;

#[tokio::test]
async fn an_unknown_step_shows_its_fields_and_blocks_every_way_of_publishing() {
    let moved = Moved::start().await;
    let ImportedFlow { workflow: id, report, .. } = moved.import(REWARD, false).await;
    assert_eq!(Vec::from_iter(report.needs_a_person.iter().map(|note| &*note.title)), ["Award loyalty points"]);
    let (client, text) = (&moved.rig.client, moved.rig.client.editing(&id).await.unwrap().drafts.remove(0).file);
    let mut file: Value = serde_json::from_str(&text).unwrap();
    let fields = &file["steps"][0]["then"][1]["fields"];
    assert_eq!(
        [&fields["points"], &fields["api_key"]],
        ["{{ order.totalPriceSet.shopMoney.amount | floor }}", "(left out)"]
    );

    assert_eq!(fields["customer_id"], "{{ order.customer.id }}");

    let errors =
        client.check(&id, text.clone()).await.unwrap().findings.into_iter().filter(|it| it.severity == Severity::Error);
    assert_eq!(Vec::from_iter(errors.map(|it| it.step)), [report.needs_a_person[0].step.clone()]);
    assert_says(&moved.publish_draft(&id).await.unwrap_err(), "could not be imported");
    assert_says(
        &client.publish(&id, text).await.unwrap_err().detail,
        "“Award loyalty points”: This could not be imported",
    );
    assert_eq!(client.workflows().await.unwrap().items, []);

    file["steps"][0]["then"].as_array_mut().unwrap().remove(1);
    client.publish(&id, file.to_string()).await.unwrap();
}

#[tokio::test]
async fn a_second_import_makes_no_second_draft_unless_it_is_asked_to() {
    let moved = Moved::start().await;
    let (one, other) = tokio::join!(moved.import(TAG_PREORDERS, false), moved.import(TAG_PREORDERS, false));
    assert_eq!((one.is_new != other.is_new, &one.workflow), (true, &other.workflow));

    let (client, id) = (&moved.rig.client, &one.workflow);
    let draft = client.editing(id).await.unwrap().drafts.remove(0);
    let (seen, file) =
        (SeenDraft { id: draft.id, revision: draft.revision }, draft.file.replace("Tag trade pre-orders", "Renamed"));
    client.save_draft(id, &SaveDraft { draft: Some(seen), base_version: 0, file, author: None }).await.unwrap();
    moved.publish_draft(id).await.unwrap();
    assert!(!moved.import(TAG_PREORDERS, false).await.is_new);

    let copies = [moved.import(TAG_PREORDERS, true).await, moved.import(TAG_PREORDERS, true).await];
    assert_eq!(copies.map(|it| it.report.name), ["Tag trade pre-orders", "Tag trade pre-orders (2)"]);
    for (name, tag) in [("Over > 100", "a"), ("Over < 100", "b"), ("注文", "a"), ("顧客", "b")] {
        assert!(moved.import(Export::on_orders().called(name).tag("tag", tag), false).await.is_new, "{name}");
    }
    assert_eq!(client.workflow_cards().await.unwrap().items.len(), 7);
}

#[tokio::test]
async fn an_editors_import_saves_no_secret() {
    let moved = Moved::start().await;
    let editor = crate::engine::access::client_for(&moved.rig, Role::Editor).await;
    let settings = json!({ "method": "GET", "url": "https://a.test", "headers": [["X-Api-Key", "typed-key-123"]] });
    let file = Export::on_orders().then("get", "flow::send_http", settings).to_string();
    let imported = editor.import_flow(&ImportFlow { file, as_copy: false }).await.unwrap();
    assert_notes(&imported.report.needs_a_person, "An admin has to add it");
    assert_says(&moved.publish_draft(&imported.workflow).await.unwrap_err(), "There is no secret");
}

#[tokio::test]
async fn an_event_that_would_never_come_needs_a_person() {
    let moved = Moved::start().await;
    moved.rig.connect("shop", moved.settings(json!({ "events": "polling" }))).await;
    assert_notes(&moved.import(CHARGE_WHEN_DUE, false).await.report.needs_a_person, "unless you switch to webhooks");
}
