//! Takes events in, walks workflows, and recovers failed runs. It decides, commits to the journal, and only
//! then acts.
//!
//! The folders are layers, and each imports only from those before it: `base`, `execute`, `judge`, `observe`,
//! `intake`, `author`, `recover`, `admin`. Each job is a struct that holds only what it needs, and [`Engine`] hands
//! them out.

mod admin;
mod author;
mod base;
mod engine;
mod error;
mod execute;
mod intake;
mod judge;
mod observe;
mod prelude;
mod recover;

pub use admin::{
    Destinations, IdempotencyKeys, OwnToken, Privacy, Proof, SavedConnections, Sessions, Storage, Team, Upkeep,
};
pub use author::{Backtests, Editor, Workflows};
pub use base::{Clock, KEY_FILE, KEYCHAIN_FILE, kept_secret, new_secret};
pub use engine::{Config, Engine, open_files};
pub use error::{Error, Result};
pub use intake::{ByHand, Feeds, HookCall, Hooks, TakenAs, Webhook, Webhooks};
pub use observe::{Health, History, Previewed, Reports, ShownStep, Stories};
pub use recover::{Alerts, Jobs, Recover, ReviewQueue};
pub use reprise_journal::{JournalSettings, Reading, Remembered, create_folder, create_journal, upgrade_progress};
pub use reprise_steps::sandbox;
