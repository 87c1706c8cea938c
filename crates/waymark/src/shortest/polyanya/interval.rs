//! The search's nodes: a root, and the interval of a portal that is visible from it.

use crate::shortest::graph::{LEFT, Portal, RIGHT};
use crate::shortest::point::Point;

/// A point where a path starts or turns, and the path's length up to it.
#[derive(Clone, Copy)]
pub(in crate::shortest) struct Root {
    pub position: Point,
    pub length: f64,
}

impl Root {
    /// The root after a straight walk to `position`.
    #[inline(always)]
    pub(in crate::shortest) fn walked_to(self, position: Point) -> Self {
        Self { position, length: self.length + self.position.distance(position) }
    }
}

/// What a root sees through a portal, between two rays.
#[derive(Clone, Copy)]
pub(in crate::shortest) struct Interval {
    pub root: Root,
    pub rays: [Point; 2],
    /// Whether each ray passes through the portal's own end, so that a path can turn there.
    pub ends_at_vertex: [bool; 2],
    pub portal: u32,
    /// The step into the polygon before the portal.
    pub step: u32,
}

impl Interval {
    /// The length of the shortest way from the root through the interval to `target`, ignoring walls.
    #[inline(always)]
    pub(in crate::shortest) fn distance_to(&self, portal: &Portal, target: Point) -> f64 {
        let (root, left, right) = (self.root.position, portal.end(LEFT), portal.end(RIGHT));
        let along = right - left;
        let is_on_near_side = along.cross(target - left) > 0.0;
        let target = if is_on_near_side { target.mirrored(left, right) } else { target };
        let side = if self.rays[LEFT].cross(target - root) < 0.0 {
            LEFT
        } else if self.rays[RIGHT].cross(target - root) > 0.0 {
            RIGHT
        } else {
            return root.distance(target);
        };
        let ray = self.rays[side];
        let endpoint = if self.ends_at_vertex[side] {
            portal.end(side)
        } else {
            root + ray * (along.cross(left - root) / along.cross(ray))
        };
        root.distance(endpoint) + endpoint.distance(target)
    }

    /// Whether a point lies between the rays, or within `slack` of that.
    #[inline(always)]
    pub(in crate::shortest) fn covers(&self, point: Point, slack: f64) -> bool {
        let (way, [left, right]) = (point - self.root.position, self.rays);
        way.is_right_of(left, slack) & way.is_right_of(right * -1.0, slack)
    }
}
