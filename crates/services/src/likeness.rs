//! Settles a lost answer where a message carries no key, so that only its text tells it.
//!
//! Two runs may send the same text. So each write claims its message, and one that lost its answer takes only a
//! message that is nobody's. Which of two equal messages it takes does not matter: each write ends with one.

use reprise_steps::Ledger;
use reprise_steps::kit::*;

/// One that was sent to the same place since just before the write, and may be from the same sender.
pub(crate) struct Message {
    pub id: String,
    /// It has the write's text and its sender.
    pub is_alike: bool,
}

/// The write has happened, so a claim that cannot be stored fails nothing.
pub(crate) async fn claim(world: &World, id: &str, key: &str) {
    world.ledger.claim_message(id, key).await.ok();
}

pub(crate) async fn own_among(
    world: &World,
    messages: &[Message],
    key: &str,
    age: Duration,
) -> Result<Option<String>, Failure> {
    if age > <dyn Ledger>::CLAIM_LIFE - Duration::from_secs(86_400) {
        return Err(Failure::permanent("it was too long ago to tell its message from others"));
    }
    for Message { id, .. } in messages.iter().filter(|message| message.is_alike) {
        if world.ledger.claim_message(id, key).await? == key {
            return Ok(Some(id.clone()));
        }
    }
    // A service may change a text on its way, as Twilio does for a trial account.
    for Message { id, .. } in messages.iter().filter(|message| !message.is_alike) {
        if !world.ledger.is_message_claimed(id).await? {
            return Err(Failure::unknown(format!(
                "the message {id} has another text or sender, and may still be this one"
            ))
            .of_this_request());
        }
    }
    Ok(None)
}
