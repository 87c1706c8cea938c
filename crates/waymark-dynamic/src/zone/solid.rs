//! Blocks the ground that is inside solid geometry.

use alloc::vec::Vec;

use landmark::{CompactHeightfield, FillRule, SolidFace, block_inside_solids};

use super::instance::Triangle;

/// Ground up to `slack` below a solid is its floor: one with no bottom may hover that much.
pub(crate) fn block_insides<'a>(
    field: &mut CompactHeightfield,
    triangles: impl Iterator<Item = &'a Triangle>,
    slack: f32,
) {
    let solid: Vec<_> = triangles.filter(|one| one.solid_from.is_finite()).collect();
    for rule in [FillRule::NonZero, FillRule::Positive] {
        let faces = solid.iter().filter(|one| one.fill_rule == rule).map(|triangle| {
            let [a, b, c] = triangle.corners;
            let corners = if triangle.is_reversed { [a, c, b] } else { [a, b, c] };
            SolidFace { corners, bottom: triangle.solid_from - slack }
        });
        block_inside_solids(field, faces, rule);
    }
}
