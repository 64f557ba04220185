//! The scopes that Shopify documents for its common topics, queries and mutations. `cargo xtask conformance` compares
//! them with its schema.

pub use crate::data::Table;
pub(crate) use crate::data::find;

const READ_SHIPMENTS: &[&str] = &[
    "read_merchant_managed_fulfillment_orders",
    "read_third_party_fulfillment_orders",
    "read_assigned_fulfillment_orders",
];
pub(super) const WRITE_SHIPMENTS: &[&str] =
    &["write_merchant_managed_fulfillment_orders", "write_third_party_fulfillment_orders"];

/// By the part before the slash or the dot.
pub const TOPICS: Table = &[
    (&["app", "shop", "bulk_operations", "domains"], &[]),
    (&["orders", "order_transactions", "refunds", "carts", "checkouts"], &["read_orders"]),
    (&["draft_orders"], &["read_draft_orders"]),
    (&["customers", "customer"], &["read_customers"]),
    (&["products", "collections", "variants"], &["read_products"]),
    (&["inventory_items"], &["read_inventory", "read_products"]),
    (&["inventory_levels"], &["read_inventory"]),
    (&["locations"], &["read_locations"]),
    (&["fulfillments", "fulfillment_events"], &["read_fulfillments"]),
    (&["fulfillment_orders", "fulfillment_holds"], READ_SHIPMENTS),
    (&["returns"], &["read_returns"]),
    (&["discounts"], &["read_discounts"]),
    (&["metaobjects"], &["read_metaobjects"]),
    (&["payment_schedules"], &["read_payment_terms"]),
];

/// Topics that differ from the others of their kind.
pub const SINGLE_TOPICS: Table =
    &[(&["customers/merge"], &["read_customer_merge"]), (&["customers/data_request", "customers/redact"], &[])];

pub const QUERIES: Table = &[
    (&["shop", "currentAppInstallation", "job"], &[]),
    (&["order", "orders", "ordersCount", "orderByIdentifier", "orderPaymentStatus", "refund"], &["read_orders"]),
    (&["draftOrder", "draftOrders", "draftOrdersCount"], &["read_draft_orders"]),
    (&["customer", "customers", "customersCount", "customerByIdentifier"], &["read_customers"]),
    (&["product", "products", "productsCount", "productByIdentifier"], &["read_products"]),
    (&["productVariant", "productVariants", "collection", "collections"], &["read_products"]),
    (&["inventoryItem", "inventoryItems"], &["read_inventory", "read_products"]),
    (&["inventoryLevel"], &["read_inventory"]),
    (&["location", "locations"], &["read_locations", "read_inventory"]),
    (&["fulfillmentOrder", "fulfillmentOrders"], READ_SHIPMENTS),
    (&["return"], &["read_returns"]),
    (&["discountNode", "discountNodes", "codeDiscountNodeByCode"], &["read_discounts"]),
    (&["publications"], &["read_publications"]),
    (&["deliveryProfiles"], &["read_shipping"]),
    (&["giftCard", "giftCards"], &["read_gift_cards"]),
    (&["metaobject", "metaobjects", "metaobjectByHandle"], &["read_metaobjects"]),
];

pub const MUTATIONS: Table = &[
    (&["orderUpdate", "orderCancel", "orderClose", "orderOpen", "orderMarkAsPaid"], &["write_orders"]),
    (&["orderCapture", "orderInvoiceSend", "orderRiskAssessmentCreate", "refundCreate"], &["write_orders"]),
    (
        &["orderEditBegin", "orderEditAddVariant", "orderEditAddLineItemDiscount", "orderEditCommit"],
        &["write_order_edits"],
    ),
    (&["draftOrderCreate", "draftOrderUpdate", "draftOrderComplete", "draftOrderDelete"], &["write_draft_orders"]),
    (&["draftOrderInvoiceSend"], &["write_draft_orders"]),
    (&["customerEmailMarketingConsentUpdate", "customerSendAccountInviteEmail"], &["write_customers"]),
    (&["customerCreate", "customerUpdate", "customerDelete"], &["write_customers"]),
    (&["productCreate", "productUpdate", "productSet", "productDelete"], &["write_products"]),
    (&["productVariantsBulkCreate", "productVariantsBulkUpdate"], &["write_products"]),
    (
        &["collectionAddProducts", "collectionRemoveProducts", "collectionUpdate", "collectionReorderProducts"],
        &["write_products"],
    ),
    (&["inventoryAdjustQuantities", "inventorySetQuantities", "inventoryMoveQuantities"], &["write_inventory"]),
    (&["inventoryActivate", "inventoryItemUpdate"], &["write_inventory"]),
    (&["fulfillmentOrderHold", "fulfillmentOrderReleaseHold", "fulfillmentOrderMove"], WRITE_SHIPMENTS),
    (&["fulfillmentCreate", "fulfillmentTrackingInfoUpdate"], WRITE_SHIPMENTS),
    (&["orderCreateMandatePayment"], &["write_payment_mandate"]),
    (&["urlRedirectCreate"], &["write_online_store_navigation"]),
    (&["returnCreate"], &["write_returns"]),
    (&["discountCodeBasicCreate"], &["write_discounts"]),
    (&["giftCardCreate"], &["write_gift_cards"]),
    (&["storeCreditAccountCredit"], &["write_store_credit_account_transactions"]),
    (&["deliveryProfileUpdate"], &["write_shipping"]),
    (&["publishablePublish", "publishableUnpublish"], &["write_publications"]),
    (&["metaobjectCreate", "metaobjectUpdate", "metaobjectUpsert"], &["write_metaobjects"]),
    (&["fileCreate"], &["write_files", "write_themes"]),
];

/// The mutations that need the scope which changes whatever the tag or metafield belongs to.
pub(super) const OF_THE_OWNER: [&str; 4] = ["tagsAdd", "tagsRemove", "metafieldsSet", "metafieldsDelete"];

/// The actions that read through `node`, whose scope goes by what it is asked for.
pub(super) const READ_AS_A_NODE: Table = &[(&["charge_payment_schedule"], &["read_payment_terms"])];

/// An owner is named by its type in an id, or by the topics whose events are about it.
pub(super) const OWNERS: Table = &[
    (&["Order", "orders"], &["write_orders"]),
    (&["DraftOrder", "draft_orders"], &["write_draft_orders"]),
    (&["Customer", "customers"], &["write_customers"]),
    (&["Product", "ProductVariant", "Collection", "products", "collections"], &["write_products"]),
];
