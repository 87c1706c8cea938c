//! A start and a limit in, the ground that can be reached for no more than that out.

use alloc::vec;
use alloc::vec::Vec;

use super::pieces::Part;
use crate::{
    IntoVec3, NavMesh, NavMeshQuery, PolyFilter, PolyInfo, PolyRef, Result, Snap, Vec3, check, plan,
};

/// All the ground that can be reached from a point within some cost, which on plain ground is the
/// distance walked. It describes the snapshot that it was made from. The default has no ground.
#[derive(Debug, Clone, Default)]
pub struct WalkingRange {
    mesh: NavMesh,
    pieces: Vec<RangePiece>,
    /// Each piece's polygon and its place among the pieces, sorted.
    by_poly: Vec<(PolyRef, usize)>,
}

/// A convex part of one polygon.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RangePiece {
    /// The polygon.
    pub poly: PolyRef,
    /// Its corners, on the ground and wound to face up. Draw it as a fan from the first.
    pub corners: Vec<Vec3>,
}

impl NavMeshQuery<'_> {
    /// The ground to which a path from `start` on `start_ref` costs at most `max_cost`, as
    /// [`find_path_costs`](Self::find_path_costs) counts. Polygons are clipped where the limit falls.
    pub fn find_walking_range(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        max_cost: f32,
        filter: &impl PolyFilter,
    ) -> Result<WalkingRange> {
        let (limit, mesh) = (check::non_negative("max_cost", max_cost)?, self.nav_mesh().clone());
        let spread = self.spread_from((start_ref, start.into_vec3()), filter)?;
        spread.wavefront.advance_to(&spread.prices, limit)?;
        let mut pieces = Vec::new();
        for poly in spread.wavefront.entered_polys(spread.prices.world) {
            let outlines = match spread.part_within(poly, limit)? {
                Part::Whole => vec![poly.corners().to_vec()],
                Part::Pieces(mut outlines) => {
                    outlines.iter_mut().flatten().for_each(|at| *at = poly.on_surface(*at));
                    outlines
                }
            };
            let piece = |corners| RangePiece { poly: poly.reference(), corners };
            pieces.extend(outlines.into_iter().map(piece));
        }
        let mut by_poly: Vec<_> = pieces.iter().map(|piece| piece.poly).zip(0..).collect();
        by_poly.sort_unstable();
        Ok(WalkingRange { mesh, pieces, by_poly })
    }
}

impl WalkingRange {
    /// Its ground. The pieces do not overlap, and their chords are within 0.5% of the limit's curves.
    pub fn pieces(&self) -> &[RangePiece] {
        &self.pieces
    }

    /// Its area as seen from above, with each storey counted.
    pub fn area(&self) -> f32 {
        self.pieces.iter().map(|piece| f64::from(plan::area(&piece.corners))).sum::<f64>() as f32
    }

    /// Whether the ground at `point` is part of it. The point finds the ground as a path's goal does by
    /// [`Snap::ForAgent`], so it may touch a wall, and one on another storey is not inside.
    pub fn contains(&self, point: impl IntoVec3) -> bool {
        let point = point.into_vec3();
        let ground = Snap::ForAgent.ground(&self.mesh, point, &AnyGround).ok();
        let ground = ground.filter(|&ground| Snap::ForAgent.reaches(&self.mesh, ground, point));
        let Some((poly, point)) = ground else { return false };
        let rest = &self.by_poly[self.by_poly.partition_point(|entry| entry.0 < poly)..];
        let is_inside = |(from, to): (Vec3, Vec3)| {
            plan::dot(point - from, plan::inward_normal(from, to)) >= -8.0 * plan::slack(point)
        };
        let mut pieces = rest.iter().take_while(|entry| entry.0 == poly);
        pieces.any(|&(_, piece)| plan::edges(&self.pieces[piece].corners).all(is_inside))
    }
}

/// A point on closed ground must not find the open ground beside it.
struct AnyGround;

impl PolyFilter for AnyGround {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn admits(&self, _: PolyInfo) -> bool {
        true
    }
}
