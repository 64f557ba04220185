//! What an admin sets up: connections, feeds, privacy and the team.

mod connection;
pub mod credential;
mod feed;

mod personal;
mod privacy;
mod scopes;
mod team;

pub use connection::*;
pub use feed::*;

pub use personal::*;
pub use privacy::*;
pub use scopes::*;
pub use team::*;
