//! Which values a source reads, told without running it.

use std::collections::HashMap;

use super::pieces;

const DEEPEST: usize = 20;

/// Each `name.member` or `name["member"]` that begins a path, in order. A source that cannot be read has none.
pub fn paths_read(source: &str) -> Vec<(&str, &str)> {
    whole_paths_read(source).iter().map(|path| (path[0], path[1])).collect()
}

/// Those paths, each as its two or more names, up to the first that is only known when it runs.
pub fn whole_paths_read(source: &str) -> Vec<Vec<&str>> {
    let pieces = pieces::cut(source).unwrap_or_default();
    pieces.iter().filter_map(|piece| piece.tag).flat_map(|tag| paths_in(tag.markup)).collect()
}

/// Likewise, with each variable of a `for` or an `assign` replaced by the path that it stands for.
pub fn resolved_paths_read(source: &str) -> Vec<Vec<&str>> {
    let (mut resolved, mut variables) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
    for tag in pieces::cut(source).unwrap_or_default().iter().filter_map(|piece| piece.tag) {
        let first = resolved.len();
        resolved.extend(paths_in(tag.markup).into_iter().map(|path| match variables.get(path[0]) {
            Some(meant) => [meant, &path[1..]].concat(),
            None => path,
        }));
        if matches!(tag.name, "for" | "assign") {
            let variable = word(tag.markup.trim_start()).0;
            match resolved.get(first).filter(|path| !tag.markup.contains(['|', '(']) && path.len() < DEEPEST) {
                Some(meant) => variables.insert(variable, meant.clone()),
                None => variables.remove(variable),
            };
        }
    }
    resolved
}

fn paths_in(markup: &str) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    let mut rest = markup;
    while let Some(first) = rest.chars().next() {
        rest = match first {
            '"' | '\'' => quoted(rest).map_or("", |(_, after)| after),
            '.' => word(rest.trim_start_matches('.')).1,
            letter if letter.is_alphabetic() || letter == '_' => {
                let names = std::iter::successors(Some(word(rest)), |(_, after)| member(after));
                let path: Vec<_> = names.map(|(name, _)| name).collect();
                paths.extend((path.len() > 1).then_some(path));
                word(rest).1
            }
            other => &rest[other.len_utf8()..],
        };
    }
    paths
}

/// The `.name`, `["name"]` or `[0]` at the start of the text, and what follows it.
fn member(text: &str) -> Option<(&str, &str)> {
    if let Some(dotted) = text.strip_prefix('.') {
        return Some(word(dotted)).filter(|(name, _)| !name.is_empty());
    }
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, after) = quoted(inside).or(Some(word(inside)).filter(|(index, _)| index.parse::<i64>().is_ok()))?;
    Some((name, after.trim_start().strip_prefix(']')?)).filter(|(name, _)| !name.is_empty())
}

/// The name at the start of the text, and what follows it.
fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)).unwrap_or(text.len()))
}

/// What is between the quotes at the start of the text, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    text[1..].split_once(quote)
}
