//! The actions on the store that have an id of their own.

use serde::Deserialize;

use crate::carrying::{Carrying, Made, as_text, is_a_path};
use crate::prelude::*;

const TAGGED: [&str; 4] = ["order", "draft_order", "customer", "product"];

pub(super) fn carry(carrying: &mut Carrying<'_>, name: &str) -> Carried<Made> {
    let about = |verb: &str, what: &str| name.strip_prefix(verb)?.strip_suffix(what).filter(|it| TAGGED.contains(it));
    match (name, about("add_", "_tags"), about("remove_", "_tags"), about("add_", "_metafield")) {
        (_, Some(record), ..) => tags(carrying, "add_tags", record),
        (_, _, Some(record), _) => tags(carrying, "remove_tags", record),
        (.., Some(record)) => metafield(carrying, record),
        ("capture_payment", ..) => {
            carrying.task.has_only(&["order_id"])?;
            let id = id_in(carrying, "order_id")?;
            action(carrying, "capture_payment", json!({ "id": id }))
        }
        ("capture_vaulted_payment_method", ..) => charge(carrying),
        ("created_redirect_url", ..) => redirect(carrying),
        _ => Err(super::unknown()),
    }
}

fn action(carrying: &Carrying<'_>, name: &str, fields: Value) -> Carried<Made> {
    let label = &reprise_shopify::actions::find(name)?.label;
    Ok(carrying.step(label, "action", json!({ "action": name, "fields": fields })))
}

/// Newer files have Liquid and a path for when that is blank. Older ones have just the path.
fn id_in(carrying: &mut Carrying<'_>, field: &str) -> Carried<String> {
    #[derive(Deserialize)]
    struct Id {
        value: Option<String>,
        default_value: Option<String>,
    }
    let written = carrying.task.required(field)?;
    match serde_json::from_str(written) {
        Ok(Id { value: Some(liquid), .. }) if !liquid.trim().is_empty() => carrying.liquid(liquid.trim()),
        Ok(Id { default_value: Some(path), .. }) => Ok(carrying.path(&path)?.source),
        Ok(_) => Err(format!("Its setting “{field}” is blank.")),
        Err(_) if is_a_path(written) => Ok(carrying.path(written)?.source),
        Err(_) => carrying.liquid(written),
    }
}

fn tags(carrying: &mut Carrying<'_>, name: &str, record: &str) -> Carried<Made> {
    let field = format!("{record}_id");
    carrying.task.has_only(&[&field, "tags"])?;
    let (id, written) = (id_in(carrying, &field)?, carrying.task.json::<Vec<String>>("tags")?);
    if written.iter().all(|tag| tag.contains("{%")) {
        carrying
            .differs("If no tag comes out of its Liquid, the step fails. Put it under a condition if that can happen.");
    }
    if written.iter().any(|tag| tag.contains("endfor") && tag.trim().contains('\n') && !tag.contains(',')) {
        carrying.differs("Tags are parted by commas, not by lines. If its loop makes several, put a comma after each.");
    }
    let tags = written.iter().map(|tag| carrying.liquid(tag.trim())).collect::<Carried<Vec<_>>>()?;
    let tags =
        if tags.len() == 1 || !tags.iter().any(|tag| tag.contains('{')) { json!(tags.join(", ")) } else { json!(tags) };
    action(carrying, name, json!({ "id": id, "tags": tags }))
}

fn metafield(carrying: &mut Carrying<'_>, record: &str) -> Carried<Made> {
    #[derive(Deserialize)]
    struct Which {
        namespace: String,
        key: String,
        #[serde(rename = "type")]
        kind: String,
    }
    let (task, field) = (carrying.task, format!("{record}_id"));
    let [namespace, key, kind] = if task.get("metafield").is_some() {
        task.has_only(&[&field, "metafield", "value"])?;
        let Which { namespace, key, kind } = task.json("metafield")?;
        [namespace, key, kind].map(|text| as_text(&text))
    } else {
        task.has_only(&[&field, "namespace", "key", "value", "value_type"])?;
        let kind = task.required("value_type")?.to_lowercase();
        // The Admin API has dropped the first names for its types.
        let kind = match kind.as_str() {
            "string" => "single_line_text_field",
            "integer" => "number_integer",
            "json_string" => "json",
            other => other,
        };
        [carrying.liquid(task.required("namespace")?)?, carrying.liquid(task.required("key")?)?, as_text(kind)]
    };
    let value = task.required("value")?;
    if kind.starts_with("list.") && !value.starts_with('[') {
        return Err(
            "It gives a list metafield something that is not written as a list. Flow may add that to the list, and \
                    Reprise would replace the list."
                .to_owned(),
        );
    }
    let (id, value) = (id_in(carrying, &field)?, carrying.trimmed(value)?);
    action(
        carrying,
        "set_metafield",
        json!({ "id": id, "namespace": namespace, "key": key, "value": value, "type": kind }),
    )
}

fn charge(carrying: &mut Carrying<'_>) -> Carried<Made> {
    carrying.task.has_only(&["payment_schedule_id"])?;
    let id = id_in(carrying, "payment_schedule_id")?;
    carrying.differs(
        "Each payment is charged only once, and not at all if it has been paid. The step fails if the order is \
         canceled, or has no saved payment method or several.",
    );
    carrying.differs("Your Shopify app needs the scopes read_payment_terms and write_payment_mandate for this.");
    carrying.differs("Switch this workflow off in Flow before you switch it on here, or both may charge the customer.");
    let mut made = action(carrying, "charge_payment_schedule", json!({ "id": id }))?;
    // A later step tries again for a payment that has bounced since. The action itself leaves a paid one alone.
    carrying.draft.charges += 1;
    let number = if carrying.draft.charges > 1 { format!("-{}", carrying.draft.charges) } else { String::new() };
    made.steps[0]["once"] = json!({ "action": format!("charge-payment-schedule{number}"), "key": id });
    Ok(made)
}

fn redirect(carrying: &mut Carrying<'_>) -> Carried<Made> {
    let task = carrying.task;
    task.has_only(&["path", "target", "overwrite_target"])?;
    carrying.differs("If the path has a redirect already, the step fails and leaves that as it is.");
    let redirect = json!({ "path": carrying.trimmed(task.required("path")?)?, "target": carrying.trimmed(task.required("target")?)? });
    let fields = json!({ "mutation": "urlRedirectCreate", "arguments": { "urlRedirect": redirect } });
    Ok(carrying.step("Any other change", "shopify_mutation", fields))
}
