//! Shopify's privacy requests, and retention.

use super::*;

/// The privacy requests, newest first.
#[operation(GET "/privacy-requests", role = Viewer, reads(Privacy))]
async fn privacy_requests(
    engine: &Engine,
    #[query] filter: PrivacyFilter,
    #[query] paging: Paging,
) -> Result<Page<PrivacyRequest>> {
    engine.privacy().privacy_requests(&filter, &paging).await
}

/// What an export or an erasure of this customer would go by. Nothing is changed.
#[operation(POST "/privacy-requests/preview", role = Admin, reads())]
async fn known_customer(engine: &Engine, #[body] which: WhichCustomer) -> Result<KnownCustomer> {
    engine.privacy().known_customer(which).await
}

/// Opens a data request, as if Shopify had sent it.
#[operation(POST "/privacy-requests/export", role = Admin)]
async fn request_customer_data(engine: &Engine, #[body] which: WhichCustomer) -> Result<PrivacyRequest> {
    engine.privacy().open_privacy_request(PrivacyKind::DataRequest, which).await
}

/// Begins to erase a customer for good, as if Shopify had asked for it.
#[operation(POST "/privacy-requests/erase", role = Admin)]
async fn erase_customer(engine: &Engine, #[body] which: WhichCustomer) -> Result<PrivacyRequest> {
    engine.privacy().open_privacy_request(PrivacyKind::CustomerErasure, which).await
}

/// Streams what Reprise holds about the customer of a data request.
#[operation(
    GET "/privacy-requests/{id}/data", role = Admin, reads(), id = "customer_data", content((Vec<Object> = "application/json"))
)]
async fn save_customer_data(engine: &Engine, id: Uuid) -> Result<Download> {
    Ok(Download {
        content_type: "application/json",
        body: axum::body::Body::from_stream(engine.privacy().customer_data(id).await?),
    })
}

/// Takes a request off Needs attention.
#[operation(POST "/privacy-requests/{id}/close", role = Admin)]
async fn close_privacy_request(engine: &Engine, id: Uuid) -> Result<PrivacyRequest> {
    engine.privacy().close_privacy_request(id).await
}

/// How long history is kept.
#[operation(GET "/retention", role = Viewer, reads(Settings))]
async fn retention(engine: &Engine) -> Result<Retention> {
    engine.upkeep().retention().await
}

/// Sets how long history is kept. What is older is removed from now on, for good.
#[operation(PUT "/retention", role = Admin)]
async fn save_retention(engine: &Engine, #[body(by_value)] retention: Retention) -> Result<Retention> {
    engine.upkeep().save_retention(retention).await
}
