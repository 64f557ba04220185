//! Backups of the journal and Files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::{Error, Result};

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
