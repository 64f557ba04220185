//! Fills a journal several times as fast as webhooks would: with copies of real runs, each with its own order,
//! ids and times. The engine then indexes them as it does any run.

use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::sync_channel;
use std::thread;

use chrono::{TimeDelta, Utc};
use rusqlite::types::Value as Cell;
use rusqlite::{Connection, params_from_iter};
use uuid::Uuid;

use crate::prelude::*;
use crate::rig::order;

/// The orders of the real runs. Their leading digits stand nowhere else, and so can be replaced in any text.
pub const ORIGINALS: Range<u64> = 777_777_000..777_778_000;
pub const RUNS_IN_A_COPY: u64 = ORIGINALS.end - ORIGINALS.start;
const TABLES: [&str; 7] = ["events", "deliveries", "marks", "runs", "steps", "tries", "notes"];
pub const SPREAD_OVER: TimeDelta = TimeDelta::days(7);

struct Table {
    name: &'static str,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

/// Both engines are stopped. The copies have the orders from [`RUNS_IN_A_COPY`] on.
pub fn fill(originals: &Path, folder: &Path, copies: u64) -> Result<()> {
    let journal = Connection::open(folder.join("journal.db"))?;
    journal.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000")?;
    journal.execute("ATTACH ?1 AS original", [originals.join("journal.db").to_string_lossy()])?;
    let tables = TABLES.into_iter().map(|name| Table::read(&journal, name)).collect::<Result<Vec<_>>>()?;
    let mut inserts = tables.iter().map(|it| journal.prepare(&it.insert())).collect::<Result<Vec<_>, _>>()?;
    journal.execute_batch("BEGIN")?;
    thread::scope(|scope| {
        let ((made, to_store), tables) = (sync_channel(4), &tables);
        let copy = move |number| Copy { number, earlier: SPREAD_OVER / copies as i32 * (copies + 1 - number) as i32 };
        scope.spawn(move || (1..=copies).map(copy).all(|copy| made.send(copy.of(tables)).is_ok()));
        for rows in to_store {
            for (table, row) in rows? {
                inserts[table].execute(params_from_iter(row))?;
            }
        }
        anyhow::Ok(())
    })?;
    Ok(journal.execute_batch(
        "INSERT INTO unindexed (number, stamp) SELECT number, id FROM main.runs;
         INSERT INTO tallies (span, start, facets, runs)
         SELECT span, second / span * span, facets, SUM(runs) FROM (SELECT DISTINCT span FROM original.tallies),
             (SELECT created_at / 1000000 * 1000000 AS second, facets, COUNT(*) AS runs FROM main.runs GROUP BY 2, 1)
         GROUP BY 1, 2, 3;
         COMMIT",
    )?)
}

impl Table {
    fn read(journal: &Connection, name: &'static str) -> Result<Self> {
        let mut columns = journal.prepare("SELECT name FROM pragma_table_info(?1)")?;
        let columns: Vec<String> = columns.query_map([name], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let mut rows =
            journal.prepare(&format!("SELECT {} FROM original.{name} ORDER BY rowid", columns.join(", ")))?;
        let rows = rows.query_map([], |row| (0..columns.len()).map(|column| row.get(column)).collect())?;
        Ok(Self { name, rows: rows.collect::<Result<_, _>>()?, columns })
    }

    fn insert(&self) -> String {
        format!("INSERT INTO main.{} VALUES ({})", self.name, vec!["?"; self.columns.len()].join(", "))
    }
}

struct Copy {
    number: u64,
    earlier: TimeDelta,
}

impl Copy {
    /// Its rows, each with the place of its table.
    fn of(&self, tables: &[Table]) -> Result<Vec<(usize, Vec<Cell>)>> {
        let in_thousands = |number: fn(u64) -> u64| {
            [ORIGINALS.start, self.number * RUNS_IN_A_COPY].map(|first| (number(first) / RUNS_IN_A_COPY).to_string())
        };
        let ([old_id, new_id], [old, new]) = (in_thousands(order::id), in_thousands(|number| number));
        let (shift, lately) = (self.earlier.num_milliseconds(), (Utc::now() - SPREAD_OVER).timestamp_micros());
        let mut rows = Vec::new();
        for (place, table) in tables.iter().enumerate() {
            for original in &table.rows {
                let mut order = 0;
                let mut cell = |(column, cell): (&String, &Cell)| {
                    Ok(match (table.name, column.as_str(), cell) {
                        ("runs", "number", _) => Cell::Null,
                        ("events", "webhook_id", Cell::Text(id)) => Cell::Text(self.scattered(id).to_string()),
                        ("events", "body", _) => Cell::Blob(reprise_journal::pack(order::body(order).as_bytes())?),
                        ("marks", "digest", Cell::Blob(digest)) => Cell::Blob(self.scattered(digest).into()),
                        (_, _, Cell::Integer(time)) if *time > lately => Cell::Integer(time - shift * 1_000),
                        (_, _, Cell::Blob(id)) => {
                            let id = Uuid::from_slice(id)?.as_u128() - ((shift as u128) << 80);
                            Cell::Blob(Uuid::from_u128(id).into())
                        }
                        (_, _, Cell::Text(text)) if text.contains(&old) => {
                            let text = text.replace(&old_id, &new_id).replace(&old, &new);
                            order = text.strip_prefix("Order #").map_or(Ok(order), str::parse)?;
                            Cell::Text(text)
                        }
                        _ => cell.clone(),
                    })
                };
                rows.push((place, table.columns.iter().zip(original).map(&mut cell).collect::<Result<_>>()?));
            }
        }
        Ok(rows)
    }

    fn scattered(&self, original: impl AsRef<[u8]>) -> Uuid {
        Uuid::new_v5(&Uuid::from_u128(self.number.into()), original.as_ref())
    }
}
