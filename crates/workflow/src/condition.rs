//! A condition's rules, and the words for how one was decided.

use reprise_template::{Scope, resolved_paths_read};

use crate::comparison::{Comparer, is_blank, plain_number};
use crate::fields::{Fields, Result as ReadResult};
use crate::operator::Operator;
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Rule {
    All {
        all: Vec<Rule>,
    },
    Any {
        any: Vec<Rule>,
    },
    Compare {
        left: JsonTemplate,
        op: Operator,
        #[serde(skip_serializing_if = "Option::is_none")]
        right: Option<JsonTemplate>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ignore_case: bool,
    },
}

pub struct Verdict {
    pub holds: bool,
    /// What was found to be so, with the values: "404.95 > 100", "12 is not more than 100".
    pub because: String,
}

impl Rule {
    pub(crate) fn of(written: &Value) -> Option<Self> {
        Fields::of(written.clone(), String::new()).and_then(Self::read).ok()
    }

    pub(crate) fn read(mut fields: Fields) -> ReadResult<Self> {
        let mut group = |name| match fields.list(name)? {
            Some(rules) if rules.is_empty() => Err(fields.error(name, "it needs at least one rule")),
            rules => rules.map(|rules| rules.into_iter().map(Self::read).collect()).transpose(),
        };
        let rule = match (group("all")?, group("any")?) {
            (Some(all), None) => Self::All { all },
            (None, Some(any)) => Self::Any { any },
            (Some(_), Some(_)) => return Err(fields.error("any", "use “all” or “any”, and put one inside the other")),
            (None, None) => {
                let (left, op) = (fields.value("left")?.ok_or_else(|| fields.missing("left"))?, fields.required("op")?);
                let needs_right = Operator::right_side(op).is_some();
                if needs_right && !fields.has("right") {
                    return Err(fields.missing("right"));
                }
                let right = fields.value("right")?.filter(|_| needs_right);
                Self::Compare { left, op, right, ignore_case: fields.optional("ignore_case")?.unwrap_or_default() }
            }
        };
        fields.finish()?;
        Ok(rule)
    }

    /// `show` puts a value's text into the verdict or an error.
    pub fn evaluate(&self, scope: &Scope, show: &dyn Fn(&str) -> String) -> Result<Verdict, String> {
        match self {
            Self::All { all } => evaluate_group(all, false, scope, show),
            Self::Any { any } => evaluate_group(any, true, scope, show),
            Self::Compare { left: subject, op, right, ignore_case } => {
                let render = |side: &JsonTemplate| side.render(scope).map_err(|error| error.to_string());
                let (left, right) = (render(subject)?, right.as_ref().map(render).transpose()?);
                let compare = |op| match &right {
                    Some(right) => format!("{} {op} {}", shown(&left, show), shown(right, show)),
                    None => format!("{} {op}", shown(&left, show)),
                };
                let holds = (Comparer { ignore_case: *ignore_case })
                    .holds(&left, *op, right.as_ref().unwrap_or(&Value::Null))
                    .map_err(|why| format!("{} cannot be decided. {why}", compare(op.words().holds)))?;
                let because = if is_blank(&left) {
                    format!("{} is blank", name_of(subject))
                } else {
                    compare(if holds { op.words().holds } else { op.words().fails })
                };
                Ok(Verdict { holds, because })
            }
        }
    }

    /// The rule as it is written, in one line.
    pub fn describe(&self) -> String {
        let group = |rules: &[Rule], word| {
            let part = |rule: &Rule| match rule {
                Self::Compare { .. } => rule.describe(),
                _ => format!("({})", rule.describe()),
            };
            rules.iter().map(part).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::All { all } => group(all, " and "),
            Self::Any { any } => group(any, " or "),
            Self::Compare { left, op, right: Some(right), .. } => {
                format!("{} {} {}", source(left), op.words().holds, source(right))
            }
            Self::Compare { left, op, .. } => format!("{} {}", source(left), op.words().holds),
        }
    }
}

/// A field as it is written.
pub(crate) fn source(template: &JsonTemplate) -> String {
    match serde_json::to_value(template).unwrap_or_default() {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn shown(value: &Value, show: &dyn Fn(&str) -> String) -> String {
    match value {
        _ if is_blank(value) => "blank".to_owned(),
        Value::String(text) if plain_number(text).is_none() => format!("“{}”", show(text)),
        Value::String(text) => show(text),
        other => show(&other.to_string()),
    }
}

/// "customer.email" of `{{ event.customer.email }}`.
fn name_of(side: &JsonTemplate) -> String {
    let source = source(side);
    match &resolved_paths_read(&source)[..] {
        [path] if Template::parse(&source).is_ok_and(|template| template.is_one_value()) => {
            path[usize::from(matches!(path[0], "event" | "steps"))..].join(".")
        }
        _ => "the value".to_owned(),
    }
}

/// Stops at the first rule that comes out as `decisive`.
fn evaluate_group(
    rules: &[Rule],
    decisive: bool,
    scope: &Scope,
    show: &dyn Fn(&str) -> String,
) -> Result<Verdict, String> {
    let mut reasons = Vec::new();
    for rule in rules {
        let verdict = rule.evaluate(scope, show)?;
        if verdict.holds == decisive {
            return Ok(verdict);
        }
        reasons.push(verdict.because);
    }
    Ok(Verdict { holds: !decisive, because: reasons.join(" and ") })
}
