//! A mesh as its detail surface, with thin lines between polygons and heavy ones along walls.
//! Ground under something breakable is left out, as that under any obstacle is.

use alloc::vec;
use alloc::vec::Vec;

use landmark_common::{Color, DebugDraw, DebugVisualize};

use crate::{Link, NavMesh, Poly, Vec3, plan};

/// What the colour of a polygon shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorBy {
    /// Its area id.
    #[default]
    Area,
    /// The piece of the mesh that it belongs to. The one with most polygons has the plain colour.
    Island,
    /// Its flags.
    Flags,
    /// Its tile.
    Tile,
}

impl NavMesh {
    /// A picture of the mesh in other colours than those of its areas.
    ///
    /// ```
    /// # use landmark_common::DebugDraw;
    /// # use waymark::{ColorBy, NavMesh};
    /// # fn show(mesh: &NavMesh) {
    /// let islands = DebugDraw::of(&mesh.debug_view(ColorBy::Island));
    /// # }
    /// ```
    pub fn debug_view(&self, color_by: ColorBy) -> impl DebugVisualize + '_ {
        View { mesh: self, color_by }
    }
}

impl DebugVisualize for NavMesh {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        self.debug_view(ColorBy::Area).debug_draw(draw);
    }
}

struct View<'a> {
    mesh: &'a NavMesh,
    color_by: ColorBy,
}

impl DebugVisualize for View<'_> {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        let colored = self.mesh.polys().zip(self.colors());
        for (poly, color) in colored.filter(|&(poly, _)| !self.mesh.is_under_breakable(poly)) {
            poly.detail_triangles().for_each(|corners| draw.triangle(corners, color));
            draw_edges(self.mesh, poly, draw);
        }
        for live in self.mesh.0.connections.iter() {
            live.debug_draw(&self.mesh.0, draw);
        }
    }
}

impl View<'_> {
    fn colors(&self) -> Vec<Color> {
        let polys = self.mesh.polys();
        match self.color_by {
            ColorBy::Area => polys.map(|poly| Color::for_area(poly.area())).collect(),
            ColorBy::Flags => {
                polys.map(|poly| Color::for_poly_flags(poly.flags().bits())).collect()
            }
            ColorBy::Island => island_ranks(self.mesh).into_iter().map(Color::for_id).collect(),
            ColorBy::Tile => {
                let tiles = self.mesh.tiles().zip(0..);
                tiles.flat_map(|(tile, i)| vec![Color::for_id(i); tile.poly_count()]).collect()
            }
        }
    }
}

/// For each polygon, the place of its island in order of size.
fn island_ranks(mesh: &NavMesh) -> Vec<u32> {
    let mut pieces = mesh.pieces();
    let roots: Vec<u32> = mesh.polys().map(|poly| pieces.root(poly.node())).collect();
    let mut sizes = vec![0_u32; roots.iter().max().map_or(0, |&root| root as usize + 1)];
    roots.iter().for_each(|&root| sizes[root as usize] += 1);
    let mut by_size: Vec<_> = (0..sizes.len()).filter(|&root| sizes[root] > 0).collect();
    by_size.sort_by_key(|&root| core::cmp::Reverse(sizes[root]));
    let mut ranks = sizes;
    by_size.into_iter().zip(0..).for_each(|(root, rank)| ranks[root] = rank);
    roots.into_iter().map(|root| ranks[root as usize]).collect()
}

/// An edge between two polygons is drawn by only one of them.
fn draw_edges(mesh: &NavMesh, poly: Poly, draw: &mut DebugDraw) {
    let corners = poly.corners();
    let is_open =
        |link: &&Link| mesh.poly(link.target()).is_ok_and(|next| !mesh.is_under_breakable(next));
    for (edge, &start) in corners.iter().enumerate() {
        let (color, width) =
            match poly.links().iter().filter(|link| link.edge() == Some(edge)).find(is_open) {
                None => (Color::WALL, 1.6),
                Some(link) if link.target() > poly.reference() => (Color::EDGE, 1.0),
                Some(_) => continue,
            };
        draw.polyline(
            along_surface(poly, start, corners[(edge + 1) % corners.len()]),
            color,
            width,
        );
    }
}

/// An edge with the height samples that lie on it, so that it follows the ground.
fn along_surface(poly: Poly, start: Vec3, end: Vec3) -> Vec<Vec3> {
    let slack = plan::slack(start).max(1e-3);
    let on_edge = |point: Vec3| {
        let (distance_squared, t) = plan::to_segment(point, start, end);
        (distance_squared <= slack * slack && point != start && point != end).then_some((t, point))
    };
    let mut samples: Vec<_> = poly.detail_triangles().flatten().filter_map(on_edge).collect();
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    samples.dedup();
    [start].into_iter().chain(samples.into_iter().map(|(_, point)| point)).chain([end]).collect()
}
