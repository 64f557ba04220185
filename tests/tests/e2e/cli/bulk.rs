//! Pausing, canceling and settling many runs, limits, and the report.

use serde_json::json;

use crate::cli::crm::Crm;
use crate::cli::program::Program;

fn write_orders(program: &Program) {
    let orders = [1, 2, 3].map(|id| json!({ "id": id, "name": format!("#100{id}"), "admin_graphql_api_id": format!("gid://shopify/Order/{id}") }));
    program.write("orders.json", json!(orders));
}

#[tokio::test]
async fn a_paused_workflows_runs_are_canceled_together() {
    let (program, crm) = (Program::with_engine().await, Crm::start(201).await);
    program.publish("flow", &[crm.step("crm")]).await;
    program.ask("workflows pause flow").await.expect(0, &["is paused"]);
    for _ in 0..2 {
        program.start("flow").await;
    }
    program.ask("attention list").await.expect(0, &["2 queued"]);
    program.ask("jobs cancel-runs --workflow flow").await.expect(1, &["2 queued", "--yes"]);
    program.ask("jobs cancel-runs --workflow flow --of-version 1 --yes").await.expect(0, &["2 canceled"]);
    program.ask("workflows on flow").await.expect(0, &["is on"]);
    program.ask("jobs catch-up flow").await.expect(1, &["no missed events"]);
    program.ask("report").await.expect(0, &["0 of 2 events done. 2 set aside."]);
    program.ask("report --from 01/02/2026").await.expect(2, &["01/02/2026"]);
    assert!(crm.orders("crm").is_empty());
}

#[tokio::test]
async fn reviews_are_settled_by_a_list_and_an_orders_story_says_so() {
    let (program, crm) = (Program::with_engine().await, Crm::start(502).await);
    program.publish("flow", &[crm.step("crm")]).await;
    write_orders(&program);
    program.ask("jobs run orders.json --workflow flow").await.expect(1, &["3 failed"]);
    crm.answer(201);
    program.ask("reviews export reviews.csv --search 1002").await.expect(0, &["reviews.csv"]);
    program.write("shipped.csv", "Order;Total\r\n#1001;10,50\r\n#1003;9,00\r\n");
    program.ask("reviews settle shipped.csv --whole").await.expect(1, &["2 listed, 1 missing", "--yes"]);

    let answered = program.ask("reviews settle shipped.csv --whole --yes --json").await.json(0);
    let job = format!("jobs show {} --json", answered["job"]["id"].as_str().unwrap());
    let is_done = async || program.ask(&job).await.json(0).to_string().contains(r#""status":"finished""#);
    reprise_tests::until("the job", async || is_done().await.then_some(())).await;
    assert_eq!(crm.orders("crm"), [2]);
    program.ask("story #1002").await.expect(0, &["Order #1002", "Done after a retry"]);
    program.ask("story 77").await.expect(1, &["no event about “77”"]);
}

#[tokio::test]
async fn a_destination_gets_limits() {
    let program = Program::with_engine().await;
    program.ask("destinations limit warehouse.example --per-minute 90 --at-once 2").await.expect(0, &["90 a minute"]);
    program.ask("destinations list").await.expect(0, &["warehouse.example", "90 a minute"]);
    program.ask("destinations try warehouse.example").await.expect(1, &["No run is waiting"]);
    program.ask("destinations limit warehouse.example").await.expect(0, &[]);
    program.ask("destinations list").await.expect(0, &["No workflow sends anything."]);
}
