//! An engine's part among others that share its journal.

use futures::FutureExt;
use reprise_journal::Starter;

use super::Dispatcher;
use crate::base::{NextLook, PAUSE_AFTER_ERROR};
use crate::prelude::*;

impl Dispatcher {
    pub async fn work_on_queue(self: Arc<Self>) {
        let dispatcher = self.clone();
        let starter = Starter(Arc::new(move |workflow| {
            // A worker that ends drops its jobs, and a claim that was dropped would leave runs with nobody to walk them.
            let taking = dispatcher.tasks.spawn(dispatcher.clone().take_job(workflow));
            async { taking.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string()) }.boxed()
        }));
        while !self.stopping.is_cancelled() {
            if let Err(error) = self.cluster.work_on_queue(starter.clone(), self.stopping.clone()).await {
                tracing::warn!(%error, "taking jobs from the queue failed");
                self.stopping.run_until_cancelled(tokio::time::sleep(PAUSE_AFTER_ERROR)).await;
            }
        }
    }

    /// An earlier job may have taken this one's run along with its own.
    async fn take_job(self: Arc<Self>, workflow: String) -> Result<()> {
        self.clock.network_is_back().await;
        if self.runs.has_due(&workflow, self.clock.now()).await? {
            self.start_runs_of(vec![workflow]).await
        } else {
            Ok(())
        }
    }

    /// Goes on while the engine is stopping, as its open tries are still its own.
    pub async fn keep_beating(self: Arc<Self>) {
        let heartbeat = self.cluster.settings().heartbeat();
        let beats = async {
            loop {
                tokio::time::sleep(heartbeat).await;
                if let Ok(Err(error)) = tokio::time::timeout(2 * heartbeat, self.cluster.heartbeat()).await {
                    tracing::debug!(%error, "a heartbeat failed");
                }
            }
        };
        self.stopped.run_until_cancelled(beats).await;
    }

    pub async fn leave_cluster(&self) {
        self.stopped.cancel();
        self.cluster.sign_off().await.ok();
    }

    pub async fn look_for_abandoned_runs(self: Arc<Self>) -> Result<NextLook> {
        self.end_abandoned_runs().await?;
        Ok(self.cluster.is_shared().then(|| self.clock.now() + self.cluster.settings().heartbeat()))
    }

    /// A person may have asked another engine to cancel a run that this one is walking.
    pub async fn pass_on_cancels(self: Arc<Self>) -> Result<NextLook> {
        self.store.cancels_for().await?.into_iter().for_each(|run| self.slots.cancel_signal(run).cancel());
        Ok(None)
    }
}
