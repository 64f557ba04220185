//! The engine's standing duties. Each looks at the journal after a commit, or at a time that it names.

use std::time::Duration;

use chrono::{DateTime, Utc};
use tokio::sync::watch;

use crate::clock::TICK;
use crate::{Engine, Error, Result};

/// A sleeping laptop stops the timers and not the calendar, so no sleep is long.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);
pub(crate) const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

/// When a duty next has something to do, if it knows.
pub(crate) type NextLook = Option<DateTime<Utc>>;

impl Engine {
    pub(crate) fn start_duties(&self) {
        self.keep_up("ending abandoned runs", Duration::from_secs(1), Self::look_for_abandoned_runs);
        if !self.journal.settings().on_one_thread {
            tokio::spawn(self.clone().watch_the_clock());
        }
        if self.journal.is_shared() {
            tokio::spawn(self.clone().keep_beating());
            self.keep_up("passing on cancels", Duration::from_millis(250), Self::pass_on_cancels);
            self.keep_up("reading connections", Duration::from_millis(250), |engine| async move {
                engine.refresh_connections().await.map(|()| None)
            });
        }
        let engine = self.clone();
        self.tasks.spawn(async move {
            if engine.stopping.run_until_cancelled(engine.restore_confirmed()).await.is_some() {
                engine.start_acting();
            }
        });
    }

    /// Goes on while the engine is stopping, as its open tries still go by the clock.
    async fn watch_the_clock(self) {
        self.clock.start_ticking();
        let (was_set_back, mut set_backs) = watch::channel(());
        let ticks = async {
            loop {
                tokio::time::sleep(TICK).await;
                if self.clock.tick() {
                    was_set_back.send_replace(());
                }
            }
        };
        // It may also have been set back while no engine was running.
        let catch_ups = async {
            loop {
                match self.journal.catch_up_with_clock(self.clock.now()).await {
                    Ok(()) => drop(set_backs.changed().await),
                    Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
                }
            }
        };
        self.stopped.run_until_cancelled(futures::future::join(ticks, catch_ups)).await;
    }

    /// The duties that start, send or remove something.
    fn start_acting(&self) {
        let millis = Duration::from_millis;
        if self.journal.is_shared() {
            self.tasks.spawn(self.clone().work_on_queue());
        }
        self.keep_up("starting runs", Duration::ZERO, Self::start_due_runs);
        self.keep_up("advancing jobs", millis(25), Self::advance_jobs);
        self.keep_up("starting event retries", millis(100), Self::start_due_event_retries);
        self.keep_up("starting schedules", millis(250), Self::start_due_schedules);
        // It works on a thread of its own, and a search does the same when it needs to.
        if !self.journal.settings().on_one_thread {
            self.keep_up("indexing runs", millis(500), Self::index_runs);
        }
        self.keep_up("raising alerts", millis(250), Self::raise_alerts);
        self.keep_up("delivering alerts", millis(250), Self::deliver_alerts);
        self.keep_up("tending feeds", millis(250), Self::tend_feeds);
        self.keep_up("erasing", millis(250), Self::work_off_erasures);
        self.keep_up("announcing privacy requests", millis(250), Self::announce_privacy_requests);
        self.keep_up("removing old history", millis(500), Self::remove_old_history);
    }

    /// `pause` keeps a duty that is in no hurry from looking after every commit of a busy engine.
    fn keep_up<F>(&self, duty: &'static str, pause: Duration, look: fn(Self) -> F)
    where
        F: Future<Output = Result<NextLook>> + Send + 'static,
    {
        let engine = self.clone();
        self.tasks.spawn(async move {
            let mut commits = engine.journal.commits();
            let mut freed_slots = engine.slots.freed();
            let mut was_failing = false;
            while !engine.stopping.is_cancelled() {
                let outcome = look(engine.clone()).await;
                // Once for each outage, and not once a second.
                if let (Err(error), false) = (&outcome, std::mem::replace(&mut was_failing, outcome.is_err())) {
                    tracing::error!(%error, "{duty} failed");
                }
                let (sleep, pause) = match outcome {
                    Ok(next) => (next.map_or(LONGEST_SLEEP, |next| engine.clock.until(next).min(LONGEST_SLEEP)), pause),
                    Err(_) => (Duration::ZERO, PAUSE_AFTER_ERROR),
                };
                let rest = async {
                    tokio::select! {
                        Ok(()) = commits.changed() => {}
                        Ok(()) = freed_slots.changed() => {}
                        () = engine.clock.sleep(sleep) => {}
                    }
                    if !pause.is_zero() {
                        tokio::time::sleep(pause).await;
                    }
                    engine.clock.network_is_back().await;
                };
                engine.stopping.run_until_cancelled(rest).await;
                commits.mark_unchanged();
                freed_slots.mark_unchanged();
            }
        });
    }
}

/// For work that would hold up the runs that share its thread.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let failed = |error| Error::Unusable(format!("Reprise met a fault of its own: {error}."));
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}
