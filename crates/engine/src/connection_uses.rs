//! What would stop working without a connection.

use reprise_model::{ConnectionSettings, ConnectionUses, UsingWorkflow, WorkflowState};

use crate::{Engine, Error, Result};

impl Engine {
    pub async fn connection_uses(&self, name: &str) -> Result<ConnectionUses> {
        let connection = self.connections().into_iter().find(|saved| saved.name == name);
        let connection = connection.ok_or_else(|| Error::no_such("connection", name))?;
        let is_shop = matches!(connection.settings, ConnectionSettings::Shopify(_));
        let mut workflows = Vec::new();
        for (id, number) in self.journal.latest_versions().await? {
            if self.journal.standing(&id).await?.is_some_and(|standing| standing.state != WorkflowState::Archived) {
                let workflow = &self.version(&id, number).await?.workflow;
                if workflow.names_connection(name) || (is_shop && workflow.takes_any_shop()) {
                    workflows.push(UsingWorkflow { id, name: workflow.name.clone() });
                }
            }
        }
        let alerts = self.journal.alert_settings().await?.go_through(name);
        Ok(ConnectionUses { workflows, alerts })
    }
}
