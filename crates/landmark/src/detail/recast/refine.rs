//! Adds the inner samples that are farthest from the surface, one at a time.
//!
//! One more vertex changes few triangles. So each triangle remembers the samples under it and how
//! far they are, and only new triangles measure.

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::math::{ceil, floor};
use landmark_common::{Vec2, Vec3};

use super::Sampling;
use super::delaunay::{Delaunay, PairMap};
use super::height_patch::HeightPatch;
use super::surface::{MAX_VERTICES, Surface, plan};
use crate::outline::{crossings, edges, squared_distance_to_segment};

/// The error of a sample that no triangle covers.
const UNCOVERED: f32 = f32::MAX;
/// The error of a sample that was added, below any real one.
const SETTLED: f32 = -1.0;

#[derive(Default)]
pub(super) struct Refiner {
    /// The samples, row by row, an array for each axis.
    samples: [Vec<f32>; 3],
    errors: Vec<f32>,
    settled: Vec<usize>,
    /// By a triangle's first two corners: its third, and its share of `covered`.
    measured: PairMap<(u8, Range<usize>)>,
    covered: Vec<(u32, f32)>,
    delaunay: Delaunay,
}

impl Refiner {
    pub(super) fn refine(
        &mut self,
        surface: &mut Surface,
        patch: &mut HeightPatch,
        sampling: Sampling,
    ) {
        self.gather(surface.corners(), patch, sampling.spacing);
        self.settled.clear();
        self.measured.clear();
        self.covered.clear();
        self.delaunay.forget();
        while surface.vertices.len() < MAX_VERTICES
            && self.settled.len() < self.samples[0].len().min(2 * MAX_VERTICES)
            && let Some(worst) = self.worst_sample(surface, sampling.max_error)
        {
            self.settled.push(worst);
            surface.vertices.push(Vec3::from(self.samples.each_ref().map(|axis| axis[worst])));
            self.delaunay.triangulate(surface);
        }
    }

    /// The points of a grid that lie well inside the polygon, each shaken a little so that four
    /// are not on one circle.
    fn gather(&mut self, corners: &[Vec3], patch: &mut HeightPatch, spacing: f32) {
        let (min, max) = corners.iter().fold((corners[0], corners[0]), |(min, max), &corner| {
            (min.min(corner), max.max(corner))
        });
        let lines = |axis: usize| {
            (floor(min[axis] / spacing) as i32..ceil(max[axis] / spacing) as i32)
                .map(|line| line as f32 * spacing)
        };
        let (columns, y) = (lines(0), (max.y + min.y) * 0.5);
        self.samples.iter_mut().for_each(Vec::clear);
        let mut count = 0;
        for z in lines(2) {
            let (mut crossed, mut crossings_at) = (0, [0.0; crate::poly_mesh::MAX_CORNERS]);
            for x in crossings(corners, z) {
                crossings_at[crossed] = x;
                crossed += 1;
            }
            let is_inside = |&x: &f32| {
                crossings_at[..crossed].iter().filter(|&&crossing| x < crossing).count() % 2 == 1
            };
            let is_clear = |&x: &f32| {
                edges(corners).all(|(from, to)| {
                    squared_distance_to_segment(Vec2::new(x, z), plan(from), plan(to))
                        >= spacing / 2.0
                })
            };
            for x in columns.clone().filter(is_inside).filter(is_clear) {
                let shake = |salt: u32| {
                    (f32::from(salt.wrapping_mul(count) as u16) / 65535.0 * 2.0 - 1.0)
                        * patch.cs()
                        * 0.1
                };
                let (shaken_x, shaken_z) = (x + shake(0x8da6_b343), z + shake(0xd816_3841));
                let sample = [shaken_x, patch.height_near(Vec3::new(x, y, z)), shaken_z];
                self.samples.iter_mut().zip(sample).for_each(|(axis, value)| axis.push(value));
                count += 1;
            }
        }
    }

    /// The first of the samples that are farthest from the surface, if that is over `max_error`.
    fn worst_sample(&mut self, surface: &Surface, max_error: f32) -> Option<usize> {
        crate::buffer::refill(&mut self.errors, self.samples[0].len(), UNCOVERED);
        for &[a, b, c] in &surface.triangles {
            let covered = match self.measured.get(a, b) {
                Some((third, covered)) if *third == c => covered.clone(),
                _ => {
                    let start = self.covered.len();
                    measure(
                        [a, b, c].map(|corner| surface.vertices[usize::from(corner)]),
                        &self.samples,
                        &mut self.covered,
                    );
                    self.measured.insert(a, b, (c, start..self.covered.len()));
                    start..self.covered.len()
                }
            };
            for &(sample, error) in &self.covered[covered] {
                let least = &mut self.errors[sample as usize];
                *least = if error < *least { error } else { *least };
            }
        }
        self.settled.iter().for_each(|&sample| self.errors[sample] = SETTLED);
        let (mut worst, mut largest_error) = (None, max_error);
        for (sample, &error) in self.errors.iter().enumerate() {
            if error > largest_error && error != UNCOVERED {
                (worst, largest_error) = (Some(sample), error);
            }
        }
        worst
    }
}

/// Adds the samples under a triangle to `covered`, with their distances in height.
fn measure([a, b, c]: [Vec3; 3], [xs, ys, zs]: &[Vec<f32>; 3], covered: &mut Vec<(u32, f32)>) {
    const MARGIN: f32 = 1e-4;
    const CHUNK: usize = 32;
    let (to_c, to_b) = (c - a, b - a);
    let (cc, cb, bb) =
        (plan(to_c).length_squared(), plan(to_c).dot(plan(to_b)), plan(to_b).length_squared());
    let scale = 1.0 / (cc * bb - cb * cb);
    let chunks = xs.chunks(CHUNK).zip(ys.chunks(CHUNK)).zip(zs.chunks(CHUNK));
    for (first, ((xs, ys), zs)) in (0..).step_by(CHUNK).zip(chunks) {
        // A loop without branches becomes vector code; few samples pass, and are picked out after.
        let mut errors = [UNCOVERED; CHUNK];
        for (((error, x), y), z) in errors.iter_mut().zip(xs).zip(ys).zip(zs) {
            let (x, z) = (x - a.x, z - a.z);
            let (cp, bp) = (to_c.x * x + to_c.z * z, to_b.x * x + to_b.z * z);
            let (u, v) = ((bb * cp - cb * bp) * scale, (cc * bp - cb * cp) * scale);
            let inside = (u >= -MARGIN) & (v >= -MARGIN) & (u + v <= 1.0 + MARGIN);
            *error = if inside { (a.y + to_c.y * u + to_b.y * v - y).abs() } else { UNCOVERED };
        }
        let mut hits = errors
            .iter()
            .enumerate()
            .fold(0u32, |hits, (at, &error)| hits | u32::from(error < UNCOVERED) << at);
        while hits != 0 {
            covered.push((first + hits.trailing_zeros(), errors[hits.trailing_zeros() as usize]));
            hits &= hits - 1;
        }
    }
}
