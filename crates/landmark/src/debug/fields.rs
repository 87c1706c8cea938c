//! The voxel stages: solid spans as boxes, and open spans as the squares of their floors.

use landmark_common::{Color, DebugDraw, DebugVisualize};

use crate::{CompactHeightfield, CompactSpan, Heightfield, NULL_AREA};

/// What the colour of a [`CompactHeightfield`]'s span shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpanColor {
    /// Its area id. What erosion took is grey.
    #[default]
    Area,
    /// Its region. A span in none is grey.
    Region,
    /// Its distance from a wall: black at a wall and white at the furthest.
    Distance,
}

fn area_color(area: u8) -> Color {
    if area == NULL_AREA { Color::BLOCKED } else { Color::for_area(area) }
}

fn columns(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..height).flat_map(move |z| (0..width).map(move |x| (x, z)))
}

/// A box for each span, in the colour of its area: twelve triangles a span.
impl DebugVisualize for Heightfield {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let lattice = self.lattice();
        for (x, z) in columns(self.width(), self.height()) {
            for span in self.column(x, z) {
                let min = lattice.position(x as i32, span.min.into(), z as i32);
                let max = lattice.position(x as i32 + 1, span.max.into(), z as i32 + 1);
                draw.solid_box(min, max, area_color(span.area));
            }
        }
    }
}

impl DebugVisualize for CompactHeightfield {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        self.debug_view(SpanColor::Area).debug_draw(draw);
    }
}

impl CompactHeightfield {
    /// A picture of the floors, coloured by area, region or distance from a wall.
    pub fn debug_view(&self, color: SpanColor) -> impl DebugVisualize + '_ {
        Floors { field: self, color }
    }
}

struct Floors<'a> {
    field: &'a CompactHeightfield,
    color: SpanColor,
}

impl Floors<'_> {
    fn color_of(&self, span: &CompactSpan) -> Color {
        match self.color {
            SpanColor::Area => area_color(span.area),
            SpanColor::Region if span.region == 0 => Color::BLOCKED,
            SpanColor::Region => Color::for_id(span.region.into()),
            SpanColor::Distance => {
                let furthest = self.field.max_distance().unwrap_or(0).max(1);
                Color::BLACK.mix(Color::WHITE, f32::from(span.distance) / f32::from(furthest))
            }
        }
    }
}

impl DebugVisualize for Floors<'_> {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let lattice = self.field.lattice();
        for (x, z) in columns(self.field.width(), self.field.height()) {
            for span in self.field.column(x, z) {
                let corner =
                    |(dx, dz)| lattice.position(x as i32 + dx, span.y.into(), z as i32 + dz);
                draw.polygon(&[(0, 0), (0, 1), (1, 1), (1, 0)].map(corner), self.color_of(&span));
            }
        }
    }
}
