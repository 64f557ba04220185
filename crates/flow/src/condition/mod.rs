//! A condition. An export has it as a tree, and a workflow that was made through Flow's API as text.

mod term;
mod text;
mod tree;

use self::term::{Side, Term};
use crate::carrying::{Carrying, Made, as_text, is_a_path};
use crate::prelude::*;
use crate::variables::Shape;

/// Flow's operators, Reprise's, and whether they have a right side.
const OPERATORS: [(&str, &str, bool); 18] = [
    ("==", "==", true),
    ("!=", "!=", true),
    (">", ">", true),
    (">=", ">=", true),
    ("<", "<", true),
    ("<=", "<=", true),
    ("include?", "contains", true),
    ("not_include?", "not_contains", true),
    ("start_with?", "starts_with", true),
    ("not_start_with?", "not_starts_with", true),
    ("end_with?", "ends_with", true),
    ("not_end_with?", "not_ends_with", true),
    ("in?", "one_of", true),
    ("not_in?", "not_one_of", true),
    ("nil?", "is_blank", false),
    ("empty_or_nil?", "is_blank", false),
    ("not_nil?", "is_not_blank", false),
    ("not_empty_and_not_nil?", "is_not_blank", false),
];

pub(crate) fn carry(carrying: &mut Carrying<'_>) -> Carried<Made> {
    if carrying.task.own_name() != "flow::condition" {
        return Err("Reprise does not know this kind of condition.".to_owned());
    }
    carrying.task.has_only(&["condition"])?;
    let term = match carrying.task.required("condition")? {
        tree if tree.starts_with('{') => tree::read(&carrying.task.json("condition")?, 0)?,
        text => text::read(text)?,
    };
    let when = rule(carrying, &term)?;
    carrying.refuse_what_is_stale()?;
    // The editor shows a group, even of one rule.
    let when = if matches!(term, Term::Group { .. }) { when } else { json!({ "all": [when] }) };
    let in_words = format!("Condition with {}", words::count(term.comparisons(), "rule", "rules"));
    Ok(carrying.step(&in_words, "condition", json!({ "when": when })))
}

fn rule(carrying: &mut Carrying<'_>, term: &Term) -> Carried<Value> {
    match term {
        Term::Group { needs_all, terms } => {
            let rules = terms.iter().map(|term| rule(carrying, term)).collect::<Carried<Vec<_>>>()?;
            Ok(json!({ if *needs_all { "all" } else { "any" }: rules }))
        }
        Term::List { path, name, how_many, term } => {
            if !is_a_path(name) || name.contains('.') {
                return Err(format!("{} cannot be the name of a list's entry.", quoted(name)));
            }
            let list = carrying.path(path)?;
            carrying.entries.extend(list.held.map(|held| (name.clone(), held.entry())));
            let rule = rule(carrying, term)?;
            carrying.entries.pop();
            Ok(json!({ "list": list.source, "as": carrying.name_for_entry(name), "match": how_many, "rule": rule }))
        }
        Term::Comparison { left, operator, right, may_be_text } => {
            let Some(&(_, op, has_right)) = OPERATORS.iter().find(|(own, ..)| own == operator) else {
                return Err(format!("Reprise does not know the comparison {}.", quoted(operator)));
            };
            if *may_be_text && matches!(operator.as_str(), "nil?" | "not_nil?") {
                carrying.differs("Reprise takes an empty text for one that is not there. Flow tells them apart.");
            }
            let mut rule = json!({ "left": side(carrying, left, has_right)?, "op": op });
            if has_right {
                let right =
                    right.as_ref().ok_or_else(|| format!("Its comparison {} lacks a side.", quoted(operator)))?;
                rule["right"] = side(carrying, right, !op.ends_with("one_of"))?.into();
            }
            if has_right && *may_be_text && !op.starts_with(['<', '>']) {
                rule["ignore_case"] = true.into();
                let is_a_number = |text: &str| text.trim().parse::<f64>().is_ok_and(f64::is_finite);
                let has_a_number = matches!(right, Some(Side::Literal(text)) if text.split(',').any(is_a_number));
                if has_a_number && (op.ends_with('=') || op.ends_with("one_of")) {
                    carrying.differs("Reprise takes two spellings of one number, such as 2.1 and 2.10, to be equal.");
                }
            }
            Ok(rule)
        }
    }
}

fn side(carrying: &mut Carrying<'_>, side: &Side, must_be_one: bool) -> Carried<String> {
    match side {
        Side::Literal(text) => Ok(as_text(text)),
        Side::Path(path) => {
            let value = carrying.path(path)?;
            // Whether the store's field is a list is only judged by its name, but that of tags is certain.
            let is_a_list = value.held.is_some_and(|held| {
                held.is_list && (value.is_spread || !matches!(held.shape, Shape::Store(_)) || path.ends_with(".tags"))
            });
            if is_a_list && must_be_one {
                return Err(format!(
                    "It compares the list {} with one value, which could mean any entry or all.",
                    quoted(path)
                ));
            }
            Ok(value.source)
        }
    }
}
