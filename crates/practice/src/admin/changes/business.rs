//! Selling to businesses: companies, payment terms, and charges to a saved card. A charge is accepted at once, and made a
//! moment later. The shop leaves it to the charge's key to keep a second one out.

use crate::admin::money::amount;
use crate::admin::records::{Outcome, Records, items, refuse, text};
use crate::prelude::*;
use crate::sale::Sale;

const TAKES: TimeDelta = TimeDelta::milliseconds(100);
const LONGEST_KEY: usize = 32;

impl Records {
    pub(super) fn note_business(&mut self, order: &Value, sale: &Sale) {
        let buyer = match &sale.company {
            Some(name) => {
                json!({ "__typename": "PurchasingCompany", "company": self.add("Company", json!({ "name": name })) })
            }
            None => self.at(order)["customer"].clone(),
        };
        self.set(order, "purchasingEntity", buyer);
        let Some(asked) = sale.terms else { return };
        let terms = self.add("PaymentTerms", json!({ "order": order, "paymentTermsType": asked.kind }));
        let schedule = self.add("PaymentSchedule", json!({ "paymentTerms": terms }));
        self.push(&terms, "paymentSchedules", &schedule);
        self.set(order, "paymentTerms", terms);
        for _ in 0..asked.saved_cards {
            let mandate = self.add("PaymentMandate", json!({}));
            self.push(order, "mandates", &mandate);
        }
    }

    /// Returns the schedule's id.
    pub(crate) fn fall_due(&mut self, order: &Value) -> Outcome {
        let schedule = self.find("PaymentTerms", &self.at(order)["paymentTerms"])?["paymentSchedules"][0].clone();
        self.set(&schedule, "dueAt", self.now());
        self.announce("payment_schedules/due", &schedule);
        Ok(schedule)
    }

    pub(super) fn accept_charge(&mut self, arguments: &Value) -> Outcome {
        let (order, key) = (self.find("Order", &arguments["id"])?, text(&arguments["idempotencyKey"]));
        if key.len() > LONGEST_KEY {
            return refuse("idempotencyKey", "Idempotency key is too long", None);
        }
        if !items(&order["mandates"]).contains(&arguments["mandateId"]) {
            return refuse("mandateId", "The mandate does not belong to this order", None);
        }
        let reference = json!(format!("{}-{key}", text(&order["name"])));
        if self.charge_with(&reference).is_none() {
            let charge = json!({
                "paymentReferenceId": reference, "status": "PROCESSING", "dueAt": self.clock() + TAKES,
                "order": order["id"], "amount": self.books(order).unpaid().to_string(),
            });
            self.add("OrderPaymentStatus", charge);
        }
        Ok(json!({ "paymentReferenceId": reference }))
    }

    pub(in crate::admin) fn charge_with(&self, reference: &Value) -> Option<&Value> {
        self.all("OrderPaymentStatus").find(|charge| charge["paymentReferenceId"] == *reference)
    }

    pub(in crate::admin) fn carry_out_charges(&mut self) {
        let due =
            self.all("OrderPaymentStatus").filter(|it| it["status"] == "PROCESSING" && self.has_come(&it["dueAt"]));
        for mut charge in due.cloned().collect::<Vec<_>>() {
            let (order, status) = (charge["order"].clone(), self.ways.payments_end_as);
            self.transact(&order, amount(&charge["amount"]), &json!({ "kind": "SALE", "status": status }));
            self.touch(&order);
            self.announce_if_paid(&order);
            (charge["status"], charge["errorMessage"]) = match status {
                "FAILURE" => ("ERROR".into(), "The card was declined".into()),
                other => (other.into(), Value::Null),
            };
            self.put(charge);
        }
    }
}
