//! Key-value store.

use std::time::Duration;

use crate::transfers::*;

fn step(operation: &str, fields: Value) -> Value {
    with(&json!({ "kind": "key_value", "operation": operation, "key": "order {{ event.id }}" }), fields)
}

async fn value(rig: &Rig, operation: &str, fields: Value) -> Value {
    run(rig, step(operation, fields)).await.output["value"].take()
}

#[tokio::test(flavor = "multi_thread")]
async fn keeps_values_exactly_and_a_preview_changes_none() {
    let rig = Rig::start().await;
    assert_eq!(
        run(&rig, step("get", json!({ "value": "none" }))).await.output,
        json!({ "value": "none", "found": false })
    );
    run(&rig, step("set", json!({ "value": "{{ event }}" }))).await.went("ok: done");
    preview(&rig, step("set", json!({ "value": 1 }))).await;
    preview(&rig, step("delete", json!({}))).await;
    assert_eq!(preview(&rig, step("get", json!({}))).await.output, json!({ "value": event(), "found": true }));
    run(&rig, step("count_up", json!({}))).await.went("permanent: not_done").saying("not a whole number");
    run(&rig, step("delete", json!({}))).await.went("ok: done");
    preview(&rig, step("count_up", json!({}))).await;
    assert_eq!(value(&rig, "get", json!({})).await, Value::Null);
    run(&rig, step("get", json!({ "key": "{{ event.typo }}" }))).await.saying("it is blank");
}

#[tokio::test(flavor = "multi_thread")]
async fn counts_from_what_is_set_and_never_overflows() {
    let rig = Rig::start().await;
    value(&rig, "set", json!({ "value": "40" })).await;
    assert_eq!(value(&rig, "count_up", json!({ "value": "3" })).await, 43);
    assert_eq!(value(&rig, "count_up", json!({ "value": -1 })).await, 42);
    run(&rig, step("count_up", json!({ "value": i64::MAX }))).await.went("permanent: not_done");
    assert_eq!(value(&rig, "get", json!({})).await, 42);
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_at_the_same_time_get_different_counts() {
    let rig = Rig::start().await;
    rig.publish(lone(step("count_up", json!({})))).await;
    let count = async |_| rig.finished(rig.begin(event()).await).await.row("it").output["value"].as_u64().unwrap();
    let mut counts = futures::future::join_all((0..30).map(count)).await;
    counts.sort();
    assert_eq!(counts, Vec::from_iter(1..=30));
}

#[tokio::test(flavor = "multi_thread")]
async fn values_expire_and_a_count_keeps_its_first_expiry() {
    let rig = Rig::start().await;
    let (hourly, minutes) = (json!({ "expires_in_seconds": 3600 }), Duration::from_secs(40 * 60));
    value(&rig, "set", with(&hourly, json!({ "key": "other", "value": true }))).await;
    for (count, other) in [(1, json!(true)), (2, json!(true)), (1, Value::Null)] {
        assert_eq!(value(&rig, "get", json!({ "key": "other" })).await, other);
        assert_eq!(value(&rig, "count_up", hourly.clone()).await, count);
        rig.clock.skip(minutes);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unreachable_database_is_tried_again_except_for_counting_up() {
    let rig = Rig::start().await;
    value(&rig, "set", json!({ "value": 1 })).await;
    // Locking the whole database would stop the journal before the step.
    rig.tamper("ALTER TABLE key_values RENAME TO away").await;
    run(&rig, step("get", json!({}))).await.went("not_executed not_executed not_executed");
    run(&rig, step("set", json!({ "value": 5 }))).await.went(NEVER_REACHED);
    run(&rig, step("delete", json!({}))).await.went(NEVER_REACHED);
    run(&rig, step("count_up", json!({}))).await.went("not_executed: not_done");
    rig.tamper("ALTER TABLE away RENAME TO key_values").await;
    assert_eq!(value(&rig, "get", json!({})).await, 1);
}
