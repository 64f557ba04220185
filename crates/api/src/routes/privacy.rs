//! Shopify's privacy requests, and retention.

use axum::Json;
use axum::body::Body;
use axum::http::header;
use axum::response::IntoResponse;
use reprise_model::*;
use utoipa_axum::routes;
use uuid::Uuid;

use super::{Routes, State};
use crate::extract::{Given, Path, Query};
use crate::problem::{Answer, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(privacy_requests))
        .routes(routes!(known_customer))
        .routes(routes!(request_customer_data))
        .routes(routes!(erase_customer))
        .routes(routes!(customer_data))
        .routes(routes!(close_privacy_request))
        .routes(routes!(retention, save_retention))
}

/// The privacy requests, newest first.
#[utoipa::path(
    get, path = "/privacy-requests",
    params(PrivacyFilter, Paging),
    responses((status = OK, body = Page<PrivacyRequest>))
)]
async fn privacy_requests(
    engine: State,
    Query(filter): Query<PrivacyFilter>,
    Query(paging): Query<Paging>,
) -> Answer<Page<PrivacyRequest>> {
    Ok(Json(engine.privacy_requests(&filter, &paging).await?))
}

/// What an export or an erasure of this customer would go by. Nothing is changed.
#[utoipa::path(post, path = "/privacy-requests/preview", request_body = WhichCustomer, responses((status = OK, body = KnownCustomer)))]
async fn known_customer(engine: State, Given(which): Given<WhichCustomer>) -> Answer<KnownCustomer> {
    Ok(Json(engine.known_customer(which).await?))
}

/// Opens a data request, as if Shopify had sent it.
#[utoipa::path(post, path = "/privacy-requests/export", request_body = WhichCustomer, responses((status = OK, body = PrivacyRequest)))]
async fn request_customer_data(engine: State, Given(which): Given<WhichCustomer>) -> Answer<PrivacyRequest> {
    Ok(Json(engine.open_privacy_request(PrivacyKind::DataRequest, which).await?))
}

/// Begins to erase a customer for good, as if Shopify had asked for it.
#[utoipa::path(post, path = "/privacy-requests/erase", request_body = WhichCustomer, responses((status = OK, body = PrivacyRequest)))]
async fn erase_customer(engine: State, Given(which): Given<WhichCustomer>) -> Answer<PrivacyRequest> {
    Ok(Json(engine.open_privacy_request(PrivacyKind::CustomerErasure, which).await?))
}

/// Streams what Reprise holds about the customer of a data request.
#[utoipa::path(
    get, path = "/privacy-requests/{id}/data",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = Vec<Object>))
)]
async fn customer_data(engine: State, Path(id): Path<Uuid>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, "application/json")], Body::from_stream(engine.customer_data(id).await?)))
}

/// Takes a request off Needs attention.
#[utoipa::path(
    post, path = "/privacy-requests/{id}/close",
    params(("id" = Uuid, Path)),
    responses((status = OK, body = PrivacyRequest))
)]
async fn close_privacy_request(engine: State, Path(id): Path<Uuid>) -> Answer<PrivacyRequest> {
    Ok(Json(engine.close_privacy_request(id).await?))
}

/// How long history is kept.
#[utoipa::path(get, path = "/retention", responses((status = OK, body = Retention)))]
async fn retention(engine: State) -> Answer<Retention> {
    Ok(Json(engine.retention().await?))
}

/// Sets how long history is kept. What is older is removed from now on, for good.
#[utoipa::path(put, path = "/retention", request_body = Retention, responses((status = OK, body = Retention)))]
async fn save_retention(engine: State, Given(retention): Given<Retention>) -> Answer<Retention> {
    Ok(Json(engine.save_retention(retention).await?))
}
