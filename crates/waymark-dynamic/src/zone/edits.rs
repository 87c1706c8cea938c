//! A zone that changes one geometry at a time, and is baked one tile at a time.

use alloc::vec::Vec;

use landmark::Rebaker;

use super::{BakedPiece, Zone, ZoneSources};
use crate::shared_map::SharedMap;
use crate::{Geometry, Result};

impl Zone {
    /// The same zone without `removed` and with `added`, at the cost of the tiles that those touch. It
    /// has the pieces that [`new`](Self::new) would give it, and keeps its obstacles.
    ///
    /// Geometry is told by its value, and counted: of two equal ones, removing one leaves one. What
    /// does not reach the zone is ignored, and so is the removal of what it does not have.
    ///
    /// A [ready-made](Self::from_pieces) zone cannot bake. There, added geometry adds no ground, and
    /// blocks by its [`blockers`](Geometry::blockers) until it is removed.
    ///
    /// # Errors
    /// An added geometry is not valid, or is too large.
    pub fn edited(&self, removed: &[Geometry], added: &[Geometry]) -> Result<Self> {
        Ok(Self { ground: self.ground.edited(&self.grid, removed, added)?, ..self.clone() })
    }

    /// This zone's obstacles on the ground of `other`, which is another version of it.
    #[must_use]
    pub fn with_ground_of(&self, other: &Self) -> Self {
        Self { grid: other.grid.clone(), ground: other.ground.clone(), ..self.clone() }
    }

    /// The x and z, in order, of each tile with a piece whose hash `earlier` lacks, baked or not. If
    /// edits lead from one to the other, it costs only the tiles that those touched.
    pub fn tiles_changed_since(&self, earlier: Option<&Self>) -> Vec<[i32; 2]> {
        let none = SharedMap::default();
        let earlier = earlier.map_or(&none, |earlier| &earlier.ground.tiles);
        let changed = self.ground.tiles.differences(earlier).filter(|(_, [now, then])| {
            let mut pieces = now.iter().flat_map(|tile| &tile.pieces);
            pieces
                .any(|piece| then.is_none_or(|then| then.pieces_with(piece.hash).next().is_none()))
        });
        changed.map(|(place, _)| place).collect()
    }

    /// Bakes the pieces of one tile, if it has any that are not baked yet. Every clone and every edited
    /// version that has those pieces gets the polygons.
    ///
    /// # Errors
    /// Those of [`bake`](Self::bake).
    pub fn bake_tile(&self, tile: [i32; 2], rebaker: &mut Rebaker) -> Result<()> {
        self.ground.bake_tile(&self.grid, tile, rebaker)
    }

    /// Gives each piece that is not baked yet the polygons of one in `other` with its tile and hash.
    pub fn take_polygons_from(&self, other: &Self) {
        self.ground.take_polygons_from(&other.ground);
    }

    /// The pieces that have polygons now, by tile. It bakes nothing.
    pub fn baked_pieces(&self) -> Vec<BakedPiece> {
        let pieces = self.ground.tiles.iter().flat_map(|(tile, contents)| {
            contents.pieces.iter().filter_map(move |piece| {
                Some(BakedPiece { tile, hash: piece.hash, polygons: piece.baked.get()?.clone() })
            })
        });
        pieces.collect()
    }

    /// Whether it has [`sources`](Self::sources), without listing them.
    pub fn has_triangles(&self) -> bool {
        self.ground.has_sources()
    }

    /// What its ground is made from; `None` if it is [ready-made](Self::from_pieces).
    pub fn sources(&self) -> Option<ZoneSources> {
        self.ground.sources()
    }
}
