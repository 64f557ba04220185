//! Transactions on PostgreSQL. Transitions with the same locks would wait for each other anyway, so they form a lane,
//! and share its connection and its commits. Lanes run side by side.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, Semaphore, SemaphorePermit, watch};

use super::closed;
use super::group::{Group, Transition, prove_recovery};
use super::server::{Commit, Server};
use crate::Result;
use crate::db::locks::Locks;
use crate::db::postgres::{self, LANES};
use crate::db::sql::{self, Connection as Tx, in_time};

pub(super) struct Lanes {
    pub server: Arc<Server>,
    /// A lane is here for as long as its task works.
    waiting: Mutex<HashMap<Locks, VecDeque<Transition>>>,
    /// A lock is taken within the engine first, so that only one of its connections waits for it. Otherwise one busy
    /// lock could use them all up, and an engine that froze would hold it once for each.
    own_locks: Mutex<HashMap<i64, Arc<OwnLock>>>,
    connections: Semaphore,
    /// Why a lane last could not begin.
    refusals: watch::Sender<String>,
}

type OwnLock = tokio::sync::Mutex<()>;

/// What a lane holds during a transaction.
struct Room<'a> {
    _held: Vec<OwnedMutexGuard<()>>,
    _connection: Option<SemaphorePermit<'a>>,
}

impl Lanes {
    pub fn new(server: Arc<Server>) -> Arc<Self> {
        let (waiting, own_locks, refusals) = Default::default();
        Arc::new(Self { server, waiting, own_locks, connections: Semaphore::new(LANES as usize), refusals })
    }

    pub fn hand_in(self: &Arc<Self>, locks: Locks, transition: Transition) -> Result<()> {
        if self.server.closing.is_cancelled() {
            return Err(closed());
        }
        match self.waiting.lock().entry(locks) {
            Entry::Occupied(mut lane) => lane.get_mut().push_back(transition),
            Entry::Vacant(lane) => {
                self.server.tasks.spawn(self.clone().work(lane.key().clone()));
                lane.insert([transition].into());
            }
        }
        Ok(())
    }

    async fn work(self: Arc<Self>, locks: Locks) {
        loop {
            let mut group = Group::with_savepoint();
            let failure = self.commit_group(&locks, &mut group).await.err().map(|error| error.to_string());
            self.server.health.note(failure.as_deref());
            group.reply(failure.as_deref());
            let mut waiting = self.waiting.lock();
            if waiting.get(&locks).is_none_or(VecDeque::is_empty) {
                return drop(waiting.remove(&locks));
            }
        }
    }

    fn next(&self, locks: &Locks) -> Option<Transition> {
        self.waiting.lock().get_mut(locks)?.pop_front()
    }

    async fn commit_group(&self, locks: &Locks, group: &mut Group) -> sqlx::Result<()> {
        let (room, _busy) = (self.room(locks).await, self.server.health.begin());
        let begun = match &room {
            Ok(_) => self.begin(locks).await.inspect_err(|error| drop(self.refusals.send_replace(error.to_string()))),
            Err(cause) => Err(io::Error::other(cause.clone()).into()),
        };
        let (mut tx, number) = match begun {
            Ok(begun) => begun,
            Err(error) => {
                while let Some(transition) = self.next(locks) {
                    group.refuse(transition, &error.to_string()).await;
                }
                return Err(error);
            }
        };
        match in_time(true, self.apply_and_commit(&mut tx, number, locks, group)).await {
            Ok(commit) => {
                self.server.put_back(tx);
                self.server.tell_of(commit);
                Ok(())
            }
            Err(error) => {
                self.server.commits.note_doubt();
                self.server.give_up(tx);
                Err(error)
            }
        }
    }

    /// All that are waiting are refused along with the first, or each would wait its turn to find out the same.
    async fn room(&self, locks: &Locks) -> std::result::Result<Room<'_>, String> {
        let mut refusals = self.refusals.subscribe();
        let waiting = async {
            let mut held = Vec::new();
            for number in locks.numbers() {
                held.push(self.own_lock(*number).lock_owned().await);
            }
            // What runs alone has a connection of its own.
            let connection = if held.is_empty() { None } else { self.connections.acquire().await.ok() };
            Room { _held: held, _connection: connection }
        };
        tokio::select! {
            biased;
            _ = refusals.changed() => Err(refusals.borrow().clone()),
            room = waiting => Ok(room),
        }
    }

    fn own_lock(&self, number: i64) -> Arc<OwnLock> {
        let mut own_locks = self.own_locks.lock();
        if own_locks.len() == own_locks.capacity() {
            own_locks.retain(|_, lock| Arc::strong_count(lock) > 1);
        }
        own_locks.entry(number).or_default().clone()
    }

    /// Nothing is in doubt yet, so a connection that fails gets a second chance.
    async fn begin(&self, locks: &Locks) -> sqlx::Result<(Tx, u32)> {
        let mut is_last_chance = false;
        loop {
            let mut tx = self.server.connect().await?;
            match in_time(true, postgres::begin(&mut tx, locks)).await {
                Ok(number) => return Ok((tx, number)),
                Err(error) => {
                    self.server.give_up(tx);
                    if std::mem::replace(&mut is_last_chance, true) {
                        return Err(error);
                    }
                }
            }
        }
    }

    async fn apply_and_commit(
        &self,
        tx: &mut Tx,
        number: u32,
        locks: &Locks,
        group: &mut Group,
    ) -> sqlx::Result<Commit> {
        let applying = async {
            while let Some(transition) = if group.is_full() { None } else { self.next(locks) } {
                group.apply(tx, transition).await?;
            }
            if self.server.health.is_failing() { prove_recovery(tx).await } else { Ok(()) }
        };
        let (applied, areas) = sql::noting_areas(applying).await;
        applied?;
        postgres::commit(tx, number, areas, self.server.commits.origin).await.map(|()| (number, areas))
    }
}
