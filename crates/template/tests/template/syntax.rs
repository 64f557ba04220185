//! The corners of the grammar.

use reprise_template::Template;
use serde_json::json;

use crate::{assert_refuses, assert_renders, scope, template};

const MISUSE: &str = "This Liquid cannot be read";

#[test]
fn paths() {
    assert_renders(
        json!({ "a": [[1, 2], [3]], "key": "a", "name": "event", "nil": 4, "x-1": 5, "ok?": [6] }),
        &[
            ("{{ event . a[ 0 ] [-1] }}", "2"),
            ("{{ event[event.key][event.a[0][0]].first }}", "3"),
            ("{{ [event.name].key }}", "a"),
            ("{{ event.nil }}{{ event.x-1 }}{{ event.ok?[0] }}", "456"),
            ("[{{ event[missing] }}]", "[]"),
        ],
    );
    let sources = [
        "{{ a [0] }}",
        "{{ a. }}",
        "{{ .a }}",
        "{{ a.1 }}",
        "{{ a.[0] }}",
        "{{ a[] }}",
        "{{ a[b }}",
        "{{ a[b | abs] }}",
    ];
    assert_refuses(json!({}), &sources.map(|source| (source, MISUSE)));
}

#[test]
fn literals() {
    assert_renders(
        json!({}),
        &[
            ("{{ +1 }} {{ -0.50 }} {{ 007 }} {{ 18446744073709551615 }}", "1 -0.5 7 18446744073709551615"),
            ("{{ '\"' | append: \"'\" }} {{ 'a\\' }} {{ '%} | é' }}", "\"' a\\ %} | é"),
            ("{{ (-1..'1') | join }} {{ ( 1.5 .. 2 ) | size }}", "-1 0 1 2"),
            ("[{{ nil }}{{ null }}{{ empty }}{{ blank }}{{ }}{% echo %}]", "[]"),
        ],
    );
    let sources = ["{{ 1. }}", "{{ 1.2.3 }}", "{{ 1[0] }}", "{{ 'a'.size }}", "{{ nil.a }}", "{{ (1...3) }}"];
    assert_refuses(json!({}), &sources.map(|source| (source, MISUSE)));
}

#[test]
fn only_literals_are_reserved_words() {
    assert_renders(
        json!([1, 2, 3]),
        &[
            ("{% assign or = 1 %}{% assign contains = 2 %}{% if or == contains or or %}yes{% endif %}", "yes"),
            ("{% for in in event %}{{ in }}{% endfor %}", "123"),
            ("{% assign continue = 1 %}{% for a in event offset: continue | plus: 1 %}{{ a }}{% endfor %}", "3"),
            (
                "{% assign nil_or_true = event %}{% for a in nil_or_true limit: 1 %}{{ forloop.name }}{% endfor %}",
                "a-nil_or_true",
            ),
        ],
    );
    let sources = ["{% assign true = 1 %}", "{% assign a? = 1 %}", "{% assign a.b = 1 %}", "{% if a or['b'] %}"];
    assert_refuses(json!({}), &sources.map(|source| (source, MISUSE)));
}

#[test]
fn a_comma_belongs_to_a_filter_if_a_value_follows_it() {
    assert_renders(
        json!({}),
        &[
            ("{% for a in 'x y' | split: ' ', %}{{ a }}{% endfor %}", "xy"),
            ("{% cycle 'a' | upcase, 'b' %}{% cycle 'a'|upcase,'b' %}", "Ab"),
            ("{{ false | default: allow_false: true, 'no' }}", "false"),
        ],
    );
    assert_refuses(
        json!({}),
        &[
            ("{% cycle 'a' | append: 'b', 'c' %}", "takes 1 value after its name, but has 2"),
            ("{% for a in b | split: ' ', limit: 1 %}{% endfor %}", "no option named \"limit\""),
            ("{{ a | append: 'b', }}", MISUSE),
            ("{{ a | upcase: }}", MISUSE),
            ("{{ a | }}", MISUSE),
            ("{{ a | replace_last: b., 'c' }}", MISUSE),
        ],
    );
}

#[test]
fn some_mistakes_count_only_where_they_are_reached() {
    for (mistake, words) in [("{{ (1..3).size }}", "only for a range"), ("{{ event[nil] }}", "cannot hold nil")] {
        assert_renders(json!({}), &[(&format!("{{% if false %}}{mistake}{{% endif %}}"), "")]);
        assert_refuses(json!({}), &[(mistake, words)]);
    }
}

#[test]
fn blocks_and_their_dividers() {
    assert_renders(
        json!({}),
        &[
            ("{% if false %}a{% else what's' & this %}b{% else %}c{% elsif true %}d{% endif ever %}", "b"),
            ("{% case 1 %}never{% else %}a{% when 1, 1 or 2 %}b{% else %}c{% endcase %}", "abb"),
            ("{% for a in (1..3) %}{% for b in nil %}{% else %}{{ a }}{% break %}{% endfor %}{% endfor %}", "1"),
            ("{% for a in (1..3) %}{% capture b %}{{ a }}{% break %}!{% endcapture %}!{% endfor %}{{ b }}", "1"),
            ("a{% break %}b", "a"),
        ],
    );
    assert_refuses(
        json!({}),
        &[
            ("{% for a in b %}{% else %}{% else %}{% endfor %}", "{% else %} does not belong inside {% for %}"),
            ("{% if a %}{% when %}{% endif %}", "{% when %} does not belong inside {% if %}"),
            ("{% unless a %}{% endif %}", "{% endif %} does not belong inside {% unless %}"),
            ("{% if a %} {% case b %}", "{% case %} is never closed with {% endcase %} (line 1, column 12)"),
            ("{% endelse %}", "There is no tag named \"endelse\""),
            ("{% endraw %}", "{% endraw %} belongs to no open tag"),
            ("{{ a] }}", "\"]\" is out of place"),
            ("{{ event.naïve }}", "The character ï has no meaning"),
        ],
    );
}

#[test]
fn a_long_tag_does_not_deepen_the_stack() {
    let long = |start: &str, repeated: &str, end: &str| format!("{start}{}{end}", repeated.repeat(100_000));
    assert_renders(
        json!({}),
        &[
            (&long("{{ 1", "|abs", "}}"), "1"),
            (&long("{{ a", ".b[0]", "}}"), ""),
            (&long("{% if a", " or a", " or 1 %}yes{% endif %}"), "yes"),
        ],
    );
    for repeated in ["{{", "{{'}}'", "{% if a %}", "{%comment"] {
        assert!(Template::parse(&long("", repeated, "")).is_err(), "{repeated}");
    }
}

#[test]
fn one_output_is_one_value() {
    for (source, value) in [("{{- 1 -}}", json!(1)), (" {{- 1 }}", json!("1")), ("{% echo 1 %}", json!("1"))] {
        assert_eq!(template(source).value(&scope(json!({}))).unwrap(), value, "{source}");
    }
}
