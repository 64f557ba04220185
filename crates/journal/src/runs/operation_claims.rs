//! Claiming a once-only operation: which record is meant, and what a run may do about it. All of it is decided in the
//! commit that makes the claim.

use reprise_model::write::{Doubt, Proof, Write};

use super::RunStore;
use crate::prelude::*;
use crate::tables::operations::{self, Completion, OperationKey, erased_key};
use crate::tables::payload::Payload;
use crate::tables::reviews;

#[derive(Debug, Clone)]
pub struct Wanted {
    /// Under the run's own shop, which is empty if it has none.
    pub own: OperationKey,
    /// The key that the run's row has.
    pub believed: OperationKey,
    pub has_several_shops: bool,
    /// The shop that, as a person says, the record without one is of.
    pub owner_of_shopless: Option<String>,
    /// For a key with a blank part: a digest of the record that the run is about.
    pub about: Option<Uuid>,
    /// What the run's chain knows of this write from before it had this key.
    pub inherited: Write,
}

impl Wanted {
    pub(super) fn locks(&self) -> impl Iterator<Item = Lock<'_>> {
        let review = self.inherited.doubt().map(|doubt| Lock::Write(&doubt.write_id));
        [self.own.lock(), self.believed.lock()].into_iter().chain(review)
    }
}

#[derive(Debug)]
pub enum Claim {
    /// The run holds it now, along with any doubt that earlier tries left.
    Held {
        doubt: Option<Doubt>,
    },
    /// Another run holds it.
    Busy {
        run: Uuid,
    },
    Completed {
        run: Uuid,
        output: Payload,
        evidence_only: bool,
    },
    /// What was inherited says that it happened, and the record now does too.
    Confirmed(Proof),
    /// The record to go by is this one.
    Elsewhere(OperationKey),
    /// The run has no shop, and these shops have such a record.
    WhichShop(Vec<String>),
    /// Such a record is there without a shop, and could be any shop's.
    WhoseRecord,
    /// The key has a blank part, and its record was made for something else.
    AnotherRecords,
}

/// One of the records with the wanted key and action, under any shop.
struct Record {
    key: OperationKey,
    state: OperationState,
    row: DbRow,
}

impl RunStore {
    /// What claiming would find, without claiming.
    pub async fn peek_operation(&self, wanted: &Wanted, chain: Uuid) -> Result<Claim> {
        let shops = operations::shops().fetch_all(&self.db.readers).await?;
        let rows = records(wanted, &shops).fetch_all(&self.db.readers).await?;
        let found = look(wanted, &read(wanted, rows)?, Uuid::nil(), chain)?;
        Ok(found.filter(|claim| !matches!(claim, Claim::Busy { .. })).unwrap_or(Claim::Held { doubt: None }))
    }

    /// Whether a run is working on it.
    pub async fn is_held(&self, operation: &OperationKey) -> Result<bool> {
        let query = sql::query("SELECT 1 FROM operations WHERE key = $1 AND revision = $2 AND state = 'in_progress'");
        Ok(query.bind((&operation.key, operation.revision)).fetch_optional(&self.db.readers).await?.is_some())
    }
}

pub(crate) async fn claim(
    tx: &mut Tx,
    (run, chain): (Uuid, Uuid),
    now: DateTime<Utc>,
    wanted: Wanted,
) -> Result<Claim> {
    if let Some(owner) = &wanted.owner_of_shopless {
        hand_over(tx, &wanted.own.under(""), &wanted.own.under(owner)).await?;
    }
    let shops = operations::shops().fetch_all(&mut *tx).await?;
    let records = read(&wanted, records(&wanted, &shops).fetch_all(&mut *tx).await?)?;
    let operation = &wanted.believed;
    // A new event has brought an erased key back, and with it the record.
    if records
        .iter()
        .any(|it| it.key == *operation && it.row.try_get("key").is_ok_and(|key: &str| key != operation.key))
    {
        let named_again = sql::query("UPDATE operations SET key = $1 WHERE key = $2");
        named_again.bind((&operation.key, erased_key(&operation.key))).execute(&mut *tx).await?;
    }
    if let Some(claim) = look(&wanted, &records, run, chain)? {
        return Ok(claim);
    }
    if shops.iter().all(|shop| shop != operation.parts().0) {
        note_shop(tx, operation).await?;
    }
    let held = sql::query(
        "INSERT INTO operations (key, revision, id, state, run, updated_at, about)
         VALUES ($1, $2, $3, 'in_progress', $4, $5, $6)
         ON CONFLICT (key, revision) DO UPDATE SET state = 'in_progress', run = $4, updated_at = $5, about = $6
         RETURNING doubt",
    );
    let held = held.bind((&operation.key, operation.revision, Uuid::now_v7(), run, now));
    match held.bind(wanted.about).fetch_one(&mut *tx).await?.maybe_json("doubt")? {
        None => inherit(tx, run, now, operation, wanted.inherited).await,
        doubt => Ok(Claim::Held { doubt }),
    }
}

/// `None` if the record that the run believes in is the right one, and is free for it.
fn look(wanted: &Wanted, records: &[Record], run: Uuid, chain: Uuid) -> Result<Option<Claim>> {
    let is_held_by_run =
        |it: &&Record| it.state == OperationState::InProgress && it.row.try_get("run").is_ok_and(|id: Uuid| id == run);
    let under = |shop: &str| records.iter().find(|it| it.key.parts().0 == shop && it.state != OperationState::NotDone);
    let shop = wanted.own.parts().0;
    let others: Vec<_> =
        records.iter().map(|it| it.key.parts().0).filter(|it| !it.is_empty()).map(str::to_owned).collect();
    let record = match (records.iter().find(is_held_by_run), under(shop), under("")) {
        (Some(held), ..) => Some(held),
        _ if shop.is_empty() && !others.is_empty() => return Ok(Some(Claim::WhichShop(others))),
        (_, Some(own), _) => Some(own),
        (_, None, shopless) => match &wanted.owner_of_shopless {
            None if shopless.is_some() && wanted.has_several_shops => return Ok(Some(Claim::WhoseRecord)),
            Some(owner) if owner != shop => None,
            _ => shopless,
        },
    };
    let key = record.map_or(&wanted.own, |record| &record.key);
    if *key != wanted.believed {
        return Ok(Some(Claim::Elsewhere(key.clone())));
    }
    let Some(Record { state, row, .. }) = record.filter(|record| !is_held_by_run(record)) else { return Ok(None) };
    let is_own = match row.try_get::<Option<Uuid>, _>("about")? {
        None => row.try_get::<Option<Uuid>, _>("chain")? == Some(chain),
        about => about == wanted.about,
    };
    let run = row.try_get("run")?;
    Ok(match state {
        _ if wanted.about.is_some() && !is_own => Some(Claim::AnotherRecords),
        OperationState::InProgress => Some(Claim::Busy { run }),
        OperationState::Completed => {
            Some(Claim::Completed { run, output: row.json("output")?, evidence_only: row.try_get("evidence_only")? })
        }
        OperationState::NotDone | OperationState::Uncertain => None,
    })
}

/// The review is read again here, so that an answer holds from the commit that records it.
async fn inherit(tx: &mut Tx, run: Uuid, now: DateTime<Utc>, operation: &OperationKey, write: Write) -> Result<Claim> {
    let answer = match write.doubt() {
        Some(doubt) => reviews::tie_to(tx, &doubt.write_id, operation).await?,
        None => None,
    };
    match write.after_review(answer.as_ref()) {
        Write::NotApplied => Ok(Claim::Held { doubt: None }),
        Write::InDoubt(doubt) => {
            let doubt = Some(doubt);
            operations::set_doubt(tx, run, operation, &doubt).await.map(|()| Claim::Held { doubt })
        }
        Write::Done(proof) => {
            let completion = Completion::confirmed(proof.clone());
            operations::complete(tx, run, now, operation, &completion).await.map(|()| Claim::Confirmed(proof))
        }
    }
}

/// Gives a record without a shop to one, unless a run is working on it or that shop has done the same itself.
async fn hand_over(tx: &mut Tx, from: &OperationKey, to: &OperationKey) -> Result<()> {
    let bound = |sql| sql::query(sql).bind((&from.key, &to.key, from.revision, erased_key(&from.key)));
    let moved = bound(
        "UPDATE operations SET key = $2 WHERE key IN ($1, $4) AND revision = $3 AND state IN ('completed', 'uncertain')
           AND NOT EXISTS (SELECT 1 FROM operations WHERE key = $2 AND revision = $3)",
    );
    if moved.execute(&mut *tx).await? > 0 {
        note_shop(tx, to).await?;
        bound("UPDATE steps SET operation = $2 WHERE operation IN ($1, $4) AND operation_revision = $3")
            .execute_then(
                "UPDATE reviews SET operation = $2 WHERE operation IN ($1, $4) AND operation_revision = $3",
                tx,
            )
            .await?;
    }
    Ok(())
}

async fn note_shop(tx: &mut Tx, operation: &OperationKey) -> Result<()> {
    let query = sql::query("INSERT INTO operation_shops (shop) SELECT $1 WHERE $1 <> '' ON CONFLICT DO NOTHING");
    Ok(query.bind(operation.parts().0).execute(tx).await.map(drop)?)
}

/// Under each shop that may have one, and under none.
fn records(wanted: &Wanted, shops: &[String]) -> sql::Query {
    let mut query = QueryBuilder::new(
        "SELECT o.*, (SELECT chain FROM runs WHERE id = o.run) AS chain FROM operations o WHERE o.revision = ",
    );
    query.push_bind(wanted.own.revision).push(" AND o.key IN ");
    let keys = shops.iter().map(String::as_str).chain([""]).map(|shop| wanted.own.under(shop));
    query.push_list(keys.flat_map(|it| [erased_key(&it.key), it.key])).build()
}

fn read(wanted: &Wanted, rows: Vec<DbRow>) -> Result<Vec<Record>> {
    let record = |row: DbRow| {
        let (shop, _) = row.try_get::<&str, _>("key")?.split_once(':').unwrap_or_default();
        Ok(Record { key: wanted.own.under(shop), state: row.word("state")?, row })
    };
    rows.into_iter().map(record).collect()
}
