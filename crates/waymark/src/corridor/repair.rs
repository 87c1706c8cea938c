//! Straightening a corridor that has drifted, and dealing with one that the mesh has left behind.

use landmark_common::math::sqrt;

use super::{PathCorridor, REACHED, merge};
use crate::nav_mesh::World;
use crate::query::Ray;
use crate::search::{AStar, Request};
use crate::{IntoVec3, NavMeshQuery, PolyFilter, PolyRef, Result, check, plan};

/// The polygons that a topology optimisation may expand.
const LOCAL_SEARCH: usize = 32;

impl PathCorridor {
    /// Takes the straight way towards `next`, usually the second corner, if it is clear for `range`.
    /// It never leaves cheap ground for dearer, nor skips a connection. Returns whether the route changed.
    #[doc(alias = "optimizePathVisibility")]
    pub fn optimize_path_visibility(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        next: impl IntoVec3,
        range: f32,
        filter: &impl PolyFilter,
    ) -> Result<bool> {
        let (next, range) =
            (check::position("next", next.into_vec3())?, check::non_negative("range", range)?);
        let world = &*query.mesh.0;
        let from = world.argument("corridor", self.first_poly())?;
        let distance = sqrt(plan::distance_squared(self.position, next));
        if distance < REACHED || range == 0.0 {
            return Ok(false);
        }
        // The ray goes on past a near `next`, which straightens routes across open tiled ground.
        let stretch = range.min(check::MAX_COORDINATE) / (distance + REACHED).min(range);
        let ray = Ray::new(self.position, self.position + (next - self.position) * stretch);
        let wall =
            ray.cast(world, &mut query.nodes, from.reference(), filter, &mut query.run.polys)?;
        if wall.is_some_and(|wall| wall.t <= 0.99) {
            return Ok(false);
        }
        let walked = merge::before_connection(&self.path).len();
        Ok(is_no_dearer(world, &self.path[..walked], &query.run, filter)
            && merge::shortcut(&mut self.path, walked, &query.run))
    }

    /// Searches a short way for a better start to the route. Returns whether the route changed.
    #[doc(alias = "optimizePathTopology")]
    pub fn optimize_path_topology(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        filter: &impl PolyFilter,
    ) -> Result<bool> {
        let (world, nodes) = (&*query.mesh.0, &mut query.nodes);
        let (from, to) = (
            world.argument("corridor", self.first_poly())?,
            world.argument("corridor", self.last_poly())?,
        );
        if self.path.len() < 3 {
            return Ok(false);
        }
        let mut search = AStar::start(
            world,
            nodes,
            Request { from, to, start: self.position, end: self.target },
            filter,
        )?;
        search.advance(world, nodes, filter, LOCAL_SEARCH)?;
        // This search cannot weigh a connection that lands on the polygon that it starts from.
        let inner_link =
            self.path.windows(3).position(|three| three[0] == three[2] && three[1].is_off_mesh());
        let limit = inner_link.map_or(self.path.len(), |before| before + 1);
        search.write_path_rejoining(world, nodes, &self.path[..limit], &mut query.run);
        Ok(merge::shortcut(&mut self.path, limit, &query.run))
    }

    /// Whether the first `look_ahead` polygons are in the mesh, pass the filter and are linked.
    #[doc(alias = "isValid")]
    pub fn is_valid(
        &self,
        query: &NavMeshQuery<'_>,
        look_ahead: usize,
        filter: &impl PolyFilter,
    ) -> bool {
        query.is_valid_path(&self.path[..look_ahead.min(self.path.len())], filter)
    }

    /// Cuts the route before its first polygon that is not valid, and moves the target onto what is
    /// left. If nothing is, it stands at `safe_position` on `safe_poly`. Returns whether it cut.
    #[doc(alias = "trimInvalidPath")]
    pub fn trim_invalid_path(
        &mut self,
        query: &NavMeshQuery<'_>,
        safe_poly: PolyRef,
        safe_position: impl IntoVec3,
        filter: &impl PolyFilter,
    ) -> Result<bool> {
        let mut usable = usable_len(&self.path, query, filter);
        if usable == self.path.len() {
            return Ok(false);
        }
        // A connection whose far side is gone is no place to stop.
        usable -= usize::from(usable > 0 && self.path[usable - 1].is_off_mesh());
        if usable == 0 {
            query.world().argument("safe_poly", safe_poly)?;
            self.position = check::position("safe_position", safe_position.into_vec3())?;
            (self.path[0], usable) = (safe_poly, 1);
        }
        self.path.truncate(usable);
        self.target = query.closest_point_on_poly_boundary(self.last_poly(), self.target)?;
        Ok(true)
    }

    /// Stands at `safe_position` on `safe_poly`, and keeps the rest of the route behind a gap, so
    /// that the corridor is not valid until it is planned again.
    #[doc(alias = "fixPathStart")]
    pub fn fix_path_start(
        &mut self,
        safe_poly: PolyRef,
        safe_position: impl IntoVec3,
    ) -> Result<()> {
        self.position = check::position("safe_position", safe_position.into_vec3())?;
        self.path.splice(..(self.path.len() - 1).min(2), [safe_poly, PolyRef::NULL]);
        Ok(())
    }
}

impl NavMeshQuery<'_> {
    /// Whether all of the polygons are in the mesh and pass the filter, and each is linked to the next.
    pub fn is_valid_path(&self, path: &[PolyRef], filter: &impl PolyFilter) -> bool {
        usable_len(path, self, filter) == path.len()
    }
}

/// Whether no polygon of a shortcut costs more for its length than any that it would replace.
fn is_no_dearer(
    world: &World,
    path: &[PolyRef],
    run: &[PolyRef],
    filter: &impl PolyFilter,
) -> bool {
    if world.areas().nth(1).is_none() {
        return true;
    }
    let Some((in_path, in_run)) = merge::furthest_common(path, run) else { return true };
    let rate = |&poly: &PolyRef| Some(world.cost_range(filter, world.poly(poly)?.area()).0);
    let cheapest = path[..=in_path].iter().filter_map(rate).fold(f32::MAX, f32::min);
    run[..=in_run].iter().filter_map(rate).all(|rate| rate <= cheapest)
}

pub(super) fn usable_len(
    path: &[PolyRef],
    query: &NavMeshQuery<'_>,
    filter: &impl PolyFilter,
) -> usize {
    let mut previous: Option<crate::Poly<'_>> = None;
    let is_usable = |&&reference: &&PolyRef| {
        let linked = previous.is_none_or(|previous| previous.link_to(reference).is_some());
        previous = query.world().poly(reference);
        linked && previous.is_some_and(|poly| filter.admits(poly.info()))
    };
    path.iter().take_while(is_usable).count()
}
