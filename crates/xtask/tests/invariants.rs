//! The architecture page names a test for each invariant. Those tests exist.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

fn rust_source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| rust_source(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

#[test]
fn each_invariant_names_a_test_that_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let source = rust_source(&root.join("crates")) + &rust_source(&root.join("tests/tests"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Invariants")).unwrap();
    let rows: Vec<_> = section.lines().filter(|line| line.starts_with("| ")).skip(1).collect();
    assert!(!rows.is_empty());
    for row in rows {
        for test in row.rsplit('|').nth(1).unwrap().split(',').map(|name| name.trim().trim_matches('`')) {
            assert!(source.contains(&format!("fn {test}(")), "there is no test “{test}”");
        }
    }
}
