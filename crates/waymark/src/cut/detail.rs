//! The detail mesh of a piece: its polygon's triangles, clipped to it.

use alloc::vec::Vec;

use glam::{DVec2, DVec3};

use super::plane::{Clipper, HalfPlane, in_plan, in_world, turn, with_height};
use crate::Vec3;
use crate::tile::{DetailMesh, Surface, TileParts};

/// Heights that differ by less than this are the same.
pub(super) const SAME_HEIGHT: f64 = 1e-3;

/// The piece has more vertices or triangles than a detail mesh can count, which is 255.
pub(super) struct TooDetailed;

pub(super) struct DetailClipper {
    rounding: f64,
    /// The triangles of the polygon that the next pieces belong to.
    slopes: Vec<Slope>,
    clipper: Clipper,
    /// The piece's corners, then the new vertices.
    vertices: Vec<DVec3>,
    triangles: Vec<[usize; 3]>,
    /// The slopes that may lie under the piece.
    near: Vec<usize>,
}

impl DetailClipper {
    pub(super) fn new(rounding: f64) -> Self {
        let (vertices, triangles) = (Vec::with_capacity(32), Vec::with_capacity(32));
        let (slopes, near) = (Vec::with_capacity(8), Vec::with_capacity(16));
        Self { rounding, slopes, clipper: Clipper::new(), vertices, triangles, near }
    }

    /// The next pieces are of the polygon that has this surface.
    pub(super) fn start_polygon(&mut self, surface: Surface<'_>) {
        self.slopes.clear();
        self.slopes.extend(surface.triangles().filter_map(Slope::of));
    }

    /// Gives the next polygon of `parts`, which has these corners, the heights of the surface.
    pub(super) fn push(
        &mut self,
        parts: &mut TileParts,
        corners: &[Vec3],
    ) -> Result<(), TooDetailed> {
        self.vertices.clear();
        self.vertices.extend(corners.iter().copied().map(with_height));
        self.triangles.clear();
        let (piece, rounding) = (&self.vertices[..], self.rounding);
        let shuts_out = |side: &HalfPlane| {
            piece.iter().all(|corner| side.distance(corner.truncate()) >= -rounding)
                && piece.iter().any(|corner| side.distance(corner.truncate()) > rounding)
        };
        self.near.clear();
        self.near.extend(
            (0..self.slopes.len()).filter(|&at| !self.slopes[at].sides.iter().any(shuts_out)),
        );
        if self.near.len() > 1 {
            (0..self.near.len())
                .for_each(|at| self.add_part_over(self.slopes[self.near[at]], corners.len()));
        }
        let is_in_plane = |slope: &Slope| {
            self.vertices.iter().all(|at| (slope.height(at.truncate()) - at.z).abs() <= SAME_HEIGHT)
        };
        if self.triangles.is_empty() || is_in_plane(&self.slopes[self.near[0]]) {
            parts.push_fan(corners.len() as u8);
            return Ok(());
        }
        self.write(parts, corners)
    }

    fn add_part_over(&mut self, triangle: Slope, corner_count: usize) {
        self.clipper.start(self.vertices[..corner_count].iter().copied());
        self.clipper.clip_to(&triangle.sides, self.rounding);
        if self.clipper.corners.len() < 3 {
            return;
        }
        let (mut first, mut previous) = (0, 0);
        for at in 0..self.clipper.corners.len() {
            let point = self.clipper.corners[at].truncate();
            // A thin triangle is steep, and says nothing true even a hair outside itself.
            let height = triangle.height(point).clamp(triangle.lowest, triangle.highest);
            let vertex = self.vertex_at(point.extend(height));
            if at == 0 {
                first = vertex;
            } else if at >= 2 && vertex != previous && vertex != first && previous != first {
                self.triangles.push([first, previous, vertex]);
            }
            previous = vertex;
        }
    }

    fn vertex_at(&mut self, point: DVec3) -> usize {
        let is_same = |known: &DVec3| {
            (known.x - point.x).abs() <= self.rounding
                && (known.y - point.y).abs() <= self.rounding
                && (known.z - point.z).abs() <= SAME_HEIGHT + self.rounding
        };
        let known = self.vertices.iter().position(is_same);
        known.unwrap_or_else(|| {
            self.vertices.push(point);
            self.vertices.len() - 1
        })
    }

    fn write(&self, parts: &mut TileParts, corners: &[Vec3]) -> Result<(), TooDetailed> {
        let count = |items: usize| u8::try_from(items).map_err(|_| TooDetailed);
        parts.detail_meshes.push(DetailMesh {
            first_vertex: parts.detail_vertices.len() as u32,
            first_triangle: parts.detail_triangles.len() as u32,
            vertex_count: count(self.vertices.len())? - corners.len() as u8,
            triangle_count: count(self.triangles.len())?,
        });
        let new_vertices = self.vertices[corners.len()..].iter();
        parts.detail_vertices.extend(new_vertices.map(|at| in_world(at.truncate(), at.z as f32)));

        // For each vertex, a bit for each edge of the piece that it lies on.
        let mut rims = [0u8; 256];
        for (edge, (&from, &to)) in corners.iter().zip(corners.iter().cycle().skip(1)).enumerate() {
            let line = HalfPlane::inside(in_plan(from), in_plan(to));
            for (rim, vertex) in rims.iter_mut().zip(&self.vertices) {
                *rim |= u8::from(line.distance(vertex.truncate()) >= -2.0 * self.rounding) << edge;
            }
        }
        let is_rim = |from: usize, to: usize| u8::from(rims[from] & rims[to] != 0);
        parts.detail_triangles.extend(self.triangles.iter().map(|&[a, b, c]| {
            [a as u8, b as u8, c as u8, is_rim(a, b) | is_rim(b, c) << 2 | is_rim(c, a) << 4]
        }));
        Ok(())
    }
}

/// A detail triangle, as a height over each point of the plane.
#[derive(Clone, Copy)]
struct Slope {
    sides: [HalfPlane; 3],
    /// Its first corner, and the height there.
    origin: DVec2,
    start: f64,
    gradient: DVec2,
    lowest: f64,
    highest: f64,
}

impl Slope {
    /// `None` if the triangle has no area in plan view.
    fn of(triangle: [Vec3; 3]) -> Option<Self> {
        let [a, b, c] = triangle.map(in_plan);
        let [start, second, third] = triangle.map(|corner| f64::from(corner.y));
        let area = turn(a, b, c);
        (area.abs() > 1e-12).then(|| Self {
            sides: [(a, b), (b, c), (c, a)].map(|(from, to)| {
                if area > 0.0 { HalfPlane::inside(from, to) } else { HalfPlane::inside(to, from) }
            }),
            origin: a,
            start,
            gradient: ((b - a).perp() * (third - start) - (c - a).perp() * (second - start)) / area,
            lowest: start.min(second).min(third),
            highest: start.max(second).max(third),
        })
    }

    fn height(&self, point: DVec2) -> f64 {
        self.start + self.gradient.dot(point - self.origin)
    }
}
