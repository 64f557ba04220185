//! What steps keep in the journal beside their rows, where every engine sees it.

use crate::prelude::*;

#[async_trait]
pub trait Ledger: Send + Sync {
    /// The newest refresh token of those that began with `first`. Until `end_renewal`, no other engine is given it: a
    /// server that sees one twice may end the whole sign-in.
    async fn begin_renewal(&self, first: &Secret) -> Result<Secret, Failure>;

    /// Returns once the token that replaces it, if one does, is on disk.
    async fn end_renewal(&self, first: &Secret, next: Option<&Secret>) -> Result<(), Failure>;

    /// Notes that a service's message is that of the write with this key, unless it is another's. Returns whose it is.
    async fn claim_message(&self, id: &str, key: &str) -> Result<String, Failure>;

    async fn is_message_claimed(&self, id: &str) -> Result<bool, Failure>;
}

impl dyn Ledger {
    /// How long a claim on a message is kept.
    pub const CLAIM_LIFE: Duration = Duration::from_secs(30 * 86_400);
    /// After this, an engine that began a renewal is taken to have died in it.
    pub const LONGEST_RENEWAL: Duration = Duration::from_secs(45);
}
