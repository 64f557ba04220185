//! The engine's only source of time, and what it makes of a computer that sleeps or a clock that is set.

use chrono::SubsecRound;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::prelude::*;

pub(crate) const TICK: Duration = Duration::from_secs(2);
/// With no tick for this long, the computer was asleep. Some systems' timers run on through that.
const LONGEST_GAP: Duration = Duration::from_secs(8);
/// After a shorter sleep the network is still there.
const SLEEP_THAT_DROPS_THE_NETWORK: Duration = Duration::from_secs(30);
const TIME_TO_RECONNECT: Duration = Duration::from_secs(10);

/// Real time, plus whatever a test has skipped.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    skipped: watch::Sender<Duration>,
    start: Option<(DateTime<Utc>, Instant)>,
    noticed: Arc<Mutex<Noticed>>,
}

#[derive(Debug, Default)]
struct Noticed {
    /// The timer and the calendar at the last look, once something ticks.
    last: Option<(Instant, DateTime<Utc>)>,
    set_by: TimeDelta,
    slept: Duration,
    online_at: Option<Instant>,
    was_set_back: bool,
}

impl Clock {
    /// Goes by the runtime's time alone, which a simulation can pause.
    pub fn starting_at(time: DateTime<Utc>) -> Self {
        Self { start: Some((time, Instant::now())), ..Self::default() }
    }

    /// To the microsecond, as the journal keeps it.
    pub fn now(&self) -> DateTime<Utc> {
        (self.calendar(&self.noticed.lock()) + *self.skipped.borrow()).trunc_subsecs(6)
    }

    /// Jumps ahead, and wakes whatever is then due.
    pub fn skip(&self, length: Duration) {
        self.skipped.send_modify(|skipped| *skipped += length);
    }

    /// Moves the calendar and no timer, as setting the machine's clock does, or a sleep on most systems.
    pub fn set_by(&self, change: TimeDelta) {
        self.noticed.lock().set_by += change;
    }

    /// For measuring lengths of time. Neither sleep nor setting the machine's clock moves it.
    pub(crate) fn instant(&self) -> Instant {
        let (now, noticed) = self.look();
        now + *self.skipped.borrow() - noticed.slept
    }

    /// From now on it has to be ticked, and takes a long silence for sleep.
    pub(crate) fn start_ticking(&self) {
        let mut noticed = self.noticed.lock();
        noticed.last = Some((Instant::now(), self.calendar(&noticed)));
    }

    /// Returns whether the clock has been set back since the last tick.
    pub(crate) fn tick(&self) -> bool {
        std::mem::take(&mut self.look().1.was_set_back)
    }

    /// Right after a sleep, whatever is sent would fail for want of a network.
    pub(crate) async fn network_is_back(&self) {
        if let Some(online_at) = self.offline_until() {
            self.sleep_until(online_at).await;
        }
    }

    /// The time, once the network is back. What is due by it did not come due in a sleep that has only just ended.
    pub(crate) async fn now_online(&self) -> DateTime<Utc> {
        loop {
            let now = self.now();
            if self.offline_until().is_none() {
                return now;
            }
            self.network_is_back().await;
        }
    }

    fn offline_until(&self) -> Option<Instant> {
        let online_at = self.look().1.online_at;
        online_at.filter(|online_at| *online_at > self.instant())
    }

    /// How long it is until then, or zero.
    pub(crate) fn until(&self, time: DateTime<Utc>) -> Duration {
        (time - self.now()).to_std().unwrap_or_default()
    }

    pub(crate) async fn sleep_until(&self, end: Instant) {
        let mut skips = self.skipped.subscribe();
        loop {
            tokio::select! {
                () = tokio::time::sleep(end.saturating_duration_since(self.instant())) => {}
                _ = skips.changed() => {}
            }
            if self.instant() >= end {
                return;
            }
        }
    }

    pub(crate) async fn sleep(&self, length: Duration) {
        self.sleep_until(self.instant() + length).await;
    }

    fn calendar(&self, noticed: &Noticed) -> DateTime<Utc> {
        self.start.map_or_else(Utc::now, |(time, instant)| time + instant.elapsed()) + noticed.set_by
    }

    /// Whoever is the first to ask after a sleep notices it, so that no time limit is ahead of the news.
    fn look(&self) -> (Instant, MutexGuard<'_, Noticed>) {
        let mut noticed = self.noticed.lock();
        let (now, today) = (Instant::now(), self.calendar(&noticed));
        if let Some((then, that_day)) = noticed.last {
            let (by_timer, by_calendar) = (now - then, today - that_day);
            if by_timer > LONGEST_GAP {
                noticed.slept += by_timer;
            }
            if by_timer.max(by_calendar.to_std().unwrap_or_default()) > SLEEP_THAT_DROPS_THE_NETWORK {
                noticed.online_at = Some(now + *self.skipped.borrow() - noticed.slept + TIME_TO_RECONNECT);
            }
            noticed.was_set_back |= today + TICK < that_day + by_timer;
            noticed.last = Some((now, today));
        }
        (now, noticed)
    }
}
