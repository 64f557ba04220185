//! The routes for privacy requests and retention.

use std::path::Path;

use reprise_model::*;
use uuid::Uuid;

use crate::transport::{Client, Result};

impl Client {
    pub async fn privacy_requests(&self, filter: &PrivacyFilter, paging: &Paging) -> Result<Page<PrivacyRequest>> {
        self.get(&["privacy-requests"]).query(filter).query(paging).send().await
    }

    pub async fn known_customer(&self, which: &WhichCustomer) -> Result<KnownCustomer> {
        self.post(&["privacy-requests", "preview"]).json(which).send().await
    }

    pub async fn request_customer_data(&self, which: &WhichCustomer) -> Result<PrivacyRequest> {
        self.post(&["privacy-requests", "export"]).json(which).send().await
    }

    pub async fn erase_customer(&self, which: &WhichCustomer) -> Result<PrivacyRequest> {
        self.post(&["privacy-requests", "erase"]).json(which).send().await
    }

    pub async fn save_customer_data(&self, request: Uuid, file: &Path) -> Result<()> {
        self.get(&["privacy-requests", &request.to_string(), "data"]).save_as(file).await
    }

    pub async fn close_privacy_request(&self, request: Uuid) -> Result<PrivacyRequest> {
        self.post(&["privacy-requests", &request.to_string(), "close"]).send().await
    }

    pub async fn retention(&self) -> Result<Retention> {
        self.get(&["retention"]).send().await
    }

    pub async fn save_retention(&self, retention: Retention) -> Result<Retention> {
        self.put(&["retention"]).json(&retention).send().await
    }
}
