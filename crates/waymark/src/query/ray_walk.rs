//! Follows a segment through the mesh in plan view.
//!
//! The walk leaves each polygon by the one edge whose ends lie on either side of the ray. That is
//! ambiguous where the ray touches a corner, and then `ray_search` takes over.

use alloc::vec::Vec;

use crate::nav_mesh::{Behind, BorderLink, RayLanes, RaycastCache, World};
use crate::search::Nodes;
use crate::{Link, PolyFilter, PolyInfo, PolyRef, Result, Vec3, plan};

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub(super) start: Vec3,
    pub(super) end: Vec3,
    pub(super) direction: Vec3,
    /// What is this near the ray counts as touching it.
    pub(super) slack: f32,
    /// About `slack` times the ray's length.
    pub(super) margin: f32,
}

/// Where a ray was stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Wall {
    pub t: f32,
    /// From its start to its end.
    pub along: Vec3,
    pub edge: Option<usize>,
}

/// A ground polygon's tile and index.
type Place<'a> = (&'a RaycastCache, usize);

impl Ray {
    #[inline]
    pub(crate) fn new(start: Vec3, end: Vec3) -> Self {
        let direction = end - start;
        let length = direction.x.abs() + direction.z.abs();
        let slack =
            plan::slack(start) + 3.0 * f32::EPSILON * if length < 1000.0 { length } else { 1000.0 };
        Self { start, end, direction, slack, margin: slack * length }
    }

    /// Replaces `path` with the polygons passed, and returns the wall if there is one. It fails if
    /// `from`, the argument `start_ref`, is stale.
    #[inline]
    pub(crate) fn cast(
        &self,
        world: &World,
        nodes: &mut Nodes,
        from: PolyRef,
        filter: &impl PolyFilter,
        path: &mut Vec<PolyRef>,
    ) -> Result<Option<Wall>> {
        match self.walk(world, from, filter, path) {
            Some(wall) => Ok(wall),
            None => Ok(self.search(world, nodes, world.argument("start_ref", from)?, filter, path)),
        }
    }

    /// `None` if anything is in doubt.
    #[inline]
    fn walk(
        &self,
        world: &World,
        from: PolyRef,
        filter: &impl PolyFilter,
        path: &mut Vec<PolyRef>,
    ) -> Option<Option<Wall>> {
        path.clear();
        let mut tile =
            world.raycast_cache(from.slot()).filter(|tile| tile.reference == from.tile())?;
        world.prefetch_raycast_cache(tile);
        let (lanes, mut index) =
            (RayLanes::new(self.start, self.direction, self.margin), from.index());
        // Only polygons that overlap their own neighbours could lead it round in a circle.
        for step in 0..world.node_count {
            let face = tile.faces.get(index)?;
            path.push(tile.reference.poly(index));
            let edge = face.exit(&lanes)?;
            let (a, b) = face.edge(edge);
            // The ray leaves at the parameter `depth / pace`.
            let (depth, pace) = (plan::turn(a, b, self.start), plan::cross(self.direction, b - a));
            if depth >= pace {
                let has_left = step > 0;
                return (has_left || !world.poly(from)?.outline().excludes(self.end, self.slack))
                    .then_some(None);
            } else if depth <= 0.0 {
                return None;
            }
            let next = match face.behind(edge) {
                Behind::Face(index) => Some((tile, index)).filter(|&next| is_open(next, filter)),
                Behind::BorderLinks(first) => {
                    self.choose_border_link(world, &tile.border_links[first..], (a, b), filter)?
                }
                Behind::Wall => None,
                Behind::Unknown => return None,
            };
            let Some(next) = next else {
                let grazes = pace - depth <= self.slack * ((b.x - a.x).abs() + (b.z - a.z).abs());
                let wall = Wall { t: depth / pace, along: b - a, edge: Some(edge) };
                return (!grazes).then_some(Some(wall));
            };
            (tile, index) = next;
        }
        None
    }

    /// Where the ray gets through one edge's run of border links, or nowhere if all are closed. The outer
    /// `None` is doubt.
    #[inline]
    fn choose_border_link<'a>(
        &self,
        world: &'a World,
        border_links: &[BorderLink],
        (a, b): (Vec3, Vec3),
        filter: &impl PolyFilter,
    ) -> Option<Option<Place<'a>>> {
        let mut all_closed = true;
        for exit in border_links {
            let next = (world.raycast_cache(exit.slot())?, usize::from(exit.polygon));
            if exit.span == Link::WHOLE || self.surely_within(exit.span, a, b) {
                world.prefetch_raycast_cache(next.0);
                if is_open(next, filter) {
                    return Some(Some(next));
                }
            } else {
                all_closed = all_closed && !is_open(next, filter);
            }
            if exit.is_last() {
                break;
            }
        }
        all_closed.then_some(None)
    }

    /// Whether the ray crosses an edge inside a span, whichever way its ends were rounded.
    #[inline]
    fn surely_within(&self, [from, to]: [u8; 2], a: Vec3, b: Vec3) -> bool {
        let at = 255.0 * plan::cross(self.direction, self.start - a)
            / plan::cross(self.direction, b - a);
        ((from == 0) | (at > f32::from(from) + 0.6))
            & ((to == u8::MAX) | (at < f32::from(to) - 0.6))
    }
}

#[inline]
fn is_open((tile, index): Place<'_>, filter: &impl PolyFilter) -> bool {
    filter.admits(PolyInfo::new(tile.reference.poly(index), tile.faces[index].tag))
}
