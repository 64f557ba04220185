//! Lets the API answer a repeated request as it did the first time.

use reprise_journal::{IdempotencyStore, Remembered};

use crate::Result;
use crate::base::{Base, Clock};

/// The keys that requests have carried, with their answers.
pub struct IdempotencyKeys {
    store: IdempotencyStore,
    clock: Clock,
}

impl IdempotencyKeys {
    pub(crate) fn new(base: &Base) -> Self {
        let Base { journal, clock, .. } = base.clone();
        Self { store: journal.idempotency, clock }
    }

    pub async fn begin_request(&self, key: String, digest: String) -> Result<Remembered> {
        Ok(self.store.begin_request(key, digest, self.clock.now()).await?)
    }

    pub async fn answer_request(&self, key: String, status: u16, body: Vec<u8>) -> Result<()> {
        Ok(self.store.answer_request(key, status, body).await?)
    }

    pub async fn forget_request(&self, key: String) -> Result<()> {
        Ok(self.store.forget_request(key).await?)
    }
}
