//! The volumes and links of a RecastDemo `.gset`, which go wherever its triangles are placed.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use landmark::ConvexVolume;
use landmark_common::geometry::{bounds, convex_hull_xz};
use landmark_common::{LevelLink, LevelVolume};

use super::check_point;
use crate::Vec3;

/// Refuses the volumes that a bake of the level alone would.
pub(super) fn check_volumes(volumes: &[LevelVolume]) -> Result<(), String> {
    volumes.iter().zip(1..).try_for_each(|(volume, number)| {
        ConvexVolume::new(&volume.outline, volume.min_y, volume.max_y, volume.area)
            .map_err(|error| error.to_string())
            .and_then(|_| volume.corners().try_for_each(|at| check_point("a corner", at)))
            .map_err(|problem| format!("volume {number}: {problem}"))
    })
}

/// A tilted volume becomes the upright prism around it.
pub(super) fn placed_volume(volume: &LevelVolume, place: impl Fn(Vec3) -> Vec3) -> LevelVolume {
    let corners: Vec<Vec3> = volume.corners().map(place).collect();
    let (min, max) = bounds(&corners).unwrap_or_default();
    let mut placed = volume.clone();
    (placed.outline, placed.min_y, placed.max_y) = (convex_hull_xz(corners), min.y, max.y);
    placed
}

pub(super) fn placed_link(link: &LevelLink, place: impl Fn(Vec3) -> Vec3) -> LevelLink {
    let mut placed = link.clone();
    (placed.start, placed.end) = (place(link.start), place(link.end));
    placed
}
