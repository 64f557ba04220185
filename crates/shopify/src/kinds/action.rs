//! Ready-made action.

use indexmap::IndexMap;
use reprise_steps::kit::*;
use reprise_template::{JsonTemplate, text_of};

use crate::actions::{self, Errand, Mode, Visit};
use crate::client::Shop;
use crate::records::plain_id;
use crate::scopes;

#[kind("action")]
pub struct ReadyMadeAction {
    /// The default is the shop that the event came from, or else the only shop.
    connection: Option<String>,
    /// Its name in the catalogue, such as `add_tags`.
    action: String,
    #[serde(default)]
    fields: IndexMap<String, JsonTemplate>,
    /// For each call to Shopify.
    #[serde(default)]
    timeout_seconds: Timeout,
}

impl Kind for ReadyMadeAction {
    fn description() -> Description {
        Description {
            label: "Ready-made action",
            about: "",
            icon: icons::LuWand.data,
            place: (Group::Shop, 10),
            form: vec![
                field("action", "Action", Control::Action).also("fields"),
                field("connection", "Shop", Control::Shop).rare(),
                Timeout::field(),
            ],
            outputs: &["id", "changed"],
            only_tells: false,
            lookup: LookedUp::By("shopify_graphql"),
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        actions::card(&self.action, &json!(self.fields))
    }

    fn nature(&self) -> Nature {
        Nature::Write
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "It could not start: Shopify throttled or was unreachable before the first change. Also when \
                          what it read was changed by someone else first.",
            never_tried_again: "Shopify refused it: it would again. A change was sent and no answer came, or a part \
                                went through: it could be applied twice.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        let action = actions::find(&self.action).map_err(|message| FieldError::new("action", message))?;
        let in_fields = |name: &str, message| FieldError::new(format!("fields.{name}"), message);
        actions::check_names(action, self.fields.keys()).map_err(|error| in_fields(&error.field, error.message))?;
        for field in &action.fields {
            let written = json!(self.fields.get(&field.name));
            if !["{{", "{%"].iter().any(|liquid| written.to_string().contains(liquid)) {
                actions::check_value(field, &written).map_err(|message| in_fields(&field.name, message))?;
            }
        }
        Ok(Vec::new())
    }

    fn shop_use(&self, topic: Option<&str>) -> Option<ShopUse<'_>> {
        let needs = scopes::of_action(&self.action, json!(self.fields.get("id")).as_str(), topic);
        Some(ShopUse { connection: self.connection.as_deref(), needs })
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        let reads_first = actions::documents(&self.action).iter().any(|document| !document.is_mutation());
        let mut subjects = ["id", "item", "sku", "collection"].into_iter().filter_map(|name| self.fields.get(name));
        let subject = subjects.find(|written| reads_first && !actions::is_blank(&json!(written)));
        // An id may be given with or without its type.
        let id = subject.and_then(|subject| Some(plain_id(&subject.render(inputs.scope).ok()?)));
        Shop::target(self.connection.as_deref(), inputs)
            .map(|shop| Target { record: id.map(|id| format!("{} {id}", shop.name)), ..shop })
    }

    fn own_changes(&self, output: &Value) -> Vec<OwnChange> {
        actions::own_changes(&self.action, output)
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let action = actions::find(&self.action).in_field("action")?;
        let mut given = Map::new();
        // One that is written blank was left out, unlike one that comes out blank.
        for (name, template) in self.fields.iter().filter(|(_, written)| !actions::is_blank(&json!(written))) {
            given.insert(name.clone(), template.render(inputs.scope).in_field(name)?);
        }
        let shop = Shop::chosen(self.connection.as_deref(), inputs)?;
        let errand = Errand::new(shop, self.nature(), inputs.key, self.timeout_seconds.duration());
        Ok(Box::new(ActionCall { action, fields: actions::fill_in(action, &given)?, errand }))
    }
}

struct ActionCall {
    action: &'static ReadyAction,
    fields: Map<String, Value>,
    errand: Errand,
}

impl ActionCall {
    async fn run(&self, world: &World, mode: Mode, received: &mut Received) -> Result<Value, Failure> {
        let mut visit = Visit::new(world, &self.errand, mode, received);
        visit.act(self.action, &self.fields).await.map_err(|failure| visit.failed(failure))
    }
}

#[async_trait]
impl Call for ActionCall {
    fn sent(&self) -> Exhibit {
        let filled = self
            .action
            .fields
            .iter()
            .filter_map(|field| Some((field, in_words(field, self.fields.get(&field.name)?)?)));
        let exhibit = Exhibit::new(&self.action.label).fact("Shop", &self.errand.shop.domain);
        filled.fold(exhibit, |exhibit, (field, value)| exhibit.fact(&field.label, value))
    }

    fn destination(&self) -> Option<String> {
        Some(self.errand.shop.domain.clone())
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        self.run(world, Mode::Perform, received).await
    }

    fn applied_so_far(&self) -> Extent {
        self.errand.applied_so_far()
    }

    fn changed_nothing(&self) -> bool {
        self.errand.changed_nothing()
    }

    fn in_short(&self) -> Option<String> {
        let verb = match self.action.name.as_str() {
            "add_tags" => "get",
            "remove_tags" => "lose",
            _ => return None,
        };
        let tags: Vec<_> = self.fields.get("tags")?.as_array()?.iter().map(text_of).collect();
        Some(format!("{verb} the {} {}", if tags.len() == 1 { "tag" } else { "tags" }, words::list(&tags)))
    }

    async fn rehearse(&self, world: &World) -> Result<Exhibit, Failure> {
        let mut shown = None;
        self.run(world, Mode::Rehearse, &mut shown).await?;
        Ok(shown.unwrap_or_default())
    }
}

/// A value as its form shows it. None for one that was left blank.
fn in_words(field: &ActionField, value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(yes) => if *yes { "Yes" } else { "No" }.to_owned(),
        Value::String(text) => field.choices.iter().find(|it| it.value == *text).map_or(text, |it| &it.label).clone(),
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    })
}
