//! Liquid script.

use reprise_steps::kit::*;
use reprise_template::{Script, ScriptHost};
use tokio::sync::{mpsc, oneshot};

use crate::actions::{self, Errand, Mode, Visit};
use crate::client::{Document, Shop};
use crate::scopes;

#[kind("liquid_script")]
pub struct LiquidScript {
    /// The default is the shop that the event came from, or else the only shop.
    connection: Option<String>,
    script: Script,
    /// For each call to Shopify.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Kind for LiquidScript {
    fn description() -> Description {
        Description {
            label: "Liquid script",
            about: "Read from the shop and act on it, in Liquid",
            icon: icons::LuBraces.data,
            place: (Group::Advanced, 30),
            form: vec![
                field("script", "Script", Control::Source)
                    .lines(12)
                    .hint("It reads from the shop with {% query %}, and changes it with {% action %}."),
                field("connection", "Shop", Control::Shop).rare(),
                Timeout::field(),
            ],
            outputs: &["text", "actions"],
            only_tells: false,
            lookup: LookedUp::ByItself { rank: 30, fields: json!({}) },
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        let queries = words::count(self.script.query_documents().len(), "query", "queries");
        format!("Liquid with {queries} and {}", words::count(self.script.actions().len(), "action", "actions"))
    }

    fn nature(&self) -> Nature {
        if self.script.has_actions() { Nature::Write } else { Nature::Read }
    }

    fn makes_several_changes(&self) -> bool {
        self.script.actions().len() > 1
    }

    fn needs_connection(&self) -> bool {
        self.script.has_actions() || !self.script.query_documents().is_empty()
    }

    fn rules(&self) -> Rules {
        if self.script.has_actions() {
            Rules {
                tried_again: "Shopify throttled or was unreachable before any action had changed anything. The script \
                              then starts over.",
                never_tried_again: "Anything once an action went through, or may have: starting over would do it \
                                    twice. A refusal by Shopify or a mistake in the script: it would come again.",
            }
        } else {
            Rules {
                tried_again: "Shopify throttled or could not be reached. Also a timeout, a broken connection or a \
                              server error, because this script only reads.",
                never_tried_again: "A refusal by Shopify or a mistake in the script: it would come again.",
            }
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        let queries = self.script.query_documents().iter().map(|source| query(source).map(drop));
        let actions = self.script.actions().iter().map(|tag| {
            actions::check_names(actions::find(&tag.name)?, &tag.fields)
                .map_err(|error| format!("“{}” in the action “{}”: {}", error.field, tag.name, error.message))
        });
        queries.chain(actions).collect::<Result<(), _>>().map_err(|message| FieldError::new("script", message))?;
        Ok(Vec::new())
    }

    fn shop_use(&self, topic: Option<&str>) -> Option<ShopUse<'_>> {
        let queries = self.script.query_documents().iter().filter_map(|source| query(source).ok());
        let actions = self.script.actions().iter().flat_map(|tag| scopes::of_action(&tag.name, None, topic));
        let needs = queries.flat_map(|document| scopes::of_document(&document)).chain(actions).collect();
        Some(ShopUse { connection: self.connection.as_deref(), needs })
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        Shop::target(self.connection.as_deref(), inputs).filter(|_| self.needs_connection())
    }

    fn own_changes(&self, output: &Value) -> Vec<OwnChange> {
        match output["actions"].as_array() {
            Some(done) => {
                done.iter().flat_map(|it| actions::own_changes(it["action"].as_str().unwrap_or_default(), it)).collect()
            }
            None => self.script.actions().iter().flat_map(|tag| actions::own_changes(&tag.name, output)).collect(),
        }
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let shop = self.needs_connection().then(|| Shop::chosen(self.connection.as_deref(), inputs)).transpose()?;
        let (nature, timeout) = (self.nature(), self.timeout_seconds.duration());
        Ok(Box::new(ScriptCall {
            title: self.describe(),
            script: self.script.clone(),
            scope: inputs.scope.clone(),
            errand: shop.map(|shop| Errand::new(shop, nature, inputs.key, timeout)),
        }))
    }
}

/// A write in a `query` tag would go unnoticed, and be repeated.
fn query(source: &str) -> Result<Document, String> {
    match Document::parse(source)? {
        document if document.is_mutation() => {
            Err("a query tag may only read. Make changes with the action tag, or in a Shopify Admin API step"
                .to_owned())
        }
        document => Ok(document),
    }
}

struct ScriptCall {
    title: String,
    script: Script,
    scope: Scope,
    /// None for a script that never calls a shop.
    errand: Option<Errand>,
}

impl ScriptCall {
    /// Liquid blocks, so it runs on a thread of its own. Its calls are made here, and so end with this future.
    async fn run(&self, world: &World, mode: Mode, received: &mut Received) -> Result<Value, Failure> {
        let (host, mut requests) = mpsc::channel(1);
        let (script, scope) = (self.script.clone(), self.scope.clone());
        let running = tokio::task::spawn_blocking(move || script.run(&scope, Arc::new(Host(host))));

        let mut visit = self.errand.as_ref().map(|errand| Visit::new(world, errand, mode, received));
        let (mut done, mut cause) = (Vec::new(), None);
        while let (Some(visit), Some(request)) = (&mut visit, requests.recv().await) {
            let outcome = match self.scope.check_for_lost_answers() {
                Ok(()) => carry_out(visit, request.tag, request.values, &mut done).await,
                Err(message) => Err(Failure::permanent(message)),
            };
            cause = outcome.as_ref().err().cloned();
            _ = request.answer.send(outcome.map_err(|failure| failure.message));
        }

        let message = match running.await {
            Ok(Ok(text)) => match self.scope.check_for_lost_answers() {
                Ok(()) => return Ok(json!({ "text": text.trim(), "actions": done })),
                Err(message) => message,
            },
            Ok(Err(error)) => error.to_string(),
            Err(_) => "The script stopped unexpectedly".to_owned(),
        };
        // The script's own message adds the line to that of the call which failed.
        let failure = Failure { message, ..cause.unwrap_or_else(|| Failure::permanent("")) };
        Err(match &visit {
            Some(visit) => visit.failed(failure),
            None => failure,
        })
    }
}

async fn carry_out(
    visit: &mut Visit<'_>,
    tag: Tag,
    values: Map<String, Value>,
    done: &mut Vec<Value>,
) -> Result<Value, Failure> {
    match tag {
        Tag::Query(source) => {
            let document = query(&source).in_field("script")?;
            let title = document.title();
            visit.read(document, values, &title).await
        }
        Tag::Action(name) => {
            let action = actions::find(&name).in_field("script")?;
            let mut output = visit.act(action, &actions::fill_in(action, &values)?).await?;
            output["action"] = name.into();
            done.push(output.clone());
            Ok(output)
        }
    }
}

#[async_trait]
impl Call for ScriptCall {
    fn sent(&self) -> Exhibit {
        let exhibit = Exhibit::new(&self.title).body(self.script.source());
        self.destination().into_iter().fold(exhibit, |exhibit, shop| exhibit.fact("Shop", shop))
    }

    fn destination(&self) -> Option<String> {
        self.errand.as_ref().map(|errand| errand.shop.domain.clone())
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        self.run(world, Mode::Perform, received).await
    }

    fn applied_so_far(&self) -> Extent {
        self.errand.as_ref().map_or(Extent::No, Errand::applied_so_far)
    }

    fn changed_nothing(&self) -> bool {
        self.errand.as_ref().is_none_or(Errand::changed_nothing)
    }

    fn shows_its_input(&self) -> bool {
        false
    }

    async fn rehearse(&self, world: &World) -> Result<Exhibit, Failure> {
        let mut shown = None;
        self.run(world, Mode::Rehearse, &mut shown).await?;
        Ok(shown.unwrap_or_default())
    }
}

enum Tag {
    Query(String),
    Action(String),
}

struct Request {
    tag: Tag,
    values: Map<String, Value>,
    answer: oneshot::Sender<Result<Value, String>>,
}

/// The script's end of the line to the try.
struct Host(mpsc::Sender<Request>);

impl Host {
    fn ask(&self, tag: Tag, values: Value) -> Result<Value, String> {
        let values = if let Value::Object(values) = values { values } else { Map::new() };
        let (answer, answered) = oneshot::channel();
        _ = self.0.blocking_send(Request { tag, values, answer });
        answered.blocking_recv().unwrap_or_else(|_| Err("The try was cut off".to_owned()))
    }
}

impl ScriptHost for Host {
    fn query(&self, document: &str, variables: Value) -> Result<Value, String> {
        self.ask(Tag::Query(document.to_owned()), variables)
    }

    fn action(&self, name: &str, fields: Value) -> Result<Value, String> {
        self.ask(Tag::Action(name.to_owned()), fields)
    }
}
