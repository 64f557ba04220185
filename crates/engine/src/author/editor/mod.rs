//! What helps someone who is writing a workflow: choices, examples, previews and tests.

mod examples;
mod lookup;
mod path;
mod values;

use reprise_journal::{CatalogReader, Journal, RowReader, RunReader};
use reprise_shopify::topics;
use reprise_steps::World;
use reprise_workflow::{Sketch, library, time_zones};

use super::workflows::Workflows;
use crate::base::{Actor, Base, Clock, Vault, Versions};
use crate::execute::Walker;
use crate::intake::ByHand;
use crate::observe::History;
use crate::prelude::*;

/// Tries workflows out. Of all that it does, only that a lookup passed its test is recorded.
pub struct Editor {
    runs: RunReader,
    rows: RowReader,
    catalog: CatalogReader,
    workflows: Workflows,
    by_hand: ByHand,
    walker: Arc<Walker>,
    history: Arc<History>,
    world: Arc<World>,
    shops: Arc<crate::base::Shops>,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    clock: Clock,
    actor: Actor,
}

impl Editor {
    pub(crate) fn new(
        base: &Base,
        workflows: Workflows,
        by_hand: ByHand,
        walker: Arc<Walker>,
        history: Arc<History>,
        actor: Actor,
    ) -> Self {
        let Base { journal, world, shops, versions, vault, clock, .. } = base.clone();
        let Journal { runs, rows, catalog, .. } = journal;
        Self { runs, rows, catalog, workflows, by_hand, walker, history, world, shops, versions, vault, clock, actor }
    }

    pub fn actions(&self) -> Vec<ReadyAction> {
        reprise_shopify::actions::catalogue().to_vec()
    }

    pub fn service_actions(&self) -> Vec<ServiceAction> {
        reprise_services::actions()
    }

    pub async fn service_options(&self, search: &OptionSearch) -> Result<Vec<Fact>> {
        let (vault, mut scope) = (self.vault.unlocked(), reprise_template::Scope::new(self.clock.now()));
        scope.set("secrets", vault.secrets.clone());
        let options = reprise_services::options(&self.world, &vault.connections, &scope, search).await;
        options.map_err(|failure| Error::Conflict(words::sentence(&vault.mask.line(&failure.message))))
    }

    pub fn read_curl(&self, command: &str) -> Result<CurlRequest> {
        reprise_steps::read_curl(command).map_err(Error::Invalid)
    }

    pub fn choices(&self) -> Choices {
        let time_zones = time_zones().map(str::to_owned).collect();
        Choices { topics: topics::listed(), time_zones, templates: library::templates() }
    }

    pub fn compare(&self, files: &FilePair) -> Result<Vec<Difference>> {
        Ok(Sketch::read(&files.before)?.differences_to(&Sketch::read(&files.after)?))
    }
}
