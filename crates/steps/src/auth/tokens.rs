//! Access tokens: one for each login, shared by all steps, and renewed before it ends.

use std::collections::HashMap;
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::MASK;
use crate::prelude::*;

const RENEWED_AFTER: f64 = 0.9;
/// Keeps sums of times in range.
const LONGEST_LIFE: Duration = Duration::from_secs(365 * 86_400);

pub struct Granted {
    pub text: String,
    pub life: Duration,
}

/// Its times are the calendar's, which goes on while a laptop sleeps.
struct Grant {
    text: String,
    renew_at: SystemTime,
    ends_at: SystemTime,
}

/// Held while a token is fetched, so that a burst of calls fetches one.
type Slot = Arc<tokio::sync::Mutex<Option<Grant>>>;

pub struct Token {
    pub text: String,
    /// It was granted for an earlier call, so a new one may work where this one is refused.
    pub may_be_outdated: bool,
    slot: Slot,
}

impl Token {
    /// One that was saved, and that no other can replace.
    pub fn fixed(text: &str) -> Self {
        Self { text: text.to_owned(), may_be_outdated: false, slot: Slot::default() }
    }

    /// A granted token is no saved secret, so nothing later would know to mask it.
    pub fn hide_in(&self, text: &str) -> String {
        // JSON may spell any sign in it with a backslash, but leaves its letters and digits alone.
        let letters = self.text.split(|it: char| !it.is_ascii_alphanumeric()).max_by_key(|part| part.len());
        if self.text.len() < 8 || !letters.is_some_and(|letters| text.contains(letters)) {
            return text.to_owned();
        }
        let respelled = serde_json::from_str::<Value>(text).ok().map(|json| json.to_string());
        respelled.as_deref().filter(|json| json.contains(&self.text)).unwrap_or(text).replace(&self.text, MASK)
    }

    /// So that the next call gets a new one.
    pub async fn forget(&self) {
        self.slot.lock().await.take_if(|grant| grant.text == self.text);
    }

    /// What it means that the other side has turned this token away.
    pub async fn refused(&self, refusal: Failure) -> Failure {
        self.forget().await;
        let said = words::sentence(&refusal.message);
        match self.may_be_outdated {
            true => Failure::not_executed(format!("{said} The next try logs in afresh.")).of_this_request(),
            false => Failure::permanent(format!("{said} The login was refused. Check it under Connections.")),
        }
    }
}

#[derive(Default)]
pub struct Tokens(Mutex<HashMap<Vec<String>, Slot>>);

impl Tokens {
    /// `login` is everything that decides which token is granted, and `giver` is who grants it.
    pub async fn get(
        &self,
        login: &[&str],
        giver: &str,
        timeout: Duration,
        fetch: impl Future<Output = Result<Granted, Failure>>,
    ) -> Result<Token, Failure> {
        let slot = self.0.lock().entry(login.iter().map(|&part| part.to_owned()).collect()).or_default().clone();
        let mut kept = tokio::time::timeout(timeout, slot.lock()).await.map_err(|_| {
            Failure::not_executed(format!("{giver} gave no access token within {}", words::duration(timeout)))
        })?;
        let token = |text: &str, may_be_outdated| Token { text: text.to_owned(), may_be_outdated, slot: slot.clone() };
        let asked_at = SystemTime::now();
        if let Some(grant) = kept.as_ref().filter(|grant| asked_at < grant.renew_at) {
            return Ok(token(&grant.text, true));
        }
        match fetch.await {
            Ok(Granted { text, life }) => {
                let life = life.min(LONGEST_LIFE);
                let grant = Grant { text, renew_at: asked_at + life.mul_f64(RENEWED_AFTER), ends_at: asked_at + life };
                Ok(token(&kept.insert(grant).text, false))
            }
            Err(failure) => match kept.as_ref().filter(|grant| SystemTime::now() < grant.ends_at) {
                Some(grant) => Ok(token(&grant.text, true)),
                None => Err(without_a_token(giver, failure)),
            },
        }
    }
}

/// However asking for a token went wrong, the call that needed it was never sent.
fn without_a_token(giver: &str, failure: Failure) -> Failure {
    let message = words::sentence(&format!("{giver} gave no access token: {}", failure.message));
    match failure.class {
        Class::Permanent => Failure::permanent(message),
        Class::NotExecuted | Class::Unknown => Failure::not_executed(message).with_named_wait(failure.named_wait),
    }
}
