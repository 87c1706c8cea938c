//! A path as a line with a dot at each end, and a corridor as the ground that it covers.

use landmark_common::{Color, DebugDraw, DebugVisualize};

use crate::{NavMesh, PolyRef, StraightPath};

/// The legs over a white casing, which shows on any ground. Legs by off-mesh link follow its arc, in
/// the colour of its kind.
impl DebugVisualize for StraightPath {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let legs = self.waypoints().windows(2).zip(self.polygons());
        let on_ground = legs.filter(|(_, poly)| !poly.is_off_mesh()).map(|(leg, _)| leg);
        for (casing, width) in [(Some(Color::WHITE), 7.0), (None, 4.0)] {
            for leg in on_ground.clone() {
                draw.wide_line(leg[0], leg[1], casing.unwrap_or(Color::PATH), width);
            }
            for link in self.link_crossings() {
                draw.polyline(link.arc.outline(), casing.unwrap_or(link.kind.color()), width);
            }
        }
        for end in self.first().into_iter().chain(self.last()) {
            draw.wide_line(end, end, Color::WHITE, 17.0);
            draw.wide_line(end, end, Color::PATH, 12.0);
        }
    }
}

impl NavMesh {
    /// A picture of the polygons of a corridor. Refs that are stale are left out.
    pub fn debug_corridor<'a>(&'a self, corridor: &'a [PolyRef]) -> impl DebugVisualize + 'a {
        Corridor { mesh: self, polys: corridor }
    }
}

struct Corridor<'a> {
    mesh: &'a NavMesh,
    polys: &'a [PolyRef],
}

impl DebugVisualize for Corridor<'_> {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let polys = self.polys.iter().filter_map(|&poly| self.mesh.poly(poly).ok());
        for corners in polys.flat_map(|poly| poly.detail_triangles()) {
            draw.triangle(corners, Color::PATH.with_alpha(90));
        }
    }
}
