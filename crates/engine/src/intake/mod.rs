//! How events come in and queue runs: by webhook, by polling, on a schedule or by hand.

mod by_hand;
mod feeds;
mod hooks;
mod schedules;
mod webhooks;

pub use self::by_hand::ByHand;
pub(crate) use self::feeds::CATCH_UP_WARNING;
pub use self::feeds::Feeds;
pub use self::hooks::{HookCall, Hooks, TakenAs};
pub(crate) use self::schedules::Schedules;
pub use self::webhooks::{Webhook, Webhooks};
