//! Shopify's order export has a row for each line item, and the order's own columns in only one of them.
//! This makes one item of each order, with the field names of the order webhooks.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, RandomState};

use reprise_model::words::sentence;
use serde_json::{Map, json};

use crate::header::Column;
use crate::prelude::*;
use crate::rows::{Row, Rows};
use crate::sink::Sink;
use crate::{cell, id};

pub(crate) fn is_export(columns: &[Column]) -> bool {
    position(columns, "name").is_some() && columns.iter().any(|column| column.name.starts_with("lineitem_"))
}

fn position(columns: &[Column], name: &str) -> Option<usize> {
    columns.iter().position(|column| column.name == name)
}

pub(crate) fn read(columns: &[Column], rows: &mut Rows, sink: &mut Sink) -> Result<String, ItemsError> {
    let export = Export::new(columns);
    let mut seen = Seen::default();
    let mut rows_read = 0;
    let mut next = rows.next()?;
    while let Some(first) = next.take().filter(|_| sink.wants_more()) {
        let (place, name) = (first.place(), export.order_name(&first).to_owned());
        if name.is_empty() {
            return Err(ItemsError::at(place, "its Name is empty, so it belongs to no order."));
        }
        let mut bytes = first.bytes();
        let mut own_rows = vec![first];
        next = rows.next()?;
        while let Some(row) = next.take_if(|row| export.order_name(row) == name) {
            bytes += row.bytes();
            if bytes > EVENT_BYTES {
                return Err(ItemsError::too_large(place));
            }
            own_rows.push(row);
            next = rows.next()?;
        }
        let refuse = |cause: &str| ItemsError::at(place, format!("order “{}” {cause}", excerpt(&name)));
        if !seen.is_new(&name) {
            return Err(refuse("has other rows further up. Sort the file by Name, and remove repeated rows."));
        }
        let order = export.order(&own_rows)?;
        match order.get("id") {
            Some(Value::Null) => {
                return Err(refuse(
                    "has no Id in this row or those next to it. Sort the file by Name, and keep every row of an order and nothing else.",
                ));
            }
            Some(id) if !seen.is_new(("id", id.to_string())) => {
                return Err(refuse("has the Id of an order further up. Export the file again."));
            }
            _ => sink.push(place, order)?,
        }
        rows_read += own_rows.len();
    }
    let (rows, orders) = (count(rows_read, "row makes", "rows make"), count(sink.total(), "order", "orders"));
    Ok(format!("Shopify order export: {rows} {orders}"))
}

/// The names and ids so far, at eight bytes each.
#[derive(Default)]
struct Seen {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl Seen {
    fn is_new(&mut self, value: impl Hash) -> bool {
        self.hashes.insert(self.hasher.hash_one(value))
    }
}

struct Export<'a> {
    columns: &'a [Column],
    fields: Vec<Field<'a>>,
    name: Option<usize>,
    currency: Option<usize>,
}

/// Where a column goes in the item, and how its text is read.
struct Field<'a> {
    column: usize,
    part: Part,
    name: &'a str,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Order,
    Address(&'static str),
    LineItem,
}

#[derive(Clone, Copy)]
enum Kind {
    Text,
    /// Text that Shopify guards from spreadsheets with a leading apostrophe.
    Digits,
    Keyword,
    /// A keyword, or null while nothing is fulfilled.
    Fulfillment,
    Id,
    Integer,
    Amount,
    Moment,
    YesOrNo,
}

impl<'a> Field<'a> {
    fn new(column: usize, name: &'a str) -> Self {
        let (part, name) = match name.split_once('_') {
            Some(("lineitem", "discount")) => (Part::LineItem, "total_discount"),
            Some(("lineitem", name)) => (Part::LineItem, name),
            Some(("billing", name)) => (Part::Address("billing_address"), address_field(name)),
            Some(("shipping", name)) if name != "method" => (Part::Address("shipping_address"), address_field(name)),
            _ if name == "vendor" => (Part::LineItem, name),
            _ => (Part::Order, order_field(name)),
        };
        let kind = match name {
            "id" => Kind::Id,
            "quantity" => Kind::Integer,
            "zip" | "phone" => Kind::Digits,
            "financial_status" => Kind::Keyword,
            "fulfillment_status" => Kind::Fulfillment,
            "created_at" | "paid_at" | "fulfilled_at" | "cancelled_at" => Kind::Moment,
            "buyer_accepts_marketing" | "requires_shipping" | "taxable" => Kind::YesOrNo,
            "total_price" | "subtotal_price" | "total_tax" | "total_discounts" | "total_outstanding" | "shipping"
            | "refunded_amount" | "duties" | "price" | "compare_at_price" | "total_discount" => Kind::Amount,
            _ if name.starts_with("tax_") && name.ends_with("_value") => Kind::Amount,
            _ => Kind::Text,
        };
        Self { column, part, name, kind }
    }
}

fn order_field(column: &str) -> &str {
    match column {
        "total" => "total_price",
        "subtotal" => "subtotal_price",
        "taxes" => "total_tax",
        "discount_amount" => "total_discounts",
        "outstanding_balance" => "total_outstanding",
        "accepts_marketing" => "buyer_accepts_marketing",
        "canceled_at" => "cancelled_at",
        "notes" => "note",
        "source" => "source_name",
        other => other,
    }
}

fn address_field(column: &str) -> &str {
    match column {
        "province" => "province_code",
        "province_name" => "province",
        "country" => "country_code",
        other => other,
    }
}

impl<'a> Export<'a> {
    fn new(columns: &'a [Column]) -> Self {
        let named = columns.iter().enumerate().filter(|(_, column)| !column.name.is_empty());
        let fields = named.map(|(index, column)| Field::new(index, &column.name)).collect();
        Self { columns, fields, name: position(columns, "name"), currency: position(columns, "currency") }
    }

    fn order_name<'r>(&self, row: &'r Row) -> &'r str {
        self.name.map_or("", |column| row.cell(column))
    }

    fn order(&self, rows: &[Row]) -> Result<Map<String, Value>, ItemsError> {
        let mut currencies = self.currency.into_iter().flat_map(|column| rows.iter().map(move |row| row.cell(column)));
        let currency = &currencies.find(|code| !code.is_empty()).unwrap_or_default().to_uppercase();
        let mut order = Map::new();
        let mut addresses = Value::Null;
        let mut line_items = vec![json!({}); rows.len()];
        for field in &self.fields {
            match field.part {
                Part::Order => drop(order.insert(field.name.to_owned(), self.shared_value(field, rows, currency)?)),
                Part::Address(address) => addresses[address][field.name] = self.shared_value(field, rows, currency)?,
                Part::LineItem => {
                    for (line_item, row) in line_items.iter_mut().zip(rows) {
                        line_item[field.name] = self.value(field, row, currency)?;
                    }
                }
            }
        }
        for (name, address) in addresses.as_object_mut().into_iter().flatten() {
            let is_blank = address.as_object().is_some_and(|fields| fields.values().all(Value::is_null));
            order.insert(name.clone(), if is_blank { Value::Null } else { address.take() });
        }
        // The export has only the name, which is the title with the variant's after it.
        for fields in line_items.iter_mut().filter_map(Value::as_object_mut) {
            if let Some(name) = fields.get("name").cloned() {
                fields.entry("title").or_insert(name);
            }
        }
        order.insert("line_items".to_owned(), line_items.into());
        add_webhook_forms(&mut order);
        Ok(order)
    }

    /// The value of one of the order's own columns, from whichever row has it: sorting may have moved that row.
    fn shared_value(&self, field: &Field, rows: &[Row], currency: &str) -> Result<Value, ItemsError> {
        let mut filled = rows.iter().filter(|row| !row.cell(field.column).is_empty());
        let Some(first) = filled.next() else { return Ok(Value::Null) };
        let value = self.value(field, first, currency)?;
        for row in filled {
            if self.value(field, row, currency)? != value {
                let cause = format!("differs from row {}, which has the same Name.", first.number);
                return Err(self.refuse(field, row, &cause));
            }
        }
        Ok(value)
    }

    fn value(&self, field: &Field, row: &Row, currency: &str) -> Result<Value, ItemsError> {
        let text = row.cell(field.column);
        let value = match field.kind {
            _ if text.is_empty() => Ok(Value::Null),
            Kind::Text => Ok(text.into()),
            Kind::Digits => Ok(text.trim_start_matches('\'').into()),
            Kind::Fulfillment if matches!(text.to_lowercase().as_str(), "unfulfilled" | "pending") => Ok(Value::Null),
            Kind::Keyword | Kind::Fulfillment => Ok(text.to_lowercase().into()),
            Kind::Id => id::of_shopify(text).ok_or("is not an id"),
            Kind::Integer => id::integer(text).map(Value::from).ok_or("is not a whole number"),
            Kind::Amount => cell::amount(text, currency).map(Value::from),
            Kind::Moment => cell::moment(text).map(Value::from),
            Kind::YesOrNo => cell::yes_or_no(text).map(Value::from),
        };
        value.map_err(|cause| self.refuse(field, row, cause))
    }

    fn refuse(&self, field: &Field, row: &Row, cause: &str) -> ItemsError {
        ItemsError::in_cell(row.place(), &self.columns[field.column].title, row.cell(field.column), &sentence(cause))
    }
}

/// Adds what a webhook has in another shape than a column.
fn add_webhook_forms(order: &mut Map<String, Value>) {
    let list_of = |lead: &Value, entry: Value| if lead.is_null() { json!([]) } else { json!([entry]) };
    let plain = |id: &Value| id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    let forms = [
        ("admin_graphql_api_id", order.get("id").map(|id| json!(format!("gid://shopify/Order/{}", plain(id))))),
        ("order_number", order.get("name").and_then(Value::as_str).and_then(number_in).map(Value::from)),
        ("contact_email", order.get("email").cloned()),
        ("tags", order.get("tags").map(|tags| json!(tags.as_str().unwrap_or_default()))),
        (
            "note_attributes",
            order.get("note_attributes").map(|text| note_attributes(text.as_str().unwrap_or_default())),
        ),
        (
            "shipping_lines",
            order
                .get("shipping_method")
                .map(|title| list_of(title, json!({ "title": title, "price": order.get("shipping") }))),
        ),
        ("discount_codes", order.get("discount_code").map(|code| list_of(code, json!({ "code": code })))),
    ];
    order.extend(forms.into_iter().filter_map(|(name, form)| Some((name.to_owned(), form?))));
}

/// 1001 of "#1001" or "EU1001-A". A name with two numbers does not tell.
fn number_in(name: &str) -> Option<u64> {
    name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()
}

/// The export has them as lines of "name: value". A line without a colon goes on from the one before.
fn note_attributes(text: &str) -> Value {
    let mut attributes: Vec<(&str, String)> = Vec::new();
    for line in text.lines() {
        match (line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, ""))), attributes.last_mut()) {
            (Some((name, value)), _) => attributes.push((name, value.to_owned())),
            (None, Some((_, value))) => value.extend(["\n", line]),
            (None, None) => attributes.push((line, String::new())),
        }
    }
    attributes.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}
