//! The pace against destinations of many limits, and the course of an outage.

use std::collections::VecDeque;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use reprise_model::outage::{Course, Phase};
use reprise_model::pace::Pace;
use reprise_model::{Limits, Rate, RatePeriod};
use uuid::Uuid;

const START: DateTime<Utc> = DateTime::from_timestamp_nanos(1_800_000_000_000_000_000);

/// Sends two minutes' worth to a destination that takes `limit` in any one second.
/// Returns the share of the limit that the second half reached, and the share of requests that were refused.
fn drain(limit: u32, limits: Limits) -> (f64, f64) {
    let (mut pace, mut now, mut taken) = (Pace::default(), START, VecDeque::new());
    let (wanted, mut done, mut refused, mut halfway) = (f64::from(limit * 120), 0.0, 0.0, START);
    pace.begin_gently(limits, now);
    while done < wanted {
        let slot = pace.take_slot(limits, now);
        now = slot.at;
        taken.retain(|at| now - *at < TimeDelta::seconds(1));
        if taken.len() < limit as usize {
            taken.push_back(now);
            done += 1.0;
            halfway = if done <= wanted / 2.0 { now } else { halfway };
        } else {
            pace.refused(Some(slot), Duration::ZERO, now);
            refused += 1.0;
        }
    }
    (60.0 / (now - halfway).as_seconds_f64(), refused / (refused + done))
}

#[test]
fn a_drain_comes_near_the_limit_and_is_seldom_refused() {
    for limit in [1, 2, 3, 5, 10, 40, 200] {
        let stated = Limits { at_once: None, rate: Some(Rate { requests: limit, per: RatePeriod::Second }) };
        let (reached, refused) = drain(limit, stated);
        assert!(reached > 0.95 && refused == 0.0, "{limit}, stated: {reached} {refused}");
        let (reached, refused) = drain(limit, Limits::default());
        assert!(reached > 0.9 && refused < 0.1, "{limit}: {reached} {refused}");
    }
}

#[test]
fn a_found_pace_is_forgotten_and_a_clock_that_is_set_back_holds_nothing_up() {
    let mut pace = Pace::default();
    pace.refused(None, Duration::from_secs(30), START);
    assert_eq!(pace.room(Limits::default(), START).1, 0);
    assert!(pace.room(Limits::default(), START - TimeDelta::hours(1)).1 > 0);
    assert_eq!([1, 11].map(|minutes| pace.found_rate(START + TimeDelta::minutes(minutes))), [Some(2.0), None]);
}

fn down() -> Course {
    let mut course = Course::default();
    course.holds = true;
    for run in [1, 1, 1, 2] {
        course.fail(Uuid::from_u128(run), false, START);
    }
    assert_eq!(course.phase, Phase::Suspected, "it counts runs, and not steps");
    course.fail(Uuid::from_u128(3), false, START);
    course
}

#[test]
fn looks_double_up_to_a_minute() {
    let (mut course, mut now) = (down(), START);
    let gaps = [(); 7].map(|()| {
        let before = std::mem::replace(&mut now, course.next_look().unwrap());
        course.begin_look(now);
        (now - before).num_seconds()
    });
    assert_eq!(gaps, [2, 4, 8, 16, 32, 60, 60]);
}

#[test]
fn failed_trials_double_the_wait_and_an_answer_from_before_proves_nothing() {
    let (mut course, mut now) = (down(), START);
    assert!(!course.answer(START - TimeDelta::seconds(1), START));
    let waits = [(); 8].map(|()| {
        course.seems_up(now);
        course.open_the_door(now);
        course.fail(Uuid::now_v7(), true, now);
        let before = std::mem::replace(&mut now, course.next_look().unwrap());
        (now - before).num_minutes()
    });
    assert_eq!(waits, [15, 30, 60, 120, 240, 480, 960, 960]);
    assert!(course.answer(now, now) && course.phase == Phase::Draining);
}
