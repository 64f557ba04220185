//! A condition's rules, and the words for how one was decided.

mod comparison;
mod operator;
mod success;

use std::cell::Cell;

use reprise_model::words;
use reprise_template::{Scope, resolved_paths_read};
use serde::Deserialize;

use self::comparison::{Comparer, plain_number};
pub(crate) use self::comparison::{check_ordered, is_blank, is_same, list, number, relative_date};
pub(crate) use self::operator::{Operator, Right};
pub use self::success::Success;
use crate::fields::{Fields, Result as ReadResult};
use crate::prelude::*;

/// Rules over lists within lists multiply.
const MOST_COMPARISONS: u32 = 1_000_000;
/// The fields of a step that hold a rule.
pub(crate) const RULE_FIELDS: [&str; 3] = ["when", "only", Success::FIELD];
const RESERVED: [&str; 3] = ["event", "steps", "secrets"];

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Rule {
    All {
        all: Vec<Rule>,
    },
    Any {
        any: Vec<Rule>,
    },
    /// Whether the entries of a list meet a rule. Text counts as a list with commas.
    List {
        list: JsonTemplate,
        /// The name by which the rule reads an entry.
        #[serde(rename = "as")]
        name: String,
        #[serde(rename = "match")]
        how_many: HowMany,
        rule: Box<Rule>,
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

/// `all` and `none` hold for an empty list.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HowMany {
    Any,
    All,
    None,
}

/// One evaluation of a rule and all that is in it.
struct Judging<'a> {
    show: &'a dyn Fn(&str) -> String,
    comparisons: Cell<u32>,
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
            (None, None) if ["list", "rule", "match"].iter().any(|name| fields.has(name)) => {
                Self::read_list(&mut fields)?
            }
            (None, None) => {
                let (left, op) = (fields.value("left")?.ok_or_else(|| fields.missing("left"))?, fields.required("op")?);
                let needs_right = Operator::right(op) != Right::Nothing;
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

    fn read_list(fields: &mut Fields) -> ReadResult<Self> {
        let (list, name, how_many, rule) =
            (fields.value("list")?, fields.text("as", 64)?, fields.optional("match")?, fields.object("rule")?);
        let is_a_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !is_a_name || RESERVED.contains(&name.as_str()) {
            return Err(
                fields.error("as", format!("“{name}” cannot name an entry. Use a word of its own, such as line"))
            );
        }
        Ok(Self::List {
            list: list.ok_or_else(|| fields.missing("list"))?,
            how_many: how_many.ok_or_else(|| fields.missing("match"))?,
            rule: Self::read(rule.ok_or_else(|| fields.missing("rule"))?)?.into(),
            name,
        })
    }

    /// `show` puts a value's text into the verdict or an error.
    pub fn evaluate(&self, scope: &Scope, show: &dyn Fn(&str) -> String) -> Result<Verdict, String> {
        self.judge(scope, &Judging { show, comparisons: Cell::new(0) })
    }

    /// The entries for which it holds. It reads each as `item`.
    pub(crate) fn keep(&self, entries: Vec<Arc<Value>>, scope: &Scope) -> Result<Vec<Arc<Value>>, String> {
        let (mut scope, mut kept) = (scope.clone(), Vec::new());
        let judging = Judging { show: &|_| "…".to_owned(), comparisons: Cell::new(0) };
        for (entry, number) in entries.into_iter().zip(1..) {
            scope.set("item", entry.clone());
            if self.judge(&scope, &judging).map_err(|why| format!("For entry {number}: {why}"))?.holds {
                kept.push(entry);
            }
        }
        Ok(kept)
    }

    fn judge(&self, scope: &Scope, judging: &Judging<'_>) -> Result<Verdict, String> {
        let show = judging.show;
        if judging.comparisons.replace(judging.comparisons.get() + 1) >= MOST_COMPARISONS {
            return Err("The rules go past the limit of 1,000,000 comparisons".to_owned());
        }
        match self {
            Self::All { all } => judge_group(all, false, scope, judging),
            Self::Any { any } => judge_group(any, true, scope, judging),
            Self::List { list, name, how_many, rule } => {
                let entries = match list.render(scope).map_err(|error| error.to_string())? {
                    Value::Array(entries) => entries,
                    text @ (Value::Null | Value::String(_)) => comparison::list(&text),
                    _ => return Err(format!("{} is a single value, not a list", name_of(list))),
                };
                let (mut scope, count) = (scope.clone(), entries.len());
                for (entry, number) in entries.into_iter().zip(1..) {
                    scope.set(name, entry);
                    let Verdict { holds, because } =
                        rule.judge(&scope, judging).map_err(|why| format!("For entry {number}: {why}"))?;
                    if holds != (*how_many == HowMany::All) {
                        return Ok(Verdict {
                            holds: *how_many == HowMany::Any,
                            because: format!("in entry {number} of {count}, {because}"),
                        });
                    }
                }
                let because = match (count, how_many) {
                    (0, _) => format!("{} is empty", name_of(list)),
                    (_, HowMany::All) => format!("it holds for all of {}", words::count(count, "entry", "entries")),
                    _ => format!("it holds for none of {}", words::count(count, "entry", "entries")),
                };
                Ok(Verdict { holds: *how_many != HowMany::Any, because })
            }
            Self::Compare { left: subject, op, right, ignore_case } => {
                let render = |side: &JsonTemplate| side.render(scope).map_err(|error| error.to_string());
                let (left, right) = (render(subject)?, right.as_ref().map(render).transpose()?);
                let compare = |op| match &right {
                    Some(right) => format!("{} {op} {}", shown(&left, show), shown(right, show)),
                    None => format!("{} {op}", shown(&left, show)),
                };
                let holds = (Comparer { ignore_case: *ignore_case, now: scope.now().fixed_offset() })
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
        self.spelled(|op| op.words().holds)
    }

    /// The same with a word for every sign.
    pub(crate) fn in_words(&self) -> String {
        self.spelled(Operator::label)
    }

    fn spelled(&self, word_for: fn(Operator) -> &'static str) -> String {
        let group = |rules: &[Rule], word| {
            let part = |rule: &Rule| match rule {
                Self::Compare { .. } => rule.spelled(word_for),
                _ if rules.len() == 1 => rule.spelled(word_for),
                _ => format!("({})", rule.spelled(word_for)),
            };
            rules.iter().map(part).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::All { all } => group(all, " and "),
            Self::Any { any } => group(any, " or "),
            Self::List { list, how_many, rule, .. } => {
                let some = match how_many {
                    HowMany::Any => "at least one",
                    HowMany::All => "all",
                    HowMany::None => "none",
                };
                format!("for {some} of {}, {}", source(list), rule.spelled(word_for))
            }
            Self::Compare { left, op, right: Some(right), .. } => {
                format!("{} {} {}", source(left), word_for(*op), source(right))
            }
            Self::Compare { left, op, .. } => format!("{} {}", source(left), word_for(*op)),
        }
    }
}

/// Whether a field of a step, such as `when.all.0.left`, is a part of a rule.
pub(crate) fn is_in_rules(field: &str) -> bool {
    let field = field.strip_prefix("once.lookup.step.").unwrap_or(field);
    field.split_once('.').is_some_and(|(outermost, _)| RULE_FIELDS.contains(&outermost))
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
fn judge_group(rules: &[Rule], decisive: bool, scope: &Scope, judging: &Judging<'_>) -> Result<Verdict, String> {
    let mut reasons = Vec::new();
    for rule in rules {
        let verdict = rule.judge(scope, judging)?;
        if verdict.holds == decisive {
            return Ok(verdict);
        }
        reasons.push(verdict.because);
    }
    Ok(Verdict { holds: !decisive, because: reasons.join(" and ") })
}
