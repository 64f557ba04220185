//! The CRM's stand-in. Like most, it makes a new record for every request, so a repeated write shows.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};

use crate::mood::refusal;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct CrmRecord {
    pub id: String,
    /// The order's id, digit for digit as it arrived.
    pub order: String,
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Collection {
    Orders,
    Payments,
}

#[derive(Clone, Default)]
pub(crate) struct Crm(Arc<Mutex<Vec<(Collection, CrmRecord)>>>);

impl Crm {
    pub(crate) fn router(self) -> Router {
        Router::new().route("/{collection}", get(find).post(create)).with_state(self)
    }

    /// Newest first.
    pub(crate) fn records(&self) -> Vec<CrmRecord> {
        self.0.lock().iter().rev().map(|(_, record)| record.clone()).collect()
    }
}

#[derive(Deserialize)]
struct NewRecord {
    order: Value,
    title: String,
}

async fn create(State(crm): State<Crm>, Path(collection): Path<Collection>, Json(new): Json<NewRecord>) -> Response {
    let order = match new.order {
        Value::Number(id) => id.to_string(),
        Value::String(id) if !id.is_empty() => id,
        _ => return refusal(StatusCode::UNPROCESSABLE_ENTITY, "A record needs the id of its order."),
    };
    let mut records = crm.0.lock();
    let record = CrmRecord { id: format!("rec-{}", records.len() + 1), order, title: new.title };
    records.push((collection, record.clone()));
    (StatusCode::CREATED, Json(record)).into_response()
}

#[derive(Deserialize)]
struct Search {
    order: String,
}

async fn find(
    State(crm): State<Crm>,
    Path(collection): Path<Collection>,
    Query(search): Query<Search>,
) -> Json<Vec<CrmRecord>> {
    let records = crm.0.lock();
    let found = records.iter().filter(|(kept_in, record)| *kept_in == collection && record.order == search.order);
    Json(found.map(|(_, record)| record.clone()).collect())
}
