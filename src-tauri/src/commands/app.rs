//! What belongs to this program and not to the engine: its start, its links and the practice shop.

use reprise_practice::{Mood, PracticeState, Service};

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
