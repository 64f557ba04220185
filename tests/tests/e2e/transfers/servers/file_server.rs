//! What the tests see of any server that holds files.

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use super::Proxy;
use crate::transfers::names_in;

pub struct FileServer {
    pub proxy: Proxy,
    pub connection: Value,
    /// Holds the server's settings, and its files in `files`.
    pub(super) home: TempDir,
}

impl FileServer {
    pub(super) fn new_home() -> TempDir {
        let home = TempDir::new().unwrap();
        std::fs::create_dir(home.path().join("files")).unwrap();
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("files").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        crate::transfers::write(&self.path(name), content);
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Every file, unfinished ones included.
    pub fn names(&self) -> Vec<String> {
        names_in(&self.path(""))
    }
}
