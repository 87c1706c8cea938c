//! What a search may assume about the cost of the ground that it has not seen.

use crate::nav_mesh::World;
use crate::{NavMesh, PolyFilter};

impl NavMesh {
    /// The least that a unit of distance can cost under `filter`, on any ground or off-mesh connection.
    /// No path costs less than this times the distance between its ends.
    pub fn cheapest_cost(&self, filter: &impl PolyFilter) -> f32 {
        self.0.cheapest_cost(filter)
    }
}

impl World {
    /// The least that a unit of distance can cost anywhere in the mesh.
    pub(crate) fn cheapest_cost(&self, filter: &impl PolyFilter) -> f32 {
        self.range_of_area_costs(filter).0 * self.cheapest_connection_factor()
    }

    /// The least and the most that a unit of distance can cost in the areas that are in use.
    pub(crate) fn range_of_area_costs(&self, filter: &impl PolyFilter) -> (f32, f32) {
        let ranges = self.areas().map(|area| self.cost_range(filter, area));
        let (least, most) =
            ranges.fold((f32::MAX, 0.0_f32), |all, range| (all.0.min(range.0), all.1.max(range.1)));
        (least.max(0.0), most)
    }

    /// The lowest cost factor of any connection, but no more than 1.
    pub(crate) fn cheapest_connection_factor(&self) -> f32 {
        self.cheapest_connection.get().map_or(1.0, |cheapest| cheapest.0.min(1.0))
    }

    /// The area ids that are in use.
    pub(crate) fn areas(&self) -> impl Iterator<Item = u8> {
        let remaining = core::iter::successors(Some(self.areas_in_use), |bits| {
            Some(bits & bits.wrapping_sub(1))
        });
        remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as u8)
    }
}
