//! Everything that the web view can ask for: the commands of `reprise_api`, which go to the engine that is shown, and
//! this program's own.

mod app;
mod background;
#[cfg(test)]
mod bindings;
mod engines;
mod files;
mod from_flow;
mod practice;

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
        engines::known_engines,
        engines::connect_engine,
        engines::choose_engine,
        engines::forget_engine,
        files::choose_file,
        files::import_workflow,
        from_flow::choose_workflow_files,
        from_flow::import_flow_files,
        files::export_workflow,
        files::export_runs,
        files::export_reviews,
        files::export_report,
        files::export_deeds,
        files::save_customer_data,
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
    let (client, arguments) = (invoke.message.webview_ref().state::<Host>().shown(), arguments.clone());
    let answering = async move { Ok(InvokeResponseBody::Json((command.call)(client?, arguments).await?)) };
    invoke.resolver.respond_async_serialized(answering);
    true
}
