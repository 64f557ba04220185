//! Failure alerts.

use crate::prelude::*;

/// Where failure alerts go. Each workflow switches its own on or off.
#[wire(strict, Default)]
pub struct AlertSettings {
    pub email: Option<EmailAlerts>,
    /// The name of a secret that holds the address of a Slack-compatible webhook.
    pub webhook_secret: Option<String>,
}

impl AlertSettings {
    pub fn go_through(&self, connection: &str) -> bool {
        self.email.as_ref().is_some_and(|email| email.connection == connection)
            || self.webhook_secret.as_deref() == Some(connection)
    }
}

#[wire(strict)]
pub struct EmailAlerts {
    /// The name of an SMTP connection.
    pub connection: String,
    pub to: String,
}

/// One failure, a digest of many, or word of something else that needs a person.
#[wire]
pub struct Alert {
    pub id: Uuid,
    pub created_at: DateTime<Utc>,
    pub title: String,
    pub body: String,
    /// The run that failed or, in a digest, the latest. Null in an alert about something else.
    pub run: Option<Uuid>,
    /// Why it has not reached an email address or webhook.
    pub undelivered: Option<String>,
}

/// What came of a test alert, for each way that it was sent.
#[wire]
pub struct AlertTest {
    pub outcomes: Vec<AlertOutcome>,
}

#[wire]
pub struct AlertOutcome {
    pub ok: bool,
    pub message: String,
}
