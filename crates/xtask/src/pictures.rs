//! The window tests take pictures as they go, and the manual shows some of them.

use std::ffi::OsString;
use std::process::Command;

use crate::setup::{self, Need};
use crate::{END_TO_END, Result, cargo, run, ui_folder};

/// Each picture of the manual, and those of the tests that stand side by side in it.
const IN_THE_MANUAL: [(&str, &[&str]); 19] = [
    ("backtest", &["backtest-1440"]),
    ("backtest-sides", &["backtest-sides-1440"]),
    ("changed-orders", &["changed-orders-1440"]),
    ("connect", &["guide-900"]),
    ("first-editor", &["first-editor-900"]),
    ("first-gallery", &["first-gallery-900"]),
    ("first-preview", &["first-preview-900"]),
    ("first-run", &["first-run-900"]),
    ("flow-report", &["flow-report-1440"]),
    ("order", &["order-1440"]),
    ("outage", &["outage-1440"]),
    ("phone", &["phone-attention", "phone-run", "phone-resume"]),
    ("run", &["run-1440"]),
    ("run-watched", &["run-watched-1440"]),
    ("service-connection", &["connection-slack-900"]),
    ("sheet-step", &["editor-sheet-1440"]),
    ("slack-step", &["editor-slack-900"]),
    ("version", &["version-1440"]),
    ("webhook-trigger", &["editor-hook-1440"]),
];

/// Of these tests. With none named it takes all, and renews those of the manual.
pub fn take(tests: &[OsString]) -> Result {
    setup::provide(&[Need::Compiler, Need::Window, Need::Tests, Need::Pictures])?;
    let root = ui_folder().join("..");
    let folder = root.join("target/pictures");
    run(cargo().args(["build", "--locked", "--workspace", "--bins", "--test", "e2e"]))?;
    let all = [OsString::from("window::")];
    let chosen = if tests.is_empty() { &all } else { tests };
    run(cargo().arg("test").args(END_TO_END).args(chosen).env("REPRISE_PICTURES", &folder))?;
    if !tests.is_empty() {
        return Ok(());
    }
    IN_THE_MANUAL.into_iter().try_for_each(|(name, parts)| {
        let mut joining = Command::new("convert");
        joining.args(parts.iter().map(|part| folder.join(format!("{part}-light.png"))));
        if parts.len() > 1 {
            joining.args(["-resize", "390x", "-bordercolor", "#e8e8ee", "-border", "16"]);
        }
        run(joining.args(["+append", "-strip"]).arg(root.join(format!("docs/images/{name}.png"))))
    })
}
