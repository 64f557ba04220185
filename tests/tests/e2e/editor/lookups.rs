//! The editor's guards around once-only steps: the test of a lookup, and what a change would forget.

use reprise_model::{LookupTest, TestLookup};
use reprise_tests::{Destination, Reply, Rig};
use serde_json::{Value, json};

use crate::editor::file;

/// Each item is created once, and looked up by its SKU and by an earlier step's output.
fn steps(crm: &Destination, found: &str) -> Value {
    let lookup = json!({ "kind": "http_request", "url": crm.url("/find"), "query": { "sku": "{{ steps.tag.message }}{{ item }}" } });
    json!([
        { "id": "tag", "kind": "log", "message": "shop-" },
        { "id": "each", "kind": "repeat_for_each", "items": "{{ event.line_items }}", "steps": [{
            "id": "create", "kind": "http_request", "method": "POST", "url": crm.url("/create"),
            "once": {
                "action": "create", "key": "{{ item }}", "evidence": "{{ output.body.id }}",
                "lookup": { "step": lookup, "found": found }
            }
        }] }
    ])
}

async fn advice(rig: &Rig, file: String) -> Vec<String> {
    let findings = rig.client.check("main", file).await.unwrap().findings.into_iter();
    findings.filter(|it| it.step.is_some()).map(|it| format!("{}: {}", it.field, it.message)).collect()
}

#[tokio::test]
async fn a_lookup_is_warned_of_until_it_has_found_a_completed_operations_record() {
    let (rig, crm) = (Rig::start().await, Destination::start().await);
    crm.script("/create", ["rec-1", "rec-2"].map(|id| Reply::from(201).body(json!({ "id": id }))));
    let listing = || Reply::from(200).body(json!([{ "id": "rec-2", "sku": "B" }]));
    crm.script("/find", [listing()]);
    let test = async |found: &str| -> LookupTest {
        let test = TestLookup { file: file(steps(&crm, found)), step: "create".to_owned() };
        rig.client.test_lookup(&test).await.unwrap()
    };
    let (right, typo) = ("{{ output.body.first.id }}", "{{ output.body.frist.id }}");
    assert!(test(right).await.message.contains("nothing to test it on yet"));
    rig.run(steps(&crm, right), json!({ "line_items": ["A", "B"] })).await;

    assert!(test(typo).await.message.contains("its answer has no place for"));
    assert!(test("{{ output.body.first.sku }}").await.message.contains("the record that was made is “rec-2”"));
    let unfiltered = test(right).await;
    assert!(!unfiltered.passed && unfiltered.message.contains("a record that cannot exist"), "{unfiltered:?}");
    assert!(advice(&rig, file(steps(&crm, right))).await[0].starts_with("once.lookup: This lookup has not passed"));

    crm.script("/find", [Reply::from(200).body("[]")]);
    assert!(test(right).await.message.contains("It found nothing"));

    crm.script("/find", [listing(), Reply::from(200).body("[]")]);
    let passed = test(right).await;
    assert!(passed.passed && passed.sent.unwrap().headline.ends_with("/find?sku=shop-B"));
    assert_eq!(advice(&rig, file(steps(&crm, right))).await, [""; 0]);
    assert_eq!(advice(&rig, file(steps(&crm, typo))).await.len(), 1);
    assert_eq!(crm.hits("/create"), 2);
}

#[tokio::test]
async fn changing_the_action_or_the_key_says_how_much_would_be_forgotten() {
    let rig = Rig::start().await;
    let count = |id: &str, once: Value| json!({ "id": id, "kind": "key_value", "operation": "count_up", "key": "n", "once": once });
    let once = |action: &str, key: &str| json!({ "action": action, "key": key });
    rig.publish(json!([count("a", once("count", "{{ event.id }}")), count("b", once("re-count", "{{ event.id }}"))]))
        .await;
    for id in [1, 2, 3, 3] {
        rig.finished(rig.begin(json!({ "id": id })).await).await;
    }

    assert_eq!(advice(&rig, file(json!([count("a", once("count", "{{ event.id }}"))]))).await, [""; 0]);
    for (field, changed) in [
        ("once.action", once("tally", "{{ event.id }}")),
        ("once.key", once("count", "{{ event.name }}")),
        ("once", Value::Null),
    ] {
        let said = advice(&rig, file(json!([count("a", changed)]))).await.join("\n");
        assert!(said.starts_with(&format!("{field}: ")) && said.contains("forgets 3 completed operations"), "{said}");
    }
    let elsewhere = rig.client.check("copy", file(json!([count("a", once("count", "{{ event.id }}"))]))).await.unwrap();
    assert!(elsewhere.findings.iter().any(|it| it.message.contains("is also in “main”")), "{elsewhere:?}");
}
