//! The retry decision, by example and over any sequence of failures.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reprise_model::retry::{Allowance, Decision, Situation, StopReason, WaitSource, summary};
use reprise_model::{Class, Nature, RetrySettings};

const NATURES: [Nature; 5] = [Nature::Read, Nature::Idempotent, Nature::Keyed, Nature::Write, Nature::Counter];
const CLASSES: [Class; 3] = [Class::NotExecuted, Class::Unknown, Class::Permanent];

fn settings(extra_tries: f64, first_wait_seconds: f64) -> RetrySettings {
    RetrySettings { retry: true, extra_tries, first_wait_seconds }
}

fn first_failure() -> Situation {
    Situation {
        class: Class::NotExecuted,
        nature: Nature::Write,
        named_wait: None,
        allowance: Allowance::Settings(RetrySettings::default()),
        tries_made: 1,
        time_left: Duration::from_secs(300),
    }
}

#[test]
fn only_what_cannot_apply_twice_is_repeated() {
    let is_repeated = |nature| {
        CLASSES.map(|class| matches!(Situation { class, nature, ..first_failure() }.decide(), Decision::Wait(..)))
    };
    let (harmless, write, never) = ([true, true, false], [true, false, false], [false; 3]);
    assert_eq!(NATURES.map(is_repeated), [harmless, harmless, harmless, write, never]);
}

#[test]
fn waits_double_up_to_thirty_seconds() {
    let waits = |settings: RetrySettings| settings.waits().map(|wait| wait.as_secs_f64()).collect::<Vec<_>>();
    assert_eq!(waits(RetrySettings::default()), [2.0, 4.0, 8.0]);
    assert_eq!(waits(settings(5.0, 2.0)), [2.0, 4.0, 8.0, 16.0, 30.0]);
    assert_eq!(waits(settings(2.0, 0.25)), [0.25, 0.5]);
    assert_eq!(RetrySettings::default().schedule(), "Tries at 0, 2, 6 and 14 s");
    assert_eq!(RetrySettings { retry: false, ..RetrySettings::default() }.schedule(), "One try only");
}

#[test]
fn clamping_says_what_it_changed() {
    for (given, clamped, changes) in [
        (settings(9.0, 2.0), settings(5.0, 2.0), 1),
        (settings(-1.0, 31.0), settings(0.0, 30.0), 2),
        (settings(2.5, -0.5), settings(2.0, 0.0), 2),
        (settings(5.0, 0.05), settings(5.0, 0.05), 0),
    ] {
        assert_eq!((given.clamped().0, given.clamped().1.len()), (clamped, changes), "{given:?}");
    }
    assert!(settings(9.0, 2.0).clamped().1[0].contains("9 became 5"));
}

#[test]
fn a_named_wait_is_a_floor_within_the_time_limit() {
    let seconds = Duration::from_secs;
    let after = |named| Situation { named_wait: Some(seconds(named)), ..first_failure() }.decide();
    assert_eq!(after(1), Decision::Wait(seconds(2), WaitSource::Settings));
    assert_eq!(after(120), Decision::Wait(seconds(120), WaitSource::OtherSide));
    assert_eq!(after(300), Decision::Stop(StopReason::OutOfTime { wait: seconds(300) }));
}

#[test]
fn previews_and_fallbacks_get_one_try() {
    let with = |allowance| Situation { allowance, ..first_failure() }.decide();
    assert_eq!(with(Allowance::Preview), Decision::Stop(StopReason::Preview));
    assert_eq!(with(Allowance::Fallback), Decision::Stop(StopReason::Fallback));
}

#[test]
fn summaries_count_every_try() {
    assert_eq!(
        [summary(true, 1), summary(true, 3), summary(false, 1), summary(false, 4)],
        ["Succeeded", "Succeeded on try 3", "Failed", "Failed after 4 tries"]
    );
}

fn any_number() -> impl Strategy<Value = f64> {
    prop_oneof![3 => -2.0..40.0, 1 => proptest::num::f64::ANY]
}

/// A try's class, how long it took, and the wait that the other side named.
fn any_failure() -> impl Strategy<Value = (Class, Duration, Option<Duration>)> {
    let class = prop_oneof![6 => Just(Class::NotExecuted), 3 => Just(Class::Unknown), 1 => Just(Class::Permanent)];
    let length = || (0..100_000u64).prop_map(Duration::from_millis);
    (class, length(), proptest::option::weighted(0.3, length()))
}

proptest! {
    #![proptest_config(Config { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_sequence_of_failures_passes_the_clamps_or_the_time_limit_or_repeats_a_write_that_may_have_run(
        nature in proptest::sample::select(&NATURES[..]),
        (retry, extra_tries, first_wait_seconds) in (proptest::bool::weighted(0.9), any_number(), any_number()),
        limit in (1..=3_600u64).prop_map(Duration::from_secs),
        failures in proptest::collection::vec(any_failure(), 10),
    ) {
        let allowance = Allowance::Settings(RetrySettings { retry, extra_tries, first_wait_seconds });
        let mut elapsed = Duration::ZERO;
        for (tries_made, (class, length, named_wait)) in (1..).zip(failures) {
            elapsed += length;
            let time_left = limit.saturating_sub(elapsed);
            let situation = Situation { class, nature, named_wait, allowance, tries_made, time_left };
            prop_assert!(situation.why().ends_with('.'));
            let Decision::Wait(wait, _) = situation.decide() else { break };
            elapsed += wait;

            prop_assert!(retry && tries_made <= 5 && f64::from(tries_made) <= extra_tries);
            prop_assert!(elapsed < limit);
            let named_wait = named_wait.unwrap_or_default();
            prop_assert!((named_wait..=named_wait.max(Duration::from_secs(30))).contains(&wait));
            prop_assert!(class != Class::Permanent && nature != Nature::Counter);
            prop_assert!(nature != Nature::Write || class == Class::NotExecuted);
        }
    }
}
