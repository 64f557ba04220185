//! Whether the shop has the values, searches and mutations that a workflow names.

use reprise_model::ValueKind;
use reprise_shopify::data::{Findable, Name, Start, check_search};
use reprise_shopify::schema::{Schema, Taking};

use reprise_template::DataFlow;

use super::*;
use crate::data::{DataNeed, Held, Tracing};

impl<'a> Examination<'a> {
    pub(super) fn check_data(&mut self, tracing: &Tracing<'a>) {
        let by_name = tracing.needs.iter().find(|need| matches!(need.place.start, Start::Name(_)));
        let Some(knowledge) = &self.around.knowledge else {
            self.step = by_name.map(|need| need.step);
            match (by_name, self.around.count_shops()) {
                (None, _) => {}
                (Some(need), 0) => {
                    let message = "This reads from your shop, and none is connected yet.";
                    self.find(Severity::Error, &need.field, message, &[Remedy::AddConnection]);
                }
                (Some(need), _) => {
                    self.advise(&need.field, "The shop cannot be asked just now, so its values are not checked.")
                }
            }
            return;
        };
        for need in &tracing.needs {
            self.step = Some(need.step);
            self.check_need(&knowledge.schema, need);
        }
        for step in sketch::placed(&self.file.0).into_iter().map(|it| it.step) {
            self.step = Some(text(step, "id"));
            match text(step, "kind") {
                "find" => self.check_search(&knowledge.schema, step),
                "shopify_mutation" if !text(step, "mutation").is_empty() => {
                    self.check_mutation(&knowledge.schema, step)
                }
                _ => {}
            }
        }
        self.step = None;
        for (field, source) in self.file.watched_values() {
            let (flow, tracing) = (DataFlow::of(source), Tracing::within_trigger(&self.file.0, &field));
            let paths = flow.uses.iter().map(|used| &used.path).chain(&flow.gives);
            for held in paths.flat_map(|path| tracing.held(path, &Vec::new(), &flow)) {
                if let Held::Store(place) = held {
                    self.check_need(
                        &knowledge.schema,
                        &DataNeed { step: "", field: field.clone(), place, is_whole: false },
                    );
                }
            }
        }
        self.examined.checkup.values = self.file.used_values(tracing, knowledge);
    }

    fn check_need(&mut self, schema: &Schema, DataNeed { field, place, is_whole, .. }: &DataNeed<'_>) {
        match schema.route(&place.start, &place.path).map(|route| route.value_kind()) {
            Err(problem) => self.error(field, problem),
            Ok(ValueKind::Group | ValueKind::List) if *is_whole && field != "group_by" => {
                let message = "This is several values at once. Only the usual ones are read, and they are shown as data. To get \
                               one of them, or another, choose it by its name.";
                self.advise(field, message);
            }
            Ok(_) => {}
        }
    }

    fn check_search(&mut self, schema: &Schema, step: &Value) {
        if let Some(Err(problem)) =
            Findable::named(text(step, "records")).ok().map(|it| check_search(schema, it, text(step, "search")))
        {
            self.error("search", problem);
        }
    }

    fn check_mutation(&mut self, schema: &Schema, step: &Value) {
        let mutation = match schema.mutation(text(step, "mutation")) {
            Ok(mutation) => mutation,
            Err(problem) => return self.error("mutation", problem),
        };
        if mutation.is_deprecated {
            self.advise("mutation", "Shopify is going to remove this change. Look for the one that replaces it.");
        }
        if schema.held_by(mutation).is_ok_and(|(payload, _)| payload.field("job").is_some())
            && mutation.name != "orderCancel"
        {
            self.advise(
                "mutation",
                "Shopify may carry this out later. The step succeeds once Shopify has accepted it.",
            );
        }
        if let Some(error) = schema
            .coerce(&mutation.arguments, &step["arguments"], Taking { is_written: true, sends_blanks: false })
            .err()
            .filter(|_| !step["arguments"].is_string())
        {
            let message = if error.message.starts_with("it is blank") { BLANK } else { &error.message };
            self.error(format!("arguments.{}", error.field).trim_end_matches('.'), message);
        }
    }

    /// For one of the store's names that this trigger does not lead to.
    pub(super) fn why_not_led_to(&self, name: &str) -> Option<String> {
        let noun = Name::called(name)?.label.to_lowercase();
        let owner = self.names.first().filter(|own| name == "customer" && matches!(own.name, "order" | "draftOrder"));
        let meant = owner.map(|owner| format!(" Is {}.customer meant?", owner.name)).unwrap_or_default();
        Some(format!("This trigger leads to no {noun}, so this will be blank.{meant}"))
    }
}
