//! Every ready-made action and its form. A new action is an entry here, a function of the same name in
//! `plans.js`, and its GraphQL in `calls.graphql`.

use std::sync::LazyLock;

use reprise_model::ActionFieldType::{Choice, Id, List, LongText, Text, WholeNumber, YesNo};
use reprise_model::{ActionChoice, ActionField, ActionFieldType, ReadyAction};

const EVENT_ID: &str = "{{ event.admin_graphql_api_id }}";

pub fn catalogue() -> &'static [ReadyAction] {
    static CATALOGUE: LazyLock<Vec<ReadyAction>> =
        LazyLock::new(|| [tags_and_notes(), metafields(), orders(), fulfillment(), products()].concat());
    &CATALOGUE
}

pub fn find(name: &str) -> Result<&'static ReadyAction, String> {
    catalogue().iter().find(|action| action.name == name).ok_or_else(|| {
        let names: Vec<_> = catalogue().iter().map(|action| action.name.as_str()).collect();
        format!("there is no action “{name}”. The actions are: {}", names.join(", "))
    })
}

fn tags_and_notes() -> Vec<ReadyAction> {
    let tags = || {
        let resources = ["Order", "DraftOrder", "Customer", "Product"];
        [
            subject("Order, customer or product", &resources),
            field("tags", "Tags", List, "One tag, or several with commas between them."),
        ]
    };
    let note = |subject| {
        let modes = [("add", "Keep it, and add this below"), ("replace", "Replace it")];
        [
            subject,
            field("note", "Note", LongText, "The text to write."),
            or("add", choice("mode", "If there is a note already", "A customer may have written it.", &modes)),
        ]
    };
    vec![
        action("add_tags", "Add tags", "Adds tags, and keeps those that are there.", tags()),
        action("remove_tags", "Remove tags", "Removes these tags, and keeps the others.", tags()),
        action("set_order_note", "Write an order note", "Adds to an order's note, or replaces it.", note(order())),
        action(
            "set_customer_note",
            "Write a customer note",
            "Adds to the note about a customer, or replaces it.",
            note(ActionField {
                suggestion: Some("{{ event.customer.id }}".into()),
                ..subject("Customer", &["Customer"])
            }),
        ),
    ]
}

fn metafields() -> Vec<ReadyAction> {
    let owner = || subject("Belongs to", &[]);
    let namespace = || or("custom", field("namespace", "Namespace", Text, "The part before the dot in custom.points."));
    let key = || field("key", "Key", Text, "The part after the dot in custom.points.");
    let value = field("value", "Value", LongText, "A list or an object is stored as JSON.");
    let kind = "Such as single_line_text_field, number_integer, boolean or json. Not needed if it has a definition.";
    vec![
        action(
            "set_metafield",
            "Set a metafield",
            "Creates a metafield, or gives it a new value.",
            [owner(), namespace(), key(), value, optional(field("type", "Type", Text, kind))],
        ),
        action("delete_metafield", "Delete a metafield", "Deletes a metafield's value.", [owner(), namespace(), key()]),
    ]
}

fn orders() -> Vec<ReadyAction> {
    let reasons = [
        ("CUSTOMER", "The customer asked for it"),
        ("DECLINED", "The payment was declined"),
        ("FRAUD", "Fraud"),
        ("INVENTORY", "Out of stock"),
        ("STAFF", "Staff error"),
        ("OTHER", "Other"),
    ];
    let cancel = [
        order(),
        or("OTHER", choice("reason", "Reason", "Shown on the order.", &reasons)),
        or("false", field("refund", "Refund the payment", YesNo, "To the way the customer paid.")),
        or("true", field("restock", "Restock the items", YesNo, "Makes them available again.")),
        or("false", field("notify_customer", "Tell the customer", YesNo, "Shopify sends its cancellation email.")),
        optional(field("staff_note", "Staff note", Text, "The customer does not see it.")),
    ];
    vec![
        action("cancel_order", "Cancel an order", "Cancels an order. This cannot be undone.", cancel),
        action("close_order", "Close an order", "Archives an order that needs no more work.", [order()]),
        action("reopen_order", "Reopen an order", "Takes a closed order out of the archive.", [order()]),
        action(
            "mark_order_paid",
            "Mark an order as paid",
            "Records what is still owed as paid. A payment that was only authorised is captured.",
            [order()],
        ),
    ]
}

fn fulfillment() -> Vec<ReadyAction> {
    let reasons = [
        ("AWAITING_PAYMENT", "Awaiting payment"),
        ("AWAITING_RETURN_ITEMS", "Awaiting returned items"),
        ("HIGH_RISK_OF_FRAUD", "High risk of fraud"),
        ("INCORRECT_ADDRESS", "Incorrect address"),
        ("INVENTORY_OUT_OF_STOCK", "Out of stock"),
        ("UNKNOWN_DELIVERY_DATE", "Unknown delivery date"),
        ("OTHER", "Other"),
    ];
    let hold = [
        order(),
        or("OTHER", choice("reason", "Reason", "Shown to staff on the order.", &reasons)),
        optional(field("note", "Note", Text, "More about the reason.")),
    ];
    let whose = [("ours", "Only those that Reprise placed"), ("all", "All, also those of staff and other apps")];
    let release = [order(), or("ours", choice("holds", "Which holds", "An order can have several.", &whose))];
    vec![
        action("hold_fulfillment", "Hold fulfillment", "Keeps what is left of an order from being shipped.", hold),
        action("release_fulfillment", "Release fulfillment", "Lets an order on hold be shipped.", release),
    ]
}

fn products() -> Vec<ReadyAction> {
    let stock = |amount| {
        let location = field("location", "Location", Id, "Its id. Needed if the item is stocked in several places.");
        let reasons = [
            ("correction", "Correction"),
            ("cycle_count_available", "Count"),
            ("received", "Received"),
            ("restock", "Return restock"),
            ("damaged", "Damaged"),
            ("shrinkage", "Theft or loss"),
            ("promotion", "Promotion or donation"),
        ];
        [
            field("item", "Item", Text, "Its SKU, or an id that starts with gid://shopify/InventoryItem/."),
            amount,
            optional(ActionField { resources: vec!["Location".into()], ..location }),
            or("correction", choice("reason", "Reason", "Shown in the item's history.", &reasons)),
        ]
    };
    let change = field("change", "Change", WholeNumber, "3 adds three, and -3 takes three away.");
    let quantity = field("quantity", "Quantity", WholeNumber, "How many are available from now on.");
    let statuses = [("ACTIVE", "Active"), ("DRAFT", "Draft"), ("UNLISTED", "Unlisted"), ("ARCHIVED", "Archived")];
    let status = [subject("Product", &["Product"]), choice("status", "Status", "Drafts cannot be bought.", &statuses)];
    vec![
        action("adjust_inventory", "Adjust inventory", "Raises or lowers an item's available stock.", stock(change)),
        action("set_inventory", "Set inventory", "Sets an item's available stock to a number.", stock(quantity)),
        action("set_product_status", "Set a product's status", "Puts a product on sale, or takes it off.", status),
    ]
}

fn action(name: &str, label: &str, description: &str, fields: impl Into<Vec<ActionField>>) -> ReadyAction {
    ReadyAction { name: name.into(), label: label.into(), description: description.into(), fields: fields.into() }
}

fn field(name: &str, label: &str, kind: ActionFieldType, help: &str) -> ActionField {
    ActionField {
        name: name.into(),
        label: label.into(),
        help: help.into(),
        kind,
        required: true,
        choices: Vec::new(),
        resources: Vec::new(),
        default: None,
        suggestion: None,
    }
}

fn choice(name: &str, label: &str, help: &str, choices: &[(&str, &str)]) -> ActionField {
    let choices = choices.iter().map(|&(value, label)| ActionChoice { value: value.into(), label: label.into() });
    ActionField { choices: choices.collect(), ..field(name, label, Choice, help) }
}

/// The thing that an action changes. With no resources, it may be anything.
fn subject(label: &str, resources: &[&str]) -> ActionField {
    let help = match resources {
        [_] => "Its id, as a number or in full.",
        _ => "Its full id, which starts with gid://shopify/.",
    };
    ActionField {
        resources: resources.iter().map(|&resource| resource.into()).collect(),
        suggestion: Some(EVENT_ID.into()),
        ..field("id", label, Id, help)
    }
}

fn order() -> ActionField {
    subject("Order", &["Order"])
}

fn optional(field: ActionField) -> ActionField {
    ActionField { required: false, ..field }
}

fn or(default: &str, field: ActionField) -> ActionField {
    ActionField { default: Some(default.into()), ..optional(field) }
}
