//! Transitions that run side by side, in two engines, over the same records.

use futures::future::join_all;
use reprise_model::{Awaits, RunStatus};
use reprise_tests::{CLIENT_SECRET, Postgres, Reply, Rig, until};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio_util::sync::CancellationToken;

use super::two_engines;
use crate::cli::crm::Crm;
use crate::cli::served::{Served, once_each};

async fn deliver_as(engine: &Served, webhook_id: String, order: Value) {
    let address = engine.url.trim_start_matches("http://").parse().unwrap();
    assert_eq!(Rig::delivery(address, CLIENT_SECRET, &webhook_id, order).send().await.unwrap().status(), 200);
}

/// A batch that fails is made up for by the shared statements, so no other test would notice.
#[tokio::test]
async fn a_plain_run_is_made_claimed_and_ended_in_batches() {
    let (postgres, crm) = (Postgres::start(), Crm::start(201).await);
    let engine = Served::start(Some(&postgres)).await;
    engine.set_up(json!([crm.step("crm")]), json!({})).await;
    let spy = "CREATE TABLE seen (status TEXT, statement TEXT);
        CREATE FUNCTION see() RETURNS TRIGGER LANGUAGE plpgsql AS
          $$ BEGIN INSERT INTO seen VALUES (NEW.status, current_query()); RETURN NULL; END $$;
        CREATE TRIGGER see AFTER INSERT OR UPDATE ON runs FOR EACH ROW EXECUTE FUNCTION see();
        CREATE TRIGGER see AFTER INSERT OR UPDATE ON steps FOR EACH ROW EXECUTE FUNCTION see()";
    postgres.execute(spy).await;
    assert_eq!(join_all((1..=20).map(|order| engine.deliver(order))).await, [200; 20]);
    engine.all_are(20, RunStatus::Succeeded).await;
    assert!(postgres.finds("SELECT FROM seen WHERE status = 'running' AND statement ~ 'deliver_batch'").await);
    assert!(!postgres.finds("SELECT FROM seen WHERE statement !~ 'deliver_batch|claim_due|record_batch'").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_runs_of_one_record_take_turns_in_order_and_none_is_left_in_line() {
    let (postgres, crm) = (Postgres::start(), Crm::start(201).await);
    let (one, other) = two_engines(&postgres).await;
    let steps = ["begin", "end"].map(|path| {
        let mut step = crm.step(path);
        step["json"] = json!({ "to": "order {{ event.id }}", "order": format!("{path} {{{{ event.note }}}}") });
        step
    });
    one.set_up(json!(steps), json!({})).await;
    let events_of = async |order: usize| {
        for event in 0..25 {
            let body = json!({ "id": order, "note": event });
            deliver_as([&one, &other][(order + event) % 2], format!("{order}-{event}"), body).await;
        }
    };
    join_all((1..=6).map(events_of)).await;
    other.all_are(150, RunStatus::Succeeded).await;
    let in_order: Vec<_> =
        (0..25).flat_map(|event| ["begin", "end"].map(|it| json!(format!("{it} {event}")))).collect();
    (1..=6).for_each(|order| assert_eq!(crm.orders(&format!("order {order}")), in_order));
}

#[tokio::test(flavor = "multi_thread")]
async fn of_many_runs_that_want_one_operation_one_does_it() {
    let (postgres, crm) = (Postgres::start(), Crm::start(201).await);
    let (one, other) = two_engines(&postgres).await;
    let mut step = crm.step("crm");
    (step["json"]["order"], step["once"]) =
        (json!("{{ event.buyer }}"), json!({ "action": "greet", "key": "{{ event.buyer }}" }));
    one.set_up(json!([step]), json!({})).await;
    for buyer in 0..12 {
        let order = |number: usize| json!({ "id": buyer * 10 + number, "buyer": buyer });
        join_all((0..10).map(|it| deliver_as([&one, &other][it % 2], format!("{buyer}-{it}"), order(it)))).await;
    }
    one.all_are(120, RunStatus::Succeeded).await;
    assert_eq!(once_each(crm.orders("crm")), (0..12).collect());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_transaction_that_stands_still_holds_up_only_what_it_has_locked() {
    let (postgres, released) = (Postgres::start(), CancellationToken::new());
    let crm = Crm::start(Reply::from(201).held_until(&released)).await;
    let engine = Served::start(Some(&postgres)).await;
    engine.set_up(json!([crm.step("crm")]), json!({})).await;
    engine.deliver(1).await;
    deliver_as(&engine, "again".to_owned(), json!({ "id": 1 })).await;
    engine.runs_when("the line", |runs| runs.iter().any(|run| run.awaits == Some(Awaits::Turn))).await;

    let mut frozen = PgConnection::connect(&postgres.url()).await.unwrap();
    let locking = "BEGIN; SELECT pass_the_gate(); SELECT pg_advisory_xact_lock(lock_of_line(line)) FROM turns";
    sqlx::raw_sql(locking).execute(&mut frozen).await.unwrap();
    released.cancel();
    let client = engine.client();
    let runs_alone = tokio::spawn(async move { client.delete_connection("none").await });
    assert_eq!(join_all((2..=30).map(|order| engine.deliver(order))).await, [200; 29]);
    let count = |runs: &[reprise_model::Run]| runs.iter().filter(|run| run.status == RunStatus::Succeeded).count();
    assert_eq!(count(&engine.runs_when("the other orders", |runs| count(runs) >= 29).await), 29);

    frozen.close().await.unwrap();
    until("what runs alone", async || runs_alone.is_finished().then_some(())).await;
    engine.all_are(31, RunStatus::Succeeded).await;
}
