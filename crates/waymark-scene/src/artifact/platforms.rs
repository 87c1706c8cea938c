//! What schema 7 stores before all else: the platforms, with their triangles. A deck is baked when it is
//! loaded, for whichever profiles the navigator has.

use serde::{Deserialize, Serialize};
use waymark_dynamic::GeometryTable;

use super::bytes::malformed;
use crate::stored_platform::StoredPlatform;
use crate::{Platform, Result};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Platforms {
    geometry: GeometryTable,
    platforms: Vec<StoredPlatform>,
}

impl Platforms {
    /// `None` if there are none.
    pub(super) fn of(platforms: &[Platform]) -> Option<Self> {
        let mut geometry = GeometryTable::default();
        let stored = platforms.iter().map(|one| StoredPlatform::of(one.clone(), &mut geometry));
        let platforms = Vec::from_iter(stored);
        (!platforms.is_empty()).then_some(Self { geometry, platforms })
    }

    pub(super) fn restore(self) -> Result<Vec<Platform>> {
        let geometry = self.geometry.into_geometry().map_err(malformed)?;
        self.platforms.into_iter().map(|one| one.platform(&geometry).map_err(malformed)).collect()
    }
}
