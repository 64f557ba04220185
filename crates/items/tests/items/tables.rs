//! Tables other than the order export.

use serde_json::json;

use crate::{assert_refused, items};

const CLEAN: &str = "Id,Variant SKU,Price\n845217390664102411,007,1.234\n12,\"Thé; vert\",01/02/2026\n";

#[test]
fn values_stay_text_and_the_id_is_an_exact_number() {
    let wanted = json!([
        { "id": 845217390664102411_u64, "variant_sku": "007", "price": "1.234" },
        { "id": 12, "variant_sku": "Thé; vert", "price": "01/02/2026" },
    ]);
    assert_eq!(items("a.csv", CLEAN), wanted);
    assert_eq!(
        items("a.csv", "id,CustomerID\n007,5.0\n123456789012345678901,5E12\nA-1,\n12.0,"),
        json!([
            { "id": "007", "customer_id": "5" },
            { "id": "123456789012345678901", "customer_id": "5E12" },
            { "id": "A-1", "customer_id": "" },
            { "id": 12, "customer_id": "" },
        ])
    );
}

#[test]
fn other_ways_to_save_it_give_the_same_items() {
    let variants = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n,,\n  \n"),
        CLEAN.replace("Id,Variant SKU,Price", "ID , VARIANT-SKU, price"),
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\r\n{}", CLEAN.replace(',', ";")),
        format!("Prices for May\n\n{CLEAN}"),
        format!("Prices for May,,\n,,\n{CLEAN}"),
        format!("Prices, May\n{}", CLEAN.replace(',', ";")),
    ];
    for variant in variants {
        assert_eq!(items("a.csv", &variant), items("a.csv", CLEAN), "{variant}");
    }
    let unicode_text = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let unicode_text: Vec<u8> = unicode_text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(items("a.tsv", unicode_text), items("a.csv", CLEAN));
}

#[test]
fn decimal_commas_are_not_taken_for_the_separator() {
    assert_eq!(
        items("a.csv", "sku;price\nA;1,5\nB;2,5"),
        json!([{"sku": "A", "price": "1,5"}, {"sku": "B", "price": "2,5"}])
    );
}

#[test]
fn a_bad_row_is_named_as_a_spreadsheet_numbers_it() {
    let above = "Title\r\n\r\nid,note\r\n1,\"two\r\nlines\"\r\n\r\n";
    assert_refused("a.csv", format!("{above}8.21E+17,a"), "Row 6, column “id”: “8.21E+17” has lost digits");
    assert_refused("a.csv", format!("{above}2,a,b"), "Row 6: “b” stands in column 3, which has no name.");
    assert_refused("a.csv", format!("{above}2"), "Row 6: it has 1 cell, but the header has 2.");
    assert_refused("a.csv", format!("{above}2,\"open\r\n3,a\r\n"), "Row 6: a quotation mark opens a cell");
    assert_refused("a.csv", format!("{above}Total,3"), "Row 6: this looks like a row of totals");
    assert_refused("a.csv", format!("{above},$"), "Row 6: it holds only signs");
    assert_refused("a.csv", b"id,note\n1,caf\xe9", "Row 2: this is not UTF-8 text.");
}

#[test]
fn the_header_must_name_each_column_once() {
    assert_refused("a.csv", "12,a@example.com\n13,b@example.com", "Row 1: “12” looks like a value.");
    assert_refused("a.csv", "SKU,sku\nA,B", "Row 1: two columns are named “sku”.");
}

#[test]
fn numbers_that_a_spreadsheet_has_damaged_are_refused() {
    assert_refused("a.csv", "sku;barcode\nA;4,00638E+12", "Row 2, column “barcode”: “4,00638E+12” has lost digits");
    assert_refused("a.csv", "id\n\"5,217,390,664\"", "Row 2, column “id”: “5,217,390,664” is an id that was written");
    let rounded = "Row 2, column “Order ID”: “845217390664102000” looks rounded";
    assert_refused("a.csv", "Order ID\n845217390664102000\n845217390664135000", rounded);
    assert_refused("a.csv", "Order ID\n845217390664102000\n845217390664135179", rounded);
}

#[test]
fn a_true_id_may_end_in_zeros() {
    let in_a_row: String = (0..2_000_u64).map(|offset| format!("{}\n", 845217390664102000 + offset)).collect();
    assert_eq!(items("a.csv", format!("id\n{in_a_row}"))[1_000]["id"], 845217390664103000_u64);
    assert_eq!(items("a.csv", "id\n'845217390664102000")[0]["id"], 845217390664102000_u64);
    assert_eq!(items("a.csv", "id\n7410991464000")[0]["id"], 7410991464000_u64);
}

#[test]
fn a_point_between_thousands_is_not_taken_for_a_decimal_one() {
    let refusal = "Row 2, column “Betrag”: “1.300” could be thousands or decimals";
    assert_refused("a.csv", "Kunde;Betrag\nA;1.300\nB;7,25", refusal);
    assert_refused("a.csv", "Kunde;Betrag;Steuer\nA;1.300;247,00\nB;950;180,50", refusal);
    assert_eq!(items("a.csv", "Item;Weight\nA;1.300\nB;7.25")[0]["weight"], "1.300");
}
