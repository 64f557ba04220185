//! What a new workflow starts from.

use reprise_model::WorkflowTemplate;

use crate::Sketch;

const BLANK: &str = r#"{
  "format": 1, "name": "", "trigger": { "kind": "shopify_webhook", "topic": "orders/create" },
  "time_limit_seconds": 300, "alert": true, "when_down": "hold", "steps": []
}"#;

macro_rules! templates {
    ($($id:literal: $description:literal,)*) => {
        [$(($id, $description, include_str!(concat!("../../templates/", $id, ".json")))),*]
    };
}

const TEMPLATES: [(&str, &str, &str); 9] = templates! {
    "tag-big-orders": "Tags each order above an amount, so that you can find and pack it first.",
    "hold-for-review": "Keeps a very large order from being shipped, and asks you to look at it.",
    "first-order": "Tags a customer who has just ordered for the first time.",
    "low-stock": "Emails you when an order leaves fewer than ten of an item.",
    "crm-orders": "Creates each order in another system exactly once, and emails you if that fails.",
    "thank-you": "Waits three days after an order, then thanks the customer once.",
    "loyalty-points": "Counts a point for each whole unit spent, and keeps the total on the customer.",
    "packing-list": "Sends your warehouse each order's items as a spreadsheet.",
    "daily-digest": "Emails you the last day's orders every morning, at 8 by your shop's clock.",
};

pub fn templates() -> Vec<WorkflowTemplate> {
    let described = TEMPLATES.iter().filter_map(|&(id, description, file)| {
        let name = Sketch::read(file).ok()?.name().to_owned();
        Some(WorkflowTemplate { id: id.to_owned(), name, description: description.to_owned() })
    });
    described.collect()
}

/// A template's file or, with no id, a blank one.
pub fn template(id: Option<&str>) -> Option<&'static str> {
    id.map_or(Some(BLANK), |id| TEMPLATES.iter().find(|(known, ..)| *known == id).map(|(.., file)| *file))
}
