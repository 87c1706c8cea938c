//! A probed cell in, its ledges out: the parts of the treads' edges that no ground carries on from.
//!
//! Each edge is moved a hair outwards, and whatever ground then covers it is taken off its ends. So the
//! level's triangles need not share vertices, and may overlap. Ground across a narrow crack counts too,
//! which makes one floor of planks, slabs or a grate.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use glam::{DVec3, Vec2, Vec3};

use super::gather::{Floors, Others};
use super::intervals::Intervals;
use super::points::Point;
use super::probe::{Probe, Sizes};
use crate::exact::face::Face;
use crate::exact::faces::{FaceLanes, Planes};
use crate::exact::interval::Interval;
use crate::exact::space::CRACK_WIDTH;
use crate::lanes::{Floats, Points, lanes_in};
use crate::simd::Extremum;

/// The widest gap between two pieces of ground that is no ledge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cracks {
    /// [`CRACK_WIDTH`].
    Narrow,
    /// A cell, as in open ground, where the voxels bridge that much too.
    Wide,
}

/// The part of a tread's edge that is in the cell. Places along it count cells from its start.
#[derive(Clone, Copy)]
struct Edge {
    /// The number of the tread, and its lowest point.
    face: u32,
    bottom: f32,
    start: Vec3,
    /// Its length in the plan is 1.
    direction: Vec3,
    outwards: Vec2,
    length: f32,
}

impl Edge {
    #[inline]
    fn at(&self, place: f64) -> Vec3 {
        self.start + self.direction * place as f32
    }
}

impl Probe<'_> {
    #[inline(always)]
    pub(super) fn find_ledges<S: Simd>(&mut self, simd: S, cracks: Cracks) {
        let mut covers = core::mem::take(&mut self.covers);
        for index in 0..self.floors.len() {
            let Floors { open_edges: [ab, bc, ca], treads, .. } = self.floors[index];
            let mut left = ab & treads | (bc & treads) << 8 | (ca & treads) << 16;
            while left != 0 {
                let number = left.trailing_zeros() as usize;
                left &= left - 1;
                let face = self.floors[index].faces.numbers[number % 8];
                if let Some(edge) = self.edge_in_cell(face, number / 8) {
                    self.add_if_ledge(simd, &edge, cracks, &mut covers);
                }
            }
        }
        self.covers = covers;
    }

    /// The edge from a corner of a face, as far as it is in the cell and within a tread's reach.
    #[inline(always)]
    fn edge_in_cell(&self, number: u32, corner: usize) -> Option<Edge> {
        let (face, centre) = (&self.faces[number], self.centre.extend(0.0));
        let (from, to) = (face.corner(corner % 3) - centre, face.corner((corner + 1) % 3) - centre);
        let (half_side, reach) = (f64::from(self.sizes.half_side), f64::from(self.tread_reach));
        let gap = |at: DVec3| f64::from(self.beside.gap(at.as_vec3()));
        let part = Interval::WHOLE
            .between([from.x, to.x], [-half_side, half_side])
            .between([from.y, to.y], [-half_side, half_side])
            .between([gap(from), gap(to)], [-reach, reach]);
        let ([start, end], length) = (part.ends(), (to - from).truncate().length());
        let direction = ((to - from) / length).as_vec3();
        (!part.is_empty()).then(|| Edge {
            face: number,
            bottom: face.heights()[0] as f32,
            start: (from + (to - from) * start).as_vec3(),
            direction,
            outwards: -direction.truncate().perp(),
            length: ((end - start) * length) as f32,
        })
    }

    /// `covers` is only memory to work in.
    #[inline(always)]
    fn add_if_ledge<S: Simd>(
        &mut self,
        simd: S,
        edge: &Edge,
        cracks: Cracks,
        covers: &mut Vec<Interval>,
    ) {
        covers.clear();
        for Floors { faces, in_cell, .. } in &self.floors {
            let (covered, lanes) = self.covered(simd, edge, [0.0, edge.length], faces);
            add_covers(covered, lanes & in_cell, covers);
        }
        let mut part = Interval::new(0.0, edge.length.into()).trimmed_by_all(covers);
        if !part.is_empty() {
            part = self.beside_no_crack(simd, edge, part, covers);
        }
        if part.is_empty() {
            return;
        }
        let mut shift = Vec2::ZERO;
        if let Some(face) = self.steep_face_beyond(simd, edge, part, covers) {
            let middle = edge.at(part.middle()).as_dvec3() + self.centre.extend(0.0);
            if self.is_step(face, middle) {
                part = part.trimmed_by_all(covers);
            } else if let Some(way) = self.across_skirting(face, middle) {
                shift = way.as_vec2();
            }
        }
        if !part.is_empty() && (cracks == Cracks::Narrow || !self.is_wide_crack(edge, part)) {
            for place in part.ends() {
                self.found.push(Point::at(edge.at(place).truncate() + shift));
            }
        }
    }

    /// Of the steep faces that lie beyond a part of an edge, one that rises from it if any does. What they
    /// cover is added to `covers`.
    #[inline(always)]
    fn steep_face_beyond<S: Simd>(
        &self,
        simd: S,
        edge: &Edge,
        part: Interval,
        covers: &mut Vec<Interval>,
    ) -> Option<&Face> {
        let rank =
            |face: &Face| (face.plane().gradient.dot(edge.outwards.as_dvec2()) > 0.0, face.key());
        let mut best = None;
        for Others { faces, steep, .. } in self.others.iter().filter(|others| others.steep != 0) {
            let (covered, lanes) = self.covered(simd, edge, part.ends_as_f32(), faces);
            add_covers(covered, lanes & steep, covers);
            for face in lanes_in(lanes & steep).map(|lane| &self.faces[faces.numbers[lane]]) {
                best = best.filter(|&best| rank(best) >= rank(face)).or(Some(face));
            }
        }
        best
    }

    /// What is left of a part of an edge when all that has more ground across a crack is taken off its ends.
    /// It leaves `covers` as they are.
    #[inline(always)]
    fn beside_no_crack<S: Simd>(
        &self,
        simd: S,
        edge: &Edge,
        part: Interval,
        covers: &mut Vec<Interval>,
    ) -> Interval {
        let (Sizes { climb, crack, .. }, width) = (self.sizes, CRACK_WIDTH as f32);
        let (ends, first) = (part.ends_as_f32(), covers.len());
        let lowest = edge.start.z.min(edge.at(edge.length.into()).z) - climb;
        for Floors { faces, .. } in &self.floors {
            let [a, b, c] = faces.corners(simd);
            let corners @ [[_, a], [_, b], [_, c]] =
                [along_and_out(edge, a), along_and_out(edge, b), along_and_out(edge, c)];
            let is_near = a.greater(b).greater(c).simd_ge(2.0 * crack)
                & a.lesser(b).lesser(c).simd_le(width)
                & faces.heights(simd)[1].simd_ge(lowest);
            let lanes = is_near.to_bitmask() & faces.other_than(simd, edge.face);
            if lanes == 0 {
                continue;
            }
            let across = [Floats::splat(simd, 2.0 * crack), Floats::splat(simd, width)];
            let facing = Intervals::of_triangles(simd, corners, across).and(ends);
            let is_all = facing.start.simd_eq(ends[0]) & facing.end.simd_eq(ends[1]);
            let does_more_than_touch = is_all | facing.grown(-crack).are_some();
            // Cracks that cross this one do not interrupt the ground beyond it.
            let covered = self.within_climb(simd, edge, facing.grown(width), faces.planes(simd));
            add_covers(
                covered,
                lanes & (does_more_than_touch & covered.are_some()).to_bitmask(),
                covers,
            );
        }
        let left = part.trimmed_by_all(&covers[first..]);
        covers.truncate(first);
        if left.is_empty() { left } else { left.grown(CRACK_WIDTH).and(part) }
    }

    /// Where faces lie beyond a part of an edge, and no more than the climb below it, with a bit for each that does.
    #[inline(always)]
    fn covered<S: Simd>(
        &self,
        simd: S,
        edge: &Edge,
        part: [f32; 2],
        faces: &FaceLanes,
    ) -> (Intervals<S>, u64) {
        let Sizes { climb, crack, .. } = self.sizes;
        let (beyond, [a, b, c]) =
            (edge.start.truncate() + edge.outwards * (2.0 * crack), faces.corners(simd));
        let mut parts = Intervals::splat(simd, part);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let along = to.minus(from);
            let slack = (along.x.abs() + along.z.abs()) * (crack / 2.0);
            let outside = (from.z - beyond.y) * along.x - (from.x - beyond.x) * along.z - slack;
            parts = parts.where_not_positive(
                simd,
                outside,
                along.z * edge.direction.x - along.x * edge.direction.y,
            );
        }
        let parts = self.within_climb(simd, edge, parts, faces.planes(simd));
        let is_high_enough = faces.heights(simd)[1].simd_ge(edge.bottom - climb);
        (
            parts,
            (parts.are_some() & is_high_enough).to_bitmask() & faces.other_than(simd, edge.face),
        )
    }

    /// Where along parts of an edge some planes are neither a drop nor far overhead.
    #[inline(always)]
    fn within_climb<S: Simd>(
        &self,
        simd: S,
        edge: &Edge,
        parts: Intervals<S>,
        planes: Planes<S>,
    ) -> Intervals<S> {
        let (climb, beside, direction) = (self.sizes.climb, self.beside, edge.direction.truncate());
        let (height, rate) =
            (planes.height + planes.rise(edge.start.truncate()), planes.rise(direction));
        let highest = edge.start.z - beside.gap(edge.start) + self.tread_reach + climb;
        parts
            .where_not_positive(simd, -height + (edge.start.z - climb), -rate + edge.direction.z)
            .where_not_positive(simd, height - highest, rate - beside.gradient.dot(direction))
    }

    /// Whether the ground goes on a cell beyond a ledge. It must be nearly level with that, or a slope
    /// could pass for ground within the climb.
    fn is_wide_crack(&self, edge: &Edge, part: Interval) -> bool {
        let (middle, climb) = (edge.at(part.middle()).as_dvec3(), self.ground.rules.climb);
        let beyond = self.centre + middle.truncate() + edge.outwards.as_dvec2();
        self.walkable_height(beyond, [middle.z - climb / 2.0, middle.z + climb]).is_some()
    }
}

/// The places of points along an edge, and their distances outwards from it.
#[inline(always)]
fn along_and_out<S: Simd>(edge: &Edge, points: Points<S>) -> [Floats<S>; 2] {
    let (x, z) = (points.x - edge.start.x, points.z - edge.start.y);
    [x * edge.direction.x + z * edge.direction.y, x * edge.outwards.x + z * edge.outwards.y]
}

#[inline(always)]
fn add_covers<S: Simd>(covered: Intervals<S>, lanes: u64, covers: &mut Vec<Interval>) {
    let [starts, ends] = covered.to_arrays();
    for lane in lanes_in(lanes) {
        covers.push(Interval::new(starts[lane].into(), ends[lane].into()));
    }
}
