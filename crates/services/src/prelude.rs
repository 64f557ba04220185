//! What a service's module is written with.

pub use http::{Method, StatusCode};
pub use reprise_steps::kit::*;
pub use reprise_steps::net::socket::{TEST_TIMEOUT, before_the_work, tidy, tidy_secret, verdict};
pub use reprise_steps::{ConnectionGroup, ConnectionKind};
pub use reprise_template::text_of;

pub(crate) use crate::form::{Form, liquid, picked};
pub(crate) use crate::link::{Answer, Body, Link, api_url, check_api_url, entries, exposed, option};
pub(crate) use crate::service::{Action, Protection, Service};
