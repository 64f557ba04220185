//! Finding a customer in Files. A table loses their rows and keeps every other byte; any other file goes whole.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use reprise_journal::Mentions;

use super::find::Search;
use super::person::Person;
use crate::prelude::*;

const CHUNK_BYTES: u64 = 1024 * 1024;
const LARGEST_QUOTED: u64 = 1024 * 1024;

struct Match {
    path: PathBuf,
    /// As a step would name it.
    name: String,
    /// Set when only some rows are theirs.
    table: Option<Table>,
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Csv,
    JsonLines,
}

/// Returns how many files it changed or removed.
pub(super) fn erase(search: &Search, own: &BTreeSet<String>, needed: &BTreeSet<String>) -> Result<u32> {
    let mut matches = find(search, own)?;
    matches.retain(|found| found.table.is_some() || !needed.contains(&found.name));
    for Match { path, table, .. } in &matches {
        let erased = match table {
            Some(table) => drop_rows(path, *table, &search.person),
            None => fs::remove_file(path),
        };
        unless_gone(erased).map_err(|error| Error::in_file(path, error))?;
    }
    let root = &*search.privacy.files;
    for folder in matches.iter().flat_map(|found| found.path.ancestors().skip(1).take_while(|path| *path != root)) {
        // Only an empty one goes. Its name may be theirs too.
        fs::remove_dir(folder).ok();
    }
    Ok(matches.len() as u32)
}

/// Each file's name with their rows or, if it is short and is text, all of it.
pub(super) fn quote(search: &Search, own: &BTreeSet<String>) -> Result<Vec<Value>> {
    let quoted = |Match { path, name, table }: &Match| -> io::Result<Value> {
        let Some(table) = table else {
            let size = fs::metadata(path)?.len();
            let text = (size <= LARGEST_QUOTED).then(|| fs::read_to_string(path).ok()).flatten();
            return Ok(json!({ "name": name, "size": size, "text": text }));
        };
        let mut rows = Vec::new();
        each_row(path, *table, |row| {
            rows.extend(search.person.in_bytes(row).then(|| String::from_utf8_lossy(row).trim_end().to_owned()));
            Ok(())
        })?;
        Ok(json!({ "name": name, "rows": rows }))
    };
    let quote = |found: &Match| unless_gone(quoted(found)).map_err(|error| Error::in_file(&found.path, error));
    find(search, own)?.iter().filter_map(|found| quote(found).transpose()).collect()
}

fn find(search: &Search, own: &BTreeSet<String>) -> Result<Vec<Match>> {
    let (mut folders, mut matches) = (vec![(search.privacy.files.to_path_buf(), String::new())], Vec::new());
    while let Some((folder, prefix)) = folders.pop() {
        let unreadable = |error| Error::in_file(&folder, error);
        for entry in unless_gone(fs::read_dir(&folder)).map_err(unreadable)?.into_iter().flatten() {
            search.go_on()?;
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
            // Links are not followed, as they could lead out of Files.
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() {
                folders.push((path, name + "/"));
            } else if kind.is_file() {
                let judged = judge(path.clone(), name, &search.person, own);
                matches.extend(unless_gone(judged).map_err(|error| Error::in_file(&path, error))?.flatten());
            }
        }
    }
    matches.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(matches)
}

fn judge(path: PathBuf, name: String, person: &Person, own: &BTreeSet<String>) -> io::Result<Option<Match>> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let table = match extension.to_lowercase().as_str() {
        _ if person.in_name(&name) || person.in_name(stem) => None,
        "csv" | "tsv" if holds(&path, person)? => Some(Table::Csv),
        "jsonl" | "ndjson" if holds(&path, person)? => Some(Table::JsonLines),
        _ if own.contains(&name) || holds(&path, person)? => None,
        _ => return Ok(None),
    };
    Ok(Some(Match { path, name, table }))
}

fn holds(path: &Path, person: &Person) -> io::Result<bool> {
    let (mut file, mut chunk) = (BufReader::new(File::open(path)?), Vec::new());
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        // On to the next comma, so that no word is cut in two.
        file.by_ref().take(64 * CHUNK_BYTES).read_until(b',', &mut chunk)?;
        if person.in_bytes(&chunk) {
            return Ok(true);
        }
        chunk.clear();
    }
    Ok(false)
}

fn drop_rows(path: &Path, table: Table, person: &Person) -> io::Result<()> {
    let version = || fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?)));
    loop {
        let seen = version()?;
        // Named as Files names whatever is unfinished.
        let draft = tempfile::Builder::new().prefix(".reprise-").tempfile_in(path.parent().unwrap_or(path))?;
        let mut kept = BufWriter::new(draft);
        each_row(path, table, |row| if person.in_bytes(row) { Ok(()) } else { kept.write_all(row) })?;
        let draft = kept.into_inner()?;
        draft.as_file().set_permissions(fs::metadata(path)?.permissions())?;
        draft.as_file().sync_all()?;
        // What a run has saved in the meantime must not be undone.
        if version()? == seen {
            return draft.persist(path).map(drop).map_err(|failed| failed.error);
        }
    }
}

/// Each row with its line end. A CSV reader would need to know the separator, and would not give the bytes back.
fn each_row(path: &Path, table: Table, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let (mut file, mut row, mut quoted) = (BufReader::new(File::open(path)?), Vec::new(), false);
    loop {
        let start = row.len();
        if file.read_until(b'\n', &mut row)? == 0 {
            // A quote that is never closed was no quote.
            return row.split_inclusive(|byte| *byte == b'\n').try_for_each(take);
        }
        quoted = table == Table::Csv && ends_inside_quotes(&row[start..], quoted);
        if !quoted {
            take(&row)?;
            row.clear();
        }
    }
}

/// Quotes open only at the start of a cell, or again right after they closed: a 5" nail opens none.
fn ends_inside_quotes(line: &[u8], mut quoted: bool) -> bool {
    let mut may_open = true;
    for byte in line {
        let is_mark = *byte == b'"' && (quoted || may_open);
        quoted ^= is_mark;
        may_open = is_mark || b",;\t".contains(byte);
    }
    quoted
}

/// A run may delete a file at any moment.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
