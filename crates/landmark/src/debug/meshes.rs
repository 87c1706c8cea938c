//! The stages made of lines and polygons: contours, the polygon mesh and its detail.

use alloc::vec::Vec;

use landmark_common::{Color, DebugDraw, DebugVisualize};

use crate::{ContourSet, ContourVertex, Neighbor, PolyMesh, PolyMeshDetail};

/// Each region's outline in its colour: thin as it was traced, and heavy once simplified.
impl DebugVisualize for ContourSet {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let lattice = self.lattice();
        let mut ring = |vertices: &[ContourVertex], color, width| {
            let closed = vertices.iter().chain(vertices.first());
            draw.polyline(closed.map(|v| lattice.position(v.x, v.y, v.z)), color, width);
        };
        for contour in self.contours() {
            let color = Color::for_id(contour.region.into());
            ring(contour.raw_vertices, color.with_alpha(120), 1.0);
            ring(contour.vertices, color, 2.5);
        }
    }
}

/// The polygons in the colours of their areas, with heavy lines along walls.
impl DebugVisualize for PolyMesh {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let mut corners = Vec::new();
        for (index, polygon) in self.polygons().enumerate() {
            corners.clear();
            corners.extend(polygon.vertices().iter().map(|&v| self.position(v.into())));
            draw.polygon(&corners, Color::for_area(polygon.area()));
            for (edge, neighbor) in polygon.neighbors().enumerate() {
                let (color, width) = match neighbor {
                    Neighbor::Wall => (Color::WALL, 1.6),
                    Neighbor::Polygon(other) if usize::from(other) < index => continue,
                    _ => (Color::EDGE, 1.0),
                };
                draw.wide_line(corners[edge], corners[(edge + 1) % corners.len()], color, width);
            }
        }
    }
}

/// The triangles, outlined, with a colour for each polygon that they refine.
impl DebugVisualize for PolyMeshDetail {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        for (sub_mesh, id) in self.sub_meshes().zip(0..) {
            for &[a, b, c, _] in sub_mesh.triangles {
                let [a, b, c] = [a, b, c].map(|corner| sub_mesh.vertices[usize::from(corner)]);
                draw.triangle([a, b, c], Color::for_id(id));
                draw.polyline([a, b, c, a], Color::EDGE, 1.0);
            }
        }
    }
}
