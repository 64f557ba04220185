//! Steps are moved, copied and deleted by keyboard and by pointer.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::key::Key;
use serde_json::{Value, json};

use super::{card, drafted, labelled, with_control};
use crate::window::rig::driver::Window;
use crate::window::rig::shop::Shop;

/// The ids, with those of a loop's steps in brackets after its own.
fn shape(steps: &Value) -> String {
    let one = |step: &Value| match step.get("steps") {
        Some(inner) => format!("{}[{}]", step["id"].as_str().unwrap(), shape(inner)),
        None => step["id"].as_str().unwrap().to_owned(),
    };
    steps.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
}

async fn open(steps: Value) -> Shop {
    let shop = Shop::open(201).await;
    let mut file = shop.workflow();
    file["steps"] = steps;
    shop.engine.publish("orders", file.to_string()).await.unwrap();
    shop.window.edit_workflow("Send orders to the CRM").await;
    shop
}

fn log(id: &str) -> Value {
    json!({ "id": id, "kind": "log", "message": "Hello" })
}

async fn drag(window: &Window, from: &str, to: &str) {
    let mut mouse = MouseActions::new("mouse".to_owned());
    for (xpath, then) in [
        (from, PointerAction::Down { button: MOUSE_BUTTON_LEFT }),
        (to, PointerAction::Up { button: MOUSE_BUTTON_LEFT }),
    ] {
        let element = window.browser.find(Locator::XPath(xpath)).await.unwrap();
        mouse = mouse.then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y: 0.0 }).then(then);
    }
    window.browser.perform_actions(mouse).await.unwrap();
}

#[tokio::test]
async fn steps_are_arranged_by_keyboard_and_by_pointer() {
    let shop =
        open(json!([log("a"), { "id": "each", "kind": "repeat_for_each", "items": [], "steps": [] }, log("z")])).await;
    let Shop { window, engine, .. } = &shop;
    let becomes = async |wanted: &str| drafted(engine, "orders", |file| shape(&file["steps"]) == wanted).await;
    window.click(&card("a")).await;
    for (keys, wanted) in [
        (format!("{}{}", Key::Alt, Key::Down), "each[a] z"),
        (with_control('d'), "each[a a_2] z"),
        (with_control('x'), "each[a] z"),
        (format!("{}{}", Key::Down, with_control('v')), "each[a] z a_2"),
        (Key::Delete.to_string(), "each[a] z"),
        (with_control('z'), "each[a] z a_2"),
        (with_control('y'), "each[a] z"),
    ] {
        window.type_keys(&keys).await;
        becomes(wanted).await;
    }
    window.type_keys("n").await;
    window.pick("Wait").await;
    becomes("each[a] z wait").await;

    drag(window, &card("z"), &labelled("Add a step before a")).await;
    becomes("each[z a] wait").await;
    window.press("Undo").await;
    becomes("each[a] z wait").await;
}

#[tokio::test]
async fn the_last_of_two_hundred_steps_is_edited() {
    let shop = open((1..=200).map(|number| log(&format!("step-{number}"))).collect()).await;
    let Shop { window, engine, .. } = &shop;
    window.press("Zoom out").await;
    window.sees("83%").await;
    window.click(&card("step-200")).await;
    window.write("Message", "{{ steps.step-201.message }}").await;
    window.sees("There is no step “step-201”").await;
    drafted(engine, "orders", |file| file["steps"][199]["message"] == "{{ steps.step-201.message }}").await;
}
