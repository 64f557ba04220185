//! A clock that is set, and a computer that sleeps.

use chrono::TimeDelta;
use reprise_model::RunStatus;
use reprise_tests::until;
use serde_json::json;

use crate::engine::scene::*;

#[tokio::test]
async fn a_schedule_goes_on_after_the_clock_was_a_year_ahead() {
    let scene = Scene::start().await;
    scene.clock.set_by(TimeDelta::days(365));
    let hourly = json!({ "trigger": { "kind": "schedule", "cron": "0 * * * *", "time_zone": "UTC" } });
    scene.publish_as("main", json!([scene.post("crm", [200])]), hourly).await;
    scene.clock.set_by(TimeDelta::days(-365));
    let next = async || scene.client.editing("main").await.unwrap().card.next_run_at;
    until("the schedule", async || next().await.filter(|next| *next - scene.clock.now() < TimeDelta::hours(2))).await;
    scene.skip(7_200);
    scene.until_hits("/crm", 1).await;
}

#[tokio::test]
async fn a_wait_is_not_made_longer_by_a_clock_that_goes_back() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 600), scene.post("crm", [200])])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, RunStatus::Waiting).await;
    scene.clock.set_by(TimeDelta::hours(-1));
    let is_soon = |due: &_| (TimeDelta::zero()..=TimeDelta::minutes(10)).contains(&(*due - scene.clock.now()));
    until("the Wait", async || scene.client.run(run).await.unwrap().due_at.filter(is_soon)).await;
    scene.skip(600);
    assert_eq!(scene.finished(run).await.run.status, RunStatus::Succeeded);
}

#[tokio::test]
async fn a_clock_that_goes_back_gives_no_event_an_older_revision() {
    let scene = Scene::start().await;
    scene.run(json!([once(scene.post("crm", [200]), json!({}))]), order()).await;
    scene.publish(json!([once(scene.post("crm", [200]), json!({ "revision": 2 }))])).await;
    let first = scene.run_order().await;
    scene.clock.set_by(TimeDelta::hours(-1));
    scene.publish(json!([once(scene.post("crm", [200]), json!({ "revision": 3 }))])).await;
    assert_eq!(scene.again(&first).await.trace(), ["crm already_done"]);
    assert_eq!(scene.run_order().await.trace(), ["crm succeeded"]);
}

#[tokio::test]
async fn after_a_sleep_what_is_due_waits_for_the_network() {
    let scene = Scene::start().await;
    scene.publish(json!([wait("nap", 600), scene.post("crm", [200])])).await;
    let run = scene.begin(order()).await;
    scene.until_status(run, RunStatus::Waiting).await;
    let woke_at = scene.clock.now() + TimeDelta::hours(1);
    scene.clock.set_by(TimeDelta::hours(1));
    let sent_at = scene.finished(run).await.row("crm").row.tries[0].started_at;
    assert!(sent_at - woke_at >= TimeDelta::seconds(10), "{woke_at} {sent_at}");
}
