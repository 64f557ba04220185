//! Failures that want an alert, the alerts made from them, and those not yet delivered.

use crate::db::settings;
use crate::prelude::*;
use crate::tables::alerts::{Channel, send_by};

/// A failure that no alert has told of yet.
pub struct Unreported {
    pub run: Uuid,
    pub cause: String,
}

pub struct NewAlert {
    pub workflow: String,
    pub title: String,
    pub body: String,
    /// The failed runs that it tells of, oldest first.
    pub runs: Vec<Uuid>,
    pub channels: Vec<Channel>,
    pub last_alert: Option<DateTime<Utc>>,
    pub at: DateTime<Utc>,
}

/// An alert on its way by one channel.
pub struct Outgoing {
    pub alert: Alert,
    pub channel: Channel,
    pub tries: u32,
    pub due_at: DateTime<Utc>,
}

/// Raises alerts, and keeps track of their delivery.
#[derive(Clone)]
pub struct AlertStore {
    pub(crate) db: Arc<Db>,
}

impl AlertStore {
    pub async fn save_alert_settings(&self, settings: &AlertSettings) -> Result<()> {
        self.db.execute(settings::saving("alerts", settings)?).await.map(drop)
    }

    /// The workflows with unreported failures, each with the time of its last alert.
    pub async fn workflows_to_alert(&self) -> Result<Vec<(String, Option<DateTime<Utc>>)>> {
        let query = sql::query(
            "SELECT id, (SELECT MAX(created_at) FROM alerts WHERE workflow = w.id) AS last_alert FROM workflows w
             WHERE EXISTS (SELECT 1 FROM failures WHERE workflow = w.id AND alert IS NULL)",
        );
        query
            .fetch_all(&self.db.readers)
            .await?
            .iter()
            .map(|row| Ok((row.try_get("id")?, row.maybe_time("last_alert")?)))
            .collect()
    }

    pub async fn unreported(&self, workflow: &str) -> Result<Vec<Unreported>> {
        let query = sql::query_as("SELECT run, cause FROM failures WHERE workflow = $1 AND alert IS NULL ORDER BY run");
        let failures = query.bind(workflow).fetch_all(&self.db.readers).await?;
        Ok(failures.into_iter().map(|(run, cause)| Unreported { run, cause }).collect())
    }

    /// Does nothing if another engine has raised one for the workflow since `last_alert` was read.
    #[transition]
    pub async fn raise_alert(&self, tx: &mut Tx, alert: NewAlert) -> Result<()> {
        let last = sql::query_scalar::<Option<i64>>("SELECT MAX(created_at) FROM alerts WHERE workflow = $1");
        if last.bind(&alert.workflow).fetch_one(&mut *tx).await? != alert.last_alert.map(micros) {
            return Ok(());
        }
        let id = Uuid::now_v7();
        sql::query("INSERT INTO alerts (id, workflow, run, title, body, created_at) VALUES ($1, $2, $3, $4, $5, $6)")
            .bind((id, &alert.workflow, alert.runs.last(), &alert.title, &alert.body, alert.at))
            .execute(&mut *tx)
            .await?;
        for run in alert.runs {
            sql::query("UPDATE failures SET alert = $1 WHERE run = $2").bind((id, run)).execute(&mut *tx).await?;
        }
        send_by(tx, id, alert.channels, alert.at).await
    }

    pub async fn outgoing_alerts(&self) -> Result<Vec<Outgoing>> {
        let read = |row: &DbRow| {
            let alert = alert(row)?;
            Ok(read_row!(row => Outgoing { channel as word, tries, due_at as time; alert }))
        };
        let query = sql::query(
            "SELECT a.*, o.channel, o.tries, o.due_at, o.error AS undelivered FROM alert_outbox o JOIN alerts a ON a.id = o.alert
             WHERE o.due_at IS NOT NULL ORDER BY o.due_at, o.alert LIMIT 20",
        );
        query.fetch_all(&self.db.readers).await?.iter().map(read).collect()
    }

    /// Puts the next try off before this one is made. Returns false when another engine has done so first.
    pub async fn begin_alert_try(&self, seen: &Outgoing, next_try: DateTime<Utc>) -> Result<bool> {
        let query = sql::query("UPDATE alert_outbox SET due_at = $4 WHERE alert = $1 AND channel = $2 AND due_at = $3");
        self.db.execute(query.bind((seen.alert.id, word(seen.channel), seen.due_at, next_try))).await
    }

    pub async fn mark_delivered(&self, alert: Uuid, channel: Channel) -> Result<()> {
        let query = sql::query("DELETE FROM alert_outbox WHERE alert = $1 AND channel = $2");
        self.db.execute(query.bind((alert, word(channel)))).await.map(drop)
    }

    /// With no `next_try`, the alert is given up on that channel. `put_off_to` is what the try began with: an alert
    /// that has been hastened since stays due.
    pub async fn mark_undelivered(
        &self,
        tried: &Outgoing,
        put_off_to: DateTime<Utc>,
        error: String,
        next_try: Option<DateTime<Utc>>,
    ) -> Result<()> {
        let query = sql::query(
            "UPDATE alert_outbox SET tries = tries + 1, error = $3, due_at = CASE WHEN due_at = $5 THEN $4 ELSE due_at END
             WHERE alert = $1 AND channel = $2",
        );
        self.db.execute(query.bind((tried.alert.id, word(tried.channel), error, next_try, put_off_to))).await.map(drop)
    }

    /// Makes a channel's undelivered alerts due, with all their tries before them, even if they were given up.
    pub async fn hasten_alerts(&self, channel: Channel, raised_after: DateTime<Utc>, now: DateTime<Utc>) -> Result<()> {
        let query = sql::query(
            "UPDATE alert_outbox SET tries = 0, due_at = $3
             WHERE channel = $1 AND EXISTS (SELECT 1 FROM alerts WHERE id = alert_outbox.alert AND created_at > $2)",
        );
        self.db.execute(query.bind((word(channel), raised_after, now))).await.map(drop)
    }

    pub async fn alerts(&self, window: Window<Uuid>) -> Result<Page<Alert>> {
        let query = sql::query(
            "SELECT a.*, (SELECT MAX(error) FROM alert_outbox WHERE alert = a.id) AS undelivered FROM alerts a
             WHERE a.id < $1 ORDER BY a.id DESC LIMIT $2",
        );
        let rows = query.bind((window.below(), window.fetch())).fetch_all(&self.db.readers).await?;
        Ok(window.page(rows.iter().map(alert).collect::<Result<_>>()?, |alert| alert.id))
    }
}

fn alert(row: &DbRow) -> Result<Alert> {
    Ok(read_row!(row => Alert { id, created_at as time, title, body, run, undelivered }))
}
