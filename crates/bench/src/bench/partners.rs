//! Rows to a sheet with a quota, and how fast a partner's webhooks are taken.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use axum::extract::Request;
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use http::{Method, StatusCode};
use reprise_engine::{Clock, Config};
use reprise_model::StartRun;
use reprise_practice::Sheets;
use tokio::net::TcpListener;

use super::*;
use crate::rig::engine::post;

const ROWS: u32 = 1_000;
const ROUNDS: usize = 3;
const ORDERS_IN_A_ROUND: u64 = 20_000;
/// The clock skips this much in each millisecond or so.
const SKIP: Duration = Duration::from_millis(40);

pub(super) async fn run(load: Load) -> Result<()> {
    heading("1,000 rows to a sheet that takes 60 writes a minute, on a skipped clock");
    rows("Every answer comes", u32::MAX).await?;
    rows("One in 25 is a 503 after the row was added", 25).await?;
    heading("Webhooks of a partner beside Shopify's, both signed, each starting one POST");
    webhooks(load).await
}

async fn rows(label: &str, one_lost_in: u32) -> Result<()> {
    let (folder, clock, appends) = (tempfile::tempdir()?, Clock::default(), Arc::new(AtomicU32::new(0)));
    let sheets = Sheets::new({
        let clock = clock.clone();
        move || clock.now()
    })?;
    let lose_some = move |request: Request, work: Next| {
        let is_lost =
            request.method() == Method::POST && (appends.fetch_add(1, Relaxed) + 1).is_multiple_of(one_lost_in);
        async move {
            let answer = work.run(request).await;
            if is_lost { StatusCode::SERVICE_UNAVAILABLE.into_response() } else { answer }
        }
    };
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let settings = sheets.connection(&format!("http://{}", listener.local_addr()?));
    let router = sheets.clone().router().layer(middleware::from_fn(lose_some)).merge(sheets.clone().token_router());
    tokio::spawn(axum::serve(listener, router).into_future());

    let engine =
        reprise_engine::Engine::open(Config { clock: clock.clone(), ..Config::new(folder.path()) }).await?.for_owner();
    engine.connections().save_connection("sheets", settings).await?;
    let fields =
        json!({ "spreadsheet": Sheets::SPREADSHEET, "tab": Sheets::TAB, "cells": { "Order": "{{ event.name }}" } });
    let step = json!({ "id": "row", "kind": "service", "connection": "sheets", "action": "add_row", "fields": fields });
    let file = json!({ "format": 1, "name": "Rows", "trigger": { "kind": "manual" }, "steps": [step] });
    engine.workflows().publish("rows", file.to_string().as_bytes()).await?;
    let began = clock.now();
    for number in 0..ROWS {
        let event = serde_json::value::to_raw_value(&json!({ "name": format!("#{number}") }))?;
        engine.by_hand().start_run("rows", StartRun { event, shop: None }).await?;
    }
    let count = async |status| {
        anyhow::Ok(engine.reports().chart(&RunFilter { status: Some(status), ..RunFilter::default() }).await?.total)
    };
    while count(RunStatus::Succeeded).await? + count(RunStatus::Failed).await? < ROWS {
        for _ in 0..25 {
            sleep(Duration::from_millis(1)).await;
            clock.skip(SKIP);
        }
    }
    let (minutes, failed) = ((clock.now() - began).as_seconds_f64() / 60.0, count(RunStatus::Failed).await?);
    engine.stop().await;
    let rows = sheets.rows(Sheets::TAB).split_off(1);
    let orders = HashSet::<_>::from_iter(rows.iter().map(|row| &row[0])).len();
    let (lost, doubled, refused) = (ROWS as usize - orders, rows.len() - orders, sheets.refused());
    figure(
        label,
        format_args!("{minutes:.1} min; {lost} lost, {doubled} doubled, {failed} failed, {refused} over the quota"),
    );
    ensure!((lost, doubled, failed) == (0, 0, 0), "not every row is there once");
    Ok(())
}

async fn webhooks(mut load: Load) -> Result<()> {
    let (engine, steps) = (Engine::start(None).await?, json!([post("record", &load.destination)]));
    engine.handle_orders(steps.clone()).await?;
    engine
        .client
        .save_connection("partner", &serde_json::from_value(json!({ "kind": "secret", "value": order::SECRET }))?)
        .await?;
    let trigger = json!({ "kind": "webhook", "secret": "partner", "proof": "hmac", "id": "{{ event.token }}" });
    engine
        .client
        .publish("partner", json!({ "format": 1, "name": "Partner", "trigger": trigger, "steps": steps }).to_string())
        .await?;
    let mut shares = Vec::new();
    for round in 1..=ROUNDS {
        let mut rates = Vec::new();
        for sender in [order::signed, order::signed_by_a_partner] {
            load.sender = sender;
            rates.push(load.top_rate(&[engine.process.address], ORDERS_IN_A_ROUND).await?);
            engine.settle().await?;
        }
        figure(
            format_args!("Round {round}"),
            format_args!("Shopify's {:.0}/s, a partner's {:.0}/s", rates[0], rates[1]),
        );
        shares.push(100.0 * rates[1] / rates[0]);
    }
    figure("A partner's rate", format_args!("{:.0}% of Shopify's", median(shares)));
    Ok(())
}
