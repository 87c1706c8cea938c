//! Which cells of a layer an obstacle takes: those whose centre is within the agent's radius of it.

use core::f32::consts::FRAC_1_SQRT_2;

use landmark::{BuildError, GroundLayer, OpenLayer};
use landmark_common::Vec2;
use landmark_common::geometry::bounds;

use super::{Obstacle, ObstacleShape};
use crate::{Result, Vec3};

/// An obstacle that was checked, with what carving needs of it.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) obstacle: Obstacle,
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
    /// A box's own x axis, seen from above.
    pub(super) axis: Vec2,
}

impl Placed {
    pub(crate) fn new(obstacle: Obstacle) -> Result<Self> {
        obstacle.validate()?;
        let mut axis = Vec2::X;
        let (min, max) = match obstacle.shape {
            ObstacleShape::Cylinder { radius, height } => {
                (Vec3::new(-radius, 0.0, -radius), Vec3::new(radius, height, radius))
            }
            ObstacleShape::Box { half_extents: half, y_radians } => {
                let (sin, cos) = libm::sincosf(y_radians);
                axis = Vec2::new(cos, -sin);
                let reach = axis.abs() * half.x + axis.perp().abs() * half.z;
                let reach = Vec3::new(reach.x, half.y, reach.y);
                (-reach, reach)
            }
            ObstacleShape::Prism { ref outline, height } => {
                let (min, max) = bounds(outline).unwrap_or_default();
                (min.with_y(0.0), max.with_y(height))
            }
        };
        Ok(Self { min: obstacle.position + min, max: obstacle.position + max, axis, obstacle })
    }

    /// Whether it may take some of the layer's cells.
    pub(crate) fn reaches(&self, layer: &GroundLayer) -> bool {
        let ([min, max], (low, high)) = (self.reach(layer), layer.bounds());
        // Heights are compared in whole cells.
        (min.cmple(high + Vec3::Y * layer.lattice().ch())
            & max.cmpge(low - Vec3::Y * layer.lattice().ch()))
        .all()
    }

    /// Marks `ground`, which is `layer` unpacked, and returns whether it met any of it.
    pub(crate) fn carve(
        &self,
        layer: &GroundLayer,
        ground: &mut OpenLayer,
    ) -> Result<bool, BuildError> {
        let ([min, max], margin) = (self.reach(layer), margin(layer));
        let (area, centre) = (self.obstacle.area, plan(self.obstacle.position));
        match self.obstacle.shape {
            ObstacleShape::Cylinder { radius, .. } => ground.mark(min, max, area, |cell| {
                cell.distance_squared(centre) < (radius + margin) * (radius + margin)
            }),
            ObstacleShape::Box { half_extents, .. } => ground.mark(min, max, area, |cell| {
                let local =
                    Vec2::new(self.axis.dot(cell - centre), self.axis.perp_dot(cell - centre));
                (local.abs() - plan(half_extents)).max(Vec2::ZERO).length_squared()
                    < margin * margin
            }),
            ObstacleShape::Prism { ref outline, .. } => {
                ground.mark(min, max, area, |cell| is_near(outline, cell - centre, margin))
            }
        }
    }

    /// The box around the floors that it can take. A stored floor lies up to a cell above the true
    /// one, so the top is raised. Marking rounds the bottom down, which would take a floor that has
    /// just the headroom, so that is raised too.
    fn reach(&self, layer: &GroundLayer) -> [Vec3; 2] {
        let (margin, ch) = (margin(layer), layer.lattice().ch());
        let below = (layer.agent().height - 1.05 * ch).max(0.0);
        [
            self.min - Vec3::new(margin, below, margin),
            self.max + Vec3::new(margin, 1.5 * ch, margin),
        ]
    }
}

/// For an agent of no radius, half a cell's diagonal keeps a thin obstacle from slipping between
/// the centres.
pub(crate) fn margin(layer: &GroundLayer) -> f32 {
    layer.agent().radius.max(layer.lattice().cs() * FRAC_1_SQRT_2)
}

fn plan(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

/// Whether `point` lies inside a convex outline or within `margin` of it.
fn is_near(outline: &[Vec3], point: Vec2, margin: f32) -> bool {
    let (mut left, mut right) = (false, false);
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (along, offset) = (plan(to - from), point - plan(*from));
        let part = (along.dot(offset) / along.length_squared()).clamp(0.0, 1.0);
        if (offset - along * part).length_squared() < margin * margin {
            return true;
        }
        left |= along.perp_dot(offset) > 0.0;
        right |= along.perp_dot(offset) < 0.0;
    }
    left != right
}
