//! Imports the real exports of Shopify Flow in a folder. Each must need no person, and pass the editor's check against
//! Shopify's real schema, which is in `admin-schema` beside that folder. So must the project's own files, but for what
//! they are meant to leave to a person.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use flate2::read::GzDecoder;
use reprise_flow::{Conversion, convert, text_of};
use reprise_model::Severity;
use reprise_shopify::data::Plan;
use reprise_shopify::schema::Schema;
use reprise_workflow::{Knowledge, Surroundings};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SCHEMA: &str = "../admin-schema/admin_2026-10.json.gz";
/// It has an app's step.
const UNFINISHED: &str = "reward-big-orders.flow";

fn main() -> Result<ExitCode> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("Usage: flow_exports FOLDER")?);
    let schema = Schema::read(std::io::read_to_string(GzDecoder::new(File::open(folder.join(SCHEMA))?))?.as_bytes())?;
    let knowledge = Knowledge { schema: schema.into(), definitions: Arc::default() };
    let (real, own) = (exports_in(&folder)?, exports_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("flow"))?);
    let mut failed = 0;
    for file in real.iter().chain(&own).filter(|file| !file.ends_with(UNFINISHED)) {
        if let Err(problem) = check(file, &knowledge) {
            eprintln!("{}: {problem}", file.display());
            failed += 1;
        }
    }
    println!(
        "Flow: {} real exports and {} of the project's own imported, {failed} with problems",
        real.len(),
        own.len() - 1
    );
    Ok(if failed == 0 && !real.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn exports_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(files.into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "flow")).collect())
}

fn check(file: &Path, knowledge: &Knowledge) -> Result<()> {
    let with_mail = reprise_flow::Surroundings { mail: Some("mail".to_owned()), ..Default::default() };
    let Conversion { file, report, .. } = convert(&text_of(&fs::read(file)?)?, &with_mail)?;
    let workflow = reprise_workflow::read(file.to_string().as_bytes())?.workflow;
    let around = Surroundings { knowledge: Some(knowledge.clone()), ..Surroundings::default() };
    let findings =
        reprise_workflow::Sketch::read(file.to_string())?.examine(&around, chrono::Utc::now()).checkup.findings;
    // Nothing is connected here.
    let errors = findings.into_iter().filter(|it| it.severity == Severity::Error && it.remedies.is_empty());
    let unread = Plan::new(&knowledge.schema, workflow.topic().as_deref(), &workflow.wanted).problems.into_values();
    let problems =
        report.needs_a_person.into_iter().map(|note| note.text).chain(errors.map(|it| it.message)).chain(unread);
    match problems.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() => Ok(()),
        problems => Err(problems.into()),
    }
}
