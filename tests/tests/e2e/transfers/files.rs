//! Files.

use crate::transfers::*;

fn step(operation: &str, fields: Value) -> Value {
    with(&json!({ "kind": "files", "operation": operation }), fields)
}

fn save(name: &str, content: &str) -> Value {
    step("save", json!({ "name": name, "content": content }))
}

#[tokio::test(flavor = "multi_thread")]
async fn saves_reads_lists_and_deletes() {
    let rig = Rig::start().await;
    let saved = run(&rig, save("notes/order-1.txt", "{{ event.id }}")).await;
    assert_eq!(saved.went("ok: done").output, json!({ "name": "notes/order-1.txt", "size": 18 }));
    run(&rig, step("save", json!({ "name": "notes/copy.txt", "file": "notes/order-1.txt" }))).await.went("ok: done");
    assert_eq!(
        preview(&rig, step("read", json!({ "name": "notes/copy.txt" }))).await.output["text"],
        "820982911946154508"
    );
    for (matching, expected) in
        [("*", 2), ("order-*.txt", 1), ("*o*y*", 1), ("copy.txt", 1), ("copy", 0), ("copy*y.txt", 0)]
    {
        let list = run(&rig, step("list", json!({ "folder": "notes", "matching": matching }))).await;
        assert_eq!(paths(&list).len(), expected, "{matching}");
    }
    preview(&rig, save("previewed.txt", "content")).await;
    preview(&rig, step("delete", json!({ "name": "notes/copy.txt" }))).await;
    run(&rig, step("delete", json!({ "name": "notes/order-1.txt" }))).await.went("ok: done");
    run(&rig, step("read", json!({ "name": "notes/order-1.txt" }))).await.went("permanent").saying("no file");
    assert_eq!(names_in(&files_of(&rig)), ["notes/copy.txt"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_never_leaves_its_folder() {
    let rig = Rig::start().await;
    for name in ["../a", "/a", "a/../../b", "a\\..\\b", "a//b", " ", ".reprise-1.part"] {
        assert!(refusal(&rig, save(name, "")).await.contains("the name"), "{name}");
        run(&rig, save(&format!("{{{{ '{name}' }}}}"), "")).await.saying("In “name”");
    }
    run(&rig, save("notes/{{ event.note }}.txt", "")).await.went("ok: done");
    assert_eq!(names_in(&files_of(&rig)), ["notes/.._<b>x<_b>__Bcc: eve@example.com.txt"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn fields_that_do_not_go_together_are_refused() {
    let rig = Rig::start().await;
    for (operation, fields, words) in [
        ("save", json!({ "name": "a" }), "either “content”"),
        ("read", json!({}), "which file is meant"),
        ("list", json!({ "name": "a" }), "no use for it"),
    ] {
        let refusal = refusal(&rig, step(operation, fields)).await;
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_store_that_cannot_be_reached_is_tried_again() {
    let rig = Rig::start().await;
    // As when the folder is a link to a drive that is not mounted.
    let drive = rig.data().join("drive");
    std::os::unix::fs::symlink(&drive, files_of(&rig)).unwrap();
    run(&rig, save("a", "content")).await.went(NEVER_REACHED).saying("Files could not be reached");
    std::fs::create_dir(&drive).unwrap();
    run(&rig, save("a", "content")).await.went("ok: done");
    assert_eq!(names_in(&drive), ["a"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_store_or_a_large_file_gets_one_try() {
    let rig = Rig::start_with(|config| config.files_quota = 10).await;
    let left = files_of(&rig).join(".reprise-left-by-a-crash.part");
    write(&left, "0123456789");
    std::fs::File::options().write(true).open(left).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    run(&rig, save("a", "123456")).await.went("ok: done");
    run(&rig, save("b", "12345")).await.went("permanent: not_done").saying("Files is full: its limit is 10 bytes");
    run(&rig, save("a", "0123456789")).await.went("ok: done");
    run(&rig, step("delete", json!({ "name": "a" }))).await;
    run(&rig, save("b", "12345")).await.went("ok: done");
    assert_eq!(names_in(&files_of(&rig)), ["b"]);

    std::fs::File::create(files_of(&rig).join("huge")).unwrap().set_len(1024 * MEGABYTE as u64 + 1).unwrap();
    run(&rig, step("save", json!({ "name": "c", "file": "huge" })))
        .await
        .went("permanent: not_done")
        .saying("limit of 1 GB");
    write(&files_of(&rig).join("long"), vec![b'x'; 10 * MEGABYTE + 1]);
    run(&rig, step("read", json!({ "name": "long" }))).await.went("permanent").saying("limit of 10 MB");
}
