//! Where a chain of runs stands: the last word on each step and item.

use indexmap::IndexMap;
use reprise_journal::{Extension, Link, PastRow};
use reprise_model::write::Write;

use super::Judge;
use crate::base::Version;
use crate::execute::deciding_row;
use crate::prelude::*;

const CHAINS_AT_ONCE: usize = 500;
const ROWS_AT_ONCE: u32 = 5_000;

pub(crate) struct Standing {
    pub newest: Link,
    /// The run that a resume goes on from. It is the newest, unless that is a Run again which was canceled before
    /// it changed anything.
    pub basis: Link,
    /// The version that a new run would use.
    pub version: Arc<Version>,
    /// The versions of its runs.
    pub(super) versions: HashMap<u32, Arc<Version>>,
    pub(super) links: Vec<Link>,
    /// For each place, in the order in which they were first reached: its latest row in each pass, with the state
    /// that all its rows in that pass give its write.
    pub(super) places: IndexMap<Place, Vec<PastRow>>,
    pub(super) has_met_a_doubt: bool,
}

impl Standing {
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &PastRow> {
        self.places.values().flatten()
    }

    /// The rows that a resume builds on: those since the last Run again.
    pub fn rows_of_pass(&self) -> impl Iterator<Item = &PastRow> {
        self.rows().filter(|past| past.pass == self.basis.pass)
    }

    pub fn has_reached(&self, place: &Place) -> bool {
        self.places.contains_key(place)
    }

    /// The row that a resume would go by at this place.
    pub fn deciding_row(&self, place: &Place) -> Option<&PastRow> {
        deciding_row(&self.places.get(place)?.iter().collect::<Vec<_>>(), self.basis.pass, self.basis.first_event)
    }

    pub fn is_done(&self, place: &Place) -> bool {
        self.deciding_row(place).is_some_and(|past| matches!(past.write, Write::Done(_)))
    }

    pub fn event_of(&self, run: Uuid) -> Uuid {
        self.links.iter().find(|link| link.id == run).unwrap_or(&self.newest).event
    }

    /// A further run of the chain.
    pub fn extension(&self, origin: OriginKind, by: Option<String>, at: DateTime<Utc>) -> Extension {
        Extension {
            after: self.newest.id,
            pass: origin.carries_over().then_some(self.basis.pass),
            origin,
            version: self.version.number,
            event: if origin.carries_over() { self.basis.event } else { self.newest.event },
            edited: None,
            selection: None,
            supplied: Vec::new(),
            job_item: None,
            is_late: true,
            heals: None,
            by,
            at,
        }
    }

    /// The same, for a new run on the version of the one that it goes on from.
    pub fn on_original(self) -> Self {
        Self { version: self.versions[&self.basis.version].clone(), ..self }
    }
}

impl Judge {
    pub async fn chain_of(&self, any_run: Uuid) -> Result<Vec<Link>> {
        self.rows.links(&[any_run]).await?.pop().ok_or_else(|| Error::no_such("run", any_run))
    }

    pub async fn standing(&self, any_run: Uuid, choice: VersionChoice) -> Result<Standing> {
        let mut found = Err(Error::no_such("run", any_run));
        self.each_standing(&[any_run], choice, |_, standing| found = standing).await?;
        found
    }

    /// Hands over the newest run and the standing of each chain that these runs are in. Chains are read many at a time,
    /// and not held. One whose workflow cannot be read does not hold up the rest.
    pub async fn each_standing(
        &self,
        runs: &[Uuid],
        choice: VersionChoice,
        mut take: impl FnMut(Uuid, Result<Standing>),
    ) -> Result<()> {
        let mut latest = None;
        for runs in runs.chunks(CHAINS_AT_ONCE) {
            let mut chains = self.rows.links(runs).await?.into_iter().peekable();
            let latest: &HashMap<_, _> = match &latest {
                Some(latest) => latest,
                None => latest.insert(self.catalog.latest_versions().await?.into_iter().collect()),
            };
            while chains.peek().is_some() {
                let (mut batch, mut size) = (Vec::new(), 0);
                while let Some(links) = chains.next_if(|_| size < ROWS_AT_ONCE) {
                    size += links.iter().map(|link| link.rows).sum::<u32>();
                    batch.push(links);
                }
                let mut rows: HashMap<Uuid, Vec<PastRow>> = HashMap::new();
                for past in self.rows.past_rows(&batch.iter().map(|links| links[0].chain).collect::<Vec<_>>()).await? {
                    rows.entry(past.chain).or_default().push(past);
                }
                for links in batch {
                    let (rows, newest) = (rows.remove(&links[0].chain).unwrap_or_default(), links[links.len() - 1].id);
                    let latest = latest.get(&links[0].workflow).copied().filter(|_| choice == VersionChoice::Latest);
                    take(newest, self.standing_of(links, rows, latest).await);
                }
            }
        }
        Ok(())
    }

    /// `links` is not empty.
    async fn standing_of(&self, links: Vec<Link>, rows: Vec<PastRow>, version: Option<u32>) -> Result<Standing> {
        let has_written = |pass| rows.iter().any(|past| past.pass == pass && past.row.may_have_written());
        let ends_its_pass =
            |link: &&Link| links.iter().rfind(|other| other.pass == link.pass).is_some_and(|it| it.id == link.id);
        let counts =
            |link: &&Link| link.status != RunStatus::Canceled || link.pass == link.chain || has_written(link.pass);
        let newest = links[links.len() - 1].clone();
        let basis = links.iter().rev().filter(ends_its_pass).find(counts).unwrap_or(&newest).clone();
        let has_met_a_doubt = rows.iter().any(|past| past.row.doubt.is_some());
        let mut places: IndexMap<Place, Vec<PastRow>> = IndexMap::new();
        for mut past in rows {
            let passes = places.entry(past.row.place.clone()).or_default();
            match passes.iter_mut().find(|earlier| earlier.pass == past.pass) {
                Some(earlier) => {
                    if earlier.write.weight() > past.write.weight() {
                        past.write = std::mem::take(&mut earlier.write);
                    }
                    *earlier = past;
                }
                None => passes.push(past),
            }
        }
        let mut versions = HashMap::new();
        for link in &links {
            versions.insert(link.version, self.versions.get(&link.workflow, link.version).await?);
        }
        let version = self.versions.get(&basis.workflow, version.unwrap_or(basis.version)).await?;
        Ok(Standing { newest, basis, version, versions, links, places, has_met_a_doubt })
    }
}
