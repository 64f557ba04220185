//! From a delivery to the end of its run.

mod clock;
mod flow;
mod http;
mod http_bodies;
mod intake;
mod keys;
mod once;
mod secrets;
mod stopping;
