//! Getting a failed run done. Each way adds a run to its chain; history is never rewritten.
//!
//! What is worked out here only informs and refuses early. The walk checks every write again before sending.

mod asks;
mod event_retry;
mod forecast;
mod resume;
mod safety;
mod standing;
mod verdicts;

use reprise_journal::{Extension, NewEvent};
use reprise_model::{EditedEvent, OriginKind, Run, VersionChoice};
use uuid::Uuid;

pub(crate) use self::safety::{Hindrance, next_for};
pub(crate) use self::standing::Standing;
pub(crate) use self::verdicts::{Verdict, Verdicts};
use crate::intake::{Source, read_given};
use crate::{Engine, Error, Result};

impl Engine {
    /// Runs everything, with this run's event.
    pub async fn run_again(&self, id: Uuid, choice: VersionChoice) -> Result<Run> {
        self.extended("Ran again", self.again(id, choice).await?).await
    }

    /// Runs everything on the latest version, with a corrected event. It is a run of the same chain, so the failure is
    /// put right when it succeeds.
    pub async fn run_edited(&self, id: Uuid, edited: EditedEvent) -> Result<Run> {
        let (again, original) = (self.again(id, VersionChoice::Latest).await?, self.event_of(id).await?);
        let (parsed, body) = read_given(edited.event)?;
        let edited = NewEvent::new(Source::derived(&original, original.topic.clone(), &parsed, body)?)?;
        self.extended("Edited the event and ran", Extension { event: edited.id, edited: Some(edited), ..again }).await
    }

    async fn again(&self, id: Uuid, choice: VersionChoice) -> Result<Extension> {
        let standing = self.standing_for_run_again(id, choice).await?;
        if standing.newest.is_redacted {
            return Err(Hindrance::Erased.into());
        }
        if !standing.newest.status.is_finished() {
            return Err(Hindrance::Unfinished.into());
        }
        Ok(Extension { event: standing.event_of(id), ..self.extension(&standing, OriginKind::RunAgain) })
    }

    /// Here the original version is that of the run which was named.
    async fn standing_for_run_again(&self, id: Uuid, choice: VersionChoice) -> Result<Standing> {
        let version = self.chosen_version(&self.run(id).await?, choice).await?;
        Ok(Standing { version, ..self.standing(id, choice).await? })
    }

    pub(crate) fn extension(&self, standing: &Standing, origin: OriginKind) -> Extension {
        Extension {
            after: standing.newest.id,
            pass: origin.carries_over().then_some(standing.basis.pass),
            origin,
            version: standing.version.number,
            event: if origin.carries_over() { standing.basis.event } else { standing.newest.event },
            edited: None,
            selection: None,
            supplied: Vec::new(),
            job_item: None,
            by: self.actor(),
            at: self.clock.now(),
        }
    }

    async fn extended(&self, what: &str, extension: Extension) -> Result<Run> {
        let beaten = || Error::Conflict("This run was continued a moment ago, so nothing more was started.".to_owned());
        let new_run = self.journal.extend_chain(extension).await?.ok_or_else(beaten)?;
        Ok(self.audited(what, self.run(new_run).await?).await)
    }
}

impl Standing {
    fn event_of(&self, run: Uuid) -> Uuid {
        self.links.iter().find(|link| link.id == run).unwrap_or(&self.newest).event
    }
}
