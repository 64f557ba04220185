//! What each mutation does to the records. One that is refused changes nothing.

mod business;
mod cancellations;
mod collections;
mod customers;
mod drafts;
mod edits;
mod inventory;
mod metafields;
mod orders;
mod payments;
mod products;
mod refunds;
mod rewards;
mod shipments;
mod subscriptions;
mod tags;

use super::Admin;
use super::bodies::plain_id;
use super::records::{Outcome, Records, given, items, refuse};
use crate::prelude::*;

const MAY_BE_BLANK: [&str; 9] =
    ["note", "email", "phone", "poNumber", "firstName", "lastName", "barcode", "compareAtPrice", "templateSuffix"];

impl Admin {
    pub(super) fn mutate(&mut self, name: &str, arguments: &Value, key: Option<String>) -> Result<Value, String> {
        if (name.starts_with("inventory") || name == "refundCreate") && key.is_none() {
            return Err("The @idempotent directive is required for this mutation.".to_owned());
        }
        let key = key.map(|key| format!("{name} {key}"));
        let outcome = match key.as_ref().and_then(|key| self.keys.get(key)) {
            Some((first, payload)) if first == arguments && items(&payload["userErrors"]).is_empty() => {
                return Ok(payload.clone());
            }
            Some((first, _)) if first == arguments => refuse(
                "input",
                "A previous request with this idempotency key failed.",
                Some("IDEMPOTENCY_PREVIOUS_ATTEMPT_FAILED"),
            ),
            Some(_) => refuse(
                "input",
                "The same idempotency key cannot be used with different operation parameters.",
                Some("IDEMPOTENCY_KEY_PARAMETER_MISMATCH"),
            ),
            None => self.records.apply(name, arguments),
        };
        self.tally.changes += u32::from(outcome.is_ok());
        let errors = Value::from_iter(outcome.as_ref().err().cloned());
        let mut payload = outcome.unwrap_or_default();
        payload["orderCancelUserErrors"] = errors.clone();
        payload["userErrors"] = errors;
        if let Some(key) = key {
            self.keys.entry(key).or_insert_with(|| (arguments.clone(), payload.clone()));
        }
        Ok(payload)
    }
}

impl Records {
    fn apply(&mut self, name: &str, arguments: &Value) -> Outcome {
        let (id, input) = (&arguments["id"], &arguments["input"]);
        match name {
            "tagsAdd" | "tagsRemove" => self.change_tags(id, given(&arguments["tags"]), name == "tagsAdd"),
            "metafieldsSet" => self.set_metafields(given(&arguments["metafields"])),
            "metafieldsDelete" => self.delete_metafields(given(&arguments["metafields"])),

            "orderCreate" => self.make_order(&arguments["order"]),
            "orderUpdate" => self.update_order(input),
            "orderClose" | "orderOpen" => self.close(&input["id"], name == "orderClose"),
            "orderCancel" => self.accept_cancellation(arguments),
            "orderDelete" => self.delete("Order", &arguments["orderId"], "orders/delete"),
            "orderMarkAsPaid" => self.mark_as_paid(&input["id"]),
            "orderCapture" => self.capture(input),
            "orderCreateMandatePayment" => self.accept_charge(arguments),
            "refundCreate" => self.refund(input),
            "orderInvoiceSend" => self.send_invoice("Order", id, &arguments["email"]),
            "orderEditBegin" => self.begin_edit(id),
            "orderEditAddVariant" => self.stage_variant(id, arguments),
            "orderEditAddLineItemDiscount" => self.stage_discount(id, arguments),
            "orderEditCommit" => self.commit_edit(id, arguments["notifyCustomer"] == true),
            "draftOrderInvoiceSend" => self.send_draft_invoice(id, &arguments["email"]),
            "draftOrderComplete" => self.complete_draft(id),

            "fulfillmentOrderHold" => self.hold(id, &arguments["fulfillmentHold"]),
            "fulfillmentOrderReleaseHold" => self.release(id, &arguments["holdIds"]),
            "fulfillmentCreate" => self.fulfill(&arguments["fulfillment"]),
            "fulfillmentTrackingInfoUpdate" => self.track(&arguments["fulfillmentId"], arguments),

            "customerCreate" => self.make_customer(input),
            "customerUpdate" => self.update_customer(input),
            "customerDelete" => self.delete_customer(&input["id"]),
            "customerEmailMarketingConsentUpdate" => {
                self.record_consent(&input["customerId"], &input["emailMarketingConsent"])
            }
            "customerSendAccountInviteEmail" => self.invite(&arguments["customerId"]),
            "discountCodeBasicCreate" => self.make_discount(&arguments["basicCodeDiscount"]),
            "giftCardCreate" => self.make_gift_card(input),
            "storeCreditAccountCredit" => self.give_credit(id, &arguments["creditInput"]),

            "productSet" => self.make_product(input),
            "productUpdate" => self.update_product(&arguments["product"]),
            "productVariantsBulkUpdate" => self.update_variants(&arguments["productId"], given(&arguments["variants"])),
            "productDelete" => self.delete_product(&input["id"]),
            "publishablePublish" | "publishableUnpublish" => {
                self.publish(id, given(input), name == "publishablePublish")
            }
            "collectionReorderProducts" => self.accept_moves(id, given(&arguments["moves"])),
            "deliveryProfileUpdate" => self.change_profile(id, &arguments["profile"]),
            "inventoryAdjustQuantities" => self.change_stock(input, given(&input["changes"])),
            "inventorySetQuantities" => self.change_stock(input, given(&input["quantities"])),

            "webhookSubscriptionCreate" => self.subscribe(&arguments["topic"], &arguments["webhookSubscription"]),
            "webhookSubscriptionUpdate" => self.resubscribe(id, &arguments["webhookSubscription"]),
            "webhookSubscriptionDelete" => self.unsubscribe(id),
            "metaobjectDefinitionCreate" => {
                self.add("MetaobjectDefinition", json!({ "type": arguments["definition"]["type"] }));
                Ok(json!({}))
            }
            _ => refuse("input", "The practice shop cannot do this.", None),
        }
    }

    /// Gives a record the fields of `input`. A null clears one that may be blank, and leaves any other alone.
    fn update(&mut self, resource: &str, input: &Value) -> Outcome {
        let id = &input["id"];
        self.find(resource, id)?;
        for (field, value) in input.as_object().into_iter().flatten() {
            match field.as_str() {
                _ if value.is_null() && !MAY_BE_BLANK.contains(&field.as_str()) => {}
                "tags" => self.retag(id, given(value).to_vec()),
                _ => self.set(id, field, value.clone()),
            }
        }
        self.touch(id);
        Ok(json!({ resource.to_lowercase(): id }))
    }

    fn delete(&mut self, resource: &str, id: &Value, topic: &'static str) -> Outcome {
        self.find(resource, id)?;
        self.remove(id);
        self.tell(topic, |_| json!({ "id": plain_id(id) }));
        Ok(json!({ format!("deleted{resource}Id"): id }))
    }
}

fn check_contact(input: &Value) -> Outcome<()> {
    let is_email =
        |email: &str| email.split_once('@').is_some_and(|(_, host)| host.contains('.')) && !email.contains(' ');
    let is_phone = |phone: &str| (7..=15).contains(&phone.matches(|it: char| it.is_ascii_digit()).count());
    match (input["email"].as_str().is_none_or(is_email), input["phone"].as_str().is_none_or(is_phone)) {
        (false, _) => refuse("email", "Email is invalid", None),
        (_, false) => refuse("phone", "Phone is invalid", None),
        _ => Ok(()),
    }
}

/// "Sencha, 100 g" becomes "sencha-100-g".
fn handle_of(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// The first with the fields of the second.
fn over(mut usual: Value, own: &Value) -> Value {
    for (name, value) in own.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        usual[name] = value.clone();
    }
    usual
}
