//! Backups of the journal and Files, and the wait for a person that follows a restore.

use std::path::{Path, PathBuf};
use std::{fs, io};

use reprise_journal::CallOff;
use reprise_model::{ConfirmRestore, HoldReason, Restored, Unfinished};
use tempfile::TempDir;

use crate::background::PAUSE_AFTER_ERROR;
use crate::feeds::CATCH_UP_WARNING;
use crate::team::About;
use crate::{Engine, Error, Result};

const FILES: &str = "files";

/// Where an engine keeps things, as in its [`crate::Config`].
pub struct Storage {
    pub data: PathBuf,
    pub database_url: Option<String>,
    pub files: Option<PathBuf>,
}

pub(crate) fn files_folder(data: &Path, named: Option<PathBuf>) -> PathBuf {
    named.unwrap_or_else(|| data.join(FILES))
}

impl Storage {
    /// The folder `to` appears only once the backup is whole. The key to the secrets is not in it.
    pub async fn back_up(self, to: &Path) -> Result<()> {
        let unusable = |cause| Error::in_file(to, cause);
        if to.try_exists().map_err(unusable)? {
            return Err(Error::Conflict(format!("{} exists already. Name a new folder for the backup.", to.display())));
        }
        let files = files_folder(&self.data, self.files);
        let whole = std::path::absolute(to).map_err(unusable)?;
        if std::path::absolute(&files).is_ok_and(|files| whole.starts_with(files)) {
            return Err(Error::Invalid("A backup cannot be inside the folder of Files.".to_owned()));
        }
        let parent = whole.parent().unwrap_or(&whole);
        let scratch = fs::create_dir_all(parent).and_then(|()| TempDir::new_in(parent)).map_err(unusable)?;
        let unfinished = scratch.path().join("backup");
        reprise_journal::create_folder(&unfinished).map_err(unusable)?;
        reprise_journal::back_up(&self.data, self.database_url.as_deref(), &unfinished).await?;
        copy_missing(&files, &unfinished.join(FILES)).map_err(unusable)?;
        fs::rename(unfinished, to).map_err(unusable)
    }

    /// Overwrites nothing: a journal that is there is an error, and a file that is there stays.
    pub async fn restore(self, backup: &Path) -> Result<()> {
        reprise_journal::restore(backup, &self.data, self.database_url.as_deref()).await?;
        let files = files_folder(&self.data, self.files);
        copy_missing(&backup.join(FILES), &files).map_err(|error| {
            let cause = format_args!("{error}. The journal is restored; copy the backup's “{FILES}” there yourself");
            Error::in_file(&files, cause)
        })
    }

    /// Moves the data folder's journal to the database, and copies Files. Returns the number of rows.
    pub async fn move_out(self) -> Result<u64> {
        let url =
            self.database_url.ok_or_else(|| Error::Invalid("Name the database with --database-url.".to_owned()))?;
        let rows = reprise_journal::move_to_postgres(&self.data, &url).await?;
        if let Some(shared) = self.files {
            copy_missing(&self.data.join(FILES), &shared).map_err(|error| {
                Error::in_file(&shared, format_args!("{error}. The journal is moved; copy “{FILES}” there yourself"))
            })?;
        }
        Ok(rows)
    }
}

/// Steps may be adding and deleting files meanwhile.
fn copy_missing(from: &Path, to: &Path) -> io::Result<()> {
    let copy = || {
        if from.metadata()?.is_dir() {
            reprise_journal::create_folder(to)?;
            from.read_dir()?.try_for_each(|entry| {
                let name = entry?.file_name();
                copy_missing(&from.join(&name), &to.join(&name))
            })
        } else if to.try_exists()? {
            Ok(())
        } else {
            reprise_journal::copy_file(from, to)
        }
    };
    copy().or_else(|error| if error.kind() == io::ErrorKind::NotFound && !from.exists() { Ok(()) } else { Err(error) })
}

impl Engine {
    pub async fn restored(&self) -> Result<Option<Restored>> {
        Ok(self.journal.restored().await?)
    }

    pub async fn confirm_restore(&self, ConfirmRestore { unfinished }: ConfirmRestore) -> Result<()> {
        let not_waiting = || Error::Conflict("This engine is not waiting for a restore to be confirmed.".to_owned());
        let restored = self.restored().await?.ok_or_else(not_waiting)?;
        let confirmed = match restored.reason {
            HoldReason::Backup => "a restore",
            HoldReason::Copy => "a copied data folder",
            HoldReason::Behind => "a journal that had lost records",
        };
        let (call_off, what) = match unfinished {
            Unfinished::Start => (None, format!("Confirmed {confirmed}, and started its unfinished work")),
            Unfinished::Cancel => {
                self.skip_due_schedules().await?;
                let note =
                    format!("{} This run was under way, and may have been finished since.", restored.reason.sentence());
                let call_off = CallOff { until: restored.backed_up_at, note: self.note(&note, true)? };
                (Some(call_off), format!("Confirmed {confirmed}, and canceled its unfinished work"))
            }
        };
        let (title, since) = match restored.reason {
            HoldReason::Behind => {
                ("Events since the journal's last record are not read", "its journal's last record".to_owned())
            }
            _ => (
                "Events since the backup are not read",
                format!("the backup of {}", restored.backed_up_at.format("%Y-%m-%d %H:%M UTC")),
            ),
        };
        let gap = format!(
            "Reprise does not ask Shopify for what followed {since}, as some of that has been handled. To catch up on the \
             rest, run each workflow over a Shopify search for the time in which Reprise was not running. \
             {CATCH_UP_WARNING}"
        );
        // A copy knows all that its original did, so it polls on from there.
        let gap = Some(self.notice(title.to_owned(), gap).await?).filter(|_| restored.reason != HoldReason::Copy);
        if !self.journal.confirm_restore(call_off, gap).await? {
            return Err(not_waiting());
        }
        self.audit(what, About::Nothing).await;
        Ok(())
    }

    pub(crate) async fn restore_confirmed(&self) {
        let mut commits = self.journal.commits();
        loop {
            match self.restored().await {
                Ok(None) => return,
                Ok(Some(_)) => drop(commits.changed().await),
                Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
            }
        }
    }
}
