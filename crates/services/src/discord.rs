//! Discord. It remembers a bot's `nonce` for only minutes, so a lost answer is settled from the channel's messages.

use chrono::DateTime;

use crate::chat;
use crate::likeness::{self, Message};
use crate::prelude::*;

const LONGEST_TEXT: usize = 2_000;
const LONGEST_NONCE: usize = 25;
const PAGE: usize = 100;
const MOST_PAGES: usize = 20;
/// Those of text, and of announcements.
const CHANNEL_TYPES: [u64; 2] = [0, 5];

pub struct Discord;

impl ConnectionKind for Discord {
    type Settings = ChatConnection;
    const NAME: &str = "discord";
    const LABEL: &str = "Discord";
    const ICON: &str = icons::LuMessagesSquare.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Services;
    const GUIDE: &[&str] = &[
        "At discord.com/developers/applications, make an application. Under Bot, reset its token and copy it here.",
        "Under OAuth2, make an address with the scope bot, and the permissions View Channels, Send Messages and Read Message History.",
        "Open that address, and add the bot to your server.",
        "For a webhook instead, open a channel's settings, then Integrations, then Webhooks.",
    ];

    fn form() -> Vec<FormField> {
        chat::form("")
    }

    fn check(discord: &mut ChatConnection) -> Result<(), FieldError> {
        chat::check(discord)
    }

    async fn test(world: &World, discord: &ChatConnection) -> ConnectionTest {
        let (path, name, what): (&[_], _, _) = match discord.webhook_url {
            Some(_) => (&[], "/name", "Discord knows the webhook"),
            None => (&["users", "@me"], "/username", "Logged in to Discord as"),
        };
        let tested = async {
            let answer = Api::of(discord, TEST_TIMEOUT)?.read(world, path, &[]).await?;
            Ok(format!("{what} “{}”. Nothing was posted", text_of(answer.part("Discord", name)?)))
        };
        verdict(tested.await)
    }
}

#[async_trait]
impl Service for Discord {
    fn connection(&self) -> ConnectionForm {
        Self::described()
    }

    /// One at a time, so that no lookup meets a message that is yet to be claimed.
    fn pace(&self) -> Limits {
        Limits { at_once: Some(1), rate: Some(Rate::a_minute(30)) }
    }

    fn actions(&self) -> Vec<Action> {
        let text = liquid("text", "Message").required().lines(5);
        vec![Action {
            name: "send_message",
            label: "Send a message",
            description: "Tell a channel in Discord",
            form: vec![
                chat::channel_field(),
                text.hint("Type <@&…> with a role's id to call it. A value from the shop never can."),
            ],
            outputs: &["id"],
            protection: Protection::Lookup,
            only_tells: true,
            card: "Send “‹text›” to Discord",
            prepare: Post::prepare,
        }]
    }

    async fn options(&self, world: &World, _: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure> {
        let discord = settings(form)?;
        if discord.webhook_url.is_some() {
            return Err(chat::cannot_list());
        }
        let (api, mut options) = (Api::of(discord, form.timeout)?, Vec::new());
        for server in entries(&api.read(world, &["users", "@me", "guilds"], &[]).await?.json).iter().take(MOST_PAGES) {
            let channels = api.read(world, &["guilds", &text_of(&server["id"]), "channels"], &[]).await?.json;
            let take_text = entries(&channels).iter().filter(|it| CHANNEL_TYPES.iter().any(|kind| it["type"] == *kind));
            let named =
                |it: &Value| option(format!("#{} in {}", text_of(&it["name"]), text_of(&server["name"])), &it["id"]);
            options.extend(take_text.map(named));
        }
        Ok(options)
    }

    fn check(&self, fields: &Value, connection: &Connection) -> Result<(), FieldError> {
        chat::check_channel(fields, connection)
    }
}

fn settings<'a>(form: &Form<'a>) -> Result<&'a ChatConnection, Failure> {
    if let ConnectionSettings::Discord(discord) = form.settings { Ok(discord) } else { Err(form.wrong_connection()) }
}

struct Api(Link);

impl Api {
    fn of(discord: &ChatConnection, timeout: Duration) -> Result<Self, Failure> {
        let agent = concat!("DiscordBot (Reprise, ", env!("CARGO_PKG_VERSION"), ")");
        chat::link(discord, "https://discord.com/api/v10", "Bot", timeout)?.header("user-agent", agent).map(Self)
    }

    async fn read(&self, world: &World, path: &[&str], query: &[(&str, &str)]) -> Result<Answer, Failure> {
        judge(self.0.send(world, Method::GET, self.0.url(path, query), Body::None, &mut None).await?)
    }
}

struct Post {
    api: Api,
    /// A webhook has its own.
    channel: Option<String>,
    message: Value,
    key: String,
    shown: Exhibit,
}

impl Post {
    fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let discord = settings(form)?;
        // Its address in Discord ends in its id.
        let channel =
            chat::channel(form, discord)?.map(|typed| typed.rsplit('/').next().unwrap_or_default().to_owned());
        if let Some(typed) = channel.as_ref().filter(|id| !spelling::is_digits(id)) {
            return Err(form.refuse("channel", format!("“{typed}” is not a channel's id. Choose it from the list")));
        }
        let text = form.message(None, LONGEST_TEXT)?;
        let shown =
            channel.iter().fold(form.exhibit("Send a message in Discord"), |shown, it| shown.fact("Channel", it));
        let [users, roles] = ["<@", "<@&"].map(|opening| mentioned(form.source("text"), opening));
        let message = json!({ "content": text, "allowed_mentions": { "parse": [], "users": users, "roles": roles } });
        let (api, key) = (Api::of(discord, form.timeout)?, form.key.to_owned());
        Ok(Box::new(Self { api, channel, message, key, shown: shown.body(text) }))
    }
}

/// The ids that the author has typed. Nobody else is called, whatever a value holds.
fn mentioned<'a>(source: &'a str, opening: &str) -> std::collections::BTreeSet<&'a str> {
    source
        .split(opening)
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('>')?.0))
        .filter(|id| spelling::is_digits(id))
        .collect()
}

#[async_trait]
impl Call for Post {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.api.0.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (link, mut message) = (&self.api.0, self.message.clone());
        let url = match &self.channel {
            // Without it, a message that was not saved gives no error.
            None => link.url(&[], &[("wait", "true")]),
            Some(channel) => {
                message["nonce"] =
                    self.key.chars().filter(|it| *it != '-').take(LONGEST_NONCE).collect::<String>().into();
                message["enforce_nonce"] = true.into();
                link.url(&["channels", channel, "messages"], &[])
            }
        };
        let answer = judge(link.send(world, Method::POST, url, message.into(), received).await?)?;
        let id = text_of(answer.part("Discord", "/id")?);
        if self.channel.is_some() {
            likeness::claim(world, &id, &self.key).await;
        }
        Ok(json!({ "id": id }))
    }

    async fn look_up(&self, world: &World, age: Duration) -> Result<Option<String>, Failure> {
        let channel = self.channel.as_ref().ok_or_else(chat::cannot_look)?;
        let bot = self.api.read(world, &["users", "@me"], &[]).await?.part("Discord", "/id")?.clone();
        let (mut own, mut before, limit) = (Vec::new(), None::<String>, PAGE.to_string());
        for _ in 0..MOST_PAGES {
            let query: Vec<_> =
                [("limit", limit.as_str())].into_iter().chain(before.as_deref().map(|id| ("before", id))).collect();
            let page = self.api.read(world, &["channels", channel, "messages"], &query).await?;
            let (messages, since) = (entries(&page.json), page.before(age));
            if !page.json.is_array() || (messages.is_empty() && before.is_none()) {
                return Err(Failure::permanent(
                    "the channel shows no messages, as it does to a bot that may not read its history",
                ));
            }
            let is_older =
                |it: &Value| DateTime::parse_from_rfc3339(&text_of(&it["timestamp"])).is_ok_and(|at| at < since);
            for message in messages.iter().filter(|it| !is_older(it)) {
                let (is_own, has_the_text) =
                    (message["author"]["id"] == bot, message["content"] == self.message["content"]);
                // The connection may have been another bot's then.
                if is_own || (has_the_text && message["author"]["bot"] == true) {
                    own.push(Message { id: text_of(&message["id"]), is_alike: is_own && has_the_text });
                }
            }
            if messages.len() < PAGE || messages.iter().any(is_older) {
                return likeness::own_among(world, &own, &self.key, age).await;
            }
            before = messages.last().map(|oldest| text_of(&oldest["id"]));
        }
        Err(Failure::permanent("too much has been posted in the channel since"))
    }
}

fn judge(answer: Answer) -> Result<Answer, Failure> {
    let exact_wait =
        answer.json["retry_after"].as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds.min(86_400.0)).ok());
    let advice = |answer: &Answer| {
        let advice = match (answer.status.as_u16(), answer.json["code"].as_u64()) {
            (_, Some(10_015 | 50_027)) => {
                "Discord does not know this webhook. Copy its address into the connection again."
            }
            (401, _) => "Discord does not accept the bot token. Copy it into the connection again.",
            (_, Some(10_003)) => "Discord has no such channel.",
            (403, _) => "The bot may not do this in the channel. Check its permissions there.",
            _ => return None,
        };
        Some(advice.to_owned())
    };
    answer.judged("Discord", advice).map_err(|failure| {
        let wait = failure.named_wait.max(exact_wait);
        failure.with_named_wait(wait)
    })
}
