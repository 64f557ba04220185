//! What holds for any value and any source.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use reprise_template::{Escape, Template, rename_steps};
use serde_json::{Value, json};
use url::Url;

use crate::{scope, template};

fn joined(parts: impl Strategy<Value = &'static str>, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(parts, 0..most).prop_map(|parts| parts.concat())
}

fn awkward_text() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        ".",
        "..",
        "/",
        "\\",
        "?",
        "#",
        "&",
        "=",
        "@",
        ":",
        "%",
        "%2e",
        "+",
        " ",
        "\n",
        "\t",
        "\0",
        "\"",
        "'",
        "'\"",
        ",",
        "}",
        "]",
        "<",
        ">",
        "{{ event }}",
        "a",
        "1",
        "é",
        "\u{2028}",
    ];
    prop_oneof![
        3 => joined(select(PARTS), 5),
        1 => prop::collection::vec(any::<char>(), 0..8).prop_map(String::from_iter),
    ]
}

const OPERANDS: &[&str] = &[
    "event",
    "event.list",
    "event.text",
    "nothing",
    "blank",
    "0",
    "-1",
    "2.5",
    "''",
    "'é%'",
    "'now'",
    "'1 year'",
    "'%é%-^:9'",
    "(1..3)",
    "(-9223372036854775808..-9223372036854775807)",
    "18446744073709551615",
    "-9223372036854775808",
    "event.huge",
    "event.tiny",
    "event.list[-9]",
    "253402300799",
];

fn filter_use() -> impl Strategy<Value = String> {
    const FILTERS: &str = "abs append at_least base64_decode capitalize ceil compact concat date date_minus date_plus \
        default divided_by escape_once find first floor handle has hmac_sha256 join json last map minus modulo money \
        pluralize plus reject replace replace_last reverse round slice sort sort_natural split strip_html sum times \
        truncate truncatewords uniq url_decode where";
    let names: Vec<_> = FILTERS.split_whitespace().collect();
    (select(names), prop::collection::vec(select(OPERANDS), 0..3)).prop_map(|(name, arguments)| {
        format!("| {name}{} {}", if arguments.is_empty() { "" } else { ":" }, arguments.join(", "))
    })
}

fn source_soup() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        "{{",
        "}}",
        "{%",
        "%}",
        "{{ a }}",
        "-",
        " ",
        "\n",
        "é",
        "'",
        "\"",
        "(",
        ")",
        "[",
        "]",
        "..",
        ".",
        "|",
        ":",
        ",",
        "#",
        "?",
        "a",
        "1",
        "nil",
        "_whole",
        "{% if a %}",
        "{% else %}",
        "{% endif %}",
        "{% for a in (1..2) %}",
        "{% endfor %}",
        "{% case a %}",
        "{% when a %}",
        "{% endcase %}",
        "{% raw %}",
        "{% endraw %}",
        "{% comment %}",
        "{% endcomment %}",
        "{% liquid ",
        "{% cycle ",
        "{% break %}",
        "{% capture a %}",
        "{% endcapture %}",
    ];
    let part = || select(PARTS);
    prop_oneof![joined(part(), 10), joined(part(), 6).prop_map(|inside| format!("{{{{ {inside} }}}}"))]
}

/// Any outcome but a panic or a message of several lines will do.
fn assert_calm(source: &str) {
    let scope =
        scope(json!({ "list": [2, "é", null, { "a": 1 }, [1.5]], "text": "é a", "huge": 1e308, "tiny": 5e-324 }));
    if let Err(error) = Template::parse(source).and_then(|template| template.value(&scope)) {
        let message = error.to_string();
        assert!(message.ends_with(").") && !message.contains('\n') && !message.contains("-->"), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_cannot_change_a_url(text in awkward_text()) {
        let source = "https://a.example/orders/{{ event }}/notes?q={{ event }}&n={{ event | url_encode }}#{{ event }}";
        let rendered = template(source).render_as(Escape::Url, &scope(json!(text)));
        prop_assert_eq!(rendered.is_err(), text == "." || text == "..");
        if let Ok(rendered) = rendered {
            let url = Url::parse(&rendered).unwrap();
            let decoded = |part| percent_encoding::percent_decode_str(part).decode_utf8().unwrap().into_owned();
            prop_assert_eq!(url.host_str(), Some("a.example"));
            prop_assert_eq!(url.path_segments().unwrap().map(decoded).collect::<Vec<_>>(), ["orders", &text, "notes"]);
            let query: Vec<_> = url.query_pairs().into_owned().collect();
            prop_assert_eq!(query, [("q".to_owned(), text.clone()), ("n".to_owned(), text.clone())]);
            prop_assert_eq!(url.fragment().map(decoded), Some(text));
        }
    }

    #[test]
    fn a_value_in_a_host_stays_in_the_host(text in awkward_text()) {
        let rendered = template("https://{{ event }}.a.example/x").render_as(Escape::Url, &scope(json!(text)));
        if let Some(url) = rendered.ok().and_then(|rendered| Url::parse(&rendered).ok()) {
            prop_assert!(url.host_str().unwrap().ends_with(".a.example"));
            prop_assert_eq!((url.username(), url.path(), url.query(), url.fragment()), ("", "/x", None, None));
        }
    }

    #[test]
    fn a_value_cannot_change_a_json_body(text in awkward_text(), id: u64) {
        let event = json!({ "text": text, "id": id });
        let source = r#"{"in": "\"{{ event.text }}\\", "out": {{ event.text }}, "all": [{{ event | json }}, {{ event.id }}]}"#;
        let body = template(source).render_as(Escape::Json, &scope(event.clone())).unwrap();
        let expected = json!({ "in": format!("\"{text}\\"), "out": text, "all": [event, id] });
        prop_assert_eq!(serde_json::from_str::<Value>(&body).unwrap(), expected);
    }

    #[test]
    fn a_value_adds_no_markup(text in awkward_text()) {
        let source = "<a href={{ event }} title='{{ event }}'>{{ event }}</a>";
        let page = template(source).render_as(Escape::Html, &scope(json!(text))).unwrap();
        prop_assert_eq!(page.matches(['<', '>', '"', '\'']).collect::<String>(), "<''><>");
        prop_assert_eq!(page.split(" title='").next().unwrap().split_ascii_whitespace().count(), 2);
    }

    #[test]
    fn no_source_panics(source in source_soup()) {
        assert_calm(&source);
    }

    #[test]
    fn renaming_can_be_undone_in_any_source(before in source_soup(), after in source_soup()) {
        let source = format!("{before} steps.old {after}");
        let renamed = rename_steps(&source, |_| Some("new".to_owned()));
        prop_assert_eq!(renamed.replace("steps.new", "steps.old"), source);
    }

    #[test]
    fn no_filter_panics(input in select(OPERANDS), filters in prop::collection::vec(filter_use(), 1..3)) {
        assert_calm(&format!("{{{{ {input} {} }}}}", filters.concat()));
    }
}
