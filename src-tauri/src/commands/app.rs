//! What belongs to this program and not to the engine: its start, its links and the practice shop.

use reprise_model::RecordKey;
use reprise_practice::{Mood, OrderChange, PracticeState, Service};

use super::Result;
use crate::host::{Host, Session, problem};
use crate::links::{Link, Links};
use crate::prelude::*;

/// Opens the chosen engine. No command for an engine works before this one has.
#[desktop_command]
pub async fn open_session(host: State<'_, Host>) -> Result<Session> {
    host.open().await
}

/// Waits for a link with a higher number than `seen`.
#[desktop_command]
pub async fn next_link(links: State<'_, Links>, seen: u32) -> Result<Option<Link>> {
    Ok(links.after(seen).await)
}

/// Enters or leaves the practice shop when the page next loads. Leaving throws its data away.
#[desktop_command]
pub fn choose_practice(host: State<'_, Host>, chosen: bool) {
    host.choose_practice(chosen);
}

#[desktop_command]
pub fn practice_state(host: State<'_, Host>) -> Result<PracticeState> {
    Ok(host.practice()?.state())
}

#[desktop_command]
pub fn set_mood(host: State<'_, Host>, service: Service, mood: Mood) -> Result<()> {
    host.practice().map(|practice| practice.set_mood(service, mood))
}

#[desktop_command]
pub async fn send_order(host: State<'_, Host>) -> Result<String> {
    host.practice()?.send_order().await.map_err(|error| problem("The order was not sent", &error))
}

/// Takes the warehouse down, sends sixty orders, changes nine of them, and brings the warehouse back a little later.
#[desktop_command]
pub async fn start_outage(host: State<'_, Host>) -> Result<()> {
    host.practice()?.start_outage().await.map_err(|error| problem("The outage did not start", &error))
}

/// `order` is its name: "#1042".
#[desktop_command]
pub async fn change_order(host: State<'_, Host>, order: String, change: OrderChange) -> Result<()> {
    host.practice()?.change_order(&order, change).map_err(|error| problem("The order was not changed", &error))
}

/// Opens a record's page of Shopify's admin in the browser. Neither the web view nor an engine names the address.
#[desktop_command]
pub fn open_in_shopify(record: String) -> Result<()> {
    let address = record.parse::<RecordKey>().ok().and_then(|record| record.admin_url());
    let opened = address.context("This record is not of a connected shop").and_then(|it| Ok(open::that_detached(it)?));
    opened.map_err(|error| problem("Shopify was not opened", &error))
}
