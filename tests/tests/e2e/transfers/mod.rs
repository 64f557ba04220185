//! The steps for email, files and stored values, against real servers. Each failure is provoked, and judged by what
//! reached the other side.

mod connections;
mod download;
mod email;
mod file_transfer;
mod files;
mod key_value;
mod memory;
mod postfix;
pub mod servers;
mod storage;

use std::path::{Path, PathBuf};

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use reprise_model::{Applied, Step};
use reprise_tests::{ReservedPort, Rig};
use serde_json::{Value, json};

/// For tries that are made to time out. The tries after them have to fit in it on a loaded machine.
const PATIENCE_SECONDS: u32 = 4;
const MEGABYTE: usize = 1024 * 1024;

/// The object with more fields, or other values for its own.
fn with(base: &Value, more: Value) -> Value {
    let mut merged = base.as_object().unwrap().clone();
    merged.extend(more.as_object().unwrap().clone());
    merged.into()
}

fn event() -> Value {
    json!({ "id": 820982911946154508_u64, "name": "Lovelace, \"Ada\"", "note": "../<b>x</b>\r\nBcc: eve@example.com" })
}

/// The step with up to three quick tries.
fn lone(step: Value) -> Value {
    json!([with(&json!({ "id": "it", "if_it_fails": { "extra_tries": 2, "first_wait_seconds": 0.01 } }), step)])
}

async fn run(rig: &Rig, step: Value) -> Step {
    rig.run(lone(step), event()).await.row("it").clone()
}

async fn preview(rig: &Rig, step: Value) -> Step {
    rig.preview(lone(step), event()).await.row("it").clone()
}

/// Why the step cannot be published.
async fn refusal(rig: &Rig, step: Value) -> String {
    let file = json!({ "format": 1, "name": "Refused", "trigger": { "kind": "manual" }, "steps": lone(step) });
    rig.client.publish("refused", file.to_string()).await.unwrap_err().to_string()
}

trait Judged {
    /// Checks every try's class and, for a write, whether it was applied: "unknown ok: done".
    fn went(&self, expected: &str) -> &Self;
    fn saying(&self, words: &str) -> &Self;
}

impl Judged for Step {
    #[track_caller]
    fn went(&self, expected: &str) -> &Self {
        let classes: Vec<_> = self.row.tries.iter().map(|it| it.class.map_or("ok", Into::into)).collect();
        let applied = self.row.applied.map(|applied: Applied| format!(": {}", <&str>::from(applied)));
        let errors: Vec<_> = self.row.tries.iter().filter_map(|it| it.error.as_ref()).chain(&self.row.error).collect();
        assert_eq!(classes.join(" ") + &applied.unwrap_or_default(), expected, "{errors:#?}");
        self
    }

    #[track_caller]
    fn saying(&self, words: &str) -> &Self {
        let first = self.row.tries.first().and_then(|it| it.error.as_ref()).or(self.row.error.as_ref()).unwrap();
        assert!(first.contains(words), "{first}");
        self
    }
}

const NEVER_REACHED: &str = "not_executed not_executed not_executed: not_done";

fn files_of(rig: &Rig) -> PathBuf {
    rig.data().join("files")
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// Every file under a folder, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            names.extend(names_in(&entry.path()).into_iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    names.sort();
    names
}

/// Bytes in which a lost, repeated or misplaced block shows.
fn noise(length: usize) -> Vec<u8> {
    let mut block = vec![0; 100_003];
    StdRng::seed_from_u64(7).fill_bytes(&mut block);
    let mut bytes = block.repeat(length.div_ceil(block.len()));
    bytes.truncate(length);
    bytes
}

/// The paths of the files in a list's output.
fn paths(step: &Step) -> Vec<&str> {
    step.output["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}
