//! How the screens' questions are answered as the journal grows.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use reprise_client::Client;
use reprise_model::{Dismiss, Paging, RecordSearch, ReportFilter};

use super::copies::{self, ORIGINALS, RUNS_IN_A_COPY, SPREAD_OVER};
use super::speed;
use super::*;
use crate::rig::engine::WORKFLOWS;
use crate::rig::order;

const ASKED: u64 = 40;
const OUTAGE: u64 = 1_000;

pub(super) async fn run(mut load: Load, most: u64) -> Result<()> {
    let small = Engine::relaying_to(&load.destination, None).await?;
    let past = fill(&mut load, &small, 100_000).await?;
    let mut columns = vec![ask(&small.client, &past).await?];
    drop(small);
    let (mut engine, past) = filled_with_copies(&mut load, most).await?;
    columns.push(ask(&engine.client, &past).await?);
    heading(format_args!("Milliseconds at p95, with 100000 and {most} runs"));
    for ((question, small), (_, large)) in columns[0].iter().zip(&columns[1]) {
        figure(question, format_args!("{small:>7.1} {large:>7.1}"));
    }

    heading(format_args!("With {most} runs"));
    load.destination.behave(|_| Conduct::Accept);
    let mut shares = Vec::new();
    for _ in 0..3 {
        let empty = Engine::relaying_to(&load.destination, None).await?;
        let usual = load.top_rate(&[empty.process.address], 20_000).await?;
        drop(empty);
        shares.push(100.0 * load.top_rate(&[engine.process.address], 20_000).await? / usual);
        engine.settle().await?;
    }
    figure("Runs a second", format_args!("{:.0}% of an empty journal's", median(shares)));
    speed::costs(&mut engine).await
}

pub(super) struct Past {
    orders: u64,
    /// The second quarter of its time.
    stretch: [DateTime<Utc>; 2],
}

/// Every run is a real one.
pub(super) async fn fill(load: &mut Load, engine: &Engine, runs: u64) -> Result<Past> {
    let began = Utc::now();
    work_as_usual(load, engine, runs - OUTAGE).await?;
    end_in_an_outage(load, engine, began).await
}

async fn filled_with_copies(load: &mut Load, runs: u64) -> Result<(Engine, Past)> {
    let mut original = Engine::relaying_to(&load.destination, None).await?;
    load.sent = ORIGINALS.start;
    work_as_usual(load, &original, RUNS_IN_A_COPY).await?;
    // For its last runs to be added to the tallies.
    sleep(Duration::from_secs(2)).await;
    let mut engine = Engine::relaying_to(&load.destination, None).await?;
    original.process.stop().await?;
    engine.process.stop().await?;
    let (copies, began) = (runs.saturating_sub(OUTAGE).div_ceil(RUNS_IN_A_COPY).max(1), Instant::now());
    copies::fill(original.folder(), engine.folder(), copies)?;
    let copied_in = began.elapsed();
    engine.start_again().await?;
    // A search waits for the index, and its client does not wait so long.
    wait_until("every run is indexed", async || Ok(engine.settle().await.is_ok())).await?;
    let seconds = [copied_in, began.elapsed() - copied_in].map(|time| time.as_secs());
    heading(format_args!("Copied in {} s, and indexed in {} s", seconds[0], seconds[1]));
    load.sent = (copies + 1) * RUNS_IN_A_COPY;
    let past = end_in_an_outage(load, &engine, Utc::now() - SPREAD_OVER).await?;
    Ok((engine, past))
}

/// One order in 200 is refused and one in 500 needs a second try. Those failures are dismissed.
async fn work_as_usual(load: &mut Load, engine: &Engine, runs: u64) -> Result<()> {
    let mut tried = HashSet::new();
    load.destination.behave(move |number| match number {
        _ if number % 200 == 7 => Conduct::Refuse(422),
        _ if number % 500 == 3 && tried.insert(number) => Conduct::Refuse(503),
        _ => Conduct::Accept,
    });
    load.deliver(&[engine.process.address], runs, None).await?;
    engine.settle().await?;
    for cause in engine.client.attention().await?.causes {
        engine.client.dismiss(&Dismiss { cause: Some(cause.id), ..Dismiss::default() }).await?;
    }
    Ok(())
}

async fn end_in_an_outage(load: &mut Load, engine: &Engine, began: DateTime<Utc>) -> Result<Past> {
    let quarter = (Utc::now() - began) / 4;
    load.destination.behave(|number| Conduct::Refuse([401, 403, 404][number as usize % 3]));
    load.deliver(&[engine.process.address], OUTAGE, None).await?;
    engine.settle().await?;
    Ok(Past { orders: load.sent, stretch: [began + quarter, began + quarter * 2] })
}

async fn ask(client: &Client, past: &Past) -> Result<Vec<(String, f64)>> {
    let cause = client.attention().await?.causes.first().context("nothing needs attention")?.id;
    let ([since, until], shop, workflow) = (past.stretch, order::SHOPS[1], WORKFLOWS[1]);
    let filters = [
        ("no filter", json!({})),
        ("failed", json!({ "status": "failed" })),
        ("a workflow", json!({ "workflow": workflow })),
        ("a shop", json!({ "shop": shop })),
        ("a class", json!({ "class": "permanent" })),
        ("needed retries", json!({ "needed_retries": true })),
        ("an origin that no run has", json!({ "origin": "manual" })),
        ("a past stretch of time", json!({ "since": since, "until": until })),
        ("a cause", json!({ "cause": cause })),
        ("four filters at once", json!({ "status": "succeeded", "workflow": workflow, "shop": shop, "until": until })),
    ];
    let mut times = Vec::new();
    for (name, filter) in filters {
        let (filter, mut paging) = (serde_json::from_value(filter)?, Paging::first(100));
        let next_page = async |_| {
            paging.cursor = client.runs(&filter, &paging).await?.next;
            Ok(())
        };
        times.push((format!("Pages of Runs: {name}"), p95(next_page).await?));
        times.push((format!("The chart: {name}"), p95(async |_| Ok(client.chart(&filter).await.map(drop)?)).await?));
    }
    times.sort_by_key(|(question, _)| question.starts_with("The chart"));

    let some_order = |turn: u64| (turn * 2 + 1) * past.orders / (2 * ASKED) + turn;
    let searches: [(&str, &dyn Fn(u64) -> Value); 8] = [
        ("an order number", &|turn| json!({ "q": format!("#{}", some_order(turn)) })),
        ("an id", &|turn| json!({ "q": order::id(some_order(turn)).to_string() })),
        ("an email address", &|turn| json!({ "q": order::email(some_order(turn)) })),
        ("a SKU", &|turn| json!({ "q": order::sku(turn * 7 % order::PRODUCTS) })),
        ("words of an error", &|_| json!({ "q": "unprocessable" })),
        ("a word in every run", &|_| json!({ "q": "example" })),
        ("that word, among failed runs", &|_| json!({ "q": "example", "status": "failed" })),
        ("the start of a word that differs in every run", &|_| json!({ "q": "numb" })),
    ];
    for (name, search) in searches {
        let filter = |turn| serde_json::from_value::<RunFilter>(search(turn));
        let list =
            async |turn| client.runs(&filter(turn)?, &Paging::first(100)).await?.items.pop().map(drop).context(name);
        times.push((format!("Search: {name}"), p95(list).await?));
        times.push((
            "  and its chart".to_owned(),
            p95(async |turn| Ok(client.chart(&filter(turn)?).await.map(drop)?)).await?,
        ));
    }

    let runs = client.runs(&serde_json::from_value(json!({ "until": until }))?, &Paging::first(100)).await?.items;
    let page = async |turn| {
        let run = runs.get(turn as usize).context("too few runs")?.id;
        client.run_overview(run).await?;
        Ok(client.step_rows(run, 0, 100).await.map(drop)?)
    };
    times.push(("A run's page".to_owned(), p95(page).await?));
    let story = async |turn: u64| {
        let record = runs.get(turn as usize).and_then(|run| run.record.as_ref()).context("too few runs")?;
        Ok(client.record_story(record).await.map(drop)?)
    };
    times.push(("An order's page".to_owned(), p95(story).await?));
    let find = async |turn| {
        let search = RecordSearch { q: some_order(turn).to_string() };
        client.find_records(&search).await?.items.pop().map(drop).context("an order was not found")
    };
    times.push(("  and finding it by its number".to_owned(), p95(find).await?));
    let report = async |_| Ok(client.report(&ReportFilter::default()).await.map(drop)?);
    times.push(("The report of all time".to_owned(), p95(report).await?));
    times.push((
        "Needs attention, with 1,000 failures".to_owned(),
        p95(async |_| Ok(client.attention().await.map(drop)?)).await?,
    ));
    let filters = [
        ("Events received", json!({})),
        ("  that came twice", json!({ "outcome": "duplicate" })),
        ("  that started nothing", json!({ "outcome": "no_workflow" })),
        ("  searched in vain", json!({ "q": "unheard" })),
        ("  searched for an early order", json!({ "q": format!("#{}", some_order(0)) })),
        ("  searched for a topic", json!({ "q": order::TOPICS[1] })),
        ("  searched for a word in all", json!({ "q": "example" })),
    ];
    for (name, filter) in filters {
        let filter = serde_json::from_value(filter)?;
        let deliveries = async |_| Ok(client.quick_deliveries(&filter, &Paging::first(100)).await.map(drop)?);
        times.push((name.to_owned(), p95(deliveries).await?));
    }
    Ok(times)
}

/// A slow question is asked fewer times.
async fn p95(mut question: impl AsyncFnMut(u64) -> Result<()>) -> Result<f64> {
    let (mut times, deadline) = (Vec::new(), Instant::now() + Duration::from_secs(4));
    for turn in (0..ASKED).take_while(|_| Instant::now() < deadline) {
        let began = Instant::now();
        question(turn).await?;
        times.push(began.elapsed());
    }
    Ok(percentile(&mut times, 95))
}
