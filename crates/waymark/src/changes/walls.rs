//! The old walls that new ground lies behind, and what a route can save by crossing them.
//!
//! A route enters and leaves new ground across old walls. It could have walked along those before, and
//! from one chain of them to the next, so it saves no more than that walk:
//!
//! ```text
//!    +---+                     ====+- - -+====
//!    |   |   a crate has gone:     .     .        a door has opened: two chains, and
//!    +---+   one chain         ====+- - -+====    no limit unless a way round is near
//! ```

use alloc::vec;
use alloc::vec::Vec;

use super::overlap::{is_level_with, rounding};
use crate::nav_mesh::World;
use crate::query::for_each_segment;
use crate::union_find::UnionFind;
use crate::{Link, Poly, PolyFilter, PolyRef, Vec3, plan};

/// The search for a way between two chains gives up after this many polygons.
const MOST_VISITS: usize = 48;

/// An old wall, and the polygon that it bounds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Breach {
    pub poly: PolyRef,
    pub ends: [Vec3; 2],
    /// The cost of a walk along it.
    pub cost: f32,
}

pub(super) fn for_each_wall(
    poly: Poly<'_>,
    filter: &impl PolyFilter,
    mut visit: impl FnMut([Vec3; 2]),
) {
    let (outline, mut whole, mut in_part) = (poly.outline(), 0_u32, 0_u32);
    for link in poly.links().iter().filter(|link| filter.admits(link.info())) {
        let edges = if link.span == Link::WHOLE { &mut whole } else { &mut in_part };
        *edges |= link.edge().map_or(0, |edge| 1 << edge);
    }
    if in_part == 0 {
        let closed = outline.edge_order().filter(|edge| whole >> edge & 1 == 0);
        return closed.for_each(|edge| visit(outline.edge(edge).into()));
    }
    for_each_segment(poly, filter, |edge, segment| {
        // A portal between tiles is stored in 255ths of its edge, which leaves stubs that are no walls.
        let (from, to) = outline.edge(edge);
        let is_stub = || segment.start.distance(segment.end) < from.distance(to) * (1.5 / 255.0);
        if segment.neighbor.is_none() && !is_stub() {
            visit([segment.start, segment.end]);
        }
    });
}

/// Whether `poly` has ground just outside an old wall, along more of it than rounding explains.
pub(super) fn lies_behind(poly: Poly<'_>, [start, end]: [Vec3; 2]) -> bool {
    let nudge = rounding(start);
    let outward = plan::inward_normal(start, end) * -nudge;
    let (start, end, outline) = (start + outward, end + outward, poly.outline());
    // The part of the wall that is inside every edge, as in Liang and Barsky's clipping.
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (from, to) in (0..outline.len()).map(|edge| outline.edge(edge)) {
        let along = to.as_dvec3() - from.as_dvec3();
        let [first, last] = [start, end].map(|point| {
            let offset = point.as_dvec3() - from.as_dvec3();
            along.x * offset.z - along.z * offset.x
        });
        match (first > 0.0, last > 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(first / (first - last)),
            (false, true) => leaves = leaves.min(first / (first - last)),
            (false, false) => {}
        }
    }
    (leaves - enters) as f32 * start.distance(end) > 8.0 * nudge
        && is_level_with(poly, plan::lerp(start, end, (0.5 * (enters + leaves)) as f32))
}

/// The cost of walks on the old ground that lead from each of the walls to each other, if they are
/// near. `rate` is the cost of a unit of distance on a polygon.
pub(super) fn cost_of_way_round(
    old: &World,
    walls: &[Breach],
    filter: &impl PolyFilter,
    rate: impl Fn(Poly<'_>) -> f32,
) -> Option<f32> {
    let (first, mut chains) = (walls.first()?, chains_of(old, walls, filter));
    let mut total: f32 = walls.iter().map(|wall| wall.cost).sum();
    let mut apart: Vec<u32> = (0..walls.len() as u32).filter(|&at| chains.root(at) != 0).collect();
    // A breadth-first search, with the point at which it enters each polygon and the cost so far.
    let (mut visits, mut next) = (vec![(first.poly, first.ends[0], 0.0)], 0);
    while !apart.is_empty() {
        let (reference, entry, cost) = *visits.get(next).filter(|_| next < MOST_VISITS)?;
        let poly = old.poly(reference)?;
        let cost_to = |point: Vec3| cost + entry.distance(point) * rate(poly);
        while let Some(&found) = apart.iter().find(|&&at| walls[at as usize].poly == reference) {
            total += cost_to(walls[found as usize].ends[0]);
            chains.join(0, found);
            apart.retain(|&at| chains.root(at) != 0);
        }
        for link in poly.links() {
            let is_new = visits.iter().all(|&(known, ..)| known != link.target);
            if is_new && link.edge().is_some() && filter.admits(link.info()) {
                visits.push((link.target, link.midpoint, cost_to(link.midpoint)));
            }
        }
        next += 1;
    }
    Some(total)
}

/// The sets of walls within which a walker can get from each to each other by following them.
fn chains_of(old: &World, walls: &[Breach], filter: &impl PolyFilter) -> UnionFind {
    let (mut chains, mut fan) = (UnionFind::new(walls.len()), Vec::new());
    for (wall, index) in walls.iter().zip(0..) {
        let (corner, tolerance) = (wall.ends[1], 2.0 * rounding(wall.ends[1]));
        for (next, next_index) in walls.iter().zip(0..) {
            // Two pieces of ground can touch in a corner without being joined there.
            if plan::distance_squared(next.ends[0], corner) <= tolerance * tolerance
                && are_joined_round(old, corner, [wall.poly, next.poly], filter, &mut fan)
            {
                chains.join(index, next_index);
            }
        }
    }
    chains
}

/// Whether edges that touch `corner` lead from one polygon to the other. `fan` is memory to work in.
fn are_joined_round(
    world: &World,
    corner: Vec3,
    [first, last]: [PolyRef; 2],
    filter: &impl PolyFilter,
    fan: &mut Vec<PolyRef>,
) -> bool {
    let (mut next, tolerance) = (0, 2.0 * rounding(corner));
    fan.clear();
    fan.push(first);
    while !fan.contains(&last) {
        let Some(poly) = fan.get(next).and_then(|&poly| world.poly(poly)) else { return false };
        for link in poly.links().iter().filter(|link| filter.admits(link.info())) {
            let edge = link.edge().map(|edge| poly.outline().edge(edge));
            let touches = |(a, b)| plan::to_segment(corner, a, b).0 <= tolerance * tolerance;
            if !fan.contains(&link.target) && edge.is_some_and(touches) {
                fan.push(link.target);
            }
        }
        next += 1;
    }
    true
}
