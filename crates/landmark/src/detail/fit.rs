//! One polygon and the spans in, a surface that follows the ground out.
//!
//! Each edge is sampled, and keeps the samples that a line through the others would miss (Douglas and
//! Peucker, 1973). The polygon on its other side gets the same ones, so the two meet without a crack.
//! Then the sample inside that is farthest from the surface is added, until all are close (Garland and
//! Heckbert, "Fast polygonal approximation of terrains and height fields", 1995).
//!
//! Positions are in the mesh's cells until a vertex is placed.

use alloc::vec::Vec;

use landmark_common::math::ceil;
use landmark_common::{Vec2, Vec3};

use super::cursor::Ground;
use super::inner_samples::{Extent, InnerSamples, Outlier};
use super::triangulation::{Triangle, Triangulation, Vertex};
use super::{PolyMeshDetail, Sampling};
use crate::outline::{after, before, edges, squared_distance_to_segment};
use crate::poly_mesh::Poly;
use crate::{CompactHeightfield, Neighbor, PolyMesh};

/// Six edges with this many samples fit the vertices of one polygon.
const MAX_EDGE_SAMPLES: usize = 40;

/// Whether a surface came as close to the ground as was asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Close,
    /// It had no room for more vertices.
    Coarse,
}

#[derive(Default)]
pub(super) struct Fitter {
    triangulation: Triangulation,
    /// The corners and the samples that were kept between them, in order.
    outline: Vec<Vec3>,
    /// Where each edge's samples end in `outline`.
    edge_ends: Vec<usize>,
    /// All samples of one edge, from corner to corner.
    profile: Vec<Vec3>,
    inner: InnerSamples,
    /// By triangle.
    outliers: Vec<Outlier>,
}

/// What is the same for every polygon of a mesh.
#[derive(Clone, Copy)]
struct Settings<'a> {
    mesh: &'a PolyMesh,
    ground: Ground<'a>,
    /// The cells from one sample to the next.
    stride: usize,
    /// How far the surface may be from a sample, in cell heights.
    tolerance: f32,
}

impl Fitter {
    /// Adds the surface of `poly` to `detail`.
    pub(super) fn add(
        &mut self,
        poly: &Poly,
        mesh: &PolyMesh,
        field: &CompactHeightfield,
        sampling: Sampling,
        detail: &mut PolyMeshDetail,
    ) -> Fit {
        let count = poly.corners().len();
        self.triangulation.start(poly.corners().iter().enumerate().map(|(at, &corner)| Vertex {
            cell: Vec3::from(mesh.vertices[usize::from(corner)].map(f32::from)),
            world: mesh.position(corner.into()),
            edges: 1 << at | 1 << before(at, count),
        }));
        let settings = Settings {
            mesh,
            ground: Ground::new(field),
            // To catch a bump as wide as the spacing, samples must be twice as dense.
            stride: ceil(sampling.spacing / 2.0) as usize,
            // A sample is rounded to a whole cell, so half of one says nothing about the ground.
            tolerance: sampling.max_error + 0.5,
        };
        let fit = if settings.stride > 0 { self.follow_ground(poly, settings) } else { Fit::Close };
        detail.vertices.extend(self.triangulation.vertices.iter().map(|vertex| vertex.world));
        detail.triangles.extend(self.triangulation.triangles.iter().map(Triangle::flagged));
        fit
    }

    fn follow_ground(&mut self, poly: &Poly, settings: Settings) -> Fit {
        let (count, mut has_room) = (poly.corners().len(), true);
        self.outline.clear();
        self.edge_ends.clear();
        for edge in 0..count {
            let ends = [edge, after(edge, count)].map(|at| self.triangulation.vertices[at].cell);
            self.outline.push(ends[0]);
            has_room &= self.sample_edge(ends, poly.neighbors[edge], settings);
            self.edge_ends.push(self.outline.len());
        }
        self.inner.read(settings.ground, &self.outline, settings.stride);

        let heights = Extent::of(self.outline.iter().map(|p| p.y)).union(self.inner.height_range());
        if self.outline.len() == count && heights.high - heights.low <= settings.tolerance {
            return Fit::Close;
        }
        self.triangulation.relax();
        has_room &= self.insert_outline(settings) && self.insert_outliers(settings);
        if has_room { Fit::Close } else { Fit::Coarse }
    }

    /// Adds to the outline the samples that an edge needs. Returns whether all had room.
    fn sample_edge(&mut self, [from, to]: [Vec3; 2], across: Neighbor, settings: Settings) -> bool {
        // An edge along a cell's side reads the cells after it, as the polygon across it does. A wall
        // has no such polygon, and reads those inside.
        let inwards = Vec2::new(to.z - from.z, from.x - to.x).signum();
        let nudge = 0.01 * if across == Neighbor::Wall { inwards } else { Vec2::ONE };
        // Both polygons try the two directions in the same order.
        let is_ascending = (from.x, from.z) < (to.x, to.z);
        let Some(forwards) = [is_ascending, !is_ascending].into_iter().find(|&forwards| {
            self.read_profile(if forwards { [from, to] } else { [to, from] }, nudge, settings)
        }) else {
            return true;
        };
        let (first, mut tolerance) = (self.outline.len(), settings.tolerance);
        while keep_outliers(&self.profile, tolerance, MAX_EDGE_SAMPLES, &mut self.outline).is_none()
        {
            self.outline.truncate(first);
            tolerance *= 1.5;
        }
        if !forwards {
            self.outline[first..].reverse();
        }
        tolerance == settings.tolerance
    }

    /// Walks along an edge. Returns whether it arrived on the storey of the far corner.
    fn read_profile(&mut self, [from, to]: [Vec3; 2], nudge: Vec2, settings: Settings) -> bool {
        let along = to - from;
        let cells = along.x.abs().max(along.z.abs());
        let steps = (cells as u32).div_ceil(settings.stride as u32);
        self.profile.clear();
        if steps < 2 {
            return true;
        }
        let cell_of =
            |point: Vec3| [point.x + nudge.x, point.z + nudge.y].map(|at| (at + 1.0) as i32 - 1);
        let half_cell = along * (0.5 / cells);
        let mut cursor = settings.ground.cursor(cell_of(from + half_cell), from.y as u16);
        self.profile.push(from);
        let one_step = along / steps as f32;
        for step in 1..steps {
            let point = from + one_step * step as f32;
            cursor.walk_to(cell_of(point));
            self.profile.extend(cursor.floor().map(|floor| point.with_y(floor.into())));
        }
        self.profile.push(to);
        cursor.walk_to(cell_of(to - half_cell));
        cursor.is_at(to.y)
    }

    /// Returns whether all had room.
    fn insert_outline(&mut self, settings: Settings) -> bool {
        let mut start = 0;
        for (edge, &end) in self.edge_ends.iter().enumerate() {
            let mut previous = edge as u8;
            for &sample in &self.outline[start + 1..end] {
                if self.triangulation.is_full() {
                    return false;
                }
                let vertex = place(sample, 1 << edge, settings.mesh);
                previous =
                    self.triangulation.insert_on_outline(previous, vertex).unwrap_or(previous);
            }
            start = end;
        }
        true
    }

    /// Returns whether all had room.
    fn insert_outliers(&mut self, settings: Settings) -> bool {
        while let Some((triangle, outlier)) = self.worst_outlier(settings.tolerance) {
            if self.triangulation.is_full() {
                return false;
            }
            let sample = self.inner.take(outlier);
            self.triangulation.triangles[triangle].is_new = true;
            // Closer to the outline than this, a sample would only make a steep sliver.
            let plan = |point: Vec3| Vec2::new(point.x, point.z);
            let distance =
                |(from, to)| squared_distance_to_segment(plan(sample), plan(from), plan(to));
            if edges(&self.outline).map(distance).all(|squared| squared > 0.1) {
                // Samples are on a grid, and must be shaken off the lines between each other.
                let turn = self.triangulation.vertices.len();
                let shake = |salt: usize| ((turn * salt) % 61) as f32 / 600.0 - 0.05;
                let shaken = sample + Vec3::new(shake(17), 0.0, shake(turn + 29));
                self.triangulation.insert_inside(triangle as u8, place(shaken, 0, settings.mesh));
            }
        }
        true
    }

    /// The sample that is farthest from the surface and its triangle, if that is beyond `tolerance`.
    fn worst_outlier(&mut self, tolerance: f32) -> Option<(usize, Outlier)> {
        let Triangulation { vertices, triangles, .. } = &mut self.triangulation;
        self.outliers.resize(triangles.len(), Outlier::default());
        let (mut worst, mut largest_error) = (None, tolerance);
        for (index, (triangle, outlier)) in triangles.iter_mut().zip(&mut self.outliers).enumerate()
        {
            if core::mem::take(&mut triangle.is_new) {
                let corners = triangle.corners.map(|corner| vertices[usize::from(corner)].cell);
                *outlier = self.inner.farthest_from(corners);
            }
            if outlier.error > largest_error {
                (worst, largest_error) = (Some((index, *outlier)), outlier.error);
            }
        }
        worst
    }
}

/// Adds to `kept`, in order, the inner points of `profile` that a line needs to stay near them all.
/// Returns how much of the `room` for them is left; `None` if it runs out.
fn keep_outliers(
    profile: &[Vec3],
    tolerance: f32,
    room: usize,
    kept: &mut Vec<Vec3>,
) -> Option<usize> {
    let [from, inner @ .., to] = profile else { return Some(room) };
    let along = *to - *from;
    let axis = if along.x.abs() > along.z.abs() { 0 } else { 2 };
    let slope = along.y / along[axis];
    let (mut worst, mut largest_error) = (None, tolerance);
    for (at, point) in (1..).zip(inner) {
        let error = (from.y + slope * (point[axis] - from[axis]) - point.y).abs();
        if error > largest_error {
            (worst, largest_error) = (Some(at), error);
        }
    }
    let Some(at) = worst else { return Some(room) };
    let room = keep_outliers(&profile[..=at], tolerance, room.checked_sub(1)?, kept)?;
    kept.push(profile[at]);
    keep_outliers(&profile[at..], tolerance, room, kept)
}

/// The vertex at a position in cells, which lies on these `edges` of the polygon.
fn place(cell: Vec3, edges: u16, mesh: &PolyMesh) -> Vertex {
    let lattice = mesh.lattice();
    let offset = Vec3::new(lattice.offset[0] as f32, 0.0, lattice.offset[1] as f32);
    let world = lattice.origin + (cell + offset) * Vec3::new(lattice.cs, lattice.ch, lattice.cs);
    Vertex { cell, world, edges }
}
