//! The practice shop's Admin API: real GraphQL over a small schema, with state, a cost bucket, idempotency
//! keys and access tokens that run out.

mod bodies;
mod changes;
mod cost;
mod fields;
mod money;
mod opening_day;
mod paging;
mod records;
mod resolve;
mod search;
mod ways;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use apollo_compiler::resolvers::Execution;
use apollo_compiler::response::JsonMap;
use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, Schema, request};

use cost::Bucket;
use paging::Rankings;

use crate::prelude::*;
pub use records::Email;
pub(crate) use records::{Outcome, Records, items, text};
pub(crate) use ways::CLIENT_SECRET;
pub use ways::Ways;

static SCHEMA: LazyLock<Valid<Schema>> = LazyLock::new(|| {
    Schema::parse_and_validate(include_str!("schema.graphql"), "schema.graphql").expect("the schema is valid")
});

/// The defaults are those of a shop on Shopify's standard plan.
#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub bucket_points: f64,
    pub points_per_second: f64,
    pub token_life: Duration,
}

impl Default for Plan {
    fn default() -> Self {
        Self { bucket_points: 2000.0, points_per_second: 100.0, token_life: Duration::from_secs(86_399) }
    }
}

/// What the Admin API has done so far.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    /// Mutations that were carried out. A repeat under the same idempotency key is not one.
    pub changes: u32,
    pub throttled: u32,
    pub tokens_granted: u32,
}

#[derive(Deserialize)]
pub(crate) struct Request {
    pub(crate) query: String,
    pub(crate) variables: Option<JsonMap>,
    /// Whether the answer is to say what the shop made of its searches.
    #[serde(skip)]
    pub(crate) debugs_searches: bool,
}

pub(crate) struct Admin {
    pub(crate) records: Records,
    pub(crate) tally: Tally,
    /// Each granted token, and when it runs out.
    pub(crate) tokens: HashMap<String, Instant>,
    rankings: Rankings,
    /// The arguments and the payload that belong to each idempotency key.
    keys: HashMap<String, (Value, Value)>,
    bucket: Bucket,
    token_life: Duration,
}

impl Admin {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            records: Records::stocked(),
            tally: Tally::default(),
            tokens: HashMap::new(),
            rankings: Rankings::default(),
            keys: HashMap::new(),
            bucket: Bucket::full(plan),
            token_life: plan.token_life,
        }
    }

    pub(crate) fn grant_token(&mut self) -> Value {
        let token = format!("practice-{}", Uuid::new_v4().simple());
        self.tokens.insert(token.clone(), Instant::now() + self.token_life);
        self.tally.tokens_granted += 1;
        json!({ "access_token": token, "expires_in": self.token_life.as_secs() })
    }

    /// Answers an app's request, if its bucket holds enough.
    pub(crate) fn answer(&mut self, request: &Request) -> Value {
        self.run(request, true).unwrap_or_else(|refusal| refusal)
    }

    /// Answers the shop's own staff, who have no bucket.
    pub(crate) fn answer_staff(&mut self, request: &Request) -> Value {
        self.run(request, false).unwrap_or_else(|refusal| refusal)
    }

    fn run(&mut self, request: &Request, is_for_an_app: bool) -> Result<Value, Value> {
        self.records.carry_out_cancellations();
        self.records.carry_out_moves();
        self.records.carry_out_charges();
        let document = ExecutableDocument::parse_and_validate(&SCHEMA, &request.query, "query").map_err(|invalid| {
            let explain =
                |error| json!({ "message": format!("{error} (the practice shop has only a part of the API)") });
            json!({ "errors": invalid.errors.iter().map(|it| explain(it.error.to_string())).collect::<Value>() })
        })?;
        let refuse = |error: request::RequestError| json!({ "errors": [error.to_graphql_error(&document.sources)] });
        let operation = document.operations.get(None).map_err(refuse)?;
        let given = request.variables.clone().unwrap_or_default();
        let variables = request::coerce_variable_values(&SCHEMA, operation, &given).map_err(refuse)?;

        let points = if is_for_an_app { cost::of(&document, operation, &variables) } else { 0.0 };
        let extensions = self.bucket.spend(points).inspect_err(|_| self.tally.throttled += 1)?;
        let (name, loses_answers) = (operation.object_type(), self.records.ways.loses_answers);
        let (admin, searches) = (RefCell::new(self), RefCell::default());
        let root = resolve::Root { admin, name, variables: &variables, is_for_an_app, searches };
        let execution =
            Execution::new(&SCHEMA, &document).enable_schema_introspection(true).coerced_variable_values(&variables);
        let mut response = execution.execute_sync(&root).map_err(refuse)?;
        for error in &mut response.errors {
            error.message = error.message.trim_start_matches("resolver error: ").to_owned();
        }
        let mut answer = json!(response);
        if loses_answers && answer.get("errors").is_some() {
            answer["data"] = Value::Null;
        }
        answer["extensions"] = extensions;
        let searches = root.searches.take();
        if request.debugs_searches && !searches.is_empty() {
            answer["extensions"]["search"] = searches.into();
        }
        Ok(answer)
    }
}
