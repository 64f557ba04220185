//! What the steps that hold a conversation over one connection share: mail, SFTP and FTP.

use tokio::net::TcpStream;

use super::{plainly, progress, silence};
use crate::FieldError;
use crate::prelude::*;

/// How long "Test connection" waits for each answer.
pub const TEST_TIMEOUT: Duration = Duration::from_secs(15);

/// A server, and how long it may stay silent.
#[derive(Clone)]
pub struct Peer {
    pub host: String,
    pub port: u16,
    pub timeout: Duration,
}

impl Peer {
    pub async fn connect(&self) -> Result<TcpStream, Failure> {
        let cause = match tokio::time::timeout(self.timeout, TcpStream::connect((&*self.host, self.port))).await {
            Ok(Ok(stream)) => {
                stream.set_nodelay(true).ok();
                return Ok(stream);
            }
            Ok(Err(error)) => plainly(&error),
            Err(_) => "it did not answer".to_owned(),
        };
        Err(Failure::not_executed(format!("No connection could be made to {self}: {cause}")))
    }

    /// Waits for one answer.
    pub async fn wait<T>(&self, answer: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.timeout, answer).await.map_err(|_| self.silent())
    }

    /// The same server, given the time that these bytes may still be on their way.
    pub fn after_sending(&self, bytes: u64) -> Self {
        Self { timeout: progress::patience(self.timeout, bytes), ..self.clone() }
    }

    pub fn silent(&self) -> Failure {
        silence(&self.to_string(), self.timeout)
    }

    pub fn broke(&self) -> Failure {
        Failure::unknown(format!("The connection to {self} broke"))
    }
}

impl std::fmt::Display for Peer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.host.contains(':') {
            true => write!(formatter, "[{}]:{}", self.host, self.port),
            false => write!(formatter, "{}:{}", self.host, self.port),
        }
    }
}

/// The same failure when it came before the work was asked for, so that nothing can have run.
pub fn before_the_work(failure: Failure) -> Failure {
    match failure.class {
        reprise_model::Class::Unknown => Failure::not_executed(failure.message),
        _ => failure,
    }
}

/// Tidies a host as people paste it, and refuses what is no host.
pub fn check_address(host: &mut String, port: Option<u16>) -> Result<(), FieldError> {
    let typed = host.trim().to_lowercase();
    let bare = typed.split_once("://").map_or(&*typed, |(_, rest)| rest).trim_end_matches('/').trim_matches(['[', ']']);
    if bare.parse::<std::net::IpAddr>().is_err() && url::Host::parse(bare).is_err() {
        let message = format!("“{typed}” is not a server's name, such as server.example.com, without port or path");
        return Err(FieldError::new("host", message));
    }
    if port == Some(0) {
        return Err(FieldError::new("port", "it must be from 1 to 65535"));
    }
    *host = in_ascii(bare).unwrap_or_else(|| bare.to_owned());
    Ok(())
}

/// A name as the network spells it: `bücher.example` is `xn--bcher-kva.example`.
pub fn in_ascii(name: &str) -> Option<String> {
    if name.is_ascii() { Some(name.to_owned()) } else { url::Host::parse(name).ok().map(|host| host.to_string()) }
}

/// Trims an optional setting. A form sends a blank one for none.
pub fn tidy(setting: &mut Option<String>) {
    *setting = setting.take().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
}

/// A key is often copied with a space or a line break at its end.
pub fn tidy_secret(secret: &mut Option<reprise_model::Secret>) {
    let mut text = secret.take().map(|secret| secret.expose().to_owned());
    tidy(&mut text);
    *secret = text.map(reprise_model::Secret::new);
}

pub fn verdict(result: Result<String, Failure>) -> ConnectionTest {
    let ok = result.is_ok();
    ConnectionTest {
        ok,
        message: words::sentence(&result.unwrap_or_else(|failure| failure.message)),
        ..ConnectionTest::default()
    }
}
