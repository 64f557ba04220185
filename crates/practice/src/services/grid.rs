//! One tab's cells, addressed as Google does.

use std::ops::Range;

use crate::prelude::*;

const COLUMNS: usize = 26;

#[derive(Default)]
pub(super) struct Grid(pub Vec<Vec<Value>>);

/// From 0. A side that is left open goes to the grid's edge.
pub(super) struct Area {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Area {
    /// `B2`, `B2:D5`, `B:B` or `1:10`.
    pub fn read(text: &str) -> Option<Self> {
        let corner = |text: &str| {
            let (letters, digits) = text.split_at(text.find(|it: char| !it.is_ascii_uppercase()).unwrap_or(text.len()));
            let column = letters.bytes().take(3).fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
            let row = if digits.is_empty() { None } else { Some(digits.parse::<usize>().ok().filter(|row| *row > 0)?) };
            Some((row, Some(column).filter(|column| *column > 0))).filter(|_| !text.is_empty())
        };
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let (first, last) = (corner(first)?, corner(last)?);
        let span = |first: Option<usize>, last: Option<usize>| first.unwrap_or(1) - 1..last.unwrap_or(usize::MAX);
        Some(Self { rows: span(first.0, last.0), columns: span(first.1, last.1) })
    }
}

impl Grid {
    /// Without the empty cells and rows at their ends.
    pub fn read(&self, area: &Area) -> Vec<Vec<Value>> {
        let cells = |row: &Vec<Value>| {
            let mut cells = Vec::from_iter(row.iter().take(area.columns.end).skip(area.columns.start).cloned());
            while cells.pop_if(|cell| *cell == "").is_some() {}
            cells
        };
        let mut rows: Vec<_> = self.0.iter().take(area.rows.end).skip(area.rows.start).map(cells).collect();
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        rows
    }

    /// Returns where its first cell is.
    pub fn write(&mut self, area: &Area, cells: &[Value]) -> Result<String, &'static str> {
        self.put(area.rows.start, area.columns.start, cells)
    }

    /// Below the table that touches the area, from that table's first column on.
    pub fn append(&mut self, area: &Area, cells: &[Value], inserts: bool) -> Result<String, &'static str> {
        let start_of = |row: &Vec<Value>| row.iter().position(|cell| *cell != "");
        let above = self.0.iter().take(area.rows.start).rev().map_while(start_of);
        let below: Vec<_> = self.0.iter().skip(area.rows.start).map_while(start_of).collect();
        let (row, column) = (area.rows.start + below.len(), above.chain(below).min().unwrap_or(area.columns.start));
        if inserts && row < self.0.len() && column + cells.len() <= COLUMNS {
            self.0.insert(row, Vec::new());
        }
        self.put(row, column, cells)
    }

    fn put(&mut self, row: usize, column: usize, cells: &[Value]) -> Result<String, &'static str> {
        if column + cells.len() > COLUMNS || row > self.0.len() + 1_000 {
            return Err("Range exceeds grid limits.");
        }
        self.0.resize(self.0.len().max(row + 1), Vec::new());
        let kept = &mut self.0[row];
        kept.resize(kept.len().max(column + cells.len()), "".into());
        kept[column..]
            .iter_mut()
            .zip(cells)
            .filter(|(_, cell)| !cell.is_null())
            .for_each(|(kept, cell)| kept.clone_from(cell));
        Ok(format!("{}{}", char::from(b'A' + column as u8), row + 1))
    }
}
