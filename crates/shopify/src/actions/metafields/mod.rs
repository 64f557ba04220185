mod delete_metafield;
mod set_metafield;

use super::prelude::*;

fn which_metafield() -> Vec<ActionField> {
    vec![
        subject("Belongs to", &[]),
        field("namespace", "Namespace", Text, "The part before the dot in custom.points.").or("custom"),
        field("key", "Key", Text, "The part after the dot in custom.points."),
    ]
}

/// As Shopify identifies it, and in words.
fn metafield(fields: &Value) -> (Value, String) {
    let (id, namespace, key) = (&fields["id"], text_of(&fields["namespace"]), text_of(&fields["key"]));
    (json!({ "ownerId": id, "namespace": namespace, "key": key }), format!("{namespace}.{key} of {}", named(id)))
}
