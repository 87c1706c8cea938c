//! The limit on the triangles of one bake. A few files that each include the next twice can place a
//! level more often than any memory holds.

use super::grid::Grid;
use super::inputs::overlap;
use super::invalid;
use crate::{Bounds, Geometry, Result, SceneError};

/// Checks each bounds against the geometry that reaches into it. With no bounds, all of it counts.
pub(crate) fn check_triangles(geometry: &[Geometry], bounds: &[Bounds]) -> Result<()> {
    let count = |geometry: &Geometry| geometry.mesh().indices.len() as u64 / 3;
    let total: u64 = geometry.iter().map(count).sum();
    if total <= Bounds::MAX_TRIANGLES {
        return Ok(());
    }
    let problem = |count: u64| {
        format!(
            "it holds {count} triangles, counting each copy, which is above the limit of {} for \
             one bounds; place fewer copies, or divide the world among smaller bounds",
            Bounds::MAX_TRIANGLES
        )
    };
    if bounds.is_empty() {
        return Err(SceneError::invalid("the scene", problem(total)));
    }
    let placed: Vec<_> =
        geometry.iter().filter_map(|one| Some((one.extent()?, count(one)))).collect();
    let check = |bounds: &Bounds| {
        let inside = match bounds.extent {
            None => total,
            Some((min, max)) => {
                let grid = Grid::new(bounds.agent)?;
                let area = grid.reach(Grid::all_heights(grid.block(min, max)?.rect));
                placed
                    .iter()
                    .filter(|&&(extent, _)| overlap(extent, area))
                    .map(|(_, count)| count)
                    .sum()
            }
        };
        if inside > Bounds::MAX_TRIANGLES { Err(problem(inside)) } else { Ok(()) }
    };
    bounds.iter().try_for_each(|bounds| check(bounds).map_err(|problem| invalid(bounds, problem)))
}
