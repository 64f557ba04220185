//! A mail server, with either kind of login.

use super::Conversation;
use crate::auth::oauth;
use crate::prelude::*;
use crate::{Received, World};

pub struct Account {
    pub server: SmtpConnection,
    login: Option<OauthConnection>,
}

impl Account {
    pub const KINDS: [&str; 2] = ["smtp", "smtp_oauth2"];

    pub fn of(settings: &ConnectionSettings) -> Option<Self> {
        match settings {
            ConnectionSettings::Smtp(smtp) => Some(Self { server: smtp.clone(), login: None }),
            ConnectionSettings::SmtpOauth2(mail) => Some(Self { server: mail.server(), login: Some(mail.login()) }),
            _ => None,
        }
    }

    pub async fn open(
        &self,
        world: &World,
        timeout: Duration,
        received: &mut Received,
    ) -> Result<Conversation, Failure> {
        let token = match &self.login {
            Some(login) => Some(oauth::token(world, login).await?),
            None => None,
        };
        Conversation::open(&self.server, token.as_ref(), timeout, received).await
    }
}
