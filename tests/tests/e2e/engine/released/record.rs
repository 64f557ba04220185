//! Writes a further folder of `tests/released`, from real runs of this version.

use std::fs;
use std::path::Path;

use reprise_engine::Storage;
use reprise_tests::{Rig, SECRET_KEY};
use serde_json::{Map, Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions};
use tempfile::TempDir;

use super::life::{live, stop_early};
use super::{RELEASED, get, restore};
use crate::engine::scene::*;

const LISTS: &str = "runs runs?q=1042 runs?status=failed deliveries operations reviews reviews?answered=true jobs alerts \
    alerts/settings attention audit connections tokens workflows privacy-requests retention destinations";
/// These depend on the time of asking, or are worded afresh.
const PASSING: [&str; 4] = ["sparkline", "explanation", "next", "next_look_at"];
const EVERY_KIND: &str = include_str!("../../editor/every-kind.json");

#[tokio::test]
#[ignore = "adds a release"]
async fn record_this_version() {
    let release =
        (1..).map(|number| Path::new(RELEASED).join(number.to_string())).find(|folder| !folder.exists()).unwrap();
    let mut scene = Scene::on(Rig::start_with(|config| config.secret_key = Some(SECRET_KEY.to_owned())).await).await;
    let token = live(&scene).await;
    stop_early(&mut scene).await;
    let scratch = TempDir::new().unwrap();
    let backup = scratch.path().join("backup");
    Storage { data: scene.data().to_owned(), database_url: None, files: None }.back_up(&backup).await.unwrap();
    assert_no_table_is_empty(&backup.join("journal.db")).await;

    fs::create_dir_all(&release).unwrap();
    let pack = |name: &str, bytes: &[u8]| fs::write(release.join(name), zstd::encode_all(bytes, 19).unwrap()).unwrap();
    pack("journal.db.zst", &fs::read(backup.join("journal.db")).unwrap());
    let answers = answers(&restore(&release).await, &token).await;
    pack("answers.json.zst", json!({ "token": token, "answers": answers }).to_string().as_bytes());
    pack("workflows.json.zst", workflows().to_string().as_bytes());
    pack("openapi.json.zst", json!(reprise_api::openapi()).to_string().as_bytes());
}

/// A backup has no sessions.
async fn assert_no_table_is_empty(journal: &Path) {
    let mut file = SqliteConnectOptions::new().filename(journal).immutable(true).connect().await.unwrap();
    let tables = sqlx::query_scalar::<_, String>(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'run_words_*' AND name <> 'sessions'",
    );
    let mut empty = Vec::new();
    for table in tables.fetch_all(&mut file).await.unwrap() {
        let first = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM {table}"))).fetch_optional(&mut file).await;
        empty.extend(first.unwrap().is_none().then_some(table));
    }
    assert_eq!(empty, [""; 0]);
}

async fn answers(scene: &Scene, token: &str) -> Map<String, Value> {
    let mut paths: Vec<_> = LISTS.split(' ').map(str::to_owned).collect();
    paths.push("workflows/a-draft/drafts".to_owned());
    for (list, parts) in
        [("runs", &["/overview", "/steps", "/event"][..]), ("jobs", &["/items"]), ("workflows", &["", "/versions"])]
    {
        for item in get(scene, token, list).await["items"].as_array().unwrap() {
            paths.extend(parts.iter().map(|part| format!("{list}/{}{part}", item["id"].as_str().unwrap())));
        }
    }
    let mut answers = Map::new();
    for path in paths {
        answers.insert(path.clone(), lasting(get(scene, token, &path).await));
    }
    answers
}

fn lasting(answer: Value) -> Value {
    match answer {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(name, _)| !PASSING.contains(&name.as_str()))
            .map(|(name, value)| (name, lasting(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(lasting).collect(),
        other => other,
    }
}

fn workflows() -> Value {
    let offered = reprise_workflow::library::templates().into_iter();
    let offered = offered.map(|offered| (crate::editor::templates::template_file(&offered.id), offered.id));
    let entry = |(file, name): (String, String)| {
        (name, json!({ "file": file, "meaning": reprise_workflow::read(file.as_bytes()).unwrap().workflow }))
    };
    offered.chain([(EVERY_KIND.to_owned(), "every-kind".to_owned())]).map(entry).collect()
}
