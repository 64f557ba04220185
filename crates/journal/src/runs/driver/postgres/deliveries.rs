//! Webhooks that are new, and start a run of each workflow that is on.

use std::collections::{BTreeSet, HashMap, HashSet};

use parking_lot::Mutex;

use super::{KEEPS_A_QUEUE_FOR, Postgres, number_in};
use crate::db::sql::Records;
use crate::db::writer::{Batch, Done};
use crate::prelude::*;
use crate::runs::audience::Waiting;
use crate::runs::claimed::{Room, Rooms, Taken};
use crate::runs::delivery::{Route, Webhook};
use crate::tables::events::{SMALL_EVENT, webhook_digest};

/// A topic, and for a partner's webhook its workflow.
type Address = (String, Option<String>);

/// Who waited for an address's events when that was last read. A batch is refused if it has changed since.
struct Audience {
    address: Address,
    as_json: String,
    waiting: Vec<Waiting>,
}

/// Only the plain ones are kept, so there are no more than workflows have triggers.
#[derive(Default)]
pub(super) struct Audiences(Mutex<HashMap<Address, Arc<Audience>>>);

impl Audiences {
    /// `None` unless each that waits gets a run or misses the event, and one gets a run.
    async fn plain_one(&self, readers: &Pool, address: Address) -> Result<Option<Arc<Audience>>> {
        if let Some(known) = self.0.lock().get(&address) {
            return Ok(Some(known.clone()));
        }
        let query = sql::query_scalar::<String>("SELECT audience_of($1, $2)").bind((&address.0, &address.1));
        let as_json = query.fetch_one(readers).await?;
        let waiting: Vec<Waiting> = serde_json::from_str(&as_json).map_err(Error::damaged)?;
        if !waiting.iter().all(Waiting::is_plain) || waiting.iter().all(Waiting::is_off) {
            return Ok(None);
        }
        let audience = Arc::new(Audience { address: address.clone(), as_json, waiting });
        self.0.lock().insert(address, audience.clone());
        Ok(Some(audience))
    }
}

pub(super) struct Plain {
    webhook: Webhook,
    audience: Arc<Audience>,
    runs: Vec<PlannedRun>,
}

struct PlannedRun {
    id: Uuid,
    waiting: Waiting,
    has_room: bool,
    needs_a_job: bool,
}

impl Postgres {
    /// Gives the webhook back if it is no plain case.
    pub(super) async fn deliver_plainly(
        &self,
        webhook: Webhook,
        rooms: Rooms,
    ) -> Result<std::result::Result<Vec<Taken>, Webhook>> {
        let audience =
            match address_of(&webhook).filter(|_| self.takes_batches() && webhook.event.bytes() <= SMALL_EVENT) {
                Some(address) => self.audiences.plain_one(&self.db.readers, address).await?,
                None => None,
            };
        let Some(audience) = audience else { return Ok(Err(webhook)) };
        let event = &webhook.event;
        let plan = move |waiting: &Waiting| {
            let room = waiting.room_for(event, &rooms);
            let needs_a_job = !self.has_claimed_within(KEEPS_A_QUEUE_FOR / 2, &waiting.workflow);
            (PlannedRun { id: Uuid::now_v7(), waiting: waiting.clone(), has_room: room.is_some(), needs_a_job }, room)
        };
        let (runs, rooms): (_, Vec<Option<Room>>) = audience.waiting.iter().filter(|it| !it.is_off()).map(plan).unzip();
        let (Plain { webhook, audience, runs }, stored) =
            self.deliveries.hand_in(Plain { webhook, audience, runs }).await?;
        let Some(Stored { claimed, next_serial }) = stored else {
            self.audiences.0.lock().remove(&audience.address);
            return Ok(Err(webhook));
        };
        let taken = |(run, room): (PlannedRun, Option<Room>)| {
            let room = room.filter(|_| claimed.contains(&run.id))?;
            Some((run.waiting.claimed(run.id, &webhook.event, next_serial), room))
        };
        Ok(Ok(runs.into_iter().zip(rooms).filter_map(taken).collect()))
    }
}

/// `None` for an example, and for a privacy request.
fn address_of(webhook: &Webhook) -> Option<Address> {
    let topic = webhook.event.heading().topic.clone().filter(|topic| PrivacyKind::of_topic(topic).is_none())?;
    match &webhook.route {
        Route::ByTopic(_) => Some((topic, None)),
        Route::To(workflow) => Some((topic, Some(workflow.clone()))),
        Route::Example => None,
    }
}

pub(super) struct Deliveries {
    pub engine: Uuid,
}

pub(super) struct Stored {
    claimed: Vec<Uuid>,
    next_serial: u32,
}

impl Batch for Deliveries {
    type Request = Plain;
    type Outcome = Stored;

    async fn carry_out(&self, requests: &[Plain], tx: &mut Tx) -> Done<Stored> {
        let (mut audiences, mut events, mut runs, mut misses) = <(Records, Records, Records, Records)>::default();
        let (mut named, mut records, mut marks) = (BTreeSet::new(), HashSet::new(), HashSet::new());
        for Plain { webhook: Webhook { event: new, id, route }, audience, runs: planned } in requests {
            let (event, mark) = (new.heading(), route.mark());
            // A second about the same thing has to see what the first has done.
            if !event.record.iter().all(|it| records.insert(it)) || !mark.iter().all(|it| marks.insert(it.digest)) {
                continue;
            }
            let Audience { address: address @ (topic, only_for), as_json, waiting } = &**audience;
            if named.insert((address, as_json)) {
                audiences.push("topic, only_for, known", sql::values((topic, only_for, as_json)));
            }
            let digest = webhook_digest(event.sender(), id);
            events.push(
                "id, shop, topic, webhook_id, subject, received_at, body, record, digest, mark, mark_version",
                sql::values((new.id, &event.shop, topic, id, &event.subject, event.received_at, &event.body[..]))
                    .and((&event.record, digest, mark.map(|it| it.digest), mark.map(|it| it.version))),
            );
            for PlannedRun { id, waiting, has_room, needs_a_job } in planned {
                runs.push(
                    "id, workflow, version, event, subject, shop, created_at, only_watched, line, has_room, needs_a_job",
                    sql::values((id, &waiting.workflow, waiting.version, new.id, &event.subject, &event.shop))
                        .and((event.received_at, waiting.is_watching(), waiting.line(event), has_room, needs_a_job)),
                );
            }
            for off in waiting.iter().filter(|it| it.is_off()) {
                misses.push("workflow, event", sql::values((&off.workflow, new.id)));
            }
        }
        let query = sql::query(
            "SELECT *, txid_current() AS number FROM deliver_batch($1, $2::JSON, $3::JSON, $4::JSON, $5::JSON)",
        );
        let rows = query.bind((self.engine, audiences, events, runs, misses)).fetch_all(tx).await?;
        let read = |row: &DbRow| Ok((row.try_get("run")?, (row.try_get("is_claimed")?, row.try_get("next_serial")?)));
        let made = rows.iter().map(read).collect::<sqlx::Result<HashMap<Uuid, (bool, u32)>>>()?;
        let stored = |Plain { runs, .. }: &Plain| {
            let claimed = runs.iter().map(|run| run.id).filter(|id| matches!(made.get(id), Some((true, _))));
            Some(Stored { next_serial: made.get(&runs.first()?.id)?.1, claimed: claimed.collect() })
        };
        Ok((requests.iter().map(stored).collect(), number_in(&rows)?))
    }
}
