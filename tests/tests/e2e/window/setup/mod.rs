//! Starting Reprise, and connecting it to stores.

mod connections;
mod feeds;
mod first_start;
mod logins;
mod startup;
mod stores;
