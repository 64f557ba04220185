//! Carrying runs out: `dispatch` claims them, and `walk` takes one through its workflow.

mod destinations;
mod dispatch;
mod walk;

pub(crate) use self::destinations::Destinations;
pub(crate) use self::dispatch::{Dispatcher, Slots};
pub(crate) use self::walk::{ASKS_FOR_OWNER, ASKS_FOR_SHOP, Givens, Walker, checked_question, deciding_row, found_in};
