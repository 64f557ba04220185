//! Where polling and the upkeep of subscriptions stand. A cursor moves in the commit that stores its events.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::IntakeStore;
use crate::prelude::*;
use crate::runs::{Arrival, deliver};
use crate::tables::alerts::{self, Notice};
use crate::tables::events::NewEvent;
use crate::tables::marks::Mark;

#[derive(Debug, Clone)]
pub struct Feed {
    pub shop: String,
    /// As it was read. None for a feed that is not stored yet.
    pub revision: Option<Uuid>,
    pub due_at: DateTime<Utc>,
    pub state: FeedState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FeedState {
    pub task: FeedTask,
    /// When the shop's connection was saved.
    pub saved_at: DateTime<Utc>,
    /// When the last turn that worked began.
    pub worked_at: Option<DateTime<Utc>>,
    pub trouble: Option<Trouble>,
    /// As the last records that were read showed.
    #[serde(default)]
    pub withheld: BTreeSet<PersonalField>,
    pub version_warning: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeedTask {
    Poll(Poll),
    Subscribe(Subscribing),
    Watch(Watching),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Poll {
    pub kind: PollKind,
    pub topics: BTreeMap<String, Since>,
    /// Every change before this time, by Shopify's clock, has been read.
    pub cursor: Option<DateTime<Utc>>,
    /// Webhooks bring its topics, and it only finds those that never came.
    #[serde(default)]
    pub is_a_sweep: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Watching {
    pub watch: Watch,
    pub since: DateTime<Utc>,
    /// Whether every record's value has been read once. Until then no change can be told.
    pub is_ready: bool,
    /// How far that has got.
    pub after: Option<String>,
}

/// What happened earlier starts nothing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Since {
    ByOurClock(DateTime<Utc>),
    ByShopClock(DateTime<Utc>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Subscribing {
    /// With none, the subscriptions are to be removed.
    pub address: Option<String>,
    /// The addresses at which Reprise may have subscriptions, by which it knows them from another engine's.
    pub addresses_used: BTreeSet<String>,
    /// Each wanted topic, and since when it is known to be subscribed to.
    pub topics: BTreeMap<String, Option<DateTime<Utc>>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub message: String,
    pub since: DateTime<Utc>,
    pub turns: u32,
    pub is_told: bool,
}

impl FeedState {
    pub fn new(task: FeedTask, saved_at: DateTime<Utc>) -> Self {
        Self { task, saved_at, worked_at: None, trouble: None, withheld: BTreeSet::new(), version_warning: None }
    }
}

impl FeedTask {
    /// A shop has at most one feed of each.
    pub fn part(&self) -> String {
        match self {
            Self::Poll(poll) => <&str>::from(poll.kind).to_owned(),
            Self::Subscribe(_) => "subscriptions".to_owned(),
            Self::Watch(watching) => watching.watch.key(),
        }
    }
}

impl IntakeStore {
    pub async fn feeds(&self) -> Result<Vec<Feed>> {
        let read = |row: &DbRow| {
            let (shop, revision) = (row.try_get("shop")?, row.try_get("revision")?);
            Ok(Feed { shop, revision, due_at: row.time("due_at")?, state: row.json("state")? })
        };
        sql::query("SELECT * FROM feeds ORDER BY shop, part")
            .fetch_all(&self.db.readers)
            .await?
            .iter()
            .map(read)
            .collect()
    }

    /// Stores the feed, the events that are new and the alert, unless the feed has changed since it was read.
    /// Returns its new revision.
    #[transition(Lock::Intake(&feed.shop))]
    pub async fn save_feed(
        &self,
        tx: &mut Tx,
        feed: Feed,
        events: Vec<(NewEvent, Mark, Arrival)>,
        alert: Option<Notice>,
    ) -> Result<Option<Uuid>> {
        let Some(revision) = save(tx, &feed).await? else { return Ok(None) };
        if matches!(feed.state.task, FeedTask::Watch(_)) && feed.state.trouble.is_none() {
            let wake = sql::query(
                "UPDATE feeds SET due_at = (SELECT MIN(due_at) FROM nudges WHERE shop = feeds.shop AND part = feeds.part)
                 WHERE revision = $1 AND EXISTS (SELECT 1 FROM nudges WHERE shop = feeds.shop AND part = feeds.part AND due_at < $2)",
            );
            wake.bind((revision, feed.due_at)).execute(&mut *tx).await?;
        }
        for (event, mark, arrival) in events {
            if mark.set(tx).await? {
                deliver(tx, event, mark.delivery_id(), arrival).await?;
            }
        }
        if let Some(alert) = alert {
            alerts::give_notice(tx, alert).await?;
        }
        Ok(Some(revision))
    }

    /// Returns false when it has changed since it was read.
    pub async fn remove_feed(&self, seen: &Feed, alert: Option<Notice>) -> Result<bool> {
        let revision = seen.revision;
        self.db.write(move |tx| remove(tx, revision, alert).boxed()).await
    }

    /// Moves a due feed's time on. Of the engines that saw it due, one is told true and takes the turn.
    pub async fn take_turn(&self, seen: &Feed, next: DateTime<Utc>) -> Result<bool> {
        let query = sql::query("UPDATE feeds SET due_at = $3 WHERE revision = $1 AND due_at = $2");
        self.db.under(Lock::Intake(&seen.shop)).execute(query.bind((seen.revision, seen.due_at, next))).await
    }
}

async fn remove(tx: &mut Tx, revision: Option<Uuid>, alert: Option<Notice>) -> Result<bool> {
    for table in ["nudges", "watched"] {
        let query =
            format!("DELETE FROM {table} WHERE (shop, part) IN (SELECT shop, part FROM feeds WHERE revision = $1)");
        sql::query(sqlx::AssertSqlSafe(query)).bind(revision).execute(&mut *tx).await?;
    }
    let removal = sql::query("DELETE FROM feeds WHERE revision = $1").bind(revision);
    let is_removed = removal.execute(&mut *tx).await? > 0;
    if let Some(alert) = alert.filter(|_| is_removed) {
        alerts::give_notice(tx, alert).await?;
    }
    Ok(is_removed)
}

/// Returns its new revision, unless it has changed since it was read.
pub(super) async fn save(tx: &mut Tx, feed: &Feed) -> Result<Option<Uuid>> {
    let query = match feed.revision {
        None => sql::query(
            "INSERT INTO feeds (shop, part, revision, due_at, state) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        ),
        Some(_) => sql::query(
            "UPDATE feeds SET revision = $3, due_at = $4, state = $5 WHERE shop = $1 AND part = $2 AND revision = $6",
        ),
    };
    let revision = Uuid::now_v7();
    let query = query.bind((&feed.shop, feed.state.task.part(), revision, feed.due_at));
    let query = feed.revision.into_iter().fold(query.bind(json(&feed.state)?), |query, seen| query.bind(seen));
    Ok((query.execute(tx).await? > 0).then_some(revision))
}
