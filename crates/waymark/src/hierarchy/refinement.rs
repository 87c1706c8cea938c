//! The search over polygons: greedy A* that steers by the abstract route's subgoals.
//!
//! It is not confined to the route, so it finds a path whenever there is one. It enters each polygon
//! where the line to its subgoal crosses the portal, which keeps its costs close to the length of the
//! finished path, and never opens a polygon twice.

use alloc::collections::binary_heap::{BinaryHeap, PeekMut};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::abstract_search::AbstractSearch;
use super::clusters::Clusters;
use crate::nav_mesh::World;
use crate::ranked::Ranked;
use crate::search::{Node, Nodes, Request};
use crate::{Link, PolyFilter, PolyRef, Result, Step, Vec3, plan};

/// What the search knows of a node besides its record.
#[derive(Debug, Clone, Copy)]
struct Mark {
    /// The subgoal that it heads for.
    aim: u32,
    is_closed: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Frontier {
    /// By node.
    marks: Vec<Mark>,
    /// Nodes by their totals. One whose total falls is added again.
    open: BinaryHeap<Reverse<Ranked>>,
    /// The best successor of the last node. It is usually the next, and then never enters the heap.
    held: Option<Ranked>,
}

impl Frontier {
    #[inline(always)]
    fn push(&mut self, node: u32, total: f32) {
        let entry = Ranked::new(total, node);
        if let Some(other) = self.held.replace(entry) {
            self.held = Some(other.min(entry));
            self.open.push(Reverse(other.max(entry)));
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        loop {
            let entry = match (self.held.take(), self.open.peek_mut()) {
                (Some(held), Some(mut top)) if top.0 < held => core::mem::replace(&mut top.0, held),
                (Some(held), _) => held,
                (None, top) => PeekMut::pop(top?).0,
            };
            if !core::mem::replace(&mut self.marks[entry.number() as usize].is_closed, true) {
                return Some(entry.number());
            }
        }
    }
}

pub(super) struct Refinement<'a, F> {
    pub world: &'a World,
    pub clusters: &'a Clusters,
    pub filter: &'a F,
    pub route: &'a AbstractSearch,
    pub nodes: &'a mut Nodes,
    pub frontier: &'a mut Frontier,
    /// The least cost of a unit of distance.
    pub least: f32,
    pub greed: f32,
}

impl<F: PolyFilter> Refinement<'_, F> {
    /// Replaces `path`, and returns its cost; `None` if there is none.
    pub(super) fn run(
        &mut self,
        request: Request<'_>,
        path: &mut Vec<PolyRef>,
    ) -> Result<Option<f32>> {
        let world = self.world;
        self.nodes.restart(world, request.from, request.start);
        self.frontier.marks.clear();
        self.frontier.marks.push(Mark { aim: 0, is_closed: false });
        self.frontier.open.clear();
        self.frontier.held = Some(Ranked::new(0.0, 0));
        while let Some(index) = self.frontier.pop() {
            let node = self.nodes.list[index as usize];
            if node.poly == request.to.reference() {
                self.nodes.trace(index, path);
                let last = Step {
                    from: node.position,
                    to: request.end,
                    poly: request.to.info(),
                    previous: self.nodes.previous(&node),
                    next: PolyRef::NULL,
                };
                return Ok(Some(node.cost + world.cost(self.filter, request.to, &last)?));
            }
            self.expand(index, node)?;
        }
        Ok(None)
    }

    #[inline]
    fn expand(&mut self, index: u32, from: Node) -> Result<()> {
        let (filter, previous) = (self.filter, self.nodes.previous(&from));
        let world = self.world;
        let Some(poly) = world.poly(from.poly) else { return Ok(()) };
        let mut aim = self.frontier.marks[index as usize].aim;
        if aim as usize + 1 < self.route.subgoals.len() {
            aim = aim.max(
                self.clusters
                    .index_of(poly.node())
                    .map_or(0, |index| self.route.aim(index.cluster)),
            );
        }
        let subgoal = self.route.subgoals[aim as usize];
        for link in
            poly.links().iter().filter(|link| link.target != previous && filter.admits(link.info()))
        {
            let known = self.nodes.find(link.node());
            if known.is_some_and(|node| self.frontier.marks[node as usize].is_closed) {
                continue;
            }
            let position = match link.edge() {
                Some(_) => entry(from.position, link.portal(poly.outline()), subgoal.position)
                    .with_y(link.midpoint.y),
                None => end_of_lane(world, (&from, previous), link, subgoal.position),
            };
            let step = Step {
                from: from.position,
                to: position,
                poly: poly.info(),
                previous,
                next: link.target,
            };
            let cost = from.cost + world.cost(filter, poly, &step)?;
            let remaining =
                (position.distance(subgoal.position) * self.least + subgoal.remaining) * self.greed;
            let node = Node { poly: link.target, position, cost, remaining, parent: index };
            match known.map(|known| (known, &mut self.nodes.list[known as usize])) {
                None => {
                    self.frontier.push(self.nodes.insert(link.node(), node), cost + remaining);
                    self.frontier.marks.push(Mark { aim, is_closed: false });
                    if world.is_large() {
                        world.prefetch_links(link.target);
                        world.prefetch_outline(link.target);
                    }
                }
                Some((known, old)) if cost + remaining < old.cost + old.remaining => {
                    (*old, self.frontier.marks[known as usize].aim) = (node, aim);
                    self.frontier.push(known, cost + remaining);
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// Where a link gets onto a connection or off it, on the way from a node to `to`.
#[inline(never)]
fn end_of_lane(world: &World, (from, previous): (&Node, PolyRef), link: &Link, to: Vec3) -> Vec3 {
    let onto = || {
        let lanes = world.connection(link.target)?.lanes_from(link.wide_end()?)?;
        Some(lanes.at(lanes.guess_between(from.position, to))[0])
    };
    let off = || {
        let piece = world.connection(from.poly).filter(|_| !previous.is_null())?;
        let lanes = piece.lanes_from(piece.end_on(previous).ok()?)?;
        Some(lanes.at(lanes.nearest_to(from.position))[1])
    };
    if link.target.is_off_mesh() { onto() } else { off() }.unwrap_or(link.midpoint)
}

/// The point of a portal on the shortest way from `from` to `to` that touches it.
#[inline]
fn entry(from: Vec3, (left, right): (Vec3, Vec3), to: Vec3) -> Vec3 {
    let along = right - left;
    let (near, far) = (plan::cross(along, from - left).abs(), plan::cross(along, to - left).abs());
    let at = (plan::dot(along, from - left) * far + plan::dot(along, to - left) * near)
        / ((near + far) * plan::dot(along, along));
    // A portal without width gives NaN, which this turns into 0.
    left + along * if at > 0.0 { at.min(1.0) } else { 0.0 }
}
