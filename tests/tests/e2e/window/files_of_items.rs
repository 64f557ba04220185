//! What the window says of a file of items is true of the file as it is when the runs start.

use std::fs;

use crate::window::rig::shop::{Shop, order, order_ids};

#[tokio::test]
async fn a_corrected_file_is_read_again_and_a_changed_one_starts_nothing_unseen() {
    let shop = Shop::open(201).await;
    let Shop { window, .. } = &shop;
    let file = shop.folder.path().join("orders.jsonl");
    let write =
        |count| fs::write(&file, order_ids(count).iter().map(|id| order(*id) + "\n").collect::<String>()).unwrap();
    fs::write(&file, r#"{ "id": 7 }"#).unwrap();
    window.press("Workflows").await;
    window.press("Send orders to the CRM").await;
    window.press("More").await;
    window.press("Run over a file").await;
    window.fill("File of items", file.to_str().unwrap()).await;
    window.sees("The workflow reads “name”, which these items do not have").await;
    window.inspect("file-lacking").await;

    write(5);
    window.press("Read it again").await;
    window.sees("Start 5 runs").await;
    write(12);
    window.press("Start 5 runs").await;
    window.sees("nothing was started").await;
    window.inspect("file-changed").await;
    assert!(shop.orders_in_crm().is_empty());
    window.press("Start 12 runs").await;
    window.sees_heading("Finished: 12 succeeded").await;
}
