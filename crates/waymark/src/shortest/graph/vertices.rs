//! Finds the vertices of a polygon's portals, by walking round each from portal to portal.
//!
//! ```text
//!        \   |   /
//!         \  |  /          The portal ends at a vertex are its fan. This one begins and ends at a
//!   -------- o ########    wall. Round a vertex in open ground, the fan is a full circle.
//!           ##########
//! ```

use super::{Graph, LEFT, NONE, Portal, PortalEnd, RIGHT, SIDES, Vertex};
use crate::nav_mesh::World;
use crate::shortest::point::Point;

impl Graph {
    pub(super) fn survey(&mut self, world: &World, polygon: u32) {
        for portal in self.polygons[polygon as usize].portals() {
            self.reverse_of(world, portal);
            for side in SIDES {
                if self.portals[portal as usize].vertices[side] == NONE {
                    self.add_vertex(world, PortalEnd::new(portal, side));
                }
            }
            let behind = self.polygons[self.portals[portal as usize].behind as usize];
            self.portals[portal as usize].is_dead_end =
                behind.portals().len() == 1 && !behind.has_link_ends();
        }
        let polygon = &mut self.polygons[polygon as usize];
        let portals = &self.portals[polygon.portals[0] as usize..polygon.portals[1] as usize];
        let is_outside = |end: Point| portals.iter().any(|portal| portal.spread(end) < 0.0);
        polygon.is_bent =
            portals.iter().any(|portal| SIDES.iter().any(|&side| is_outside(portal.end(side))));
        polygon.is_surveyed = true;
    }

    /// The same portal as seen from behind, which only a corrupt tile lacks.
    pub(super) fn reverse_of(&mut self, world: &World, portal: u32) -> Option<u32> {
        let Portal { target, reverse, .. } = self.portals[portal as usize];
        if reverse != NONE {
            return Some(reverse);
        }
        let ours = self.sources[portal as usize];
        let (behind, owner) = (self.list(world, target), self.polygons[ours.owner as usize]);
        self.portals[portal as usize].behind = behind.unwrap_or(ours.owner);
        let reverse = self.polygons[behind? as usize].portals().find(|&other| {
            self.portals[other as usize].target == owner.reference
                && self.sources[other as usize].edges == [ours.edges[1], ours.edges[0]]
        })?;
        self.portals[portal as usize].reverse = reverse;
        let back = &mut self.portals[reverse as usize];
        (back.behind, back.reverse) = (ours.owner, portal);
        Some(reverse)
    }

    fn add_vertex(&mut self, world: &World, end: PortalEnd) {
        let (vertex, first) = (self.vertices.len() as u32, self.fans.len());
        // The walk lists polygons, whose link ends become vertices too.
        self.vertices.push(Vertex { row: NONE, fan: [0, 0] });
        let is_closed = self.walk_round(world, end, vertex);
        if !is_closed && let Some(back) = self.adjoining(end) {
            let onwards = self.fans.len() - first;
            self.walk_round(world, back, vertex);
            self.fans[first + onwards..].reverse();
            self.fans[first..].rotate_left(onwards);
        }
        // The least coordinates stand for the vertex, whichever polygon was met first.
        let fan = &self.fans[first..];
        let positions = fan.iter().map(|end| self.sources[end.portal()].ends[end.side()]);
        let position = positions.reduce(|a, b| if b < a { b } else { a }).unwrap_or_default();
        for end in fan {
            let portal = &mut self.portals[end.portal()];
            (portal.ends[end.side()], portal.touches_wall[end.side()]) = (position, !is_closed);
        }
        let owner = self.polygons[self.owner(end.portal()) as usize].reference;
        let index = self.index.as_ref().filter(|_| !is_closed);
        let row = index.and_then(|index| index.row_of_corner(world.poly(owner)?, position));
        let fan = [first as u32, self.fans.len() as u32];
        self.vertices[vertex as usize] = Vertex { row: row.unwrap_or(NONE), fan };
    }

    /// Adds portal ends to the vertex, through the portal of `first` and onwards. Returns whether it came
    /// full circle.
    fn walk_round(&mut self, world: &World, first: PortalEnd, vertex: u32) -> bool {
        let mut end = first;
        while self.attach(end, vertex) {
            let Some(reverse) = self.reverse_of(world, end.portal() as u32) else { return false };
            let facing = PortalEnd::new(reverse, 1 - end.side());
            match self.attach(facing, vertex).then(|| self.adjoining(facing)).flatten() {
                Some(next) => end = next,
                None => return false,
            }
        }
        end == first && self.portals[end.portal()].vertices[end.side()] == vertex
    }

    /// Returns false if the end has a vertex already.
    fn attach(&mut self, end: PortalEnd, vertex: u32) -> bool {
        let slot = &mut self.portals[end.portal()].vertices[end.side()];
        let is_free = *slot == NONE;
        if is_free {
            *slot = vertex;
            self.fans.push(end);
        }
        is_free
    }

    /// The end of another portal of the same polygon that carries on from `end`. Each must be the other's
    /// nearest, so that a fan is the same from wherever it is walked.
    fn adjoining(&self, end: PortalEnd) -> Option<PortalEnd> {
        self.nearest_end(end).filter(|&other| self.nearest_end(other) == Some(end))
    }

    fn nearest_end(&self, end: PortalEnd) -> Option<PortalEnd> {
        let (ours, side) = (&self.sources[end.portal()], end.side());
        let (mut nearest, mut least) = (None, f32::MAX);
        for other in self.polygons[ours.owner as usize].portals() {
            let theirs = &self.sources[other as usize];
            let apart = |axis: usize| (ours.ends[side][axis] - theirs.ends[1 - side][axis]).abs();
            let gap = apart(0).max(apart(1));
            if gap <= ours.tolerance.max(theirs.tolerance).min(least)
                && other as usize != end.portal()
            {
                (nearest, least) = ((gap < least).then_some(PortalEnd::new(other, 1 - side)), gap);
            }
        }
        nearest
    }

    /// The directions in which the two walls leave a vertex, that of its fan's right end first; `None` in
    /// open ground.
    pub(in crate::shortest) fn walls_at(&self, world: &World, vertex: u32) -> Option<[Point; 2]> {
        let (&first, &last) = self.fan(vertex).first().zip(self.fan(vertex).last())?;
        if !self.portals[first.portal()].touches_wall[first.side()] {
            return None;
        }
        let [right, left] = if first.side() == RIGHT { [first, last] } else { [last, first] };
        Some([self.wall_beside(world, right)?, self.wall_beside(world, left)?])
    }

    /// The wall is the rest of the portal's own edge, or else the next edge.
    fn wall_beside(&self, world: &World, end: PortalEnd) -> Option<Point> {
        let source = &self.sources[end.portal()];
        let outline = world.poly(self.polygons[source.owner as usize].reference)?.outline();
        let (count, edge) = (outline.len(), usize::from(source.edges[0]));
        let steps = if end.side() == LEFT { [1, 0, count - 1] } else { [0, 1, 2] };
        let [before, corner, after] =
            steps.map(|step| Point::from(outline.corner((edge + step) % count)));
        let position = self.portals[end.portal()].end(end.side());
        let is_at_corner = corner.distance(position) <= f64::from(source.tolerance)
            || corner == source.ends[end.side()].into();
        Some(if is_at_corner { after - position } else { corner - before })
    }
}
