//! `reprise runs`.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::run::{ended, show_ended};
use crate::input::Consent;
use crate::prelude::*;
use crate::view;

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(clap::Subcommand)]
pub enum Command {
    /// List runs, newest first
    List {
        #[command(flatten)]
        search: Search,
        #[arg(long, short, value_parser = status(), ignore_case = true)]
        status: Option<RunStatus>,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a run with every step and try
    Show { run: Uuid },
    /// Follow a run until it ends. The exit code is 1 unless it succeeded
    Watch { run: Uuid },
    /// Run every step again with the same event, after a forecast of what that repeats
    Again {
        run: Uuid,
        #[command(flatten)]
        version: Version,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        follow: Follow,
    },
    /// Run the failed steps and what they blocked, and keep the finished ones
    Resume {
        run: Uuid,
        #[command(flatten)]
        steps: Steps,
        /// A value that the run asks for, such as steps.crm.body.number=17. Can be repeated
        #[arg(long, value_name = "NAME=VALUE")]
        supply: Vec<String>,
        /// Use the order, customer or product as it is now, and not as the event had it
        #[arg(long)]
        current: bool,
        #[command(flatten)]
        version: Version,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        follow: Follow,
    },
    /// Cancel a run that has not ended
    Cancel { run: Uuid },
    /// Add a note to a run and its linked runs
    Note { run: Uuid, text: String },
    /// Print a run as masked text, to pass on to others
    Summary { run: Uuid },
    /// Write the runs that match to a .csv or .jsonl file
    Export {
        file: PathBuf,
        #[command(flatten)]
        search: Search,
        #[arg(long, short, value_parser = status(), ignore_case = true)]
        status: Option<RunStatus>,
    },
}

pub fn status() -> impl TypedValueParser<Value = RunStatus> {
    PossibleValuesParser::new(["queued", "running", "waiting", "succeeded", "failed", "canceled"])
        .try_map(|status| status.parse::<RunStatus>())
}

#[derive(clap::Args)]
pub struct Search {
    /// Only runs of this workflow
    #[arg(long, short, value_name = "ID")]
    workflow: Option<String>,
    /// Only runs for this shop, such as example.myshopify.com
    #[arg(long, value_name = "ADDRESS")]
    shop: Option<String>,
    /// An order number, any id, an email address, a SKU or words of an error
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only runs that need attention for this cause
    #[arg(long, value_name = "ID")]
    cause: Option<Uuid>,
    /// Only runs of this version of the workflow
    #[arg(long, value_name = "NUMBER", requires = "workflow")]
    of_version: Option<u32>,
}

impl Search {
    pub fn filter(self, status: Option<RunStatus>) -> RunFilter {
        let Self { workflow, shop, search: q, cause, of_version: version } = self;
        RunFilter { workflow, version, shop, q, cause, status, ..RunFilter::default() }
    }
}

#[derive(clap::Args)]
pub struct Version {
    /// Use the version of the workflow that first ran, and not the latest
    #[arg(long)]
    original: bool,
}

impl Version {
    pub fn choice(&self) -> Option<VersionChoice> {
        self.original.then_some(VersionChoice::Original)
    }
}

#[derive(clap::Args)]
pub struct Steps {
    /// Resume only this failed step. Can be repeated
    #[arg(long, value_name = "ID")]
    step: Vec<String>,
}

impl Steps {
    pub fn chosen(self) -> Option<Vec<String>> {
        Some(self.step).filter(|steps| !steps.is_empty())
    }
}

#[derive(clap::Args)]
pub struct Follow {
    /// Return once it has started
    #[arg(long)]
    pub no_wait: bool,
}

impl Follow {
    pub async fn run(&self, client: &Client, run: Run, output: Output) -> Result<ExitCode> {
        let started = Text::of(format_args!("Started run {}.", run.id));
        if self.no_wait {
            return output.show(&RunWithSteps { run, steps: Vec::new() }, |_| started);
        }
        started.note();
        watch(client, run.id, output).await
    }
}

/// One value is for one record, so it is not spread over the items of a loop.
fn supplied(given: &str, asks: &[Ask]) -> Result<Supplied> {
    let (name, value) = given.split_once('=').unwrap_or((given, ""));
    match asks.iter().filter(|ask| ask.name == name.trim()).collect::<Vec<_>>()[..] {
        [ask] => Ok(Supplied { place: ask.place.clone(), name: ask.name.clone(), value: value.to_owned() }),
        [] => {
            let asked: Vec<_> = asks.iter().map(|ask| format!("\n  {}  {}", ask.name, ask.question)).collect();
            Err(Error::bad_input(format!("This run does not ask for “{name}”.{}", asked.concat())))
        }
        _ => Err(Error::bad_input(format!("“{name}” is asked for in several places. Resume the run in the window."))),
    }
}

/// Notes each change on standard error, and then prints the run.
async fn watch(client: &Client, id: Uuid, output: Output) -> Result<ExitCode> {
    let (mut seen, mut noted) = (None, String::new());
    loop {
        seen = Some(client.changes(seen).await?.revision);
        let overview = client.run_overview(id).await?;
        if overview.run.status.is_finished() {
            return show_ended(&ended(client, id).await?, output);
        }
        let latest = client.step_rows(id, overview.rows.saturating_sub(1), 1).await?.items.pop();
        let progress = view::runs::progress(&overview.run, latest.as_ref());
        if progress != noted {
            output::note(&progress);
            noted = progress;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

impl Command {
    pub async fn execute(self, client: Client, output: Output) -> Result<ExitCode> {
        match self {
            Self::List { search, status, listing } => {
                let filter = search.filter(status);
                listing.show(output, async |paging| client.runs(&filter, paging).await, view::runs::list).await
            }
            Self::Show { run } => {
                let overview = client.run_overview(run).await?;
                let shown = RunWithSteps { run: overview.run.clone(), steps: client.steps(run).await? };
                output.show(&shown, |shown| view::runs::page(shown, Some(&overview)))
            }
            Self::Watch { run } => watch(&client, run, output).await,
            Self::Again { run, version, consent, follow } => {
                let version = OnVersion { version: version.choice() };
                let forecast = client.forecast(run, version).await?;
                view::runs::forecast(&forecast).note();
                if !forecast.repeats.is_empty() {
                    consent.to_repeat_effects()?;
                }
                consent.to_send_as_it_was(forecast.changed_since.as_ref(), forecast.went_by.as_ref())?;
                follow.run(&client, client.run_again(run, version, None).await?, output).await
            }
            Self::Resume { run, steps, supply, current, version, consent, follow } => {
                let plan = client.resume_plan(run, OnVersion { version: version.choice() }).await?;
                if plan.refusal.is_none() && !plan.repeats.is_empty() {
                    plan.repeats.iter().for_each(output::note);
                    consent.to_repeat_effects()?;
                }
                if plan.refusal.is_none() && !current {
                    consent.to_send_as_it_was(plan.changed_since.as_ref(), plan.went_by.as_ref())?;
                }
                let values = supply.iter().map(|given| supplied(given, &plan.asks)).collect::<Result<Vec<_>>>()?;
                let resume = Resume {
                    version: version.choice(),
                    steps: steps.chosen(),
                    items: None,
                    event: current.then_some(EventChoice::Current),
                };
                let resumed = match values.is_empty() {
                    true => client.resume(run, &resume, None).await?,
                    false => client.resume_with(run, &Supply { values, resume: Some(resume) }, None).await?,
                };
                follow.run(&client, resumed, output).await
            }
            Self::Note { run, text } => {
                output.show(&client.add_note(run, &NewNote { text }).await?, |_| Text::of("Noted."))
            }
            Self::Summary { run } => {
                output.show(&client.support_summary(run).await?, |it| Text::of_lines(it.text.lines()))
            }
            Self::Export { file, search, status } => {
                let format = file.extension().and_then(|ending| ending.to_str()?.parse().ok());
                let format = format.ok_or_else(|| Error::in_file(&file, "The name must end in .csv or .jsonl."))?;
                client.export(&Export { format, runs: None, filter: Some(search.filter(status)) }, &file).await?;
                output.show(&json!({ "file": file }), |_| Text::of(format_args!("Wrote {}.", file.display())))
            }
            Self::Cancel { run } => {
                if !client.cancel_run(run).await?.status.is_finished() {
                    output::note("Waiting for the open try to end.");
                }
                let run = client.finished_run(run).await?;
                output.show(&run, |run| Text::of(format_args!("Run {}: {}.", run.id, run.status.label())))
            }
        }
    }
}
