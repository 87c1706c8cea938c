//! How a caller's point finds the ground, and when a path's end counts as its goal.

use crate::{DetourError, NavMesh, Poly, PolyFilter, PolyRef, Result, Vec3, check, plan};

/// How a point finds the ground. Queries, crowds, navigators and the tool all go by it.
///
/// ```
/// # use waymark::*;
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
/// # let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build()?;
/// # let (mesh, filter) = (NavMesh::from_tile(tile)?, QueryFilter::default());
/// // The floor ends at x = 8.
/// let goal = Vec3::new(9.2, 0.0, 4.0);
/// let ground = Snap::ForAgent.ground(&mesh, goal, &filter)?;
/// assert!(!Snap::ForAgent.reaches(&mesh, ground, goal));
/// # Ok::<(), DetourError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Snap {
    /// By the agent and the cells that the mesh was baked for. A point looks for ground within the
    /// agent's height up and down, and twice its radius plus two cells sideways. A goal counts as
    /// reached only within the radius plus two cells sideways.
    #[default]
    ForAgent,
    /// In a box of this half size. Whatever is found there counts as the goal.
    Within(Vec3),
}

impl From<Option<Vec3>> for Snap {
    #[inline]
    fn from(half_extents: Option<Vec3>) -> Self {
        half_extents.map_or(Self::ForAgent, Self::Within)
    }
}

impl Snap {
    /// The half size of the box in which a point looks. Where the tiles were baked for several
    /// agents, the widest counts; a mesh without tiles has none, and gives 0.
    #[inline]
    pub fn extents(self, mesh: &NavMesh) -> Vec3 {
        match self {
            Self::Within(half_extents) => half_extents,
            Self::ForAgent => {
                let reach = mesh.0.snap_reach.get().unwrap_or_default();
                Vec3::new(reach.sideways, reach.vertical, reach.sideways)
            }
        }
    }

    /// The nearest polygon whose bounds touch that box, and the nearest point on it. With none it
    /// fails with [`DetourError::NotFound`].
    pub fn ground(
        self,
        mesh: &NavMesh,
        center: Vec3,
        filter: &impl PolyFilter,
    ) -> Result<(PolyRef, Vec3)> {
        check::position("center", center)?;
        let half_extents = check::extents("half_extents", self.extents(mesh))?;
        let found = mesh.0.nearest(center, half_extents, |tile, index| {
            filter.admits(Poly::ground(tile, index).info())
        });
        found.ok_or(DetourError::NotFound)
    }

    /// Whether standing on the [`ground`](Self::ground) that `goal` found is being at `goal`. If
    /// not, a path that ends there is partial.
    pub fn reaches(self, mesh: &NavMesh, (poly, point): (PolyRef, Vec3), goal: Vec3) -> bool {
        let Some(tile) = mesh.0.tile(poly.tile()) else { return false };
        let reach = tile.header().goal_reach();
        let sideways = reach.sideways + plan::slack(goal);
        let is_near = plan::distance_squared(point, goal) <= sideways * sideways
            && (point.y - goal.y).abs() <= reach.vertical;
        is_near || self != Self::ForAgent
    }
}

impl NavMesh {
    /// The ground that `filter` admits and that an [off-mesh connection](crate::OffMeshConnection)
    /// with an end at `point` would reach, if it had no radius of its own.
    pub fn ground_at_link_end(
        &self,
        point: Vec3,
        filter: &impl PolyFilter,
    ) -> Option<(PolyRef, Vec3)> {
        let (poly, nearest) = Snap::ForAgent.ground(self, point, filter).ok()?;
        let reach = self.0.tile(poly.tile())?.header().link_reach();
        let is_near = plan::distance(nearest, point) <= reach.sideways + plan::slack(point)
            && (nearest.y - point.y).abs() <= reach.vertical;
        is_near.then_some((poly, nearest))
    }
}
