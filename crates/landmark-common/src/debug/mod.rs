//! Pictures of any stage for any renderer: things draw themselves into lists of plain shapes.

mod color;
mod shapes;

use alloc::string::String;
use alloc::vec::Vec;

use glam::Vec3;

use crate::{IntoVec3, Placement, TriMesh};
pub use color::Color;

/// Something that can draw itself.
pub trait DebugVisualize {
    /// Adds its shapes, in world coordinates.
    fn debug_draw(&self, draw: &mut DebugDraw);
}

/// Lists of triangles, lines and labels, for you to hand to a renderer. Spheres, boxes and arrows
/// become lines. [`clear`](Self::clear) keeps the memory, so one can serve every frame.
///
/// ```
/// use landmark_common::{Color, DebugDraw, TriMesh};
///
/// let mesh = TriMesh::from_obj_str("v 0 0 0\nv 0 0 4\nv 3 0 4\nf 1 2 3")?;
/// let mut draw = DebugDraw::of(&mesh);
/// draw.arrow([0.0, 1.0, 0.0], [3.0, 1.0, 4.0], Color::PATH);
/// for line in draw.lines() {
///     println!("{} to {}", line.start, line.end);
/// }
/// assert_eq!(draw.triangles().len(), 1);
/// # Ok::<(), landmark_common::MeshError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "duDebugDraw", alias = "duDisplayList")]
pub struct DebugDraw {
    triangles: Vec<DebugTriangle>,
    lines: Vec<DebugLine>,
    texts: Vec<DebugText>,
}

/// A filled triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugTriangle {
    /// Its corners, counter-clockwise from the front.
    pub corners: [Vec3; 3],
    /// Its colour, without lighting.
    pub color: Color,
}

/// A straight line with round ends. One of no length is a dot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub start: Vec3,
    /// The other end.
    pub end: Vec3,
    /// Its colour.
    pub color: Color,
    /// Its width, in pixels.
    pub width: f32,
}

/// A label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugText {
    /// The point that it belongs to.
    pub position: Vec3,
    /// Plain text, which a renderer must escape for its own format.
    pub text: String,
    /// Its colour.
    pub color: Color,
}

impl DebugDraw {
    /// Empty lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// The picture of one thing.
    pub fn of(thing: &(impl DebugVisualize + ?Sized)) -> Self {
        let mut draw = Self::new();
        thing.debug_draw(&mut draw);
        draw
    }

    /// Forgets all shapes.
    pub fn clear(&mut self) {
        self.triangles.clear();
        self.lines.clear();
        self.texts.clear();
    }

    /// The triangles, in the order of drawing.
    pub fn triangles(&self) -> &[DebugTriangle] {
        &self.triangles
    }

    /// The lines, in the order of drawing.
    pub fn lines(&self) -> &[DebugLine] {
        &self.lines
    }

    /// The labels, in the order of drawing.
    pub fn texts(&self) -> &[DebugText] {
        &self.texts
    }

    /// The box around all shapes; `None` if there are none.
    pub fn extent(&self) -> Option<(Vec3, Vec3)> {
        let corners = self.triangles.iter().flat_map(|triangle| triangle.corners);
        let ends = self.lines.iter().flat_map(|line| [line.start, line.end]);
        crate::geometry::bounds(corners.chain(ends).chain(self.texts.iter().map(|t| t.position)))
    }

    /// Draws a filled triangle.
    pub fn triangle(&mut self, corners: [impl IntoVec3; 3], color: Color) {
        self.triangles.push(DebugTriangle { corners: corners.map(IntoVec3::into_vec3), color });
    }

    /// Draws a line one pixel wide.
    pub fn line(&mut self, start: impl IntoVec3, end: impl IntoVec3, color: Color) {
        self.wide_line(start, end, color, 1.0);
    }

    /// Draws a line `width` pixels wide.
    pub fn wide_line(
        &mut self,
        start: impl IntoVec3,
        end: impl IntoVec3,
        color: Color,
        width: f32,
    ) {
        self.lines.push(DebugLine { start: start.into_vec3(), end: end.into_vec3(), color, width });
    }

    /// Draws a label.
    pub fn text(&mut self, position: impl IntoVec3, text: impl Into<String>, color: Color) {
        self.texts.push(DebugText { position: position.into_vec3(), text: text.into(), color });
    }

    /// Adds the picture of something that has coordinates of its own, such as the deck of a ship.
    pub fn placed(&mut self, thing: &(impl DebugVisualize + ?Sized), placement: &Placement) {
        let (triangles, lines, texts) = (self.triangles.len(), self.lines.len(), self.texts.len());
        thing.debug_draw(self);
        let corners = self.triangles.iter_mut().skip(triangles).flat_map(|one| &mut one.corners);
        let ends = self.lines.iter_mut().skip(lines).flat_map(|one| [&mut one.start, &mut one.end]);
        let anchors = self.texts.iter_mut().skip(texts).map(|one| &mut one.position);
        corners.chain(ends).chain(anchors).for_each(|point| *point = placement.place(*point));
    }
}

impl DebugVisualize for TriMesh {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        self.triangles().for_each(|corners| draw.triangle(corners, Color::LEVEL));
    }
}
