//! `customers/redact` and `shop/redact`, judged by what is left in the data folder and what reaches the destination.

use reprise_model::*;
use reprise_tests::{Reply, SHOP, until};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::engine::customers::*;
use crate::engine::scene::*;

fn sending_the_event(step: Value) -> Value {
    with(step, json!({ "json": { "to": "crm", "line": "{{ event.name }}", "order": "{{ event | json }}" } }))
}

async fn found(scene: &Scene, words: &str) -> usize {
    let filter = RunFilter { q: Some(words.to_owned()), ..RunFilter::default() };
    scene.client.runs(&filter, &Paging::default()).await.unwrap().items.len()
}

#[tokio::test]
async fn no_trace_of_the_customer_is_left_and_others_lose_nothing() {
    let scene = connected().await;
    let greeting = json!({ "greeting": "Dear {{ event.customer.last_name }}" });
    let steps = json!([
        log("hello", "{{ event.customer.last_name }} of {{ event.address }}"),
        save("label", "labels/{{ event.name }}.txt", "{{ event.address }}"),
        { "id": "points", "kind": "key_value", "operation": "count_up", "key": "points-{{ event.email }}" },
        { "id": "start", "kind": "start_workflow", "workflow": "child", "event": greeting },
        once(sending_the_event(scene.post_once_off("crm", [200])), json!({ "key": "{{ event.email }}" })),
        { "id": "stop", "kind": "fail_run", "message": "No parcels to {{ event.address }}" },
    ]);
    scene.publish_as("child", json!([log("greet", "{{ event.greeting }}")]), by_hand()).await;
    scene.publish_as("main", steps, json!({ "alert": true })).await;
    scene.deliver("ann", ANN.order()).await;
    let first = scene.finished(scene.runs().await[0].id).await;
    until("the alert", async || scene.client.alerts(&Paging::default()).await.unwrap().items.pop()).await;
    let again = scene.client.run_again(first.run.id, OnVersion::default(), Some("pressed")).await.unwrap();
    scene.client.add_note(again.id, &NewNote { text: format!("Rang {}", ANN.name) }).await.unwrap();
    scene.deliver("bob", BOB.order()).await;
    send(&scene, "customers/update", "no-workflow", &ANN.customer()).await;
    send(&scene, "customers/update", "", &ANN.customer()).await;
    let bobs = until("all runs", async || {
        let runs = scene.runs().await;
        let bobs = runs.iter().find(|run| run.subject == "Order #1002")?.id;
        (runs.len() == 6 && runs.iter().all(|run| run.status.is_finished())).then_some(bobs)
    })
    .await;
    scene.client.add_note(bobs, &NewNote { text: format!("A friend of {}", ANN.email) }).await.unwrap();
    assert_eq!(found(&scene, ANN.name).await, 2);
    assert_eq!(traces(&scene, &ANN).await.len(), ANN.details().len(), "the search for traces finds each");

    let request = erased(&scene, "customers/redact", &ANN.erasure()).await;
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    assert_eq!((request.runs_erased, request.files_erased, request.left_undone, request.subject), (4, 1, 1, None));
    assert_eq!((found(&scene, ANN.name).await, found(&scene, BOB.name).await), (0, 1));
    assert_eq!(traces(&scene, &BOB).await.len(), BOB.details().len());
    assert_eq!(file(&scene, "labels/#1002.txt").unwrap(), BOB.address);
    assert_eq!(scene.client.attention().await.unwrap().total, 1);
    assert_eq!(scene.finished(first.run.id).await.trace(), first.trace());

    assert_refused(scene.client.run_again(first.run.id, OnVersion::default(), Some("pressed")).await, 409, "Check");
    assert_eq!(scene.deliver("ann", ANN.order()).await, 200);
    assert_eq!((scene.runs().await.len(), traces(&scene, &ANN).await.len()), (6, 0));
    assert_eq!(scene.applied(), ["crm #1001", "crm #1002"]);
}

/// Rows that grow move between pages, and leave copies behind that deleting them does not reach.
#[tokio::test]
async fn no_trace_is_left_among_many_runs() {
    let scene = connected().await;
    scene.publish(json!([log("hello", "{{ event.address }} {{ event.filler }}"), scene.post("crm", [200])])).await;
    let order = |index: usize| with([ANN, BOB][index % 2].order(), json!({ "filler": "x".repeat(index * 37 % 400) }));
    let events: Vec<_> = (0..400).map(order).collect();
    let job = scene.start_job(json!({ "kind": "manual_execution", "workflow": "main", "events": events })).await;
    scene.finished_job(&job).await;
    assert_eq!(found(&scene, ANN.name).await, 100);
    assert_eq!(erased(&scene, "customers/redact", &ANN.erasure()).await.runs_erased, 200);
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
}

#[tokio::test]
async fn an_erased_run_is_canceled_or_never_continued_and_says_why() {
    let scene = connected().await;
    let steps = json!([wait("pause", 0), scene.post_once_off("crm", [503])]);
    scene.publish_as("main", steps, json!({ "event_retries": { "times": 3, "interval_seconds": 600 } })).await;
    let failed = scene.finished(scene.begin(ANN.order()).await).await;
    assert!(failed.run.event_retry_at.is_some());
    scene.publish(json!([wait("pause", 600), scene.post("crm", [200])])).await;
    let waiting = scene.begin(ANN.order()).await;
    scene.until_status(waiting, RunStatus::Waiting).await;
    scene.publish(json!([scene.post("slow", [Reply::stall()]), scene.post("crm", [200])])).await;
    let running = scene.begin(ANN.order()).await;
    scene.until_hits("/slow", 1).await;

    let request = erased(&scene, "customers/redact", &ANN.erasure()).await;
    assert_eq!(request.runs.iter().map(|run| run.id).collect::<Vec<_>>(), [failed.run.id, waiting, running]);
    assert!(request.needs_attention && request.left_undone == 3);
    for run in request.runs {
        let overview = scene.client.run_overview(run.id).await.unwrap();
        assert!(run.redacted && run.status.is_finished() && run.event_retry_at.is_none());
        assert!(!overview.can_resume && !overview.can_run_again && !overview.needs_attention);
        assert_says(&overview.explanation, "cannot be resumed or run again");
        assert_refused(scene.client.run_again(run.id, OnVersion::default(), None).await, 409, "erased");
        assert_refused(scene.client.resume(run.id, &Resume::default(), None).await, 409, "erased");
    }
    for mode in ["resume", "again"] {
        let job = scene.start_job(json!({ "kind": "retry", "runs": [failed.run.id, waiting], "mode": mode })).await;
        assert_eq!(scene.finished_job(&job).await.skipped, 2);
    }
    let alert = until("the alert", async || scene.client.alerts(&Paging::default()).await.unwrap().items.pop()).await;
    assert_eq!(alert.title, "An erasure left 3 runs undone");
    scene.skip(3_600);
    scene.run(json!([scene.post("later", [200])]), BOB.order()).await;
    assert_eq!((scene.applied(), scene.reviews().await.len()), (vec!["slow".to_owned(), "later".to_owned()], 0));
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
}

#[tokio::test]
async fn a_job_skips_the_items_that_were_erased_before_their_turn() {
    let (scene, released) = (connected().await, CancellationToken::new());
    scene.publish(json!([sending_the_event(scene.post("crm", [Reply::from(200).held_until(&released)]))])).await;
    let events = [BOB.order(), ANN.order(), BOB.order()];
    let job = json!({ "kind": "manual_execution", "workflow": "main", "events": events, "batch_size": 1 });
    let job = scene.start_job(job).await;
    scene.until_hits("/crm", 1).await;
    erased(&scene, "customers/redact", &ANN.erasure()).await;
    released.cancel();
    assert_eq!(scene.finished_job(&job).await, JobCounts { total: 3, succeeded: 2, failed: 0, skipped: 1 });
    assert_eq!(scene.applied(), ["crm #1002", "crm #1002"]);
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
}

#[tokio::test]
async fn what_is_done_only_once_or_is_in_doubt_is_not_done_again_after_an_erasure() {
    for (reply, row) in [(Reply::from(200), "crm already_done"), (Reply::lost_answer(), "crm failed")] {
        let scene = connected().await;
        scene
            .run(
                json!([once(scene.post("crm", [reply, 200.into()]), json!({ "key": "{{ event.email }}" }))]),
                ANN.order(),
            )
            .await;
        erased(&scene, "customers/redact", &ANN.erasure()).await;
        erased(&scene, "shop/redact", &shop_erasure()).await;
        assert_eq!(traces(&scene, &ANN).await, [""; 0]);
        assert_eq!(scene.finished(scene.begin(ANN.order()).await).await.trace(), [row]);
        if row == "crm failed" {
            let resumed = scene.review(json!({ "outcome": "happened", "resume": true })).await.resumed.unwrap();
            assert_eq!(scene.finished(resumed.id).await.run.status, RunStatus::Succeeded);
        }
        assert_eq!((scene.applied().len(), scene.operations().await.len()), (1, 1));
    }
}

#[tokio::test]
async fn somebody_elses_order_that_only_mentions_them_is_finished_first() {
    let scene = connected().await;
    let list = Reply::from(200).applying(false).body(json!([ANN.customer(), BOB.customer()]));
    let name_only = json!({ "name": "{{ steps.list.body.first.last_name }}" });
    let steps = json!([
        scene.post("list", [list]),
        { "id": "start", "kind": "start_workflow", "workflow": "child", "event": name_only },
        wait("pause", 600),
        scene.post("crm", [200]),
    ]);
    scene.publish_as("child", json!([log("greet", "{{ event.name }}")]), by_hand()).await;
    scene.publish(steps).await;
    let bobs = scene.begin(BOB.order()).await;
    scene.until_status(bobs, RunStatus::Waiting).await;
    scene.finished(scene.runs().await[1].id).await;
    send(&scene, "customers/redact", "erase", &ANN.erasure()).await;
    assert_eq!(latest_request(&scene, PrivacyState::Waiting).await.runs[0].id, bobs);

    scene.skip(600);
    assert_eq!(latest_request(&scene, PrivacyState::Done).await.left_undone, 0);
    assert_eq!((scene.applied(), traces(&scene, &ANN).await.len()), (vec!["crm".to_owned()], 0));
    assert_eq!(scene.client.run(bobs).await.unwrap().subject, "Order #1002");
    assert_eq!(scene.client.run_event(bobs).await.unwrap(), BOB.order().to_string());
}

#[tokio::test]
async fn a_gift_to_them_is_finished_first_with_its_file_or_else_is_told_of() {
    for gives_up in [false, true] {
        let scene = connected().await;
        let read = json!({ "id": "read", "kind": "files", "operation": "read", "name": "{{ event.name }}.txt" });
        let label = save("label", "{{ event.name }}.txt", "{{ event.gift_for }}");
        let steps = json!([label, scene.post_once_off("crm", [503, 503, 200]), read]);
        scene.run(steps.clone(), ANN.order()).await;
        let gift = scene.run(steps, with(BOB.order(), json!({ "gift_for": ANN.phone }))).await;
        send(&scene, "customers/redact", "erase", &ANN.erasure()).await;
        let alerts = async || scene.client.alerts(&Paging::default()).await.unwrap().items.len();
        let request = latest_request(&scene, PrivacyState::Waiting).await;
        until("the alert", async || (alerts().await == 1).then_some(())).await;
        scene.client.close_privacy_request(request.id).await.unwrap();
        if gives_up {
            scene.skip(25 * 86_400);
            until("a second alert", async || (alerts().await == 2).then_some(())).await;
        } else {
            scene.resume(&gift, json!({})).await.unwrap();
        }
        let request = latest_request(&scene, PrivacyState::Done).await;
        assert_eq!((request.left_undone, request.needs_attention), (1 + u32::from(gives_up), gives_up));
        assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    }
}

#[tokio::test]
async fn a_workflow_can_pass_the_request_on_but_not_hold_it_up_for_ever() {
    for gives_up in [false, true] {
        let scene = connected().await;
        let step =
            with(scene.post_once_off("crm", [503, 200]), json!({ "json": { "to": "{{ event.customer.email }}" } }));
        let trigger = json!({ "trigger": { "kind": "shopify_webhook", "topic": "customers/redact" } });
        scene.publish_as("forget", json!([step]), trigger).await;
        send(&scene, "customers/redact", "erase", &ANN.erasure()).await;
        let failed = scene.finished(scene.runs().await[0].id).await;
        latest_request(&scene, PrivacyState::Waiting).await;
        if gives_up {
            scene.skip(25 * 86_400);
        } else {
            scene.resume(&failed, json!({})).await.unwrap();
        }
        assert_eq!(latest_request(&scene, PrivacyState::Done).await.left_undone, u32::from(gives_up));
        assert_eq!(scene.applied(), [ANN.email][..usize::from(!gives_up)]);
        assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    }
}

#[tokio::test]
async fn tables_lose_just_their_rows_and_other_files_go_whole() {
    let scene = connected().await;
    let (ann, bob, id) = (ANN.email, BOB.email, ANN.order);
    let others = format!("jo.{ann};5\" nail\r\n{ann}.au;x\r\n9{id};0.{id}\r\n{bob};\"two\r\nlines\"\r\n");
    let theirs = format!("{};\"{}\r\n\"\"flat\"\"\"\r\n\"a\nb\";{}\r\n", ann.to_uppercase(), ANN.address, ANN.phone);
    let lines = [json!({ "note": format!("to\n{ann}") }), json!({ "email": bob }), json!({ "order": id })];
    let files = [
        ("a/all.csv".to_owned(), format!("who;what\r\n{theirs}{others}"), Some(format!("who;what\r\n{others}"))),
        ("all.jsonl".to_owned(), lines.each_ref().map(Value::to_string).join("\n"), Some(format!("{}\n", lines[1]))),
        ("link.html".to_owned(), format!("{}?to%3D{}", "x,".repeat(1 << 20), ann.replace('@', "%40")), None),
        (format!("{id}/invoice.pdf"), "%PDF".to_owned(), None),
        (format!("receipt-{ann}.pdf"), "%PDF".to_owned(), None),
        ("bob.txt".to_owned(), bob.to_owned(), Some(bob.to_owned())),
    ];
    for (name, content, _) in &files {
        let path = scene.data().join("files").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let list =
        json!({ "id": "list", "kind": "key_value", "operation": "set", "key": "vips", "value": "{{ event.all }}" });
    scene.run(json!([list]), json!({ "all": [ann, bob] })).await;

    assert_eq!(erased(&scene, "customers/redact", &ANN.erasure()).await.files_erased, 5);
    for (name, _, left) in files {
        assert_eq!(file(&scene, &name), left, "{name}");
    }
    assert!(!scene.data().join("files").join(id.to_string()).exists());
    let get = json!({ "id": "list", "kind": "key_value", "operation": "get", "key": "vips" });
    assert_eq!(scene.run(json!([get]), json!({})).await.row("list").output["value"], json!([bob]));
}

#[tokio::test]
async fn a_shops_erasure_leaves_another_shop_alone() {
    let scene = connected().await;
    let other = format!("more-{SHOP}");
    scene.connect("other", json!({ "kind": "shopify", "shop": other, "client_secret": "another secret" })).await;
    let remember = json!({ "id": "kv", "kind": "key_value", "operation": "set", "key": "{{ event.name }}", "value": "{{ event.address }}" });
    let steps =
        json!([save("label", "{{ event.name }}.txt", "{{ event.address }}"), remember, log("where", "{{ shop }}")]);
    scene.publish(steps).await;
    for (who, shop) in [(ANN, SHOP), (BOB, &other)] {
        let start = StartRun { shop: Some(shop.to_owned()), ..reprise_tests::Rig::event(who.order()) };
        scene.finished(scene.client.start_run("main", &start).await.unwrap().id).await;
    }
    assert_eq!(erased(&scene, "customers/redact", &BOB.erasure()).await.runs_erased, 0);
    assert_eq!(erased(&scene, "shop/redact", &shop_erasure()).await.runs_erased, 1);
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
    assert_eq!(scene.runs().await.iter().map(|run| run.redacted).collect::<Vec<_>>(), [true, false]);
    assert_eq!(file(&scene, "#1002.txt").unwrap(), BOB.address);
}

#[tokio::test]
async fn a_signed_body_of_another_topic_or_shop_erases_nothing() {
    let scene = connected().await;
    let run = scene.run(json!([log("hello", "{{ event.email }}")]), ANN.order()).await;
    let elsewhere = json!({ "shop_domain": "other.myshopify.com" });
    for (topic, body) in [
        ("shop/redact", ANN.order()),
        ("shop/redact", ANN.erasure()),
        ("shop/redact", with(shop_erasure(), elsewhere.clone())),
        ("customers/redact", ANN.order()),
        ("customers/redact", ANN.data_request()),
        ("customers/redact", with(ANN.erasure(), elsewhere)),
        ("customers/data_request", ANN.erasure()),
    ] {
        assert_eq!(send(&scene, topic, "replayed", &body).await, 422, "{topic} {body}");
    }
    assert!(requests(&scene).await.is_empty());
    let nobody =
        with(ANN.erasure(), json!({ "customer": { "id": 1, "email": "", "phone": "0" }, "orders_to_redact": [] }));
    assert_eq!(erased(&scene, "customers/redact", &nobody).await.runs_erased, 0);
    assert!(!scene.client.run(run.run.id).await.unwrap().redacted);
}

#[tokio::test]
async fn an_erasure_is_finished_after_a_crash_at_any_commit() {
    for commits in 1.. {
        let mut scene = connected().await;
        let child = json!({ "id": "start", "kind": "start_workflow", "workflow": "child", "event": { "to": "{{ event.address }}" } });
        scene.publish_as("child", json!([log("greet", "{{ event.to }}")]), by_hand()).await;
        scene.publish(json!([child, save("label", "label.txt", "{{ event.address }}"), wait("pause", 600)])).await;
        scene.until_status(scene.begin(ANN.order()).await, RunStatus::Waiting).await;
        found(&scene, ANN.name).await;
        scene.crash_after(commits);
        delivery(scene.address, "customers/redact", "erase", &ANN.erasure()).send().await.ok();
        let is_done = async || {
            let listed = scene.client.privacy_requests(&PrivacyFilter::default(), &Paging::default()).await;
            listed.is_ok_and(|page| page.items.iter().any(|request| request.state == PrivacyState::Done))
        };
        if until("the crash", async || if is_done().await { Some(true) } else { scene.is_down().then_some(false) })
            .await
        {
            return assert!(commits > 5);
        }
        scene.start_again().await;
        send(&scene, "customers/redact", "erase", &ANN.erasure()).await;
        assert_eq!(latest_request(&scene, PrivacyState::Done).await.runs_erased, 2, "after {commits}");
        assert_eq!((traces(&scene, &ANN).await, requests(&scene).await.len()), (vec![], 1), "after {commits}");
    }
}

#[tokio::test]
async fn an_address_is_compared_whole() {
    let scene = connected().await;
    scene.publish(json!([log("hello", "{{ event.email }}")])).await;
    let others = ["o'#", "o’#", "mary__#", "jü#", "#.au", "#é"].map(|other| other.replace('#', ANN.email));
    let own = ["#", "'#'", "Ann <#>"].map(|own| own.replace('#', ANN.email));
    for (index, email) in others.iter().chain(&own).enumerate() {
        scene.deliver(&index.to_string(), json!({ "id": index + 1, "email": email })).await;
        scene.finished(scene.runs().await[index].id).await;
    }
    erased(&scene, "customers/redact", &ANN.erasure()).await;
    let erased: Vec<_> = scene.runs().await.iter().map(|run| run.redacted).collect();
    assert_eq!(erased, [[false; 6].as_slice(), &[true; 3]].concat());
}

#[tokio::test]
async fn an_edited_event_is_erased_with_its_original() {
    let scene = connected().await;
    scene.publish(json!([sending_the_event(scene.post("crm", [422]))])).await;
    scene.deliver("ann", ANN.order()).await;
    let run = scene.finished(scene.runs().await[0].id).await.run.id;
    let edited = EditedEvent { event: serde_json::value::to_raw_value(&json!({ "address": ANN.address })).unwrap() };
    scene.finished(scene.client.run_edited(run, &edited, None).await.unwrap().id).await;
    assert_eq!(erased(&scene, "customers/redact", &ANN.erasure()).await.runs_erased, 2);
    assert_eq!(traces(&scene, &ANN).await, [""; 0]);
}
