//! The commands of `reprise workflows` that make a change safe: a backtest before it, and the way back after it.

use std::io::IsTerminal;

use chrono::{DateTime, Utc};

use super::report::start_of;
use crate::prelude::*;
use crate::{input, view};

const EVENTS_SHOWN: usize = 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Try a file on past events. It sends nothing. The exit code is 1 if any would go differently, or cannot be tried
    Backtest(Trial),
    /// Show what a version did: its events by branch, and its writes
    Did {
        id: String,
        /// [default: the latest]
        #[arg(long, value_name = "N")]
        version: Option<u32>,
        /// Write every write that it made to this file
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },
    /// Publish an earlier version's file again, as the next version
    GoBack {
        id: String,
        /// [default: the one before the latest]
        #[arg(long, value_name = "N")]
        to: Option<u32>,
    },
}

#[derive(clap::Args)]
pub struct Trial {
    file: PathBuf,
    /// The workflow's id [default: the file's name without its ending]
    #[arg(long)]
    id: Option<String>,
    /// How many of the newest events, up to 10000 [default: 100, or all since --from]
    #[arg(long, value_name = "N")]
    last: Option<u32>,
    /// The first day, such as 2026-12-01
    #[arg(long, value_name = "DAY", value_parser = start_of, conflicts_with = "search")]
    from: Option<DateTime<Utc>>,
    /// Try the newest records that this Shopify search finds, in place of stored events
    #[arg(long, value_name = "QUERY")]
    search: Option<String>,
    /// The shop to search [default: the connected one]
    #[arg(long, requires = "search")]
    shop: Option<String>,
    /// So many events may go differently, or be unclear, and the exit code is still 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    allow: u32,
    /// Show this event side by side, in place of the counts
    #[arg(long, value_name = "EVENT", conflicts_with_all = ["last", "from", "allow"])]
    show: Option<String>,
}

impl Command {
    pub async fn execute(self, remote: &Remote) -> Result<ExitCode> {
        let output = remote.output;
        let latest = async |client: &Client, id| client.workflow(id, None).await.map(|it| it.version);
        match self {
            Self::Backtest(trial) => trial.execute(remote).await,
            Self::Did { id, version, csv } => {
                let client = remote.connect()?;
                let version = version.unwrap_or(latest(&client, &id).await?);
                let deeds = client.version_deeds(&id, version).await?;
                if let Some(file) = csv {
                    client.export_deeds(&id, version, &DeedFilter::default(), &file).await?;
                }
                output.show(&deeds, did)
            }
            Self::GoBack { id, to } => {
                let client = remote.connect()?;
                let from = latest(&client, &id).await?;
                let none_before = || Error::refused(format_args!("“{id}” has only one version."));
                let to = to.or((from > 1).then(|| from - 1)).ok_or_else(none_before)?;
                let published = client.go_back(&id, GoBack { from, to }).await?;
                view::workflows::warnings(&published.warnings).note();
                output.show(&published, |it| {
                    let cancel = format!("reprise jobs cancel-runs --workflow {id} --of-version {from}");
                    Text::of_lines([
                        format!("Published version {to} of {id} again, as version {}.", it.version),
                        format!("Runs that have begun keep version {from}. To stop them: {cancel}"),
                    ])
                })
            }
        }
    }
}

impl Trial {
    async fn execute(self, remote: &Remote) -> Result<ExitCode> {
        let id = input::workflow_id(self.id, &self.file)?;
        let (checked, _) = input::workflow(&self.file)?;
        let (client, file) = (remote.connect()?, json!(checked.workflow).to_string());
        let search = self.search.map(|query| BacktestSearch { query, shop: self.shop });
        if let Some(event) = self.show {
            return remote
                .output
                .show(&client.backtest_sides(&id, &SidesRequest { file, event, search }).await?, sides);
        }
        let mut request =
            BacktestRequest { file, last: self.last, since: self.from, search, in_parts: Some(true), so_far: None };
        let found = loop {
            let found = client.backtest(&id, &request).await?;
            if found.next.is_none() {
                break found;
            }
            if std::io::stderr().is_terminal() {
                output::note(format_args!("Tried {} of {}…", found.total, found.planned));
            }
            request.so_far = Some(found);
        };
        remote.output.show(&found, backtest)?;
        Ok(exit_code(found.different + found.unclear <= self.allow))
    }
}

fn backtest(found: &Backtest) -> Text {
    let mut text = Text::of(&found.summary);
    text.paragraph(Text::of_lines(found.findings.iter().map(|it| format!("  {}", it.words))));
    text.paragraph(Text::of_lines(found.gaps.iter().map(|it| words::sentence(&it.words))));
    if !found.events.is_empty() {
        let rows = found.events.iter().take(EVENTS_SHOWN).map(|it| [&it.id, &it.subject, &it.words].map(String::clone));
        text.paragraph(Text::table(["EVENT", "ABOUT", "WHAT DIFFERS"], rows, ""));
        text.paragraph(Text::of("--show EVENT puts one side by side, and --json lists more."));
    }
    text
}

fn sides(Sides { subject, before: heading, steps, .. }: &Sides) -> Text {
    let mut text = Text::of(subject);
    for StepSides { title, item, differs, before, after } in steps {
        let item: String = item.iter().map(|index| format!(", item {}", index + 1)).collect();
        let mut block = Text::of(format_args!("{} {title}{item}", if *differs { '≠' } else { '=' }));
        for (heading, side) in [(heading.as_str(), before), ("The draft", after)] {
            block.line(format_args!("  {heading}: {}", side.as_ref().map_or("Not reached", |side| &side.summary)));
            block.lines(side.iter().flat_map(|side| &side.error).map(|error| format!("    {error}")));
            let sent = side.iter().flat_map(|side| &side.sent).filter(|_| *differs);
            block.lines(sent.flat_map(|sent| view::exhibit(sent, "    ")));
        }
        text.paragraph(block);
    }
    text
}

fn did(deeds: &VersionDeeds) -> Text {
    let row = |step: &StepDeeds| {
        let counts =
            step.counts.iter().map(|it| format!("{} {}", it.count, <&str>::from(it.outcome).replace('_', " ")));
        let counts = Some(counts.collect::<Vec<_>>().join(", ")).filter(|counts| !counts.is_empty());
        ["  ".repeat(step.depth as usize) + &step.title, counts.unwrap_or_else(|| "nothing sent".to_owned())]
    };
    let mut text = Text::of(&deeds.summary);
    text.line(format_args!("Open runs: {}. Failed runs: {}.", deeds.open_runs, deeds.failed_runs));
    text.paragraph(Text::table(
        ["STEP", "WHAT CAME OF IT"],
        deeds.steps.iter().map(row),
        "It has no condition and no write.",
    ));
    text
}
