//! What went wrong in a template, and where, as one sentence.

pub(crate) use liquid_core::Result;

/// Why a template could not be read or rendered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{}.", self.place())]
pub struct TemplateError {
    cause: String,
    places: Vec<String>,
}

impl TemplateError {
    pub(crate) fn new(error: &liquid_core::Error) -> Self {
        // The library gives its message only as the first line of a trace.
        let trace = error.to_string();
        let cause = trace.lines().next().unwrap_or_default();
        Self { cause: cause.trim_start_matches("liquid: ").trim_end_matches('.').to_owned(), places: Vec::new() }
    }

    pub(crate) fn at(error: &liquid_core::Error, source: &str, offset: usize) -> Self {
        let before = source.get(..offset).unwrap_or(source);
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        Self::new(error).within(format!("line {line}, column {column}"))
    }

    pub(crate) fn within(mut self, place: String) -> Self {
        self.places.insert(0, place);
        self
    }

    fn place(&self) -> String {
        if self.places.is_empty() {
            return String::new();
        }
        format!(" ({})", self.places.join(", "))
    }
}

/// An error that can travel through the library. `cause` is a sentence without its full stop.
pub(crate) fn problem(cause: impl AsRef<str>) -> liquid_core::Error {
    liquid_core::Error::with_msg(cause.as_ref().replace(['\r', '\n'], " "))
}

pub(crate) fn fail<T>(cause: impl AsRef<str>) -> Result<T> {
    Err(problem(cause))
}

pub(crate) fn unclear(value: reprise_model::spelling::Unclear) -> liquid_core::Error {
    problem(value.to_string())
}
