//! Gives an area id to the walkable ground inside a box, a cylinder or a convex prism.

use core::ops::Range;

use landmark_common::math::floor;
use landmark_common::{IntoVec3, Vec2, Vec3};

use crate::heightfield::check_area;
use crate::{
    BuildError, CompactHeightfield, ConvexVolume, NULL_AREA, RecastContext, TimerCategory,
};

/// Sets the area of the walkable spans in every cell that the box from `min` to `max` touches.
///
/// # Errors
/// `area` is above 63, or a corner is not finite.
#[doc(alias = "rcMarkBoxArea")]
pub fn mark_box_area(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    min: impl IntoVec3,
    max: impl IntoVec3,
    area: u8,
) -> Result<(), BuildError> {
    let bounds = finite([min.into_vec3(), max.into_vec3()])?;
    mark_where(ctx, field, bounds, check_area(area)?, |_| true);
    Ok(())
}

/// Sets the area of the walkable spans whose cells have their centre in an upright cylinder.
///
/// # Errors
/// `area` is above 63, or the cylinder is not finite.
#[doc(alias = "rcMarkCylinderArea")]
pub fn mark_cylinder_area(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    base: impl IntoVec3,
    radius: f32,
    height: f32,
    area: u8,
) -> Result<(), BuildError> {
    let base = base.into_vec3();
    let bounds =
        finite([base - Vec3::new(radius, 0.0, radius), base + Vec3::new(radius, height, radius)])?;
    let axis = Vec2::new(base.x, base.z);
    mark_where(ctx, field, bounds, check_area(area)?, |centre| {
        centre.distance_squared(axis) < radius * radius
    });
    Ok(())
}

/// Sets the area of the walkable spans whose cells have their centre in `volume`.
#[doc(alias = "rcMarkConvexPolyArea")]
pub fn mark_convex_poly_area(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    volume: &ConvexVolume,
) {
    mark_where(ctx, field, volume.bounds().into(), volume.area(), |centre| volume.covers(centre));
}

fn finite([min, max]: [Vec3; 2]) -> Result<[Vec3; 2], BuildError> {
    if min.is_finite() && max.is_finite() {
        Ok([min, max])
    } else {
        Err(BuildError::InvalidShape { min, max })
    }
}

/// Marks the walkable spans within `bounds` whose cells have a centre that the shape `covers`.
fn mark_where(
    ctx: &RecastContext,
    field: &mut CompactHeightfield,
    bounds: [Vec3; 2],
    area: u8,
    covers: impl Fn(Vec2) -> bool,
) {
    let (lattice, truncates) = (field.lattice(), field.frame.quirks.truncates_marked_cells());
    let whole = |cells: f32| if truncates { cells as i32 } else { floor(cells) as i32 };
    let cell_size = Vec3::new(lattice.cs, lattice.ch, lattice.cs);
    let [min, max] =
        bounds.map(|corner| ((corner - lattice.origin) / cell_size).to_array().map(whole));
    let inside = |axis: usize, offset: i32, count: usize| -> Range<usize> {
        let local = |cell: i32, past: i64| {
            (i64::from(cell) - i64::from(offset) + past).clamp(0, count as i64) as usize
        };
        local(min[axis], 0)..local(max[axis], 1)
    };
    let [offset_x, offset_z] = lattice.offset;
    let (columns, rows) = (inside(0, offset_x, field.width()), inside(2, offset_z, field.height()));
    if columns.is_empty() || rows.is_empty() {
        return;
    }
    let centre = |origin: f32, offset: i32, cell: usize| {
        origin + ((offset + cell as i32) as f32 + 0.5) * lattice.cs
    };
    ctx.timed(TimerCategory::MarkAreas, || {
        for (x, z) in rows.flat_map(|z| columns.clone().map(move |x| (x, z))) {
            if !covers(Vec2::new(
                centre(lattice.origin.x, offset_x, x),
                centre(lattice.origin.z, offset_z, z),
            )) {
                continue;
            }
            for span in field.cell(x, z) {
                if field.spans.areas[span] != NULL_AREA
                    && (min[1]..=max[1]).contains(&field.floor(span).into())
                {
                    field.areas_mut()[span] = area;
                }
            }
        }
    });
}
