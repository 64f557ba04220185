//! The one window.

use tauri::WebviewWindow;

use crate::prelude::*;

pub fn window(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window("main")
}

pub fn show(app: &AppHandle) {
    if let Some(window) = window(app) {
        window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus()).ok();
    }
}
