//! Whether the values that a step's templates read will be there.

use std::cell::LazyCell;

use reprise_template::paths_read;

use super::*;
use crate::data::{bound_at, is_plain};
use crate::sketch::leaves;

impl Examination<'_> {
    pub(super) fn check_names(&mut self, step: &Value, standpoint: &Standpoint<'_>) {
        let (file, id) = (self.file, text(step, "id"));
        if id.starts_with(|letter: char| letter.is_ascii_digit()) {
            let message = format!(
                "Its short name starts with a digit, so later steps have to write steps[\"{id}\"] for its result. A \
                 name that starts with a letter is easier to use."
            );
            self.advise("id", message);
        }
        let earlier = LazyCell::new(|| file.results_before(id));
        for (field, value) in leaves(step) {
            let Some(source) = value.as_str().filter(|_| !is_plain(step, &field)) else { continue };
            let bound = bound_at(step, &field);
            let is_bound = |name: &str| bound.iter().any(|it| it.name == name);
            if is_bound("item") {
                self.check_event_fields(&field, source, &Standpoint { looped_over: None, ..standpoint.clone() });
            } else {
                self.check_event_fields(&field, source, standpoint);
            }
            self.check_tags_in_liquid(&field, source);
            for (name, member) in paths_read(source) {
                match name {
                    "steps" if earlier.contains(&member) => {}
                    "steps" => self.refuse_step_name(&field, member, id),
                    "secrets" if !self.around.has_secret(member) => {
                        let message = format!("There is no secret “{member}”. Add it under Connections.");
                        self.find(Severity::Error, &field, message, &[Remedy::AddConnection]);
                    }
                    // A tag may have given any name a value.
                    _ if source.contains("{%") => {}
                    _ if is_bound(name) || self.names.iter().any(|it| it.name == name) => {}
                    _ => {
                        if let Some(advice) =
                            self.why_not_led_to(name).or_else(|| why_blank(name, member, &field, standpoint))
                        {
                            self.advise(&field, advice);
                        }
                    }
                }
            }
        }
    }

    fn refuse_step_name(&mut self, field: &str, id: &str, own_id: &str) {
        let message = match self.titles.get(id) {
            None => format!("There is no step “{id}”."),
            Some(_) if id == own_id => "A step cannot use its own result.".to_owned(),
            Some(title) if self.passed.contains(id) => format!("The step “{title}” has no result at this place."),
            Some(title) => format!("The step “{title}” comes later, so it has no result yet."),
        };
        self.error(field, message);
    }
}

fn why_blank(name: &str, member: &str, field: &str, standpoint: &Standpoint<'_>) -> Option<String> {
    let only_in = match name {
        "event" | "shop" | "topic" | "run" | "secrets" => return None,
        "item" if standpoint.in_loop => return None,
        "error" if standpoint.fallback_of.is_some() => return None,
        "output" if matches!(field, "once.evidence" | "once.lookup.found") || field.contains(crate::Success::FIELD) => {
            return None;
        }
        "item" => "inside a Repeat for each",
        "error" => "in a fallback step",
        "output" => "in a step's rule on whether it worked, and where a record's id is read under “Only once”",
        _ => return Some(format!("Nothing is called “{name}”, so this will be blank. Is event.{member} meant?")),
    };
    Some(format!("“{name}” has a value only {only_in}, so this will be blank."))
}
