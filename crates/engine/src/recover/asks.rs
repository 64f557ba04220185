//! What only a person can tell a resume: a part of a lost answer, or a shop.

use indexmap::IndexMap;
use reprise_journal::PastRow;
use reprise_template::step_in;

use super::Recover;
use crate::execute::{ASKS_FOR_OWNER, ASKS_FOR_SHOP};
use crate::judge::Standing;
use crate::prelude::*;

const MOST_ASKED: usize = 100;
const LONGEST_VALUE: usize = 2_000;

impl Recover {
    pub(super) fn asks(&self, standing: &Standing) -> Vec<Ask> {
        let index = standing.version.workflow.index();
        let title = |place: &Place| {
            let item = place.item.last().map(|index| format!(" for item {}", index + 1)).unwrap_or_default();
            format!("“{}”{item}", index.get(place.step.as_str()).map_or(place.step.as_str(), |it| it.step.title()))
        };
        let ask = |failed: &PastRow, name: &String| {
            let own = &failed.row.place;
            let (place, question, choices) = match name.as_str() {
                ASKS_FOR_SHOP => (own.clone(), format!("Which shop is {} for?", title(own)), self.vault.shops()),
                ASKS_FOR_OWNER => {
                    (own.clone(), format!("For which shop was {} done before?", title(own)), self.vault.shops())
                }
                path => {
                    let step = step_in(path)?;
                    let places = (0..=own.item.len())
                        .map(|depth| Place { step: step.to_owned(), item: own.item[..depth].to_vec() });
                    let lost = places.into_iter().find(|place| standing.has_reached(place))?;
                    let part = path.strip_prefix(&format!("steps.{step}."))?.trim_start_matches("body.");
                    let question = format!("What is “{part}” of the record that {} made?", title(&lost));
                    (lost, question, Vec::new())
                }
            };
            Some(((place.clone(), name.clone()), Ask { place, name: name.clone(), question, choices }))
        };
        let failed = standing.rows_of_pass().filter(|past| !past.row.asks.is_empty() && !past.row.is_done());
        let asks: IndexMap<_, _> =
            failed.flat_map(|past| past.row.asks.iter().filter_map(|name| ask(past, name))).collect();
        asks.into_values().take(MOST_ASKED).collect()
    }

    pub(super) fn checked_values(&self, standing: &Standing, values: Vec<Supplied>) -> Result<Vec<Supplied>> {
        let asks = self.asks(standing);
        let check = |Supplied { place, name, value }: Supplied| {
            let ask = asks.iter().find(|ask| ask.place == place && ask.name == name);
            let fault = match (ask, value.trim()) {
                (None, _) => "it is not asked for. The resume's plan lists what is".to_owned(),
                (_, "") => "it is blank".to_owned(),
                (_, value) if value.chars().count() > LONGEST_VALUE => "it is longer than 2,000 characters".to_owned(),
                (Some(Ask { choices, .. }), value) if !choices.is_empty() && !choices.iter().any(|it| it == value) => {
                    format!("it must be one of {}", words::list(choices))
                }
                (_, value) => {
                    return Ok(Supplied { place, name, value: self.vault.unlocked().mask.text(value).into_owned() });
                }
            };
            Err(Error::Invalid(format!("The value for “{}” cannot be used: {fault}.", words::shorten(&name, 200))))
        };
        values.into_iter().map(check).collect()
    }
}
