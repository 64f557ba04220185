//! Whether a failed chain is safe to continue, and what to tell a person about it. It only reads.
//!
//! What is worked out here informs and refuses early. The walk checks every write again before sending.

mod changes;
mod current;
mod explain;
mod forecast;
mod safety;
mod standing;
mod verdicts;

use std::sync::Arc;

use reprise_journal::{CatalogReader, RowReader};

pub(crate) use self::changes::MOST_COMPARED;
pub(crate) use self::safety::Hindrance;
pub(crate) use self::standing::Standing;
pub(crate) use self::verdicts::Verdict;
use self::verdicts::Verdicts;
use crate::base::{Base, Clock, Versions};
use crate::execute::Lookout;

/// Reads where chains stand.
pub(crate) struct Judge {
    rows: RowReader,
    catalog: CatalogReader,
    versions: Arc<Versions>,
    lookout: Arc<Lookout>,
    verdicts: Verdicts,
    clock: Clock,
}

impl Judge {
    pub fn new(base: &Base, lookout: Arc<Lookout>) -> Self {
        let Base { journal, versions, clock, .. } = base.clone();
        Self { rows: journal.rows, catalog: journal.catalog, versions, lookout, verdicts: Verdicts::default(), clock }
    }
}
