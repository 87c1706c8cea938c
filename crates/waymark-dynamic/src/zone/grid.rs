//! One agent's cells and tiles, which are anchored at the world's origin, and boxes in whole cells.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::ops::Range;

use landmark::RecastConfig;
use landmark_common::math::{floor, round};
use waymark::NavMeshParams;

use crate::mesh::{Place, Space};
use crate::{AgentProfile, DynamicError, DynamicNavMeshConfig, IntoVec3, Result, Vec3};

/// Beyond this, an `f32` is too coarse to place a cell.
pub(super) const FARTHEST_CELL: i32 = 1 << 22;
const MAX_RADIUS_CELLS: i32 = 250;

/// Cells on x and z, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub(super) min: [i32; 2],
    pub(super) max: [i32; 2],
}

impl Rect {
    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] < max[0] && min[1] < max[1]).then_some(Self { min, max })
    }

    pub(super) fn ranges(self) -> [Range<i32>; 2] {
        [0, 1].map(|axis| self.min[axis]..self.max[axis])
    }
}

/// The lowest and the highest floor that a block keeps, in cell heights.
pub(super) type Floors = [i32; 2];

/// A box in the whole cells of a [`ZoneGrid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub(super) rect: Rect,
    pub(super) floors: Floors,
}

impl Block {
    /// All the cells that a grid has.
    pub const EVERYWHERE: Self = Self {
        rect: Rect { min: [-FARTHEST_CELL; 2], max: [FARTHEST_CELL; 2] },
        floors: [-FARTHEST_CELL, FARTHEST_CELL],
    };

    /// The same on x and z, with every height.
    #[must_use]
    pub fn at_all_heights(self) -> Self {
        Self { rect: self.rect, ..Self::EVERYWHERE }
    }

    /// Its least x, y and z and then its greatest, in cells, to store it.
    pub fn to_array(self) -> [i32; 6] {
        let Self { rect: Rect { min, max }, floors } = self;
        [min[0], floors[0], min[1], max[0], floors[1], max[1]]
    }

    /// The block that [`to_array`](Self::to_array) gave these numbers for.
    ///
    /// # Errors
    /// It is empty, or reaches beyond any grid.
    pub fn from_array(cells: [i32; 6]) -> Result<Self> {
        // A block of whole tiles can end one tile beyond the farthest cell.
        const LIMIT: i32 = FARTHEST_CELL + 4 * MAX_RADIUS_CELLS;
        let [min_x, lowest, min_z, max_x, highest, max_z] = cells;
        let is_in_range = cells.iter().all(|cell| (-LIMIT..=LIMIT).contains(cell));
        if is_in_range && min_x < max_x && min_z < max_z && lowest <= highest {
            let rect = Rect { min: [min_x, min_z], max: [max_x, max_z] };
            return Ok(Self { rect, floors: [lowest, highest] });
        }
        let problem = format_args!("are {cells:?}; give a box that is not empty, within ±{LIMIT}");
        Err(DynamicError::invalid("cells", problem))
    }
}

/// The cells and tiles that all [zones](crate::Zone) for one agent share. Tile (0, 0) starts at the
/// world's origin, and a tile's side is 64 cells, or four times the agent's radius if that is more.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneGrid {
    pub(crate) space: Arc<Space>,
    agent: AgentProfile,
}

impl ZoneGrid {
    /// The grid for an agent whose radius is up to 250 cells.
    pub fn new(agent: AgentProfile) -> Result<Self> {
        let invalid = |problem: String| DynamicError::InvalidZone(format!("agent: {problem}"));
        for (key, size) in [("cell_size", agent.cell_size), ("cell_height", agent.cell_height)] {
            if !(1e-6..=1e6).contains(&size) {
                return Err(invalid(format!("{key} is {size}; give a size from 1e-6 to 1e6")));
            }
        }
        if !(0.0..=90.0).contains(&agent.max_slope) {
            return Err(invalid(format!("max_slope is {}; give 0 to 90 degrees", agent.max_slope)));
        }
        let radius_in_cells = RecastConfig::for_agent(agent).walkable_radius;
        if radius_in_cells > MAX_RADIUS_CELLS {
            return Err(invalid(format!(
                "radius {} is over the budget of {MAX_RADIUS_CELLS} cells of {}; raise cell_size",
                agent.radius, agent.cell_size
            )));
        }
        agent.validate().map_err(|error| invalid(format!("{error}")))?;
        let tile_size = [(4 * radius_in_cells).max(64); 2];
        let space = Space::new(DynamicNavMeshConfig::for_agent(agent), tile_size)?;
        Ok(Self { space: Arc::new(space), agent })
    }

    /// Who it is for.
    pub fn agent(&self) -> AgentProfile {
        self.agent
    }

    /// The grid of a navigation mesh that can hold its tiles.
    pub fn nav_mesh_params(&self) -> NavMeshParams {
        self.space.cache_params().nav_mesh_params()
    }

    /// The box from `min` to `max`. Sides go to the nearest cell's, so boxes that share a side still do.
    pub fn block(&self, min: impl IntoVec3, max: impl IntoVec3) -> Result<Block> {
        let (min, max, config) = (min.into_vec3(), max.into_vec3(), self.config());
        self.check_range(min, max)?;
        let cells = |corner: Vec3| [corner.x, corner.z].map(|v| round(v / config.cs) as i32);
        let rect = Rect { min: cells(min), max: cells(max) };
        let rect = rect.intersection(rect).ok_or_else(|| {
            let problem = format!("it is narrower than a cell of {}; widen it", config.cs);
            DynamicError::InvalidZone(problem)
        })?;
        Ok(Block { rect, floors: [min.y, max.y].map(|y| config.floor_at(y)) })
    }

    /// The whole tiles under the box from `min` to `max`, with every height.
    pub fn tiles_under(&self, min: impl IntoVec3, max: impl IntoVec3) -> Result<Block> {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        self.check_range(min, max)?;
        let [first, last] =
            [min, max].map(|at| self.rect_of([at.x, at.z].map(|v| self.tile_at(v))));
        Ok(Block { rect: Rect { min: first.min, max: last.max }, ..Block::EVERYWHERE })
    }

    /// The cells on x and on z that a bake of `block` covers, with the border of each tile.
    pub fn cells_to_bake(&self, block: Block) -> [u64; 2] {
        let (tiles, borders) = (self.tiles_of(block.rect), 2 * self.config().tile_border() as u64);
        let cells = block.rect.ranges();
        [0, 1].map(|axis| cells[axis].len() as u64 + tiles[axis].len() as u64 * borders)
    }

    /// The box in which things bear on the mesh of a block: its border, steps below and headroom above.
    pub fn reach(&self, Block { rect, floors }: Block) -> (Vec3, Vec3) {
        let RecastConfig { cs, ch, walkable_height, .. } = *self.config();
        let walkable_climb = self.config().climb_in_cells();
        let corner = |[x, z]: [i32; 2], pad: i32, y: i32| {
            Vec3::new((x + pad) as f32 * cs, y as f32 * ch, (z + pad) as f32 * cs)
        };
        let (pad, headroom) = (self.reach_in_cells(), walkable_height.max(walkable_climb));
        (
            corner(rect.min, -pad, floors[0].saturating_sub(walkable_climb).saturating_sub(2)),
            corner(rect.max, pad, floors[1].saturating_add(headroom).saturating_add(2)),
        )
    }

    /// Whether some tile has cells of both.
    pub fn share_a_tile(&self, a: Block, b: Block) -> bool {
        let [a, b] = [a, b].map(|block| self.tiles_of(block.rect));
        (0..2).all(|axis| a[axis].start < b[axis].end && b[axis].start < a[axis].end)
    }

    pub(super) fn config(&self) -> &RecastConfig {
        &self.space.recast
    }

    /// How far beside a cell things bear on it.
    pub(super) fn reach_in_cells(&self) -> i32 {
        self.config().tile_border() + 1
    }

    /// A tile's side in world units.
    pub(super) fn tile_side(&self) -> f32 {
        self.space.grid.tile_width()
    }

    /// The column or row of tiles that holds an x or a z.
    pub(super) fn tile_at(&self, coordinate: f32) -> i32 {
        floor(coordinate / self.tile_side()) as i32
    }

    /// The tiles on x and z that hold some of `rect`.
    pub(super) fn tiles_of(&self, rect: Rect) -> [Range<i32>; 2] {
        let side = self.space.tile_size[0];
        rect.ranges()
            .map(|cells| cells.start.div_euclid(side)..(cells.end - 1).div_euclid(side) + 1)
    }

    pub(super) fn rect_of(&self, tile: Place) -> Rect {
        let side = self.space.tile_size[0];
        Rect { min: tile.map(|at| at * side), max: tile.map(|at| (at + 1) * side) }
    }

    fn check_range(&self, min: Vec3, max: Vec3) -> Result<()> {
        let range = Vec3::splat(self.config().cs).with_y(self.config().ch) * FARTHEST_CELL as f32;
        if min.abs().cmple(range).all() && max.abs().cmple(range).all() {
            return Ok(());
        }
        Err(DynamicError::InvalidZone(format!(
            "it spans {min} to {max}, but the grid's budget of cells reaches only {range} from the \
             origin; shrink it, or raise cell_size and cell_height"
        )))
    }
}
