//! A ledge in, the straight lines on which its lanes could land out. Only the mesh is asked.
//!
//! A lane lands on a piece of border that faces the ledge. Where lower ground begins before the brink, or
//! passes under the ledge, it lands straight below the brink instead.

use alloc::vec::Vec;

use super::border::{Stretch, stretches_of, surface_near};
use super::frame::Frame;
use super::limits::Limits;
use super::loose_grid::touch;
use super::section::Wanted;
use super::straight::{rows_of, straight_parts};
use super::{Surroundings, bits};
use crate::bounds::Bounds;
use crate::{Poly, Vec3, plan};

/// The cosine of the greatest angle between a ledge and the border that it lands on: 60 degrees.
const LEAST_FACING: f32 = 0.5;

/// Two borders at one height each see the other. The one that looks more this way makes the link.
/// It is no direction that levels are built along.
const LEADING_DIRECTION: Vec3 = Vec3::new(0.9135, 0.0, 0.4068);

/// A straight line on the mesh, in the ledge's frame and by rising x.
pub(super) struct Landing<'a> {
    pub ends: [Vec3; 2],
    pub wanted: Wanted,
    /// What it was straightened from.
    pieces: Vec<Piece<'a>>,
}

/// A line on one polygon.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    ends: [Vec3; 2],
    poly: Poly<'a>,
    wanted: Wanted,
}

/// A part of a ledge, and what is looked for from it.
pub(super) struct Outlook<'a> {
    pub frame: &'a Frame,
    pub span: [f32; 2],
    pub heights: [f32; 2],
    pub wants_level_ground: bool,
    pub brink: f32,
}

impl<'a> Landing<'a> {
    /// Joins pieces that are in line. Each line is moved out so far that it lies on the mesh all along.
    /// The nearest comes first.
    pub(super) fn all_of(mut pieces: Vec<Piece<'a>>, limits: &Limits) -> Vec<Self> {
        pieces.sort_by(|a, b| {
            let tie = |piece: &Piece<'_>| piece.ends.map(bits);
            a.ends[0].x.total_cmp(&b.ends[0].x).then_with(|| tie(a).cmp(&tie(b)))
        });
        let follows = |before: &Piece<'_>, next: &Piece<'_>| {
            let step = next.ends[0] - before.ends[1];
            before.wanted == next.wanted
                && step.x.abs() <= limits.waviness
                && step.z.abs() <= limits.waviness
                && step.y.abs() <= limits.unevenness()
        };
        let mut landings = Vec::new();
        for row in rows_of(pieces, follows) {
            let ends_of = |[first, last]: [usize; 2]| [row[first].ends[0], row[last - 1].ends[1]];
            let beyond = |point: Vec3, ends| point.z - at_x(ends, point.x).z;
            let deviation = |joint: usize, ends| {
                beyond(row[joint].ends[0], ends_of(ends)).abs() / limits.waviness
            };
            landings.extend(straight_parts(row.len(), deviation).into_iter().map(|part| {
                let (ends, pieces) = (ends_of([part.start, part.end]), row[part].to_vec());
                let joints = pieces.iter().flat_map(|piece| piece.ends);
                let furthest = joints.map(|joint| beyond(joint, ends)).fold(0.0, f32::max);
                Self {
                    ends: ends.map(|end| end + Vec3::Z * furthest),
                    wanted: row[0].wanted,
                    pieces,
                }
            }));
        }
        let distance = |landing: &Self| landing.ends[0].z + landing.ends[1].z;
        landings.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        landings
    }

    /// The point at `x`, and the polygon that it is on or next to.
    pub(super) fn at(&self, x: f32) -> (Vec3, Poly<'a>) {
        let before = self.pieces.partition_point(|piece| piece.ends[1].x < x);
        (at_x(self.ends, x), self.pieces[before.min(self.pieces.len() - 1)].poly)
    }
}

fn at_x([a, b]: [Vec3; 2], x: f32) -> Vec3 {
    plan::lerp(a, b, if a.x < b.x { (x - a.x) / (b.x - a.x) } else { 0.0 }).with_x(x)
}

impl Outlook<'_> {
    pub(super) fn find_pieces<'a>(&self, around: &Surroundings<'a>, pieces: &mut Vec<Piece<'a>>) {
        let (limits, level) = (around.limits, around.limits.steepest_level_lane());
        let area = Bounds {
            min: Vec3::new(self.span[0], self.heights[0] - limits.deepest_lane().max(level), 0.0),
            max: Vec3::new(
                self.span[1],
                self.heights[1] + level,
                limits.longest_lane(limits.deepest_fall()),
            ),
        };
        around.visit_polys(self.frame.world_bounds(area), |poly| {
            self.land_on(poly, &area, around, pieces);
        });
    }

    fn land_on<'a>(
        &self,
        poly: Poly<'a>,
        area: &Bounds,
        around: &Surroundings<'a>,
        pieces: &mut Vec<Piece<'a>>,
    ) {
        let (outline, limits) = (poly.outline(), around.limits);
        let corners = outline.padded_corners().map(|corner| self.frame.local(corner));
        let (corners, [bottom, top]) = (&corners[..outline.len()], outline.heights);
        let Bounds { min, max } = Bounds::of(corners.iter().copied());
        if !touch(&Bounds { min: min.with_y(bottom), max: max.with_y(top) }, area) {
            return;
        }
        let (falls, down) =
            ([self.heights[0] - top, self.heights[1] - bottom], Wanted::Down { brink: self.brink });
        let is_lower = down.may_suit(falls, limits);
        let is_level = self.wants_level_ground && Wanted::Level.may_suit(falls, limits);
        let mut add = |ends: Option<[Vec3; 2]>, wanted| {
            let grounded = |end: Vec3| end.with_y(surface_near(poly, self.frame.world(end)).y);
            let suits = |[a, b]: &[Vec3; 2]| {
                Wanted::may_suit(
                    wanted,
                    [self.heights[0] - a.y.max(b.y), self.heights[1] - a.y.min(b.y)],
                    limits,
                )
            };
            let ends = ends.map(|ends| ends.map(grounded)).filter(suits);
            pieces.extend(ends.map(|ends| Piece { ends, poly, wanted }));
        };
        if is_lower {
            add(self.below_the_brink(corners), down);
        }
        let longest =
            limits.longest_lane(self.heights[1] - bottom + limits.height_error()).min(area.max.z);
        for edge in 0..corners.len() {
            let (a, b) = (corners[edge], corners[(edge + 1) % corners.len()]);
            // An edge that faces the ledge runs the other way.
            if a.x <= b.x || a.z.min(b.z) > longest || a.x < self.span[0] || self.span[1] < b.x {
                continue;
            }
            let (start, end) = outline.edge(edge);
            let their_outward = -plan::inward_normal(start, end);
            let leads = plan::dot(self.frame.outward - their_outward, LEADING_DIRECTION) > 0.0;
            if -plan::dot(their_outward, self.frame.outward) < LEAST_FACING
                || !(is_lower || is_level && leads)
            {
                continue;
            }
            stretches_of(around.world, poly, edge, limits, |stretch| {
                if is_level && leads {
                    add(
                        self.part_in_view(
                            stretch,
                            [limits.shortest_jump(), limits.longest_lane(0.0)],
                        ),
                        Wanted::Level,
                    );
                }
                if is_lower {
                    add(self.part_in_view(stretch, [self.brink, longest]), down);
                }
            });
        }
    }

    /// Where the line of the brink crosses a polygon.
    fn below_the_brink(&self, corners: &[Vec3]) -> Option<[Vec3; 2]> {
        let (z, mut span) = (self.brink, [f32::INFINITY, f32::NEG_INFINITY]);
        for (a, b) in plan::edges(corners).filter(|(a, b)| (a.z <= z) != (b.z <= z)) {
            let x = a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z));
            span = [span[0].min(x), span[1].max(x)];
        }
        let span = [span[0].max(self.span[0]), span[1].min(self.span[1])];
        (span[0] < span[1]).then(|| span.map(|x| Vec3::new(x, 0.0, z)))
    }

    /// The part of a stretch that lies before the ledge, between two distances.
    fn part_in_view(&self, stretch: Stretch<'_>, distances: [f32; 2]) -> Option<[Vec3; 2]> {
        let [a, b] = [stretch.end, stretch.start].map(|end| self.frame.local(end));
        let mut shares = [0.0_f32, 1.0];
        for (from, to, [low, high]) in [(a.x, b.x, self.span), (a.z, b.z, distances)] {
            if low > high || (from == to && !(low..=high).contains(&from)) {
                return None;
            } else if from != to {
                let [p, q] = [low, high].map(|limit| (limit - from) / (to - from));
                shares = [shares[0].max(p.min(q)), shares[1].min(p.max(q))];
            }
        }
        let ends = shares.map(|share| plan::lerp(a, b, share));
        (shares[0] < shares[1] && ends[0].x < ends[1].x).then_some(ends)
    }
}
