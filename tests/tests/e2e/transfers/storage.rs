//! Storage.

use tempfile::TempDir;

use crate::transfers::servers::FileServer;
use crate::transfers::servers::Moment::{After, AnswerTo, Before};
use crate::transfers::servers::Trouble::{self, Answer, Cut, Stall};
use crate::transfers::*;

async fn start() -> (Rig, FileServer) {
    let (rig, server) = (Rig::start().await, FileServer::bucket().await);
    rig.connect("store", server.connection.clone()).await;
    (rig, server)
}

fn step(operation: &str, fields: Value) -> Value {
    with(&json!({ "kind": "storage", "connection": "store", "operation": operation }), fields)
}

fn put() -> Value {
    step("put", json!({ "path": "a.txt", "content": "content", "timeout_seconds": PATIENCE_SECONDS }))
}

async fn does_every_operation(rig: &Rig, root: &Path) {
    let path = "orders/größe #1+&.json";
    let content = r#"{"id": {{ event.id }}, "name": "{{ event.name }}"}"#;
    run(rig, step("put", json!({ "path": path, "content": content }))).await.went("ok: done");
    run(rig, step("put", json!({ "path": "orders/old/1.txt", "content": "" }))).await.went("ok: done");
    assert_eq!(names_in(root), [path, "orders/old/1.txt"]);
    let read = run(rig, step("get", json!({ "path": path }))).await;
    assert_eq!(read.went("ok").output["json"], json!({ "id": event()["id"], "name": event()["name"] }));
    let list = run(rig, step("list", json!({ "folder": "orders/" }))).await;
    assert_eq!((paths(list.went("ok")), &list.output["folders"]), (vec![path], &json!(["orders/old"])));
    assert!(paths(run(rig, step("list", json!({ "folder": "nothing" }))).await.went("ok")).is_empty());

    preview(rig, step("delete", json!({ "path": "orders/old/1.txt" }))).await;
    assert_eq!(preview(rig, put()).await.sent.unwrap().body.unwrap(), "content");
    for _ in 0..2 {
        run(rig, step("delete", json!({ "path": path }))).await.went("ok: done");
    }
    run(rig, step("get", json!({ "path": path }))).await.went("permanent");
    assert_eq!(names_in(root), ["orders/old/1.txt"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bucket_does_every_operation() {
    let (rig, server) = start().await;
    does_every_operation(&rig, &server.path("")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_does_every_operation_and_cannot_be_left() {
    let (rig, outside) = (Rig::start().await, TempDir::new().unwrap());
    let root = outside.path().join("drive");
    rig.connect("store", json!({ "kind": "folder", "path": root })).await;
    run(&rig, put()).await.went(NEVER_REACHED);
    std::fs::create_dir(&root).unwrap();
    does_every_operation(&rig, &root).await;

    write(&outside.path().join("private.txt"), "private");
    std::os::unix::fs::symlink(outside.path(), root.join("link")).unwrap();
    run(&rig, step("get", json!({ "path": "link/private.txt" }))).await.went("permanent");
    run(&rig, with(&put(), json!({ "path": "link/private.txt" }))).await.went("permanent: not_done");
    assert_eq!(std::fs::read(outside.path().join("private.txt")).unwrap(), b"private");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_file_goes_in_parts_and_survives_breaks() {
    let (rig, server) = start().await;
    let bytes = noise(6 * MEGABYTE);
    write(&files_of(&rig).join("large.bin"), &bytes);
    let upload = step("put", json!({ "path": "a.bin", "file": "large.bin" }));
    server.proxy.plan(Before("partNumber=2"), Cut);
    run(&rig, with(&upload, json!({ "if_it_fails": { "retry": false } }))).await.went("unknown: not_done");
    assert!(server.names().is_empty());
    assert_eq!(
        names_in(&server.path("..")).iter().filter(|name| name.contains("upload")).count(),
        0,
        "parts were left"
    );

    server.proxy.plan(After(MEGABYTE), Cut);
    run(&rig, upload).await.went("unknown ok: done");
    server.proxy.plan(After(MEGABYTE), Cut);
    run(&rig, step("get", json!({ "path": "a.bin", "save_as": "back.bin" }))).await.went("unknown ok: done");
    assert!(server.read("a.bin") == bytes && std::fs::read(files_of(&rig).join("back.bin")).unwrap() == bytes);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_upload_may_take_longer_than_the_timeout_while_it_moves() {
    let (rig, server) = start().await;
    let bytes = noise(6 * MEGABYTE);
    write(&files_of(&rig).join("large.bin"), &bytes);
    server.proxy.slow_down_to(MEGABYTE);
    let upload = json!({ "path": "a.bin", "file": "large.bin", "timeout_seconds": PATIENCE_SECONDS });
    run(&rig, step("put", upload)).await.went("ok: done");
    assert!(server.read("a.bin") == bytes);
}

fn answering(headers: &str, body: &str) -> Trouble {
    Answer(format!("HTTP/1.1 200 OK\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).leak())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_that_is_no_path_is_named_and_gets_one_try() {
    let (rig, server) = start().await;
    for key in ["in//", "in/../"] {
        let list =
            format!("<ListBucketResult><CommonPrefixes><Prefix>{key}</Prefix></CommonPrefixes></ListBucketResult>");
        server.proxy.plan(Before("GET"), answering("", &list));
        run(&rig, step("list", json!({ "folder": "in" }))).await.went("permanent").saying(&format!("“{key}”"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_object_is_read_as_it_is_stored_whatever_encoding_it_names() {
    let (rig, server) = start().await;
    let headers = "Content-Encoding: gzip\r\nETag: \"1\"\r\nLast-Modified: Fri, 02 Jan 2026 03:04:05 GMT\r\n";
    server.proxy.plan(Before("GET"), answering(headers, "content"));
    assert_eq!(run(&rig, step("get", json!({ "path": "a" }))).await.went("ok").output["text"], "content");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_busy_or_silent_store_is_tried_again_with_one_request_a_try() {
    const BUSY: &str =
        "HTTP/1.1 503 Slow Down\r\nRetry-After: 0.2\r\nContent-Length: 36\r\n\r\n<Error><Code>SlowDown</Code></Error>";
    const FAULT: &str = "HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\n\r\n";
    let (rig, server) = start().await;
    server.proxy.plan(Before("PUT"), Answer(BUSY));
    let busy = run(&rig, put()).await;
    assert_eq!(busy.went("not_executed ok: done").saying("503 SlowDown").row.tries[0].wait_seconds, Some(0.2));
    assert_eq!(server.proxy.take_connections(), 2);
    for trouble in [Answer(FAULT), Cut, Stall] {
        server.proxy.plan(AnswerTo("PUT"), trouble);
        run(&rig, put()).await.went("unknown ok: done");
        assert_eq!((server.names().len(), server.proxy.take_connections()), (1, 2));
    }
    for (operation, fields, request, expected) in [
        ("get", json!({ "path": "a.txt" }), "GET", "unknown ok"),
        ("list", json!({}), "GET", "unknown ok"),
        ("delete", json!({ "path": "a.txt" }), "DELETE", "unknown ok: done"),
    ] {
        server.proxy.plan(AnswerTo(request), Cut);
        run(&rig, step(operation, fields)).await.went(expected);
        assert_eq!(server.proxy.take_connections(), 2);
    }
    assert!(server.names().is_empty());

    let closed = ReservedPort::take();
    rig.connect(
        "store",
        with(&server.connection, json!({ "endpoint": format!("http://127.0.0.1:{}", closed.number()) })),
    )
    .await;
    run(&rig, put()).await.went(NEVER_REACHED).saying("No connection");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_that_is_not_the_whole_list_is_never_taken_for_it() {
    let (rig, server) = start().await;
    for body in ["<html></html>", "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"] {
        server.proxy.plan(Before("GET"), answering("", body));
        run(&rig, step("list", json!({}))).await.went("unknown ok");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_login_or_a_missing_object_gets_one_try() {
    let (rig, server) = start().await;
    run(&rig, step("get", json!({ "path": "missing" }))).await.went("permanent").saying("404 NoSuchKey");
    rig.connect("store", with(&server.connection, json!({ "secret_access_key": "another-secret" }))).await;
    run(&rig, put()).await.went("permanent: not_done").saying("403 SignatureDoesNotMatch");
    assert_eq!((server.names().len(), server.proxy.take_connections()), (0, 2));
}
