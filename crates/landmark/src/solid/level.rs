//! The solids of the one level that a pipeline bakes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::winding::fill_solids;
use super::{MeshPieces, SolidFace};
use crate::heightfield::Band;
use crate::input::Triangles;
use crate::quirks::Quirks;
use crate::{RecastBuilder, RecastContext, TimerCategory};

#[derive(Clone, Default)]
pub(crate) enum LevelSolids {
    #[default]
    Ignored,
    Found(Arc<MeshPieces>),
    /// Those of one tile, which an earlier bake of the whole level found.
    Given(Vec<SolidFace>),
}

impl LevelSolids {
    /// Only a whole level tells what is closed.
    pub(crate) fn of(builder: &RecastBuilder, level: Triangles) -> Self {
        if Quirks::of(builder.config()).keeps_ground_inside_solids() {
            return Self::Ignored;
        }
        builder
            .context()
            .timed(TimerCategory::Solids, || Self::Found(Arc::new(MeshPieces::of(level))))
    }

    /// Fills those that `triangles` bound.
    pub(crate) fn fill(&self, ctx: &RecastContext, band: Band, triangles: Triangles) {
        if !band.frame.quirks.keeps_ground_inside_solids() {
            ctx.timed(TimerCategory::Solids, || {
                fill_solids(ctx, band, &self.faces_among(triangles));
            });
        }
    }

    /// Those of `triangles` that bound a solid.
    pub(crate) fn faces_among(&self, triangles: Triangles) -> Vec<SolidFace> {
        match self {
            Self::Ignored => Vec::new(),
            Self::Found(pieces) => pieces.solid_faces(triangles),
            Self::Given(faces) => faces.clone(),
        }
    }
}
