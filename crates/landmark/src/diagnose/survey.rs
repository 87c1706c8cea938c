//! One pass over the triangles, and the causes that its totals show.

use alloc::vec::Vec;

use landmark_common::Vec3;
use landmark_common::math::{ceil, sqrt};

use super::Diagnosis;
use crate::RecastConfig;

/// The cosine of 45 degrees: how nearly a triangle must face along an axis to count for it.
const FACING: f32 = core::f32::consts::FRAC_1_SQRT_2;

pub(super) struct Survey<'a> {
    pub(super) vertices: &'a [f32],
    pub(super) indices: &'a [u32],
    pub(super) config: &'a RecastConfig,
    pub(super) min: Vec3,
    pub(super) max: Vec3,
    count: usize,
    area: f64,
    /// What faces along +y, -y, +z and -z.
    facing: [Tally; 4],
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    area: f64,
    /// The sum of each face's area times its height.
    moment: f64,
}

impl Tally {
    fn add(&mut self, face: &Face) {
        let height: f32 = face.corners.iter().map(|corner| corner.y / 3.0).sum();
        self.count += 1;
        self.area += f64::from(face.area);
        self.moment += f64::from(face.area) * f64::from(height);
    }

    fn mean_height(&self) -> f64 {
        self.moment / self.area
    }
}

pub(super) struct Face {
    pub(super) corners: [Vec3; 3],
    pub(super) normal: Vec3,
    pub(super) area: f32,
}

impl Face {
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c), a.max(b).max(c))
    }

    pub(super) fn overlaps(&self, min: Vec3, max: Vec3) -> bool {
        let (low, high) = self.bounds();
        low.cmple(max).all() && high.cmpge(min).all()
    }
}

impl<'a> Survey<'a> {
    pub(super) fn new(vertices: &'a [f32], indices: &'a [u32], config: &'a RecastConfig) -> Self {
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (mut count, mut area, mut facing) = (0, 0.0, [Tally::default(); 4]);
        for face in faces(vertices, indices, 1) {
            let (low, high) = face.bounds();
            (min, max) = (min.min(low), max.max(high));
            count += 1;
            area += f64::from(face.area);
            let Vec3 { y, z, .. } = face.normal;
            if let Some(side) = [y, -y, z, -z].iter().position(|&part| part > FACING) {
                facing[side].add(&face);
            }
        }
        Self { vertices, indices, config, min, max, count, area, facing }
    }

    pub(super) fn faces(&self) -> impl Iterator<Item = Face> {
        faces(self.vertices, self.indices, 1)
    }

    /// The faces that the slope limit allows, inside the bounds if there are any.
    pub(super) fn walkable(&self) -> impl Iterator<Item = Face> {
        let (config, least) = (self.config, self.least_walkable_normal());
        let inside = |face: &Face| !config.has_bounds() || face.overlaps(config.bmin, config.bmax);
        self.faces().filter(move |face| face.normal.y > least && inside(face))
    }

    fn least_walkable_normal(&self) -> f32 {
        libm::cosf(self.config.walkable_slope_angle.to_radians())
    }

    fn size(&self) -> Vec3 {
        self.max - self.min
    }

    pub(super) fn no_area(&self) -> Option<Diagnosis> {
        (self.count == 0).then_some(Diagnosis::NoArea)
    }

    /// Levels are wider than they are tall, and show more floor than ceiling.
    pub(super) fn wrong_way_up(&self) -> Option<Diagnosis> {
        let ([up, down, along_z, against_z], size) = (self.facing.map(|t| t.area), self.size());
        if size.z * 2.0 < size.x.min(size.y) && along_z + against_z > 2.0 * (up + down) {
            return Some(Diagnosis::ZUp { flipped: against_z > 2.0 * along_z });
        }
        (down > 3.0 * up && !self.has_sound_solids()).then_some(Diagnosis::WoundTheOtherWay)
    }

    /// Closed things have a fair share of their faces up, and the right way out their tops are the
    /// higher. If so, a wide sheet that faces down is more likely water than the ground.
    fn has_sound_solids(&self) -> bool {
        let [up, down, ..] = self.facing;
        let margin = f64::from(self.config.ch);
        up.count * 5 > down.count && up.mean_height() > down.mean_height() + margin
    }

    /// A large level in the agent's own unit still has triangles of about the agent's size. A bare
    /// floor has no detail to judge by, so it is doubted only at a greater size.
    pub(super) fn too_large(&self) -> Option<Diagnosis> {
        let (size, height) = (self.size(), self.config.agent_size().height);
        let typical_side = sqrt((self.area / self.count as f64) as f32);
        let widest = height * if size.y < height { 750.0 } else { 250.0 };
        let huge = size.x.min(size.z) > widest && typical_side > 10.0 * height;
        huge.then_some(Diagnosis::LevelTooLarge { size, height })
    }

    pub(super) fn too_small(&self) -> Option<Diagnosis> {
        let (size, config) = (self.size(), self.config);
        // The outermost cells go as ledges, the radius goes next, and a region must remain.
        let rims = 2.0 * (config.walkable_radius as f32 + 1.0);
        let needed = (rims + sqrt(config.min_region_area as f32)) * config.cs;
        // Settings far above the usual ones are to blame themselves, and the trials name them.
        let usual = RecastConfig::default();
        let small_for_anyone = size.x.max(size.z) < 8.0 * usual.agent_size().radius;
        (small_for_anyone && size.x.max(size.z) < needed)
            .then_some(Diagnosis::LevelTooSmall { size, needed })
    }

    /// Nearly all of the ground, as seen from above, is over the limit.
    pub(super) fn too_steep(&self) -> Option<Diagnosis> {
        let mut by_degree = [0.0; 90];
        let (mut walkable, least) = (0.0, self.least_walkable_normal());
        for face in self.faces().filter(|face| face.normal.y > 0.02) {
            let degrees = libm::acosf(face.normal.y.min(1.0)).to_degrees();
            let plan_area = f64::from(face.area * face.normal.y);
            by_degree[(ceil(degrees + 0.01) as usize).min(89)] += plan_area;
            walkable += if face.normal.y > least { plan_area } else { 0.0 };
        }
        let total: f64 = by_degree.iter().sum();
        if total == 0.0 {
            return Some(Diagnosis::NoGround);
        }
        let mut below = 0.0;
        let needed = by_degree.iter().position(|area| {
            below += area;
            below >= 0.9 * total
        })?;
        let limit = self.config.walkable_slope_angle;
        (walkable < 0.5 * total).then_some(Diagnosis::TooSteep { limit, needed: needed as f32 })
    }

    pub(super) fn outside_bounds(&self) -> Option<Diagnosis> {
        self.walkable().next().is_none().then_some(Diagnosis::OutsideBounds)
    }

    /// A corner far outside the box around the middle 98% of them, unless it is a corner of the
    /// wide floor that all the rest stands on.
    pub(super) fn stray_geometry(&self) -> Option<Diagnosis> {
        let sample = faces(self.vertices, self.indices, self.count / 1000 + 1);
        let mut corners: Vec<_> = sample.flat_map(|face| face.corners).collect();
        let (rank, last) = (corners.len() / 100, corners.len().checked_sub(1)?);
        let (mut low, mut high) = (Vec3::ZERO, Vec3::ZERO);
        for axis in 0..3 {
            corners.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            (low[axis], high[axis]) = (corners[rank][axis], corners[last - rank][axis]);
        }
        let usual = (high - low).max_element();
        let is_stray = |p: &Vec3| (*p - p.clamp(low, high)).abs().max_element() > 20.0 * usual;
        if self.config.has_bounds() || !(is_stray(&self.min) || is_stray(&self.max)) {
            return None;
        }
        let strays = || self.faces().filter(|face| face.corners.iter().any(is_stray));
        let stray_floor: f64 =
            strays().filter(|f| f.normal.y > FACING).map(|f| f64::from(f.area)).sum();
        let position = strays().flat_map(|face| face.corners).find(is_stray)?;
        (stray_floor < 0.9 * self.facing[0].area).then_some(Diagnosis::StrayGeometry { position })
    }
}

/// Every `step`th triangle, if its corners exist and span a finite area above 0.
fn faces(vertices: &[f32], indices: &[u32], step: usize) -> impl Iterator<Item = Face> {
    let corner = |i: u32| vertices.as_chunks().0.get(i as usize).copied().map(Vec3::from_array);
    indices.as_chunks().0.iter().step_by(step).filter_map(move |&[a, b, c]| {
        let corners @ [a, b, c] = [corner(a)?, corner(b)?, corner(c)?];
        let cross = (b - a).cross(c - a);
        let length = sqrt(cross.length_squared());
        let face = Face { corners, normal: cross / length, area: length / 2.0 };
        (length > 0.0 && length.is_finite()).then_some(face)
    })
}
