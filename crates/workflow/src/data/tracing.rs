//! Follows every value that a step reads back to the store, through loops, rules over lists and earlier steps' outputs.
//! It works on a workflow's JSON, so that an unfinished draft is traced like a published file.

use reprise_model::form::Control;
use reprise_shopify::data::{Findable, Name, Start, names_led_to};
use reprise_shopify::feeds::Watchable;
use reprise_template::{ANY_KEY, DataFlow, EACH, Use};

use crate::Trigger;
use crate::kinds::form_of;
use crate::prelude::*;
use crate::rules::is_in_rules;
use crate::sketch::{FALLBACK, alone, leaves, pointer, steps_in, text};

/// Keeps lists that are put together again and again from multiplying.
const MOST_HELD: usize = 32;

/// What a name or an output stands for.
#[derive(Debug, Clone)]
pub(crate) enum Held {
    Store(Place),
    /// A list step's groups, or one of them.
    Groups {
        items: Vec<Held>,
        key: Vec<Held>,
    },
}

/// A value of the store's.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub start: Start,
    pub path: Vec<String>,
    /// The step that fetches it, unless it is read by its name.
    pub giver: Option<String>,
    /// The loops and list steps that store it on its way.
    pub via: Vec<String>,
}

pub(crate) struct DataNeed<'a> {
    pub step: &'a str,
    pub field: String,
    pub place: Place,
    pub is_whole: bool,
}

/// The innermost last.
pub(crate) type Bindings = Vec<(String, Vec<Held>)>;

#[derive(Default)]
pub(crate) struct Tracing<'a> {
    pub names: Vec<&'static Name>,
    pub needs: Vec<DataNeed<'a>>,
    /// By step: its `items`, or a mutation's whole answer.
    outputs: HashMap<String, Vec<Held>>,
    /// By step: what the loop around it goes through.
    items: HashMap<&'a str, Option<Vec<Held>>>,
}

/// What the lookup of this step is known by, as a giver.
pub(super) fn lookup_of(step: &str) -> String {
    format!("{step}:lookup")
}

impl<'a> Tracing<'a> {
    pub fn of(file: &'a Value) -> Self {
        let topics: Vec<_> = Trigger::all_in(file).filter_map(|(_, trigger)| trigger.topic()).collect();
        let led_to = topics.iter().flat_map(|topic| names_led_to(Some(topic))).filter(|name| name.name != "store");
        let names = indexmap::IndexSet::<_>::from_iter(led_to.chain(names_led_to(None)).map(|name| name.name));
        let mut tracing = Self { names: names.into_iter().filter_map(Name::called).collect(), ..Self::default() };
        tracing.steps(steps_in(file, "/steps"), None);
        tracing
    }

    /// For the value of the trigger that this field is in, which reads only its own record.
    pub fn within_trigger(file: &Value, field: &str) -> Self {
        let trigger =
            field.rsplit_once('.').and_then(|(trigger, _)| file.pointer(&pointer(trigger))).unwrap_or(&Value::Null);
        let name = Watchable::named(text(trigger, "records")).ok().and_then(|kind| Name::called(kind.name));
        Self { names: Vec::from_iter(name), ..Self::default() }
    }

    fn steps(&mut self, steps: &'a [Value], item: Option<&[Held]>) {
        for step in steps {
            let id = text(step, "id");
            self.items.insert(id, item.map(<[Held]>::to_vec));
            for (giver, call) in [(id.to_owned(), step), (lookup_of(id), &step["once"]["lookup"]["step"])] {
                let place =
                    |start| Held::Store(Place { start, path: Vec::new(), giver: Some(giver.clone()), via: Vec::new() });
                self.outputs.extend(start_of(call).map(|start| (giver.clone(), vec![place(start)])));
            }
            for (field, source) in sources(step, &alone(step)) {
                self.note_needs(step, &field, source);
            }
            if text(step, "kind") == "list" {
                self.outputs.insert(id.to_owned(), through(self.result_of_list(step), id));
            }
            let entries = through(at(&self.given_by(step, "items"), &[EACH.to_owned()]), id);
            self.steps(steps_in(step, "/steps"), Some(&entries));
            ["/then", "/else", FALLBACK].into_iter().for_each(|branch| self.steps(steps_in(step, branch), item));
        }
    }

    fn note_needs(&mut self, step: &'a Value, field: &str, source: &str) {
        let (flow, bindings) = (DataFlow::of(source.trim()), self.bindings_at(step, field));
        let given =
            flow.gives.iter().map(|path| Use { path: path.clone(), is_whole: !is_only_gone_through(step, field) });
        for Use { path, is_whole } in flow.uses.iter().cloned().chain(given) {
            let mut pending = match (path.split_first(), giver_of_output(step, field)) {
                (Some((name, rest)), Some(giver)) if name == "output" => self.in_output(&giver, rest),
                _ => self.held(&path, &bindings, &flow),
            };
            while let Some(held) = pending.pop() {
                match held {
                    Held::Store(place) => {
                        self.needs.push(DataNeed { step: text(step, "id"), field: field.to_owned(), place, is_whole })
                    }
                    Held::Groups { items, key } => pending.extend(items.into_iter().chain(key).filter(|_| is_whole)),
                }
            }
        }
    }

    /// What a field that is one value comes to.
    pub fn given_by(&self, step: &Value, field: &str) -> Vec<Held> {
        let source = step.pointer(&pointer(field)).and_then(Value::as_str).unwrap_or_default();
        self.value_of(source, &self.bindings_at(step, field))
    }

    fn value_of(&self, source: &str, bindings: &Bindings) -> Vec<Held> {
        let flow = DataFlow::of(source.trim());
        flow.gives.iter().flat_map(|path| self.held(path, bindings, &flow)).take(MOST_HELD).collect()
    }

    pub fn held(&self, path: &[String], bindings: &Bindings, flow: &DataFlow) -> Vec<Held> {
        let Some((name, rest)) = path.split_first() else { return Vec::new() };
        if let Some((_, held)) = bindings.iter().rfind(|(bound, _)| bound == name) {
            return at(held, rest);
        }
        match (name.as_str(), rest) {
            ("steps", [id, rest @ ..]) => self.in_output(id, rest),
            ("steps", []) => self.outputs.values().flatten().cloned().collect(),
            _ if flow.own.contains(name) => Vec::new(),
            _ => {
                let named = self.names.iter().filter(|it| it.name == name);
                named
                    .map(|name| {
                        Held::Store(Place {
                            start: Start::Name(name),
                            path: rest.to_vec(),
                            giver: None,
                            via: Vec::new(),
                        })
                    })
                    .collect()
            }
        }
    }

    pub fn in_output(&self, giver: &str, path: &[String]) -> Vec<Held> {
        let held = self.outputs.get(giver).map_or(&[][..], Vec::as_slice);
        let is_an_answer = matches!(held, [Held::Store(Place { start: Start::Payload(_), via, .. })] if via.is_empty());
        match path {
            [first, ..] if is_an_answer && first == "evidence" => Vec::new(),
            [first, rest @ ..] if !is_an_answer && first == "items" => at(held, rest),
            [_, ..] if !is_an_answer => Vec::new(),
            _ => at(held, path),
        }
    }

    fn result_of_list(&self, step: &Value) -> Vec<Held> {
        let items = self.given_by(step, "items");
        if step["group_by"].is_null() {
            return items;
        }
        let groups = Held::Groups { items, key: self.given_by(step, "group_by") };
        Vec::from_iter(Some(groups).filter(|groups| groups.size() <= MOST_HELD))
    }

    /// The names that have a value only at this field.
    pub fn bindings_at(&self, step: &Value, field: &str) -> Bindings {
        let id = text(step, "id");
        let mut bindings =
            Bindings::from_iter(self.items.get(id).cloned().flatten().map(|item| ("item".to_owned(), item)));
        for Bound { name, list } in bound_at(step, field) {
            let held = match list {
                Some(_) if field == "sort_by" => at(&self.result_of_list(step), &[EACH.to_owned()]),
                Some(list) => at(&self.value_of(list, &bindings), &[EACH.to_owned()]),
                None => Vec::new(),
            };
            bindings.push((name.to_owned(), held));
        }
        bindings
    }
}

impl Held {
    fn size(&self) -> usize {
        match self {
            Self::Store(_) => 1,
            Self::Groups { items, key } => 1 + items.iter().chain(key).map(Self::size).sum::<usize>(),
        }
    }
}

fn at(held: &[Held], path: &[String]) -> Vec<Held> {
    let is_a_position =
        |key: &&String| matches!(key.as_str(), EACH | ANY_KEY | "first" | "last") || key.parse::<i64>().is_ok();
    let within = |held: &Held| match (held, &path[path.iter().take_while(is_a_position).count()..]) {
        (Held::Store(place), _) => vec![Held::Store(Place { path: [&place.path, path].concat(), ..place.clone() })],
        (groups, []) => vec![groups.clone()],
        (Held::Groups { items, .. }, [part, rest @ ..]) if part == "items" => at(items, rest),
        (Held::Groups { key, .. }, [part, rest @ ..]) if part == "key" => at(key, rest),
        _ => Vec::new(),
    };
    held.iter().flat_map(within).collect()
}

fn through(held: Vec<Held>, step: &str) -> Vec<Held> {
    let passed = |held| match held {
        Held::Store(place) => Held::Store(Place { via: [place.via, vec![step.to_owned()]].concat(), ..place }),
        Held::Groups { items, key } => Held::Groups { items: through(items, step), key: through(key, step) },
    };
    held.into_iter().map(passed).collect()
}

/// Whose answer `output` is at this field.
fn giver_of_output(step: &Value, field: &str) -> Option<String> {
    match field {
        "once.evidence" => Some(text(step, "id").to_owned()),
        "once.lookup.found" => Some(lookup_of(text(step, "id"))),
        _ => None,
    }
}

fn start_of(call: &Value) -> Option<Start> {
    match text(call, "kind") {
        "find" => Findable::named(text(call, "records")).ok().map(Start::Found),
        "shopify_mutation" => Some(Start::Payload(text(call, "mutation").to_owned())),
        _ => None,
    }
}

/// Each field that holds Liquid, with that. `own` is the step without those inside it.
pub(crate) fn sources<'v>(step: &Value, own: &'v Value) -> Vec<(String, &'v str)> {
    let texts = leaves(own).into_iter().filter_map(|(field, value)| Some((field, value.as_str()?)));
    texts.filter(|(field, source)| source.contains('{') && !is_plain(step, field)).collect()
}

/// Liquid is not filled in there.
pub(crate) fn is_plain(step: &Value, field: &str) -> bool {
    let (call, name) =
        field.strip_prefix("once.lookup.step.").map_or((step, field), |name| (&step["once"]["lookup"]["step"], name));
    matches!(field, "id" | "title")
        || step["kind"] == crate::UNFINISHED
        || form_of(call)
            .iter()
            .any(|it| it.name == name && matches!(it.control, Control::Javascript | Control::Graphql))
}

/// Whether it only matters which entries the value has, or whether it is there.
fn is_only_gone_through(step: &Value, field: &str) -> bool {
    let (rule, part) = field.rsplit_once('.').filter(|_| is_in_rules(field)).unwrap_or_default();
    let op = || step.pointer(&pointer(rule)).map_or("", |rule| text(rule, "op"));
    field == "items" || part == "list" || (part == "left" && op().ends_with("blank"))
}

/// A name that a step gives to each entry of a list.
pub(crate) struct Bound<'s> {
    pub name: &'s str,
    pub list: Option<&'s str>,
}

/// Those that the step itself binds for this field, the outermost first.
pub(crate) fn bound_at<'s>(step: &'s Value, field: &str) -> Vec<Bound<'s>> {
    let goes_through_items = matches!(text(step, "kind"), "list" | "table") && !field.starts_with("items");
    let mut bound = Vec::from_iter(goes_through_items.then(|| Bound { name: "item", list: step["items"].as_str() }));
    let mut owner = step;
    for part in field.split('.').filter(|_| is_in_rules(field)) {
        if part == "rule" {
            bound.push(Bound { name: text(owner, "as"), list: owner["list"].as_str() });
        }
        owner = part.parse::<usize>().map_or(&owner[part], |index| &owner[index]);
    }
    bound
}
