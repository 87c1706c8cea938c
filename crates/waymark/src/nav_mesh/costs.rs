//! What ground and links cost.
//!
//! A move costs what the filter charges for it, times the mesh's cost for its area, times the cost
//! of the off-mesh connection if it is on one. Every search prices its moves here.

use alloc::sync::Arc;

use super::World;
use crate::filter::checked_cost;
use crate::{DetourError, MAX_AREAS, MAX_COST, NavMesh, Poly, PolyFilter, Result, Step, check};

impl NavMesh {
    /// What a unit of distance costs, by area id. Each is 1 until it is set.
    pub fn area_costs(&self) -> &[f32; MAX_AREAS] {
        &self.0.area_costs
    }

    /// Sets what a unit of distance costs in an area, from 0 to 1e9, for everybody who uses the mesh.
    /// A filter's own costs multiply it. Handles stay valid.
    pub fn set_area_cost(&mut self, area: u8, cost: f32) -> Result<()> {
        let mut costs = *self.area_costs();
        costs[usize::from(check::area("area", area)?)] = cost;
        self.set_area_costs(costs)
    }

    /// Sets the costs of all areas, or of none if one is out of range.
    pub fn set_area_costs(&mut self, costs: [f32; MAX_AREAS]) -> Result<()> {
        if let Some(area) = costs.iter().position(|cost| !(0.0..=MAX_COST).contains(cost)) {
            let problem = format_args!(
                "is {:e} for area {area}; it must be from 0 to 1e9 (use flags to forbid polygons)",
                costs[area]
            );
            return Err(DetourError::invalid("cost", problem));
        }
        if costs != self.0.area_costs {
            // Adding zero turns a negative zero, whose bits would sort last in a search, into zero.
            Arc::make_mut(&mut self.0).area_costs = costs.map(|cost| cost + 0.0);
        }
        Ok(())
    }

    /// The area ids whose cost is not 1, each with its cost.
    pub(crate) fn priced_areas(&self) -> impl Iterator<Item = (u8, f32)> {
        (0..).zip(self.0.area_costs).filter(|&(_, cost)| cost != 1.0)
    }
}

impl World {
    #[inline(always)]
    pub(crate) fn area_cost(&self, area: u8) -> f32 {
        self.area_costs[usize::from(area) % MAX_AREAS]
    }

    /// What multiplies the filter's costs on a polygon or connection.
    #[inline]
    pub(crate) fn cost_factor(&self, poly: Poly<'_>) -> f32 {
        let area = self.area_cost(poly.area());
        poly.off_mesh_connection().map_or(area, |connection| area * connection.cost)
    }

    /// The cost of a step on `poly`.
    #[inline]
    pub(crate) fn cost(
        &self,
        filter: &impl PolyFilter,
        poly: Poly<'_>,
        step: &Step,
    ) -> Result<f32> {
        Ok(checked_cost(filter, step)? * self.cost_factor(poly))
    }

    /// The least and the most that a unit of distance can cost on ground of this area.
    pub(crate) fn cost_range(&self, filter: &impl PolyFilter, area: u8) -> (f32, f32) {
        let ((least, most), cost) = (filter.cost_range(area), self.area_cost(area));
        // A negative rate would let a search go round for ever, so a range that makes no sense says nothing.
        let is_sound = (0.0..=most).contains(&least) && least < f32::INFINITY;
        let (least, most) = if is_sound { (least, most) } else { (0.0, f32::INFINITY) };
        // A filter's most may be infinite, and free ground is free all the same.
        if cost == 0.0 { (0.0, 0.0) } else { (least * cost, most * cost) }
    }
}
