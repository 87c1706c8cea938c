//! The detail mesh of a piece: its polygon's triangles, clipped to it.

use alloc::vec::Vec;
use core::cell::OnceCell;

use glam::{DVec2, DVec3, Vec4};

use super::plane::{Clipper, CornerLanes, Datum, HalfPlane, in_plan, in_world, turn, with_height};
use crate::tile::{DetailMesh, MAX_CORNERS, Outline, Surface, TileParts};
use crate::{Vec3, plan};

/// Heights that differ by less than this are the same.
pub(super) const SAME_HEIGHT: f64 = 1e-3;

/// The piece has more vertices or triangles than a detail mesh can count, which is 255.
pub(super) struct TooDetailed;

pub(super) struct DetailClipper {
    rounding: f64,
    /// The polygon that the next pieces belong to, and its surface.
    polygon: CornerLanes,
    points: Vec<SurfacePoint>,
    faces: Vec<Face>,
    clipper: Clipper,
    /// The piece's corners, then the new vertices.
    vertices: Vertices,
    triangles: Vec<[usize; 3]>,
}

struct SurfacePoint {
    at: Vec3,
    /// A bit for each edge of the piece in hand that it lies on or beyond, and one for each that it lies beyond.
    not_inside: u8,
    outside: u8,
    /// The vertex of the piece that it has become.
    vertex: Option<usize>,
}

struct Face {
    points: [usize; 3],
    /// Only one that a piece's edge crosses needs it.
    slope: OnceCell<Option<Slope>>,
}

impl DetailClipper {
    pub(super) fn new(rounding: f64) -> Self {
        Self {
            rounding,
            polygon: CornerLanes::of(&[Vec3::ZERO; MAX_CORNERS]),
            points: Vec::new(),
            faces: Vec::new(),
            clipper: Clipper::with_capacity(12),
            vertices: Vertices::default(),
            triangles: Vec::with_capacity(32),
        }
    }

    /// The next pieces are of the polygon that has this surface and outline.
    pub(super) fn start_polygon(&mut self, surface: Surface<'_>, outline: &Outline) {
        self.polygon = CornerLanes::of(&outline.padded_corners());
        self.points.clear();
        self.points.extend(surface.points().map(|at| SurfacePoint {
            at,
            not_inside: 0,
            outside: 0,
            vertex: None,
        }));
        self.faces.clear();
        self.faces.extend(surface.indices().map(|points| Face { points, slope: OnceCell::new() }));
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
        self.classify_points(corners);
        self.vertices.start(corners);
        self.triangles.clear();
        let mut faces_used = 0;
        for face in 0..self.faces.len() {
            let [a, b, c] = self.faces[face].points.map(|point| &self.points[point]);
            if a.not_inside & b.not_inside & c.not_inside != 0 {
                continue;
            }
            let before = self.triangles.len();
            if a.outside | b.outside | c.outside == 0 {
                self.add_whole(face);
            } else {
                self.add_part_over(face, &lanes, corners.len());
            }
            faces_used += usize::from(self.triangles.len() > before);
        }
        let plane = Datum::of(corners);
        if faces_used < 2
            || self.vertices.all.iter().all(|&at| plane.height_of(at).abs() <= SAME_HEIGHT)
        {
            parts.push_fan(count);
            return Ok(());
        }
        self.write(parts, corners)
    }

    fn classify_points(&mut self, piece: &[Vec3]) {
        self.points
            .iter_mut()
            .for_each(|point| (point.not_inside, point.outside, point.vertex) = (0, 0, None));
        for (edge, (from, to)) in
            plan::edges(piece).enumerate().filter(|(_, (from, to))| from != to)
        {
            let side = HalfPlane::inside(in_plan(from), in_plan(to));
            for point in &mut self.points {
                let distance = side.distance(in_plan(point.at));
                point.not_inside |= u8::from(distance >= -self.rounding) << edge;
                point.outside |= u8::from(distance > self.rounding) << edge;
            }
        }
    }

    fn add_whole(&mut self, face: usize) {
        let corners @ [a, b, c] = self.faces[face].points.map(|point| {
            let SurfacePoint { at, vertex, .. } = &mut self.points[point];
            *vertex.get_or_insert_with(|| self.vertices.index_of(with_height(*at), self.rounding))
        });
        let [first, second, third] = corners.map(|vertex| self.vertices.all[vertex].truncate());
        let area = turn(first, second, third);
        if area.abs() > 1e-12 {
            self.triangles.push(if area > 0.0 { [a, b, c] } else { [a, c, b] });
        }
    }

    fn add_part_over(&mut self, face: usize, piece: &CornerLanes, corner_count: usize) {
        let Face { points, slope } = &self.faces[face];
        let of_face =
            || Slope::of(points.map(|point| self.points[point].at), &self.polygon, self.rounding);
        let slope = slope.get_or_init(of_face).as_ref();
        let Some(triangle) = slope.filter(|slope| slope.may_lie_under(piece, self.rounding)) else {
            return;
        };
        self.clipper.start(self.vertices.all[..corner_count].iter().copied());
        self.clipper.clip_to(triangle.inner_sides(), self.rounding);
        if self.clipper.corners.len() < 3 {
            return;
        }
        let (mut first, mut previous) = (0, 0);
        for at in 0..self.clipper.corners.len() {
            let point = self.clipper.corners[at].truncate();
            // A thin triangle is steep, and says nothing true even a hair outside itself.
            let height = triangle.height(point).clamp(triangle.lowest, triangle.highest);
            let vertex = self.vertices.index_of(point.extend(height), self.rounding);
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
            vertex_count: count(self.vertices.all.len())? - corners.len() as u8,
            triangle_count: count(self.triangles.len())?,
        });
        let new_vertices = self.vertices.all[corners.len()..].iter();
        parts.detail_vertices.extend(new_vertices.map(|at| in_world(at.truncate(), at.z as f32)));

        // For each vertex, a bit for each edge of the piece that it lies on.
        let mut rims = [0u8; 256];
        for (edge, &from) in corners.iter().enumerate() {
            let to = *corners.get(edge + 1).unwrap_or(&corners[0]);
            let line = HalfPlane::inside(in_plan(from), in_plan(to));
            for (rim, vertex) in rims.iter_mut().zip(&self.vertices.all) {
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

/// The vertices of a piece, none of them twice.
#[derive(Default)]
struct Vertices {
    all: Vec<DVec3>,
    /// The first coordinate of each, four to a vector. Nearly all differ in that.
    keys: Vec<Vec4>,
}

impl Vertices {
    fn start(&mut self, corners: &[Vec3]) {
        self.all.clear();
        self.keys.clear();
        corners.iter().for_each(|&corner| _ = self.push(with_height(corner)));
    }

    #[inline]
    fn push(&mut self, point: DVec3) -> usize {
        let index = self.all.len();
        self.keys.resize(index / 4 + 1, Vec4::INFINITY);
        self.keys[index / 4][index % 4] = point.x as f32;
        self.all.push(point);
        index
    }

    /// Adds `point`, unless a vertex is the same but for rounding.
    #[inline]
    fn index_of(&mut self, point: DVec3, rounding: f64) -> usize {
        let (key, reach) = (Vec4::splat(point.x as f32), Vec4::splat(4.0 * rounding as f32));
        for (group, &keys) in self.keys.iter().enumerate() {
            let mut lanes = (keys - key).abs().cmple(reach).bitmask();
            while lanes != 0 {
                let index = 4 * group + lanes.trailing_zeros() as usize;
                let apart = (self.all[index] - point).abs();
                if (apart.x <= rounding)
                    & (apart.y <= rounding)
                    & (apart.z <= SAME_HEIGHT + rounding)
                {
                    return index;
                }
                lanes &= lanes - 1;
            }
        }
        self.push(point)
    }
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
