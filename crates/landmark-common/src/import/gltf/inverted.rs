//! Turns the solids that mirroring left inside out.
//!
//! A modelling tool that mirrors a solid often reverses its faces, and a double-sided material hides
//! that from the artist. A sheet has no inside to go by, but a closed mesh has: its volume is
//! negative. So is that of a sealed room, which must stay as it is. Nothing is therefore turned
//! unless a mirrored node shows the fault, and never a mesh that holds another or stands alone.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::TriMesh;
use crate::geometry::bounds;

/// One instance of a mesh in the level.
pub(super) struct Part {
    /// Its place in the level's indices.
    pub(super) indices: Range<usize>,
    pub(super) mirrored: bool,
    /// Double-sided, and [inside out](is_inside_out).
    pub(super) inverted: bool,
}

/// Whether the mesh is closed, with its faces to the inside.
pub(super) fn is_inside_out(mesh: &TriMesh) -> bool {
    let volume = |[a, b, c]: [Vec3; 3]| a.as_dvec3().dot(b.as_dvec3().cross(c.as_dvec3()));
    mesh.triangles().map(volume).sum::<f64>() < 0.0 && is_closed(mesh)
}

/// Each edge is run as often one way as the other. Positions are compared, not indices, because
/// exporters split a vertex wherever its normal changes.
fn is_closed(mesh: &TriMesh) -> bool {
    // Adding zero turns negative zeros into plain ones.
    let key = |corner: Vec3| (corner + 0.0).to_array().map(f32::to_bits);
    let corners = mesh.triangles().map(|corners| corners.map(key));
    let mut edges: Vec<_> = corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let mut reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
    edges.sort_unstable();
    reversed.sort_unstable();
    edges == reversed
}

pub(super) fn turn_solids(level: &mut TriMesh, parts: &[Part]) {
    if parts.len() < 2 || !parts.iter().any(|part| part.mirrored && part.inverted) {
        return;
    }
    let points = level.vertices.as_chunks::<3>().0;
    let box_of = |part: &Part| {
        let corners = level.indices[part.indices.clone()].iter();
        bounds(corners.filter_map(|&index| points.get(index as usize))).unwrap_or_default()
    };
    let boxes: Vec<_> = parts.iter().map(box_of).collect();
    let mut by_x = boxes.clone();
    by_x.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    for (part, &extent) in parts.iter().zip(&boxes) {
        if part.inverted && !holds_any(extent, &by_x) {
            for [_, b, c] in level.indices[part.indices.clone()].as_chunks_mut().0 {
                core::mem::swap(b, c);
            }
        }
    }
}

/// Whether a box has one of `by_x` inside it. What stands in a room may reach into its floor.
fn holds_any((min, max): (Vec3, Vec3), by_x: &[(Vec3, Vec3)]) -> bool {
    let after = &by_x[by_x.partition_point(|(low, _)| low.x <= min.x)..];
    let mut beside = after.iter().take_while(|(low, _)| low.x < max.x);
    beside.any(|(low, high)| low.z > min.z && high.y > min.y && high.cmplt(max).all())
}
