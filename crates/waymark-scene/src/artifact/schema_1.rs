//! The payload of an artifact of schema 1 in, that of today's schema out.
//!
//! Schema 1 had obstacles and areas baked into its tiles, and a table of costs for each piece. The tiles
//! stay as they are, with one table for them all.

use serde::Deserialize;
use waymark::TileData;
use waymark_dynamic::PieceHash;

use super::bytes::{Payload, PieceRecord, malformed, tiles_of};
use super::{Head, Markup};
use crate::Result;
use crate::scene::check::MAX_COSTS;

#[derive(Deserialize)]
struct PieceOfSchema1 {
    hash: PieceHash,
    /// Area id `n` in its tiles costs entry `n - 1`.
    costs: Vec<f32>,
    tiles: u32,
}

pub(super) fn read(bytes: &[u8]) -> Result<(Payload, Vec<TileData>)> {
    let ((head, old_pieces), mesh): ((Head, Vec<PieceOfSchema1>), _) =
        postcard::take_from_bytes(bytes).map_err(malformed)?;
    let mut old_tiles = tiles_of(mesh, old_pieces.iter().map(|piece| piece.tiles))?.into_iter();
    let (mut ground_costs, mut pieces, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
    for PieceOfSchema1 { hash, costs, tiles: count } in old_pieces {
        let ids = costs.iter().map(|&cost| id_of(cost, &mut ground_costs));
        let ids = [Ok(0)].into_iter().chain(ids).collect::<Result<Vec<u8>>>()?;
        for tile in old_tiles.by_ref().take(count as usize) {
            let (place, layer) = ([tile.header().x, tile.header().z], tile.header().layer);
            let tile =
                tile.map_areas(|area| ids.get(usize::from(area)).copied().unwrap_or(u8::MAX));
            let tile = tile.map_err(|_| malformed("a polygon has an area without a cost"))?;
            tiles.push(tile.with_layer(layer_in_bounds(layer, &head.name)));
            pieces.push(PieceRecord { place, hash, tiles: 1 });
        }
    }
    let markup = Markup { ground_costs, ..Markup::default() };
    Ok((Payload { head, markup, pieces }, tiles))
}

fn id_of(cost: f32, known: &mut Vec<f32>) -> Result<u8> {
    let index = known.iter().position(|other| other.to_bits() == cost.to_bits());
    let index = index.unwrap_or_else(|| {
        known.push(cost);
        known.len() - 1
    });
    if index < MAX_COSTS { Ok(index as u8 + 1) } else { Err(malformed("it has too many costs")) }
}

/// Schema 1 gave the bounds of different scenes the same layers, so that one could hide another. These
/// differ, and are negative: a mesh then tells by their ground which tiles two bounds really share.
fn layer_in_bounds(layer: i32, bounds: &str) -> i32 {
    let hash =
        blake3::Hasher::new().update(&layer.to_le_bytes()).update(bounds.as_bytes()).finalize();
    let [a, b, c, d, ..] = *hash.as_bytes();
    i32::from_le_bytes([a, b, c, d]) | i32::MIN
}
