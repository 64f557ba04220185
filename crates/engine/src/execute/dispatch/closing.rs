//! Sees to it that no run is left running: not after a crash, a fault or damage, and not if closing it is what crashes.

use std::panic::AssertUnwindSafe;

use futures::{FutureExt, StreamExt, stream};
use reprise_journal::Error::{Damaged, NotRecorded, Unavailable};
use reprise_journal::{Claimed, Owned};

use super::Dispatcher;
use crate::base::PAUSE_AFTER_ERROR;
use crate::execute::walk::{self, Halt};
use crate::prelude::*;

/// A run that has been found abandoned more often may be what brings its engine down.
const MOST_WALKS_TO_CLOSE: u32 = 2;
const CLOSED_AT_ONCE: usize = 8;

impl Dispatcher {
    /// What the walk had in memory is lost, so this is a crash of one run.
    pub async fn end_broken_run(&self, owned: Owned, cause: String) {
        tracing::error!(run = %owned.run, cause, "a run broke off");
        self.interrupt_when_able(owned, &format!("This run broke off. {cause}")).await;
    }

    /// A run that was running when its engine died is failed, and never continued.
    pub async fn end_abandoned_runs(&self) -> Result<()> {
        let abandoned = stream::iter(self.store.claim_abandoned().await?);
        let message = "Reprise stopped without warning in the middle of this run.";
        abandoned.for_each_concurrent(CLOSED_AT_ONCE, |run| self.interrupt_when_able(run, message)).await;
        Ok(())
    }

    async fn interrupt_when_able(&self, owned: Owned, message: &str) {
        while self.interrupt(owned, message).await.is_err() && !self.stopping.is_cancelled() {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
        }
    }

    async fn interrupt(&self, owned: Owned, message: &str) -> Result<()> {
        let run = match self.store.reread(owned).await {
            Ok(Some(run)) => run,
            Ok(None) => return Ok(()),
            Err(damage @ Damaged(_)) => {
                return self.close_unwalked(Claimed::blank(owned.run, "", 0), damage.to_string()).await;
            }
            Err(error) => return Err(error.into()),
        };
        if run.closings > MOST_WALKS_TO_CLOSE {
            return self.close_unwalked(run, message.to_owned()).await;
        }
        let halt = if run.cancel_requested { Halt::Canceled } else { Halt::Interrupted(message.to_owned()) };
        let walk = async {
            walk::run(&self.walker, run.clone(), CancellationToken::new(), Some(halt)).await?.commit(&self.walker).await
        };
        match AssertUnwindSafe(walk).catch_unwind().await {
            Ok(outcome @ (Ok(()) | Err(Error::Journal(Unavailable(_) | NotRecorded(_))))) => outcome,
            Ok(Err(error)) => self.close_unwalked(run, error.to_string()).await,
            Err(_) => self.close_unwalked(run, message.to_owned()).await,
        }
    }

    async fn close_unwalked(&self, run: Claimed, message: String) -> Result<()> {
        walk::close_open_rows(&self.walker, run, message).await?.commit(&self.walker).await
    }
}
