//! The login of a connection for HTTP steps, and the address beyond which it never goes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::AUTHORIZATION;
use http::{HeaderName, HeaderValue};
use url::Url;

use super::{Token, oauth};
use crate::net::{self, Request};
use crate::prelude::*;
use crate::{FieldError, InField, World};

pub struct WebLogin {
    address: Url,
    header: HeaderName,
    /// What stands before the token in the header.
    prefix: String,
    proof: Proof,
}

enum Proof {
    Saved(Secret),
    Granted(Box<OauthConnection>),
}

impl WebLogin {
    pub const KINDS: [&str; 3] = ["api_key", "basic", "oauth2"];

    pub fn of(settings: &ConnectionSettings) -> Result<Self, String> {
        let saved = |secret: &Option<Secret>| secret.as_ref().map_or("", Secret::expose).to_owned();
        let (url, header, prefix, proof) = match settings {
            ConnectionSettings::ApiKey(login) => {
                let header = login.header.as_deref().map_or(Ok(AUTHORIZATION), HeaderName::try_from);
                let (header, key) = (header.map_err(|error| error.to_string())?, saved(&login.key));
                // A key is often pasted with its word.
                let usual = if header == AUTHORIZATION && !key.contains(' ') { "Bearer" } else { "" };
                (&login.url, header, login.prefix.as_deref().unwrap_or(usual), Proof::Saved(Secret::new(key)))
            }
            ConnectionSettings::Basic(login) => {
                let password = saved(&login.password);
                let both =
                    if login.username.is_empty() { basic(&password, "") } else { basic(&login.username, &password) };
                (&login.url, AUTHORIZATION, "Basic", Proof::Saved(Secret::new(both)))
            }
            ConnectionSettings::Oauth2(login) => {
                (&login.url, AUTHORIZATION, "Bearer", Proof::Granted(login.clone().into()))
            }
            _ => return Err("it is not a key, a password or an OAuth login for HTTP".to_owned()),
        };
        Ok(Self { address: net::web_address(url)?, header, prefix: prefix.to_owned(), proof })
    }

    /// A step's address, which may be just what follows the connection's.
    pub fn resolve(&self, typed: &str) -> Result<Url, String> {
        let (own, typed) = (self.address.as_str().trim_end_matches('/'), typed.trim());
        let url = net::web_address(&if typed.starts_with('/') { format!("{own}{typed}") } else { typed.to_owned() })?;
        if self.covers(&url) {
            Ok(url)
        } else {
            Err(format!("its connection's login goes only to {own}, and not to {url}"))
        }
    }

    pub fn covers(&self, url: &Url) -> bool {
        let below = url.path().strip_prefix(self.address.path().trim_end_matches('/'));
        url.origin() == self.address.origin() && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub async fn token(&self, world: &World) -> Result<Token, Failure> {
        match &self.proof {
            Proof::Saved(secret) => Ok(Token::fixed(secret.expose())),
            Proof::Granted(login) => oauth::token(world, login).await,
        }
    }

    pub fn sign(&self, request: &Request, token: &Token) -> Result<Request, Failure> {
        let value = HeaderValue::try_from(format!("{} {}", self.prefix, token.text).trim());
        let mut signed = request.clone();
        signed.headers.insert(self.header.clone(), value.in_field("connection")?);
        Ok(signed)
    }
}

/// A user name and a password, as they follow the word Basic.
pub fn basic(username: &str, password: &str) -> String {
    STANDARD.encode(format!("{username}:{password}"))
}

/// Tidies an address that others are put after, and refuses one that holds more than that.
pub fn base_address(field: &str, typed: &mut String) -> Result<(), FieldError> {
    let url = net::web_address(typed).map_err(|message| FieldError::new(field, message))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err(FieldError::new(field, "give just the address, without a login or anything after a ? or #"));
    }
    url.as_str().trim_end_matches('/').clone_into(typed);
    Ok(())
}
