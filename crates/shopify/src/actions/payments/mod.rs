//! Money moves only in the currency that the customer paid in, which need not be the store's.

mod capture_payment;
mod charge_payment_schedule;
mod refund_order;

use reprise_model::currency;

use super::prelude::*;

const READ_PAYMENTS: &str = "query ReadPayments($id: ID!) {
  order(id: $id) {
    name
    currencyCode
    presentmentCurrencyCode
    totalPriceSet { shopMoney { amount } presentmentMoney { amount } }
    currentTotalPriceSet { presentmentMoney { amount } }
    transactions {
      id kind status gateway manuallyCapturable
      parentTransaction { id }
      amountSet { presentmentMoney { amount } }
      totalUnsettledSet { presentmentMoney { amount } }
    }
  }
}";
const FAILED: [&str; 2] = ["FAILURE", "ERROR"];

/// A transaction, and how much can be or is to be taken from it.
type Share<'a> = (&'a Value, Decimal);

fn amount_form(help: &str) -> [ActionField; 2] {
    let whose = [("customer", "The one that the customer paid in"), ("store", "The store's, at the order's own rate")];
    [
        field("amount", "Amount", Amount, help).optional_but_never_blank(),
        choice("currency", "Currency of the amount", "Needed if you sell in several currencies.", &whose).optional(),
    ]
}

/// The form's amount, in the customer's currency. Which of two currencies is meant is never guessed.
fn amount_for(order: &Value, fields: &Value) -> Result<Money, Failure> {
    let [name, paid_in, own] = ["name", "presentmentCurrencyCode", "currencyCode"].map(|it| text_of(&order[it]));
    let typed = &fields["amount"];
    let is_the_stores = match fields["currency"].as_str() {
        _ if paid_in == own => false,
        Some(whose) => whose == "store",
        None if money::may_be_in(typed, &own) != money::may_be_in(typed, &paid_in) => money::may_be_in(typed, &own),
        None => {
            return refuse(format!(
                "Order {name} is in {paid_in}, and the store's currency is {own}. Choose which is meant under \
                 “Currency of the amount”."
            ));
        }
    };
    let mut sum = Money::of(typed, "Amount", if is_the_stores { &own } else { &paid_in })?;
    if is_the_stores {
        let total = &order["totalPriceSet"];
        let (ours, theirs) = (money::stated(&total["shopMoney"])?, money::presented(total)?);
        let Some(converted) = sum.amount.checked_mul(theirs).and_then(|it| it.checked_div(ours)) else {
            return refuse(format!("The total of order {name} gives no rate from {own} to {paid_in}."));
        };
        sum = Money::new(converted.round_dp(currency::decimal_places(&paid_in) as u32), &paid_in);
    }
    sum.more_than_nothing("Amount")
}

fn has_failed(transaction: &Value) -> bool {
    FAILED.iter().any(|status| transaction["status"] == *status)
}

fn is_payment(transaction: &Value) -> bool {
    transaction["kind"] == "SALE" || transaction["kind"] == "CAPTURE"
}

fn total<'a>(transactions: impl IntoIterator<Item = &'a Value>) -> Result<Decimal, Failure> {
    transactions.into_iter().map(|it| money::presented(&it["amountSet"])).sum()
}

/// Takes an amount from these transactions in turn, from each no more than it has.
fn spread<'a>(mut amount: Decimal, sources: &[Share<'a>]) -> Vec<Share<'a>> {
    let take = |&(source, most): &Share<'a>| {
        let part = amount.min(most).max(Decimal::ZERO);
        amount -= part;
        (!part.is_zero()).then_some((source, part))
    };
    sources.iter().filter_map(take).collect()
}
