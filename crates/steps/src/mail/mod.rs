//! Mail over SMTP, and the connection to a mail server.

mod account;
mod address;
mod conversation;
mod reply;
mod table;

pub use account::Account;
pub use address::{mailbox, mailboxes};
pub use conversation::Conversation;
pub use table::Table;

use crate::auth::{Token, oauth};
use crate::net::login::{certificate, host, oauth_fields, password, port, security, username};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::net::trust;
use crate::prelude::*;
use crate::{ConnectionGroup, ConnectionKind, FieldError, World};

impl ConnectionKind for SmtpConnection {
    type Settings = Self;
    const NAME: &str = "smtp";
    const LABEL: &str = "Mail server (SMTP)";
    const ICON: &str = icons::LuMail.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Email;

    fn form() -> Vec<FormField> {
        vec![host(), port().required().initial(587), security(), from(), username(), password(), certificate()]
    }

    fn check(smtp: &mut Self) -> Result<(), FieldError> {
        socket::check_address(&mut smtp.host, Some(smtp.port))?;
        mailbox(&smtp.from).map_err(|message| FieldError::new("from", message))?;
        socket::tidy(&mut smtp.username);
        match (&smtp.username, &smtp.password) {
            (Some(_), None) => Err(FieldError::new("password", "a username needs its password")),
            (None, Some(_)) => Err(FieldError::new("username", "a password needs its username")),
            _ => trust::check_certificate(&mut smtp.certificate),
        }
    }

    async fn test(_: &World, smtp: &Self) -> ConnectionTest {
        socket::verdict(try_login(smtp, None).await)
    }
}

impl ConnectionKind for OauthSmtpConnection {
    type Settings = Self;
    const NAME: &str = "smtp_oauth2";
    const LABEL: &str = "Mail with sign-in (Microsoft 365)";
    const ICON: &str = icons::LuMailCheck.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Email;
    const GUIDE: &[&str] = &[
        "In the Microsoft Entra admin center, open App registrations and register an app. Give it the redirect address shown here, for the platform Web.",
        "Copy its application id to Client id. Under Certificates & secrets, make a secret and copy its value.",
        "In both addresses below, put your directory's id in the place of “organizations”.",
        "In the Microsoft 365 admin center, switch “Authenticated SMTP” on for the mailbox. Then press “Save and sign in”.",
    ];

    fn form() -> Vec<FormField> {
        const MICROSOFT: &str = "https://login.microsoftonline.com/organizations/oauth2/v2.0";
        let for_microsoft = |field: FormField| match field.name.as_str() {
            "token_url" => field.initial(format!("{MICROSOFT}/token")),
            "authorize_url" => field.initial(format!("{MICROSOFT}/authorize")),
            "scopes" => field.initial("offline_access https://outlook.office.com/SMTP.Send"),
            _ => field,
        };
        let server = [host().initial("smtp.office365.com"), port().required().initial(587), security(), from()];
        let mailbox = username().required().hint("The mailbox's address.");
        server.into_iter().chain([mailbox]).chain(oauth_fields().map(for_microsoft)).chain([certificate()]).collect()
    }

    fn check(mail: &mut Self) -> Result<(), FieldError> {
        socket::check_address(&mut mail.host, Some(mail.port))?;
        mailbox(&mail.from).map_err(|message| FieldError::new("from", message))?;
        mail.username = mail.username.trim().to_owned();
        if mail.username.is_empty() {
            return Err(FieldError::new("username", "it is empty"));
        }
        let mut login = mail.login();
        oauth::check(&mut login)?;
        OauthConnection {
            token_url: mail.token_url,
            authorize_url: mail.authorize_url,
            client_id: mail.client_id,
            client_secret: mail.client_secret,
            scopes: mail.scopes,
            refresh_token: mail.refresh_token,
            ..
        } = login;
        trust::check_certificate(&mut mail.certificate)
    }

    async fn test(world: &World, mail: &Self) -> ConnectionTest {
        let tested = async { try_login(&mail.server(), Some(&oauth::new_token(world, &mail.login()).await?)).await };
        socket::verdict(tested.await)
    }
}

fn from() -> FormField {
    field("from", "Send as", Control::Text).required().placeholder("shop@example.com")
}

async fn try_login(smtp: &SmtpConnection, token: Option<&Token>) -> Result<String, Failure> {
    Conversation::open(smtp, token, TEST_TIMEOUT, &mut None).await?.leave();
    Ok(match &smtp.username {
        Some(username) => format!("Logged in to {} as {username}. No email was sent", smtp.host),
        None => format!("Reached {}, without a login. No email was sent", smtp.host),
    })
}
