//! Send email.

use lettre::Message;
use lettre::address::Envelope;
use lettre::message::header::{self, ContentTransferEncoding, ContentType};
use lettre::message::{Attachment, Body, Mailbox, Mailboxes, MultiPart, SinglePart};
use reprise_template::{Escape, JsonTemplate, escape_html};

use crate::files::{FilePath, Place};
use crate::kit::*;
use crate::mail::{self, Table};

#[kind("send_email")]
pub struct SendEmail {
    connection: String,
    /// Addresses, parted by commas. A value never adds one.
    to: Template,
    cc: Option<Template>,
    bcc: Option<Template>,
    reply_to: Option<Template>,
    subject: Template,
    text: Option<Template>,
    html: Option<Template>,
    /// The output of a `table` step, which is shown below the message.
    table: Option<JsonTemplate>,
    /// Names in Files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<Template>,
    /// How long the server may stay silent.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Kind for SendEmail {
    fn description() -> Description {
        Description {
            label: "Send email",
            about: "To you, your staff or a customer",
            icon: icons::LuMail.data,
            place: (Group::Send, 10),
            form: vec![
                connection("Send through", &mail::Account::KINDS, "a mail server"),
                field("to", "To", Control::Liquid).placeholder("Addresses, with commas between them"),
                field("subject", "Subject", Control::Liquid),
                field("text", "Message", Control::Liquid).lines(6),
                field(
                    "table",
                    "Table below the message",
                    Control::ResultOf { kind: "table".into(), noun: "a table".into() },
                ),
                field("html", "Message as HTML", Control::Source).lines(4).rare(),
                field("cc", "Cc", Control::Liquid).rare(),
                field("bcc", "Bcc", Control::Liquid).rare(),
                field("reply_to", "Reply to", Control::Liquid).rare(),
                field("attachments", "Attachments", Control::List { noun: "a name from Files".into() }).rare(),
                Timeout::field(),
            ],
            outputs: &["message_id"],
            only_tells: true,
            lookup: LookedUp::By("http_request"),
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        format!("“{}” to {}", self.subject.source(), self.to.source())
    }

    fn sentence(&self) -> String {
        format!("Email {}", self.describe())
    }

    fn nature(&self) -> Nature {
        Nature::Write
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The mail server was unreachable, broke off before the message's end, or answered 4xx: \
                          nothing was sent.",
            never_tried_again: "No answer after the message's end: it may have been sent, and would arrive twice. A \
                                refused address, a wrong login or a sending limit: the same answer would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.text.is_none() && self.html.is_none() && self.table.is_none() {
            return Err(FieldError::new("text", "an email needs “text”, “html” or both"));
        }
        let lists = [("to", Some(&self.to)), ("cc", self.cc.as_ref()), ("bcc", self.bcc.as_ref())];
        for (field, list) in lists.into_iter().chain([("reply_to", self.reply_to.as_ref())]) {
            if let Some(list) = list.filter(|list| list.is_literal()) {
                mail::mailboxes(list.source()).map_err(|message| FieldError::new(field, message))?;
            }
        }
        self.attachments.iter().try_for_each(|name| FilePath::check("attachments", name))?;
        Ok(Vec::new())
    }

    fn target(&self, _: &Inputs<'_>) -> Option<Target> {
        Some(Target::named(&self.connection))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let scope = inputs.scope;
        let Some(account) = mail::Account::of(inputs.connections.get(&self.connection)?) else {
            return Err(format!("“{}” is not a mail connection", self.connection)).in_field("connection");
        };
        let from = mail::mailbox(&account.server.from).in_field("connection")?;
        let to = addresses("to", Some(&self.to), scope)?;
        let cc = addresses("cc", self.cc.as_ref(), scope)?;
        let bcc = addresses("bcc", self.bcc.as_ref(), scope)?;
        let subject = self.subject.render(scope).in_field("subject")?;
        let attachments = self.attachments.iter().map(|name| FilePath::render("attachments", name, scope));
        let (text, html) = self.bodies(scope)?;
        Ok(Box::new(Email {
            account,
            timeout: self.timeout_seconds.duration(),
            envelope: envelope(&from, [&to, &cc, &bcc])?,
            id: format!("<{}@{}>", inputs.key, from.email.domain()),
            reply_to: addresses("reply_to", self.reply_to.as_ref(), scope)?,
            subject: subject.replace(char::is_control, " ").trim().to_owned(),
            text,
            html,
            attachments: attachments.collect::<Result<_, _>>()?,
            from,
            to,
            cc,
            bcc,
        }))
    }
}

impl SendEmail {
    /// As plain text and as HTML. Only HTML lines a table's columns up in every mail program.
    fn bodies(&self, scope: &Scope) -> Result<(Option<String>, Option<String>), Failure> {
        let text = self.text.as_ref().map(|text| text.render(scope)).transpose().in_field("text")?;
        let html = self.html.as_ref().map(|html| html.render_as(Escape::Html, scope)).transpose().in_field("html")?;
        let Some(table) = &self.table else { return Ok((text, html)) };
        let table: Table = serde_json::from_value(table.render(scope).in_field("table")?)
            .map_err(|_| "it is not the result of a “Make a table” step that has run")
            .in_field("table")?;
        let text = text.unwrap_or_default();
        let html = html.unwrap_or_else(|| format!("<p>{}</p>", escape_html(&text).replace('\n', "<br>\n")));
        Ok((
            Some(format!("{text}\n\n{}", table.text()).trim_start().to_owned()),
            Some(format!("{html}\n{}", table.html())),
        ))
    }
}

fn addresses(field: &str, list: Option<&Template>, scope: &Scope) -> Result<Vec<Mailbox>, Failure> {
    let text = list.map(|list| list.render_as(Escape::Recipients, scope)).transpose().in_field(field)?;
    let mailboxes = mail::mailboxes(&text.unwrap_or_default()).in_field(field)?;
    if mailboxes.len() > limits::RECIPIENTS {
        return Err(format!("there are more addresses than the limit of {}", limits::RECIPIENTS)).in_field(field);
    }
    Ok(mailboxes)
}

/// Someone who is named twice gets one copy.
fn envelope(from: &Mailbox, lists: [&Vec<Mailbox>; 3]) -> Result<Envelope, Failure> {
    let recipients: indexmap::IndexSet<_> = lists.into_iter().flatten().map(|mailbox| mailbox.email.clone()).collect();
    let envelope = Envelope::new(Some(from.email.clone()), recipients.into_iter().collect());
    envelope.map_err(|_| "there is no address to send to").in_field("to")
}

struct Email {
    account: mail::Account,
    timeout: Duration,
    envelope: Envelope,
    id: String,
    from: Mailbox,
    to: Vec<Mailbox>,
    cc: Vec<Mailbox>,
    bcc: Vec<Mailbox>,
    reply_to: Vec<Mailbox>,
    subject: String,
    text: Option<String>,
    html: Option<String>,
    attachments: Vec<FilePath>,
}

#[async_trait]
impl Call for Email {
    fn sent(&self) -> Exhibit {
        let list = |mailboxes: &[Mailbox]| Mailboxes::from(mailboxes.to_vec()).to_string();
        let facts = [
            ("From", self.from.to_string()),
            ("To", list(&self.to)),
            ("Cc", list(&self.cc)),
            ("Bcc", list(&self.bcc)),
            ("Reply to", list(&self.reply_to)),
            ("Attachments", self.attachments.iter().map(FilePath::as_str).collect::<Vec<_>>().join(", ")),
            ("Message-ID", self.id.clone()),
        ];
        let body = match (&self.text, &self.html) {
            (Some(text), Some(html)) => format!("{text}\n\n— As HTML —\n\n{html}"),
            (text, html) => text.clone().or_else(|| html.clone()).unwrap_or_default(),
        };
        let headline = Exhibit::new(format!("Email “{}”", self.subject)).body(body);
        facts
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .fold(headline, |it, (label, value)| it.fact(label, value))
    }

    fn destination(&self) -> Option<String> {
        Some(self.account.server.host.clone())
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let message = self.compose(self.read_attachments(world).await?)?.formatted();
        let mut conversation = self.account.open(world, self.timeout, received).await?;
        conversation.send(&self.envelope, &message, received).await?;
        conversation.leave();
        Ok(json!({ "message_id": self.id }))
    }
}

impl Email {
    async fn read_attachments(&self, world: &World) -> Result<Vec<SinglePart>, Failure> {
        let mut parts = Vec::new();
        let mut total = 0;
        for name in &self.attachments {
            let file = world.files.open(name).await?;
            total += file.size().unwrap_or_default();
            if total > limits::ATTACHMENT_BYTES {
                let limit = words::size(limits::ATTACHMENT_BYTES);
                return Err(Failure::permanent(format!("The attachments are larger than the limit of {limit} in all")));
            }
            // Any other encoding may change a text file's line ends.
            let body =
                Body::new_with_encoding(file.whole(limits::ATTACHMENT_BYTES).await?, ContentTransferEncoding::Base64);
            let content_type = ContentType::parse(name.media_type()).in_field("attachments")?;
            parts.push(Attachment::new(name.name().to_owned()).body(body.unwrap_or_else(Body::new), content_type));
        }
        Ok(parts)
    }

    fn compose(&self, attachments: Vec<SinglePart>) -> Result<Message, Failure> {
        let mut message = Message::builder()
            .envelope(self.envelope.clone())
            .from(self.from.clone())
            .message_id(Some(self.id.clone()))
            .subject(&self.subject);
        if !self.to.is_empty() {
            message = message.header(header::To::from(Mailboxes::from(self.to.clone())));
        }
        if !self.cc.is_empty() {
            message = message.header(header::Cc::from(Mailboxes::from(self.cc.clone())));
        }
        if !self.reply_to.is_empty() {
            message = message.header(header::ReplyTo::from(Mailboxes::from(self.reply_to.clone())));
        }
        let attach = |mixed| attachments.iter().cloned().fold(mixed, MultiPart::singlepart);
        let message = match (self.text.clone(), self.html.clone()) {
            (Some(text), Some(html)) => {
                let both = MultiPart::alternative_plain_html(text, html);
                message.multipart(if attachments.is_empty() {
                    both
                } else {
                    attach(MultiPart::mixed().multipart(both))
                })
            }
            (text, html) => {
                let only = html.map_or_else(|| SinglePart::plain(text.unwrap_or_default()), SinglePart::html);
                if attachments.is_empty() {
                    message.singlepart(only)
                } else {
                    message.multipart(attach(MultiPart::mixed().singlepart(only)))
                }
            }
        };
        message.map_err(|error| Failure::permanent(format!("The email could not be put together: {error}")))
    }
}
