//! What has changed in a text: each run of changed lines, word by word.

use std::time::Instant;

use reprise_model::{MarkedText, Piece};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use crate::prelude::*;

/// Up to here, "old → new" is the quickest to read.
const AT_A_GLANCE: usize = 40;
/// How many characters of what stayed are shown on each side of a change.
const CONTEXT: usize = 60;
/// After this, what is left of two huge texts counts as changed whole.
const PATIENCE: Duration = Duration::from_millis(200);

pub(crate) struct Change {
    pub words: String,
    pub marked: Option<MarkedText>,
}

impl Change {
    pub fn plain(words: impl Into<String>) -> Self {
        Self { words: words.into(), marked: None }
    }
}

pub(crate) fn changes(label: &str, old: &str, new: &str) -> Vec<Change> {
    let deadline = Instant::now() + PATIENCE;
    if !old.contains('\n') && !new.contains('\n') {
        let is_plain = old.len().max(new.len()) <= AT_A_GLANCE && old.trim() != new.trim();
        let Change { words, marked } = change(label.to_owned(), &[old], &[new], deadline);
        return vec![Change { words, marked: marked.filter(|_| !is_plain) }];
    }
    let [old, new] = [old, new].map(|text| text.split('\n').collect::<Vec<_>>());
    let changed = |stretch: &DiffOp| {
        let label = format!("{label}, from line {}", stretch.new_range().start + 1);
        change(label, &old[stretch.old_range()], &new[stretch.new_range()], deadline)
    };
    stretches(&old, &new, deadline).iter().filter(|stretch| stretch.tag() != DiffTag::Equal).map(changed).collect()
}

fn stretches(old: &[&str], new: &[&str], deadline: Instant) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline))
}

fn change(label: String, old: &[&str], new: &[&str], deadline: Instant) -> Change {
    let said = |lines: &[&str]| match lines {
        [] => "nothing".to_owned(),
        [""] => "an empty line".to_owned(),
        lines => lines.join(" ⏎ "),
    };
    let words = format!("{label}: {} → {}", said(old), said(new));
    let pieces = pieces(&old.join("\n"), &new.join("\n"), deadline);
    Change { words, marked: (!pieces.is_empty()).then_some(MarkedText { label, pieces }) }
}

fn pieces(old: &str, new: &str, deadline: Instant) -> Vec<Piece> {
    let (old, new) = (words(old), words(new));
    let (stretches, mut pieces) = (stretches(&old, &new, deadline), Vec::new());
    let (mut removed, mut added) = (String::new(), String::new());
    for (index, stretch) in stretches.iter().enumerate() {
        let (was, is) = (old[stretch.old_range()].concat(), new[stretch.new_range()].concat());
        // A space between two changed words would chop a changed phrase into bits.
        let joins_changes = was == " " && index > 0 && index + 1 < stretches.len();
        if stretch.tag() == DiffTag::Equal && !joins_changes {
            pieces.extend(replacement(std::mem::take(&mut removed), std::mem::take(&mut added)));
            pieces.push(Piece::Same(abridged(was)));
        } else {
            removed += &was;
            added += &is;
        }
    }
    pieces.extend(replacement(removed, added));
    pieces
}

fn replacement(removed: String, added: String) -> impl Iterator<Item = Piece> {
    let unless_empty = |text: String| Some(text).filter(|text| !text.is_empty());
    unless_empty(removed).map(Piece::Removed).into_iter().chain(unless_empty(added).map(Piece::Added))
}

/// Each other sign stands alone, so that the parts of an address or of code are words too.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}

fn abridged(text: String) -> String {
    let letters: Vec<_> = text.chars().collect();
    if letters.len() <= 3 * CONTEXT {
        return text;
    }
    letters[..CONTEXT].iter().chain(&['…']).chain(&letters[letters.len() - CONTEXT..]).collect()
}
