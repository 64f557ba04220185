//! Webhooks from any sender, each for one workflow.

mod address;
mod body;
mod proof;

use bytes::Bytes;
use reprise_journal::{CatalogReader, Event, IntakeStore, NewEvent, Route};
use reprise_template::{LazyJson, Scope};
use reprise_workflow::{Hook, Sketch};

use crate::base::event_json::{heading, invalid};
use crate::base::{Base, Clock, LONGEST_SUBJECT, PublicAddress, Source, UNNAMED_CALL, Vault, Versions};
use crate::error::check_name;
use crate::execute::Dispatcher;
use crate::prelude::*;

const LONGEST_ID: usize = 255;
/// The sender, who may be anyone, does not learn which workflows there are.
const NOT_PROVED: &str = "No workflow takes webhooks here with this proof. Reprise's list of events has the cause.";

pub struct HookCall {
    pub workflow: String,
    /// What follows the workflow in a secret address.
    pub ending: Option<String>,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Bytes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TakenAs {
    Event,
    /// Only a draft waits for it.
    Example,
}

/// Takes partners' webhooks in.
pub struct Hooks {
    store: IntakeStore,
    dispatcher: Arc<Dispatcher>,
    catalog: CatalogReader,
    versions: Arc<Versions>,
    vault: Arc<Vault>,
    address: PublicAddress,
    clock: Clock,
}

impl Hooks {
    pub(crate) fn new(base: &Base, dispatcher: Arc<Dispatcher>) -> Self {
        let Base { journal, versions, vault, address, clock, .. } = base.clone();
        Self { store: journal.intake, dispatcher, catalog: journal.catalog, versions, vault, address, clock }
    }

    /// Returns once the event and its run are on disk. A second call with its id is recorded and starts nothing.
    pub async fn deliver(&self, call: HookCall) -> Result<TakenAs> {
        self.vault.refresh().await?;
        let waiting = self.waiting_at(&call.workflow).await?;
        let proved = waiting.ok_or_else(|| "No workflow with this id waits for another system's call.".to_owned());
        let proved = proved.and_then(|(hook, taken_as)| {
            proof::check(&hook, &self.secret_of(&hook)?, &call).map(|()| (hook, taken_as))
        });
        let (hook, taken_as) = match proved {
            Ok(proved) => proved,
            Err(cause) => {
                self.refuse(&call.workflow, Error::Unauthorized(cause)).await;
                return Err(Error::Unauthorized(NOT_PROVED.to_owned()));
            }
        };
        // An example spends no id, and is what its author needs to choose one.
        let (event, id) = match self.event_of(&call, Some(&hook).filter(|_| taken_as == TakenAs::Event)) {
            Ok(read) => read,
            Err(refusal) => return Err(self.refuse(&call.workflow, refusal).await),
        };
        let route = if taken_as == TakenAs::Event { Route::To(call.workflow) } else { Route::Example };
        self.dispatcher.take_in(NewEvent::delivered(event)?, id, route).await.map(|()| taken_as)
    }

    /// Lists a call as refused, so that someone can see why nothing ran for it. Returns the refusal.
    pub async fn refuse(&self, workflow: &str, refusal: Error) -> Error {
        let topic = words::shorten(&Hook::topic(&workflow.escape_debug().to_string()), LONGEST_SUBJECT);
        let refused = Delivery::refused(topic, UNNAMED_CALL.to_owned(), refusal.to_string(), self.clock.now());
        if let Err(error) = self.store.add_refusal(refused).await {
            tracing::error!(%error, "a refused webhook could not be listed");
        }
        refusal
    }

    /// The published version's trigger, or else a draft's.
    async fn waiting_at(&self, workflow: &str) -> Result<Option<(Hook, TakenAs)>> {
        if check_name("", workflow).is_err() {
            return Ok(None);
        }
        let state = self.catalog.trigger_state(workflow).await?;
        if let Some(state) = state.filter(|it| it.version > 0) {
            let version = self.versions.get(workflow, state.version).await?;
            match version.workflow.hook() {
                _ if state.state == WorkflowState::Archived => return Ok(None),
                Some(hook) => return Ok(Some((hook.clone(), TakenAs::Event))),
                None => {}
            }
        }
        let drafts = self.catalog.drafts(workflow).await?;
        Ok(drafts
            .iter()
            .find_map(|draft| Hook::so_far(Sketch::read(&draft.file).ok()?.hook()?))
            .map(|hook| (hook, TakenAs::Example)))
    }

    fn secret_of(&self, hook: &Hook) -> Result<Secret, String> {
        let secret = self.vault.unlocked().secrets[&hook.secret]
            .as_str()
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(Secret::new);
        secret.ok_or_else(|| format!("The workflow's secret “{}” is not saved under Connections.", hook.secret))
    }

    fn event_of(&self, call: &HookCall, hook: Option<&Hook>) -> Result<(Event, String)> {
        let (body, received_at) = (body::as_json(call)?, self.clock.now());
        let source = Source { shop: None, topic: Some(Hook::topic(&call.workflow)), received_at };
        let mut event = source.event(&heading(&body)?, body.clone())?;
        let Some(template) = hook.and_then(|hook| hook.id.as_ref()) else {
            return Ok((event, Uuid::now_v7().to_string()));
        };
        let mut scope = Scope::new(received_at);
        scope.set_event(Arc::new(LazyJson::new(body).map_err(invalid)?));
        // An id is stored and shown, so it cannot be made of a login.
        let headers = call.headers.iter().filter(|(name, _)| !credential::is_named_so(name));
        scope.set("headers", Value::from_iter(headers.map(|(name, value)| (name, value.as_str()))));
        let refuse = |why: &str| Error::Invalid(format!("The call's id, {}, {why}.", template.source().trim()));
        let id = template.render(&scope).map_err(|error| refuse(&format!("cannot be worked out: {error}")))?;
        // With a part missing, different calls would pass for one.
        if let Some(name) = scope.take_undefined().first() {
            return Err(refuse(&format!("has a blank in it: the call has no “{name}”")));
        }
        match id.trim() {
            id if id.is_empty() || template.has_blank_part(&scope) => {
                Err(refuse("comes out blank, in whole or in part"))
            }
            id if id.len() > LONGEST_ID => Err(refuse(&format!("is longer than {LONGEST_ID} characters"))),
            id if id.contains(char::is_control) => Err(refuse("holds a line break or another control character")),

            id => {
                if event.subject == UNNAMED_CALL {
                    event.subject = words::shorten(&format!("{UNNAMED_CALL} {id}"), LONGEST_SUBJECT);
                }
                Ok((event, id.to_owned()))
            }
        }
    }
}
