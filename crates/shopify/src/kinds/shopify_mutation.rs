//! Any other change in the shop: a mutation, by a form that is made from the shop's schema.

use reprise_steps::Effect;
use reprise_steps::kit::*;
use reprise_template::{Escape, JsonTemplate, Use};

use super::reading::{schema_for, select};
use super::shopify_graphql::rules_of;
use crate::client::{CANCELLATION, JOB, KEY_VARIABLE, Request, Shop, takes_a_key};
use crate::data::{Reader, Selection, Sizes, Start, Variable};
use crate::schema::{Schema, Taking, in_words};
use crate::scopes;

/// Of a list in the answer. The rest is read afterwards.
const FIRST_PAGES: Sizes = Sizes { outer: 20, inner: 2 };

#[kind("shopify_mutation")]
pub struct ShopifyMutation {
    /// The default is the shop that the event came from, or else the only shop.
    connection: Option<String>,
    /// Its name in the Admin API, such as `orderEditBegin`.
    mutation: String,
    /// Text becomes whatever the mutation takes. One that is blank is left out. They may also be one text that comes to JSON.
    #[serde(default, skip_serializing_if = "JsonTemplate::is_null")]
    arguments: JsonTemplate,
    /// Whether an argument that is blank is sent, which can clear what is there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    send_blanks: bool,
    #[serde(default)]
    timeout_seconds: Timeout,
    /// What later steps read of the answer.
    #[serde(skip)]
    wanted: Arc<[Use]>,
}

impl Kind for ShopifyMutation {
    fn description() -> Description {
        Description {
            label: "Any other change",
            about: "Whatever else Shopify can do, by a form",
            icon: icons::LuListPlus.data,
            place: (Group::Shop, 20),
            form: vec![
                field("mutation", "Change", Control::Mutation).also("arguments"),
                field("send_blanks", "Send blank values too", Control::Flag)
                    .hint("That can clear what is there. Otherwise they are left out.")
                    .rare(),
                field("connection", "Shop", Control::Shop).rare(),
                Timeout::field(),
            ],
            outputs: &[],
            only_tells: false,
            lookup: LookedUp::By("shopify_graphql"),
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        in_words(&self.mutation)
    }

    fn nature(&self) -> Nature {
        if takes_a_key(&self.mutation) { Nature::Keyed } else { Nature::Write }
    }

    fn protections(&self) -> Option<(&'static str, &'static [Remedy])> {
        Some(("change", &[Remedy::AddLookup]))
    }

    fn rules(&self) -> Rules {
        rules_of(self.nature())
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        if self.mutation.trim().is_empty() {
            return Err(FieldError::new("mutation", "it is blank"));
        }
        Ok(Vec::new())
    }

    fn shop_use(&self, _topic: Option<&str>) -> Option<ShopUse<'_>> {
        Some(ShopUse { connection: self.connection.as_deref(), needs: vec![scopes::of_mutation(&self.mutation)] })
    }

    fn target(&self, inputs: &Inputs<'_>) -> Option<Target> {
        Shop::target(self.connection.as_deref(), inputs)
    }

    fn giving(&self, wanted: &[Use]) -> Option<Effect> {
        Some(Effect::new(Self { wanted: wanted.into(), ..self.clone() }))
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        Ok(Box::new(Mutating {
            shop: Shop::chosen(self.connection.as_deref(), inputs)?,
            arguments: self.filled_in(inputs.scope)?,
            key: inputs.key.to_owned(),
            step: self.clone(),
        }))
    }
}

impl ShopifyMutation {
    fn filled_in(&self, scope: &Scope) -> Result<Value, Failure> {
        let Some(text) = self.arguments.as_text().filter(|text| !text.is_one_value()) else {
            return self.arguments.render(scope).in_field("arguments");
        };
        match text.render_as(Escape::Json, scope).in_field("arguments")?.trim() {
            "" => Ok(Value::Null),
            json => serde_json::from_str(json).map_err(|why| format!("it is not JSON: {why}")).in_field("arguments"),
        }
    }
}

struct Mutating {
    step: ShopifyMutation,
    shop: Shop,
    arguments: Value,
    key: String,
}

impl Mutating {
    /// With what it asks for of the answer, beside the refusals.
    fn request_by(&self, schema: &Schema) -> Result<(Request, Selection), Failure> {
        let name = &self.step.mutation;
        let mutation = schema.mutation(name).in_field("mutation")?;
        let how = Taking { is_written: false, sends_blanks: self.step.send_blanks };
        let values = schema.coerce(&mutation.arguments, &self.arguments, how);
        let values = values.or_else(|error| {
            Err(error.message).in_field(if error.field.is_empty() { "arguments" } else { &error.field })
        })?;
        let given = mutation
            .arguments
            .iter()
            .filter_map(|it| Some(Variable::new(&it.name, &it.written, values.get(&it.name)?.clone())));
        let mut variables: Vec<_> = given.collect();
        let passed: Vec<_> = variables.iter().map(|it| format!("{0}: ${0}", it.name)).collect();
        let mut call = if passed.is_empty() { name.clone() } else { format!("{name}({})", passed.join(", ")) };
        if takes_a_key(name) {
            call += &format!(" @idempotent(key: ${KEY_VARIABLE})");
            variables.push(Variable::new(KEY_VARIABLE, "String!", self.key.as_str()));
        }
        let (payload, _) = schema.held_by(mutation).map_err(Failure::permanent)?;
        let mut answer = Selection::of(schema, payload);
        select(&mut answer, schema, &Start::Payload(name.clone()), &self.step.wanted, name)
            .map_err(Failure::permanent)?;
        let mut fields = answer.graphql(FIRST_PAGES);
        for refusals in payload.fields.iter().filter(|it| it.name == "userErrors" || it.name.ends_with("UserErrors")) {
            let has = |part: &&str| schema.held_by(refusals).is_ok_and(|(refusal, _)| refusal.field(part).is_some());
            let parts: Vec<_> = ["field", "message", "code"].into_iter().filter(has).collect();
            fields += &format!(" {} {{ {} }}", refusals.name, parts.join(" "));
        }
        if name == CANCELLATION {
            fields += &format!(" {JOB} {{ id }}");
        }
        let timeout = self.step.timeout_seconds.duration();
        Ok((Variable::request("mutation", &format!("{call} {{ {fields} }}"), &variables, timeout)?, answer))
    }

    /// However asking for the schema goes wrong, the change has not been sent.
    async fn request(&self, world: &World) -> Result<(Request, Selection), Failure> {
        let unsent = |failure: Failure| match failure.class {
            Class::Unknown => Failure { class: Class::NotExecuted, ..failure.before_applying() },
            _ => failure.before_applying(),
        };
        schema_for(world, &self.shop, |schema| self.request_by(schema), Result::is_ok).await.map_err(unsent)?
    }
}

#[async_trait]
impl Call for Mutating {
    fn sent(&self) -> Exhibit {
        Exhibit::new(self.step.describe()).fact("Shop", &self.shop.domain).body(format!("{:#}", self.arguments))
    }

    fn destination(&self) -> Option<String> {
        Some(self.shop.domain.clone())
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (request, answer) = self.request(world).await?;
        let payload = self.shop.call(world, &request, received).await?[&self.step.mutation].take();
        let mut later = None;
        let mut reader = Reader::new(world, &self.shop, request.timeout, &mut later);
        reader.complete(payload, &answer).await.map_err(|failure| {
            let message =
                format!("The change was made, but its answer could not be read to the end. {}", failure.message);
            Failure::permanent(message).after_applying(Extent::Partly)
        })
    }

    async fn rehearse(&self, world: &World) -> Result<Exhibit, Failure> {
        Ok(self.sent().body(self.request(world).await?.0.text()))
    }
}
