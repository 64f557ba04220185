//! Cuts the inside of a tag into words.

use crate::error::{Problem, Result, fail, problem};
use crate::limits::check_nesting;
use crate::scope::is_name_character;
use crate::value::Number;

pub const ONLY_FOR_RANGES: &str = "Round brackets are only for a range, such as (1..5)";

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
}

#[derive(Clone, Copy)]
pub enum Class {
    Name,
    Number(Number),
    Quoted,
    /// The `[` of `a[0]`, which goes on with a path. That of `a ["b"]` starts another, and is a symbol.
    Index,
    Symbol,
}

pub fn unclosed_quote(quote: char) -> Problem {
    problem(format!("The quotation mark {quote} is never closed"))
}

pub fn misuse(usage: &str) -> Problem {
    problem(format!("This Liquid cannot be read; write it like {usage}"))
}

/// All the tokens, whatever is wrong with them, and the first mistake. `usage` is an example of the tag.
pub fn tokenize<'s>(markup: &'s str, usage: &str) -> (Vec<Token<'s>>, Result<()>) {
    let (mut tokens, mut outcome) = (Vec::<Token>::new(), Ok(()));
    let mut awaited = Vec::new();
    let mut rest = markup.trim();
    while !rest.is_empty() {
        let token = next_token(rest.trim_start(), tokens.last(), rest.starts_with(char::is_whitespace));
        rest = &rest.trim_start()[token.text.len()..];
        outcome = outcome.and_then(|()| check(token, &mut awaited));
        tokens.push(token);
    }
    let is_bad_name = |token: &Token| matches!(token.class, Class::Name) && token.text.as_bytes()[0].is_ascii_digit();
    if !awaited.is_empty() || tokens.iter().any(is_bad_name) {
        outcome = outcome.and(Err(misuse(usage)));
    }
    (tokens, outcome)
}

/// A name is taken whole even if it is not allowed, as `naïve` and the `1st` of `steps.1st` are not.
fn next_token<'s>(rest: &'s str, previous: Option<&Token>, is_spaced: bool) -> Token<'s> {
    let follows = |text: &str| previous.is_some_and(|token| token.text == text);
    let touches_name = !is_spaced && matches!(previous, Some(Token { class: Class::Name | Class::Number(_), .. }));
    let run = |from: usize, belongs: fn(char) -> bool| {
        rest[from..].find(|c| !belongs(c)).map_or(rest.len(), |length| from + length)
    };
    let first = rest.chars().next().unwrap_or_default();
    let (class, length) = match rest.as_bytes() {
        _ if first.is_alphabetic() || first == '_' || (first.is_ascii_digit() && follows(".")) => {
            let name = run(0, |c| is_name_character(c) || c.is_alphanumeric());
            (Class::Name, name + usize::from(rest[name..].starts_with('?')))
        }
        [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => {
            let whole = run(1, |c| c.is_ascii_digit());
            let has_fraction = matches!(rest.as_bytes()[whole..], [b'.', b'0'..=b'9', ..]);
            let length = if has_fraction { run(whole + 1, |c| c.is_ascii_digit()) } else { whole };
            (Number::parse(&rest[..length]).map_or(Class::Symbol, Class::Number), length)
        }
        [b'"' | b'\'', ..] => rest[1..].find(first).map_or((Class::Symbol, rest.len()), |end| (Class::Quoted, end + 2)),
        [b'[', ..] if touches_name || follows("]") => (Class::Index, 1),
        [b'.', b'.', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'<', b'>', ..] => (Class::Symbol, 2),
        _ => (Class::Symbol, first.len_utf8()),
    };
    Token { class, text: &rest[..length] }
}

/// `awaited` has, for each open bracket, the symbol that must come next to continue or close it.
fn check(Token { class, text }: Token, awaited: &mut Vec<&str>) -> Result<()> {
    let meaningless = |c: char| fail(format!("The character {c} has no meaning in Liquid"));
    let first = text.chars().next().unwrap_or_default();
    match (class, text) {
        (Class::Name, _) => text.chars().find(|c| !c.is_ascii()).map_or(Ok(()), meaningless),
        (Class::Number(_) | Class::Quoted, _) => Ok(()),
        (_, "." | "|" | ":" | "," | "=" | "==" | "!=" | "<>" | "<" | "<=" | ">" | ">=") => Ok(()),
        (_, "(" | "[") => {
            awaited.push(if text == "(" { ".." } else { "]" });
            check_nesting(awaited.len())
        }
        (_, ")" | "]" | "..") => match awaited.pop() {
            Some(symbol) if symbol == text => {
                awaited.extend((text == "..").then_some(")"));
                Ok(())
            }
            Some("..") if text == ")" => fail(ONLY_FOR_RANGES),
            _ => fail(format!("\"{text}\" is out of place")),
        },
        _ if matches!(first, '"' | '\'') => Err(unclosed_quote(first)),
        _ if text.ends_with(|c: char| c.is_ascii_digit()) => {
            fail("A number is too large to work with exactly; put it in quotes to keep it as text")
        }
        _ => meaningless(first),
    }
}
