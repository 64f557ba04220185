//! The window on a data folder that was restored from a backup, or copied.

use std::fs;

use reprise_engine::Storage;
use reprise_model::RunStatus;
use reprise_tests::{Rig, until};
use serde_json::json;

use crate::window::rig::driver::Window;

#[tokio::test]
async fn nothing_goes_on_until_a_person_has_chosen() {
    let (rig, folder) = (Rig::start().await, tempfile::tempdir().unwrap());
    rig.publish(json!([{ "id": "nap", "kind": "wait", "seconds": 3600 }])).await;
    let run = rig.begin(json!({ "name": "#1001" })).await;
    until("the wait", async || (rig.client.run(run).await.unwrap().status == RunStatus::Waiting).then_some(())).await;
    let (backup, data) = (folder.path().join("backup"), folder.path().join("data"));
    Storage { data: rig.data().to_owned(), database_url: None, files: None }.back_up(&backup).await.unwrap();
    Storage { data: data.clone(), database_url: None, files: None }.restore(&backup).await.unwrap();

    let window = Window::open(&["--data", data.to_str().unwrap(), "--listen", "127.0.0.1:0"]).await;
    window.press("Runs").await;
    window.sees("Nothing starts until").await;
    window.inspect("restored").await;
    window.press("Confirm the restore").await;
    window.sees("1 run").await;
    window.inspect("restored-confirm").await;
    window.press("Confirm").await;
    window.text_of("//main[not(contains(., 'Nothing starts until'))]//li[contains(., 'Canceled')]").await;
}

#[tokio::test]
async fn a_copy_says_to_stop_the_original() {
    let (rig, copy) = (Rig::start().await, tempfile::tempdir().unwrap());
    rig.publish(json!([{ "id": "note", "kind": "log", "message": "Hello" }])).await;
    rig.stop().await;
    for file in fs::read_dir(rig.data()).unwrap().map(|it| it.unwrap().path()).filter(|path| path.is_file()) {
        fs::copy(&file, copy.path().join(file.file_name().unwrap())).unwrap();
    }

    let window = Window::open(&["--data", copy.path().to_str().unwrap(), "--listen", "127.0.0.1:0"]).await;
    window.sees("Stop Reprise there for good").await;
    window.inspect("copied").await;
    window.press("Confirm").await;
    window.sees("What about the unfinished work?").await;
    window.inspect("copied-confirm").await;
    window.press("Confirm").await;
    window.text_of("//main[not(contains(., 'Nothing starts until'))]").await;
}
