//! Everything that the web view can ask for. A command passes its arguments on and decides nothing.

mod app;
mod background;
mod editor;
mod engines;
mod feeds;
mod jobs;
mod privacy;
mod reviews;
mod runs;
mod settings;
mod support;
mod workflows;

use std::ops::Deref;

use reprise_client::{Client, Result};
use specta::function::FunctionArg;
use tauri::ipc::{CommandArg, CommandItem, InvokeError};
use tauri::{Runtime, State};
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands};

use crate::host::Host;

/// The client of the engine that the window shows. The web view does not pass it.
pub struct Engine(Client);

impl Deref for Engine {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl<'de, R: Runtime> CommandArg<'de, R> for Engine {
    fn from_command(command: CommandItem<'de, R>) -> std::result::Result<Self, InvokeError> {
        State::<Host>::from_command(command)?.shown().map(Self).ok_or_else(|| "No engine is open.".into())
    }
}

impl FunctionArg for Engine {
    fn to_datatype(_: &mut specta::Types) -> Option<specta::datatype::DataType> {
        None
    }
}

/// The one list of commands, from which both the handler and `ui/src/bindings.ts` are made.
pub fn builder() -> Builder<tauri::Wry> {
    // With phases, `Page<T>` loses its argument in the bindings.
    Builder::new()
        .disable_serde_phases()
        .error_handling(ErrorHandlingMode::Throw)
        .typ::<reprise_model::Problem>()
        .constant("SUGGESTED_SCOPES", reprise_model::SUGGESTED_SCOPES)
        .commands(collect_commands![
            app::open_session,
            app::choose_file,
            app::next_link,
            app::choose_practice,
            app::practice_state,
            app::set_mood,
            app::send_order,
            background::background,
            background::start_at_login,
            background::quit,
            engines::known_engines,
            engines::connect_engine,
            engines::choose_engine,
            engines::forget_engine,
            runs::changes,
            runs::runs,
            runs::run_overview,
            runs::run_event,
            runs::step_rows,
            runs::step_detail,
            runs::cancel_run,
            runs::forecast,
            runs::run_again,
            runs::resume_plan,
            runs::resume,
            runs::start_event_retry,
            runs::cancel_event_retry,
            runs::deliveries,
            workflows::workflows,
            workflows::import_workflow,
            editor::workflow_cards,
            editor::choices,
            editor::new_workflow,
            editor::set_workflow_state,
            editor::editing,
            editor::save_draft,
            editor::discard_draft,
            editor::publish_draft,
            editor::check,
            editor::preview_file,
            editor::test_lookup,
            editor::examples,
            editor::actions,
            editor::shop_schema,
            editor::workflow_versions,
            editor::version_file,
            editor::version_in_words,
            editor::compare,
            editor::step_health,
            editor::run_path,
            editor::run_outputs,
            editor::start_run,
            editor::run_edited,
            editor::export_workflow,
            reviews::operations,
            reviews::reviews,
            reviews::answer_review,
            reviews::correct_review,
            jobs::jobs,
            jobs::job,
            jobs::job_items,
            jobs::retry_plan,
            jobs::start_retry_job,
            jobs::look_at_items,
            jobs::start_job_from_file,
            jobs::pause_job,
            jobs::continue_job,
            jobs::cancel_job,
            jobs::retry_failed,
            jobs::retry_failed_plan,
            feeds::feeds,
            feeds::check_feed,
            feeds::look_at_search,
            feeds::start_job_from_search,
            privacy::privacy_requests,
            privacy::known_customer,
            privacy::request_customer_data,
            privacy::erase_customer,
            privacy::save_customer_data,
            privacy::close_privacy_request,
            privacy::retention,
            privacy::save_retention,
            settings::restored,
            settings::confirm_restore,
            settings::connections,
            settings::save_connection,
            settings::test_connection,
            settings::connection_uses,
            settings::delete_connection,
            settings::alerts,
            settings::alert_settings,
            settings::test_alert,
            settings::save_alert_settings,
            support::attention,
            support::dismiss,
            support::add_note,
            support::chart,
            support::run_ids,
            support::missing_orders,
            support::compare_runs,
            support::support_summary,
            support::export_runs,
            support::tokens,
            support::issue_token,
            support::revoke_token,
            support::audit_trail,
        ])
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    #[test]
    fn the_bindings_are_current() {
        let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/bindings.ts");
        let fresh = tempfile::NamedTempFile::new().unwrap();
        super::builder().export(specta_typescript::Typescript::default(), fresh.path()).unwrap();
        let fresh = fs::read_to_string(fresh.path()).unwrap();
        if env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
            fs::write(committed, &fresh).unwrap();
        }
        assert!(
            fs::read_to_string(committed).unwrap() == fresh,
            "ui/src/bindings.ts is stale. Run this test with UPDATE_GENERATED=1 to rewrite it."
        );
    }
}
