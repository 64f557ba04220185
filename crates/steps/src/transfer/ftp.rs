//! FTP and FTPS, and the connection to an FTP server.

use std::io::ErrorKind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::BytesMut;
use futures::stream;
use rustls::pki_types::ServerName;
use suppaftp::tokio::{AsyncRustlsFtpStream, AsyncRustlsStream, AsyncTlsConnector, TransferStream};
use suppaftp::types::{FileType, Response};
use suppaftp::{FtpError, FtpResult, Mode, Status};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Mutex;

use super::ftp_listing::{self, is_about_the_folder};
use super::*;
use crate::disk::CHUNK_BYTES;
use crate::net::login::{certificate, folder, host, password, port, security, username};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::net::trust;
use crate::{ConnectionGroup, ConnectionKind};

type Transfer = TransferStream<AsyncRustlsStream>;

const TRANSFER_BEGINS: [Status; 2] = [Status::AboutToSend, Status::AlreadyOpen];
const TRANSFER_ENDS: [Status; 2] = [Status::ClosingDataConnection, Status::RequestedFileActionOk];

impl ConnectionKind for FtpConnection {
    type Settings = Self;
    const NAME: &str = "ftp";
    const LABEL: &str = "FTP or FTPS server";
    const ICON: &str = icons::LuServer.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Files;

    fn form() -> Vec<FormField> {
        vec![host(), port().placeholder("21"), username().required(), password(), security(), folder(), certificate()]
    }

    fn check(ftp: &mut Self) -> Result<(), FieldError> {
        socket::check_address(&mut ftp.host, ftp.port)?;
        super::check_account(&mut ftp.username, &mut ftp.folder)?;
        if ftp.password.as_ref().is_some_and(|password| password.expose().contains(['\r', '\n'])) {
            return Err(FieldError::new("password", "it holds a line break"));
        }
        trust::check_certificate(&mut ftp.certificate)
    }

    async fn test(_: &World, ftp: &Self) -> ConnectionTest {
        let session = Ftp::log_in(ftp, TEST_TIMEOUT).await;
        socket::verdict(session.map(|_| format!("Logged in to {} as {}", ftp.host, ftp.username)))
    }
}

pub fn peer(ftp: &FtpConnection, timeout: Duration) -> Peer {
    let usual_port = if ftp.security == Security::Tls { 990 } else { 21 };
    Peer { host: ftp.host.clone(), port: ftp.port.unwrap_or(usual_port), timeout }
}

pub struct Ftp {
    line: Line,
    control: Mutex<AsyncRustlsFtpStream>,
    /// How the server is asked for a data connection.
    passive_command: &'static str,
    /// Whether the latest transfer got past that command.
    was_given_port: Arc<AtomicBool>,
}

#[derive(Clone)]
struct Line {
    peer: Peer,
    /// The library passes on only the text of what went wrong in a handshake.
    refused_encryption: Arc<OnceLock<rustls::Error>>,
}

impl Ftp {
    pub async fn log_in(ftp: &FtpConnection, timeout: Duration) -> Result<Self, Failure> {
        let line = Line { peer: peer(ftp, timeout), refused_encryption: Arc::default() };
        let socket = line.peer.connect().await?;
        let is_ipv4 = socket.peer_addr().map_err(|_| line.peer.broke())?.is_ipv4();
        let mut control = line.greet(ftp, socket).await?;
        let password = ftp.password.as_ref().map_or("", Secret::expose);
        line.ask("the login", control.login(&*ftp.username, password)).await?;
        if ftp.security == Security::Tls {
            for command in ["PBSZ 0", "PROT P"] {
                line.ask(command, control.custom_command(command, &[Status::CommandOk])).await?;
            }
        }
        let understood = [Status::CommandOk, Status::CommandNotImplemented];
        unless_refused(line.ask("OPTS", control.custom_command("OPTS UTF8 ON", &understood)).await)?;
        line.ask("TYPE I", control.transfer_type(FileType::Binary)).await?;
        if let Some(folder) = &ftp.folder {
            line.ask(&format!("the connection's folder “{folder}”"), control.cwd(folder)).await?;
        }
        // Every server knows PASV, but it cannot name an IPv6 address.
        let (mode, passive_command) = if is_ipv4 { (Mode::Passive, "PASV") } else { (Mode::ExtendedPassive, "EPSV") };
        control.set_mode(mode);
        // Data goes to the connection's own address, whichever one the server names.
        control.set_passive_nat_workaround(true);
        let was_given_port = Arc::new(AtomicBool::new(false));
        let flag = was_given_port.clone();
        let control = control.passive_stream_builder(move |address| {
            flag.store(true, Ordering::Relaxed);
            Box::pin(async move { TcpStream::connect(address).await.map_err(FtpError::ConnectionError) })
        });
        Ok(Self { line, control: Mutex::new(control), passive_command, was_given_port })
    }

    /// Opens a data connection, and names whichever of the two commands for it fails.
    async fn begin(
        &self,
        command: &str,
        transfer: impl Future<Output = FtpResult<Transfer>>,
    ) -> Result<Transfer, Failure> {
        self.was_given_port.store(false, Ordering::Relaxed);
        self.line.peer.wait(transfer).await?.map_err(|error| {
            let was_sent = self.was_given_port.load(Ordering::Relaxed);
            self.line.failure(if was_sent { command } else { self.passive_command }, &error)
        })
    }

    async fn fetch(&self, command: &str) -> Result<Transfer, Failure> {
        let mut control = self.control.lock().await;
        self.begin(command, async { Ok(control.custom_data_command(command, &TRANSFER_BEGINS).await?.1) }).await
    }

    /// This is the login's last command: the library would drop the words of the reply, so it is read behind its back.
    async fn read_list(&self, command: &str, mut transfer: Transfer) -> Result<BytesMut, Failure> {
        let (line, mut lines) = (&self.line, BytesMut::new());
        while line.read_more(&mut transfer, &mut lines).await? {
            if lines.len() > limits::RESPONSE_BYTES {
                let limit = words::size(limits::RESPONSE_BYTES as u64);
                return Err(Failure::permanent(format!("The list is larger than the limit of {limit}")));
            }
        }
        line.peer.wait(transfer.shutdown()).await?.ok();
        let reply = text_of(&line.ask(command, self.control.lock().await.read_response_in(&TRANSFER_ENDS)).await?);
        if reply.to_lowercase().contains("truncated") {
            return Err(Failure::permanent(format!(
                "{} lists only a part of this folder ({reply}). Move files out of it, or have the server's limit raised.",
                line.peer
            )));
        }
        Ok(lines)
    }

    /// None if there is no such file, or the server does not tell.
    async fn size(&self, path: &FilePath) -> Result<Option<u64>, Failure> {
        let size = self.line.ask("SIZE", self.control.lock().await.size(path.anchored())).await;
        Ok(unless_refused(size)?.map(|size| size as u64))
    }
}

impl Line {
    async fn greet(&self, ftp: &FtpConnection, socket: TcpStream) -> Result<AsyncRustlsFtpStream, Failure> {
        let encryption = || {
            let config = trust::client_config(ftp.certificate.as_deref())?;
            Ok::<_, Failure>(Encryption { config: Arc::new(config), refused: self.refused_encryption.clone() })
        };
        if ftp.security == Security::Tls {
            let connect = AsyncRustlsFtpStream::connect_secure_implicit_with_stream(socket, encryption()?, &ftp.host);
            return self.ask("the connection", connect).await;
        }
        let control = self.ask("the connection", AsyncRustlsFtpStream::connect_with_stream(socket)).await?;
        match ftp.security {
            Security::Starttls => self.ask("AUTH TLS", control.into_secure(encryption()?, &ftp.host)).await,
            _ => Ok(control),
        }
    }

    async fn ask<T>(&self, subject: &str, exchange: impl Future<Output = FtpResult<T>>) -> Result<T, Failure> {
        self.peer.wait(exchange).await?.map_err(|error| self.failure(subject, &error))
    }

    /// False at the end.
    async fn read_more(&self, transfer: &mut Transfer, buffer: &mut BytesMut) -> Result<bool, Failure> {
        buffer.reserve(CHUNK_BYTES / 4);
        match self.peer.wait(transfer.read_buf(buffer)).await? {
            Ok(count) => Ok(count > 0),
            // Many servers end encryption without saying so. Their reply and the size tell whether all came.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
            Err(_) => Err(self.peer.broke()),
        }
    }

    fn after_sending(&self, bytes: u64) -> Self {
        Self { peer: self.peer.after_sending(bytes), ..self.clone() }
    }

    fn failure(&self, subject: &str, error: &FtpError) -> Failure {
        match (error, self.refused_encryption.get()) {
            (FtpError::UnexpectedResponse(response), _) => {
                let reply = text_of(response);
                Failure::new(class(&reply), format!("{} refused {subject}: {reply}", self.peer))
            }
            (_, Some(refusal)) => trust::failure(&self.peer, refusal),
            _ => self.peer.broke(),
        }
    }
}

fn text_of(response: &Response) -> String {
    String::from_utf8_lossy(&response.body).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn class(reply: &str) -> Class {
    let is_crowded = ["too many connections", "maximum number of"].iter().any(|it| reply.to_lowercase().contains(it));
    match reply.get(..3).and_then(|code| code.parse::<u16>().ok()) {
        // Broken off in the middle of the work.
        Some(426 | 451) => Class::Unknown,
        Some(530) if is_crowded => Class::NotExecuted,
        // 430 is a wrong login, and 332 asks for more than a password.
        Some(332 | 430 | 500..=599) => Class::Permanent,
        Some(400..=499) => Class::NotExecuted,
        _ => Class::Unknown,
    }
}

#[derive(Debug)]
struct Encryption {
    /// One for all connections of a login, as servers want data connections to resume its session.
    config: Arc<rustls::ClientConfig>,
    refused: Arc<OnceLock<rustls::Error>>,
}

#[async_trait]
impl AsyncTlsConnector for Encryption {
    type Stream = AsyncRustlsStream;

    async fn connect(&self, host: &str, socket: TcpStream) -> FtpResult<Self::Stream> {
        let name = ServerName::try_from(host.to_owned()).map_err(|error| FtpError::SecureError(error.to_string()))?;
        let stream = tokio_rustls::TlsConnector::from(self.config.clone()).connect(name, socket).await;
        stream.map(Into::into).map_err(|error| {
            if let Some(refusal) = trust::cause_in(&error) {
                self.refused.set(refusal.clone()).ok();
            }
            FtpError::ConnectionError(error)
        })
    }
}

#[async_trait]
impl Server for Ftp {
    async fn open(&self, path: &FilePath) -> Result<Source, Failure> {
        let (command, size) = (format!("RETR {}", path.anchored()), self.size(path).await?);
        let state = (self.fetch(&command).await?, self.line.clone(), command, BytesMut::new());
        let chunks = stream::try_unfold(state, |(mut transfer, line, command, mut buffer)| async {
            match line.read_more(&mut transfer, &mut buffer).await? {
                true => Ok(Some((buffer.split().freeze(), (transfer, line, command, buffer)))),
                false => line.ask(&command, transfer.finish()).await.map(|()| None),
            }
        });
        Source::new(size, chunks)
    }

    async fn write(&self, path: &FilePath, source: &mut Source) -> Result<(), Failure> {
        let (line, command) = (&self.line, format!("STOR {path}"));
        let mut transfer = self.begin(&command, self.control.lock().await.put_with_stream(path.anchored())).await?;
        while let Some(chunk) = source.chunk().await? {
            if line.peer.after_sending(source.taken()).wait(transfer.write_all(&chunk)).await?.is_err() {
                // The server may have hung up for a reason, such as a full disk.
                let reply = line.ask(&command, self.control.lock().await.abort(transfer)).await;
                return Err(reply.err().unwrap_or_else(|| line.peer.broke()));
            }
        }
        line.after_sending(source.taken()).ask(&command, transfer.finish()).await?;
        // To the server, a data connection that breaks can look like the file's end.
        match self.size(path).await? {
            Some(size) if size < source.taken() => {
                Err(Failure::unknown(format!("{} received only {size} of {} bytes", line.peer, source.taken())))
            }
            _ => Ok(()),
        }
    }

    async fn list(&self, folder: Option<&FilePath>) -> Result<Listing, Failure> {
        // As an argument of LIST, a name could be read as an option or a pattern.
        if let Some(folder) = folder {
            self.line.ask(&format!("CWD {folder}"), self.control.lock().await.cwd(folder.anchored())).await?;
        }
        let (command, transfer) = match self.fetch("MLSD").await {
            Err(failure) if failure.class == Class::Permanent => ("LIST", self.fetch("LIST").await?),
            transfer => ("MLSD", transfer?),
        };
        let (lines, is_standard) = (self.read_list(command, transfer).await?, command == "MLSD");
        // Something between the two can close the data connection early, while the server reports success.
        if is_standard && lines.last().is_some_and(|last| *last != b'\n') {
            return Err(Failure::unknown(format!("The list from {} broke off in the middle", self.line.peer)));
        }
        let mut listing = Listing::default();
        for line in String::from_utf8_lossy(&lines).lines().filter(|line| !is_about_the_folder(line)) {
            // Leaving the line out would leave a file unhandled without a word.
            listing.add(ftp_listing::entry(line, is_standard).ok_or_else(|| {
                Failure::permanent(format!("{} lists files in a form that cannot be read: {line}", self.line.peer))
            })?)?;
        }
        Ok(listing)
    }

    async fn remove(&self, path: &FilePath) -> Result<(), Failure> {
        self.line.ask(&format!("DELE {path}"), self.control.lock().await.rm(path.anchored())).await
    }

    async fn rename(&self, from: &FilePath, to: &FilePath) -> Result<(), Failure> {
        let mut control = self.control.lock().await;
        let choose = control.custom_command(format!("RNFR {}", from.anchored()), &[Status::RequestFilePending]);
        self.line.ask(&format!("RNFR {from}"), choose).await.map_err(Failure::before_applying)?;
        let done = [Status::RequestedFileActionOk, Status::CommandOk];
        let rename = control.custom_command(format!("RNTO {}", to.anchored()), &done);
        self.line.ask(&format!("to move “{from}” to “{to}”"), rename).await.map(drop)
    }

    async fn make_folder(&self, path: &FilePath) -> Result<(), Failure> {
        self.line.ask(&format!("MKD {path}"), self.control.lock().await.mkdir(path.anchored())).await
    }

    async fn has_file(&self, path: &FilePath) -> Result<bool, Failure> {
        // Any other refusal says nothing about the file, which a move would then write over.
        match self.line.peer.wait(self.control.lock().await.size(path.anchored())).await? {
            Ok(_) => Ok(true),
            Err(FtpError::UnexpectedResponse(Response { status: Status::FileUnavailable, .. })) => Ok(false),
            Err(error) => Err(self.line.failure(&format!("to say whether “{path}” exists"), &error)),
        }
    }
}
