//! A service account's login, and what Google's refusals mean.

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reprise_steps::auth::{Granted, Token, Tokens, oauth};

use crate::prelude::*;

const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets";
const TOKEN_LIFE: Duration = Duration::from_secs(3600);
/// Its quota is refilled each minute, and its refusal names no wait.
const QUOTA_PERIOD: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
pub(super) struct ServiceKey {
    pub client_email: String,
    private_key: String,
    token_uri: String,
}

impl ServiceKey {
    pub fn read(file: &str) -> Result<Self, String> {
        let key = Self::read_fields(file)?;
        key.assertion().map(|_| key)
    }

    /// The reader's own words could quote the key.
    fn read_fields(file: &str) -> Result<Self, String> {
        serde_json::from_str(file.trim_start_matches('\u{feff}')).map_err(|_| {
            "this is not the whole of a service account's JSON key, which has a client_email and a private_key"
                .to_owned()
        })
    }

    fn assertion(&self) -> Result<String, String> {
        let now = jsonwebtoken::get_current_timestamp();
        let claims = json!({ "iss": self.client_email, "scope": SCOPE, "aud": self.token_uri, "iat": now, "exp": now + TOKEN_LIFE.as_secs() });
        let key = EncodingKey::from_rsa_pem(self.private_key.as_bytes());
        let signed = key.and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::RS256), &claims, &key));
        signed.map_err(|_| "its private key is damaged. Give the file as Google made it".to_owned())
    }
}

pub(super) struct Account {
    key: ServiceKey,
    pub link: Link,
    timeout: Duration,
}

impl Account {
    pub fn of(sheets: &SheetsConnection, timeout: Duration) -> Result<Self, Failure> {
        let link = Link::new(sheets.api_url.as_deref().unwrap_or("https://sheets.googleapis.com"), timeout)?;
        Ok(Self { key: ServiceKey::read_fields(exposed(&sheets.key_file)).in_field("connection")?, link, timeout })
    }

    pub fn chosen(form: &Form<'_>) -> Result<Self, Failure> {
        let ConnectionSettings::GoogleSheets(sheets) = form.settings else { return Err(form.wrong_connection()) };
        Self::of(sheets, form.timeout)
    }

    /// Asks for a spreadsheet that cannot exist. Google says so only to a good login, in a project that has the API.
    pub async fn test(&self, world: &World) -> Result<String, Failure> {
        let token = self.token_among(&Tokens::default(), world).await?;
        let answer = self
            .send_with(
                &token,
                world,
                Method::GET,
                self.link.url(&["v4", "spreadsheets", "none"], &[]),
                Body::None,
                &mut None,
            )
            .await?;
        if answer.status != StatusCode::NOT_FOUND {
            self.judge(answer, false)?;
        }
        Ok(format!("Logged in to Google. Share each spreadsheet with {}, as an editor", self.key.client_email))
    }

    pub async fn tabs(&self, world: &World, spreadsheet: &str) -> Result<Vec<String>, Failure> {
        let url = self.link.url(&["v4", "spreadsheets", spreadsheet], &[("fields", "sheets.properties.title")]);
        let answer = self.send(world, Method::GET, url, Body::None, &mut None).await?;
        Ok(entries(answer.part("Google", "/sheets")?).iter().map(|tab| text_of(&tab["properties"]["title"])).collect())
    }

    pub async fn send(
        &self,
        world: &World,
        method: Method,
        url: url::Url,
        body: Body,
        received: &mut Received,
    ) -> Result<Answer, Failure> {
        let (token, writes) = (self.token_among(&world.shared(), world).await?, !method.is_safe());
        let answer = self.send_with(&token, world, method, url, body, received).await?;
        match (answer.status, self.judge(answer, writes)) {
            (StatusCode::UNAUTHORIZED, Err(refusal)) => Err(token.refused(refusal).await),
            (_, judged) => judged,
        }
    }

    async fn send_with(
        &self,
        token: &Token,
        world: &World,
        method: Method,
        url: url::Url,
        body: Body,
        received: &mut Received,
    ) -> Result<Answer, Failure> {
        self.link
            .clone()
            .header("authorization", &format!("Bearer {}", token.text))?
            .send(world, method, url, body, received)
            .await
    }

    async fn token_among(&self, tokens: &Tokens, world: &World) -> Result<Token, Failure> {
        let ServiceKey { client_email, private_key, token_uri } = &self.key;
        let fetch = async {
            let link = Link::new(token_uri, self.timeout)?;
            let grant = ("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer".to_owned());
            let form = Body::Form(vec![grant, ("assertion", self.key.assertion().in_field("connection")?)]);
            let answer = link.send(world, Method::POST, link.url(&[], &[]), form, &mut None).await?;
            match answer.refusal.clone().map(|refusal| oauth::with_reason(refusal, &answer.json)) {
                Some(refusal) if refusal.class == Class::Permanent => Err(Failure::permanent(format!(
                    "{}. Check that the key has not been deleted, and that this computer's clock is right",
                    refusal.message
                ))),
                Some(trouble) => Err(trouble),
                None => {
                    let life = answer.json["expires_in"].as_u64().map_or(TOKEN_LIFE, Duration::from_secs);
                    Ok(Granted { text: text_of(answer.part("Google", "/access_token")?), life })
                }
            }
        };
        tokens.get(&[token_uri, client_email, private_key], "Google", self.timeout, fetch).await
    }

    fn judge(&self, answer: Answer, writes: bool) -> Result<Answer, Failure> {
        let (status, reason) = (answer.status.as_u16(), text_of(&answer.json["error"]["message"]));
        let advice = match status {
            403 if reason.contains("permission") => {
                Some(format!("The spreadsheet is not shared with {} as an editor.", self.key.client_email))
            }
            404 => Some("There is no such spreadsheet.".to_owned()),
            400 if reason.contains("Unable to parse range") => Some("The spreadsheet has no such tab.".to_owned()),
            400 if reason.contains("exceeds grid limits") => {
                Some("The tab has no free column. Add one at its right.".to_owned())
            }
            _ => None,
        };
        answer.judged("Google", |_| advice).map_err(|failure| match status {
            429 => Failure { named_wait: failure.named_wait.or(Some(QUOTA_PERIOD)), ..failure },
            // Google does not say that a write which it answers so did not run.
            503 if writes => failure.after_applying(Extent::Maybe),
            _ => failure,
        })
    }
}
