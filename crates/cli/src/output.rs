//! The only way to the terminal. Events come from outside, so no control character gets through here.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};
use comfy_table::{Table, presets};
use serde::Serialize;

use crate::error::{Error, Result};

const COLOURS: [(char, AnsiColor); 2] = [('✓', AnsiColor::Green), ('✕', AnsiColor::Red)];

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Output {
    /// Prints a command's result: as JSON, or as `view` words it.
    pub fn show<T: Serialize>(self, result: &T, view: impl FnOnce(&T) -> Text) -> Result<ExitCode> {
        if self.json { print_json(result) } else { view(result).print() }.map(|()| ExitCode::SUCCESS)
    }
}

/// Lines that are safe to print.
#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn of(line: impl Display) -> Self {
        Self::of_lines([line])
    }

    pub fn of_lines(lines: impl IntoIterator<Item = impl Display>) -> Self {
        let mut text = Self::default();
        text.lines(lines);
        text
    }

    pub fn line(&mut self, line: impl Display) {
        self.0.push_str(harmless(&line.to_string()).trim_end());
        self.0.push('\n');
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// Adds a block, set off by an empty line.
    pub fn paragraph(&mut self, block: Text) {
        if !block.0.is_empty() {
            self.0.push('\n');
            self.0.push_str(&block.0);
        }
    }

    /// Aligned columns, or the line `when_empty` if there are no rows.
    pub fn table<const COLUMNS: usize>(
        header: [&str; COLUMNS],
        rows: impl IntoIterator<Item = [String; COLUMNS]>,
        when_empty: &str,
    ) -> Self {
        let mut table = Table::new();
        table.load_preset(presets::NOTHING).set_header(header);
        table.add_rows(rows.into_iter().map(|row| row.map(|cell| harmless(&cell))));
        table.column_iter_mut().for_each(|column| {
            column.set_padding((0, 2));
        });
        if table.is_empty() { Self::of(when_empty) } else { Self(table.trim_fmt() + "\n") }
    }

    pub fn print(&self) -> Result<()> {
        print(&COLOURS.iter().fold(self.0.clone(), |text, (mark, colour)| {
            let style = Style::new().fg_color(Some((*colour).into()));
            text.replace(*mark, &format!("{style}{mark}{style:#}"))
        }))
    }

    /// Prints to standard error, which has nowhere to report a failure of its own.
    pub fn note(&self) {
        let _ = io::stderr().write_all(self.0.as_bytes());
    }
}

pub fn note(line: impl Display) {
    Text::of(line).note();
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    // JSON escapes only the first 32 control characters. The others can stand nowhere but in a string.
    let mut json = String::new();
    for letter in serde_json::to_string_pretty(value).map_err(Error::refused)?.chars() {
        if letter > ' ' && steers_the_terminal(letter) {
            let _ = write!(json, "\\u{:04x}", u32::from(letter));
        } else {
            json.push(letter);
        }
    }
    print(&(json + "\n"))
}

/// Colours reach only a terminal that wants them. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::refused(format_args!("The output could not be written: {error}.")))
        }
        _ => Ok(()),
    }
}

fn harmless(text: &str) -> String {
    let mut harmless = String::with_capacity(text.len());
    for letter in text.chars() {
        if steers_the_terminal(letter) { harmless.extend(letter.escape_default()) } else { harmless.push(letter) }
    }
    harmless
}

/// Control characters, and those that reverse the direction of what follows.
fn steers_the_terminal(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
