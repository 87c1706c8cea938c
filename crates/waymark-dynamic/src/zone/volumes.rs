//! The volumes of a `.gset` in, the ground that they close blocked before erosion.
//!
//! A zone has no flags, so of a volume only this is left: whether paths may cross it.

use alloc::format;
use alloc::vec::Vec;

use landmark::{
    CompactHeightfield, ConvexVolume, NULL_AREA, RecastConfig, RecastContext, WALKABLE_AREA,
    mark_convex_poly_area,
};
use landmark_common::LevelVolume;
use landmark_common::geometry::{bounds, convex_hull_xz};

use super::block_spans;
use crate::{DynamicError, Geometry, Result, Vec3};

/// Closed ground has this id until the last volume has had its turn.
const CLOSED_AREA: u8 = 1;

/// Within this many cells of the origin, rounding loses only what is far thinner than a cell.
const EXACT_CELLS: f32 = 1e5;

/// Those volumes of `geometry` that take ground away, or that give some back which an earlier one closed.
pub(super) fn closing_volumes(
    geometry: &Geometry,
    config: &RecastConfig,
) -> Result<Vec<ConvexVolume>> {
    let (mut volumes, mut has_closed) = (Vec::new(), false);
    for volume in geometry.volumes() {
        let area = match volume.is_open() {
            true if has_closed => WALKABLE_AREA,
            true => continue,
            false if volume.area == NULL_AREA => NULL_AREA,
            false => CLOSED_AREA,
        };
        has_closed |= area == CLOSED_AREA;
        volumes.extend(in_cells(&volume, area, config)?);
    }
    Ok(volumes)
}

/// Cells are marked by their centres, so a volume grows to claim all that it touches.
fn in_cells(volume: &LevelVolume, area: u8, config: &RecastConfig) -> Result<Option<ConvexVolume>> {
    let grown = volume.outline.iter().flat_map(|corner| {
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
            .map(|[x, z]| corner.with_y(0.0) + Vec3::new(x, 0.0, z) * (0.499 * config.cs))
    });
    let (min, max) = bounds(grown.clone()).unwrap_or_default();
    let [min_y, max_y] =
        [volume.min_y, volume.max_y].map(|y| (config.floor_at(y) as f32 + 0.5) * config.ch);
    match ConvexVolume::new(convex_hull_xz(grown), min_y, max_y, area) {
        Err(_) if min.abs().max(max.abs()).max_element() / config.cs > EXACT_CELLS => {
            Err(DynamicError::InvalidZone(format!(
                "the volume from {min:.1} to {max:.1} has corners too far from the origin to be \
                 placed; shorten it to the level, or raise cell_size"
            )))
        }
        volume => Ok(volume.ok()),
    }
}

/// `volumes` are some of those that [`closing_volumes`] gave for one geometry, in order.
pub(super) fn block_closed_ground(field: &mut CompactHeightfield, volumes: &[&ConvexVolume]) {
    let context = RecastContext::new();
    volumes.iter().for_each(|volume| mark_convex_poly_area(&context, field, volume));
    if volumes.iter().any(|volume| volume.area() == CLOSED_AREA) {
        block_spans(field, |span| span.area == CLOSED_AREA);
    }
}
