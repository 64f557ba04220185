//! Asking for an alert, in the commit that records what it tells of.

use strum::{EnumString, IntoStaticStr};

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Channel {
    Email,
    Webhook,
}

/// An alert that is about no run.
pub struct Notice {
    pub title: String,
    pub body: String,
    pub channels: Vec<Channel>,
    pub at: DateTime<Utc>,
}

pub(crate) async fn note_failure(tx: &mut Tx, run: Uuid, cause: &str) -> Result<()> {
    let query = sql::query(
        "INSERT INTO failures (run, workflow, cause) SELECT id, workflow, $2 FROM runs WHERE id = $1 ON CONFLICT DO NOTHING",
    );
    query.bind((run, cause)).execute(tx).await?;
    Ok(())
}

/// Returns the alert.
pub(crate) async fn give_notice(tx: &mut Tx, Notice { title, body, channels, at }: Notice) -> Result<Uuid> {
    let id = Uuid::now_v7();
    let query = sql::query("INSERT INTO alerts (id, title, body, created_at) VALUES ($1, $2, $3, $4)");
    query.bind((id, title, body, at)).execute(&mut *tx).await?;
    send_by(tx, id, channels, at).await.map(|()| id)
}

pub(crate) async fn send_by(tx: &mut Tx, alert: Uuid, channels: Vec<Channel>, at: DateTime<Utc>) -> Result<()> {
    for channel in channels {
        let query = sql::query("INSERT INTO alert_outbox (alert, channel, due_at) VALUES ($1, $2, $3)");
        query.bind((alert, word(channel), at)).execute(&mut *tx).await?;
    }
    Ok(())
}
