//! The three ways to begin, and the practice shop beside a real store.

use std::path::PathBuf;

use reprise_model::{Paging, RunFilter};
use reprise_testbed::desktop::TOKEN;
use reprise_tests::until;

use crate::window::rig::driver::Window;
use crate::window::rig::served::Served;
use crate::window::rig::shop::{Shop, order, order_ids};

async fn data_folder(window: &Window) -> PathBuf {
    window.press("Settings").await;
    window.fact("Data folder").await.into()
}

#[tokio::test]
async fn the_practice_shop_is_tried_and_left_and_a_teams_engine_connected() {
    let window = Window::open(&["--listen", "127.0.0.1:0"]).await;
    window.sees_heading("Welcome to Reprise").await;
    window.inspect("welcome").await;
    window.press("Try the practice shop").await;
    window.sees("Order #1042").await;
    window.inspect("practice-visit").await;
    let folder = data_folder(&window).await;
    assert!(folder.exists() && !folder.starts_with(window.desktop.home().join("reprise")), "{folder:?}");

    // The welcome is shown only for an engine with no connection and no workflow.
    window.press("Leave the practice shop").await;
    window.sees_heading("Welcome to Reprise").await;
    until("the practice folder to go", async || (!folder.exists()).then_some(())).await;

    let served = Served::start().await;
    window.press("Connect to my team's engine").await;
    window.fill("Address", &served.url).await;
    window.fill("Name", "Lantern Goods").await;
    window.fill("Token", TOKEN).await;
    window.fill("Its certificate, if your team made its own", served.certificate().to_str().unwrap()).await;
    window.press("Connect").await;
    window.sees("Admin · admin").await;
    window.sees_heading("Nothing has run yet").await;
    window.inspect("first-steps").await;
}

#[tokio::test]
async fn a_real_store_is_served_while_the_practice_shop_is_shown_and_neither_sees_the_other() {
    let shop = Shop::open(201).await;
    let Shop { window, engine, .. } = &shop;
    window.press("This computer").await;
    window.inspect("engines-practice").await;
    window.press("Show the practice shop").await;
    window.sees("Order #1042").await;

    let ids = order_ids(1);
    shop.deliver(&order(ids[0])).await;
    until("the real order", async || (shop.orders_in_crm() == ids).then_some(())).await;
    window.press("Runs").await;
    window.sees("Succeeded on try 3").await;
    assert!(!window.text_of("//main").await.contains("#1001"));

    window.press("Leave the practice shop").await;
    window.sees_heading("Nothing needs attention").await;
    assert_eq!(data_folder(window).await, shop.folder.path().join("data"));
    assert_eq!(engine.runs(&RunFilter::default(), &Paging::first(50)).await.unwrap().items.len(), 1);
    assert_eq!(
        (engine.connections().await.unwrap().items.len(), engine.workflows().await.unwrap().items.len()),
        (1, 1)
    );
}
