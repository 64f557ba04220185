//! A condition as text.
//!
//! ```text
//! group = term { "&&" term } | term { "||" term }
//! term  = "(" ( group | path ("any?" | "all?" | "none?") "|" name "|" group | path operator [ value ] ) ")"
//! ```

use super::term::{Side, Term, check_depth};
use crate::prelude::*;

struct Reader<'a> {
    rest: &'a str,
}

pub(super) fn read(text: &str) -> Carried<Term> {
    let mut reader = Reader { rest: text };
    let term = reader.group(0)?;
    if reader.rest.trim().is_empty() { Ok(term) } else { Err(reader.lost()) }
}

impl<'a> Reader<'a> {
    fn group(&mut self, depth: usize) -> Carried<Term> {
        let mut terms = vec![self.term(depth)?];
        let needs_all = self.rest.trim_start().starts_with("&&");
        while self.skip(if needs_all { "&&" } else { "||" }) {
            terms.push(self.term(depth)?);
        }
        Ok(Term::group(needs_all, terms))
    }

    fn term(&mut self, depth: usize) -> Carried<Term> {
        check_depth(depth)?;
        self.expect("(")?;
        let term = if self.rest.trim_start().starts_with('(') { self.group(depth + 1)? } else { self.test(depth)? };
        self.expect(")").map(|()| term)
    }

    fn test(&mut self, depth: usize) -> Carried<Term> {
        let path = self.word()?.to_owned();
        let operator = match self.take(|letter| "=!<>".contains(letter)) {
            "" => self.word()?,
            sign => sign,
        };
        if matches!(operator, "any?" | "all?" | "none?") {
            self.expect("|")?;
            let (name, how_many) = (self.word()?.to_owned(), operator.trim_end_matches('?').to_owned());
            self.expect("|")?;
            return Ok(Term::List { path, name, how_many, term: self.group(depth + 1)?.into() });
        }
        let (right, may_be_text) = if self.skip("'") {
            (Some(Side::Literal(self.rest_of_text()?)), true)
        } else if self.rest.trim_start().starts_with(')') {
            (None, true)
        } else {
            match self.word()? {
                "nil" | "null" => return Err(self.lost()),
                word if matches!(word, "true" | "false")
                    || word.starts_with(|it: char| it.is_ascii_digit() || it == '-') =>
                {
                    (Some(Side::Literal(word.to_owned())), false)
                }
                path => (Some(Side::Path(path.to_owned())), true),
            }
        };
        Ok(Term::Comparison { left: Side::Path(path), operator: operator.to_owned(), right, may_be_text })
    }

    fn rest_of_text(&mut self) -> Carried<String> {
        let (mut text, mut letters) = (String::new(), self.rest.chars());
        while let Some(letter) = letters.next() {
            match letter {
                '\'' => {
                    self.rest = letters.as_str();
                    return Ok(text);
                }
                '\\' if letters.as_str().starts_with(['\'', '\\']) => text.extend(letters.next()),
                _ => text.push(letter),
            }
        }
        Err(self.lost())
    }

    fn word(&mut self) -> Carried<&'a str> {
        let word = self.take(|letter| letter.is_ascii_alphanumeric() || "_.?-".contains(letter));
        if word.is_empty() { Err(self.lost()) } else { Ok(word) }
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let taken;
        (taken, self.rest) = text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()));
        taken
    }

    fn skip(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Carried<()> {
        if self.skip(sign) { Ok(()) } else { Err(self.lost()) }
    }

    fn lost(&self) -> String {
        match self.rest.trim() {
            "" => "Its rules break off before their end.".to_owned(),
            rest => format!("Reprise cannot read its rules from {} on.", quoted(rest)),
        }
    }
}
