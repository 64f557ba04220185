//! Reading the store's data that a workflow names. No file holds such a step: one stands before each step that needs it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use reprise_steps::Effect;
use reprise_steps::kit::*;

use super::reading::{RULES, schema_for};
use crate::client::Shop;
use crate::data::{Name, Plan, Reader, Variable, Wanted, ids_of, liquid_path, names_led_to};
use crate::feeds::Admin;
use crate::records::{Picture, plain_id};

/// Few lists of one record are longer, and a larger page would tie up more of the shop's allowance.
const FIRST_PAGE: usize = 50;

#[derive(Debug, Clone)]
pub struct StoreData {
    pub wanted: Arc<Wanted>,
    /// For a run that is of no shop. The default is the only shop.
    pub connection: Option<String>,
    /// What an event with no topic of its own is taken to be about.
    pub topic: Option<String>,
}

impl StoreData {
    pub const KIND: &str = "store_data";

    pub fn into_effect(self) -> Effect {
        Effect::new(self)
    }

    fn connection_for(&self, inputs: &Inputs<'_>) -> Option<&str> {
        self.connection.as_deref().filter(|_| inputs.shop.is_none())
    }

    /// The names and their values, read outside any run.
    pub async fn now(&self, admin: &Admin<'_>, Picture { topic, event, .. }: &Picture) -> Result<Value, Failure> {
        let topic = topic.clone().or_else(|| self.topic.clone());
        let ids = ids_of(topic.as_deref(), |pointer| event.pointer(pointer).cloned().unwrap_or_default());
        let reading = Reading { shop: admin.shop.clone(), wanted: self.wanted.clone(), topic, ids };
        Ok(Self::values_in(&mut reading.perform(admin.world, &mut None).await?))
    }

    /// The names and their values, of this kind's output.
    pub fn values_in(output: &mut Value) -> Value {
        output.get_mut("values").map(Value::take).unwrap_or_default()
    }

    /// Why the step with this id cannot have what it names.
    pub fn problem_in<'o>(output: &'o Value, step: &str) -> Option<&'o str> {
        output["problems"][step].as_str()
    }
}

impl Registered for StoreData {
    fn kind(&self) -> &'static Description {
        static DESCRIPTION: LazyLock<Description> = LazyLock::new(StoreData::description);
        &DESCRIPTION
    }

    fn name(&self) -> &'static str {
        Self::KIND
    }

    fn written(&self) -> serde_json::Result<Value> {
        Ok(json!({}))
    }
}

impl Kind for StoreData {
    fn description() -> Description {
        Description {
            label: "Store data",
            about: "",
            icon: icons::LuShoppingBag.data,
            place: (Group::Shop, 0),
            form: Vec::new(),
            outputs: &[],
            only_tells: false,
            lookup: LookedUp::Never,
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        "Read from the store".to_owned()
    }

    fn nature(&self) -> Nature {
        Nature::Read
    }

    fn rules(&self) -> Rules {
        RULES
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        Shop::target(self.connection_for(inputs), inputs)
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        let usual = || self.topic.clone().filter(|_| inputs.scope.value_at(&["event", "scheduled_at"]).is_null());
        let topic = inputs.scope.value_at(&["topic"]).as_str().map(str::to_owned).or_else(usual);
        let in_event = |pointer: &str| inputs.scope.value_at(&format!("event{pointer}").split('/').collect::<Vec<_>>());
        let shops: BTreeSet<_> = inputs.connections.shops().map(|it| &it.shop).collect();
        if self.connection.is_none() && inputs.shop.is_none() && shops.len() > 1 {
            return Err(Failure::permanent(
                "Several shops are connected, and this run is of none. Start it for one of them, or choose the shop in a step.",
            ));
        }
        Ok(Box::new(Reading {
            shop: Shop::chosen(self.connection_for(inputs), inputs)?,
            ids: ids_of(topic.as_deref(), in_event),
            wanted: self.wanted.clone(),
            topic,
        }))
    }
}

struct Reading {
    shop: Shop,
    wanted: Arc<Wanted>,
    topic: Option<String>,
    ids: BTreeMap<&'static str, String>,
}

impl Reading {
    fn known_from_the_event(&self) -> Option<Value> {
        let known = |path: &'_ [String]| match path {
            [name, field] if field == "id" => Some((name.clone(), json!({ "id": self.ids.get(name.as_str())? }))),
            _ => None,
        };
        self.wanted.keys().map(|used| known(&used.path)).collect()
    }
}

#[async_trait]
impl Call for Reading {
    fn sent(&self) -> Exhibit {
        let mut paths: Vec<_> = self.wanted.keys().map(|used| liquid_path(&used.path)).collect();
        paths.dedup();
        let exhibit = Exhibit::new("Read from the store").fact("Shop", &self.shop.domain).body(paths.join("\n"));
        let ids = names_led_to(self.topic.as_deref()).filter_map(|name| Some((name.label, self.ids.get(name.name)?)));
        ids.fold(exhibit, |exhibit, (label, id)| exhibit.fact(label, id))
    }

    fn destination(&self) -> Option<String> {
        Some(self.shop.domain.clone())
    }

    fn reads_the_outside(&self) -> bool {
        self.known_from_the_event().is_none()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        if let Some(values) = self.known_from_the_event() {
            *received = Some(Exhibit::new("Nothing had to be asked: the event has the ids"));
            return Ok(json!({ "values": values }));
        }
        let plan_by = |schema: &_| Plan::new(schema, self.topic.as_deref(), &self.wanted);
        let plan = schema_for(world, &self.shop, plan_by, |plan| plan.problems.is_empty()).await?;
        let id_of = |name: &Name| {
            let missing = || {
                Failure::permanent(format!("The event does not say which {} it is about.", name.label.to_lowercase()))
            };
            self.ids.get(name.name).ok_or_else(missing)
        };
        let variables = plan.records().map(|name| Ok(Variable::new(name.name, "ID!", id_of(name)?.as_str())));
        let variables = variables.collect::<Result<Vec<_>, Failure>>()?;
        let mut reader = Reader::new(world, &self.shop, Timeout::default().duration(), received);
        let answer =
            if plan.is_empty() { json!({}) } else { reader.read(&plan.selection, &variables, FIRST_PAGE).await? };
        if let Some(name) = plan.records().find(|name| answer[name.name].is_null()) {
            let record = format!("{} {}", name.label.to_lowercase(), plain_id(&id_of(name)?.as_str().into()));
            let message = format!("The shop has no {record}, or does not let this app see it.");
            return Err(Failure { found_no_record: true, ..Failure::permanent(message) });
        }
        reader.sum_up("It was read");
        let mut output = json!({ "values": plan.named(&answer) });
        if !plan.problems.is_empty() {
            output["problems"] = json!(plan.problems);
        }
        Ok(output)
    }
}
