//! What a workflow reads of its event, and the items of a manual execution do not have.

use reprise_workflow::{Surroundings, Workflow};

use super::Jobs;
use crate::base::{examine, file_of};
use crate::prelude::*;

const MOST_NAMED: usize = 20;

/// Each path that is read, with the number of items that lack it.
pub(super) struct Lacking {
    paths: Vec<(Vec<String>, u32)>,
    items: u32,
}

impl Jobs {
    pub(super) async fn lacking_for(&self, workflow: &Workflow) -> Result<Lacking> {
        let examined = examine(file_of(workflow)?.to_string(), Surroundings::default(), self.clock.now()).await?;
        Ok(Lacking { paths: examined.event_paths.into_iter().map(|path| (path, 0)).collect(), items: 0 })
    }
}

impl Lacking {
    pub fn observe(&mut self, item: &Value) {
        self.items += 1;
        for (path, count) in &mut self.paths {
            *count += u32::from(lacks(item, path));
        }
    }

    pub fn warning(&self) -> Option<String> {
        let name = |(path, count): &(Vec<String>, u32)| match *count {
            count if count == self.items => format!("“{}”", path.join(".")),
            count => format!("“{}” (in {count} of {})", path.join("."), self.items),
        };
        let mut names: Vec<_> = self.paths.iter().filter(|(_, count)| *count > 0).map(name).collect();
        if names.len() > MOST_NAMED {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("{more} more"));
        }
        let subject = if names.len() == 1 { "It" } else { "They" };
        (!names.is_empty()).then(|| {
            format!(
                "The workflow reads {}, which these items do not have. {subject} will be blank.",
                words::list(&names)
            )
        })
    }
}

/// A null or an empty list is a value, and so lacks nothing that lies below it.
fn lacks(value: &Value, path: &[String]) -> bool {
    let Some((name, rest)) = path.split_first() else { return false };
    let is_of_a_list = matches!(name.as_str(), "first" | "last" | "size") || name.parse::<i64>().is_ok();
    match value {
        Value::Null => false,
        Value::Array(entries) => entries.iter().any(|entry| lacks(entry, if is_of_a_list { rest } else { path })),
        Value::Object(fields) => fields.get(name).map_or(name != "size", |inner| lacks(inner, rest)),
        _ => !is_of_a_list,
    }
}
