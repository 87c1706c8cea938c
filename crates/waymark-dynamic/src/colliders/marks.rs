//! A part of a collider in, upright prisms out that give its area id to the ground on its top.
//!
//! One prism round a sloping top would take in the floor beneath it too. So the top is sliced into
//! bands of one cell height, and each band gets its own.
//!
//! ```text
//!              +--/+
//!          +--/+---+
//!      +--/+---+
//!      +---+
//!   ---------------------  floor
//! ```

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark::{ConvexVolume, NULL_AREA, RecastConfig, WALKABLE_AREA};
use landmark_common::geometry::{bounds, boxes_touch, convex_hull_xz};

use super::tessellation::Part;
use crate::Vec3;
use crate::geometry::{is_convex, normal_of, points_between};

/// A top that rises more cell heights than this gets thicker bands.
const MAX_BANDS: i32 = 1024;

#[derive(Debug)]
pub(super) struct Mark {
    outline: Vec<Vec3>,
    bounds: (Vec3, Vec3),
    /// The highest point of the collider in it.
    top: f32,
    area: u8,
}

impl Mark {
    /// Its top and its prism, if that touches `area` once it is moved by `offset`.
    pub(super) fn placed_in(
        &self,
        area: (Vec3, Vec3),
        offset: Vec3,
    ) -> Option<(f32, ConvexVolume)> {
        let (min, max) = (self.bounds.0 + offset, self.bounds.1 + offset);
        if !boxes_touch((min, max), area) {
            return None;
        }
        // Rounding can dent the outline, and can leave nothing of a sliver.
        let outline = convex_hull_xz(self.outline.iter().map(|corner| corner + offset));
        let volume = ConvexVolume::new(outline, min.y, max.y, self.area).ok()?;
        Some((self.top + offset.y, volume))
    }
}

pub(super) fn marks_of(part: &Part, config: &RecastConfig) -> Vec<Mark> {
    if matches!(part.surface.area, NULL_AREA | WALKABLE_AREA) {
        return Vec::new();
    }
    let least_upward = libm::cos(f64::from(config.walkable_slope_angle).to_radians());
    let is_top = |face: &[Vec3; 3]| normal_of(*face).is_some_and(|up| up.y >= least_upward - 1e-6);
    let top: Vec<_> = part.faces.iter().copied().filter(is_top).collect();
    // The hull of a band lies within a convex solid. Of anything else it could cover other ground.
    let is_one_hull = !part.is_sheet && is_convex(&part.faces, config.cs / 16.0);
    let hulls = top.chunks(if is_one_hull { top.len().max(1) } else { 1 });
    let bands = hulls.flat_map(|faces| bands_of(faces, config));
    bands.filter_map(|points| mark_round(&points, part, config)).collect()
}

/// For each band, the corners of what the faces have in it.
fn bands_of(faces: &[[Vec3; 3]], config: &RecastConfig) -> Vec<Vec<Vec3>> {
    let (min, max) = bounds(faces.as_flattened()).unwrap_or_default();
    let thickness = config.ch.max((max.y - min.y) / MAX_BANDS as f32);
    let band_at = |y: f32| ((y - min.y) / thickness) as i32;
    let mut bands = BTreeMap::<i32, Vec<Vec3>>::new();
    for face in faces {
        let (low, high) = bounds(face).unwrap_or_default();
        for band in band_at(low.y)..=band_at(high.y) {
            let heights = [band, band + 1].map(|band| min.y + band as f32 * thickness);
            bands.entry(band).or_default().extend(points_between(&[*face], heights));
        }
    }
    bands.into_values().collect()
}

fn mark_round(points: &[Vec3], part: &Part, config: &RecastConfig) -> Option<Mark> {
    let ((min, max), hull) = (bounds(points)?, convex_hull_xz(points));
    let stride = hull.len().div_ceil(ConvexVolume::MAX_VERTICES).max(1);
    let reach = part.surface.flag_merge_threshold.min(config.agent_climb());
    // The mesh can be this far from a curved top.
    let error = config.agent_height() / 100.0;
    Some(Mark {
        outline: hull.into_iter().step_by(stride).collect(),
        bounds: (min - Vec3::Y * error, max + Vec3::Y * reach.max(error)),
        top: max.y,
        area: part.surface.area,
    })
}
