//! Data stays exact, and what is undefined is blank and reported.

use std::sync::Arc;

use reprise_template::text_of;
use serde_json::{Value, json};

use crate::{assert_renders, scope, template};

#[test]
fn large_ids_keep_every_digit() {
    let event = json!({ "id": 820_982_911_946_154_508_u64, "top": u64::MAX, "lines": [{ "id": u64::MAX - 1 }] });
    assert_renders(
        event.clone(),
        &[
            ("{{ event.id }} {{ event.top }}", "820982911946154508 18446744073709551615"),
            ("{{ event.id | plus: 1 }} {{ event.top | minus: 1 }}", "820982911946154509 18446744073709551614"),
            ("{{ event.lines | map: 'id' | json }}", "[18446744073709551614]"),
            ("{% if event.id == 820982911946154509 %}same{% else %}other{% endif %}", "other"),
            ("{% if event.top == 18446744073709551615 %}same{% endif %}", "same"),
            ("{% if event.top > event.lines[0].id %}greater{% endif %}", "greater"),
            ("{% if event.id < '820982911946154509' %}less{% endif %}", "less"),
            ("{{ event.lines | where: 'id', 18446744073709551615 | size }}", "0"),
        ],
    );
    assert_eq!(template("{{ event.top | default: 0 }}").value(&scope(event)).unwrap(), json!(u64::MAX));
}

#[test]
fn objects_keep_their_key_order() {
    let written = r#"[{"z":1,"a":{"y":null,"b":2.5},"m":"x"}]"#;
    let scope = scope(serde_json::from_str(written).unwrap());
    assert_eq!(template("{{ event | where: 'z' }}").value(&scope).unwrap().to_string(), written);
    assert_eq!(template("{% assign all = event | reverse %}{{ all | json }}").render(&scope).unwrap(), written);
    assert_eq!(template("{% for pair in event[0] %}{{ pair[0] }}{% endfor %}").render(&scope).unwrap(), "zam");
}

#[test]
fn money_in_text_is_worked_and_compared_as_decimals() {
    assert_renders(
        json!({ "total": "404.95", "nothing": "0.00", "lines": [{ "price": "10.10" }, { "price": "9.20" }] }),
        &[
            ("{{ event.total | times: 100 }} {{ 0.1 | plus: 0.2 }} {{ '1.005' | round: 2 }}", "40495.0 0.3 1.01"),
            ("{{ event.lines | sum: 'price' }}", "19.3"),
            ("{{ event.lines | sort: 'price' | map: 'price' | join: ' ' }}", "9.20 10.10"),
            ("{% if event.total > 100 and event.total < '1000.00' %}between{% endif %}", "between"),
            ("{% if event.nothing == 0 %}free{% endif %}", "free"),
        ],
    );
}

#[test]
fn only_a_lone_output_keeps_its_type() {
    let scope = scope(json!({ "count": 2, "tags": "a,b", "paid": false }));
    for (source, expected) in [
        ("{{ event.count }}", json!(2)),
        ("{{- event.paid -}}", json!(false)),
        ("{{ event.tags | split: ',' }}", json!(["a", "b"])),
        ("{{ event.missing }}", Value::Null),
        (" {{ event.count }}", json!(" 2")),
        ("{{ event.count }}{{ event.count }}", json!("22")),
        ("{% echo event.count %}", json!("2")),
        ("7", json!("7")),
    ] {
        assert_eq!(template(source).value(&scope).unwrap(), expected, "{source}");
    }
}

#[test]
fn undefined_is_blank_everywhere() {
    assert_renders(
        json!({}),
        &[
            ("[{{ nothing.at[0].all }}{{ event[nothing] }}]", "[]"),
            ("{{ event.note | default: 'none' }} {{ event.count | plus: 1 }}", "none 1"),
            ("{% if event.note == blank and event.note == nil %}blank{% endif %}", "blank"),
            ("{% if event.count > 1 %}many{% else %}few{% endif %}", "few"),
            ("{% for line in event.lines %}line{% else %}no lines{% endfor %}", "no lines"),
        ],
    );
}

#[test]
fn undefined_paths_are_reported_once_across_clones() {
    let mut scope = scope(json!({ "note": null, "lines": [{ "title": "Hat" }] }));
    scope.set_step("call", json!({ "body": {} }));
    let source = "{{ event.idd }}{{ event.idd }}{{ event.note }}{{ steps.call.body.id }}{{ event.lines[3]['a b'] }}\
        {{ sum }}{% assign sum = event.note %}{{ sum.total }}\
        {% for line in event.lines %}{{ line.title }}{{ line.titel }}{{ forloop.index }}{% endfor %}";
    template(source).render(&scope.clone()).unwrap();
    assert_eq!(scope.take_undefined(), ["event.idd", "steps.call.body.id", "event.lines[3][\"a b\"]", "line.titel"]);
    assert!(scope.take_undefined().is_empty());

    template("{% for i in (1..200) %}{{ event[i] }}{% endfor %}").render(&scope).unwrap();
    assert_eq!(scope.take_undefined().len(), 50);
}

#[test]
fn a_clone_shares_values_but_not_later_names() {
    let event = Arc::new(json!({ "name": "#1001" }));
    let mut outer = scope(Value::Null);
    outer.set("event", event.clone());
    let mut inner = outer.clone();
    inner.set("item", json!("hat"));
    inner.set_step("first", json!(1));
    assert_eq!(Arc::strong_count(&event), 3);

    let line = template("{{ event.name }} {{ item }} {{ steps }}");
    assert_eq!(line.render(&inner).unwrap(), r##"#1001 hat {"first":1}"##);
    assert_eq!(line.render(&outer).unwrap(), "#1001  {}");
}

#[test]
fn a_scope_does_not_show_its_secrets() {
    assert!(!format!("{:?}", scope(json!("hunter2"))).contains("hunter2"));
}

#[test]
fn text_of_prints_as_an_output_does() {
    for value in [json!(null), json!(true), json!(2.0), json!("a"), json!(["a", [1]]), json!({ "b": [1] })] {
        assert_eq!(text_of(&value), template("{{ event }}").render(&scope(value)).unwrap());
    }
    assert_eq!(text_of(&json!(["a", null, 2.0, { "b": 1 }])), r#"a2.0{"b":1}"#);
}

#[test]
fn an_event_that_is_parsed_as_it_is_read_gives_what_a_parsed_one_does() {
    let order = r#"{ "id": 1, "id": 820982911946154508, "no\u0074e": null, "currency": "EUR", "7": "seven",
                     "lines": [{ "sku": "A" }], "customer": { "size": 1.50 } }"#;
    let source = "{{ event.id }} {{ event.note }} {{ event.note.a }} {{ event.lines[0].sku }} {{ event.lines.size }} \
                  {{ event.customer.size }} {{ event.customer.b }} {{ event.size }} {{ event.absent.c }} {{ event[7] }} \
                  {{ event.first }} {{ 5 | money }} {{ event | json }} {% assign event = event.customer %}{{ event.id }}";
    for text in [order, "[1, 2]", "{}"] {
        let parsed = crate::scope(serde_json::from_str(text).unwrap());
        let mut lazy = reprise_template::Scope::new(chrono::DateTime::UNIX_EPOCH);
        lazy.set_event(reprise_template::LazyJson::new(text.into()).unwrap().into());
        for source in [source, &source[..source.find("{%").unwrap()]] {
            let [lazy, parsed] =
                [&lazy, &parsed].map(|it| (crate::try_render(source, it).unwrap(), it.take_undefined()));
            assert_eq!(lazy, parsed);
        }
        assert!(lazy.event_is(&serde_json::from_str(text).unwrap()) && !lazy.event_is(&json!({ "id": 1 })));
    }
    assert!(reprise_template::LazyJson::new(r#"{ "id": "#.into()).is_err());
}
