//! Reads records a page at a time, each with the whole of its lists.

use chrono::SecondsFormat;
use reprise_model::PollKind::*;

use super::{Admin, Page, Record, ShopFacts};
use crate::data::EVERY_PRODUCT;
use crate::prelude::*;

/// How long after an order its risk is still looked at. A new assessment need not count as a change to the order.
const RISKS_FOLLOWED_FOR: chrono::TimeDelta = chrono::TimeDelta::days(7);

const LEVELS: &str = "inventoryLevels";

pub struct Search {
    kind: PollKind,
    query: String,
    sort: &'static str,
    reverse: bool,
}

impl Search {
    /// Orders, customers and products come with the least recently changed first.
    pub fn changed_since(kind: PollKind, time: DateTime<Utc>) -> Self {
        let since = |field: &str, time: DateTime<Utc>| {
            format!("{field}:>='{}'", time.to_rfc3339_opts(SecondsFormat::Secs, true))
        };
        let changed = since("updated_at", time);
        let query = match kind {
            Products => format!("{changed} {EVERY_PRODUCT}"),
            DeletedProducts => format!("action:destroy subject_type:PRODUCT {}", since("created_at", time)),
            RiskAssessments => {
                format!(
                    "{} ({changed} OR risk_level:high OR risk_level:medium)",
                    since("created_at", time - RISKS_FOLLOWED_FOR)
                )
            }
            _ => changed,
        };
        Self { kind, query, sort: "UPDATED_AT", reverse: false }
    }

    /// By id, which no change moves from one page to another.
    pub fn typed(kind: RecordKind, query: &str) -> Self {
        Self { kind: kind.into(), query: query.to_owned(), sort: "ID", reverse: false }
    }

    pub fn newest(kind: RecordKind, query: &str) -> Self {
        Self { sort: "CREATED_AT", reverse: true, ..Self::typed(kind, query) }
    }

    /// Whether each record that it finds says how far it has got.
    pub fn is_in_order(&self) -> bool {
        matches!(self.kind, Orders | Customers | Products | DraftOrders)
    }
}

/// The names of a kind's operations.
struct Queries {
    records: &'static str,
    /// Where in each of those its records are, unless it is one itself.
    parts: Option<&'static str>,
    /// Each paged list of a record, and the operation that brings the rest of it.
    lists: &'static [(&'static str, &'static str)],
}

fn queries(kind: PollKind) -> Queries {
    const OF_AN_ORDER: &[(&str, &str)] = &[("lineItems", "LineItems"), ("shippingLines", "ShippingLines")];
    const OF_A_REFUND: &[(&str, &str)] = &[("refundLineItems", "RefundLines"), ("transactions", "RefundTransactions")];
    let (records, parts, lists): (_, _, &[_]) = match kind {
        Orders => ("Orders", None, OF_AN_ORDER),
        Customers => ("Customers", None, &[("addressesV2", "Addresses")]),
        Products => ("Products", None, &[("variants", "Variants")]),
        DraftOrders => ("DraftOrders", None, &[("lineItems", "DraftLines")]),
        Refunds => ("Refunds", Some("refunds"), OF_A_REFUND),
        Fulfillments => ("Fulfillments", Some("fulfillments"), &[("fulfillmentLineItems", "FulfillmentLines")]),
        InventoryLevels => ("InventoryLevels", Some(LEVELS), &[]),
        RiskAssessments => ("Risks", None, &[]),
        DeletedProducts => ("Deletions", None, &[]),
    };
    Queries { records, parts, lists }
}

impl Admin<'_> {
    pub async fn facts(&self) -> Result<ShopFacts, Failure> {
        Ok(ShopFacts::of(&self.ask("Facts", Value::Null).await?))
    }

    /// Reads one order or customer, to see what Shopify withholds. Returns whether there is any.
    pub async fn try_reading(&self, kind: RecordKind) -> Result<bool, Failure> {
        let operation = if kind == RecordKind::Orders { "AnyOrder" } else { "AnyCustomer" };
        Ok(!self.found(operation, Value::Null).await?.entries.is_empty())
    }

    pub async fn records(
        &self,
        search: &Search,
        after: Option<&str>,
        shop: &ShopFacts,
    ) -> Result<Page<Record>, Failure> {
        let Queries { records, parts, .. } = queries(search.kind);
        let page = self
            .found(
                records,
                json!({ "search": search.query, "sort": search.sort, "reverse": search.reverse, "after": after }),
            )
            .await?;
        let mut entries = Vec::new();
        for found in page.entries {
            for mut node in self.parts_of(found, parts, search).await? {
                self.complete_lists(search.kind, &mut node, |_| true).await?;
                entries.push(Record::new(search.kind, node, shop)?);
            }
        }
        Ok(Page { entries, next: page.next })
    }

    /// Each with what it is a part of, as its `owner`.
    async fn parts_of(&self, mut found: Value, parts: Option<&str>, search: &Search) -> Result<Vec<Value>, Failure> {
        let Some(name) = parts else { return Ok(vec![found]) };
        let mut listed = found.get_mut(name).map(Value::take);
        let mut parts = match listed {
            Some(Value::Array(parts)) => parts,
            _ => {
                self.whole(Page::read(listed.as_mut())?, "Levels", json!({ "id": found["id"], "search": search.query }))
                    .await?
            }
        };
        parts.retain(Value::is_object);
        parts.iter_mut().for_each(|part| part["owner"] = found.clone());
        Ok(parts)
    }

    /// For counting. Shopify's own counts know fewer search fields than its lists do.
    pub async fn ids(&self, search: &Search, after: Option<&str>) -> Result<Page<Value>, Failure> {
        let operation = queries(search.kind).records.trim_end_matches('s').to_owned() + "Ids";
        self.found(&operation, json!({ "search": search.query, "after": after })).await
    }

    pub(super) async fn found(&self, operation: &str, variables: Value) -> Result<Page<Value>, Failure> {
        Page::read(self.ask(operation, variables).await?.data.get_mut("page"))
    }

    /// Reads the rest of those of a record's paged lists that were asked for.
    pub(super) async fn complete_lists(
        &self,
        kind: PollKind,
        node: &mut Value,
        was_asked_for: impl Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        for (list, operation) in queries(kind).lists.iter().filter(|(list, _)| was_asked_for(list)) {
            let first = Page::read(node.get_mut(list))?;
            node[list]["nodes"] = self.whole(first, operation, json!({ "id": node["id"] })).await?.into();
        }
        Ok(())
    }

    async fn whole(&self, mut list: Page<Value>, operation: &str, mut variables: Value) -> Result<Vec<Value>, Failure> {
        while let Some(after) = list.next {
            variables["after"] = after.into();
            let mut answer = self.ask(operation, variables.clone()).await?;
            let more = Page::read(answer.data.pointer_mut("/owner/page"))?;
            list.entries.extend(more.entries);
            list.next = more.next;
        }
        Ok(list.entries)
    }
}
