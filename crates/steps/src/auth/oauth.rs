//! OAuth 2: by a client's own credentials, or by signing in and then by refresh tokens.

use futures::future::BoxFuture;
use oauth2::basic::{BasicClient, BasicRequestTokenError, BasicTokenResponse};
use oauth2::{
    AsyncHttpClient, AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet,
    EndpointSet, HttpRequest, HttpResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken,
    RequestTokenError, Scope, TokenResponse, TokenUrl,
};
use url::Url;

use super::{Granted, Token, Tokens};
use crate::net::{self, Http, Reach, Request, socket};
use crate::prelude::*;
use crate::{FieldError, InField, Ledger, MASK, World};

/// Well within [`Ledger::LONGEST_RENEWAL`].
const TIMEOUT: Duration = Duration::from_secs(20);
/// For a token that does not say. One that ends sooner is refused, and then replaced.
const USUAL_LIFE: Duration = Duration::from_secs(3600);
const BETWEEN_TRIES_TO_STORE: Duration = Duration::from_secs(1);

type Client = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

pub(crate) fn check(login: &mut OauthConnection) -> Result<(), FieldError> {
    [&mut login.authorize_url, &mut login.scopes].into_iter().for_each(socket::tidy);
    [&mut login.client_secret, &mut login.refresh_token].into_iter().for_each(socket::tidy_secret);
    for (field, address) in [("token_url", Some(&mut login.token_url)), ("authorize_url", login.authorize_url.as_mut())]
    {
        if let Some(address) = address {
            *address = net::web_address(address).map_err(|message| FieldError::new(field, message))?.into();
        }
    }
    login.client_id = login.client_id.trim().to_owned();
    match (&login.client_secret, &login.authorize_url, &login.refresh_token) {
        _ if login.client_id.is_empty() => Err(FieldError::new("client_id", "it is empty")),
        (None, None, None) => Err(FieldError::new("client_secret", "it is needed, unless a person signs in")),
        _ => Ok(()),
    }
}

pub async fn token(world: &World, login: &OauthConnection) -> Result<Token, Failure> {
    token_among(&world.shared(), world, login).await
}

/// For a test of the login, which no token from before may pass.
pub async fn new_token(world: &World, login: &OauthConnection) -> Result<Token, Failure> {
    token_among(&Arc::default(), world, login).await
}

async fn token_among(tokens: &Arc<Tokens>, world: &World, login: &OauthConnection) -> Result<Token, Failure> {
    if login.authorize_url.is_some() && login.refresh_token.is_none() {
        return Err(Failure::permanent(
            "Nobody has signed in yet. Open this connection under Connections, and sign in.",
        ));
    }
    let [secret, first] = [&login.client_secret, &login.refresh_token].map(|it| it.as_ref().map_or("", Secret::expose));
    let parts = [&login.token_url, &login.client_id, secret, login.scopes.as_deref().unwrap_or_default(), first];
    let giver = net::destination(&net::web_address(&login.token_url).in_field("token_url")?);
    let fetch = async {
        let answer = match login.refresh_token.clone() {
            // Once it is asked for, a new refresh token has to be stored, even if the try that wanted it is dropped.
            Some(first) => tokio::spawn(renew(world.http.clone(), world.ledger.clone(), login.clone(), first))
                .await
                .map_err(|_| Failure::not_executed("Reprise was shut down"))??,
            None => {
                let (client, send) = (client(login)?, Sender(world.http.clone()));
                read(client.exchange_client_credentials().add_scopes(scopes(login)).request_async(&send).await)?
            }
        };
        Ok(Granted { text: answer.access_token().secret().clone(), life: answer.expires_in().unwrap_or(USUAL_LIFE) })
    };
    tokens.get(&parts, &giver, <dyn Ledger>::LONGEST_RENEWAL + TIMEOUT, fetch).await
}

async fn renew(
    http: Arc<Http>,
    ledger: Arc<dyn Ledger>,
    login: OauthConnection,
    first: Secret,
) -> Result<BasicTokenResponse, Failure> {
    let (client, send) = (client(&login)?, Sender(http));
    let current = RefreshToken::new(ledger.begin_renewal(&first).await?.expose().to_owned());
    let answer = read(client.exchange_refresh_token(&current).request_async(&send).await);
    let next = answer.as_ref().ok().and_then(TokenResponse::refresh_token).map(|next| Secret::new(next.secret()));
    while let Err(failure) = ledger.end_renewal(&first, next.as_ref()).await {
        if next.is_none() || failure.class == Class::Permanent {
            return Err(failure);
        }
        tokio::time::sleep(BETWEEN_TRIES_TO_STORE).await;
    }
    answer.map_err(|failure| {
        let message = failure.message.replace(current.secret(), MASK);
        match message.contains("invalid_grant") {
            true => Failure::permanent(format!("the sign-in has ended ({message}). Sign in again under Connections")),
            false => Failure { message, ..failure },
        }
    })
}

/// Where a person signs in. `state` is given the proof that `finish_sign_in` will need.
pub fn sign_in_address<E: From<Failure>>(
    login: &OauthConnection,
    redirect: &Url,
    state: impl FnOnce(Secret) -> Result<String, E>,
) -> Result<Url, E> {
    let address =
        login.authorize_url.as_deref().ok_or_else(|| Failure::permanent("It has no address to sign in at."))?;
    let address = AuthUrl::from_url(net::web_address(address).in_field("authorize_url")?);
    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    let state = state(Secret::new(verifier.secret()))?;
    let client = client(login)?.set_auth_uri(address).set_redirect_uri(RedirectUrl::from_url(redirect.clone()));
    Ok(client.authorize_url(|| CsrfToken::new(state)).add_scopes(scopes(login)).set_pkce_challenge(challenge).url().0)
}

/// Trades the code that the browser came back with for a refresh token.
pub async fn finish_sign_in(
    world: &World,
    login: &OauthConnection,
    redirect: Url,
    code: &str,
    proof: &Secret,
) -> Result<Secret, Failure> {
    let (client, send) = (client(login)?.set_redirect_uri(RedirectUrl::from_url(redirect)), Sender(world.http.clone()));
    let exchange = client.exchange_code(AuthorizationCode::new(code.to_owned()));
    let answer =
        read(exchange.set_pkce_verifier(PkceCodeVerifier::new(proof.expose().to_owned())).request_async(&send).await)?;
    answer.refresh_token().map(|token| Secret::new(token.secret())).ok_or_else(|| {
        Failure::permanent(
            "No refresh token came with the sign-in, so it would soon end. Most systems give one for the scope \
             offline_access; Google wants ?access_type=offline&prompt=consent after the sign-in address.",
        )
    })
}

fn client(login: &OauthConnection) -> Result<Client, Failure> {
    let address = TokenUrl::from_url(net::web_address(&login.token_url).in_field("token_url")?);
    let way = if login.secret_in_form == Some(true) { AuthType::RequestBody } else { AuthType::BasicAuth };
    let client = BasicClient::new(ClientId::new(login.client_id.clone())).set_token_uri(address).set_auth_type(way);
    Ok(match &login.client_secret {
        Some(secret) => client.set_client_secret(ClientSecret::new(secret.expose().to_owned())),
        None => client,
    })
}

fn scopes(login: &OauthConnection) -> Vec<Scope> {
    login.scopes.iter().flat_map(|scopes| scopes.split_whitespace()).map(|scope| Scope::new(scope.to_owned())).collect()
}

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
struct Refused(Failure);

/// The library's requests go the way of all others, and so have their classes.
struct Sender(Arc<Http>);

impl<'c> AsyncHttpClient<'c> for Sender {
    type Error = Refused;
    type Future = BoxFuture<'c, Result<HttpResponse, Refused>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(send(&self.0, request))
    }
}

async fn send(http: &Http, request: HttpRequest) -> Result<HttpResponse, Refused> {
    let (head, body) = request.into_parts();
    let url = net::web_address(&head.uri.to_string()).in_field("token_url").map_err(Refused)?;
    let request = Request { method: head.method, url, headers: head.headers, body: Some(body.into()) };
    let mut answer = http.send(&request, Reach::SavedConnection, TIMEOUT).await.map_err(Refused)?;
    let text = answer.read(limits::MEGABYTE).await.map_err(Refused)?;
    let json: Value = serde_json::from_str(&text).unwrap_or_default();
    // Some servers refuse under a 200.
    if answer.status().is_success() && json["error"].is_null() {
        return Ok(HttpResponse::new(by_the_standard(json).to_string().into()));
    }
    Err(Refused(with_reason(answer.failure(&text), &json)))
}

/// The library holds an answer to the letter, and many servers leave the type out or quote the lifetime.
fn by_the_standard(answer: Value) -> Value {
    let life = spelling::whole_number::<u32>(&reprise_template::text_of(&answer["expires_in"])).ok();
    json!({ "access_token": answer["access_token"], "refresh_token": answer["refresh_token"].as_str().filter(|it| !it.is_empty()), "token_type": "bearer", "expires_in": life })
}

/// A token server's refusal, with the words that it has beside its code.
pub fn with_reason(refusal: Failure, answer: &Value) -> Failure {
    match answer["error_description"].as_str() {
        Some(reason) => {
            Failure { message: format!("{}, {}", refusal.message, reason.trim_end_matches('.')), ..refusal }
        }
        None => refusal,
    }
}

fn read(answer: Result<BasicTokenResponse, BasicRequestTokenError<Refused>>) -> Result<BasicTokenResponse, Failure> {
    answer.map_err(|error| match error {
        RequestTokenError::Request(Refused(failure)) => failure,
        // The reader's own words could quote a token.
        RequestTokenError::Parse(error, _) => Failure::permanent(format!(
            "its answer is not a token as OAuth 2 describes one (at “{}”). Check the token address",
            error.path()
        )),
        other => Failure::permanent(other.to_string()),
    })
}
