//! A probed cell in, its ledges out: the parts of the treads' edges that no ground carries on from.
//!
//! Each edge is moved a hair outwards, and whatever ground then covers it is taken off its ends. So the
//! level's triangles need not share vertices, and may overlap. Ground across a narrow crack counts too,
//! which makes one floor of planks, slabs or a grate.

use glam::{DVec2, DVec3};

use super::probe::{Floor, Probe};
use crate::exact::convex::{Line, edges, extremes, lesser};
use crate::exact::face::{Face, Kind};
use crate::exact::interval::Interval;
use crate::exact::space::CRACK_WIDTH;

/// The widest gap between two pieces of ground that is no ledge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cracks {
    /// [`CRACK_WIDTH`].
    Narrow,
    /// A cell, as in open ground, where the voxels bridge that much too.
    Wide,
}

/// An edge of a tread.
#[derive(Clone, Copy)]
struct Edge<'a> {
    face: &'a Face,
    ends: [DVec3; 2],
    outwards: DVec2,
    /// The ends, moved outwards.
    beyond: [DVec3; 2],
}

impl Edge<'_> {
    #[inline]
    fn at(&self, share: f64) -> DVec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }
}

impl Probe<'_> {
    /// Whether the middle of the cell has anything to stand on.
    pub(super) fn has_ground(&self) -> bool {
        let is_bevel = |face: &&Face| {
            let point = self.centre.extend(face.plane().height(self.centre));
            face.kind == Kind::Steep
                && face.overlap(self.centre, 0.0).is_some
                && self.is_step(face, point)
        };
        let is_underfoot =
            |floor| self.is_tread(floor) && floor.face.overlap(self.centre, 0.25).is_some;
        self.floors.iter().any(is_underfoot) || self.others.iter().any(is_bevel)
    }

    pub(super) fn find_ledges(&mut self, cracks: Cracks) {
        let (reach, shift) = (self.tread_reach, 2.0 * self.ground.rules.crack);
        for index in 0..self.floors.len() {
            let floor = self.floors[index];
            if floor.is_whole || !self.is_tread(&floor) {
                continue;
            }
            for (corner, ends @ [from, to]) in edges(floor.face.corners()).enumerate() {
                // Nearly all edges are shared by two faces, and this is the quickest way to tell.
                let is_shared =
                    |any: bool, one: &Floor| any | one.face.shares_edge(floor.face, corner);
                if !self.is_crossed_by(ends) || self.floors.iter().fold(false, is_shared) {
                    continue;
                }
                let part = Interval::WHOLE.within_box(ends.map(DVec3::truncate), self.square());
                let part = part.between(ends.map(|at| self.beside.gap(at)), [-reach, reach]);
                if !part.is_empty() {
                    let outwards = Line::through(from.truncate(), to.truncate()).normal;
                    let beyond = ends.map(|at| at + (outwards * shift).extend(0.0));
                    self.add_if_ledge(
                        Edge { face: floor.face, ends, outwards, beyond },
                        part,
                        cracks,
                    );
                }
            }
        }
    }

    /// Whether the line through two points passes through the cell.
    #[inline]
    fn is_crossed_by(&self, ends: [DVec3; 2]) -> bool {
        let [from, to] = ends.map(|at| at.truncate() - self.centre);
        from.perp_dot(to).abs() <= (to - from).abs().element_sum() * self.half_side
    }

    fn add_if_ledge(&mut self, edge: Edge, part: Interval, cracks: Cracks) {
        let floors = self.floors.iter().map(|floor| floor.face);
        let mut part = self.uncovered(&edge, part, floors.clone());
        if !part.is_empty() {
            part = self.beside_no_crack(&edge, part);
        }
        if part.is_empty() {
            return;
        }
        let middle = edge.at(part.middle());
        let steep = self.others.iter().copied().filter(|face| face.kind == Kind::Steep);
        let touching = steep.filter(|face| !self.covered(&edge, part, face).is_empty());
        let mut shift = DVec2::ZERO;
        if let Some(face) = touching
            .clone()
            .max_by_key(|face| (face.plane().gradient.dot(edge.outwards) > 0.0, face.key))
        {
            if self.is_step(face, middle) {
                part = self.uncovered(&edge, part, floors.chain(touching));
            } else {
                shift = self.across_skirting(face, middle).unwrap_or(shift);
            }
        }
        if !part.is_empty() && (cracks == Cracks::Narrow || !self.is_wide_crack(&edge, part)) {
            self.found.extend(part.ends().map(|share| edge.at(share).truncate() + shift));
        }
    }

    /// What is left of a part of an edge when all that some faces cover is taken off its ends.
    #[inline]
    fn uncovered<'f>(
        &self,
        edge: &Edge,
        part: Interval,
        faces: impl Iterator<Item = &'f Face> + Clone,
    ) -> Interval {
        trimmed(part, faces.map(|face| self.covered(edge, part, face)))
    }

    /// What is left of it when all that has more ground across a crack is taken off too.
    #[inline]
    fn beside_no_crack(&self, edge: &Edge, part: Interval) -> Interval {
        let (rules, [from, to]) = (self.ground.rules, edge.ends.map(DVec3::truncate));
        let along = (to - from) / from.distance_squared(to);
        let (per_cell, lowest) =
            (along.length(), lesser(edge.ends[0].z, edge.ends[1].z) - rules.climb);
        let across_crack = |face: &Face| {
            let [a, b, c] = face.corners();
            let offsets = [a.truncate() - from, b.truncate() - from, c.truncate() - from];
            let [nearest, farthest] =
                extremes(offsets.iter().map(|offset| offset.dot(edge.outwards)));
            if (farthest < 2.0 * rules.crack)
                | (nearest > CRACK_WIDTH)
                | (face.heights()[1] < lowest)
            {
                return Interval::NONE;
            }
            let corners = offsets.map(|offset| [offset.dot(along), offset.dot(edge.outwards)]);
            let facing = Interval::of_triangle(corners, [2.0 * rules.crack, CRACK_WIDTH]).and(part);
            let only_touches = facing != part && facing.grown(-rules.crack * per_cell).is_empty();
            if only_touches {
                return Interval::NONE;
            }
            // Cracks that cross this one do not interrupt the ground beyond it.
            self.within_climb(edge, facing.grown(CRACK_WIDTH * per_cell), face)
        };
        let faces =
            self.floors.iter().map(|floor| floor.face).chain(self.floors_nearby.iter().copied());
        let left =
            trimmed(part, faces.filter(|face| !core::ptr::eq(*face, edge.face)).map(across_crack));
        if left.is_empty() { left } else { left.grown(CRACK_WIDTH * per_cell).and(part) }
    }

    /// Where a face lies beyond a part of an edge, and no more than the climb below it.
    #[inline]
    fn covered(&self, edge: &Edge, mut part: Interval, face: &Face) -> Interval {
        let rules = self.ground.rules;
        if core::ptr::eq(face, edge.face)
            || face.heights()[1] < edge.face.heights()[0] - rules.climb
        {
            return Interval::NONE;
        }
        let &[a, b, c] = face.corners();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let along = (to - from).truncate();
            let slack = along.abs().element_sum() * rules.crack / 2.0;
            let outside = |at: DVec3| (at - from).truncate().perp_dot(along) - slack;
            part = part.where_not_positive([outside(edge.beyond[0]), outside(edge.beyond[1])]);
            if part.is_empty() {
                return part;
            }
        }
        self.within_climb(edge, part, face)
    }

    /// Where along a part of an edge the plane of a face is neither a drop nor far overhead.
    #[inline]
    fn within_climb(&self, edge: &Edge, part: Interval, face: &Face) -> Interval {
        let (rules, plane) = (self.ground.rules, face.plane());
        let [from, to] = edge.ends;
        let (falls, highest) = ([plane.gap(from), plane.gap(to)], self.tread_reach + rules.climb);
        let rises = [self.beside.gap(from) - falls[0], self.beside.gap(to) - falls[1]];
        part.where_not_positive([falls[0] - rules.climb, falls[1] - rules.climb])
            .where_not_positive([rises[0] - highest, rises[1] - highest])
    }

    /// Whether the ground goes on a cell beyond a ledge. It must be nearly level with that, or a slope
    /// could pass for ground within the climb.
    fn is_wide_crack(&self, edge: &Edge, part: Interval) -> bool {
        let (middle, climb) = (edge.at(part.middle()), self.ground.rules.climb);
        let beyond = middle.truncate() + edge.outwards;
        self.walkable_height(beyond, [middle.z - climb / 2.0, middle.z + climb]).is_some()
    }

    /// Whether a steep face has walkable ground above and below `point`, no more than a climb apart,
    /// as a bevel has and a hillside has not.
    fn is_step(&self, face: &Face, point: DVec3) -> bool {
        let (climb, gradient, [bottom, top]) =
            (self.ground.rules.climb, face.plane().gradient, face.heights());
        if top - bottom > 3.0 * climb {
            return false;
        }
        let (uphill, steepness) = gradient.normalize_and_length();
        // The ground starts where the face ends, or after more such faces.
        let ground = |way: DVec2, to_its_end: f64| {
            let after = |rise: f64| point.truncate() + way * (rise.max(0.0) / steepness + 0.1);
            let (near, range) = (after(to_its_end.min(climb)), [point.z - climb, point.z + climb]);
            self.faces.highest_at(near, range, Kind::faces_up)?;
            self.walkable_height(near, range).or_else(|| self.walkable_height(after(climb), range))
        };
        let Some(above) = ground(uphill, top - point.z) else { return false };
        // Lower ground there is buried or lies beyond a ridge, and the whole face must be climbed.
        let above = if above < point.z - self.ground.rules.height_error { top } else { above };
        ground(-uphill, point.z - bottom).is_some_and(|below| (above - below).abs() <= climb)
    }

    /// A narrow steep face that rises from the ground, as a skirting board has, is no drop. It is in the
    /// way only from its top edge, and this is the way there from its `foot`.
    fn across_skirting(&self, face: &Face, foot: DVec3) -> Option<DVec2> {
        let (rules, gradient, [bottom, top]) =
            (self.ground.rules, face.plane().gradient, face.heights());
        let [least, most] = self.base.gaps(face.corners());
        // Any wider, and the mesh could reach over the cell that it starts in.
        let widest = (rules.radius - 1.25).min(1.0);
        let is_narrow = top - bottom <= widest * gradient.length();
        let rise = top - face.plane().height(foot.truncate()).max(bottom);
        (least >= -rules.crack && most <= rules.climb && is_narrow)
            .then(|| gradient * (rise / gradient.length_squared()))
    }
}

/// `part` without all of its ends that some chain of `covers` reaches from there.
#[inline]
fn trimmed(mut part: Interval, covers: impl Iterator<Item = Interval> + Clone) -> Interval {
    loop {
        let before = part;
        for cover in covers.clone() {
            part = part.trimmed_by(cover);
            if part.is_empty() {
                return part;
            }
        }
        if part == before {
            return part;
        }
    }
}
