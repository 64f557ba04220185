//! The query for what a workflow names of its event's records and of the store.

use std::collections::{BTreeMap, BTreeSet};

use reprise_template::Use;

use super::names::Lead;
use super::*;
use crate::prelude::*;
use crate::schema::Schema;

/// Each path begins with a name, and comes with the ids of the steps that cannot do without it.
pub type Wanted = BTreeMap<Use, BTreeSet<String>>;

pub struct Plan {
    pub(crate) selection: Selection,
    /// By step: why something that it wants cannot be read.
    pub problems: BTreeMap<String, String>,
    /// Each name, and where its record will be in the answer.
    pub(super) places: BTreeMap<&'static str, String>,
}

impl Plan {
    /// A name that the topic does not lead to is left out.
    pub fn new(schema: &Schema, topic: Option<&str>, wanted: &Wanted) -> Self {
        let mut plan = Self { selection: Selection::default(), problems: BTreeMap::new(), places: BTreeMap::new() };
        for (used, steps) in wanted {
            if let Err(problem) = plan.add(schema, topic, used) {
                let problem = format!("{} cannot be read. {problem}", liquid_path(&used.path));
                // The name has to be there, for reading it to fail.
                plan.places.extend(
                    Name::called(&used.path[0])
                        .filter(|it| !plan.places.contains_key(it.name))
                        .map(|it| (it.name, "/-".to_owned())),
                );
                for step in steps {
                    plan.problems.entry(step.clone()).or_insert_with(|| problem.clone());
                }
            }
        }
        plan
    }

    fn add(&mut self, schema: &Schema, topic: Option<&str>, Use { path, is_whole }: &Use) -> Result<(), String> {
        let Some(name) = path.first().and_then(|name| Name::called(name)) else { return Ok(()) };
        let way = match name.lead(topic) {
            None => return Ok(()),
            Some(Lead::Through(way)) => way,
            Some(Lead::Id(_) | Lead::Store) => std::slice::from_ref(&name.name),
        };
        let root = Name::called(way[0]).unwrap_or(name);
        let path: Vec<_> = way[1..].iter().map(|&key| key.to_owned()).chain(path[1..].iter().cloned()).collect();
        let route = schema.route(&Start::Name(root), &path)?;
        let arguments = Vec::from_iter((root.name != "store").then(|| format!("id: ${}", root.name)));
        let query = match root.is_read_as_a_node() {
            true => Selected::node(schema, root.name, schema.named(root.kind)?),
            false => Selected::of(schema, schema.query(root.query())?),
        };
        let record = self.selection.include(Selected { arguments, ..query });
        record.inner.iter_mut().for_each(|inner| inner.add(schema, &route, *is_whole));
        let pointer = [root.query()].iter().chain(&way[1..]).map(|key| format!("/{key}")).collect();
        self.places.insert(name.name, pointer);
        Ok(())
    }

    /// The names whose records are asked for by their ids.
    pub(crate) fn records(&self) -> impl Iterator<Item = &'static Name> {
        self.selection.fields.iter().filter_map(|field| Name::called(&field.place[0]))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.selection.fields.is_empty()
    }

    /// The answer by the names that a workflow has for it.
    pub(crate) fn named(&self, answer: &Value) -> Value {
        self.places.iter().map(|(name, pointer)| (*name, answer.pointer(pointer).cloned())).collect()
    }

    /// Its first query, for checking it against Shopify's schema.
    pub fn graphql(&self) -> Result<String, Failure> {
        let ids: Vec<_> = self.records().map(|name| Variable::new(name.name, "ID!", "")).collect();
        let fields = self.selection.graphql(Sizes { outer: 1, inner: 1 });
        Ok(Variable::request("query", &fields, &ids, Duration::ZERO)?.document.source().to_owned())
    }
}

/// The full id of each record that an event leads to. `at` gives the event's value at a JSON pointer.
pub(crate) fn ids_of(topic: Option<&str>, at: impl Fn(&str) -> Value) -> BTreeMap<&'static str, String> {
    let id = |name: &'static Name| match name.lead(topic)? {
        Lead::Id(pointers) => Some((name.name, name.id_in(pointers, &at)?)),
        Lead::Through(_) | Lead::Store => None,
    };
    names_led_to(topic).filter_map(id).collect()
}
