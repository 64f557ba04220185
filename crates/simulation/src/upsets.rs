//! What happens between rounds and lasts: outages, pauses, watching, limits, and changes to orders.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::destination::HOST;
use crate::file::{MAIN, WATCHED_ORDER};
use crate::gestures::Gesture;
use crate::history::History;
use crate::prelude::*;
use crate::runs::order_of;
use crate::shop::Change;

/// Longer than Reprise may go by one answer of Shopify's.
const AFTER_A_CHANGE: Duration = Duration::from_secs(61);
const ORDERS_OF_AN_OUTAGE: Range<u64> = 194..199;

impl History {
    pub(crate) fn upset(&mut self) -> Result<()> {
        let is_down = self.cast.destination.lock().is_down;
        match self.random.random_range(0..20) {
            0..=3 if is_down => self.cast.destination.lock().is_down = false,
            0 => self.go_down()?,
            4..=7 if self.state != WorkflowState::On => self.switch(WorkflowState::On)?,
            4 => self.switch(WorkflowState::Paused)?,
            5 if self.random.random() => self.switch(WorkflowState::Off)?,
            6 => self.begin_to_watch()?,
            8..=11 => self.change_an_order()?,
            12 => {
                let rate = self.random.random::<bool>().then_some(Rate { requests: 1, per: RatePeriod::Second });
                let limits = Limits { at_once: Some(1), rate };
                self.stage
                    .ask(0, async |engine| Ok(engine.destinations().save_limits(HOST, limits).await.map(drop)?))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// So that all can come to rest.
    pub(crate) fn end_upsets(&mut self) -> Result<()> {
        self.cast.destination.lock().is_down = false;
        self.switch(WorkflowState::On)?;
        self.make_now(0, Gesture::CatchUp)
    }

    /// Enough orders come for some to fail, and the rest to be held.
    fn go_down(&mut self) -> Result<()> {
        self.cast.destination.lock().is_down = true;
        for order in ORDERS_OF_AN_OUTAGE {
            let by_hand = Gesture::RunByHand { workflow: MAIN, order, names_shop: false };
            self.make_now(0, if self.shops == 0 { by_hand } else { Gesture::Deliver { order, copy: 0 } })?;
            self.stage.pass(Duration::from_secs(3))?;
        }
        self.change_an_order()
    }

    fn begin_to_watch(&mut self) -> Result<()> {
        self.switch(WorkflowState::Watching)?;
        self.make_now(0, Gesture::RunByHand { workflow: MAIN, order: WATCHED_ORDER, names_shop: self.shops > 0 })
    }

    fn change_an_order(&mut self) -> Result<()> {
        let runs = self.runs(0)?;
        let undone: Vec<_> =
            runs.newest().filter(|run| run.workflow == MAIN && run.status != RunStatus::Succeeded).collect();
        if let Some(run) = undone.choose(&mut self.random) {
            let change = if self.random.random_bool(0.3) { Change::Cancel } else { Change::Edit };
            let now = self.stage.now()?;
            self.cast.destination.lock().shop.change(order_of(run)?, change, now);
            self.stage.skip(AFTER_A_CHANGE);
            self.until_main_is_still()?;
            self.cast.destination.lock().shop.old_changes += 1;
        }
        Ok(())
    }

    /// A pause counts from when the steps that were under way have ended.
    fn switch(&mut self, state: WorkflowState) -> Result<()> {
        self.cast.destination.lock().is_main_paused = false;
        self.stage.ask(0, async |engine| Ok(engine.workflows().set_workflow_state(MAIN, state).await.map(drop)?))?;
        self.state = state;
        if state == WorkflowState::Paused {
            self.until_main_is_still()?;
            self.cast.destination.lock().is_main_paused = true;
        }
        Ok(())
    }

    fn until_main_is_still(&self) -> Result<()> {
        while self.runs(0)?.all.iter().any(|run| run.workflow == MAIN && run.status == RunStatus::Running) {
            self.stage.pass(Duration::from_secs(1))?;
        }
        Ok(())
    }
}
