//! Finds the triangles near a tile, in the order of the input.
//!
//! There is a grid of buckets with one tile each, one with 4 x 4 tiles each, and so on. A triangle
//! goes into the finest grid in which it spans few buckets. So memory grows with the triangles
//! and the tiles, not with their product, however large the triangles are. Triangles that follow each
//! other in the input mostly share their buckets, so a bucket lists runs of them.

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

/// Triangles that follow each other, in one bucket.
#[derive(Debug)]
struct Run {
    triangles: Range<u32>,
    /// The bucket's run before this one, or [`NO_RUN`].
    previous: u32,
}

const NO_RUN: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Buckets {
    /// The lowest x and z of the grid's tiles, from which buckets are counted.
    first: [i32; 2],
    tiers: Vec<Tier>,
    /// By bucket.
    last_runs: Vec<u32>,
    runs: Vec<Run>,
}

impl Buckets {
    pub(super) fn new(grid: &TileGrid, triangles: Triangles) -> Self {
        let (tiers, count) = tiers(grid.counts);
        let reach = grid.reach();
        let (mut last_runs, mut runs) = (alloc::vec![NO_RUN; count], Vec::<Run>::new());
        let mut add = |bucket: usize, triangle: u32| match runs.get_mut(last_runs[bucket] as usize)
        {
            Some(run) if run.triangles.end == triangle => run.triangles.end += 1,
            _ => {
                let previous = core::mem::replace(&mut last_runs[bucket], runs.len() as u32);
                runs.push(Run { triangles: triangle..triangle + 1, previous });
            }
        };
        for (triangle, [a, b, c]) in (0..).zip(triangles.iter()) {
            let tiles = reach(a.min(b).min(c).into(), a.max(b).max(c).into());
            let mut by_tier = tiers.iter().map(|tier| (tier, coarsen(&tiles, tier.shift)));
            let finest =
                by_tier.find(|(_, [xs, zs])| xs.len() * zs.len() <= MAX_BUCKETS_A_TRIANGLE);
            let Some((tier, [xs, zs])) = finest else { continue };
            for z in zs {
                xs.clone().for_each(|x| add(tier.bucket(x, z), triangle));
            }
        }
        runs.shrink_to_fit();
        Self { first: grid.first, tiers, last_runs, runs }
    }

    /// Fills `near` with the runs of triangles that may reach tile (`x`, `z`), in order.
    pub(super) fn near(&self, [x, z]: [i32; 2], near: &mut Vec<Range<u32>>) {
        let [x, z] = [x - self.first[0], z - self.first[1]];
        near.clear();
        for tier in &self.tiers {
            let mut next = self.last_runs[tier.bucket(x >> tier.shift, z >> tier.shift)];
            while let Some(run) = self.runs.get(next as usize) {
                near.push(run.triangles.clone());
                next = run.previous;
            }
        }
        near.sort_by_key(|run| run.start);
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
