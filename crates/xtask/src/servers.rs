//! Debian's mail and FTP servers, for the tests. Their packages are only unpacked: installing them would start system
//! services, and remove the machine's own mail server.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::setup::{install, update_package_lists};
use crate::shell::{Result, answer, run};

const PACKAGES: [&str; 4] = ["postfix", "sasl2-bin", "pure-ftpd", "pure-ftpd-common"];

pub fn unpack() -> Result {
    // The testbed looks there.
    let folder = env::home_dir().unwrap_or_default().join(".cache/reprise-test-servers");
    if folder.exists() {
        return Ok(());
    }
    update_package_lists();
    let needs = answer(Command::new("apt-cache").env("LC_ALL", "C").arg("depends").args(PACKAGES)).unwrap_or_default();
    let needed = needs.lines().filter_map(|line| line.trim().strip_prefix("Depends: "));
    install(needed.filter(|package| package.starts_with("lib")))?;

    let (unfinished, unwritable) = (folder.with_extension("new"), |error| format!("{}: {error}", folder.display()));
    fs::create_dir_all(&unfinished).map_err(unwritable)?;
    run(Command::new("apt-get").arg("download").args(PACKAGES).current_dir(&unfinished))?;
    let files: Vec<PathBuf> = unfinished.read_dir().map_err(unwritable)?.flatten().map(|file| file.path()).collect();
    for package in files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "deb")) {
        run(Command::new("dpkg-deb").arg("--extract").args([package, &unfinished]))?;
    }
    fs::rename(&unfinished, &folder).map_err(unwritable)
}
