//! Conditions, as trees and as text.

use super::export::TAG_PREORDERS;
use super::*;

#[tokio::test]
async fn only_a_companys_order_with_a_preorder_in_any_letter_case_is_tagged() {
    let mut moved = Moved::start().await;
    moved.tag_product("SENCHA-100", "PreOrder");
    moved.tag_product("KETTLE-1L", "preorder-soon");
    assert_eq!(moved.adopt(TAG_PREORDERS).await.different, []);
    for (sale, tags) in [
        (Sale::of(CUPS_AND_TEA).for_company("Tea House"), json!(["Trade pre-order"])),
        (Sale::of(KETTLE).for_company("Tea House"), json!([])),
        (Sale::of(CUPS_AND_TEA), json!([])),
        (Sale::of(CUPS_AND_TEA).to_nobody(), json!([])),
    ] {
        let order = moved.sold(sale);
        moved.told_of(&order).await;
        assert_eq!(moved.tags_of(&order), tags);
    }
}

#[tokio::test]
async fn each_comparison_means_what_it_does_in_flow() {
    let mut moved = Moved::start().await;
    let order = moved.sold(Sale::of(CUPS_AND_TEA).to("ann@example.com").tagged("Gift").tagged("{{ 1 }} it's"));
    let cases = [
        ("(order.email == 'ANN@example.com')", true),
        ("(order.email != 'ANN@example.com')", false),
        ("(order.email include? '@EXAMPLE') && (order.email not_include? 'bob')", true),
        ("(order.email start_with? 'Ann') && (order.email end_with? '.COM')", true),
        ("(order.email not_start_with? 'Ann') || (order.email not_end_with? '.COM')", false),
        ("(order.displayFinancialStatus in? 'pending, paid')", true),
        ("(order.displayFinancialStatus not_in? 'pending,paid')", false),
        ("(order.subtotalPriceSet.shopMoney.amount > 9) && (order.subtotalPriceSet.shopMoney.amount <= 52.95)", true),
        ("(order.subtotalPriceSet.shopMoney.amount >= order.totalPriceSet.shopMoney.amount)", false),
        ("(order.createdAt < '2020-01-01T00:00:00Z')", false),
        ("(order.test == true) && (order.closed == false)", true),
        ("(order.note nil?) && (order.note empty_or_nil?) && (order.name not_nil?)", true),
        ("(order.tags any? |tag| (tag == 'gif'))", false),
        (r"(order.tags any? |tag| (tag == '{{ 1 }} it\'s'))", true),
        ("(order.tags none? |item| (item == 'GIFT'))", false),
        ("(order.lineItems all? |order| (order.quantity >= 1))", true),
        ("(order.lineItems all? |line| ((line.quantity == 2) || (line.sku == 'kettle-1l')))", false),
        ("(order.lineItems any? |line| (line.quantity == 1) && (line.sku == 'cup-moss'))", false),
        ("(order.refunds any? |it| (it.id not_nil?))", false),
        ("(order.refunds all? |it| (it.id nil?)) && (order.refunds none? |it| (it.id nil?))", true),
        ("(order.lineItems.sku any? |sku| (sku == 'sencha-100'))", true),
        ("(order.purchasingEntity.Customer.id not_nil?) && (order.purchasingEntity.PurchasingCompany nil?)", true),
        ("(shop.currencyCode == 'usd')", true),
    ];
    let mut export = Export::on_orders();
    for (number, (condition, _)) in cases.iter().enumerate() {
        let (id, yes, no) = (format!("if{number}"), format!("yes{number}"), format!("no{number}"));
        export = export.from("start", "output").when(&id, *condition).post(&yes, &moved.url(), "true");
        export = export.from(&id, "false").post(&no, &moved.url(), "false");
    }
    moved.adopt(export).await;
    let told = moved.told_of(&order).await;
    assert_eq!(Vec::from_iter(cases.iter().zip(&told).map(|((it, _), told)| (*it, told == true))), cases);
}

#[test]
fn one_that_cannot_be_read_keeps_its_branches_and_has_to_be_filled_in() {
    let deep = format!("{}order.note nil?{}", "(".repeat(100_000), ")".repeat(100_000));
    for (condition, why) in [
        ("(order.note matches? 'a')", "does not know the comparison “matches?”"),
        ("(order.test == true) && (order.test == true) || (order.test == true)", "cannot read its rules from “||"),
        ("(order.note == 'a", "cannot read its rules"),
        ("(order.tags == 'vip')", "compares the list “order.tags” with one value"),
        ("(order.lineItems.sku == 'a')", "compares the list"),
        ("(customer.note nil?)", "reads “customer”, which Reprise does not have here"),
        (r#"{"operation_type":"ArrayExpression","operator":"MOST"}"#, "does not know “MOST”"),
        (&deep, "nested deeper than the limit"),
    ] {
        let export = Export::on_orders().when("if", condition).tag("yes", "a").from("if", "false").tag("no", "b");
        assert_blocked(&export, why);
        let mut file = converted(export).file;
        file["steps"].as_array_mut().unwrap().remove(0);
        let kept = ["then", "else"].map(|side| file["steps"][0][side][0]["fields"]["tags"].clone());
        assert_eq!(kept, ["a", "b"]);
        assert!(reprise_workflow::read(file.to_string().as_bytes()).is_err(), "deleting the note is not enough");
    }
}

#[test]
fn a_long_row_of_terms_is_one_group() {
    let leaf = |value: &str, sort: &str| json!({ "value": value, "comparison_value_type": sort });
    let is = |name: u32| {
        let (left, right) = (leaf("order.name", "EnvironmentValue"), leaf(&name.to_string(), "LiteralValue"));
        json!({ "operation_type": "Comparison", "operator": "==", "lhs": left, "rhs": right })
    };
    let or =
        |left, name| json!({ "operation_type": "LogicalExpression", "operator": "OR", "lhs": left, "rhs": is(name) });
    let file = converted(Export::on_orders().when("if", (1..60).fold(is(0), or))).file;
    let names = file["steps"][0]["when"]["any"].as_array().unwrap().iter().map(|rule| rule["right"].clone());
    assert_eq!(Vec::from_iter(names), Vec::from_iter((0..60).map(|name| name.to_string())));
}
