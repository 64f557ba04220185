//! The engine's standing duties. Each looks at the journal after a commit, or at a time that it names.

use tokio::sync::watch;

use super::Engine;
use crate::admin::{Destinations, Privacy, Upkeep};
use crate::base::{Base, NextLook, PAUSE_AFTER_ERROR, TICK};
use crate::execute::{Dispatcher, Traffic};
use crate::intake::{Feeds, Schedules};
use crate::prelude::*;
use crate::recover::{Alerts, Healing, Jobs, Recover};

/// A sleeping laptop stops the timers and not the calendar, so no sleep is long.
const LONGEST_SLEEP: Duration = Duration::from_secs(30);

impl Engine {
    pub(super) fn start_duties(&self) {
        let (Base { journal, vault, tasks, .. }, dispatcher) = (self.base(), &self.parts.dispatcher);
        let millis = Duration::from_millis;
        self.keep_up("ending abandoned runs", millis(1_000), dispatcher.clone(), Dispatcher::look_for_abandoned_runs);
        if !journal.cluster.settings().on_one_thread {
            tokio::spawn(self.clone().watch_the_clock());
        }
        if journal.cluster.is_shared() {
            tokio::spawn(dispatcher.clone().keep_beating());
            self.keep_up("passing on cancels", millis(250), dispatcher.clone(), Dispatcher::pass_on_cancels);
            self.keep_up("reading connections", millis(250), vault.clone(), |vault| async move {
                vault.refresh().await.map(|()| None)
            });
        }
        let engine = self.clone();
        tasks.spawn(async move {
            if engine.base().stopping.run_until_cancelled(engine.health().restore_confirmed()).await.is_some() {
                engine.start_acting();
            }
        });
    }

    /// Goes on while the engine is stopping, as its open tries still go by the clock.
    async fn watch_the_clock(self) {
        let Base { journal, clock, stopped, .. } = self.base();
        clock.start_ticking();
        let (was_set_back, mut set_backs) = watch::channel(());
        let ticks = async {
            loop {
                tokio::time::sleep(TICK).await;
                if clock.tick() {
                    was_set_back.send_replace(());
                }
            }
        };
        // It may also have been set back while no engine was running.
        let catch_ups = async {
            loop {
                match journal.upkeep.catch_up_with_clock(clock.now()).await {
                    Ok(()) => drop(set_backs.changed().await),
                    Err(_) => tokio::time::sleep(PAUSE_AFTER_ERROR).await,
                }
            }
        };
        stopped.run_until_cancelled(futures::future::join(ticks, catch_ups)).await;
    }

    /// The duties that start, send or remove something.
    fn start_acting(&self) {
        let (base, dispatcher, millis) = (self.base(), &self.parts.dispatcher, Duration::from_millis);
        let (alerts, privacy) = (Arc::new(self.alerts()), Arc::new(self.privacy()));
        dispatcher.begin_acting();
        if base.journal.cluster.is_shared() {
            base.tasks.spawn(dispatcher.clone().work_on_queue());
        }
        self.keep_up("starting runs", Duration::ZERO, dispatcher.clone(), Dispatcher::start_due_runs);
        self.keep_up("calling runs to their turns", millis(20), self.parts.traffic.clone(), Traffic::call_runs);
        self.keep_up("looking at outages", millis(250), self.destinations().into(), Destinations::look_at_outages);
        self.keep_up(
            "healing",
            millis(100),
            Healing::new(base, self.parts.judge.clone()).into(),
            Healing::tend_outages,
        );
        self.keep_up("advancing jobs", millis(25), self.jobs().into(), Jobs::advance_jobs);
        self.keep_up("starting event retries", millis(100), self.recover().into(), Recover::start_due_event_retries);
        self.keep_up("starting schedules", millis(250), Schedules::new(base).into(), Schedules::start_due_schedules);
        // It works on a thread of its own, and a search does the same when it needs to.
        if !base.journal.cluster.settings().on_one_thread {
            self.keep_up("indexing runs", millis(500), base.search.clone(), |search| async move {
                search.catch_up().await.map(|()| None)
            });
        }
        self.keep_up("counting runs", millis(500), base.journal.upkeep.clone().into(), |store| async move {
            Ok(store.add_up_tallies().await.map(|()| None)?)
        });
        self.keep_up("raising alerts", millis(250), alerts.clone(), Alerts::raise_alerts);
        self.keep_up("delivering alerts", millis(250), alerts, Alerts::deliver_alerts);
        self.keep_up("tending feeds", millis(250), self.feeds().into(), Feeds::tend_feeds);
        self.keep_up("erasing", millis(250), privacy.clone(), Privacy::work_off_erasures);
        self.keep_up("announcing privacy requests", millis(250), privacy, Privacy::announce_privacy_requests);
        let (upkeep, stopping) = (self.upkeep(), base.stopping.clone());
        base.tasks.spawn(async move { stopping.run_until_cancelled(upkeep.give_old_events_records()).await });
        self.keep_up("removing old history", millis(500), self.upkeep().into(), Upkeep::remove_old_history);
    }

    /// `pause` keeps a duty that is in no hurry from looking after every commit of a busy engine.
    fn keep_up<Part, F>(&self, duty: &'static str, pause: Duration, part: Arc<Part>, look: fn(Arc<Part>) -> F)
    where
        Part: Send + Sync + 'static,
        F: Future<Output = Result<NextLook>> + Send + 'static,
    {
        let engine = self.clone();
        self.base().tasks.spawn(async move {
            let Base { journal, clock, stopping, .. } = engine.base();
            let mut commits = journal.monitor.commits();
            let mut freed_slots = engine.parts.dispatcher.freed_slots();
            let mut was_failing = false;
            while !stopping.is_cancelled() {
                let outcome = look(part.clone()).await;
                // Once for each outage, and not once a second.
                if let (Err(error), false) = (&outcome, std::mem::replace(&mut was_failing, outcome.is_err())) {
                    tracing::error!(%error, "{duty} failed");
                }
                let (sleep, pause) = match outcome {
                    Ok(next) => (next.map_or(LONGEST_SLEEP, |next| clock.until(next).min(LONGEST_SLEEP)), pause),
                    Err(_) => (Duration::ZERO, PAUSE_AFTER_ERROR),
                };
                let rest = async {
                    tokio::select! {
                        Ok(()) = commits.changed() => {}
                        Ok(()) = freed_slots.changed() => {}
                        () = clock.sleep(sleep) => {}
                    }
                    if !pause.is_zero() {
                        tokio::time::sleep(pause).await;
                    }
                    clock.network_is_back().await;
                };
                stopping.run_until_cancelled(rest).await;
                commits.mark_unchanged();
                freed_slots.mark_unchanged();
            }
        });
    }
}
