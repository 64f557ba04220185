//! `reprise workflows`.

use chrono::Utc;
use reprise_workflow::Checked;

use super::run::{Start, show_ended};
use super::runs::Follow;
use super::{changing, from_flow};
use crate::prelude::*;
use crate::{input, view};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the published workflows
    List,
    /// Show a workflow's steps and what each does if it fails. With --json, its file
    Show { id: String },
    /// Publish a file as a workflow's next version. This starts no run
    Publish {
        file: PathBuf,
        /// The workflow's id [default: the file's name without its ending]
        #[arg(long)]
        id: Option<String>,
        /// And let the workflow only watch, from the same moment on
        #[arg(long)]
        watch: bool,
    },
    /// Check a file as the editor would. With no engine at hand, its connections and secrets are left unchecked
    Check { file: PathBuf },
    /// Print an export of Shopify Flow as a workflow file. Needs no engine, and exits with 1 if a person must finish it
    Convert { file: PathBuf },
    /// Make a draft of each of these exports of Shopify Flow. Exits with 1 if one was not made, or needs a person
    Import {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Make a draft even if a workflow of that name is there
        #[arg(long)]
        copy: bool,
    },
    /// Let its trigger start it, and go on with what it had held back
    On { id: String },
    /// Let its events start runs that record what they would send, and send nothing
    Watch { id: String },
    /// Keep its events as queued runs, and start or continue nothing
    Pause { id: String },
    /// Stop its trigger, and hold the runs that this has queued
    Off { id: String },
    /// Start a published workflow with an event
    Run {
        id: String,
        #[command(flatten)]
        start: Start,
        /// The shop that the event belongs to [default: the connected one]
        #[arg(long)]
        shop: Option<String>,
        #[command(flatten)]
        follow: Follow,
    },
    #[command(flatten)]
    Changing(changing::Command),
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Result<ExitCode> {
        let output = remote.output;
        match self {
            Self::List => output.show(&remote.connect()?.workflows().await?, |list| view::workflows::list(&list.items)),
            Self::Show { id } if output.json => {
                crate::output::print_json(&remote.connect()?.workflow(&id, None).await?).map(|()| ExitCode::SUCCESS)
            }
            Self::Show { id } => output.show(&remote.connect()?.outline(&id).await?, view::workflows::outline),
            Self::Publish { file, id, watch } => {
                let id = input::workflow_id(id, &file)?;
                let ((_, bytes), client) = (input::workflow(&file)?, remote.connect()?);
                let published =
                    if watch { client.publish_to_watch(&id, bytes).await } else { client.publish(&id, bytes).await };
                let published = published.map_err(|problem| Error::with_file(&file, problem))?;
                view::workflows::warnings(&published.warnings).note();
                let how = if watch { " It is only watching." } else { "" };
                output.show(&published, |it| {
                    Text::of(format_args!("Published {} as version {}.{how}", it.id, it.version))
                })
            }
            Self::Check { file } => {
                let checked = check(&file, remote).await?;
                view::workflows::warnings(&checked.warnings).note();
                let result = json!({ "workflow": checked.workflow, "warnings": checked.warnings });
                output.show(&result, |_| Text::of(format_args!("“{}” is a valid workflow.", checked.workflow.name)))
            }
            Self::Convert { file } => from_flow::convert(&file),
            Self::Import { files, copy } => from_flow::import(remote, &files, copy).await,
            Self::On { id } => switch(remote, &id, WorkflowState::On).await,
            Self::Watch { id } => switch(remote, &id, WorkflowState::Watching).await,
            Self::Changing(command) => command.execute(remote).await,
            Self::Pause { id } => switch(remote, &id, WorkflowState::Paused).await,
            Self::Off { id } => switch(remote, &id, WorkflowState::Off).await,
            Self::Run { id, start, shop, follow } => {
                let (request, client) = (start.request(shop)?, remote.connect()?);
                if start.preview {
                    return show_ended(&client.preview(&id, &request).await?, output);
                }
                follow.run(&client, client.start_run(&id, &request).await?, output).await
            }
        }
    }
}

async fn switch(remote: &Remote, id: &str, state: WorkflowState) -> Result<ExitCode> {
    let client = remote.connect()?;
    let card = client.set_workflow_state(id, state).await?;
    let filter = Some(RunFilter { workflow: Some(card.id.clone()), only_watched: Some(false), ..RunFilter::default() });
    let CancelPlan { queued, waiting, .. } = client.cancel_plan(&CancelJob { runs: None, filter }).await?;
    remote.output.show(&card, |card| {
        let mut text = Text::of(format_args!("“{}” is {}.", card.name, <&str>::from(state)));
        let has_runs = state != WorkflowState::On && queued + waiting > 0;
        text.lines(
            has_runs
                .then(|| format!("{queued} queued and {waiting} waiting: reprise jobs cancel-runs --workflow {id}")),
        );
        let missed = words::count(card.missed, "event", "events");
        text.lines((card.missed > 0).then(|| format!("{missed} came while it was off: reprise jobs catch-up {id}")));
        text
    })
}

async fn check(file: &Path, remote: &Remote) -> Result<Checked> {
    let (mut checked, _) = input::workflow(file)?;
    let by_engine = async {
        let client = remote.connect().ok()?;
        // The greeting gives up on an engine that is stuck, which the check itself would wait for.
        client.identity().await.ok()?;
        client.check(&input::id_of(file), json!(checked.workflow).to_string()).await.ok()
    };
    checked.warn_of(match by_engine.await {
        Some(checkup) => checkup.findings,
        None => {
            crate::output::note("No engine answered, so its connections and secrets were not checked.");
            checked.findings_anywhere(Utc::now())
        }
    });
    Ok(checked)
}
