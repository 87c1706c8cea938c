//! Any collider in, the spans that it fills of each cell of a fine grid out.

use alloc::vec::Vec;

use landmark::NULL_AREA;

use super::{Canvas, Collider};
use crate::mesh::Space;
use crate::{AgentProfile, DynamicError, DynamicNavMeshConfig, Result, Vec3, check};

/// Heights are finer than widths, so that slopes can be told from them.
const LEVELS_PER_CELL: i32 = 8;
const MAX_CELLS: f32 = (1 << 20) as f32;
/// In levels, that still fits the 16 bits of a span.
const MAX_HEIGHT_CELLS: f32 = 8000.0;
const TILE_CELLS: i32 = 128;

/// A run of filled levels in one cell.
#[derive(Clone, Copy)]
pub(super) struct FineSpan {
    /// Its x and z, counted from the world's origin.
    pub(super) cell: [i32; 2],
    pub(super) bottom: i32,
    pub(super) top: i32,
    pub(super) only_blocks: bool,
}

pub(super) struct FineVoxels {
    /// By cell, and then from the bottom up. None touches another in its cell.
    pub(super) spans: Vec<FineSpan>,
    cell_size: f32,
    /// The height of level 0.
    floor: f32,
}

impl FineVoxels {
    pub(super) fn of(collider: &(impl Collider + ?Sized), cell_size: f32) -> Result<Self> {
        let bounds @ (min, max) = collider.bounds();
        check_size(bounds, cell_size)?;
        // No agent is known yet, so all that faces up counts as a top.
        let cell_height = cell_size / LEVELS_PER_CELL as f32;
        let nobody = AgentProfile {
            radius: 0.0,
            height: cell_size,
            max_climb: 0.0,
            max_slope: 90.0,
            cell_size,
            cell_height,
            ..AgentProfile::default()
        };
        let space = Space::new(DynamicNavMeshConfig::for_agent(nobody), [TILE_CELLS; 2])?;
        let (config, [xs, zs]) = (&space.recast, space.tiles_under(bounds)?);
        let floor = config.floor_at(min.y).saturating_sub(2) as f32 * cell_height;
        let mut spans = Vec::new();
        for tile in xs.flat_map(|x| zs.clone().map(move |z| [x, z])) {
            let grid = space.grid_of_tile(tile, [floor, max.y + cell_height])?;
            let mut canvas = Canvas::new(config, grid, tile, grid.heightfield(tile[0], tile[1])?);
            canvas.draw(collider, Vec3::ZERO)?;
            for (cell, span, surface) in canvas.into_spans() {
                let cell = cell.map(|at| at - config.tile_border());
                let [bottom, top] = [span.min, span.max].map(i32::from);
                // What is thin and has no top is a sheet that faces down, and not the side of a step.
                let faces_down = span.area == NULL_AREA && top - bottom <= LEVELS_PER_CELL;
                if cell.iter().all(|at| (0..TILE_CELLS).contains(at)) {
                    let cell = [0, 1].map(|axis| tile[axis] * TILE_CELLS + cell[axis]);
                    let only_blocks = surface.only_blocks() || faces_down;
                    spans.push(FineSpan { cell, bottom, top, only_blocks });
                }
            }
        }
        Ok(Self { spans: merged(spans), cell_size, floor })
    }

    pub(super) fn column(&self, cell: [i32; 2]) -> &[FineSpan] {
        let from_cell = &self.spans[self.spans.partition_point(|span| span.cell < cell)..];
        &from_cell[..from_cell.iter().take_while(|span| span.cell == cell).count()]
    }

    /// The point at a corner of the grid and at a level.
    pub(super) fn position(&self, [x, z]: [i32; 2], level: i32) -> Vec3 {
        let y = self.floor + level as f32 * (self.cell_size / LEVELS_PER_CELL as f32);
        Vec3::new(x as f32 * self.cell_size, y, z as f32 * self.cell_size)
    }
}

fn check_size((min, max): (Vec3, Vec3), cell_size: f32) -> Result<()> {
    check::position("bounds", min).and(check::position("bounds", max))?;
    let cells = (max - min) / cell_size;
    if cells.min_element() < 0.0 {
        let problem = format_args!("are {min} and {max}; give the lowest corner first");
        return Err(DynamicError::invalid("bounds", problem));
    }
    if (cells.x + 1.0) * (cells.z + 1.0) > MAX_CELLS || cells.y > MAX_HEIGHT_CELLS {
        let problem = format_args!(
            "reaches from {min} to {max}, which at a cell size of {cell_size} covers over {MAX_CELLS} \
             cells or is over {MAX_HEIGHT_CELLS} tall; give `from_collider_with_cell_size` a larger one"
        );
        return Err(DynamicError::invalid("collider", problem));
    }
    Ok(())
}

/// The highest top decides whether the union only blocks. Among equal ones, ground wins.
fn merged(mut spans: Vec<FineSpan>) -> Vec<FineSpan> {
    spans.sort_unstable_by_key(|span| (span.cell, span.bottom));
    spans.dedup_by(|upper, lower| {
        let touches = upper.cell == lower.cell && upper.bottom <= lower.top;
        if touches && (upper.top, !upper.only_blocks) > (lower.top, !lower.only_blocks) {
            (lower.top, lower.only_blocks) = (upper.top, upper.only_blocks);
        }
        touches
    });
    spans
}
