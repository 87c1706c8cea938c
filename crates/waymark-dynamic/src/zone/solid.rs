//! Blocks the ground that is inside solid geometry.
//!
//! A ray goes straight up from each span and counts the faces that it leaves through, less those that
//! it enters through. That winding number is zero outside, for any shape and for overlapping shells.

use alloc::vec::Vec;

use glam::DVec3;
use landmark::CompactHeightfield;

use super::instance::Triangle;

/// Ground up to `slack` below a solid is its floor: one with no bottom may hover that much.
pub(super) fn block_insides<'a>(
    field: &mut CompactHeightfield,
    triangles: impl Iterator<Item = &'a Triangle>,
    slack: f32,
) {
    let lattice = field.lattice();
    let cell = DVec3::new(lattice.cs().into(), lattice.ch().into(), lattice.cs().into());
    let [x, z] = lattice.offset().map(f64::from);
    // Whole numbers are now the middles of cells, and half a cell above floors.
    let origin = lattice.origin().as_dvec3() + DVec3::new(x + 0.5, 0.5, z + 0.5) * cell;
    let mut windings = Vec::new();
    for triangle in triangles.filter(|triangle| triangle.solid_from.is_finite()) {
        windings.resize(field.span_count(), 0);
        let corners = triangle.corners.map(|corner| (corner.as_dvec3() - origin) / cell);
        let bottom = (f64::from(triangle.solid_from - slack) - origin.y) / cell.y;
        let [a, b, c] = corners;
        let outward = if triangle.is_reversed { [a, c, b] } else { corners };
        count_crossings(field, outward, bottom, &mut windings);
    }
    for (span, _) in windings.iter().enumerate().filter(|&(_, &winding)| winding != 0) {
        field.block_span(span);
    }
}

fn count_crossings(
    field: &CompactHeightfield,
    [a, b, c]: [DVec3; 3],
    bottom: f64,
    windings: &mut [i32],
) {
    let sign = if (b - a).cross(c - a).y > 0.0 { 1 } else { -1 };
    let whole = |from: f64, to: f64, count: usize| {
        libm::ceil(from) as usize..count.min(libm::ceil(to) as usize)
    };
    for z in whole(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z), field.height()) {
        let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(|edge| cut(edge, z as f64));
        let (Some(one), Some(other)) = (ends.next(), ends.next()) else { continue };
        let (left, right) = if one.x < other.x { (one, other) } else { (other, one) };
        for x in whole(left.x, right.x, field.width()) {
            let y = left.y + (right.y - left.y) * (x as f64 - left.x) / (right.x - left.x);
            for span in field.column(x, z).filter(|span| (bottom..y).contains(&span.y.into())) {
                windings[span.index] += sign;
            }
        }
    }
}

/// Two faces get the same point from an edge that they share, so no ray slips between them.
fn cut((a, b): (DVec3, DVec3), z: f64) -> Option<DVec3> {
    let (low, high) = if a.z < b.z { (a, b) } else { (b, a) };
    (low.z <= z && z < high.z).then(|| low + (high - low) * ((z - low.z) / (high.z - low.z)))
}
