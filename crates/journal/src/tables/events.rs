//! Events, kept byte for byte.

use bytes::Bytes;

use super::packing::{pack, unpack, unpacked_size};
use crate::prelude::*;

/// An event of up to so many bytes is handed about with its run, and not read by itself.
pub const SMALL_EVENT: usize = 64 * 1024;

#[derive(Debug, Clone)]
pub struct Event {
    pub shop: Option<String>,
    pub topic: Option<String>,
    pub subject: String,
    /// A [`RecordKey`]. An event from before there were records may not have been given its own yet.
    pub record: Option<String>,
    /// When Reprise first heard of it. An event made by a workflow keeps the time of the one that led to it.
    pub received_at: DateTime<Utc>,
    /// The serial number of the first once-only revision that does not apply to it. It is set when the event is
    /// stored, and likewise kept.
    pub next_serial: Option<u32>,
    pub body: Bytes,
}

impl Event {
    /// Whose its webhook's id is. A partner's ids are those of its topic.
    pub(crate) fn sender(&self) -> Option<&str> {
        self.shop.as_deref().or(self.topic.as_deref())
    }
}

/// An event ready to be stored. It is compressed by its sender, so that the one writer need not.
#[derive(Debug, Clone)]
pub struct NewEvent {
    pub id: Uuid,
    stored: StoredEvent,
}

impl NewEvent {
    pub fn new(event: Event) -> Result<Self> {
        let body = pack(&event.body)?.into();
        Ok(Self { id: Uuid::now_v7(), stored: StoredEvent { compressed: Event { body, ..event }, unpacked: None } })
    }

    /// For one whose runs may begin at once. They then need not unpack it.
    pub fn delivered(event: Event) -> Result<Self> {
        let unpacked = (event.body.len() <= SMALL_EVENT).then(|| event.body.clone());
        let Self { id, stored } = Self::new(event)?;
        Ok(Self { id, stored: StoredEvent { unpacked, ..stored } })
    }

    /// What it takes of memory.
    pub fn bytes(&self) -> usize {
        self.heading().body.len()
    }

    pub(crate) fn unpacked_size(&self) -> usize {
        unpacked_size(&self.heading().body).unwrap_or(usize::MAX)
    }

    pub(crate) fn as_stored(&self, next_serial: u32) -> StoredEvent {
        let mut stored = self.stored.clone();
        stored.compressed.next_serial = Some(next_serial);
        stored
    }

    /// All of it can be read but its body.
    pub(crate) fn heading(&self) -> &Event {
        &self.stored.compressed
    }

    /// Returns false when an event with this webhook id is stored already.
    pub(crate) async fn insert(&self, tx: &mut Tx, webhook_id: Option<&str>) -> Result<bool> {
        let event = self.heading();
        let inserted = sql::query(
            "INSERT INTO events (id, shop, topic, webhook_id, subject, received_at, body, next_serial, record)
             VALUES ($1, $2, $3, $4, $5, $6, $7, COALESCE($8, (SELECT MAX(serial) + 1 FROM once_revisions), 1), $9)
             ON CONFLICT DO NOTHING",
        )
        .bind((self.id, &event.shop, &event.topic, webhook_id, &event.subject, event.received_at, &event.body[..]))
        .bind((event.next_serial, &event.record))
        .execute(tx)
        .await?;
        Ok(inserted > 0)
    }
}

/// Its reader unpacks it, so that the one writer need not.
#[derive(Debug, Clone)]
pub struct StoredEvent {
    compressed: Event,
    unpacked: Option<Bytes>,
}

impl StoredEvent {
    pub(crate) fn of(row: &DbRow) -> Result<Self> {
        let compressed = read_row!(row => Event {
            shop, topic, subject, record, received_at as time, next_serial;
            body: Bytes::copy_from_slice(row.try_get("body")?),
        });
        Ok(Self { compressed, unpacked: None })
    }

    pub fn unpack(self) -> Result<Event> {
        let body = self.unpacked.map_or_else(|| unpack(&self.compressed.body).map(Bytes::from), Ok)?;
        Ok(Event { body, ..self.compressed })
    }
}

pub(crate) fn event(row: &DbRow) -> Result<Event> {
    StoredEvent::of(row)?.unpack()
}

/// What is kept of a webhook's id once its event is gone. See [`Event::sender`].
pub(crate) fn webhook_digest(sender: Option<&str>, webhook_id: &str) -> Uuid {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{}/{webhook_id}", sender.unwrap_or_default()).as_bytes())
}

pub(crate) async fn spend_webhook(tx: &mut Tx, digest: Uuid) -> Result<()> {
    let query = sql::query("INSERT INTO spent_webhooks (digest) VALUES ($1) ON CONFLICT DO NOTHING");
    Ok(query.bind(digest).execute(tx).await.map(drop)?)
}
