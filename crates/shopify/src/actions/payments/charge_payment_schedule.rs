//! Three things keep a schedule from being charged twice. One that is paid, or has a payment on its way, is not charged.
//! A charge that got no answer waits for a review. And its key comes from the schedule, not from the step, so that
//! Shopify takes the charges of two runs, or of two workflows, for one.

use uuid::Uuid;

use super::has_failed;
use crate::actions::prelude::*;

const READ: &str = "query ReadPaymentSchedule($id: ID!) {
  node(id: $id) {
    ... on PaymentSchedule {
      due
      completedAt
      balanceDue { amount }
      totalBalance { amount currencyCode }
      paymentTerms {
        order {
          id
          name
          cancelledAt
          transactions { kind status manualPaymentGateway }
          paymentCollectionDetails { vaultedPaymentMethods { id } }
        }
      }
    }
  }
}";
const CHARGE: &str = "mutation ChargePaymentSchedule($order: ID!, $schedule: ID!, $mandate: ID!, $key: String!) {
  orderCreateMandatePayment(
    id: $order, paymentScheduleId: $schedule, mandateId: $mandate, idempotencyKey: $key, autoCapture: true
  ) { paymentReferenceId userErrors { field message } }
}";
const READ_STATUS: &str = "query ReadPaymentStatus($order: ID!, $reference: String!) {
  orderPaymentStatus(orderId: $order, paymentReferenceId: $reference) { status errorMessage }
}";

register_action!(Action {
    name: "charge_payment_schedule",
    label: "Charge a payment that is due",
    description: "Takes what is due under an order's payment terms, from the payment method that is saved for it.",
    listed: (Subject::Payments, 3),
    once_only: true,
    form: vec![ActionField {
        suggestion: Some("{{ paymentSchedule.id }}".into()),
        help: "It comes with the Shopify event payment_schedules/due.".into(),
        ..subject("Payment schedule", &["PaymentSchedule"])
    }],
    card: |it| format!("Charge the saved payment method for {}", it.get("id")),
    graphql: [READ, CHARGE, READ_STATUS],
    outputs: ["id", "name", "amount", "currency"],
    sets: &["financial_status", "total_outstanding"],
    plan: |shop, fields, graphql| Box::pin(plan(shop, fields, graphql)),
});

async fn plan(
    shop: &mut Visit<'_>,
    fields: &Value,
    [read, charge, read_status]: [Document; 3],
) -> Result<Plan<[Value; 4]>, Failure> {
    let id = &fields["id"];
    let schedule = shop.record(&read, json!({ "id": id })).await?;
    let (order, code) = (&schedule["paymentTerms"]["order"], &schedule["totalBalance"]["currencyCode"]);
    let owed = Money::new(money::stated(&schedule["totalBalance"])?, &text_of(code));
    let planned = |sum: &Money| Plan::new([id, &order["name"], &sum.spelled(), code]);
    if !schedule["completedAt"].is_null() || money::stated(&schedule["balanceDue"])? <= Decimal::ZERO {
        return Ok(planned(&Money::new(Decimal::ZERO, &text_of(code))));
    }
    let mandate = mandate_to_charge(&schedule, &owed)?;
    // Shopify answers a key that it knows with what came of it then. So a charge after a declined one needs another.
    let declined = entries(&order["transactions"])?.iter().filter(|it| has_failed(it)).count();
    let key = Uuid::new_v5(&Uuid::NAMESPACE_OID, json!([id, mandate, owed.spelled(), declined]).to_string().as_bytes());
    // Without its hyphens it has 32 characters, which is as many as Shopify takes here.
    let variables =
        json!({ "order": order["id"], "schedule": id, "mandate": mandate, "key": key.simple().to_string() });
    let job = Job {
        query: read_status,
        variables: |sent, payload| Some(json!({ "order": sent["order"], "reference": payload["paymentReferenceId"] })),
        outcome,
    };
    let write = Write::new(&charge, &variables, format!("Charge {owed} for {}", text_of(&order["name"])));
    Ok(planned(&owed).then(Write { job: Some(job), ..write }))
}

/// Its id, or why the schedule must not be charged.
fn mandate_to_charge<'a>(schedule: &'a Value, owed: &Money) -> Result<&'a Value, Failure> {
    let order = &schedule["paymentTerms"]["order"];
    let Some(name) = order["name"].as_str() else {
        return refuse("This payment belongs to a draft order, or to an order that this app may not see.");
    };
    // What is awaited by bank transfer or the like is no charge.
    let is_on_its_way = |it: &Value| {
        it["kind"] != "REFUND" && it["status"] != "SUCCESS" && !has_failed(it) && it["manualPaymentGateway"] != true
    };
    let mandates = order["paymentCollectionDetails"]["vaultedPaymentMethods"].as_array().map_or(&[][..], Vec::as_slice);
    refuse(match mandates {
        _ if !order["cancelledAt"].is_null() => format!("Order {name} has been canceled, so it was not charged."),
        _ if schedule["due"] != true => format!("This payment of order {name} is not due yet."),
        _ if owed.amount <= Decimal::ZERO => format!("The payment of order {name} is authorised already. Capture it."),
        _ if entries(&order["transactions"])?.iter().any(is_on_its_way) => {
            format!("Another payment of order {name} is still on its way, so it was not charged.")
        }
        [only] => return Ok(&only["id"]),
        [] => format!("No payment method is saved for order {name}. Send the customer an invoice."),
        _ => format!("Several payment methods are saved for order {name}. Choose one on the order's page in Shopify."),
    })
}

/// A card that is declined is no error to Shopify.
fn outcome(payment: &Value) -> Option<Result<(), Failure>> {
    let said = payment["errorMessage"].as_str().map(words::sentence).unwrap_or_default();
    Some(match payment["status"].as_str()? {
        "INITIATED" | "PROCESSING" => return None,
        "SUCCESS" | "CAPTURED" | "PURCHASED" | "PENDING" => Ok(()),
        "ERROR" | "RETRYABLE" => refuse(format!("The charge did not go through. {said}").trim_end()),
        status => {
            let status = status.to_lowercase().replace('_', " ");
            let message = format!("Shopify gives the charge's status as “{status}”. Look at the order. {said}");
            Err(Failure::permanent(message.trim_end()).after_applying(Extent::Maybe))
        }
    })
}
