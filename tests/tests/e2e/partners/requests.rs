//! The HTTP step's rule on success, a POST that only reads, forms and files.

use super::*;
use crate::engine::customers::save;

fn post(scene: &Scene, replies: impl IntoIterator<Item = Reply>, more: Value) -> Value {
    with(
        json!({ "id": "call", "kind": "http_request", "method": "POST", "url": scene.crm.script("/rpc", replies) }),
        more,
    )
}

fn no_error() -> Value {
    json!({ "succeeded_when": { "left": "{{ output.body.error }}", "op": "is_blank" } })
}

fn refusal() -> Reply {
    Reply::from(200).body(json!({ "error": "no such product" })).applying(false)
}

#[tokio::test]
async fn an_error_under_a_200_leaves_a_write_in_review() {
    let scene = Scene::start().await;
    let run = scene.run(json!([post(&scene, [refusal(), 200.into()], no_error())]), event()).await;
    assert_fails(
        &run,
        Permanent,
        "it did not work: “no such product” is not blank. This step's rule is: output.body.error is",
    );
    assert_eq!((run.row("call").row.applied, scene.reviews().await.len()), (Some(Applied::Uncertain), 1));
    scene.resume(&run, json!({})).await.ok();
    assert_eq!(scene.crm.hits("/rpc"), 1);
}

#[tokio::test]
async fn unless_its_author_says_that_nothing_was_done() {
    let (scene, rule) = (Scene::start().await, with(no_error(), json!({ "otherwise_nothing_done": true })));
    let run = scene.run(json!([post(&scene, [refusal(), 200.into()], rule)]), event()).await;
    assert_eq!((run.row("call").row.applied, scene.reviews().await.len()), (Some(Applied::NotDone), 0));
    let resumed = scene.resume(&run, json!({})).await.unwrap();
    assert_eq!(
        (resumed.run.status, &resumed.row("call").row.undefined, scene.crm.records().len()),
        (RunStatus::Succeeded, &vec![], 1)
    );
}

#[tokio::test]
async fn an_answer_that_the_rule_cannot_judge_does_not_show_that_nothing_was_done() {
    let scene = Scene::start().await;
    for (rule, reply) in [
        (
            json!({ "left": "{{ output.body.code }}", "op": "<", "right": "400" }),
            Reply::from(200).body(json!({ "code": "fine" })),
        ),
        (
            json!({ "left": "{{ output.body.ok }}", "op": "==", "right": "true" }),
            Reply::from(200).body("<h1>Done</h1>"),
        ),
        (json!({ "left": "{{ output.body.ok }}", "op": "is_true" }), Reply::from(202).body("")),
    ] {
        let step = post(&scene, [reply], json!({ "succeeded_when": rule, "otherwise_nothing_done": true }));
        let run = scene.run(json!([step]), event()).await;
        assert_fails(&run, Permanent, "cannot tell whether it worked");
        assert_eq!(run.row("call").row.applied, Some(Applied::Uncertain));
    }
}

#[tokio::test]
async fn the_editor_checks_the_rule() {
    let scene = Scene::start().await;
    let read =
        |rule| json!({ "id": "call", "kind": "http_request", "url": "https://crm.test", "succeeded_when": rule });
    let entries = json!({ "list": "{{ output.body.results }}", "as": "result", "match": "all", "rule": { "left": "{{ result.ok }}", "op": "==", "right": "true" } });
    assert_eq!(findings(&scene, read(entries)).await, [""; 0]);
    assert_eq!(
        findings(&scene, read(json!({ "all": [{ "op": "is_blank" }] }))).await,
        ["succeeded_when.all.0.left: Fill this in."]
    );
}

#[tokio::test]
async fn a_post_that_only_reads_is_repeated_previewed_and_can_be_a_lookup() {
    let scene = Scene::start().await;
    let found = || Reply::from(200).body(json!({ "id": "found" })).applying(false);
    let search = post(
        &scene,
        [Reply::lost_request(), found()],
        json!({ "only_reads": true, "json": { "q": "{{ event.id }}" } }),
    );
    assert_eq!(scene.run(json!([search]), event()).await.classes("call"), [Some(Unknown), None]);
    assert_eq!(scene.preview(json!([search]), event()).await.row("call").output["body"]["id"], "found");

    let mut lookup = with(post(&scene, [refusal(), found()], no_error()), json!({ "only_reads": true }));
    lookup.as_object_mut().unwrap().remove("id");
    let once = json!({ "action": "create", "key": "{{ event.id }}", "lookup": { "step": lookup, "found": "{{ output.body.id }}" } });
    let run =
        scene.run(json!([with(scene.post("create", [Reply::lost_answer()]), json!({ "once": once }))]), event()).await;
    assert!(run.row("create").row.tries[0].why.contains("no such product"), "{run:#?}");
    assert_succeeds(&scene.resume(&run, json!({})).await.unwrap());
    assert_eq!(scene.applied(), ["create"]);
}

#[tokio::test]
async fn forms_and_files_arrive_whole() {
    let scene = Scene::start().await;
    let sent = async |body: Value| {
        let steps = json!([save("list", "lists/1002.csv", "sku,count\r\nMÜG,2\r\n"), post(&scene, [200.into()], body)]);
        assert_succeeds(&scene.run(steps, event()).await);
        let request = scene.crm.requests().pop().unwrap();
        (request.headers["content-type"].to_str().unwrap().to_owned(), request.body)
    };
    let form = json!({ "order": "{{ event.name }}", "note": "{{ event.note }}" });
    let (kind, body) = sent(json!({ "form": form })).await;
    let pairs: Value = url::form_urlencoded::parse(&body).collect();
    assert_eq!(
        (kind.as_str(), pairs),
        ("application/x-www-form-urlencoded", json!({ "order": "#1002", "note": NOTE }))
    );

    let (kind, body) = sent(json!({ "body_file": "lists/1002.csv" })).await;
    assert!(kind.starts_with("text/csv") && body == "sku,count\r\nMÜG,2\r\n", "{kind} {body:?}");

    // A form's parts are laid out as an email's are.
    let (kind, body) = sent(json!({ "form": form, "files": { "list": "lists/1002.csv" } })).await;
    let whole = [format!("Content-Type: {kind}\r\n\r\n").as_bytes(), &body].concat();
    let parts = mail_parser::MessageParser::new().parse(&whole).unwrap().parts;
    assert_eq!(
        Vec::from_iter(parts[1..].iter().map(|part| part.text_contents().unwrap())),
        ["#1002", NOTE, "sku,count\r\nMÜG,2\r\n"]
    );
    assert!(String::from_utf8_lossy(&body).contains(r#"name="list"; filename="1002.csv""#));

    let run = scene.run(json!([post(&scene, [200.into()], json!({ "files": { "list": "gone.csv" } }))]), event()).await;
    assert_fails(&run, Permanent, "gone.csv");
    assert_eq!((scene.crm.hits("/rpc"), scene.reviews().await.len()), (3, 0));
    let both = post(&scene, [200.into()], json!({ "form": form, "json": {} }));
    assert!(findings(&scene, both).await[0].contains("either “json” or “form”"));
}
