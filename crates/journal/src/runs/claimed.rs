//! A run as an engine gets it to walk.

use std::time::Duration;

use super::release::Tally;
use crate::prelude::*;
use crate::tables::events::{SMALL_EVENT, StoredEvent};
use crate::tables::packing;
use crate::tables::runs::{self, Selection};

/// A run that has been queued for so many microseconds is late, unless it is a manual execution's.
pub(crate) const LATE_AFTER: i64 = 300_000_000;

/// An engine's room for one run, which is given back when this is dropped.
pub type Room = Box<dyn Send + Sync>;

/// Finds room for a run of this workflow, whose event has so many bytes.
pub type Rooms = Arc<dyn Fn(&str, usize) -> Option<Room> + Send + Sync>;

pub type Taken = (Claimed, Room);

/// A run that this engine now owns, with what it needs to go on.
#[derive(Debug, Clone)]
pub struct Claimed {
    pub id: Uuid,
    /// The journal takes its progress only under this. A run that is being closed has its own id.
    pub claim: Uuid,
    pub workflow: String,
    pub version: u32,
    pub origin: OriginKind,
    pub chain: Uuid,
    pub pass: Uuid,
    pub event_id: Uuid,
    pub depth: u32,
    pub selection: Option<Selection>,
    pub supplied: Vec<Supplied>,
    /// How often an engine has found it abandoned, and set out to close it.
    pub closings: u32,
    /// How many event retries its pass has had, this run included.
    pub event_retries: u32,
    pub cancel_requested: bool,
    /// Its workflow was watching, so it must send nothing.
    pub only_watched: bool,
    /// Set for late work, which writes only by a picture of its record that is newer than this.
    pub late_since: Option<DateTime<Utc>>,
    /// When a person began it, who was shown how its record stood.
    pub seen_at: Option<DateTime<Utc>>,
    /// Set if its event may be an earlier one, brought up to date.
    pub first_event: Option<Uuid>,
    /// When it last joined a line.
    pub awaited_since: Option<DateTime<Utc>>,
    /// How many rows it has from before it was parked.
    pub rows: u32,
    pub tally: Tally,
    /// The size of its event once that is unpacked.
    pub event_bytes: usize,
    /// A large one is not read before its run has room for it.
    pub event: Option<StoredEvent>,
}

impl Claimed {
    /// A run of which nothing is stored, or nothing can be read.
    pub fn blank(id: Uuid, workflow: &str, version: u32) -> Self {
        Self {
            id,
            claim: id,
            workflow: workflow.to_owned(),
            version,
            origin: OriginKind::Manual,
            chain: id,
            pass: id,
            event_id: id,
            depth: 0,
            selection: None,
            supplied: Vec::new(),
            closings: 0,
            event_retries: 0,
            cancel_requested: false,
            only_watched: false,
            late_since: None,
            seen_at: None,
            first_event: None,
            awaited_since: None,
            rows: 0,
            tally: Tally::default(),
            event_bytes: 0,
            event: None,
        }
    }
}

/// `$1` names the claim, `$2` is the engine, `$3` the time and `$4` [`LATE_AFTER`].
macro_rules! claiming {
    ($condition:literal) => {
        concat!(
            "UPDATE runs SET status = 'running', claim = $1, owner = $2, due_at = NULL, awaits = NULL, awaited = NULL,
                 late_since = COALESCE(late_since, CASE WHEN status = 'queued' AND due_at + $4 <= $3
                     AND (origin <> 'manual' OR job IS NULL) THEN due_at + $4 END),
                 started_at = COALESCE(started_at, $3) WHERE ",
            $condition
        )
    };
}
pub(crate) use claiming;

/// The runs that an engine has under a claim. A small event comes along, which spares each run a read of its own. Of a
/// large one comes the part that says how long it is.
pub(crate) async fn read_claimed<'a>(on: impl Into<sql::On<'a>>, engine: Uuid, claim: Uuid) -> Result<Vec<Claimed>> {
    let query = sql::query(
        "SELECT r.*, e.topic, e.record, e.received_at, e.next_serial,
             CASE WHEN OCTET_LENGTH(e.body) <= $3 THEN e.body ELSE SUBSTR(e.body, 1, 18) END AS body,
             (SELECT COALESCE(MAX(position) + 1, 0) FROM steps WHERE run = r.id) AS row_count
         FROM runs r LEFT JOIN events e ON e.id = r.event WHERE r.status = 'running' AND r.owner = $1 AND r.claim = $2",
    );
    query.bind((engine, claim, SMALL_EVENT as u32)).fetch_all(on).await?.iter().map(claimed).collect()
}

fn claimed(row: &DbRow) -> Result<Claimed> {
    let body: Option<&[u8]> = row.try_get("body")?;
    let tally = read_row!(row => Tally {
        most_tries, retry_wanted, fallback_owed, summary, set_aside as maybe_word;
        time_used: Duration::from_micros(row.try_get("time_used")?),
        failure: runs::failure(row)?,
    });
    Ok(read_row!(row => Claimed {
        id, claim, workflow, version, origin as word, chain, pass, event_id from "event", depth, selection as maybe_json,
        closings, event_retries, cancel_requested, only_watched, late_since as maybe_time, seen_at as maybe_time,
        first_event, awaited_since as maybe_time, rows from "row_count";
        supplied: row.maybe_json("supplied")?.unwrap_or_default(),
        event_bytes: body.and_then(packing::unpacked_size).unwrap_or_default(),
        event: body.filter(|body| packing::is_whole(body)).map(|_| StoredEvent::of(row)).transpose()?,
        tally,
    }))
}
