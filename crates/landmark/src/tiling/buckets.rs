//! Finds the triangles near a tile, in the order of the input.
//!
//! There is a grid of buckets with one tile each, one with 4 x 4 tiles each, and so on. A triangle
//! goes into the finest grid in which it spans few buckets. So memory grows with the triangles
//! and the tiles, not with their product, however large the triangles are.

use alloc::vec::Vec;
use core::ops::Range;

use super::TileGrid;
use crate::input::Triangles;

const MAX_BUCKETS_A_TRIANGLE: usize = 16;

/// One grid: buckets of `1 << shift` tiles a side, numbered from `first`.
#[derive(Debug)]
struct Tier {
    shift: u32,
    across: usize,
    first: usize,
}

impl Tier {
    fn bucket(&self, x: i32, z: i32) -> usize {
        self.first + x as usize + z as usize * self.across
    }
}

#[derive(Debug)]
pub(super) struct Buckets {
    /// The lowest x and z of the grid's tiles, from which buckets are counted.
    first: [i32; 2],
    tiers: Vec<Tier>,
    /// Where each bucket's triangles end.
    ends: Vec<usize>,
    triangles: Vec<u32>,
}

impl Buckets {
    pub(super) fn new(grid: &TileGrid, triangles: Triangles) -> Self {
        let (tiers, count) = tiers(grid.counts);
        let reach = grid.reach();
        let mut entries: Vec<(u32, u32)> = Vec::with_capacity(triangles.len() * 2);
        for (triangle, [a, b, c]) in (0..).zip(triangles.iter()) {
            let tiles = reach(a.min(b).min(c).into(), a.max(b).max(c).into());
            let fitting = tiers.iter().map(|tier| (tier, coarsen(&tiles, tier.shift)));
            if let Some((tier, [xs, zs])) =
                { fitting }.find(|(_, [xs, zs])| xs.len() * zs.len() <= MAX_BUCKETS_A_TRIANGLE)
            {
                zs.for_each(|z| {
                    xs.clone().for_each(|x| entries.push((tier.bucket(x, z) as u32, triangle)));
                });
            }
        }
        let mut ends = alloc::vec![0; count];
        entries.iter().for_each(|&(bucket, _)| ends[bucket as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + core::mem::replace(end, start));
        let mut sorted = alloc::vec![0; entries.len()];
        for (bucket, triangle) in entries {
            sorted[ends[bucket as usize]] = triangle;
            ends[bucket as usize] += 1;
        }
        Self { first: grid.first, tiers, ends, triangles: sorted }
    }

    /// Fills `near` with the triangles that may reach tile (`x`, `z`), in order.
    pub(super) fn near(&self, [x, z]: [i32; 2], near: &mut Vec<u32>) {
        let [x, z] = [x - self.first[0], z - self.first[1]];
        near.clear();
        for tier in &self.tiers {
            let bucket = tier.bucket(x >> tier.shift, z >> tier.shift);
            let start = bucket.checked_sub(1).map_or(0, |before| self.ends[before]);
            near.extend_from_slice(&self.triangles[start..self.ends[bucket]]);
        }
        near.sort();
    }
}

/// The grids down to one of a single bucket, and the number of buckets in all.
fn tiers(tiles: [i32; 2]) -> (Vec<Tier>, usize) {
    let (mut tiers, mut first) = (Vec::new(), 0);
    for shift in (0..).step_by(2) {
        let [across, down] = tiles.map(|count| ((count - 1) >> shift) as usize + 1);
        tiers.push(Tier { shift, across, first });
        first += across * down;
        if across * down == 1 {
            break;
        }
    }
    (tiers, first)
}

fn coarsen(tiles: &[Range<i32>; 2], shift: u32) -> [Range<i32>; 2] {
    tiles.each_ref().map(|range| range.start >> shift..((range.end - 1) >> shift) + 1)
}
