//! An action's fields, and what they come to in a run. An error names the field by its label.

use indexmap::IndexMap;
use reprise_steps::kit::*;
use reprise_template::{Escape, JsonTemplate, text_of};

pub(crate) fn liquid(name: &str, label: &str) -> FormField {
    field(name, label, Control::Liquid)
}

pub(crate) fn picked(name: &str, label: &str, list: &str) -> FormField {
    field(name, label, Control::Picked { list: list.into() })
}

/// Refuses what is wrong with a field as it is written, whatever the event.
pub(crate) fn check(field: &FormField, written: &Value) -> Result<(), String> {
    let text = text_of(written);
    let is_empty = text.trim().is_empty() || written.as_object().is_some_and(Map::is_empty);
    let is_liquid = written.is_string() && text.contains('{');
    match &field.control {
        _ if is_empty && field.required => Err("it needs a value".to_owned()),
        _ if is_empty || is_liquid => Ok(()),
        Control::Cells { .. } | Control::Data { .. } if !written.is_object() => Err(NOT_PAIRS.to_owned()),
        Control::Cells { .. } | Control::Data { .. } => Ok(()),
        _ if written.is_object() || written.is_array() => Err("it must be a text".to_owned()),
        Control::Choice { options } if options.iter().all(|option| option.value != text) => Err(format!(
            "“{text}” is not one of {}",
            words::list(&Vec::from_iter(options.iter().map(|it| it.value.clone())))
        )),
        _ => Ok(()),
    }
}

const NOT_PAIRS: &str = "it must be names, each with its value";

pub(crate) struct Form<'a> {
    pub described: &'a [FormField],
    pub fields: &'a IndexMap<String, JsonTemplate>,
    pub scope: &'a Scope,
    pub connection: &'a str,
    pub settings: &'a ConnectionSettings,
    /// The same for every try of this write.
    pub key: &'a str,
    pub timeout: Duration,
}

impl Form<'_> {
    pub fn refuse(&self, name: &str, why: impl std::fmt::Display) -> Failure {
        let label = self.described.iter().find(|field| field.name == name).map_or(name, |field| &field.label);
        Failure::permanent(format!("In “{label}”: {why}"))
    }

    /// The step has checked the connection's kind, so this is for the compiler.
    pub fn wrong_connection(&self) -> Failure {
        Failure::permanent(format!("“{}” is a connection of another kind", self.connection))
    }

    pub fn source(&self, name: &str) -> &str {
        self.fields.get(name).and_then(JsonTemplate::as_text).map_or("", Template::source)
    }

    pub fn value(&self, name: &str) -> Result<Value, Failure> {
        self.fields
            .get(name)
            .map_or(Ok(Value::Null), |field| field.render(self.scope))
            .map_err(|why| self.refuse(name, why))
    }

    /// Trimmed. `None` if it is blank.
    pub fn optional(&self, name: &str) -> Result<Option<String>, Failure> {
        self.rendered(name, None)
    }

    pub fn text(&self, name: &str) -> Result<String, Failure> {
        self.optional(name)?.ok_or_else(|| self.refuse(name, "it is blank"))
    }

    /// The field `text`. A service would cut or refuse one of more than `longest` letters.
    pub fn message(&self, escape: Option<Escape>, longest: usize) -> Result<String, Failure> {
        let text = self.rendered("text", escape)?.ok_or_else(|| self.refuse("text", "it is blank"))?;
        match text.chars().count() {
            length if length > longest => {
                Err(self.refuse("text", format!("it has {}, and the limit is {}", letters(length), letters(longest))))
            }
            _ => Ok(text),
        }
    }

    pub fn pairs(&self, name: &str) -> Result<Map<String, Value>, Failure> {
        match self.value(name)? {
            Value::Object(pairs) => Ok(pairs),
            blank if text_of(&blank).trim().is_empty() => Ok(Map::new()),
            _ => Err(self.refuse(name, NOT_PAIRS)),
        }
    }

    /// As `+15550100123`. Without its country, a number could be someone else's.
    pub fn phone(&self, name: &str) -> Result<Option<String>, Failure> {
        let Some(typed) = self.optional(name)? else { return Ok(None) };
        let bare = typed.replace("(0)", "").replace(|it: char| it.is_whitespace() || "-./()".contains(it), "");
        match bare.strip_prefix('+').or(bare.strip_prefix("00")) {
            Some(digits) if spelling::is_digits(digits) && (7..=15).contains(&digits.len()) => {
                Ok(Some(format!("+{digits}")))
            }
            _ => {
                Err(self
                    .refuse(name, format!("“{typed}” is not a phone number with its country, such as +1 555 010 0123")))
            }
        }
    }

    /// How what is sent begins to be shown.
    pub fn exhibit(&self, headline: &str) -> Exhibit {
        Exhibit::new(headline).fact("Connection", self.connection)
    }

    fn rendered(&self, name: &str, escape: Option<Escape>) -> Result<Option<String>, Failure> {
        let text = match (self.fields.get(name).and_then(JsonTemplate::as_text), escape) {
            (Some(template), Some(escape)) => template.render_as(escape, self.scope),
            (Some(template), None) => template.render(self.scope),
            (None, _) => Ok(text_of(&self.value(name)?)),
        };
        Ok(Some(text.map_err(|why| self.refuse(name, why))?.trim().to_owned()).filter(|text| !text.is_empty()))
    }
}

fn letters(count: usize) -> String {
    words::count(count, "character", "characters")
}
