//! A row goes to a sheet, under the columns that the sheet has.

use reprise_practice::Sale;
use serde_json::json;

use super::listed;
use crate::window::editor::{drafted, with_practice_shop};
use crate::window::rig::shop::Shop;

#[tokio::test]
async fn each_order_gets_a_row_under_the_sheets_own_columns() {
    let (Shop { window, .. }, practice) = &with_practice_shop().await;
    window.start_workflow("List orders").await;
    window.add_service_step("sheet", "Google Sheets", "Add a row").await;
    window.text_of(&listed("Tab")).await;
    window.inspect("editor-sheet-blank").await;
    window.write("Spreadsheet", "https://docs.google.com/spreadsheets/d/mistyped/edit").await;
    window.text_of(&format!("{}//*[@role='status'][contains(., 'no such spreadsheet')]", listed("Tab"))).await;
    window.inspect("editor-sheet-unknown").await;

    window.write("Spreadsheet", &practice.state().sheet_url).await;
    window.select("Tab", "Orders").await;
    window.text_of(&listed("The row")).await;
    window.insert("Order", "name", "Order › Name").await;
    window.insert("Customer", "email", "Order › Email").await;
    window.write("Status", "To pack").await;
    window.inspect("editor-sheet").await;
    window.publish(1).await;

    practice.store().sell(Sale::of(&[("CUP-MOSS", 1)]).to("ada@example.com")).unwrap();
    window.sees_successes("List orders", 1).await;
    // The column after these holds Reprise's own key.
    let rows: Vec<_> = practice.state().sheet[1..].iter().map(|row| row[..4].to_vec()).collect();
    assert_eq!(rows, [["#9001", "ada@example.com", "", "To pack"]]);
    window.press("Connections").await;
    window.sees("a minute").await;
    window.inspect("connections-of-services").await;
    window.press("Set limits for sheets").await;
    window.text_of("//input[@placeholder = '60 a minute, as usual']").await;
    window.inspect("limits-of-a-sheet").await;
}

#[tokio::test]
async fn a_column_that_the_sheet_lacks_is_pointed_out_and_another_action_keeps_the_cells() {
    let (Shop { window, engine, .. }, practice) = &with_practice_shop().await;
    window.start_workflow("Mark").await;
    window.add_service_step("sheet", "Google Sheets", "Add a row").await;
    window.press("Add a column").await;
    window.type_keys("State").await;
    window.write("The row 1", "Paid").await;
    window.write("Spreadsheet", &practice.state().sheet_url).await;
    window.select("Tab", "Orders").await;
    window.sees("The sheet's first row has no such column.").await;
    window.inspect("editor-sheet-odd-column").await;
    window.press("Remove State").await;
    window.write("Status", "Paid").await;

    window.choose("Action", "Update a row").await;
    window.select("Look in the column", "Order").await;
    let file = drafted(engine, "mark", |file| file["steps"][0]["fields"]["column"] == "Order").await;
    let fields = json!({
        "spreadsheet": practice.state().sheet_url, "tab": "Orders", "column": "Order", "cells": { "Status": "Paid" },
    });
    assert_eq!((&file["steps"][0]["title"], &file["steps"][0]["fields"]), (&json!("Update a row"), &fields));
    window.inspect("editor-sheet-update").await;
}
