//! What the editor draws its forms from, and the rules that it leaves to the core.

#[cfg(feature = "server")]
use reprise_workflow::{Sketch, offered_kinds};

use super::*;

/// The kinds of step and of trigger, each with its form.
#[operation(GET "/editor/kinds", role = Viewer, reads())]
async fn kinds(_engine: &Engine) -> Result<Kinds> {
    Ok(offered_kinds())
}

/// The ids of the steps whose results can be there when this one runs.
#[operation(POST "/editor/scope", role = Editor, reads())]
async fn scope(_engine: &Engine, #[body] asked: StepInFile) -> Result<Page<String>> {
    Ok(Page::whole(Sketch::read(asked.file)?.results_before(&asked.step).into_iter().map(str::to_owned).collect()))
}

/// What to set in a workflow file so that one of its steps is changed as asked. Nothing is saved.
#[operation(POST "/editor/rewrite", role = Editor, reads())]
async fn rewrite(_engine: &Engine, #[body] asked: Rewrite) -> Result<Page<Patch>> {
    Ok(Page::whole(Sketch::read(asked.file)?.rewrite(&asked.step, &asked.change)?))
}
