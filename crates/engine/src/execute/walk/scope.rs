//! What a run's templates can read before its first step.

use reprise_template::LazyJson;

use super::*;

pub(crate) struct Givens<'a> {
    pub run: Uuid,
    pub workflow: &'a str,
    pub version: u32,
    pub event: &'a Event,
    pub vault: &'a Unlocked,
}

impl Givens<'_> {
    pub fn scope(self, now: DateTime<Utc>) -> Result<Scope> {
        let mut scope = Scope::new(now);
        scope.set_event(Arc::new(LazyJson::new(self.event.body.clone()).map_err(event_json::invalid)?));
        scope.set("shop", json!(self.event.shop));
        scope.set("topic", json!(self.event.topic));
        scope.set("run", json!({ "id": self.run, "workflow": self.workflow, "version": self.version }));
        scope.set("secrets", self.vault.secrets.clone());
        Ok(scope)
    }
}
