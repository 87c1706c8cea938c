//! Each call of `dtNavMeshQuery`, with as many nodes as it can have and buffers that never fill.
//!
//! Every `unsafe` block here passes Detour pointers to three floats, or to buffers of `ROOM` entries.

use std::ptr::null_mut;

use recastnavigation_sys::*;
use waymark::{PolyRef, QueryFilter, Vec3};

use super::CppMesh;
use crate::recast::Owned;

pub(super) const ROOM: usize = 1 << 14;

pub struct CppQuery<'a> {
    pub(super) mesh: &'a CppMesh,
    pub(super) raw: Owned<dtNavMeshQuery>,
    pub(super) filter: dtQueryFilter,
    pub(super) refs: Vec<dtPolyRef>,
    pub(super) other_refs: Vec<dtPolyRef>,
    pub(super) floats: Vec<f32>,
    pub(super) flags: Vec<u8>,
}

/// A point, its flags and the polygon entered there.
pub type Waypoint = (Vec3, u8, PolyRef);

#[derive(Debug)]
pub struct CppRay {
    /// `f32::MAX` if nothing was hit.
    pub t: f32,
    pub normal: Vec3,
    pub edge: i32,
    pub cost: f32,
    pub path: Vec<PolyRef>,
}

pub(super) fn at(point: &Vec3) -> *const f32 {
    std::ptr::from_ref(point).cast()
}

fn out(point: &mut Vec3) -> *mut f32 {
    std::ptr::from_mut(point).cast()
}

/// Panics on a failure, and on a result that Detour cut short.
fn whole(status: dtStatus) {
    assert_eq!(status & !DT_PARTIAL_RESULT, DT_SUCCESS, "status {status:#x}");
}

impl<'a> CppQuery<'a> {
    pub fn new(mesh: &'a CppMesh, filter: &QueryFilter) -> Self {
        let mut raw = unsafe { Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) };
        whole(unsafe { raw.init(mesh.raw.as_ptr(), 65_535) });
        let filter = dtQueryFilter {
            m_areaCost: filter.area_cost,
            m_includeFlags: filter.include_flags.bits(),
            m_excludeFlags: filter.exclude_flags.bits(),
        };
        Self {
            mesh,
            raw,
            filter,
            refs: vec![0; ROOM],
            other_refs: vec![0; ROOM],
            floats: vec![0.0; 6 * ROOM],
            flags: vec![0; ROOM],
        }
    }

    /// Detour clears its node table before each search, so a smaller one is faster on a small mesh.
    pub fn with_nodes(mut self, nodes: usize) -> Self {
        self.raw = unsafe { Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) };
        whole(unsafe { self.raw.init(self.mesh.raw.as_ptr(), nodes.min(65_535) as i32) });
        self
    }

    pub(super) fn polys(&self, count: i32) -> Vec<PolyRef> {
        self.refs[..count as usize].iter().map(|&poly| self.mesh.ours(poly)).collect()
    }

    pub(super) fn waypoints(&self, count: i32) -> Vec<Waypoint> {
        let waypoint = |i: usize| {
            (
                Vec3::from_slice(&self.floats[3 * i..]),
                self.flags[i],
                self.mesh.ours(self.other_refs[i]),
            )
        };
        (0..count as usize).map(waypoint).collect()
    }

    pub fn nearest_raw(&self, center: Vec3, extents: Vec3) -> (dtPolyRef, Vec3) {
        let (mut poly, mut point) = (0, Vec3::ZERO);
        unsafe {
            self.raw.findNearestPoly(
                at(&center),
                at(&extents),
                &self.filter,
                &mut poly,
                out(&mut point),
            )
        };
        (poly, point)
    }

    pub fn nearest(&self, center: Vec3, extents: Vec3) -> Option<(PolyRef, Vec3)> {
        let (poly, point) = self.nearest_raw(center, extents);
        (poly != 0).then(|| (self.mesh.ours(poly), point))
    }

    pub fn polygons_in_box(&mut self, center: Vec3, extents: Vec3) -> Vec<PolyRef> {
        let mut count = 0;
        whole(unsafe {
            self.raw.queryPolygons(
                at(&center),
                at(&extents),
                &self.filter,
                self.refs.as_mut_ptr(),
                &mut count,
                ROOM as i32,
            )
        });
        self.polys(count)
    }

    /// The closest point, whether the position is over the polygon, and the boundary's closest point.
    pub fn closest(&self, poly: PolyRef, position: Vec3) -> (Vec3, bool, Vec3) {
        let (poly, mut point, mut over, mut rim) =
            (self.mesh.theirs(poly), Vec3::ZERO, false, Vec3::ZERO);
        whole(unsafe {
            self.raw.closestPointOnPoly(poly, at(&position), out(&mut point), &mut over)
        });
        whole(unsafe { self.raw.closestPointOnPolyBoundary(poly, at(&position), out(&mut rim)) });
        (point, over, rim)
    }

    pub fn height(&self, poly: PolyRef, position: Vec3) -> Option<f32> {
        let mut height = 0.0;
        let status =
            unsafe { self.raw.getPolyHeight(self.mesh.theirs(poly), at(&position), &mut height) };
        (status == DT_SUCCESS).then_some(height)
    }

    /// Leaves the corridor in the buffer, and returns its length and whether it is partial.
    fn search(&mut self, from: (dtPolyRef, Vec3), to: (dtPolyRef, Vec3)) -> (i32, bool) {
        let (mut count, path) = (0, self.refs.as_mut_ptr());
        let status = unsafe {
            self.raw.findPath(
                from.0,
                to.0,
                at(&from.1),
                at(&to.1),
                &self.filter,
                path,
                &mut count,
                ROOM as i32,
            )
        };
        whole(status);
        (count, status & DT_PARTIAL_RESULT != 0)
    }

    fn pull(&mut self, start: Vec3, end: Vec3, len: i32, options: i32) -> i32 {
        let (points, flags, polys, mut count) =
            (self.floats.as_mut_ptr(), self.flags.as_mut_ptr(), self.other_refs.as_mut_ptr(), 0);
        let path = self.refs.as_ptr();
        whole(unsafe {
            self.raw.findStraightPath(
                at(&start),
                at(&end),
                path,
                len,
                points,
                flags,
                polys,
                &mut count,
                ROOM as i32,
                options,
            )
        });
        count
    }

    /// The corridor, whether it is partial, and the waypoints with these crossing options.
    pub fn path(
        &mut self,
        from: (PolyRef, Vec3),
        to: (PolyRef, Vec3),
        options: i32,
    ) -> (Vec<PolyRef>, bool, Vec<Waypoint>) {
        let (len, partial) =
            self.search((self.mesh.theirs(from.0), from.1), (self.mesh.theirs(to.0), to.1));
        let count = self.pull(from.1, to.1, len, options);
        (self.polys(len), partial, self.waypoints(count))
    }

    /// Snaps, searches and pulls the string with no allocation, for timing. Returns the waypoint count.
    pub fn whole_query(&mut self, start: Vec3, end: Vec3, extents: Vec3) -> usize {
        let (from, to) = (self.nearest_raw(start, extents), self.nearest_raw(end, extents));
        let (len, _) = self.search(from, to);
        self.pull(from.1, to.1, len, 0) as usize
    }

    /// Casts with no allocation, for timing.
    pub fn ray_raw(
        &mut self,
        from: dtPolyRef,
        start: Vec3,
        end: Vec3,
        options: u32,
    ) -> dtRaycastHit {
        let mut hit = dtRaycastHit {
            path: self.refs.as_mut_ptr(),
            maxPath: ROOM as i32,
            ..unsafe { std::mem::zeroed() }
        };
        whole(unsafe {
            self.raw.raycast1(from, at(&start), at(&end), &self.filter, options, &mut hit, 0)
        });
        hit
    }

    pub fn ray(&mut self, from: PolyRef, start: Vec3, end: Vec3) -> CppRay {
        let hit =
            self.ray_raw(self.mesh.theirs(from), start, end, dtRaycastOptions_DT_RAYCAST_USE_COSTS);
        CppRay {
            t: hit.t,
            normal: hit.hitNormal.into(),
            edge: hit.hitEdgeIndex,
            cost: hit.pathCost,
            path: self.polys(hit.pathCount),
        }
    }

    pub fn move_along(&mut self, from: PolyRef, start: Vec3, end: Vec3) -> (Vec3, Vec<PolyRef>) {
        let (from, visited, mut point, mut count) =
            (self.mesh.theirs(from), self.refs.as_mut_ptr(), Vec3::ZERO, 0);
        whole(unsafe {
            self.raw.moveAlongSurface(
                from,
                at(&start),
                at(&end),
                &self.filter,
                out(&mut point),
                visited,
                &mut count,
                ROOM as i32,
            )
        });
        (point, self.polys(count))
    }

    /// The distance, the position and the normal.
    pub fn wall(&self, from: PolyRef, center: Vec3, radius: f32) -> (f32, Vec3, Vec3) {
        let (from, mut distance, mut point, mut normal) =
            (self.mesh.theirs(from), 0.0, Vec3::ZERO, Vec3::ZERO);
        whole(unsafe {
            self.raw.findDistanceToWall(
                from,
                at(&center),
                radius,
                &self.filter,
                &mut distance,
                out(&mut point),
                out(&mut normal),
            )
        });
        (distance, point, normal)
    }

    /// The two ends of each stretch, and the polygon across it or null.
    pub fn segments(&mut self, poly: PolyRef) -> Vec<(Vec3, Vec3, PolyRef)> {
        let (poly, points, polys, mut count) =
            (self.mesh.theirs(poly), self.floats.as_mut_ptr(), self.refs.as_mut_ptr(), 0);
        whole(unsafe {
            self.raw.getPolyWallSegments(poly, &self.filter, points, polys, &mut count, ROOM as i32)
        });
        let ends = self.floats.chunks(6).zip(self.polys(count));
        ends.map(|(ends, poly)| (Vec3::from_slice(ends), Vec3::from_slice(&ends[3..]), poly))
            .collect()
    }

    /// Each polygon, its parent or null, and its cost.
    fn reached(&self, count: i32) -> Vec<(PolyRef, PolyRef, f32)> {
        let polys = self.polys(count).into_iter().enumerate();
        polys.map(|(i, poly)| (poly, self.mesh.ours(self.other_refs[i]), self.floats[i])).collect()
    }

    pub fn around_circle(
        &mut self,
        from: PolyRef,
        center: Vec3,
        radius: f32,
    ) -> Vec<(PolyRef, PolyRef, f32)> {
        let (polys, parents, costs, mut count) =
            (self.refs.as_mut_ptr(), self.other_refs.as_mut_ptr(), self.floats.as_mut_ptr(), 0);
        let from = self.mesh.theirs(from);
        whole(unsafe {
            self.raw.findPolysAroundCircle(
                from,
                at(&center),
                radius,
                &self.filter,
                polys,
                parents,
                costs,
                &mut count,
                ROOM as i32,
            )
        });
        self.reached(count)
    }

    pub fn around_shape(&mut self, from: PolyRef, shape: &[Vec3]) -> Vec<(PolyRef, PolyRef, f32)> {
        let (polys, parents, costs, mut count) =
            (self.refs.as_mut_ptr(), self.other_refs.as_mut_ptr(), self.floats.as_mut_ptr(), 0);
        let (from, corners, len) =
            (self.mesh.theirs(from), shape.as_ptr().cast(), shape.len() as i32);
        whole(unsafe {
            self.raw.findPolysAroundShape(
                from,
                corners,
                len,
                &self.filter,
                polys,
                parents,
                costs,
                &mut count,
                ROOM as i32,
            )
        });
        self.reached(count)
    }

    /// The corridor to a polygon of the last search around a circle or a shape.
    pub fn path_from_search(&mut self, to: PolyRef) -> Vec<PolyRef> {
        let mut count = 0;
        whole(unsafe {
            self.raw.getPathFromDijkstraSearch(
                self.mesh.theirs(to),
                self.refs.as_mut_ptr(),
                &mut count,
                ROOM as i32,
            )
        });
        self.polys(count)
    }

    pub fn neighbourhood(&mut self, from: PolyRef, center: Vec3, radius: f32) -> Vec<PolyRef> {
        let (from, polys, mut count) = (self.mesh.theirs(from), self.refs.as_mut_ptr(), 0);
        whole(unsafe {
            self.raw.findLocalNeighbourhood(
                from,
                at(&center),
                radius,
                &self.filter,
                polys,
                null_mut(),
                &mut count,
                ROOM as i32,
            )
        });
        self.polys(count)
    }

    /// The path after at most `iterations` steps of the sliced search, rejoining `existing` if given.
    pub fn sliced(
        &mut self,
        from: (PolyRef, Vec3),
        to: (PolyRef, Vec3),
        iterations: i32,
        existing: &[PolyRef],
    ) -> Vec<PolyRef> {
        let existing: Vec<_> = existing.iter().map(|&poly| self.mesh.theirs(poly)).collect();
        let (path, mut count) = (self.refs.as_mut_ptr(), 0);
        unsafe {
            self.raw.initSlicedFindPath(
                self.mesh.theirs(from.0),
                self.mesh.theirs(to.0),
                at(&from.1),
                at(&to.1),
                &self.filter,
                0,
            );
            self.raw.updateSlicedFindPath(iterations, null_mut());
            whole(match existing.len() as i32 {
                0 => self.raw.finalizeSlicedFindPath(path, &mut count, ROOM as i32),
                len => self.raw.finalizeSlicedFindPathPartial(
                    existing.as_ptr(),
                    len,
                    path,
                    &mut count,
                    ROOM as i32,
                ),
            });
        }
        self.polys(count)
    }
}
