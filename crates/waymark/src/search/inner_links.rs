//! Off-mesh connections with both ends on one polygon.
//!
//! A search over polygons enters each of them once, so it cannot see these. They belong to the cost
//! of crossing their polygon instead. That is convex, so the cheapest way across is a walk between
//! the ends of connections, which Dijkstra's search finds.

use alloc::vec::Vec;

use super::PolyPath;
use crate::nav_mesh::World;
use crate::{Poly, PolyFilter, PolyRef, Result, Step, Vec3};

/// One direction of such a connection.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub connection: PolyRef,
    pub entry: Vec3,
    exit: Vec3,
    cost: f32,
    /// The cheapest known way to its exit, and the settled jump before it on that way.
    total: f32,
    previous: Option<usize>,
}

/// The cheapest way across a polygon.
pub(crate) struct Traversal {
    pub cost: f32,
    /// In the order in which they are taken; none if it is a walk.
    pub jumps: Vec<Jump>,
}

impl World {
    /// The cheapest way to make `step` on `poly`.
    #[inline]
    pub(crate) fn traverse(
        &self,
        filter: &impl PolyFilter,
        poly: Poly<'_>,
        step: &Step,
    ) -> Result<Traversal> {
        let walk = Traversal { cost: self.cost(filter, poly, step)?, jumps: Vec::new() };
        if self.may_have_inner_links(poly) {
            self.jump_across(filter, poly, step, walk)
        } else {
            Ok(walk)
        }
    }

    #[inline]
    fn may_have_inner_links(&self, poly: Poly<'_>) -> bool {
        self.inner_connections > 0
            && poly.tile().is_some()
            && poly.links().iter().any(|link| link.edge().is_none())
    }

    #[cold]
    fn jump_across(
        &self,
        filter: &impl PolyFilter,
        poly: Poly<'_>,
        step: &Step,
        mut best: Traversal,
    ) -> Result<Traversal> {
        let walk = |from, to| self.cost(filter, poly, &Step { from, to, ..*step });
        let (mut open, mut settled, mut last) = (self.jumps(filter, poly, step)?, Vec::new(), None);
        while let Some(next) =
            (0..open.len()).min_by(|&a, &b| open[a].total.total_cmp(&open[b].total))
            && open[next].total < best.cost
        {
            let (jump, index) = (open.swap_remove(next), Some(settled.len()));
            let whole = jump.total + walk(jump.exit, step.to)?;
            if whole < best.cost {
                (best.cost, last) = (whole, index);
            }
            for other in &mut open {
                let total = jump.total + walk(jump.exit, other.entry)? + other.cost;
                if total < other.total {
                    (other.total, other.previous) = (total, index);
                }
            }
            settled.push(jump);
        }
        let taken = core::iter::successors(last, |&index| settled[index].previous);
        best.jumps.extend(taken.map(|index| settled[index]));
        best.jumps.reverse();
        Ok(best)
    }

    /// Those of the polygon that are open and cheaper than a walk between their ends.
    fn jumps(&self, filter: &impl PolyFilter, poly: Poly<'_>, step: &Step) -> Result<Vec<Jump>> {
        let walk = |from, to| self.cost(filter, poly, &Step { from, to, ..*step });
        let (mut jumps, here) = (Vec::new(), poly.reference());
        for link in poly.links().iter().filter(|link| filter.admits(link.info())) {
            let Some(live) = self.connection(link.target) else { continue };
            let Some([start, end]) = live.ends_within_one_polygon() else { continue };
            let lanes = link.wide_end().and_then(|end| live.lanes_from(end));
            let [entry, exit] = match lanes {
                Some(lanes) => lanes.at(lanes.guess_between(step.from, step.to)),
                None if link.midpoint == start => [start, end],
                None => [end, start],
            };
            let flight =
                Step { from: entry, to: exit, poly: link.info(), previous: here, next: here };
            let cost = self.cost(filter, Poly::off_mesh(live), &flight)?;
            if cost < walk(entry, exit)? {
                let total = walk(step.from, entry)? + cost;
                jumps.push(Jump {
                    connection: link.target,
                    entry,
                    exit,
                    cost,
                    total,
                    previous: None,
                });
            }
        }
        Ok(jumps)
    }

    /// Puts those that pay into a corridor, each between two entries of its polygon.
    #[inline]
    pub(crate) fn take_inner_links(
        &self,
        filter: &impl PolyFilter,
        [start, end]: [Vec3; 2],
        path: &mut PolyPath,
    ) -> Result<()> {
        if self.inner_connections == 0 {
            return Ok(());
        }
        // Going backwards leaves the indices that are still to come as they were.
        for index in (0..path.len()).rev() {
            let poly = self.argument("path", path[index])?;
            if !self.may_have_inner_links(poly) {
                continue;
            }
            let previous = index.checked_sub(1).map_or(PolyRef::NULL, |before| path[before]);
            let next = path.get(index + 1).copied().unwrap_or_default();
            let way_in = self.poly(previous).and_then(|before| before.link_to(poly.reference()));
            let from = way_in.map_or(start, |link| link.midpoint);
            let to =
                poly.link_to(next).map_or_else(|| poly.outline().clamp(end), |link| link.midpoint);
            let step = Step { from, to, poly: poly.info(), previous, next };
            let Traversal { cost, jumps } = self.traverse(filter, poly, &step)?;
            path.cost = (path.cost - (self.cost(filter, poly, &step)? - cost)).max(0.0);
            let inserted = jumps.iter().flat_map(|jump| [jump.connection, poly.reference()]);
            path.polys.splice(index + 1..index + 1, inserted);
        }
        Ok(())
    }
}
