//! The key-value store that steps use, kept in the journal.

use async_trait::async_trait;
use reprise_journal::{Error, KeyValueStore};
use reprise_steps::KeyValues;

use super::clock::Clock;
use crate::prelude::*;

pub(crate) struct JournalValues {
    pub store: KeyValueStore,
    pub clock: Clock,
}

impl JournalValues {
    fn expiry(&self, life: Option<Duration>) -> Option<DateTime<Utc>> {
        life.map(|life| self.clock.now() + life)
    }
}

#[async_trait]
impl KeyValues for JournalValues {
    async fn get(&self, key: &str) -> Result<Option<Value>, Failure> {
        self.store.value(key, self.clock.now()).await.map_err(failure)
    }

    async fn set(&self, key: &str, value: &Value, life: Option<Duration>) -> Result<(), Failure> {
        self.store.set_value(key, value, self.expiry(life), self.clock.now()).await.map_err(failure)
    }

    async fn delete(&self, key: &str) -> Result<(), Failure> {
        self.store.delete_value(key, self.clock.now()).await.map_err(failure)
    }

    async fn count_up(&self, key: &str, by: i64, life: Option<Duration>) -> Result<Option<i64>, Failure> {
        self.store.count_up(key, by, self.expiry(life), self.clock.now()).await.map_err(failure)
    }
}

/// A statement that fails is rolled back. A commit that fails may still have reached the disk.
pub(super) fn failure(error: Error) -> Failure {
    match error {
        Error::Database(_) | Error::Unavailable(_) => Failure::not_executed(error.to_string()),
        Error::NotRecorded(_) => Failure::unknown(error.to_string()),
        _ => Failure::permanent(error.to_string()),
    }
}
