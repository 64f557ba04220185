//! Takes events in, walks workflows, and recovers failed runs. It decides, commits to the journal, and only
//! then acts.
//!
//! `feeds` fetches events, `intake` queues runs, `dispatch` claims them, and `walk` carries one out. `rerun`,
//! `reviews`, `jobs` and `alerts` deal with the runs that failed. `history` reads it all back, and `retention` and
//! `privacy` remove it.

mod alerts;
mod attention;
mod background;
mod backup;
mod catalog;
mod clock;
mod closing;
mod cluster;
mod connection_kinds;
mod connection_uses;
mod dispatch;
mod editor;
mod engine;
mod error;
mod event_json;
mod explain;
mod feeds;
mod history;
mod intake;
mod jobs;
mod key_values;
mod keys;
mod metrics;
mod missing;
mod privacy;
mod reports;
mod requests;
mod rerun;
mod retention;
mod reviews;
mod schedules;
mod scopes;
mod search;
mod shops;
mod signatures;
mod slots;
mod team;
mod vault;
mod walk;

pub use backup::Storage;
pub use clock::Clock;
pub use engine::{Config, Engine, open_files};
pub use error::{Error, Result};
pub use history::{Previewed, ShownStep};
pub use intake::Webhook;
pub use keys::{KEY_FILE, KEYCHAIN_FILE, kept_secret};
pub use reprise_journal::{JournalSettings, Remembered, create_folder, create_journal};
pub use reprise_steps::sandbox;
