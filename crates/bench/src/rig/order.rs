//! An order of about 6 KB in the shape of Shopify's webhook, and its signed delivery.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use http::Request;
use http_body_util::Full;
use sha2::Sha256;
use uuid::Uuid;

use crate::prelude::*;

pub const SECRET: &str = "signs-the-orders-of-the-benchmark";
pub const SHOPS: [&str; 2] = ["first.myshopify.com", "second.myshopify.com"];
pub const TOPICS: [&str; 2] = ["orders/create", "orders/paid"];
pub const PRODUCTS: u64 = 400;

pub fn id(number: u64) -> u64 {
    6_100_000_000_000 + number
}

pub fn email(number: u64) -> String {
    format!("customer{number}@example.com")
}

pub fn sku(product: u64) -> String {
    format!("LAMP-{product}-OAK")
}

fn money(field: &str, cents: u64) -> String {
    let amount = format!("{}.{:02}", cents / 100, cents % 100);
    let side = format!(r#"{{"amount":"{amount}","currency_code":"EUR"}}"#);
    format!(r#""{field}":"{amount}","{field}_set":{{"shop_money":{side},"presentment_money":{side}}}"#)
}

fn line_item(number: u64, line: u64) -> String {
    let (id, product) = (14_000_000_000_000 + number * 10 + line, (number * 31 + line * 97) % PRODUCTS);
    let (cents, sku) = (1_900 + product * 35, sku(product));
    let (price, discount, tax) = (money("price", cents), money("total_discount", 0), money("price", cents / 5));
    let (product_id, variant_id) = (8_200_000_000 + product, 44_000_000_000 + product);
    format!(
        r#"{{"id":{id},"admin_graphql_api_id":"gid://shopify/LineItem/{id}","product_id":{product_id},"variant_id":{variant_id},"title":"Table lamp {product}","variant_title":"Oak","sku":"{sku}","vendor":"Lantern Goods","quantity":1,"grams":1250,{price},{discount},"requires_shipping":true,"taxable":true,"gift_card":false,"fulfillment_service":"manual","fulfillment_status":null,"properties":[],"discount_allocations":[],"tax_lines":[{{"title":"VAT","rate":0.2,{tax}}}]}}"#
    )
}

pub fn body(number: u64) -> String {
    let (id, email, token) = (id(number), email(number), Uuid::new_v5(&Uuid::nil(), &number.to_be_bytes()).simple());
    let name = format!(r#""first_name":"Customer","last_name":"Number{number}""#);
    let address = format!(
        r#"{{{name},"company":null,"address1":"Canal Road {number}","address2":null,"city":"Utrecht","zip":"3511 AA","province":"Utrecht","province_code":"UT","country":"Netherlands","country_code":"NL","phone":"+31 30 555 0100"}}"#
    );
    let cents = 20_000 + number % 9_000;
    let totals =
        [money("subtotal_price", cents), money("total_tax", cents / 5), money("total_price", cents * 6 / 5)].join(",");
    let (lines, customer) = ([0, 1, 2, 3, 4].map(|line| line_item(number, line)).join(","), 7_300_000_000_000 + number);
    format!(
        r##"{{"id":{id},"admin_graphql_api_id":"gid://shopify/Order/{id}","name":"#{number}","order_number":{number},"email":"{email}","token":"{token}","created_at":"2026-03-02T09:30:00+01:00","updated_at":"2026-03-02T09:30:04+01:00","currency":"EUR","financial_status":"paid","fulfillment_status":null,"tags":"online","note":null,"test":true,{totals},"customer":{{"id":{customer},"email":"{email}",{name},"state":"enabled"}},"billing_address":{address},"shipping_address":{address},"line_items":[{lines}]}}"##
    )
}

pub fn mac(body: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(SECRET.as_bytes()).expect("HMAC takes a key of any length").chain_update(body)
}

/// One in ten is the second shop's, and one in twenty-three is on the second topic.
/// The webhook's id is as scattered as Shopify's are, and the same whenever this order is delivered.
pub fn signed(number: u64, body: String) -> Request<Full<Bytes>> {
    Request::post("/webhooks/shopify")
        .header("host", "127.0.0.1")
        .header("content-type", "application/json")
        .header("x-shopify-shop-domain", SHOPS[usize::from(number % 10 == 9)])
        .header("x-shopify-topic", TOPICS[usize::from(number % 23 == 22)])
        .header("x-shopify-webhook-id", Uuid::new_v5(&Uuid::max(), &number.to_be_bytes()).to_string())
        .header("x-shopify-hmac-sha256", BASE64_STANDARD.encode(mac(body.as_bytes()).finalize().into_bytes()))
        .body(body.into())
        .expect("these headers are valid")
}

/// The same order, as another system would sign and send it to the workflow "partner".
pub fn signed_by_a_partner(_: u64, body: String) -> Request<Full<Bytes>> {
    Request::post("/hooks/partner")
        .header("host", "127.0.0.1")
        .header("content-type", "application/json")
        .header("x-signature", BASE64_STANDARD.encode(mac(body.as_bytes()).finalize().into_bytes()))
        .body(body.into())
        .expect("these headers are valid")
}
