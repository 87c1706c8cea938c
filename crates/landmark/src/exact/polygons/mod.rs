//! The rings of the border in, triangles out: the ground that is an agent's radius from them.
//!
//! Each sheet is drawn with the [`offset`] of the walls that bear on it, and one [`overlay`] resolves
//! that. The sheets are joined at their [`seams`] into one [`mesh`], whose walls are then
//! [simplified](simplify).

mod drawing;
mod merge;
mod mesh;
mod offset;
mod overlay;
mod refine;
mod seams;
mod simplify;

use alloc::vec::Vec;

use glam::IVec2;

use super::border::{Corner, Ring};
use super::ground::Ground;
use super::sheets::{Seam, Sheets};
use super::space::{UNITS_PER_CELL, to_units};
use crate::frame::Frame;
use crate::lists::Lists;
use crate::parallel::map;
use crate::{Direction, RecastContext, TimerCategory};
pub(super) use merge::{Polygons, merge};
use mesh::Beyond;
pub(super) use mesh::Mesh;
use overlay::Sheet;
pub(super) use refine::split_large_triangles;

/// How many units a wall may move away from the ground, to lose a corner that only rounding made.
const MAX_OUTWARD_DRIFT: f32 = 3.0;

/// The part of the grid that gets polygons, in units.
pub(super) struct Crop {
    pub(super) min: IVec2,
    pub(super) max: IVec2,
    /// In the order of [`Direction::ALL`].
    sides: [Beyond; 4],
}

impl Crop {
    /// A tile ends in portals, but in walls where the level ends first.
    pub(super) fn new(frame: &Frame, border: i32) -> Self {
        let size = frame.size();
        let level_end = frame.voxel_rules.level_end.map_or(size, |end| {
            IVec2::from(end).saturating_sub(frame.lattice.offset.into()).clamp(IVec2::ZERO, size)
        });
        let max = (size - border).min(level_end);
        let is_open = [true, max.y < level_end.y, max.x < level_end.x, true];
        let sides = core::array::from_fn(|side| match border > 0 && is_open[side] {
            true => Beyond::Portal(Direction::ALL[side]),
            false => Beyond::Wall,
        });
        Self { min: IVec2::splat(border) * UNITS_PER_CELL, max: max * UNITS_PER_CELL, sides }
    }
}

/// Consecutive edges of a ring that all bear on one sheet.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    ring: &'a [Corner],
    first: usize,
    edges: usize,
}

impl Stretch<'_> {
    fn is_ring(&self) -> bool {
        self.edges == self.ring.len()
    }

    /// One more than it has edges.
    fn corners(&self) -> impl Iterator<Item = Corner> + Clone {
        (self.first..=self.first + self.edges).map(|index| self.ring[index % self.ring.len()])
    }

    /// Those of its edges that border other sheets.
    fn foreign_edges(&self, sheet: u32, sheets: &Sheets) -> impl Iterator<Item = [IVec2; 2]> {
        let edges = self.corners().zip(self.corners().skip(1));
        let foreign = edges.filter(move |(from, _)| sheets.of_patch(from.patch) != sheet);
        foreign.map(|(from, to)| [from.at, to.at].map(to_units))
    }
}

/// Each stretch with its sheet.
fn stretches<'a>(rings: &'a [Ring], sheets: &Sheets) -> Vec<(u32, Stretch<'a>)> {
    let mut stretches = Vec::new();
    for ring in rings {
        let bears_on = |index: usize, sheet: u32| {
            sheets.borne_on_by(ring[index % ring.len()].patch).any(|one| one == sheet)
        };
        for (first, corner) in ring.iter().enumerate() {
            for sheet in sheets.borne_on_by(corner.patch) {
                let starts_here = !bears_on(first + ring.len() - 1, sheet);
                if starts_here || first == 0 {
                    let edges =
                        (first..first + ring.len()).take_while(|&at| bears_on(at, sheet)).count();
                    let is_new = starts_here || edges == ring.len();
                    stretches.extend(is_new.then_some((sheet, Stretch { ring, first, edges })));
                }
            }
        }
    }
    stretches
}

/// The seams between spans end at corners of the grid. These carry them on to the true border.
fn seams_to_border(rings: &[Ring], sheets: &Sheets) -> impl Iterator<Item = Seam> {
    rings.iter().flat_map(|ring| super::convex::edges(ring)).filter_map(|[before, corner]| {
        let [left, right] = [before.patch, corner.patch].map(|patch| sheets.of_patch(patch));
        let (from, to) = (to_units(corner.at), corner.on_grid * UNITS_PER_CELL);
        (left != right && from != to).then_some(Seam { from, to, left, right })
    })
}

/// What to make of the triangles, in cells.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) min_island_area: f64,
    /// 0 means any length.
    pub(super) max_wall_length: f64,
}

pub(super) fn triangulate(
    ctx: &RecastContext,
    ground: Ground,
    (sheets, rings): (&Sheets, &[Ring]),
    crop: &Crop,
    limits: Limits,
) -> Mesh {
    let (meshes, seams) = ctx.timed(TimerCategory::Erode, || {
        let mut seams = sheets.seams(ground);
        seams.extend(seams_to_border(rings, sheets));
        let (stretches, count) = (stretches(rings, sheets), sheets.count as usize);
        let numbered =
            stretches.iter().enumerate().map(|(index, &(sheet, _))| [sheet, index as u32]);
        let stretches_of = Lists::new(count, numbered);
        let sides = seams.iter().enumerate();
        let sides = sides
            .flat_map(|(index, seam)| [seam.left, seam.right].map(|sheet| [sheet, index as u32]));
        let seams_of = Lists::new(count, sides);
        let triangulate = |number: u32| {
            let own_stretches =
                stretches_of.of(number).iter().map(|&index| stretches[index as usize].1);
            let own_seams = seams_of.of(number).iter().map(|&index| (index, seams[index as usize]));
            Sheet { number, ground, sheets }.triangulate(own_stretches, own_seams, crop)
        };
        let meshes = match ground.field.parts(ctx) {
            1 => (0..sheets.count).map(triangulate).collect(),
            _ => map(0..sheets.count, triangulate),
        };
        (meshes, seams)
    });
    ctx.timed(TimerCategory::PolyMesh, || {
        let unit = f64::from(UNITS_PER_CELL);
        let mut mesh = seams::join(meshes, &seams, ground);
        refine::drop_small_islands(&mut mesh, limits.min_island_area * unit * unit);
        simplify::simplify_walls(&mut mesh, ground);
        refine::close_short_portals(&mut mesh, ground);
        if limits.max_wall_length > 0.0 {
            refine::split_long_walls(&mut mesh, limits.max_wall_length * unit, ground);
        }
        mesh
    })
}
