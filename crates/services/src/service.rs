//! What a service provides, beside its kind of connection.

use reprise_steps::kit::*;

use crate::form::Form;

#[async_trait]
pub(crate) trait Service: Sync {
    fn connection(&self) -> ConnectionForm;

    /// What it takes from one connection, unless someone says otherwise.
    fn pace(&self) -> Limits;

    fn actions(&self) -> Vec<Action>;

    /// The things that one of its actions' fields can be chosen from. The form has the step's other fields.
    async fn options(&self, world: &World, list: &str, form: &Form<'_>) -> Result<Vec<Fact>, Failure>;

    /// Finds fields that do not go with this connection.
    fn check(&self, _fields: &Value, _connection: &Connection) -> Result<(), FieldError> {
        Ok(())
    }
}

pub(crate) struct Action {
    /// What a workflow file calls it. No two services share one.
    pub name: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    pub form: Vec<FormField>,
    pub outputs: &'static [&'static str],
    pub protection: Protection,
    /// Whether all that it does is to tell someone.
    pub only_tells: bool,
    /// What a step's card says. `‹name›` stands for a field as it is written.
    pub card: &'static str,
    pub prepare: fn(&Form<'_>) -> Result<Box<dyn Call>, Failure>,
}

/// What keeps a lost answer from doing it twice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Protection {
    OnlyReads,
    /// A second time leaves things as the first did.
    Upsert,
    /// The service ignores a second request with the step's key.
    Key,
    /// Its call has a `look_up`.
    Lookup,
}
