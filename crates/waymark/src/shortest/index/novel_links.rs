//! The connections that an index lacks in, lower bounds on the paths that take any of them out.
//!
//! Between two of them a path keeps to what the index knows, so landmarks bound each of its legs. That rules out
//! most of those which lie near the straight line, such as a drop from a roof that is hard to get onto. An edit
//! that changes a few connections then slows only the paths that they could really shorten.

use alloc::vec::Vec;

use super::goal_bounds::Bearings;
use super::{IndexedPiece, SearchIndex, Sightings};
use crate::nav_mesh::{LiveConnection, World};
use crate::shortest::graph::LANE_DENSITY;
use crate::shortest::point::Point;
use crate::{Poly, PolyRef, Vec3, plan};

/// With more in question, the bounds would cost more than they save.
const MAX_CANDIDATES: usize = 48;

/// One search looks round from the ends of so many pieces. Later searches build on that.
const SURVEYS_A_SEARCH: usize = 4;

/// Covers rounding, and the play between tiles.
const PLAY: f32 = 0.05;

/// A point, or all of a straight edge.
#[derive(Clone, Copy)]
pub(super) struct Site {
    center: Vec3,
    radius: f32,
    /// Of its centre, if they are known.
    bearings: Option<Bearings>,
}

/// A piece of a connection.
#[derive(Clone)]
pub(super) struct NovelPiece {
    piece: PolyRef,
    ends: [Site; 2],
    /// Of its shortest lane, times its cost.
    length: f32,
    is_two_way: bool,
    is_surveyed: bool,
    /// Whether it was there when the index was built.
    pub was_foreseen: bool,
}

/// A piece in one direction.
#[derive(Clone, Copy)]
struct Candidate {
    entrance: Site,
    exit: Site,
    length: f32,
    /// A lower bound on the way from the start to its entrance.
    reached: f32,
}

/// A new connection that a path could gain by.
#[derive(Clone, Copy)]
pub(in crate::shortest) struct Prospect {
    entrance: Point,
    radius: f64,
    /// For a path that takes no new connection after it: lower bounds from its entrance on, and in all.
    remaining: f64,
    whole: f64,
}

/// What one search knows of the new connections.
#[derive(Clone, Default)]
pub(in crate::shortest) struct Prospects {
    pub list: Vec<Prospect>,
    candidates: Vec<Candidate>,
    sightings: Sightings,
}

/// One search, and a length above which paths are unlikely to matter.
pub(super) struct Journey<'a> {
    pub index: &'a SearchIndex,
    pub ends: [Site; 2],
    /// The least cost factor of any connection, up to 1.
    pub scale: f32,
    pub horizon: f32,
}

impl Site {
    pub(super) fn at(center: Vec3, bearings: Option<Bearings>) -> Self {
        Self { center, radius: 0.0, bearings }
    }
}

impl NovelPiece {
    /// It must have ground.
    pub(super) fn of(world: &World, live: &LiveConnection, index: &SearchIndex) -> Self {
        let site = |end: usize| {
            let (center, bounds) =
                (live.outline.corner(end), Poly::off_mesh(live).bounds_of_end(end));
            Site { center, radius: 0.5 * plan::distance(bounds.min, bounds.max), bearings: None }
        };
        let lanes = live.sample_lanes(world, LANE_DENSITY).map(|at| live.lane_on_ground(world, at));
        let shortest = lanes.map(|[start, end]| start.distance(end)).fold(f32::MAX, f32::min);
        Self {
            piece: live.reference,
            ends: [0, 1].map(site),
            length: shortest * live.connection.cost,
            is_two_way: live.connection.bidirectional,
            is_surveyed: false,
            was_foreseen: index.cut_pieces.find(&IndexedPiece::of(world, live)).is_some(),
        }
    }

    /// A lower bound on any path between two points that takes it, by straight lines.
    pub(super) fn straight_way(&self, [start, goal]: [Vec3; 2], scale: f32) -> f32 {
        let [start, goal] = [start, goal].map(|point| gap(&Site::at(point, None), &self.ends[0]));
        scale * (start + goal)
    }
}

impl Journey<'_> {
    /// A lower bound on a way that takes nothing new.
    fn leg(&self, from: &Site, to: &Site) -> f32 {
        let by_landmarks = from.bearings.as_ref().zip(to.bearings.as_ref());
        let by_landmarks =
            by_landmarks.map_or(0.0, |(from, to)| from.least_way_to(to, &self.index.landmarks));
        (by_landmarks - from.radius - to.radius - PLAY).max(self.scale * gap(from, to))
    }
}

impl Prospects {
    /// Lists those of the `pieces` by which a path could be shorter than the horizon. Returns a lower bound on the
    /// paths that take a new connection and are not bounded by the list.
    pub(super) fn find<'a>(
        &mut self,
        journey: &Journey<'_>,
        pieces: impl Iterator<Item = &'a mut NovelPiece>,
        mut bearings_of: impl FnMut(PolyRef, usize, &mut Sightings) -> Option<Bearings>,
    ) -> f32 {
        let (mut floor, mut surveys) = (f32::INFINITY, 0);
        self.candidates.clear();
        for piece in pieces {
            let straight = piece.straight_way(journey.ends.map(|end| end.center), journey.scale);
            if straight >= journey.horizon || self.candidates.len() >= MAX_CANDIDATES {
                floor = floor.min(straight);
                continue;
            }
            if !piece.is_surveyed && surveys < SURVEYS_A_SEARCH {
                for (end, site) in piece.ends.iter_mut().enumerate() {
                    site.bearings = bearings_of(piece.piece, end, &mut self.sightings);
                }
                (piece.is_surveyed, surveys) = (true, surveys + 1);
            }
            for from in 0..1 + usize::from(piece.is_two_way) {
                let (entrance, exit) = (piece.ends[from], piece.ends[1 - from]);
                let reached = journey.leg(&journey.ends[0], &entrance);
                self.candidates.push(Candidate { entrance, exit, length: piece.length, reached });
            }
        }
        floor.min(self.measure(journey))
    }

    /// Dijkstra's search from the start, since one may lead to another.
    fn measure(&mut self, journey: &Journey<'_>) -> f32 {
        let (open, mut floor) = (&mut self.candidates, f32::INFINITY);
        self.list.clear();
        while let Some(next) =
            (0..open.len()).min_by(|&a, &b| open[a].reached.total_cmp(&open[b].reached))
        {
            let Candidate { entrance, exit, length, reached } = open.swap_remove(next);
            // Whatever it goes on by, a path from here is at least this long.
            let least = reached + length + journey.scale * gap(&exit, &journey.ends[1]);
            if least >= journey.horizon {
                floor = floor.min(least);
                continue;
            }
            for other in open.iter_mut() {
                other.reached =
                    other.reached.min(reached + length + journey.leg(&exit, &other.entrance));
            }
            let remaining = length + journey.leg(&exit, &journey.ends[1]);
            if reached + remaining >= journey.horizon {
                floor = floor.min(reached + remaining);
                continue;
            }
            self.list.push(Prospect {
                entrance: entrance.center.into(),
                radius: (entrance.radius + PLAY).into(),
                remaining: remaining.into(),
                whole: (reached + remaining).into(),
            });
        }
        floor
    }
}

impl Prospect {
    pub(in crate::shortest) fn least_length(&self) -> f64 {
        self.whole
    }

    /// A lower bound on the paths by it that have come to `position` with this `length`.
    #[inline]
    pub(in crate::shortest) fn bound_from(&self, position: Point, length: f64, scale: f64) -> f64 {
        let way = (position.distance(self.entrance) - self.radius).max(0.0);
        self.whole.max(length + scale * way + self.remaining)
    }
}

/// In plan view. It errs on the short side.
fn gap(a: &Site, b: &Site) -> f32 {
    (plan::distance(a.center, b.center) * (1.0 - 1e-5) - a.radius - b.radius - PLAY).max(0.0)
}
