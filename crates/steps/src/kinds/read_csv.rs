//! Read a CSV file.

use std::ops::ControlFlow;

use crate::files::{FilePath, OWN_STORE, Place};
use crate::kit::*;

#[kind("read_csv")]
pub struct ReadCsv {
    /// A name in Files.
    file: Option<Template>,
    /// The CSV itself, such as the body of an answer.
    text: Option<Template>,
}

impl Kind for ReadCsv {
    fn description() -> Description {
        Description {
            label: "Read a CSV file",
            about: "Turn a spreadsheet's rows into a list",
            icon: icons::LuFileSpreadsheet.data,
            place: (Group::Lists, 40),
            form: vec![
                field("file", "File name", Control::Liquid)
                    .hint("A file in Files, such as one that an earlier step downloaded."),
                field("text", "Or the CSV itself", Control::Value).rare(),
            ],
            outputs: &["items", "count"],
            only_tells: false,
            lookup: LookedUp::Never,
            stores: Stores::Nothing,
        }
    }

    fn describe(&self) -> String {
        format!("Read the rows of {}", self.file.as_ref().or(self.text.as_ref()).map_or("", Template::source))
    }

    fn nature(&self) -> Nature {
        Nature::Read
    }

    fn rules(&self) -> Rules {
        Rules {
            tried_again: "The file store could not be reached.",
            never_tried_again: "The file is missing, too large, or not a table: the same answer would come again.",
        }
    }

    fn check(&self) -> Result<Vec<String>, FieldError> {
        match (&self.file, &self.text) {
            (Some(file), None) => FilePath::check("file", file).map(|()| Vec::new()),
            (None, Some(_)) => Ok(Vec::new()),
            (None, None) => Err(FieldError::new("file", "it needs “file” or “text”")),
            (Some(_), Some(_)) => Err(FieldError::new("text", "give a file or the CSV itself, not both")),
        }
    }

    fn prepare(&self, inputs: &Inputs<'_>) -> Result<Box<dyn Call>, Failure> {
        Ok(Box::new(match (&self.file, &self.text) {
            (Some(file), _) => Csv::File(FilePath::render("file", file, inputs.scope)?),
            (None, text) => Csv::Text(text.clone().unwrap_or_default().render(inputs.scope).in_field("text")?),
        }))
    }
}

enum Csv {
    File(FilePath),
    Text(String),
}

#[async_trait]
impl Call for Csv {
    fn sent(&self) -> Exhibit {
        match self {
            Self::File(name) => Exhibit::new(format!("Read the rows of {}", name.as_str())),
            Self::Text(text) => Exhibit::new(format!("Read the rows of {} of text", words::size(text.len() as u64))),
        }
    }

    fn place(&self) -> Option<String> {
        if let Self::File(name) = self { Some(format!("{OWN_STORE} {name}")) } else { None }
    }

    fn shows_its_input(&self) -> bool {
        matches!(self, Self::File(_))
    }

    async fn perform(&self, world: &World, received: &mut Received) -> Result<Value, Failure> {
        let bytes = match self {
            Self::File(name) => world.files.open(name).await?.whole(limits::RESPONSE_BYTES as u64).await?,
            Self::Text(text) => text.clone().into_bytes(),
        };
        let reading = tokio::task::spawn_blocking(|| rows_of(bytes)).await;
        let (items, description) =
            reading.map_err(|_| Failure::permanent("Reading the table stopped unexpectedly"))??;
        *received = Some(Exhibit::new(description));
        let count = items.len();
        Ok(Value::from_iter([("items", Value::from(items)), ("count", count.into())]))
    }
}

fn rows_of(bytes: Vec<u8>) -> Result<(Vec<Value>, String), Failure> {
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        if rows.len() > limits::ITEMS_PER_LOOP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let description = reprise_items::read_rows(bytes, keep).map_err(|error| Failure::permanent(error.to_string()))?;
    if rows.len() > limits::ITEMS_PER_LOOP {
        return Err(Failure::permanent("The table has more rows than the limit of 50,000."));
    }
    Ok((rows, description))
}
