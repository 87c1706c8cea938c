//! A profile's cells and tiles, which are anchored at the world's origin.

use landmark::RecastConfig;
use landmark_common::math::{floor, round};
use waymark::NavMeshParams;

use crate::{AgentProfile, Vec3};

/// Beyond this, an `f32` is too coarse to place a cell.
pub(super) const FARTHEST_CELL: i32 = 1 << 22;
const MAX_RADIUS_CELLS: i32 = 250;

/// Cells on x and z, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub(super) min: [i32; 2],
    pub(super) max: [i32; 2],
}

impl Rect {
    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] < max[0] && min[1] < max[1]).then_some(Self { min, max })
    }
}

/// The lowest and the highest floor that a bounds keeps, in cell heights.
pub(super) type Floors = [i32; 2];

/// A bounds in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) rect: Rect,
    pub(super) floors: Floors,
}

pub(crate) struct Grid {
    pub(super) agent: AgentProfile,
    pub(super) config: RecastConfig,
    /// A tile's side in cells.
    pub(super) tile: i32,
}

impl Grid {
    pub(crate) fn new(agent: AgentProfile) -> Result<Self, String> {
        for (key, size) in [("cell_size", agent.cell_size), ("cell_height", agent.cell_height)] {
            if !(1e-6..=1e6).contains(&size) {
                return Err(format!("agent: {key} is {size}; give a size from 1e-6 to 1e6"));
            }
        }
        if !(0.0..=90.0).contains(&agent.max_slope) {
            return Err(format!("agent: max_slope is {}; give 0 to 90 degrees", agent.max_slope));
        }
        let config = RecastConfig::for_agent(agent);
        if config.walkable_radius > MAX_RADIUS_CELLS {
            return Err(format!(
                "agent: radius {} is over the budget of {MAX_RADIUS_CELLS} cells of {}; raise \
                 cell_size",
                agent.radius, agent.cell_size
            ));
        }
        agent.validate().map_err(|error| format!("agent: {error}"))?;
        Ok(Self { agent, tile: (4 * config.walkable_radius).max(64), config })
    }

    pub(crate) fn params(&self) -> NavMeshParams {
        let side = self.tile as f32 * self.config.cs;
        NavMeshParams { tile_width: side, tile_height: side, ..NavMeshParams::default() }
    }

    /// The floor that ground at height `y` gets, in cell heights.
    pub(super) fn floor_of(&self, y: f32) -> i32 {
        self.config.floor_at(y)
    }

    /// Sides go to the nearest cell's, so bounds that share a side still do.
    pub(crate) fn block(&self, min: Vec3, max: Vec3) -> Result<Block, String> {
        self.check_reach(min, max)?;
        let cells = |corner: Vec3| [corner.x, corner.z].map(|v| round(v / self.config.cs) as i32);
        let rect = Rect { min: cells(min), max: cells(max) };
        let rect = rect
            .meet(rect)
            .ok_or_else(|| format!("it is narrower than a cell of {}; widen it", self.config.cs))?;
        Ok(Block { rect, floors: [min.y, max.y].map(|y| self.floor_of(y)) })
    }

    /// Whole tiles and every height, so that the tiles do not change when the box does.
    pub(super) fn block_around(&self, min: Vec3, max: Vec3) -> Result<Block, String> {
        self.check_reach(min, max)?;
        let side = self.params().tile_width;
        let cells = |corner: Vec3, past: i32| {
            [corner.x, corner.z].map(|v| (floor(v / side) as i32 + past) * self.tile)
        };
        let rect = Rect { min: cells(min, 0), max: cells(max, 1) };
        Ok(Self::all_heights(rect))
    }

    fn check_reach(&self, min: Vec3, max: Vec3) -> Result<(), String> {
        let reach = Vec3::splat(self.config.cs).with_y(self.config.ch) * FARTHEST_CELL as f32;
        if min.abs().max(max.abs()).cmple(reach).all() {
            return Ok(());
        }
        Err(format!(
            "it spans {min} to {max}, but the grid's budget of cells reaches only {reach} from the \
             origin; shrink it, or raise cell_size and cell_height"
        ))
    }

    pub(crate) fn check_budget(&self, rect: Rect, max_cells: u64) -> Result<(), String> {
        let ([width, depth], borders) = (self.tiles(rect), 2 * self.config.tile_border());
        let side = |axis: usize, count: usize| {
            u64::from(rect.max[axis].abs_diff(rect.min[axis])) + count as u64 * borders as u64
        };
        let (across, down) = (side(0, width.len()), side(1, depth.len()));
        if across * down <= max_cells {
            return Ok(());
        }
        Err(format!(
            "its grid of {across} x {down} cells is over the budget of {max_cells}; shrink it, \
             raise cell_size, or raise max_cells"
        ))
    }

    /// The tiles on x and z that hold some of `rect`.
    pub(super) fn tiles(&self, rect: Rect) -> [std::ops::Range<i32>; 2] {
        [0, 1].map(|axis| {
            rect.min[axis].div_euclid(self.tile)..(rect.max[axis] - 1).div_euclid(self.tile) + 1
        })
    }

    /// Two halves of whole tiles; `None` for a part of one tile.
    pub(super) fn halves(&self, rect: Rect) -> Option<[Rect; 2]> {
        let tiles = self.tiles(rect);
        let axis = usize::from(tiles[1].len() > tiles[0].len());
        let middle = (tiles[axis].start + tiles[axis].len() as i32 / 2) * self.tile;
        let [mut low, mut high] = [rect; 2];
        (low.max[axis], high.min[axis]) = (middle, middle);
        (tiles[axis].len() > 1).then_some([low, high])
    }

    /// The cells of the tile that holds the first cell of `rect`.
    pub(super) fn tile_of(&self, rect: Rect) -> Rect {
        let min = self.tiles(rect).map(|tiles| tiles.start * self.tile);
        Rect { min, max: min.map(|cell| cell + self.tile) }
    }

    /// The box in which things bear on the mesh of a block: its border, steps below and headroom above.
    pub(super) fn reach(&self, Block { rect, floors }: Block) -> (Vec3, Vec3) {
        let RecastConfig { cs, ch, walkable_height, .. } = self.config;
        let walkable_climb = self.config.climb_in_cells();
        let corner = |[x, z]: [i32; 2], pad: i32, y: i32| {
            Vec3::new((x + pad) as f32 * cs, y as f32 * ch, (z + pad) as f32 * cs)
        };
        let pad = self.config.tile_border() + 1;
        let headroom = walkable_height.max(walkable_climb);
        (
            corner(rect.min, -pad, floors[0] - walkable_climb - 2),
            corner(rect.max, pad, floors[1] + headroom + 2),
        )
    }

    pub(super) fn all_heights(rect: Rect) -> Block {
        Block { rect, floors: [-FARTHEST_CELL, FARTHEST_CELL] }
    }
}
