//! Everything that the web view can ask for: the commands of `reprise_api`, which go to the engine that is shown, and
//! this program's own.

mod app;
mod background;
#[cfg(test)]
mod bindings;
mod engines;
mod files;
mod network;
mod practice;

use std::sync::Arc;

use reprise_client::Result;
use tauri::ipc::{Invoke, InvokeBody, InvokeResponseBody};
use tauri_specta::{Commands, collect_commands};

use crate::host::Host;
use crate::prelude::*;

fn own() -> Commands<Wry> {
    collect_commands![
        app::open_session,
        app::next_link,
        app::open_in_shopify,
        app::sign_in,
        background::background,
        background::start_at_login,
        background::quit,
        engines::upgrade_progress,
        engines::known_engines,
        engines::connect_engine,
        engines::choose_engine,
        engines::forget_engine,
        files::choose_file,
        files::choose_workflow_files,
        files::flow_files_in,
        network::network_settings,
        network::save_network_settings,
        practice::choose_practice,
        practice::practice_state,
        practice::set_mood,
        practice::send_order,
        practice::start_outage,
        practice::change_order,
        practice::sell_order,
        practice::ship_order,
    ]
}

/// Returns whether there is such a command.
pub fn answer(invoke: Invoke) -> bool {
    let (Some(command), InvokeBody::Json(arguments)) =
        (reprise_api::commands::named(invoke.message.command()), invoke.message.payload())
    else {
        return own().0(invoke);
    };
    let (view, arguments) = (invoke.message.webview_ref(), arguments.clone());
    let client = view.state::<Host>().shown().map(|client| client.with_files(Arc::new(files::Dialogs(view.window()))));
    let answering = async move { Ok(InvokeResponseBody::Json((command.call)(client?, arguments).await?)) };
    invoke.resolver.respond_async_serialized(answering);
    true
}
