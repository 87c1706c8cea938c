//! The volumes of a `.gset` in, convex prisms out that hold the ground which they close.
//!
//! A zone has no flags, so of a volume only this is left: whether paths may cross it. An open volume
//! gives back what earlier ones closed, unless their area is 0, so it is subtracted from them.

use alloc::format;
use alloc::vec::Vec;

use landmark::{ConvexVolume, NULL_AREA, RecastConfig};
use landmark_common::geometry::{bounds, boxes_touch, convex_hull_xz, upward_area2};

use crate::{DynamicError, Geometry, Result, Vec3};

/// Within this many cells of the origin, rounding loses only what is far thinner than a cell.
const EXACT_CELLS: f32 = 1e5;

/// An open volume counts as this many cells larger, so that it leaves no film of one whose side it shares.
const OVERLAP: f32 = 1.0 / 64.0;

/// A prism in which nobody may stand, for a bake of either precision.
#[derive(Debug)]
pub(crate) struct ClosedVolume {
    pub(crate) exact: ConvexVolume,
    /// Cells are marked by their centres, so this is grown to claim all that it touches.
    pub(crate) cells: ConvexVolume,
}

impl ClosedVolume {
    /// The box around both.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        let (exact, cells) = (self.exact.bounds(), self.cells.bounds());
        (exact.0.min(cells.0), exact.1.max(cells.1))
    }
}

struct Prism {
    outline: Vec<Vec3>,
    min_y: f32,
    max_y: f32,
}

pub(super) fn closed_volumes(
    geometry: &Geometry,
    config: &RecastConfig,
) -> Result<Vec<ClosedVolume>> {
    let (mut for_good, mut for_now) = (Vec::new(), Vec::<Prism>::new());
    for volume in geometry.volumes() {
        let (is_open, area) = (volume.is_open(), volume.area);
        let prism = Prism { outline: volume.outline, min_y: volume.min_y, max_y: volume.max_y };
        if is_open {
            let hole = prism.grown(OVERLAP * config.cs, 4.0 * OVERLAP * config.ch);
            for_now = for_now.into_iter().flat_map(|closed| closed.without(&hole)).collect();
        } else if area == NULL_AREA {
            for_good.push(prism);
        } else {
            for_now.push(prism);
        }
    }
    for_good.iter().chain(&for_now).filter_map(|prism| prism.closed(config).transpose()).collect()
}

impl Prism {
    fn bounds(&self) -> (Vec3, Vec3) {
        let (min, max) = bounds(&self.outline).unwrap_or_default();
        (min.with_y(self.min_y), max.with_y(self.max_y))
    }

    fn grown(&self, sideways: f32, upwards: f32) -> Self {
        let corners = self.outline.iter().flat_map(|corner| {
            [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
                .map(|[x, z]| corner.with_y(0.0) + Vec3::new(x, 0.0, z) * sideways)
        });
        let (min_y, max_y) = (self.min_y - upwards, self.max_y + upwards);
        Self { outline: convex_hull_xz(corners), min_y, max_y }
    }

    /// Convex pieces: one beyond each side of the hole, one below it and one above it.
    fn without(self, hole: &Self) -> Vec<Self> {
        if hole.outline.len() < 3 || !boxes_touch(self.bounds(), hole.bounds()) {
            return Vec::from([self]);
        }
        let (mut pieces, mut inside) = (Vec::new(), self.outline.clone());
        let fan = hole.outline[1..].windows(2);
        let winding: f64 = fan.map(|edge| upward_area2([hole.outline[0], edge[0], edge[1]])).sum();
        for (&from, &to) in hole.outline.iter().zip(hole.outline.iter().cycle().skip(1)) {
            let depth = |at: Vec3| winding.signum() * upward_area2([from, to, at]);
            pieces.push(Self { outline: clipped(&inside, |at| -depth(at)), ..self });
            inside = clipped(&inside, depth);
        }
        if inside.len() < 3 {
            return Vec::from([self]);
        }
        pieces.push(Self { outline: inside.clone(), min_y: self.min_y, max_y: hole.min_y });
        pieces.push(Self { outline: inside, min_y: hole.max_y, max_y: self.max_y });
        pieces.retain(|piece| piece.outline.len() >= 3 && piece.min_y <= piece.max_y);
        pieces
    }

    /// `None` if it has no area.
    fn closed(&self, config: &RecastConfig) -> Result<Option<ClosedVolume>> {
        let grown = self.grown(0.499 * config.cs, 0.0);
        let (min, max) = grown.bounds();
        let [min_y, max_y] = [min.y, max.y].map(|y| (config.floor_at(y) as f32 + 0.5) * config.ch);
        let cells = ConvexVolume::new(grown.outline, min_y, max_y, NULL_AREA);
        let exact = ConvexVolume::new(convex_hull_xz(&self.outline), min.y, max.y, NULL_AREA);
        let farthest = min.abs().max(max.abs()).with_y(0.0).max_element();
        match (exact, cells) {
            (Ok(exact), Ok(cells)) => Ok(Some(ClosedVolume { exact, cells })),
            _ if farthest / config.cs > EXACT_CELLS => Err(DynamicError::InvalidZone(format!(
                "the volume from {min:.1} to {max:.1} has corners too far from the origin to be \
                 placed; shorten it to the level, or raise cell_size"
            ))),
            _ => Ok(None),
        }
    }
}

/// The part of a convex outline where `depth` is above 0.
fn clipped(outline: &[Vec3], depth: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let mut part = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (start, end) = (depth(from), depth(to));
        part.extend((start > 0.0).then_some(from));
        if (start > 0.0) != (end > 0.0) {
            part.push(from.as_dvec3().lerp(to.as_dvec3(), start / (start - end)).as_vec3());
        }
    }
    part
}
