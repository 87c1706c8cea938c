//! Whether one can walk in a straight line: the result type and the calls. `ray_walk` does the work.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::ray_walk::{Ray, Wall};
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::{IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Step, Vec3, check, plan};

/// How a straight walk ended.
#[derive(Debug, Clone, Default, PartialEq)]
#[doc(alias = "dtRaycastHit")]
pub struct RaycastHit {
    start: Vec3,
    end: Vec3,
    wall: Option<Wall>,
    reached_goal: bool,
    path: Vec<PolyRef>,
}

impl RaycastHit {
    /// Whether the walk ended at the goal: no wall was hit, and it is not on another storey.
    pub fn reached_goal(&self) -> bool {
        self.reached_goal
    }

    /// Whether a wall stopped the ray.
    pub fn hit_wall(&self) -> bool {
        self.wall.is_some()
    }

    /// The fraction of the way that was covered: 1 if no wall was hit.
    pub fn t(&self) -> f32 {
        self.wall.map_or(1.0, |wall| wall.t)
    }

    /// The point at [`t`](Self::t) on the line from the start to the end. For the height of the
    /// ground there, ask [`NavMeshQuery::get_poly_height`] about the last polygon of the path.
    pub fn position(&self) -> Vec3 {
        self.wall.map_or(self.end, |wall| plan::lerp(self.start, self.end, wall.t))
    }

    /// The wall's horizontal normal, which points back onto the mesh.
    pub fn normal(&self) -> Option<Vec3> {
        self.wall.map(|wall| plan::inward_normal(Vec3::ZERO, wall.along))
    }

    /// Which edge of the path's last polygon the wall is. A ray that never touches its start
    /// polygon is blocked at once, by no edge.
    pub fn edge(&self) -> Option<usize> {
        self.wall?.edge
    }

    /// The polygons walked over, from the start's.
    pub fn path(&self) -> &[PolyRef] {
        &self.path
    }
}

impl NavMeshQuery<'_> {
    /// Walks from `start` on `start_ref` straight towards `end`, until a wall or a polygon that the
    /// filter refuses. Grazing a corner or running along a wall is not a hit.
    pub fn raycast(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<RaycastHit> {
        let mut hit = RaycastHit::default();
        self.raycast_into(start_ref, start, end, filter, &mut hit).map(|()| hit)
    }

    /// Like [`raycast`](Self::raycast), reusing `hit`.
    pub fn raycast_into(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        hit: &mut RaycastHit,
    ) -> Result<()> {
        self.cast(start_ref, start.into_vec3(), end.into_vec3(), filter, hit)
    }

    fn cast(
        &mut self,
        start_ref: PolyRef,
        start: Vec3,
        end: Vec3,
        filter: &impl PolyFilter,
        hit: &mut RaycastHit,
    ) -> Result<()> {
        let world = &*self.mesh.0;
        (hit.start, hit.end) = (check::position("start", start)?, check::position("end", end)?);
        let ray = Ray::new(start, end);
        hit.wall = ray.cast(world, &mut self.nodes, start_ref, filter, &mut hit.path)?;
        let last =
            hit.path.last().filter(|_| hit.wall.is_none()).and_then(|&last| world.poly(last));
        hit.reached_goal = last.is_some_and(|last| is_floor_of(world, last, end));
        Ok(())
    }

    /// What the walk that `hit` describes costs, from edge to edge.
    #[doc(alias = "DT_RAYCAST_USE_COSTS", alias = "pathCost")]
    pub fn raycast_cost(&self, hit: &RaycastHit, filter: &impl PolyFilter) -> Result<f32> {
        filter.validate()?;
        walk_cost(
            self.world(),
            &hit.path,
            [hit.start, if hit.edge().is_some() { hit.end } else { hit.position() }],
            hit.edge(),
            filter,
        )
    }
}

/// The cost of a straight walk over `path`, which may end on an edge of the last polygon.
fn walk_cost(
    world: &World,
    path: &[PolyRef],
    [start, end]: [Vec3; 2],
    last_edge: Option<usize>,
    filter: &impl PolyFilter,
) -> Result<f32> {
    let (mut total, mut from, mut previous) = (0.0, start, PolyRef::NULL);
    for (index, &reference) in path.iter().enumerate() {
        let poly = world.argument("hit", reference)?;
        let next = path.get(index + 1).copied().unwrap_or_default();
        let exit = if next.is_null() {
            last_edge
        } else {
            poly.link_to(next).and_then(|link| link.edge())
        };
        let to = exit.map_or(end, |edge| {
            let (a, b) = poly.outline().edge(edge);
            let along_it = || plan::to_segment(from, a, b).1;
            plan::lerp(
                a,
                b,
                plan::crossing(start, end, a, b).unwrap_or_else(along_it).clamp(0.0, 1.0),
            )
        });
        total += world.cost(filter, poly, &Step { from, to, poly: poly.info(), previous, next })?;
        (from, previous) = (to, reference);
    }
    Ok(total)
}

/// Whether a point over or under a polygon belongs to it: less than the agent's height away, and
/// not nearer to another floor.
#[inline]
fn is_floor_of(world: &World, poly: Poly<'_>, point: Vec3) -> bool {
    let Some(tile) = poly.tile() else { return true };
    let header = tile.header();
    // Floors are at least the agent's height apart, so within half of that no other is nearer.
    let certain = header.walkable_climb.max(header.walkable_height / 2.0);
    let [low, high] = poly.outline().heights;
    if (point.y - low).max(high - point.y) <= certain {
        return true;
    } else if (low - point.y).max(point.y - high) > certain.max(header.walkable_height) {
        return false;
    }
    if world.is_large() {
        tile.geometry().prefetch_surfaces();
        tile.geometry().tree.prefetch();
    }
    let gap = (point.y - poly.on_surface(point).y).abs();
    let other_floor = || {
        let reach = gap - header.walkable_climb / 2.0;
        let column = Bounds::around(point, Vec3::new(0.0, reach, 0.0));
        let found = world.polys_within(&column, |tile, index| {
            let is_nearer = tile.reference.poly(index) != poly.reference()
                && tile.outlines[index].contains(point)
                && (point.y - tile.geometry().surface(index).height(point)).abs() < reach;
            if is_nearer { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.is_break()
    };
    gap <= certain || (gap <= header.walkable_height && !other_floor())
}
