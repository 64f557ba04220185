//! What a new workflow starts from. A template's file holds its questions, and a workflow in which `‹name›` stands for
//! the answer to each.

use chrono::DateTime;
use reprise_model::form::{Control, FormField, field};
use reprise_model::{Severity, WorkflowTemplate, spelling};
use serde::Deserialize;
use serde_json::Map;

use crate::prelude::*;
use crate::{Sketch, Surroundings};

pub const BLANK: &str = r#"{
  "format": 1, "name": "", "trigger": { "kind": "shopify_webhook", "topic": "orders/create" },
  "time_limit_seconds": 300, "alert": true, "when_down": "hold", "steps": []
}"#;

macro_rules! shelves {
    ($($folder:literal, $group:literal: [$($id:literal),*],)*) => {
        &[$($(($id, $group, include_str!(concat!("../../templates/", $folder, "/", $id, ".json"))),)*)*]
    };
}

const TEMPLATES: &[(&str, &str, &str)] = shelves! {
    "orders", "Orders": ["tag-big-orders", "hold-for-review", "hold-risky-orders", "release-on-tag",
        "tag-canceled-orders", "tag-by-campaign", "tag-by-discount-code", "tag-pickup-orders", "tag-backorders",
        "tag-international-orders", "copy-customer-note", "add-a-gift", "fulfill-by-product-type",
        "archive-finished-orders", "email-when-bought", "packing-list", "crm-orders"],
    "payments", "Payments": ["capture-low-risk", "capture-when-fulfilled", "remind-unpaid",
        "cancel-unpaid-orders", "refund-shipping-on-tag", "invoice-draft-orders", "email-big-refunds"],
    "customers", "Customers": ["tag-vip", "first-order", "tag-repeat-customers", "tag-by-purchase",
        "tag-frequent-refunds", "tag-lapsed-customers", "thank-you", "loyalty-points", "discount-on-tag",
        "credit-for-big-orders", "invite-on-tag"],
    "products", "Products": ["hide-sold-out", "email-sold-out", "low-stock", "email-price-changes",
        "tag-new-products", "publish-on-date", "collect-by-tag", "tag-best-sellers", "sort-collection-by-sales",
        "archive-stale-products"],
    "reports", "Reports": ["unfulfilled-report", "daily-digest", "pickup-report", "low-stock-report",
        "sales-report", "stock-export"],
    "partners", "Services and partners": ["slack-risky-orders", "slack-big-orders", "orders-to-sheet",
        "fulfilled-in-sheet", "klaviyo-big-orders", "klaviyo-vip-list", "discord-new-orders", "text-big-orders",
        "fulfill-from-warehouse"],
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blueprint {
    about: String,
    questions: Vec<Question>,
    workflow: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    name: String,
    label: String,
    kind: Answer,
    hint: Option<String>,
    /// The form starts with it.
    usual: Option<Value>,
    /// The form only shows it, as no answer would suit most stores.
    example: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Text,
    Number,
    Span,
    Duration,
}

pub fn templates() -> Vec<WorkflowTemplate> {
    let described = |&(id, group, _): &(&str, &str, &str)| {
        let Blueprint { about, questions, workflow } = template(id)?;
        let (id, group, name) = (id.to_owned(), group.to_owned(), text_of(&workflow["name"]));
        let questions = questions.into_iter().map(Question::form).collect();
        Some(WorkflowTemplate { id, name, description: about, group, questions })
    };
    TEMPLATES.iter().filter_map(described).collect()
}

pub fn template(id: &str) -> Option<Blueprint> {
    serde_json::from_str(TEMPLATES.iter().find(|(known, ..)| *known == id)?.2).ok()
}

impl Blueprint {
    /// With no answers at all, it has the usual ones and the examples. An error names the question.
    pub fn answered(&self, answers: Option<&Map<String, Value>>) -> Result<Sketch, String> {
        let usual = |it: &Question| (it.name.clone(), it.usual.clone().unwrap_or_else(|| json!(it.example)));
        let mut taken: Map<_, _> = self.questions.iter().map(usual).collect();
        let Some(answers) = answers else { return Ok(self.with(&taken)) };
        if let Some(name) = answers.keys().find(|name| !taken.contains_key(*name)) {
            return Err(format!("This template has no question “{name}”."));
        }
        for question in &self.questions {
            let wrong = |why: String| format!("{}: {}.", question.label, why.trim_end_matches('.'));
            let answer = answers.get(&question.name).or(question.usual.as_ref());
            taken[&question.name] = question.read(answer.unwrap_or(&Value::Null)).map_err(wrong)?;
            // A problem with a remedy is a connection that has yet to be made.
            let findings = self.with(&taken).examine(&Surroundings::default(), DateTime::UNIX_EPOCH).checkup.findings;
            if let Some(problem) =
                findings.into_iter().find(|it| it.severity == Severity::Error && it.remedies.is_empty())
            {
                return Err(wrong(problem.message));
            }
        }
        Ok(self.with(&taken))
    }

    fn with(&self, answers: &Map<String, Value>) -> Sketch {
        let mut workflow = self.workflow.clone();
        fill_in(&mut workflow, answers);
        Sketch(workflow)
    }
}

fn fill_in(part: &mut Value, answers: &Map<String, Value>) {
    match part {
        Value::Array(parts) => parts.iter_mut().for_each(|part| fill_in(part, answers)),
        Value::Object(parts) => parts.values_mut().for_each(|part| fill_in(part, answers)),
        Value::String(text) => {
            let pieces: Vec<_> = text.split(['‹', '›']).collect();
            let piece = |(at, piece): (usize, &&str)| {
                answers.get(*piece).filter(|_| at % 2 == 1).map_or_else(|| (*piece).to_owned(), text_of)
            };
            *part = match pieces[..] {
                ["", name, ""] => answers.get(name).cloned().unwrap_or_default(),
                _ => pieces.iter().enumerate().map(piece).collect::<String>().into(),
            };
        }
        _ => {}
    }
}

impl Question {
    fn form(self) -> FormField {
        let control = match self.kind {
            Answer::Text | Answer::Number => Control::Text,
            Answer::Span => Control::Span,
            Answer::Duration => Control::Duration,
        };
        FormField {
            hint: self.hint,
            placeholder: self.example,
            initial: self.usual.map(|usual| usual.to_string()),
            required: true,
            ..field(&self.name, &self.label, control)
        }
    }

    fn read(&self, answer: &Value) -> Result<Value, String> {
        let typed = text_of(answer).trim().to_owned();
        match self.kind {
            _ if typed.is_empty() => Err("fill this in".to_owned()),
            Answer::Number => {
                let number = spelling::number(&typed).map_err(|unclear| unclear.to_string())?;
                number.map(Value::from).ok_or_else(|| format!("“{typed}” is not a number"))
            }
            Answer::Duration => Ok(answer.clone()),
            Answer::Text | Answer::Span => Ok(typed.into()),
        }
    }
}
