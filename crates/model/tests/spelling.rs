//! Numbers and days as people spell them.

use reprise_model::currency;
use reprise_model::spelling::{day, number, whole_number};

#[test]
fn a_number_is_the_one_that_was_meant() {
    for (text, meant) in [
        ("1300", "1300"),
        (" -404.95 ", "-404.95"),
        ("1.500", "1.500"),
        ("1,300.00", "1300.00"),
        ("1.300,00", "1300.00"),
        ("1\u{a0}300,5", "1300.5"),
        ("1'300.50", "1300.50"),
        ("1,234,567", "1234567"),
        ("1,00,000.00", "100000.00"),
        ("12,5", "12.5"),
        ("0,500", "0.500"),
        (".5", "0.5"),
        ("$100", "100"),
        ("$1,500", "1500"),
        ("US$ 1,500.25", "1500.25"),
        ("12,50 €", "12.50"),
        ("CHF 20", "20"),
        ("Rs. 1,300.00", "1300.00"),
        ("Rs.500", "500"),
        ("kr 1.300,00", "1300.00"),
        ("12,50 zł", "12.50"),
        ("₺1.300,00", "1300.00"),
        ("CHF 12.-", "12"),
        ("1\u{2009}300", "1300"),
        (",5", "0.5"),
        ("–12.50", "-12.50"),
        ("-$5", "-5"),
        ("−5", "-5"),
        ("($1,300.00)", "-1300.00"),
    ] {
        assert_eq!(number(text), Ok(Some(meant.to_owned())), "{text}");
    }
}

#[test]
fn what_could_be_two_numbers_is_named_and_other_text_is_none() {
    for text in ["1,500", "-1,500", "1.500 €", "$1.299", "1,500 EUR", "1.300 kr"] {
        assert!(number(text).unwrap_err().to_string().starts_with(&format!("“{text}” could be thousands")), "{text}");
    }
    for text in [
        "",
        "abc",
        "#1001",
        "SKU-100",
        "FR-75",
        "12 kg",
        "1,30.00",
        "31.01.2026",
        "2026-01-31",
        "030 123 456",
        "--5",
        "é1é",
    ] {
        assert_eq!(number(text), Ok(None), "{text}");
    }
}

#[test]
fn a_whole_number_may_have_zeros_after_its_point() {
    assert_eq!(["3", "3.00", "3,0", "1 500"].map(whole_number::<i32>), [Ok(3), Ok(3), Ok(3), Ok(1500)]);
    for (text, words) in
        [("3.5", "not a whole"), ("3000000000", "not a whole"), ("1.000", "thousands"), ("1,000", "thousands")]
    {
        assert!(whole_number::<i32>(text).unwrap_err().contains(words), "{text}");
    }
}

#[test]
fn a_day_is_read_only_when_it_is_certain() {
    for text in ["2026-01-31", "31.01.2026", "31/1/2026", "1/31/2026", "31-01-2026", "31-Jan-2026", "January 31, 2026"]
    {
        assert_eq!(day(text).unwrap().unwrap().0.to_string(), "2026-01-31", "{text}");
    }
    assert!(day("01/02/2026").unwrap_err().cause.contains("the day or the month first"));
    for text in ["31.01.26", "2026-02-30", "31.13.2026 10:00"] {
        assert!(day(text).unwrap_err().cause.starts_with("is not a date"), "{text}");
    }
    assert_eq!(["soon", "1-2-3", "404.95"].map(day), [Ok(None), Ok(None), Ok(None)]);
}

#[test]
fn an_amount_has_the_decimals_of_its_currency() {
    let amounts = [("10.5", "EUR"), ("23600.0", "JPY"), ("1.2", "KWD"), ("0", "USD"), ("1.234", "USD")];
    assert_eq!(
        amounts.map(|(amount, code)| currency::amount(amount, code)),
        ["10.50", "23600", "1.200", "0.00", "1.234"]
    );
}
