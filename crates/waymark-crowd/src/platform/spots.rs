//! One end of a gangway and those who stand near it in, the nearest free spot out.
//!
//! A lattice is flooded from that end, with a ray from each point to the next, so a spot is never behind
//! a wall. Spots keep out of the lane in which those who come off the gangway walk on.
//!
//! ```text
//!                      o  o  o
//!   - - gangway - - +===== lane =====
//!                      o  o  o
//! ```

use alloc::collections::{BTreeSet, VecDeque};

use landmark_common::Vec2;
use waymark::{NavMeshQuery, PolyFilter, PolyRef, RaycastHit};

use crate::flat::{flat, nearest_to_origin, raised};
use crate::{ProximityGrid, Vec3};

/// The distance between two points of the lattice, in radii.
const SPACING: f32 = 1.1;

/// Spots are this many times the joint radius apart. With less, a full deck has no room to get off it.
const ROOM: f32 = 1.2;

/// The length of the lane, in radii of the widest who may use it.
const LANE_LENGTH: f32 = 6.0;

/// How much further from the lane a spot is than it has to be, in radii. An agent rests a little off its spot.
const LANE_MARGIN: f32 = 0.75;

/// The most points that are tried. It is enough for thousands of agents.
const MOST_POINTS: usize = 1 << 15;

/// Somebody who stands, or is about to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Occupant {
    pub point: Vec3,
    pub radius: f32,
}

pub(crate) struct SpotSearch<'a> {
    /// The gangway's end.
    pub origin: (PolyRef, Vec3),
    /// The way that those who come off it are going.
    pub inward: Vec2,
    /// Of the agent that looks for a spot.
    pub radius: f32,
    pub height: f32,
    pub occupants: &'a [Occupant],
}

impl SpotSearch<'_> {
    /// One in the lane will do if there is no other, as in a small lift.
    pub(crate) fn run(
        &self,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Option<(PolyRef, Vec3)> {
        let widest = self.occupants.iter().map(|one| one.radius).fold(self.radius, f32::max);
        let reach = ROOM * (self.radius + widest);
        let mut grid = ProximityGrid::new(reach).unwrap_or_default();
        grid.rebuild((0..).zip(self.occupants.iter().map(|one| one.point)));

        let inward = self.inward.normalize_or(Vec2::X);
        let lane = [0.0, LANE_LENGTH * widest].map(|along| flat(self.origin.1) + inward * along);
        let (clearance, mut fallback) = (reach + LANE_MARGIN * self.radius, None);
        let mut flood = Flood::new(self.origin, inward * (SPACING * self.radius));
        while let Some(spot @ (_, point)) = flood.next(query, filter) {
            if !self.is_free(point, reach, &grid) {
                continue;
            }
            if nearest_to_origin(lane[0] - flat(point), lane[1] - flat(point)).length() >= clearance
            {
                return Some(spot);
            }
            fallback = Some(spot);
        }
        fallback
    }

    fn is_free(&self, point: Vec3, reach: f32, grid: &ProximityGrid) -> bool {
        let mut is_free = true;
        grid.visit(flat(point), reach, |index, distance_squared| {
            let other = self.occupants[index as usize];
            let room = ROOM * (self.radius + other.radius);
            is_free &=
                distance_squared >= room * room || (other.point.y - point.y).abs() >= self.height;
        });
        is_free
    }
}

/// The points of a square lattice that can be walked to from its origin, in the order of their steps from it.
struct Flood {
    origin: Vec2,
    /// From one point to the next.
    axis: Vec2,
    seen: BTreeSet<[i32; 2]>,
    open: VecDeque<([i32; 2], (PolyRef, Vec3))>,
    hit: RaycastHit,
}

impl Flood {
    fn new(origin: (PolyRef, Vec3), axis: Vec2) -> Self {
        let (seen, open) = ([[0, 0]].into(), [([0, 0], origin)].into());
        Self { origin: flat(origin.1), axis, seen, open, hit: RaycastHit::default() }
    }

    fn next(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Option<(PolyRef, Vec3)> {
        const STEPS: [[i32; 2]; 8] =
            [[1, 0], [0, 1], [0, -1], [-1, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]];
        let ([x, z], place @ (poly, point)) = self.open.pop_front()?;
        for cell in STEPS.map(|[along, across]| [x + along, z + across]) {
            if self.seen.len() >= MOST_POINTS || self.seen.contains(&cell) {
                continue;
            }
            let offset = self.axis.rotate(Vec2::new(cell[0] as f32, cell[1] as f32));
            let to = raised(self.origin + offset, point.y);
            if query.raycast_into(poly, point, to, filter, &mut self.hit).is_ok()
                && !self.hit.hit_wall()
                && let Some(&last) = self.hit.path().last()
                && let Ok((reached, _)) = query.closest_point_on_poly(last, to)
            {
                self.seen.insert(cell);
                self.open.push_back((cell, (last, reached)));
            }
        }
        Some(place)
    }
}
