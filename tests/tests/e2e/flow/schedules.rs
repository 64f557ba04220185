//! Schedules, and the other triggers.

use chrono::{DateTime, Utc};

use super::*;

/// It starts on Thursday 15 January 2026, at 09:20 in Tokyo.
fn every(rule: &str) -> Export {
    Export::on(
        "flow::scheduled_time",
        json!({ "recurrence": [format!("DTSTART;TZID=Asia/Tokyo:20260115T092000\r\nRRULE:{rule}")] }),
    )
}

#[test]
fn a_schedule_comes_at_the_times_that_it_would_in_flow() {
    for (rule, times) in [
        ("FREQ=MINUTELY;INTERVAL=15", ["01-15 09:35", "01-15 09:50", "01-15 10:05"]),
        ("FREQ=MINUTELY;INTERVAL=120", ["01-15 11:20", "01-15 13:20", "01-15 15:20"]),
        ("FREQ=HOURLY;INTERVAL=8;WKST=MO", ["01-15 17:20", "01-16 01:20", "01-16 09:20"]),
        ("FREQ=DAILY;INTERVAL=1", ["01-16 09:20", "01-17 09:20", "01-18 09:20"]),
        ("FREQ=DAILY;BYHOUR=6,18;BYMINUTE=0", ["01-15 18:00", "01-16 06:00", "01-16 18:00"]),
        ("FREQ=DAILY;INTERVAL=7", ["01-22 09:20", "01-29 09:20", "02-05 09:20"]),
        ("FREQ=WEEKLY;BYDAY=SU,TU", ["01-18 09:20", "01-20 09:20", "01-25 09:20"]),
        ("FREQ=MONTHLY;INTERVAL=3", ["04-15 09:20", "07-15 09:20", "10-15 09:20"]),
        ("FREQ=MONTHLY;BYMONTHDAY=-1", ["01-31 09:20", "02-28 09:20", "03-31 09:20"]),
        ("FREQ=MONTHLY;BYDAY=2MO", ["02-09 09:20", "03-09 09:20", "04-13 09:20"]),
        ("FREQ=YEARLY", ["01-15 09:20"; 3]),
    ] {
        let workflow = reprise_workflow::read(converted(every(rule)).file.to_string().as_bytes()).unwrap().workflow;
        let (schedule, start) =
            (workflow.schedule().unwrap(), "2026-01-15T00:20:00Z".parse::<DateTime<Utc>>().unwrap());
        let coming = std::iter::successors(schedule.after(start), |time| schedule.after(*time)).take(3);
        let in_tokyo = coming.map(|time| (time + chrono::TimeDelta::hours(9)).format("%m-%d %H:%M").to_string());
        assert_eq!(Vec::from_iter(in_tokyo), times, "{rule}");
    }
}

#[test]
fn one_that_cron_cannot_say_needs_a_person() {
    for (rule, why) in [
        ("FREQ=WEEKLY;INTERVAL=2", "every 2 weeks"),
        ("FREQ=DAILY;INTERVAL=3", "every 3 days"),
        ("FREQ=MINUTELY;INTERVAL=45", "every 45 minutes"),
        ("FREQ=HOURLY;INTERVAL=5", "every 5 hours"),
        ("FREQ=MONTHLY;BYMONTHDAY=13;BYDAY=FR", "cannot say this one"),
        ("FREQ=DAILY;COUNT=3", "has an end"),
        ("FREQ=DAILY;INTERVAL=0", "unknown form"),
    ] {
        assert_blocked(every(rule), why);
    }
}

#[test]
fn an_unknown_trigger_cannot_be_published_as_one_that_never_starts() {
    for export in [Export::on("admin::order_gift_wrapped", json!({})).tag("tag", "a"), every("FREQ=WEEKLY;INTERVAL=2")]
    {
        let mut file = converted(export).file;
        assert_eq!(file["steps"].as_array_mut().unwrap().remove(0)["kind"], "unfinished");
        assert_says(&reprise_workflow::read(file.to_string().as_bytes()).unwrap_err().place, "trigger.");
    }
}

#[tokio::test]
async fn a_products_status_comes_with_the_old_one() {
    let mut moved = Moved::start().await;
    let product = moved.shop.store.add_product("Tin", &[("TIN", "5.00", 9)]).unwrap();
    moved.rig.connect("shop", moved.settings(json!({ "events": "polling" }))).await;
    let export = Export::on("admin::product_status_updated", json!({}));
    moved
        .adopt(export.post("crm", &moved.url(), r#""{{ product.title }}: {{ oldStatus }} to {{ product.status }}""#))
        .await;
    moved.feed_when(|feed| feed.worked_at.is_some()).await;
    moved.staff(&format!(r#"productUpdate(product: {{ id: "{product}", status: DRAFT }})"#));
    moved.pass(1).await;
    assert_eq!(until("the run", async || moved.crm.records().pop()).await, "Tin: ACTIVE to DRAFT");
}

#[tokio::test]
async fn a_metaobject_of_another_type_does_nothing() {
    let mut moved = Moved::start().await;
    moved
        .adopt(Export::on("admin::metaobject_created", json!({ "type": "review" })).post("crm", &moved.url(), "1"))
        .await;
    let told = [moved.told_of(&json!({ "type": "review" })).await, moved.told_of(&json!({ "type": "recipe" })).await];
    assert_eq!(json!(told), json!([[1], []]));
}

#[test]
fn one_that_has_yet_to_begin_needs_a_person() {
    let needs_a_person = |now: &str| {
        let around = Surroundings { now: Some(now.parse().unwrap()), ..Surroundings::default() };
        reprise_flow::convert(&every("FREQ=DAILY").to_string(), &around).unwrap().report.needs_a_person
    };
    assert_notes(&needs_a_person("2026-01-14T09:00:00+09:00"), "begins on 15 Jan 2026");
    assert_eq!(needs_a_person("2026-01-14T10:00:00+09:00"), []);
}
