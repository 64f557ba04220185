//! Cuts a source into literal text and tags. Comments, `raw`, `liquid` and whitespace control end
//! here.

use super::tokens::unclosed_quote;
use super::tree::Span;
use crate::TemplateError;
use crate::error::{Problem, problem};

/// Each unclosed tag costs a search of the rest of the source, so cutting gives up after this many.
const MOST_UNCLOSED: usize = 20;

pub struct Piece<'s> {
    /// Where it starts in the source.
    pub offset: usize,
    /// Absent for literal text. `{{ … }}` is an `echo` tag.
    pub tag: Option<Tag<'s>>,
    /// The literal text, or the body of a `query` tag.
    pub text: &'s str,
}

#[derive(Clone, Copy)]
pub struct Tag<'s> {
    pub name: &'s str,
    pub markup: &'s str,
}

impl<'s> Tag<'s> {
    fn read(inside: &'s str) -> Self {
        let inside = inside.trim_start();
        let length = if inside.starts_with('#') {
            1
        } else {
            inside.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inside.len())
        };
        let (name, markup) = inside.split_at(length);
        Self { name, markup }
    }
}

/// The pieces and the first mistake, after which they are a guess.
pub fn cut(source: &str) -> (Vec<Piece<'_>>, Option<TemplateError>) {
    let mut cutter = Cutter { source, rest: source, offset: 0, pieces: Vec::new(), mistake: None, unclosed: 0 };
    cutter.cut_all();
    (cutter.pieces, cutter.mistake)
}

pub fn never_closed(name: &str) -> Problem {
    problem(format!("{{% {name} %}} is never closed with {{% end{name} %}}"))
}

/// Where the next tag or output starts, or else the text ends.
fn next_opening(text: &str) -> usize {
    text.as_bytes().windows(2).position(|pair| matches!(pair, b"{{" | b"{%")).unwrap_or(text.len())
}

struct Cutter<'s> {
    source: &'s str,
    rest: &'s str,
    /// Of the piece being cut.
    offset: usize,
    pieces: Vec<Piece<'s>>,
    mistake: Option<TemplateError>,
    unclosed: usize,
}

impl<'s> Cutter<'s> {
    fn cut_all(&mut self) {
        loop {
            self.offset = self.source.len() - self.rest.len();
            let text = self.text_until(next_opening(self.rest));
            if !text.is_empty() {
                self.push(None, text);
            }
            if self.rest.is_empty() {
                return;
            }
            self.offset = self.source.len() - self.rest.len();
            if self.rest.starts_with("{{") {
                let markup = self.delimited("}}", true);
                self.push(Some(Tag { name: "echo", markup }), "");
            } else {
                self.cut_tag();
            }
        }
    }

    fn cut_tag(&mut self) {
        let name = Tag::read(self.rest[2..].trim_start_matches('-')).name;
        let may_hold_prose = matches!(name, "#" | "comment" | "liquid");
        let tag = Tag::read(self.delimited("%}", !may_hold_prose));
        if matches!(tag.name, "raw" | "doc") && !tag.markup.trim().is_empty() {
            self.complain(problem(format!("{{% {} %}} takes nothing after its name", tag.name)));
        }
        match tag.name {
            "#" if tag.markup.lines().skip(1).map(str::trim).any(|line| !line.is_empty() && !line.starts_with('#')) => {
                self.complain(problem("Each line of a {% # … %} comment must start with #"));
            }
            "#" => {}
            "comment" => self.skip_comment(),
            "liquid" => self.cut_lines(tag.markup),
            "doc" => drop(self.verbatim(tag.name)),
            "raw" => {
                let text = self.verbatim(tag.name);
                self.push(None, text);
            }
            "query" => {
                let document = self.verbatim(tag.name);
                self.push(Some(tag), document.trim());
            }
            _ => self.push(Some(tag), ""),
        }
    }

    /// The inside of `{% liquid %}`, which has a tag on each line.
    fn cut_lines(&mut self, lines: &'s str) {
        let mut open_comments = 0_usize;
        for line in lines.lines().map(str::trim) {
            self.offset = Span::of(line, self.source).start;
            let mut tag = Tag::read(line);
            while tag.name == "liquid" {
                tag = Tag::read(tag.markup);
            }
            match tag.name {
                "comment" => open_comments += 1,
                "endcomment" if open_comments > 0 => open_comments -= 1,
                _ if open_comments > 0 => {}
                "#" => {}
                "" if tag.markup.is_empty() => {}
                "raw" | "doc" | "query" => {
                    self.complain(problem(format!("{{% {} %}} cannot be used inside {{% liquid %}}", tag.name)));
                }
                _ => self.push(Some(tag), ""),
            }
        }
        if open_comments > 0 {
            self.complain(never_closed("comment"));
        }
    }

    fn skip_comment(&mut self) {
        let mut open_comments = 1;
        while open_comments > 0 {
            self.text_until(self.rest.find("{%").unwrap_or(self.rest.len()));
            if self.rest.is_empty() {
                return self.complain(never_closed("comment"));
            }
            match Tag::read(self.delimited("%}", false)).name {
                "comment" => open_comments += 1,
                "endcomment" => open_comments -= 1,
                "raw" => drop(self.verbatim("raw")),
                _ => {}
            }
        }
    }

    /// Takes everything up to the tag that ends `name`, and that tag.
    fn verbatim(&mut self, name: &str) -> &'s str {
        let ends_block = |tag: &str| {
            let tag = tag.strip_prefix('-').unwrap_or(tag).trim_start();
            let after_name = tag.strip_prefix("end").and_then(|tag| tag.strip_prefix(name));
            after_name.map(str::trim_start).is_some_and(|rest| rest.starts_with("%}") || rest.starts_with("-%}"))
        };
        let Some((end, _)) = self.rest.match_indices("{%").find(|(at, _)| ends_block(&self.rest[at + 2..])) else {
            self.complain(never_closed(name));
            return self.text_until(self.rest.len());
        };
        let text = self.text_until(end);
        self.delimited("%}", false);
        text
    }

    fn text_until(&mut self, end: usize) -> &'s str {
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        if rest.get(2..3) == Some("-") { text.trim_ascii_end() } else { text }
    }

    /// Takes the tag or output that `rest` starts with, and returns its inside.
    fn delimited(&mut self, closing: &str, skip_quoted: bool) -> &'s str {
        let (opening, rest) = self.rest.split_at(2);
        let rest = rest.strip_prefix('-').unwrap_or(rest);
        let mut quote = None;
        let end = rest.char_indices().find(|&(at, c)| {
            if quote == Some(c) {
                quote = None;
            } else if quote.is_none() && skip_quoted && matches!(c, '"' | '\'') {
                quote = Some(c);
            }
            quote.is_none() && rest[at..].starts_with(closing)
        });
        let Some((end, _)) = end else {
            self.complain(match quote.filter(|_| rest.contains(closing)) {
                Some(quote) => unclosed_quote(quote),
                None => problem(format!("{opening} is never closed with {closing}")),
            });
            // It is taken to end where the next one starts, if not before.
            self.unclosed += 1;
            let (inside, after) = rest.split_at(next_opening(rest));
            self.rest = if self.unclosed < MOST_UNCLOSED { after } else { &after[after.len()..] };
            return inside.split_once(closing).map_or(inside, |(inside, _)| inside);
        };
        let (inside, after) = (&rest[..end], &rest[end + closing.len()..]);
        self.rest = if inside.ends_with('-') { after.trim_ascii_start() } else { after };
        inside.strip_suffix('-').unwrap_or(inside)
    }

    fn complain(&mut self, problem: Problem) {
        self.mistake.get_or_insert_with(|| TemplateError::at(&problem, self.source, self.offset));
    }

    fn push(&mut self, tag: Option<Tag<'s>>, text: &'s str) {
        self.pieces.push(Piece { offset: self.offset, tag, text });
    }
}
