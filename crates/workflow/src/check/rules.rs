//! The rules of a condition that can be read, and would fail or mislead.

use super::event::only_path;
use reprise_template::Span;

use super::*;
use crate::rules::{check_ordered, is_in_rules, relative_date};
use crate::sketch::{leaves, pointer};

impl Examination<'_> {
    pub(super) fn check_rules(&mut self, step: &Value) {
        for (field, _) in leaves(step) {
            let Some(at) = field.strip_suffix(".op").filter(|_| is_in_rules(&field)) else {
                continue;
            };
            let Some(rule) = step.pointer(&pointer(at)) else { continue };
            self.check_tags(&field, rule);
            for side in ["left", "right"] {
                let typed = text(rule, side);
                if !typed.contains('{') && !typed.trim().is_empty() {
                    self.check_typed_side(&format!("{at}.{side}"), text(rule, "op"), typed);
                }
            }
        }
    }

    fn check_typed_side(&mut self, field: &str, op: &str, typed: &str) {
        let (some_day, is_right) = (DateTime::UNIX_EPOCH.fixed_offset(), field.ends_with("right"));
        if matches!(op.trim_start_matches("not_"), "in_last" | "in_next") && is_right {
            Span::counted_from(some_day, typed, -1).map_or_else(|why| self.error(field, why), drop);
        } else if matches!(op.trim_start_matches("not_"), ">" | ">=" | "<" | "<=" | "before" | "after") {
            let is_relative = is_right && relative_date(typed, some_day).is_some();
            check_ordered(typed).err().filter(|_| !is_relative).into_iter().for_each(|why| self.error(field, why));
        } else if matches!(op, "==" | "!=") && typed.trim() != typed {
            self.advise(field, "This begins or ends with a space, which counts in the comparison.");
        }
    }

    fn check_tags(&mut self, field: &str, rule: &Value) {
        let is_tags = |path: Vec<&str>| matches!(path[..], ["event" | "item", .., "tags"]);
        if !only_path(text(rule, "left")).is_some_and(is_tags) || self.has_tags_as_a_list() {
            return;
        }
        let (trap, label, op) = match text(rule, "op") {
            "contains" => ("“contains” also finds vip in ex-vip", "has any of", "has_any"),
            "not_contains" => ("“does not contain” also finds vip in ex-vip", "has none of", "has_none"),
            "==" => ("“is” holds only if there is no other tag", "has any of", "has_any"),
            "!=" => ("“is not” holds as soon as there is another tag", "has none of", "has_none"),
            _ => return,
        };
        let message = format!("Tags come as one text, so {trap}. “{label}” compares whole tags.");
        self.report(Finding { suggestion: Some(op.to_owned()), ..self.finding(Severity::Advice, field, message) });
    }

    pub(super) fn check_tags_in_liquid(&mut self, field: &str, source: &str) {
        if source.contains("event.tags contains") && !self.has_tags_as_a_list() {
            let message = "Tags come as one text, so “contains” also finds vip in ex-vip. For whole tags, first assign \
                           event.tags | split: \", \" to a variable.";
            self.advise(field, message);
        }
    }

    fn has_tags_as_a_list(&self) -> bool {
        self.example.as_ref().is_some_and(|event| event["tags"].is_array())
    }
}
