//! The solids of the one level that a pipeline bakes, found when it first needs them.

use super::MeshPieces;
use super::winding::fill_solids;
use crate::frame::Frame;
use crate::heightfield::Row;
use crate::input::Triangles;
use crate::{RecastContext, TimerCategory};

#[derive(Default)]
pub(crate) enum LevelSolids {
    /// The triangles are not a whole level, so nothing can be told from them.
    #[default]
    Ignored,
    Wanted,
    Found(MeshPieces),
}

impl LevelSolids {
    /// Fills those that `triangles` bound in some rows of a frame, from the given row on.
    pub(crate) fn fill(
        &mut self,
        ctx: &RecastContext,
        rows: (&Frame, usize, &mut [Row]),
        triangles: Triangles,
    ) {
        if rows.0.quirks.keeps_ground_inside_solids() {
            return;
        }
        ctx.timed(TimerCategory::Solids, || {
            if let Self::Wanted = self {
                *self = Self::Found(MeshPieces::of(triangles.level()));
            }
            if let Self::Found(pieces) = self {
                fill_solids(ctx, rows, &pieces.solid_faces(triangles));
            }
        });
    }
}
