//! `reprise workflows convert` and `reprise workflows import`.

use reprise_flow::{Conversion, Surroundings};

use crate::error::exit_code;
use crate::prelude::*;
use crate::{input, output};

/// The file is printed even if it is unfinished, so that a person can finish it.
pub fn convert(path: &Path) -> Result<ExitCode> {
    let converted = reprise_flow::convert(
        &text_in(path)?,
        &Surroundings { now: Some(chrono::Utc::now()), ..Surroundings::default() },
    );
    let Conversion { file, report, .. } = converted.map_err(|error| Error::in_file(path, error))?;
    output::print_json(&file)?;
    let is_finished = report.needs_a_person.is_empty();
    let verdict = if is_finished { "is converted" } else { "cannot be published until a person has finished it" };
    in_words(format!("“{}” {verdict}.", report.name), &report).note();
    Ok(exit_code(is_finished))
}

/// A file that cannot be used does not stop the others.
pub async fn import(remote: &Remote, paths: &[PathBuf], as_copy: bool) -> Result<ExitCode> {
    let client = remote.connect()?;
    client.identity().await?;
    let (mut outcomes, mut is_all_done) = (Vec::new(), true);
    for path in paths {
        let imported = async {
            let import = ImportFlow { file: text_in(path)?, as_copy };
            client.import_flow(&import).await.map_err(|problem| Error::in_file(path, problem))
        };
        let imported = imported.await;
        is_all_done &= imported.as_ref().is_ok_and(|it| it.is_new && it.report.needs_a_person.is_empty());
        match &imported {
            Err(error) => output::note(error),
            Ok(imported) if !remote.output.json => outcome(path, imported, outcomes.is_empty()).print()?,
            Ok(_) => {}
        }
        let (file, error) = (path.display().to_string(), imported.as_ref().err().map(Error::to_string));
        outcomes.push(json!({ "file": file, "imported": imported.ok(), "error": error }));
    }
    if remote.output.json {
        output::print_json(&json!({ "items": outcomes }))?;
    }
    Ok(exit_code(is_all_done))
}

fn text_in(path: &Path) -> Result<String> {
    reprise_flow::text_of(&input::bytes(path)?).map_err(|error| Error::in_file(path, error))
}

fn outcome(path: &Path, ImportedFlow { workflow, is_new, report }: &ImportedFlow, is_first: bool) -> Text {
    let (path, name) = (path.display(), &report.name);
    let own = match is_new {
        true => in_words(format!("{path}: “{name}” is now the draft {workflow}."), report),
        false => {
            Text::of(format_args!("{path}: “{name}” is there already, as {workflow}. Add --copy to import it again."))
        }
    };
    if is_first {
        return own;
    }
    let mut set_off = Text::default();
    set_off.paragraph(own);
    set_off
}

fn in_words(headline: String, report: &FlowReport) -> Text {
    let mut text = Text::of(headline);
    let FlowReport { needs_a_person, different, carried_over, .. } = report;
    for (heading, notes) in
        [("Needs a person", needs_a_person), ("Works differently", different), ("Carried over", carried_over)]
    {
        text.lines((!notes.is_empty()).then(|| format!("  {heading}")));
        text.lines(notes.iter().map(|note| format!("    {}: {}", note.title, note.text)));
    }
    text
}
