//! `reprise backup`, `restore`, `confirm-restore` and `move-to-postgres`.

use reprise_engine::Storage;

use crate::prelude::*;
use crate::remote::data_folder;

#[derive(clap::Args)]
pub struct Places {
    /// The engine's data folder [default: "reprise" in your system's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The PostgreSQL database of the journal, which several engines can share [default: SQLite in the data folder]
    #[arg(long, value_name = "URL", env = "REPRISE_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
    /// The folder of Files, the same for every engine on a database [default: "files" in the data folder]
    #[arg(long, value_name = "DIR", env = "REPRISE_FILES")]
    files: Option<PathBuf>,
}

impl Places {
    pub fn storage(self) -> Result<Storage> {
        let database_url = self.database_url.filter(|url| !url.trim().is_empty());
        Ok(Storage { data: data_folder(self.data)?, database_url, files: self.files })
    }
}

#[derive(clap::Args)]
pub struct Backup {
    /// The backup's folder
    folder: PathBuf,
    #[command(flatten)]
    places: Places,
}

impl Backup {
    pub async fn make(self) -> Result<ExitCode> {
        self.places.storage()?.back_up(&self.folder).await.map_err(Error::bad_input)?;
        done([
            format!("Backed up to {}.", self.folder.display()),
            "The key to the secrets is not in it. Keep a copy of that somewhere else.".to_owned(),
        ])
    }

    pub async fn restore(self) -> Result<ExitCode> {
        self.places.storage()?.restore(&self.folder).await.map_err(Error::bad_input)?;
        done([
            "Restored. Start the engine with the same secret key as before.",
            "It takes events in, and starts nothing until you confirm: in the window, or with “reprise confirm-restore”.",
        ])
    }
}

pub async fn move_to_postgres(places: Places) -> Result<ExitCode> {
    let rows = places.storage()?.move_out().await.map_err(Error::bad_input)?;
    done([
        format!("Moved {rows} rows. The journal in the data folder is kept, and will not start again."),
        "Start each engine with --database-url, and with REPRISE_SECRET_KEY set to the key that it had.".to_owned(),
    ])
}

#[derive(clap::Args)]
pub struct Confirm {
    /// Start what is unfinished. Whatever of it was done since is done again
    #[arg(long, conflicts_with = "cancel")]
    start: bool,
    /// Cancel its unfinished runs and event retries, pause its jobs, and skip missed schedules
    #[arg(long)]
    cancel: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Confirm {
    pub async fn execute(self) -> Result<ExitCode> {
        let client = self.remote.connect()?;
        let restored = client.identity().await?.restored;
        let unfinished = match restored {
            Some(restored) if !self.start && !self.cancel => return Err(Error::bad_input(question(restored))),
            _ if self.start => Unfinished::Start,
            _ => Unfinished::Cancel,
        };
        client.confirm_restore(&ConfirmRestore { unfinished }).await?;
        let mut text = Text::of("Confirmed. The engine starts runs again.");
        let gap =
            "Polling goes on from now. Catch up on the time in which Reprise was down with “reprise jobs search”.";
        text.lines(restored.filter(|it| it.polls && it.reason != HoldReason::Copy).map(|_| gap));
        self.remote.output.show(&restored, |_| text)
    }
}

fn question(Restored { reason, backed_up_at, runs, jobs, event_retries, .. }: Restored) -> String {
    let journal = match reason {
        HoldReason::Backup => format!("The backup of {}", backed_up_at.format("%Y-%m-%d %H:%M UTC")),
        _ => format!("{} It", reason.sentence()),
    };
    format!(
        "{journal} has {}, {} and {} unfinished. They may have been done since.\nChoose --start or --cancel.",
        words::count(runs as usize, "run", "runs"),
        words::count(jobs as usize, "job", "jobs"),
        words::count(event_retries as usize, "event retry", "event retries"),
    )
}

fn done(lines: [impl std::fmt::Display; 2]) -> Result<ExitCode> {
    Text::of_lines(lines).print().map(|()| ExitCode::SUCCESS)
}
