//! What the window and the command line must agree on, so that one finds the other's engine.

use std::env;
use std::net::{IpAddr, Ipv4Addr};

use super::*;

pub const LISTEN: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8787);

pub fn data_folder() -> Option<PathBuf> {
    // On Windows the roaming folder is copied between computers, and "reprise" is where the program is installed.
    Some(dirs::data_local_dir()?.join(if cfg!(windows) { "reprise-data" } else { "reprise" }))
}

/// A variable that is blank counts as not set, so that it can never be the token.
pub fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}
