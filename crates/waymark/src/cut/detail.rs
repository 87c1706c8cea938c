//! The detail mesh of a piece: its polygon's triangles, clipped to it.

use alloc::vec::Vec;

use glam::{DVec2, DVec3};

use super::plane::{Clipper, CornerLanes, HalfPlane, in_plan, in_world, turn, with_height};
use crate::Vec3;
use crate::tile::{DetailMesh, MAX_CORNERS, Outline, Surface, TileParts};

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
        Self {
            rounding,
            slopes: Vec::new(),
            clipper: Clipper::with_capacity(12),
            vertices: Vec::with_capacity(32),
            triangles: Vec::with_capacity(32),
            near: Vec::with_capacity(32),
        }
    }

    /// The next pieces are of the polygon that has this surface and outline.
    pub(super) fn start_polygon(&mut self, surface: Surface<'_>, outline: &Outline) {
        let polygon = CornerLanes::of(&outline.padded_corners());
        self.slopes.clear();
        self.slopes.reserve(surface.triangles().len());
        for triangle in surface.triangles() {
            if let Some(slope) = Slope::of(triangle, &polygon, self.rounding) {
                self.slopes.push(slope);
            }
        }
    }

    /// Gives the next polygon of `parts` the heights of the surface. It has the first `count` of
    /// `corners`, and the others repeat the first.
    pub(super) fn push(
        &mut self,
        parts: &mut TileParts,
        corners: &[Vec3; MAX_CORNERS],
        count: u8,
    ) -> Result<(), TooDetailed> {
        let (lanes, corners) = (CornerLanes::of(corners), &corners[..count.into()]);
        self.near.clear();
        for (at, slope) in self.slopes.iter().enumerate() {
            if slope.may_lie_under(&lanes, self.rounding) {
                self.near.push(at);
            }
        }
        let [first, _, ..] = self.near[..] else {
            parts.push_fan(count);
            return Ok(());
        };
        self.vertices.clear();
        self.vertices.extend(corners.iter().copied().map(with_height));
        self.triangles.clear();
        for at in 0..self.near.len() {
            self.add_part_over(self.near[at], corners.len());
        }
        let is_in_plane =
            |at: &DVec3| (self.slopes[first].height(at.truncate()) - at.z).abs() <= SAME_HEIGHT;
        if self.triangles.is_empty() || self.vertices.iter().all(is_in_plane) {
            parts.push_fan(count);
            return Ok(());
        }
        self.write(parts, corners)
    }

    fn add_part_over(&mut self, slope: usize, corner_count: usize) {
        let triangle = &self.slopes[slope];
        self.clipper.start(self.vertices[..corner_count].iter().copied());
        self.clipper.clip_to(triangle.inner_sides(), self.rounding);
        if self.clipper.corners.len() < 3 {
            return;
        }
        let (mut first, mut previous) = (0, 0);
        for at in 0..self.clipper.corners.len() {
            let point = self.clipper.corners[at].truncate();
            // A thin triangle is steep, and says nothing true even a hair outside itself.
            let height = triangle.height(point).clamp(triangle.lowest, triangle.highest);
            let vertex = index_in(&mut self.vertices, point.extend(height), self.rounding);
            if at == 0 {
                first = vertex;
            } else if at >= 2 && vertex != previous && vertex != first && previous != first {
                self.triangles.push([first, previous, vertex]);
            }
            previous = vertex;
        }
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
        for (edge, &from) in corners.iter().enumerate() {
            let to = *corners.get(edge + 1).unwrap_or(&corners[0]);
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

/// Adds `point` to `vertices`, unless one of them is the same but for rounding.
#[inline]
fn index_in(vertices: &mut Vec<DVec3>, point: DVec3, rounding: f64) -> usize {
    let is_same = |known: &DVec3| {
        ((known.truncate() - point.truncate()).abs().max_element() <= rounding)
            && (known.z - point.z).abs() <= SAME_HEIGHT + rounding
    };
    vertices.iter().position(is_same).unwrap_or_else(|| {
        vertices.push(point);
        vertices.len() - 1
    })
}

/// A detail triangle, as a height over each point of the plane.
#[derive(Clone, Copy)]
struct Slope {
    /// Those that run through its polygon come first. The others cut nothing off any piece.
    sides: [HalfPlane; 3],
    inner_side_count: usize,
    /// Its first corner, and the height there.
    origin: DVec2,
    start: f64,
    gradient: DVec2,
    lowest: f64,
    highest: f64,
}

impl Slope {
    /// `None` if the triangle has no area in plan view.
    #[inline]
    fn of([a, b, c]: [Vec3; 3], polygon: &CornerLanes, rounding: f64) -> Option<Self> {
        let (start, second, third) = (f64::from(a.y), f64::from(b.y), f64::from(c.y));
        let (a, b, c) = (in_plan(a), in_plan(b), in_plan(c));
        let area = turn(a, b, c);
        let (mut sides, mut inner_side_count) = ([HalfPlane::default(); 3], 0);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (from, to) = if area > 0.0 { (from, to) } else { (to, from) };
            let side = HalfPlane::inside(from, to);
            sides[inner_side_count] = side;
            inner_side_count += usize::from(polygon.distances(&side).1 > rounding / 2.0);
        }
        (area.abs() > 1e-12).then(|| Self {
            sides,
            inner_side_count,
            origin: a,
            start,
            gradient: ((b - a).perp() * (third - start) - (c - a).perp() * (second - start)) / area,
            lowest: start.min(second).min(third),
            highest: start.max(second).max(third),
        })
    }

    /// It does not if a side has all of the piece on it or beyond it.
    #[inline]
    fn may_lie_under(&self, piece: &CornerLanes, rounding: f64) -> bool {
        !self.inner_sides().iter().any(|side| {
            let (least, most) = piece.distances(side);
            (least >= -rounding) & (most > rounding)
        })
    }

    #[inline]
    fn inner_sides(&self) -> &[HalfPlane] {
        &self.sides[..self.inner_side_count]
    }

    #[inline]
    fn height(&self, point: DVec2) -> f64 {
        self.start + self.gradient.dot(point - self.origin)
    }
}
