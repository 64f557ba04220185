//! What a folder holds.

use chrono::{DateTime, SecondsFormat, Utc};

use super::path::{is_temporary, within};
use crate::prelude::*;

const SHOWN: usize = 200;

pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
    pub modified_at: Option<DateTime<Utc>>,
}

#[derive(Default)]
pub struct Listing(Vec<Entry>);

impl Listing {
    pub fn add(&mut self, entry: Entry) -> Result<(), Failure> {
        if matches!(&*entry.name, "" | "." | "..") || is_temporary(&entry.name) {
            return Ok(());
        }
        if self.0.len() == limits::ITEMS_PER_LOOP {
            let limit = limits::ITEMS_PER_LOOP;
            return Err(Failure::permanent(format!("The folder holds more than the limit of {limit} names")));
        }
        self.0.push(entry);
        Ok(())
    }

    /// The step's output and what the run's page shows, in order of name.
    pub fn report(mut self, folder: Option<&str>, pattern: Option<&str>) -> (Value, Exhibit) {
        self.0.retain(|entry| entry.is_folder || pattern.is_none_or(|pattern| fits(&entry.name, pattern)));
        self.0.sort_by(|one, other| one.name.cmp(&other.name));
        let (folders, files): (Vec<_>, Vec<_>) = self.0.iter().partition(|entry| entry.is_folder);
        let lines = (folders.iter().map(|entry| format!("{}/", entry.name)))
            .chain(files.iter().map(|entry| format!("{} ({})", entry.name, words::size(entry.size))))
            .take(SHOWN)
            .chain((self.0.len() > SHOWN).then(|| format!("… and {} more", self.0.len() - SHOWN)));
        let counts = [words::count(files.len(), "file", "files"), words::count(folders.len(), "folder", "folders")];
        let file = |entry: &&Entry| {
            json!({
                "name": entry.name,
                "path": within(folder, &entry.name),
                "size": entry.size,
                "modified_at": entry.modified_at.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, true)),
            })
        };
        let output = json!({
            "files": files.iter().map(file).collect::<Value>(),
            "folders": folders.iter().map(|entry| within(folder, &entry.name)).collect::<Value>(),
        });
        (output, Exhibit::new(words::list(&counts)).body(lines.collect::<Vec<_>>().join("\n")))
    }
}

/// `*` stands for any letters, and their case does not matter.
fn fits(name: &str, pattern: &str) -> bool {
    let (name, pattern) = (name.to_lowercase(), pattern.to_lowercase());
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))).is_some()
}
