//! Writing workflows: `workflows` keeps their drafts and versions, and `editor` tries a file out.

mod editor;
mod workflows;

pub use self::editor::Editor;
pub use self::workflows::Workflows;
