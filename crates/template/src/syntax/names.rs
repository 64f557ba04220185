//! Which values a source reads, told without running it.

use std::collections::HashMap;

use super::tree::{Expression, Node, Part, Path, Term, walk};
use super::{Dialect, parse};
use crate::scope::is_name_character;

/// Keeps a variable that is assigned a part of itself again and again from growing without end.
const DEEPEST: usize = 20;
const MOST_MEANINGS: usize = 16;

/// Each `name.member` or `name["member"]` that begins a path, in order. A source whose tags cannot be told from its
/// text has none.
pub fn paths_read(source: &str) -> Vec<(&str, &str)> {
    whole_paths_read(source).iter().map(|path| (path[0], path[1])).collect()
}

/// Those paths, each as its two or more names, up to the first that is only known when it runs.
pub fn whole_paths_read(source: &str) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    each_path(&certain_nodes(source), |path| paths.extend(names_in(path, source)));
    paths
}

/// Likewise, with each variable of a loop or an `assign` replaced by the path that it stands for.
pub fn resolved_paths_read<'s>(source: &'s str) -> Vec<Vec<&'s str>> {
    let (mut paths, mut variables) = (Vec::new(), HashMap::new());
    let resolve = |path: &Path, variables: &HashMap<&str, Vec<&'s str>>| {
        let names = names_in(path, source)?;
        Some(variables.get(names[0]).map(|meant| [meant, &names[1..]].concat()).unwrap_or(names))
    };
    walk(&certain_nodes(source), &mut |part| match part {
        Part::Expression(expression) => expression.each_path(&mut |path| paths.extend(resolve(path, &variables))),
        Part::Binding(variable, value) => {
            let meant = match value {
                Expression { term: Term::Path(path), filters } if filters.is_empty() => resolve(path, &variables),
                _ => None,
            };
            match meant.filter(|path| path.len() < DEEPEST) {
                Some(path) => variables.insert(variable.text(source), path),
                None => variables.remove(variable.text(source)),
            };
        }
        Part::Body(_) => {}
    });
    paths
}

/// Every value that can bear on what a source gives, each as its names. A variable stands for all the paths that it is
/// ever given. A path that is only looped over or assigned ends in `size`, as what is read of it has paths of its own.
pub fn values_read<'s>(source: &'s str) -> Vec<Vec<&'s str>> {
    type Paths<'s> = Vec<Vec<&'s str>>;
    let (mut paths, mut variables) = (Paths::new(), HashMap::<&str, Paths<'s>>::new());
    let meanings = |path: &Path, variables: &HashMap<&str, Paths<'s>>| -> Paths<'s> {
        let names: Vec<_> = path.known_keys(source).collect();
        let given = names.first().and_then(|name| variables.get(name)).into_iter().flatten();
        given.map(|meant| [meant, &names[1..]].concat()).chain([names.clone()]).collect()
    };
    walk(&certain_nodes(source), &mut |part| match part {
        Part::Expression(expression) => expression.each_path(&mut |path| paths.extend(meanings(path, &variables))),
        Part::Binding(variable, Expression { term: Term::Path(path), filters }) if filters.is_empty() => {
            let (meant, is_known) = (meanings(path, &variables), path.known_keys(source).count() == path.0.len());
            let given = variables.entry(variable.text(source)).or_default();
            if is_known && given.len() + meant.len() <= MOST_MEANINGS && meant.iter().all(|it| it.len() < DEEPEST) {
                for path in &meant {
                    paths.iter_mut().rfind(|read| *read == path).into_iter().for_each(|read| read.push("size"));
                }
                given.extend(meant);
            }
        }
        Part::Binding(..) | Part::Body(_) => {}
    });
    paths
}

/// Rewrites each `steps.old` and `steps["old"]` for which `new_id` has an answer, and nothing else: no text, string,
/// comment or raw block. The source may have mistakes.
pub fn rename_steps(source: &str, new_id: impl Fn(&str) -> Option<String>) -> String {
    let mut changes = Vec::new();
    each_path(&parse(source, Dialect::Script).nodes, |path| {
        if let Some(["steps", old, ..]) = names_in(path, source).as_deref() {
            changes.extend(new_id(old).map(|new| (path.0[0].end..path.0[1].end, new)));
        }
    });
    changes.sort_by_key(|(span, _)| span.start);

    let (mut renamed, mut copied) = (String::new(), 0);
    for (span, id) in changes {
        let can_follow_dot = id.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && id.chars().all(is_name_character)
            // In `{{ steps.id-}}` the hyphen would be whitespace control.
            && !id.ends_with('-');
        let (before, after) = match id.contains('"') {
            _ if can_follow_dot => (".", ""),
            true => ("['", "']"),
            false => ("[\"", "\"]"),
        };
        renamed.extend([&source[copied..span.start], before, &id, after]);
        copied = span.end;
    }
    renamed + &source[copied..]
}

fn certain_nodes(source: &str) -> Vec<Node> {
    let tree = parse(source, Dialect::Script);
    if tree.is_guesswork { Vec::new() } else { tree.nodes }
}

fn each_path(nodes: &[Node], mut visit: impl FnMut(&Path)) {
    walk(nodes, &mut |part| {
        if let Part::Expression(expression) = part {
            expression.each_path(&mut visit);
        }
    });
}

fn names_in<'s>(path: &Path, source: &'s str) -> Option<Vec<&'s str>> {
    Some(path.known_keys(source).collect::<Vec<_>>()).filter(|names| names.len() > 1)
}
