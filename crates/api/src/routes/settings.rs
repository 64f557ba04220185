//! Connections and alerts.

use axum::Json;
use axum::http::StatusCode;
use reprise_model::*;
use utoipa_axum::routes;

use super::{Routes, State};
use crate::extract::{Given, Path, Query};
use crate::problem::{Answer, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(connections))
        .routes(routes!(save_connection, delete_connection))
        .routes(routes!(test_connection))
        .routes(routes!(connection_uses))
        .routes(routes!(alerts))
        .routes(routes!(test_alert))
        .routes(routes!(alert_settings, save_alert_settings))
}

/// Every connection, without its secrets.
#[utoipa::path(get, path = "/connections", responses((status = OK, body = Page<Connection>)))]
async fn connections(engine: State) -> Answer<Page<Connection>> {
    Ok(Json(Page::whole(engine.connections())))
}

/// Saves a connection or a secret.
#[utoipa::path(
    put, path = "/connections/{name}",
    params(("name" = String, Path)),
    request_body = ConnectionSettings,
    responses((status = OK, body = Connection))
)]
async fn save_connection(
    engine: State,
    Path(name): Path<String>,
    Given(settings): Given<ConnectionSettings>,
) -> Answer<Connection> {
    Ok(Json(engine.save_connection(&name, settings).await?))
}

/// Deletes a connection and its secrets.
#[utoipa::path(delete, path = "/connections/{name}", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_connection(engine: State, Path(name): Path<String>) -> Result<StatusCode, Refusal> {
    engine.delete_connection(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Tries these settings without saving them.
#[utoipa::path(
    post, path = "/connections/{name}/test",
    params(("name" = String, Path)),
    request_body = ConnectionSettings,
    responses((status = OK, body = ConnectionTest))
)]
async fn test_connection(
    engine: State,
    Path(name): Path<String>,
    Given(settings): Given<ConnectionSettings>,
) -> Answer<ConnectionTest> {
    Ok(Json(engine.test_connection(&name, settings).await?))
}

/// The workflows and alerts that need a connection.
#[utoipa::path(
    get, path = "/connections/{name}/uses",
    params(("name" = String, Path)),
    responses((status = OK, body = ConnectionUses))
)]
async fn connection_uses(engine: State, Path(name): Path<String>) -> Answer<ConnectionUses> {
    Ok(Json(engine.connection_uses(&name).await?))
}

/// Alerts, newest first.
#[utoipa::path(get, path = "/alerts", params(Paging), responses((status = OK, body = Page<Alert>)))]
async fn alerts(engine: State, Query(paging): Query<Paging>) -> Answer<Page<Alert>> {
    Ok(Json(engine.alerts(&paging).await?))
}

/// Where alerts go.
#[utoipa::path(get, path = "/alerts/settings", responses((status = OK, body = AlertSettings)))]
async fn alert_settings(engine: State) -> Answer<AlertSettings> {
    Ok(Json(engine.alert_settings().await?))
}

/// Sets where alerts go.
#[utoipa::path(
    put, path = "/alerts/settings",
    request_body = AlertSettings,
    responses((status = OK, body = AlertSettings))
)]
async fn save_alert_settings(engine: State, Given(settings): Given<AlertSettings>) -> Answer<AlertSettings> {
    Ok(Json(engine.save_alert_settings(settings).await?))
}

/// Sends a test alert with these settings, without saving them.
#[utoipa::path(post, path = "/alerts/test", request_body = AlertSettings, responses((status = OK, body = AlertTest)))]
async fn test_alert(engine: State, Given(settings): Given<AlertSettings>) -> Answer<AlertTest> {
    Ok(Json(engine.test_alert(settings).await?))
}
