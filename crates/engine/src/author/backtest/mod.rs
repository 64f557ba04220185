//! Tries a draft on past events. It sends and stores nothing: what has been found so far travels with the request.

mod compare;
mod events;
mod findings;
mod sides;
mod trial;

use reprise_journal::{CatalogReader, Journal, RowReader};

use self::events::Events;
use self::trial::Trials;
use crate::base::{Base, Clock, Shops, Vault, Version, Versions};
use crate::error::check_name;
use crate::execute::Walker;
use crate::prelude::*;

const USUAL_EVENTS: u32 = 100;
/// A part ends after so long, or so many events.
const TIME_FOR_A_PART: Duration = Duration::from_secs(1);
const EVENTS_IN_A_PART: u32 = 250;

/// Compares drafts with what has happened. It can only read.
pub struct Backtests {
    rows: RowReader,
    catalog: CatalogReader,
    walker: Arc<Walker>,
    versions: Arc<Versions>,
    shops: Arc<Shops>,
    vault: Arc<Vault>,
    clock: Clock,
    stopping: CancellationToken,
}

impl Backtests {
    pub(crate) fn new(base: &Base, walker: Arc<Walker>) -> Self {
        let Base { journal, versions, shops, vault, clock, stopping, .. } = base.clone();
        let Journal { rows, catalog, .. } = journal;
        Self { rows, catalog, walker, versions, shops, vault, clock, stopping }
    }

    pub async fn backtest(&self, id: &str, mut request: BacktestRequest) -> Result<Backtest> {
        let most = request.last.unwrap_or(if request.since.is_some() { limits::BACKTEST_EVENTS } else { USUAL_EVENTS });
        if !(1..=limits::BACKTEST_EVENTS).contains(&most) {
            return Err(Error::Invalid(format!("A backtest takes from 1 to 10,000 events, not {most}.")));
        }
        let mut found = request.so_far.take().map_or(Ok(Backtest::default()), findings::to_go_on_from)?;
        let mut trials = self.trials(id, &request.file).await?;
        let mut events = Events::of(self, &trials.draft, &request, &found, most).await?;
        let (ends_at, ends_after) = (tokio::time::Instant::now() + TIME_FOR_A_PART, found.total + EVENTS_IN_A_PART);
        while let Some(candidate) = events.next(&trials.draft).await? {
            let stopped = || Error::Conflict("The engine is stopping, so the backtest was broken off.".to_owned());
            let tried =
                self.stopping.run_until_cancelled(trials.outcome_of(&candidate)).await.ok_or_else(stopped)??;
            findings::add(&mut found, &candidate, tried, trials.is_first());
            let is_over = found.total >= ends_after || tokio::time::Instant::now() >= ends_at;
            if is_over && request.in_parts == Some(true) {
                break;
            }
        }
        found.next = events.cursor();
        found.planned = if found.next.is_some() { events.planned } else { found.total };
        found.searchable = events::searchable(&trials.draft).map(|(kind, _)| kind);
        Ok(findings::summed_up(found, request.search.is_some(), trials.is_first()))
    }

    pub async fn sides(&self, id: &str, request: SidesRequest) -> Result<Sides> {
        let mut trials = self.trials(id, &request.file).await?;
        let candidate = Events::one(self, &trials.draft, &request).await?;
        let trial = trials.of(&candidate).await?;
        Ok(trial.sides(&candidate, &self.vault))
    }

    async fn trials(&self, id: &str, file: &str) -> Result<Trials<'_>> {
        check_name("a workflow's id", id)?;
        let latest = self.catalog.latest_version(id).await?;
        let checked = reprise_workflow::read(file.as_bytes())?;
        let draft = Version::new(id, latest.unwrap_or_default() + 1, checked, self.clock.now())?;
        Ok(Trials::new(self, draft, latest))
    }
}
