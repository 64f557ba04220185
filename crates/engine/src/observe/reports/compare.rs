//! Two runs side by side.

use indexmap::{IndexMap, IndexSet};
use reprise_workflow::Sketch;

use super::Reports;
use crate::base::{event_json, file_of};
use crate::prelude::*;

const MOST_VALUES: usize = 200;
const LONGEST_VALUE: usize = 300;
const LEAD_IN: usize = 40;
const ROWS_READ: u32 = 5_000;
const ROWS_SHOWN: usize = 500;

impl Reports {
    pub async fn compare_runs(&self, left: Uuid, right: Uuid) -> Result<Comparison> {
        let (left, right) = (self.history.run(left).await?, self.history.run(right).await?);
        let event_of = async |run: &Run| event_json::parse(&self.history.event(run.id).await?);
        let mut event = Vec::new();
        differences("", Some(&event_of(&left).await?), Some(&event_of(&right).await?), &mut event);

        let file = async |run: &Run| file_of(&self.versions.get(&run.workflow, run.version).await?.workflow);
        let [before, after] = [file(&left).await?, file(&right).await?].map(|file| Sketch::read(file.to_string()));
        let version = before?.differences_to(&after?);

        let mut steps = paired(
            self.history.rows_of(&left, None, ROWS_READ).await?,
            self.history.rows_of(&right, None, ROWS_READ).await?,
        );
        let shortened = steps.len() > ROWS_SHOWN;
        steps.retain(|pair| pair.differs || !shortened);
        steps.truncate(ROWS_SHOWN);
        Ok(Comparison { left, right, event, version, steps, shortened })
    }
}

fn differences(path: &str, left: Option<&Value>, right: Option<&Value>, found: &mut Vec<ValuePair>) {
    match (left, right) {
        _ if found.len() == MOST_VALUES => {}
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            for field in left.keys().chain(right.keys()).collect::<IndexSet<_>>() {
                let path = if path.is_empty() { field.clone() } else { format!("{path}.{field}") };
                differences(&path, left.get(field), right.get(field), found);
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) => {
            for index in 0..left.len().max(right.len()) {
                differences(&format!("{path}[{index}]"), left.get(index), right.get(index), found);
            }
        }
        _ if left == right => {}
        _ => {
            let [left, right] = where_they_part([left, right].map(|value| value.map(Value::to_string)));
            found.push(ValuePair { path: path.to_owned(), left, right });
        }
    }
}

/// Long values are cut around their first difference, or they could read the same.
fn where_they_part(values: [Option<String>; 2]) -> [Option<String>; 2] {
    let [left, right] = values.each_ref().map(|value| value.as_deref().unwrap_or_default());
    let alike = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let start = if alike < LONGEST_VALUE - LEAD_IN { 0 } else { left.floor_char_boundary(alike - LEAD_IN) };
    let cut = if start > 0 { "…" } else { "" };
    values.map(|value| value.map(|text| format!("{cut}{}", words::shorten(&text[start..], LONGEST_VALUE))))
}

/// In the order of the left run, and then the rows that only the right one has.
fn paired(left: Vec<StepRow>, right: Vec<StepRow>) -> Vec<RowPair> {
    let mut places = IndexMap::<Place, [Option<StepRow>; 2]>::new();
    for (side, rows) in [left, right].into_iter().enumerate() {
        for row in rows {
            let place = Place { step: row.step.clone(), item: row.item.clone() };
            places.entry(place).or_default()[side] = Some(row);
        }
    }
    let outcome = |row: &StepRow| {
        let tries: Vec<_> = row.tries.iter().map(|made| (made.class, made.error.clone())).collect();
        (row.status, row.summary.clone(), row.error.clone(), tries)
    };
    let pair = |[left, right]: [Option<StepRow>; 2]| RowPair {
        differs: left.as_ref().map(outcome) != right.as_ref().map(outcome),
        left,
        right,
    };
    places.into_values().map(pair).collect()
}
