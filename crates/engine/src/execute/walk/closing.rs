//! Ending a run that cannot be walked, because its event or its workflow cannot be read or walking it has failed. Its
//! open rows are closed as in any other crash, so an open write still becomes uncertain and gets its review.

use reprise_journal::Error::Damaged;

use super::record::Recorder;
use super::*;
use crate::Result;

const NO_STEPS: &str = r#"{ "format": 1, "name": "Unreadable", "trigger": { "kind": "manual" }, "steps": [] }"#;

pub(crate) async fn close_open_rows(walker: &Walker, run: Claimed, message: String) -> Result<WalkEnd> {
    let now = walker.clock.now();
    let version = match walker.versions.get(&run.workflow, run.version).await {
        Ok(version) => version,
        Err(_) => Version::new(&run.workflow, run.version, reprise_workflow::read(NO_STEPS.as_bytes())?, now)?.into(),
    };
    let (subject, body) = Default::default();
    let event = Event { shop: None, topic: None, subject, record: None, received_at: now, next_serial: None, body };
    let (recorder, halt) = (Recorder::for_journal(&run), Some(Halt::Interrupted(message)));
    let mut walk = Walk { halt, ..Walk::new(walker, &version, run, event, recorder)? };
    let index = version.workflow.index();
    for position in walker.rows.open_positions(walk.run.id).await? {
        let mut row = match walker.rows.row(walk.run.id, position, false).await {
            Ok(Some(row)) => row,
            Ok(None) | Err(Damaged(_)) => continue,
            Err(error) => return Err(error.into()),
        };
        let located = index.get(row.place.step.as_str());
        let title = located.map_or(row.place.step.as_str(), |it| Step::title(it.step)).to_owned();
        let (path, writes) =
            (Path { barred: None, in_fallback: located.is_some_and(|it| it.is_in_fallback()) }, row.doubt.is_some());
        walk.cut_off(&title, path, &mut row, writes);
        walk.note_failure(&row, reprise_model::FailureReason::Interrupted);
        walk.recorder.put(&row);
    }
    let release = walk.ending();
    Ok(WalkEnd { changes: walk.recorder.take(), run: walk.run, release })
}
