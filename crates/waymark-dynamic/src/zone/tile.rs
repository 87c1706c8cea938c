//! What one zone has in one tile: triangles, and the pieces that are baked from them.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::Rebaker;
use once_cell::race::OnceBox;
use waymark::TileData;

use super::instance::Share;
use super::overlaps::PieceOutline;
use super::piece::PieceInputs;
use super::{PieceHash, ZoneGrid};
use crate::mesh::{Colliders, Place};
use crate::{Result, Vec3};

#[derive(Debug, Default)]
pub(crate) struct ZoneTile {
    /// There are none if it was loaded ready-made.
    pub(super) shares: Vec<Share>,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) hash: PieceHash,
    /// `None` if it was loaded ready-made.
    outline: Option<PieceOutline>,
    /// Its polygons without colliders, once they are baked. The versions of a zone share them.
    pub(super) baked: Arc<OnceBox<Vec<TileData>>>,
}

impl Piece {
    pub(super) fn ready_made(hash: PieceHash, tiles: Vec<TileData>) -> Self {
        Self { hash, outline: None, baked: Arc::new(OnceBox::with_value(Box::new(tiles))) }
    }
}

impl ZoneTile {
    /// A piece takes the polygons of one in `earlier` that has its hash.
    pub(super) fn new(
        grid: &ZoneGrid,
        outlines: Vec<PieceOutline>,
        shares: Vec<Share>,
        earlier: Option<&Self>,
    ) -> Self {
        let piece = |outline: PieceOutline| {
            let inputs = PieceInputs::new(grid, &outline, &shares);
            let hash = inputs.has_triangles().then(|| inputs.hash())?;
            let same = earlier.and_then(|tile| tile.pieces_with(hash).next());
            let baked = same.map_or_else(Arc::default, |old| old.baked.clone());
            Some(Piece { hash, outline: Some(outline), baked })
        };
        Self { pieces: outlines.into_iter().filter_map(piece).collect(), shares }
    }

    pub(super) fn pieces_with(&self, hash: PieceHash) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.hash == hash)
    }

    pub(super) fn take_polygons_from(&self, other: &Self) {
        for Piece { hash, baked, .. } in &self.pieces {
            if let Some(polygons) = other.pieces_with(*hash).find_map(|same| same.baked.get()) {
                baked.get_or_init(|| Box::new(polygons.clone()));
            }
        }
    }

    /// The polygons of its pieces, with these colliders among their triangles.
    pub(crate) fn polygons(
        &self,
        grid: &ZoneGrid,
        place: Place,
        colliders: &Colliders,
        rebaker: &mut Rebaker,
    ) -> Result<Vec<TileData>> {
        let mut tiles = Vec::new();
        for Piece { outline, baked, .. } in &self.pieces {
            let mut bake = |outline| {
                PieceInputs::new(grid, outline, &self.shares).bake(place, colliders, rebaker)
            };
            match outline {
                None => tiles.extend(baked.get().into_iter().flatten().cloned()),
                Some(outline) if colliders.is_empty() => {
                    tiles.extend_from_slice(baked.get_or_try_init(|| bake(outline).map(Box::new))?);
                }
                Some(outline) => tiles.extend(bake(outline)?),
            }
        }
        Ok(tiles)
    }

    /// The polygons that have been baked without colliders.
    pub(crate) fn baked(&self) -> impl Iterator<Item = &TileData> {
        self.pieces.iter().filter_map(|piece| piece.baked.get()).flatten()
    }

    /// The corners of all its triangles.
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.shares.iter().flat_map(Share::triangles).flat_map(|triangle| triangle.corners)
    }
}

/// The polygons of the colliders alone, in the parts of a tile where none of these zones has triangles.
pub(crate) fn colliders_beside<'a>(
    zones: impl Iterator<Item = &'a ZoneTile>,
    grid: &ZoneGrid,
    place: Place,
    colliders: &Colliders,
    rebaker: &mut Rebaker,
) -> Result<Vec<TileData>> {
    let outlines = zones.flat_map(|zone| &zone.pieces).filter_map(|piece| piece.outline.as_ref());
    let taken: Vec<_> = outlines.map(|outline| outline.rect).collect();
    let mut tiles = Vec::new();
    for outline in PieceOutline::between(grid.rect_of(place), &taken) {
        tiles.extend(PieceInputs::new(grid, &outline, &[]).bake(place, colliders, rebaker)?);
    }
    Ok(tiles)
}

/// Equal ones give a mesh the same base tiles.
impl PartialEq for ZoneTile {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Piece, &Piece)| match (&a.outline, &b.outline) {
            (Some(_), Some(_)) => a.hash == b.hash,
            (None, None) => a.baked.get() == b.baked.get(),
            _ => false,
        };
        self.pieces.len() == other.pieces.len()
            && self.pieces.iter().zip(&other.pieces).all(is_same)
    }
}
