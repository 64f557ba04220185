//! Asks a shop for a selection, and gives it back with every list plain and complete.

use std::pin::Pin;

use reprise_steps::{Received, World};

use super::selection::{Form, Selected, Selection, Sizes};
use crate::client::{Document, Request, Shop};
use crate::prelude::*;

/// Shopify refuses a dearer query.
const MOST_POINTS: usize = 990;
const LONGEST_PAGE: usize = 250;

#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    /// Its type, as GraphQL writes it.
    pub written: String,
    pub value: Value,
}

impl Variable {
    pub fn new(name: &str, written: &str, value: impl Into<Value>) -> Self {
        Self { name: name.to_owned(), written: written.to_owned(), value: value.into() }
    }

    /// With those of the variables that the fields use. Shopify refuses any other.
    pub fn request(operation: &str, fields: &str, variables: &[Self], timeout: Duration) -> Result<Request, Failure> {
        let words: Vec<_> = fields.split(|letter: char| !letter.is_alphanumeric() && !"$_".contains(letter)).collect();
        let used = || variables.iter().filter(|it| words.iter().any(|word| word.strip_prefix('$') == Some(&it.name)));
        let declared: Vec<_> = used().map(|it| format!("${}: {}", it.name, it.written)).collect();
        let declared = if declared.is_empty() { String::new() } else { format!("({})", declared.join(", ")) };
        let document = Document::parse(&format!("{operation}{declared} {{ {fields} }}")).map_err(Failure::permanent)?;
        Ok(Request::new(document, used().map(|it| (it.name.clone(), it.value.clone())).collect(), timeout))
    }
}

/// The way from the top of a query to one object, by which more of its lists is asked for.
#[derive(Clone, Default)]
struct Trail {
    before: String,
    after: String,
    /// Where the object is in the answer.
    pointer: String,
    variables: Vec<Variable>,
}

impl Trail {
    fn to_record(selection: &Selection, record: &Value) -> Option<Self> {
        let id = record.get("id").filter(|_| selection.is_node)?;
        Some(Self {
            before: format!("node(id: $owner) {{ ... on {} {{ ", selection.kind),
            after: " } }".to_owned(),
            pointer: "/node".to_owned(),
            variables: vec![Variable::new("owner", "ID!", id.clone())],
        })
    }

    fn onward(&self, field: &Selected, index: usize) -> Self {
        let (before, end) = field.around(index, "");
        Self {
            before: format!("{}{before} {{ ", self.before),
            after: format!(" }}{end}{}", self.after),
            pointer: format!("{}/{}", self.pointer, field.alias(index)),
            variables: self.variables.clone(),
        }
    }
}

pub(crate) struct Reader<'a> {
    world: &'a World,
    shop: &'a Shop,
    timeout: Duration,
    received: &'a mut Received,
    /// What a query may cost. It is lowered if Shopify reckons one dearer than it was thought to be.
    points: usize,
    bytes: usize,
    calls: usize,
    first_query: Option<String>,
}

type Reading<'r> = Pin<Box<dyn Future<Output = Result<Value, Failure>> + Send + 'r>>;

impl<'a> Reader<'a> {
    pub fn new(world: &'a World, shop: &'a Shop, timeout: Duration, received: &'a mut Received) -> Self {
        Self { world, shop, timeout, received, points: MOST_POINTS, bytes: 0, calls: 0, first_query: None }
    }

    /// The selection is of the query's own fields. Its outermost lists get `first_page` entries at first.
    pub fn read<'r>(
        &'r mut self,
        selection: &'r Selection,
        variables: &'r [Variable],
        first_page: usize,
    ) -> Reading<'r> {
        Box::pin(async move {
            let trail = Trail { variables: variables.to_vec(), ..Trail::default() };
            let asked = self.ask(&trail, first_page, |sizes| selection.points(sizes), |sizes| selection.graphql(sizes));
            if let Some(answer) = asked.await? {
                return self.shaped(answer, selection, Some(trail)).await;
            }
            let [one, other] = selection.halves().ok_or_else(too_dear)?;
            let mut whole = self.read(&one, variables, first_page).await?;
            merge(&mut whole, self.read(&other, variables, first_page).await?)?;
            Ok(whole)
        })
    }

    /// One page of one of the query's own lists, and the cursor of the next.
    pub async fn page(
        &mut self,
        list: &Selected,
        variables: &[Variable],
    ) -> Result<(Vec<Value>, Option<String>), Failure> {
        let trail = Trail { variables: variables.to_vec(), ..Trail::default() };
        let answer =
            self.ask(&trail, LONGEST_PAGE, |sizes| list.points(sizes), |sizes| list.graphql(0, sizes, "")).await?;
        let (mut page, inner) =
            (answer.ok_or_else(too_dear)?[list.alias(0)].take(), list.inner.as_ref().ok_or_else(unending)?);
        let mut entries = Vec::new();
        for node in nodes_of(&mut page, list.form)? {
            entries.push(self.shaped(node, inner, None).await?);
        }
        Ok((entries, next_after(&page)?))
    }

    /// For an object that came some other way, such as in the answer to a mutation.
    pub async fn complete(&mut self, object: Value, selection: &Selection) -> Result<Value, Failure> {
        self.shaped(object, selection, None).await
    }

    /// Says what was read in place of the last answer, which may be only a page of it.
    pub fn sum_up(self, what: &str) {
        let exhibit = Exhibit::new(format!("{what}, in {}", words::count(self.calls, "call", "calls")));
        *self.received = Some(exhibit.body(self.first_query.unwrap_or_default()));
    }

    /// `None` if it costs too much with pages of any size.
    async fn ask(
        &mut self,
        trail: &Trail,
        longest_page: usize,
        points: impl Fn(Sizes) -> usize,
        graphql: impl Fn(Sizes) -> String,
    ) -> Result<Option<Value>, Failure> {
        let on_the_way = trail.pointer.matches('/').count();
        while let Some(sizes) =
            Sizes::fitting(self.points, longest_page, |sizes| points(sizes).saturating_add(on_the_way))
        {
            let fields = format!("{}{}{}", trail.before, graphql(sizes), trail.after);
            let request = Variable::request("query StoreData", &fields, &trail.variables, self.timeout)?;
            self.calls += 1;
            self.first_query.get_or_insert_with(|| request.text());
            let mut data = match self.shop.call(self.world, &request, self.received).await {
                Err(failure) if failure.message.contains("max cost") && points(sizes) > 1 => {
                    self.points = points(sizes) / 2;
                    continue;
                }
                answer => answer?,
            };
            self.bytes += data.to_string().len();
            if self.bytes > limits::RESPONSE_BYTES {
                let limit = words::size(limits::RESPONSE_BYTES as u64);
                return Err(Failure::permanent(format!(
                    "The store's data comes to more than the limit of {limit}. Ask for fewer records, or use fewer of their values."
                )));
            }
            return data
                .pointer_mut(&trail.pointer)
                .map(Value::take)
                .filter(Value::is_object)
                .map(Some)
                .ok_or_else(changed);
        }
        Ok(None)
    }

    fn shaped<'r>(&'r mut self, mut raw: Value, selection: &'r Selection, trail: Option<Trail>) -> Reading<'r> {
        Box::pin(async move {
            if let Value::Array(entries) = raw {
                let mut shaped = Vec::with_capacity(entries.len());
                for entry in entries {
                    shaped.push(self.shaped(entry, selection, None).await?);
                }
                return Ok(shaped.into());
            }
            if raw.is_null() {
                return Ok(raw);
            }
            let trail = selection.has_pages().then(|| trail.or_else(|| Trail::to_record(selection, &raw))).flatten();
            let mut object = Value::Object(Map::with_capacity(selection.fields.len()));
            for (index, field) in selection.fields.iter().enumerate() {
                let value = match (raw.get_mut(field.alias(index)).map(Value::take), &field.inner) {
                    (None, _) if field.on.as_ref() == field.place.first() => {
                        object[&field.place[0]] = Value::Null;
                        continue;
                    }
                    (None, _) if field.on.is_some() => continue,
                    (None, _) => return Err(Failure::permanent(format!("Shopify's answer lacks “{}”.", field.name))),
                    (Some(page), _) if field.is_paged() && !page.is_null() => {
                        self.list(page, field, index, trail.as_ref()).await?
                    }
                    (Some(value), None) | (Some(value @ Value::Null), _) => value,
                    (Some(value), Some(inner)) => {
                        self.shaped(value, inner, trail.as_ref().map(|it| it.onward(field, index))).await?
                    }
                };
                let value =
                    if field.form == Form::FirstOfList { value.get(0).cloned().unwrap_or_default() } else { value };
                *field.place.iter().fold(&mut object, |owner, key| &mut owner[key]) = value;
            }
            Ok(object)
        })
    }

    async fn list(
        &mut self,
        mut page: Value,
        field: &Selected,
        index: usize,

        trail: Option<&Trail>,
    ) -> Result<Value, Failure> {
        let mut entries = Vec::new();
        loop {
            for node in nodes_of(&mut page, field.form)? {
                entries.push(if let Some(inner) = &field.inner { self.shaped(node, inner, None).await? } else { node });
            }
            let Some(after) = next_after(&page)?.filter(|_| entries.len() < field.enough) else {
                entries.truncate(field.enough);
                return Ok(entries.into());
            };
            let cut_short = || {
                Failure::permanent(format!(
                    "“{}” has more than {} entries, and cannot be read on from here.",
                    field.name,
                    entries.len()
                ))
            };
            let mut trail = trail.ok_or_else(cut_short)?.clone();
            trail.variables.push(Variable::new("after", "String!", after));
            let graphql = |sizes| field.graphql(index, sizes, ", after: $after");
            let owner = self.ask(&trail, LONGEST_PAGE, |sizes| field.points(sizes), graphql).await?;
            page = owner.ok_or_else(too_dear)?[field.alias(index)].take();
        }
    }
}

fn next_after(page: &Value) -> Result<Option<String>, Failure> {
    let cursor = || page["pageInfo"]["endCursor"].as_str().map(str::to_owned).ok_or_else(unending);
    page["pageInfo"]["hasNextPage"].as_bool().ok_or_else(unending)?.then(cursor).transpose()
}

fn nodes_of(page: &mut Value, form: Form) -> Result<Vec<Value>, Failure> {
    let listed = page.get_mut(if form == Form::Edges { "edges" } else { "nodes" }).and_then(Value::as_array_mut);
    let listed = std::mem::take(listed.ok_or_else(unending)?);
    Ok(if form == Form::Edges { listed.iter().map(|edge| edge["node"].clone()).collect() } else { listed })
}

/// Two readings of the same records, each with some of their fields.
fn merge(one: &mut Value, other: Value) -> Result<(), Failure> {
    match (one, other) {
        (Value::Object(one), Value::Object(other)) if one.get("id") == other.get("id") => other
            .into_iter()
            .try_for_each(|(name, value)| merge(one.entry(name).or_insert_with(|| value.clone()), value)),
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.iter_mut().zip(other).try_for_each(|(one, other)| merge(one, other))
        }
        (one, other) if *one == other => Ok(()),
        _ => Err(changed()),
    }
}

fn changed() -> Failure {
    Failure::not_executed("A record changed in the shop while it was being read").of_this_request()
}

/// An answer that does not say where a list ends must not pass for its end.
fn unending() -> Failure {
    Failure::unknown("Shopify's answer lacks a list that was asked for").of_this_request()
}

fn too_dear() -> Failure {
    Failure::permanent("One of the values that are named costs more than Shopify allows for a call.")
}
