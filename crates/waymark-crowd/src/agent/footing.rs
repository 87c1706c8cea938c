//! The triangle under an agent. Most steps end in the same one, and then need nothing of the mesh.

use landmark_common::{Vec2, Vec3};
use waymark::Poly;

use crate::flat::flat;

/// A triangle of a polygon's surface, in barycentric form.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Footing {
    corner: Vec3,
    /// The dot product of each with an offset from `corner` is the weight of another corner.
    gradients: [Vec2; 2],
    rises: Vec2,
}

impl Footing {
    /// Covers nothing.
    pub(crate) const NONE: Self =
        Self { corner: Vec3::ZERO, gradients: [Vec2::ZERO; 2], rises: Vec2::ZERO };

    pub(crate) fn under(poly: Poly<'_>, point: Vec3) -> Self {
        let mut triangles = poly.detail_triangles().map(Self::new);
        triangles.find(|footing| footing.height(flat(point)).is_some()).unwrap_or(Self::NONE)
    }

    #[inline]
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        let (to_b, to_c) = (flat(b - a), flat(c - a));
        let scale = 1.0 / to_b.perp_dot(to_c);
        let gradients = [to_c.perp() * -scale, to_b.perp() * scale];
        Self { corner: a, gradients, rises: Vec2::new(b.y - a.y, c.y - a.y) }
    }

    /// `None` unless the point is inside by more than rounding.
    #[inline]
    pub(crate) fn height(&self, point: Vec2) -> Option<f32> {
        const MARGIN: f32 = 1e-4;
        let [b, c] = self.gradients.map(|gradient| gradient.dot(point - flat(self.corner)));
        ((b > MARGIN) & (c > MARGIN) & (b + c < 1.0 - MARGIN))
            .then_some(self.corner.y + self.rises.dot(Vec2::new(b, c)))
    }
}
