//! Reads records a page at a time, each with the whole of its lists.

use chrono::SecondsFormat;
use reprise_model::RecordKind::{Customers, Orders, Products};

use super::{Admin, Page, Record, ShopFacts};
use crate::prelude::*;

/// Shopify's manual gives `active` as the default.
const EVERY_PRODUCT: &str = "status:active,archived,draft,unlisted";

pub struct Search {
    kind: RecordKind,
    query: String,
    sort: &'static str,
}

impl Search {
    /// The least recently changed first.
    pub fn changed_since(kind: RecordKind, time: DateTime<Utc>) -> Self {
        let since = format!("updated_at:>='{}'", time.to_rfc3339_opts(SecondsFormat::Secs, true));
        let query = if kind == Products { format!("{since} {EVERY_PRODUCT}") } else { since };
        Self { kind, query, sort: "UPDATED_AT" }
    }

    /// By id, which no change moves from one page to another.
    pub fn typed(kind: RecordKind, query: &str) -> Self {
        Self { kind, query: query.to_owned(), sort: "ID" }
    }
}

/// The names of a kind's operations.
struct Queries {
    records: &'static str,
    ids: &'static str,
    /// Each paged list of a record, and the operation that brings the rest of it.
    lists: &'static [(&'static str, &'static str)],
}

fn queries(kind: RecordKind) -> Queries {
    const OF_AN_ORDER: &[(&str, &str)] = &[("lineItems", "LineItems"), ("shippingLines", "ShippingLines")];
    match kind {
        Orders => Queries { records: "Orders", ids: "OrderIds", lists: OF_AN_ORDER },
        Customers => Queries { records: "Customers", ids: "CustomerIds", lists: &[("addressesV2", "Addresses")] },
        Products => Queries { records: "Products", ids: "ProductIds", lists: &[("variants", "Variants")] },
    }
}

impl Admin<'_> {
    pub async fn facts(&self) -> Result<ShopFacts, Failure> {
        Ok(ShopFacts::of(&self.ask("Facts", Value::Null).await?))
    }

    /// Reads one order or customer, to see what Shopify withholds. Returns whether there is any.
    pub async fn try_reading(&self, kind: RecordKind) -> Result<bool, Failure> {
        let operation = if kind == Orders { "AnyOrder" } else { "AnyCustomer" };
        Ok(!self.found(operation, Value::Null).await?.entries.is_empty())
    }

    pub async fn records(
        &self,
        search: &Search,
        after: Option<&str>,
        shop: &ShopFacts,
    ) -> Result<Page<Record>, Failure> {
        let records = queries(search.kind).records;
        let page = self.found(records, json!({ "search": search.query, "sort": search.sort, "after": after })).await?;
        let mut entries = Vec::new();
        for mut node in page.entries {
            self.complete_lists(search.kind, &mut node, |_| true).await?;
            entries.push(Record::new(search.kind, node, shop)?);
        }
        Ok(Page { entries, next: page.next })
    }

    /// For counting. Shopify's own counts know fewer search fields than its lists do.
    pub async fn ids(&self, search: &Search, after: Option<&str>) -> Result<Page<Value>, Failure> {
        self.found(queries(search.kind).ids, json!({ "search": search.query, "after": after })).await
    }

    pub(super) async fn found(&self, operation: &str, variables: Value) -> Result<Page<Value>, Failure> {
        Page::read(self.ask(operation, variables).await?.data.get_mut("page"))
    }

    /// Reads the rest of those of a record's paged lists that were asked for.
    pub(super) async fn complete_lists(
        &self,
        kind: RecordKind,
        node: &mut Value,
        was_asked_for: impl Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        for (list, operation) in queries(kind).lists.iter().filter(|(list, _)| was_asked_for(list)) {
            let first = Page::read(node.get_mut(list))?;
            node[list]["nodes"] = self.whole(first, operation, &node["id"]).await?.into();
        }
        Ok(())
    }

    async fn whole(&self, mut list: Page<Value>, operation: &str, owner: &Value) -> Result<Vec<Value>, Failure> {
        while let Some(after) = list.next {
            let mut answer = self.ask(operation, json!({ "id": owner, "after": after })).await?;
            let more = Page::read(answer.data.pointer_mut("/owner/page"))?;
            list.entries.extend(more.entries);
            list.next = more.next;
        }
        Ok(list.entries)
    }
}
