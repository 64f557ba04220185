//! Each action once, in an order in which each finds something to do.

use reprise_practice::{Payment, Sale, Terms};
use serde_json::{Value, json};

use super::{action, on_order};
use crate::shopify::scene::{KETTLE, Scene, WAREHOUSE};

pub struct Case {
    pub step: Value,
    /// The mutation that makes its change.
    pub mutation: &'static str,
    /// What shows the change, and as what.
    pub selection: String,
    pub expected: Value,
}

/// Also gives the shop what they need beside the scene's own order.
pub fn cases(scene: &Scene) -> Vec<Case> {
    let store = &scene.shop.store;
    let cups = || Sale::of(&[("CUP-MOSS", 2)]);
    let open = store.sell(cups().payment(Payment::Authorized)).unwrap()["admin_graphql_api_id"].take();
    let on_terms = store.sell(cups().on_terms(Terms { kind: "NET", saved_cards: 1 })).unwrap();
    let due = store.fall_due(on_terms["name"].as_str().unwrap()).unwrap()["id"].take();
    let draft = store.draft_order(cups()).unwrap()["admin_graphql_api_id"].take();
    let tin = store.add_product("Tin", &[("TIN", "5.00", 9)]).unwrap();
    store.skip(reprise_practice::Ways::default().routing_time);

    let order = |fields: &str| format!("order(id: {}) {{ {fields} }}", scene.order_id());
    let other = |fields: &str| format!("order(id: {open}) {{ {fields} }}");
    let of_draft = |fields: &str| format!("draftOrder(id: {draft}) {{ {fields} }}");
    let buyer = |fields: &str| order(&format!("customer {{ {fields} }}"));
    let of_tin = |fields: &str| format!(r#"product(id: "{tin}") {{ {fields} }}"#);
    let variant = |fields: &str| of_tin(&format!("variants(first: 1) {{ nodes {{ {fields} }} }}"));
    let teaware = r#"collections(first: 1) { nodes { products(first: 1) { nodes { title } } } }"#;
    let stock =
        format!(r#"inventoryItem(id: "{KETTLE}") {{ variants(first: 1) {{ nodes {{ inventoryQuantity }} }} }}"#);
    let points = order(r#"metafield(namespace: "custom", key: "points") { value }"#);
    let (customer, collections) = ("{{ event.customer.id }}", of_tin("collections(first: 9) { nodes { title } }"));
    let discount = r#"codeDiscountNodeByCode(code: "thanks-1038") { codeDiscount { ... on DiscountCodeBasic {
        customerGets { value { ... on DiscountPercentage { percentage } } } } } }"#;
    let case = |step, mutation, selection: String, expected| Case { step, mutation, selection, expected };
    vec![
        case(
            on_order("add_tags", json!({ "tags": "vip, {{ event.name }}" })),
            "tagsAdd",
            order("tags"),
            json!(["#1038", "vip"]),
        ),
        case(on_order("remove_tags", json!({ "tags": ["vip"] })), "tagsRemove", order("tags"), json!(["#1038"])),
        case(
            on_order("set_order_note", json!({ "note": "a \"b\" }" })),
            "orderUpdate",
            order("note"),
            json!("a \"b\" }"),
        ),
        case(on_order("set_order_note", json!({ "note": "c" })), "orderUpdate", order("note"), json!("a \"b\" }\nc")),
        case(
            on_order("set_order_note", json!({ "note": "d", "mode": "replace" })),
            "orderUpdate",
            order("note"),
            json!("d"),
        ),
        case(
            action("set_customer_note", json!({ "id": customer, "note": "Kind" })),
            "customerUpdate",
            buyer("note"),
            json!("Kind"),
        ),
        case(
            on_order("set_metafield", json!({ "key": "points", "value": "{{ event.id }}", "type": "number_integer" })),
            "metafieldsSet",
            points.clone(),
            json!(scene.event["id"].to_string()),
        ),
        case(on_order("delete_metafield", json!({ "key": "points" })), "metafieldsDelete", points, Value::Null),
        case(on_order("update_order", json!({ "po_number": "PO-7" })), "orderUpdate", order("poNumber"), json!("PO-7")),
        case(
            on_order("set_order_attribute", json!({ "key": "Gift", "value": "Yes" })),
            "orderUpdate",
            order("customAttributes { key value }"),
            json!(["Gift", "Yes"]),
        ),
        case(
            on_order("set_shipping_address", json!({ "address1": "2 Leaf Road" })),
            "orderUpdate",
            order("shippingAddress { address1 city }"),
            json!(["2 Leaf Road", "Portland"]),
        ),
        case(
            on_order("send_order_invoice", json!({ "subject": "Your tea" })),
            "orderInvoiceSend",
            order("email"),
            json!("customer1038@example.com"),
        ),
        case(
            action("mark_order_paid", json!({ "id": "{{ event.id }}" })),
            "orderMarkAsPaid",
            order("fullyPaid"),
            json!(true),
        ),
        case(on_order("close_order", json!({})), "orderClose", order("closed"), json!(true)),
        case(on_order("reopen_order", json!({})), "orderOpen", order("closed"), json!(false)),
        case(
            on_order("cancel_order", json!({ "refund": "yes" })),
            "orderCancel",
            order("displayFinancialStatus"),
            json!("REFUNDED"),
        ),
        case(
            action("hold_fulfillment", json!({ "id": open })),
            "fulfillmentOrderHold",
            other("displayFulfillmentStatus"),
            json!("ON_HOLD"),
        ),
        case(
            action("release_fulfillment", json!({ "id": open })),
            "fulfillmentOrderReleaseHold",
            other("displayFulfillmentStatus"),
            json!("UNFULFILLED"),
        ),
        case(
            action("capture_payment", json!({ "id": open })),
            "orderCapture",
            other("displayFinancialStatus"),
            json!("PAID"),
        ),
        case(
            action("charge_payment_schedule", json!({ "id": due })),
            "orderCreateMandatePayment",
            format!("order(id: {}) {{ transactions {{ status }} }}", on_terms["admin_graphql_api_id"]),
            json!("SUCCESS"),
        ),
        case(
            action("fulfill_order", json!({ "id": open })),
            "fulfillmentCreate",
            other("displayFulfillmentStatus"),
            json!("FULFILLED"),
        ),
        case(
            action("add_tracking", json!({ "id": open, "tracking_number": "1Z1", "carrier": "UPS" })),
            "fulfillmentTrackingInfoUpdate",
            other("fulfillments { trackingInfo { company number } }"),
            json!(["UPS", "1Z1"]),
        ),
        case(
            action("add_order_item", json!({ "id": open, "sku": "TIN", "price": "free" })),
            "orderEditCommit",
            other("subtotalLineItemsQuantity displayFinancialStatus"),
            json!([3, "PAID"]),
        ),
        case(
            action("refund_order", json!({ "id": open, "what": "amount", "amount": "10,50" })),
            "refundCreate",
            other("totalRefundedSet { shopMoney { amount } }"),
            json!("10.50"),
        ),
        case(
            action("send_draft_order_invoice", json!({ "id": draft })),
            "draftOrderInvoiceSend",
            of_draft("status"),
            json!("INVOICE_SENT"),
        ),
        case(
            action("complete_draft_order", json!({ "id": draft })),
            "draftOrderComplete",
            of_draft("order { totalPriceSet { shopMoney { amount } } }"),
            json!("36.00"),
        ),
        case(
            action("update_customer", json!({ "id": customer, "tax_exempt": "yes", "phone": "+15035550100" })),
            "customerUpdate",
            buyer("taxExempt defaultPhoneNumber { phoneNumber }"),
            json!([true, "+15035550100"]),
        ),
        case(
            action("set_email_marketing", json!({ "id": customer, "subscribed": true })),
            "customerEmailMarketingConsentUpdate",
            buyer("defaultEmailAddress { marketingState }"),
            json!("SUBSCRIBED"),
        ),
        case(
            action("invite_customer", json!({ "id": customer })),
            "customerSendAccountInviteEmail",
            buyer("state"),
            json!("INVITED"),
        ),
        case(
            action(
                "create_discount_code",
                json!({ "code": "THANKS-{{ event.order_number }}", "percent": "12,5 %", "days": 30 }),
            ),
            "discountCodeBasicCreate",
            discount.to_owned(),
            json!(0.125),
        ),
        case(
            action("create_gift_card", json!({ "amount": "$1,250.00", "customer": customer })),
            "giftCardCreate",
            "giftCards(first: 9) { nodes { balance { amount } customer { lastName } } }".to_owned(),
            json!(["1250.00", "1038"]),
        ),
        case(
            action("give_store_credit", json!({ "id": customer, "amount": 7.5 })),
            "storeCreditAccountCredit",
            buyer("storeCreditAccounts(first: 9) { nodes { balance { amount } } }"),
            json!("7.50"),
        ),
        case(
            action("adjust_inventory", json!({ "item": "KETTLE-1L", "change": "-3" })),
            "inventoryAdjustQuantities",
            stock.clone(),
            json!(12),
        ),
        case(
            action("set_inventory", json!({ "item": KETTLE, "quantity": 40, "location": WAREHOUSE })),
            "inventorySetQuantities",
            stock,
            json!(40),
        ),
        case(
            action("unpublish_product", json!({ "id": tin })),
            "publishableUnpublish",
            of_tin("onlineStoreUrl"),
            Value::Null,
        ),
        case(
            action("publish_product", json!({ "id": tin })),
            "publishablePublish",
            of_tin("onlineStoreUrl"),
            json!("https://practice-shop.myshopify.com/products/tin"),
        ),
        case(
            action("update_product", json!({ "id": tin, "description": "<p>Airtight</p>", "vendor": "" })),
            "productUpdate",
            of_tin("description vendor"),
            json!(["Airtight", "Practice Tea Shop"]),
        ),
        case(
            action("update_variant", json!({ "sku": "TIN", "price": "4,5", "continue_selling": true })),
            "productVariantsBulkUpdate",
            variant("price inventoryPolicy"),
            json!(["4.50", "CONTINUE"]),
        ),
        case(
            action("set_delivery_profile", json!({ "sku": "TIN", "profile": "fragile" })),
            "deliveryProfileUpdate",
            variant("deliveryProfile { name }"),
            json!("Fragile"),
        ),
        case(
            action("add_to_collection", json!({ "id": tin, "collection": "Teaware" })),
            "productUpdate",
            collections.clone(),
            json!("Teaware"),
        ),
        case(
            action("reorder_collection", json!({ "collection": "teaware", "products": [tin] })),
            "collectionReorderProducts",
            teaware.to_owned(),
            json!("Tin"),
        ),
        case(
            action("remove_from_collection", json!({ "id": tin, "collection": "Teaware" })),
            "productUpdate",
            collections,
            json!([]),
        ),
        case(
            action("set_product_status", json!({ "id": tin, "status": "draft" })),
            "productUpdate",
            of_tin("status"),
            json!("DRAFT"),
        ),
        case(action("delete_product", json!({ "id": tin })), "productDelete", of_tin("id"), Value::Null),
    ]
}
