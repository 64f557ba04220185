//! The whole table of the machine that decides whether a write may be sent.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use reprise_model::write::{Doubt, Intent, Means, Next, Proof, Sighting, Write};
use reprise_model::{Answer, Extent, Failure, Nature, ReviewOutcome};

const NATURES: [Nature; 4] = [Nature::Idempotent, Nature::Keyed, Nature::Write, Nature::Counter];
const IN_DOUBT: [Extent; 3] = [Extent::Maybe, Extent::Partly, Extent::Yes];
const SETTLE: Duration = Duration::from_secs(30);

/// Counted from when the write was sent, and seen to end.
fn at(seconds: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::days(20_000) + TimeDelta::seconds(seconds)
}

fn doubt(nature: Nature, applied: Extent) -> Doubt {
    let (write_id, request) = ("write".to_owned(), "request".to_owned());
    Doubt { write_id, nature, request, first_sent_at: at(0), last_seen_at: Some(at(0)), applied }
}

fn in_doubt(applied: Extent) -> Write {
    Write::InDoubt(doubt(Nature::Write, applied))
}

/// Without a lookup and with one, for the same request and for another.
fn all_means(nature: Nature) -> [Means; 4] {
    [(true, None), (true, Some(SETTLE)), (false, None), (false, Some(SETTLE))].map(|(is_same_request, settle)| Means {
        nature,
        is_same_request,
        settle,
    })
}

#[test]
fn what_is_known_needs_no_means() {
    for means in NATURES.into_iter().flat_map(all_means) {
        assert_eq!(Write::NotApplied.next(means, at(1)), Next::Send);
        for proof in [Proof::Answer, Proof::Found(None), Proof::Review(None)] {
            assert_eq!(Write::Done(proof).next(means, at(1)), Next::Done);
        }
    }
}

#[test]
fn a_write_in_doubt_is_sent_only_if_a_second_time_changes_nothing() {
    use Next::{LookUp, Review, Send};
    let day = 86_400 - 60;
    for (was, is) in NATURES.into_iter().flat_map(|was| NATURES.map(|is| (was, is))) {
        for (applied, age) in IN_DOUBT.into_iter().flat_map(|it| [-1, 0, day - 1, day].map(|age| (it, age))) {
            let looked_up = if applied == Extent::Partly { Review } else { LookUp };
            let expected = match (was, is) {
                (Nature::Idempotent, Nature::Idempotent) => [Send; 4],
                (Nature::Keyed, Nature::Keyed) if [0, day - 1].contains(&age) => [Send, Send, Review, looked_up],
                _ => [Review, looked_up, Review, looked_up],
            };
            let write = Write::InDoubt(doubt(was, applied));
            assert_eq!(
                all_means(is).map(|means| write.next(means, at(age))),
                expected,
                "{was:?} {is:?} {applied:?} {age}"
            );
        }
    }
}

#[test]
fn only_a_write_that_may_be_sent_is_cleared_and_its_key_gets_no_younger() {
    let intent = |write_id: &str, request: &str| Intent {
        write_id: write_id.to_owned(),
        nature: Nature::Keyed,
        request: request.to_owned(),
        settle: None,
    };
    let clear = |write: &Write, intent| write.clear(&intent, at(9)).map(|cleared| cleared.doubt().first_sent_at);
    let keyed = Write::InDoubt(doubt(Nature::Keyed, Extent::Maybe));
    assert_eq!(clear(&Write::NotApplied, intent("write", "request")), Ok(at(9)));
    assert_eq!(clear(&keyed, intent("write", "request")), Ok(at(0)));
    assert_eq!(clear(&keyed, intent("write", "other")), Err(Next::Review));
    assert_eq!(clear(&keyed, intent("other", "request")), Err(Next::Review));
    assert_eq!(clear(&Write::Done(Proof::Answer), intent("write", "request")), Err(Next::Done));
}

#[test]
fn a_failure_never_lessens_what_was_applied() {
    use Extent::{Maybe, No, Partly, Yes};
    let after = |before: Write| {
        let sent = before.doubt().cloned().unwrap_or_else(|| doubt(Nature::Write, Maybe));
        [No, Maybe, Partly, Yes].map(|applied| {
            let failure = Failure::permanent("Refused").after_applying(applied);
            before.clone().after_failure(sent.clone(), &failure, at(0)).doubt().map_or(No, |doubt| doubt.applied)
        })
    };
    assert_eq!(after(Write::NotApplied), [No, Maybe, Partly, Yes]);
    assert_eq!(after(in_doubt(Maybe)), [Maybe, Maybe, Partly, Yes]);
    assert_eq!(after(in_doubt(Partly)), [Partly, Partly, Partly, Yes]);
    assert_eq!(after(in_doubt(Yes)), [Yes; 4]);
}

#[test]
fn a_spent_key_lifts_only_the_maybe_of_a_keyed_write() {
    let spent = Failure { spent_its_key: true, ..Failure::not_executed("It failed before") };
    for (nature, applied) in NATURES.into_iter().flat_map(|nature| IN_DOUBT.map(|applied| (nature, applied))) {
        let write = Write::InDoubt(doubt(nature, applied)).after_failure(doubt(nature, applied), &spent, at(0));
        assert_eq!(write == Write::NotApplied, (nature, applied) == (Nature::Keyed, Extent::Maybe));
    }
    assert!(!spent.after_applying(Extent::Partly).spent_its_key);
}

#[test]
fn a_file_that_was_taken_away_can_no_longer_be_replaced() {
    let taken = Failure { was_taken_away: true, ..Failure::unknown("Gone") };
    let write = Write::NotApplied.after_failure(doubt(Nature::Idempotent, Extent::Maybe), &taken, at(0));
    assert_eq!(write.next(all_means(Nature::Idempotent)[0], at(1)), Next::Review);
}

#[test]
fn not_there_lifts_only_a_maybe_and_only_in_time() {
    use Next::{Done, Review, Send};
    let wait = Next::Wait(at(30));
    let sightings = [
        Sighting::Found("id".to_owned()),
        Sighting::NotThere,
        Sighting::Nothing { may_pass: true },
        Sighting::Nothing { may_pass: false },
    ];
    for (applied, asked_at, expected) in [
        (Extent::Maybe, 29, [Done, wait, wait, Review]),
        (Extent::Maybe, 30, [Done, Send, Review, Review]),
        (Extent::Partly, 29, [Review; 4]),
        (Extent::Partly, 30, [Review; 4]),
        (Extent::Yes, 29, [Done, wait, wait, Review]),
        (Extent::Yes, 30, [Done, Review, Review, Review]),
    ] {
        let state = |next| match next {
            Done => Write::Done(Proof::Found(Some("id".to_owned()))),
            Send => Write::NotApplied,
            _ => in_doubt(applied),
        };
        let found = sightings.clone().map(|sighting| in_doubt(applied).after_lookup(sighting, at(asked_at), SETTLE));
        assert_eq!(found, expected.map(|next| (state(next), next)), "{applied:?} {asked_at}");
    }
}

#[test]
fn a_try_that_nobody_saw_end_gets_its_time_from_the_first_look() {
    for last_seen_at in [None, Some(at(86_400))] {
        let write = Write::InDoubt(Doubt { last_seen_at, ..doubt(Nature::Write, Extent::Maybe) });
        let (write, next) = write.after_lookup(Sighting::NotThere, at(100), SETTLE);
        assert_eq!(
            (next, write.after_lookup(Sighting::NotThere, at(130), SETTLE).1),
            (Next::Wait(at(130)), Next::Send)
        );
    }
}

#[test]
fn an_answer_settles_a_doubt_and_nothing_else() {
    let answers = [
        None,
        Some((ReviewOutcome::DidNotHappen, Some("A person"))),
        Some((ReviewOutcome::Happened, Some("A person"))),
        Some((ReviewOutcome::Happened, None)),
    ];
    let answers = answers
        .map(|it| it.map(|(outcome, by)| Answer { outcome, evidence: None, by: by.map(str::to_owned), at: at(1) }));
    let after = |write: &Write| answers.each_ref().map(|answer| write.clone().after_review(answer.as_ref()));
    for write in IN_DOUBT.map(in_doubt) {
        let (told, found) = (Write::Done(Proof::Review(None)), Write::Done(Proof::Found(None)));
        assert_eq!(after(&write), [write, Write::NotApplied, told, found]);
    }
    for write in [Write::NotApplied, Write::Done(Proof::Answer)] {
        assert!(after(&write).iter().all(|after| *after == write));
    }
}
