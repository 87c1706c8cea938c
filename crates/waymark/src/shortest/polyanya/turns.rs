//! New roots: where a path may turn, and the non-observable successors that are seen from there.

use super::labels::{Place, Ticket};
use super::open_list::{Task, Turn};
use super::{Arrival, Interval, Objective, Polyanya, Root};
use crate::PolyFilter;
use crate::shortest::graph::{LEFT, NONE, Polygon, Portal, PortalEnd, RIGHT, SIDES};
use crate::shortest::point::Point;

/// A polygon that touches the root, and so is in full view.
#[derive(Clone, Copy)]
pub(super) struct FanEntry {
    polygon: u32,
    /// The portal of its own by which it was entered.
    entrance: u32,
    previous_step: u32,
}

/// A ray that takes the place of one side of an interval.
struct Clip {
    side: usize,
    ray: Point,
}

impl<F: PolyFilter, O: Objective> Polyanya<'_, F, O> {
    #[inline(always)]
    pub(super) fn queue_turn(&mut self, interval: &Interval, corner: PortalEnd, step: u32) {
        let Some((root, ticket)) = self.root_at(interval.root, corner, step) else { return };
        let vertex = self.graph.portals[corner.portal()].vertices[corner.side()];
        let bound = self.objective.bound_from(root, &self.graph, vertex);
        if bound < self.ceiling {
            let heading = interval.rays[corner.side()];
            self.memory.open.push(bound, Task::Turn(Turn { root, heading, corner, step, ticket }));
        }
    }

    pub(super) fn queue_landing(
        &mut self,
        root: Root,
        vertex: u32,
        polygon: u32,
        step: u32,
        ticket: Ticket,
    ) {
        let bound = self.objective.bound_from(root, &self.graph, vertex);
        if bound < self.ceiling {
            self.memory.open.push(bound, Task::Land { root, polygon, step, ticket });
        }
    }

    /// The root at one end of a portal, if no better path has come to it.
    #[inline(always)]
    fn root_at(&mut self, from: Root, corner: PortalEnd, step: u32) -> Option<(Root, Ticket)> {
        let (portal, side) = (&self.graph.portals[corner.portal()], corner.side());
        let vertex = portal.vertices[side];
        if !self.objective.may_turn(from, &self.graph, vertex, portal.end(side)) {
            return None;
        }
        let (root, labels) = (from.walked_to(portal.end(side)), &mut self.memory.labels);
        let spread = portal.spread(from.position);
        let extent = (portal.end(LEFT) - from.position).dot(portal.end(RIGHT) - from.position);
        let mut place = Place::Vertex(vertex);
        // A path along a portal sees one side of a wall without thickness, and an equally long path
        // may see the other. So it competes only with those along the same portal.
        if spread * spread <= 16.0 * self.slack * self.slack * extent {
            if labels.is_beaten(place, root.length) {
                return None;
            }
            place = Place::Along(corner);
        }
        let arrival = Arrival { length: root.length, step };
        Some((root, labels.offer((&self.graph, &self.memory.trail), place, side, arrival)?))
    }

    /// Goes round a corner, into the shadow behind it.
    #[inline]
    pub(super) fn turn(&mut self, &Turn { root, heading, corner, step, ticket }: &Turn) {
        if !self.memory.labels.holds(ticket, Arrival { length: root.length, step }) {
            return;
        }
        let (entrance, side) = (self.graph.portals[corner.portal()], corner.side());
        let inwards = if side == LEFT { 1.0 } else { -1.0 };
        for index in self.graph.polygons[entrance.behind as usize].portals() {
            let portal = &self.graph.portals[index as usize];
            let [outer, inner] = [side, 1 - side]
                .map(|end| inwards * heading.cross(portal.end(end) - root.position));
            if (outer < 0.0 || inner <= 0.0) && index != entrance.reverse {
                let clip = (inner > 0.0).then_some(Clip { side: 1 - side, ray: heading });
                self.look_through(root, index, clip, step);
            }
        }
        self.fan_out(root);
    }

    pub(super) fn land(&mut self, root: Root, polygon: u32, step: u32, ticket: Ticket) {
        if self.memory.labels.holds(ticket, Arrival { length: root.length, step }) {
            self.memory.fan.push(FanEntry { polygon, entrance: NONE, previous_step: step });
            self.fan_out(root);
        }
    }

    /// Empties the list of polygons that touch the root. Each may add others.
    #[inline]
    fn fan_out(&mut self, root: Root) {
        let mut next = 0;
        while let Some(&entry) = self.memory.fan.get(next) {
            let polygon = self.graph.enter(entry.polygon);
            let step = self.memory.trail.enter(entry.polygon, entry.previous_step);
            if self.has_targets(&polygon) {
                self.walk_to_targets(&polygon, root, None, step);
            }
            for index in polygon.portals().filter(|&index| index != entry.entrance) {
                self.look_through(root, index, None, step);
            }
            next += 1;
        }
        self.memory.fan.clear();
    }

    /// Makes the successor at a portal of a polygon that the root is in.
    #[inline(always)]
    fn look_through(&mut self, root: Root, index: u32, clip: Option<Clip>, step: u32) {
        let portal = &self.graph.portals[index as usize];
        let mut rays = SIDES.map(|side| portal.end(side) - root.position);
        for side in SIDES {
            self.objective.note(root, portal.vertices[side], rays[side], portal.touches_wall[side]);
        }
        if !self.may_pass(portal) {
            return;
        }
        let (spread, along) = (rays[LEFT].cross(rays[RIGHT]), rays[RIGHT] - rays[LEFT]);
        // Tiles round a shared vertex differently, so a point on one tile's corner may lie just past it.
        let is_at_end = |ray: &Point| ray.dot(*ray) <= self.slack * self.slack;
        let is_on_portal = (rays[LEFT].dot(rays[RIGHT]) <= 0.0 || rays.iter().any(is_at_end))
            && (spread <= 0.0 || spread * spread <= self.slack * self.slack * along.dot(along));
        if is_on_portal {
            let (polygon, entrance) = (portal.behind, portal.reverse);
            if self.memory.fan.iter().all(|entry| entry.polygon != polygon) {
                self.memory.fan.push(FanEntry { polygon, entrance, previous_step: step });
            }
        } else if spread > 0.0 {
            let mut ends_at_vertex = [true; 2];
            if let Some(Clip { side, ray }) = clip {
                (rays[side], ends_at_vertex[side]) = (ray, false);
            }
            let successor = Interval { root, rays, ends_at_vertex, portal: index, step };
            self.memory.open.add(&self.graph, &self.objective, (successor, portal), self.ceiling);
        } else {
            self.walk_along(root, index, step);
        }
    }

    /// Goes to the portals that are in line with the root, and so have no interval: those behind a vertex
    /// at which no path turns, and those that rounding has turned away.
    #[cold]
    pub(super) fn follow_collinear_portals(
        &mut self,
        interval: &Interval,
        entrance: &Portal,
        polygon: &Polygon,
        step: u32,
    ) {
        let (root, rays) = (interval.root, interval.rays);
        for index in polygon.portals().filter(|&index| index != entrance.reverse) {
            let portal = &self.graph.portals[index as usize];
            let [a, b] = SIDES.map(|side| portal.end(side) - root.position);
            let near = if b.dot(b) < a.dot(a) { b } else { a };
            // Through an entrance that is seen edge on, the rays also cover what lies before it,
            // on the other side of a thin wall.
            let is_past = |side| (entrance.end(side) - root.position).dot(near) <= near.dot(near);
            let faces_away = a.cross(b) <= 0.0
                && rays[LEFT].cross(near) > 0.0
                && near.cross(rays[RIGHT]) > 0.0
                && SIDES.into_iter().any(is_past);
            let is_on_ray = |side: usize| {
                let ray = rays[side];
                let reach = self.slack * self.slack * ray.dot(ray);
                interval.ends_at_vertex[side]
                    && near.dot(ray) >= ray.dot(ray)
                    && [a, b].iter().all(|&end| ray.cross(end) * ray.cross(end) <= reach)
            };
            if (faces_away || SIDES.into_iter().any(is_on_ray)) && self.may_pass(portal) {
                self.walk_along(root, index, step);
            }
        }
    }

    /// Walks to the nearer end of a portal that is seen edge on, and sees the polygon behind from there.
    ///
    /// Along thin walls that end need not be a corner: rounding can split a line of sight there, and
    /// leave each part short of the corner that the line leads to. Stopping at every such point of
    /// a baked mesh, where tile borders are full of them, would double the work.
    #[cold]
    fn walk_along(&mut self, from: Root, index: u32, step: u32) {
        let portal = self.graph.portals[index as usize];
        let [left, right] = SIDES.map(|side| from.position.distance(portal.end(side)));
        let near = usize::from(right < left);
        self.objective.note(from, portal.vertices[near], portal.end(near) - from.position, true);
        let may_stop =
            self.graph.has_thin_walls() || self.graph.is_corner(&portal, near, self.filter);
        if may_stop
            && let Some((root, ticket)) = self.root_at(from, PortalEnd::new(index, near), step)
        {
            self.queue_landing(root, portal.vertices[near], portal.behind, step, ticket);
        }
    }
}
