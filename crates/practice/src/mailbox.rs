//! The mail server's stand-in. It keeps what it is sent, and passes nothing on.

use std::collections::VecDeque;
use std::io;

use mail_parser::{MessageParser, MimeHeaders};
use mailin::{Action, Handler, Response, SessionBuilder, response};
use reprise_model::{limits, words};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::prelude::*;

const KEPT: usize = 200;
const LONGEST_TEXT: usize = 4_000;
const LONGEST_LINE: u64 = 64 * 1024;
/// Room for the largest attachments, once they are encoded.
const LARGEST_MESSAGE: usize = 2 * limits::ATTACHMENT_BYTES as usize;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Mail {
    /// Everyone who got it, blind copies included.
    pub to: Vec<String>,
    pub subject: String,
    /// Its beginning, as plain text.
    pub text: String,
    pub attachments: Vec<String>,
    pub received_at: DateTime<Utc>,
}

#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<VecDeque<Mail>>>);

impl Mailbox {
    /// Newest first.
    pub(crate) fn mails(&self) -> Vec<Mail> {
        self.0.lock().iter().cloned().collect()
    }

    pub(crate) async fn serve(self, listener: TcpListener) {
        let mut conversations = JoinSet::new();
        while let Ok((socket, _)) = listener.accept().await {
            while conversations.try_join_next().is_some() {}
            conversations.spawn(self.clone().converse(socket));
        }
    }

    async fn converse(self, socket: TcpStream) -> io::Result<()> {
        let delivery = Delivery { mailbox: self, to: Vec::new(), message: Vec::new() };
        let mut session = SessionBuilder::new("practice").build(socket.peer_addr()?.ip(), delivery);
        let mut socket = BufReader::new(socket);
        let mut reply = session.greeting();
        loop {
            socket.write_all(&reply.buffer()?).await?;
            let mut line = Vec::new();
            if reply.action == Action::Close
                || (&mut socket).take(LONGEST_LINE).read_until(b'\n', &mut line).await? == 0
            {
                return Ok(());
            }
            reply = session.process(&line);
        }
    }
}

struct Delivery {
    mailbox: Mailbox,
    to: Vec<String>,
    message: Vec<u8>,
}

impl Handler for Delivery {
    fn data_start(&mut self, _domain: &str, _from: &str, _is_8_bit: bool, to: &[String]) -> Response {
        self.to = to.to_vec();
        self.message.clear();
        response::OK
    }

    fn data(&mut self, line: &[u8]) -> io::Result<()> {
        if self.message.len() > LARGEST_MESSAGE {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.message.extend_from_slice(line);
        Ok(())
    }

    fn data_end(&mut self) -> Response {
        let Some(message) = MessageParser::new().parse(&self.message) else { return response::TRANSACTION_FAILED };
        let mail = Mail {
            to: std::mem::take(&mut self.to),
            subject: message.subject().unwrap_or_default().to_owned(),
            text: words::shorten(&message.body_text(0).unwrap_or_default().trim().replace("\r\n", "\n"), LONGEST_TEXT),
            attachments: message.attachments().filter_map(|part| part.attachment_name()).map(str::to_owned).collect(),
            received_at: Utc::now(),
        };
        let mut mails = self.mailbox.0.lock();
        mails.push_front(mail);
        mails.truncate(KEPT);
        response::OK
    }
}
