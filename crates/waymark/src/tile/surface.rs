//! Heights and nearest points on the detail surface of one polygon.

use glam::Vec4;

use super::{Outline, TileGeometry};
use crate::prefetch::prefetch_small;
use crate::{Vec3, plan};

/// Up to this many are quicker to try one by one than to sift.
const FEW_TRIANGLES: usize = 8;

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
            vertices: detail.vertices(&self.detail_vertices),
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

    /// The polygon's corners, and then the other vertices.
    #[inline]
    pub(crate) fn points(self) -> impl Iterator<Item = Vec3> + 'a {
        let corners = (0..self.outline.len()).map(|corner| self.outline.corner(corner));
        corners.chain(self.vertices.iter().copied())
    }

    /// The triangles, as numbers of [`points`](Self::points).
    #[inline]
    pub(crate) fn indices(self) -> impl Iterator<Item = [usize; 3]> + 'a {
        self.triangles.iter().map(|&[a, b, c, _]| [a.into(), b.into(), c.into()])
    }

    /// The first result of `test` on the triangles, of which it may skip those that cannot hold `p`.
    #[inline]
    pub(crate) fn find_near<T>(
        self,
        p: Vec3,
        mut test: impl FnMut([Vec3; 3]) -> Option<T>,
    ) -> Option<T> {
        if self.triangles.len() <= FEW_TRIANGLES {
            return self.triangles().find_map(test);
        }
        // For each vertex, a bit for each side of `p` that it lies beyond (Cohen and Sutherland).
        let (mut beyond, slack) = ([0_u8; 256], plan::slack(p));
        let limits = Vec4::new(p.x + slack, p.z + slack, slack - p.x, slack - p.z);
        let sides = |at: Vec3| Vec4::new(at.x, at.z, -at.x, -at.z).cmpgt(limits).bitmask() as u8;
        let (corners, others) = beyond.split_at_mut(self.outline.len());
        corners
            .iter_mut()
            .enumerate()
            .for_each(|(index, bits)| *bits = sides(self.outline.corner(index)));
        others.iter_mut().zip(self.vertices).for_each(|(bits, &at)| *bits = sides(at));
        self.triangles.iter().find_map(|&[a, b, c, _]| {
            let is_near =
                beyond[usize::from(a)] & beyond[usize::from(b)] & beyond[usize::from(c)] == 0;
            if is_near { test([self.vertex(a), self.vertex(b), self.vertex(c)]) } else { None }
        })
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
        let covering = self.find_near(p, |triangle| plan::triangle_height(p, triangle));
        covering.unwrap_or_else(|| self.height_in_crack(p))
    }

    #[cold]
    fn height_in_crack(&self, p: Vec3) -> f32 {
        let nearest = self.nearest_on_edges(p, true);
        if plan::distance_squared(nearest, p) <= plan::slack(p) * plan::slack(p) {
            return nearest.y;
        }
        // The two sides of a step share no edge, so each triangle must be asked for its own.
        let edges = self.triangles().flat_map(|[a, b, c]| [(c, a), (a, b), (b, c)]);
        let is_nearer = |other: &Vec3| {
            plan::distance_squared(*other, p) < plan::distance_squared(nearest, p) / 2.0
        };
        plan::nearest_on(p, edges).filter(is_nearer).unwrap_or(nearest).y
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
