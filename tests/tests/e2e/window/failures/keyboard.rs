//! The main job, with no pointer.

use fantoccini::key::Key;

use crate::window::rig::driver::Window;
use crate::window::rig::shop::{Shop, order, order_ids};

const MOST_TABS: u32 = 80;

/// What the focused element is called, provided that its focus can be seen.
const FOCUSED: &str = "const it = document.activeElement;
    return it.matches(':focus-visible') ? (it.labels?.[0] ?? it).textContent.trim() : ''";

async fn tab_to(window: &Window, words: &str) {
    window.sees(words).await;
    for _ in 0..MOST_TABS {
        window.type_keys(&Key::Tab).await;
        if window.browser.execute(FOCUSED, Vec::new()).await.unwrap().as_str().unwrap().starts_with(words) {
            return;
        }
    }
    panic!("Tab does not reach “{words}”");
}

async fn press(window: &Window, words: &str) {
    tab_to(window, words).await;
    window.type_keys(&Key::Enter).await;
}

#[tokio::test]
async fn a_failed_order_is_put_right_by_keyboard_alone() {
    let shop = Shop::open(503).await;
    let (window, id) = (&shop.window, order_ids(1)[0]);
    shop.deliver(&order(id)).await;
    window.type_keys("ga").await;
    window.sees_heading("1 failed event, 1 cause").await;
    window.type_keys(&format!("j{}", Key::Enter)).await;
    window.sees_heading("Failed after 4 tries").await;

    press(window, "Edit retry settings").await;
    tab_to(window, "Extra tries").await;
    window.type_keys("5").await;
    window.sees("Unpublished").await;
    press(window, "Publish").await;
    window.text_of("//*[@role='dialog']//h3").await;
    press(window, "Publish").await;
    window.sees("Published as version 2.").await;

    shop.crm_answers([201]);
    press(window, "Back to Order").await;
    window.sees_heading("Failed after 4 tries").await;
    window.type_keys("a").await;
    window.sees("nothing would happen twice").await;
    press(window, "Run again").await;
    window.sees_heading("Succeeded").await;
    assert_eq!(shop.orders_in_crm(), [id]);
    let stored = shop.engine.workflow("orders", None).await.unwrap();
    assert_eq!(stored.workflow["steps"][1]["if_it_fails"]["extra_tries"], 5);
}
