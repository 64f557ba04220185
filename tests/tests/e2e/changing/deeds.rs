//! What a version did, and the way back from it.

use reprise_client::pages;
use reprise_tests::Reply;

use super::*;

async fn counts(scene: &Scene, version: u32) -> (String, Vec<String>) {
    let VersionDeeds { summary, steps, .. } = scene.client.version_deeds("main", version).await.unwrap();
    let counts = |step: StepDeeds| {
        step.counts.into_iter().map(move |it| format!("{} {} {}", step.step, <&str>::from(it.outcome), it.count))
    };
    (summary, steps.into_iter().flat_map(counts).collect())
}

async fn listed(scene: &Scene, version: u32, filter: Value) -> Vec<Deed> {
    let filter = serde_json::from_value(filter).unwrap();
    let by_twos = async |paging: &Paging| {
        scene.client.deeds("main", version, &filter, &Paging { limit: Some(2), ..paging.clone() }).await
    };
    pages::all(by_twos).await.unwrap()
}

#[tokio::test]
async fn a_version_lists_its_branches_and_exactly_the_writes_that_reached_the_destination() {
    let scene = scene().await;
    let steps =
        |amount| json!([above(amount, json!([each_line(json!([scene.post("line", [200])]))])), log("note", "Seen")]);
    scene.publish(steps(500)).await;
    sell(&scene, [100, 600]).await;
    scene.publish(steps(50)).await;
    sell(&scene, [100, 600, 10]).await;
    scene.deliver("formula", with(order_of(9, 900), json!({ "name": "=1+1" }))).await;
    sell(&scene, []).await;

    assert_eq!(counts(&scene, 1).await.1, ["if yes 1", "if no 1", "line sent 2"]);
    let expected = ["if yes 3", "if no 1", "line sent 6"].map(str::to_owned).into();
    assert_eq!(counts(&scene, 2).await, ("Version 2 handled 4 events, and made 6 changes.".to_owned(), expected));
    let writes = listed(&scene, 2, json!({})).await;
    let told: Vec<_> = writes.iter().map(|it| format!("{} {:?}", it.subject, it.item)).collect();
    assert_eq!(told, ["=1+1", "#4", "#3"].map(|name| [0, 1].map(|item| format!("Order {name} [{item}]"))).concat());
    assert_says(&Some(writes[5].words.clone()), r#"/line · {"to":"line","order":3,"line":"b"}"#);
    let [declined] = listed(&scene, 2, json!({ "step": "if", "outcome": "no" })).await.try_into().unwrap();
    assert_eq!((&*declined.subject, declined.words.starts_with("No")), ("Order #5", true));

    let file = scene.data().join("writes.csv");
    scene.client.export_deeds("main", 2, &DeedFilter::default(), &file).await.unwrap();
    let table = std::fs::read_to_string(file).unwrap();
    assert_eq!((table.lines().count(), scene.crm.records().len()), (1 + 6, 2 + 6));
    assert_says(&table.lines().last().map(str::to_owned), r#""Order #3","3","line","2","sent","POST http"#);
    assert_refused(scene.client.version_deeds("main", 3).await, 404, "no version 3");
    let unknown = DeedFilter { step: Some("lien".to_owned()), outcome: None };
    assert_refused(scene.client.deeds("main", 2, &unknown, &Paging::default()).await, 404, "no step “lien”");
}

#[tokio::test]
async fn a_write_in_doubt_goes_by_its_review_and_a_resume_does_not_list_it_twice() {
    let scene = scene().await;
    let replies = [Reply::lost_answer(), Reply::lost_request(), 422.into(), 200.into()];
    scene.publish(json!([scene.post("first", [200]), scene.post("crm", replies)])).await;

    let lost = scene.run_of("main", order_of(1, 10)).await;
    let summary = "Version 1 handled 1 event, and made 1 change. 1 more may have gone through.";
    assert_eq!(
        counts(&scene, 1).await,
        (summary.to_owned(), vec!["first sent 1".to_owned(), "crm maybe_sent 1".to_owned()])
    );
    scene.review(json!({ "outcome": "happened" })).await;
    scene.resume(&lost, json!({})).await.unwrap();
    scene.run_of("main", order_of(2, 10)).await;
    scene.review(json!({ "outcome": "did_not_happen" })).await;
    let refused = scene.run_of("main", order_of(3, 10)).await;
    assert_eq!(counts(&scene, 1).await.1, ["first sent 3", "crm sent 1"]);
    scene.resume(&refused, json!({})).await.unwrap();

    scene.client.set_workflow_state("main", WorkflowState::Watching).await.unwrap();
    sell(&scene, [10]).await;
    let (summary, counts) = counts(&scene, 1).await;
    assert_eq!(
        summary,
        "Version 1 handled 3 events, and made 5 changes. It watched 1 event, and would have made 2 changes."
    );
    assert_eq!(counts, ["first sent 3", "first would_have_sent 1", "crm sent 2", "crm would_have_sent 1"]);
    assert_eq!(scene.crm.records().len(), 5);
}

#[tokio::test]
async fn a_write_that_resumes_repeat_under_its_key_is_listed_once() {
    let scene = scene().await;
    let crm = scene.post_once_off("crm", [Reply::lost_answer(), Reply::lost_answer(), 200.into()]);
    let mut run = scene.run(json!([with(crm, json!({ "idempotency_header": "Idempotency-Key" }))]), order()).await;
    for expected in ["crm maybe_sent 1", "crm sent 1"] {
        run = scene.resume(&run, json!({})).await.unwrap();
        assert_eq!(counts(&scene, 1).await.1, [expected]);
    }
}

#[tokio::test]
async fn going_back_publishes_the_earlier_file_once_however_often_it_is_pressed() {
    let scene = scene().await;
    let steps = |amount| json!([above(amount, json!([scene.post("voucher", [200])]))]);
    scene.publish(steps(500)).await;
    scene.publish(steps(50)).await;
    let back = GoBack { from: 2, to: 1 };
    assert_eq!(scene.client.go_back("main", back).await.unwrap().version, 3);
    assert_refused(scene.client.go_back("main", back).await, 409, "A newer version was published");
    assert_refused(scene.client.go_back("main", GoBack { from: 3, to: 3 }).await, 422, "not earlier");
    sell(&scene, [100, 600]).await;
    assert_eq!(scene.crm.records().iter().map(|it| &it["order"]).collect::<Vec<_>>(), [2]);

    let unconnected = with(scene.post("crm", [200]), json!({ "connection": "gone" }));
    scene.publish(json!([unconnected])).await;
    scene.publish(steps(500)).await;
    assert_refused(scene.client.go_back("main", GoBack { from: 5, to: 4 }).await, 422, "Version 4 has 1 problem");
}
