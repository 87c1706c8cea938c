//! The ways to look at a bake: the finished mesh in several colourings, and each stage before it.

use anyhow::Result;
use landmark::SpanColor;
use landmark_common::{DebugDraw, Vec3};
use waymark::ColorBy;

use super::with_named_areas;
use crate::model::Demo;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum View {
    Level,
    Voxels,
    Ground,
    Distance,
    Regions,
    Contours,
    Polygons,
    Detail,
    #[default]
    NavMesh,
    Tiles,
    Islands,
    Flags,
}

impl View {
    /// In the order of a bake, each with its name and what it shows.
    pub(crate) const ALL: [(Self, &str, &str); 12] = [
        (Self::Level, "Level", "The triangles. Slopes that are too steep to walk are brown."),
        (Self::Voxels, "Voxels", "The level as solid spans. Grey ones cannot be stood on."),
        (Self::Ground, "Ground", "The floor that is left. Grey is within a radius of a wall."),
        (Self::Distance, "Distance", "Each cell's distance from a wall; white is farthest."),
        (Self::Regions, "Regions", "The ground in pieces without holes or overlaps."),
        (Self::Contours, "Contours", "Each region's outline, as traced and as simplified."),
        (Self::Polygons, "Polygons", "The convex polygons that paths are found on."),
        (Self::Detail, "Detail", "The triangles that give each polygon its heights."),
        (Self::NavMesh, "Navmesh", "The finished mesh, coloured by the kind of ground."),
        (Self::Tiles, "Tiles", "The finished mesh, with a colour for each tile."),
        (Self::Islands, "Islands", "A colour for each piece that is not joined to the others."),
        (Self::Flags, "Flags", "The finished mesh, coloured by flags: swim, door, disabled."),
    ];

    /// Voxels stand in for the level, and would be hidden in it.
    pub(crate) fn hides_level(self) -> bool {
        self == Self::Voxels
    }

    /// The picture, and whether it leaves out the part of the level that is far from `focus`.
    pub(crate) fn draw(self, demo: &Demo, focus: Vec3) -> Result<(DebugDraw, bool)> {
        let Some(world) = demo.world.as_ref().filter(|_| self != Self::Level) else {
            return Ok(Default::default());
        };
        let mesh = |color_by| Ok((DebugDraw::of(&world.mesh.debug_view(color_by)), false));
        let stages = match self {
            Self::NavMesh => return Ok((with_named_areas(&DebugDraw::of(&world.mesh)), false)),
            Self::Tiles => return mesh(ColorBy::Tile),
            Self::Islands => return mesh(ColorBy::Island),
            Self::Flags => return mesh(ColorBy::Flags),
            _ => demo.stages(focus)?,
        };
        let ground = |color| DebugDraw::of(&stages.ground.debug_view(color));
        let draw = match self {
            Self::Voxels => DebugDraw::of(&stages.solid),
            Self::Distance => ground(SpanColor::Distance),
            Self::Regions => ground(SpanColor::Region),
            Self::Contours => DebugDraw::of(&stages.contours),
            Self::Polygons => with_named_areas(&DebugDraw::of(&stages.polygons)),
            Self::Detail => DebugDraw::of(&stages.detail),
            _ => with_named_areas(&ground(SpanColor::Area)),
        };
        Ok((draw, stages.is_partial))
    }
}
