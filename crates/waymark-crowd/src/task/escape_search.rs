//! A start, a threat and a distance in; the waypoints of an escape out.
//!
//! Dijkstra's search spreads over points on the polygons' edges, and pays extra for ground near the threat.
//! It looks twice as far as the agent has to go, because only what lies beyond a place tells whether that
//! is a nook. Each direction from the threat puts up the way that gets furthest. The one that is cheap,
//! goes on, and ends in the open wins.
//!
//! ```text
//!            distance      horizon
//!   threat  o   |  #########  :
//!      x     \  |  pocket  #  :     far enough, but it leads nowhere
//!             \ |  #########  :
//!              `o - - - - - - o     the escape ends at the distance, on a way that goes on
//! ```

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::f32::consts::TAU;
use core::ops::Range;

use landmark_common::Vec2;
use landmark_common::math::{ceil, sqrt};
use waymark::{MAX_AREAS, NavMeshQuery, Poly, PolyFilter, PolyRef};

use crate::flat::{direction, flat, nearest_to_origin, raised};
use crate::{Result, Vec3};

/// The horizon, in distances.
const HORIZON: f32 = 2.0;

/// The most space between two points on an edge, in distances.
const SPACING: f32 = 0.4;

/// The directions from the threat that are told apart.
const SECTORS: usize = 24;

/// What a way right through the threat costs extra, for each unit of its length within the danger.
const DANGER: f32 = 16.0;

/// The danger reaches as far as the agent is at the start, and at least this part of the distance.
const LEAST_DANGER: f32 = 0.3;

/// What a dead end counts against a way, and what walls all round its end do, in distances of running.
const DEAD_END: f32 = 4.0;
const ENCLOSURE: f32 = 4.0;

#[derive(Clone, Copy)]
struct Node {
    point: Vec3,
    /// The polygon or link that a way goes on over.
    onward: PolyRef,
    cost: f32,
    parent: usize,
}

struct Search<'a, 'q, F> {
    query: &'a mut NavMeshQuery<'q>,
    filter: &'a F,
    threat: Vec2,
    distance: f32,
    danger_radius: f32,
    agent_radius: f32,
    /// The start comes first.
    nodes: Vec<Node>,
    /// The nodes that can be walked to over each polygon that has been seen.
    nodes_of: BTreeMap<PolyRef, Range<usize>>,
}

/// A way that a direction puts up.
struct Candidate {
    /// From the start to where it is far enough.
    way: Vec<Node>,
    demerit: f32,
}

/// At least one point. The last is `distance` from the threat, or else as far as any.
pub(super) fn find_escape(
    (poly, start): (PolyRef, Vec3),
    threat: Vec3,
    distance: f32,
    agent_radius: f32,
    query: &mut NavMeshQuery<'_>,
    filter: &impl PolyFilter,
) -> Result<Vec<Vec3>> {
    let mut search = Search {
        query,
        filter,
        threat: flat(threat),
        distance,
        danger_radius: flat(start - threat).length().max(LEAST_DANGER * distance),
        agent_radius,
        nodes: vec![Node { point: start, onward: poly, cost: 0.0, parent: 0 }],
        nodes_of: BTreeMap::new(),
    };
    search.spread()?;
    let candidates =
        search.furthest_by_sector().into_iter().flatten().map(|end| search.candidate(end));
    let best = candidates.min_by(|a, b| a.demerit.total_cmp(&b.demerit));
    Ok(best.map_or(vec![start], |best| search.waypoints(&best.way)))
}

impl<F: PolyFilter> Search<'_, '_, F> {
    fn clearance(&self, point: Vec3) -> f32 {
        flat(point).distance(self.threat)
    }

    /// How near a straight leg comes to the threat.
    fn clearance_along(&self, from: Vec3, to: Vec3) -> f32 {
        nearest_to_origin(flat(from) - self.threat, flat(to) - self.threat).length()
    }

    fn spread(&mut self) -> Result<()> {
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([Reverse((0.0_f32.to_bits(), 0))]);
        while let Some(Reverse((bits, index))) = open.pop() {
            let node = self.nodes[index];
            let is_at_horizon = self.clearance(node.point) >= 0.99 * HORIZON * self.distance;
            if bits != node.cost.to_bits() || is_at_horizon {
                continue;
            }
            let rate = self.cost_of_unit(self.query.nav_mesh().poly(node.onward)?);
            for next in self.nodes_over(node.onward)? {
                let to = self.nodes[next].point;
                let walked = node.cost + rate * node.point.distance(to);
                if walked >= self.nodes[next].cost {
                    continue;
                }
                let cost = walked + self.danger(node.point, to);
                if cost < self.nodes[next].cost {
                    (self.nodes[next].cost, self.nodes[next].parent) = (cost, index);
                    open.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
        Ok(())
    }

    fn cost_of_unit(&self, poly: Poly<'_>) -> f32 {
        let of_mesh = self.query.nav_mesh().area_costs()[usize::from(poly.area()) % MAX_AREAS];
        let of_link = poly.off_mesh_connection().map_or(1.0, |link| link.cost);
        self.filter.cost_range(poly.area()).0 * of_mesh * of_link
    }

    fn danger(&self, from: Vec3, to: Vec3) -> f32 {
        let depth = 1.0 - self.clearance_along(from, to) / self.danger_radius;
        let inside =
            (depth > 0.0).then(|| self.part_within(from, to, self.danger_radius)).flatten();
        inside
            .map_or(0.0, |part| DANGER * depth * (part.end - part.start) * flat(to - from).length())
    }

    /// The part of a segment, from 0 to 1, that is within `radius` of the threat.
    fn part_within(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Range<f32>> {
        let (heading, length) = flat(to - from).normalize_and_length();
        let offset = self.threat - flat(from);
        let (along, across) = (heading.dot(offset), heading.perp_dot(offset));
        let half_chord = sqrt((radius * radius - across * across).max(0.0));
        let [start, end] = [along - half_chord, along + half_chord].map(|at| at.clamp(0.0, length));
        (start < end).then(|| start / length..end / length)
    }

    fn nodes_over(&mut self, poly: PolyRef) -> Result<Range<usize>> {
        if let Some(known) = self.nodes_of.get(&poly) {
            return Ok(known.clone());
        }
        let (first, mut places) = (self.nodes.len(), Vec::new());
        let mesh = self.query.nav_mesh();
        for link in mesh.poly(poly)?.links().iter().filter(|link| link.edge().is_none()) {
            if self.query.is_valid_poly_ref(link.target(), self.filter) {
                places.push((link.target(), link.midpoint()));
            }
        }
        if !poly.is_off_mesh() {
            self.sample_edges(poly, &mut places)?;
            self.sample_circles(poly, &mut places)?;
        }
        let unreached = |(onward, point)| Node { point, onward, cost: f32::INFINITY, parent: 0 };
        self.nodes.extend(places.into_iter().map(unreached));
        self.nodes_of.insert(poly, first..self.nodes.len());
        Ok(first..self.nodes.len())
    }

    fn sample_edges(&self, poly: PolyRef, places: &mut Vec<(PolyRef, Vec3)>) -> Result<()> {
        let center = self.query.nav_mesh().poly(poly)?.center();
        for edge in self.query.get_poly_wall_segments(poly, self.filter)? {
            let Some(part) = self.part_within(edge.start, edge.end, HORIZON * self.distance) else {
                continue;
            };
            let (start, end) =
                (edge.start.lerp(edge.end, part.start), edge.start.lerp(edge.end, part.end));
            let count =
                ceil(flat(end - start).length() / (SPACING * self.distance)).clamp(1.0, 16.0);
            let at = |index: f32| start.lerp(end, index / count);
            match edge.neighbor {
                Some(next) => {
                    places.extend((0..count as u8).map(|i| (next, at(f32::from(i) + 0.5))));
                }
                // A little way off the wall, so that rays from there do not graze it.
                None => places.extend((0..=count as u8).map(|i| {
                    let point = at(f32::from(i));
                    (
                        poly,
                        point + (0.1 * (center - point)).clamp_length_max(0.1 * self.agent_radius),
                    )
                })),
            }
        }
        Ok(())
    }

    /// A large polygon has no edge where the agent wants to go.
    fn sample_circles(&self, poly: PolyRef, places: &mut Vec<(PolyRef, Vec3)>) -> Result<()> {
        let corners = self.query.nav_mesh().poly(poly)?.corners();
        let [low, high] = [Vec2::min, Vec2::max]
            .map(|pick| corners.iter().map(|&corner| flat(corner)).fold(flat(corners[0]), pick));
        if (high - low).max_element() < SPACING * self.distance {
            return Ok(());
        }
        for heading in (0..SECTORS).map(|sector| direction(sector as f32 * TAU / SECTORS as f32)) {
            for radius in [self.danger_radius, self.distance, HORIZON * self.distance] {
                let point = self.threat + heading * radius;
                if point.clamp(low, high) == point
                    && let (place, true) =
                        self.query.closest_point_on_poly(poly, raised(point, 0.0))?
                {
                    places.push((poly, place));
                }
            }
        }
        Ok(())
    }

    /// How far a node has got, from 0 to 1 at the horizon.
    fn depth(&self, node: &Node) -> f32 {
        (self.clearance(node.point) / (0.99 * HORIZON * self.distance)).min(1.0)
    }

    /// For each direction, the node that gets furthest. Of those that are as far, the cheapest.
    fn furthest_by_sector(&self) -> [Option<usize>; SECTORS] {
        let mut furthest = [None::<usize>; SECTORS];
        let is_end = |node: &Node| node.cost.is_finite() && !node.onward.is_off_mesh();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| is_end(node)) {
            let offset = flat(node.point) - self.threat;
            let turns = libm::atan2f(offset.y, offset.x) / TAU + 1.0;
            let best = &mut furthest[(turns * SECTORS as f32 + 0.5) as usize % SECTORS];
            let rank = |node: &Node| (self.depth(node), -node.cost);
            if best.is_none_or(|best| rank(node) > rank(&self.nodes[best])) {
                *best = Some(index);
            }
        }
        furthest
    }

    fn candidate(&mut self, end: usize) -> Candidate {
        let parent = |&index: &usize| (index != 0).then(|| self.nodes[index].parent);
        let mut way: Vec<_> =
            core::iter::successors(Some(end), parent).map(|at| self.nodes[at]).collect();
        way.reverse();
        self.end_at_distance(&mut way);
        let (last, furthest) = (way[way.len() - 1], &self.nodes[end]);
        let shortfall = (1.0 - self.clearance(furthest.point) / self.distance).max(0.0);
        let dead_end = ((1.0 - self.depth(furthest)) * HORIZON / (HORIZON - 1.0)).min(1.0);
        let demerit =
            last.cost / self.distance + DEAD_END * dead_end + ENCLOSURE * self.enclosure(&last);
        // Being far enough comes before all else.
        Candidate { way, demerit: if shortfall > 0.0 { 1e30 * shortfall } else { demerit } }
    }

    /// Cuts a way off where it leaves the circle of the distance for the last time.
    fn end_at_distance(&self, way: &mut Vec<Node>) {
        let last_inside = way.iter().rposition(|node| self.clearance(node.point) < self.distance);
        let Some(inside) = last_inside.filter(|&inside| inside + 1 < way.len()) else { return };
        way.truncate(inside + 2);
        let (from, to) = (way[inside], way[inside + 1]);
        let part =
            self.part_within(from.point, to.point, self.distance).map_or(1.0, |part| part.end);
        if !from.onward.is_off_mesh()
            && let Ok((point, _)) =
                self.query.closest_point_on_poly(from.onward, from.point.lerp(to.point, part))
        {
            way[inside + 1] =
                Node { point, cost: from.cost + part * (to.cost - from.cost), ..from };
        }
    }

    /// The part of the view from a place that walls take: 0 in the open, and 1 in a cell.
    fn enclosure(&mut self, node: &Node) -> f32 {
        const RAYS: usize = 8;
        let free = (0..RAYS).filter_map(|ray| {
            let way = direction(ray as f32 * TAU / RAYS as f32) * (0.5 * self.distance);
            let hit = self.query.raycast(
                node.onward,
                node.point,
                node.point + raised(way, 0.0),
                self.filter,
            );
            hit.ok().map(|hit| hit.t().min(1.0))
        });
        1.0 - free.sum::<f32>() / RAYS as f32
    }

    /// Leaves out the nodes that a straight walk can do without, and not come nearer to the threat.
    fn waypoints(&mut self, way: &[Node]) -> Vec<Vec3> {
        let (mut points, mut anchor) = (Vec::new(), 0);
        while anchor + 1 < way.len() {
            let mut clearance = self.danger_radius;
            let mut next = anchor + 1;
            for to in anchor + 1..way.len() {
                clearance = clearance.min(self.clearance_along(way[to - 1].point, way[to].point));
                if self.clearance_along(way[anchor].point, way[to].point) >= 0.95 * clearance
                    && self.is_in_view(&way[anchor], way[to].point)
                {
                    next = to;
                }
            }
            points.push(way[next].point);
            anchor = next;
        }
        if points.is_empty() { vec![way[0].point] } else { points }
    }

    fn is_in_view(&mut self, from: &Node, to: Vec3) -> bool {
        !from.onward.is_off_mesh()
            && self
                .query
                .raycast(from.onward, from.point, to, self.filter)
                .is_ok_and(|hit| hit.reached_goal())
    }
}
