//! What an admin decides about the journal: how long history is kept, and whether a restore may go on.

mod records;
mod retention;

use parking_lot::Mutex;
use reprise_journal::{CallOff, CatalogReader, Journal, Monitor, UpkeepStore};

use crate::base::{About, Actor, Base, Clock, Vault, notice};
use crate::intake::{CATCH_UP_WARNING, Schedules};
use crate::prelude::*;

/// Removes old history, and confirms a restore.
pub struct Upkeep {
    store: UpkeepStore,
    catalog: CatalogReader,
    monitor: Monitor,
    schedules: Schedules,
    vault: Arc<Vault>,
    clock: Clock,
    stopping: CancellationToken,
    actor: Actor,
    /// When old history was last looked for, and with which setting.
    last_pass: Mutex<Option<(DateTime<Utc>, Retention)>>,
}

impl Upkeep {
    pub(crate) fn new(base: &Base, schedules: Schedules, actor: Actor) -> Self {
        let Base { journal, vault, clock, stopping, .. } = base.clone();
        let Journal { upkeep: store, catalog, monitor, .. } = journal;
        Self { store, catalog, monitor, schedules, vault, clock, stopping, actor, last_pass: Mutex::default() }
    }

    pub async fn confirm_restore(&self, ConfirmRestore { unfinished }: ConfirmRestore) -> Result<()> {
        let not_waiting = || Error::Conflict("This engine is not waiting for a restore to be confirmed.".to_owned());
        let restored = self.monitor.restored().await?.ok_or_else(not_waiting)?;
        let confirmed = match restored.reason {
            HoldReason::Backup => "a restore",
            HoldReason::Copy => "a copied data folder",
            HoldReason::Behind => "a journal that had lost records",
        };
        let (call_off, what) = match unfinished {
            Unfinished::Start => (None, format!("Confirmed {confirmed}, and started its unfinished work")),
            Unfinished::Cancel => {
                self.schedules.skip_due_schedules().await?;
                let note =
                    format!("{} This run was under way, and may have been finished since.", restored.reason.sentence());
                let call_off =
                    CallOff { until: restored.backed_up_at, note: self.actor.note(&self.vault, &note, true)? };
                (Some(call_off), format!("Confirmed {confirmed}, and canceled its unfinished work"))
            }
        };
        let (title, since) = match restored.reason {
            HoldReason::Behind => {
                ("Events since the journal's last record are not read", "its journal's last record".to_owned())
            }
            _ => (
                "Events since the backup are not read",
                format!("the backup of {}", restored.backed_up_at.format("%Y-%m-%d %H:%M UTC")),
            ),
        };
        let gap = format!(
            "Reprise does not ask Shopify for what followed {since}, as some of that has been handled. To catch up on the \
             rest, run each workflow over a Shopify search for the time in which Reprise was not running. \
             {CATCH_UP_WARNING}"
        );
        // A copy knows all that its original did, so it polls on from there.
        let gap = Some(notice(&self.catalog, &self.clock, title.to_owned(), gap).await?)
            .filter(|_| restored.reason != HoldReason::Copy);
        if !self.store.confirm_restore(call_off, gap).await? {
            return Err(not_waiting());
        }
        self.actor.audit(what, About::Nothing).await;
        Ok(())
    }
}
