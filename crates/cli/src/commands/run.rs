//! `reprise run`: one workflow file and one event, on an engine that lives for that run.

use chrono::Utc;
use reprise_client::Client;
use reprise_engine::{Config, Engine};
use tempfile::TempDir;

use super::serve::AllowedHosts;
use crate::prelude::*;
use crate::shutdown::Shutdown;
use crate::{input, view};

const WORKFLOW_ID: &str = "workflow";

#[derive(clap::Args)]
pub struct RunFile {
    #[arg(value_name = "WORKFLOW.json")]
    workflow: PathBuf,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    hosts: AllowedHosts,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Start {
    /// The event, or - for standard input
    #[arg(long, value_name = "EVENT.json")]
    pub event: PathBuf,
    /// Make the reads, but only show what each write would send
    #[arg(long)]
    pub preview: bool,
}

impl Start {
    pub fn request(&self, shop: Option<String>) -> Result<StartRun> {
        Ok(StartRun { event: input::json(&self.event, "event")?, shop })
    }
}

impl RunFile {
    pub async fn execute(self) -> Result<ExitCode> {
        let (mut checked, file) = input::workflow(&self.workflow)?;
        checked.warn_of(checked.findings_anywhere(Utc::now()));
        let request = self.start.request(None)?;
        view::workflows::warnings(&checked.warnings).note();

        let mut shutdown = Shutdown::catch()?;
        let folder = temporary_folder()?;
        let engine = Engine::open(config_in(folder.path(), self.hosts.allow_host)).await.map_err(Error::refused)?;
        let token = Uuid::new_v4().to_string();
        let client = Client::in_process(reprise_api::router(engine.clone(), &token), token);
        let ended = shutdown.or_finish(async {
            client.publish(WORKFLOW_ID, file).await.map_err(|problem| Error::with_file(&self.workflow, problem))?;
            let bad_event = |problem| Error::with_file(&self.start.event, problem);
            if self.start.preview {
                return client.preview(WORKFLOW_ID, &request).await.map_err(bad_event);
            }
            ended(&client, client.start_run(WORKFLOW_ID, &request).await.map_err(bad_event)?.id).await
        });
        let ended = ended.await;
        engine.stop().await;
        show_ended(&ended?, self.output)
    }
}

pub fn temporary_folder() -> Result<TempDir> {
    TempDir::with_prefix("reprise-").map_err(|error| Error::refused(format_args!("No temporary folder: {error}.")))
}

pub fn config_in(folder: &Path, allowed_hosts: Vec<String>) -> Config {
    let mut config = Config::new(folder);
    config.allowed_hosts = allowed_hosts;
    config
}

pub async fn ended(client: &Client, run: Uuid) -> Result<RunWithSteps> {
    Ok(RunWithSteps { run: client.finished_run(run).await?, steps: client.steps(run).await? })
}

/// Prints a run that has ended, and gives the exit code that goes with it.
pub fn show_ended(ended: &RunWithSteps, output: Output) -> Result<ExitCode> {
    output.show(ended, |ended| view::runs::page(ended, None))?;
    Ok(exit_code(ended.run.status == RunStatus::Succeeded))
}
