//! The polygons of one piece in, the tiles of them that belong to its zone out.
//!
//! A piece where zones are stacked is baked through the heights of them all. Each connected patch of its
//! ground then goes to the zones that it reaches into.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use landmark::BakedTile;
use waymark::{Islands, NavMesh, Poly, QueryFilter, TileData};

use super::grid::{Floors, Rect, ZoneGrid};
use super::hash::Words;
use super::overlaps::{PieceOutline, Storey};
use crate::Result;

pub(super) fn divide_among_storeys(
    grid: &ZoneGrid,
    PieceOutline { rect, own, storeys }: &PieceOutline,
    baked: &BakedTile,
) -> Result<Vec<TileData>> {
    let whole = TileData::try_from(baked)?;
    if storeys.iter().all(|storey| storey.floors == own.floors) {
        return Ok(vec![whole.with_layer(piece_id(*rect, storeys.iter()))]);
    }
    let mesh = NavMesh::from_tile(whole.clone())?;
    let islands = Islands::new(&mesh, &QueryFilter::default())?;
    let mut patches = BTreeMap::<_, Vec<(usize, Poly)>>::new();
    for (index, poly) in mesh.polys().enumerate() {
        patches.entry(islands.island(poly.reference())?).or_default().push((index, poly));
    }
    let mut by_owners = BTreeMap::<Vec<&Storey>, Vec<bool>>::new();
    for patch in patches.values() {
        let [low, high] = floors_of(patch.iter().map(|(_, poly)| poly), grid, baked);
        let is_owner = |storey: &&Storey| low <= storey.floors[1] && storey.floors[0] <= high;
        let owners = storeys.iter().filter(is_owner).collect();
        let kept = by_owners.entry(owners).or_insert_with(|| vec![false; whole.poly_count()]);
        patch.iter().for_each(|&(index, _)| kept[index] = true);
    }
    let own_tiles = by_owners.iter().filter(|(owners, _)| owners.contains(&own));
    own_tiles
        .map(|(owners, kept)| {
            Ok(whole.subset(kept)?.with_layer(piece_id(*rect, owners.iter().copied())))
        })
        .collect()
}

fn floors_of<'a>(
    patch: impl Iterator<Item = &'a Poly<'a>>,
    grid: &ZoneGrid,
    of: &BakedTile,
) -> Floors {
    let config = grid.config();
    // A voxel mesh lies on whole cell heights already, give or take rounding.
    let lift = if of.voxel_meshes().is_some() { config.ch / 2.0 } else { 0.0 };
    let points = patch.flat_map(Poly::detail_triangles).flatten();
    let floors = points.map(|point| config.floor_at(point.y - lift));
    floors.fold([i32::MAX, i32::MIN], |[low, high], floor| [low.min(floor), high.max(floor)])
}

/// A tile's layer. It tells apart the pieces of a cell, is the same in each zone that has this one, and
/// stays when others come and go. Layer 0 is that of the mesh's own voxels.
fn piece_id<'a>(rect: Rect, owners: impl Iterator<Item = &'a Storey>) -> i32 {
    let [a, b, c, d, ..] = Words::digest([&Words::of_place(rect, owners)]);
    (i32::from_le_bytes([a, b, c, d]) & i32::MAX).max(1)
}
