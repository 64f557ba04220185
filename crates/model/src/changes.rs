//! What has changed, so that whoever follows an engine asks again for no more than that.

use strum::VariantArray;

use crate::prelude::*;

/// A number that grows whenever anything is recorded.
#[wire(Copy)]
pub struct Revision {
    pub revision: u32,
    /// What may have changed since `after`. Without `after`, that is everything.
    #[serde(default = "Areas::all")]
    #[specta(type = Vec<Area>)]
    #[schema(value_type = Vec<Area>)]
    pub changed: Areas,
}

/// What an answer can depend on. A later engine may name others.
#[wire(VariantArray)]
pub enum Area {
    /// With their steps, reviews, operations, notes and deliveries.
    Runs,
    Jobs,
    Workflows,
    Drafts,
    Connections,
    Feeds,
    Alerts,
    Privacy,
    /// Tokens and the audit trail.
    Team,
    Settings,
    /// With their limits and outages.
    Destinations,
    /// For an answer that ages by itself. `changed` never names this.
    Time,
    #[serde(other)]
    Other,
}

/// A set of areas, with a bit for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Area>", into = "Vec<Area>")]
pub struct Areas(pub u16);

impl Areas {
    /// All that are stored.
    pub fn all() -> Self {
        Area::VARIANTS.iter().copied().filter(|area| !matches!(area, Area::Time | Area::Other)).collect()
    }

    pub fn contains(self, area: Area) -> bool {
        self.0 & 1 << area as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Area> {
        Area::VARIANTS.iter().copied().filter(move |area| self.contains(*area))
    }
}

impl FromIterator<Area> for Areas {
    fn from_iter<I: IntoIterator<Item = Area>>(areas: I) -> Self {
        Self(areas.into_iter().fold(0, |bits, area| bits | 1 << area as u16))
    }
}

impl From<Vec<Area>> for Areas {
    fn from(areas: Vec<Area>) -> Self {
        areas.into_iter().collect()
    }
}

impl From<Areas> for Vec<Area> {
    fn from(areas: Areas) -> Self {
        areas.iter().collect()
    }
}
