//! Any mutation as a form: which there are, what each takes, and what was typed as values of the schema's types.

use reprise_steps::FieldError;
use reprise_template::{parse_date, text_of};

use super::*;

/// How what was given for a mutation is taken.
#[derive(Clone, Copy)]
pub struct Taking {
    /// It is as a workflow file has it, and a text with Liquid in it passes for anything.
    pub is_written: bool,
    /// Otherwise what is blank is left out, and so left alone.
    pub sends_blanks: bool,
}

impl Schema {
    /// Those that have all the words, with the ones that have them in their name first, and the shortest of those.
    pub fn mutations(&self, search: &str) -> Vec<Mutation> {
        let search = search.to_lowercase();
        let has_all = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let all = self.named(&self.mutation).into_iter().flat_map(|mutations| &mutations.fields);
        let mut found: Vec<_> = all
            .filter(|it| it.name == search || (!it.is_deprecated && has_all(&format!("{} {}", it.name, it.about))))
            .map(|it| Mutation { name: it.name.clone(), label: it.label.clone(), about: it.about.clone() })
            .collect();
        found.sort_by_cached_key(|it| {
            (!has_all(&it.name), it.name.len() * usize::from(!search.is_empty()), it.name.clone())
        });
        found
    }

    /// Of the mutation or the input type with this name, with those that are required first.
    pub fn input_fields(&self, of: &str) -> Result<Vec<InputField>, String> {
        let fields = match self.named(of) {
            Ok(Type { sort: Sort::Input, fields, .. }) => fields,
            _ => &self.mutation(of)?.arguments,
        };
        let described = |field: &Field| {
            let holds = self.named(field.type_name())?;
            Ok(InputField {
                name: field.name.clone(),
                label: field.label.clone(),
                about: field.about.clone(),
                kind: holds.value_kind(),
                is_list: field.is_list(),
                required: field.required,
                choices: holds.choices(),
                parts: (holds.sort == Sort::Input).then(|| holds.name.clone()),
            })
        };
        let mut described = fields.iter().map(described).collect::<Result<Vec<_>, String>>()?;
        described.sort_by_key(|field| !field.required);
        Ok(described)
    }

    /// What was given for these fields, as Shopify takes it.
    pub fn coerce(&self, fields: &[Field], given: &Value, how: Taking) -> Result<Map<String, Value>, FieldError> {
        let nothing = Map::new();
        let given = if is_blank(given) { Some(&nothing) } else { given.as_object() };
        let given = given.ok_or_else(|| FieldError::new("", "it must be a group of values"))?;
        if let Some(name) = given.keys().find(|name| fields.iter().all(|field| field.name != **name)) {
            let meant = nearest(name, fields.iter().map(|field| field.name.as_str()));
            return Err(FieldError::new(name, format!("Shopify takes no “{name}” here.{meant}")));
        }
        let mut values = Map::new();
        for field in fields {
            let value = match given.get(&field.name).filter(|value| !is_blank(value)) {
                Some(value) => self.value_of(field, value, how).map_err(|error| within(&field.name, error))?,
                None if field.required => {
                    return Err(FieldError::new(&field.name, "it is blank, and Shopify needs it"));
                }
                None => match given.get(&field.name).filter(|_| how.sends_blanks) {
                    Some(Value::Array(_)) => json!([]),
                    Some(text @ Value::String(_)) if !field.is_list() && self.is_text(field) => text.clone(),
                    Some(_) => Value::Null,
                    None => continue,
                },
            };
            values.insert(field.name.clone(), value);
        }
        Ok(values)
    }

    fn is_text(&self, field: &Field) -> bool {
        self.named(field.type_name()).is_ok_and(|holds| holds.value_kind() == ValueKind::Text)
    }

    fn value_of(&self, field: &Field, value: &Value, how: Taking) -> Result<Value, FieldError> {
        let holds = self.named(field.type_name()).map_err(|message| FieldError::new("", message))?;
        let one = |value: &Value| match holds.sort {
            _ if how.is_written && value.as_str().is_some_and(|text| text.contains('{')) => Ok(Value::Null),
            Sort::Input => self.coerce(&holds.fields, value, how).map(Value::from),
            _ => plain_value(holds, value).map_err(|message| FieldError::new("", message)),
        };
        if !field.is_list() {
            return one(value);
        }
        // An entry of the form's list may itself come to a list, such as an order's tags.
        let listed = |value: &'_ Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        let entries =
            listed(value).into_iter().enumerate().flat_map(|(at, it)| listed(&it).into_iter().map(move |it| (at, it)));
        let entries = entries.filter(|(_, entry)| !is_blank(entry));
        entries.map(|(index, entry)| one(&entry).map_err(|error| within(&index.to_string(), error))).collect()
    }
}

fn within(name: &str, error: FieldError) -> FieldError {
    FieldError::new(format!("{name}.{}", error.field).trim_end_matches('.'), error.message)
}

/// An empty list is not: it clears what is there.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(entries) => !entries.is_empty() && entries.iter().all(is_blank),
        Value::String(text) => text.trim().is_empty(),
        other => other.is_null(),
    }
}

fn plain_value(holds: &Type, value: &Value) -> Result<Value, String> {
    if holds.name == "JSON" {
        return Ok(value.clone());
    }
    if value.is_array() || value.is_object() {
        return Err("it must be one value, and not a list or a group".to_owned());
    }
    let text = text_of(value);
    let word = text.trim();
    let is_not = |what: &str| format!("“{}” is not {what}", words::shorten(word, 80));
    let number = || spelling::number(word).map_err(|unclear| unclear.to_string())?.ok_or_else(|| is_not("a number"));
    let date = || parse_date(word).map_err(|unclear| unclear.to_string())?.ok_or_else(|| is_not("a date"));
    match (holds.value_kind(), holds.name.as_str()) {
        (_, "Int") => spelling::whole_number::<i32>(word).map(Value::from),
        (_, "Float") => number()?.parse::<f64>().map(Value::from).map_err(|_| is_not("a number")),
        (ValueKind::Number | ValueKind::Money, _) => number().map(Value::from),
        (_, "Date") => Ok(date()?.date_naive().to_string().into()),
        (ValueKind::Date, _) => Ok(date()?.to_rfc3339().into()),
        (ValueKind::YesNo, _) => match word.to_lowercase().as_str() {
            "true" | "yes" => Ok(true.into()),
            "false" | "no" => Ok(false.into()),
            _ => Err(is_not("yes or no")),
        },
        (ValueKind::Choice, _) => {
            let chosen = holds.members.iter().find(|member| member.eq_ignore_ascii_case(&word.replace(' ', "_")));
            let meant = || nearest(word, holds.members.iter().map(String::as_str));
            chosen.map(|it| it.as_str().into()).ok_or_else(|| format!("{}.{}", is_not("one of its choices"), meant()))
        }
        (ValueKind::Id, _) if word.starts_with("gid://") => Ok(word.into()),
        (ValueKind::Id, _) => Err(is_not("a full id, which starts with gid://shopify/")),
        _ => Ok(text.into()),
    }
}

/// Whether doing this mutation twice would take or give money twice, as far as its name tells.
pub fn moves_money(mutation: &str) -> bool {
    let name = mutation.to_lowercase();
    let words = [
        "refund",
        "capture",
        "payment",
        "charge",
        "billingattempt",
        "storecredit",
        "giftcardcre",
        "giftcarddebit",
        "returnprocess",
    ];
    words.iter().any(|word| name.contains(word)) && !name.contains("paymentterms") && !name.contains("paymentmethod")
}
