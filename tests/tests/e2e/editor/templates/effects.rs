//! Each template is started by what its trigger waits for, beside something that it should leave alone.

use chrono::{Datelike, TimeDelta};
use reprise_practice::{OrderChange, Payment, Risk, Sale, Store};
use reprise_shopify::feeds::in_graphql;

use reprise_tests::services::Klaviyo;

use super::*;

const ANN: &str = "ann@example.com";
const TO: &str = "me@shop.test";
const SHOP: &str = r#"{
  orders(first: 9) { nodes { name tags note closed cancelReason displayFinancialStatus displayFulfillmentStatus
    totalRefundedSet { shopMoney { amount } } lineItems(first: 9) { nodes { sku } } } }
  customers(first: 9) { nodes { name: email tags points: metafield(key: "custom.points") { value }
    storeCreditAccounts(first: 1) { nodes { balance { amount } } } } }
  products(first: 9, query: "status:active,draft,archived") { nodes { name: title tags status description shown: onlineStoreUrl } }
  productVariants(first: 1, query: "sku:POT-IRON") { nodes { name: sku deliveryProfile { name } } }
  collections(first: 9, query: "title:Sale") { nodes { name: title products(first: 9) { nodes { title } } } }
}"#;

pub(super) fn cup() -> Sale {
    Sale::of(&[("CUP-MOSS", 1)]).to("bo@example.com")
}

pub(super) fn kettles(count: u32) -> Sale {
    Sale::of(&[("KETTLE-1L", count)]).to(ANN)
}

/// The plain values within it.
fn said(value: &Value) -> String {
    let all = |parts: Vec<&Value>| parts.into_iter().map(said).collect::<Vec<_>>().join(" ").trim().to_owned();
    match value {
        Value::Array(parts) => all(parts.iter().collect()),
        Value::Object(parts) => all(parts.values().collect()),
        plain => reprise_template::text_of(plain),
    }
}

impl Tried {
    pub(super) fn shop(&self) -> &Store {
        self.practice.store()
    }

    /// Publishes it, and waits until the shop would tell of what it waits for.
    async fn switch_on(&self, template: &str, mut answers: Value) {
        let questions = library::templates().into_iter().find(|it| it.id == template).unwrap().questions;
        if questions.iter().any(|question| question.name == "to") {
            answers["to"] = TO.into();
        }
        self.publish(template, Some(answers)).await;
        let listeners = reprise_workflow::read(template_file(template).as_bytes()).unwrap().workflow.listeners();
        let is_subscribed = || {
            let topics = self.shop().ask("{ webhookSubscriptions(first: 50) { nodes { topic } } }").to_string();
            listeners.iter().all(|listener| topics.contains(&in_graphql(&listener.topic)))
        };
        until("the subscriptions", async || is_subscribed().then_some(())).await;
    }

    /// Their names.
    pub(super) fn sell<const N: usize>(&self, sales: [Sale; N]) -> [String; N] {
        sales.map(|sale| said(&self.shop().sell(sale).unwrap()["name"]))
    }

    /// Someone in the shop makes this change to the first record that a search finds, whose id stands for `ID`.
    pub(super) fn change(&self, list: &str, search: &str, mutation: &str) {
        let found = self.shop().ask(&format!("{{ {list}(first: 1, query: {}) {{ nodes {{ id }} }} }}", json!(search)));
        let mutation = mutation.replace("ID", &found["data"][list]["nodes"][0]["id"].to_string());
        let answer = self.shop().ask(&format!("mutation {{ it: {mutation} {{ userErrors {{ message }} }} }}"));
        assert_eq!(answer["data"]["it"]["userErrors"], json!([]), "{answer}");
    }

    pub(super) fn tag(&self, list: &str, search: &str, tag: &str) {
        self.change(list, search, &format!(r#"tagsAdd(id: ID, tags: ["{tag}"])"#));
    }

    /// Sets the clock to 12:30 on a Tuesday, when no template's schedule is near and no day is about to end.
    fn choose_a_quiet_hour(&self) {
        let now = self.rig.clock.now();
        let tuesday = now.date_naive().iter_days().skip(1).find(|day| day.weekday() == chrono::Weekday::Tue).unwrap();
        let length = tuesday.and_hms_opt(12, 30, 0).unwrap().and_utc() - now;
        self.shop().skip(length);
        self.rig.clock.skip(length.to_std().unwrap());
    }

    /// As its schedule would.
    async fn start_it(&self) {
        self.rig.begin(json!({})).await;
    }

    /// Waits until it has so many runs, and each has ended or is in a Wait.
    async fn rests_with(&self, runs: usize, wanted: fn(&RunStatus) -> bool) -> Vec<reprise_model::Run> {
        let resting = async || {
            let all = self.rig.runs().await;
            (all.len() >= runs && all.iter().all(|run| run.status.is_finished() || wanted(&run.status))).then_some(all)
        };
        until(&format!("{runs} runs to rest"), resting).await
    }

    async fn waits_with(&self, runs: usize) {
        self.rests_with(runs, |status| *status == RunStatus::Waiting).await;
    }

    /// Lets its runs end. Returns "name: value" for each record that has this field, or each of the emails or CRM records.
    pub(super) async fn after(&self, runs: usize, field: &str) -> Vec<String> {
        if self.rests_with(runs, |status| *status == RunStatus::Waiting).await.iter().any(|it| !it.status.is_finished())
        {
            self.shop().skip(TimeDelta::minutes(1));
            self.rig.clock.skip(Duration::from_secs(15 * 86_400));
        }
        let ended = self.rests_with(runs, |_| false).await;
        assert!(ended.len() == runs && ended.iter().all(|run| run.status == RunStatus::Succeeded), "{ended:#?}");
        let (state, shop) = (self.practice.state(), self.shop().ask(SHOP));
        let mut lines: Vec<_> = match field {
            "mail" => state.mails.iter().map(|it| format!("{}: {}", it.to.join(" "), it.subject)).collect(),
            "attached" => state.mails.into_iter().flat_map(|mail| mail.attachments).collect(),
            // The first cell of each row below the table's head.
            "table" => {
                let rows = state.mails[0].text.lines().skip_while(|line| !line.is_empty()).skip(2);
                return rows.filter_map(|row| row.split("  ").next().map(str::to_owned)).collect();
            }
            "shop's mail" => self.shop().emails().iter().map(|it| format!("{}: {}", it.to, it.about)).collect(),
            "chat" => state.messages.into_iter().map(|it| format!("{}: {}", it.channel, it.text)).collect(),
            "sheet" => state.sheet[1..].iter().map(|row| row[..4].join(" ")).collect(),
            "services" => {
                let Services { klaviyo, discord, twilio, .. } = self.services.as_ref().unwrap();
                let account = klaviyo.account();
                let events = account.events.iter().map(|it| said(&json!([it["profile"], it["value"]])));
                let members = account.profiles.iter().take(account.members.len()).map(said);
                let texts = twilio.messages().iter().map(|it| said(&json!([it["to"], it["body"]]))).collect::<Vec<_>>();
                events
                    .chain(members)
                    .chain(discord.messages().iter().map(|it| said(&it["content"])))
                    .chain(texts)
                    .collect()
            }
            "crm" => state.crm_records.into_iter().map(|record| record.title).collect(),
            _ => {
                let lists = shop["data"].as_object().unwrap_or_else(|| panic!("{shop}")).values();
                let records = lists.flat_map(|list| list["nodes"].as_array().unwrap());
                let having = records.filter(|record| !said(&record[field]).is_empty());
                having.map(|record| format!("{}: {}", said(&record["name"]), said(&record[field]))).collect()
            }
        };
        lines.sort();
        lines
    }
}

/// Each case is a template's id, what the shop has before, the answers, what then happens, the number of runs that this
/// starts, the field that shows the effect, and its lines. The shop's first orders are #9001 and #9002.
macro_rules! cases {
    ($($test:ident: $id:literal, |$it:ident| $before:block, $answers:tt, $happens:block, $runs:literal, $field:literal => $lines:expr;)*) => {
        const TESTED: &[&str] = &[$($id),*];
        $(#[tokio::test]
        async fn $test() {
            let mut $it = Tried::open().await;
            if $field == "services" {
                $it.connect_services().await;
            }
            // Or their sweep, which the clock's jump sets off, may find the orders that come before.
            $it.switch_the_examples_off().await;
            $it.choose_a_quiet_hour();
            let _ = $before;
            $it.switch_on($id, json!($answers)).await;
            let _ = $happens;
            assert_eq!($it.after($runs, $field).await, $lines);
        })*
    };
}

#[test]
fn every_template_has_its_case() {
    assert_eq!(library::templates().into_iter().map(|it| it.id).collect::<Vec<_>>(), TESTED);
    assert!(TESTED.len() >= 40);
}

const THE_KETTLE: &str = "title:Gooseneck";

cases! {
    big_orders: "tag-big-orders", |it| {}, { "amount": "100", "tag": "big" }, { it.sell([cup(), kettles(2)]) },
        2, "tags" => ["#9002: big"];
    very_large_orders: "hold-for-review", |it| {}, {}, { it.sell([cup(), kettles(5)]); it.shop().skip(TimeDelta::seconds(5)) },
        2, "displayFulfillmentStatus" => ["#9001: UNFULFILLED", "#9002: ON_HOLD"];
    risky_orders: "hold-risky-orders", |it| { it.sell([cup(), cup().risk(Risk::Pending)]); it.shop().skip(TimeDelta::seconds(5)) }, {},
        { it.shop().assess("#9002", Risk::High).unwrap() },
        1, "displayFulfillmentStatus" => ["#9001: UNFULFILLED", "#9002: ON_HOLD"];
    released_orders: "release-on-tag", |it| {
        let hold = json!([{ "id": "hold", "kind": "action", "action": "hold_fulfillment", "fields": { "id": "{{ event.id }}" } }]);
        it.rig.publish_as("hold", hold, json!({ "trigger": { "kind": "manual" } })).await;
        for order in it.shop().sell_many([cup(), cup()].map(|sale| sale.aged(TimeDelta::hours(1)))).unwrap() {
            it.rig.client.start_run("hold", &Rig::event(json!({ "id": order }))).await.unwrap();
        }
        it.waits_with(2).await
    }, {}, { it.tag("orders", "name:9001", "other"); it.tag("orders", "name:9002", "Approved") },
        3, "displayFulfillmentStatus" => ["#9001: ON_HOLD", "#9002: UNFULFILLED"];
    canceled_orders: "tag-canceled-orders", |it| { it.sell([cup(), cup()]) }, {},
        { it.shop().change_order("#9002", OrderChange::Cancel).unwrap() },
        1, "tags" => ["#9002: canceled"];
    campaigns: "tag-by-campaign", |it| {}, {}, { it.sell([cup(), cup().after_campaign("Spring,approved")]) },
        2, "tags" => ["#9002: utm-spring-approved"];
    discount_codes: "tag-by-discount-code", |it| {}, { "codes": "a, tea10" }, { it.sell([cup().with_code("TEA"), cup().with_code("TEA10")]) },
        2, "tags" => ["#9002: promotion"];
    pickups: "tag-pickup-orders", |it| {}, {}, { it.sell([cup(), cup().picked_up()]) },
        2, "tags" => ["#9002: pickup"];
    backorders: "tag-backorders", |it| {}, {}, { it.sell([Sale::of(&[("WINTER-250", 1), ("POT-IRON", 6)]), kettles(15)]) },
        2, "tags" => ["#9002: backorder"];
    international_orders: "tag-international-orders", |it| {}, { "countries": "de, at" }, { it.sell([cup().to_nobody(), cup()]) },
        2, "tags" => ["#9002: international"];
    customer_notes: "copy-customer-note", |it| {
        it.sell([kettles(1)]);
        it.change("customers", "email:ann@example.com", r#"customerUpdate(input: { id: ID, note: "Ring twice" })"#)
    }, {}, { it.sell([cup(), kettles(1)]) },
        2, "note" => ["#9003: Ring twice"];
    gifts: "add-a-gift", |it| {}, { "sku": "SENCHA-100" }, { it.sell([cup(), kettles(2)]) },
        2, "lineItems" => ["#9001: CUP-MOSS", "#9002: KETTLE-1L SENCHA-100"];
    orders_without_packing: "fulfill-by-product-type", |it| {}, { "type": "tea" }, {
        it.sell([Sale::of(&[("SENCHA-100", 1), ("CUP-MOSS", 1)]), Sale::of(&[("SENCHA-100", 1)])]);
        it.shop().skip(TimeDelta::seconds(5))
    }, 2, "displayFulfillmentStatus" => ["#9001: UNFULFILLED", "#9002: FULFILLED"];
    finished_orders: "archive-finished-orders", |it| { it.sell([cup().payment(Payment::Pending), cup()]) }, {},
        { ["#9001", "#9002"].map(|order| it.shop().fulfill(order, &[], None).unwrap()) },
        2, "closed" => ["#9001: false", "#9002: true"];
    watched_products: "email-when-bought", |it| {}, { "skus": "POT-IRON, kettle-1l" }, { it.sell([cup(), kettles(1)]) },
        2, "mail" => ["me@shop.test: Order #9002 has a product that you watch"];
    packing_lists: "packing-list", |it| {}, {}, { it.sell([cup(), kettles(1)]) },
        2, "attached" => ["9001.csv", "9002.csv"];
    crm: "crm-orders", |it| {}, { "address": "https://crm.example/orders" }, { it.sell([cup(), kettles(1)]) },
        2, "crm" => ["Order #9001", "Order #9002"];

    low_risk_captures: "capture-low-risk", |it| { it.sell([(); 2].map(|()| cup().payment(Payment::Authorized).risk(Risk::Pending))) }, {},
        { [("#9001", Risk::High), ("#9002", Risk::Low)].map(|(order, risk)| it.shop().assess(order, risk).unwrap()) },
        2, "displayFinancialStatus" => ["#9001: AUTHORIZED", "#9002: PAID"];
    shipped_captures: "capture-when-fulfilled", |it| { it.sell([(); 2].map(|()| kettles(2).payment(Payment::Authorized))) }, {},
        { [("#9001", 1), ("#9002", 2)].map(|(order, count)| it.shop().fulfill(order, &[("KETTLE-1L", count)], None).unwrap()) },
        1, "displayFinancialStatus" => ["#9001: AUTHORIZED", "#9002: PAID"];
    reminders: "remind-unpaid", |it| {}, { "delay": 3600 }, {
        it.sell([cup(), kettles(1)].map(|sale| sale.payment(Payment::Pending)));
        it.waits_with(2).await;
        it.change("orders", "name:9001", "orderMarkAsPaid(input: { id: ID })")
    }, 2, "shop's mail" => ["ann@example.com: invoice"];
    unpaid_orders: "cancel-unpaid-orders", |it| {}, {}, {
        it.sell([cup(), kettles(1)].map(|sale| sale.payment(Payment::Pending)));
        it.waits_with(2).await;
        it.change("orders", "name:9001", "orderMarkAsPaid(input: { id: ID })")
    }, 2, "cancelReason" => ["#9002: DECLINED"];
    shipping_refunds: "refund-shipping-on-tag", |it| { it.sell([cup(), cup()]) }, {}, { it.tag("orders", "name:9002", "refund-shipping") },
        1, "displayFinancialStatus" => ["#9001: PAID", "#9002: PARTIALLY_REFUNDED"];
    draft_invoices: "invoice-draft-orders", |it| { [kettles(1), cup()].map(|sale| it.shop().draft_order(sale).unwrap()) }, {},
        { it.tag("draftOrders", "status:open", "ready") },
        1, "shop's mail" => ["ann@example.com: invoice"];
    large_refunds: "email-big-refunds", |it| { it.sell([cup(), kettles(3)]) }, {},
        { it.shop().refund("#9001", &[]).unwrap(); it.shop().refund("#9002", &[("KETTLE-1L", 2)]).unwrap() },
        2, "mail" => ["me@shop.test: 178.00 was refunded on order #9002"];

    vips: "tag-vip", |it| { it.sell([kettles(4)]) }, {}, { it.sell([cup(), cup().to_nobody(), kettles(2)]) },
        3, "tags" => ["ann@example.com: VIP"];
    first_orders: "first-order", |it| { it.sell([cup()]) }, {}, { it.sell([cup(), kettles(1)]) },
        2, "tags" => ["ann@example.com: first-order"];
    repeat_customers: "tag-repeat-customers", |it| { it.sell([kettles(1)]) }, { "count": "2" }, { it.sell([cup(), kettles(1)]) },
        2, "tags" => ["ann@example.com: loyal"];
    purchases: "tag-by-purchase", |it| {}, { "type": "Tea", "tag": "tea" }, { it.sell([cup(), Sale::of(&[("SENCHA-100", 1)]).to(ANN)]) },
        2, "tags" => ["ann@example.com: tea"];
    frequent_refunds: "tag-frequent-refunds", |it| { it.sell([cup(), kettles(1), kettles(1)]) }, {},
        { ["#9001", "#9002", "#9003"].map(|order| it.shop().refund(order, &[]).unwrap()) },
        3, "tags" => ["ann@example.com: many-refunds"];
    lapsed_customers: "tag-lapsed-customers", |it| { it.sell([cup().aged(TimeDelta::days(50)), cup(), kettles(1).aged(TimeDelta::days(70))]) }, {},
        { it.start_it().await },
        1, "tags" => ["ann@example.com: lapsed"];
    thanks: "thank-you", |it| {}, {}, { it.sell([cup().to_nobody(), kettles(1)]) },
        2, "mail" => ["ann@example.com: Thank you for order #9002"];
    points: "loyalty-points", |it| {}, {}, { it.sell([kettles(1)]); it.waits_with(1).await; it.sell([kettles(2), cup().to_nobody()]) },
        3, "points" => ["ann@example.com: 267"];
    discounts: "discount-on-tag", |it| { it.sell([cup(), kettles(1)]) }, { "percent": "15" }, { it.tag("customers", "email:ann@example.com", "send-discount") },
        1, "mail" => ["ann@example.com: 15% off your next order"];
    store_credit: "credit-for-big-orders", |it| {}, { "credit": "7,50" }, { it.sell([cup(), kettles(3)]) },
        2, "storeCreditAccounts" => ["ann@example.com: 7.50"];
    invitations: "invite-on-tag", |it| { it.sell([cup(), kettles(1)]) }, {}, { it.tag("customers", "email:ann@example.com", "wholesale") },
        1, "shop's mail" => ["ann@example.com: invitation"];

    sold_out_products: "hide-sold-out", |it| {}, {}, {
        it.sell([Sale::of(&[("KETTLE-1L", 14), ("POT-IRON", 6)])]);
        assert!(it.after(2, "shown").await.iter().all(|line| !line.contains("kettle") && !line.contains("teapot")));
        it.shop().set_stock("POT-IRON", 2).unwrap();
        assert!(it.after(3, "shown").await.iter().any(|line| line.contains("teapot")))
    }, 3, "tags" => ["Gooseneck kettle: sold-out"];
    sell_outs: "email-sold-out", |it| {}, {}, { it.sell([cup(), kettles(14)]) },
        1, "mail" => ["me@shop.test: Sold out: Gooseneck kettle"];
    low_stock: "low-stock", |it| {}, {}, { it.sell([cup(), kettles(5), kettles(1)]) },
        1, "mail" => ["me@shop.test: Low stock: Gooseneck kettle"];
    prices: "email-price-changes", |it| {}, {}, {
        let variant = it.shop().ask(r#"{ it: productVariants(first: 1, query: "sku:KETTLE") { nodes { id } } }"#);
        let cheaper = format!(r#"{{ id: {}, price: "8.90" }}"#, variant["data"]["it"]["nodes"][0]["id"]);
        it.change("products", THE_KETTLE, &format!("productVariantsBulkUpdate(productId: ID, variants: [{cheaper}])"))
    }, 1, "mail" => ["me@shop.test: Gooseneck kettle went from 89.00 to 8.90"];
    new_products: "tag-new-products", |it| {}, {}, {
        it.shop().add_product("Tin", &[("TIN", "5.00", 1)]).unwrap();
        it.waits_with(1).await;
        it.tag("products", "tag:new", "seen")
    }, 1, "tags" => ["Tin: seen"];
    launches: "publish-on-date", |it| {
        for (title, days) in [("title:Gooseneck", 0), ("title:Cast", 1)] {
            it.change("products", title, &format!(r#"productUpdate(product: {{ id: ID, status: DRAFT, tags: ["{}"] }})"#, it.rig.clock.now().date_naive() + TimeDelta::days(days)));
        }
    }, {}, { it.start_it().await },
        1, "status" => ["Cast iron teapot: DRAFT", "Gooseneck kettle: ACTIVE", "Sencha, 100 g: ACTIVE", "Stoneware cup: ACTIVE", "Winter blend, 250 g: ARCHIVED"];
    collections: "collect-by-tag", |it| { it.shop().add_collection("Sale", &["POT-IRON"]).unwrap(); it.tag("products", "title:Cast", "sale") },
        { "collection": "Sale" }, { it.tag("products", THE_KETTLE, "sale"); it.change("products", "title:Cast", r#"tagsRemove(id: ID, tags: ["sale"])"#) },
        2, "products" => ["Sale: Gooseneck kettle"];
    best_sellers: "tag-best-sellers", |it| { it.sell([cup(), kettles(2), kettles(1), Sale::of(&[("CUP-MOSS", 9)]).aged(TimeDelta::days(8))]) },
        { "count": "3" }, { it.start_it().await },
        1, "tags" => ["Gooseneck kettle: best-seller"];
    sorted_collections: "sort-collection-by-sales", |it| {
        it.shop().add_collection("Sale", &["POT-IRON", "CUP-MOSS", "KETTLE-1L"]).unwrap();
        it.sell([cup(), kettles(2), Sale::of(&[("SENCHA-100", 9)])])
    }, { "collection": "Sale" }, { it.start_it().await },
        1, "products" => ["Sale: Gooseneck kettle Stoneware cup Cast iron teapot"];
    stale_products: "archive-stale-products", |it| { it.sell([kettles(14)]); it.rig.clock.skip(Duration::from_secs(91 * 86_400)) }, {},
        { it.start_it().await },
        1, "status" => ["Cast iron teapot: ACTIVE", "Gooseneck kettle: ARCHIVED", "Sencha, 100 g: ACTIVE", "Stoneware cup: ACTIVE", "Winter blend, 250 g: ARCHIVED"];

    unfulfilled_orders: "unfulfilled-report", |it| {
        it.sell([4, 5, 6, 2].map(|days| cup().aged(TimeDelta::days(days))));
        it.shop().fulfill("#9003", &[], None).unwrap()
    }, {}, { it.start_it().await },
        1, "table" => ["#9002", "#9001"];
    digests: "daily-digest", |it| { it.sell([30, 2].map(|hours| cup().aged(TimeDelta::hours(hours)))) }, {}, {
        let now = it.rig.clock.now();
        it.rig.begin(json!({ "previous_at": now - TimeDelta::days(1), "scheduled_at": now })).await
    }, 1, "table" => ["#9002"];
    waiting_pickups: "pickup-report", |it| { it.sell([cup(), cup().picked_up()]); it.shop().skip(TimeDelta::seconds(5)) }, {}, { it.start_it().await },
        1, "table" => ["#9002"];
    reorders: "low-stock-report", |it| { it.sell([kettles(12)]) }, {}, { it.start_it().await },
        1, "table" => ["KETTLE-1L", "POT-IRON"];
    sales: "sales-report", |it| { it.sell([cup(), cup(), kettles(3)]) }, {}, { it.start_it().await },
        1, "table" => ["Gooseneck kettle", "Stoneware cup"];
    stock_lists: "stock-export", |it| {}, {}, {
        it.start_it().await;
        it.waits_with(1).await;
        let saved = std::fs::read_to_string(it.rig.data().join("files/stock/stock.csv")).unwrap();
        assert!(saved.lines().any(|line| line.starts_with(r#""KETTLE-1L","#) && line.ends_with(r#","14","89.00""#)), "{saved}")
    }, 1, "attached" => ["stock.csv"];

    risk_in_slack: "slack-risky-orders", |it| { it.sell([cup(), cup().risk(Risk::Pending)]); it.shop().skip(TimeDelta::seconds(5)) }, {},
        { it.shop().assess("#9002", Risk::High).unwrap() },
        1, "chat" => ["#orders: Order #9002 is high risk. It is on hold until someone releases it in Shopify."];
    big_orders_in_slack: "slack-big-orders", |it| {}, { "channel": "general" }, { it.sell([cup(), kettles(3)]) },
        2, "chat" => ["#general: Order #9002 comes to 273.50 USD."];
    rows: "orders-to-sheet", |it| {}, { "spreadsheet": it.practice.state().sheet_url }, { it.sell([kettles(3)]) },
        1, "sheet" => ["#9001 ann@example.com 273.5 new"];
    updated_rows: "fulfilled-in-sheet", |it| {
        it.sell([cup(), cup()]);
        let row = json!({ "spreadsheet": it.practice.state().sheet_url, "tab": "Orders", "cells": { "Order": "#9002", "Total": 1 } });
        let add = json!([{ "id": "add", "kind": "service", "connection": "sheets", "action": "add_row", "fields": row }]);
        it.rig.publish_as("add", add, json!({ "trigger": { "kind": "manual" } })).await;
        it.rig.finished(it.rig.client.start_run("add", &Rig::event(json!({}))).await.unwrap().id).await
    }, { "spreadsheet": it.practice.state().sheet_url }, { ["#9001", "#9002"].map(|order| it.shop().fulfill(order, &[], None).unwrap()) },
        3, "sheet" => ["#9002  1 fulfilled"];
    events_in_klaviyo: "klaviyo-big-orders", |it| {}, {}, { it.sell([cup(), kettles(3)]) },
        2, "services" => ["profile ann@example.com 273.5"];
    vips_in_klaviyo: "klaviyo-vip-list", |it| {}, { "amount": "200", "list": Klaviyo::LIST }, { it.sell([cup(), kettles(3)]) },
        2, "services" => ["ann@example.com"];
    orders_in_discord: "discord-new-orders", |it| {}, {}, { it.sell([kettles(3)]) },
        1, "services" => ["New order #9001: 273.50 USD"];
    texts: "text-big-orders", |it| {}, { "from": "+1 555 010 0100", "phone": "+1 555-010-0123" }, { it.sell([cup(), kettles(3)]) },
        2, "services" => ["+15550100123 Order #9002 comes to 273.50 USD."];
    tracking_numbers: "fulfill-from-warehouse", |it| {
        it.sell([cup(), cup()]);
        let send = json!([{ "id": "send", "kind": "http_request", "connection": "warehouse", "method": "POST", "url": "/shipments", "json": { "order": "#9002", "address": "Here" } }]);
        it.rig.publish_as("send", send, json!({ "trigger": { "kind": "manual" } })).await;
        it.rig.finished(it.rig.client.start_run("send", &Rig::event(json!({}))).await.unwrap().id).await
    }, {}, { for _ in 0..2 { it.practice.ship("#9002", &format!("http://{}/hooks/main", it.rig.address)).await.unwrap() } },
        2, "displayFulfillmentStatus" => ["#9001: UNFULFILLED", "#9002: FULFILLED"];
}
