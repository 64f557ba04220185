//! Whether the journal works, and how much is waiting in it.

use std::time::Duration;

use tokio::sync::watch;

use crate::prelude::*;
use crate::tables::runs::unfinished_facets;

/// Shopify waits no longer for its answer.
const LONGEST_HEALTHY_COMMIT: Duration = Duration::from_secs(5);

pub struct Load {
    pub queued: u32,
    pub running: u32,
    pub waiting: u32,
}

/// Watches the journal, and changes none of its records.
#[derive(Clone)]
pub struct Monitor {
    pub(crate) db: Arc<Db>,
}

impl Monitor {
    /// After a failed commit this tries another, so that an engine that is sent nothing is still seen to recover.
    pub async fn check(&self) -> Result<()> {
        if self.db.writer.health.busy_for() > LONGEST_HEALTHY_COMMIT {
            return Err(Error::Unavailable("a commit does not come to its end".to_owned()));
        }
        if self.db.writer.is_failing() {
            self.db.under(Lock::Table("settings")).write(|_| futures::future::ok(()).boxed()).await?;
        }
        sql::query("SELECT 1 FROM settings LIMIT 1").fetch_optional(&self.db.readers).await?;
        Ok(())
    }

    pub async fn load(&self) -> Result<Load> {
        let query = sql::query_as(concat!(
            "SELECT COUNT(*) FILTER (WHERE facets LIKE 'queued %'), COUNT(*) FILTER (WHERE facets LIKE 'running %'),
               COUNT(*) FILTER (WHERE facets LIKE 'waiting %') FROM runs WHERE facets IN (",
            unfinished_facets!(),
            ")"
        ));
        let (queued, running, waiting) = query.fetch_one(&self.db.readers).await?;
        Ok(Load { queued, running, waiting })
    }

    /// Grows with every commit of any engine, so that whoever waits for something to happen knows when to look.
    pub fn commits(&self) -> watch::Receiver<u32> {
        self.db.writer.commits.subscribe()
    }

    pub fn changed_since(&self, revision: Option<u32>) -> Areas {
        self.db.writer.commits.changed_since(revision)
    }
}
