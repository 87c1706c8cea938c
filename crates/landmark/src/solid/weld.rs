//! Triangles in, their connected pieces out, and whether each is closed.
//!
//! Vertices at one position are one, and a union-find joins those of each triangle. A piece is closed if
//! every edge is walked as often in one direction as in the other. That needs no table of edges: give
//! each position a pseudo-random point in a plane, and the signed areas of a closed piece's triangles
//! there add up to zero. Those of an open piece do so once in billions.

use alloc::vec;
use alloc::vec::Vec;

use crate::input::{Triangles, hash_position};

/// The piece of a vertex that no triangle uses, and an empty slot of the table.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Welded {
    pub(super) piece_of_vertex: Vec<u32>,
    /// For each piece.
    pub(super) is_closed: Vec<bool>,
}

pub(super) fn weld(triangles: Triangles) -> Welded {
    let points = triangles.points();
    let hashes: Vec<u64> = points.iter().map(|&point| hash_position(point.into())).collect();
    let mut parents = first_at_each_position(points, &hashes);
    let (mut areas, mut is_used) = (vec![0_u32; points.len()], vec![false; points.len()]);
    for corners in triangles.indices {
        let mut root_of = |corner: usize| root(&mut parents, corners[corner]);
        let [a, b, c] = [root_of(0), root_of(1), root_of(2)];
        let lowest = a.min(b).min(c);
        (parents[a], parents[b], parents[c]) = (lowest as u32, lowest as u32, lowest as u32);
        let area = signed_area(corners.map(|corner| hashes[corner as usize]));
        (areas[lowest], is_used[lowest]) = (areas[lowest].wrapping_add(area), true);
    }
    // A parent comes before its children, so it has its piece by the time that they ask.
    let mut totals = Vec::<u32>::new();
    for vertex in 0..parents.len() {
        let parent = parents[vertex] as usize;
        parents[vertex] = if parent != vertex {
            parents[parent]
        } else if is_used[vertex] {
            totals.push(0);
            totals.len() as u32 - 1
        } else {
            NONE
        };
        if let Some(total) = totals.get_mut(parents[vertex] as usize) {
            *total = total.wrapping_add(areas[vertex]);
        }
    }
    Welded { piece_of_vertex: parents, is_closed: totals.iter().map(|&total| total == 0).collect() }
}

/// For each vertex, the first that has its position.
fn first_at_each_position(points: &[[f32; 3]], hashes: &[u64]) -> Vec<u32> {
    let mask = (points.len() + points.len() / 2 + 1).next_power_of_two() - 1;
    let mut table = vec![NONE; mask + 1];
    let first = |(vertex, &hash): (usize, &u64)| {
        let mut slot = hash as usize & mask;
        while let Some(&other) = hashes.get(table[slot] as usize) {
            if other == hash && points[table[slot] as usize] == points[vertex] {
                return table[slot];
            }
            slot = (slot + 1) & mask;
        }
        table[slot] = vertex as u32;
        vertex as u32
    };
    hashes.iter().enumerate().map(first).collect()
}

#[inline]
fn root(parents: &mut [u32], vertex: u32) -> usize {
    // Nearly every root is at most two steps away, and taking those blindly spares a branch.
    let mut at = parents[parents[vertex as usize] as usize] as usize;
    while parents[at] as usize != at {
        parents[at] = parents[parents[at] as usize];
        at = parents[at] as usize;
    }
    parents[vertex as usize] = at as u32;
    at
}

/// Twice that of the triangle whose corners have the halves of these hashes for coordinates, modulo 2³².
#[inline]
fn signed_area(hashes: [u64; 3]) -> u32 {
    let [a, b, c] = hashes.map(|hash| [(hash >> 32) as u32, hash as u32]);
    let [b, c] = [b, c].map(|corner| [0, 1].map(|axis| corner[axis].wrapping_sub(a[axis])));
    b[0].wrapping_mul(c[1]).wrapping_sub(c[0].wrapping_mul(b[1]))
}
