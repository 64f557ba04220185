//! A condition as an export has it.

use super::term::{Side, Term, check_depth};
use crate::prelude::*;

const UNKNOWN_FORM: &str = "Its rules are in an unknown form.";
const NO_TEXT: [&str; 9] = ["Boolean", "Date", "DateTime", "Decimal", "Float", "ID", "Int", "Integer", "Money"];

pub(super) fn read(node: &Value, depth: usize) -> Carried<Term> {
    check_depth(depth)?;
    let operator = node["operator"].as_str().ok_or(UNKNOWN_FORM)?;
    match (node["operation_type"].as_str().unwrap_or_default(), operator) {
        ("LogicalExpression", "AND" | "OR") => {
            // Many terms nest to the left, and are one group.
            let (mut parts, mut first) = (Vec::new(), node);
            while first["operation_type"] == "LogicalExpression" && first["operator"] == operator {
                parts.extend(Some(&first["rhs"]).filter(|right| !right.is_null()));
                first = &first["lhs"];
            }
            let terms = parts.into_iter().chain([first]).rev().map(|part| read(part, depth + 1));
            Ok(Term::group(operator == "AND", terms.collect::<Carried<_>>()?))
        }
        ("ArrayExpression", "ANY" | "ALL" | "NONE") => Ok(Term::List {
            path: node["array_path"]["value"].as_str().ok_or(UNKNOWN_FORM)?.to_owned(),
            name: node["array_item_key"]["value"].as_str().ok_or(UNKNOWN_FORM)?.to_owned(),
            how_many: operator.to_lowercase(),
            term: read(&node["operation"], depth + 1)?.into(),
        }),
        ("Comparison", _) => {
            let kind = node["value_type"].as_str().and_then(|it| it.rsplit(':').next()).unwrap_or_default();
            Ok(Term::Comparison {
                left: side(&node["lhs"]).ok_or(UNKNOWN_FORM)?,
                operator: operator.to_owned(),
                right: side(&node["rhs"]),
                may_be_text: !NO_TEXT.contains(&kind),
            })
        }
        _ => Err(format!("Reprise does not know {} among its rules.", quoted(operator))),
    }
}

fn side(leaf: &Value) -> Option<Side> {
    match (leaf["comparison_value_type"].as_str()?, &leaf["value"]) {
        ("EnvironmentValue", Value::String(path)) => Some(Side::Path(path.clone())),
        ("LiteralValue", Value::String(text)) => Some(Side::Literal(text.clone())),
        ("LiteralValue", plain @ (Value::Number(_) | Value::Bool(_))) => Some(Side::Literal(plain.to_string())),
        _ => None,
    }
}
