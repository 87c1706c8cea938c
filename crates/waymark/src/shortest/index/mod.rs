//! The search index: the visibility graph of the mesh's corners, and their distances from a few landmarks.
//!
//! It is measured on the uncut tiles, with all polygons open. Obstacles, locks and filters only make paths
//! longer, so its distances stay lower bounds under any of them, and one index serves every query. Only new
//! ground and new connections can make a path shorter, and `novelty` keeps track of those.
//!
//! `build` makes one, and `slot` decides when. A point joins it by its `sightings`.

mod build;
mod components;
mod corner_search;
mod goal_bounds;
mod heading;
mod landmarks;
mod novel_links;
mod novelty;
mod pieces;
mod sightings;
mod slot;
mod survey;
mod visibility;

use alloc::collections::BTreeMap;
use alloc::sync::{Arc, Weak};

pub(super) use corner_search::CornerSearch;
pub(super) use goal_bounds::GoalBounds;
use landmarks::{COLUMNS, Landmarks, Row};
pub(super) use novel_links::{Prospect, Prospects};
pub(super) use novelty::Novelty;
use pieces::{IndexedPiece, IndexedPieces};
pub(super) use sightings::Sightings;
pub(crate) use slot::IndexSlot;
pub(super) use survey::Surveyor;
use visibility::VisibilityGraph;

use super::graph::{Graph, NONE, SIDES};
use crate::nav_mesh::{LiveConnection, World};
use crate::tile::TileGeometry;
use crate::{MeshTile, Poly, Vec3, plan};

/// Two points are far apart at so many times the side of a mean polygon.
const FAR: f32 = 24.0;

pub(super) struct SearchIndex {
    /// The mean.
    polygon_area: f32,
    /// The complete graph of the uncut mesh.
    pub graph: Arc<Graph>,
    /// The snapshot that the graph describes as it is, if none of its tiles was cut.
    snapshot: Weak<World>,
    /// By the address of their geometry.
    tiles: BTreeMap<usize, IndexedTile>,
    pieces: IndexedPieces,
    /// The pieces of wide connections that stood on cut tiles. Rounding keeps a few from being among `pieces`,
    /// and would do so again.
    cut_pieces: IndexedPieces,
    visibility: VisibilityGraph,
    pub landmarks: Landmarks,
}

struct IndexedTile {
    /// Keeps the address from being used again, but not the tile in memory.
    _geometry: Weak<TileGeometry>,
    first_polygon: u32,
}

impl SearchIndex {
    /// Whether its graph describes `world` as it is.
    pub(super) fn describes(&self, world: &Arc<World>) -> bool {
        core::ptr::eq(self.snapshot.as_ptr(), Arc::as_ptr(world))
    }

    /// Whether a search between two points is likely to cost more than joining them to the index.
    pub(super) fn is_far(&self, start: Vec3, goal: Vec3) -> bool {
        plan::distance_squared(start, goal) > FAR * FAR * self.polygon_area
    }

    /// Whether it has nothing but its graph, because the mesh is too open.
    pub(super) fn is_blank(&self) -> bool {
        self.landmarks.from.is_empty()
    }

    /// The entry of a tile itself and `false`, or that of the tile that it was cut from and `true`.
    fn find_tile(&self, tile: &MeshTile) -> Option<(&IndexedTile, bool)> {
        let own = self.tiles.get(&Arc::as_ptr(&tile.data.geometry).addr());
        own.map(|own| (own, false)).or_else(|| {
            Some((self.tiles.get(&tile.data.provenance.as_ref()?.base.as_ptr().addr())?, true))
        })
    }

    /// The polygon of its graph that `poly` is, or is a piece of.
    pub(super) fn uncut_polygon(&self, poly: Poly<'_>) -> Option<u32> {
        let (tile, index) = (poly.tile()?, poly.reference().index());
        let (entry, is_cut) = self.find_tile(tile)?;
        Some(
            entry.first_polygon + if is_cut { tile.data.base_polygon(index) } else { index } as u32,
        )
    }

    /// The row of a corner of `poly`, unless a cut has made it.
    pub(super) fn row_of_corner(&self, poly: Poly<'_>, position: [f32; 2]) -> Option<u32> {
        let polygon = &self.graph.polygons[self.uncut_polygon(poly)? as usize];
        let vertex = self.graph.portals_of(polygon).find_map(|(_, portal)| {
            SIDES
                .into_iter()
                .find(|&side| portal.ends[side] == position)
                .map(|side| portal.vertices[side])
        })?;
        Some(self.graph.vertices[vertex as usize].row).filter(|&row| row != NONE)
    }

    /// The rows of the start and the end of a piece's first lane, unless it is new or has moved. Those of its
    /// other lanes follow them.
    pub(super) fn rows_of_piece(&self, world: &World, live: &LiveConnection) -> Option<[u32; 2]> {
        let known = self.pieces.find(&IndexedPiece::of(world, live));
        known.filter(|_| !live.links.is_empty()).map(|known| known.rows)
    }

    /// In bytes.
    fn memory(&self) -> usize {
        let entries = self.tiles.len() * size_of::<(usize, IndexedTile)>();
        // The nodes of a map are about half full.
        self.graph.memory()
            + self.visibility.memory()
            + self.landmarks.memory()
            + self.pieces.memory()
            + self.cut_pieces.memory()
            + 2 * entries
    }
}
