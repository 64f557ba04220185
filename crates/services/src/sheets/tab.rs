//! One tab of a spreadsheet, and its header. That is read for every try, because people move columns.

use super::account::Account;
use super::cell::{are_alike, letters};
use crate::prelude::*;

pub(super) const KEY_COLUMN: &str = "Reprise key";
/// The header is among these. A title may stand above it.
const TOP_ROWS: &str = "1:10";

pub(super) fn spreadsheet_in(form: &Form<'_>) -> Result<String, Failure> {
    let typed = form.text("spreadsheet")?;
    let id = typed.split_once("/d/").map_or(&*typed, |(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or(rest));
    match id.len() > 1 && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter)) {
        true => Ok(id.to_owned()),
        false => Err(form.refuse(
            "spreadsheet",
            format!("“{typed}” is not a spreadsheet's address. Open it, and copy that from the browser"),
        )),
    }
}

pub(super) struct Tab {
    pub account: Account,
    spreadsheet: String,
    name: String,
}

impl Tab {
    pub fn chosen(form: &Form<'_>) -> Result<Self, Failure> {
        Ok(Self { account: Account::chosen(form)?, spreadsheet: spreadsheet_in(form)?, name: form.text("tab")? })
    }

    pub fn exhibit(&self, form: &Form<'_>, headline: &str) -> Exhibit {
        form.exhibit(headline).fact("Spreadsheet", &self.spreadsheet).fact("Tab", &self.name)
    }

    fn url(&self, cells: &str, verb: &str, query: &[(&str, &str)]) -> url::Url {
        let range = format!("'{}'!{cells}{verb}", self.name.replace('\'', "''"));
        self.account.link.url(&["v4", "spreadsheets", &self.spreadsheet, "values", &range], query)
    }

    /// Row by row. Empty ones at the end are left out, and so are empty cells at a row's end.
    pub async fn read(&self, world: &World, cells: &str, received: &mut Received) -> Result<Vec<Vec<Value>>, Failure> {
        let query = [("valueRenderOption", "UNFORMATTED_VALUE"), ("dateTimeRenderOption", "FORMATTED_STRING")];
        // Only a refusal is kept: the rows are other people's.
        let mut shown = None;
        let answer = self.account.send(world, Method::GET, self.url(cells, "", &query), Body::None, &mut shown).await;
        let answer =
            answer.inspect_err(|_| *received = shown).map_err(|failure| before_the_work(failure).before_applying())?;
        answer.part("Google", "/range").map_err(before_the_work)?;
        Ok(entries(&answer.json["values"]).iter().map(|row| entries(row).to_vec()).collect())
    }

    pub async fn top(&self, world: &World, received: &mut Received) -> Result<Top, Failure> {
        self.read(world, TOP_ROWS, received).await.map(Top)
    }

    /// The numbers of the rows below the header that have this in a column.
    pub async fn rows_with(
        &self,
        world: &World,
        header: &Header,
        column: usize,
        value: &Value,
        received: &mut Received,
    ) -> Result<Vec<usize>, Failure> {
        let rows = self.read(world, &format!("{0}:{0}", letters(column)), received).await?;
        let has_it =
            |(row, number): (Vec<Value>, _)| row.first().is_some_and(|cell| are_alike(cell, value)).then_some(number);
        Ok(rows.into_iter().zip(1..).skip(header.row).filter_map(has_it).collect())
    }

    /// Each cell comes with its column. Those between them stay as they are.
    pub async fn write(
        &self,
        world: &World,
        row: usize,
        cells: &[(usize, Value)],
        received: &mut Received,
    ) -> Result<(), Failure> {
        let first = cells.iter().map(|(column, _)| *column).min().unwrap_or_default();
        let url = self.url(&format!("{}{row}", letters(first)), "", &[("valueInputOption", "RAW")]);
        let answer = self.account.send(world, Method::PUT, url, values(first, cells).into(), received).await?;
        answer.part("Google", "/updatedRange").map(drop)
    }

    /// Returns the new row's number. By default, appends that meet overwrite each other.
    pub async fn append(
        &self,
        world: &World,
        header: &Header,
        cells: &[(usize, Value)],
        received: &mut Received,
    ) -> Result<usize, Failure> {
        let first = header.first_column();
        let query = [("valueInputOption", "RAW"), ("insertDataOption", "INSERT_ROWS")];
        let url = self.url(&format!("{}{}", letters(first), header.row), ":append", &query);
        let answer = self.account.send(world, Method::POST, url, values(first, cells).into(), received).await?;
        let range = text_of(answer.part("Google", "/updates/updatedRange")?);
        let start = range.rsplit('!').next().and_then(|cells| cells.split(':').next()).unwrap_or_default();
        // Google decides for itself where a table begins.
        start.strip_prefix(&letters(first)).and_then(|row| row.parse().ok()).ok_or_else(|| {
            let message = format!("Google put the row at {range}, and not below the header. Move it, and clear the cells to the left of the table.");
            Failure::permanent(message).after_applying(Extent::Partly)
        })
    }
}

/// Google leaves the cell of a null alone.
fn values(first: usize, cells: &[(usize, Value)]) -> Value {
    let last = cells.iter().map(|(column, _)| *column).max().unwrap_or(first);
    let cell = |at| cells.iter().find(|(column, _)| *column == at).map(|(_, cell)| cell);
    json!({ "majorDimension": "ROWS", "values": [Vec::from_iter((first..=last).map(cell))] })
}

/// A tab's first rows.
pub(super) struct Top(Vec<Vec<Value>>);

pub(super) struct Header {
    /// From 1.
    pub row: usize,
    pub names: Vec<String>,
}

impl Top {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(Vec::len).max().unwrap_or_default()
    }

    fn headers(&self) -> impl Iterator<Item = Header> {
        self.0
            .iter()
            .zip(1..)
            .map(|(cells, row)| Header { row, names: cells.iter().map(|it| text_of(it).trim().to_owned()).collect() })
    }

    /// A title fills one cell, and a header several.
    pub fn likely_names(&self) -> Vec<String> {
        let filled = |least| {
            self.headers()
                .map(|it| Vec::from_iter(it.names.into_iter().filter(|name| !name.is_empty())))
                .find(|it| it.len() >= least)
        };
        filled(2).or_else(|| filled(1)).unwrap_or_default()
    }

    /// The first row that has all these names, with the column of each.
    pub fn header_with(&self, names: &[&str]) -> Result<(Header, Vec<usize>), Failure> {
        let Some(header) =
            self.headers().find(|header| names.iter().all(|name| header.places_of(name).next().is_some()))
        else {
            let there = Header { row: 0, names: self.likely_names() };
            let missing = names.iter().find(|name| there.places_of(name).next().is_none()).unwrap_or(&"");
            let others = if there.names.is_empty() {
                "It is empty".to_owned()
            } else {
                format!("It has {}", words::list(&there.names))
            };
            return Err(Failure::permanent(format!("The tab has no column “{missing}”. {others}.")));
        };
        let only = |name: &&str| match header.places_of(name).collect::<Vec<_>>()[..] {
            [column] => Ok(column),
            _ => Err(Failure::permanent(format!(
                "The tab has more than one column “{name}”. Give each a name of its own."
            ))),
        };
        let columns = names.iter().map(only).collect::<Result<_, _>>()?;
        Ok((header, columns))
    }
}

impl Header {
    pub fn first_column(&self) -> usize {
        self.names.iter().position(|name| !name.is_empty()).unwrap_or_default()
    }

    pub fn places_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = name.trim().to_lowercase();
        (0..self.names.len()).filter(move |column| !name.is_empty() && self.names[*column].to_lowercase() == name)
    }
}
