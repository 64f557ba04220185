//! Desktop notifications, and one for each new failure alert.

use std::time::Duration;

use notify_rust::Notification;
use reprise_client::Result;
use reprise_model::{Alert, Paging};

use crate::prelude::*;

const PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: u32 = 5;

/// Announces the alerts that are raised from now on, also those raised while the engine could not be reached.
pub async fn announce_alerts(engine: Client) {
    let (mut known, mut revision) = (None::<Vec<Alert>>, None);
    loop {
        let Ok((changed, newest)) = newest_alerts(&engine, revision.take()).await else {
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            continue;
        };
        let before = known.replace(newest.clone());
        let is_new = |alert: &Alert| before.as_ref().is_some_and(|before| before.iter().all(|old| old.id != alert.id));
        for alert in newest.into_iter().rev().filter(is_new) {
            tokio::task::spawn_blocking(move || show(&alert));
        }
        revision = Some(changed);
        tokio::time::sleep(PAUSE).await;
    }
}

async fn newest_alerts(engine: &Client, after: Option<u32>) -> Result<(u32, Vec<Alert>)> {
    let revision = engine.changes(after).await?.revision;
    Ok((revision, engine.alerts(&Paging::first(MOST_AT_ONCE)).await?.items))
}

fn show(alert: &Alert) {
    // The link to the run, which follows the cause, is for emails and chats.
    let cause = alert.body.rsplit_once("\n\n").map_or(alert.body.as_str(), |(cause, _link)| cause);
    // Linux desktops read the body as markup, and it quotes what other servers said.
    let body = if cfg!(any(windows, target_os = "macos")) {
        cause.to_owned()
    } else {
        cause.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    };
    notify(&alert.title, &body);
}

/// Blocks until the desktop has answered.
pub fn notify(title: &str, body: &str) {
    let mut notification = Notification::new();
    // Without the bundle's identifier, it would seem to come from Finder or PowerShell.
    #[cfg(target_os = "macos")]
    notify_rust::set_application("app.reprise.desktop").ok();
    #[cfg(windows)]
    notification.app_id("app.reprise.desktop");
    if let Err(error) = notification.appname("Reprise").summary(title).body(body).show() {
        tracing::info!(%error, "a desktop notification could not be shown");
    }
}
