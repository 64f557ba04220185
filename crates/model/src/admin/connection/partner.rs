//! The settings of connections to services and to partners' own systems, and signing in to them.

use crate::prelude::*;
use crate::{Secret, Security, SmtpConnection};

/// Slack or Discord: a bot's token, or else the address of a webhook.
#[wire(strict, Default)]
pub struct ChatConnection {
    pub token: Option<Secret>,
    pub webhook_url: Option<Secret>,
    /// Stands in for the service's own address.
    pub api_url: Option<String>,
}

#[wire(strict, Default)]
pub struct SheetsConnection {
    /// The text of a service account's JSON key.
    pub key_file: Option<Secret>,
    /// The service account's email address, which the engine takes from the key.
    pub account: Option<String>,
    pub api_url: Option<String>,
}

#[wire(strict, Default)]
pub struct KlaviyoConnection {
    pub private_key: Option<Secret>,
    pub api_url: Option<String>,
}

#[wire(strict, Default)]
pub struct TwilioConnection {
    pub account_sid: String,
    /// The account's auth token or, with `key_sid`, that API key's secret.
    pub token: Option<Secret>,
    pub key_sid: Option<String>,
    pub api_url: Option<String>,
}

#[wire(strict, Default)]
pub struct ApiKeyConnection {
    /// The key goes only to this address, and to those below it.
    pub url: String,
    pub key: Option<Secret>,
    /// The default is `Authorization`.
    pub header: Option<String>,
    /// A word before the key. In `Authorization` the default is `Bearer`.
    pub prefix: Option<String>,
}

#[wire(strict, Default)]
pub struct BasicConnection {
    /// The login goes only to this address, and to those below it.
    pub url: String,
    /// Without one, the password is sent as the user name, as some systems take their keys.
    #[serde(default)]
    pub username: String,
    pub password: Option<Secret>,
}

/// With `authorize_url`, a person signs in. Without it, the client's own credentials are the login.
#[wire(strict, Default)]
pub struct OauthConnection {
    /// The access token goes only to this address, and to those below it.
    pub url: String,
    pub token_url: String,
    pub authorize_url: Option<String>,
    pub client_id: String,
    pub client_secret: Option<Secret>,
    /// With spaces between them.
    pub scopes: Option<String>,
    /// Whether the client's id and secret go in the request's form, and not in a header.
    pub secret_in_form: Option<bool>,
    /// The one that signing in gave. Those that replace it are kept apart.
    pub refresh_token: Option<Secret>,
}

/// A mail server that takes an OAuth access token for a password. The login's fields are those of `oauth2`.
#[wire(strict)]
pub struct OauthSmtpConnection {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub from: String,
    pub username: String,
    pub certificate: Option<String>,
    pub token_url: String,
    pub authorize_url: Option<String>,
    pub client_id: String,
    pub client_secret: Option<Secret>,
    pub scopes: Option<String>,
    pub secret_in_form: Option<bool>,
    pub refresh_token: Option<Secret>,
}

impl OauthSmtpConnection {
    /// It has no password.
    pub fn server(&self) -> SmtpConnection {
        let Self { host, port, security, from, username, certificate, .. } = self.clone();
        SmtpConnection { host, port, security, from, username: Some(username), password: None, certificate }
    }

    pub fn login(&self) -> OauthConnection {
        let Self {
            host,
            token_url,
            authorize_url,
            client_id,
            client_secret,
            scopes,
            secret_in_form,
            refresh_token,
            ..
        } = self.clone();
        let url = format!("smtp://{host}");
        OauthConnection {
            url,
            token_url,
            authorize_url,
            client_id,
            client_secret,
            scopes,
            secret_in_form,
            refresh_token,
        }
    }
}

#[wire(strict)]
pub struct BeginSignIn {
    /// Where the person's browser reaches this engine.
    pub engine_url: String,
}

#[wire]
pub struct SignIn {
    /// To open in a browser, within 15 minutes.
    pub url: String,
    /// Where the browser comes back to. The other side has to know it.
    pub redirect_url: String,
}
