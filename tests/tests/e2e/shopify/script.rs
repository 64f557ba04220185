//! Liquid scripts.

use reprise_model::Applied::{Done, NotDone, Uncertain};
use reprise_model::Class::{NotExecuted, Permanent, Unknown};
use reprise_model::StepStatus;
use serde_json::{Value, json};

use crate::shopify::actions::on_order;
use crate::shopify::scene::{KETTLE, Scene, with};
use crate::shopify::shop::{Fault, throttled};

const READ: &str = "{% query found, id: event.admin_graphql_api_id %}
    query ($id: ID!) { order(id: $id) { name tags } }
    {% endquery %}";
const TAG: &str = "{% action 'add_tags', id: event.admin_graphql_api_id, tags: found.order.name %}";

fn script(parts: &[&str]) -> Value {
    json!({ "kind": "liquid_script", "script": parts.join("\n") })
}

#[tokio::test]
async fn it_reads_acts_and_prints() {
    let scene = Scene::start().await;
    let tried = scene
        .run(script(&[READ, TAG, READ, "{{ found.order.tags | join }} {{ action_result.changed }}{{ typo }}"]))
        .await;
    tried.assert(&[None], Some(Done));
    assert_eq!(tried.step.output["text"], "#1038 true");
    assert_eq!(tried.step.output["actions"][0]["action"], "add_tags");
    assert_eq!(tried.step.row.undefined, ["typo"]);
    let tagged = format!("Done: Add #1038 to the tags of order {}", scene.event["id"]);
    assert_eq!(tried.calls(), ["Read: Query order", &tagged, "Read: Query order"]);
}

#[tokio::test]
async fn the_same_action_twice_is_done_twice() {
    let scene = Scene::start().await;
    let add = format!("{{% action 'adjust_inventory', item: '{KETTLE}', change: 1 %}}");
    scene.run(script(&[&add, &add])).await.assert(&[None], Some(Done));
    assert_eq!(scene.stock("KETTLE-1L"), 16);
}

#[tokio::test]
async fn it_starts_over_until_an_action_has_gone_through() {
    let scene = Scene::start().await;
    scene.shop.will([throttled(), Fault::LosesAnswer, Fault::None, throttled()]);
    let tried = scene.run(script(&[READ, TAG])).await;
    tried.assert(&[Some(NotExecuted), Some(NotExecuted), Some(NotExecuted), None], Some(Done));

    scene.shop.will([Fault::GoesAway]);
    scene.run(script(&[READ, TAG])).await.assert(&[Some(NotExecuted); 4], Some(NotDone)).says("No connection");
    assert_eq!(scene.shop.changes(), 1);
}

#[tokio::test]
async fn an_action_that_changed_nothing_does_not_keep_it_from_starting_over() {
    let scene = Scene::start().await;
    scene.shop.will([Fault::None, throttled()]);
    let tried = scene.run(script(&["{% action 'reopen_order', id: event.id %}", READ, TAG])).await;
    tried.assert(&[Some(NotExecuted), None], Some(Done));
    assert_eq!(scene.shop.changes(), 1);
}

#[tokio::test]
async fn nothing_is_repeated_once_an_action_went_through_or_may_have() {
    let scene = Scene::start().await;
    let table = [
        (vec![Fault::LosesAnswer], "", Unknown, "broke"),
        (vec![Fault::None, throttled()], READ, Unknown, "throttled"),
        (vec![Fault::None, throttled()], TAG, Unknown, "throttled"),
        (vec![], "{% action 'close_order', id: 1 %}", Permanent, "The shop has no order 1"),
        (vec![], "{{ 1 | divided_by: 0 }}", Permanent, "line 5"),
        (vec![Fault::GoesAway], READ, Unknown, "No connection"),
    ];
    for ((faults, then, class, words), applied) in table.into_iter().zip(1..) {
        scene.shop.will([Fault::None].into_iter().chain(faults));
        scene.run(script(&[READ, TAG, then])).await.assert(&[Some(class)], Some(Uncertain)).says(words);
        assert_eq!(scene.shop.changes(), applied);
    }
}

#[tokio::test]
async fn a_mistake_before_any_action_leaves_nothing_in_doubt() {
    let scene = Scene::start().await;
    scene.run(script(&[TAG])).await.assert(&[Some(Permanent)], Some(NotDone)).says("“Tags”: it is blank (line 1");
}

#[tokio::test]
async fn one_that_only_reads_is_repeated_like_a_query() {
    let scene = Scene::start().await;
    scene.shop.will([Fault::LosesAnswer]);
    scene.run(script(&[READ])).await.assert(&[Some(Unknown), None], None);
}

#[tokio::test]
async fn a_preview_reads_and_shows_each_action() {
    let scene = Scene::start().await;
    let shown = scene.preview(script(&[READ, TAG, "{% action 'close_order', id: event.id %}"])).await.sent.unwrap();
    assert_eq!(shown.headline, "2 changes would be made");
    assert_eq!(shown.facts.last().unwrap().value, "Close order #1038");
    assert_eq!(scene.shop.changes(), 0);
}

#[tokio::test]
async fn a_hidden_write_or_a_mistyped_action_is_not_published() {
    let scene = Scene::start().await;
    for (source, words) in [
        ("{% query a %}mutation { orderClose { order { id } } }{% endquery %}", "may only read"),
        ("{% action 'refund' %}", "there is no action “refund”"),
        ("{% action 'add_tags', id: 1, tag: 'a' %}", "“tag” in the action “add_tags”"),
    ] {
        let refusal = scene.publish(script(&[source])).await.unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[tokio::test]
async fn the_lost_part_of_an_answer_is_not_sent_as_a_blank() {
    let scene = Scene::start().await;
    let query = format!("{{ order(id: {}) {{ tags }} }}", scene.order_id());
    let lookup = json!({ "step": { "kind": "shopify_graphql", "document": query }, "found": "{{ output.data.order.tags.first }}" });
    let tag = with(
        on_order("add_tags", json!({ "tags": "vip" })),
        json!({ "id": "tag", "once": { "action": "tag", "key": "{{ event.id }}", "lookup": lookup } }),
    );
    let note = script(&["{% action 'set_order_note', id: event.id, note: 'Tagged ' | append: steps.tag.id %}"]);
    scene.shop.will([Fault::LosesAnswer]);
    let run = scene.rig.run(json!([tag, with(note, json!({ "id": "note" }))]), scene.event.clone()).await;
    assert_eq!(run.row("tag").row.status, StepStatus::Succeeded);
    assert!(run.row("note").row.error.as_ref().unwrap().contains("“steps.tag.id” is not known"));
    assert_eq!(scene.order("note"), json!({ "note": null }));
}
