//! Forks, joins, and steps that nothing leads to.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const IS_A: &str = "(order.tags any? |tag| (tag == 'a'))";
const IS_B: &str = "(order.tags any? |tag| (tag == 'b'))";

#[tokio::test]
async fn a_step_that_several_paths_lead_to_is_done_once_and_only_on_those() {
    let mut moved = Moved::start().await;
    let url = moved.url();
    let both_sides = Export::on_orders().when("a", IS_A).post("yes", &url, "1").post("end", &url, "3");
    let report = moved.adopt(both_sides.from("a", "false").post("no", &url, "2").to("end")).await;
    assert!(report.different.iter().all(|note| !note.text.contains("copy")));
    let [a, ab, none] = [&["a"][..], &["a", "b"], &[]]
        .map(|tags| moved.sold(tags.iter().fold(Sale::of(KETTLE), |it, tag| it.tagged(tag))));
    assert_eq!([moved.told_of(&a).await, moved.told_of(&none).await], [[1, 3], [2, 3]]);

    let some_paths =
        Export::on_orders().when("a", IS_A).when("b", IS_B).post("end", &url, "3").from("a", "false").to("end");
    assert_notes(&moved.adopt(some_paths).await.different, "each has a copy");
    let told = [moved.told_of(&ab).await, moved.told_of(&a).await, moved.told_of(&none).await];
    assert_eq!(json!(told), json!([[3], [], [3]]));
}

#[tokio::test]
async fn a_branch_with_a_wait_holds_up_no_other() {
    let mut moved = Moved::start().await;
    let (url, order) = (moved.url(), moved.sold(Sale::of(KETTLE)));
    let slow = Export::on_orders().wait("wait", 1).post("later", &url, "2").from("start", "output");
    assert_notes(&moved.adopt(slow.clone().post("now", &url, "1")).await.different, "one after another");
    moved.during_a_wait(&order, || assert_eq!(moved.crm.records(), [1])).await;
    assert_eq!(moved.crm.records(), [1, 2]);
    assert_blocked(slow.wait("other", 1).tag("tag", "a"), "Move it into a workflow of its own");
}

#[test]
fn a_step_that_two_branches_would_each_do_needs_a_person() {
    let export =
        Export::on_orders().tag("one", "a").tag("end", "c").from("start", "output").tag("other", "b").to("end");
    assert_blocked(export, "could be done twice");
}

#[test]
fn a_step_that_nothing_leads_to_is_left_out_and_named() {
    let Conversion { file, report, .. } =
        converted(Export::on_orders().tag("a", "a").apart().tag("b", "b").named("Stray"));
    assert_eq!((file["steps"].as_array().unwrap().len(), &*report.different[0].title), (1, "Stray"));
    assert_notes(&report.different, "Flow never ran it");
}

#[test]
fn copying_and_nesting_stop_at_their_limits() {
    // Each rung may end the run, so the rest cannot follow it, and is copied into both of its sides.
    let rung = |export: Export, number: u32| {
        let [first, second, next] = [format!("a{number}"), format!("b{number}"), format!("a{}", number + 1)];
        export.apart().when(&first, IS_A).to(&next).from(&first, "false").when(&second, IS_B).to(&next)
    };
    let ladder = |rungs| (0..rungs).fold(Export::on_orders().to("a0"), rung).apart().tag(&format!("a{rungs}"), "end");
    assert_says(&refusal(ladder(10)), "more than the limit of 1000 steps");
    let idle =
        |export: Export, number: u32| export.then(&format!("idle{number}"), "flow::get_workflow_run_data", json!({}));
    assert_says(&refusal((0..400).fold(ladder(3), idle)), "more than the limit of 1000 steps");
    assert_says(&refusal(ladder(400)), "nested deeper than the limit of 20");

    let nested = |depth| {
        (0..depth).fold(Export::on_orders(), |it, number: u32| it.when(&number.to_string(), IS_A)).tag("end", "a")
    };
    reprise_workflow::read(converted(nested(20)).file.to_string().as_bytes()).unwrap();
    assert_says(&refusal(nested(21)), "nested deeper than the limit of 20");

    let row = |length| (0..length).fold(Export::on_orders(), |it, number: u32| it.tag(&number.to_string(), "a"));
    assert_eq!(converted(row(999)).report.carried_over.len(), 1000);
    assert_says(&refusal(row(1000)), "more steps than the limit of 1000");
}

/// The tags that these steps add to an order, if just these conditions hold. Each is known by its step's number.
fn walked(steps: &Value, holds: &dyn Fn(usize) -> bool) -> Vec<usize> {
    let number = |text: &Value| text.as_str().unwrap().parse().unwrap();
    let done = |step: &Value| match step["when"]["all"].get(0) {
        Some(rule) => walked(&step[if holds(number(&rule["right"])) { "then" } else { "else" }], holds),
        None => vec![number(&step["fields"]["tags"])],
    };
    steps.as_array().unwrap().iter().flat_map(done).collect()
}

#[test]
fn any_graph_of_conditions_does_the_same_steps_in_the_same_order() {
    const STEPS: usize = 9;
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..200 {
        // For each step, where each of its ports leads. A number past the last step ends the path.
        let ports =
            |at: usize| Vec::from_iter((0..random.random_range(1..=2)).map(|_| at + random.random_range(1..=3)));
        let graph = Vec::from_iter((0..STEPS).map(ports));
        let mut export = Export::on_orders().to("0");
        for (at, next) in graph.iter().enumerate() {
            let (id, ports) = (at.to_string(), if next.len() == 1 { &["output"][..] } else { &["true", "false"] });
            let apart = export.apart();
            export =
                if next.len() == 1 { apart.tag(&id, &id) } else { apart.when(&id, format!("(order.number == {id})")) };
            for (port, next) in ports.iter().zip(next).filter(|(_, next)| **next < STEPS) {
                export = export.from(&id, port).to(&next.to_string());
            }
        }
        let file = converted(export).file;
        for truths in 0..1 << STEPS {
            let holds = |at: usize| truths >> at & 1 == 1;
            let onward =
                |&at: &usize| Some(graph[at][usize::from(graph[at].len() == 2 && !holds(at))]).filter(|it| *it < STEPS);
            let in_flow = std::iter::successors(Some(0), onward).filter(|&at| graph[at].len() == 1);
            assert_eq!(walked(&file["steps"], &holds), Vec::from_iter(in_flow), "{graph:?}");
        }
    }
}
