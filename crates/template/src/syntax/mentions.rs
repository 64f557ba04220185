//! What a source mentions and where, for whoever rewrites it in other names.

use std::ops::Range;

use super::tree::{Expression, Kind, Node, Part, Path, Term};

/// A tag's paths come before the variable that it binds, and before the end of its output.
#[derive(Debug, Clone, PartialEq)]
pub enum Mention<'s> {
    /// Literal text that is printed, which that in a `capture` is not.
    Text(&'s str),
    Path {
        keys: Vec<MentionedKey<'s>>,
        /// Whether it begins a value, so that filters may follow it.
        leads: bool,
    },
    /// A `{{ … }}` that is printed.
    Output {
        /// Where a further filter would go.
        end: usize,
        filters: Vec<&'static str>,
    },
    Binding {
        name: &'s str,
        place: Range<usize>,
        /// Where among the mentions the path is that its value begins with.
        from: Option<usize>,
        filters: Vec<&'static str>,
        /// It stands for each entry, until the matching `EndOfLoop`.
        is_a_loop: bool,
        /// It is within a tag, and so may not happen.
        is_nested: bool,
    },
    EndOfLoop,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MentionedKey<'s> {
    /// `None` if it is known only when it runs.
    pub name: Option<&'s str>,
    /// With its dot or its brackets.
    pub place: Range<usize>,
}

/// In the order of the source.
pub fn mentions<'s>(nodes: &[Node], source: &'s str) -> Vec<Mention<'s>> {
    let mut gathering = Gathering { source, found: Vec::new() };
    gathering.nodes(nodes, Within { is_printed: true, is_nested: false });
    gathering.found
}

#[derive(Clone, Copy)]
struct Within {
    is_printed: bool,
    is_nested: bool,
}

struct Gathering<'s> {
    source: &'s str,
    found: Vec<Mention<'s>>,
}

impl Gathering<'_> {
    fn nodes(&mut self, nodes: &[Node], within: Within) {
        for node in nodes {
            self.parts(node, within);
            match &node.kind {
                Kind::Text(text) if within.is_printed => self.found.push(Mention::Text(text.text(self.source))),
                Kind::Output(Some(value)) if within.is_printed => {
                    let end = self.end_of_output(node.offset);
                    self.found.extend(end.map(|end| Mention::Output { end, filters: filters_of(value) }));
                }
                Kind::Capture(name, _) => self.found.push(Mention::Binding {
                    name: name.text(self.source),
                    place: name.start..name.end,
                    from: None,
                    filters: Vec::new(),
                    is_a_loop: false,
                    is_nested: within.is_nested,
                }),
                _ => {}
            }
        }
    }

    fn parts(&mut self, node: &Node, within: Within) {
        let (start, is_a_loop) = (self.found.len(), matches!(node.kind, Kind::For(..) | Kind::TableRow(_)));
        let inside =
            Within { is_printed: within.is_printed && !matches!(node.kind, Kind::Capture(..)), is_nested: true };
        let mut is_open = is_a_loop;
        for part in node.parts() {
            match part {
                Part::Expression(value) => self.paths(value),
                Part::Binding(name, value) => self.found.push(Mention::Binding {
                    name: name.text(self.source),
                    place: name.start..name.end,
                    from: matches!(value.term, Term::Path(_)).then_some(start),
                    filters: filters_of(value),
                    is_a_loop,
                    is_nested: within.is_nested,
                }),
                Part::Body(body) => {
                    self.nodes(body, inside);
                    self.found.extend(std::mem::take(&mut is_open).then_some(Mention::EndOfLoop));
                }
            }
        }
    }

    fn paths(&mut self, value: &Expression) {
        let mut leads = matches!(value.term, Term::Path(_));
        value.each_path(&mut |path| {
            let keys = keys_of(path, self.source);
            self.found.push(Mention::Path { keys, leads: std::mem::take(&mut leads) });
        });
    }

    /// `None` for an `echo`.
    fn end_of_output(&self, start: usize) -> Option<usize> {
        let (inside, _) = self.source.get(start..).filter(|rest| rest.starts_with("{{"))?.split_once("}}")?;
        Some(start + inside.trim_end_matches('-').trim_end().len())
    }
}

fn filters_of(value: &Expression) -> Vec<&'static str> {
    value.filters.iter().map(|used| used.filter.name()).collect()
}

/// A first key in brackets has neither a name nor a length here.
fn keys_of<'s>(Path(keys): &Path, source: &'s str) -> Vec<MentionedKey<'s>> {
    let mut mentioned: Vec<MentionedKey<'_>> = Vec::new();
    for key in keys {
        let (name, start) = match (&key.term, mentioned.last()) {
            (Term::Text(span) | Term::Number(_, span), Some(before)) => (Some(span.text(source)), before.place.end),
            (_, Some(before)) => (None, before.place.end),
            (Term::Text(span), None) if span.end == key.end => (Some(span.text(source)), span.start),
            (_, None) => (None, key.end),
        };
        mentioned.push(MentionedKey { name, place: start..key.end });
    }
    mentioned
}
