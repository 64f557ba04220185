//! The editor in the real window.

mod actions;
mod building;
mod canvas;
mod changing;
mod chips;
mod drafts;
mod forms;
mod from_flow;
mod losses;
mod mutations;
mod partners;
mod reports;
mod rules;
mod sold_out;
mod store_values;
mod tutorial;
mod typing;

use fantoccini::key::Key;
use reprise_client::Client;
use reprise_practice::Practice;
use reprise_tests::until;
use serde_json::Value;

use crate::window::rig::driver::Window;
use crate::window::rig::shop::Shop;

fn card(title: &str) -> String {
    format!("//button[@data-step][.//strong = \"{title}\"]")
}

fn labelled(label: &str) -> String {
    format!("//*[@aria-label = \"{label}\"]")
}

/// The last field with this label that takes values.
fn text_box(label: &str) -> String {
    format!("(//*[@contenteditable][@aria-label = \"{label}\"])[last()]")
}

/// A chip in that field, by the beginning of what a screen reader says of it.
fn chip(field: &str, words: &str) -> String {
    format!("{}//*[@role='img'][starts-with(@aria-label, \"{words}\")]", text_box(field))
}

/// A row of the picker, by the value's whole name.
fn offer(name: &str) -> String {
    format!("//*[@cmdk-root][@aria-busy='false']//*[@role='option'][@title = \"{name}\"]")
}

fn with_control(key: char) -> String {
    format!("{}{key}", Key::Control)
}

/// Waits until the workflow's newest draft is as wanted.
async fn drafted(engine: &Client, id: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let newest = async || serde_json::from_str(&engine.editing(id).await.unwrap().drafts.first()?.file).ok();
    until("the draft to be saved", async || newest().await.filter(&is_wanted)).await
}

/// Returns once the practice shop tells of its sales.
async fn with_practice_shop() -> (Shop, Practice) {
    let shop = Shop::empty().await;
    let practice = Practice::start(shop.engine.clone(), shop.address).await.unwrap();
    let subscribed = || practice.store().ask("{ webhookSubscriptions(first: 50) { nodes { topic } } }").to_string();
    until("the subscription", async || subscribed().contains("ORDERS_CREATE").then_some(())).await;
    (shop, practice)
}

impl Window {
    async fn edit_workflow(&self, name: &str) {
        self.press("Workflows").await;
        self.open_row(&[name]).await;
        self.sees_heading(name).await;
    }

    /// Leaves the trigger's panel open.
    pub async fn start_workflow(&self, name: &str) {
        self.press("Workflows").await;
        self.press("New workflow").await;
        self.press("Start from blank").await;
        self.fill("Name", name).await;
        self.press("Create").await;
        self.sees_heading(name).await;
    }

    /// `place` is the label of the button on the canvas.
    async fn add_step(&self, place: &str, kind: &str) {
        self.checked().await;
        self.click(&labelled(place)).await;
        self.pick(kind).await;
        self.text_of(&format!("//aside[@aria-label = \"{kind}\"]")).await;
    }

    /// Searches the open list, and takes its first entry.
    async fn pick(&self, words: &str) {
        self.click("//input[@cmdk-input]").await;
        self.type_keys(&format!("{words}{}", Key::Enter)).await;
        self.checked().await;
    }

    /// Searches the open picker, and takes the value with this name.
    async fn pick_value(&self, words: &str, name: &str) {
        self.replace("//input[@cmdk-input]", words).await;
        // Until the answer has come, the rows are those of the search before.
        self.text_of("//*[@cmdk-root][@aria-busy='false']").await;
        self.click(&offer(name)).await;
        self.checked().await;
    }

    /// Likewise, for the last field with this label.
    async fn insert(&self, label: &str, words: &str, name: &str) {
        self.click(&format!("({})[last()]", labelled(&format!("Insert a value into {label}")))).await;
        self.pick_value(words, name).await;
    }

    /// In the last list of options that is labelled so for a screen reader.
    async fn select(&self, label: &str, option: &str) {
        self.click(&format!("(//select[@aria-label = \"{label}\"])[last()]/option[. = \"{option}\"]")).await;
        self.checked().await;
    }

    /// Replaces the text in the last code field with this label.
    async fn write(&self, label: &str, text: &str) {
        self.replace(&text_box(label), text).await;
        self.checked().await;
    }

    /// Waits until the engine has had its say on the last edit, as that can move the fields.
    async fn checked(&self) {
        self.text_of("//div[@class='workflow'][@aria-busy='false']").await;
    }

    /// Waits until so many runs of this workflow have succeeded, and leaves the window on Runs.
    async fn sees_successes(&self, workflow: &str, count: usize) {
        self.press("Runs").await;
        self.text_of(&format!("(//main//li[contains(., \"{workflow}\")][contains(., 'Succeeded')])[{count}]")).await;
    }

    async fn tick_box(&self, label: &str) {
        self.click(&format!("//label[normalize-space() = \"{label}\"]/input")).await;
    }

    pub async fn publish(&self, version: u32) {
        self.press("Publish").await;
        self.text_of("//*[@role='dialog']//section[@aria-busy='false']").await;
        self.press("Publish").await;
        self.sees(&format!("Published as version {version}.")).await;
    }
}
