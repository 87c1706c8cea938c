//! Convex prisms that give an area id to the ground inside them.

use alloc::vec::Vec;

use landmark_common::{IntoVec3, Vec2, Vec3};

use crate::{ConvexVolumeError, WALKABLE_AREA};

/// An upright prism over a convex outline, with the area that it gives the ground: water, a road,
/// or [`NULL_AREA`](crate::NULL_AREA) to block it.
///
/// ```
/// # use landmark::ConvexVolume;
/// let pond = ConvexVolume::new([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [2.0, 0.0, 3.0]], -1.0, 1.0, 5)?;
/// assert!(pond.contains([2.0, 0.5, 1.0]));
/// # Ok::<(), landmark::ConvexVolumeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexVolume {
    outline: Vec<Vec3>,
    min: Vec3,
    max: Vec3,
    area: u8,
}

impl ConvexVolume {
    /// The most corners that an outline may have.
    pub const MAX_VERTICES: usize = 256;

    /// A prism from `min_y` to `max_y`. The outline may wind either way; its heights are ignored.
    ///
    /// # Errors
    /// The outline is not a convex polygon, the heights are not a range, or `area` is above 63.
    pub fn new(
        outline: impl IntoIterator<Item = impl IntoVec3>,
        min_y: f32,
        max_y: f32,
        area: u8,
    ) -> Result<Self, ConvexVolumeError> {
        let outline: Vec<Vec3> = outline.into_iter().map(IntoVec3::into_vec3).collect();
        check_outline(&outline)?;
        if !(min_y.is_finite() && max_y.is_finite() && min_y <= max_y) {
            return Err(ConvexVolumeError::InvalidHeight { min: min_y, max: max_y });
        }
        if area > WALKABLE_AREA {
            return Err(ConvexVolumeError::InvalidArea { area });
        }
        let min = outline.iter().copied().fold(Vec3::INFINITY, Vec3::min).with_y(min_y);
        let max = outline.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max).with_y(max_y);
        Ok(Self { outline, min, max, area })
    }

    /// The corners of the outline.
    pub fn vertices(&self) -> &[Vec3] {
        &self.outline
    }

    /// The box around the prism.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.min, self.max)
    }

    /// The area that it gives the ground.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// Whether `point` lies inside.
    pub fn contains(&self, point: impl IntoVec3) -> bool {
        let point = point.into_vec3();
        (self.min.y..=self.max.y).contains(&point.y) && self.covers(Vec2::new(point.x, point.z))
    }

    /// Whether the outline holds a point given by its x and z.
    pub(crate) fn covers(&self, point: Vec2) -> bool {
        crate::outline::crossings(&self.outline, point.y).filter(|&x| point.x < x).count() % 2 == 1
    }
}

fn check_outline(outline: &[Vec3]) -> Result<(), ConvexVolumeError> {
    let count = outline.len();
    if count < 3 {
        return Err(ConvexVolumeError::TooFewVertices { count, min: 3 });
    }
    if count > ConvexVolume::MAX_VERTICES {
        return Err(ConvexVolumeError::TooManyVertices { count, max: ConvexVolume::MAX_VERTICES });
    }
    if let Some(index) = outline.iter().position(|corner| !corner.is_finite()) {
        return Err(ConvexVolumeError::NonFiniteVertex { index });
    }
    // Convex: every corner lies on the same side of every edge, give or take rounding.
    let plan = |corner: &Vec3| Vec2::new(corner.x, corner.z);
    let noise =
        outline.iter().map(|corner| plan(corner).abs().max_element()).fold(0.0, f32::max) * 1e-6;
    let (mut left, mut right) = (false, false);
    for (from, to) in crate::outline::edges(outline) {
        let along = (plan(&to) - plan(&from)).normalize_or_zero();
        for side in outline.iter().map(|corner| along.perp_dot(plan(corner) - plan(&from))) {
            left |= side > noise;
            right |= side < -noise;
        }
    }
    if left == right { Err(ConvexVolumeError::NotConvex) } else { Ok(()) }
}
