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
//! This file gathers the cell's faces; [`band`](super::band) and [`ledges`](super::ledges) search them.

use alloc::vec::Vec;

use glam::{DVec2, IVec2};

use super::ledges::Cracks;
use crate::exact::convex::{Arena, Plane, extremes, greater, lesser};
use crate::exact::face::{Face, Kind, Overlap};
use crate::exact::faces::Faces;
use crate::exact::ground::{Foothold, Ground};

/// What is looked at in a cell.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Everything,
    /// The voxels show that nothing stands on the ground.
    OnlyGround,
}

/// A walkable face in the cell.
#[derive(Clone, Copy)]
pub(super) struct Floor<'a> {
    pub(super) face: &'a Face,
    /// Bounds on its height above the ground beside the cell.
    pub(super) gaps: [f64; 2],
    /// It covers the cell, so none of its edges is there.
    pub(super) is_whole: bool,
}

/// Finds the highest of the faces in a span's cell that can be its ground.
struct Top<'a> {
    centre: DVec2,
    storey: [f64; 2],
    face: Option<&'a Face>,
    /// The height and the key of that face.
    rank: (f64, u32),
}

impl<'a> Top<'a> {
    #[inline]
    fn new(ground: Ground, at: Foothold) -> Self {
        let storey = ground.heights(at);
        Self { centre: at.centre(), storey, face: None, rank: (storey[0], u32::MAX) }
    }

    #[inline]
    fn offer(&mut self, face: &'a Face) {
        // A face that has only a corner of the cell must not count with its height elsewhere.
        let rank = (lesser(face.plane().height(self.centre), face.heights()[1]), face.key);
        if rank > self.rank && rank.0 - face.plane().spread(0.5) <= self.storey[1] {
            (self.face, self.rank) = (Some(face), rank);
        }
    }
}

pub(super) struct Probe<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) faces: &'a Faces,
    pub(super) centre: DVec2,
    /// A little more than the cell's, for what lies on its very sides.
    pub(super) half_side: f64,
    pub(super) floors: Vec<Floor<'a>>,
    /// The walkable faces that may lie within a crack's width of it.
    pub(super) floors_nearby: Vec<&'a Face>,
    /// The faces in the cell that are not walkable.
    pub(super) others: Vec<&'a Face>,
    /// The ground that the agent comes from.
    pub(super) beside: Plane,
    /// A floor that is no further than this above or below `beside` is a *tread*, which the agent may be
    /// able to step onto. It is the climb, unless slopes can bend by more than that within a cell.
    pub(super) tread_reach: f64,
    /// The ground in the cell from which the band is measured.
    pub(super) base: Plane,
    /// The corners of all that has been found in the way.
    pub(super) found: Vec<DVec2>,
    pub(super) arena: Arena,
}

impl<'a> Probe<'a> {
    pub(super) fn new(ground: Ground<'a>, faces: &'a Faces) -> Self {
        Self {
            ground,
            faces,
            centre: DVec2::ZERO,
            half_side: 0.5 + 4.0 * ground.rules.crack,
            floors: Vec::new(),
            floors_nearby: Vec::new(),
            others: Vec::new(),
            beside: Plane::default(),
            tread_reach: 0.0,
            base: Plane::default(),
            found: Vec::new(),
            arena: Arena::default(),
        }
    }

    /// Starts on a cell of the grid, for an agent that comes from the ground `beside` it.
    pub(super) fn enter(&mut self, cell: IVec2, beside: Plane) {
        let height = beside.height(cell.as_dvec2() + 0.5);
        self.gather(cell, [height; 2], Scope::Everything);
        self.come_from(beside);
    }

    /// Starts on a span's own cell.
    pub(super) fn enter_span(&mut self, at: Foothold, scope: Scope) {
        let (floor, rules) = (self.ground.floor(at), self.ground.rules);
        self.gather(at.cell(), [floor - self.ground.space.cell_height, floor], scope);
        let mut top = Top::new(self.ground, at);
        self.floors.iter().for_each(|floor| top.offer(floor.face));
        let plane = top.face.map_or_else(|| self.foot_of_slope(at), Face::plane);
        // A wall on the very side of the cell can hold its span's floor far above the ground.
        if floor - plane.height(self.centre) > rules.climb {
            self.gather(at.cell(), [plane.height(self.centre); 2], Scope::Everything);
        }
        self.come_from(plane);
    }

    /// The highest walkable face in a span's cell.
    pub(super) fn face_of(&self, at: Foothold) -> Option<&'a Face> {
        self.top_in_cell(at, Kind::Walkable)
    }

    /// Where a span has no walkable face: the ground at the foot of its steep one, or else its floor.
    #[cold]
    pub(super) fn foot_of_slope(&self, at: Foothold) -> Plane {
        let foot = self.top_in_cell(at, Kind::Steep).and_then(|steep| {
            let downhill = -steep.plane().gradient.normalize_or_zero();
            let points = (1..=3).map(|cells| at.centre() + downhill * f64::from(cells));
            { points }.find_map(|point| self.walkable_height(point, self.ground.heights(at)))
        });
        Plane::level(foot.unwrap_or(self.ground.floor(at)))
    }

    pub(super) fn walkable_height(&self, at: DVec2, range: [f64; 2]) -> Option<f64> {
        self.faces.highest_at(at, range, |kind| kind == Kind::Walkable)
    }

    fn top_in_cell(&self, at: Foothold, kind: Kind) -> Option<&'a Face> {
        let (half_side, mut top) = (0.5 - self.ground.rules.crack, Top::new(self.ground, at));
        self.faces.for_each_facing_up(at.cell(), top.storey, |face| {
            if face.kind == kind && face.overlap(at.centre(), half_side).is_some {
                top.offer(face);
            }
        });
        top.face
    }

    /// Lists the faces that can matter to an agent whose feet are between two heights.
    #[inline]
    fn gather(&mut self, cell: IVec2, [low, high]: [f64; 2], scope: Scope) {
        let rules = self.ground.rules;
        self.centre = cell.as_dvec2() + 0.5;
        self.floors.clear();
        self.floors_nearby.clear();
        self.others.clear();
        let reach = rules.climb + 2.0 * rules.slope.min(2.0);
        let (lowest_wall, top) = match scope {
            Scope::OnlyGround => (f64::MAX, high + rules.climb),
            Scope::Everything => (
                low + rules.climb - 1.5 * rules.slope.min(2.0),
                high + rules.climb + rules.slope.min(2.0) + rules.height,
            ),
        };
        // A ledge is tested a little way beyond itself.
        let (centre, half_side) = (self.centre, self.half_side + 2.0 * rules.crack);
        self.faces.for_each_in_cell(cell, [low - reach, top], lowest_wall, |face| {
            if face.kind != Kind::Walkable {
                if face.may_overlap(centre, half_side) {
                    self.others.push(face);
                }
            } else if let Overlap { is_some: true, is_whole } = face.overlap(centre, half_side) {
                self.floors.push(Floor { face, gaps: [0.0; 2], is_whole });
            } else {
                self.floors_nearby.push(face);
            }
        });
    }

    #[inline]
    fn come_from(&mut self, beside: Plane) {
        let (rules, centre) = (self.ground.rules, self.centre);
        let (height, spread) = (beside.height(centre), beside.spread(self.half_side));
        self.tread_reach = rules.climb.max(1.5 * rules.slope.min(2.0) + 2.0 * spread);
        let mut nearest = ((rules.climb, 0), beside);
        for Floor { face, gaps, .. } in &mut self.floors {
            let (plane, [bottom, top]) = (face.plane(), face.heights());
            let gap = plane.height(centre) - height;
            let bend = (plane.gradient - beside.gradient).abs().element_sum() * self.half_side;
            *gaps = [
                greater(gap - bend, bottom - height - spread),
                lesser(gap + bend, top - height + spread),
            ];
            let rank = (greater(greater(gaps[0], -gaps[1]), 0.0) + gaps[1].abs() / 64.0, face.key);
            if rank < nearest.0 {
                nearest = (rank, plane);
            }
        }
        (self.beside, self.base) = (beside, nearest.1);
        self.found.clear();
    }

    /// Finds all that stops an agent in the cell.
    pub(super) fn search(&mut self, cracks: Cracks) {
        self.find_obstacles();
        // Before a wall that runs right through the cell, a gap is too narrow to fall into.
        let is_walled = !self.found.is_empty() && {
            let [min, max] = self.found_bounds();
            (max - min).max_element() > 0.9
        };
        if !(is_walled && self.ground.rules.keeps_off_border_cells()) {
            self.find_ledges(cracks);
        }
    }

    #[inline]
    pub(super) fn is_tread(&self, floor: &Floor) -> bool {
        floor.gaps[0] <= self.tread_reach && floor.gaps[1] >= -self.tread_reach
    }

    /// The lowest and the highest corner of what is looked at.
    #[inline]
    pub(super) fn square(&self) -> [DVec2; 2] {
        [self.centre - self.half_side, self.centre + self.half_side]
    }

    /// The box round what has been found. It is inside out if that is nothing.
    #[inline]
    pub(super) fn found_bounds(&self) -> [DVec2; 2] {
        let [west, east] = extremes(self.found.iter().map(|point| point.x));
        let [south, north] = extremes(self.found.iter().map(|point| point.y));
        [DVec2::new(west, south), DVec2::new(east, north)]
    }
}
