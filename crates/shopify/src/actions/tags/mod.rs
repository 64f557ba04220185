mod add_tags;
mod remove_tags;

use super::prelude::*;

fn form() -> Vec<ActionField> {
    vec![
        subject("Order, customer or product", &["Order", "DraftOrder", "Customer", "Product"]),
        field("tags", "Tags", List, "One tag, or several with commas between them."),
    ]
}

fn in_words(tags: &Value) -> String {
    tags.as_array().into_iter().flatten().map(text_of).collect::<Vec<_>>().join(", ")
}
