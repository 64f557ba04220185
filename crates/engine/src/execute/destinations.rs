//! Which of the places that steps send to have recovered.

use parking_lot::Mutex;
use reprise_journal::Row;

use crate::prelude::*;

const MOST_DESTINATIONS: usize = 10_000;

/// Since when each destination has answered normally, as far as this engine has seen.
#[derive(Default)]
pub(crate) struct Destinations(Mutex<HashMap<String, DateTime<Utc>>>);

impl Destinations {
    pub fn note(&self, destination: &str, failure: Option<&Failure>, at: DateTime<Utc>) {
        let mut well_since = self.0.lock();
        match failure.map(|failure| failure.class) {
            None if well_since.len() < MOST_DESTINATIONS && !well_since.contains_key(destination) => {
                well_since.insert(destination.to_owned(), at);
            }
            Some(Class::NotExecuted | Class::Unknown) => {
                well_since.remove(destination);
            }
            None | Some(Class::Permanent) => {}
        }
    }

    pub fn recovered_after(&self, failed: &Row) -> Option<Recovered> {
        let destination = failed.destination.clone().filter(|_| failed.class != Some(Class::Permanent))?;
        let since = *self.0.lock().get(&destination)?;
        (Some(since) > failed.ended_at).then_some(Recovered { destination, since })
    }
}
