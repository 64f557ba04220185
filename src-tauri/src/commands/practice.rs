//! The practice shop's controls.

use reprise_practice::{Mood, OrderChange, PracticeState, Risk, Sale, Service};

use super::Result;
use crate::host::{Host, problem};
use crate::prelude::*;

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

/// A customer pays for an order, and the store's fraud analysis then judges it. Returns the order's name.
#[desktop_command]
pub async fn sell_order(host: State<'_, Host>, is_risky: bool) -> Result<String> {
    let practice = host.practice()?;
    let sell = || {
        let order = practice.store().sell(Sale::of(&[("SENCHA-100", 1)]).risk(Risk::Pending))?;
        let name = order["name"].as_str().context("The order has no name")?;
        practice.store().assess(name, if is_risky { Risk::High } else { Risk::Low })?;
        Ok(name.to_owned())
    };
    sell().map_err(|error| problem("The order was not sent", &error))
}

/// The warehouse ships the order, unless it has, and tells `address` of the parcel.
#[desktop_command]
pub async fn ship_order(host: State<'_, Host>, order: String, address: String) -> Result<()> {
    host.practice()?.ship(&order, &address).await.map_err(|error| problem("The call was not taken", &error))
}
