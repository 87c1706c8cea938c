//! One search for any number of walkers: a wavefront that spreads backwards from the goals.

mod direction;

use crate::wavefront::{Arrival, Prices, Resolution, Wavefront};
use crate::{
    DetourError, IntoVec3, NavMesh, PathOutcome, Poly, PolyFilter, PolyPath, PolyRef, QueryFilter,
    Result, Vec3, check,
};

/// A stride is this fraction of how far points snap: 0.6 m for the default agent.
const STRIDE: f32 = 1.0 / 3.0;

/// The way to the nearest of some goals, from anywhere on a mesh.
///
/// It describes the snapshot that it was made from. After an edit, make a new one.
#[derive(Debug, Clone)]
pub struct FlowField<F = QueryFilter> {
    mesh: NavMesh,
    filter: F,
    wavefront: Wavefront,
    /// The longest step that a walker is expected to take.
    stride: f32,
}

impl<F: PolyFilter + Clone> FlowField<F> {
    /// Floods the mesh from the goals, each a polygon and a point on it.
    pub fn new(mesh: &NavMesh, goals: &[(PolyRef, Vec3)], filter: &F) -> Result<Self> {
        let mut field = Self::begin(mesh, goals, filter)?;
        field.advance(usize::MAX).map(|_| field)
    }

    /// A field that is yet to be flooded by [`advance`](Self::advance). Until it
    /// [is complete](Self::is_complete), it knows only some ways, and not always the best.
    pub fn begin(mesh: &NavMesh, goals: &[(PolyRef, Vec3)], filter: &F) -> Result<Self> {
        filter.validate()?;
        let (world, mut wavefront) = (&*mesh.0, Wavefront::default());
        let stride = STRIDE * world.snap_reach.get().map_or(1.0, |reach| reach.sideways);
        wavefront.restart(Resolution::of_floods(&Prices { world, filter }), true);
        for &(reference, position) in goals {
            let goal = (world.argument("goals", reference)?, check::position("goals", position)?);
            wavefront.add_source(world, ground_of(mesh, goal, 0)?);
        }
        Ok(Self { mesh: mesh.clone(), filter: filter.clone(), wavefront, stride })
    }

    /// Floods about `budget` more polygons, and returns how many it did.
    pub fn advance(&mut self, budget: usize) -> Result<usize> {
        self.wavefront.advance(&Prices { world: &self.mesh.0, filter: &self.filter }, budget)
    }

    /// Whether the flood has reached all that it can.
    pub fn is_complete(&self) -> bool {
        self.wavefront.is_complete()
    }

    /// The snapshot that it describes.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The cost from `position` on `poly` to the nearest goal, in constant time. It is within a few percent
    /// of the cheapest path's, but does not count the bumps inside polygons.
    ///
    /// Where no goal can be reached, this and the other calls fail with [`DetourError::PathNotFound`].
    pub fn distance(&self, poly: PolyRef, position: impl IntoVec3) -> Result<f32> {
        Ok(self.arrival(poly, position.into_vec3())?.1.cost)
    }

    /// The whole corridor from `position` on `poly`, and the goal at its end.
    pub fn path(&self, poly: PolyRef, position: impl IntoVec3) -> Result<(PolyPath, Vec3)> {
        let mut path = PolyPath::default();
        self.path_into(poly, position, &mut path).map(|end| (path, end))
    }

    /// Like [`path`](Self::path), reusing `path`.
    pub fn path_into(
        &self,
        poly: PolyRef,
        position: impl IntoVec3,
        path: &mut PolyPath,
    ) -> Result<Vec3> {
        let mut end = position.into_vec3();
        let (first, arrival) = self.arrival(poly, end)?;
        path.polys.clear();
        path.polys.extend((poly != first).then_some(poly).into_iter().chain([first]));
        self.wavefront.trace(&self.prices(), arrival, |crossing| {
            end = crossing.position;
            if !crossing.towards_source.is_null() {
                path.extend_without_return(crossing.towards_source);
            }
            true
        })?;
        (path.outcome, path.cost) = (PathOutcome::Reached, arrival.cost);
        Ok(end)
    }

    fn prices(&self) -> Prices<'_, F> {
        Prices { world: &self.mesh.0, filter: &self.filter }
    }

    /// The ground polygon on which the way from a point starts, and that way.
    fn arrival(&self, poly: PolyRef, position: Vec3) -> Result<(PolyRef, Arrival)> {
        let here = (self.mesh.poly(poly)?, check::position("position", position)?);
        let ways =
            if here.0.off_mesh_connection().is_some_and(|link| link.bidirectional) { 0 } else { 1 };
        let mut best: Option<(PolyRef, Arrival)> = None;
        for end in ways..2 {
            let (ground, point) = ground_of(&self.mesh, here, end)?;
            let Some(mut arrival) = self.wavefront.at(&self.prices(), (ground, point))? else {
                continue;
            };
            if ground.reference() != poly {
                arrival.cost += self.prices().of_move(poly, [position, point], false)?;
            }
            if best.is_none_or(|best| arrival.cost < best.1.cost) {
                best = Some((ground.reference(), arrival));
            }
        }
        best.ok_or(DetourError::PathNotFound)
    }
}

/// A point of a ground polygon stands for itself, and one on a connection for the ground at this `end` of it.
fn ground_of<'a>(
    mesh: &'a NavMesh,
    (poly, point): (Poly<'a>, Vec3),
    end: usize,
) -> Result<(Poly<'a>, Vec3)> {
    let Some(live) = mesh.0.connection(poly.reference()) else { return Ok((poly, point)) };
    let (ground, _) = live.footings[end].ok_or(DetourError::PathNotFound)?;
    let share = live.lanes_from(end).map_or(0.5, |lanes| lanes.nearest_to(point));
    Ok((mesh.poly(ground)?, live.lane_on_ground(&mesh.0, share)[end]))
}
