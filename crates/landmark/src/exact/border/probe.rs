//! A cell and the ground beside it in, what stops an agent in that cell out.
//!
//! That is whatever lies in the *band* from the climb to head height, and the *ledges*: edges of the
//! ground that have no more ground within the climb beyond them.
//!
//! ```text
//!   head  - - - - - -|#|- - - - - -
//!             band   |#|
//!   climb - - - - - -|#|- - - - - -
//!   ground ==========|=|=====. ledge
//! ```
//!
//! [`gather`](super::gather) finds the cell's faces, and [`band`](super::band) and [`ledges`](super::ledges) search
//! them. A loop over so few faces would mostly be mispredicted, so they work on eight at once. Positions
//! in the plan are measured from the cell's middle.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec2, IVec2};

use super::band::Leaning;
use super::cell_plane::CellPlane;
use super::gather::{Floors, Others, Scope};
use super::ledges::Cracks;
use super::points::{Extremes, Point};
use crate::exact::convex::{Arena, Plane};
use crate::exact::face::Face;
use crate::exact::faces::{Best, Class, Faces};
use crate::exact::ground::{Foothold, Ground};
use crate::exact::interval::Interval;
use crate::lanes::{Floats, Mask, lanes_in};
use crate::simd::Extremum;
use crate::simd::simd_level;

/// The [`Rules`](crate::exact::space::Rules) that the lanes need.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) radius: f32,
    pub(super) climb: f32,
    pub(super) height: f32,
    pub(super) crack: f32,
    /// The most that a slope is taken to rise over one cell.
    pub(super) slope: f32,
    /// A little more than half the cell's, for what lies on its very sides.
    pub(super) half_side: f32,
}

pub(super) struct Probe<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) faces: &'a Faces,
    pub(super) sizes: Sizes,
    pub(super) level: Level,
    pub(super) centre: DVec2,
    pub(super) floors: Vec<Floors>,
    pub(super) others: Vec<Others>,
    /// The ground that the agent comes from.
    pub(super) beside: CellPlane,
    /// A floor that is no further than this above or below `beside` is a *tread*. It is the climb, unless
    /// slopes can bend by more than that within a cell.
    pub(super) tread_reach: f32,
    /// The ground in the cell from which the band is measured.
    pub(super) base: CellPlane,
    /// The corners of all that has been found in the way.
    pub(super) found: Vec<Point>,
    /// Faces in the band that are yet to be clipped.
    pub(super) leaning: Vec<Leaning>,
    /// The parts of an edge that have ground beyond them.
    pub(super) covers: Vec<Interval>,
    pub(super) arena: Arena,
}

impl<'a> Probe<'a> {
    pub(super) fn new(ground: Ground<'a>, faces: &'a Faces) -> Self {
        let rules = ground.rules;
        Self {
            ground,
            faces,
            sizes: Sizes {
                radius: rules.radius as f32,
                climb: rules.climb as f32,
                height: rules.height as f32,
                crack: rules.crack as f32,
                slope: rules.slope.min(2.0) as f32,
                half_side: (0.5 + 4.0 * rules.crack) as f32,
            },
            level: simd_level(),
            centre: DVec2::ZERO,
            floors: Vec::new(),
            others: Vec::new(),
            beside: CellPlane::default(),
            tread_reach: 0.0,
            base: CellPlane::default(),
            found: Vec::new(),
            leaning: Vec::new(),
            covers: Vec::new(),
            arena: Arena::default(),
        }
    }

    /// Starts on a cell of the grid, for an agent that comes from the ground `beside` it.
    pub(super) fn enter(&mut self, cell: IVec2, beside: Plane) {
        self.centre = cell.as_dvec2() + 0.5;
        self.beside = CellPlane::new(beside, self.centre);
        self.gather_floors(cell, [self.beside.height; 2], Scope::Everything);
        self.gather_others(cell, [self.beside.height; 2], Scope::Everything);
    }

    /// Starts on a span's own cell, and returns whether it needs a search. With [`Scope::OnlyGround`] it needs
    /// none if one face covers the cell, as is usual beside a wall.
    pub(super) fn enter_span(&mut self, at: Foothold, scope: Scope) -> bool {
        let floor = self.ground.floor(at) as f32;
        let feet = [floor - self.ground.space.cell_height as f32, floor];
        self.centre = at.centre();
        self.gather_floors(at.cell(), feet, scope);
        if matches!(scope, Scope::OnlyGround)
            && dispatch!(self.level, simd => self.is_on_one_face(simd, feet))
        {
            return false;
        }
        let ([low, high], mut top) = (self.ground.heights(at), Best::NONE);
        dispatch!(self.level, simd => {
            for Floors { faces, in_cell, .. } in &self.floors {
                top.offer_highest(simd, faces, Mask::from_bitmask(simd, *in_cell), 0.5, [low as f32, high as f32]);
            }
        });
        let plane =
            top.number.map_or_else(|| self.foot_of_slope(at), |top| self.faces[top].plane());
        self.beside = CellPlane::new(plane, self.centre);
        // A wall on the very side of the cell can hold its span's floor far above the ground.
        if floor - self.beside.height > self.sizes.climb {
            self.enter(at.cell(), plane);
        } else {
            self.gather_others(at.cell(), feet, scope);
        }
        true
    }

    /// The highest walkable face in a span's cell.
    pub(super) fn face_of(&self, at: Foothold) -> Option<&'a Face> {
        self.top_in_cell(at, Class::Walkable)
    }

    /// Where a span has no walkable face: the ground at the foot of its steep one, or else its floor.
    #[cold]
    pub(super) fn foot_of_slope(&self, at: Foothold) -> Plane {
        let foot = self.top_in_cell(at, Class::Steep).and_then(|steep| {
            let downhill = -steep.plane().gradient.normalize_or_zero();
            let points = (1..=3).map(|cells| at.centre() + downhill * f64::from(cells));
            { points }.find_map(|point| self.walkable_height(point, self.ground.heights(at)))
        });
        Plane::level(foot.unwrap_or(self.ground.floor(at)))
    }

    pub(super) fn walkable_height(&self, at: DVec2, range: [f64; 2]) -> Option<f64> {
        self.faces.highest_at(at, Class::Walkable, range).map(|(_, height)| height)
    }

    fn top_in_cell(&self, at: Foothold, class: Class) -> Option<&'a Face> {
        self.faces.highest(
            at.centre(),
            0.5 - self.ground.rules.crack,
            class,
            self.ground.heights(at),
        )
    }

    /// Finds the treads, and the base if anything can be in the band.
    #[inline(always)]
    fn find_treads<S: Simd>(&mut self, simd: S) {
        let (Sizes { climb, slope, half_side, .. }, beside) = (self.sizes, self.beside);
        let spread = beside.gradient.abs().element_sum() * half_side;
        self.tread_reach = climb.max(1.5 * slope + 2.0 * spread);
        let mut needs_base = !self.others.is_empty();
        for Floors { faces, in_cell, treads, gaps, .. } in &mut self.floors {
            let (planes, [bottom, top]) = (faces.planes(simd), faces.heights(simd));
            let bend = (planes.along_x - beside.gradient.x).abs()
                + (planes.along_z - beside.gradient.y).abs();
            let least = (planes.height - bend * half_side).greater(bottom - spread) - beside.height;
            let most = (planes.height + bend * half_side).lesser(top + spread) - beside.height;
            let (apart, is_in_cell) = (least.greater(-most), Mask::from_bitmask(simd, *in_cell));
            *treads = (is_in_cell & apart.simd_le(self.tread_reach)).to_bitmask();
            *gaps = [least.to_array(), most.to_array()];
            needs_base |= (is_in_cell & most.simd_gt(self.tread_reach)).any_true();
        }
        self.base = beside;
        if needs_base {
            self.find_base(simd);
        }
    }

    /// Takes the floor that is nearest to the ground beside the cell for the base.
    #[inline(always)]
    fn find_base<S: Simd>(&mut self, simd: S) {
        let mut nearest = Best::NONE;
        for Floors { faces, in_cell, gaps: [least, most], .. } in &self.floors {
            let (least, most) =
                (Floats::load_array_ref(simd, least), Floats::load_array_ref(simd, most));
            let distance = least.greater(-most).greater(0.0) + most.abs() * (1.0 / 64.0);
            nearest.offer(
                faces,
                Mask::from_bitmask(simd, *in_cell) & distance.simd_lt(self.sizes.climb),
                -distance,
            );
        }
        if let Some(base) = nearest.number {
            self.base = CellPlane::new(self.faces[base].plane(), self.centre);
        }
    }

    /// Finds what lies in the band.
    #[inline(never)]
    pub(super) fn search_band(&mut self) {
        self.found.clear();
        dispatch!(self.level, simd => {
            self.find_treads(simd);
            self.find_obstacles(simd);
        });
    }

    /// Finds all that stops an agent in the cell.
    pub(super) fn search(&mut self, cracks: Cracks) {
        self.search_band();
        let has_open_edges =
            |Floors { open_edges: [ab, bc, ca], treads, .. }: &Floors| (ab | bc | ca) & treads != 0;
        if self.floors.iter().any(has_open_edges) && !self.is_walled() {
            dispatch!(self.level, simd => self.find_ledges(simd, cracks));
        }
    }

    /// Before a wall that runs right through the cell, a gap is too narrow to fall into.
    fn is_walled(&self) -> bool {
        !self.found.is_empty() && self.ground.rules.keeps_off_border_cells() && {
            let [west, north, east, south] = self.extremes().extents();
            west + east > 0.9 || north + south > 0.9
        }
    }

    /// Something must have been found.
    #[inline]
    pub(super) fn extremes(&self) -> Extremes {
        dispatch!(self.level, simd => Extremes::of(simd, &self.found))
    }

    /// Whether the middle of the cell has anything to stand on.
    pub(super) fn has_ground(&self) -> bool {
        let is_underfoot = |Floors { faces, treads, .. }: &Floors| {
            dispatch!(self.level, simd => faces.overlap(simd, 0.25).is_some.to_bitmask()) & treads
                != 0
        };
        let is_bevel = |face: &Face| {
            face.holds(self.centre)
                && self.is_step(face, self.centre.extend(face.plane().height(self.centre)))
        };
        self.floors.iter().any(is_underfoot) || self.steep_faces().any(is_bevel)
    }

    pub(super) fn steep_faces(&self) -> impl Iterator<Item = &'a Face> {
        let all = self.faces;
        self.others.iter().flat_map(move |Others { faces, steep, .. }| {
            lanes_in(*steep).map(move |lane| &all[faces.numbers[lane]])
        })
    }
}
