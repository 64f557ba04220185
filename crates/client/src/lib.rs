//! The typed client of the engine API, without the engine. Its methods are declared in `reprise-api`'s `operations`.

pub use reprise_api::client::*;
