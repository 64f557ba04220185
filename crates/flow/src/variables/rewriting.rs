//! Rewrites the paths in Flow's Liquid, and nothing else of it.

use std::ops::Range;

use reprise_shopify::data::liquid_path;
use reprise_template::{Mention, MentionedKey, Template};

use super::{Held, Names, Patches, Shape};
use crate::prelude::*;

const ESCAPING: [&str; 2] = ["json", "replace"];
const OF_A_LOOP: [&str; 2] = ["forloop", "tablerowloop"];
/// What comes out of these is what went in, or some of it.
const KEEP_A_LIST: [&str; 9] =
    ["compact", "concat", "reject", "reverse", "slice", "sort", "sort_natural", "uniq", "where"];
const TAKE_AN_ENTRY: [&str; 3] = ["find", "first", "last"];

#[derive(Default)]
pub(crate) struct Rewritten {
    pub source: String,
    /// What its last path comes to.
    pub held: Option<Held>,
    /// Whether a path takes a field of every entry of a list.
    pub is_spread: bool,
    /// Whether it reads more than the id of a record that was found before a Wait.
    pub is_stale: bool,
    pub may_escape_twice: bool,
    pub secrets: Vec<String>,
    pub different: Vec<String>,
}

pub(crate) struct Rewriting<'a> {
    names: &'a Names,
    patches: &'a Patches,
    /// Those of the loops and rules around the place, the innermost last.
    entries: Vec<(String, Held)>,
    assigned: HashMap<String, Held>,
    /// All that are assigned anywhere. A loop may read one before that.
    own: HashSet<String>,
    edits: Vec<(Range<usize>, String)>,
    outcome: Rewritten,
}

impl<'a> Rewriting<'a> {
    pub fn new(names: &'a Names, patches: &'a Patches, entries: &[(String, Held)]) -> Self {
        let (assigned, own, edits, outcome) = Default::default();
        Self { names, patches, entries: entries.to_vec(), assigned, own, edits, outcome }
    }

    pub fn rewrite(mut self, source: &str, is_json: bool) -> Carried<Rewritten> {
        let template = Template::parse(source).map_err(|error| format!("Reprise cannot read its Liquid. {error}"))?;
        let mentions = template.mentions();
        self.own.extend(mentions.iter().filter_map(|mention| match mention {
            Mention::Binding { name, .. } => Some((*name).to_owned()),
            _ => None,
        }));
        let (mut values, mut quoting) = (HashMap::<_, Held>::new(), Quoting::default());
        for (at, mention) in mentions.into_iter().enumerate() {
            match mention {
                Mention::Text(text) => quoting.pass(text),
                Mention::Path { keys, leads } => {
                    self.outcome.held = Some(self.path(source, &keys, leads)?);
                    values.extend(self.outcome.held.clone().map(|held| (at, held)));
                }
                Mention::Output { end, filters } if is_json => {
                    if quoting.is_inside && joins_with_quotes(&source[..end]) {
                        return Err(
                            "Its Liquid makes a JSON list by joining with quotation marks, which Reprise would \
                                    escape. Use the filter json on the list."
                                .to_owned(),
                        );
                    }
                    self.output_in_json(end, &filters, quoting.is_inside);
                }
                Mention::Output { .. } => {}
                Mention::Binding { name, place, from, filters, is_a_loop, is_nested } => {
                    // What a `capture` does to its values is not known here.
                    let escapes =
                        |filter: &&str| filters.contains(filter) || (from.is_none() && source.contains(filter));
                    self.outcome.may_escape_twice |= is_json && ESCAPING.iter().any(escapes);
                    self.edits.push((place, self.names.name_for_own(name)));
                    let held = after(&filters, from.and_then(|from| values.get(&from)));
                    self.bind(name, held, is_a_loop, is_nested)?;
                }
                Mention::EndOfLoop => drop(self.entries.pop()),
            }
        }
        self.edits.sort_by_key(|(place, _)| (place.start, place.end));
        let mut copied = 0;
        for (place, text) in &self.edits {
            let between = source.get(copied..place.start).ok_or("Reprise cannot carry its Liquid over.")?;
            self.outcome.source.extend([between, text]);
            copied = place.end;
        }
        self.outcome.source.push_str(&source[copied..]);
        Ok(self.outcome)
    }

    fn bind(&mut self, name: &str, held: Held, is_a_loop: bool, is_nested: bool) -> Carried<()> {
        if is_a_loop {
            self.entries.push((name.to_owned(), held.entry()));
        } else if is_nested && self.names.has(name) && !self.assigned.contains_key(name) {
            return Err(format!("Its Liquid sometimes gives Flow's own {} another value.", quoted(name)));
        } else {
            self.assigned.insert(name.to_owned(), held);
        }
        Ok(())
    }

    /// Flow prints a value as it is, so outside quotation marks the text 12.50 is a number. Reprise would keep it text.
    fn output_in_json(&mut self, end: usize, filters: &[&str], is_in_quotes: bool) {
        if is_in_quotes {
            self.outcome.may_escape_twice |= filters.iter().any(|filter| ESCAPING.contains(filter));
        } else if !matches!(filters.last(), Some(&"json" | &"size")) {
            self.edits.push((end..end, " | parse_json".to_owned()));
        }
    }

    fn path(&mut self, source: &str, keys: &[MentionedKey<'_>], leads: bool) -> Carried<Held> {
        let [MentionedKey { name: Some(name), place }, rest @ ..] = keys else {
            return Err("Its Liquid chooses a variable only when it runs.".to_owned());
        };
        let mut held = self.start(name, place, rest)?;
        let (written, mut has_filters) = (&source[place.start..keys[keys.len() - 1].place.end], false);
        for MentionedKey { name, place } in rest {
            let is_a_position = |name: &str| matches!(name, "first" | "last") || name.parse::<i64>().is_ok();
            let filters = match *name {
                None if has_filters => return Err(format!("Reprise cannot read {} in one go.", quoted(written))),
                None => {
                    held = if held.is_list { held.entry() } else { Held::one(Shape::UNKNOWN) };
                    continue;
                }
                Some("size") if held.is_list || matches!(held.shape, Shape::Plain) => {
                    held = Held::one(Shape::Plain);
                    " | size".to_owned()
                }
                Some(name) if held.is_list && is_a_position(name) => {
                    held = held.entry();
                    if name.parse::<i64>().is_ok() { format!(" | slice: {name} | first") } else { format!(" | {name}") }
                }
                Some(name) => {
                    held = self.field(&held, name, place, &mut has_filters)?;
                    continue;
                }
            };
            self.edits.extend(has_filters.then(|| (place.clone(), filters)));
        }
        if has_filters && !leads {
            return Err(format!(
                "Reprise cannot read {} inside a filter or brackets. Assign it first.",
                quoted(written)
            ));
        }
        Ok(held)
    }

    fn start(&mut self, name: &str, place: &Range<usize>, rest: &[MentionedKey<'_>]) -> Carried<Held> {
        let entry = self.entries.iter().rfind(|(own, _)| own == name).map(|(_, held)| held);
        let is_own_later = self.own.contains(name) && !self.names.has(name);
        let unknown = Held::one(Shape::UNKNOWN);
        if let Some(held) = entry.or(self.assigned.get(name)).or(is_own_later.then_some(&unknown)).cloned() {
            self.edits.push((place.clone(), self.names.name_for_own(name)));
            return Ok(held);
        }
        match (name, rest) {
            ("secrets", [MentionedKey { name: Some(secret), .. }]) => self.outcome.secrets.push((*secret).to_owned()),
            _ if OF_A_LOOP.contains(&name) => {}
            _ => {
                let found = self.names.find(name)?;
                self.outcome.is_stale |=
                    found.is_stale && !matches!(rest, [MentionedKey { name: Some("id" | "size"), .. }]);
                self.outcome.different.extend(found.difference);
                self.edits.push((place.clone(), found.liquid));
                return Ok(found.held);
            }
        }
        Ok(Held::one(Shape::Plain))
    }

    /// In Flow, a field of a list is the list of that field. That takes `map`, and once a filter has come, so does the rest.
    fn field(&mut self, owner: &Held, name: &str, place: &Range<usize>, has_filters: &mut bool) -> Carried<Held> {
        let member = owner.shape.member(name, self.patches)?;
        let keys = member.keys.clone().unwrap_or_else(|| vec![name.to_owned()]);
        if member.keys.as_ref().is_some_and(|keys| keys[0] == "metafield") {
            self.outcome.different.push(format!(
                "The value of the metafield {} is always text, also “false”. Flow may give a number, or yes or no.",
                quoted(&keys[1..].join("."))
            ));
        }
        let mut written = if owner.is_list || *has_filters {
            let maps: String = keys.iter().map(|key| format!(" | map: {}", in_quotes(key))).collect();
            match (owner.is_list, member.held.is_list) {
                (true, true) => maps + " | compact",
                (true, false) => maps,
                (false, _) => maps + " | first",
            }
        } else {
            liquid_path(&[vec![String::new()], keys].concat())
        };
        written.extend(member.filter.map(|filter| format!(" | {filter}")));
        *has_filters |= owner.is_list || member.filter.is_some();
        self.outcome.is_spread |= owner.is_list;
        self.edits.extend((*has_filters || member.keys.is_some()).then(|| (place.clone(), written)));
        Ok(Held { is_list: owner.is_list || member.held.is_list, ..member.held })
    }
}

fn in_quotes(key: &str) -> String {
    if key.contains('"') { format!("'{key}'") } else { format!("\"{key}\"") }
}

/// What a value comes to once it has been through these filters.
fn after(filters: &[&str], value: Option<&Held>) -> Held {
    let through = |held: Held, filter: &&str| match *filter {
        "default" => Some(held),
        filter if KEEP_A_LIST.contains(&filter) => Some(held),
        filter if TAKE_AN_ENTRY.contains(&filter) => Some(held.entry()),
        _ => None,
    };
    value.and_then(|held| filters.iter().try_fold(held.clone(), through)).unwrap_or(Held::one(Shape::UNKNOWN))
}

/// Whether the JSON so far has stopped within quotation marks.
#[derive(Default)]
struct Quoting {
    is_inside: bool,
    is_escaped: bool,
}

impl Quoting {
    fn pass(&mut self, text: &str) {
        for letter in text.chars() {
            self.is_inside ^= letter == '"' && !self.is_escaped;
            self.is_escaped = letter == '\\' && !self.is_escaped;
        }
    }
}

/// Whether the output at the end of this source has something like `join: '","'`.
fn joins_with_quotes(source: &str) -> bool {
    let output = source.rsplit("{{").next().unwrap_or_default();
    let mut separators = output.split("join:").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('\''));
    separators.any(|rest| rest.split('\'').next().is_some_and(|separator| separator.contains('"')))
}
