//! A rendering's output. It follows the literal text to know where each value lands, and escapes
//! the value for that place.

mod csv;
mod html;
mod json;
mod search;
mod url;

use std::borrow::Cow;
use std::ops::Range;

pub use html::escape_html;
pub use search::search_word;
pub use url::percent_encode;

use crate::error::Result;
use crate::limits::check_size;
use crate::value::{Datum, Encoding};

const NOT_IN_FILE_NAMES: &str = if cfg!(windows) { "/\\:*?\"<>|" } else { "/\\" };

/// The kind of text that a template makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    Url,
    Html,
    Json,
    Csv,
    /// `application/x-www-form-urlencoded`
    Form,
    /// A path, to which a value adds no folder.
    FileName,
    /// Mail addresses, to which a value adds no recipient.
    Recipients,
    /// Shopify's search syntax, to which a value adds no term.
    Search,
    /// A message in Slack, to which a value adds no mention and no hidden link.
    Slack,
}

#[derive(Clone, Default)]
enum Place {
    #[default]
    Plain,
    Csv,
    Form,
    FileName,
    Recipients,
    Search,
    Slack,
    Html(html::Place),
    Json(json::Place),
    Url(url::Place),
}

#[derive(Default)]
pub struct Output {
    text: String,
    place: Place,
    /// Where the values stand in CSV or a search.
    values: Vec<Range<usize>>,
    /// While set, literal text is dropped.
    pub muted: bool,
    pub has_blank_value: bool,
}

/// A point in the output to go back to.
pub struct Mark {
    length: usize,
    place: Place,
}

impl Output {
    pub fn new(escape: Option<Escape>) -> Self {
        let place = match escape {
            None => Place::Plain,
            Some(Escape::Csv) => Place::Csv,
            Some(Escape::Form) => Place::Form,
            Some(Escape::FileName) => Place::FileName,
            Some(Escape::Recipients) => Place::Recipients,
            Some(Escape::Search) => Place::Search,
            Some(Escape::Slack) => Place::Slack,
            Some(Escape::Html) => Place::Html(html::Place::default()),
            Some(Escape::Json) => Place::Json(json::Place::default()),
            Some(Escape::Url) => Place::Url(url::Place::default()),
        };
        Self { place, ..Self::default() }
    }

    pub fn literal(&mut self, text: &str) -> Result<()> {
        match &mut self.place {
            _ if self.muted => return Ok(()),
            Place::Plain
            | Place::Csv
            | Place::Form
            | Place::FileName
            | Place::Recipients
            | Place::Search
            | Place::Slack => {}
            Place::Html(place) => place.pass(text),
            Place::Json(place) => place.pass(text),
            Place::Url(place) => place.pass(text)?,
        }
        self.push(text)
    }

    pub fn value(&mut self, value: &Datum) -> Result<()> {
        let escaped: Cow<str> = match &mut self.place {
            Place::Plain => value.text()?,
            Place::Csv | Place::Search => {
                let text = value.text()?;
                if value.encoding() != Some(Encoding::TrustedHtml) && !text.is_empty() {
                    self.values.push(self.text.len()..self.text.len() + text.len());
                }
                text
            }
            Place::Form => url::component(value)?.into(),
            Place::FileName => {
                value.text()?.replace(|c: char| c.is_control() || NOT_IN_FILE_NAMES.contains(c), "_").into()
            }
            Place::Recipients => value.text()?.replace(|c: char| c.is_control() || ",;\"".contains(c), " ").into(),
            Place::Slack => value.text()?.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").into(),
            Place::Html(place) => place.take(value)?.into(),
            Place::Json(place) => place.escape(value)?.into(),
            Place::Url(place) => place.take(value)?.into(),
        };
        self.has_blank_value |= escaped.trim().is_empty();
        self.push(&escaped)
    }

    fn push(&mut self, text: &str) -> Result<()> {
        check_size(self.text.len() + text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        Mark { length: self.text.len(), place: self.place.clone() }
    }

    pub fn since(&self, mark: &Mark) -> &str {
        &self.text[mark.length..]
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.text.truncate(mark.length);
        self.values.truncate(self.values.partition_point(|value| value.start < mark.length));
        self.place = mark.place;
    }

    pub fn finish(&mut self) -> Result<String> {
        match &mut self.place {
            Place::Url(place) => place.end_segment()?,
            Place::Csv => self.text = csv::keep_in_cells(&self.text, &self.values),
            Place::Search => self.text = search::keep_in_words(&self.text, &self.values),
            _ => {}
        }
        Ok(std::mem::take(&mut self.text))
    }
}

/// Each letter, and whether it is in one of the `values`.
fn letters(text: &str, values: &[Range<usize>]) -> impl Iterator<Item = (char, bool)> {
    let is_value = |at| values.get(values.partition_point(|value| value.end <= at)).is_some_and(|it| it.contains(&at));
    text.char_indices().map(move |(at, letter)| (letter, is_value(at)))
}
