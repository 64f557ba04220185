//! The services, and their actions by name.

use std::sync::LazyLock;

use indexmap::IndexMap;
use reprise_steps::Connections;
use reprise_template::JsonTemplate;

use crate::discord::Discord;
use crate::klaviyo::Klaviyo;
use crate::prelude::*;
use crate::sheets::Sheets;
use crate::slack::Slack;
use crate::twilio::Twilio;

const SERVICES: [&dyn Service; 5] = [&Slack, &Sheets, &Klaviyo, &Discord, &Twilio];

pub(crate) struct Listed {
    pub service: &'static dyn Service,
    pub connection: ConnectionForm,
    actions: Vec<Action>,
}

static LISTED: LazyLock<[Listed; SERVICES.len()]> = LazyLock::new(|| {
    SERVICES.map(|service| Listed { service, connection: service.connection(), actions: service.actions() })
});

fn all() -> impl Iterator<Item = (&'static Listed, &'static Action)> {
    LISTED.iter().flat_map(|listed| listed.actions.iter().map(move |action| (listed, action)))
}

pub(crate) fn kinds() -> Vec<&'static str> {
    LISTED.iter().map(|listed| listed.connection.kind.as_str()).collect()
}

pub(crate) fn find(name: &str) -> Result<(&'static Listed, &'static Action), String> {
    all().find(|(_, action)| action.name == name).ok_or_else(|| {
        let names: Vec<_> = all().map(|(_, action)| action.name).collect();
        format!("there is no action “{name}”. The actions are: {}", names.join(", "))
    })
}

fn taking(settings: &ConnectionSettings) -> Option<&'static Listed> {
    LISTED.iter().find(|listed| listed.connection.kind == settings.kind())
}

pub fn actions() -> Vec<ServiceAction> {
    let described = |(Listed { connection, .. }, action): (&Listed, &Action)| ServiceAction {
        service: connection.kind.clone(),
        service_label: connection.label.clone(),
        icon: connection.icon.clone(),
        name: action.name.into(),
        label: action.label.into(),
        description: action.description.into(),
        form: action.form.clone(),
        only_tells: action.only_tells,
        outputs: action.outputs.iter().map(|&output| output.into()).collect(),
    };
    all().map(described).collect()
}

/// The kind of connection that an action takes.
pub fn service_of(action: &str) -> Option<&'static ConnectionForm> {
    find(action).ok().map(|(listed, _)| &listed.connection)
}

/// What holds for any connection while nobody has given it limits.
pub fn usual_limits(settings: &ConnectionSettings) -> Limits {
    taking(settings).map_or(Limits { at_once: settings.usual_at_once(), rate: None }, |listed| listed.service.pace())
}

/// `scope` has what is known before there is an event.
pub async fn options(
    world: &World,
    connections: &Connections,
    scope: &Scope,
    search: &OptionSearch,
) -> Result<Vec<Fact>, Failure> {
    let settings = connections.get(&search.connection)?;
    let listed =
        taking(settings).ok_or_else(|| format!("“{}” is not a service", search.connection)).in_field("connection")?;
    let written: Map<_, _> = serde_json::from_str(&search.fields).in_field("fields")?;
    // Half-typed Liquid in one field does not keep another's list from being fetched.
    let read = |(name, value)| Some((name, serde_json::from_value(value).ok()?));
    let fields: IndexMap<_, JsonTemplate> = written.into_iter().filter_map(read).collect();
    let described: Vec<_> = listed.actions.iter().flat_map(|action| action.form.clone()).collect();
    let (connection, timeout) = (&search.connection, TEST_TIMEOUT);
    let form = Form { described: &described, fields: &fields, scope, connection, settings, key: "", timeout };
    listed.service.options(world, &search.list, &form).await
}
