mod hold_fulfillment;
mod release_fulfillment;

use super::prelude::*;

const READ_SHIPMENTS: &str = "query ReadShipments($id: ID!, $after: String) {
  order(id: $id) {
    name
    fulfillmentOrders(first: 20, after: $after) {
      nodes { id supportedActions { action } fulfillmentHolds { id handle heldByRequestingApp } }
      pageInfo { hasNextPage endCursor }
    }
  }
}";

/// The order's name, and its fulfillment orders: one for each place that ships a part of it.
async fn read_shipments(shop: &mut Visit<'_>, read: &Document, id: &Value) -> Result<(String, Vec<Value>), Failure> {
    let (mut shipments, mut after) = (Vec::new(), None);
    loop {
        let order = shop.record(read, json!({ "id": id, "after": after })).await?;
        shipments.extend_from_slice(entries(&order["fulfillmentOrders"]["nodes"])?);
        after = next_page(&order["fulfillmentOrders"])?;
        if after.is_none() {
            return Ok((text_of(&order["name"]), shipments));
        }
    }
}
