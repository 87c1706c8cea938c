//! How far from the ground a point, a goal and the end of a link may be.
//!
//! The mesh stops an agent's radius short of every wall and ledge, and its outline is true to about
//! a cell. So all of these follow from the agent and the cells in a tile's header.

use super::TileHeader;
use crate::MAX_COORDINATE;

impl TileHeader {
    /// A tile from a file may state none, which counts as 0.
    pub(crate) fn cell_size(&self) -> f32 {
        if self.bv_quant_factor > 0.0 { self.bv_quant_factor.recip() } else { 0.0 }
    }

    /// How far a point looks for ground.
    pub(crate) fn snap_reach(&self) -> Tolerance {
        let cell = self.cell_size();
        Tolerance::new(
            2.0 * (self.walkable_radius.max(cell) + cell),
            self.walkable_height.max(cell),
        )
    }

    /// How near a path must end for its goal to count as reached. A goal may touch a wall.
    pub(crate) fn goal_reach(&self) -> Tolerance {
        Tolerance::new(self.walkable_radius + 2.0 * self.cell_size(), self.snap_reach().vertical)
    }

    /// How far the end of an off-mesh connection reaches for ground. It may stand on the very ledge,
    /// of which a bake takes one more cell. Sideways it never exceeds the
    /// [`snap_reach`](Self::snap_reach).
    pub(crate) fn link_reach(&self) -> Tolerance {
        // Detour searches boxes that are rounded outwards by up to three cells, and connections that
        // were placed for it rely on that.
        let cells = 3.0 * self.cell_size();
        Tolerance::new(self.walkable_radius + cells, self.walkable_climb + cells)
    }
}

/// Two distances in world units. The wider of two tolerances is the greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Tolerance {
    pub sideways: f32,
    pub vertical: f32,
}

impl Tolerance {
    fn new(sideways: f32, vertical: f32) -> Self {
        Self { sideways: sideways.min(MAX_COORDINATE), vertical: vertical.min(MAX_COORDINATE) }
    }
}
