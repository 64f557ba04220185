//! File transfer.

use crate::transfers::servers::Moment::{After, AnswerTo, Before, OnceGone, OnceThere, Start};
use crate::transfers::servers::Trouble::{Answer, Cut, Stall};
use crate::transfers::servers::{FileServer, new_key};
use crate::transfers::*;

async fn rig_for(server: &FileServer) -> Rig {
    let rig = Rig::start().await;
    rig.connect("server", server.connection.clone()).await;
    rig
}

fn step(operation: &str, fields: Value) -> Value {
    with(&json!({ "kind": "file_transfer", "connection": "server", "operation": operation }), fields)
}

fn impatient(operation: &str, fields: Value) -> Value {
    with(&step(operation, fields), json!({ "timeout_seconds": PATIENCE_SECONDS }))
}

/// Makes one test of a scenario for each of these servers.
macro_rules! on {
    ($scenario:ident: $($name:ident = $server:expr),+) => {
        mod $scenario {
            use super::*;
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $name() {
                let server = $server.await;
                super::$scenario(&rig_for(&server).await, &server).await;
            })+
        }
    };
    ($scenario:ident) => {
        on!($scenario: sftp = FileServer::sftp(""), ftp = FileServer::ftp("none"), pure_ftpd = FileServer::pure_ftpd("none", &[]));
    };
}

on!(does_every_operation:
    sftp = FileServer::sftp(""),
    sftp_whose_rename_cannot_replace = FileServer::sftp("-P posix-rename"),
    sftp_with_later_codes = FileServer::sftp_with_later_codes(),
    pure_ftpd = FileServer::pure_ftpd("none", &[]),
    pure_ftpd_with_starttls = FileServer::pure_ftpd("starttls", &[]),
    ftp = FileServer::ftp("none"),
    ftp_with_starttls = FileServer::ftp("starttls"),
    ftp_with_tls = FileServer::ftp("tls")
);
async fn does_every_operation(rig: &Rig, server: &FileServer) {
    let bytes = noise(MEGABYTE + 17);
    write(&files_of(rig).join("large.bin"), &bytes);
    server.write("out/2026/große datei.bin", "older");
    let path = "out/2026/große datei.bin";
    let upload = run(rig, step("upload", json!({ "path": path, "file": "large.bin" }))).await;
    assert_eq!(upload.went("ok: done").output, json!({ "path": path, "size": bytes.len() }));
    let download = run(rig, step("download", json!({ "path": path, "save_as": "back.bin" }))).await;
    assert_eq!(download.went("ok: done").output["name"], "back.bin");
    assert!(server.read(path) == bytes && std::fs::read(files_of(rig).join("back.bin")).unwrap() == bytes);

    run(rig, step("upload", json!({ "path": "out/a.csv", "content": "1,{{ event.name }}\n" }))).await.went("ok: done");
    run(rig, step("upload", json!({ "path": "out/empty.txt", "content": "", "in_place": true })))
        .await
        .went("ok: done");
    let text = run(rig, step("download", json!({ "path": "out/a.csv" }))).await;
    assert_eq!(text.went("ok").output["text"], "1,\"Lovelace, \"\"Ada\"\"\"\n");
    let list = run(rig, step("list", json!({ "folder": "out", "matching": "*.CSV" }))).await;
    assert_eq!((paths(list.went("ok")), &list.output["folders"]), (vec!["out/a.csv"], &json!(["out/2026"])));
    assert_eq!(list.output["files"][0]["size"], server.read("out/a.csv").len());

    run(rig, step("move", json!({ "path": "out/a.csv", "to": "done/new/a.csv" }))).await.went("ok: done");
    let onto_it = json!({ "path": "out/empty.txt", "to": "done/new/a.csv" });
    run(rig, step("move", onto_it.clone())).await.went("permanent: not_done").saying("already is a file");
    run(rig, step("move", with(&onto_it, json!({ "replace": true })))).await.went("ok: done");
    run(rig, step("delete", json!({ "path": path }))).await.went("ok: done");
    assert_eq!((server.names(), server.read("done/new/a.csv")), (vec!["done/new/a.csv".to_owned()], Vec::new()));
}

on!(a_broken_transfer_starts_afresh);
async fn a_broken_transfer_starts_afresh(rig: &Rig, server: &FileServer) {
    let bytes = noise(MEGABYTE);
    write(&files_of(rig).join("large.bin"), &bytes);
    for trouble in [Cut, Stall] {
        server.proxy.plan(After(300_000), trouble);
        run(rig, impatient("upload", json!({ "path": "a.bin", "file": "large.bin" }))).await.went("unknown ok: done");
        assert!(server.read("a.bin") == bytes);
        server.proxy.plan(After(300_000), trouble);
        run(rig, impatient("download", json!({ "path": "a.bin", "save_as": "b.bin" }))).await.went("unknown ok: done");
        assert!(std::fs::read(files_of(rig).join("b.bin")).unwrap() == bytes);
        assert_eq!((server.names(), server.proxy.take_connections()), (vec!["a.bin".to_owned()], 4));
    }
    assert_eq!(names_in(&files_of(rig)), ["b.bin", "large.bin"]);
}

// The lines of Pure-FTPd hold inode numbers, so the cut could fall at the end of one.
on!(a_broken_list_is_never_taken_for_the_whole: sftp = FileServer::sftp(""), ftp = FileServer::ftp("none"));
async fn a_broken_list_is_never_taken_for_the_whole(rig: &Rig, server: &FileServer) {
    (0..600).for_each(|number| server.write(&format!("order-{number:03}.csv"), ""));
    for trouble in [Cut, Stall] {
        // A prime, and lines of one length, so that the cut is inside a line.
        server.proxy.plan(After(20_011), trouble);
        // The first try's class depends on whether the server notices the cut.
        let listed = run(rig, impatient("list", json!({}))).await;
        assert_eq!((listed.row.tries.len(), paths(&listed).len()), (2, 600));
    }
}

on!(half_an_upload_never_has_the_name);
async fn half_an_upload_never_has_the_name(rig: &Rig, server: &FileServer) {
    write(&files_of(rig).join("large.bin"), noise(MEGABYTE));
    server.write("a.bin", "older");
    let once = json!({ "path": "a.bin", "file": "large.bin", "if_it_fails": { "retry": false } });
    server.proxy.plan(After(300_000), Cut);
    run(rig, step("upload", once.clone())).await.went("unknown: not_done");
    assert_eq!(server.read("a.bin"), b"older");
    assert_eq!(paths(&run(rig, step("list", json!({}))).await), ["a.bin"]);

    server.proxy.plan(OnceThere(server.path("b.bin")), Cut);
    run(rig, step("upload", with(&once, json!({ "path": "b.bin" })))).await.went("unknown: uncertain");
    server.proxy.plan(After(300_000), Cut);
    run(rig, step("upload", with(&once, json!({ "in_place": true })))).await.went("unknown: uncertain");
}

on!(a_move_or_delete_is_repeated_only_if_the_server_was_not_reached);
async fn a_move_or_delete_is_repeated_only_if_the_server_was_not_reached(rig: &Rig, server: &FileServer) {
    for (operation, fields) in
        [("move", json!({ "path": "a", "to": "b", "replace": true })), ("delete", json!({ "path": "a" }))]
    {
        server.write("a", "content");
        server.proxy.plan(Start, Cut);
        run(rig, step(operation, fields.clone())).await.went("not_executed ok: done");
        assert_eq!((server.names(), server.proxy.take_connections()), (vec!["b".to_owned()], 2));
        for trouble in [Cut, Stall] {
            server.write("a", "content");
            server.proxy.plan(OnceGone(server.path("a")), trouble);
            run(rig, impatient(operation, fields.clone())).await.went("unknown: uncertain");
            assert_eq!((server.names(), server.proxy.take_connections()), (vec!["b".to_owned()], 1));
        }
    }
}

on!(every_operation_is_tried_again_while_the_server_is_unreachable);
async fn every_operation_is_tried_again_while_the_server_is_unreachable(rig: &Rig, server: &FileServer) {
    let closed = ReservedPort::take();
    rig.connect("server", with(&server.connection, json!({ "port": closed.number() }))).await;
    for (operation, more) in [
        ("upload", json!({ "content": "" })),
        ("download", json!({ "save_as": "a" })),
        ("move", json!({ "to": "b" })),
        ("delete", json!({})),
    ] {
        run(rig, step(operation, with(&json!({ "path": "a" }), more)))
            .await
            .went(NEVER_REACHED)
            .saying("No connection");
    }
    run(rig, step("list", json!({}))).await.went("not_executed not_executed not_executed");
}

on!(a_missing_file_gets_one_try);
async fn a_missing_file_gets_one_try(rig: &Rig, server: &FileServer) {
    server.write("kept", "content");
    run(rig, step("download", json!({ "path": "missing" }))).await.went("permanent").saying("missing");
    run(rig, step("list", json!({ "folder": "missing" }))).await.went("permanent").saying("missing");
    run(rig, step("delete", json!({ "path": "missing" }))).await.went("permanent: not_done").saying("missing");
    let onto_kept = json!({ "path": "missing", "to": "kept", "replace": true });
    run(rig, step("move", onto_kept)).await.went("permanent: not_done").saying("missing");
    assert_eq!((server.read("kept"), server.proxy.take_connections()), (b"content".to_vec(), 4));
}

on!(a_preview_reads_and_changes_nothing);
async fn a_preview_reads_and_changes_nothing(rig: &Rig, server: &FileServer) {
    server.write("a.txt", "content");
    assert_eq!(preview(rig, step("download", json!({ "path": "a.txt" }))).await.output["text"], "content");
    let download = preview(rig, step("download", json!({ "path": "a.txt", "save_as": "a.txt" }))).await;
    assert_eq!(download.sent.unwrap().facts.pop().unwrap().value, "7 bytes");
    for (operation, more, headline) in [
        ("upload", json!({ "content": "new" }), "Upload a.txt"),
        ("move", json!({ "to": "b" }), "Move a.txt to b"),
        ("delete", json!({}), "Delete a.txt"),
    ] {
        assert_eq!(
            preview(rig, step(operation, with(&json!({ "path": "a.txt" }), more))).await.sent.unwrap().headline,
            headline
        );
    }
    assert_eq!((server.read("a.txt"), server.proxy.take_connections()), (b"content".to_vec(), 2));
    assert!(names_in(&files_of(rig)).is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_login_or_a_changed_host_key_gets_one_try() {
    let (sftp, ftp, stranger) = (FileServer::sftp("").await, FileServer::ftp("none").await, new_key("ed25519", ""));
    let rig = Rig::start().await;
    let cases = [
        (&sftp, json!({ "private_key": stranger.private }), "refused the login"),
        (&sftp, json!({ "host_key": stranger.fingerprint }), "has changed"),
        (&sftp, json!({ "host_key": null }), "is not trusted yet"),
        (&ftp, json!({ "password": "another-password" }), "refused the login: 530"),
    ];
    for (server, change, words) in cases {
        rig.connect("server", with(&server.connection, change)).await;
        run(&rig, step("upload", json!({ "path": "a", "content": "" })))
            .await
            .went("permanent: not_done")
            .saying(words);
        assert_eq!((server.names().len(), server.proxy.take_connections()), (0, 1));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_that_allows_no_renaming_keeps_its_file() {
    let server = FileServer::sftp("-P rename,posix-rename").await;
    let rig = rig_for(&server).await;
    server.write("a", "older");
    run(&rig, step("upload", json!({ "path": "a", "content": "newer" }))).await.went("permanent: not_done");
    assert_eq!((server.names(), server.read("a")), (vec!["a".to_owned()], b"older".to_vec()));
    run(&rig, step("upload", json!({ "path": "a", "content": "newer", "in_place": true }))).await.went("ok: done");
    assert_eq!(server.read("a"), b"newer");
}

#[tokio::test(flavor = "multi_thread")]
async fn ftp_replies_decide_the_class() {
    let server = FileServer::ftp("none").await;
    let (rig, upload) = (rig_for(&server).await, step("upload", json!({ "path": "a", "content": "content" })));
    server.proxy.plan(Start, Answer("421 Too many connections\r\n"));
    server.proxy.plan(Before("STOR"), Answer("450 File busy\r\n"));
    run(&rig, upload.clone()).await.went("not_executed not_executed ok: done");
    server.proxy.plan(AnswerTo("STOR"), Answer("552 Quota exceeded\r\n"));
    run(&rig, upload).await.went("permanent: not_done").saying("refused STOR a: 552");
    server.proxy.plan(Before("DELE a"), Answer("450 File busy\r\n"));
    run(&rig, step("delete", json!({ "path": "a" }))).await.went("permanent: not_done");
    assert_eq!(server.read("a"), b"content");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_keeps_a_file_that_the_ftp_server_will_not_tell_of() {
    let server = FileServer::ftp("none").await;
    let rig = rig_for(&server).await;
    server.write("a", "newer");
    server.write("b", "older");
    server.proxy.plan(Before("OPTS"), Answer("202 UTF8 mode is always enabled\r\n"));
    server.proxy.plan(Before("SIZE"), Answer("502 Not implemented\r\n"));
    run(&rig, step("move", json!({ "path": "a", "to": "b" }))).await.went("permanent: not_done").saying("502");
    assert_eq!(server.read("b"), b"older");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_old_ftp_server_is_listed_with_the_older_command() {
    const UNKNOWN: &str = "500 Unknown command\r\n";
    let server = FileServer::ftp("none").await;
    let rig = rig_for(&server).await;
    server.write("in/an order.csv", "content");
    server.proxy.plan(Before("MLSD"), Answer(UNKNOWN));
    assert_eq!(paths(run(&rig, step("list", json!({ "folder": "in" }))).await.went("ok")), ["in/an order.csv"]);
    for refused in [["MLSD", "LIST"], ["PASV", "PASV"]] {
        refused.iter().for_each(|command| server.proxy.plan(Before(command), Answer(UNKNOWN)));
        run(&rig, step("list", json!({})))
            .await
            .went("permanent")
            .saying(&format!("{}: 500 Unknown command", refused[1]));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_list_that_the_ftp_server_cuts_short_fails() {
    let server = FileServer::pure_ftpd("none", &["--limitrecursion=10:1"]).await;
    let rig = rig_for(&server).await;
    (0..20).for_each(|number| server.write(&format!("order-{number}.csv"), ""));
    run(&rig, step("list", json!({}))).await.went("permanent").saying("226 Output truncated to 10 matches");
    server.proxy.plan(Before("MLSD"), Answer("500 Unknown command\r\n"));
    run(&rig, step("list", json!({}))).await.went("permanent").saying("lists only a part of this folder");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_upload_that_the_receiver_may_have_taken_is_not_sent_again() {
    let server = FileServer::ftp("none").await;
    let rig = rig_for(&server).await;
    let upload = step("upload", json!({ "path": "a.csv", "content": "1042" }));
    server.proxy.plan(Before("RNFR"), Answer("550 No such file\r\n"));
    run(&rig, upload.clone()).await.went("permanent: not_done");

    server.proxy.plan(Before("RNFR"), Answer("550 No such file\r\n"));
    server.proxy.plan(Before("DELE"), Answer("550 No such file\r\n"));
    run(&rig, upload).await.went("permanent: uncertain").saying("may have taken it");
    let refusal = rig.client.resume(rig.runs().await[1].id, &Default::default(), None).await.unwrap_err();
    assert!(refusal.detail.contains("Needs attention"), "{refusal}");
}
