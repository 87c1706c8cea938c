//! `dtPathCorridor`. Every `unsafe` block passes pointers to three floats or to the query's buffers.

use recastnavigation_sys::*;
use waymark::{PolyRef, Vec3};

use super::query::{ROOM, at};
use super::{CppQuery, Waypoint};

pub struct CppCorridor(dtPathCorridor);

impl CppCorridor {
    pub fn new(query: &CppQuery<'_>, position: Vec3, target: Vec3, path: &[PolyRef]) -> Self {
        let path: Vec<_> = path.iter().map(|&poly| query.mesh.theirs(poly)).collect();
        unsafe {
            let mut raw = dtPathCorridor::new();
            assert!(raw.init(ROOM as i32));
            raw.reset(path[0], at(&position));
            raw.setCorridor(at(&target), path.as_ptr(), path.len() as i32);
            Self(raw)
        }
    }

    /// The position, the target and the polygons.
    pub fn state(&self, query: &CppQuery<'_>) -> (Vec3, Vec3, Vec<PolyRef>) {
        let path = unsafe { std::slice::from_raw_parts(self.0.m_path, self.0.m_npath as usize) };
        (
            self.0.m_pos.into(),
            self.0.m_target.into(),
            path.iter().map(|&poly| query.mesh.ours(poly)).collect(),
        )
    }

    /// Detour counts the position among the corners, so it is asked for one more.
    pub fn corners(&mut self, query: &mut CppQuery<'_>, count: usize) -> Vec<Waypoint> {
        let (points, flags, polys) =
            (query.floats.as_mut_ptr(), query.flags.as_mut_ptr(), query.other_refs.as_mut_ptr());
        query.waypoints(unsafe {
            self.0.findCorners(
                points,
                flags,
                polys,
                count as i32 + 1,
                query.raw.as_ptr(),
                &query.filter,
            )
        })
    }

    pub fn move_position(&mut self, query: &CppQuery<'_>, to: Vec3) {
        assert!(unsafe { self.0.movePosition(at(&to), query.raw.as_ptr(), &query.filter) });
    }

    pub fn move_target(&mut self, query: &CppQuery<'_>, to: Vec3) {
        assert!(unsafe { self.0.moveTargetPosition(at(&to), query.raw.as_ptr(), &query.filter) });
    }

    pub fn optimize_visibility(&mut self, query: &CppQuery<'_>, next: Vec3, range: f32) {
        unsafe {
            self.0.optimizePathVisibility(at(&next), range, query.raw.as_ptr(), &query.filter)
        }
    }

    pub fn optimize_topology(&mut self, query: &CppQuery<'_>) {
        unsafe { self.0.optimizePathTopology(query.raw.as_ptr(), &query.filter) };
    }

    pub fn is_valid(&mut self, query: &CppQuery<'_>, look_ahead: usize) -> bool {
        unsafe { self.0.isValid(look_ahead as i32, query.raw.as_ptr(), &query.filter) }
    }

    pub fn trim(&mut self, query: &CppQuery<'_>, safe: (PolyRef, Vec3)) {
        unsafe {
            self.0.trimInvalidPath(
                query.mesh.theirs(safe.0),
                at(&safe.1),
                query.raw.as_ptr(),
                &query.filter,
            )
        };
    }
}

impl Drop for CppCorridor {
    fn drop(&mut self) {
        unsafe { self.0.destruct() }
    }
}
