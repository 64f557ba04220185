//! Events, kept byte for byte.

use std::cell::RefCell;

use bytes::Bytes;
use reprise_model::limits::EVENT_BYTES;
use zstd::bulk::{Compressor, Decompressor};

use crate::prelude::*;

// Setting one up takes longer than an order does.
thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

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
    compressed: Event,
}

impl NewEvent {
    pub fn new(event: Event) -> Result<Self> {
        let body =
            COMPRESSOR.with_borrow_mut(|zstd| zstd.set_compression_level(1).and_then(|()| zstd.compress(&event.body)));
        let body = body.map_err(|error| Error::NotRecorded(error.to_string()))?;
        Ok(Self { id: Uuid::now_v7(), compressed: Event { body: body.into(), ..event } })
    }

    /// What it takes of memory.
    pub fn bytes(&self) -> usize {
        self.compressed.body.len()
    }

    pub(crate) fn unpacked_size(&self) -> usize {
        unpacked_size(&self.compressed.body).unwrap_or(usize::MAX)
    }

    pub(crate) fn as_stored(&self, next_serial: u32) -> CompressedEvent {
        CompressedEvent(Event { next_serial: Some(next_serial), ..self.compressed.clone() })
    }

    /// All of it can be read but its body.
    pub(crate) fn heading(&self) -> &Event {
        &self.compressed
    }

    /// Returns false when an event with this webhook id is stored already.
    pub(crate) async fn insert(&self, tx: &mut Tx, webhook_id: Option<&str>) -> Result<bool> {
        let event = &self.compressed;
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

/// An event as it is stored. Its reader decompresses it, so that the one writer need not.
#[derive(Debug, Clone)]
pub struct CompressedEvent(Event);

impl CompressedEvent {
    pub(crate) fn of(row: &DbRow) -> Result<Self> {
        Ok(Self(read_row!(row => Event {
            shop, topic, subject, record, received_at as time, next_serial;
            body: Bytes::copy_from_slice(row.try_get("body")?),
        })))
    }

    pub fn decompress(self) -> Result<Event> {
        Ok(Event { body: decompress(&self.0.body)?.into(), ..self.0 })
    }
}

pub(crate) fn event(row: &DbRow) -> Result<Event> {
    CompressedEvent::of(row)?.decompress()
}

/// What is kept of a webhook's id once its event is gone. A partner's ids are those of its topic.
pub(crate) fn webhook_digest(shop: Option<&str>, topic: Option<&str>, webhook_id: &str) -> Uuid {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, format!("{}/{webhook_id}", shop.or(topic).unwrap_or_default()).as_bytes())
}

pub(crate) async fn spend_webhook(tx: &mut Tx, digest: Uuid) -> Result<()> {
    let query = sql::query("INSERT INTO spent_webhooks (digest) VALUES ($1) ON CONFLICT DO NOTHING");
    Ok(query.bind(digest).execute(tx).await.map(drop)?)
}

/// The first 18 bytes are enough. A size that no event has is a sign of damage.
pub(crate) fn unpacked_size(body: &[u8]) -> Option<usize> {
    let size = zstd::zstd_safe::get_frame_content_size(body).ok()??;
    usize::try_from(size).ok().filter(|size| *size <= 4 * EVENT_BYTES)
}

/// Whether so much is handed about with its run, and not read by itself.
pub(crate) fn is_small(bytes: usize) -> bool {
    bytes <= 65_536
}

pub(crate) fn is_whole(body: &[u8]) -> bool {
    zstd::zstd_safe::find_frame_compressed_size(body).is_ok()
}

pub(crate) fn decompress(body: &[u8]) -> Result<Vec<u8>> {
    let size = unpacked_size(body).ok_or_else(|| Error::damaged("an event does not say how long it is"))?;
    DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(body, size)).map_err(Error::damaged)
}
