//! Importing Shopify Flow's files.

use std::fs;

use super::*;
use crate::flow::export::{CHARGE_WHEN_DUE, REWARD, TAG_PREORDERS};

fn file(name: &str) -> String {
    format!("//*[@role='tab'][.//strong = \"{name}\"]")
}

async fn import(window: &Window, path: &std::path::Path) {
    window.fill("Workflow file", path.to_str().unwrap()).await;
    window.press("Import").await;
    window.sees_heading("Import from Shopify Flow").await;
}

#[tokio::test]
async fn a_folder_of_flow_files_becomes_drafts_and_an_unfinished_one_is_finished() {
    let (shop, _practice) = with_practice_shop().await;
    let (window, engine, folder) = (&shop.window, &shop.engine, shop.folder.path().join("exports"));
    fs::create_dir(&folder).unwrap();
    let files = [
        ("big-orders", REWARD),
        ("charge", CHARGE_WHEN_DUE),
        ("old-export", &REWARD[..300]),
        ("pre-orders", TAG_PREORDERS),
    ];
    files.iter().for_each(|(name, file)| fs::write(folder.join(format!("{name}.flow")), file).unwrap());
    let before = engine.workflow_cards().await.unwrap().items.len();
    let drafts = async || engine.workflow_cards().await.unwrap().items.len() - before;

    window.press("Workflows").await;
    window.press("Import a workflow").await;
    window.inspect("flow-import").await;
    import(window, &folder).await;
    window.sees("3 of 4 files became drafts").await;
    window.sees("It belongs to an app").await;
    window.inspect("flow-report").await;
    window.click(&file("old-export.flow")).await;
    window.sees("The file is cut short").await;
    window.click(&file("Charge trade orders when due")).await;
    window.sees("It can be published as it is").await;
    window.inspect("flow-report-ready").await;

    window.press("Import more").await;
    import(window, &folder.join("big-orders.flow")).await;
    window.sees("nothing was imported").await;
    window.inspect("flow-report-again").await;
    assert_eq!(drafts().await, 3);
    window.press("Import as a copy").await;
    window.sees("It is now a draft").await;
    assert_eq!(drafts().await, 4);

    window.press("Open the draft").await;
    window.sees("1 problem").await;
    window.inspect("flow-unfinished-card").await;
    window.click(&card("Award loyalty points")).await;
    window.sees("{{ order.totalPriceSet.shopMoney.amount | floor }}").await;
    window.inspect("flow-unfinished").await;
    window.press("Delete this step").await;
    window.publish(1).await;
    let published = engine.workflow("reward-big-orders-2", None).await.unwrap().workflow;
    assert_eq!(published["steps"][0]["then"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn what_an_import_writes_can_be_edited() {
    let (shop, _practice) = with_practice_shop().await;
    let (window, path) = (&shop.window, shop.folder.path().join("notes.flow"));
    let blob = r#"{ "id": {{ order.id | json }}, "tags": [{% for line in order.lineItems %}"{{ line.sku }}",{% endfor %} "new"] }"#;
    let export = crate::flow::export::Export::on_orders()
        .when("if", "(order.purchasingEntity.PurchasingCompany.company.name include? 'tea')")
        .then(
            "tags",
            "admin::admin_api_operation",
            serde_json::json!({ "api_call": { "name": "tagsAdd", "blob": blob } }),
        );
    fs::write(&path, export.to_string()).unwrap();
    window.press("Workflows").await;
    window.press("Import a workflow").await;
    import(window, &path).await;
    window.press("Open the draft").await;
    window.click(&card("Condition")).await;
    window.text_of("//*[@role='img'][contains(@aria-label, 'Company')]").await;
    window.inspect("flow-condition").await;
    window.click(&card("Send Admin API request")).await;
    window.inspect("flow-arguments").await;
    window.replace(&text_box("What to send, as JSON"), "{}").await;
    drafted(&shop.engine, "main", |file| file["steps"][0]["then"][0]["arguments"] == "{}").await;
}
