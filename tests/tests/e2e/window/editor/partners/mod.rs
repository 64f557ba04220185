//! Workflows that talk to services and to partners' own systems.

mod requests;
mod sheets;
mod slack;
mod warehouse;

use reprise_practice::Practice;
use reprise_tests::until;

use super::labelled;
use crate::window::rig::driver::Window;

/// Waits until the practice shop tells of this topic: `ORDERS_PAID`.
async fn subscribed(practice: &Practice, topic: &str) {
    let topics = || practice.store().ask("{ webhookSubscriptions(first: 50) { nodes { topic } } }").to_string();
    until("the subscription", async || topics().contains(topic).then_some(())).await;
}

/// A field that a service lists for, once the service has answered.
fn listed(label: &str) -> String {
    format!("//*[@class='listed'][@aria-busy='false']/*/*[@role='group'][@aria-label = \"{label}\"]")
}

impl Window {
    /// Adds the entry of this service that the words find.
    async fn add_service_step(&self, words: &str, service: &str, action: &str) {
        self.checked().await;
        self.click(&labelled("Add a step")).await;
        self.replace("//input[@cmdk-input]", words).await;
        let group = format!("//*[@cmdk-group][*[@cmdk-group-heading] = \"{service}\"]");
        self.click(&format!("{group}//*[@role='option'][span = \"{action}\"]")).await;
        self.text_of(&format!("//aside[@aria-label = \"{action}\"]")).await;
        self.checked().await;
    }
}
