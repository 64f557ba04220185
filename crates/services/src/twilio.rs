//! Twilio's text messages. It has no idempotency key, so a lost answer is settled from the messages to that number.

use chrono::DateTime;
use reprise_steps::auth::basic;

use crate::likeness::{self, Message};
use crate::prelude::*;

const VERSION: &str = "2010-04-01";
const LONGEST_TEXT: usize = 1_600;
const MOST_PAGES: usize = 5;

pub struct Twilio;

impl ConnectionKind for Twilio {
    type Settings = TwilioConnection;
    const NAME: &str = "twilio";
    const LABEL: &str = "Twilio";
    const ICON: &str = icons::LuSmartphone.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Services;
    const GUIDE: &[&str] = &[
        "Open console.twilio.com. Its first page shows the Account SID and the Auth Token.",
        "Copy both here. The account needs a phone number that can send texts.",
    ];

    fn form() -> Vec<FormField> {
        vec![
            field("account_sid", "Account SID", Control::Text).required().placeholder("AC…"),
            field("token", "Auth token", Control::Text).secret().required(),
            field("key_sid", "API key's SID", Control::Text)
                .rare()
                .hint("With this, give the key's secret as the token."),
            api_url(),
        ]
    }

    fn check(twilio: &mut TwilioConnection) -> Result<(), FieldError> {
        twilio.account_sid = twilio.account_sid.trim().to_owned();
        tidy(&mut twilio.key_sid);
        tidy_secret(&mut twilio.token);
        if !is_a_sid(&twilio.account_sid, "AC") {
            return Err(FieldError::new("account_sid", "it begins with AC, and has 34 characters"));
        }
        twilio.token.as_ref().ok_or_else(|| FieldError::new("token", "it is empty"))?;
        check_api_url(&mut twilio.api_url)
    }

    async fn test(world: &World, twilio: &TwilioConnection) -> ConnectionTest {
        let tested = async {
            let numbers =
                words::count(Account::of(twilio, TEST_TIMEOUT)?.numbers(world).await?.len(), "number", "numbers");
            Ok(format!("Logged in to Twilio, which has {numbers} to send texts from. Nothing was sent"))
        };
        verdict(tested.await)
    }
}

#[async_trait]
impl Service for Twilio {
    fn connection(&self) -> ConnectionForm {
        Self::described()
    }

    /// One at a time, so that no lookup meets a message that is yet to be claimed.
    fn pace(&self) -> Limits {
        Limits { at_once: Some(1), rate: None }
    }

    fn actions(&self) -> Vec<Action> {
        vec![Action {
            name: "send_sms",
            label: "Send a text message",
            description: "An SMS to you, your staff or a customer",
            form: vec![
                picked("from", "From", "numbers").required(),
                liquid("to", "To").required().placeholder("+1 555 010 0123"),
                liquid("text", "Message")
                    .required()
                    .lines(4)
                    .hint("The step has worked once Twilio has taken it. Twilio's log shows whether it arrived."),
            ],
            outputs: &["sid", "status"],
            protection: Protection::Lookup,
            only_tells: true,
            card: "Text “‹text›” to ‹to›",
            prepare: Sms::prepare,
        }]
    }

    async fn options(&self, world: &World, _: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure> {
        Account::chosen(form)?.numbers(world).await
    }
}

fn is_a_sid(text: &str, start: &str) -> bool {
    text.len() == 34 && text.strip_prefix(start).is_some_and(|rest| rest.chars().all(|it| it.is_ascii_hexdigit()))
}

struct Account {
    link: Link,
    sid: String,
}

impl Account {
    fn of(twilio: &TwilioConnection, timeout: Duration) -> Result<Self, Failure> {
        let login = basic(twilio.key_sid.as_ref().unwrap_or(&twilio.account_sid), exposed(&twilio.token));
        let link = Link::new(twilio.api_url.as_deref().unwrap_or("https://api.twilio.com"), timeout)?;
        Ok(Self { link: link.header("authorization", &format!("Basic {login}"))?, sid: twilio.account_sid.clone() })
    }

    fn chosen(form: &Form<'_>) -> Result<Self, Failure> {
        let ConnectionSettings::Twilio(twilio) = form.settings else { return Err(form.wrong_connection()) };
        Self::of(twilio, form.timeout)
    }

    async fn read(&self, world: &World, list: &str, query: &[(&str, &str)]) -> Result<Answer, Failure> {
        let url = self.link.url(&[VERSION, "Accounts", &self.sid, list], query);
        judge(self.link.send(world, Method::GET, url, Body::None, &mut None).await?)
    }

    async fn numbers(&self, world: &World) -> Result<Vec<Fact>, Failure> {
        let answer = self.read(world, "IncomingPhoneNumbers.json", &[("PageSize", "1000")]).await?;
        let numbers = entries(answer.part("Twilio", "/incoming_phone_numbers")?)
            .iter()
            .filter(|it| it["capabilities"]["sms"] != false);
        Ok(numbers.map(|it| option(text_of(&it["friendly_name"]), &it["phone_number"])).collect())
    }
}

struct Sms {
    account: Account,
    /// With the name of its parameter.
    sender: (&'static str, String),
    to: String,
    text: String,
    key: String,
    shown: Exhibit,
}

impl Sms {
    fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let sender = match form.text("from")? {
            service if is_a_sid(&service, "MG") => ("MessagingServiceSid", service),
            number if number.starts_with('+') || number.starts_with("00") => {
                ("From", form.phone("from")?.unwrap_or(number))
            }
            name_or_short_code => ("From", name_or_short_code),
        };
        let to = form.phone("to")?.ok_or_else(|| form.refuse("to", "it is blank"))?;
        let text = form.message(None, LONGEST_TEXT)?;
        let account = Account::chosen(form)?;
        let shown = form
            .exhibit("Send a text message")
            .fact("Account", &account.sid)
            .fact("From", &sender.1)
            .fact("To", &to)
            .body(&text);
        Ok(Box::new(Self { account, sender, to, text, key: form.key.to_owned(), shown }))
    }
}

#[async_trait]
impl Call for Sms {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.account.link.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let Account { link, sid } = &self.account;
        let url = link.url(&[VERSION, "Accounts", sid, "Messages.json"], &[]);
        let form = Body::Form(vec![self.sender.clone(), ("To", self.to.clone()), ("Body", self.text.clone())]);
        let answer = judge(link.send(world, Method::POST, url, form, received).await?)?;
        let id = text_of(answer.part("Twilio", "/sid")?);
        likeness::claim(world, &id, &self.key).await;
        match has_failed(&answer.json) {
            Some(failure) => Err(failure),
            None => Ok(json!({ "sid": id, "status": answer.json["status"] })),
        }
    }

    /// A message that has not left has no `DateSent`, by which the list is filtered and sorted. So all of it is read.
    async fn look_up(&self, world: &World, age: Duration) -> Result<Option<String>, Failure> {
        let (mut recent, mut next) = (Vec::new(), Vec::<(String, String)>::new());
        for _ in 0..MOST_PAGES {
            let paging = next.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            let query: Vec<_> = [("To", self.to.as_str()), ("PageSize", "1000")].into_iter().chain(paging).collect();
            let page = self.account.read(world, "Messages.json", &query).await?;
            let is_older = |it: &Value| {
                DateTime::parse_from_rfc2822(&text_of(&it["date_created"])).is_ok_and(|at| at < page.before(age))
            };
            recent.extend(
                entries(page.part("Twilio", "/messages")?)
                    .iter()
                    .filter(|it| {
                        ["from", "messaging_service_sid"].iter().any(|sender| it[sender] == self.sender.1)
                            && !is_older(it)
                    })
                    .cloned(),
            );
            let Some((_, query)) = page.json["next_page_uri"].as_str().and_then(|uri| uri.split_once('?')) else {
                return self.own_among(world, &recent, age).await;
            };
            next = url::form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .filter(|(name, _)| name == "Page" || name == "PageToken")
                .collect();
        }
        Err(Failure::permanent("this number has been sent too many messages to go through"))
    }
}

impl Sms {
    async fn own_among(&self, world: &World, recent: &[Value], age: Duration) -> Result<Option<String>, Failure> {
        let likeness = |it: &Value| Message { id: text_of(&it["sid"]), is_alike: it["body"] == self.text };
        let own = likeness::own_among(world, &Vec::from_iter(recent.iter().map(likeness)), &self.key, age).await?;
        recent.iter().find(|it| it["sid"].as_str() == own.as_deref()).and_then(has_failed).map_or(Ok(own), Err)
    }
}

fn has_failed(message: &Value) -> Option<Failure> {
    let reason = format!("{} (code {})", text_of(&message["error_message"]), text_of(&message["error_code"]));
    matches!(message["status"].as_str(), Some("failed" | "undelivered"))
        .then(|| Failure::permanent(format!("Twilio took the message, and could not deliver it: {}", reason.trim())))
}

fn judge(answer: Answer) -> Result<Answer, Failure> {
    answer.judged("Twilio", |answer| {
        let advice = match (answer.status.as_u16(), answer.json["code"].as_u64()) {
            (401, _) => "Twilio does not accept the SID and token. Copy them into the connection again.",
            (_, Some(21_610)) => "This number has asked not to be sent texts.",
            (_, Some(21_212 | 21_606 | 21_659)) => "The account cannot send from this number.",
            _ => return None,
        };
        Some(advice.to_owned())
    })
}
