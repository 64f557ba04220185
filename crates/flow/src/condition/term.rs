//! A condition as Flow means it, in whichever form it was written.

use crate::prelude::*;

const DEEPEST: usize = 16;

pub(super) enum Term {
    Group {
        needs_all: bool,
        terms: Vec<Term>,
    },
    /// `how_many` is as a rule has it: `any`, `all` or `none`.
    List {
        path: String,
        name: String,
        how_many: String,
        term: Box<Term>,
    },
    Comparison {
        left: Side,
        operator: String,
        right: Option<Side>,
        may_be_text: bool,
    },
}

pub(super) enum Side {
    Path(String),
    Literal(String),
}

impl Term {
    pub fn comparisons(&self) -> usize {
        match self {
            Self::Group { terms, .. } => terms.iter().map(Self::comparisons).sum(),
            Self::List { term, .. } => term.comparisons(),
            Self::Comparison { .. } => 1,
        }
    }

    /// A group within one of its own sort, or of one term, adds nothing.
    pub fn group(needs_all: bool, terms: Vec<Self>) -> Self {
        let opened = terms.into_iter().flat_map(|term| match term {
            Self::Group { needs_all: inner, terms } if inner == needs_all => terms,
            term => vec![term],
        });
        match <[Self; 1]>::try_from(opened.collect::<Vec<_>>()) {
            Ok([only]) => only,
            Err(terms) => Self::Group { needs_all, terms },
        }
    }
}

pub(super) fn check_depth(depth: usize) -> Carried<()> {
    if depth > DEEPEST { Err(format!("Its rules are nested deeper than the limit of {DEEPEST}.")) } else { Ok(()) }
}
