//! An order, a customer or a product, turned from GraphQL's shape into the webhook's.

use chrono::{DateTime, SecondsFormat, Utc};
use reprise_model::{Failure, RecordKind};
use reprise_template::Zone;
use serde_json::Value;

use super::fields::{self, Field, Form};

pub struct Record {
    pub id: u64,
    pub updated_at: DateTime<Utc>,
    /// As a webhook would bring it.
    pub event: Value,
    /// As GraphQL gave it.
    pub(super) node: Value,
}

impl Record {
    /// Webhooks give their times in the shop's time zone.
    pub(super) fn new(kind: RecordKind, node: Value, zone: Zone) -> Result<Self, Failure> {
        let event = object(fields::of(kind), &node, zone);
        match (event["id"].as_u64(), time(&node["updatedAt"])) {
            (Some(id), Some(updated_at)) => Ok(Self { id, updated_at, event, node }),
            _ => Err(Failure::unknown(format!("Shopify sent one of its {} with no id or time", kind.plural()))),
        }
    }
}

pub(super) fn time(value: &Value) -> Option<DateTime<Utc>> {
    Some(DateTime::parse_from_rfc3339(value.as_str()?).ok()?.to_utc())
}

pub(super) fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn object(fields: impl IntoIterator<Item = &'static Field>, node: &Value, zone: Zone) -> Value {
    let field = |(name, pointer, form): &Field| (*name, node.pointer(pointer).and_then(|it| shaped(*form, it, zone)));
    fields.into_iter().map(field).collect()
}

fn shaped(form: Form, value: &Value, zone: Zone) -> Option<Value> {
    Some(match form {
        _ if value.is_null() => return None,
        Form::Plain => value.clone(),
        Form::Number => value.as_str()?.rsplit('/').next()?.parse::<u64>().ok()?.into(),
        Form::Money => {
            let amount = value.as_str()?;
            let (whole, cents) = amount.split_once('.').unwrap_or((amount, ""));
            format!("{whole}.{cents:0<2}").into()
        }
        Form::Time => time(value)?.with_timezone(&zone).to_rfc3339_opts(SecondsFormat::Secs, false).into(),
        Form::Lower => value.as_str()?.to_lowercase().into(),
        Form::Tags => entries(value).iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ").into(),
        Form::Fulfillment => fields::fulfillment_status(value.as_str()?),
        Form::Object(fields) => object(fields, value, zone),
        Form::List(fields) => entries(value).iter().map(|entry| object(fields, entry, zone)).collect(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_take_the_forms_of_a_webhook() {
        let amount = |amount: &str| json!({ "shopMoney": { "amount": amount } });
        let node = json!({
            "id": "gid://shopify/Order/9007199254740993", "updatedAt": "2026-07-01T02:30:00Z", "tags": ["gift", "web"],
            "totalPriceSet": amount("10.5"), "totalTaxSet": amount("0"), "subtotalPriceSet": amount("1.234"),
            "displayFinancialStatus": "PARTIALLY_PAID", "displayFulfillmentStatus": "PARTIALLY_FULFILLED",
            "discountCodes": ["TEA"], "customer": null,
        });
        let zone = Zone::named("America/New_York").expect("a zone");
        let event = Record::new(RecordKind::Orders, node, zone).expect("a record").event;
        let expected = json!({
            "id": 9_007_199_254_740_993_u64, "updated_at": "2026-06-30T22:30:00-04:00", "tags": "gift, web",
            "total_price": "10.50", "total_tax": "0.00", "subtotal_price": "1.234",
            "financial_status": "partially_paid", "fulfillment_status": "partial",
            "discount_codes": [{ "code": "TEA" }], "customer": null,
        });
        for (name, value) in expected.as_object().expect("fields") {
            assert_eq!(event.get(name), Some(value), "{name}");
        }
    }
}
