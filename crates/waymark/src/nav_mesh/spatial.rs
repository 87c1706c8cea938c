//! Finding polygons by position: through the grid to tiles, then through each tile's box tree.

use core::ops::ControlFlow;

use super::World;
use crate::bounds::Bounds;
use crate::prefetch::prefetch;
use crate::{MeshTile, PolyRef, Vec3, plan};

/// The best polygon so far.
pub(crate) struct Nearest {
    pub found: Option<(PolyRef, Vec3)>,
    pub score: f32,
}

impl Nearest {
    pub(crate) const NONE: Self = Self { found: None, score: f32::MAX };

    /// Detour's score: over a polygon, the height beyond the climb; else the distance; squared.
    #[inline]
    pub(crate) fn consider(&mut self, tile: &MeshTile, polygon: usize, center: Vec3) {
        let (point, over) = tile.geometry().surface(polygon).closest_point(center);
        let excess = ((center.y - point.y).abs() - tile.header().walkable_climb).max(0.0);
        let score = if over { excess * excess } else { center.distance_squared(point) };
        if score < self.score {
            *self = Self { found: Some((tile.reference.poly(polygon), point)), score };
        }
    }
}

impl World {
    /// Visits the tiles that can have polygons in `area`, row by row.
    #[inline]
    pub(crate) fn tiles_within<'a, B>(
        &'a self,
        area: &Bounds,
        mut visit: impl FnMut(&'a MeshTile) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.columns.within(self.grid.range(area), |(_, slot)| {
            self.tiles.get(slot).map_or(ControlFlow::Continue(()), &mut visit)
        })
    }

    /// Visits the polygons whose bounds touch `area`.
    #[inline]
    pub(crate) fn polys_within<'a, B>(
        &'a self,
        area: &Bounds,
        mut visit: impl FnMut(&'a MeshTile, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.tiles_within(area, |tile| {
            tile.geometry().tree.touching(area, &mut |polygon| visit(tile, polygon))
        })
    }

    /// Of the polygons whose bounds touch the box, the first with the lowest score.
    #[inline]
    pub(crate) fn nearest(
        &self,
        center: Vec3,
        half_extents: Vec3,
        admits: impl Fn(&MeshTile, usize) -> bool,
    ) -> Option<(PolyRef, Vec3)> {
        // Most points stand on a polygon, which nothing can beat. Look only underfoot first.
        let slack = plan::slack(center);
        let underfoot = Bounds::around(center, half_extents.min(Vec3::new(slack, f32::MAX, slack)));
        let mut best = Nearest::NONE;
        let unbeatable = self.tiles_within(&underfoot, |tile| {
            if self.is_large() {
                tile.geometry().tree.prefetch();
                tile.geometry().prefetch_surfaces();
            }
            tile.geometry().tree.touching(&underfoot, &mut |polygon| {
                prefetch(tile.heads.get(polygon));
                tile.outlines[polygon].prefetch();
                if !tile.outlines[polygon].excludes(center, slack) && admits(tile, polygon) {
                    best.consider(tile, polygon, center);
                }
                if best.score == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        if unbeatable.is_break() {
            return best.found;
        }
        // Start again with only the score, so that an earlier polygon can still win a tie.
        best = Nearest { found: None, score: best.score.next_up() };
        let (area, mut limit) = (Bounds::around(center, half_extents), best.score);
        if self.is_large() {
            let _ = self.tiles_within::<()>(&area, |tile| {
                tile.geometry().tree.prefetch();
                ControlFlow::Continue(())
            });
        }
        let _ = self.tiles_within::<()>(&area, |tile| {
            tile.geometry().tree.nearer(&area, center, &mut limit, &mut |polygon, limit| {
                if admits(tile, polygon) {
                    best.consider(tile, polygon, center);
                    *limit = best.score;
                }
            });
            ControlFlow::Continue(())
        });
        best.found
    }
}
