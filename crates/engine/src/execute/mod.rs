//! Carrying runs out: `dispatch` claims them, and `walk` takes one through its workflow. `traffic` says
//! when it may send to a destination, and `lookout` whether its record has changed.

mod dispatch;
mod lookout;
mod traffic;
mod walk;

pub(crate) use self::dispatch::{Dispatcher, Slots};
pub(crate) use self::lookout::{Check, Haste, Lookout, Others, Sight, Work, picture_of};
pub(crate) use self::traffic::Traffic;
pub(crate) use self::walk::{
    ASKS_FOR_OWNER, ASKS_FOR_SHOP, Givens, Kinship, Likeness, Replayed, Script, Walker, checked_question, deciding_row,
    found_in,
};
