//! Privacy requests, Shopify's or a person's. `person` says whom one is about, and `find` what Reprise holds of them.
//! `erase` takes that out, and `export` hands it over.

mod by_hand;
mod erase;
mod export;
mod files;
mod find;
mod person;
mod stores;

use reprise_model::{Page, Paging, PrivacyFilter, PrivacyKind, PrivacyRequest, words};
use uuid::Uuid;

pub(crate) use self::person::{check_shape, subject};
use crate::background::NextLook;
use crate::history::window;
use crate::team::About;
use crate::{Engine, Error, Result};

impl Engine {
    pub async fn privacy_requests(&self, filter: &PrivacyFilter, paging: &Paging) -> Result<Page<PrivacyRequest>> {
        Ok(self.journal.privacy_requests(filter, window(paging)?).await?)
    }

    async fn privacy_request(&self, id: Uuid) -> Result<PrivacyRequest> {
        self.journal.privacy_request(id).await?.ok_or_else(|| Error::no_such("privacy request", id))
    }

    /// Takes it off Needs attention.
    pub async fn close_privacy_request(&self, id: Uuid) -> Result<PrivacyRequest> {
        let was_listed = self.journal.close_privacy_request(id, self.clock.now()).await?;
        let request = self.privacy_request(id).await?;
        if !was_listed {
            return Err(Error::Conflict("This request is not waiting for a person.".to_owned()));
        }
        self.audit(format!("Marked a privacy request from {} as dealt with", request.shop), About::Nothing).await;
        Ok(request)
    }

    /// An alert leaves the machine, so it names no customer.
    pub(crate) async fn announce_privacy_requests(self) -> Result<NextLook> {
        for request in self.journal.unannounced_privacy_requests().await? {
            let (title, body) = match request.kind {
                PrivacyKind::DataRequest => (
                    format!("A customer of {} asks for their data", request.shop),
                    "Save it under Needs attention, and answer within 30 days.".to_owned(),
                ),
                _ => (
                    format!("An erasure left {} undone", words::count(request.left_undone, "run", "runs")),
                    format!("Data of {} was erased on request. See Needs attention.", request.shop),
                ),
            };
            self.journal.announce_privacy_request(request.id, self.notice(title, body).await?).await?;
        }
        Ok(None)
    }
}
