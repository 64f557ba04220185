//! Rows in sheets as people keep them.

use super::*;

async fn with_tab(rows: Value) -> Partners {
    let it = Partners::start().await;
    it.services.sheets.set_tab("Ann's orders", serde_json::from_value(rows).unwrap());
    it
}

fn in_tab(action: &str, fields: Value) -> Value {
    step("sheets", action, with(fields, json!({ "tab": "Ann's orders" })))
}

/// With each key as "key".
fn rows(it: &Partners) -> Value {
    let cell = |cell: Value| {
        if cell.as_str().is_some_and(|text| uuid::Uuid::parse_str(text).is_ok()) { "key".into() } else { cell }
    };
    it.services.sheets.rows("Ann's orders").into_iter().map(|row| Value::from_iter(row.into_iter().map(cell))).collect()
}

#[tokio::test]
async fn an_empty_tab_gets_its_header_and_each_value_stays_what_it_is() {
    let it = with_tab(json!([])).await;
    let cells = json!({
        "Note": "{{ event.note }}", "Total": "404.90", "Count": 3, "Zip": "02134", "Phone": "+15550100123", "Version": "1.1",
        "Id": 9_007_199_254_740_993_u64, "Day": "1/2", "Paid": true, "Tags": ["a", "b"], "None": "{{ event.none }}",
    });
    let run = it.call(in_tab("add_row", json!({ "cells": cells }))).await;
    assert_eq!(run.row("call").output["row"], 2);
    assert_eq!(rows(&it)[0][11], "Reprise key");
    assert_eq!(
        rows(&it)[1],
        json!([NOTE, 404.9, 3, "02134", "+15550100123", "1.1", "9007199254740993", "1/2", true, "a, b", "", "key"])
    );
}

#[tokio::test]
async fn columns_go_by_their_names_below_a_title_and_nothing_below_the_table_is_overwritten() {
    let it = with_tab(json!([
        ["Orders of 2027"],
        [],
        ["", " STATUS ", "Mine", "order"],
        ["", "paid", "x", "#1"],
        [],
        ["", "Sum"]
    ]))
    .await;
    for _ in 0..2 {
        assert_succeeds(&it.call(in_tab("add_row", json!({}))).await);
    }
    let new = json!(["", NOTE, "", "#1002", "key"]);
    assert_eq!(
        rows(&it),
        json!([
            ["Orders of 2027"],
            [],
            ["", " STATUS ", "Mine", "order", "Reprise key"],
            ["", "paid", "x", "#1"],
            new,
            new,
            [],
            ["", "Sum"]
        ])
    );
}

#[tokio::test]
async fn a_row_that_google_puts_in_the_wrong_columns_is_no_success() {
    let it = with_tab(json!([["Orders of 2027"], ["", "Order", "Status"]])).await;
    assert_fails(&it.call(in_tab("add_row", json!({}))).await, Permanent, "Google put the row at");
    assert_eq!(it.reviews().await.len(), 1);
}

#[tokio::test]
async fn a_row_is_found_however_its_value_was_typed_and_only_the_named_cells_change() {
    let it = with_tab(json!([
        ["Order", "Status", "Note", "Total"],
        [1001, "paid", "keep", 5],
        [" ab-1 ", "paid"],
        ["AB-1", "new"],
        ["007", "x"]
    ]))
    .await;
    let found = async |value| it.call(in_tab("find_row", json!({ "value": value }))).await.row("call").output.clone();
    assert_eq!(
        found("Ab-1").await,
        json!({ "found": true, "cells": { "Order": " ab-1 ", "Status": "paid", "Note": "", "Total": "" }, "row": 3, "count": 2 })
    );
    assert_eq!([&found("7").await["found"], &found("Order").await["found"]], [false, false]);

    let update = |value, more| {
        in_tab("update_row", with(json!({ "value": value, "cells": { "total": "6.50", "Status": "sent" } }), more))
    };
    assert_succeeds(&it.call(update("1001", json!({}))).await);
    assert_fails(&it.call(update("ab-1", json!({}))).await, Permanent, "Rows 3 and 4 both have");
    assert_eq!(it.call(update("none", json!({ "if_missing": "skip" }))).await.row("call").output["found"], false);
    assert_eq!([&rows(&it)[1], &rows(&it)[2]], [&json!([1001, "sent", "keep", 6.5]), &json!([" ab-1 ", "paid"])]);
}

#[tokio::test]
async fn one_token_serves_all_runs_and_one_that_ends_early_is_replaced() {
    let (it, add) = (Partners::start().await, step("sheets", "add_row", json!({})));
    for _ in 0..3 {
        it.call(add.clone()).await;
    }
    assert_eq!(it.services.faults.like("POST /token").len(), 1);
    it.services.sheets.revoke_tokens();
    assert_eq!(it.call(add.clone()).await.classes("call"), [Some(NotExecuted), None]);
    assert_eq!(it.effects_of(&add), 4);
}

#[tokio::test]
async fn a_crowd_of_rows_keeps_within_the_quota_by_itself() {
    let rig = Rig::start().await;
    let services = Services::connected_to(&rig).await;
    rig.publish(json!([step("sheets", "add_row", json!({}))])).await;
    for number in 0..130 {
        rig.begin(json!({ "name": format!("#{number}") })).await;
    }
    let has_ended = async || {
        rig.clock.skip(Duration::from_millis(700));
        Some(rig.runs().await).filter(|runs| runs.iter().all(|run| run.status.is_finished()))
    };
    assert!(until("the rows", has_ended).await.iter().all(|run| run.status == RunStatus::Succeeded));
    let rows = services.sheets.rows("Orders");
    let orders = std::collections::HashSet::<_>::from_iter(rows.iter().map(|row| &row[0]));
    assert_eq!((rows.len(), orders.len(), services.sheets.refused()), (131, 131, 0));
    let listed = rig.client.destinations().await.unwrap().items.remove(0);
    assert_eq!((listed.name.as_str(), listed.usual_rate), ("sheets", Some(Rate::a_minute(60))));
}
