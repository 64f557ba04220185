//! Writes `ui/src/bindings.ts`, and fails while that is stale.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{env, fs};

use heck::ToLowerCamelCase;
use reprise_api::commands;
use tauri_specta::{Builder, Commands, ErrorHandlingMode};

fn bindings() -> String {
    let Commands(handler, describe_own) = super::own();
    let describe = move |types: &mut specta::Types| {
        let mut all = describe_own(types);
        all.functions.extend(commands::all().map(|command| (command.describe)(types)));
        all.functions.sort_by_key(|function| function.name.clone());
        all
    };
    let live = commands::all().filter(|command| !command.reads.is_empty());
    let reads: BTreeMap<_, _> = live.map(|command| (command.name.to_lower_camel_case(), command.reads)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    Builder::new()
        // With phases, `Page<T>` loses its argument.
        .disable_serde_phases()
        .error_handling(ErrorHandlingMode::Throw)
        .typ::<reprise_model::Problem>()
        .constant("READS", reads)
        .constant("SUGGESTED_SCOPES", reprise_model::SUGGESTED_SCOPES)
        .commands(Commands(handler, Arc::new(describe)))
        .export(specta_typescript::Typescript::default(), file.path())
        .unwrap();
    fs::read_to_string(file.path()).unwrap().replace("@tauri-apps/api/core", "./engine/transport")
}

#[test]
fn the_bindings_are_current() {
    let (committed, fresh) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/bindings.ts"), bindings());
    if env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
        fs::write(committed, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(committed).unwrap() == fresh,
        "ui/src/bindings.ts is stale. Run this test with UPDATE_GENERATED=1 to rewrite it."
    );
}
