//! The real window under Xvfb, where every pixel is drawn by the processor.

use fantoccini::Client;
use reprise_testbed::ReservedPort;
use reprise_testbed::desktop::Desktop;

use super::history;
use super::*;

/// Presses a link, if one is named, and waits until the selector is drawn.
const OPEN: &str = "const [link, selector, done] = arguments;
    if (link) document.querySelector(link).click();
    const look = () => requestAnimationFrame(document.querySelector(selector) ? () => done() : look);
    look();";

/// Scrolls the list by a row or so in each frame, and answers with the time between frames.
const SCROLL: &str = "const [done] = arguments, gaps = [];
    const list = document.querySelector('main [data-row]').closest('.scroller');
    let last = performance.now();
    const frame = () => {
        gaps.push(performance.now() - last);
        last = performance.now();
        list.scrollTop += 40;
        if (gaps.length < 300) return requestAnimationFrame(frame);
        list.scrollTop = 0;
        done(gaps);
    };
    requestAnimationFrame(frame);";

const RUNS: &str = "nav a[href$='/runs']";
const A_RUN: &str = "main [data-row][href*='/runs/']";

pub(super) async fn run(mut load: Load) -> Result<()> {
    let mut engine = Engine::relaying_to(&load.destination, None).await?;
    history::fill(&mut load, &engine, 100_000).await?;
    engine.process.stop().await?;
    load.destination.behave(|_| Conduct::Accept);

    heading("The window, with 100,000 runs");
    let (mut desktop, port) = (Desktop::start(), ReservedPort::take());
    let (folder, listen) = (engine.folder().display().to_string(), port.address().to_string());
    sleep(Duration::from_secs(1)).await;
    let began = Instant::now();
    let window = desktop.drive(&["--data", &folder, "--listen", &listen, "--allow-host", "127.0.0.1"]).await;
    open(&window, "", "main .cause").await?;
    figure("From launch to the list of what needs attention", format_args!("{} ms", began.elapsed().as_millis()));
    figure("From there to Runs", format_args!("{} ms", open(&window, RUNS, A_RUN).await?.as_millis()));
    use_it(&window, "idle").await?;

    let served = [port.address()];
    tokio::select! {
        sent = load.deliver(&served, 1_000_000, Some(500.0)) => sent.map(drop)?,
        used = use_it(&window, "at 500 runs a second") => used?,
    }
    Ok(window.close().await?)
}

async fn use_it(window: &Client, when: &str) -> Result<()> {
    let gaps: Vec<f64> = serde_json::from_value(window.execute_async(SCROLL, Vec::new()).await?)?;
    let mut gaps: Vec<_> = gaps.into_iter().map(|gap| Duration::from_secs_f64(gap / 1e3)).collect();
    let [p50, p95, most] = [50, 95, 100].map(|percent| percentile(&mut gaps, percent));
    figure(
        format_args!("Between frames while scrolling, {when}"),
        format_args!("p50 {p50:.0}, p95 {p95:.0}, at most {most:.0} ms"),
    );
    let mut times = Vec::new();
    for _ in 0..10 {
        open(window, RUNS, A_RUN).await?;
        sleep(Duration::from_millis(500)).await;
        times.push(open(window, A_RUN, "main .steps .step").await?);
    }
    let [p50, most] = [50, 100].map(|percent| percentile(&mut times, percent));
    figure(format_args!("Opening a run, {when}"), format_args!("p50 {p50:.0}, at most {most:.0} ms"));
    open(window, RUNS, A_RUN).await.map(drop)
}

async fn open(window: &Client, link: &str, selector: &str) -> Result<Duration> {
    let began = Instant::now();
    window
        .execute_async(OPEN, vec![json!(link), json!(selector)])
        .await
        .with_context(|| format!("waiting for {selector}"))?;
    Ok(began.elapsed())
}
