//! What steps share for the engine's lifetime.

use std::sync::Arc;

use http::Extensions;
use parking_lot::Mutex;

use crate::net::{Http, Transport};
use crate::sandbox::{self, Pool};
use crate::{FileStore, KeyValues, Ledger};

pub struct World {
    pub http: Arc<Http>,
    pub ledger: Arc<dyn Ledger>,
    pub sandbox: Pool,
    /// A folder for what can be fetched again, such as a shop's schema.
    pub cache: std::path::PathBuf,
    pub(crate) files: FileStore,
    pub(crate) values: Box<dyn KeyValues>,
    shared: Mutex<Extensions>,
}

impl World {
    /// `allowed_hosts` are the loopback, private or link-local hosts that steps may reach.
    pub fn new(
        allowed_hosts: &[String],
        transport: Option<Arc<dyn Transport>>,
        sandbox: sandbox::Settings,
        cache: std::path::PathBuf,
        files: FileStore,
        values: Box<dyn KeyValues>,
        ledger: Arc<dyn Ledger>,
    ) -> Self {
        Self {
            http: Arc::new(Http::new(allowed_hosts, transport)),
            ledger,
            sandbox: Pool::new(sandbox),
            cache,
            files,
            values,
            shared: Mutex::default(),
        }
    }

    /// The one value of this type, in which steps keep what outlasts a try, such as access tokens.
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.shared.lock().get_or_insert_default::<Arc<T>>().clone()
    }
}
