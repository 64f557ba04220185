//! What a request costs, roughly as Shopify counts it, and the bucket that pays for it.

use std::time::Instant;

use apollo_compiler::ExecutableDocument;
use apollo_compiler::executable::{Operation, Selection, SelectionSet};
use apollo_compiler::response::JsonMap;

use super::Plan;
use crate::prelude::*;

const MUTATION_POINTS: f64 = 10.0;
const CONNECTION_POINTS: f64 = 2.0;
const MOST_POINTS: f64 = 1000.0;

pub(super) fn of(document: &ExecutableDocument, operation: &Operation, variables: &JsonMap) -> f64 {
    if operation.is_mutation() {
        return MUTATION_POINTS * operation.root_fields(document).count() as f64;
    }
    of_selections(document, &operation.selection_set, variables).max(1.0)
}

/// An object costs a point, and a list costs more the longer it may be.
fn of_selections(document: &ExecutableDocument, set: &SelectionSet, variables: &JsonMap) -> f64 {
    let inside = |set| of_selections(document, set, variables);
    let points = set.selections.iter().map(|selection| match selection {
        Selection::InlineFragment(fragment) => inside(&fragment.selection_set),
        Selection::FragmentSpread(spread) => spread.fragment_def(document).map_or(0.0, |it| inside(&it.selection_set)),
        Selection::Field(field) if field.selection_set.is_empty() || field.name == "__schema" => 0.0,
        Selection::Field(field) => {
            let first = field.specified_argument_by_name("first").and_then(|first| match first.as_variable() {
                Some(name) => variables.get(name.as_str())?.as_f64(),
                None => first.to_f64(),
            });
            let ids = field
                .specified_argument_by_name("ids")
                .and_then(|ids| variables.get(ids.as_variable()?.as_str())?.as_array());
            match first {
                Some(first) => CONNECTION_POINTS + (2.0 * first.max(2.0).ln()).floor() * inside(&field.selection_set),
                None => (1.0 + inside(&field.selection_set)) * ids.map_or(1, Vec::len) as f64,
            }
        }
    });
    points.sum()
}

pub(super) struct Bucket {
    plan: Plan,
    available: f64,
    counted_at: Instant,
}

impl Bucket {
    pub(super) fn full(plan: Plan) -> Self {
        Self { plan, available: plan.bucket_points, counted_at: Instant::now() }
    }

    /// The answer's `extensions`, or the whole answer if the points are not there.
    pub(super) fn spend(&mut self, points: f64) -> Result<Value, Value> {
        if points > MOST_POINTS {
            let message = format!("Query cost is {points}, which exceeds the single query max cost limit.");
            return Err(json!({ "errors": [{ "message": message, "extensions": { "code": "MAX_COST_EXCEEDED" } }] }));
        }
        let now = Instant::now();
        let refill = (now - self.counted_at).as_secs_f64() * self.plan.points_per_second;
        (self.available, self.counted_at) = ((self.available + refill).min(self.plan.bucket_points), now);
        if points > self.available {
            let error = json!({ "message": "Throttled", "extensions": { "code": "THROTTLED" } });
            return Err(json!({ "errors": [error], "extensions": self.figures(points, None) }));
        }
        self.available -= points;
        Ok(self.figures(points, Some(points)))
    }

    fn figures(&self, requested: f64, actual: Option<f64>) -> Value {
        let status = json!({
            "maximumAvailable": self.plan.bucket_points,
            "currentlyAvailable": self.available.floor(),
            "restoreRate": self.plan.points_per_second,
        });
        json!({ "cost": { "requestedQueryCost": requested, "actualQueryCost": actual, "throttleStatus": status } })
    }
}
