//! A real OAuth 2 authorisation server, `oidc-provider`, which rotates its refresh tokens.

use std::collections::BTreeMap;
use std::process::Stdio;

use reqwest::header::{COOKIE, LOCATION, SET_COOKIE};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/test-servers/authorization.js");

/// `/api` takes its access tokens, and counts each POST as an order.
pub struct AuthServer {
    pub url: String,
    http: reqwest::Client,
    _process: Child,
}

impl AuthServer {
    pub const CLIENT_SECRET: &str = "the client's secret: 100% +&";

    pub async fn start() -> Self {
        let mut node = Command::new("node");
        node.arg(SCRIPT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        let mut process = node.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = loop {
            let line =
                lines.next_line().await.unwrap().expect("the server did not start. Run `cargo xtask test` first");
            if let Some(url) = line.strip_prefix("listening at ") {
                break url.to_owned();
            }
        };
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_line().await {} });
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
        Self { url, http: http.build().unwrap(), _process: process }
    }

    /// The settings of a connection by client credentials.
    pub fn machine(&self) -> Value {
        json!({
            "kind": "oauth2", "url": format!("{}/api", self.url), "token_url": format!("{}/token", self.url),
            "client_id": "machine", "client_secret": Self::CLIENT_SECRET, "scopes": "orders",
        })
    }

    /// The same for one that a person signs in to.
    pub fn person(&self) -> Value {
        let mut settings = self.machine();
        settings["client_id"] = "person".into();
        settings["scopes"] = "openid orders offline_access".into();
        settings["authorize_url"] = format!("{}/auth?prompt=consent", self.url).into();
        settings
    }

    /// Plays a browser in which the person consents. Returns the address outside this server that it is sent back to.
    pub async fn consent(&self, address: &str) -> String {
        let (mut address, mut cookies) = (reqwest::Url::parse(address).unwrap(), BTreeMap::new());
        while address.origin().ascii_serialization() == self.url {
            let jar: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let answer = self.http.get(address.clone()).header(COOKIE, jar.join("; ")).send().await.unwrap();
            for cookie in answer.headers().get_all(SET_COOKIE) {
                let (name, value) = cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
                cookies.insert(name.to_owned(), value.to_owned());
            }
            let Some(next) = answer.headers().get(LOCATION) else { panic!("{address}: {:?}", answer.text().await) };
            address = address.join(next.to_str().unwrap()).unwrap();
        }
        address.into()
    }

    /// The same, and then goes there. Returns what the engine's page says.
    pub async fn sign_in(&self, address: &str) -> String {
        self.http.get(self.consent(address).await).send().await.unwrap().text().await.unwrap()
    }

    pub async fn accepts(&self, token: &str) -> bool {
        self.http.get(format!("{}/api", self.url)).bearer_auth(token).send().await.unwrap().status().is_success()
    }

    pub async fn end_tokens(&self) {
        self.control("end-tokens").await;
    }

    pub async fn end_sign_ins(&self) {
        self.control("end-sign-ins").await;
    }

    /// How many tokens it has granted and refused, and how many orders it has taken.
    pub async fn tally(&self) -> [u64; 3] {
        let tally = self.control("tally").await;
        ["grants", "refusals", "orders"].map(|name| tally[name].as_u64().unwrap())
    }

    async fn control(&self, what: &str) -> Value {
        self.http.post(format!("{}/control/{what}", self.url)).send().await.unwrap().json().await.unwrap()
    }
}
