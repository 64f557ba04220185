//! Signing in through a browser. What the end of it needs travels sealed in the `state`, so any engine can finish it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reprise_steps::auth::oauth;
use reprise_steps::net::web_address;
use serde::{Deserialize, Serialize};

use super::SavedConnections;
use crate::base::sign_in_id;
use crate::prelude::*;

const PATH: &str = "/oauth/callback";
const SEALED_AS: &str = "a sign-in";
const LIFE: TimeDelta = TimeDelta::minutes(15);

#[derive(Serialize, Deserialize)]
struct Begun {
    connection: String,
    /// When the connection was last saved. A sign-in saves it, so a state works once, and only for these settings.
    saved_at: DateTime<Utc>,
    ends_at: DateTime<Utc>,
    redirect: String,
    proof: Secret,
}

impl SavedConnections {
    pub async fn begin_sign_in(&self, name: &str, begin: &BeginSignIn) -> Result<SignIn> {
        let ((saved, login), engine) = (self.login_of(name)?, begin.engine_url.trim().trim_end_matches('/'));
        let redirect = web_address(&format!("{engine}{PATH}")).map_err(Error::Invalid)?;
        let url = oauth::sign_in_address(&login, &redirect, |proof| {
            let (saved_at, ends_at) = (saved.updated_at, self.clock.now() + LIFE);
            let begun = Begun { connection: name.to_owned(), saved_at, ends_at, redirect: redirect.to_string(), proof };
            Ok::<_, Error>(
                URL_SAFE_NO_PAD.encode(self.vault.sealer.seal(SEALED_AS, json!(begun).to_string().as_bytes())?),
            )
        })?;
        self.actor.audit(format!("Began to sign in for the connection “{name}”"), crate::base::About::Nothing).await;
        Ok(SignIn { url: url.into(), redirect_url: redirect.into() })
    }

    /// `code` is what the browser came back with, or else why it has none. Returns the connection's name.
    pub async fn finish_sign_in(&self, state: &str, code: Result<&str, String>) -> Result<String> {
        let sealed = URL_SAFE_NO_PAD.decode(state).ok().and_then(|sealed| self.vault.sealer.unseal(SEALED_AS, &sealed));
        let begun = sealed.and_then(|plain| serde_json::from_slice::<Begun>(&plain).ok());
        let over =
            || Error::Conflict("This sign-in is over. If it is still needed, begin it again in Reprise.".to_owned());
        let begun = begun.filter(|begun| self.clock.now() < begun.ends_at).ok_or_else(over)?;
        self.vault.catch_up().await?;
        let unchanged = || {
            self.login_of(&begun.connection)
                .ok()
                .filter(|(saved, _)| saved.updated_at == begun.saved_at)
                .ok_or_else(over)
        };
        let (_, login) = unchanged()?;
        let code = code
            .map_err(|why| Error::Conflict(words::sentence(&format!("The other side did not sign you in: {why}"))))?;
        let redirect = web_address(&begun.redirect).map_err(Error::Invalid)?;
        let token = oauth::finish_sign_in(&self.world, &login, redirect, code, &begun.proof).await;
        let token = token
            .map_err(|failure| Failure { message: self.vault.unlocked().mask.line(&failure.message), ..failure })?;

        let _changing = self.vault.changing.lock().await;
        let mut settings = unchanged()?.0.settings;
        if let Some((_, kept)) = settings.secrets_mut().into_iter().find(|(field, _)| *field == "refresh_token") {
            *kept = Some(token);
        }
        let name = &begun.connection;
        Ok(self.save(name, settings, format!("Signed in for the connection “{name}”")).await?.name)
    }

    fn login_of(&self, name: &str) -> Result<(Connection, OauthConnection)> {
        let saved = self.vault.connections().into_iter().find(|saved| saved.name == name);
        let saved = saved.ok_or_else(|| Error::no_such("connection", name))?;
        let login = self.vault.unlocked().connections.get(name)?.oauth();
        Ok((
            saved,
            login.ok_or_else(|| Error::Invalid(format!("“{name}” is not a connection that anyone signs in to.")))?,
        ))
    }

    pub(super) fn sign_in_of(&self, name: &str) -> Option<Uuid> {
        Some(sign_in_id(&self.login_of(name).ok()?.1.refresh_token?))
    }

    /// The tokens that replaced a sign-in's first are secrets too, and go when it does.
    pub(super) async fn forget_if_unused(&self, sign_in: Option<Uuid>) -> Result<()> {
        match sign_in.filter(|_| self.vault.connections().iter().all(|it| self.sign_in_of(&it.name) != sign_in)) {
            Some(unused) => Ok(self.ledger.forget_sign_in(unused).await?),
            None => Ok(()),
        }
    }
}
