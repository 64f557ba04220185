//! Saved connections and secrets.

mod partner;

use std::fmt;

use specta::Type;

pub use self::partner::*;
use crate::form::FormField;
use crate::prelude::*;
use crate::{EventSource, UsingWorkflow};

/// Text that is encrypted at rest and never returned or logged.
#[derive(Clone, PartialEq, Serialize, Deserialize, Type, ToSchema)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret")
    }
}

/// When a connection is saved again for the same address, a secret left null keeps its stored value, and
/// an empty one is removed.
#[wire]
#[serde(tag = "kind")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ConnectionSettings {
    Shopify(ShopifyConnection),
    Smtp(SmtpConnection),
    Sftp(SftpConnection),
    Ftp(FtpConnection),
    S3(S3Connection),
    Folder(FolderConnection),
    Secret(PlainSecret),
    SmtpOauth2(OauthSmtpConnection),
    Slack(ChatConnection),
    GoogleSheets(SheetsConnection),
    Klaviyo(KlaviyoConnection),
    Discord(ChatConnection),
    Twilio(TwilioConnection),
    ApiKey(ApiKeyConnection),
    Basic(BasicConnection),
    Oauth2(OauthConnection),
}

#[wire(strict, Default)]
pub struct ShopifyConnection {
    /// `example.myshopify.com`.
    pub shop: String,
    /// Signs webhooks and, with `client_id`, gets access tokens.
    pub client_secret: Option<Secret>,
    /// Also accepted on webhooks, during a rotation.
    pub previous_client_secret: Option<Secret>,
    /// Signs the webhooks that are made in the store's admin, under Settings, Notifications.
    // A client of the first release refuses a setting that it does not know, and no answer holds a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub webhook_key: Option<Secret>,
    pub access_token: Option<Secret>,
    pub client_id: Option<String>,
    /// Stands in for `https://{shop}`.
    pub api_url: Option<String>,
    /// The default is 2026-10.
    pub api_version: Option<String>,
    /// How Reprise gets the shop's events. With none, it only accepts webhooks that someone else has subscribed to.
    pub events: Option<EventSource>,
    /// Where Shopify can reach this engine, for webhooks: `https://reprise.example.com`.
    pub public_url: Option<String>,
}

#[wire]
pub enum Security {
    None,
    /// Starts plain and upgrades before the login.
    Starttls,
    /// Encrypted from the first byte.
    Tls,
}

#[wire(strict)]
pub struct SmtpConnection {
    pub host: String,
    pub port: u16,
    pub security: Security,
    pub from: String,
    pub username: Option<String>,
    pub password: Option<Secret>,
    /// A PEM certificate to trust, for a server that no public authority vouches for.
    pub certificate: Option<String>,
}

#[wire(strict)]
pub struct SftpConnection {
    pub host: String,
    /// The default is 22.
    pub port: Option<u16>,
    pub username: String,
    pub password: Option<Secret>,
    pub private_key: Option<Secret>,
    pub passphrase: Option<Secret>,
    /// The server's fingerprint, `SHA256:…`. Nothing is sent to a server that shows another.
    pub host_key: Option<String>,
    /// The folder that paths are relative to, and cannot leave.
    pub folder: Option<String>,
}

#[wire(strict)]
pub struct FtpConnection {
    pub host: String,
    /// The default is 21.
    pub port: Option<u16>,
    pub security: Security,
    pub username: String,
    pub password: Option<Secret>,
    /// A PEM certificate to trust, for a server that no public authority vouches for.
    pub certificate: Option<String>,
    /// The folder that paths are relative to, and cannot leave.
    pub folder: Option<String>,
}

#[wire(strict)]
pub struct S3Connection {
    pub bucket: String,
    /// The default is us-east-1.
    pub region: Option<String>,
    /// The address of a store other than Amazon's.
    pub endpoint: Option<String>,
    pub access_key_id: String,
    pub secret_access_key: Option<Secret>,
}

/// A folder on the engine's machine.
#[wire(strict)]
pub struct FolderConnection {
    pub path: String,
}

/// A value that templates read as `secrets.<name>`.
#[wire(strict)]
pub struct PlainSecret {
    pub value: Option<Secret>,
}

impl ConnectionSettings {
    /// Every field that holds a secret, by name.
    pub fn secrets_mut(&mut self) -> Vec<(&'static str, &mut Option<Secret>)> {
        match self {
            Self::Shopify(shop) => vec![
                ("client_secret", &mut shop.client_secret),
                ("previous_client_secret", &mut shop.previous_client_secret),
                ("webhook_key", &mut shop.webhook_key),
                ("access_token", &mut shop.access_token),
            ],
            Self::Smtp(smtp) => vec![("password", &mut smtp.password)],
            Self::Sftp(sftp) => vec![
                ("password", &mut sftp.password),
                ("private_key", &mut sftp.private_key),
                ("passphrase", &mut sftp.passphrase),
            ],
            Self::Ftp(ftp) => vec![("password", &mut ftp.password)],
            Self::S3(s3) => vec![("secret_access_key", &mut s3.secret_access_key)],
            Self::Folder(_) => Vec::new(),
            Self::Secret(secret) => vec![("value", &mut secret.value)],
            Self::Slack(chat) | Self::Discord(chat) => {
                vec![("token", &mut chat.token), ("webhook_url", &mut chat.webhook_url)]
            }
            Self::GoogleSheets(sheets) => vec![("key_file", &mut sheets.key_file)],
            Self::Klaviyo(klaviyo) => vec![("private_key", &mut klaviyo.private_key)],
            Self::Twilio(twilio) => vec![("token", &mut twilio.token)],
            Self::ApiKey(login) => vec![("key", &mut login.key)],
            Self::Basic(login) => vec![("password", &mut login.password)],
            Self::Oauth2(OauthConnection { client_secret, refresh_token, .. })
            | Self::SmtpOauth2(OauthSmtpConnection { client_secret, refresh_token, .. }) => {
                vec![("client_secret", client_secret), ("refresh_token", refresh_token)]
            }
        }
    }

    pub fn kind(&self) -> &'static str {
        self.into()
    }

    pub fn sends_mail(&self) -> bool {
        matches!(self, Self::Smtp(_) | Self::SmtpOauth2(_))
    }

    /// Mail and file servers turn away more connections than a few.
    pub fn usual_at_once(&self) -> Option<u32> {
        (self.sends_mail() || matches!(self, Self::Sftp(_) | Self::Ftp(_))).then_some(3)
    }

    pub fn oauth(&self) -> Option<OauthConnection> {
        match self {
            Self::Oauth2(login) => Some(login.clone()),
            Self::SmtpOauth2(mail) => Some(mail.login()),
            _ => None,
        }
    }

    /// Where its secrets are sent. Empty for a service at its own address.
    pub fn address(&self) -> String {
        match self {
            Self::Shopify(shop) => shop.api_url.clone().unwrap_or_else(|| shop.shop.clone()),
            Self::Smtp(smtp) => format!("smtp://{}", smtp.host),
            Self::Sftp(sftp) => format!("sftp://{}", sftp.host),
            Self::Ftp(ftp) => format!("ftp://{}", ftp.host),
            Self::S3(s3) => s3.endpoint.clone().unwrap_or_else(|| format!("s3://{}", s3.bucket)),
            Self::Folder(folder) => folder.path.clone(),
            Self::Secret(_) => String::new(),
            Self::Slack(ChatConnection { api_url, .. })
            | Self::Discord(ChatConnection { api_url, .. })
            | Self::GoogleSheets(SheetsConnection { api_url, .. })
            | Self::Klaviyo(KlaviyoConnection { api_url, .. })
            | Self::Twilio(TwilioConnection { api_url, .. }) => api_url.clone().unwrap_or_default(),
            Self::ApiKey(ApiKeyConnection { url, .. }) | Self::Basic(BasicConnection { url, .. }) => url.clone(),
            Self::Oauth2(login) => format!("{}, with tokens from {}", login.url, login.token_url),
            Self::SmtpOauth2(mail) => format!("smtp://{}, with tokens from {}", mail.host, mail.token_url),
        }
    }
}

#[wire]
pub struct Connection {
    pub name: String,
    /// The settings, with every secret null.
    #[serde(flatten)]
    pub settings: ConnectionSettings,
    /// The fields for which a secret is stored.
    pub stored_secrets: Vec<String>,
    /// Set when its secrets cannot be read with the engine's key.
    pub problem: Option<String>,
    pub updated_at: DateTime<Utc>,
}

/// A kind of connection, as the window draws it.
#[wire]
pub struct ConnectionForm {
    /// The `kind` of its settings.
    pub kind: String,
    pub label: String,
    /// The shapes of its icon, as SVG.
    pub icon: String,
    /// The first tells a saved connection from others of its kind.
    pub fields: Vec<FormField>,
    /// The heading that it is listed under.
    #[serde(default)]
    pub group: String,
    /// How to get its login, step by step.
    #[serde(default)]
    pub guide: Vec<String>,
    /// Whether a person can sign in through a browser, once it has an `authorize_url`.
    #[serde(default)]
    pub signs_in: bool,
}

/// What needs a connection.
#[wire(Default)]
pub struct ConnectionUses {
    /// By their latest published versions. Archived ones are left out.
    pub workflows: Vec<UsingWorkflow>,
    /// Whether failure alerts are sent through it.
    pub alerts: bool,
}

/// The result of "Test connection".
#[wire(Default)]
pub struct ConnectionTest {
    pub ok: bool,
    pub message: String,
    /// The fingerprint that an SFTP server showed, when it is not the pinned one.
    pub host_key: Option<String>,
    /// For a shop that has told which access scopes it grants.
    pub scopes: Option<crate::ScopeReport>,
    /// What fails the test of a shop that let Reprise in, apart from its scopes. The message has them too.
    pub problems: Vec<String>,
    /// Likewise, what fails nothing.
    pub warnings: Vec<String>,
}
