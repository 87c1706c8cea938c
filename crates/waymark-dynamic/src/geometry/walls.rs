//! Steep triangles in, panels out: the parts of each wall that have one bottom and one top.
//!
//! A wall is the triangles that are joined by edges and lie in one plane. It is cut into upright strips
//! at its corners, and strips side by side that span the same heights are merged. So the result
//! does not depend on how the wall was triangulated, and no panel reaches into a doorway.
//!
//! ```text
//!   +------+---+------+
//!   |      | 2 |      |
//!   |  1   +---+  3   |
//!   +------+   +------+
//! ```

use alloc::vec;
use alloc::vec::Vec;

use glam::DVec3;
use landmark_common::geometry::triangle_area;

use super::blockers::normal_of;
use crate::Vec3;

/// Only the largest so many are looked at. With [`MAX_STRIPS`], that bounds the work for any mesh.
const MAX_TRIANGLES: usize = 1 << 14;
const MAX_STRIPS: usize = 512;

/// The cosine of the widest angle between faces of one wall, which is half a degree.
const COPLANAR: f64 = 0.99996;

/// Few faces share an edge in any real mesh.
const MAX_FACES_ON_EDGE: usize = 8;

pub(super) struct Panel {
    /// It is their convex hull.
    pub(super) points: Vec<Vec3>,
    /// Its width times its height.
    pub(super) area: f32,
    bottom: f32,
    top: f32,
}

/// Heights that differ by less than a quarter of `cell_height` count as the same.
pub(super) fn panels_of(mut triangles: Vec<[Vec3; 3]>, cell_height: f32) -> Vec<Panel> {
    if triangles.len() > MAX_TRIANGLES {
        let mut areas: Vec<_> = triangles.iter().copied().map(triangle_area).collect();
        let least = *areas.select_nth_unstable_by(MAX_TRIANGLES, |a, b| b.total_cmp(a)).1;
        let larger = areas[..MAX_TRIANGLES].iter().filter(|&&area| area > least).count();
        let mut ties = 0..MAX_TRIANGLES - larger;
        triangles.retain(|&triangle| {
            let area = triangle_area(triangle);
            area > least || (area == least && ties.next().is_some())
        });
    }
    walls(&triangles).iter().flat_map(|wall| panels_of_wall(wall, cell_height / 4.0)).collect()
}

/// A flood fill across shared edges. Faces are compared with the first, so a curve is not one wall.
fn walls(triangles: &[[Vec3; 3]]) -> Vec<Vec<[Vec3; 3]>> {
    let edges_of = |face: usize| {
        let [a, b, c] = triangles[face].map(|corner| corner.to_array().map(f32::to_bits));
        [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
    };
    let faces = 0..triangles.len();
    let mut edges: Vec<_> =
        faces.clone().flat_map(|face| edges_of(face).map(|edge| (edge, face))).collect();
    edges.sort_unstable();
    let normals: Vec<_> = triangles.iter().map(|&one| normal_of(one).unwrap_or_default()).collect();

    let (mut walls, mut is_taken) = (Vec::new(), vec![false; triangles.len()]);
    for first in faces {
        let (mut wall, mut open) = (Vec::new(), vec![first]);
        while let Some(face) = open.pop() {
            if is_taken[face] || normals[face].dot(normals[first]).abs() < COPLANAR {
                continue;
            }
            is_taken[face] = true;
            wall.push(triangles[face]);
            for edge in edges_of(face) {
                let from_edge = &edges[edges.partition_point(|(other, _)| *other < edge)..];
                let sharing = from_edge.iter().take_while(|(other, _)| *other == edge);
                open.extend(sharing.take(MAX_FACES_ON_EDGE).map(|&(_, other)| other));
            }
        }
        walls.extend((!wall.is_empty()).then_some(wall));
    }
    walls
}

fn panels_of_wall(wall: &[[Vec3; 3]], tolerance: f32) -> Vec<Panel> {
    let normal = normal_of(wall[0]).unwrap_or_default();
    let (origin, direction) =
        (wall[0][0].as_dvec3(), DVec3::Y.cross(normal).normalize_or(DVec3::X));
    let along = |point: Vec3| (point.as_dvec3() - origin).dot(direction);
    let sides = sides_of_strips(wall.as_flattened().iter().copied().map(along), tolerance.into());

    let mut strips: Vec<Vec<Panel>> = sides.windows(2).map(|_| Vec::new()).collect();
    for &triangle in wall {
        let [a, b, c] = triangle.map(along);
        // A corner may be this far from the side that stands for it.
        let slack = f64::from(tolerance);
        let first =
            sides.partition_point(|&side| side <= a.min(b).min(c) + slack).saturating_sub(1);
        let end = sides.partition_point(|&side| side < a.max(b).max(c) - slack);
        for strip in first..end.min(strips.len()) {
            let span = [sides[strip], sides[strip + 1]];
            strips[strip].extend(Panel::clipped(triangle, [a, b, c], span));
        }
    }

    let (mut finished, mut growing) = (Vec::new(), Vec::<Panel>::new());
    for (pieces, span) in strips.into_iter().zip(sides.windows(2)) {
        let mut panels = stacked(pieces, tolerance);
        for panel in &mut panels {
            panel.area = (span[1] - span[0]) as f32 * (panel.top - panel.bottom);
            let is_level_with = |other: &Panel| {
                (other.bottom - panel.bottom).abs().max((other.top - panel.top).abs()) <= tolerance
            };
            if let Some(before) = growing.iter().position(is_level_with) {
                let mut before = growing.remove(before);
                before.points.append(&mut panel.points);
                *panel = Panel { area: before.area + panel.area, ..before };
            }
        }
        finished.append(&mut growing);
        growing = panels;
    }
    finished.append(&mut growing);
    finished
}

/// The places along a wall at which it is cut, in order.
fn sides_of_strips(corners: impl Iterator<Item = f64>, tolerance: f64) -> Vec<f64> {
    let mut sides: Vec<_> = corners.collect();
    sides.sort_unstable_by(f64::total_cmp);
    sides.dedup_by(|next, kept| *next - *kept <= tolerance);
    let (stride, last) = (sides.len().div_ceil(MAX_STRIPS), sides.len() - 1);
    (0..last).step_by(stride).chain([last]).map(|at| sides[at]).collect()
}

/// Merges the pieces of one strip that touch.
fn stacked(mut pieces: Vec<Panel>, tolerance: f32) -> Vec<Panel> {
    pieces.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    pieces.dedup_by(|upper, lower| {
        let touches = upper.bottom <= lower.top + tolerance;
        if touches {
            lower.top = lower.top.max(upper.top);
            lower.points.append(&mut upper.points);
        }
        touches
    });
    pieces
}

impl Panel {
    /// The part of a triangle, whose corners are at `places` along its wall, from `start` to `end`.
    fn clipped(triangle: [Vec3; 3], places: [f64; 3], [start, end]: [f64; 2]) -> Option<Self> {
        let mut points = Vec::new();
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            points.extend((start..=end).contains(&places[from]).then_some(triangle[from]));
            for side in [start, end] {
                let share = (side - places[from]) / (places[to] - places[from]);
                if 0.0 < share && share < 1.0 {
                    let [from, to] = [from, to].map(|corner| triangle[corner].as_dvec3());
                    points.push((from + (to - from) * share).as_vec3());
                }
            }
        }
        let heights = points.iter().map(|point| point.y);
        let (bottom, top) = (heights.clone().reduce(f32::min)?, heights.reduce(f32::max)?);
        Some(Self { points, area: 0.0, bottom, top })
    }
}
