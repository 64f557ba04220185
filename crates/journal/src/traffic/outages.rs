//! Outages, and the chains that they have failed or held. Their course is decided in `reprise_model::outage`.

use reprise_model::outage::{Course, Phase};

use super::TrafficStore;
use super::lines::Line;
use crate::prelude::*;
use crate::tables::alerts::{Notice, give_notice};
use crate::tables::runs::all_facets;

/// A step has failed for good at a destination, for a passing reason.
#[derive(Debug, Clone)]
pub struct Miss {
    pub destination: String,
    pub address: Option<String>,
    /// These two are said of its workflow.
    pub holds: bool,
    pub alerts: bool,
}

#[derive(Debug, Clone)]
pub struct OpenOutage {
    pub id: Uuid,
    pub destination: String,
    pub address: Option<String>,
    pub course: Course,
    pub since: DateTime<Utc>,
}

impl OpenOutage {
    fn of(row: &DbRow) -> Result<Self> {
        Ok(read_row!(row => Self { id, destination, address, course as json, since as time }))
    }

    async fn at<'a>(on: impl Into<sql::On<'a>>, destination: &str) -> Result<Option<Self>> {
        let query = sql::query("SELECT * FROM outages WHERE destination = $1 AND ended_at IS NULL").bind(destination);
        query.fetch_optional(on).await?.as_ref().map(Self::of).transpose()
    }

    async fn save(&self, tx: &mut Tx) -> Result<()> {
        let Self { id, destination, address, course, since } = self;
        let query = sql::query(
            "INSERT INTO outages (id, destination, address, course, since, was_down, back_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (id) DO UPDATE SET address = $3, course = $4, was_down = $6, back_at = $7",
        );
        let back_at = (course.phase == Phase::Draining).then_some(course.changed_at);
        let query =
            query.bind((id, destination, address, json(course)?, since, course.phase != Phase::Suspected, back_at));
        Ok(query.execute(tx).await.map(drop)?)
    }
}

/// Whether healing has yet to look at a failed run of the outage `$1`.
macro_rules! has_runs_to_heal {
    () => {
        "EXISTS (SELECT 1 FROM outage_chains c
         WHERE c.outage = $1 AND c.to_heal AND EXISTS (SELECT 1 FROM attention WHERE chain = c.chain))"
    };
}

pub(crate) async fn note_miss(tx: &mut Tx, run: Uuid, now: DateTime<Utc>, miss: Miss) -> Result<()> {
    let Miss { destination, address, holds, alerts } = miss;
    let trial = sql::query("DELETE FROM turns WHERE kind = 'outage' AND line = $1 AND run = $2");
    let was_the_trial = trial.bind((&destination, run)).execute(&mut *tx).await? > 0;
    let known = OpenOutage::at(&mut *tx, &destination).await?;
    let mut outage = known.unwrap_or_else(|| OpenOutage {
        id: Uuid::now_v7(),
        destination,
        address: None,
        course: Course::default(),
        since: now,
    });
    outage.address = address;
    (outage.course.holds, outage.course.alerts) = (outage.course.holds || holds, outage.course.alerts || alerts);
    outage.course.fail(run, was_the_trial, now);
    outage.save(tx).await?;
    let query = sql::query(
        "INSERT INTO outage_chains (outage, chain, since, failed_run, to_heal) SELECT $1, chain, $3, id, $4 FROM runs WHERE id = $2
         ON CONFLICT (outage, chain) DO UPDATE SET failed_run = $2, to_heal = $4",
    );
    Ok(query.bind((outage.id, run, now, holds)).execute(tx).await.map(drop)?)
}

pub(crate) async fn note_answer(
    tx: &mut Tx,
    run: Uuid,
    destination: &str,
    answered_at: DateTime<Utc>,
    now: DateTime<Utc>,
) -> Result<()> {
    let Some(mut outage) = OpenOutage::at(&mut *tx, destination).await? else { return Ok(()) };
    if outage.course.phase == Phase::Suspected {
        let forget = sql::query("DELETE FROM outages WHERE id = $1").bind(outage.id);
        return Ok(forget.execute_then("DELETE FROM outage_chains WHERE outage = $1", tx).await.map(drop)?);
    }
    let before = outage.course.clone();
    let is_beside_the_point = sql::query_scalar(concat!(
        "SELECT NOT EXISTS (SELECT 1 FROM turns WHERE kind = 'outage' AND line = $2 AND run = $3)
         AND (EXISTS (SELECT 1 FROM runs WHERE awaits = 'outage' AND awaited = $2) OR ",
        has_runs_to_heal!(),
        ")"
    ));
    // Another request can work where the held ones would not, so it is worth no more than a look.
    if before.phase == Phase::Down
        && is_beside_the_point.bind((outage.id, destination, run)).fetch_one(&mut *tx).await?
    {
        outage.course.seems_up(now);
    } else if outage.course.answer(answered_at, now) && outage.course.holds {
        let mut line = Line::read(&mut *tx, destination).await?;
        line.pace.begin_gently(line.limits, now);
        line.save_pace(tx, destination, now).await?;
    }
    if outage.course == before { Ok(()) } else { outage.save(tx).await }
}

pub(crate) async fn note_held(tx: &mut Tx, destination: &str, chain: Uuid, now: DateTime<Utc>) -> Result<()> {
    let Some(mut outage) = OpenOutage::at(&mut *tx, destination).await? else { return Ok(()) };
    if !std::mem::replace(&mut outage.course.holds, true) {
        outage.save(tx).await?;
    }
    let query =
        sql::query("INSERT INTO outage_chains (outage, chain, since) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    Ok(query.bind((outage.id, chain, now)).execute(tx).await.map(drop)?)
}

/// Whether a run of the outage `$1` is in line at its destination `$2`, or is on its way there.
macro_rules! has_work_under_way {
    () => {
        concat!(
            "(EXISTS (SELECT 1 FROM runs WHERE awaits = 'outage' AND awaited = $2)
              OR EXISTS (SELECT 1 FROM turns t WHERE t.kind IN ('destination', 'outage') AND t.line = $2 AND EXISTS
                  (SELECT 1 FROM outage_chains WHERE outage = $1 AND chain = (SELECT chain FROM runs WHERE id = t.run)))
              OR EXISTS (SELECT 1 FROM runs r WHERE r.facets IN (",
            all_facets!("(facets LIKE 'queued %' OR facets LIKE 'running %')"),
            ") AND EXISTS (SELECT 1 FROM outage_chains WHERE outage = $1 AND chain = r.chain)
                 AND NOT EXISTS (SELECT 1 FROM workflows WHERE id = r.workflow AND state = 'paused')))"
        )
    };
}

impl TrafficStore {
    /// Those that are only suspected too.
    pub async fn open_outages(&self) -> Result<Vec<OpenOutage>> {
        let query = sql::query("SELECT * FROM outages WHERE ended_at IS NULL ORDER BY id");
        query.fetch_all(&self.db.readers).await?.iter().map(OpenOutage::of).collect()
    }

    pub async fn outage_at(&self, destination: &str) -> Result<Option<OpenOutage>> {
        OpenOutage::at(&self.db.readers, destination).await
    }

    /// Changes an outage's course as it stands in this commit. Returns whether that made a difference.
    pub async fn steer(&self, outage: &OpenOutage, change: impl FnOnce(&mut Course) + Send + 'static) -> Result<bool> {
        let destination = outage.destination.clone();
        let steered = async move |tx: &mut Tx| {
            let Some(mut outage) = OpenOutage::at(&mut *tx, &destination).await? else { return Ok(false) };
            let before = outage.course.clone();
            change(&mut outage.course);
            if outage.course == before { Ok(false) } else { outage.save(tx).await.map(|()| true) }
        };
        self.db.write(move |tx| steered(tx).boxed()).await
    }

    /// Raises the alert about this phase, unless another engine has. It stands for the failures that it will heal.
    #[transition]
    pub async fn tell(&self, tx: &mut Tx, seen: OpenOutage, notice: Notice) -> Result<()> {
        let outage = OpenOutage::at(&mut *tx, &seen.destination).await?;
        let is_untold = |it: &OpenOutage| it.course.phase == seen.course.phase && it.course.told != it.course.phase;
        let Some(mut outage) = outage.filter(is_untold) else { return Ok(()) };
        outage.course.told = outage.course.phase;
        outage.save(tx).await?;
        let alert = give_notice(tx, notice).await?;
        let own = sql::query("UPDATE alerts SET outage = $2 WHERE id = $1").bind((alert, outage.id));
        let failures = "UPDATE failures SET alert = $1 WHERE alert IS NULL
            AND run IN (SELECT failed_run FROM outage_chains WHERE outage = $2 AND to_heal)";
        Ok(own.execute_then(failures, tx).await.map(drop)?)
    }

    /// The oldest failed runs that healing has yet to look at, each with whether its chain has been healed before.
    /// Those of a paused workflow wait until it is on again.
    pub async fn runs_to_heal(&self, outage: Uuid, most: u32) -> Result<Vec<(Uuid, bool)>> {
        let query = sql::query_as(
            "SELECT c.failed_run, EXISTS (SELECT 1 FROM outage_chains WHERE chain = c.chain AND healed)
             FROM outage_chains c WHERE c.outage = $1 AND c.to_heal
             AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.id = c.failed_run AND (r.status IN ('queued', 'running')
                 OR EXISTS (SELECT 1 FROM workflows WHERE id = r.workflow AND state = 'paused')))
             ORDER BY c.chain LIMIT $2",
        );
        Ok(query.bind((outage, most)).fetch_all(&self.db.readers).await?)
    }

    pub async fn leave_unhealed(&self, outage: Uuid, run: Uuid) -> Result<()> {
        let query = sql::query("UPDATE outage_chains SET to_heal = FALSE WHERE outage = $1 AND failed_run = $2");
        self.db.execute(query.bind((outage, run))).await.map(drop)
    }

    pub async fn has_work_under_way(&self, outage: &OpenOutage) -> Result<bool> {
        let query = sql::query_scalar(concat!("SELECT ", has_work_under_way!()));
        Ok(query.bind((outage.id, &outage.destination)).fetch_one(&self.db.readers).await?)
    }

    pub async fn has_runs_to_heal(&self, outage: Uuid) -> Result<bool> {
        let query = sql::query_scalar(concat!("SELECT ", has_runs_to_heal!()));
        Ok(query.bind(outage).fetch_one(&self.db.readers).await?)
    }

    pub async fn was_healed(&self, chain: Uuid) -> Result<bool> {
        let query = sql::query("SELECT 1 FROM outage_chains WHERE chain = $1 AND healed").bind(chain);
        Ok(query.fetch_optional(&self.db.readers).await?.is_some())
    }

    /// Does nothing if it has changed since it was seen, or has work left.
    pub async fn end_outage(&self, seen: &OpenOutage, now: DateTime<Utc>) -> Result<()> {
        let query = sql::query(concat!(
            "UPDATE outages SET ended_at = $3 WHERE id = $1 AND course = $4 AND NOT ",
            has_runs_to_heal!(),
            " AND NOT ",
            has_work_under_way!()
        ));
        self.db.execute(query.bind((seen.id, &seen.destination, now, json(&seen.course)?))).await.map(drop)
    }
}
