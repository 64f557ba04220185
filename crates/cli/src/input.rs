//! What a command takes from the person: files, and a yes or no.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use reprise_model::ChangedSince;
use reprise_model::limits::{EVENT_BYTES, MEGABYTE};
use reprise_model::words::sentence;
use reprise_workflow::Checked;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::output;

/// A file's bytes, or those of standard input for "-".
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| Error::in_file(path, format_args!("This file could not be read: {error}."));
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(unreadable)?) };
    let mut bytes = Vec::new();
    source.take(EVENT_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > EVENT_BYTES {
        return Err(Error::in_file(
            path,
            format_args!("This file is over the limit of {} MB.", EVENT_BYTES / MEGABYTE),
        ));
    }
    Ok(bytes)
}

/// `what` is how a message calls the file: "event".
pub fn text(path: &Path, what: &str) -> Result<String> {
    let bytes = bytes(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(Error::in_file(path, format_args!("The {what} is not UTF-8 text. Save it as UTF-8.")));
    }
    Ok(text.into_owned())
}

pub fn json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    serde_json::from_str(&text(path, what)?).map_err(|error| {
        let fault = if error.is_data() { "cannot be used" } else { "is not valid JSON" };
        Error::in_file(path, format_args!("The {what} {fault}: {error}."))
    })
}

/// A workflow file that has been checked, and its bytes.
pub fn workflow(path: &Path) -> Result<(Checked, Vec<u8>)> {
    let file = bytes(path)?;
    let checked = reprise_workflow::read(&file).map_err(|error| Error::in_file(path, sentence(&error.to_string())))?;
    Ok((checked, file))
}

/// The one that was given, or else the file's name without its ending.
pub fn workflow_id(given: Option<String>, file: &Path) -> Result<String> {
    let id = given.unwrap_or_else(|| id_of(file));
    if id == "-" { Err(Error::bad_input("A workflow from standard input needs an --id.")) } else { Ok(id) }
}

pub fn id_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[derive(clap::Args)]
pub struct Consent {
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
}

impl Consent {
    pub fn to_repeat_effects(&self) -> Result<()> {
        self.given("Nothing was started", "could apply something twice")
    }

    /// A script is warned, and goes ahead.
    pub fn to_send_as_it_was(&self, changed: Option<&ChangedSince>, went_by: Option<&String>) -> Result<()> {
        went_by.into_iter().for_each(output::note);
        let Some(ChangedSince { summary, differences, is_called_off, .. }) = changed else { return Ok(()) };
        output::note(summary);
        differences.iter().skip((*is_called_off).into()).for_each(|it| output::note(format_args!("  {}", it.words)));
        if has_a_person() { self.given("Nothing was started", "sends it as it was") } else { Ok(()) }
    }

    pub fn to_cancel(&self) -> Result<()> {
        self.given("Nothing was canceled", "stops all of those runs")
    }

    pub fn to_answer_by_a_list(&self) -> Result<()> {
        self.given("Nothing was answered", "takes the list to be right")
    }

    pub fn to_erase(&self) -> Result<()> {
        self.given("Nothing was erased", "cannot be undone")
    }

    /// Passes with `--yes`, or once a person at the terminal has agreed.
    fn given(&self, not_done: &str, risk: &str) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        if !has_a_person() {
            return Err(Error::refused(format_args!("{not_done}, as it {risk}. Add --yes to go ahead.")));
        }
        let mut answer = String::new();
        write!(io::stderr(), "This {risk}. Go ahead? [y/N] ")
            .and_then(|()| io::stdin().read_line(&mut answer))
            .map_err(Error::refused)?;
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(Error::refused(format_args!("{not_done}."))),
        }
    }
}

fn has_a_person() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}
