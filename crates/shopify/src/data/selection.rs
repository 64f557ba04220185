//! The fields to ask for, and their GraphQL, with pages of a size that Shopify's cost limit allows.

use super::common::usual_fields;
use super::route::{Hop, Route, arguments_of};
use crate::prelude::*;
use crate::schema::{Field, Schema, Type};

/// How many entries a list within a list gets at first. Most are no longer, and the rest costs a call each.
const INNER_PAGES: [usize; 4] = [10, 5, 2, 1];

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The type that they are fields of.
    pub(super) kind: String,
    pub(super) is_node: bool,
    pub(super) fields: Vec<Selected>,
}

#[derive(Debug, Clone)]
pub(crate) struct Selected {
    /// Where its value goes: under its name, and then under each argument that the path gave.
    pub place: Vec<String>,
    pub name: String,
    /// As GraphQL, without those for paging.
    pub arguments: Vec<String>,
    /// The one type of a union or an interface for which it is asked.
    pub on: Option<String>,
    /// The one type that its value is taken to be, where the schema has only an interface.
    pub taken_as: Option<String>,
    pub form: Form,
    pub inner: Option<Selection>,
    /// No further page is read once it has so many entries.
    pub enough: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    AsItComes,
    FirstOfList,
    Nodes,
    Edges,
}

/// The entries on a page of an outermost list, and of one within it.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub outer: usize,
    pub inner: usize,
}

impl Sizes {
    /// The largest at which `cost` stays within the points.
    pub fn fitting(points: usize, most: usize, cost: impl Fn(Self) -> usize) -> Option<Self> {
        INNER_PAGES.into_iter().find_map(|inner| {
            let outers = Vec::from_iter(inner.min(most)..=most);
            let fitting = outers.partition_point(|&outer| cost(Self { outer, inner }) <= points);
            Some(Self { outer: outers[fitting.checked_sub(1)?], inner })
        })
    }
}

impl Selection {
    /// A record always comes with its id, by which its lists are read on and an erasure finds it.
    pub fn of(schema: &Schema, kind: &Type) -> Self {
        let mut selection = Self { kind: kind.name.clone(), is_node: kind.is_node, fields: Vec::new() };
        let id = kind.field("id").filter(|_| kind.is_node && kind.name != "Shop");
        selection.fields.extend(id.map(|id| Selected::of(schema, id)));
        selection
    }

    /// The route starts at this selection's type.
    pub fn add(&mut self, schema: &Schema, route: &Route<'_>, is_whole: bool) {
        self.add_hops(schema, &route.hops, &|end| match end.fields.iter().any(|it| it.place == ["__typename"]) {
            _ if route.is_a_member => end.add_member(schema, route.end, is_whole),
            false if route.end.is_plain() => end.fields.push(Selected::plain("__typename")),
            _ if is_whole && !route.is_a_count => end.add_usual(schema),
            _ => {}
        });
    }

    fn add_hops(&mut self, schema: &Schema, hops: &[Hop<'_>], at_the_end: &dyn Fn(&mut Self)) {
        let Some((hop, rest)) = hops.split_first() else { return at_the_end(self) };
        let types = hop.on.iter().map(|&kind| Some(kind.to_owned())).chain(hop.on.is_empty().then_some(None));
        for on in types {
            let selected = Selected { on, ..Selected::for_hop(schema, hop) };
            let selected = if hop.is_of_a_member { selected.of_member(hop.owner) } else { selected };
            if let Some(inner) = &mut self.include(selected).inner {
                inner.add_hops(schema, rest, at_the_end);
            }
        }
    }

    fn add_member(&mut self, schema: &Schema, member: &Type, is_whole: bool) {
        self.include(Selected::plain("__typename").of_member(member));
        for field in usual_fields(schema, member).filter(|_| is_whole) {
            let selected = self.include(Selected::of(schema, field).of_member(member));
            selected.inner.iter_mut().for_each(|inner| inner.add_usual(schema));
        }
    }

    pub(crate) fn add_usual(&mut self, schema: &Schema) {
        for field in schema.named(&self.kind).into_iter().flat_map(|kind| usual_fields(schema, kind)) {
            self.include(Selected::of(schema, field)).inner.iter_mut().for_each(|inner| inner.add_usual(schema));
        }
    }

    /// Returns the one that is there, which may have been before.
    pub(crate) fn include(&mut self, selected: Selected) -> &mut Selected {
        let known = self.fields.iter().position(|it| (&it.place, &it.on) == (&selected.place, &selected.on));
        let index = known.unwrap_or(self.fields.len());
        self.fields.extend(known.is_none().then_some(selected));
        &mut self.fields[index]
    }

    /// Between its braces.
    pub(crate) fn graphql(&self, sizes: Sizes) -> String {
        let fields = self.fields.iter().enumerate().map(|(index, field)| field.graphql(index, sizes, ""));
        Some(fields.collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| "__typename".to_owned())
    }

    /// It counts every page as full, which is the dearest way that Shopify is known to reckon.
    pub(crate) fn points(&self, sizes: Sizes) -> usize {
        self.fields.iter().map(|field| field.points(sizes)).fold(0, usize::saturating_add)
    }

    pub(super) fn has_pages(&self) -> bool {
        self.fields.iter().any(|field| field.is_paged() || field.inner.as_ref().is_some_and(Self::has_pages))
    }

    /// Two that ask for as much between them. `None` if there is only one way down.
    pub(super) fn halves(&self) -> Option<[Self; 2]> {
        let (plain, groups): (Vec<_>, Vec<_>) = self.fields.iter().cloned().partition(|field| field.inner.is_none());
        let parts = match &groups[..] {
            [] => return None,
            [only] => only.inner.as_ref()?.halves()?.map(|half| vec![Selected { inner: Some(half), ..only.clone() }]),
            _ => [groups[..groups.len() / 2].to_vec(), groups[groups.len() / 2..].to_vec()],
        };
        Some(parts.map(|part| Self { fields: [plain.clone(), part].concat(), kind: self.kind.clone(), ..*self }))
    }
}

impl Selected {
    pub fn of(schema: &Schema, field: &Field) -> Self {
        let form = match schema.named(field.type_name()).ok().filter(|own| own.is_connection()) {
            Some(connection) if connection.field("nodes").is_some() => Form::Nodes,
            Some(_) => Form::Edges,
            None => Form::AsItComes,
        };
        let group = schema.held_by(field).ok().map(|(holds, _)| holds).filter(|holds| !holds.is_plain());
        Self { form, inner: group.map(|kind| Selection::of(schema, kind)), ..Self::plain(&field.name) }
    }

    fn plain(name: &str) -> Self {
        let (name, form) = (name.to_owned(), Form::AsItComes);
        let (arguments, on, taken_as, inner) = Default::default();
        Self { place: vec![name.clone()], name, arguments, on, taken_as, form, inner, enough: usize::MAX }
    }

    /// A record of this type, which goes under this name.
    pub(super) fn node(schema: &Schema, name: &str, kind: &Type) -> Self {
        let (taken_as, inner) = (Some(kind.name.clone()), Some(Selection::of(schema, kind)));
        Self { place: vec![name.to_owned()], taken_as, inner, ..Self::plain("node") }
    }

    /// Asked for only of this member of a union, and kept under the member's name.
    fn of_member(self, member: &Type) -> Self {
        Self { place: [vec![member.name.clone()], self.place].concat(), on: Some(member.name.clone()), ..self }
    }

    fn for_hop(schema: &Schema, Hop { field, given, .. }: &Hop<'_>) -> Self {
        let mut selected = Self::of(schema, field);
        for (argument, value) in arguments_of(field).unwrap_or_default().into_iter().zip(given) {
            selected.place.push(value.clone());
            selected.arguments.push(format!(
                "{}: {}",
                argument.name,
                if argument.is_list() { json!([value]) } else { json!(value) }
            ));
            if argument.is_list() && field.is_list() {
                selected.form = Form::FirstOfList;
            }
        }
        selected
    }

    pub(super) fn is_paged(&self) -> bool {
        matches!(self.form, Form::Nodes | Form::Edges)
    }

    /// What the answer calls it. Two that share a name there would have to be the same.
    pub(super) fn alias(&self, index: usize) -> String {
        if self.place.len() > 1 || self.on.is_some() {
            // Only GraphQL's own names may start with two underscores.
            format!("{}_{index}", self.name.trim_start_matches('_'))
        } else {
            self.name.clone()
        }
    }

    /// What comes before its own fields, and what comes after them.
    pub(super) fn around(&self, index: usize, paging: &str) -> (String, &'static str) {
        let alias =
            Some(self.alias(index)).filter(|alias| *alias != self.name).map(|alias| alias + ": ").unwrap_or_default();
        let arguments = self.arguments.iter().map(String::as_str).chain(Some(paging).filter(|it| !it.is_empty()));
        let arguments = Some(arguments.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty());
        let call = format!("{alias}{}{}", self.name, arguments.map(|it| format!("({it})")).unwrap_or_default());
        match (&self.on, &self.taken_as) {
            (Some(kind), _) => (format!("... on {kind} {{ {call}"), " }"),
            (None, Some(kind)) => (format!("{call} {{ ... on {kind}"), " }"),
            (None, None) => (call, ""),
        }
    }

    /// `after` is further arguments for its page.
    pub(super) fn graphql(&self, index: usize, sizes: Sizes, after: &str) -> String {
        let paging =
            if self.is_paged() { format!("first: {}{after}", sizes.outer.min(self.enough)) } else { String::new() };
        let (before, end) = self.around(index, &paging);
        // A connection's entries may be plain texts.
        let inner = self.inner.as_ref().map(|inner| format!(" {{ {} }}", inner.graphql(self.sizes_within(sizes))));
        let inner = inner.unwrap_or_default();
        let more = "pageInfo { hasNextPage endCursor }";
        match self.form {
            Form::Nodes => format!("{before} {{ nodes{inner} {more} }}{end}"),
            Form::Edges => format!("{before} {{ edges {{ node{inner} }} {more} }}{end}"),
            Form::AsItComes | Form::FirstOfList => format!("{before}{inner}{end}"),
        }
    }

    pub(super) fn points(&self, sizes: Sizes) -> usize {
        let one = self.inner.as_ref().map_or(0, |inner| inner.points(self.sizes_within(sizes)).saturating_add(1));
        if self.is_paged() { one.saturating_mul(sizes.outer.min(self.enough)).saturating_add(2) } else { one }
    }

    fn sizes_within(&self, sizes: Sizes) -> Sizes {
        if self.is_paged() { Sizes { outer: sizes.inner, ..sizes } } else { sizes }
    }
}
