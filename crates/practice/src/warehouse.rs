//! The warehouse's stand-in. It ships whatever it is sent, twice if asked twice, and takes two requests a second.

use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};

use crate::mood::too_many_requests;
use crate::prelude::*;

const REQUESTS_A_SECOND: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Shipment {
    /// "#1042".
    pub order: String,
    pub address: String,
}

#[derive(Clone, Default)]
pub(crate) struct Warehouse(Arc<Mutex<Ledger>>);

#[derive(Default)]
struct Ledger {
    shipments: Vec<(Instant, Shipment)>,
    refused: u32,
}

impl Warehouse {
    pub(crate) fn router(self) -> Router {
        Router::new().route("/shipments", post(ship)).with_state(self)
    }

    /// Newest first.
    pub(crate) fn shipments(&self) -> Vec<Shipment> {
        self.0.lock().shipments.iter().rev().map(|(_, shipment)| shipment.clone()).collect()
    }

    /// How many requests came too fast.
    pub(crate) fn refused(&self) -> u32 {
        self.0.lock().refused
    }
}

async fn ship(State(warehouse): State<Warehouse>, Json(shipment): Json<Shipment>) -> Response {
    let mut ledger = warehouse.0.lock();
    let oldest_that_counts = ledger.shipments.iter().rev().nth(REQUESTS_A_SECOND - 1);
    if oldest_that_counts.is_some_and(|(at, _)| at.elapsed() < Duration::from_secs(1)) {
        ledger.refused += 1;
        return too_many_requests();
    }
    ledger.shipments.push((Instant::now(), shipment));
    (StatusCode::CREATED, Json(json!({ "id": format!("parcel-{}", ledger.shipments.len()) }))).into_response()
}
