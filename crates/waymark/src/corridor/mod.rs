//! A route that is walked frame by frame, and repaired locally as the walker strays from it.

mod advance;
mod lanes;
mod mend;
mod merge;
mod repair;

use alloc::vec;
use alloc::vec::Vec;

use crate::query::Funnel;
use crate::{
    Crossings, DetourError, IntoVec3, NavMeshQuery, OffMeshCrossing, PolyFilter, PolyRef, Result,
    StraightPath, Vec3, check, plan,
};

/// A corner this near the position has been reached.
const REACHED: f32 = 0.01;

/// The polygons that a walker can add to a route before the list has to grow.
const ROOM_TO_STRAY: usize = 16;

/// A position, a target, and the polygons from one to the other.
///
/// Each frame, steer towards [`find_corners`](Self::find_corners) and report where the walker went
/// with [`move_position`](Self::move_position). It never has fewer than one polygon, and has no
/// upper limit.
#[derive(Debug, Clone)]
#[doc(alias = "dtPathCorridor")]
pub struct PathCorridor {
    position: Vec3,
    target: Vec3,
    path: Vec<PolyRef>,
}

impl PathCorridor {
    /// A corridor that stands at `position` on `poly` and leads nowhere.
    pub fn new(poly: PolyRef, position: impl IntoVec3) -> Result<Self> {
        let position = check::position("position", position.into_vec3())?;
        Ok(Self { position, target: position, path: vec![poly] })
    }

    /// Drops the route and stands at `position` on `poly`.
    pub fn reset(&mut self, poly: PolyRef, position: impl IntoVec3) -> Result<()> {
        self.position = check::position("position", position.into_vec3())?;
        self.set_corridor(self.position, &[poly])
    }

    /// Loads a route. It should start in the polygon of the position and end in that of `target`.
    #[doc(alias = "setCorridor")]
    pub fn set_corridor(&mut self, target: impl IntoVec3, path: &[PolyRef]) -> Result<()> {
        if path.is_empty() {
            return Err(DetourError::invalid(
                "path",
                "is empty; it needs at least the position's polygon",
            ));
        }
        self.target = check::position("target", target.into_vec3())?;
        self.path.clear();
        self.path.reserve(path.len() + ROOM_TO_STRAY);
        self.path.extend_from_slice(path);
        Ok(())
    }

    /// Where the walker is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Where the route ends.
    #[inline]
    pub fn target(&self) -> Vec3 {
        self.target
    }

    /// The polygons that are left.
    #[inline]
    pub fn path(&self) -> &[PolyRef] {
        &self.path
    }

    /// The same, to give polygons the handles that they have [after an edit](crate::Replacement).
    #[inline]
    pub fn path_mut(&mut self) -> &mut [PolyRef] {
        &mut self.path
    }

    /// The polygon of the position.
    #[inline]
    pub fn first_poly(&self) -> PolyRef {
        self.path.first().copied().unwrap_or_default()
    }

    /// The polygon of the target.
    #[inline]
    pub fn last_poly(&self) -> PolyRef {
        self.path.last().copied().unwrap_or_default()
    }

    /// Up to `max_corners` waypoints ahead. They end at the first off-mesh connection, and before
    /// the first polygon that is gone. There are none once the walker is at the target.
    #[doc(alias = "findCorners")]
    pub fn find_corners(
        &self,
        query: &NavMeshQuery<'_>,
        max_corners: usize,
    ) -> Result<StraightPath> {
        let mut corners = StraightPath::default();
        self.find_corners_into(query, max_corners, &mut corners).map(|()| corners)
    }

    /// Like [`find_corners`](Self::find_corners), reusing `corners`.
    pub fn find_corners_into(
        &self,
        query: &NavMeshQuery<'_>,
        max_corners: usize,
        corners: &mut StraightPath,
    ) -> Result<()> {
        self.pull_corners(query, max_corners, false, corners)
    }

    /// Like [`find_corners_into`](Self::find_corners_into), for a walker that goes right along the
    /// edges of polygons. Detour's funnel can send one of those back to the far end of a portal that
    /// it sees edge on. This is a little slower, and does not.
    pub fn find_exact_corners_into(
        &self,
        query: &NavMeshQuery<'_>,
        max_corners: usize,
        corners: &mut StraightPath,
    ) -> Result<()> {
        self.pull_corners(query, max_corners, true, corners)
    }

    #[inline]
    fn pull_corners(
        &self,
        query: &NavMeshQuery<'_>,
        max_corners: usize,
        is_exact: bool,
        corners: &mut StraightPath,
    ) -> Result<()> {
        let world = query.world();
        world.argument("corridor", self.first_poly())?;
        let (mut path, mut limit) = (&self.path[..], max_corners.saturating_add(1));
        let behind = loop {
            if let Err(broken) = Funnel::new(world, path, Crossings::None, limit, corners)
                .exact(is_exact)
                .run(self.position, self.target)
            {
                path = &path[..broken];
                continue;
            }
            let is_behind = |(&corner, poly): (&Vec3, &PolyRef)| {
                !poly.is_off_mesh()
                    && plan::distance_squared(corner, self.position) <= REACHED * REACHED
            };
            let behind = corners
                .iter()
                .zip(corners.polygons())
                .take_while(|&corner| is_behind(corner))
                .count();
            // Corners that are behind must not use up the count, or the walker would see none.
            if corners.len() < limit || corners.len() - behind >= max_corners {
                break behind;
            }
            limit = behind.saturating_add(max_corners);
        };
        let connection = corners.polygons().iter().position(|poly| poly.is_off_mesh());
        let end =
            connection.map_or(usize::MAX, |at| at + 1).min(behind.saturating_add(max_corners));
        corners.keep(behind..end.min(corners.len()));
        if path.len() < self.path.len() {
            corners.flags.iter_mut().for_each(|flags| flags.remove(crate::StraightPathFlags::END));
        }
        Ok(())
    }

    /// If the position is on a corner that the route turns round, drops the polygons that only touch
    /// that corner. Call it before [`move_position`](Self::move_position) for a walker that steps right
    /// onto its corners. Where no wall is there, as between two areas, its next step could otherwise
    /// land in the first polygon again, and the corner would come back.
    pub fn pass_reached_corner(&mut self, query: &NavMeshQuery<'_>) {
        let world = query.world();
        let starts_here = |pair: &&[PolyRef]| {
            let poly = world.poly(pair[0]);
            let portal = poly.and_then(|poly| world.exact_portal(poly, poly.link_to(pair[1])?));
            let is_reached = |end| plan::distance_squared(end, self.position) <= REACHED * REACHED;
            portal.is_some_and(|(left, right)| is_reached(left) || is_reached(right))
        };
        let passed = self.path.windows(2).take_while(starts_here).count();
        self.path.drain(..passed);
    }

    /// Moves the position as near to `to` as the walls allow, and keeps the route joined to it.
    #[doc(alias = "movePosition")]
    pub fn move_position(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        to: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        let (to, first) = (check::position("to", to.into_vec3())?, self.first_poly());
        query.world().argument("corridor", first)?;
        self.position = slide(query, (first, self.position), to, filter)?;
        merge::start_moved(&mut self.path, &query.run);
        Ok(())
    }

    /// Records a move that you know to have stayed on the first polygon, without asking the mesh.
    #[inline]
    pub fn set_position(&mut self, position: impl IntoVec3) -> Result<()> {
        self.position = check::position("position", position.into_vec3())?;
        Ok(())
    }

    /// Moves the target as near to `to` as the walls allow, and keeps the route joined to it.
    #[doc(alias = "moveTargetPosition")]
    pub fn move_target(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        to: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<()> {
        let (to, last) = (check::position("to", to.into_vec3())?, self.last_poly());
        query.world().argument("corridor", last)?;
        self.target = slide(query, (last, self.target), to, filter)?;
        merge::end_moved(&mut self.path, &query.run);
        Ok(())
    }

    /// Jumps to the far end of a connection that is on the route. Of a wide one it takes the lane that
    /// starts nearest to the position.
    #[doc(alias = "moveOverOffmeshConnection")]
    pub fn move_over_off_mesh_connection(
        &mut self,
        query: &NavMeshQuery<'_>,
        connection: PolyRef,
    ) -> Result<OffMeshCrossing> {
        let at = self.place_before(connection)?;
        let crossing =
            query.nav_mesh().off_mesh_crossing(self.path[at], connection, self.position)?;
        self.path.drain(..at + 2);
        self.position = crossing.end;
        Ok(crossing)
    }

    fn place_before(&self, connection: PolyRef) -> Result<usize> {
        self.path.windows(3).position(|three| three[1] == connection).ok_or_else(|| {
            let problem = format_args!(
                "is {connection:?}, which is not between two polygons of the corridor"
            );
            DetourError::invalid("connection", problem)
        })
    }
}

impl NavMeshQuery<'_> {
    /// Right after a corridor's [`move_position`](PathCorridor::move_position) with this query: the polygons
    /// that the move went over, from the first to the last.
    #[inline]
    pub fn polys_of_last_move(&self) -> &[PolyRef] {
        &self.run.polys
    }
}

/// Moves along the surface, and leaves the polygons that were crossed in the query's `run`.
fn slide(
    query: &mut NavMeshQuery<'_>,
    (poly, from): (PolyRef, Vec3),
    to: Vec3,
    filter: &impl PolyFilter,
) -> Result<Vec3> {
    let mut run = core::mem::take(&mut query.run.polys);
    let reached = query.slide(poly, from, to, filter, &mut run);
    query.run.polys = run;
    reached
}
