//! Heights and nearest points on the detail surface of one polygon.

use super::{Outline, TileGeometry};
use crate::prefetch::prefetch_small;
use crate::{Vec3, plan};

/// One polygon's detail mesh.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    outline: &'a Outline,
    vertices: &'a [Vec3],
    triangles: &'a [[u8; 4]],
}

impl TileGeometry {
    /// Starts loading what finding a point's height reads one after the other.
    #[inline]
    pub(crate) fn prefetch_surfaces(&self) {
        prefetch_small(&self.detail_meshes);
        prefetch_small(&self.detail_vertices);
        prefetch_small(&self.detail_triangles);
    }

    #[inline]
    pub(crate) fn surface(&self, polygon: usize) -> Surface<'_> {
        let detail = self.detail_meshes[polygon];
        Surface {
            outline: &self.outlines[polygon],
            vertices: self.detail_vertices.get(detail.first_vertex as usize..).unwrap_or(&[]),
            triangles: &self.detail_triangles[detail.first_triangle as usize..]
                [..detail.triangle_count.into()],
        }
    }
}

impl<'a> Surface<'a> {
    #[inline]
    fn vertex(&self, index: u8) -> Vec3 {
        match usize::from(index).checked_sub(self.outline.len()) {
            None => self.outline.corner(index.into()),
            Some(extra) => self.vertices[extra],
        }
    }

    #[inline]
    pub(crate) fn triangles(self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + 'a {
        self.triangles
            .iter()
            .map(move |&[a, b, c, _]| [self.vertex(a), self.vertex(b), self.vertex(c)])
    }

    /// The point of the surface over or under `p` and `true`, or else the nearest point of its rim
    /// and `false`.
    #[inline]
    pub(crate) fn closest_point(&self, p: Vec3) -> (Vec3, bool) {
        if self.outline.contains(p) {
            (p.with_y(self.height(p)), true)
        } else {
            (self.nearest_on_edges(p, false), false)
        }
    }

    /// The height at a point that is inside the polygon or on its rim.
    pub(crate) fn height(&self, p: Vec3) -> f32 {
        // Rounding can drop a point on a shared edge from the triangles on both sides.
        let covering = self.triangles().find_map(|triangle| plan::triangle_height(p, triangle));
        covering.unwrap_or_else(|| self.nearest_on_edges(p, true).y)
    }

    fn nearest_on_edges(&self, p: Vec3, with_inner: bool) -> Vec3 {
        let edges = self.triangles.iter().flat_map(|&[a, b, c, rim]| {
            [(c, a, rim & 16), (a, b, rim & 1), (b, c, rim & 4)].into_iter()
        });
        // An inner edge belongs to two triangles, and is taken from one of them.
        let wanted = edges.filter(|&(from, to, rim)| rim != 0 || (with_inner && from >= to));
        plan::nearest_on(p, wanted.map(|(from, to, _)| (self.vertex(from), self.vertex(to))))
            .unwrap_or_else(|| self.outline.nearest_on_edges(p))
    }
}
