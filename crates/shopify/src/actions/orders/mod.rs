mod cancel_order;
mod close_order;
mod mark_order_paid;
mod reopen_order;

use super::prelude::*;

pub const READ_ORDER: &str = "query ReadOrder($id: ID!) {
  order(id: $id) { name note closed cancelledAt displayFinancialStatus }
}";

/// Sends the fields as the mutation's variables, unless the order shows that it `is_done`.
fn change<'a>(
    shop: &'a mut Visit<'_>,
    fields: &'a Value,
    [read, mutation]: [Document; 2],
    verb: &'a str,
    is_done: fn(&Value) -> bool,
) -> Planning<'a, [Value; 2]> {
    Box::pin(async move {
        let order = shop.record(&read, json!({ "id": fields["id"] })).await?;
        let says = format!("{verb} {}", text_of(&order["name"]));
        Ok(Plan::new([&fields["id"], &order["name"]]).write_if(!is_done(&order), &mutation, fields, says))
    })
}
