//! A real engine behind its API, judged by what reaches the destination.

mod access;
mod alerts;
mod api;
mod attention;
mod customers;
mod data_requests;
mod erasure;
mod event_retries;
mod filters;
mod flow;
mod generated;
mod http;
mod intake;
mod jobs;
mod once;
mod released;
mod reports;
mod resume;
mod retention;
mod scene;
mod search;
mod secrets;
mod stopping;
