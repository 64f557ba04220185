//! What Slack and Discord share: a connection is a bot, which can post anywhere and look, or a webhook, which cannot.

use reprise_steps::net::web_address;

use crate::prelude::*;

const HAS_ITS_OWN: &str = "this connection is a webhook, which always posts to its own channel. Leave this empty";

pub(crate) fn form(token_begins: &str) -> Vec<FormField> {
    let webhook = field("webhook_url", "Or a webhook's address", Control::Text).secret();
    vec![
        field("token", "Bot token", Control::Text).secret().placeholder(token_begins),
        webhook.hint("Quicker to set up, but it posts to one channel, and you have to check if an answer is lost."),
        api_url(),
    ]
}

pub(crate) fn check(chat: &mut ChatConnection) -> Result<(), FieldError> {
    [&mut chat.token, &mut chat.webhook_url].into_iter().for_each(tidy_secret);
    match (&chat.token, &chat.webhook_url) {
        (None, None) => Err(FieldError::new("token", "give a bot token, or a webhook's address")),
        (Some(_), Some(_)) => Err(FieldError::new("webhook_url", "give a bot token or a webhook's address, not both")),
        (Some(token), _) if token.expose().contains("://") => {
            Err(FieldError::new("token", "this is an address. Put it in the field for a webhook"))
        }
        // The reader's own words would quote it.
        (_, Some(address)) if web_address(address.expose()).is_err() => {
            Err(FieldError::new("webhook_url", "it is not an address that begins with https://"))
        }
        _ => check_api_url(&mut chat.api_url),
    }
}

pub(crate) fn channel_field() -> FormField {
    picked("channel", "Channel", "channels")
        .usual("its channel")
        .hint("Leave it empty for a webhook, which has its own.")
}

pub(crate) fn check_channel(fields: &Value, connection: &Connection) -> Result<(), FieldError> {
    let is_a_webhook = connection.stored_secrets.iter().any(|secret| secret == "webhook_url");
    match (is_a_webhook, text_of(&fields["channel"]).trim().is_empty()) {
        (true, false) => Err(FieldError::new("fields.channel", HAS_ITS_OWN)),
        (false, true) => Err(FieldError::new("fields.channel", "choose a channel")),
        _ => Ok(()),
    }
}

/// `None` for a webhook.
pub(crate) fn channel(form: &Form<'_>, chat: &ChatConnection) -> Result<Option<String>, Failure> {
    match (&chat.webhook_url, form.optional("channel")?) {
        (Some(_), Some(_)) => Err(form.refuse("channel", HAS_ITS_OWN)),
        (None, None) => Err(form.refuse("channel", "it is blank")),
        (_, channel) => Ok(channel),
    }
}

/// `scheme` is the word before a bot's token.
pub(crate) fn link(chat: &ChatConnection, usual: &str, scheme: &str, timeout: Duration) -> Result<Link, Failure> {
    match &chat.webhook_url {
        Some(address) => Link::new(address.expose(), timeout),
        None => Link::new(chat.api_url.as_deref().unwrap_or(usual), timeout)?
            .header("authorization", &format!("{scheme} {}", exposed(&chat.token))),
    }
}

pub(crate) fn cannot_look() -> Failure {
    Failure::permanent("a webhook cannot read its channel. With a bot token, Reprise checks by itself")
}

pub(crate) fn cannot_list() -> Failure {
    Failure::permanent("This connection is a webhook, which always posts to its own channel.")
}
