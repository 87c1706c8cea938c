//! A tile's ground in, its islands out, each with the rim of border cells that it runs into.
//!
//! Islands share no link, so a change to one never concerns another: a crate in the street leaves
//! the roofs alone.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::GroundLayer;
use super::pack::Packer;
use crate::lattice::turn;
use crate::quirks::Quirks;
use crate::region::{BORDER, is_region};
use crate::{BuildError, CompactHeightfield, RecastContext, build_layer_regions};

/// The smallest islands of a tile share its last layer. Detour links at most 32 layers of a tile.
const MAX_LAYERS: usize = 16;

impl GroundLayer {
    /// The layers of one tile, the largest first. `field` is eroded and marked, and has a rim of
    /// `border_size` cells. Islands under `min_region_area` cells are dropped.
    ///
    /// # Errors
    /// There is no border, or there are more regions than ids.
    pub fn split(
        ctx: &RecastContext,
        field: &mut CompactHeightfield,
        border_size: i32,
        min_region_area: i32,
    ) -> Result<Vec<Self>, BuildError> {
        if border_size < 1 {
            return Err(BuildError::MissingBorder);
        }
        if field.width().min(field.height()) <= 2 * border_size as usize {
            return Ok(Vec::new());
        }
        // Recast's partition joins different areas.
        field.frame.quirks = Quirks::None;
        build_layer_regions(ctx, field, border_size, min_region_area)?;
        let mut layers = islands(field);
        layers.sort_by_key(|spans| Reverse(spans.len()));
        if layers.len() > MAX_LAYERS {
            let smallest = layers.split_off(MAX_LAYERS - 1).concat();
            layers.push(smallest);
        }
        let mut packer = Packer::new(field);
        Ok(layers.into_iter().map(|spans| packer.pack(&with_rim(field, spans))).collect())
    }
}

/// The spans of each island inside the border.
fn islands(field: &CompactHeightfield) -> Vec<Vec<u32>> {
    let mut unseen: Vec<bool> = field.spans.regions.iter().map(|&label| is_region(label)).collect();
    let mut islands = Vec::new();
    for first in 0..unseen.len() {
        if !core::mem::take(&mut unseen[first]) {
            continue;
        }
        let (mut spans, mut next) = (vec![first as u32], 0);
        while let Some(&span) = spans.get(next) {
            let sides = field.spans.links[span as usize].into_iter();
            spans.extend(sides.filter(|&side| core::mem::take(&mut unseen[side as usize])));
            next += 1;
        }
        islands.push(spans);
    }
    islands
}

/// Adds the border's spans that share a corner with `spans`, and sorts them all. They decide where
/// portals lie and how high their ends are.
fn with_rim(field: &CompactHeightfield, mut spans: Vec<u32>) -> Vec<u32> {
    let (links, regions) = (&field.spans.links, &field.spans.regions);
    let in_border = |&span: &u32| regions[span as usize] & BORDER != 0;
    for at in 0..spans.len() {
        for (dir, side) in links[spans[at] as usize].into_iter().enumerate() {
            if in_border(&side) {
                let along = links[side as usize];
                spans.extend(
                    [side, along[turn(dir)], along[turn(dir) ^ 2]].into_iter().filter(in_border),
                );
            }
        }
    }
    spans.sort_unstable();
    spans.dedup();
    spans
}
