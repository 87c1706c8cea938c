//! Clear spans in, the rings of the level's true border out.
//!
//! A walk round the clear spans passes a chain of border cells. Of what is in the way in each, the ring
//! takes the side of the convex hull that faces the walk:
//!
//! ```text
//!   |  ##/|    |      # in the way
//!   |  #/ |    |      / the ring
//!   |  /  |    |
//!   border  clear
//! ```

use alloc::vec::Vec;

use glam::{DVec2, IVec2};

use super::findings::Findings;
use super::ledges::Cracks;
use super::probe::Probe;
use crate::compact::NONE;
use crate::exact::convex::{Plane, distance_to_segment};
use crate::exact::face::Face;
use crate::exact::faces::Faces;
use crate::exact::ground::{Foothold, Ground, step};
use crate::lattice::{turn, turn_back};

/// The longest piece of a wall that is found in two cells running, unless it only grazes their side.
const OVERLAP: f64 = 0.25;

/// A side of a span that has no link.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::exact) struct Side {
    pub(super) at: Foothold,
    direction: usize,
}

/// How a ring goes on from one side to the next.
#[derive(Clone, Copy, PartialEq)]
enum Bend {
    /// Round the same span.
    Left,
    Straight,
    /// Round the same border cell.
    Right,
    /// Round the end of a slit between clear spans.
    Back,
}

impl Side {
    /// The way that the ring runs along it.
    fn heading(self) -> usize {
        turn_back(self.direction)
    }

    fn border_cell(self) -> IVec2 {
        self.at.cell() + step(self.direction)
    }

    /// The corner of the cell at which it starts.
    pub(super) fn start(self) -> IVec2 {
        self.at.cell() + (IVec2::ONE + step(self.direction) - step(self.heading())) / 2
    }

    #[inline]
    fn next(self, ground: Ground) -> (Self, Bend) {
        let (mut next, mut steps) = (Self { direction: self.heading(), ..self }, 0);
        while let Some(at) = ground.neighbour(next.at, next.direction) {
            (next, steps) = (Self { at, direction: turn(next.direction) }, steps + 1);
        }
        (next, *[Bend::Left, Bend::Straight, Bend::Right].get(steps).unwrap_or(&Bend::Back))
    }
}

/// One side of each ring round the spans that are `wanted`.
pub(in crate::exact) fn first_sides(ground: Ground, is_wanted: impl Fn(u32) -> bool) -> Vec<Side> {
    let (links, mut firsts) = (&ground.field.spans.links, Vec::new());
    let mut walked = alloc::vec![0_u8; links.len()];
    for span in (1..links.len()).filter(|&span| links[span].contains(&NONE)) {
        for (direction, next) in links[span].into_iter().enumerate() {
            if next != NONE || walked[span] >> direction & 1 == 1 || !is_wanted(span as u32) {
                continue;
            }
            let mut side = Side { at: ground.foothold(span), direction };
            firsts.push(side);
            while walked[side.at.span as usize] >> side.direction & 1 == 0 {
                walked[side.at.span as usize] |= 1 << side.direction;
                side = side.next(ground).0;
            }
        }
    }
    firsts
}

pub(super) struct Tracer<'a> {
    ground: Ground<'a>,
    probe: Probe<'a>,
    findings: &'a Findings,
    /// The last face that the walk was on, and the last cell and plane that were probed.
    underfoot: Option<&'a Face>,
    probed: Option<(IVec2, Plane)>,
    pub(super) points: Vec<DVec2>,
    /// The middle of the clear cell from which the walk looks.
    eye: DVec2,
    /// For each point, from where it was last seen.
    eyes: Vec<DVec2>,
    widest_hollow_squared: f64,
    /// Each side of the ring, with the number of points before its own.
    pub(super) sides: Vec<(Side, usize)>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(ground: Ground<'a>, faces: &'a Faces, findings: &'a Findings) -> Self {
        let probe = Probe::new(ground, faces);
        // A disc reaches into a gap by the square of its width over eight times the radius.
        let widest_hollow_squared = 8.0 * ground.rules.radius * 2.0 * ground.rules.trace_error;
        Self {
            ground,
            probe,
            findings,
            underfoot: None,
            probed: None,
            points: Vec::new(),
            eye: DVec2::ZERO,
            eyes: Vec::new(),
            widest_hollow_squared,
            sides: Vec::new(),
        }
    }

    pub(super) fn trace(&mut self, first: Side) {
        self.points.clear();
        self.eyes.clear();
        self.sides.clear();
        self.underfoot = None;
        // Each turn adds the points after a bend, so the walk starts with the second side.
        let (start, mut bend) = first.next(self.ground);
        let mut side = start;
        loop {
            self.sides.push((side, self.points.len()));
            self.eye = side.at.centre();
            let [behind, facing, ahead] = [side.heading() ^ 2, side.direction ^ 2, side.heading()]
                .map(|way| step(way).as_dvec2());
            if bend == Bend::Back {
                self.add_point(side.start().as_dvec2());
            }
            self.look_into(side.border_cell(), side.at, true);
            if bend != Bend::Right {
                self.add_front(behind, facing);
            }
            self.add_front(facing, ahead);
            let (next, next_bend) = side.next(self.ground);
            if next_bend == Bend::Left {
                self.look_into(side.border_cell() + step(side.heading()), side.at, false);
                self.add_front(behind, facing);
            }
            (side, bend) = (next, next_bend);
            if side == start {
                return;
            }
        }
    }

    /// Finds what is in the way in a cell. If the voxels say that it `is_blocked` and the triangles
    /// do not say why, all of it is.
    fn look_into(&mut self, cell: IVec2, from: Foothold, is_blocked: bool) {
        let is_on_grid = self.ground.has_cell(cell);
        if is_on_grid {
            let beside = self.plane_of(from);
            if self.probed.replace((cell, beside)) != Some((cell, beside)) {
                if let Some(known) = self.findings.get(self.ground, cell, beside) {
                    self.probe.found.clear();
                    return self.probe.found.extend_from_slice(known);
                }
                self.probe.enter(cell, beside);
                self.probe.search(Cracks::Narrow);
            }
        }
        if is_on_grid && is_blocked && self.probe.found.is_empty() {
            self.probe.find_top_of_flank();
            self.probed = None;
        }
        if !is_on_grid || (is_blocked && self.probe.found.is_empty()) {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            self.probe.found.clear();
            self.probe.found.extend(corners.map(|corner| (cell + corner).as_dvec2()));
            self.probed = None;
        }
    }

    fn plane_of(&mut self, at: Foothold) -> Plane {
        let is_still_underfoot = |face: &&Face| {
            let top = face.plane().height(at.centre()) + face.plane().spread(0.5);
            let rounding = self.ground.floor(at) - top;
            (-0.01..self.ground.space.cell_height + 0.01).contains(&rounding)
                && face.overlap(at.centre(), 0.0).is_some
        };
        self.underfoot =
            self.underfoot.filter(is_still_underfoot).or_else(|| self.probe.face_of(at));
        self.underfoot.map_or_else(|| self.probe.foot_of_slope(at), Face::plane)
    }

    /// Adds the quarter of the hull from its farthest point in one direction to that in the next.
    fn add_front(&mut self, first: DVec2, second: DVec2) {
        // Of points that are equally far, it is the one nearer to the other direction.
        let from = farthest(&self.probe.found, first + second * 1e-6);
        let to = farthest(&self.probe.found, second + first * 1e-6);
        let Some((from, to)) = from.zip(to) else { return };
        self.add_point(from);
        self.add_hull_between(from, to);
    }

    /// Quickhull. It adds `to`, but not `from`.
    fn add_hull_between(&mut self, from: DVec2, to: DVec2) {
        const FLAT: f64 = 1e-3;
        if from == to || self.probe.found.len() <= 2 {
            return self.add_point(to);
        }
        let outwards = (to - from).perp();
        let is_outside = |point: &DVec2| {
            let distance = (*point - from).dot(outwards);
            distance > 0.0 && distance * distance > FLAT * FLAT * outwards.length_squared()
        };
        match farthest(&self.probe.found, outwards).filter(is_outside) {
            Some(corner) => {
                self.add_hull_between(from, corner);
                self.add_hull_between(corner, to);
            }
            None => self.add_point(to),
        }
    }

    /// A hollow that is too narrow for the agent to feel is bridged at once, as in Graham's scan. The tip
    /// of a slit can look like one, but it is seen from beyond.
    fn add_point(&mut self, point: DVec2) {
        if self.points.last() == Some(&point) {
            self.eyes.pop();
            return self.eyes.push(self.eye);
        }
        // What is looked at in two cells overlaps a little, and the ring must not double back for that.
        if let [.., before, last] = self.points[..]
            && point.distance_squared(last) < OVERLAP * OVERLAP
            && distance_to_segment(point, [before, last]) < self.ground.rules.crack
        {
            self.eyes.pop();
            return self.eyes.push(self.eye);
        }
        while let ([.., before, last], [.., _, eye]) = (&self.points[..], &self.eyes[..]) {
            let chord = point - *before;
            let behind = (*last - *before).perp_dot(chord);
            let is_between = (*last - *before).dot(*last - point) <= 0.0;
            let is_hollow = behind >= 0.0
                && (is_between || behind * behind > 0.01 * chord.length_squared())
                && chord.perp_dot(*eye - *before) > 0.0;
            if !is_hollow || chord.length_squared() > self.widest_hollow_squared {
                break;
            }
            self.points.pop();
            self.eyes.pop();
        }
        let (count, sides) = (self.points.len(), self.sides.iter_mut().rev());
        sides.take_while(|side| side.1 > count).for_each(|side| side.1 = count);
        self.points.push(point);
        self.eyes.push(self.eye);
    }
}

#[inline]
fn farthest(points: &[DVec2], direction: DVec2) -> Option<DVec2> {
    let ranked = points.iter().map(|&point| (point.dot(direction), point));
    let further = |best: (f64, DVec2), next: (f64, DVec2)| {
        let wins = next.0 > best.0 || (next.0 == best.0 && next.1.to_array() > best.1.to_array());
        if wins { next } else { best }
    };
    ranked.reduce(further).map(|(_, point)| point)
}
