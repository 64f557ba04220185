//! Whatever becomes of an answer, each action's effect is there exactly once, or its run is in review.

use super::*;

fn writes() -> impl Iterator<Item = Value> {
    Services::steps().into_iter().filter(|step| step["action"] != "find_row")
}

fn is_by_webhook(step: &Value) -> bool {
    step["connection"].as_str().unwrap().ends_with("-webhook")
}

#[test]
fn every_action_is_among_the_steps() {
    let mut tested = Vec::from_iter(Services::steps().iter().map(|step| step["action"].as_str().unwrap().to_owned()));
    tested.dedup();
    assert_eq!(tested, Vec::from_iter(reprise_services::actions().into_iter().map(|action| action.name)));
}

async fn meet(fault: Fault, was_applied: bool) {
    for step in writes() {
        let it = Partners::start().await;
        it.services.discord.chatter(1);
        it.services.faults.next(Partners::write_of(&step), fault.clone());
        let run = it.call(step.clone()).await;
        assert!(it.services.faults.are_spent() && run.classes("call")[0] == Some(Unknown), "{step} {run:#?}");
        let outcome = (run.run.status, it.effects_of(&step), it.reviews().await.len());
        if !is_by_webhook(&step) {
            assert_eq!(outcome, (RunStatus::Succeeded, 1, 0), "{step} {run:#?}");
            continue;
        }
        assert_eq!(outcome, (RunStatus::Failed, was_applied.into(), 1), "{step}");
        assert!(run.row("call").row.tries[0].why.contains("a webhook cannot read its channel"), "{run:#?}");
        it.review(json!({ "outcome": if was_applied { "happened" } else { "did_not_happen" } })).await;
        assert_succeeds(&it.resume(&run, json!({})).await.unwrap());
        assert_eq!(it.effects_of(&step), 1, "{step}");
    }
}

#[tokio::test]
async fn after_a_lost_answer() {
    meet(Fault::LoseAnswer, true).await;
}

#[tokio::test]
async fn after_a_lost_request() {
    meet(Fault::LoseRequest, false).await;
}

#[tokio::test]
async fn after_a_page_that_is_not_the_services() {
    meet(Fault::AnswerAfterDoing(200, "<h1>Welcome to the hotel's network</h1>".into()), true).await;
}

#[tokio::test]
async fn after_a_crash_while_the_answer_is_awaited() {
    for step in writes().filter(|step| !is_by_webhook(step)) {
        let mut it = Partners::start().await;
        it.services.faults.next(Partners::write_of(&step), Fault::Stall);
        it.publish(json!([step])).await;
        let run = it.begin(event()).await;
        until("the effect", async || (it.effects_of(&step) == 1).then_some(())).await;
        it.crash().await;
        it.start_again().await;
        assert_succeeds(&it.resume(&it.finished(run).await, json!({})).await.unwrap());
        assert_eq!((it.effects_of(&step), it.reviews().await.len()), (1, 0), "{step}");
    }
}

#[tokio::test]
async fn a_read_that_loses_its_answer_is_made_again() {
    let (it, find) = (Partners::start().await, step("sheets", "find_row", json!({})));
    it.services.faults.next(Partners::write_of(&find), Fault::LoseAnswer);
    let run = it.call(find).await;
    assert_eq!((run.classes("call").len(), &run.row("call").output["cells"]["Customer"]), (2, &json!("Bo")));
}

#[tokio::test]
async fn an_error_that_may_come_after_the_work_is_looked_up() {
    let slack = Fault::AnswerAfterDoing(200, json!({ "ok": false, "error": "internal_error" }));
    for (step, fault) in [
        (step("slack", "post_message", json!({})), slack),
        (step("sheets", "add_row", json!({})), Fault::AnswerAfterDoing(503, json!({}))),
    ] {
        let it = Partners::start().await;
        it.services.faults.next(Partners::write_of(&step), fault);
        let run = it.call(step.clone()).await;
        assert_succeeds(&run);
        assert_eq!((run.classes("call"), it.effects_of(&step)), (vec![Some(Unknown)], 1));
    }
}

#[tokio::test]
async fn a_row_with_the_time_in_it_is_found_by_a_resume_but_not_sought_in_another_tab() {
    let (it, now) = (
        Partners::start().await,
        json!({ "cells": { "Order": "{{ 'now' | date: '%s' }}", "Status": "{{ event.note }}" } }),
    );
    let (add, faults) = (step("sheets", "add_row", now.clone()), &it.services.faults);
    faults.next("POST :append", Fault::LoseAnswer);
    faults.next("GET E:E", Fault::Answer(403, json!({})));
    let run = it.call(add.clone()).await;
    assert_eq!((run.run.status, it.reviews().await.len()), (RunStatus::Failed, 1));

    it.services.sheets.set_tab("Other", vec![vec!["Order".into(), "Status".into(), "Reprise key".into()]]);
    it.publish(json!([step("sheets", "add_row", with(now, json!({ "tab": "Other" })))])).await;
    assert_fails(&it.resume(&run, json!({ "version": "latest" })).await.unwrap(), Unknown, "has changed since");
    assert_eq!(it.services.sheets.rows("Other").len(), 1);

    it.skip(60);
    it.publish(json!([add])).await;
    assert_succeeds(&it.resume(&run, json!({ "version": "latest" })).await.unwrap());
    assert_eq!((it.effects_of(&add), it.reviews().await.len()), (1, 0));
}

#[tokio::test]
async fn an_equal_message_of_another_run_is_not_taken_for_the_lost_one() {
    for step in [
        step("twilio", "send_sms", json!({})),
        step("discord", "send_message", json!({})),
        step("slack", "post_message", json!({})),
    ] {
        let it = Partners::start().await;
        for fault in [None, Some(Fault::LoseRequest), Some(Fault::LoseAnswer), Some(Fault::LoseRequest)] {
            fault.into_iter().for_each(|fault| it.services.faults.next("POST", fault));
            assert_succeeds(&it.call(step.clone()).await);
        }
        assert_eq!(it.effects_of(&step), 4, "{step}");
    }
}

#[tokio::test]
async fn a_text_is_not_sought_in_another_account_or_among_another_senders() {
    let (it, send) = (Partners::start().await, step("twilio", "send_sms", json!({})));
    let now = chrono::Utc::now().to_rfc2822();
    let others = json!({ "sid": "SM9", "from": "+15550100999", "to": "+447700900123", "body": format!("#1002: {NOTE}"), "date_created": now });
    it.services.twilio.messages().push(others);
    it.services.faults.next("POST", Fault::LoseRequest);
    assert_eq!((it.call(send.clone()).await.classes("call"), it.effects_of(&send)), (vec![Some(Unknown), None], 2));

    it.services.faults.next("POST", Fault::LoseAnswer);
    it.services.faults.next("GET", Fault::Answer(401, json!({})));
    let run = it.call(send).await;
    it.connect("twilio", with(it.services.settings("twilio"), json!({ "account_sid": format!("AC{:032}", 1) }))).await;
    assert_fails(&it.resume(&run, json!({})).await.unwrap(), Unknown, "has changed since");
}

#[tokio::test]
async fn a_lookup_that_is_throttled_is_made_again() {
    let (it, post) = (Partners::start().await, step("slack", "post_message", json!({})));
    it.services.faults.next("POST", Fault::LoseRequest);
    for fault in [Fault::Answer(200, json!({ "ok": true, "messages": [] })), Fault::Throttle(1)] {
        it.services.faults.next("GET history", fault);
    }
    assert_succeeds(&it.call(post.clone()).await);
    assert_eq!((it.services.faults.like("GET history").len(), it.effects_of(&post)), (3, 1));
}

#[tokio::test]
async fn a_message_is_found_behind_many_later_ones() {
    let (it, send) = (Partners::start().await, step("discord", "send_message", json!({})));
    it.services.faults.next("POST", Fault::LoseAnswer);
    it.services.faults.next("GET /messages", Fault::Answer(403, json!({})));
    let run = it.call(send.clone()).await;
    it.services.discord.chatter(250);
    assert_succeeds(&it.resume(&run, json!({})).await.unwrap());
    assert_eq!(it.effects_of(&send), 1);
}

/// Each spoils the evidence between the first lookup, which fails, and that of the resume.
#[tokio::test]
async fn a_lookup_that_cannot_be_sure_leaves_it_to_a_person() {
    let cases: [(_, _, fn(&Services), _); 6] = [
        (
            step("discord", "send_message", json!({})),
            "GET /messages",
            |it| it.discord.disown_messages(),
            "another text or sender",
        ),
        (
            step("sheets", "add_row", json!({})),
            "GET E:E",
            |it| {
                let indented =
                    |(at, row): (usize, Vec<Value>)| if at < 2 { [vec!["".into()], row].concat() } else { row };
                it.sheets.set_tab("Orders", it.sheets.rows("Orders").into_iter().enumerate().map(indented).collect());
            },
            "in the wrong column",
        ),
        (step("slack", "post_message", json!({})), "GET history", |it| it.chat.drop_metadata(), "without its key"),
        (
            step("discord", "send_message", json!({})),
            "GET /messages",
            |it| it.discord.hide_history(),
            "may not read its history",
        ),
        (
            step("twilio", "send_sms", json!({})),
            "GET",
            |it| it.twilio.messages()[0]["body"] = format!("Sent from your trial account - {NOTE}").into(),
            "has another text",
        ),
        (
            step("sheets", "add_row", json!({})),
            "GET E:E",
            |it| {
                it.sheets
                    .set_tab("Orders", it.sheets.rows("Orders").into_iter().map(|row| row[..4].to_vec()).collect());
            },
            "no column “Reprise key”",
        ),
    ];
    for (step, lookup, spoil, cause) in cases {
        let it = Partners::start().await;
        it.services.faults.next(Partners::write_of(&step), Fault::LoseAnswer);
        it.services.faults.next(lookup, Fault::Answer(403, json!({})));
        let run = it.call(step.clone()).await;
        spoil(&it.services);
        assert_fails(&it.resume(&run, json!({})).await.unwrap(), Unknown, cause);
        assert_eq!((it.effects_of(&step), it.reviews().await.len()), (1, 1), "{step}");
    }
}
