//! SFTP, and the connection to an SFTP server.

use bytes::Bytes;
use chrono::DateTime;
use futures::stream::{self, FuturesUnordered};
use futures::{StreamExt, TryStreamExt, future};
use russh::keys::ssh_key::{Fingerprint, HashAlg, PublicKey};
use russh_sftp::client::RawSftpSession;
use russh_sftp::client::error::Error;
use russh_sftp::protocol::{FileAttributes, OpenFlags, Packet, StatusCode};

use super::sftp_status;
use super::ssh::{self, Ssh};
use super::*;
use crate::disk::{Entry, within};
use crate::net::login::{folder, host, password, port, username};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::{ConnectionGroup, ConnectionKind};

/// The most that every server takes in one request.
const BLOCK_BYTES: usize = 32 * 1024;
const BLOCKS_UNDER_WAY: usize = 32;
const REPLACING_RENAME: &str = "posix-rename@openssh.com";

impl ConnectionKind for SftpConnection {
    type Settings = Self;
    const NAME: &str = "sftp";
    const LABEL: &str = "SFTP server";
    const ICON: &str = icons::LuServerCog.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Files;

    fn form() -> Vec<FormField> {
        vec![
            host(),
            port().placeholder("22"),
            username().required(),
            password(),
            field("host_key", "Host key", Control::Text).placeholder("SHA256:…").hint("Test the connection to see it."),
            folder(),
            field("private_key", "Private key", Control::Text).secret().lines(4).rare(),
            field("passphrase", "The key's passphrase", Control::Text).secret().rare(),
        ]
    }

    fn check(sftp: &mut Self) -> Result<(), FieldError> {
        socket::check_address(&mut sftp.host, sftp.port)?;
        super::check_account(&mut sftp.username, &mut sftp.folder)?;
        match &sftp.private_key {
            Some(key) => ssh::private_key(key, sftp.passphrase.as_ref())
                .map(drop)
                .map_err(|it| FieldError::new("private_key", it))?,
            None if sftp.password.is_none() => {
                return Err(FieldError::new("password", "give a password or a private key"));
            }
            None => {}
        }
        socket::tidy(&mut sftp.host_key);
        if let Some(typed) = &mut sftp.host_key {
            let of_public_key = || Some(PublicKey::from_openssh(typed).ok()?.fingerprint(HashAlg::Sha256));
            let fingerprint = typed
                .trim_end_matches('=')
                .parse()
                .ok()
                .filter(|it: &Fingerprint| it.is_sha256())
                .or_else(of_public_key);
            let unreadable = || FieldError::new("host_key", "it is not a fingerprint, which starts with SHA256:");
            *typed = fingerprint.ok_or_else(unreadable)?.to_string();
        }
        Ok(())
    }

    async fn test(_: &World, sftp: &Self) -> ConnectionTest {
        let mut host_key = None;
        let session = Sftp::log_in(sftp, TEST_TIMEOUT, &mut host_key).await;
        let verdict = socket::verdict(session.map(|_| format!("Logged in to {} as {}", sftp.host, sftp.username)));
        ConnectionTest { host_key, ..verdict }
    }
}

pub fn peer(sftp: &SftpConnection, timeout: Duration) -> Peer {
    Peer { host: sftp.host.clone(), port: sftp.port.unwrap_or(22), timeout }
}

pub struct Sftp {
    line: Line,
    folder: Option<String>,
    replaces_on_rename: bool,
    _ssh: Ssh,
}

#[derive(Clone)]
struct Line {
    peer: Peer,
    session: Arc<RawSftpSession>,
}

impl Sftp {
    pub async fn log_in(
        sftp: &SftpConnection,
        timeout: Duration,
        unpinned: &mut Option<String>,
    ) -> Result<Self, Failure> {
        let peer = peer(sftp, timeout);
        let mut ssh = Ssh::connect(&peer, sftp.host_key.as_deref(), unpinned).await?;
        ssh.log_in(sftp).await?;
        let stream = sftp_status::made_readable(ssh.start_sftp().await?);
        let line = Line { session: Arc::new(RawSftpSession::new(stream)), peer };
        // The library would count a block's time in the queue. Here only silence counts.
        line.session.set_timeout(86_400);
        let version = line.ask("start SFTP", line.session.init()).await?;
        if let Some(folder) = &sftp.folder {
            line.ask(&format!("open the connection's folder “{folder}”"), line.session.stat(folder)).await?;
        }
        let replaces_on_rename = version.extensions.contains_key(REPLACING_RENAME);
        Ok(Self { line, folder: sftp.folder.clone(), replaces_on_rename, _ssh: ssh })
    }

    fn full(&self, path: &FilePath) -> String {
        self.folder.as_deref().map_or_else(|| path.anchored(), |folder| within(Some(folder), path.as_str()))
    }
}

impl Line {
    /// `purpose` completes "could not …".
    async fn ask<T>(&self, purpose: &str, request: impl Future<Output = Result<T, Error>>) -> Result<T, Failure> {
        self.peer.wait(request).await?.map_err(|error| match error {
            Error::Status(status)
                if !matches!(status.status_code, StatusCode::NoConnection | StatusCode::ConnectionLost) =>
            {
                let cause = match status.error_message.trim() {
                    "" => status.status_code.to_string(),
                    message => message.to_owned(),
                };
                Failure::permanent(format!("{} could not {purpose}: {cause}", self.peer))
            }
            _ => self.peer.broke(),
        })
    }
}

/// A whole block, unless the file ends in it. A server may answer with less than it was asked for.
async fn read_block(session: Arc<RawSftpSession>, handle: String, offset: u64, length: usize) -> Result<Bytes, Error> {
    let mut block = Vec::new();
    while block.len() < length {
        let read = session.read(&*handle, offset + block.len() as u64, (length - block.len()) as u32).await;
        let Some(part) = until_the_end(read)?.filter(|part| !part.data.is_empty()) else { break };
        block.extend_from_slice(&part.data);
    }
    Ok(block.into())
}

fn until_the_end<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Status(status)) if status.status_code == StatusCode::Eof => Ok(None),
        other => other.map(Some),
    }
}

#[async_trait]
impl Server for Sftp {
    async fn open(&self, path: &FilePath) -> Result<Source, Failure> {
        let (line, purpose) = (self.line.clone(), format!("read “{path}”"));
        let session = line.session.clone();
        let handle =
            line.ask(&purpose, session.open(self.full(path), OpenFlags::READ, FileAttributes::empty())).await?.handle;
        let size = unless_refused(line.ask(&purpose, session.fstat(&*handle)).await)?.and_then(|it| it.attrs.size);
        // Some servers say 0 for a file that they make as it is read.
        let end = size.filter(|size| *size > 0).unwrap_or(u64::MAX);
        let blocks = stream::iter((0..end).step_by(BLOCK_BYTES))
            .map(move |offset| {
                read_block(session.clone(), handle.clone(), offset, (end - offset).min(BLOCK_BYTES as u64) as usize)
            })
            .buffered(BLOCKS_UNDER_WAY)
            .try_take_while(|block| future::ok(!block.is_empty()))
            .boxed();
        let chunks = stream::try_unfold((blocks, line, purpose), |(mut blocks, line, purpose)| async {
            let block = line.ask(&purpose, blocks.try_next()).await?;
            Ok(block.map(|block| (block, (blocks, line, purpose))))
        });
        Source::new(size, chunks)
    }

    async fn write(&self, path: &FilePath, source: &mut Source) -> Result<(), Failure> {
        let (line, session, purpose) = (&self.line, &self.line.session, format!("write “{path}”"));
        let flags = OpenFlags::CREATE | OpenFlags::TRUNCATE | OpenFlags::WRITE;
        let handle = line.ask(&purpose, session.open(self.full(path), flags, FileAttributes::empty())).await?.handle;
        let mut under_way = FuturesUnordered::new();
        let mut offset = 0;
        while let Some(chunk) = source.chunk().await? {
            for block in chunk.chunks(BLOCK_BYTES) {
                if under_way.len() == BLOCKS_UNDER_WAY {
                    line.ask(&purpose, under_way.try_next()).await?;
                }
                under_way.push(session.write(handle.clone(), offset, block.to_vec()));
                offset += block.len() as u64;
            }
        }
        while line.ask(&purpose, under_way.try_next()).await?.is_some() {}
        line.ask(&purpose, session.close(handle)).await.map(drop)
    }

    async fn list(&self, folder: Option<&FilePath>) -> Result<Listing, Failure> {
        let full =
            folder.map(|folder| self.full(folder)).or_else(|| self.folder.clone()).unwrap_or_else(|| ".".to_owned());
        let (line, purpose) = (&self.line, format!("list “{full}”"));
        let handle = line.ask(&purpose, line.session.opendir(&full)).await?.handle;
        let mut listing = Listing::default();
        while let Some(names) =
            line.ask(&purpose, async { until_the_end(line.session.readdir(&*handle).await) }).await?
            // Some servers mark the end with an empty batch.
            && !names.files.is_empty()
        {
            for file in names.files {
                listing.add(Entry {
                    name: file.filename,
                    is_folder: file.attrs.file_type().is_dir(),
                    size: file.attrs.len(),
                    modified_at: file.attrs.mtime.and_then(|seconds| DateTime::from_timestamp(seconds.into(), 0)),
                })?;
            }
        }
        Ok(listing)
    }

    async fn remove(&self, path: &FilePath) -> Result<(), Failure> {
        self.line.ask(&format!("delete “{path}”"), self.line.session.remove(self.full(path))).await.map(drop)
    }

    async fn rename(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure> {
        if !self.replaces_on_rename {
            return self.rename_if_free(from, to).await;
        }
        let (session, old, new) = (&self.line.session, self.full(from), self.full(to));
        let rename = async {
            let names = [old, new].map(|name| [&(name.len() as u32).to_be_bytes()[..], name.as_bytes()].concat());
            match session.extended(REPLACING_RENAME, names.concat()).await? {
                Packet::Status(status) if status.status_code == StatusCode::Ok => Ok(()),
                Packet::Status(status) => Err(Error::Status(status)),
                _ => Err(Error::UnexpectedPacket),
            }
        };
        self.line.ask(&format!("move “{from}” to “{to}”"), rename).await
    }

    async fn rename_if_free(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure> {
        let rename = self.line.session.rename(self.full(from), self.full(to));
        self.line.ask(&format!("move “{from}” to “{to}”"), rename).await.map(drop)
    }

    async fn make_folder(&self, path: &FilePath) -> Result<(), Failure> {
        let make = self.line.session.mkdir(self.full(path), FileAttributes::empty());
        self.line.ask(&format!("create the folder “{path}”"), make).await.map(drop)
    }

    async fn has_file(&self, path: &FilePath) -> Result<bool, Failure> {
        let found = self.line.ask(&format!("find “{path}”"), self.line.session.lstat(self.full(path))).await;
        Ok(unless_refused(found)?.is_some_and(|found| !found.attrs.file_type().is_dir()))
    }
}
