//! Spheres and capsules, cell by cell from their equations.
//!
//! A capsule is a sphere swept along a line. Over one cell, the height that the sphere reaches is a
//! concave function of its place on the line, so a ternary search finds the highest.

use alloc::vec::Vec;
use core::f32::consts::FRAC_PI_2;

use landmark_common::Vec2;
use landmark_common::math::sqrt;

use super::{Canvas, Collider, Column, Rod, Surface, Tessellation};
use crate::{IntoVec3, Result, Vec3, check};

/// Each leaves two thirds of the line, and 36 leave less than an `f32` tells apart.
const SEARCH_STEPS: usize = 36;

/// That makes 65,000 triangles.
const MAX_SIDES: u16 = 256;

/// A solid sphere.
#[derive(Debug, Clone, PartialEq)]
pub struct SphereCollider(CapsuleCollider);

impl SphereCollider {
    /// See the [module](super) for the last two arguments.
    pub fn new(center: impl IntoVec3, radius: f32, area: u8, flag_merge_threshold: f32) -> Self {
        let center = center.into_vec3();
        Self(CapsuleCollider::new(center, center, radius, area, flag_merge_threshold))
    }
}

impl Collider for SphereCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        self.0.bounds()
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        self.0.rasterize(canvas)
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        self.0.tessellate(mesh)
    }

    fn validate(&self) -> Result<()> {
        check::position("center", self.0.rod.start).and(self.0.validate())
    }
}

/// Everything within a radius of a line, at any angle.
#[derive(Debug, Clone, PartialEq)]
pub struct CapsuleCollider {
    rod: Rod,
    surface: Surface,
}

impl CapsuleCollider {
    /// `start` and `end` are the centres of its caps. See the [module](super) for the last two
    /// arguments.
    pub fn new(
        start: impl IntoVec3,
        end: impl IntoVec3,
        radius: f32,
        area: u8,
        flag_merge_threshold: f32,
    ) -> Self {
        let rod = Rod { start: start.into_vec3(), end: end.into_vec3(), radius };
        Self { rod, surface: Surface::new(area, flag_merge_threshold) }
    }

    /// The farthest that it reaches over a cell, upwards for a `sign` of 1 and downwards for -1: the
    /// height of the sphere that does, and how far from that.
    fn extreme(&self, low: Vec2, high: Vec2, sign: f32) -> Option<(f32, f32)> {
        let Rod { start, end, radius } = self.rod;
        // A sphere that misses the cell is judged by how narrowly, which leads the search to it.
        let sphere = |part: f32| {
            let centre = start.lerp(end, part);
            let plan = Vec2::new(centre.x, centre.z);
            let spare = radius * radius - plan.distance_squared(plan.max(low).min(high));
            let rise = sqrt(spare.max(0.0));
            ((spare.min(0.0), sign * centre.y + rise), (centre.y, rise))
        };
        let (mut from, mut to) = (0.0, 1.0);
        for _ in 0..if start == end { 0 } else { SEARCH_STEPS } {
            let (early, late) = (from + (to - from) / 3.0, to - (to - from) / 3.0);
            if sphere(early).0 < sphere(late).0 { from = early } else { to = late }
        }
        let hits = [sphere(from), sphere(to)].into_iter().filter(|((miss, _), _)| *miss == 0.0);
        hits.max_by(|a, b| a.0.1.total_cmp(&b.0.1)).map(|(_, found)| found)
    }
}

impl Collider for CapsuleCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        self.rod.bounds(Vec3::splat(self.rod.radius))
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        canvas.columns(self.bounds(), self.surface, |low, high| {
            let (upper, rise) = self.extreme(low, high, 1.0)?;
            let (lower, drop) = self.extreme(low, high, -1.0)?;
            Some(Column {
                bottom: lower - drop,
                top: upper + rise,
                normal_y: rise / self.rod.radius,
            })
        });
        Ok(())
    }

    /// Rings of latitude, from the pole at its start to that at its end.
    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        let Rod { start, end, radius } = self.rod;
        // A face is curved both ways, and each takes half of the tolerance.
        let sides = self.rod.sides(mesh.tolerance() / 2.0).min(MAX_SIDES);
        let (equator, bands) = (self.rod.ring(sides), sides.div_ceil(4));
        let ring = |centre: Vec3, towards: Vec3, band: u16| -> Vec<Vec3> {
            let (sin, cos) = libm::sincosf(FRAC_PI_2 * f32::from(band) / f32::from(bands));
            equator.iter().map(|spoke| centre + towards * (radius * cos) + spoke * sin).collect()
        };
        let lower = (0..=bands).map(|band| ring(start, -self.rod.axis(), band));
        let upper = (0..=bands).rev().map(|band| ring(end, self.rod.axis(), band));
        let rings: Vec<_> = lower.chain(upper).collect();
        let sides = equator.len();
        let faces = rings.iter().zip(&rings[1..]).flat_map(|(below, above)| {
            (0..sides)
                .map(move |at| (at, (at + 1) % sides))
                .flat_map(|(a, b)| [[below[a], below[b], above[b]], [below[a], above[b], above[a]]])
        });
        mesh.solid(faces.filter(|[a, b, c]| a != b && b != c && c != a), self.surface);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        self.rod.validate().and(self.surface.validate())
    }
}
