//! `cargo xtask`: sets the machine up, then runs the demo, the tests or the benchmarks, or builds the packages.
//!
//! Every build but that of the packages selects the whole workspace, so features stay the same and no dependency is
//! built twice.

mod package;
mod pictures;
mod setup;
mod shell;
mod signing;
#[cfg(target_os = "linux")]
mod windows;

use std::env;
use std::ffi::OsString;
use std::path::{self, Path};
use std::process::ExitCode;

use setup::Need;
use shell::{Result, cargo, npm, run, ui_folder, works};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  demo                Open the window on the practice shop or, with no display, play it in the terminal
  test                Run every check and test
  package             Build an installer of the window and an archive of the engine, into target/packages
  pictures [TEST]     Take pictures of the window into target/pictures, and renew five of the manual's
  bench [PART…]       Measure a release build: speed, size, recovery, outage, store, partners, backtest, history, window, postgres
  torture [PART…]     Try to make a release build lose or repeat something: sqlite, postgres, failover, split, limits, load, fuzz
  simulate [OPTION…]  Play random histories of real engines, and judge each. --help lists the options
  conformance FOLDER  Run the outside suites in FOLDER: golden-liquid/, admin-schema/, flow/ and services/
  windows FOLDER [GROUP…]
                      On Linux: build for Windows, and run the acceptance checks in FOLDER under Wine";

/// Each example, with the file or folder of the suite that it checks against.
const SUITES: [(&str, &str); 4] = [
    ("golden_liquid", "golden-liquid/golden_liquid.json"),
    ("admin_schema", "admin-schema/admin_2026-10.json.gz"),
    ("flow_exports", "flow"),
    ("services", "services"),
];

/// The other end-to-end tests say how an engine behaves, and run on each database.
const ON_ONE_DATABASE: [&str; 3] = ["cli::", "simulation::", "window::"];

const END_TO_END: [&str; 5] = ["--locked", "--workspace", "--test", "e2e", "--"];

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [command] if command == "demo" => demo(),
        [command] if command == "test" => test(),
        [command] if command == "package" => {
            setup::provide(&[Need::Compiler, Need::Window]).and_then(|()| package::package())
        }
        [command, tests @ ..] if command == "pictures" => pictures::take(tests),
        [command, ..] if command == "bench" || command == "torture" => put_to_work(&arguments),
        [command, options @ ..] if command == "simulate" => simulate(options),
        [command, folder] if command == "conformance" => conformance(Path::new(folder)),
        #[cfg(target_os = "linux")]
        [command, folder, groups @ ..] if command == "windows" => windows::check(Path::new(folder), groups),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error}");
            ExitCode::FAILURE
        }
    }
}

fn demo() -> Result {
    if has_display() {
        setup::provide(&[Need::Compiler, Need::Window])?;
        return run(cargo().args(["run", "--locked", "--bin", "reprise-desktop", "--", "--practice"]));
    }
    eprintln!("There is no display to open the window on, so the demo plays in this terminal.");
    setup::provide(&[Need::Compiler])?;
    run(cargo().args(["run", "--locked", "--bin", "reprise", "--", "demo"]))
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn test() -> Result {
    setup::provide(&[Need::Compiler, Need::Window, Need::Tests])?;
    for script in ["lint", "typecheck", "test", "build"] {
        run(npm().args(["run", script]))?;
    }
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]))?;
    // The end-to-end tests start both programs, which a test run alone would not build.
    run(cargo().args(["build", "--locked", "--workspace", "--bins", "--tests"]))?;
    let has_nextest = works(cargo().args(["nextest", "--version"]));
    let runner: &[&str] = if has_nextest { &["nextest", "run"] } else { &["test", "--no-fail-fast"] };
    run(cargo().args(runner).args(["--locked", "--workspace"]))?;
    if cfg!(not(target_os = "linux")) {
        return Ok(());
    }
    let skipped = ON_ONE_DATABASE.iter().flat_map(|suite| ["--skip", suite]);
    run(cargo().args(runner).args(END_TO_END).args(skipped).env("REPRISE_TEST_JOURNAL", "postgres"))
}

fn put_to_work(arguments: &[OsString]) -> Result {
    setup::provide(&[Need::Compiler, Need::Window, Need::Tests])?;
    let programs = ["reprise", "reprise-desktop", "reprise-bench"].into_iter().flat_map(|program| ["--bin", program]);
    run(cargo().args(["build", "--locked", "--release", "--workspace"]).args(programs))?;
    run(cargo().args(["run", "--locked", "--release", "--bin", "reprise-bench", "--"]).args(arguments))
}

fn simulate(options: &[OsString]) -> Result {
    setup::provide(&[Need::Compiler, Need::Window, Need::Tests])?;
    run(cargo().args(["run", "--locked", "--release", "--bin", "reprise-simulation", "--"]).args(options))
}

fn conformance(folder: &Path) -> Result {
    let folder = path::absolute(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    if let Some(missing) = SUITES.iter().map(|(_, file)| folder.join(file)).find(|file| !file.exists()) {
        return Err(format!("{} is missing.", missing.display()));
    }
    setup::provide(&[Need::Compiler])?;
    SUITES.iter().try_for_each(|(example, file)| {
        run(cargo().args(["run", "--locked", "--example", example, "--"]).arg(folder.join(file)))
    })
}
