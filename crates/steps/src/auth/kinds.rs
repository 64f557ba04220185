//! The kinds of connection that give an HTTP step its login.

use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};

use super::{Token, WebLogin, base_address, oauth};
use crate::net::login::{oauth_fields, password, username};
use crate::net::socket::{self, TEST_TIMEOUT};
use crate::net::{self, Reach, Request};
use crate::prelude::*;
use crate::{ConnectionGroup, ConnectionKind, FieldError, InField, World};

impl ConnectionKind for ApiKeyConnection {
    type Settings = Self;
    const NAME: &str = "api_key";
    const LABEL: &str = "API key";
    const ICON: &str = icons::LuGlobe.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Systems;
    const GUIDE: &[&str] = &[
        "Make a key in the other system. It is usually under Settings, then API or Integrations.",
        "Its manual gives the address that all its calls begin with, and the header for the key.",
    ];

    fn form() -> Vec<FormField> {
        vec![
            address(),
            field("key", "Key", Control::Text).secret().required(),
            field("header", "Header", Control::Text)
                .placeholder("Authorization")
                .hint("Another common one is X-API-Key."),
            field("prefix", "Word before the key", Control::Text)
                .rare()
                .hint("In Authorization it is Bearer, unless you give another."),
        ]
    }

    fn check(login: &mut Self) -> Result<(), FieldError> {
        base_address("url", &mut login.url)?;
        [&mut login.header, &mut login.prefix].into_iter().for_each(socket::tidy);
        if let Some(name) = login.header.as_deref().filter(|&name| HeaderName::try_from(name).is_err()) {
            return Err(FieldError::new("header", format!("“{name}” is not a header's name")));
        }
        socket::tidy_secret(&mut login.key);
        let key = login.key.as_ref().ok_or_else(|| FieldError::new("key", "it is empty"))?;
        HeaderValue::try_from(key.expose()).map(drop).map_err(|_| FieldError::new("key", "it holds a line break"))
    }

    async fn test(world: &World, login: &Self) -> ConnectionTest {
        socket::verdict(knock(world, ConnectionSettings::ApiKey(login.clone()), &login.url, None).await)
    }
}

impl ConnectionKind for BasicConnection {
    type Settings = Self;
    const NAME: &str = "basic";
    const LABEL: &str = "User name and password (HTTP Basic)";
    const ICON: &str = icons::LuUserLock.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Systems;
    const GUIDE: &[&str] = &[
        "Ask the other system for a login that is for Reprise alone.",
        "If it wants a key as the user name and no password, put the key in Password and leave User name empty.",
    ];

    fn form() -> Vec<FormField> {
        vec![address(), username(), password().required()]
    }

    fn check(login: &mut Self) -> Result<(), FieldError> {
        base_address("url", &mut login.url)?;
        login.username = login.username.trim().to_owned();
        match login.username.as_str() {
            _ if login.password.is_none() => Err(FieldError::new("password", "it is empty")),
            name if name.contains(':') => Err(FieldError::new("username", "it cannot hold a colon")),
            _ => Ok(()),
        }
    }

    async fn test(world: &World, login: &Self) -> ConnectionTest {
        socket::verdict(knock(world, ConnectionSettings::Basic(login.clone()), &login.url, None).await)
    }
}

impl ConnectionKind for OauthConnection {
    type Settings = Self;
    const NAME: &str = "oauth2";
    const LABEL: &str = "OAuth 2";
    const ICON: &str = icons::LuLogIn.data;
    const GROUP: ConnectionGroup = ConnectionGroup::Systems;
    const GUIDE: &[&str] = &[
        "Register an app with the other system, and copy its client id and secret here.",
        "Its manual gives the token address and the scopes.",
        "If a person has to sign in, also give the sign-in address. Enter the redirect address that then shows in the app, and press “Save and sign in”.",
    ];

    fn form() -> Vec<FormField> {
        [address()].into_iter().chain(oauth_fields()).collect()
    }

    fn check(login: &mut Self) -> Result<(), FieldError> {
        base_address("url", &mut login.url)?;
        oauth::check(login)
    }

    async fn test(world: &World, login: &Self) -> ConnectionTest {
        let tested = async {
            let token = oauth::new_token(world, login).await?;
            let reached = knock(world, ConnectionSettings::Oauth2(login.clone()), &login.url, Some(token)).await?;
            Ok(format!("An access token was granted. {reached}"))
        };
        socket::verdict(tested.await)
    }
}

fn address() -> FormField {
    let address = field("url", "Address", Control::Text).required().address().placeholder("https://api.example.com/v1");
    address.hint("The login is sent only to addresses that begin like this.")
}

/// Asks with a HEAD, which cannot write. Few systems have anything at their bare address, so few answers prove much.
async fn knock(
    world: &World,
    settings: ConnectionSettings,
    url: &str,
    token: Option<Token>,
) -> Result<String, Failure> {
    let login = WebLogin::of(&settings).in_field("url")?;
    let request = Request {
        method: Method::HEAD,
        url: login.resolve(url).in_field("url")?,
        headers: HeaderMap::new(),
        body: None,
    };
    let token = match token {
        Some(token) => token,
        None => login.token(world).await?,
    };
    let answer = world.http.send(&login.sign(&request, &token)?, Reach::SavedConnection, TEST_TIMEOUT).await?;
    let (host, status) = (net::destination(&request.url), answer.status());
    match status {
        StatusCode::UNAUTHORIZED => Err(Failure::permanent(format!("{host} refused the login: {status}"))),
        _ if status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED => Err(answer.failure("")),
        _ if status.is_success() => Ok(format!("{host} answered {status} to a request with this login")),
        _ => Ok(format!("{host} was reached. It answered {status}, which does not show whether the login is right")),
    }
}
