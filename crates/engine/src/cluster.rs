//! An engine's part among others that share its journal.

use std::sync::Arc;

use futures::FutureExt;
use reprise_journal::Starter;

use crate::background::{NextLook, PAUSE_AFTER_ERROR};
use crate::{Engine, Result};

impl Engine {
    pub(crate) async fn work_on_queue(self) {
        let engine = self.clone();
        let starter = Starter(Arc::new(move |workflow| {
            // A worker that ends drops its jobs, and a claim that was dropped would leave runs with nobody to walk them.
            let taking = engine.tasks.spawn(engine.clone().take_job(workflow));
            async { taking.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string()) }.boxed()
        }));
        while !self.stopping.is_cancelled() {
            if let Err(error) = self.journal.work_on_queue(starter.clone(), self.stopping.clone()).await {
                tracing::warn!(%error, "taking jobs from the queue failed");
                self.stopping.run_until_cancelled(tokio::time::sleep(PAUSE_AFTER_ERROR)).await;
            }
        }
    }

    /// An earlier job may have taken this one's run along with its own.
    async fn take_job(self, workflow: String) -> Result<()> {
        self.clock.network_is_back().await;
        if self.journal.has_due(&workflow, self.clock.now()).await? {
            self.start_runs_of(vec![workflow]).await
        } else {
            Ok(())
        }
    }

    /// Goes on while the engine is stopping, as its open tries are still its own.
    pub(crate) async fn keep_beating(self) {
        let heartbeat = self.journal.settings().heartbeat();
        let beats = async {
            loop {
                tokio::time::sleep(heartbeat).await;
                if let Ok(Err(error)) = tokio::time::timeout(2 * heartbeat, self.journal.heartbeat(self.id)).await {
                    tracing::debug!(%error, "a heartbeat failed");
                }
            }
        };
        self.stopped.run_until_cancelled(beats).await;
    }

    pub(crate) async fn leave_cluster(&self) {
        self.stopped.cancel();
        self.journal.sign_off(self.id).await.ok();
    }

    pub(crate) async fn look_for_abandoned_runs(self) -> Result<NextLook> {
        self.end_abandoned_runs().await?;
        Ok(self.journal.is_shared().then(|| self.clock.now() + self.journal.settings().heartbeat()))
    }

    /// A person may have asked another engine to cancel a run that this one is walking.
    pub(crate) async fn pass_on_cancels(self) -> Result<NextLook> {
        self.journal.cancels_for(self.id).await?.into_iter().for_each(|run| self.slots.cancel_signal(run).cancel());
        Ok(None)
    }
}
