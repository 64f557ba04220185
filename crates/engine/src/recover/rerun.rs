//! Run again, and what all ways of adding a run to a chain share. History is never rewritten.

use reprise_journal::{Extension, NewEvent};

use super::Recover;
use crate::base::{Source, Version, read_given};
use crate::judge::{Hindrance, Standing};
use crate::prelude::*;

impl Recover {
    pub async fn forecast(&self, id: Uuid, choice: VersionChoice) -> Result<Forecast> {
        let standing = self.standing_for_run_again(id, choice).await?;
        let changes = self.judge.changes(&standing, Some(id)).await?;
        Ok(Forecast {
            changed_since: changes.changed_since,
            went_by: changes.went_by,
            ..standing.forecast(standing.event_of(id))
        })
    }

    /// Runs everything, with this run's event.
    pub async fn run_again(&self, id: Uuid, choice: VersionChoice) -> Result<Run> {
        self.extended("Ran again", self.again(id, choice).await?).await
    }

    /// Runs everything on the latest version, with a corrected event. It is a run of the same chain, so the failure is
    /// put right when it succeeds.
    pub async fn run_edited(&self, id: Uuid, edited: EditedEvent) -> Result<Run> {
        let (again, original) = (self.again(id, VersionChoice::Latest).await?, self.history.event_of(id).await?);
        let (parsed, body) = read_given(edited.event)?;
        let edited = NewEvent::new(Source::derived(&original, original.topic.clone(), &parsed, body)?)?;
        self.extended("Edited the event and ran", again.with_event(edited)).await
    }

    async fn again(&self, id: Uuid, choice: VersionChoice) -> Result<Extension> {
        let standing = self.standing_for_run_again(id, choice).await?;
        if standing.newest.is_redacted {
            return Err(Hindrance::Erased.into());
        }
        if standing.newest.only_watched {
            return Err(Hindrance::OnlyWatched.into());
        }
        if !standing.newest.status.is_finished() {
            return Err(Hindrance::Unfinished.into());
        }
        Ok(Extension {
            event: standing.event_of(id),
            is_late: false,
            ..self.extension(&standing, OriginKind::RunAgain)
        })
    }

    /// Here the original version is that of the run which was named.
    async fn standing_for_run_again(&self, id: Uuid, choice: VersionChoice) -> Result<Standing> {
        let version = self.chosen_version(&self.history.run(id).await?, choice).await?;
        let mut standing = self.judge.standing(id, choice).await?;
        standing.version = version;
        Ok(standing)
    }

    pub(super) async fn extended(&self, what: &str, extension: Extension) -> Result<Run> {
        let beaten = || Error::Conflict("This run was continued a moment ago, so nothing more was started.".to_owned());
        let new_run = self.store.extend_chain(extension).await?.ok_or_else(beaten)?;
        Ok(self.actor.audited(what, self.history.run(new_run).await?).await)
    }

    async fn chosen_version(&self, run: &Run, choice: VersionChoice) -> Result<Arc<Version>> {
        match choice {
            VersionChoice::Latest => self.versions.latest(&run.workflow).await,
            VersionChoice::Original => self.versions.get(&run.workflow, run.version).await,
        }
    }

    pub(super) fn extension(&self, standing: &Standing, origin: OriginKind) -> Extension {
        standing.extension(origin, self.actor.person(), self.clock.now())
    }
}
