//! What steps share for the engine's lifetime.

use std::sync::Arc;

use crate::net::{Http, Transport};
use crate::sandbox::{self, Pool};
use crate::shopify::Shops;
use crate::{FileStore, KeyValues};

pub struct World {
    pub(crate) http: Http,
    pub(crate) sandbox: Pool,
    pub(crate) shops: Shops,
    pub(crate) files: FileStore,
    pub(crate) values: Box<dyn KeyValues>,
}

impl World {
    /// `allowed_hosts` are the loopback, private or link-local hosts that steps may reach.
    pub fn new(
        allowed_hosts: &[String],
        transport: Option<Arc<dyn Transport>>,
        sandbox: sandbox::Settings,
        files: FileStore,
        values: Box<dyn KeyValues>,
    ) -> Self {
        Self {
            http: Http::new(allowed_hosts, transport),
            sandbox: Pool::new(sandbox),
            shops: Shops::default(),
            files,
            values,
        }
    }
}
