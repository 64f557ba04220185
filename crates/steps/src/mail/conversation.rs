//! One SMTP conversation, stage by stage, because the stage at which it breaks decides whether the
//! message can have been sent.

use std::error::Error as _;
use std::net::Ipv4Addr;
use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use lettre::address::Envelope;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, CertificateStore, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, Extension, MailParameter};
use lettre::transport::smtp::response::{Response, Severity};

use super::reply;
use crate::auth::Token;
use crate::net::progress::Progress;
use crate::net::socket::{Peer, before_the_work, in_ascii};
use crate::net::trust::{self, Pinned};
use crate::net::{plainly, root_cause, silence};
use crate::prelude::*;
use crate::{InField, Received};

const PART_BYTES: usize = 64 * 1024;
const CONNECTION: &str = "the connection";
const ENCRYPTION: &str = "encryption";
const LOGINS: [Mechanism; 2] = [Mechanism::Plain, Mechanism::Login];

pub struct Conversation {
    peer: Peer,
    connection: AsyncSmtpConnection,
}

impl Conversation {
    /// Connects, encrypts and logs in, with the token if there is one.
    pub async fn open(
        smtp: &SmtpConnection,
        token: Option<&Token>,
        timeout: Duration,
        received: &mut Received,
    ) -> Result<Self, Failure> {
        let peer = Peer { host: smtp.host.clone(), port: smtp.port, timeout };
        let name = presentable(ClientId::default());
        let mut connection = if smtp.security == Security::Tls {
            let address = (smtp.host.as_str(), smtp.port);
            let connect = AsyncSmtpConnection::connect_tokio1(address, None, &name, Some(encryption(smtp)?), None);
            stage(&peer, CONNECTION, connect, received).await?
        } else {
            let connect = AsyncSmtpConnection::connect_with_transport(Box::new(peer.connect().await?), &name);
            stage(&peer, CONNECTION, connect, received).await?
        };
        if smtp.security == Security::Starttls {
            if !connection.can_starttls() {
                return Err(Failure::permanent(format!("{peer} does not offer STARTTLS, so nothing was sent to it")));
            }
            stage(&peer, ENCRYPTION, connection.starttls(encryption(smtp)?, &name), received).await?;
        }
        if let Some(pem) = smtp.certificate.as_deref().filter(|_| smtp.security != Security::None) {
            let chain = connection.certificate_chain().unwrap_or_default();
            let verified = Pinned::read(pem).in_field("certificate")?.verify(chain, &smtp.host);
            verified.map_err(|error| trust::failure(&peer, &error))?;
        }
        let mut conversation = Self { peer, connection };
        match (&smtp.username, token, &smtp.password) {
            (Some(name), Some(token), _) => conversation.log_in_by_token(name, token, received).await?,
            (Some(name), _, Some(password)) => {
                conversation.log_in("password", &LOGINS, name, password.expose(), received).await?;
            }
            _ => {}
        }
        Ok(conversation)
    }

    async fn log_in_by_token(&mut self, name: &str, token: &Token, received: &mut Received) -> Result<(), Failure> {
        match self.log_in("OAuth", &[Mechanism::Xoauth2], name, &token.text, received).await {
            Err(refusal) if refusal.class == Class::Permanent => {
                *received = None;
                Err(token.refused(Failure::permanent(token.hide_in(&refusal.message))).await)
            }
            outcome => outcome,
        }
    }

    async fn log_in(
        &mut self,
        means: &str,
        mechanisms: &[Mechanism],
        name: &str,
        secret: &str,
        received: &mut Received,
    ) -> Result<(), Failure> {
        let Self { peer, connection } = self;
        if connection.server_info().get_auth_mechanism(mechanisms).is_none() {
            return Err(Failure::permanent(format!(
                "{peer} offers no login by {means}. Many servers offer it only with STARTTLS or TLS."
            )));
        }
        let credentials = Credentials::new(name.to_owned(), secret.to_owned());
        stage(peer, "the login", connection.auth(mechanisms, &credentials), received).await.map(drop)
    }

    /// Sends to every recipient, or to none.
    pub async fn send(&mut self, envelope: &Envelope, message: &[u8], received: &mut Received) -> Result<(), Failure> {
        let Self { peer, connection } = self;
        let mut parameters = Vec::new();
        if let Some(address) = envelope.to().iter().chain(envelope.from()).find(|it| !it.to_string().is_ascii()) {
            if !connection.server_info().supports_feature(Extension::SmtpUtfEight) {
                return Err(Failure::permanent(format!("{peer} does not take the letters in the address {address}")));
            }
            parameters.push(MailParameter::SmtpUtfEight);
        }
        stage(peer, "the sender", connection.command(Mail::new(envelope.from().cloned(), parameters)), received)
            .await?;
        for address in envelope.to() {
            let recipient = connection.command(Rcpt::new(address.clone(), Vec::new()));
            let accepted = stage(peer, &format!("the address {address}"), recipient, received).await;
            accepted.map_err(Failure::of_this_request)?;
        }
        let invitation = stage(peer, "the message", connection.command(Data), received).await?;
        if invitation.code().severity != Severity::PositiveIntermediate {
            return Err(Failure::permanent(format!("{peer} did not ask for the message: {}", line(&invitation))));
        }
        let acceptance = self.hand_over(message, received).await?;
        *received = Some(Exhibit::new(line(&acceptance)));
        match acceptance.code().severity {
            Severity::PositiveCompletion => Ok(()),
            _ => Err(Failure::unknown(format!("The answer to the message is unclear: {}", line(&acceptance)))),
        }
    }

    async fn hand_over(&mut self, message: &[u8], received: &mut Received) -> Result<Response, Failure> {
        // The library writes the closing dot once the parts run out. A server delivers nothing before that.
        let (progress, mut is_at_the_end) = (Progress::default(), false);
        let mut parts = message.chunks(PART_BYTES);
        let parts = std::iter::from_fn(|| {
            let part = parts.next();
            is_at_the_end = part.is_none();
            progress.add(part.map_or(0, <[u8]>::len));
            part
        });
        let failure = match progress.watch(self.peer.timeout, self.connection.message_iter(parts)).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(error)) => failure(&self.peer, "the message", &error, received),
            Err(waited) => silence(&self.peer.to_string(), waited),
        };
        Err(match (failure.may_have_applied(), is_at_the_end) {
            (true, true) => Failure::unknown(format!(
                "{} after the whole message was handed over, so the email may have been sent",
                failure.message
            )),
            _ => before_the_work(failure),
        })
    }

    /// Says goodbye in the background: the outcome is known, and must not wait for this.
    pub fn leave(mut self) {
        tokio::spawn(async move { self.peer.wait(self.connection.quit()).await.ok() });
    }
}

/// People call their computers what they like, and servers refuse a greeting whose name is not a domain's.
fn presentable(own_name: ClientId) -> ClientId {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'-')
    };
    let is_domain = |name: &String| name.split('.').all(is_label) && name.contains(char::is_alphabetic);
    in_ascii(&own_name.to_string()).filter(is_domain).map_or(ClientId::Ipv4(Ipv4Addr::LOCALHOST), ClientId::Domain)
}

fn encryption(smtp: &SmtpConnection) -> Result<TlsParameters, Failure> {
    let mut builder = TlsParameters::builder(smtp.host.clone());
    if smtp.certificate.is_some() {
        // The library takes no verifier. It still checks the handshake's signature, and `open` checks the
        // certificate before the login.
        builder = builder
            .certificate_store(CertificateStore::None)
            .dangerous_accept_invalid_certs(true)
            .dangerous_accept_invalid_hostnames(true);
    }
    builder
        .build()
        .map_err(|error| Failure::permanent(format!("Encryption could not be set up: {}", root_cause(&error))))
}

/// An exchange before the message. Whatever goes wrong in it, nothing was sent.
async fn stage<T>(
    peer: &Peer,
    subject: &str,
    exchange: impl Future<Output = Result<T, Error>>,
    received: &mut Received,
) -> Result<T, Failure> {
    // The library panics on a blank line in the server's list of features.
    let answer = peer.wait(AssertUnwindSafe(exchange).catch_unwind()).await.map_err(before_the_work)?;
    let answer = answer.map_err(|_| before_the_work(peer.broke()))?;
    answer.map_err(|error| before_the_work(failure(peer, subject, &error, received)))
}

fn failure(peer: &Peer, subject: &str, error: &Error, received: &mut Received) -> Failure {
    if let Some(code) = error.status() {
        let text = error.source().map(ToString::to_string).unwrap_or_default();
        *received = Some(Exhibit::new(format!("{code} {text}")).fact("In answer to", subject));
        return Failure::new(reply::class(code.into(), &text), format!("{peer} refused {subject}: {code} {text}"));
    }
    match (trust::cause_in(error), root_cause(error).downcast_ref::<std::io::Error>()) {
        (Some(cause), _) if matches!(subject, CONNECTION | ENCRYPTION) => trust::failure(peer, cause),
        (_, Some(cause)) if subject == CONNECTION => {
            Failure::not_executed(format!("No connection could be made to {peer}: {}", plainly(cause)))
        }
        _ => peer.broke(),
    }
}

fn line(response: &Response) -> String {
    format!("{} {}", response.code(), response.message().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_greeted_with_a_name_that_it_takes() {
        let greeting = |name: &str| presentable(ClientId::Domain(name.to_owned())).to_string();
        assert_eq!(["till.example.com", "MÜLLER-PC"].map(greeting), ["till.example.com", "xn--mller-pc-65a"]);
        for name in ["Ada's laptop", "BÜRO PC", "back_office", "till-", "a..b", "1234", ""] {
            assert_eq!(greeting(name), "[127.0.0.1]", "{name}");
        }
    }
}
