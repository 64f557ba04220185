//! Collects what a walk has to record, so that everything between two tries shares one commit.

use reprise_model::limits::MEGABYTE;

use super::*;

const MOST_UNCOMMITTED: usize = 500;
const MOST_UNCOMMITTED_BYTES: usize = 2 * MEGABYTE;
const MOST_PREVIEW_ROWS: u32 = 100_000;
const MOST_PREVIEW_BYTES: usize = 8 * MEGABYTE;
/// A backtest holds two replays at once, beside real runs.
const MOST_REPLAY_ROWS: u32 = 10_000;
const LEFT_OUT: &str = "Left out: a preview shows the first 8 MB of what its steps send and give.";

#[derive(Default)]
pub(super) struct Recorder {
    changes: Vec<Change>,
    /// Of the payloads that it holds.
    bytes: usize,
    /// How many rows the run had when this walk began.
    rows_before: u32,
    rows: u32,
    /// A preview keeps its rows here, and leaves no trace in the journal.
    preview: Option<Vec<Row>>,
    /// A replay's rows are compared, so none may be cut short.
    is_replay: bool,
    only_watched: bool,
}

impl Recorder {
    pub fn for_journal(run: &Claimed) -> Self {
        Self { rows_before: run.rows, rows: run.rows, only_watched: run.only_watched, ..Self::default() }
    }

    pub fn for_preview() -> Self {
        Self { preview: Some(Vec::new()), ..Self::default() }
    }

    pub fn for_replay() -> Self {
        Self { is_replay: true, ..Self::for_preview() }
    }

    pub fn is_preview(&self) -> bool {
        self.preview.is_some()
    }

    /// Rows are made in the order of the walk, so none from before lies beyond the first new one.
    pub fn may_meet_own_rows(&self) -> bool {
        self.rows_before > 0 && self.rows == self.rows_before
    }

    pub fn new_row(&mut self, step: &Step, item: &[u32]) -> Row {
        self.rows += 1;
        Row::new(self.rows - 1, Place { step: step.id.clone(), item: item.to_vec() }, step.kind())
    }

    pub fn put(&mut self, row: &Row) {
        self.put_with_answer(row, None);
    }

    /// `received` belongs to the row's last try.
    pub fn put_with_answer(&mut self, row: &Row, received: Option<Exhibit>) {
        let Some(rows) = &mut self.preview else {
            return self.record(row, received);
        };
        let mut kept = Row { items: None, ..row.clone() };
        self.bytes -= rows.get(row.position as usize).map_or(0, Row::bytes);
        if self.bytes > MOST_PREVIEW_BYTES && !self.is_replay && kept.bytes() > LEFT_OUT.len() + 2 {
            kept.output = kept.output.map(|_| Payload::of(&LEFT_OUT.into()));
            kept.sent = kept.sent.map(|sent| sent.body(LEFT_OUT));
        }
        self.bytes += kept.bytes();
        match rows.get_mut(row.position as usize) {
            Some(known) => *known = kept,
            None => rows.push(kept),
        }
    }

    /// A row that changes again before its commit is written once, unless it has gone on to another try.
    fn record(&mut self, row: &Row, received: Option<Exhibit>) {
        let is_same = |last: &Row| (last.position, last.tries.len()) == (row.position, row.tries.len());
        let (mut row, mut received) = (Box::new(row.clone()), received);
        let superseded = self.changes.pop_if(|last| matches!(last, Change::Row { row, .. } if is_same(row)));
        if let Some(Change::Row { row: last, received: answer }) = superseded {
            (row.output, row.sent) = (row.output.or(last.output), row.sent.or(last.sent));
            (row.items, received) = (row.items.or(last.items), received.or(answer));
        }
        self.bytes += row.bytes();
        self.changes.push(Change::Row { row, received });
    }

    pub fn add(&mut self, change: Change) {
        if !self.is_preview() && (!self.only_watched || change.suits_a_watched_run()) {
            if let Change::Start { event, .. } = &change {
                self.bytes += event.bytes();
            }
            self.changes.push(change);
        }
    }

    pub fn is_full(&self) -> Result<bool> {
        if self.is_replay && (self.rows > MOST_REPLAY_ROWS || self.bytes > MOST_PREVIEW_BYTES) {
            return Err(Error::TooLarge("This run is too large to try.".to_owned()));
        }
        if self.is_preview() && self.rows > MOST_PREVIEW_ROWS {
            return Err(Error::TooLarge(
                "A preview shows at most 100,000 steps and items. Preview with a smaller event.".to_owned(),
            ));
        }
        Ok(!self.is_preview() && (self.changes.len() >= MOST_UNCOMMITTED || self.bytes >= MOST_UNCOMMITTED_BYTES))
    }

    pub fn take(&mut self) -> Vec<Change> {
        if !self.is_preview() {
            self.bytes = 0;
        }
        std::mem::take(&mut self.changes)
    }

    pub fn into_preview(self) -> Vec<Row> {
        self.preview.unwrap_or_default()
    }
}
