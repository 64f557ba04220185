//! Flow's variables in Liquid.

use super::*;

#[tokio::test]
async fn paths_mean_what_they_do_in_flow() {
    let mut moved = Moved::start().await;
    let order = moved.sold(Sale::of(CUPS_AND_TEA).for_company("Tea \"House\""));
    moved.tag_product("CUP-MOSS", "green");
    let customer = &order["customer"]["admin_graphql_api_id"];
    for (owner, value) in [(customer, "gold"), (&order["admin_graphql_api_id"], "rush")] {
        moved.staff(&format!(
            r#"metafieldsSet(metafields: {{ ownerId: {owner}, namespace: "custom", key: "{value}-tier", type: "single_line_text_field", value: "{value}" }})"#
        ));
    }
    let body = r#"{
        "shop": "{{ shop.currencyCode }}", "subtotal": {{ order.subtotalPriceSet.shopMoney.amount }},
        "lines": {{ order.lineItems.id | size }}, "skus": {{ order.lineItems.sku | json }},
        "last": "{{ order.lineItems.product.vendor.last }}", "units": {{ order.lineItems.quantity | sum }},
        "green": {% if order.lineItems.product.tags contains "green" %}true{% else %}false{% endif %},
        "company": "{{ order.purchasingEntity.PurchasingCompany.company.name }}",
        "person": {{ order.purchasingEntity.Customer.id | json }},
        "tiers": "{{ order.tier.value }} {% assign buyer = order.customer %}{{ buyer.tier.value }}",
        "own": "{% for order in order.lineItems %}{{ order.sku }} {% endfor %}{{ order.currencyCode }}",
        "hides": "{% assign store = 'mine' %}{{ store }} {{ shop.currencyCode }} {% raw %}{{ shop.name }}{% endraw %}"
    }"#;
    let export = Export::on_orders()
        .patched("CUSTOMER", "tier", "metafield", json!({ "namespace": "custom", "key": "gold-tier" }))
        .patched("Order", "tier", "metafield", json!(r#"{"namespace":"custom","key":"rush-tier"}"#));
    moved.adopt(export.post("crm", &moved.url(), body)).await;
    let expected = json!({
        "shop": "USD", "subtotal": 52.95, "lines": 2, "skus": ["CUP-MOSS", "SENCHA-100"], "last": "Practice Tea Shop",
        "units": 3, "green": true, "company": "Tea \"House\"", "person": null, "tiers": "rush gold",
        "own": "CUP-MOSS SENCHA-100 USD", "hides": "mine USD {{ shop.name }}",
    });
    assert_eq!(moved.told_of(&order).await, [expected]);
}

#[tokio::test]
async fn an_inner_loop_reads_the_outer_item() {
    let mut moved = Moved::start().await;
    let orders = [CUPS_AND_TEA, KETTLE].map(|lines| moved.sold(Sale::of(lines).tagged("open")));
    let body =
        r#""{{ getOrderDataForeachitem.name }} {% for item in (1..1) %}{{ lineItemsForeachitem.sku }}{% endfor %}""#;
    let sorting = json!({ "sortKey": "TOTAL_PRICE", "order": "DESCENDING" });
    let export = Export::on_orders()
        .then(
            "find",
            "flow::fetch::orders",
            json!({ "query": "tag:open", "sort_by": sorting, "max_root_records": "9" }),
        )
        .each("orders", "getOrderData")
        .each("lines", "getOrderDataForeachitem.lineItems")
        .post("line", &moved.url(), body)
        .from("lines", "after")
        .post("order", &moved.url(), r#""end of {{ getOrderDataForeachitem.name }}""#);
    moved.adopt(export).await;
    let expected = ["#9002 KETTLE-1L", "end of #9002", "#9001 CUP-MOSS", "#9001 SENCHA-100", "end of #9001"];
    assert_eq!(moved.told_of(&orders[0]).await, expected);
}

#[tokio::test]
async fn the_order_is_read_again_after_a_wait() {
    let mut moved = Moved::start().await;
    let is_unpaid = "(order.displayFinancialStatus == 'PENDING')";
    moved
        .adopt(
            Export::on_orders().when("before", is_unpaid).wait("wait", 1).when("after", is_unpaid).tag("tag", "unpaid"),
        )
        .await;
    let [paid, unpaid] = [(); 2].map(|()| moved.sold(Sale::of(KETTLE).payment(reprise_practice::Payment::Pending)));
    let pay = || moved.staff(&format!("orderMarkAsPaid(input: {{ id: {} }})", paid["admin_graphql_api_id"]));
    moved.during_a_wait(&paid, pay).await;
    moved.during_a_wait(&unpaid, || ()).await;
    assert_eq!([moved.tags_of(&paid), moved.tags_of(&unpaid)], [json!([]), json!(["unpaid"])]);
}

#[test]
fn nothing_is_decided_by_records_that_were_found_before_a_wait() {
    let found = Export::on_orders().then("find", "flow::fetch::orders", json!({ "max_root_records": "9" }));
    let is_unpaid = "(getOrderDataForeachitem.unpaid == true)";
    assert_blocked(found.clone().each("each", "getOrderData").wait("wait", 1).when("if", is_unpaid), "before a Wait");
    assert_blocked(found.clone().each("each", "getOrderData").when("if", is_unpaid).wait("wait", 1), "before a Wait");
    assert_blocked(found.clone().wait("wait", 1).each("each", "getOrderData").when("if", is_unpaid), "before a Wait");
    let told = converted(found.wait("wait", 1).tag("tag", "{{ getOrderData.first.name }}")).report;
    assert_eq!(told.needs_a_person, []);
    assert_notes(&told.different, "before a Wait");
}

#[tokio::test]
async fn a_result_is_found_by_its_steps_name_or_else_by_their_order() {
    let mut moved = Moved::start().await;
    let order = moved.sold(Sale::of(KETTLE));
    let giving = |word: &str| {
        let script = format!("export default () => ({{ word: '{word}' }})");
        json!({ "script": script, "output_schema": "type Output { word: String }" })
    };
    let (url, body) = (moved.url(), r#""{{ runCode.word }} {{ runCode1.word }}""#);
    let first = Export::on_orders().then("a", "flow::run_code", giving("a"));
    let named = first.clone().named("Run code (1)").then("b", "flow::run_code", giving("b")).named("Run code");
    assert_eq!(moved.adopt(named.post("crm", &url, body)).await.different.len(), 1, "only that of the POST");
    assert_eq!(moved.told_of(&order).await, ["b a"]);

    let report = moved.adopt(first.clone().then("b", "flow::run_code", giving("b")).post("crm", &url, body)).await;
    assert_notes(&report.different, "told by their order");
    assert_eq!(moved.told_of(&order).await, ["a b"]);

    let last = Export::on_orders().apart().then("b", "flow::run_code", giving("b")).from("start", "output");
    assert_blocked(
        last.then("a", "flow::run_code", giving("a")).to("b").post("crm", &url, body),
        "which of several steps",
    );
    // The first of three is on another branch, so the one that is called runCode1 is the first here.
    let aside = Export::on_orders().then("x", "flow::run_code", giving("x")).from("start", "output");
    let both = aside.then("a", "flow::run_code", giving("a")).then("b", "flow::run_code", giving("b"));
    moved.adopt(both.post("crm", &url, r#""{{ runCode1.word }}""#)).await;
    assert_eq!(moved.told_of(&order).await, ["a"]);

    assert_blocked(first.tag("tag", "{{ runCode.wort }}"), "“wort”, which the code does not give");
}

#[test]
fn a_value_that_would_come_out_blank_needs_a_person() {
    let export =
        Export::on_orders().patched("Order", "odd", "metafield", json!({ "namespace": "a\"] }}", "key": "b" }));
    for (liquid, why) in [
        ("{{ product.title }}", "reads “product”"),
        ("{{ variables.limit }}", "reads “variables”"),
        ("{{ event.id }}", "reads “event”"),
        ("{{ lineItemsForeachitem.sku }}", "reads “lineItemsForeachitem”"),
        ("{{ order.name | blake3 }}", "no filter named \"blake3\""),
        ("{{ order.odd.value }}", "a field with settings"),
        ("{{ order.tags | concat: order.lineItems.sku }}", "Assign it first"),
        ("{% if order.test %}{% assign order = 1 %}{% endif %}{{ order.name }}", "another value"),
    ] {
        assert_blocked(export.clone().tag("tag", liquid), why);
    }
}

#[tokio::test]
async fn a_field_that_the_shop_lacks_needs_a_person() {
    let moved = Moved::start().await;
    let imported = moved.import(Export::on_orders().tag("tag", "{{ order.financialStatus }}"), false).await;
    assert_notes(&imported.report.needs_a_person, "has no “financialStatus”");
    assert_says(&moved.publish_draft(&imported.workflow).await.unwrap_err(), "financialStatus");
}
