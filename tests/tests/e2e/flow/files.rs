//! The file itself.

use super::export::TAG_PREORDERS;
use super::*;

#[test]
fn its_spelling_makes_no_difference() {
    let body = TAG_PREORDERS.split_once(':').unwrap().1;
    let pretty = format!("{:#}", serde_json::from_str::<Value>(body).unwrap()).replace('\n', "\r\n");
    let in_utf16: Vec<_> = format!("\u{feff}{TAG_PREORDERS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = converted(TAG_PREORDERS);
    for file in [body, &pretty, &format!("\u{feff}{TAG_PREORDERS}\r\n"), &reprise_flow::text_of(&in_utf16).unwrap()] {
        let Conversion { file, report, .. } = converted(file);
        assert_eq!((&file, &report), (&clean.file, &clean.report));
    }
}

#[test]
fn one_that_is_cut_short_anywhere_says_so() {
    let file = Export::on_orders().called("Grüße").when("if", "(order.test == true)").tag("tag", "a").to_string();
    for length in 1..file.len() {
        let why = reprise_flow::text_of(&file.as_bytes()[..length]).map_or_else(|error| error.to_string(), refusal);
        assert_says(&why, "cut short");
    }
}

#[test]
fn one_that_is_no_export_or_is_damaged_says_why() {
    let tagging = || Export::on_orders().tag("a", "a").named("First");
    for (file, why) in [
        (String::new(), "The file is empty"),
        ("Name,Id\n#1001,1".to_owned(), "not an export of Shopify Flow"),
        (r#"{"steps": []}"#.to_owned(), "not an export of Shopify Flow"),
        (converted(TAG_PREORDERS).file.to_string(), "one of Reprise's own workflow files"),
        (
            r#"{"root": {"steps": [{"step_id": 1}], "links": []}}"#.to_owned(),
            "at root.steps[0]: missing field `task_id`",
        ),
        (r#"{"root": {"steps": [], "links": []}}"#.to_owned(), "has no trigger"),
        (format!(r#"{{"root": {}"#, "[".repeat(100_000)), "recursion limit"),
        (" ".repeat(11 << 20), "limit of 10 MB"),
        (tagging().to("a").to_string(), "cycle: “First” leads back to itself"),
        (tagging().tag("b", "b").named("Second").tag("c", "c").named("Second").to("b").to_string(), "cycle: “Second”"),
        (tagging().to("start").to_string(), "“First” leads back to the trigger"),
        (tagging().to("gone").to_string(), "names the step “gone”, which is not there"),
        (tagging().apart().tag("a", "a").to_string(), "two steps have the id “a”"),
        (
            tagging().when("if", "(order.test == true)").from("if", "maybe").tag("b", "b").to_string(),
            "goes on by “maybe”",
        ),
    ] {
        assert_says(&refusal(file), why);
    }
}
