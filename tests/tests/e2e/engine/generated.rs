//! The documents that are generated from Rust types are current. `UPDATE_GENERATED=1` rewrites them.

use std::{env, fs};

fn assert_current(name: &str, document: serde_json::Value) {
    let (path, fresh) = (format!("../docs/{name}"), format!("{document:#}\n"));
    if env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
        fs::write(&path, &fresh).unwrap();
    }
    let is_current = fs::read_to_string(&path).is_ok_and(|committed| committed == fresh);
    assert!(is_current, "docs/{name} is stale. Run this test with UPDATE_GENERATED=1 to rewrite it.");
}

#[test]
fn the_openapi_document() {
    assert_current("openapi.json", serde_json::to_value(reprise_api::openapi()).unwrap());
}

#[test]
fn the_workflow_schema() {
    assert_current("workflow.schema.json", reprise_workflow::Workflow::json_schema());
}
