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
pub(crate) const CARRIER: &str = "UPS";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Shipment {
    /// "#1042".
    pub order: String,
    pub address: String,
    /// Once it has left.
    pub tracking_number: Option<String>,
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

    /// Returns the parcel of this order, and its tracking number. They are the same each time.
    pub(crate) fn dispatch(&self, order: &str) -> Option<(String, String)> {
        let mut ledger = self.0.lock();
        let (index, (_, shipment)) = ledger.shipments.iter_mut().enumerate().find(|(_, (_, it))| it.order == order)?;
        let number = shipment.tracking_number.insert(format!("1Z999AA1{:010}", index + 1));
        Some((format!("parcel-{}", index + 1), number.clone()))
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
    ledger.shipments.push((Instant::now(), Shipment { tracking_number: None, ..shipment }));
    (StatusCode::CREATED, Json(json!({ "id": format!("parcel-{}", ledger.shipments.len()) }))).into_response()
}
