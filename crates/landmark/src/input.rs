//! The caller's triangles, checked once so that no stage has to distrust them.

use glam::Vec3A;
use landmark_common::{Vec3, validate_triangles};

use crate::BuildError;
use crate::config::MAX_COORDINATE;
use crate::quirks::Quirks;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangles<'a> {
    points: &'a [[f32; 3]],
    pub(crate) indices: &'a [[u32; 3]],
}

impl<'a> Triangles<'a> {
    pub(crate) fn new(vertices: &'a [f32], indices: &'a [u32]) -> Result<Self, BuildError> {
        validate_triangles(vertices, indices)?;
        let triangles = Self { points: vertices.as_chunks().0, indices: indices.as_chunks().0 };
        let too_far =
            |values: &[f32]| values.iter().fold(false, |far, v| far | (v.abs() > MAX_COORDINATE));
        if too_far(vertices)
            && let Some(&index) =
                indices.iter().find(|&&index| too_far(&triangles.points[index as usize]))
        {
            return Err(BuildError::VertexTooFar {
                index,
                position: triangles.point(index).into(),
            });
        }
        Ok(triangles)
    }

    /// Some of these triangles, given by entries of [`indices`](Self::indices).
    pub(crate) fn subset<'b>(self, indices: &'b [[u32; 3]]) -> Triangles<'b>
    where
        'a: 'b,
    {
        Triangles { points: self.points, indices }
    }

    pub(crate) fn points(self) -> &'a [[f32; 3]] {
        self.points
    }

    pub(crate) fn len(self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = [Vec3A; 3]> + Clone {
        self.indices.iter().map(move |&[a, b, c]| [self.point(a), self.point(b), self.point(c)])
    }

    #[inline(always)]
    pub(crate) fn get(self, triangle: usize) -> [Vec3A; 3] {
        let [a, b, c] = self.indices[triangle];
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline]
    fn point(self, index: u32) -> Vec3A {
        self.points[index as usize].into()
    }

    /// The box around the triangles.
    pub(crate) fn bounds(self, quirks: Quirks) -> Option<(Vec3, Vec3)> {
        let of_all_vertices = quirks.bounds_unused_vertices();
        let grow = |(min, max): (Vec3A, Vec3A), point: Vec3A| (min.min(point), max.max(point));
        let nothing = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let (min, max) = if of_all_vertices {
            self.points
                .iter()
                .map(|&point| Vec3A::from(point))
                .filter(|point| point.is_finite())
                .fold(nothing, grow)
        } else {
            self.iter().fold(nothing, |(min, max), [a, b, c]| {
                (min.min(a.min(b).min(c)), max.max(a.max(b).max(c)))
            })
        };
        // Which of two zeros is the least depends on their order and on the platform.
        let zero = if of_all_vertices { Vec3A::splat(-0.0) } else { Vec3A::ZERO };
        (self.len() > 0).then(|| ((min + zero).into(), (max + zero).into()))
    }
}

/// Refuses triangles that are given by their corners, if one of those is not finite or too far out.
pub(crate) fn check_corners(triangles: impl Iterator<Item = [Vec3; 3]>) -> Result<(), BuildError> {
    let is_near = |corner: &Vec3| corner.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    match (0..).zip(triangles.flatten()).find(|(_, corner)| !is_near(corner)) {
        Some((index, position)) => Err(BuildError::VertexTooFar { index, position }),
        None => Ok(()),
    }
}

/// Equal positions have equal hashes. Adding zero makes the two zeros one.
#[inline(always)]
pub(crate) fn hash_position(Vec3 { x, y, z }: Vec3) -> u64 {
    let bits = |coordinate: f32| u64::from((coordinate + 0.0).to_bits());
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(mix((bits(x) << 32 | bits(z)) ^ 0x2545_f491_4f6c_dd1d) ^ bits(y))
}
