//! A condition's rules, and the words for how one was decided.

use reprise_template::{JsonTemplate, Scope, Template, resolved_paths_read};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::comparison::{Comparer, is_blank, plain_number};
use crate::fields::{Fields, Result as ReadResult};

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

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    #[serde(rename = "==")]
    #[strum(to_string = "is")]
    Equal,
    #[serde(rename = "!=")]
    #[strum(to_string = "is not")]
    NotEqual,
    #[serde(rename = ">")]
    #[strum(to_string = ">")]
    Greater,
    #[serde(rename = ">=")]
    #[strum(to_string = "≥")]
    AtLeast,
    #[serde(rename = "<")]
    #[strum(to_string = "<")]
    Less,
    #[serde(rename = "<=")]
    #[strum(to_string = "≤")]
    AtMost,
    #[strum(to_string = "is before")]
    Before,
    #[strum(to_string = "is after")]
    After,
    #[strum(to_string = "contains")]
    Contains,
    #[strum(to_string = "does not contain")]
    NotContains,
    #[strum(to_string = "starts with")]
    StartsWith,
    #[strum(to_string = "ends with")]
    EndsWith,
    #[strum(to_string = "is blank")]
    IsBlank,
    #[strum(to_string = "is not blank")]
    IsNotBlank,
    #[strum(to_string = "is one of")]
    OneOf,
    #[strum(to_string = "has any of")]
    HasAny,
    #[strum(to_string = "has all of")]
    HasAll,
    #[strum(to_string = "has none of")]
    HasNone,
}

impl Operator {
    /// What is so when it does not hold.
    fn denial(self) -> &'static str {
        match self {
            Self::Equal => "is not",
            Self::NotEqual => "is",
            Self::Greater => "is not more than",
            Self::AtLeast => "is less than",
            Self::Less => "is not less than",
            Self::AtMost => "is more than",
            Self::Before => "is not before",
            Self::After => "is not after",
            Self::Contains => "does not contain",
            Self::NotContains => "contains",
            Self::StartsWith => "does not start with",
            Self::EndsWith => "does not end with",
            Self::IsBlank => "is not blank",
            Self::IsNotBlank => "is blank",
            Self::OneOf => "is not one of",
            Self::HasAny => "has none of",
            Self::HasAll => "does not have all of",
            Self::HasNone => "has one of",
        }
    }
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
                let needs_right = !matches!(op, Operator::IsBlank | Operator::IsNotBlank);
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
                    .map_err(|why| format!("{} cannot be decided. {why}", compare(op.to_string())))?;
                let because = if is_blank(&left) {
                    format!("{} is blank", name_of(subject))
                } else {
                    compare(if holds { op.to_string() } else { op.denial().to_owned() })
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
            Self::Compare { left, op, right: Some(right), .. } => format!("{} {op} {}", source(left), source(right)),
            Self::Compare { left, op, .. } => format!("{} {op}", source(left)),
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
