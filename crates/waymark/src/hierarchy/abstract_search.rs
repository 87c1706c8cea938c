//! The search over portals.
//!
//! Its route is not walked. It becomes a few subgoals for the search over polygons to steer by: each
//! cluster on the route aims at the furthest portal to which the route is still nearly straight.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Islands;
use super::clusters::{Cluster, ClusterIndex};
use super::reach::Access;
use super::ways::Way;
use crate::search::Nodes;
use crate::{DetourError, Keys, PolyFilter, PolyRef, Result, Vec3};

/// A stretch of the route counts as straight up to this many times the cost of a straight line.
/// Going from portal to portal over open ground costs about that much by itself.
const NEARLY_STRAIGHT: f32 = 1.35;

/// A point to head for, and the cost from there to the goal.
#[derive(Debug, Clone, Copy)]
pub(super) struct Subgoal {
    pub position: Vec3,
    pub remaining: f32,
}

/// The best way into one cluster.
#[derive(Debug, Clone, Copy, Default)]
struct Arrival {
    search: u32,
    is_closed: bool,
    position: Vec3,
    place: u32,
    cost: f32,
    previous: u32,
    /// For a cluster on the route, the subgoal to head for.
    aim: u32,
}

/// A cluster on the open list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of the estimate for the whole route.
    bound: u32,
    /// The polygon by which it is entered. That breaks ties, since ids depend on earlier edits.
    entry: PolyRef,
    cluster: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct AbstractSearch {
    arrivals: Vec<Arrival>,
    search: u32,
    open: BinaryHeap<Reverse<Candidate>>,
    clusters_on_route: Vec<u32>,
    pub subgoals: Vec<Subgoal>,
}

/// A point, and the cluster index of its polygon.
pub(super) type Terminal = (Vec3, ClusterIndex);

impl AbstractSearch {
    /// The subgoal for a cluster; 0, which is never ahead of another, off the route.
    #[inline]
    pub(super) fn aim(&self, cluster: u32) -> u32 {
        let arrival = &self.arrivals[cluster as usize];
        if arrival.search == self.search { arrival.aim } else { 0 }
    }

    /// `least` is the least cost of a unit of distance, and `estimate` what to assume for one of the
    /// distance to the goal. `nodes` is memory for measuring clusters.
    pub(super) fn plan<F: PolyFilter>(
        &mut self,
        (islands, keys): (&Islands<F>, &Keys),
        [start, goal]: [Terminal; 2],
        [least, estimate]: [f32; 2],
        nodes: &mut Nodes,
    ) -> Result<()> {
        let (clusters, access) = (&islands.clusters, Access::new(islands, keys));
        if self.search == u32::MAX {
            *self = Self::default();
        }
        self.search += 1;
        let len = self.arrivals.len().max(clusters.id_limit as usize);
        self.arrivals.resize(len, Arrival::default());
        let (search, (position, ClusterIndex { cluster: first, place })) = (self.search, start);
        self.arrivals[first as usize] =
            Arrival { search, position, place, previous: first, ..Arrival::default() };
        let is_goal_in_air =
            clusters.get(goal.1.cluster).polys.first().is_some_and(|poly| poly.is_off_mesh());
        self.open.clear();
        self.open.push(Reverse(Candidate { bound: 0, entry: PolyRef::NULL, cluster: first }));
        while let Some(Reverse(Candidate { cluster: id, .. })) = self.open.pop()
            && id != goal.1.cluster
        {
            let (here, cluster) = (self.arrivals[id as usize], clusters.get(id));
            if core::mem::replace(&mut self.arrivals[id as usize].is_closed, true) {
                continue;
            }
            let ways = islands.ways_from(cluster, here.place, nodes)?;
            let rate = islands.rate_of_connection(cluster).unwrap_or(least);
            let (onward, others) = cluster.portals.split_at(cluster.onward_portals().len());
            // The goal itself may be on a connection that only leads back.
            let onto_goal = others.iter().filter(|portal| portal.cluster == goal.1.cluster);
            let onto_goal = onto_goal.take(usize::from(is_goal_in_air));
            let onto_goal =
                onto_goal.map(|portal| (portal, Way { exit: portal.position, cost: 0.0 }));
            for (portal, way) in onward.iter().zip(ways.iter().copied()).chain(onto_goal) {
                if portal.is_locked && !access.may_enter(portal.cluster) {
                    continue;
                }
                let cost = here.cost + here.position.distance(way.exit) * rate + way.cost;
                let total = |cost: f32, position: Vec3| cost + position.distance(goal.0) * estimate;
                let (known, bound) =
                    (&mut self.arrivals[portal.cluster as usize], total(cost, portal.position));
                if known.search != search
                    || (!known.is_closed && bound < total(known.cost, known.position))
                {
                    *known = Arrival {
                        search,
                        position: portal.position,
                        place: portal.entry,
                        cost,
                        previous: id,
                        ..Arrival::default()
                    };
                    let (bound, entry, cluster) = (bound.to_bits(), portal.to, portal.cluster);
                    self.open.push(Reverse(Candidate { bound, entry, cluster }));
                }
            }
        }
        if self.arrivals[goal.1.cluster as usize].search != search {
            return Err(DetourError::PathNotFound);
        }
        self.place_subgoals(first, goal, least);
        Ok(())
    }

    /// Subgoal `i` is where the route enters its cluster `i`, and the last is the goal.
    fn place_subgoals(&mut self, first: u32, (end, goal): Terminal, least: f32) {
        let arrivals = &mut self.arrivals;
        self.clusters_on_route.clear();
        self.clusters_on_route.extend(core::iter::successors(Some(goal.cluster), |&id| {
            (id != first).then(|| arrivals[id as usize].previous)
        }));
        self.clusters_on_route.reverse();
        let last = arrivals[goal.cluster as usize];
        let total = last.cost + last.position.distance(end) * least;
        let subgoal = |&id: &u32| Subgoal {
            position: arrivals[id as usize].position,
            remaining: (total - arrivals[id as usize].cost).max(0.0),
        };
        self.subgoals.clear();
        self.subgoals.extend(
            self.clusters_on_route
                .iter()
                .map(subgoal)
                .chain([Subgoal { position: end, remaining: 0.0 }]),
        );
        let mut aim = 0;
        for (index, (&id, from)) in self.clusters_on_route.iter().zip(&self.subgoals).enumerate() {
            // Portals sit off the line by up to a cluster, which a short stretch must be forgiven.
            let allowance = from.position.distance(self.subgoals[index + 1].position);
            let is_straight = |to: &Subgoal| {
                from.remaining - to.remaining
                    <= (NEARLY_STRAIGHT * from.position.distance(to.position) + allowance) * least
            };
            aim = aim.max(index + 1);
            aim += self.subgoals[aim + 1..].iter().take_while(|to| is_straight(to)).count();
            arrivals[id as usize].aim = aim as u32;
        }
    }
}

impl<F: PolyFilter> Islands<F> {
    /// The cost of a unit of distance in a cluster that is an off-mesh connection.
    #[inline]
    fn rate_of_connection(&self, cluster: &Cluster) -> Option<f32> {
        let world = &*self.mesh.0;
        let poly = world.poly(*cluster.polys.first().filter(|poly| poly.is_off_mesh())?)?;
        Some(self.filter.cost_range(poly.area()).0.max(0.0) * world.cost_factor(poly))
    }
}
