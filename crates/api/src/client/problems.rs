//! What goes wrong on the client's side of a request.

use reprise_model::Problem;

pub type Result<T> = std::result::Result<T, Problem>;

pub(crate) fn local_problem(detail: impl ToString) -> Problem {
    Problem { title: "No answer from the engine".to_owned(), status: 0, detail: detail.to_string() }
}
