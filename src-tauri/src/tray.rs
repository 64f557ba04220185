//! The icon in the system's tray, and whether anyone can see it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;

use crate::prelude::*;
use crate::window;

const ID: &str = "reprise";
const OPEN: &str = "open";
const QUIT: &str = "quit";

/// Call it on the main thread. Without an icon, Reprise goes on as on a desktop that has no tray.
pub fn add(app: &AppHandle, quit: fn(&AppHandle)) {
    // On Linux the tray's library is loaded only now, and its bindings panic if it is not installed.
    match catch_unwind(AssertUnwindSafe(|| build(app, quit))) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => tracing::warn!(%error, "there is no tray icon, so closing the window quits"),
        Err(_) => tracing::warn!("the tray's library is missing, so closing the window quits"),
    }
}

fn build(app: &AppHandle, quit: fn(&AppHandle)) -> tauri::Result<()> {
    let menu = MenuBuilder::new(app).text(OPEN, "Open Reprise").separator().text(QUIT, "Quit Reprise").build()?;
    let mut tray = TrayIconBuilder::with_id(ID).tooltip("Reprise").menu(&menu);
    if let Some(icon) = app.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    let tray = tray.on_menu_event(move |app, chosen| match chosen.id().as_ref() {
        OPEN => window::show(app),
        QUIT => quit(app),
        _ => {}
    });
    tray.build(app).map(drop)
}

pub fn remove(app: &AppHandle) {
    app.remove_tray_by_id(ID);
}

pub async fn is_shown(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && desktop_has_a_tray().await
}

/// An icon can be made whether or not anything shows it, so the desktop is asked.
#[cfg(target_os = "linux")]
async fn desktop_has_a_tray() -> bool {
    const WATCHER: &str = "org.kde.StatusNotifierWatcher";
    let asking = async {
        let bus = zbus::Connection::session().await?;
        let watcher = zbus::Proxy::new(&bus, WATCHER, "/StatusNotifierWatcher", WATCHER).await?;
        watcher.get_property::<bool>("IsStatusNotifierHostRegistered").await
    };
    matches!(tokio::time::timeout(std::time::Duration::from_secs(5), asking).await, Ok(Ok(true)))
}

#[cfg(not(target_os = "linux"))]
async fn desktop_has_a_tray() -> bool {
    true
}
