//! The template crate, through its public API.

mod escaping;
mod fields;
mod filters;
mod language;
mod limits;
mod names;
mod properties;
mod scripts;
mod syntax;
mod values;

use chrono::DateTime;
use reprise_template::{Scope, Template, TemplateError};
use serde_json::Value;

/// A scope at noon UTC on 10 March 2026, with this `event`.
fn scope(event: Value) -> Scope {
    let mut scope = Scope::new(DateTime::from_timestamp(1_773_144_000, 0).expect("a valid time"));
    scope.set("event", event);
    scope
}

#[track_caller]
fn template(source: &str) -> Template {
    Template::parse(source).expect("the template parses")
}

fn try_render(source: &str, scope: &Scope) -> Result<String, TemplateError> {
    Template::parse(source)?.render(scope)
}

#[track_caller]
fn assert_renders(event: Value, cases: &[(&str, &str)]) {
    let scope = scope(event);
    for (source, expected) in cases {
        assert_eq!(try_render(source, &scope).as_deref(), Ok(*expected), "{source}");
    }
}

/// Each source must fail with a message that holds the given words.
#[track_caller]
fn assert_refuses(event: Value, cases: &[(&str, &str)]) {
    let scope = scope(event);
    for (source, words) in cases {
        let message = try_render(source, &scope).map_or_else(|error| error.to_string(), |_| "no error".to_owned());
        assert!(message.contains(words), "{source:.200} gave: {message}");
    }
}
