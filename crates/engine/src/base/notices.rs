//! Alerts that are about no run.

use reprise_journal::{CatalogReader, Channel, Notice};

use super::clock::Clock;
use crate::prelude::*;

pub(crate) fn channels(settings: &AlertSettings) -> Vec<Channel> {
    let email = settings.email.as_ref().map(|_| Channel::Email);
    email.into_iter().chain(settings.webhook_secret.as_ref().map(|_| Channel::Webhook)).collect()
}

/// It is to be stored with whatever it tells of.
pub(crate) async fn notice(catalog: &CatalogReader, clock: &Clock, title: String, body: String) -> Result<Notice> {
    Ok(Notice { title, body, channels: channels(&catalog.alert_settings().await?), at: clock.now() })
}
