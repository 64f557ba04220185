//! What went wrong in a template, and where, as one sentence.

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// What went wrong, before it is known where.
pub(crate) struct Problem(String);

/// Why a template could not be read or rendered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{}.", self.place())]
pub struct TemplateError {
    cause: String,
    places: Vec<String>,
}

impl TemplateError {
    pub(crate) fn new(Problem(cause): &Problem) -> Self {
        Self { cause: cause.clone(), places: Vec::new() }
    }

    pub(crate) fn at(problem: &Problem, source: &str, offset: usize) -> Self {
        let before = source.get(..offset).unwrap_or(source);
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        Self::new(problem).within(format!("line {line}, column {column}"))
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

/// `cause` is a sentence. It is kept on one line, and without its full stop.
pub(crate) fn problem(cause: impl AsRef<str>) -> Problem {
    Problem(cause.as_ref().trim_end_matches('.').replace(['\r', '\n'], " "))
}

pub(crate) fn fail<T>(cause: impl AsRef<str>) -> Result<T> {
    Err(problem(cause))
}

pub(crate) fn unclear(value: reprise_model::spelling::Unclear) -> Problem {
    problem(value.to_string())
}
