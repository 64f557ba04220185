//! Schedules across clock changes, sleep and restarts.

use chrono::{DateTime, Utc};
use reprise_model::{OriginKind, WorkflowState};
use reprise_tests::{Rig, until};
use reprise_workflow::Trigger;
use serde_json::{Value, json};

use crate::editor::log;

fn in_berlin(cron: &str) -> Value {
    json!({ "kind": "schedule", "cron": cron, "time_zone": "Europe/Berlin" })
}

fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

fn times(cron: &str, from: &str, count: usize) -> Vec<String> {
    let trigger = Trigger::of(in_berlin(cron)).unwrap();
    let schedule = trigger.schedule().unwrap();
    let times = std::iter::successors(schedule.after(time(from)), |time| schedule.after(*time));
    times.take(count).map(|time| schedule.show(time)).collect()
}

#[test]
fn an_interval_keeps_its_pace_when_the_clocks_change() {
    let autumn = times("*/15 * * * *", "2025-10-26T02:20:00+02:00", 7);
    let expected = [
        "02:30 (UTC+02",
        "02:45 (UTC+02",
        "02:00 (UTC+01",
        "02:15 (UTC+01",
        "02:30 (UTC+01",
        "02:45 (UTC+01",
        "03:00 (UTC+01",
    ];
    assert_eq!(autumn, expected.map(|at| format!("Sun 26 Oct 2025, {at}:00)")));
    let spring = times("*/15 * * * *", "2025-03-30T01:40:00+01:00", 3);
    assert_eq!(
        spring,
        ["01:45 (UTC+01", "03:00 (UTC+02", "03:15 (UTC+02"].map(|at| format!("Sun 30 Mar 2025, {at}:00)"))
    );
}

#[test]
fn a_time_of_day_comes_once_on_each_date() {
    let autumn = times("30 2 * * *", "2025-10-25T12:00:00Z", 2);
    assert_eq!(autumn, ["Sun 26 Oct 2025, 02:30 (UTC+02:00)", "Mon 27 Oct 2025, 02:30 (UTC+01:00)"]);
    let spring = times("30 2 * * *", "2025-03-29T12:00:00Z", 2);
    assert_eq!(spring, ["Sun 30 Mar 2025, 03:00 (UTC+02:00)", "Mon 31 Mar 2025, 02:30 (UTC+02:00)"]);
    let inside_the_repeated_hour = times("30 2,14 * * *", "2025-10-26T02:10:00+01:00", 1);
    assert_eq!(inside_the_repeated_hour, ["Sun 26 Oct 2025, 14:30 (UTC+01:00)"]);
}

#[test]
fn vancouver_stays_on_summer_time_from_2026() {
    let trigger = json!({ "kind": "schedule", "cron": "0 9 * * *", "time_zone": "America/Vancouver" });
    let trigger = Trigger::of(trigger).unwrap();
    let next = |from| trigger.schedule().unwrap().after(time(from)).unwrap();
    assert_eq!(next("2025-12-01T00:00:00Z"), time("2025-12-01T17:00:00Z"));
    assert_eq!(next("2026-12-01T00:00:00Z"), time("2026-12-01T16:00:00Z"));
}

#[test]
fn a_schedule_is_put_into_words_or_refused() {
    for (cron, words) in [
        ("*/15 * * * *", "Every 15 minutes"),
        ("5 * * * *", "Every hour at :05"),
        ("0 8 * * 1-5", "Every weekday at 08:00"),
        ("0 8 * * 1,0", "Every Monday and Sunday at 08:00"),
        ("0 8 L * *", "On the last day of each month at 08:00"),
    ] {
        assert_eq!(Trigger::of(in_berlin(cron)).unwrap().describe(), format!("{words} (Europe/Berlin)"));
    }
    for cron in ["daily", "* * * * * *", "61 * * * *", "0 0 30 2 *", "*/0 * * * *"] {
        assert_eq!(Trigger::of(in_berlin(cron)).unwrap_err().place, "trigger.cron", "{cron}");
    }
    let nowhere = json!({ "kind": "schedule", "cron": "0 8 * * *", "time_zone": "Berlin" });
    assert_eq!(Trigger::of(nowhere).unwrap_err().place, "trigger.time_zone");
}

fn skip_to(rig: &Rig, moment: &str) {
    rig.clock.skip((time(moment) - rig.clock.now()).to_std().unwrap());
}

async fn daily_from(moment: &str) -> Rig {
    let rig = Rig::start().await;
    skip_to(&rig, moment);
    rig.publish_as("main", log("{{ event.first_due_at }}"), json!({ "trigger": in_berlin("30 2 * * *") })).await;
    rig
}

/// The subjects of all runs, once the schedule has moved past the present.
async fn started(rig: &Rig) -> Vec<String> {
    let has_moved_on =
        async || rig.client.editing("main").await.unwrap().card.next_run_at.filter(|next| *next > rig.clock.now());
    until("the schedule to move on", has_moved_on).await;
    let runs = rig.runs().await;
    assert!(runs.iter().all(|run| run.origin.kind == OriginKind::Schedule));
    runs.into_iter().map(|run| run.subject).collect()
}

#[tokio::test]
async fn a_restart_in_the_repeated_hour_does_not_fire_twice() {
    let mut rig = daily_from("2040-10-27T12:00:00Z").await;
    skip_to(&rig, "2040-10-28T02:30:00+02:00");
    assert_eq!(started(&rig).await, ["Sun 28 Oct 2040, 02:30 (UTC+02:00)"]);
    rig.crash().await;
    skip_to(&rig, "2040-10-28T02:10:00+01:00");
    rig.start_again().await;
    rig.publish_as("main", log("edited"), json!({ "trigger": in_berlin("30 2 * * *") })).await;
    skip_to(&rig, "2040-10-28T02:31:00+01:00");
    assert_eq!(started(&rig).await.len(), 1);
    skip_to(&rig, "2040-10-29T02:30:00+01:00");
    assert_eq!(started(&rig).await[1..], ["Mon 29 Oct 2040, 02:30 (UTC+01:00)"]);
}

#[tokio::test]
async fn the_times_missed_in_sleep_or_while_stopped_fire_once() {
    let mut rig = daily_from("2040-06-01T12:00:00Z").await;
    skip_to(&rig, "2040-06-04T12:00:00Z");
    assert_eq!(started(&rig).await, ["Mon 4 Jun 2040, 02:30 (UTC+02:00)"]);
    let run = rig.finished(rig.runs().await[0].id).await;
    assert_eq!(run.row("note").row.summary, "2040-06-02T02:30:00+02:00");

    rig.stop().await;
    skip_to(&rig, "2040-06-09T12:00:00Z");
    rig.start_again().await;
    assert_eq!(started(&rig).await[1..], ["Sat 9 Jun 2040, 02:30 (UTC+02:00)"]);
}

#[tokio::test]
async fn the_times_while_it_was_off_are_not_made_up_for() {
    let rig = daily_from("2040-06-01T12:00:00Z").await;
    rig.client.set_workflow_state("main", WorkflowState::Off).await.unwrap();
    skip_to(&rig, "2040-06-04T12:00:00Z");
    rig.client.set_workflow_state("main", WorkflowState::On).await.unwrap();
    assert_eq!(started(&rig).await, [""; 0]);
    skip_to(&rig, "2040-06-05T12:00:00Z");
    assert_eq!(started(&rig).await, ["Tue 5 Jun 2040, 02:30 (UTC+02:00)"]);
}

#[tokio::test]
async fn a_time_that_was_stored_under_older_zone_rules_comes_once() {
    for stored in ["2040-06-02T01:30:00+02:00", "2040-06-02T03:30:00+02:00"] {
        let mut rig = daily_from("2040-06-01T12:00:00Z").await;
        rig.stop().await;
        rig.tamper(&format!("UPDATE workflows SET scheduled_at = {}", time(stored).timestamp_micros())).await;
        skip_to(&rig, "2040-06-02T01:31:00+02:00");
        rig.start_again().await;
        assert_eq!(started(&rig).await, [""; 0]);
        skip_to(&rig, "2040-06-02T03:31:00+02:00");
        assert_eq!(started(&rig).await, ["Sat 2 Jun 2040, 02:30 (UTC+02:00)"]);
    }
}

#[tokio::test]
async fn a_time_that_the_clocks_skip_is_run_when_they_have_changed() {
    let rig = daily_from("2040-03-24T12:00:00Z").await;
    skip_to(&rig, "2040-03-25T03:00:00+02:00");
    assert_eq!(started(&rig).await, ["Sun 25 Mar 2040, 03:00 (UTC+02:00)"]);
}
