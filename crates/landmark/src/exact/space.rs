//! The coordinates of the exact mesh, and the agent and the tolerances in them.
//!
//! A point is (x, z, height), all in cell widths from the lowest corner of the grid. So a cell is a unit
//! square, and a slope is the same number as in the world. Outlines run counter-clockwise in that
//! plan, with the ground on their left.

use core::ops::{Mul, Sub};

use fearless_simd::Simd;
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use landmark_common::Vec3;

use crate::frame::Frame;
use crate::lanes::Points;
use crate::{Lattice, RecastConfig};

/// Polygons are made on a grid of integers with this many units to a cell.
pub(super) const UNITS_PER_CELL: i32 = 1024;

/// A gap in the ground that is narrower than this is bridged, whatever lies under it.
pub(super) const CRACK_WIDTH: f64 = 1.0 / 3.0;

/// For a number that an `i32` can hold. The sum has it in its lowest bits, far quicker than a cast.
#[inline(always)]
pub(super) fn nearest_whole(value: f64) -> i32 {
    (value + 1.5 * (1_u64 << 52) as f64).to_bits() as i32
}

#[inline]
pub(super) fn to_units(point: DVec2) -> IVec2 {
    let scaled = point * f64::from(UNITS_PER_CELL);
    IVec2::new(nearest_whole(scaled.x), nearest_whole(scaled.y))
}

#[inline]
pub(super) fn to_cells(point: IVec2) -> DVec2 {
    point.as_dvec2() / f64::from(UNITS_PER_CELL)
}

/// The cell that holds a point.
#[inline]
pub(super) fn cell_of(point: DVec2) -> IVec2 {
    let nearest = IVec2::new(nearest_whole(point.x), nearest_whole(point.y));
    nearest.wrapping_sub(point.cmplt(nearest.as_dvec2()).into())
}

/// Converts between the world and the grid.
#[derive(Clone, Copy)]
pub(super) struct Space {
    lattice: Lattice,
    origin: DVec3,
    offset: DVec3,
    cell_size: f64,
    per_cell: f64,
    /// The world's position that is nearest to the grid's corner, and where that lies in the plan.
    anchor: Vec3,
    anchor_local: Vec2,
    /// The height of a cell.
    pub(super) cell_height: f64,
    /// The most by which storing a position as `f32` moves it.
    pub(super) rounding: f64,
}

impl Space {
    pub(super) fn of(frame: &Frame) -> Self {
        let lattice @ Lattice { origin, offset: [x, z], cs, ch } = frame.lattice;
        let corners = [origin, frame.bmin, frame.bmax, frame.bmax - origin];
        let farthest = corners.iter().fold(0.0, |most, at| at.x.abs().max(at.z.abs()).max(most));
        let anchor = lattice.position(0, 0, 0);
        let from_origin = (anchor.as_dvec3() - origin.as_dvec3()).xz() / f64::from(cs);
        Self {
            lattice,
            anchor,
            anchor_local: (from_origin - DVec2::new(x.into(), z.into())).as_vec2(),
            origin: DVec3::new(origin.x.into(), origin.z.into(), origin.y.into()),
            offset: DVec3::new(x.into(), z.into(), 0.0),
            cell_size: cs.into(),
            per_cell: 1.0 / f64::from(cs),
            cell_height: f64::from(ch) / f64::from(cs),
            rounding: f64::from(farthest * f32::EPSILON / cs).min(0.25),
        }
    }

    /// A position in single precision. It is measured from the grid's corner, so a far grid loses no precision.
    #[inline(always)]
    pub(super) fn rounded<S: Simd>(&self, world: Points<S>) -> Points<S> {
        let Points { x, y, z } = world.measured(self.anchor, Vec3::splat(self.per_cell as f32));
        Points { x: x + self.anchor_local.x, y, z: z + self.anchor_local.y }
    }

    #[inline(always)]
    pub(super) fn height<T: Sub<f64, Output = T> + Mul<f64, Output = T>>(&self, world: T) -> T {
        (world - self.origin.z) * self.per_cell
    }

    /// It rounds as the lattice does, so tiles agree on their common side to the bit.
    #[inline]
    pub(super) fn world(&self, local: DVec3) -> Vec3 {
        let plan = ((local + self.offset) * self.cell_size).as_vec3();
        // Adding this rounds away what the conversions left of a height of 0.
        const COARSEN: f64 = 1.5 * (1 << 20) as f64;
        let y = (local.z * self.cell_size + self.origin.z + COARSEN - COARSEN) as f32;
        (self.lattice.origin + Vec3::new(plan.x, 0.0, plan.y)).with_y(y)
    }

    pub(super) fn length(&self, world: f32) -> f64 {
        f64::from(world) * self.per_cell
    }

    pub(super) fn world_length(&self, cells: f64) -> f32 {
        (cells * self.cell_size) as f32
    }
}

/// The agent, and how true the mesh is to the level. The figures in brackets are the default agent's.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) radius: f64,
    /// With the allowance that lets a step of just the climb be taken, whatever the rounding.
    pub(super) climb: f64,
    /// With the like allowance for a ceiling at just the agent's height.
    pub(super) height: f64,
    /// The rise of the steepest walkable slope over one cell.
    pub(super) slope: f64,
    /// Ground triangles this near each other touch (1.5 mm).
    pub(super) crack: f64,
    /// How far a traced border may be simplified before the radius is taken off (1.5 cm).
    pub(super) trace_error: f64,
    /// How much ground may be given up along a wall for fewer corners (8 cm).
    pub(super) wall_error: f64,
    /// The same at a corner that is mitred (30 cm).
    pub(super) mitre_error: f64,
    /// Neither of those narrows a passage to less than this (50 cm).
    pub(super) passage: f64,
    /// How far ground may be from a plane that stands for it (2 cm).
    pub(super) height_error: f64,
}

impl Rules {
    pub(super) fn new(config: &RecastConfig, space: &Space) -> Self {
        let [radius, height, climb] =
            [config.agent_radius(), config.agent_height(), config.agent_climb()]
                .map(|size| space.length(size));
        // Tolerances follow the agent's size, so a level gives the same mesh in any unit.
        let size = radius.max((0.15 * height).min(4.0));
        let allowance = height / 400.0;
        Self {
            radius,
            climb: climb + allowance,
            height: height - allowance,
            slope: f64::from(config.slope_rise()) * space.cell_height,
            crack: 0.005 + space.rounding,
            trace_error: size / 40.0,
            wall_error: size * 0.133,
            mitre_error: size * 0.5,
            passage: size * 0.833,
            height_error: height / 100.0,
        }
    }

    /// How many cells away a wall can still bear on the mesh.
    pub(super) fn reach_in_cells(&self) -> i32 {
        (1.06 * (self.radius + self.crack + 2.0 * self.trace_error) + 1.25) as i32
    }

    /// Whether every point of the mesh lies over a clear span, which a cell's diagonal ensures.
    pub(super) fn keeps_off_border_cells(&self) -> bool {
        self.radius >= 1.5
    }
}
