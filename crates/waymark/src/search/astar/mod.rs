//! A* from edge midpoint to edge midpoint, in steps that can be paused.
//!
//! It finds the corridor that `dtNavMeshQuery::findPath` finds. As there, a polygon has one record
//! for each way in which a tile border is crossed into it, and a record keeps the point at which it
//! was first reached. Unlike there, the estimate is scaled down by the cheapest cost in the mesh, so
//! that costs below 1 attract paths, and wide connections are crossed.

mod wide_links;

use super::{Node, Nodes, PathOutcome, PolyPath};
use crate::filter::checked_cost;
use crate::nav_mesh::{Exits, World};
use crate::{Link, Poly, PolyFilter, PolyInfo, PolyRef, Result, Step, Vec3, check};

/// Keeps rounding from making the estimate exceed the true cost.
const UNDERESTIMATE: f32 = 0.999;

/// The checked arguments of a path search.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub from: Poly<'a>,
    pub to: Poly<'a>,
    pub start: Vec3,
    pub end: Vec3,
}

impl<'a> Request<'a> {
    pub(crate) fn new(
        world: &'a World,
        start_ref: PolyRef,
        end_ref: PolyRef,
        start: Vec3,
        end: Vec3,
    ) -> Result<Self> {
        Ok(Self {
            from: world.argument("start_ref", start_ref)?,
            to: world.argument("end_ref", end_ref)?,
            start: check::position("start", start)?,
            end: check::position("end", end)?,
        })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct AStar {
    goal: PolyRef,
    goal_factor: f32,
    end: Vec3,
    /// The least that a unit of distance can cost, but no more than 1.
    scale: f32,
    /// The node nearest to the goal so far, and its distance.
    best: (u32, f32),
    reached: bool,
}

/// The node being expanded.
struct Origin {
    index: u32,
    node: Node,
    info: PolyInfo,
    previous: PolyRef,
    factor: f32,
}

impl AStar {
    pub(crate) fn start(
        world: &World,
        nodes: &mut Nodes,
        request: Request<'_>,
        filter: &impl PolyFilter,
    ) -> Result<Self> {
        filter.validate()?;
        let Request { from, to, start, end } = request;
        let distance = start.distance(end) * UNDERESTIMATE;
        let (goal, scale) = (to.reference(), world.cheapest_cost(filter).min(1.0));
        let reached = from.reference() == goal;
        nodes.restart_with_key(world, from, start, from.node() << 2);
        nodes.list[0].remaining = distance * scale;
        nodes.open.push_new(distance * scale);
        if reached {
            let step = Step {
                from: start,
                to: end,
                poly: to.info(),
                previous: PolyRef::NULL,
                next: PolyRef::NULL,
            };
            nodes.list[0].cost = world.cost(filter, to, &step)?;
        }
        Ok(Self {
            goal,
            goal_factor: world.cost_factor(to),
            end,
            scale,
            best: (0, distance),
            reached,
        })
    }

    pub(crate) fn outcome(&self, nodes: &Nodes) -> PathOutcome {
        match () {
            () if self.reached => PathOutcome::Reached,
            () if nodes.open.is_empty() => PathOutcome::Unreachable,
            () => PathOutcome::BudgetSpent,
        }
    }

    /// Expands up to `budget` nodes, and returns how many it did.
    pub(crate) fn advance(
        &mut self,
        world: &World,
        nodes: &mut Nodes,
        filter: &impl PolyFilter,
        budget: usize,
    ) -> Result<usize> {
        if self.reached {
            return Ok(0);
        }
        for spent in 0..budget {
            let Some(index) = nodes.open.peek() else { return Ok(spent) };
            let node = nodes.list[index as usize];
            if node.poly == self.goal {
                (self.best.0, self.reached) = (index, true);
                return Ok(spent + 1);
            }
            // Looking the links up first lets them load while the heap is put in order.
            let exits = world.exits(node.poly);
            nodes.open.pop();
            let Some(Exits { links, tag, factor }) = exits else { continue };
            let Some(last) = links.len().checked_sub(1) else { continue };
            let (info, previous) = (PolyInfo::new(node.poly, tag), nodes.previous(&node));
            let from = Origin { index, node, info, previous, factor };
            // Stepping over the way back by arithmetic saves a branch that cannot be foreseen.
            let skip = |next: usize| next + usize::from(links[next.min(last)].target == previous);
            let mut next = skip(0);
            while let Some(link) = links.get(next) {
                next = skip(next + 1);
                if link.target != previous && filter.admits(link.info()) {
                    if let Some(end) = link.wide_end().filter(|_| link.target != self.goal) {
                        self.cross(world, nodes, filter, &from, (link, end))?;
                        continue;
                    }
                    match nodes.find(link.key) {
                        Some(known) => self.improve(nodes, filter, &from, link, known)?,
                        None => self.discover(world, nodes, filter, &from, link)?,
                    }
                }
            }
        }
        Ok(budget)
    }

    #[inline(always)]
    fn discover(
        &mut self,
        world: &World,
        nodes: &mut Nodes,
        filter: &impl PolyFilter,
        from: &Origin,
        link: &Link,
    ) -> Result<()> {
        let (poly, position) = (link.target, link.midpoint);
        let cost = self.cost(filter, from, link, position)?;
        self.open_node(
            world,
            nodes,
            link.key,
            Node { poly, position, cost, remaining: 0.0, parent: from.index },
        );
        Ok(())
    }

    /// Gives a new record its estimate, and a place in the open list.
    #[inline(always)]
    fn open_node(&mut self, world: &World, nodes: &mut Nodes, key: u32, node: Node) {
        let distance = self.distance_left(&node);
        let remaining = distance * self.scale;
        let index = nodes.insert(key, Node { remaining, ..node });
        if world.is_large() {
            world.prefetch_links(node.poly);
            nodes.prefetch_around(key);
        }
        if distance < self.best.1 {
            self.best = (index, distance);
        }
        nodes.open.push_new(node.cost + remaining);
    }

    #[inline(always)]
    fn distance_left(&self, node: &Node) -> f32 {
        if node.poly == self.goal { 0.0 } else { node.position.distance(self.end) * UNDERESTIMATE }
    }

    #[inline(always)]
    fn improve(
        &self,
        nodes: &mut Nodes,
        filter: &impl PolyFilter,
        from: &Origin,
        link: &Link,
        index: u32,
    ) -> Result<()> {
        let node = &mut nodes.list[index as usize];
        // This settles most cases, and sooner than the cost of the step would.
        if node.cost <= from.node.cost {
            return Ok(());
        }
        let cost = self.cost(filter, from, link, node.position)?;
        if cost + node.remaining < node.cost + node.remaining {
            (node.cost, node.parent) = (cost, from.index);
            nodes.open.lower(index, cost + node.remaining);
        }
        Ok(())
    }

    /// From the start to `to`, where `link` enters its target, and on to the end if that is the goal.
    #[inline(always)]
    fn cost(&self, filter: &impl PolyFilter, from: &Origin, link: &Link, to: Vec3) -> Result<f32> {
        let (poly, previous, next) = (from.info, from.previous, link.target);
        let step = Step { from: from.node.position, to, poly, previous, next };
        let cost = from.node.cost + checked_cost(filter, &step)? * from.factor;
        if next != self.goal {
            return Ok(cost);
        }
        let (previous, next) = (from.node.poly, PolyRef::NULL);
        let last = Step { from: to, to: self.end, poly: link.info(), previous, next };
        Ok(cost + checked_cost(filter, &last)? * self.goal_factor)
    }

    /// The path to the goal, or to the node nearest to it so far.
    pub(crate) fn write_path(&self, nodes: &Nodes, path: &mut PolyPath) {
        self.write_path_to(self.best.0, nodes, path);
    }

    /// The same as a caller gets it. On a mesh with costs of its own, which Detour has no notion of,
    /// it also takes the connections within its polygons.
    pub(crate) fn finish(
        &self,
        world: &World,
        nodes: &Nodes,
        filter: &impl PolyFilter,
        path: &mut PolyPath,
    ) -> Result<()> {
        self.write_path(nodes, path);
        let has_costs = || {
            world.cheapest_connection_factor() < 1.0
                || world.areas().any(|area| world.area_cost(area) != 1.0)
        };
        if world.connections.len() > 0 && has_costs() {
            world.take_inner_links(filter, [nodes.list[0].position, self.end], path)?;
        }
        Ok(())
    }

    /// The path to the last polygon of `existing` that the search has met, if it has met any.
    pub(crate) fn write_path_rejoining(
        &self,
        world: &World,
        nodes: &Nodes,
        existing: &[PolyRef],
        path: &mut PolyPath,
    ) {
        let met = existing.iter().rev().find_map(|&poly| {
            let node = world.poly(poly)?.node();
            let keys = (4 * node..4 * node + 4).chain([4 * world.node_count + node]);
            let records = keys.filter_map(|key| nodes.find(key));
            records.min_by(|&a, &b| {
                nodes.list[a as usize].cost.total_cmp(&nodes.list[b as usize].cost)
            })
        });
        self.write_path_to(met.unwrap_or(self.best.0), nodes, path);
    }

    fn write_path_to(&self, mut last: u32, nodes: &Nodes, path: &mut PolyPath) {
        // A partial path stops before a connection rather than in the air.
        let node = &nodes.list[last as usize];
        if node.poly.is_off_mesh() && node.poly != self.goal && last != 0 {
            last = node.parent;
        }
        nodes.trace(last, &mut path.polys);
        path.cost = nodes.list[last as usize].cost;
        path.outcome = match self.outcome(nodes) {
            _ if path.last() == Some(&self.goal) => PathOutcome::Reached,
            PathOutcome::Reached => PathOutcome::BudgetSpent,
            outcome => outcome,
        };
    }
}
