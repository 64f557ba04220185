//! An order's sums, which follow from its lines, transactions and refunds.

use rust_decimal::Decimal;

use crate::admin::money::amount;
use crate::admin::records::{Records, text};
use crate::prelude::*;
use crate::sale::Currency;

/// In the customer's currency.
pub(in crate::admin) struct Books {
    discount: Decimal,
    subtotal: Decimal,
    /// Without the items that were refunded.
    current_subtotal: Decimal,
    shipping: Decimal,
    refunded_shipping: Decimal,
    pub(in crate::admin) total: Decimal,
    pub(in crate::admin) capturable: Decimal,
    pub(in crate::admin) received: Decimal,
    pub(in crate::admin) refunded: Decimal,
    is_voided: bool,
}

impl Books {
    fn current_total(&self) -> Decimal {
        self.current_subtotal + self.refundable_shipping()
    }

    pub(in crate::admin) fn refundable_shipping(&self) -> Decimal {
        self.shipping - self.refunded_shipping
    }

    pub(in crate::admin) fn unpaid(&self) -> Decimal {
        if self.is_voided { Decimal::ZERO } else { (self.current_total() - self.received).max(Decimal::ZERO) }
    }

    fn status(&self) -> &'static str {
        match (self.received.is_zero(), self.refunded.is_zero()) {
            (_, false) if self.refunded >= self.received => "REFUNDED",
            (_, false) => "PARTIALLY_REFUNDED",
            (true, _) if self.is_voided => "VOIDED",
            (true, _) if !self.capturable.is_zero() => "AUTHORIZED",
            _ if self.unpaid().is_zero() => "PAID",
            (true, _) => "PENDING",
            (false, _) => "PARTIALLY_PAID",
        }
    }
}

impl Records {
    pub(in crate::admin) fn books(&self, order: &Value) -> Books {
        let lines = |price: &str, quantity: &str| {
            self.each(&order["lineItems"]).map(|line| amount(&line[price]) * amount(&line[quantity])).sum::<Decimal>()
        };
        let done = || self.each(&order["transactions"]).filter(|it| it["status"] == "SUCCESS");
        let moved = |kinds: &[&str]| {
            done().filter(|it| kinds.contains(&text(&it["kind"]))).map(|it| amount(&it["amount"])).sum()
        };
        let (subtotal, shipping) = (lines("paidEach", "quantity"), amount(&order["postage"]));
        Books {
            discount: lines("price", "quantity") - subtotal,
            subtotal,
            current_subtotal: lines("paidEach", "currentQuantity"),
            shipping,
            refunded_shipping: self.each(&order["refunds"]).map(|refund| amount(&refund["postage"])).sum(),
            total: subtotal + shipping,
            capturable: done().filter(|it| it["kind"] == "AUTHORIZATION").map(|it| self.left_of(it)).sum(),
            received: moved(&["SALE", "CAPTURE"]),
            refunded: moved(&["REFUND"]),
            is_voided: done().any(|it| it["kind"] == "VOID"),
        }
    }

    /// What can still be captured of an authorization, which takes one capture, or be refunded of a payment.
    pub(in crate::admin) fn left_of(&self, transaction: &Value) -> Decimal {
        let all = self.each(&self.at(&transaction["order"])["transactions"]);
        let mut later = all.filter(|it| it["parentTransaction"] == transaction["id"] && it["status"] != "FAILURE");
        match text(&transaction["kind"]) {
            _ if transaction["status"] != "SUCCESS" => Decimal::ZERO,
            "AUTHORIZATION" if later.next().is_none() => amount(&transaction["amount"]),
            "SALE" | "CAPTURE" => {
                amount(&transaction["amount"]) - later.map(|it| amount(&it["amount"])).sum::<Decimal>()
            }
            _ => Decimal::ZERO,
        }
    }

    pub(super) fn of_books(&self, order: &Value, field: &str, arguments: &Value) -> Option<Value> {
        let books = || self.books(order);
        let bag = |sum: fn(Books) -> Decimal| Currency::of(order).bag(sum(books()));
        Some(match field {
            "displayFinancialStatus" => books().status().into(),
            "fullyPaid" => (books().received >= books().current_total()).into(),
            "unpaid" => books().received.is_zero().into(),
            "capturable" => (!books().capturable.is_zero()).into(),
            "paymentGatewayNames" => {
                let gateways = self.each(&order["transactions"]).map(|it| text(&it["gateway"]));
                let gateways = gateways.chain(order["awaitedBy"].as_str());
                gateways.collect::<indexmap::IndexSet<_>>().into_iter().collect()
            }
            "subtotalPriceSet" => bag(|it| it.subtotal),
            "currentSubtotalPriceSet" => bag(|it| it.current_subtotal),
            "totalDiscountsSet" => bag(|it| it.discount),
            "totalShippingPriceSet" => bag(|it| it.shipping),
            "totalTaxSet" => bag(|_| Decimal::ZERO),
            "totalPriceSet" => bag(|it| it.total),
            "currentTotalPriceSet" => bag(|it| it.current_total()),
            "totalCapturableSet" => bag(|it| it.capturable),
            "totalReceivedSet" => bag(|it| it.received),
            "totalRefundedSet" => bag(|it| it.refunded),
            "totalRefundedShippingSet" => bag(|it| it.refunded_shipping),
            "netPaymentSet" => bag(|it| it.received - it.refunded),
            "totalOutstandingSet" => bag(|it| (it.unpaid() - it.capturable).max(Decimal::ZERO)),
            "paymentCollectionDetails" => json!({ "vaultedPaymentMethods": order["mandates"] }),
            "suggestedRefund" => self.suggest_refund(order, arguments),
            _ => return None,
        })
    }

    pub(super) fn of_transaction(&self, transaction: &Value, field: &str) -> Option<Value> {
        let bag = |amount| Currency::of(self.at(&transaction["order"])).bag(amount);
        let unsettled =
            || Some(self.left_of(transaction)).filter(|it| transaction["kind"] == "AUTHORIZATION" && !it.is_zero());
        Some(match field {
            "processedAt" => transaction["createdAt"].clone(),
            "amountSet" => bag(amount(&transaction["amount"])),
            "totalUnsettledSet" => unsettled().map(bag).into(),
            "manuallyCapturable" => unsettled().is_some().into(),
            "manualPaymentGateway" => (transaction["gateway"] == "manual").into(),
            _ => return None,
        })
    }

    pub(super) fn of_schedule(&self, schedule: &Value, field: &str) -> Option<Value> {
        let order = self.at(&self.at(&schedule["paymentTerms"])["order"]);
        let books = self.books(order);
        let money = |sum: Decimal| Currency::of(order).bag(sum.max(Decimal::ZERO))["presentmentMoney"].take();
        Some(match field {
            "due" => self.has_come(&schedule["dueAt"]).into(),
            "completedAt" => books.unpaid().is_zero().then(|| order["updatedAt"].clone()).into(),
            "balanceDue" => money(books.unpaid()),
            "totalBalance" => money(books.unpaid() - books.capturable),
            _ => return None,
        })
    }
}
