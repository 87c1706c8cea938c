//! A `DebugDraw` in the memory of the graphics card.

use landmark_common::{Color, DebugDraw};
use three_d::{Context, Program, RenderStates, VertexBuffer, Viewport};

/// The two triangles of a line's quad: how far along it each corner is, and on which side.
const QUAD: [[f32; 2]; 6] = [[0., -1.], [1., -1.], [1., 1.], [0., -1.], [1., 1.], [0., 1.]];

/// Lines are not instanced, because software renderers take one instance at a time.
pub(super) struct Shapes {
    corners: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<u32>,
    /// With the corner's place along the line.
    starts: VertexBuffer<[f32; 4]>,
    /// With half the width, signed by the corner's side.
    ends: VertexBuffer<[f32; 4]>,
    line_colors: VertexBuffer<u32>,
}

impl Shapes {
    pub(super) fn new(context: &Context, draw: &DebugDraw) -> Self {
        let packed = |color: Color| u32::from_le_bytes(color.to_array());
        let (mut corners, mut colors) = (Vec::new(), Vec::new());
        for triangle in draw.triangles() {
            corners.extend(triangle.corners.map(|corner| corner.to_array()));
            colors.extend([packed(triangle.color); 3]);
        }
        let (mut starts, mut ends, mut line_colors) = (Vec::new(), Vec::new(), Vec::new());
        for line in draw.lines() {
            starts.extend(QUAD.map(|[along, _]| line.start.extend(along).to_array()));
            ends.extend(QUAD.map(|[_, side]| line.end.extend(side * line.width / 2.0).to_array()));
            line_colors.extend([packed(line.color); 6]);
        }
        Self {
            corners: VertexBuffer::new_with_data(context, &corners),
            colors: VertexBuffer::new_with_data(context, &colors),
            starts: VertexBuffer::new_with_data(context, &starts),
            ends: VertexBuffer::new_with_data(context, &ends),
            line_colors: VertexBuffer::new_with_data(context, &line_colors),
        }
    }

    pub(super) fn draw_triangles(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
    ) {
        if let count @ 1.. = self.corners.vertex_count() {
            program.use_vertex_attribute("position", &self.corners);
            if program.requires_attribute("rgba") {
                program.use_vertex_attribute("rgba", &self.colors);
            }
            program.draw_arrays(states, viewport, count);
        }
    }

    pub(super) fn draw_lines(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        if let count @ 1.. = self.starts.vertex_count() {
            program.use_vertex_attribute("start", &self.starts);
            program.use_vertex_attribute("end", &self.ends);
            program.use_vertex_attribute("rgba", &self.line_colors);
            program.draw_arrays(states, viewport, count);
        }
    }
}
