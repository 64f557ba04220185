//! A draft beside what happened.

use reprise_tests::Reply;

use super::*;

fn get(scene: &Scene, id: &str, answers: impl IntoIterator<Item = Value>) -> Value {
    let replies = answers.into_iter().map(|answer| Reply::from(200).body(answer));
    json!({ "id": id, "kind": "http_request", "url": scene.crm.script(&format!("/{id}"), replies) + "?order={{ event.id }}" })
}

#[tokio::test]
async fn a_typo_is_counted_and_opens_side_by_side_and_nothing_is_sent_or_stored() {
    let scene = scene().await;
    let voucher = json!([once(scene.post("voucher", [200]), json!({}))]);
    scene.publish(json!([above(500, voucher.clone())])).await;
    sell(&scene, (1..=20).map(|number| number * 40)).await;
    let stored = async || {
        let mut counts = Vec::new();
        for table in ["runs", "steps", "events", "operations", "audit", "attention"] {
            counts.push(scene.count_rows(table).await);
        }
        (counts, scene.crm.requests().len())
    };
    let before = stored().await;

    let draft = json!([above(50, voucher.clone())]);
    let found = backtest(&scene, draft.clone()).await;
    assert_eq!(found.summary, "11 of the last 20 would go differently: 11 more run “voucher”.");
    assert_eq!(said(&found.findings), ["11 more run “voucher”", "11 more meet the condition “Big order?”"]);
    assert_eq!((found.events.len(), &*found.events[0].subject, found.gaps), (11, "Order #12", Vec::new()));

    let request = SidesRequest { file: file(draft), event: found.events[0].id.clone(), search: None };
    let sides = scene.client.backtest_sides("main", &request).await.unwrap();
    let [condition, write] = sides.steps.try_into().unwrap();
    assert_eq!(sides.before, "What happened, on version 1");
    assert!(condition.before.unwrap().summary.starts_with("No") && condition.after.unwrap().summary.starts_with("Yes"));
    assert_eq!((write.differs, write.before), (true, None));
    assert_says(&write.after.unwrap().sent.unwrap().body, "12");

    let stricter = backtest(&scene, json!([above(760, voucher)])).await;
    assert_eq!(stricter.summary, "7 of the last 20 would go differently: 7 no longer run “voucher”.");
    assert_eq!(stored().await, before);
}

#[tokio::test]
async fn the_time_a_key_an_answer_a_new_name_or_new_retry_settings_make_no_difference() {
    let scene = scene().await;
    let steps = |first: &str| {
        let mut crm = with(scene.post("crm", [200]), json!({ "id": first, "idempotency_header": "Idempotency-Key" }));
        crm["json"] = json!({ "at": "{{ 'now' | date: '%s' }}", "run": "{{ run.id }}" });
        let mut note = scene.post("note", [200]);
        note["json"] = json!({ "record": format!("{{{{ steps.{first}.body.id }}}}") });
        json!([crm, wait("pause", 0), each_line(json!([note]))])
    };
    scene.publish(steps("crm")).await;
    sell(&scene, [10, 20]).await;
    until("the runs", async || (scene.crm.records().len() == 6).then_some(())).await;
    scene.skip(86_400);

    let mut draft = steps("renamed");
    draft[0] = failing(draft[0].clone(), json!({ "extra_tries": 1 }));
    draft.as_array_mut().unwrap().push(log("done", "Done"));
    let found = backtest(&scene, draft).await;
    assert_eq!((&*found.summary, found.gaps), ("None of the last 2 would go differently.", Vec::new()));

    let mut draft = steps("crm");
    draft[0]["json"]["more"] = json!(1);
    draft[1]["seconds"] = json!(60);
    let found = backtest(&scene, draft).await;
    assert_eq!(said(&found.findings), ["2 send something else in “crm”", "2 wait for another time at “pause”"]);
}

#[tokio::test]
async fn a_read_goes_by_its_recorded_answer_and_says_where_it_has_none() {
    let scene = scene().await;
    let score = get(&scene, "score", [1, 9, 5].map(|score| json!({ "score": score })));
    let steps = |read: &Value, least| {
        json!([read, when("{{ steps.score.body.score }}", ">", least, json!([scene.post("flag", [200])]))])
    };
    scene.publish(steps(&score, 7)).await;
    sell(&scene, [10]).await;
    sell(&scene, [10]).await;

    let found = backtest(&scene, steps(&score, 0)).await;
    assert_eq!((found.different, &*found.events[0].subject, scene.crm.hits("/score")), (1, "Order #1", 2));
    assert_eq!(found.summary, "1 of the last 2 would go differently: 1 more runs “flag”.");

    let asked_otherwise = with(score.clone(), json!({ "url": scene.crm.url("/score?v=2") }));
    let found = backtest(&scene, steps(&asked_otherwise, 7)).await;
    assert_eq!(said(&found.findings)[0], "1 no longer runs “flag”");
    assert_eq!(said(&found.gaps), ["For 2, “score” had no recorded answer, and was read as it is now"]);

    let is_down = with(score.clone(), json!({ "url": scene.crm.script("/down", [503]) }));
    let found = backtest(&scene, steps(&is_down, 7)).await;
    assert_eq!((found.different, found.unclear, &*found.summary), (0, 2, "It could not be tried on the last 2."));
    assert_says(&Some(found.gaps[0].words.clone()), "For 2, “score” could not be read: ");

    let mistyped = with(score, json!({ "url": scene.crm.script("/scroe", [404]) }));
    let found = backtest(&scene, steps(&mistyped, 7)).await;
    assert_says(&Some(found.summary), "2 of the last 2 would go differently: 2 fail at “score”: ");
    assert_eq!(scene.crm.hits("/flag"), 1);
}

#[tokio::test]
async fn a_run_that_failed_or_still_waits_neither_differs_for_that_nor_hides_a_later_change() {
    let scene = scene().await;
    let crm = scene.post_once_off("crm", [422, 200]);
    let steps = |amount| json!([crm, wait("days", 200_000), above(amount, json!([scene.post("voucher", [200])]))]);
    scene.publish(steps(500)).await;
    sell(&scene, [100]).await;
    sell(&scene, [100, 900]).await;
    let statuses: Vec<_> = scene.runs().await.iter().map(|run| run.status).collect();
    assert_eq!(statuses, [RunStatus::Failed, RunStatus::Waiting, RunStatus::Waiting]);

    assert_eq!(backtest(&scene, steps(500)).await.summary, "None of the last 3 would go differently.");
    let found = backtest(&scene, steps(50)).await;
    assert_eq!(said(&found.findings)[0], "2 more run “voucher”");
    let request = SidesRequest { file: file(steps(50)), event: found.events[1].id.clone(), search: None };
    let sides = scene.client.backtest_sides("main", &request).await.unwrap();
    let before: Vec<_> = sides.steps.iter().flat_map(|step| &step.before).map(|side| side.summary.as_str()).collect();
    assert!(before[0].starts_with("Failed") && before[2].starts_with("The run did not get here. No"), "{before:?}");
}

#[tokio::test]
async fn the_same_write_at_another_point_is_a_difference_and_so_is_an_hour_more() {
    let scene = scene().await;
    let (first, second, week) = (scene.post("first", [200]), scene.post("second", [200]), wait("week", 604_800));
    scene.publish(json!([first, second, week])).await;
    sell(&scene, [10]).await;
    for (draft, expected) in [
        (json!([first, week, second]), "1 comes sooner or later to “second”"),
        (json!([second, first, week]), "1 comes sooner or later to “first”"),
        (json!([first, second, wait("week", 608_400)]), "1 waits for another time at “week”"),
    ] {
        assert_eq!(said(&backtest(&scene, draft).await.findings), [expected]);
    }
    let with_a_schedule = json!({ "more_triggers": [{ "kind": "schedule", "cron": "0 8 * * *", "time_zone": "UTC" }] });
    let file = with(serde_json::from_str(&file(json!([first, second, week]))).unwrap(), with_a_schedule).to_string();
    let found = scene.client.backtest("main", &BacktestRequest { file, ..Default::default() }).await.unwrap();
    assert_eq!(said(&found.gaps), ["For 1, the trigger was another, and only the steps were tried"]);
}

#[tokio::test]
async fn a_step_that_does_not_show_its_input_is_done_afresh_when_that_may_differ() {
    let scene = scene().await;
    let through = [
        (json!({ "kind": "liquid_script", "script": "{{ steps.rate.message }}" }), "text"),
        (json!({ "kind": "read_data", "format": "json", "text": "[{{ steps.rate.message }}]" }), "value"),
    ];
    for (step, output) in through {
        let mut email = scene.post("email", [200]);
        email["json"] = json!({ "discount": format!("{{{{ steps.through.{output} }}}}") });
        let steps = |rate| json!([log("rate", rate), with(step.clone(), json!({ "id": "through" })), email]);
        scene.publish(steps("10")).await;
        sell(&scene, [10]).await;
        let differs = async |rate| {
            let request = BacktestRequest { last: Some(1), ..trial(steps(rate)) };
            scene.client.backtest("main", &request).await.unwrap().different
        };
        assert_eq!((differs("10").await, differs("90").await), (0, 1), "{step}");
    }
}

#[tokio::test]
async fn a_change_behind_an_answer_that_never_came_is_not_called_the_same() {
    let scene = scene().await;
    let steps = |title: &str, path: &str| {
        let read = json!({ "id": "read", "title": title, "kind": "http_request", "url": scene.crm.url(path) + "{{ steps.crm.body.id }}" });
        json!([
            scene.post("crm", [200]),
            read,
            with(scene.post("note", [200]), json!({ "json": "{{ steps.read.body }}" }))
        ])
    };
    scene.client.publish_to_watch("main", file(steps("Read", "/a/"))).await.unwrap();
    sell(&scene, [10]).await;
    assert_eq!(backtest(&scene, steps("Retitled", "/a/")).await.summary, "The last event would not go differently.");
    assert_eq!(backtest(&scene, steps("Read", "/b/")).await.summary, "It could not be tried on the last event.");
}

#[tokio::test]
async fn switching_only_once_off_shows_the_duplicates_that_it_kept_back() {
    let scene = scene().await;
    let voucher = scene.post("voucher", [200]);
    let guarded = json!([once(voucher.clone(), json!({}))]);
    scene.publish(guarded.clone()).await;
    for copy in ["first", "second", "third"] {
        scene.deliver(copy, order_of(1, 10)).await;
        sell(&scene, []).await;
    }
    assert_eq!(backtest(&scene, guarded).await.different, 0);
    assert_eq!(said(&backtest(&scene, json!([voucher])).await.findings), ["2 more run “voucher”"]);
}

#[tokio::test]
async fn a_new_workflow_is_tried_on_the_events_of_its_trigger() {
    let scene = scene().await;
    let steps = json!([above(500, json!([scene.post("voucher", [200])]))]);
    assert_eq!(backtest(&scene, steps.clone()).await.summary, "There are no past events to try it on.");
    sell(&scene, [100, 600, 700]).await;
    assert_eq!(scene.deliver("1", order_of(1, 100)).await, 200, "a duplicate");
    let found = backtest(&scene, steps.clone()).await;
    assert_eq!(found.summary, "2 of the last 3 would have something done: 2 run “voucher”.");

    let by_its_answer = when("{{ steps.voucher.body.id }}", "==", "7", json!([scene.post("note", [200])]));
    let found = backtest(&scene, json!([scene.post("voucher", [200]), by_its_answer])).await;
    assert_eq!(said(&found.findings), ["3 run “voucher”"]);
    assert_eq!(said(&found.gaps), ["For 3, “Big order?” goes by the answer to something that was never sent"]);

    scene.publish(steps.clone()).await;
    let found = backtest(&scene, steps.clone()).await;
    assert_eq!(found.summary, "None of the last 3 would go differently.");
    assert_eq!(said(&found.gaps), ["For 3, there was no run, so the draft was compared with version 1"]);

    sell(&scene, [800]).await;
    let request = BacktestRequest { file: file(steps).replace("orders/create", "orders/paid"), ..Default::default() };
    let found = scene.client.backtest("main", &request).await.unwrap();
    assert_eq!(said(&found.findings), ["1 no longer runs “voucher”", "1 no longer starts the workflow"]);
}

#[tokio::test]
async fn parts_add_up_to_the_whole_whatever_comes_meanwhile() {
    let scene = scene().await;
    let steps = |amount| json!([above(amount, json!([scene.post("voucher", [200])]))]);
    scene.publish(steps(5000)).await;
    sell(&scene, 1..=270).await;
    let whole = BacktestRequest { last: Some(260), ..trial(steps(200)) };
    let expected = scene.client.backtest("main", &whole).await.unwrap();
    assert_eq!((expected.total, expected.different, expected.planned), (260, 70, 260));

    let (mut request, mut parts) = (BacktestRequest { in_parts: Some(true), ..whole }, 0);
    let found = loop {
        let found = scene.client.backtest("main", &request).await.unwrap();
        (request.so_far, parts) = (Some(found.clone()), parts + 1);
        if found.next.is_none() {
            break found;
        }
        assert_eq!(found.planned, 260);
        sell(&scene, [999]).await;
    };
    assert!(parts > 1);
    assert_eq!(found, expected);
    assert_refused(scene.client.backtest("main", &request).await, 422, "“so_far” must be an answer that has a “next”");

    scene.skip(3600);
    let since = Some(scene.clock.now());
    sell(&scene, [300, 1]).await;
    let recent = scene.client.backtest("main", &BacktestRequest { since, ..trial(steps(200)) }).await.unwrap();
    assert_eq!((recent.total, recent.different), (2, 1));
}

#[tokio::test]
async fn what_cannot_be_tried_is_refused_or_left_out_by_name() {
    let scene = scene().await;
    let steps = json!([scene.post("crm", [200])]);
    scene.publish(steps.clone()).await;
    scene.deliver("ann", with(order_of(1, 10), json!({ "email": "ann@example.com" }))).await;
    sell(&scene, [20]).await;
    for (last, cause) in [(0, "from 1 to 10,000 events, not 0"), (10_001, "not 10001")] {
        assert_refused(
            scene.client.backtest("main", &BacktestRequest { last: Some(last), ..trial(steps.clone()) }).await,
            422,
            cause,
        );
    }
    assert_refused(scene.client.backtest("main", &trial(json!([{ "id": "a" }]))).await, 422, "kind");

    let huge = json!({ "id": "each", "kind": "repeat_for_each", "items": Vec::from_iter(0..10_000), "steps": [log("note", "")] });
    let found = backtest(&scene, json!([huge])).await;
    assert_eq!((found.unclear, said(&found.gaps)), (2, vec!["For 2, the run is too large to try"]));

    let anns = backtest(&scene, json!([])).await.events.pop().unwrap();
    let erasure = serde_json::from_value(json!({ "customer": "ann@example.com" })).unwrap();
    scene.client.erase_customer(&erasure).await.unwrap();
    until("the erasure", async || (backtest(&scene, json!([])).await.total == 1).then_some(())).await;
    let request = SidesRequest { file: file(steps), event: anns.id, search: None };
    assert_refused(scene.client.backtest_sides("main", &request).await, 404, "is no longer there");
}
