//! Slack. It refuses under a 200, and has no idempotency key: a message carries the step's key in its metadata, and
//! the channel's history shows whether it is there.

use reprise_template::Escape;

use crate::chat;
use crate::prelude::*;

const LONGEST_TEXT: usize = 40_000;
const MOST_PAGES: usize = 20;
/// Slack says that a part may have succeeded.
const UNCLEAR: [&str; 4] = ["internal_error", "fatal_error", "request_timeout", "service_unavailable"];

pub struct Slack;

impl ConnectionKind for Slack {
    type Settings = ChatConnection;
    const NAME: &str = "slack";
    const LABEL: &str = "Slack";
    const ICON: &str = icons::LuSlack.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Services;
    const GUIDE: &[&str] = &[
        "At api.slack.com/apps, create an app from scratch, in your workspace.",
        "Under OAuth & Permissions, add the bot scopes chat:write, channels:read and channels:history. For private channels, also add groups:read and groups:history.",
        "Install the app, and copy its Bot User OAuth Token here.",
        "In each channel that it is to post to, type /invite and the app's name.",
    ];

    fn form() -> Vec<FormField> {
        chat::form("xoxb-…")
    }

    fn check(slack: &mut ChatConnection) -> Result<(), FieldError> {
        // Whatever is sent to such an address starts a workflow in Slack, a test too.
        if ["/triggers/", "/workflows/"].iter().any(|part| exposed(&slack.webhook_url).contains(part)) {
            return Err(FieldError::new(
                "webhook_url",
                "this starts a workflow in Slack, and posts no message. Call it with an HTTP request",
            ));
        }
        chat::check(slack)
    }

    async fn test(world: &World, slack: &ChatConnection) -> ConnectionTest {
        verdict(async { Workspace::of(slack, TEST_TIMEOUT)?.test(world, slack.webhook_url.is_some()).await }.await)
    }
}

#[async_trait]
impl Service for Slack {
    fn connection(&self) -> ConnectionForm {
        Self::described()
    }

    fn pace(&self) -> Limits {
        Limits { at_once: None, rate: Some(Rate::a_minute(60)) }
    }

    fn actions(&self) -> Vec<Action> {
        let text = liquid("text", "Message").required().lines(5);
        vec![Action {
            name: "post_message",
            label: "Post a message",
            description: "Tell a channel in Slack",
            form: vec![
                chat::channel_field(),
                text.hint("Type <!here> to call everyone. A value from the shop never can."),
            ],
            outputs: &["ts", "channel"],
            protection: Protection::Lookup,
            only_tells: true,
            card: "Post “‹text›” to ‹channel›",
            prepare: Post::prepare,
        }]
    }

    async fn options(&self, world: &World, _: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure> {
        let slack = settings(form)?;
        if slack.webhook_url.is_some() {
            return Err(chat::cannot_list());
        }
        let named = |channel: &Value| {
            let name = format!("#{}", text_of(&channel["name"]));
            let aside = if channel["is_member"] == false { " (invite the app first)" } else { "" };
            Fact { label: format!("{name}{aside}"), value: name }
        };
        let mut channels: Vec<_> =
            Workspace::of(slack, form.timeout)?.channels(world).await?.iter().map(named).collect();
        channels.sort_by(|one, other| one.value.cmp(&other.value));
        Ok(channels)
    }

    fn check(&self, fields: &Value, connection: &Connection) -> Result<(), FieldError> {
        chat::check_channel(fields, connection)
    }
}

fn settings<'a>(form: &Form<'a>) -> Result<&'a ChatConnection, Failure> {
    if let ConnectionSettings::Slack(slack) = form.settings { Ok(slack) } else { Err(form.wrong_connection()) }
}

struct Workspace(Link);

impl Workspace {
    fn of(slack: &ChatConnection, timeout: Duration) -> Result<Self, Failure> {
        chat::link(slack, "https://slack.com/api", "Bearer", timeout).map(Self)
    }

    async fn read(&self, world: &World, method: &str, query: &[(&str, &str)]) -> Result<Answer, Failure> {
        let query: Vec<_> = query.iter().copied().filter(|(_, value)| !value.is_empty()).collect();
        judge(self.0.send(world, Method::GET, self.0.url(&[method], &query), Body::None, &mut None).await?)
    }

    async fn test(&self, world: &World, is_a_webhook: bool) -> Result<String, Failure> {
        if is_a_webhook {
            // A webhook can only be posted to. One that works refuses a message without a text, and says just that.
            let answer = self.0.send(world, Method::POST, self.0.url(&[], &[]), json!({}).into(), &mut None).await?;
            let is_known = answer.status == StatusCode::BAD_REQUEST
                && ["no_text", "invalid_payload", "missing_text_or_fallback_or_attachments"]
                    .contains(&answer.text.trim());
            return if is_known { Ok(()) } else { judge_webhook(answer) }
                .map(|()| "Slack knows this webhook. Nothing was posted".to_owned());
        }
        let who = self.read(world, "auth.test", &[]).await?.json;
        let logged_in =
            format!("Logged in to {} as {}. Nothing was posted.", text_of(&who["team"]), text_of(&who["user"]));
        Ok(match self.channels(world).await {
            Ok(_) => logged_in,
            Err(failure) => format!(
                "{logged_in} Its channels cannot be listed, so after a lost answer you will have to check. {}",
                failure.message
            ),
        })
    }

    async fn channels(&self, world: &World) -> Result<Vec<Value>, Failure> {
        match self.channels_of(world, "public_channel,private_channel").await {
            // The private ones take a scope of their own.
            Err(refusal) if refusal.class == Class::Permanent => self.channels_of(world, "public_channel").await,
            listed => listed,
        }
    }

    async fn channels_of(&self, world: &World, types: &str) -> Result<Vec<Value>, Failure> {
        let (mut channels, mut cursor) = (Vec::new(), String::new());
        for _ in 0..MOST_PAGES {
            let query = [("types", types), ("exclude_archived", "true"), ("limit", "999"), ("cursor", &cursor)];
            let page = self.read(world, "conversations.list", &query).await?;
            channels.extend_from_slice(entries(page.part("Slack", "/channels")?));
            cursor = text_of(&page.json["response_metadata"]["next_cursor"]);
            if cursor.is_empty() {
                break;
            }
        }
        Ok(channels)
    }

    /// A message can be posted to a name, and history is read only by id.
    async fn id_of(&self, world: &World, channel: &str) -> Result<String, Failure> {
        if channel.starts_with(['C', 'G', 'D'])
            && channel.len() >= 9
            && channel.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
        {
            return Ok(channel.to_owned());
        }
        let (name, channels) = (channel.trim_start_matches('#').to_lowercase(), self.channels(world).await?);
        let found = channels.iter().find(|channel| channel["name"] == name).map(|channel| text_of(&channel["id"]));
        found.ok_or_else(|| Failure::permanent(format!("Slack does not list the channel {channel}")))
    }
}

struct Post {
    workspace: Workspace,
    /// A webhook has its own.
    channel: Option<String>,
    text: String,
    key: String,
    shown: Exhibit,
}

impl Post {
    fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let slack = settings(form)?;
        let (channel, text) = (chat::channel(form, slack)?, form.message(Some(Escape::Slack), LONGEST_TEXT)?);
        let shown = channel.iter().fold(form.exhibit("Post a message in Slack"), |shown, it| shown.fact("Channel", it));
        let (workspace, key) = (Workspace::of(slack, form.timeout)?, form.key.to_owned());
        Ok(Box::new(Self { workspace, channel, shown: shown.body(&text), text, key }))
    }
}

#[async_trait]
impl Call for Post {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.workspace.0.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (link, mut message) =
            (&self.workspace.0, json!({ "text": self.text, "unfurl_links": false, "unfurl_media": false }));
        let Some(channel) = &self.channel else {
            judge_webhook(link.send(world, Method::POST, link.url(&[], &[]), message.into(), received).await?)?;
            return Ok(json!({ "ts": null, "channel": null }));
        };
        message["channel"] = json!(channel);
        message["metadata"] = json!({ "event_type": "reprise_step", "event_payload": { "key": self.key } });
        let posted = judge(
            link.send(world, Method::POST, link.url(&["chat.postMessage"], &[]), message.into(), received).await?,
        )?;
        Ok(json!({ "ts": posted.json["ts"], "channel": posted.json["channel"] }))
    }

    fn is_found_by_its_key(&self) -> bool {
        true
    }

    async fn look_up(&self, world: &World, age: Duration) -> Result<Option<String>, Failure> {
        let channel = self.workspace.id_of(world, self.channel.as_ref().ok_or_else(chat::cannot_look)?).await?;
        let (mut cursor, mut has_a_keyless_twin) = (String::new(), false);
        for _ in 0..MOST_PAGES {
            let query = [
                ("channel", channel.as_str()),
                ("include_all_metadata", "true"),
                ("limit", "200"),
                ("cursor", &cursor),
            ];
            let page = self.workspace.read(world, "conversations.history", &query).await?;
            let (messages, since) = (entries(page.part("Slack", "/messages")?), page.before(age).timestamp() as f64);
            let key_of = |message: &Value| text_of(&message["metadata"]["event_payload"]["key"]);
            if let Some(own) = messages.iter().find(|message| key_of(message) == self.key) {
                return Ok(Some(text_of(&own["ts"])));
            }
            let is_older = |message: &Value| text_of(&message["ts"]).parse().is_ok_and(|ts: f64| ts < since);
            // Slack is known to drop metadata, in whole or in part, and still post the message.
            let may_be_own = |it: &Value| {
                key_of(it).is_empty() && (it["text"] == self.text || it["metadata"]["event_type"] == "reprise_step")
            };
            has_a_keyless_twin |= messages.iter().any(|message| !is_older(message) && may_be_own(message));
            cursor = text_of(&page.json["response_metadata"]["next_cursor"]);
            match (cursor.is_empty() || messages.iter().any(is_older), has_a_keyless_twin) {
                (true, false) => return Ok(None),
                (true, true) => {
                    return Err(Failure::permanent("a message like it is in the channel, but without its key"));
                }
                (false, _) => {}
            }
        }
        Err(Failure::permanent("too much has been posted in the channel since"))
    }
}

fn judge(answer: Answer) -> Result<Answer, Failure> {
    let answer = answer.judged("Slack", |_| None)?;
    if *answer.part("Slack", "/ok")? == true {
        return Ok(answer);
    }
    let code = text_of(&answer.json["error"]);
    let message = explained(&code, &text_of(&answer.json["needed"]));
    Err(match code.as_str() {
        "ratelimited" | "rate_limited" => {
            Failure { sign: Sign::TooFast, ..Failure::not_executed(message).with_named_wait(answer.named_wait) }
        }
        code if code.is_empty() || UNCLEAR.contains(&code) => Failure::unknown(message),
        _ => Failure::permanent(message),
    })
}

/// A webhook answers with a real status, and one word.
fn judge_webhook(answer: Answer) -> Result<(), Failure> {
    let word = answer.text.trim();
    let is_a_code = !word.is_empty() && word.len() < 60 && word.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    match answer.refusal.clone() {
        None if word == "ok" => Ok(()),
        None => Err(Failure::unknown(format!("The answer was {}, but is not one that Slack gives", answer.status))),
        Some(refusal) if is_a_code => Err(Failure { message: explained(word, ""), ..refusal }),
        Some(_) => answer.judged("Slack", |_| None).map(drop),
    }
}

fn explained(code: &str, needed: &str) -> String {
    let reason = match code {
        "channel_not_found" => "Slack has no such channel, or it is private and the app has not been invited",
        "not_in_channel" => "The app is not in this channel. In Slack, type /invite and the app's name there",
        "is_archived" | "channel_is_archived" => "The channel is archived",
        "msg_too_long" => "The message is too long for Slack",
        "invalid_auth" | "not_authed" | "token_revoked" | "token_expired" | "account_inactive" => {
            "Slack does not accept the bot token. Copy it into the connection again"
        }
        "invalid_token" | "no_service" | "no_team" => {
            "Slack does not know this webhook. Copy its address into the connection again"
        }
        "missing_scope" => &format!("The app lacks the scope {needed}. Add it, and install the app again"),
        "ratelimited" | "rate_limited" => "Slack is getting too many messages",
        code if UNCLEAR.contains(&code) => "Something went wrong inside Slack, perhaps after it had posted",
        _ => "Slack refused it",
    };
    format!("{reason} ({code})")
}
