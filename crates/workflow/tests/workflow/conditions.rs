use reprise_template::Scope;
use reprise_workflow::{Action, Flow, Verdict};
use serde_json::{Value, json};

use crate::{file, read};

fn decide(when: Value) -> Result<Verdict, String> {
    let workflow = read(&file(json!([{ "id": "it", "kind": "condition", "when": when }]))).unwrap().workflow;
    let Action::Flow(Flow::Condition { when, .. }) = &workflow.steps[0].action else { panic!("not a condition") };
    let mut scope = Scope::new("2026-03-01T12:00:00Z".parse().unwrap());
    let event = json!({
        "id": 845_217_390_664_102_411_u64, "total": "404.95", "tags": "VIP, wholesale", "skus": ["A-1", "B-2"],
        "zip": "01234", "at": "2026-03-01T09:00:00-05:00", "note": null, "paid": true,
    });
    scope.set("event", event);
    when.evaluate(&scope, &str::to_owned)
}

fn rule(field: &str, op: &str, right: Value) -> Value {
    json!({ "left": format!("{{{{ event.{field} }}}}"), "op": op, "right": right })
}

#[test]
fn each_operator_holds_for_one_value_and_not_for_another() {
    let cases = [
        ("id", "==", json!("845217390664102411"), json!("845217390664102410")),
        ("id", ">", json!(845_217_390_664_102_410_u64), json!(845_217_390_664_102_411_u64)),
        ("total", "==", json!("404.950"), json!("404.9")),
        ("total", "!=", json!(404), json!(404.95)),
        ("total", ">", json!("99.5"), json!("1000")),
        ("total", ">=", json!("404.95"), json!("404.96")),
        ("total", "<", json!("1000"), json!("404.95")),
        ("total", "<=", json!("404.95"), json!("-405")),
        ("zip", "==", json!("01234"), json!("1234")),
        ("paid", "==", json!("true"), json!(false)),
        ("at", "==", json!("2026-03-01T14:00:00Z"), json!("2026-03-01T09:00:00Z")),
        ("at", "after", json!("2026-03-01T13:00:00Z"), json!("2026-03-02")),
        ("at", "before", json!("2026-03-02"), json!("2026-03-01T13:00:00Z")),
        ("tags", "contains", json!("whole"), json!("vip")),
        ("tags", "not_contains", json!("retail"), json!("VIP")),
        ("tags", "starts_with", json!("VIP"), json!("")),
        ("tags", "ends_with", json!("sale"), json!("VIP")),
        ("tags", "has_any", json!("retail, VIP"), json!("whole")),
        ("skus", "contains", json!("A-1"), json!("A")),
        ("skus", "has_all", json!(["B-2", "A-1"]), json!("A-1, C-3")),
        ("skus", "has_none", json!("C-3"), json!("C-3, A-1")),
        ("zip", "one_of", json!("99999, 01234"), json!(["1234"])),
    ];
    for (field, op, yes, no) in cases {
        let holds = [yes, no].map(|right| decide(rule(field, op, right)).unwrap().holds);
        assert_eq!(holds, [true, false], "{field} {op}");
    }
}

#[test]
fn a_missing_value_is_blank_and_neither_above_nor_below() {
    for field in ["note", "nothing"] {
        let holds = ["is_blank", "is_not_blank", ">", "<"].map(|op| decide(rule(field, op, json!(1))).unwrap().holds);
        assert_eq!(holds, [true, false, false, false], "{field}");
    }
}

#[test]
fn case_is_ignored_only_when_asked() {
    let mut rule = rule("tags", "has_any", json!("vip"));
    assert!(!decide(rule.clone()).unwrap().holds);
    rule["ignore_case"] = json!(true);
    assert!(decide(rule).unwrap().holds);
}

#[test]
fn groups_nest_and_the_verdict_shows_the_values_that_decided() {
    let any = json!({ "any": [rule("zip", "==", json!("9")), rule("total", ">", json!("100"))] });
    let verdict = decide(json!({ "all": [any, rule("tags", "contains", json!("VIP"))] })).unwrap();
    assert!(verdict.holds);
    assert_eq!(verdict.because, "404.95 > 100 and “VIP, wholesale” contains “VIP”");
}

#[test]
fn a_verdict_says_what_is_so() {
    for (when, because) in [
        (rule("note", "is_blank", json!(null)), "note is blank"),
        (rule("note", ">", json!(5)), "note is blank"),
        (rule("total", ">", json!(500)), "404.95 is not more than 500"),
        (rule("zip", "is_blank", json!(null)), "01234 is not blank"),
        (
            json!({ "any": [rule("total", "==", json!(1)), rule("tags", "has_any", json!("new"))] }),
            "404.95 is not 1 and “VIP, wholesale” has none of “new”",
        ),
    ] {
        assert_eq!(decide(when).unwrap().because, because);
    }
}

#[test]
fn numbers_and_dates_are_understood_as_people_type_them() {
    for (field, op, right) in [
        ("total", ">", "$100"),
        ("total", "<", "$1,000"),
        ("total", "<", "1.000,00"),
        ("total", "==", "404,95"),
        ("at", "after", "28.02.2026"),
    ] {
        assert!(decide(rule(field, op, json!(right))).unwrap().holds, "{field} {op} {right}");
    }
    assert!(!decide(json!({ "left": "$5", "op": "==", "right": "€5" })).unwrap().holds);
    assert!(!decide(rule("tags", "==", json!("1,000"))).unwrap().holds);
}

#[test]
fn a_code_that_begins_like_an_amount_equals_only_itself() {
    let holds = |left, op, right| decide(json!({ "left": left, "op": op, "right": right })).unwrap().holds;
    for (code, digits) in [("RS100", "100"), ("FR75", "75"), ("10ft", "10"), ("+4930123", "4930123")] {
        for op in ["==", "one_of", "has_any"] {
            assert!(holds(code, op, code) && !holds(code, op, digits) && !holds(digits, op, code), "{code} {op}");
        }
    }
    assert!(["RM100.00", "Rs. 100", "100 USD", "$100"].iter().all(|amount| holds("100.00", "==", amount)));
}

#[test]
fn text_is_not_compared_by_guesswork() {
    for (field, op, right, words) in [
        ("total", ">", "1,000", "“1,000” could be thousands or decimals"),
        ("total", "==", "1,000", "“1,000” could be thousands or decimals"),
        ("at", "before", "01/02/2026", "“01/02/2026” could have the day or the month first"),
        ("total", ">", "many", "two numbers or two dates"),
    ] {
        let error = decide(rule(field, op, json!(right))).err().unwrap();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn white_space_counts_in_text_and_not_around_one_value() {
    assert!(decide(json!({ "left": " {{ event.tags }}\n", "op": "==", "right": "VIP, wholesale" })).unwrap().holds);
    assert!(
        decide(json!({ "left": "{{ event.skus }} ", "op": "has_any", "right": " {{ event.skus.last }}" }))
            .unwrap()
            .holds
    );
    assert!(!decide(json!({ "left": "POST", "op": "starts_with", "right": "PO " })).unwrap().holds);
}
