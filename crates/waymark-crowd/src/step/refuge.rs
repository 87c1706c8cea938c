//! Meetings in a passage for one. The one without the right of way looks at what lies behind it:
//!
//! - If that is a refuge, such as a bay, it goes there by a `detour` and waits until the other has
//!   passed. A refuge holds one, so a queue that can back out of the passage does that instead.
//! - If that is a dead end, the other gives way after all.
//! - If both have a dead end behind them, they pass through each other, since nothing else can help.

use alloc::vec::Vec;

use landmark_common::Vec2;
use waymark::NavMeshQuery;

use super::right_of_way::Rank;
use super::{Body, Neighbors, Stance, Step, Stepper};
use crate::flat::{flat, nearest_to_origin};
use crate::workers::Worker;
use crate::{CrowdAgent, MoveState, Result, Vec3};

/// How far it looks, in radii.
const RANGE: f32 = 64.0;

/// The most polygons that it looks at.
const MAX_POLYGONS: usize = 48;

/// The corners of the other's route that it keeps clear of.
const CORNERS: usize = 16;

/// A refuge is this many times the joint radius away from the other's way.
const CLEARANCE: f32 = 1.15;

/// The seconds between two searches.
const SEARCH_PERIOD: f64 = 1.0;

/// What lies behind an agent.
struct Retreat {
    /// The waypoints to the nearest vacant ground that is clear of the other's way.
    refuge: Option<Vec<Vec3>>,
    /// Whether it leads to a room, or on out of range.
    is_open: bool,
}

/// Two who face each other with no room to pass.
#[derive(Debug, Clone, Copy)]
pub(super) struct Meeting {
    /// The slot of the one with the right of way.
    pub winner: u32,
    /// Whether nobody else walks nearby.
    are_alone: bool,
}

impl CrowdAgent {
    #[inline]
    pub(super) fn meeting(
        &mut self,
        step: &Step<'_>,
        neighbors: &Neighbors<'_>,
    ) -> Option<Meeting> {
        let own = &neighbors.bodies[self.id.index()];
        let is_ahead = |other: &Body| own.desired.dot(other.position - own.position) > 0.0;
        let mut opposed = neighbors.within(2.0 * own.radius).filter(|near| own.opposes(near.body));
        if self.is_passing_through {
            let mut in_the_way =
                neighbors.within(2.0 * own.radius).filter(|near| own.is_blocked_by(near.body));
            self.is_passing_through = in_the_way.any(|near| near.gap < 0.0 || is_ahead(near.body));
            return None;
        }
        if !self.progress.is_held_up()
            || self.move_state != MoveState::Moving
            || !self.detour.may_search(step)
        {
            return None;
        }
        let other = opposed.find(|near| {
            near.body.stance == Stance::Walking
                && is_ahead(near.body)
                && Rank::of(near.body, near.slot) < Rank::of(own, self.id.index)
        })?;
        let are_alone =
            neighbors.iter().filter(|near| near.body.stance == Stance::Walking).count() == 1;
        let aside = own.desired.normalize_or_zero().perp() * (own.radius + other.body.radius);
        let is_hemmed_in =
            [aside, -aside].iter().all(|&side| self.boundary.hides(self.position, side, 0.0));
        (is_hemmed_in || self.goal.evictions.are_endless_with(other.slot))
            .then_some(Meeting { winner: other.slot, are_alone })
    }

    /// From its position on: its detour, or the start of its route.
    fn way_ahead(&self, query: &NavMeshQuery<'_>) -> Result<Vec<Vec2>> {
        let mut way = alloc::vec![flat(self.position)];
        if self.detour.waypoints().is_empty() {
            way.extend(
                self.corridor.find_corners(query, CORNERS)?.iter().map(|&corner| flat(corner)),
            );
        } else {
            way.extend(self.detour.waypoints().iter().map(|&point| flat(point)));
        }
        // One who stands has a way of no length.
        way.push(way[way.len() - 1]);
        Ok(way)
    }
}

impl Meeting {
    pub(super) fn resolve(
        self,
        [loser, winner]: [&mut CrowdAgent; 2],
        step: &Step<'_>,
        stepper: &Stepper,
        worker: &mut Worker,
    ) -> Result<()> {
        loser.detour.postpone_search(step.time + SEARCH_PERIOD);
        if !winner.is_walking() || winner.detour.is_yielding() || winner.is_passing_through {
            return Ok(());
        }
        let is_endless = loser.goal.evictions.are_endless_with(winner.id.index)
            && winner.goal.evictions.are_endless_with(loser.id.index);
        if is_endless {
            (loser.is_passing_through, winner.is_passing_through) = (true, true);
            return Ok(());
        }
        let mut gives_way = |agent: &mut CrowdAgent, other: &CrowdAgent| -> Result<bool> {
            let way = other.way_ahead(worker.query(other.params.mesh))?;
            let search = Search { agent, other, way, stepper };
            let Retreat { refuge, is_open } = search.run(step, worker.query(agent.params.mesh))?;
            let refuge = refuge.filter(|_| agent.has_goal() && (self.are_alone || !is_open));
            Ok(refuge.map(|waypoints| agent.take_refuge(waypoints, other, step)).is_some()
                || is_open)
        };
        if gives_way(loser, winner)? {
            return Ok(());
        }
        // A higher priority is never pushed back, so it has to go of its own accord.
        let can_be_pushed =
            stepper.bodies[winner.id.index()].priority == stepper.bodies[loser.id.index()].priority;
        if !(gives_way(winner, loser)? && (can_be_pushed || winner.detour.is_yielding())) {
            (loser.is_passing_through, winner.is_passing_through) = (true, true);
        } else if !winner.detour.is_yielding() {
            loser.progress.ticket = winner.progress.ticket.just_before();
        }
        Ok(())
    }
}

struct Search<'a> {
    agent: &'a CrowdAgent,
    other: &'a CrowdAgent,
    /// The other's.
    way: Vec<Vec2>,
    stepper: &'a Stepper,
}

impl Search<'_> {
    /// Tries the way to each corner of the polygons around, since corners are the furthest from a route.
    fn run(&self, step: &Step<'_>, query: &mut NavMeshQuery<'_>) -> Result<Retreat> {
        let (agent, range) = (self.agent, RANGE * self.agent.params.radius);
        let (here, filter) = (agent.position, &step.ground(agent).filter);
        let around =
            query.find_polys_around_circle(agent.corridor.first_poly(), here, range, filter)?;
        let (mut nearest, mut shortest) = (None, range);
        let mut is_open = around.len() > MAX_POLYGONS;
        for poly in around.iter().take(MAX_POLYGONS).map(|reached| reached.poly) {
            let Some(path) =
                around.path_to(poly).filter(|path| !path.iter().any(|poly| poly.is_off_mesh()))
            else {
                continue;
            };
            let corners = query.nav_mesh().poly(poly)?.corners();
            let is_room = half_width(&corners) > self.reach();
            for &corner in corners.iter() {
                let is_in_the_open = is_room || corner.distance(here) >= range;
                let is_clear = self.is_clear(corner);
                if !is_clear && (is_open || !is_in_the_open) {
                    continue;
                }
                let waypoints = query.find_straight_path(here, corner, &path)?;
                if self.leads_past_other(&waypoints) {
                    continue;
                }
                is_open |= is_in_the_open;
                if let Some((length, waypoints)) =
                    self.up_to_refuge(&waypoints, shortest).filter(|_| is_clear)
                {
                    (nearest, shortest) = (Some(waypoints), length);
                }
            }
        }
        Ok(Retreat { refuge: nearest, is_open })
    }

    /// A way may start towards the other only if it turns off between the two.
    fn leads_past_other(&self, way: &[Vec3]) -> bool {
        let here = self.agent.position;
        let (towards, distance) = flat(self.other.position - here).normalize_and_length();
        let start = way.get(1).map_or(Vec2::ZERO, |&first| flat(first - here).normalize_or_zero());
        start.dot(towards) > 0.3
            && way.iter().any(|&point| flat(point - here).dot(towards) > distance)
    }

    /// Cuts a way at the first point that is clear and vacant, if that comes within `longest`.
    fn up_to_refuge(&self, way: &[Vec3], longest: f32) -> Option<(f32, Vec<Vec3>)> {
        let (spacing, mut walked) = (0.5 * self.agent.params.radius, 0.0);
        for (index, leg) in way.windows(2).enumerate() {
            let length = leg[0].distance(leg[1]);
            let samples = (length / spacing) as usize + 1;
            for part in (1..=samples).map(|sample| sample as f32 / samples as f32) {
                let (point, reached) = (leg[0].lerp(leg[1], part), walked + part * length);
                // From behind the other's goal it would not get back.
                if reached >= longest
                    || point.distance(self.other.corridor.target()) < self.agent.params.radius
                {
                    return None;
                }
                let is_nearer =
                    point.distance(self.agent.position) < point.distance(self.other.position);
                if is_nearer && self.is_clear(point) && self.is_vacant(point) {
                    return Some((
                        reached,
                        way[1..=index].iter().copied().chain([point]).collect(),
                    ));
                }
            }
            walked += length;
        }
        None
    }

    fn reach(&self) -> f32 {
        CLEARANCE * (self.agent.params.radius + self.other.params.radius)
    }

    fn is_clear(&self, point: Vec3) -> bool {
        let (point, reach) = (flat(point), self.reach());
        self.way
            .windows(2)
            .all(|leg| nearest_to_origin(leg[0] - point, leg[1] - point).length() >= reach)
    }

    fn is_vacant(&self, point: Vec3) -> bool {
        let (params, mut is_vacant) = (&self.agent.params, true);
        self.stepper.grid_of(self.agent).visit(flat(point), 1.5 * params.radius, |slot, _| {
            let is_level = (self.stepper.bodies[slot as usize].y - point.y).abs() < params.height;
            is_vacant &= slot == self.agent.id.index || !is_level;
        });
        is_vacant
    }
}

/// About the radius of the largest circle in a convex polygon: twice its area over its perimeter.
fn half_width(corners: &[Vec3]) -> f32 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let edges = edges.map(|(&from, &to)| [from, to].map(|corner| flat(corner - corners[0])));
    let twice_area: f32 = edges.clone().map(|[from, to]| from.perp_dot(to)).sum();
    twice_area.abs() / edges.map(|[from, to]| from.distance(to)).sum::<f32>()
}
