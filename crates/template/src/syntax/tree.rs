//! The syntax tree. Names and text stay in the source, and the tree holds their spans.

use std::collections::BTreeSet;

use crate::TemplateError;
use crate::filters::Filter;
use crate::value::Number;

/// A range of bytes in the source.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// `part` must be a slice of `source`.
    pub fn of(part: &str, source: &str) -> Self {
        let start = part.as_ptr().addr() - source.as_ptr().addr();
        Self { start, end: start + part.len() }
    }

    pub fn text(self, source: &str) -> &str {
        &source[self.start..self.end]
    }
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The names that the template itself gives a value to, which are never reported as undefined.
    pub variables: BTreeSet<String>,
    pub actions: Vec<ActionTag>,
    /// The GraphQL of each `query` tag.
    pub queries: Vec<String>,
    /// The first one. A tree that has a mistake can be asked about, but must not be run.
    pub mistake: Option<TemplateError>,
    /// Whether that mistake leaves it unsure what is a tag and what is text.
    pub is_guesswork: bool,
}

/// An `action` tag as it is written.
#[derive(Debug, PartialEq, Eq)]
pub struct ActionTag {
    pub name: String,
    /// The names of the values that it gives.
    pub fields: Vec<String>,
}

pub struct Node {
    /// Where the text or the opening tag starts.
    pub offset: usize,
    pub kind: Kind,
    /// Whether it can print nothing but whitespace.
    pub is_blank: bool,
}

pub enum Kind {
    Text(Span),
    /// `{{ … }}` or `echo`, either of which may be empty.
    Output(Option<Expression>),
    Assign(Span, Expression),
    Capture(Span, Vec<Node>),
    Increment(Span),
    Decrement(Span),
    Cycle(Box<Cycle>),
    IfChanged(Vec<Node>),
    /// `if` or `unless`.
    If(Vec<Branch<Condition>>),
    /// What stands before the first `when` is a branch with no values, which never runs.
    Case(Expression, Vec<Branch<Vec<Expression>>>),
    /// With the body of its `else`.
    For(Box<Loop>, Option<Vec<Node>>),
    TableRow(Box<Loop>),
    Break,
    Continue,
    Query {
        variable: Span,
        document: Span,
        fields: Vec<Field>,
    },
    Action {
        name: Span,
        fields: Vec<Field>,
    },
    /// A tag with a mistake, and the values that could still be made out in it.
    Unreadable(Vec<Expression>),
}

pub struct Branch<Guard> {
    /// Where its tag starts.
    pub offset: usize,
    /// Absent for `else`.
    pub guard: Option<Guard>,
    pub body: Vec<Node>,
}

/// Liquid groups from the right: `a and b or c` is `a and (b or c)`.
pub struct Condition {
    pub tests: Vec<Test>,
    pub is_negated: bool,
}

pub struct Test {
    pub left: Expression,
    pub comparison: Option<(Operator, Expression)>,
    /// Whether `or` follows it, not `and`.
    pub is_enough: bool,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Contains,
}

/// `item in items limit: 2 offset: 1 reversed`, and the body.
pub struct Loop {
    pub variable: Span,
    pub collection: Expression,
    /// `forloop.name`, by which `offset: continue` finds the loop to go on from.
    pub name: String,
    pub options: Vec<(LoopOption, Expression)>,
    pub continues: bool,
    pub is_reversed: bool,
    pub body: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopOption {
    Limit,
    Offset,
    Columns,
}

pub struct Cycle {
    pub group: Option<Expression>,
    pub choices: Vec<Expression>,
    /// Cycles that have no group share their position if they are written alike.
    pub written: String,
}

/// `id: event.id`
pub struct Field {
    pub name: Span,
    pub value: Expression,
}

/// A value and its filters.
pub struct Expression {
    pub term: Term,
    pub filters: Box<[FilterUse]>,
}

pub struct FilterUse {
    pub filter: &'static Filter,
    pub arguments: Box<[Term]>,
    /// The only named argument that any filter takes.
    pub allow_false: Option<Term>,
}

pub enum Term {
    Nil,
    Empty,
    Blank,
    Bool(bool),
    Number(Number, Span),
    /// Without its quotation marks.
    Text(Span),
    Range(Box<[Term; 2]>),
    Path(Path),
    /// It can be read, but fails with this message if a rendering reaches it.
    Refused(&'static str),
}

/// `event.lines[0][key]`. Its first key is the name that it starts from.
pub struct Path(pub Box<[Key]>);

pub struct Key {
    /// Where it ends, after its bracket if it has one.
    pub end: usize,
    /// A plain name is `Term::Text`.
    pub term: Term,
}

/// Something that a node is made of.
#[derive(Clone, Copy)]
pub enum Part<'t> {
    Expression(&'t Expression),
    /// From here on, this variable stands for that expression, or in a loop for each of its items.
    Binding(Span, &'t Expression),
    Body(&'t [Node]),
}

impl Node {
    /// In the order of the source, except that a binding comes after the expressions of its tag.
    pub fn parts(&self) -> Vec<Part<'_>> {
        use Part::{Binding, Body, Expression as Read};
        match &self.kind {
            Kind::Text(_) | Kind::Increment(_) | Kind::Decrement(_) | Kind::Break | Kind::Continue => Vec::new(),
            Kind::Output(value) => value.iter().map(Read).collect(),
            Kind::Assign(variable, value) => vec![Read(value), Binding(*variable, value)],
            Kind::Capture(_, body) | Kind::IfChanged(body) => vec![Body(body)],
            Kind::Cycle(cycle) => cycle.group.iter().chain(&cycle.choices).map(Read).collect(),
            Kind::If(branches) => branches.iter().flat_map(|branch| branch.parts(Condition::expressions)).collect(),
            Kind::Case(subject, branches) => {
                let branches = branches.iter().flat_map(|branch| branch.parts(|values| values.iter()));
                [Read(subject)].into_iter().chain(branches).collect()
            }
            Kind::For(each, otherwise) => each.parts().chain(otherwise.as_deref().map(Body)).collect(),
            Kind::TableRow(each) => each.parts().collect(),
            Kind::Query { fields, .. } | Kind::Action { fields, .. } => {
                fields.iter().map(|field| Read(&field.value)).collect()
            }
            Kind::Unreadable(values) => values.iter().map(Read).collect(),
        }
    }
}

impl<Guard> Branch<Guard> {
    fn parts<'t, I>(&'t self, expressions: fn(&'t Guard) -> I) -> impl Iterator<Item = Part<'t>>
    where
        I: Iterator<Item = &'t Expression>,
    {
        self.guard.iter().flat_map(expressions).map(Part::Expression).chain([Part::Body(&self.body)])
    }
}

impl Condition {
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.tests.iter().flat_map(|test| [&test.left].into_iter().chain(test.comparison.iter().map(|(_, it)| it)))
    }
}

impl Loop {
    fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let header = [&self.collection].into_iter().chain(self.options.iter().map(|(_, value)| value));
        header.map(Part::Expression).chain([Part::Binding(self.variable, &self.collection), Part::Body(&self.body)])
    }
}

impl Expression {
    /// Visits every path in the order of the source, those in brackets and in filters too.
    pub fn each_path(&self, visit: &mut impl FnMut(&Path)) {
        let arguments = self.filters.iter().flat_map(|used| used.arguments.iter().chain(&used.allow_false));
        [&self.term].into_iter().chain(arguments).for_each(|term| term.each_path(visit));
    }
}

impl Term {
    fn each_path(&self, visit: &mut impl FnMut(&Path)) {
        match self {
            Self::Range(ends) => ends.iter().for_each(|end| end.each_path(visit)),
            Self::Path(path) => {
                visit(path);
                path.0.iter().for_each(|key| key.term.each_path(visit));
            }
            _ => {}
        }
    }
}

impl Path {
    /// Its names and indexes, up to the first that is only known when it runs.
    pub fn known_keys<'s>(&self, source: &'s str) -> impl Iterator<Item = &'s str> {
        self.0.iter().map_while(|key| match key.term {
            Term::Text(span) | Term::Number(Number::Whole(_), span) if span.start < span.end => Some(span.text(source)),
            _ => None,
        })
    }
}

/// Visits the parts of these nodes, and those of every body among them.
pub fn walk<'t>(nodes: &'t [Node], visit: &mut impl FnMut(Part<'t>)) {
    for part in nodes.iter().flat_map(Node::parts) {
        visit(part);
        if let Part::Body(body) = part {
            walk(body, visit);
        }
    }
}
