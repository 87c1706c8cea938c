//! A closed piece in, whether it holds another out: by the winding number at that one's extremes.

use alloc::vec;
use alloc::vec::Vec;

use glam::DVec3;
use landmark_common::Vec3;
use landmark_common::geometry::bounds;

use super::winding::Section;

const MAX_STRIPS: usize = 256;

/// A piece that touches a shell from within is held by it, so its points are tested this share of the
/// way towards its middle, and this share of the shell's height further up.
const LEEWAY: f64 = 1e-4;

/// The vertices of a piece that lie furthest along each axis and each diagonal. They stand in for it,
/// so that a test does not cost as much as the piece is large.
#[derive(Clone, Copy, Debug)]
pub struct Extremes(pub [Vec3; 14]);

impl Extremes {
    /// Ties go by position, so the order of the points does not matter.
    pub(super) fn of(points: impl Iterator<Item = Vec3>) -> Self {
        let mut best = [(f32::NEG_INFINITY, [0.0; 3]); 14];
        for point @ Vec3 { x, y, z } in points {
            let along = [x, y, z, x + y + z, x + y - z, x - y + z, x - y - z];
            for (best, distance) in best.iter_mut().zip(along.into_iter().flat_map(|d| [d, -d])) {
                if (distance, point.to_array()) > *best {
                    *best = (distance, point.into());
                }
            }
        }
        Self(best.map(|(_, point)| point.into()))
    }

    /// The box around them.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        bounds(self.0).unwrap_or_default()
    }
}

/// The triangles of a closed piece that faces outwards, sorted into strips along z.
#[derive(Clone, Debug)]
pub struct Shell {
    triangles: Vec<[Vec3; 3]>,
    bounds: (Vec3, Vec3),
    strips: Vec<Vec<u32>>,
}

impl Shell {
    /// The shell of these triangles.
    pub fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let bounds = bounds(triangles.as_flattened()).unwrap_or_default();
        let strips = vec![Vec::new(); (triangles.len() / 64).clamp(1, MAX_STRIPS)];
        let mut shell = Self { triangles, bounds, strips };
        for (triangle, &[a, b, c]) in (0..).zip(&shell.triangles) {
            let [first, last] =
                [a.min(b).min(c), a.max(b).max(c)].map(|at| shell.strip_at(at.z.into()));
            shell.strips[first..=last].iter_mut().for_each(|strip| strip.push(triangle));
        }
        shell
    }

    /// Whether a piece lies wholly inside it.
    pub fn holds(&self, piece: &Extremes) -> bool {
        let (min, max) = piece.bounds();
        let middle = min.as_dvec3().midpoint(max.as_dvec3());
        let lift = DVec3::Y * LEEWAY * f64::from(self.bounds.1.y - self.bounds.0.y);
        let is_inside = |point: &Vec3| {
            let point = point.as_dvec3();
            self.winding_at(point + (middle - point) * LEEWAY + lift) > 0
        };
        is_within((min, max), self.bounds) && piece.0.iter().all(is_inside)
    }

    fn winding_at(&self, point: DVec3) -> i32 {
        let crossing = |&triangle: &u32| {
            let corners = self.triangles[triangle as usize].map(|corner| corner.as_dvec3());
            let section = Section::of(corners, point.z)?;
            let is_above = (section.left.x..section.right.x).contains(&point.x)
                && point.y < section.height_at(point.x);
            is_above.then_some(i32::from(section.sign))
        };
        self.strips[self.strip_at(point.z)].iter().filter_map(crossing).sum()
    }

    fn strip_at(&self, z: f64) -> usize {
        let [south, north] = [self.bounds.0.z, self.bounds.1.z].map(f64::from);
        let strip = (z - south) / (north - south) * self.strips.len() as f64;
        (strip as usize).min(self.strips.len() - 1)
    }
}

pub(super) fn is_within(inner: (Vec3, Vec3), outer: (Vec3, Vec3)) -> bool {
    inner.0.cmpge(outer.0).all() && inner.1.cmple(outer.1).all()
}
