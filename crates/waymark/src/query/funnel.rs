//! String pulling with the funnel algorithm (Lee and Preparata, 1984, in Mononen's simple form).
//!
//! The funnel is an apex and the two portal ends that bound the view from it. Each portal narrows
//! it; when one side would cross the other, that other end is a corner and becomes the apex. The
//! corridor is cut at off-mesh connections, whose ends are always waypoints. Of a wide one,
//! `lane_choice` says which ends those are.
//!
//! By default it makes Detour's choices, to the bit. Those go wrong among walls of no thickness, so
//! on a mesh that has any, and wherever the caller asks, it is exact instead: it takes the true ends
//! of portals, and treats points that are in line to within rounding as in line.

use super::lane_choice::{Corridor, LaneChoice};
use super::portals::{Break, Portals};
use super::straight_path::coincide;
use crate::nav_mesh::World;
use crate::{Crossings, Poly, PolyRef, StraightPath, StraightPathFlags as Flags, Vec3, plan};

pub(crate) struct Funnel<'a> {
    world: &'a World,
    path: &'a [PolyRef],
    crossings: Crossings,
    limit: usize,
    out: &'a mut StraightPath,
    portals: Portals<'a>,
    /// The lanes for the next few wide connections, once it has come to one.
    choice: Option<LaneChoice>,
}

/// A point that a path passes although no wall makes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bend {
    pub position: Vec3,
    /// The places in the corridor of the polygons on which the path comes to it and goes on.
    pub before: usize,
    pub after: usize,
}

/// A point, and the portal that it is an end of. Portal `i` leads into `path[i]`.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: Vec3,
    pub portal: usize,
}

impl<'a> Funnel<'a> {
    /// It stops once `out` has `limit` waypoints, or a few more.
    #[inline]
    pub(crate) fn new(
        world: &'a World,
        path: &'a [PolyRef],
        crossings: Crossings,
        limit: usize,
        out: &'a mut StraightPath,
    ) -> Self {
        out.clear();
        Self {
            world,
            path,
            crossings,
            limit,
            out,
            portals: Portals::new(world, path, limit == usize::MAX),
            choice: None,
        }
    }

    /// Gives up agreeing with Detour: portals are not rounded, and a corner that is only grazed is
    /// not a waypoint.
    pub(crate) fn exact(mut self, is_exact: bool) -> Self {
        self.portals.is_exact |= is_exact;
        self
    }

    /// The first waypoint that is not at `start`, unless a connection or the end comes before it.
    pub(crate) fn first_corner(
        world: &World,
        path: &[PolyRef],
        start: Vec3,
        end: Vec3,
    ) -> Option<Vec3> {
        let mut unused = StraightPath::default();
        let mut funnel = Funnel::new(world, path, Crossings::None, 0, &mut unused).exact(true);
        let start = funnel.poly(0).ok()?.outline().clamp(start);
        let mut vertex = Vertex { point: start, portal: 0 };
        loop {
            vertex = funnel.next_corner(vertex, end).ok()?;
            let is_underfoot = plan::distance_squared(vertex.point, start)
                <= plan::slack(start) * plan::slack(start);
            if !is_underfoot || path.get(vertex.portal).is_none_or(|poly| poly.is_off_mesh()) {
                return Some(vertex.point);
            }
        }
    }

    /// Runs from bend to bend, each time through the stretch of the corridor between them.
    pub(super) fn run_by(
        &mut self,
        [mut start, end]: [Vec3; 2],
        bends: &[Bend],
    ) -> Result<(), Break> {
        let (path, mut first) = (self.path, 0);
        let goal = Bend { position: end, before: path.len().saturating_sub(1), after: 0 };
        for bend in bends.iter().chain([&goal]) {
            self.out.pop();
            self.path = path.get(first..=bend.before).ok_or(first)?;
            self.portals.restart(self.path);
            self.choice = None;
            self.run(start, bend.position).map_err(|at| first + at)?;
            (start, first) = (bend.position, bend.after);
        }
        Ok(())
    }

    pub(crate) fn run(&mut self, start: Vec3, end: Vec3) -> Result<(), Break> {
        let mut apex = Vertex { point: onto(self.poly(0)?, start), portal: 0 };
        self.enter(apex, if self.out.is_empty() { Flags::START } else { Flags::empty() })?;
        let last = self.path.len() - 1;
        while self.out.len() < self.limit {
            let stop = self.pull(apex, end)?;
            if self.portals.is_exact && self.crossings == Crossings::None {
                self.out.drop_last_if_in_line_with(stop.point);
            }
            if stop.portal > last {
                self.out.push(stop.point, Flags::END, PolyRef::NULL);
                break;
            }
            self.enter(stop, Flags::empty())?;
            apex = stop;
        }
        Ok(())
    }

    #[inline(always)]
    fn poly(&self, index: usize) -> Result<Poly<'a>, Break> {
        self.path.get(index).and_then(|&poly| self.world.poly(poly)).ok_or(index)
    }

    fn enter(&mut self, vertex: Vertex, mut flags: Flags) -> Result<(), Break> {
        let poly = self.path[vertex.portal];
        if poly.is_off_mesh() {
            flags |= Flags::OFF_MESH_CONNECTION;
            if let Some(connection) = self.poly(vertex.portal)?.off_mesh_connection() {
                self.out.links.push(connection.id);
                self.out.moves.push((connection.kind, connection.arc));
            }
        }
        self.out.push(vertex.point, flags, poly);
        Ok(())
    }

    /// The next waypoint after `apex`, with the crossings before it written out.
    #[inline]
    fn pull(&mut self, apex: Vertex, end: Vec3) -> Result<Vertex, Break> {
        let stop = self.next_corner(apex, end)?;
        if self.crossings != Crossings::None {
            self.cross(apex, stop)?;
        }
        Ok(stop)
    }

    #[inline]
    pub(super) fn next_corner(&mut self, apex: Vertex, end: Vec3) -> Result<Vertex, Break> {
        let (mut left, mut right, eye) = (apex, apex, apex.point);
        let is_free = !self.portals.is_exact
            && (apex.portal == 0 || self.path[apex.portal - 1].is_off_mesh());
        let on_portal = plan::slack(eye) * plan::slack(eye);
        let (mut portal, mut has_left) = (apex.portal, false);
        loop {
            portal += 1;
            let (mut new_left, mut new_right, mut is_stop) = match self.path.get(portal) {
                Some(next) if next.is_off_mesh() || self.path[portal - 1].is_off_mesh() => {
                    let end = self.connection_end(apex, portal, end)?;
                    (end, end, true)
                }
                Some(_) => {
                    let (left, right) = self.portals.get(portal)?;
                    (left, right, false)
                }
                None => {
                    let end = onto(self.poly(portal - 1)?, end);
                    (end, end, true)
                }
            };
            if self.portals.is_exact && !is_stop {
                let (away, along) = plan::to_segment(eye, new_left, new_right);
                if away <= on_portal {
                    // A corridor that leaves the apex and comes back has gone round a thin wall.
                    let inner = if along < 0.5 { left } else { right };
                    return Ok(if has_left { inner } else { Vertex { point: eye, portal } });
                }
                has_left |= away > 1e4 * on_portal;
                if let Some(near) = seen_edge_on(eye, new_left, new_right, on_portal) {
                    (new_left, new_right, is_stop) = (near, near, true);
                }
            }
            // Seen from a point on it, a portal spans half the horizon and bounds nothing.
            if portal == apex.portal + 1
                && is_free
                && !is_stop
                && plan::to_segment(eye, new_left, new_right).0 < 0.001 * 0.001
            {
                continue;
            }
            if plan::turn(eye, right.point, new_right) <= 0.0 {
                if !coincide(eye, right.point) && plan::turn(eye, left.point, new_right) <= 0.0 {
                    return Ok(self.corner(eye, left, right));
                }
                right = Vertex { point: new_right, portal };
            }
            if plan::turn(eye, left.point, new_left) >= 0.0 {
                if !coincide(eye, left.point) && plan::turn(eye, right.point, new_left) >= 0.0 {
                    return Ok(self.corner(eye, right, left));
                }
                left = Vertex { point: new_left, portal };
            }
            if is_stop {
                return Ok(Vertex { point: new_left, portal });
            }
        }
    }

    /// The point at which a portal enters or leaves an off-mesh connection.
    #[cold]
    fn connection_end(&mut self, apex: Vertex, portal: usize, end: Vec3) -> Result<Vec3, Break> {
        let (usual, is_entry) = (self.portals.get(portal)?.0, self.path[portal].is_off_mesh());
        let index = portal - usize::from(!is_entry);
        let Some(live) = self.world.connection(self.path[index]) else { return Ok(usual) };
        let corridor = Corridor { world: self.world, path: self.path };
        if live.lanes.is_some() {
            let lane = |choice: &Option<LaneChoice>| choice.as_ref()?.lane_at(index);
            if is_entry && lane(&self.choice).is_none() {
                self.choice = Some(LaneChoice::new(corridor, apex, index, end)?);
            }
            return Ok(lane(&self.choice).map_or(usual, |lane| lane[usize::from(!is_entry)]));
        }
        let inner = live.ends_within_one_polygon().filter(|_| live.connection.bidirectional);
        let Some(ends) = inner else { return Ok(usual) };
        let next = if is_entry {
            corridor.nearer_end(apex, portal, ends)?
        } else {
            usize::from(
                apex.point.distance_squared(ends[0]) <= apex.point.distance_squared(ends[1]),
            )
        };
        Ok(ends[next])
    }

    /// The corner at a side that was crossed. A portal seen edge-on leaves a funnel of no width,
    /// in which either side can seem crossed, and then it is the nearer one.
    #[inline]
    fn corner(&self, eye: Vec3, crossed: Vertex, other: Vertex) -> Vertex {
        let near = plan::slack(eye) * plan::slack(eye);
        let is_on_the_way = self.portals.is_exact
            && plan::to_segment(other.point, eye, crossed.point).0 <= near
            && !coincide(eye, other.point)
            && !coincide(crossed.point, other.point);
        if is_on_the_way { other } else { crossed }
    }

    /// Adds the points where a leg passes through the portals between its ends.
    fn cross(&mut self, from: Vertex, to: Vertex) -> Result<(), Break> {
        for portal in from.portal + 1..to.portal {
            if self.crossings == Crossings::Areas
                && self.poly(portal - 1)?.area() == self.poly(portal)?.area()
            {
                continue;
            }
            let (left, right) = self.portals.get(portal)?;
            // A crossing at a corner is that very corner, and not a rounded point beside it.
            let is_corner =
                |end: &Vec3| self.portals.is_exact && (*end == from.point || *end == to.point);
            if let Some(corner) = [left, right].into_iter().find(is_corner) {
                self.out.push(corner, Flags::empty(), self.path[portal]);
                continue;
            }
            let Some(t) = plan::crossing(from.point, to.point, left, right) else { continue };
            let mut point = plan::lerp(left, right, t.clamp(0.0, 1.0));
            // Where a leg runs along a portal, rounding can put the crossing anywhere on that line.
            let (leg, last) =
                (to.point - from.point, self.out.last().copied().unwrap_or(from.point));
            if plan::dot(point - last, leg) < 0.0 {
                point = last;
            } else if plan::dot(point - to.point, leg) > 0.0 {
                point = to.point;
            }
            self.out.push(point, Flags::empty(), self.path[portal]);
        }
        Ok(())
    }
}

/// The nearer end of a portal that is in line with `eye`, to within the root of `near`.
///
/// Rounding decides which side of such a portal the apex is on, and so the funnel could close in
/// either direction. But every way to the portal passes its nearer end, so the path stops there.
///
/// ```text
///   eye o-------------o=======o      the path turns at `near`, and never at `far`
///                    near    far
/// ```
#[inline(always)]
fn seen_edge_on(eye: Vec3, left: Vec3, right: Vec3, near: f32) -> Option<Vec3> {
    let (to_left, to_right) = (left - eye, right - eye);
    let [left_squared, right_squared] = [to_left, to_right].map(|way| plan::dot(way, way));
    let spread = plan::cross(to_left, to_right);
    let is_in_line = spread * spread <= near * left_squared.max(right_squared)
        && plan::dot(to_left, to_right) > 0.0
        && left_squared.min(right_squared) > near;
    is_in_line.then_some(if left_squared < right_squared { left } else { right })
}

/// The nearest point of a polygon in plan view. One that is over it keeps its height, as in Detour,
/// unless it is on another storey, as the goal of a partial path often is.
#[inline]
pub(super) fn onto(poly: Poly<'_>, point: Vec3) -> Vec3 {
    if !poly.outline().contains(point) {
        return poly.outline().nearest_on_edges(point);
    }
    let storey = poly.tile().map_or(f32::MAX, |tile| tile.header().walkable_height);
    let is_near = |height: &f32| (point.y - height).abs() < storey;
    if poly.outline().heights.iter().all(is_near) {
        return point;
    }
    Some(poly.on_surface(point)).filter(|ground| !is_near(&ground.y)).unwrap_or(point)
}
