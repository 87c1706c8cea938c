//! The places through which a route may have become cheaper, and by how much at most.
//!
//! A new polygon is a gain if it lies where there was no ground, lies across an old wall, or costs
//! less than the ground that it replaces. Gains that touch make one opening.
//! `walls` finds the limit of what it saves.

use alloc::vec::Vec;

use super::overlap::{bounds_of_surface, covers, for_each_poly_near, rounding, shared_ground};
use super::walls::{Breach, cost_of_way_round, for_each_wall, lies_behind};
use super::{Arrival, MeshChanges};
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::union_find::UnionFind;
use crate::{Poly, PolyFilter, PolyRef, Vec3};

/// With more old walls than this, an opening is not worth the search for a limit.
const MOST_WALLS: usize = 64;

/// A place through which routes may be cheaper than they were.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The lowest corner of a box that each such route touches.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
    /// The most that a route between two points of the old ground can save. It is infinite if no
    /// limit is known, and only then can the opening have joined islands.
    pub saving: f32,
}

/// A new polygon that offers something which the old ground did not.
struct Gain<'a> {
    poly: Poly<'a>,
    /// The old walls behind which it has ground.
    breaches: Vec<Breach>,
    /// Whether it offers more than a way across those: a lower cost, or an off-mesh connection.
    is_unlimited: bool,
}

impl<'a> MeshChanges<'a> {
    /// Where ground has appeared, been unlocked or become cheaper, and the off-mesh connections that
    /// have. There are none if ground was only taken away, or replaced by the same.
    pub fn openings(&self, filter: &impl PolyFilter) -> Vec<Opening> {
        let (mut openings, mut gains) = (Vec::new(), Vec::new());
        for &arrival in self.arrivals.iter().filter(|one| filter.admits(one.poly.info())) {
            if arrival.poly.tile().is_some() {
                gains.extend(self.gain(arrival, filter));
            } else if self.is_better_connection(arrival, filter) {
                let Bounds { min, max } = arrival.poly.bounds_of_end(0);
                openings.push(Opening { min, max, saving: f32::INFINITY });
            }
        }
        let groups = group_by_links(&gains);
        let groups = groups.chunk_by(|a, b| a.0 == b.0);
        let opening = |group: &[(u32, usize)]| {
            self.opening_of(group.iter().map(|&(_, at)| &gains[at]), filter)
        };
        openings.extend(groups.map(opening));
        openings
    }

    fn opening_of<'g>(
        &self,
        gains: impl Iterator<Item = &'g Gain<'g>>,
        filter: &impl PolyFilter,
    ) -> Opening {
        let (mut bounds, mut breaches, mut is_unlimited) = (Bounds::EMPTY, Vec::new(), false);
        for gain in gains {
            bounds = bounds.union(bounds_of_surface(gain.poly));
            for breach in &gain.breaches {
                if !is_unlimited && !breaches.contains(breach) {
                    breaches.push(*breach);
                    is_unlimited = breaches.len() > MOST_WALLS;
                }
            }
            is_unlimited |= gain.is_unlimited;
        }
        let way_round =
            || cost_of_way_round(self.old, &breaches, filter, |poly| self.rate(poly, filter));
        let saving = (!is_unlimited).then(way_round).flatten().unwrap_or(f32::INFINITY);
        Opening { min: bounds.min, max: bounds.max, saving }
    }

    /// The least that a unit of distance costs on a polygon of either snapshot. Both are priced by
    /// the new area costs, which are not among the changes.
    fn rate(&self, poly: Poly<'_>, filter: &impl PolyFilter) -> f32 {
        filter.cost_range(poly.area()).0.max(0.0) * self.new.cost_factor(poly)
    }

    /// The arrival's predecessor, if that was open and no dearer.
    fn as_good(&self, arrival: Arrival<'a>, filter: &impl PolyFilter) -> Option<Poly<'a>> {
        arrival.predecessor.filter(|&old| {
            filter.admits(old.info()) && self.rate(old, filter) <= self.rate(arrival.poly, filter)
        })
    }

    fn is_better_connection(&self, arrival: Arrival<'a>, filter: &impl PolyFilter) -> bool {
        let is_two_way =
            |poly: Poly<'_>| poly.off_mesh_connection().is_some_and(|c| c.bidirectional);
        let new = arrival.poly;
        let did_the_same = |old: Poly<'_>| {
            let stays = |end| {
                let [from, to] = [old, new].map(|poly| poly.bounds_of_end(end));
                from.min.distance(to.min).max(from.max.distance(to.max)) <= rounding(to.max)
            };
            !old.links().is_empty() && stays(0) && stays(1) && is_two_way(old) >= is_two_way(new)
        };
        !new.links().is_empty() && !self.as_good(arrival, filter).is_some_and(did_the_same)
    }

    fn gain(&self, arrival: Arrival<'a>, filter: &impl PolyFilter) -> Option<Gain<'a>> {
        let poly = arrival.poly;
        // With another link, it may have lost a wall of no thickness.
        if self.as_good(arrival, filter).is_some_and(|old| old.links().len() >= poly.links().len())
        {
            return None;
        }
        let (mut breaches, mut was_ground, mut is_cheaper) = (Vec::new(), false, false);
        let center = poly.on_surface(poly.center());
        let near = bounds_of_surface(poly).grown(2.0 * rounding(center));
        for_each_poly_near(self.old, poly, filter, |old| {
            let rate = self.rate(old, filter);
            was_ground = was_ground || covers(old, center);
            is_cheaper |= rate > self.rate(poly, filter) && shared_ground(old, poly).is_some();
            for_each_wall(old, filter, |ends| {
                let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
                let is_near = low.x <= near.max.x
                    && low.z <= near.max.z
                    && high.x >= near.min.x
                    && high.z >= near.min.z;
                if is_near && lies_behind(poly, ends) {
                    let cost = ends[0].distance(ends[1]) * rate;
                    breaches.push(Breach { poly: old.reference(), ends, cost });
                }
            });
        });
        (!was_ground || is_cheaper || !breaches.is_empty()).then(|| Gain {
            poly,
            breaches,
            is_unlimited: is_cheaper || bears_connection(self.new, poly),
        })
    }
}

/// One that goes one way leaves no link on the polygon where it lands.
fn bears_connection(world: &World, poly: Poly<'_>) -> bool {
    let bounds = bounds_of_surface(poly);
    let near = poly.tile().map(|tile| world.connections_near(&bounds, tile.header()));
    let mut near = world.pieces_in(near.unwrap_or_default());
    near.any(|live| live.links.iter().any(|link| link.target == poly.reference()))
}

/// The group and the index of each gain, sorted. The gains are in the order of their handles.
fn group_by_links(gains: &[Gain<'_>]) -> Vec<(u32, usize)> {
    let index_of = |poly: PolyRef| gains.binary_search_by_key(&poly, |gain| gain.poly.reference());
    let mut groups = UnionFind::new(gains.len());
    for (gain, index) in gains.iter().zip(0..) {
        let neighbors = gain.poly.links().iter().filter_map(|link| index_of(link.target).ok());
        neighbors.for_each(|neighbor| groups.join(index, neighbor as u32));
    }
    let mut grouped: Vec<_> = (0..gains.len()).map(|at| (groups.root(at as u32), at)).collect();
    grouped.sort_unstable();
    grouped
}
