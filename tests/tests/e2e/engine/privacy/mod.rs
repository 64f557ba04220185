//! Exporting, erasing and forgetting.

mod data_requests;
mod erasure;
mod requests_by_hand;
mod retention;
