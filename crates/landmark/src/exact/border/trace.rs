//! Sides in, the points of the level's true border beside each out.
//!
//! A ring of sides passes a chain of border cells. Of what is in the way in each, the border takes the part
//! of the convex hull that faces the ring:
//!
//! ```text
//!   |  ##/|    |      # in the way
//!   |  #/ |    |      / the border
//!   |  /  |    |
//!   border  clear
//! ```

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, IVec2, Vec2};

use super::findings::Findings;
use super::ledges::Cracks;
use super::points::Point;
use super::probe::Probe;
use super::sides::{Bend, Side};
use crate::exact::convex::Plane;
use crate::exact::face::Face;
use crate::exact::faces::Faces;
use crate::exact::ground::Ground;
use crate::lattice::turn;

/// The points beside some sides.
#[derive(Default)]
pub(super) struct Trace {
    points: Vec<DVec2>,
    /// Where each side's points start, and then where the last one's end.
    starts: Vec<u32>,
}

impl Trace {
    #[inline]
    pub(super) fn beside(&self, side: usize) -> &[DVec2] {
        &self.points[self.starts[side] as usize..self.starts[side + 1] as usize]
    }
}

pub(super) struct Tracer<'a> {
    ground: Ground<'a>,
    probe: Probe<'a>,
    findings: &'a Findings,
    /// The last face that the ring was on.
    underfoot: Option<&'a Face>,
    /// The cell whose points the probe holds, and the ground from which they were seen.
    probed: Option<(IVec2, Plane)>,
    hull: Vec<Point>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(ground: Ground<'a>, faces: &'a Faces, findings: &'a Findings) -> Self {
        let probe = Probe::new(ground, faces);
        Self { ground, probe, findings, underfoot: None, probed: None, hull: Vec::new() }
    }

    /// The result does not depend on what was traced before.
    pub(super) fn trace(&mut self, sides: &[Side]) -> Trace {
        let mut points = Vec::with_capacity(3 * sides.len());
        let mut starts = Vec::with_capacity(sides.len() + 1);
        (self.underfoot, self.probed) = (None, None);
        for &side in sides {
            starts.push(points.len() as u32);
            self.add_side(side, &mut points);
        }
        starts.push(points.len() as u32);
        Trace { points, starts }
    }

    #[inline]
    fn add_side(&mut self, side: Side, points: &mut Vec<DVec2>) {
        let (cell, [before, after]) = (side.at.cell() + side.outwards(), side.bends);
        if before == Bend::Back {
            points.push(side.start().as_dvec2());
        }
        if side.bends == [Bend::Straight; 2] && !self.ground.window.contains(cell) {
            return points.push((side.start() + side.heading()).as_dvec2());
        }
        // Round one border cell, the side before has added the first quarter. Round one span, the
        // ring passes the cell at its corner too.
        self.look_into(cell, side, true);
        self.add_front(cell, side, usize::from(before == Bend::Right)..2, points);
        if after == Bend::Left {
            self.look_into(cell + side.heading(), side, false);
            self.add_front(cell + side.heading(), side, 0..1, points);
        }
    }

    /// Finds what is in the way in a cell. If the voxels say that it `is_blocked` and the triangles
    /// do not say why, all of it is.
    fn look_into(&mut self, cell: IVec2, from: Side, is_blocked: bool) {
        let is_in_window = self.ground.window.contains(cell);
        if is_in_window {
            let [low, high] = self.tops_of_ground(from);
            if let Some(known) = self.findings.get(cell, from.at.cell(), low as f32..high as f32) {
                self.probed = None;
                self.probe.found.clear();
                return self.probe.found.extend_from_slice(known);
            }
            let beside = self.plane_of(from);
            if self.probed.replace((cell, beside)) != Some((cell, beside)) {
                self.probe.enter(cell, beside);
                self.probe.search(Cracks::Narrow);
            }
        }
        if is_in_window && is_blocked && self.probe.found.is_empty() {
            self.probe.find_top_of_flank();
            self.probed = None;
        }
        if !is_in_window || (is_blocked && self.probe.found.is_empty()) {
            let corners = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
            self.probe.found.clear();
            self.probe.found.extend(corners.iter().map(|&corner| Point::at(Vec2::from(corner))));
            self.probed = None;
        }
    }

    /// The least and the greatest that the highest point of the ground in a side's own cell can be.
    #[inline]
    fn tops_of_ground(&self, side: Side) -> [f64; 2] {
        let cell_height = self.ground.space.cell_height;
        let floor = f64::from(side.floor) * cell_height;
        [floor - cell_height - 0.01, floor + cell_height / 32.0]
    }

    fn plane_of(&mut self, side @ Side { at, .. }: Side) -> Plane {
        let [low, high] = self.tops_of_ground(side);
        let is_still_underfoot = |face: &&Face| {
            (low..high).contains(&(face.plane().height(at.centre()) + face.plane().spread(0.5)))
                && face.holds(at.centre())
        };
        self.underfoot =
            self.underfoot.filter(is_still_underfoot).or_else(|| self.probe.face_of(at));
        self.underfoot.map_or_else(|| self.probe.foot_of_slope(at), Face::plane)
    }

    /// Adds some of the two `quarters` of the hull in a cell that face a side.
    #[inline]
    fn add_front(
        &mut self,
        cell: IVec2,
        side: Side,
        quarters: Range<usize>,
        points: &mut Vec<DVec2>,
    ) {
        if self.probe.found.is_empty() {
            return;
        }
        let (found, behind) = (&self.probe.found, turn(side.direction.into()));
        let extremes = self.probe.extremes();
        self.hull.clear();
        quarters.for_each(|quarter| extremes.add_quarter(found, behind + quarter, &mut self.hull));
        let centre = cell.as_dvec2() + 0.5;
        points.extend(self.hull.iter().map(|&corner| centre + corner.offset()));
    }
}
