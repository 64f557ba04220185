//! The editor in the real window.

mod building;
mod canvas;
mod drafts;
mod forms;
mod losses;
mod typing;

use fantoccini::key::Key;
use reprise_client::Client;
use reprise_tests::until;
use serde_json::Value;

use crate::window::rig::driver::Window;

fn card(title: &str) -> String {
    format!("//button[@data-step][.//strong = \"{title}\"]")
}

fn labelled(label: &str) -> String {
    format!("//*[@aria-label = \"{label}\"]")
}

fn with_control(key: char) -> String {
    format!("{}{key}", Key::Control)
}

/// Waits until the workflow's newest draft is as wanted.
async fn drafted(engine: &Client, id: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let newest = async || serde_json::from_str(&engine.editing(id).await.unwrap().drafts.first()?.file).ok();
    until("the draft to be saved", async || newest().await.filter(&is_wanted)).await
}

impl Window {
    async fn edit_workflow(&self, name: &str) {
        self.press("Workflows").await;
        self.open_row(&[name]).await;
        self.sees_heading(name).await;
    }

    /// `place` is the label of the button on the canvas.
    async fn add_step(&self, place: &str, kind: &str) {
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

    /// Replaces the text in the last code field with this label.
    async fn write(&self, label: &str, text: &str) {
        self.click(&format!("(//*[@contenteditable][@aria-label = \"{label}\"])[last()]")).await;
        self.type_keys(&with_control('a')).await;
        self.type_keys(text).await;
        self.checked().await;
    }

    /// Waits until the engine has had its say on the last edit, as that can move the fields.
    async fn checked(&self) {
        self.text_of("//div[@class='workflow'][@aria-busy='false']").await;
    }

    async fn tick_box(&self, label: &str) {
        self.click(&format!("//label[normalize-space() = \"{label}\"]/input")).await;
    }

    pub async fn publish(&self, version: u32) {
        self.press("Publish").await;
        self.text_of("//*[@role='dialog']//h3").await;
        self.press("Publish").await;
        self.sees(&format!("Published as version {version}.")).await;
    }
}
