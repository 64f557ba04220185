//! A cancellation is accepted at once, and carried out a moment later, when it can still fail.

use anyhow::{Context, anyhow, ensure};

use super::mutations::{Outcome, refuse};
use super::records::{Records, text};
use crate::OrderChange;
use crate::prelude::*;

const TAKES: TimeDelta = TimeDelta::milliseconds(100);

impl Records {
    pub(super) fn accept_cancellation(&mut self, arguments: &Value) -> Outcome {
        if !self.find("Order", &arguments["orderId"])?["cancelledAt"].is_null() {
            return refuse("orderId", "Cannot cancel an order that has already been canceled", Some("INVALID"));
        }
        let (id, due_at) = (self.new_id("OrderCancelJobResult"), self.clock() + TAKES);
        self.put(json!({ "id": id, "status": "STARTED", "errors": [], "dueAt": due_at, "arguments": arguments }));
        Ok(json!({ "job": { "id": self.new_id("Job"), "done": false }, "jobResult": id }))
    }

    pub(super) fn carry_out_cancellations(&mut self) {
        let due =
            self.all("OrderCancelJobResult").filter(|job| job["status"] == "STARTED" && self.has_come(&job["dueAt"]));
        for mut job in due.cloned().collect::<Vec<_>>() {
            let outcome = match self.ways.cancellations_fail_with {
                Some(code) => refuse("orderId", "The payment could not be refunded.", Some(code)),
                None => self.cancel(&job["arguments"]),
            };
            job["status"] = if outcome.is_ok() { "SUCCEEDED" } else { "FAILED" }.into();
            job["errors"] = outcome.err().into_iter().collect();
            self.put(job);
        }
    }

    /// Cancels an order at once, or gives it a new address.
    pub(crate) fn change_order(&mut self, name: &str, change: OrderChange) -> anyhow::Result<()> {
        let order = self
            .all("Order")
            .find(|order| order["name"] == name)
            .with_context(|| format!("There is no order {name}"))?;
        ensure!(order["cancelledAt"].is_null(), "Order {name} has been canceled.");
        let (id, mut address) = (order["id"].clone(), order["shippingAddress"].clone());
        let changed = match change {
            OrderChange::Cancel => self.cancel(&json!({ "orderId": id, "reason": "CUSTOMER" })),
            OrderChange::Move => {
                let number = text(&address["address1"]).split(' ').next().and_then(|it| it.parse::<u32>().ok());
                address["address1"] = format!("{} Orchard Street", number.unwrap_or_default() + 100).into();
                let webhook =
                    self.get_mut(&id).and_then(|order| order.pointer_mut("/webhook/shipping_address/address1"));
                webhook.into_iter().for_each(|line| line.clone_from(&address["address1"]));
                self.update("Order", &json!({ "id": id, "shippingAddress": address }))
            }
        };
        changed.map(drop).map_err(|refusal| anyhow!("{}", text(&refusal["message"])))
    }

    fn cancel(&mut self, arguments: &Value) -> Outcome {
        let order = self.find("Order", &arguments["orderId"])?.clone();
        let payment = match text(&order["displayFinancialStatus"]) {
            "PAID" if arguments["refundMethod"]["originalPaymentMethodsRefund"] == true => "REFUNDED",
            "PAID" => "PAID",
            _ => "VOIDED",
        };
        let returned: Vec<_> =
            self.each(&order["lineItems"]).filter(|_| arguments["restock"] == true).cloned().collect();
        for line in returned {
            self.restock(text(&line["sku"]), line["quantity"].as_i64().unwrap_or_default());
        }
        let canceled = json!({
            "id": order["id"], "cancelledAt": self.now(), "cancelReason": arguments["reason"], "displayFinancialStatus": payment,
        });
        self.update("Order", &canceled)?;
        self.announce("orders/cancelled", &order["id"]);
        Ok(json!({}))
    }
}
