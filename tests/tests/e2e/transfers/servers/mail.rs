//! An SMTP server that asks for a login.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use mailin::{Action, AuthMechanism, Handler, Response, SessionBuilder, response};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;

use super::{Certificate, PASSWORD, Proxy, USER, serve};

#[derive(Clone, Default)]
pub struct Delivered {
    pub to: Vec<String>,
    pub message: Vec<u8>,
}

pub struct MailServer {
    pub proxy: Proxy,
    pub connection: Value,
    inbox: Inbox,
}

impl MailServer {
    pub async fn start(security: &'static str) -> Self {
        let (Certificate { pem, acceptor, .. }, inbox) = (Certificate::generate(), Inbox::default());
        let shared = inbox.clone();
        let port = serve(move |socket| converse(socket, security, acceptor.clone(), shared.clone())).await;
        let proxy = Proxy::before(port).await;
        let connection = json!({
            "kind": "smtp", "host": "127.0.0.1", "port": proxy.port, "security": security, "certificate": pem,
            "from": "Shop <shop@example.com>", "username": USER, "password": PASSWORD,
        });
        Self { proxy, connection, inbox }
    }

    /// What was delivered since the last call.
    pub fn take(&self) -> Vec<Delivered> {
        std::mem::take(&mut self.inbox.delivered.lock())
    }
}

trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

async fn converse(socket: TcpStream, security: &str, acceptor: TlsAcceptor, inbox: Inbox) -> io::Result<()> {
    let mut builder = SessionBuilder::new("mail.example");
    match security {
        "starttls" => builder.enable_start_tls(),
        _ => builder.insecure_enable_plaintext_auth(),
    };
    let mut session = builder.enable_auth(AuthMechanism::Plain).build(Ipv4Addr::LOCALHOST.into(), inbox);
    let socket: Box<dyn Socket> =
        if security == "tls" { Box::new(acceptor.accept(socket).await?) } else { Box::new(socket) };
    let (mut socket, mut reply) = (BufReader::new(socket), session.greeting());
    loop {
        socket.write_all(&reply.buffer()?).await?;
        if reply.action == Action::UpgradeTls {
            socket = BufReader::new(Box::new(acceptor.accept(socket.into_inner()).await?));
            session.tls_active();
        }
        let mut line = Vec::new();
        if reply.action == Action::Close || socket.read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        reply = session.process(&line);
    }
}

#[derive(Clone, Default)]
struct Inbox {
    delivered: Arc<Mutex<Vec<Delivered>>>,
    arriving: Delivered,
}

impl Handler for Inbox {
    fn auth_plain(&mut self, _: &str, user: &str, password: &str) -> Response {
        if (user, password) == (USER, PASSWORD) { response::AUTH_OK } else { response::INVALID_CREDENTIALS }
    }

    fn rcpt(&mut self, to: &str) -> Response {
        if to.starts_with("nobody@") {
            return response::NO_MAILBOX;
        }
        self.arriving.to.push(to.to_owned());
        response::OK
    }

    fn data(&mut self, line: &[u8]) -> io::Result<()> {
        self.arriving.message.extend_from_slice(line);
        Ok(())
    }

    /// The address says how the message's end is answered.
    fn data_end(&mut self) -> Response {
        let refusal = match self.arriving.to[0].as_str() {
            "quota@example.com" => "Throttling failure: Daily message quota exceeded",
            "rate@example.com" => "Throttling failure: Maximum sending rate exceeded",
            _ => {
                self.delivered.lock().push(std::mem::take(&mut self.arriving));
                return response::OK;
            }
        };
        Response::custom(454, refusal.to_owned())
    }
}
