//! The triangle under an agent. Most steps end in the same one, and then need nothing of the mesh.

use landmark_common::math::sqrt;
use landmark_common::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use waymark::Poly;

use crate::flat::flat;

/// A point is inside if each corner weighs more than this, which is more than rounding.
const MARGIN: f32 = 1e-4;

/// Anything steeper, at 60°, is the face of a step or a sliver, and must not bring an agent to a halt.
const STEEPEST: f32 = 1.75;

/// A triangle of a polygon's surface, in barycentric form.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GroundTriangle {
    corner: Vec3,
    /// The dot product of each with an offset from `corner` is the weight of another corner.
    gradients: [Vec2; 2],
    /// How far the other two corners are above `corner`.
    rises: Vec2,
}

impl GroundTriangle {
    /// Covers nothing, and is level.
    pub(crate) const NONE: Self =
        Self { corner: Vec3::ZERO, gradients: [Vec2::ZERO; 2], rises: Vec2::ZERO };

    /// The triangle that holds `point`, or else the one that it is least outside of.
    pub(crate) fn under(poly: Poly<'_>, point: Vec3) -> Self {
        let least_weight = |triangle: &Self| {
            let weights = triangle.weights(flat(point));
            weights.min_element().min(1.0 - weights.element_sum())
        };
        let holding =
            |corners| Self::new(corners).filter(|triangle| least_weight(triangle) > MARGIN);
        poly.find_in_detail(point, holding).unwrap_or_else(|| {
            let all =
                poly.detail_triangles().filter_map(Self::new).map(|one| (one, least_weight(&one)));
            all.fold((Self::NONE, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
                .0
        })
    }

    /// `None` if it has no area.
    #[inline]
    fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let (to_b, to_c) = (flat(b - a), flat(c - a));
        let scale = 1.0 / to_b.perp_dot(to_c);
        let gradients = [to_c.perp() * -scale, to_b.perp() * scale];
        let rises = Vec2::new(b.y - a.y, c.y - a.y);
        (scale.abs() < 1e12).then_some(Self { corner: a, gradients, rises })
    }

    #[inline]
    fn weights(&self, point: Vec2) -> Vec2 {
        Vec2::from(self.gradients.map(|gradient| gradient.dot(point - flat(self.corner))))
    }

    /// `None` unless the point is inside.
    #[inline]
    pub(crate) fn height(&self, point: Vec2) -> Option<f32> {
        let weights @ Vec2 { x: b, y: c } = self.weights(point);
        ((b > MARGIN) & (c > MARGIN) & (b + c < 1.0 - MARGIN))
            .then_some(self.corner.y + self.rises.dot(weights))
    }

    /// The horizontal part of a velocity whose length is a speed along the ground.
    #[inline]
    pub(crate) fn horizontal(&self, velocity: Vec2) -> Vec2 {
        let climb = self.rises.dot(Vec2::from(self.gradients.map(|along| along.dot(velocity))));
        if climb == 0.0 {
            return velocity;
        }
        let grade_squared = (climb * climb / velocity.length_squared()).min(STEEPEST * STEEPEST);
        velocity / sqrt(1.0 + grade_squared)
    }
}
