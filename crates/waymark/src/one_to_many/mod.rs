//! One start in, what it costs to get to many places out: to a list of points, to all the ground in `range`,
//! or to the `nearest` place of some kind.
//!
//! One wavefront spreads from the start, and only as far as the answer needs. No way is traced, so it
//! merges its windows, and it keeps its faces for the next search on the same snapshot.

mod nearest;
mod pieces;
mod range;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use nearest::Place;
pub use range::{RangePiece, WalkingRange};

use crate::nav_mesh::World;
use crate::wavefront::{Prices, Resolution, Wavefront};
use crate::{DetourError, IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Vec3, check};

/// Where areas differ in cost, ways are refracted, and the samples are so many times as close.
const REFINEMENT_FOR_COSTS: f32 = 4.0;

/// A wavefront from one start, which spreads as it is asked.
struct Spread<'a, F> {
    prices: Prices<'a, F>,
    wavefront: &'a mut Wavefront,
}

impl NavMeshQuery<'_> {
    /// What the cheapest path costs from `start` on `start_ref` to each goal, a polygon and a point on it.
    /// It is `None` where there is no path, which takes a search of all that can be reached; ask
    /// [`Islands`](crate::Islands) first to spare that.
    ///
    /// A cost is within a few percent of that of [`find_shortest_path`](Self::find_shortest_path). It counts
    /// slopes, but not the bumps inside polygons.
    pub fn find_path_costs(
        &mut self,
        start_ref: PolyRef,
        start: impl IntoVec3,
        goals: &[(PolyRef, Vec3)],
        filter: &impl PolyFilter,
    ) -> Result<Vec<Option<f32>>> {
        let mut spread = self.spread_from((start_ref, start.into_vec3()), filter)?;
        let cost_to = |&goal| spread.cost_to(ground(spread.prices.world, ["goals"; 2], goal)?);
        goals.iter().map(cost_to).collect()
    }

    fn spread_from<'a, F: PolyFilter>(
        &'a mut self,
        start: (PolyRef, Vec3),
        filter: &'a F,
    ) -> Result<Spread<'a, F>> {
        let prices = Prices { world: &self.mesh.0, filter };
        let (poly, start) = ground(prices.world, ["start_ref", "start"], start)?;
        filter.validate()?;
        let wavefront = self.wavefront.get_or_insert_with(Box::default);
        let mut resolution = Resolution { merges_windows: true, ..Resolution::of_floods(&prices) };
        let (cheapest, dearest) = prices.world.range_of_area_costs(filter);
        if cheapest != dearest {
            resolution.spacing /= REFINEMENT_FOR_COSTS;
        }
        wavefront.restart_on_same_mesh(resolution, false);
        wavefront.add_source(prices.world, (poly, poly.on_surface(poly.outline().clamp(start))));
        Ok(Spread { prices, wavefront })
    }
}

impl<F: PolyFilter> Spread<'_, F> {
    fn cost_to(&mut self, goal: (Poly<'_>, Vec3)) -> Result<Option<f32>> {
        self.wavefront.advance_into(&self.prices, goal)?;
        let Some(first) = self.known_cost_to(goal)? else { return Ok(None) };
        // No way that is still open at that cost can lead to a cheaper one.
        match self.wavefront.advance_to(&self.prices, first)? {
            true => self.known_cost_to(goal),
            false => Ok(Some(first)),
        }
    }

    fn known_cost_to(&self, goal: (Poly<'_>, Vec3)) -> Result<Option<f32>> {
        Ok(self.wavefront.at(&self.prices, goal)?.map(|arrival| arrival.cost))
    }
}

/// `names` are those of the two arguments.
#[inline]
fn ground<'a>(
    world: &'a World,
    names: [&'static str; 2],
    (poly, point): (PolyRef, Vec3),
) -> Result<(Poly<'a>, Vec3)> {
    if poly.is_off_mesh() {
        return Err(DetourError::invalid(names[0], "names an off-mesh connection; give ground"));
    }
    Ok((world.argument(names[0], poly)?, check::position(names[1], point)?))
}
