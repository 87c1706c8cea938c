//! A geometry and an agent in, a few obstacles that block what a bake of it would block out.
//!
//! Something from `bottom` to `top` blocks the ground that is too close below it to stand on, and too
//! far below its top to step up from. A thin shelf has such ground too, all of it beneath the shelf,
//! so each blocker is an area that spans those heights of ground, and not a body.
//!
//! ```text
//!   +-----+  top
//!   |     |  top - climb       ---+
//!   +-----+  bottom               |  blocked ground
//!            bottom - height   ---+
//! ```

use alloc::vec::Vec;

use glam::DVec3;
use landmark::{ConvexVolume, RecastConfig};
use landmark_common::geometry::{bounds, convex_hull_xz};

use super::walls::panels_of;
use super::{Face, Geometry};
use crate::{AgentProfile, Obstacle, Vec3};

const MAX_BLOCKERS: usize = 256;

/// A ramp or a leaning wall has few faces. Slicing something round would cost more than it gains.
const MAX_SLICED_FACES: usize = 64;

/// Each face is compared with this many corners at most, which keeps the test for convexity linear.
/// A face in a hollow has much of the mesh on either side, so a sample finds it.
const MAX_WITNESSES: usize = 192;

impl Geometry {
    /// At most 256 obstacles that block what this will block once it is baked for `agent`, to stand
    /// in for it until then. There are none if either is not valid.
    ///
    /// A convex solid gives one upright prism. If it slopes and has at most 64 triangles, it gives one
    /// for each height of ground, so a ramp leaves open what is on it and what is far enough below it.
    /// Anything else gives its largest walls, which are the faces that are too steep to walk, so a doorway
    /// stays open and gentle terrain gives none. Ground from which the agent can step onto a top stays
    /// open, so a kerb or a floor slab is in nobody's way.
    ///
    /// Walls are found among the 16,384 largest steep triangles. Each blocker is a blocked
    /// [area](Obstacle::into_area) over the heights of the ground that it blocks.
    pub fn blockers(&self, agent: AgentProfile) -> Vec<Obstacle> {
        if self.validate().is_err() || agent.validate().is_err() {
            return Vec::new();
        }
        let config = RecastConfig::for_agent(agent);
        let least_upward = libm::cos(f64::from(agent.max_slope).to_radians());
        let is_wall =
            |face: &Face| normal_of(face.corners).is_some_and(|up| up.y.abs() < least_upward);
        let climb_onto = |only_blocks: bool| if only_blocks { 0.0 } else { climb_of(&config) };
        let only_blocks = self.all_faces().all(|face| face.role.only_blocks);
        if self.solid && (only_blocks || self.all_faces().any(|face| is_wall(&face))) {
            let faces: Vec<_> = self.triangles().collect();
            if is_convex(&faces, config.cs / 16.0) {
                return blockers_of_convex(&faces, climb_onto(only_blocks), &config);
            }
        }
        let mut panels = Vec::new();
        for only_blocks in [false, true] {
            let walls = self
                .all_faces()
                .filter(|face| face.role.only_blocks == only_blocks && is_wall(face));
            let found = panels_of(walls.map(|face| face.corners).collect(), config.ch);
            panels.extend(found.into_iter().map(|panel| (panel, climb_onto(only_blocks))));
        }
        panels.sort_by(|(a, _), (b, _)| b.area.total_cmp(&a.area));
        let blockers =
            panels.iter().filter_map(|(panel, climb)| blocker(&panel.points, *climb, &config));
        blockers.take(MAX_BLOCKERS).collect()
    }
}

/// Whether no face has corners of the mesh on both of its sides.
pub(crate) fn is_convex(faces: &[[Vec3; 3]], tolerance: f32) -> bool {
    let (corners, tolerance) = (faces.as_flattened(), f64::from(tolerance));
    let witnesses = corners.iter().step_by(corners.len().div_ceil(MAX_WITNESSES).max(1));
    let witnesses: Vec<_> = witnesses.map(|corner| corner.as_dvec3()).collect();
    faces.iter().all(|&face| {
        let (normal, origin) = (normal_of(face).unwrap_or_default(), face[0].as_dvec3());
        let mut distances = witnesses.iter().map(|witness| (*witness - origin).dot(normal));
        distances.clone().all(|distance| distance <= tolerance)
            || distances.all(|distance| distance >= -tolerance)
    })
}

/// `None` for a triangle with no area.
pub(crate) fn normal_of(corners: [Vec3; 3]) -> Option<DVec3> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).try_normalize()
}

fn blockers_of_convex(faces: &[[Vec3; 3]], climb: f32, config: &RecastConfig) -> Vec<Obstacle> {
    let slopes = |face: &[Vec3; 3]| {
        let rise = bounds(face).map_or(0.0, |(min, max)| max.y - min.y);
        let run = normal_of(*face).map_or(0.0, |normal| normal.y.abs() as f32 * rise);
        rise > config.ch / 4.0 && run > config.cs / 64.0
    };
    let corners = faces.as_flattened();
    if faces.len() > MAX_SLICED_FACES || !faces.iter().any(slopes) {
        return Vec::from_iter(blocker(corners, climb, config));
    }
    let Some([lowest, highest]) = blocked_floors(corners, climb, config) else { return Vec::new() };
    let stride = highest.abs_diff(lowest) as usize / MAX_BLOCKERS + 1;
    let slice = |first: i32| {
        let last = first.saturating_add(stride as i32 - 1).min(highest);
        let knee = first as f32 * config.ch + climb;
        let head = (last as f32 * config.ch + height_of(config)).max(knee);
        let points = points_between(faces, [knee, head]);
        area_over(&points, [first, last], config)
    };
    (lowest..=highest).step_by(stride).filter_map(slice).collect()
}

/// The corners of the part of a convex solid that lies between two heights.
pub(crate) fn points_between(faces: &[[Vec3; 3]], [bottom, top]: [f32; 2]) -> Vec<Vec3> {
    let mut points = Vec::new();
    for [from, to] in faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        points.extend((bottom..=top).contains(&from.y).then_some(from));
        // Each edge is cut from its lower end, so both of its faces give the same point.
        let [low, high] = if from.y < to.y { [from, to] } else { [to, from] };
        for y in [bottom, top].into_iter().filter(|&y| low.y < y && y < high.y) {
            points.push(low + (high - low) * ((y - low.y) / (high.y - low.y)));
        }
    }
    points
}

/// The area that blocks what the upright prism around these points would, for an agent who steps up to
/// `climb` onto it.
fn blocker(points: &[Vec3], climb: f32, config: &RecastConfig) -> Option<Obstacle> {
    area_over(points, blocked_floors(points, climb, config)?, config)
}

/// The lowest and the highest, in cells, of the floors at whole cell heights that a bake would block.
fn blocked_floors(points: &[Vec3], climb: f32, config: &RecastConfig) -> Option<[i32; 2]> {
    let (min, max) = bounds(points)?;
    let with_headroom = config.floor_at(height_of(config) - min.y).saturating_neg();
    Some([with_headroom.saturating_add(1), config.floor_at(max.y - climb).saturating_sub(1)])
}

/// The highest step that a bake lets the agent take.
fn climb_of(config: &RecastConfig) -> f32 {
    if config.is_exact() {
        config.agent_climb()
    } else {
        config.climb_in_cells() as f32 * config.ch
    }
}

/// The headroom that a bake asks for.
fn height_of(config: &RecastConfig) -> f32 {
    if config.is_exact() {
        config.agent_height()
    } else {
        config.walkable_height as f32 * config.ch
    }
}

/// Blocks these floors within the outline of the points.
fn area_over(points: &[Vec3], floors: [i32; 2], config: &RecastConfig) -> Option<Obstacle> {
    // An area's heights are rounded up to floors, so this gives even a single floor some thickness.
    let [min_y, max_y] = [floors[0] as f32 - 0.5, floors[1] as f32].map(|floor| floor * config.ch);
    let hull = convex_hull_xz(points);
    let stride = hull.len().div_ceil(ConvexVolume::MAX_VERTICES).max(1);
    let prism = Obstacle::prism(hull.iter().step_by(stride), min_y, max_y);
    let obstacle = if prism.validate().is_ok() { prism } else { flat_wall(&hull, min_y, max_y)? };
    obstacle.validate().is_ok().then(|| obstacle.into_area(0))
}

/// For an outline that is too thin for a prism: a box of no thickness between its ends.
fn flat_wall(outline: &[Vec3], min_y: f32, max_y: f32) -> Option<Obstacle> {
    let farthest_from = |from: Vec3| {
        let distance = |to: &Vec3| (*to - from).with_y(0.0).length_squared();
        outline.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let start = farthest_from(*outline.first()?)?;
    let end = farthest_from(start)?;
    let (along, half_height) = (end - start, (max_y - min_y) / 2.0);
    Some(Obstacle::oriented_box(
        start.midpoint(end).with_y(min_y + half_height),
        [libm::hypotf(along.x, along.z) / 2.0, half_height, 0.0],
        libm::atan2f(-along.z, along.x),
    ))
}
