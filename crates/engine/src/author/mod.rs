//! Writing workflows: `workflows` keeps their drafts and versions, `editor` tries a file out, and `backtest`
//! compares it with what has happened.

mod backtest;
mod editor;
mod workflows;

pub use self::backtest::Backtests;
pub use self::editor::Editor;
pub use self::workflows::Workflows;
