//! The careful way to follow a ray, for when it touches a corner, as every leg of a path does.
//!
//! It visits every polygon that the segment touches, and keeps the furthest.

use alloc::vec::Vec;

use super::ray_walk::{Ray, Wall};
use super::walls::for_each_segment;
use crate::nav_mesh::World;
use crate::search::{Node, Nodes};
use crate::{Link, Poly, PolyFilter, PolyRef, Vec3, plan};

impl Ray {
    /// Breadth first. A node's cost is how far along the ray its polygon reaches.
    #[inline(never)]
    pub(super) fn search(
        &self,
        world: &World,
        nodes: &mut Nodes,
        from: Poly<'_>,
        filter: &impl PolyFilter,
        path: &mut Vec<PolyRef>,
    ) -> Option<Wall> {
        nodes.restart(world, from, self.start);
        let mut index = 0;
        while let Some(poly) = nodes.list.get(index as usize).and_then(|node| world.poly(node.poly))
        {
            let reach = self.reach(poly);
            if self.ends_in(poly) || (reach >= 1.0 && index > 0) {
                nodes.trace(index, path);
                return None;
            }
            nodes.list[index as usize].cost = if reach < 1.0 { reach } else { 0.0 };
            for link in poly
                .links()
                .iter()
                .filter(|link| link.edge().is_some() && filter.admits(link.info()))
            {
                if nodes.find(link.node()).is_none() && self.touches_portal(world, poly, link) {
                    nodes.visit(link, index);
                }
            }
            index += 1;
        }
        let (last, wall) = self.find_wall(world, &nodes.list, filter);
        nodes.trace(last, path);
        Some(wall)
    }

    fn ends_in(&self, poly: Poly<'_>) -> bool {
        let (outline, near) = (poly.outline(), 2.0 * self.slack);
        !outline.excludes(self.end, near)
            && plan::distance_squared(outline.clamp(self.end), self.end) <= near * near
    }

    /// The largest parameter at which the ray's line touches the polygon; 0 if it is not ahead.
    fn reach(&self, poly: Poly<'_>) -> f32 {
        let outline = poly.outline();
        let (left, right) = outline.sides(self.start, self.direction, self.margin);
        let touch = |edge: usize| {
            let (a, b) = outline.edge(edge);
            if (left | right) >> edge & 1 == 0 {
                plan::dot(a - self.start, self.direction)
                    / plan::dot(self.direction, self.direction)
            } else if (left & right >> 1) >> edge & 1 == 1 {
                plan::turn(a, b, self.start) / plan::cross(self.direction, b - a)
            } else {
                0.0
            }
        };
        (0..outline.len()).map(touch).fold(0.0, f32::max)
    }

    /// A path bends at the rounded ends of a portal, so those count as well as the true ones.
    fn touches_portal(&self, world: &World, poly: Poly<'_>, link: &Link) -> bool {
        let (left, right) = link.portal(poly.outline());
        let exact = || {
            world.exact_portal(poly, link).is_some_and(|(left, right)| self.touches(left, right))
        };
        self.touches(left, right) || (link.crosses_border && exact())
    }

    fn touches(&self, a: Vec3, b: Vec3) -> bool {
        let [side_a, side_b] = [a, b].map(|p| plan::cross(self.direction, p - self.start));
        if side_a.min(side_b) > self.margin || side_a.max(side_b) < -self.margin {
            return false;
        }
        // `margin` lets a corner be up to the root of 2 times the slack away, and this must agree.
        let near = |p, from, to| plan::to_segment(p, from, to).0 <= 2.0 * self.slack * self.slack;
        let straddles = |x: f32, y: f32| (x < 0.0) != (y < 0.0);
        let collinear = side_a.abs().max(side_b.abs()) <= self.margin;
        (!collinear
            && straddles(side_a, side_b)
            && straddles(plan::turn(a, b, self.start), plan::turn(a, b, self.end)))
            || near(a, self.start, self.end)
            || near(b, self.start, self.end)
            || near(self.start, a, b)
            || near(self.end, a, b)
    }

    /// Of the walls at the furthest point reached, the one that faces the ray most, and its node.
    fn find_wall(&self, world: &World, visited: &[Node], filter: &impl PolyFilter) -> (u32, Wall) {
        let t = visited.iter().fold(0.0, |furthest, node| node.cost.max(furthest));
        let point = self.start + self.direction * t;
        let furthest = visited.iter().position(|node| node.cost == t).unwrap_or(0) as u32;
        let back = -self.direction.with_y(0.0).normalize_or_zero();
        let (mut best, mut facing) =
            ((furthest, Wall { t, along: Vec3::new(-back.z, 0.0, back.x), edge: None }), f32::MIN);
        let near = 4.0 * self.slack;
        for (poly, index) in visited.iter().filter_map(|node| world.poly(node.poly)).zip(0..) {
            if poly.outline().excludes(point, near) {
                continue;
            }
            for_each_segment(poly, filter, |edge, segment| {
                let normal = plan::inward_normal(segment.start, segment.end);
                let is_here = plan::to_segment(point, segment.start, segment.end).0 <= near * near;
                if segment.neighbor.is_none() && is_here && normal.dot(back) > facing {
                    (best, facing) = (
                        (index, Wall { t, along: segment.end - segment.start, edge: Some(edge) }),
                        normal.dot(back),
                    );
                }
            });
        }
        best
    }
}

impl World {
    /// The left and right end of the part of an edge that the target's edge really overlaps.
    pub(crate) fn exact_portal(&self, poly: Poly<'_>, link: &Link) -> Option<(Vec3, Vec3)> {
        let (a, b) = poly.outline().edge(link.edge()?);
        if !link.crosses_border {
            return Some((a, b));
        }
        let (their_right, their_left) = self.poly(link.target)?.outline().edge(link.target_edge());
        let inside = |p: Vec3| plan::dot(p - a, b - a) > 0.0 && plan::dot(p - b, a - b) > 0.0;
        Some((
            if inside(their_left) { their_left } else { a },
            if inside(their_right) { their_right } else { b },
        ))
    }
}
