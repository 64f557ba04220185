//! Adding, finding and updating a row.

use super::cell;
use super::tab::{Header, KEY_COLUMN, Tab};
use crate::prelude::*;

const LONGEST_CELL: usize = 50_000;

/// By their columns' names.
struct Cells(Map<String, Value>);

impl Cells {
    fn of(form: &Form<'_>) -> Result<Self, Failure> {
        let cells: Map<_, _> = form.pairs("cells")?.into_iter().map(|(name, value)| (name, cell::of(&value))).collect();
        let fault = |(name, cell): (&String, &Value)| match name.trim() {
            "" => Some("a column has no name".to_owned()),
            name if name.eq_ignore_ascii_case(KEY_COLUMN) => Some(format!("Reprise fills in “{KEY_COLUMN}” itself")),
            _ if text_of(cell).chars().count() > LONGEST_CELL => {
                Some(format!("“{name}” is longer than a cell's limit of 50,000 characters"))
            }
            _ => None,
        };
        match cells.iter().find_map(fault).or_else(|| cells.is_empty().then(|| "it is blank".to_owned())) {
            Some(fault) => Err(form.refuse("cells", fault)),
            None => Ok(Self(cells)),
        }
    }

    fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    fn at(&self, columns: &[usize]) -> Vec<(usize, Value)> {
        columns.iter().copied().zip(self.0.values().cloned()).collect()
    }

    fn lines(&self) -> String {
        self.0.iter().map(|(name, cell)| format!("{name}: {}", text_of(cell))).collect::<Vec<_>>().join("\n")
    }
}

pub(super) struct AddRow {
    tab: Tab,
    cells: Cells,
    key: Value,
    shown: Exhibit,
}

impl AddRow {
    pub fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let (tab, cells) = (Tab::chosen(form)?, Cells::of(form)?);
        let shown = tab.exhibit(form, "Add a row in Google Sheets").fact(KEY_COLUMN, form.key).body(cells.lines());
        Ok(Box::new(Self { tab, cells, key: form.key.into(), shown }))
    }

    /// Gives an empty tab its header, and any tab the key's column. Returns the cells' columns, and then the key's.
    async fn make_ready(&self, world: &World, received: &mut Received) -> Result<(Header, Vec<usize>, usize), Failure> {
        let (top, names) = (self.tab.top(world, received).await?, self.cells.names());
        let (header, columns) = match top.is_empty() {
            true => (
                Header { row: 1, names: names.iter().map(|&name| name.to_owned()).collect() },
                (0..names.len()).collect(),
            ),
            false => top.header_with(&names)?,
        };
        let keys = header.places_of(KEY_COLUMN).next();
        let free = top.width().max(header.names.len());
        if keys.is_none() {
            let titles = names.iter().enumerate().filter(|_| top.is_empty()).chain([(free, &KEY_COLUMN)]);
            let titles: Vec<_> = titles.map(|(column, title)| (column, json!(title))).collect();
            self.tab
                .write(world, header.row, &titles, received)
                .await
                .map_err(|failure| before_the_work(failure).before_applying())?;
        }
        Ok((header, columns, keys.unwrap_or(free)))
    }
}

#[async_trait]
impl Call for AddRow {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.tab.account.link.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (header, columns, keys) = self.make_ready(world, received).await?;
        let cells = [self.cells.at(&columns), vec![(keys, self.key.clone())]].concat();
        Ok(json!({ "row": self.tab.append(world, &header, &cells, received).await? }))
    }

    fn is_found_by_its_key(&self) -> bool {
        true
    }

    async fn look_up(&self, world: &World, _: Duration) -> Result<Option<String>, Failure> {
        let (header, columns) = self.tab.top(world, &mut None).await?.header_with(&[KEY_COLUMN])?;
        // Google may have begun the row at the tab's left edge, and not at the header's.
        let (keys, shift) = (columns[0], header.first_column());
        let rows = self
            .tab
            .read(world, &format!("{}:{}", cell::letters(keys - shift), cell::letters(keys)), &mut None)
            .await?;
        match rows.iter().zip(1..).find(|(cells, _)| cells.contains(&self.key)) {
            Some((cells, row)) if cells.get(shift) != Some(&self.key) => {
                Err(Failure::permanent(format!("row {row} has its key, but in the wrong column")))
            }
            found => Ok(found.map(|(_, row): (_, usize)| row.to_string())),
        }
    }
}

/// The rows of a tab that have a value in a column.
struct Search {
    tab: Tab,
    column: String,
    value: Value,
}

impl Search {
    fn of(form: &Form<'_>) -> Result<Self, Failure> {
        Ok(Self { tab: Tab::chosen(form)?, column: form.text("column")?, value: form.text("value")?.into() })
    }

    fn exhibit(&self, form: &Form<'_>, headline: &str) -> Exhibit {
        self.tab.exhibit(form, headline).fact("Column", &self.column).fact("Value", text_of(&self.value))
    }

    /// Returns the header, the columns of the `others`, and the rows' numbers.
    async fn run(
        &self,
        world: &World,
        others: &[&str],
        received: &mut Received,
    ) -> Result<(Header, Vec<usize>, Vec<usize>), Failure> {
        let (header, mut columns) =
            self.tab.top(world, received).await?.header_with(&[&[self.column.as_str()], others].concat())?;
        let rows = self.tab.rows_with(world, &header, columns.remove(0), &self.value, received).await?;
        Ok((header, columns, rows))
    }
}

pub(super) struct FindRow {
    search: Search,
    shown: Exhibit,
}

impl FindRow {
    pub fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let search = Search::of(form)?;
        Ok(Box::new(Self { shown: search.exhibit(form, "Find a row in Google Sheets"), search }))
    }
}

#[async_trait]
impl Call for FindRow {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.search.tab.account.link.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (header, _, rows) = self.search.run(world, &[], received).await?;
        let Some(row) = rows.first() else {
            return Ok(json!({ "found": false, "cells": {}, "row": null, "count": 0 }));
        };
        let cells = self.search.tab.read(world, &format!("{row}:{row}"), received).await?.pop().unwrap_or_default();
        if !header
            .places_of(&self.search.column)
            .any(|column| cells.get(column).is_some_and(|it| cell::are_alike(it, &self.search.value)))
        {
            return Err(Failure::not_executed("The rows were moved while this one was being read").of_this_request());
        }
        let named = header.names.into_iter().zip(cells.into_iter().chain(std::iter::repeat(json!(""))));
        let cells: Map<_, _> = named.filter(|(name, _)| !name.is_empty() && name != KEY_COLUMN).collect();
        Ok(json!({ "found": true, "cells": cells, "row": row, "count": rows.len() }))
    }
}

pub(super) struct UpdateRow {
    search: Search,
    cells: Cells,
    may_be_missing: bool,
    shown: Exhibit,
}

impl UpdateRow {
    pub fn prepare(form: &Form<'_>) -> Result<Box<dyn Call>, Failure> {
        let (search, cells) = (Search::of(form)?, Cells::of(form)?);
        let is_sought = |name: &String| name.trim().to_lowercase() == search.column.to_lowercase();
        if cells.0.iter().any(|(name, cell)| is_sought(name) && !cell::are_alike(cell, &search.value)) {
            let why = format!("it cannot change “{}”, by which a second try would find the row", search.column);
            return Err(form.refuse("cells", why));
        }
        let shown = search.exhibit(form, "Update a row in Google Sheets").body(cells.lines());
        Ok(Box::new(Self {
            search,
            cells,
            may_be_missing: form.optional("if_missing")?.is_some_and(|it| it == "skip"),
            shown,
        }))
    }
}

#[async_trait]
impl Call for UpdateRow {
    fn sent(&self) -> Exhibit {
        self.shown.clone()
    }

    fn destination(&self) -> Option<String> {
        self.search.tab.account.link.host()
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let (_, columns, rows) = self.search.run(world, &self.cells.names(), received).await?;
        let sought = format!("“{}” in the column “{}”", text_of(&self.search.value), self.search.column);
        match rows[..] {
            [] if self.may_be_missing => Ok(json!({ "found": false, "row": null })),
            [] => Err(Failure::permanent(format!("No row has {sought}."))),
            [row] => {
                self.search.tab.write(world, row, &self.cells.at(&columns), received).await?;
                Ok(json!({ "found": true, "row": row }))
            }
            [first, second, ..] => Err(Failure::permanent(format!(
                "Rows {first} and {second} both have {sought}, so neither was changed."
            ))),
        }
    }
}
