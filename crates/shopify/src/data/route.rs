//! Follows a path through the schema.

use reprise_template::{ANY_KEY, EACH};

use super::{Findable, Name};
use crate::prelude::*;
use crate::schema::{Field, Schema, Sort, Type, in_words, nearest};

/// Where a path begins.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    Name(&'static Name),
    /// The `items` of a Find step.
    Found(&'static Findable),
    /// The answer to the mutation with this name.
    Payload(String),
}

#[derive(Clone)]
pub struct Route<'s> {
    pub hops: Vec<Hop<'s>>,
    pub end: &'s Type,
    /// It ends at a list of those.
    pub is_list: bool,
    /// It goes through every entry of a list on the way, and so comes to many values.
    pub is_spread: bool,
    /// It ends in `size`.
    pub is_a_count: bool,
    /// It ends in the name of one member of a union or an interface, and comes to nothing for the others.
    pub is_a_member: bool,
}

#[derive(Clone)]
pub struct Hop<'s> {
    pub owner: &'s Type,
    pub field: &'s Field,
    /// What follows the field's name in the path, and is its arguments: `metafield.custom.colour`.
    pub given: Vec<String>,
    /// Of a union or an interface: the types that have the field, unless all have.
    pub on: Vec<&'s str>,
    /// The path names the owner before it, as in `purchasingEntity.PurchasingCompany.company`.
    pub is_of_a_member: bool,
}

/// The arguments that a path gives to a field. `None` if it needs some that a path cannot give.
pub(super) fn arguments_of(field: &Field) -> Option<Vec<&Field>> {
    let is_needed = |it: &&Field| it.required || (field.name == "metafield" && it.name == "namespace");
    let mut needed: Vec<_> = field.arguments.iter().filter(is_needed).collect();
    needed.sort_by_key(|argument| argument.name != "namespace");
    needed.iter().all(|argument| matches!(argument.type_name(), "String" | "ID")).then_some(needed)
}

fn is_a_position(key: &str) -> bool {
    matches!(key, "first" | "last" | ANY_KEY) || key.parse::<i64>().is_ok()
}

impl Schema {
    /// An error says what is wrong with the path, in a sentence.
    pub fn route(&self, start: &Start, path: &[String]) -> Result<Route<'_>, String> {
        let (end, is_list) = match start {
            Start::Name(name) => (self.named(name.kind)?, false),
            Start::Found(records) => (self.named(records.kind)?, true),
            Start::Payload(mutation) => self.held_by(self.mutation(mutation)?)?,
        };
        let (mut route, mut rest) =
            (Route { hops: Vec::new(), end, is_list, is_spread: false, is_a_count: false, is_a_member: false }, path);
        while let [key, after @ ..] = rest {
            rest = after;
            let is_a_field = !route.is_list && route.end.field(key).is_some();
            // A list that a filter has made is not known here as one.
            let may_be_a_list = route.is_list || route.is_spread || route.end.is_plain();
            match key.as_str() {
                _ if route.end.name == "JSON" => break,
                EACH => route.is_spread |= std::mem::take(&mut route.is_list),
                "size" if may_be_a_list && !is_a_field => return Ok(Route { is_a_count: true, ..route }),
                "__typename" if route.is_a_member => return Ok(route),
                "__typename" if !route.is_list => return Ok(Route { end: self.named("String")?, ..route }),
                key if may_be_a_list && !is_a_field && is_a_position(key) && (route.is_list || key != ANY_KEY) => {
                    route.is_list = false;
                }
                key if !route.is_list
                    && route.end.sort == Sort::Abstract
                    && route.end.members.iter().any(|it| it == key) =>
                {
                    (route.end, route.is_a_member) = (self.named(key)?, true);
                }
                key => route = self.onward(route, key, &mut rest)?,
            }
        }
        Ok(route)
    }

    fn onward<'s>(&'s self, mut route: Route<'s>, key: &str, rest: &mut &[String]) -> Result<Route<'s>, String> {
        let (owner, here) =
            (route.end, route.hops.last().map_or_else(|| in_words(&route.end.name), |hop| hop.field.label.clone()));
        if route.is_list {
            let unwrapped =
                if matches!(key, "nodes" | "edges") { format!(" It needs no “{key}”.") } else { String::new() };
            return Err(format!(
                "“{here}” is a list, so it has no “{key}”.{unwrapped} Go through it with a loop or a rule over a list, or take its first entry."
            ));
        }
        if key == ANY_KEY {
            return Err(format!(
                "A field of “{here}” is chosen only when the run is under way. Name it, so that it can be read."
            ));
        }
        let (field, on) = self.field_of(owner, key).ok_or_else(|| {
            let names = owner.fields.iter().filter(|field| !field.is_deprecated).map(|field| field.name.as_str());
            format!("“{here}” has no “{key}”.{}", nearest(key, names))
        })?;
        let arguments = arguments_of(field).ok_or_else(|| {
            format!("“{key}” needs settings that a name cannot give. A Shopify Admin API step can read it.")
        })?;
        // `map` goes through the entries again before each key.
        let mut keys = std::iter::from_fn(|| rest.split_off_first()).filter(|key| *key != EACH);
        let given: Option<Vec<_>> =
            arguments.iter().map(|_| keys.next().filter(|key| *key != ANY_KEY).cloned()).collect();
        let given = given.ok_or_else(|| {
            let example: String = arguments.iter().map(|argument| format!(".‹{}›", argument.name)).collect();
            format!("“{key}” has to be told which is meant, as in {key}{example}.")
        })?;
        (route.end, route.is_list) = self.held_by(field)?;
        // Asked for one name, `quantities` answers with a list of one.
        route.is_list &= !arguments.iter().any(|argument| argument.is_list());
        route.hops.push(Hop { owner, field, given, on, is_of_a_member: std::mem::take(&mut route.is_a_member) });
        Ok(route)
    }

    fn field_of<'s>(&'s self, owner: &'s Type, name: &str) -> Option<(&'s Field, Vec<&'s str>)> {
        if let Some(own) = owner.field(name) {
            return Some((own, Vec::new()));
        }
        let members = owner.members.iter().filter(|_| owner.sort == Sort::Abstract);
        let having: Vec<_> = members.filter_map(|it| Some((it.as_str(), self.named(it).ok()?.field(name)?))).collect();
        let (_, first) = *having.first()?;
        let is_plain = |field: &Field| self.named(field.type_name()).is_ok_and(Type::is_plain);
        let is_alike = |field: &Field| field.type_name() == first.type_name() || (is_plain(field) && is_plain(first));
        Some((first, having.iter().filter(|(_, field)| is_alike(field)).map(|(member, _)| *member).collect()))
    }
}

impl Route<'_> {
    pub fn value_kind(&self) -> ValueKind {
        let is_an_amount =
            self.hops.last().is_some_and(|hop| hop.owner.name == "MoneyV2" && hop.field.name == "amount");
        match self.end.value_kind() {
            _ if self.is_a_count => ValueKind::Number,
            ValueKind::Group if self.is_list => ValueKind::List,
            _ if self.is_list => ValueKind::Texts,
            _ if is_an_amount => ValueKind::Money,
            kind => kind,
        }
    }
}
