//! The volumes and links of a RecastDemo `.gset`, which go wherever its triangles are placed.

use std::sync::Arc;

use landmark::ConvexVolume;
use landmark_common::geometry::{bounds, convex_hull_xz};
use landmark_common::{LevelLink, LevelVolume};

use super::check;
use crate::{Link, Vec3};

/// In the level's own space. Clones share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LevelMarkup {
    pub(super) volumes: Arc<[LevelVolume]>,
    pub(super) links: Arc<[LevelLink]>,
}

impl LevelMarkup {
    /// Refuses the volumes that a bake of the level alone would.
    pub(super) fn check(&self) -> Result<(), String> {
        self.volumes.iter().zip(1..).try_for_each(|(volume, number)| {
            ConvexVolume::new(&volume.outline, volume.min_y, volume.max_y, volume.area)
                .map_err(|error| error.to_string())
                .and_then(|_| corners(volume).try_for_each(|at| check::point("a corner", at)))
                .map_err(|problem| format!("volume {number}: {problem}"))
        })
    }

    /// A tilted volume becomes the upright prism around it.
    pub(super) fn volumes(
        &self,
        place: impl Fn(Vec3) -> Vec3,
    ) -> impl Iterator<Item = LevelVolume> {
        self.volumes.iter().map(move |volume| {
            let corners = corners(volume).map(&place);
            let (min, max) = bounds(corners.clone()).unwrap_or_default();
            let mut placed = volume.clone();
            (placed.outline, placed.min_y, placed.max_y) = (convex_hull_xz(corners), min.y, max.y);
            placed
        })
    }

    /// Each is named `prefix/number`. One that ends where it starts leads nowhere, and is left out.
    pub(super) fn links(
        &self,
        prefix: &str,
        place: impl Fn(Vec3) -> Vec3,
    ) -> impl Iterator<Item = Link> {
        let links = self.links.iter().map(move |link| {
            Link::new(format!("{prefix}/{}", link.id), place(link.start), place(link.end))
                .with_bidirectional(link.bidirectional)
                .with_enabled(link.is_open())
        });
        links.filter(|link| link.start != link.end)
    }
}

fn corners(volume: &LevelVolume) -> impl Iterator<Item = Vec3> + Clone {
    volume.outline.iter().flat_map(|corner| [volume.min_y, volume.max_y].map(|y| corner.with_y(y)))
}
