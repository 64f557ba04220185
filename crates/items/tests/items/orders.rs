//! Shopify's order export.

use std::ops::ControlFlow;

use serde_json::json;

use crate::{assert_refused, items, read_with};

const EXPORT: &str = include_str!("../samples/orders_export.csv");

#[test]
fn each_order_is_one_item_with_the_webhooks_fields() {
    let orders = items("orders_export.csv", EXPORT);
    let wanted = [
        ("/0/id", json!(845217390664102411_u64)),
        ("/0/admin_graphql_api_id", json!("gid://shopify/Order/845217390664102411")),
        ("/0/name", json!("#1001")),
        ("/0/order_number", json!(1001)),
        ("/0/email", json!("customer1001@example.com")),
        ("/0/total_price", json!("1277.50")),
        ("/0/created_at", json!("2026-11-20T09:58:12-05:00")),
        ("/0/fulfillment_status", json!(null)),
        ("/0/buyer_accepts_marketing", json!(true)),
        ("/0/note", json!("Side door, marked \"B\".\nRing twice.")),
        ("/0/note_attributes", json!([{ "name": "Gift", "value": "yes" }, { "name": "Wrap", "value": "green" }])),
        ("/0/discount_codes", json!([{ "code": "AUTUMN" }])),
        ("/0/shipping_lines", json!([{ "title": "Standard", "price": "6.50" }])),
        ("/0/shipping_address/zip", json!("05401")),
        ("/0/shipping_address/province", json!("Vermont")),
        ("/0/shipping_address/province_code", json!("VT")),
        ("/0/billing_address", json!(null)),
        ("/0/risk_level", json!("Low")),
        ("/0/line_items/0/quantity", json!(10)),
        (
            "/0/line_items/1",
            json!({
                "quantity": 2, "name": "Stoneware cup - Moss", "title": "Stoneware cup - Moss",
                "sku": "CUP-MOSS", "price": "18.00",
                "compare_at_price": null, "total_discount": "0.00", "requires_shipping": true, "taxable": true,
                "fulfillment_status": null, "vendor": "Practice shop",
            }),
        ),
        ("/1/tags", json!("")),
        ("/1/fulfillment_status", json!("fulfilled")),
        ("/1/shipping_lines", json!([])),
    ];
    for (pointer, value) in wanted {
        assert_eq!(orders.pointer(pointer), Some(&value), "{pointer}");
    }
    let reading = read_with("orders_export.csv", EXPORT, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(reading.description, "Shopify order export: 3 rows make 2 orders");
}

#[test]
fn saved_again_by_a_spreadsheet_it_gives_the_same_orders() {
    let saved = EXPORT.replace(".00,", ",").replace(".50,", ".5,").replace("true", "TRUE").replace('\n', "\r\n");
    assert_eq!(items("a.csv", format!("\u{feff}Orders in autumn\r\n{saved}")), items("a.csv", EXPORT));
    let shortened = saved.replace("845217390664135179", "8.45217E+17");
    assert_refused("a.csv", shortened, "Row 4, column “Id”: “8.45217E+17” has lost digits");
    let rounded = saved.replace("102411", "102000").replace("135179", "135000");
    assert_refused("a.csv", rounded, "Row 2, column “Id”: “845217390664102000” looks rounded");
}

#[test]
fn the_rows_of_an_order_never_make_two_items() {
    let file = |rows: &str| format!("Name,Id,Lineitem sku\n{rows}");
    assert_eq!(items("a.csv", file("#1,,B\n#1,5,A"))[0]["id"], 5);
    assert_refused("a.csv", file("#1,5,A\n#2,6,A\n#1,,B"), "Row 4: order “#1” has other rows further up.");
    assert_refused("a.csv", file("#1,,B\n#2,6,A\n#1,5,A"), "Row 2: order “#1” has no Id");
    assert_refused("a.csv", file("#1,5,A\n1,5,B"), "Row 3: order “1” has the Id of an order further up.");
    assert_refused("a.csv", file("#1,5,A\n#1,6,A"), "Row 3, column “Id”: “6” differs from row 2");
    assert_refused("a.csv", file("#1,5,A\n,,B"), "Row 3: its Name is empty");
}

#[test]
fn an_id_need_not_be_digits_nor_a_name_a_number() {
    let orders = items("a.csv", "Name,Id,Lineitem sku\nEU1001-A,k7Qx2,A\n26-1002,5,B");
    assert_eq!(orders[0]["admin_graphql_api_id"], "gid://shopify/Order/k7Qx2");
    assert_eq!([orders[0].get("order_number"), orders[1].get("order_number")], [Some(&json!(1001)), None]);
}

#[test]
fn amounts_are_read_only_when_they_are_certain() {
    let file = |total: &str, currency: &str| format!("Name;Total;Currency;Lineitem sku\n#1;{total};{currency};A");
    for total in ["1234.5", "1,234.50", "1234,5", "1.234,50", "1\u{a0}234,5", "1'234.50", "1.234,50 €"] {
        assert_eq!(items("a.csv", file(total, "EUR"))[0]["total_price"], "1234.50", "{total}");
    }
    assert_eq!(items("a.csv", file("-1.234.567", "EUR"))[0]["total_price"], "-1234567.00");
    assert_eq!(items("a.csv", file("1.234", "KWD"))[0]["total_price"], "1.234");
    for total in ["23600", "23600.00", "23,600"] {
        assert_eq!(items("a.csv", file(total, "JPY"))[0]["total_price"], "23600", "{total}");
    }
    for total in ["1.234", "1,234"] {
        assert_refused("a.csv", file(total, "EUR"), &format!("Row 2, column “Total”: “{total}” could be thousands"));
    }
    for total in ["#REF!", "12 kg", "1.2.3", "NaN", "1.", "-"] {
        assert_refused("a.csv", file(total, "EUR"), &format!("Row 2, column “Total”: “{total}” is not an amount"));
    }
}

#[test]
fn dates_are_read_only_when_they_are_certain() {
    let file = |date: &str| format!("Name;Created at;Lineitem sku\n#1;{date};A");
    let dates = [
        ("2026-01-31T14:30:00Z", "2026-01-31T14:30:00+00:00"),
        ("31/01/2026 14:30", "2026-01-31T14:30:00"),
        ("1/31/2026 2:30 PM", "2026-01-31T14:30:00"),
        ("01.02.2026", "2026-02-01"),
    ];
    for (written, read) in dates {
        assert_eq!(items("a.csv", file(written))[0]["created_at"], read);
    }
    assert_refused("a.csv", file("01/02/2026"), "Row 2, column “Created at”: “01/02/2026” could have the day or");
    for date in ["46053.6", "1/31/26", "2026-02-30"] {
        assert_refused("a.csv", file(date), &format!("Row 2, column “Created at”: “{date}” is not a date"));
    }
}
