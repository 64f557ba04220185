//! Drives the real window through WebKit's WebDriver, on a display of its own, and judges by what reached the CRM.
//!
//! Both programs must have been built first, which `cargo xtask test` does.

mod accessibility;
mod alerts;
mod background;
mod connections;
mod driver;
mod editor;
mod failed_order;
mod feeds;
mod files_of_items;
mod finding;
mod first_start;
mod jobs;
mod keyboard;
mod payloads;
mod pictures;
mod practice;
mod privacy;
mod recovery;
mod restore;
mod served;
mod shop;
mod small;
mod startup;
mod step_kinds;
mod stores;
mod team;
mod tray;
mod x11;
