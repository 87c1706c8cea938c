//! The view from above: x runs right, z runs down, and higher ground is lighter.

use landmark_common::geometry::bounds;
use landmark_common::{Color, DebugDraw, DebugTriangle, Vec2, Vec3};

use super::Picture;

pub(super) const BACKGROUND: Color = Color::rgb(250, 249, 246);

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) width: u32,
    pub(super) height: u32,
    /// Pixels for each world unit.
    pub(super) scale: f32,
    centre: Vec3,
}

impl View {
    /// Frames the mesh and the path. A level may reach much further, and is cut off.
    pub(super) fn framing(picture: &Picture) -> Self {
        let corners =
            |draw: &DebugDraw| draw.extent().into_iter().flat_map(|(min, max)| [min, max]);
        let (min, max) = bounds(corners(&picture.mesh).chain(corners(&picture.path)))
            .or_else(|| picture.level.extent())
            .unwrap_or_default();
        let longest = (max.x - min.x).max(max.z - min.z).max(1e-6);
        let framed = max - min + longest * 0.06;
        let scale = picture.size as f32 / (longest * 1.06);
        let pixels = |length: f32| ((length * scale).round() as u32).clamp(1, picture.size);
        Self { width: pixels(framed.x), height: pixels(framed.z), scale, centre: min.midpoint(max) }
    }

    pub(super) fn magnified(self, factor: u32) -> Self {
        let (width, height) = (self.width * factor, self.height * factor);
        Self { width, height, scale: self.scale * factor as f32, ..self }
    }

    pub(super) fn pixel(&self, point: Vec3) -> Vec2 {
        let offset = (point - self.centre) * self.scale;
        Vec2::new(offset.x + self.width as f32 / 2.0, offset.z + self.height as f32 / 2.0)
    }
}

/// The triangles that can be seen from above.
pub(super) fn facing_up(draw: &DebugDraw) -> impl Iterator<Item = &DebugTriangle> {
    draw.triangles().iter().filter(|triangle| normal(triangle).y > 0.0)
}

fn normal(&DebugTriangle { corners: [a, b, c], .. }: &DebugTriangle) -> Vec3 {
    (b - a).cross(c - a)
}

/// How one layer's colours vary with height and slope.
#[derive(Clone, Copy)]
pub(super) struct Shading {
    pub(super) low: f32,
    pub(super) high: f32,
    relief: f32,
}

impl Shading {
    /// A level is lit from one side, to show its shape.
    pub(super) fn of_level(picture: &Picture) -> Self {
        Self::new(&picture.level, 0.55)
    }

    /// A mesh is not lit, so that its shade means height and nothing else.
    pub(super) fn of_mesh(picture: &Picture) -> Self {
        Self::new(&picture.mesh, 0.0)
    }

    fn new(draw: &DebugDraw, relief: f32) -> Self {
        let (min, max) = bounds(facing_up(draw).flat_map(|t| t.corners)).unwrap_or_default();
        Self { low: min.y, high: max.y, relief }
    }

    /// The triangle's colour under the light.
    pub(super) fn lit(self, triangle: &DebugTriangle) -> Color {
        const LIGHT: Vec3 = Vec3::new(-0.48, 0.8, -0.36);
        let light = normal(triangle).normalize_or_zero().dot(LIGHT);
        triangle.color.mix(Color::BLACK, (LIGHT.y - light) * self.relief)
    }

    pub(super) fn at_height(self, color: Color, y: f32) -> Color {
        let range = self.high - self.low;
        let t = if range > 0.0 { (y - self.low) / range } else { 0.4 };
        color.mix(Color::BLACK, (0.4 - t) * 0.5).mix(Color::WHITE, (t - 0.4) * 1.1)
    }
}
