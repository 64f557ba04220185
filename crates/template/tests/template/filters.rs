//! The filters.

use reprise_template::parse_date;
use serde_json::json;

use crate::{assert_refuses, assert_renders};

#[test]
fn text() {
    assert_renders(
        json!("élan VITAL"),
        &[
            ("{{ event | capitalize }}|{{ event | upcase }}|{{ event | size }}", "Élan vital|ÉLAN VITAL|10"),
            ("{{ event | slice: 0, 2 }}|{{ event | truncate: 5 }}|{{ event | truncatewords: 1 }}", "él|él...|élan..."),
            ("{{ 'a-b-c' | replace_last: '-', '+' | remove_first: '-' }}", "ab+c"),
            ("{{ ',a,,b,,' | split: ',' | json }}", r#"["","a","","b"]"#),
            ("{{ \"Men's Hats & Caps!\" | handleize }} {{ 2 | pluralize: 'hat', 'hats' }}", "mens-hats-caps hats"),
            ("{{ '<b>a</b> &nbsp;&' | strip_html | escape_once }}", "a &nbsp;&amp;"),
        ],
    );
}

#[test]
fn stripping_and_decoding() {
    assert_renders(
        json!("\u{a0} É\r\nb\t"),
        &[
            ("{{ event | strip | downcase }}|{{ event | lstrip }}", "é\r\nb|É\r\nb\t"),
            ("{{ event | rstrip | strip_newlines }}", "\u{a0} Éb"),
            ("{{ 'İ<SCRIPT a>1 > 0</script>É<style>b</Style><!-- <i> -->c<br\n>' | strip_html }}", "İÉc"),
            ("{{ '<script>a < b' | strip_html }}", "a < b"),
            ("{{ '%C3%A9+%2B%zz%' | url_decode }}", "é +%zz%"),
        ],
    );
    assert_refuses(json!("%ff"), &[("{{ event | url_decode }}", "needs valid text")]);
}

#[test]
fn lists() {
    assert_renders(
        json!([{ "sku": "b", "gift": true }, { "sku": "A" }, { "sku": "b" }]),
        &[
            ("{{ event | reject: 'gift' | map: 'sku' }} {{ event | has: 'sku', 'A' }}", "Ab true"),
            ("{{ event | find_index: 'sku', 'A' }} {{ event | find: 'gift' }}", r#"1 {"sku":"b","gift":true}"#),
            ("{{ event | uniq: 'sku' | sort_natural: 'sku' | map: 'sku' | join: ',' }}", "A,b"),
            ("{{ event | map: 'gift' | compact | concat: (1..2) | json }}", "[true,1,2]"),
        ],
    );
}

#[test]
fn maths() {
    assert_renders(
        json!({}),
        &[
            ("{{ -7 | divided_by: 2 }} {{ -7 | modulo: 2 }} {{ 7 | divided_by: 2.0 }}", "-4 1 3.5"),
            ("{{ 1250 | round: -2 }} {{ -0.4 | ceil }} {{ '2.5' | floor }} {{ 3 | at_most: 2 }}", "1300 0 2 2"),
        ],
    );
}

/// The vectors of RFC 1321, RFC 3174, FIPS 180-4, RFC 2202, RFC 4231 and RFC 4648.
#[test]
fn hashes_and_encodings() {
    assert_renders(
        json!("what do ya want for nothing?"),
        &[
            ("{{ 'abc' | md5 }}", "900150983cd24fb0d6963f7d28e17f72"),
            ("{{ 'abc' | sha1 }}", "a9993e364706816aba3e25717850c26c9cd0d89d"),
            ("{{ 'abc' | sha256 }}", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
            ("{{ event | hmac_sha1: 'Jefe' }}", "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"),
            ("{{ event | hmac_sha256: 'Jefe' }}", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
            ("{{ 'foob' | base64_encode }} {{ 'Zm9vYg==' | base64_decode }}", "Zm9vYg== foob"),
            ("{{ '???' | base64_url_safe_encode }} {{ 'Pz8_' | base64_url_safe_decode }}", "Pz8_ ???"),
        ],
    );
}

#[test]
fn money() {
    assert_renders(
        json!({ "currency": "EUR", "price": { "amount": "5.5", "currencyCode": "GBP" } }),
        &[
            ("{{ '1234567.005' | money }} {{ -3 | money }} {{ '-0.001' | money }}", "€1,234,567.01 -€3.00 €0.00"),
            ("{{ '404.95' | money_with_currency }} {{ '404.95' | money_without_currency }}", "€404.95 EUR 404.95"),
            (
                "{{ '1200.00' | money: 'JPY' }} {{ 2 | money: 'chf' }} {{ event.price | money }}",
                "¥1,200 2.00 CHF £5.50",
            ),
            ("{{ event.missing | money }}", ""),
        ],
    );
    assert_renders(json!({}), &[("{{ 2 | money_with_currency }}", "$2.00")]);
}

#[test]
fn dates() {
    assert_renders(
        json!("2026-01-31T23:30:00.250-05:00"),
        &[
            ("{{ event | date: '%-d %^b %Y %H:%M:%S.%L %:z %Q%' }}", "31 JAN 2026 23:30:00.250 -05:00 %Q%"),
            ("{{ event | date: '%F %R %Z', 'Europe/Paris' }}", "2026-02-01 05:30 CET"),
            ("{{ '2026-12-30T16:00:00Z' | date: '%R %:z', 'America/Vancouver' }}", "09:00 -07:00"),
            ("{{ '9999-12-31T12:00:00Z' | date: '%R %Z', 'Asia/Dubai' }}", "16:00 +04"),
            ("{{ 'now' | date: '%FT%T %Z' }} {{ 0 | date: '%Y' }}", "2026-03-10T12:00:00 UTC 1970"),
            ("{{ event | date_plus: '1 month' }}", "2026-02-28T23:30:00-05:00"),
            ("{{ 'today' | date_minus: '2 days' | date_plus: '1 hour' }}", "2026-03-08T13:00:00Z"),
            ("{{ 'soon' | date: '%Y' }}{{ nothing | date_plus: '1 day' }}", "soon"),
        ],
    );
}

#[test]
fn what_a_spreadsheet_writes_is_understood_or_named() {
    assert_renders(
        json!({}),
        &[
            ("{{ '1,300.00' | times: 100 | round }}", "130000"),
            ("{{ 1 | plus: '1.300,50 €' }}", "1301.5"),
            ("{{ '12.5 kg' | times: 2 }} {{ '3 items' | plus: 1 }} {{ '#12' | plus: 0 }}", "25.0 4 0"),
            ("{{ '1,300.00;7,25' | split: ';' | sum }}", "1307.25"),
            ("{{ '2 12oz bottles' | plus: 0 }} {{ '1 300 pcs' | plus: 0 }} {{ 'batch-12' | plus: 0 }}", "2 1300 0"),
            (
                "{{ '1,300.00' | money }} {{ '€12,50' | money: 'EUR' }} {{ '5 kr' | money: 'SEK' }}",
                "$1,300.00 €12.50 5.00 SEK",
            ),
            ("{{ '$1,400;1,300.00;200.00;30' | split: ';' | sort | join: ';' }}", "30;200.00;1,300.00;$1,400"),
            (
                "{% if '$1,300' == 1300 and '31.01.2026' < '2026-06-01' and '1/31/2027' > '2026-06-01' %}yes{% endif %}",
                "yes",
            ),
            (
                "{% if '2026-05-31T22:00:00-05:00' < '2026-06-01' %}May{% endif %} {{ 'May 2026' | date: '%F' }}",
                "May May 2026",
            ),
            ("{% if 'RS100' != 100 %}{{ 'RS20,FR75,RS100' | split: ',' | sort | join }}{% endif %}", "FR75 RS100 RS20"),
            ("{% if '1,300.00' > '200.00' and '$5.00' == 5 %}more{% endif %}", "more"),
            (
                "{{ '31.01.2026' | date: '%F' }} {{ '1/31/2026 2:30 PM' | date: '%F %R' }}",
                "2026-01-31 2026-01-31 14:30",
            ),
        ],
    );
    assert_refuses(
        json!({}),
        &[
            ("{{ '1,500' | times: 100 }}", "“1,500” could be thousands or decimals"),
            ("{{ '1,500 pcs' | floor }}", "“1,500” could be thousands or decimals"),
            ("{% if '1,500' > 2 %}{% endif %}", "“1,500” could be thousands or decimals"),
            ("{{ '1,30.00' | abs }}", "“1,30.00” is not a number"),
            ("{{ '1.3E+06' | round }}", "“1.3E+06” is not a number"),
            ("{{ '1e3' | abs }}", "“1e3” is not a number"),
            ("{{ 'R 1 300,00' | abs }}", "“R 1 300,00” is not a number"),
            ("{{ '$12 each' | abs }}", "“$12 each” is not a number"),
            ("{{ \"'1300\" | abs }}", "“'1300” is not a number"),
            ("{{ '2 500ml' | abs }}", "“2 500ml” is not a number"),
            ("{% if '1,500' == 1500 %}{% endif %}", "“1,500” could be thousands or decimals"),
            ("{{ '€12,50' | money }}", "the currency that “€” stands for"),
            ("{{ '12 CAD' | money: 'USD' }}", "the currency that “CAD” stands for"),
            ("{% if '01/02/2026' > '2026-01-15' %}{% endif %}", "could have the day or the month first"),
            ("{{ '31.01.2026 14.30' | date: '%F' }}", "“31.01.2026 14.30” is not a date"),
            ("{{ '31st January 2026' | date: '%F' }}", "“31st January 2026” is not a date"),
            ("{{ 20260131 | date_plus: '1 day' }}", "“20260131” is not a date"),
            ("{{ '01/02/2026' | date: '%F' }}", "“01/02/2026” could have the day or the month first"),
            ("{{ '31.01.26' | date_plus: '1 day' }}", "“31.01.26” is not a date"),
        ],
    );
}

#[test]
fn date_spellings() {
    for (text, expected) in [
        ("2026-03-14", "2026-03-14T00:00:00+00:00"),
        ("2026-03-14T09:30", "2026-03-14T09:30:00+00:00"),
        ("2026-03-14T09:30Z", "2026-03-14T09:30:00+00:00"),
        ("2026-03-14 09:30:05 -0500", "2026-03-14T09:30:05-05:00"),
        ("2026/03/14 09:30:05 UTC", "2026-03-14T09:30:05+00:00"),
        ("Sat, 14 Mar 2026 09:30:05 +0100", "2026-03-14T09:30:05+01:00"),
        ("March 14, 2026 9:30 pm", "2026-03-14T21:30:00+00:00"),
        ("14 Mar 2026", "2026-03-14T00:00:00+00:00"),
    ] {
        assert_eq!(parse_date(text).unwrap().map(|date| date.to_rfc3339()).as_deref(), Some(expected), "{text}");
    }
    for text in ["", "now", "1773144000", "404.95", "1-2-3", "2026-02-30", "2026-03-14 or so", "2026-03-145"] {
        assert_eq!(parse_date(text).ok().flatten(), None, "{text}");
    }
}

#[test]
fn a_filter_says_what_it_needs() {
    assert_refuses(
        json!([1, "a"]),
        &[
            ("{{ 'now' | date: '%Y', 'Mars/Olympus' }}", "\"date\" needs a time zone"),
            ("{{ 'now' | date_plus: 'a while' }}", "needs a length of time"),
            ("{{ 'now' | date_plus: '2000000000 years' }}", "between the years 1000 and 9999"),
            ("{{ 'soon' | date_plus: '1 day' }}", "needs a date"),
            ("{{ 'lots' | money }}", "needs an amount"),
            ("{{ '*' | base64_decode }}", "encoded as Base64"),
            ("{{ event | sort }}", "all numbers or all text"),
        ],
    );
}

#[test]
fn json_as_text_and_as_data() {
    let event = json!({ "text": "{\"a\": [1]}", "data": [1, "b"], "blank": " ", "word": "one" });
    assert_renders(
        event.clone(),
        &[
            ("{% assign it = event.text | parse_json %}{{ it.a.first | plus: 1 }}", "2"),
            ("{{ event.data | parse_json | json }} {{ event.blank | parse_json | json }}", "[1,\"b\"] null"),
            (
                "{{ event.text | json_text }} {{ event.data | json_text }}{{ nil | json_text }}",
                "{\"a\": [1]} [1,\"b\"]",
            ),
        ],
    );
    assert_refuses(event, &[("{{ event.word | parse_json }}", "needs text that is JSON")]);
}
