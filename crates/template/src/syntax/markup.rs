//! The grammar of what follows a tag's name.
//!
//! ```text
//! condition  = test { ("and" | "or") test }
//! test       = expression [ operator expression ]
//! expression = term { "|" name [ ":" argument { "," argument } ] }
//! argument   = [ name ":" ] term
//! term       = literal | "(" term ".." term ")" | path
//! path       = (name | "[" term "]") { "." name | "[" term "]" }
//! ```

use std::collections::HashSet;

use super::tokens::{Class, ONLY_FOR_RANGES, Token, misuse};
use super::tree::{Condition, Cycle, Expression, Field, FilterUse, Key, Loop, LoopOption, Operator};
use super::tree::{Path, Span, Term, Test};
use crate::error::{Result, fail};
use crate::filters::Filter;
use crate::limits::NESTING;

const OPERATORS: [(&str, Operator); 8] = [
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<>", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
    ("contains", Operator::Contains),
];

pub struct Markup<'s> {
    source: &'s str,
    /// The tokens that are still to be read.
    rest: &'s [Token<'s>],
    /// An example of the tag, for when it is written wrongly.
    usage: &'static str,
}

fn literal_word(name: &str) -> Option<Term> {
    match name {
        "nil" | "null" => Some(Term::Nil),
        "empty" => Some(Term::Empty),
        "blank" => Some(Term::Blank),
        "true" | "false" => Some(Term::Bool(name == "true")),
        _ => None,
    }
}

impl<'s> Markup<'s> {
    pub fn new(source: &'s str, tokens: &'s [Token<'s>], usage: &'static str) -> Self {
        Self { source, rest: tokens, usage }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Reads something that must be the last thing in the tag.
    pub fn last<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let found = read(self)?;
        if self.is_done() { Ok(found) } else { self.misuse() }
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.accept(word) { Ok(()) } else { self.misuse() }
    }

    /// A name that can be given a value.
    pub fn name(&mut self) -> Result<Span> {
        match self.rest {
            [Token { class: Class::Name, text }, ..]
                if self.stands_alone() && !text.ends_with('?') && literal_word(text).is_none() =>
            {
                self.skip(1);
                Ok(self.span(text))
            }
            _ => self.misuse(),
        }
    }

    /// An action's name, which is in quotes so that it is known before the script runs.
    pub fn quoted(&mut self) -> Result<Span> {
        match self.term(0) {
            Some(Term::Text(span)) => Ok(span),
            _ => self.misuse(),
        }
    }

    pub fn expression(&mut self) -> Result<Expression> {
        let term = self.required_term()?;
        let mut filters = Vec::new();
        while self.accept("|") {
            filters.push(self.filter()?);
        }
        Ok(Expression { term, filters: filters.into() })
    }

    pub fn condition(&mut self, is_negated: bool) -> Result<Condition> {
        let mut tests = Vec::with_capacity(1);
        loop {
            let left = self.expression()?;
            let comparison = match OPERATORS.iter().find(|(symbol, _)| self.accept(symbol)) {
                Some((_, operator)) => Some((*operator, self.expression()?)),
                None => None,
            };
            let is_enough = self.accept("or");
            tests.push(Test { left, comparison, is_enough });
            if !is_enough && !self.accept("and") {
                return Ok(Condition { tests, is_negated });
            }
        }
    }

    /// `"USD", "CAD" or "EUR"`
    pub fn alternatives(&mut self) -> Result<Vec<Expression>> {
        let mut values = vec![self.expression()?];
        while self.accept(",") || self.accept("or") {
            values.push(self.expression()?);
        }
        Ok(values)
    }

    /// `group: "odd", "even"`
    pub fn cycle(&mut self) -> Result<Box<Cycle>> {
        let written = self.rest.iter().map(|token| token.text).collect();
        let first = self.expression()?;
        let (group, first) = if self.accept(":") { (Some(first), self.expression()?) } else { (None, first) };
        let mut choices = vec![first];
        while self.accept(",") {
            choices.push(self.expression()?);
        }
        Ok(Box::new(Cycle { group, choices, written }))
    }

    /// `item in items limit: 2 offset: 1 reversed`
    pub fn loop_header(&mut self) -> Result<Box<Loop>> {
        let variable = self.name()?;
        self.expect("in")?;
        let start = self.rest;
        let collection = self.expression()?;
        let written: String = start[..start.len() - self.rest.len()].iter().map(|token| token.text).collect();
        let name = format!("{}-{}", variable.text(self.source), written.replace(' ', ""));
        let (mut options, mut continues, mut is_reversed) = (Vec::new(), false, false);
        while !self.is_done() {
            if self.accept("reversed") {
                is_reversed = true;
            } else if !self.accept(",") {
                let option = self.name()?.text(self.source);
                self.expect(":")?;
                match option {
                    "offset" if self.accept("continue") => continues = true,
                    "offset" => options.push((LoopOption::Offset, self.expression()?)),
                    "limit" => options.push((LoopOption::Limit, self.expression()?)),
                    "cols" => options.push((LoopOption::Columns, self.expression()?)),
                    _ => return self.misuse(),
                }
            }
        }
        Ok(Box::new(Loop { variable, collection, name, options, continues, is_reversed, body: Vec::new() }))
    }

    /// `, id: event.id, tags: "vip"`
    pub fn fields(&mut self) -> Result<Vec<Field>> {
        let (mut fields, mut names) = (Vec::new(), HashSet::new());
        while !self.is_done() {
            if self.accept(",") {
                continue;
            }
            let name = self.name()?;
            if !names.insert(name.text(self.source)) {
                return fail(format!("\"{}\" is given twice", name.text(self.source)));
            }
            self.expect(":")?;
            fields.push(Field { name, value: self.expression()? });
        }
        Ok(fields)
    }

    /// The values in a tag that cannot be read as a whole.
    pub fn salvage(mut self) -> Vec<Expression> {
        let mut values = Vec::new();
        while let [token, after @ ..] = self.rest {
            match self.term(0) {
                Some(term) => values.push(Expression { term, filters: Box::default() }),
                None => {
                    self.rest = after;
                    // What follows a stray dot is the end of some other path.
                    if token.text == "." {
                        self.term(0);
                    }
                }
            }
        }
        values
    }

    fn filter(&mut self) -> Result<FilterUse> {
        let [Token { class: Class::Name, text: name }, ..] = self.rest else { return self.misuse() };
        self.skip(1);
        let filter = Filter::named(name)?;
        let (mut arguments, mut allow_false, mut unknown_option) = (Vec::new(), None, None);
        let mut separator = ":";
        while self.is_before_term(0, separator) {
            self.skip(1);
            separator = ",";
            match self.rest {
                [Token { class: Class::Name, text: option }, ..] if self.is_before_term(1, ":") => {
                    self.skip(2);
                    allow_false = Some(self.required_term()?);
                    unknown_option =
                        unknown_option.or(((*name, *option) != ("default", "allow_false")).then_some(option));
                }
                _ => arguments.push(self.required_term()?),
            }
        }
        // The arguments cannot be counted if one of them breaks off.
        if let [Token { class: Class::Index, .. } | Token { text: ".", .. }, ..] = self.rest {
            return self.misuse();
        }
        filter.check_count(arguments.len())?;
        match unknown_option {
            Some(option) => fail(format!("The filter \"{name}\" has no option named \"{option}\"")),
            None => Ok(FilterUse { filter, arguments: arguments.into(), allow_false }),
        }
    }

    fn required_term(&mut self) -> Result<Term> {
        self.term(0).map_or_else(|| self.misuse(), Ok)
    }

    /// `depth` counts the brackets around it.
    fn term(&mut self, depth: usize) -> Option<Term> {
        let &Token { class, text } = self.rest.first().filter(|_| depth <= NESTING)?;
        let span = self.span(text);
        let term = match (class, text) {
            (Class::Symbol, "[") => return self.bracketed_key(depth).map(|root| self.path(root, depth)),
            (Class::Symbol, "(") => return self.range(depth),
            (Class::Symbol | Class::Index, _) => return None,
            (Class::Number(number), _) => Term::Number(number, span),
            (Class::Quoted, _) => Term::Text(Span { start: span.start + 1, end: span.end - 1 }),
            (Class::Name, _) => {
                self.skip(1);
                return literal_word(text)
                    .or_else(|| Some(self.path(Key { end: span.end, term: Term::Text(span) }, depth)));
            }
        };
        self.skip(1);
        Some(term)
    }

    fn range(&mut self, depth: usize) -> Option<Term> {
        self.skip(1);
        let ends = [self.term_until("..", depth)?, self.term_until(")", depth)?];
        let has_members = std::iter::from_fn(|| self.next_key(depth)).count() > 0;
        Some(if has_members { Term::Refused(ONLY_FOR_RANGES) } else { Term::Range(Box::new(ends)) })
    }

    fn path(&mut self, root: Key, depth: usize) -> Term {
        Term::Path(Path([root].into_iter().chain(std::iter::from_fn(|| self.next_key(depth))).collect()))
    }

    /// A key that cannot be read is left where it is, so that the path before it can be salvaged.
    fn next_key(&mut self, depth: usize) -> Option<Key> {
        let start = self.rest;
        match start {
            [Token { text: ".", .. }, Token { class: Class::Name, text }, ..] => {
                self.skip(2);
                let name = self.span(text);
                Some(Key { end: name.end, term: Term::Text(name) })
            }
            [Token { class: Class::Index, .. }, ..] => self.bracketed_key(depth).or_else(|| {
                self.rest = start;
                None
            }),
            _ => None,
        }
    }

    fn bracketed_key(&mut self, depth: usize) -> Option<Key> {
        let start = self.rest;
        self.skip(1);
        let term = self.term_until("]", depth)?;
        let closing = start[start.len() - self.rest.len() - 1];
        Some(Key { end: self.span(closing.text).end, term })
    }

    /// A term within brackets, and the symbol that ends it.
    fn term_until(&mut self, symbol: &str, depth: usize) -> Option<Term> {
        let term = match self.term(depth + 1)? {
            Term::Nil | Term::Empty | Term::Blank => Term::Refused("Brackets cannot hold nil, empty or blank"),
            term => term,
        };
        self.accept(symbol).then_some(term)
    }

    /// Takes `word` if it comes next. No name is reserved: `or` is a keyword, but `or.size` is a path.
    fn accept(&mut self, word: &str) -> bool {
        let is_next = self.rest.first().is_some_and(|token| token.text == word) && self.stands_alone();
        self.skip(usize::from(is_next));
        is_next
    }

    /// False if the next token is a name that starts a longer expression.
    fn stands_alone(&self) -> bool {
        use Class::{Index, Name};
        !matches!(
            self.rest,
            [Token { class: Name, .. }, Token { class: Index, .. } | Token { text: "." | "|", .. }, ..]
        )
    }

    /// Whether `symbol` is that many tokens ahead, with the start of a term after it.
    fn is_before_term(&self, ahead: usize, symbol: &str) -> bool {
        let Some([token, next, ..]) = self.rest.get(ahead..) else { return false };
        token.text == symbol && (!matches!(next.class, Class::Symbol) || matches!(next.text, "(" | "["))
    }

    fn skip(&mut self, count: usize) {
        self.rest = &self.rest[count..];
    }

    fn span(&self, text: &str) -> Span {
        Span::of(text, self.source)
    }

    fn misuse<T>(&self) -> Result<T> {
        Err(misuse(self.usage))
    }
}
