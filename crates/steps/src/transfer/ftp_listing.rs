//! The lines of an FTP server's listing. The library refuses a whole line over details that are of no use here, so
//! those are taken out first.

use std::time::SystemTime;

use suppaftp::list::ListParser;

use crate::disk::Entry;

/// A standard listing answers MLSD. The others look like those of `ls` or `dir`.
pub fn entry(line: &str, is_standard: bool) -> Option<Entry> {
    let file = match is_standard {
        true => ListParser::parse_mlsd(&with_plain_facts(line)),
        false => ListParser::parse_posix(&without_access_mark(line))
            .or_else(|_| ListParser::parse_dos(&with_short_year(line))),
    };
    file.ok().map(|file| Entry {
        name: file.name().rsplit('/').next().unwrap_or_default().to_owned(),
        is_folder: file.is_directory(),
        size: file.size() as u64,
        modified_at: Some(file.modified()).filter(|time| *time != SystemTime::UNIX_EPOCH).map(Into::into),
    })
}

pub fn is_about_the_folder(line: &str) -> bool {
    let facts = line.split_once(' ').map_or(line, |(facts, _)| facts).to_ascii_lowercase();
    line.trim().is_empty() || facts == "total" || facts.contains("type=cdir;") || facts.contains("type=pdir;")
}

fn with_plain_facts(line: &str) -> String {
    let Some((facts, name)) = line.split_once("; ") else { return line.to_owned() };
    let is_needed = |fact: &&str| ["type=dir", "size=", "modify="].iter().any(|start| fact.starts_with(start));
    format!("{}; {name}", facts.to_ascii_lowercase().split(';').filter(is_needed).collect::<Vec<_>>().join(";"))
}

fn without_access_mark(line: &str) -> String {
    match line.split_once(' ') {
        Some((permissions, rest)) => format!("{} {rest}", permissions.trim_end_matches(['+', '.', '@'])),
        None => line.to_owned(),
    }
}

fn with_short_year(line: &str) -> String {
    let shortened = |(date, rest): (&str, &str)| Some(format!("{}{} {rest}", date.get(..6)?, date.get(8..10)?));
    line.split_once(' ').and_then(shortened).unwrap_or_else(|| line.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_real_servers_add_to_a_line_does_not_hide_its_file() {
        for (line, is_standard, is_folder, size) in [
            ("type=OS.unix=slink:/a;size=7;modify=20260102030405; A; b.csv", true, false, 7),
            ("Type=dir;UNIX.mode=02775;modify=20260102030405; A; b.csv", true, true, 0),
            ("-rw-r--r--+ 1 ftp ftp 7 Jan 02 2026 A; b.csv", false, false, 7),
            ("01-02-2026  03:04AM   7 A; b.csv", false, false, 7),
            ("01-02-26  03:04AM   7 A; b.csv", false, false, 7),
        ] {
            let entry = super::entry(line, is_standard).expect(line);
            assert_eq!((entry.name.as_str(), entry.is_folder, entry.size), ("A; b.csv", is_folder, size), "{line}");
            assert!(entry.modified_at.is_some_and(|time| time.to_rfc3339().starts_with("2026-01-02")), "{line}");
        }
    }
}
