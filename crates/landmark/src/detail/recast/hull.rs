//! The outline of a detail surface: samples along the polygon's edges, and their triangulation.

use landmark_common::Vec3;

use super::Sampling;
use super::height_patch::HeightPatch;
use super::surface::{MAX_VERTICES, Surface, plan};
use crate::outline::{after, before, nearest_part};

/// An edge's samples are chosen in a 32-bit mask.
const MAX_EDGE_STEPS: usize = 31;

impl Surface {
    pub(super) fn sample_edges(&mut self, patch: &mut HeightPatch, sampling: Sampling) {
        for to in 0..self.corner_count {
            let from = before(to, self.corner_count);
            self.hull.push(from as u8);
            if sampling.spacing > 0.0 {
                self.sample_edge(from, to, patch, sampling);
            }
        }
    }

    fn sample_edge(&mut self, from: usize, to: usize, patch: &mut HeightPatch, sampling: Sampling) {
        let (a, b) = (self.vertices[from], self.vertices[to]);
        // The polygon on the other side must get the same samples, so both go the same way.
        let backwards = if (a.x - b.x).abs() < 1e-6 { a.z > b.z } else { a.x > b.x };
        let (start, along) = if backwards { (b, a - b) } else { (a, b - a) };
        let steps = ((plan(along).length() / sampling.spacing) as usize).saturating_add(1);
        let steps = steps.min(MAX_EDGE_STEPS).min(MAX_VERTICES - 1 - self.vertices.len());
        if steps < 2 {
            return;
        }
        let mut samples = [Vec3::ZERO; MAX_EDGE_STEPS + 1];
        for (step, sample) in samples[..=steps].iter_mut().enumerate() {
            let point = start + along * (step as f32 / steps as f32);
            *sample = point.with_y(patch.height_near(point));
        }
        let mut kept = keep_outliers(&samples, 0, steps, sampling.max_error * sampling.max_error);
        while kept != 0 {
            let step = if backwards { kept.ilog2() } else { kept.trailing_zeros() };
            kept ^= 1 << step;
            self.hull.push(self.vertices.len() as u8);
            self.vertices.push(samples[step as usize]);
        }
    }

    /// Starts from the corner with the smallest ear, and advances on the side that is shorter.
    pub(super) fn triangulate_hull(&mut self) {
        let (hull, len) = (&self.hull, self.hull.len());
        let distance = |a: usize, b: usize| {
            plan(self.vertices[usize::from(hull[a])])
                .distance(plan(self.vertices[usize::from(hull[b])]))
        };
        let mut start = (f32::MAX, 0);
        for at in (0..len).filter(|&at| usize::from(hull[at]) < self.corner_count) {
            let (previous, next) = (before(at, len), after(at, len));
            let perimeter = distance(previous, at) + distance(at, next) + distance(next, previous);
            if perimeter < start.0 {
                start = (perimeter, at);
            }
        }
        let (mut left, mut right) = (after(start.1, len), before(start.1, len));
        self.triangles.clear();
        self.triangles.push([hull[start.1], hull[left], hull[right]]);
        while after(left, len) != right {
            let (next_left, next_right) = (after(left, len), before(right, len));
            let goes_left = distance(left, next_left) + distance(next_left, right)
                < distance(right, next_right) + distance(left, next_right);
            self.triangles.push([
                hull[left],
                hull[if goes_left { next_left } else { next_right }],
                hull[right],
            ]);
            (left, right) = if goes_left { (next_left, right) } else { (left, next_right) };
        }
    }
}

/// A bit for each sample between `from` and `to` that the line needs to stay close to them all.
fn keep_outliers(samples: &[Vec3], from: usize, to: usize, max_squared: f32) -> u32 {
    let (start, along) = (samples[from], samples[to] - samples[from]);
    let mut worst = (max_squared, None);
    for (step, &sample) in samples.iter().enumerate().take(to).skip(from + 1) {
        let part = nearest_part(along.dot(sample - start), along.length_squared());
        let squared = (start + along * part - sample).length_squared();
        if squared > worst.0 {
            worst = (squared, Some(step));
        }
    }
    worst.1.map_or(0, |step| {
        1 << step
            | keep_outliers(samples, from, step, max_squared)
            | keep_outliers(samples, step, to, max_squared)
    })
}
