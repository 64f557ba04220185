//! The stand-in for Google Sheets and its token server. It checks a login's signature, and takes 60 reads and 60
//! writes a minute.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::routing::{any, get, post};
use axum::{Form, Json, Router};
use indexmap::IndexMap;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use rcgen::{KeyPair, PKCS_RSA_SHA256, RsaKeySize};
use reprise_model::{ConnectionSettings, Secret, SheetsConnection};

use super::grid::{Area, Grid};
use crate::prelude::*;

const ACCOUNT: &str = "reprise@practice.example";
const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets";
const A_MINUTE: u32 = 60;

type Refusal = (StatusCode, Json<Value>);
type Answer = Result<Json<Value>, Refusal>;

#[derive(Clone)]
pub struct Sheets(Arc<Mutex<Workbook>>);

struct Workbook {
    key: &'static KeyPair,
    token_url: String,
    tokens: Vec<String>,
    tabs: IndexMap<String, Grid>,
    now: Box<dyn Fn() -> DateTime<Utc> + Send>,
    /// By the minute, and by whether they write.
    requests: HashMap<(i64, bool), u32>,
}

impl Sheets {
    pub const SPREADSHEET: &str = "practice-spreadsheet";
    /// It exists, and is not shared with the account.
    pub const UNSHARED: &str = "unshared-spreadsheet";
    pub const TAB: &str = "Orders";

    /// Its minutes go by `now`.
    pub fn new(now: impl Fn() -> DateTime<Utc> + Send + 'static) -> anyhow::Result<Self> {
        static KEY: LazyLock<Result<KeyPair, rcgen::Error>> =
            LazyLock::new(|| KeyPair::generate_rsa_for(&PKCS_RSA_SHA256, RsaKeySize::_2048));
        let key =
            KEY.as_ref().map_err(|error| anyhow::anyhow!("The practice sheet's key could not be made: {error}"))?;
        let (token_url, tokens, tabs, requests) = Default::default();
        let sheets =
            Self(Arc::new(Mutex::new(Workbook { key, token_url, tokens, tabs, now: Box::new(now), requests })));
        sheets.set_tab(Self::TAB, vec![["Order", "Customer", "Total", "Status"].map(Value::from).into()]);
        Ok(sheets)
    }

    /// For when both its routers are served at this address.
    pub fn connection(&self, url: &str) -> ConnectionSettings {
        let mut book = self.0.lock();
        book.token_url = format!("{url}/token");
        let file = json!({
            "type": "service_account", "client_email": ACCOUNT, "private_key": book.key.serialize_pem(), "token_uri": book.token_url,
        });
        let (key_file, api_url) = (Some(Secret::new(file.to_string())), Some(url.to_owned()));
        ConnectionSettings::GoogleSheets(SheetsConnection { key_file, api_url, account: None })
    }

    pub fn router(self) -> Router {
        let api = Router::new().route("/v4/spreadsheets/{id}", get(describe));
        api.route("/v4/spreadsheets/{id}/values/{range}", any(values)).with_state(self)
    }

    pub fn token_router(self) -> Router {
        Router::new().route("/token", post(grant)).with_state(self)
    }

    pub fn set_tab(&self, name: &str, rows: Vec<Vec<Value>>) {
        self.0.lock().tabs.insert(name.to_owned(), Grid(rows));
    }

    pub fn rows(&self, tab: &str) -> Vec<Vec<Value>> {
        self.0.lock().tabs.get(tab).map(|grid| grid.0.clone()).unwrap_or_default()
    }

    pub fn revoke_tokens(&self) {
        self.0.lock().tokens.clear();
    }

    /// How many requests were over the quota.
    pub fn refused(&self) -> u32 {
        self.0.lock().requests.values().map(|count| count.saturating_sub(A_MINUTE)).sum()
    }
}

fn refusal(status: StatusCode, message: &str) -> Refusal {
    (status, Json(json!({ "error": { "code": status.as_u16(), "message": message } })))
}

async fn grant(State(sheets): State<Sheets>, Form(form): Form<HashMap<String, String>>) -> Answer {
    let (mut book, mut rules) = (sheets.0.lock(), Validation::new(Algorithm::RS256));
    rules.set_audience(&[&book.token_url]);
    rules.set_issuer(&[ACCOUNT]);
    let key = DecodingKey::from_rsa_pem(book.key.public_key_pem().as_bytes()).ok();
    let assertion = form
        .get("assertion")
        .filter(|_| form.get("grant_type").is_some_and(|it| it == "urn:ietf:params:oauth:grant-type:jwt-bearer"));
    let claims =
        key.zip(assertion).and_then(|(key, assertion)| jsonwebtoken::decode::<Value>(assertion, &key, &rules).ok());
    let life = |claims: &Value| Some(claims["exp"].as_i64()? - claims["iat"].as_i64()?);
    if !claims.is_some_and(|it| it.claims["scope"] == SCOPE && life(&it.claims).is_some_and(|life| life <= 3600)) {
        return Err((
            StatusCode::BAD_REQUEST,
            Json(json!({ "error": "invalid_grant", "error_description": "Invalid JWT Signature." })),
        ));
    }
    book.tokens.push(format!("practice-{}", Uuid::new_v4()));
    Ok(Json(json!({ "access_token": book.tokens.last(), "expires_in": 3599, "token_type": "Bearer" })))
}

impl Workbook {
    fn admit(&mut self, headers: &HeaderMap, spreadsheet: &str, writes: bool) -> Result<(), Refusal> {
        if !self
            .tokens
            .iter()
            .any(|token| headers.get("authorization").is_some_and(|it| *it == format!("Bearer {token}")))
        {
            return Err(refusal(StatusCode::UNAUTHORIZED, "Request had invalid authentication credentials."));
        }
        let count = self.requests.entry(((self.now)().timestamp() / 60, writes)).or_default();
        *count += 1;
        match spreadsheet {
            _ if *count > A_MINUTE => Err(refusal(StatusCode::TOO_MANY_REQUESTS, "Quota exceeded.")),
            Sheets::SPREADSHEET => Ok(()),
            Sheets::UNSHARED => Err(refusal(StatusCode::FORBIDDEN, "The caller does not have permission")),
            _ => Err(refusal(StatusCode::NOT_FOUND, "Requested entity was not found.")),
        }
    }
}

async fn describe(State(sheets): State<Sheets>, Path(id): Path<String>, headers: HeaderMap) -> Answer {
    let mut book = sheets.0.lock();
    book.admit(&headers, &id, false)?;
    Ok(Json(
        json!({ "sheets": Vec::from_iter(book.tabs.keys().map(|title| json!({ "properties": { "title": title } }))) }),
    ))
}

async fn values(
    State(sheets): State<Sheets>,
    Path((id, range)): Path<(String, String)>,
    Query(query): Query<HashMap<String, String>>,
    method: Method,
    headers: HeaderMap,
    body: Bytes,
) -> Answer {
    let (mut book, bad) = (sheets.0.lock(), |message: &str| refusal(StatusCode::BAD_REQUEST, message));
    book.admit(&headers, &id, method != Method::GET)?;
    let (range, appends) = range.strip_suffix(":append").map_or((&*range, false), |range| (range, true));
    let (title, grid, area) = (range.rsplit_once('!'))
        .and_then(|(title, cells)| {
            let name = title.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'");
            Some((title, book.tabs.get_mut(&name)?, Area::read(cells)?))
        })
        .ok_or_else(|| bad(&format!("Unable to parse range: {range}")))?;
    if method == Method::GET {
        let (rows, mut answer) = (grid.read(&area), json!({ "range": range, "majorDimension": "ROWS" }));
        if !rows.is_empty() {
            answer["values"] = rows.into();
        }
        return Ok(Json(answer));
    }
    let body: Value = serde_json::from_slice(&body).map_err(|_| bad("Invalid JSON payload received."))?;
    let cells = body["values"][0].as_array().filter(|cells| cells.iter().all(|it| !it.is_array() && !it.is_object()));
    let mut cells = cells.ok_or_else(|| bad("Invalid values."))?.clone();
    match query.get("valueInputOption").map(String::as_str) {
        Some("RAW") => {}
        Some("USER_ENTERED") => cells
            .iter_mut()
            .filter(|it| it.as_str().is_some_and(|it| it.starts_with('=')))
            .for_each(|it| *it = "#NAME?".into()),
        _ => return Err(bad("'valueInputOption' is required but not specified")),
    }
    let inserts = query.get("insertDataOption").is_some_and(|it| it == "INSERT_ROWS");
    let updated = |at: Result<String, _>| at.map(|at| json!({ "updatedRange": format!("{title}!{at}") })).map_err(bad);
    Ok(Json(match (method, appends) {
        (Method::POST, true) => json!({ "updates": updated(grid.append(&area, &cells, inserts))? }),
        (Method::PUT, false) => updated(grid.write(&area, &cells))?,
        _ => return Err(refusal(StatusCode::NOT_FOUND, "There is no such method.")),
    }))
}
