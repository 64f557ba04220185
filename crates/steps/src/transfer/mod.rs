//! File servers. What an upload or a move consists of is the same for every protocol, and is decided here.

pub mod ftp;
mod ftp_listing;
pub mod sftp;
mod sftp_status;
mod ssh;

use crate::disk::{FilePath, Listing, Place, Source};
use crate::files::Site;
use crate::net::socket::{Peer, before_the_work, tidy};
use crate::prelude::*;
use crate::{FieldError, World};

/// The commands that SFTP and FTP have in common. A refusal is `permanent`, or `not_executed` if it may pass.
#[async_trait]
trait Server: Send + Sync {
    async fn open(&self, path: &FilePath) -> Result<Source, Failure>;
    async fn write(&self, path: &FilePath, source: &mut Source) -> Result<(), Failure>;
    async fn list(&self, folder: Option<&FilePath>) -> Result<Listing, Failure>;
    async fn remove(&self, path: &FilePath) -> Result<(), Failure>;
    /// Replaces a file of that name, on servers that can.
    async fn rename(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure>;
    /// Refuses a name that is taken, on servers that can.
    async fn rename_if_free(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure> {
        self.rename(from, to).await
    }
    async fn make_folder(&self, path: &FilePath) -> Result<(), Failure>;
    async fn has_file(&self, path: &FilePath) -> Result<bool, Failure>;
}

pub enum Account {
    Sftp(SftpConnection),
    Ftp(FtpConnection),
}

/// One step's business with a server.
pub struct Visit {
    pub account: Account,
    pub timeout: Duration,
    /// Names temporary files. Every try has the same, and so writes over what the last one left.
    pub mark: String,
    pub in_place: bool,
}

impl Visit {
    pub async fn log_in(&self) -> Result<Remote, Failure> {
        let server: Box<dyn Server> = match &self.account {
            Account::Sftp(it) => {
                Box::new(sftp::Sftp::log_in(it, self.timeout, &mut None).await.map_err(before_the_work)?)
            }
            Account::Ftp(it) => Box::new(ftp::Ftp::log_in(it, self.timeout).await.map_err(before_the_work)?),
        };
        Ok(Remote { server, mark: self.mark.clone(), in_place: self.in_place })
    }
}

#[async_trait]
impl Site for Visit {
    fn address(&self) -> String {
        let (scheme, username, peer, folder) = match &self.account {
            Account::Sftp(it) => ("sftp", &it.username, sftp::peer(it, self.timeout), &it.folder),
            Account::Ftp(it) => {
                let scheme = if it.security == Security::None { "ftp" } else { "ftps" };
                (scheme, &it.username, ftp::peer(it, self.timeout), &it.folder)
            }
        };
        format!("{scheme}://{username}@{peer}/{}", folder.as_deref().unwrap_or_default().trim_start_matches('/'))
    }

    fn host(&self) -> Option<String> {
        let (Account::Sftp(SftpConnection { host, .. }) | Account::Ftp(FtpConnection { host, .. })) = &self.account;
        Some(host.clone())
    }

    async fn reach(&self, _: &World) -> Result<Box<dyn Place>, Failure> {
        Ok(Box::new(self.log_in().await?))
    }
}

pub struct Remote {
    server: Box<dyn Server>,
    mark: String,
    in_place: bool,
}

impl Remote {
    pub async fn relocate(&self, from: &FilePath, to: &FilePath, replace: bool) -> Result<(), Failure> {
        let prepared = async {
            if !replace && self.server.has_file(to).await? {
                return Err(Failure::permanent(format!(
                    "There already is a file “{to}”. Switch on “replace” if it may be replaced."
                )));
            }
            self.make_folders(to).await
        };
        prepared.await.map_err(Failure::before_applying).map_err(for_good)?;
        let moved = if replace { self.replace(from, to).await } else { self.server.rename_if_free(from, to).await };
        moved.map_err(for_good)
    }

    /// A refusal usually means that the folder is there. If it is not, the next command says so.
    async fn make_folders(&self, path: &FilePath) -> Result<(), Failure> {
        for folder in path.folders() {
            unless_refused(self.server.make_folder(&folder).await)?;
        }
        Ok(())
    }

    /// Some receivers take every file as soon as it is closed, whatever its name. So after a refusal, only removing
    /// the temporary file proves that nothing was delivered.
    async fn put_in_place(&self, temporary: &FilePath, path: &FilePath) -> Result<(), Failure> {
        let refusal = match self.replace(temporary, path).await {
            Err(refusal) if refusal.class != Class::Unknown => refusal,
            other => return other,
        };
        if self.server.remove(temporary).await.is_ok() {
            return Err(refusal);
        }
        let message = format!(
            "{} The whole file had been uploaded under a temporary name, and the receiver may have taken it. If it \
             always does, upload without a temporary name.",
            words::sentence(&refusal.message)
        );
        Err(Failure { was_taken_away: true, ..Failure::permanent(message).after_applying(Extent::Maybe) })
    }

    /// Where a rename cannot replace a file, the old one is set aside, and removed only once the new one is in place.
    async fn replace(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure> {
        let refusal = match self.server.rename(from, to).await {
            Err(refusal) if refusal.class == Class::Permanent => refusal,
            other => return other,
        };
        let both_exist = async { Ok(self.server.has_file(to).await? && self.server.has_file(from).await?) };
        if !both_exist.await.map_err(Failure::before_applying)? {
            return Err(refusal);
        }
        let aside = to.temporary(&format!("{}-old", self.mark));
        self.server.rename(to, &aside).await?;
        if let Err(failure) = self.server.rename(from, to).await {
            let restored = !failure.may_have_applied() && self.server.rename(&aside, to).await.is_ok();
            return Err(if restored { failure } else { failure.after_applying(Extent::Partly) });
        }
        self.server.remove(&aside).await.ok();
        Ok(())
    }
}

#[async_trait]
impl Place for Remote {
    async fn open(&self, path: &FilePath) -> Result<Source, Failure> {
        self.server.open(path).await
    }

    async fn put(&self, path: &FilePath, mut source: Source) -> Result<u64, Failure> {
        self.make_folders(path).await.map_err(Failure::before_applying)?;
        if self.in_place {
            let written = self.server.write(path, &mut source).await;
            written
                .map_err(|failure| if source.taken() > 0 { failure.after_applying(Extent::Maybe) } else { failure })?;
            return Ok(source.taken());
        }
        let temporary = path.temporary(&self.mark);
        let stored = match self.server.write(&temporary, &mut source).await.map_err(Failure::before_applying) {
            Ok(()) => self.put_in_place(&temporary, path).await,
            Err(failure) => {
                if failure.class == Class::Permanent {
                    self.server.remove(&temporary).await.ok();
                }
                Err(failure)
            }
        };
        // The temporary name would mean nothing to the reader.
        let renamed = |failure: Failure| Failure {
            message: failure.message.replace(temporary.as_str(), path.as_str()),
            ..failure
        };
        stored.map(|()| source.taken()).map_err(renamed)
    }

    async fn list(&self, folder: Option<&FilePath>) -> Result<Listing, Failure> {
        self.server.list(folder).await
    }

    async fn delete(&self, path: &FilePath) -> Result<(), Failure> {
        self.server.remove(path).await.map_err(for_good)
    }
}

fn check_account(username: &mut String, folder: &mut Option<String>) -> Result<(), FieldError> {
    *username = username.trim().to_owned();
    tidy(folder);
    if username.is_empty() || username.contains(char::is_control) {
        return Err(FieldError::new("username", "it is empty, or holds a line break"));
    }
    if folder.as_ref().is_some_and(|folder| folder.contains(char::is_control)) {
        return Err(FieldError::new("folder", "it holds a line break"));
    }
    Ok(())
}

/// A move or a delete that has reached the server is not tried again, even if the server was only busy.
fn for_good(failure: Failure) -> Failure {
    if failure.class == Class::NotExecuted { Failure::permanent(failure.message) } else { failure }
}

/// None if the server said no.
fn unless_refused<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(failure) if failure.class != Class::Unknown => Ok(None),
        other => other.map(Some),
    }
}
