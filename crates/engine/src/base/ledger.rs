//! Steps' refresh tokens and their claims on messages, kept in the journal.

use async_trait::async_trait;
use reprise_journal::{LedgerStore, Renewal};
use reprise_steps::Ledger;
use sha2::{Digest, Sha256};

use super::clock::Clock;
use super::key_values::failure;
use super::vault::Vault;
use crate::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub(crate) struct JournalLedger {
    pub store: LedgerStore,
    pub vault: Arc<Vault>,
    pub clock: Clock,
}

/// Names a sign-in by its first refresh token, and gives nothing of that away.
pub(crate) fn sign_in_id(first: &Secret) -> Uuid {
    Uuid::new_v5(&Uuid::NAMESPACE_OID, &Sha256::digest(first.expose()))
}

#[async_trait]
impl Ledger for JournalLedger {
    async fn begin_renewal(&self, first: &Secret) -> Result<Secret, Failure> {
        let id = sign_in_id(first);
        let sealed = loop {
            let now = self.clock.now();
            match self.store.begin_renewal(id, now, now + <dyn Ledger>::LONGEST_RENEWAL).await.map_err(failure)? {
                Renewal::Begun(Some(sealed)) => break sealed,
                Renewal::Begun(None) => return Ok(first.clone()),
                Renewal::Taken => tokio::time::sleep(BETWEEN_LOOKS).await,
            }
        };
        let newest = self.vault.sealer.unseal(&id.to_string(), &sealed).and_then(|plain| String::from_utf8(plain).ok());
        newest
            .map(Secret::new)
            .ok_or_else(|| Failure::permanent("its sign-in was saved with another key. Sign in again"))
    }

    async fn end_renewal(&self, first: &Secret, next: Option<&Secret>) -> Result<(), Failure> {
        let id = sign_in_id(first);
        let sealed = next.map(|next| self.vault.sealer.seal(&id.to_string(), next.expose().as_bytes())).transpose();
        self.store
            .end_renewal(id, sealed.map_err(|error| Failure::permanent(error.to_string()))?)
            .await
            .map_err(failure)
    }

    async fn claim_message(&self, id: &str, key: &str) -> Result<String, Failure> {
        let now = self.clock.now();
        self.store
            .claim_message(id.to_owned(), key.to_owned(), now, now + <dyn Ledger>::CLAIM_LIFE)
            .await
            .map_err(failure)
    }

    async fn is_message_claimed(&self, id: &str) -> Result<bool, Failure> {
        self.store.is_message_claimed(id).await.map_err(failure)
    }
}
