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
mod novelty;
mod sightings;
mod slot;
mod survey;
mod visibility;

use alloc::collections::BTreeMap;
use alloc::sync::{Arc, Weak};

pub(super) use corner_search::CornerSearch;
pub(super) use goal_bounds::GoalBounds;
use landmarks::{COLUMNS, Landmarks, Row};
pub(super) use novelty::Novelty;
pub(super) use sightings::Sightings;
pub(crate) use slot::IndexSlot;
pub(super) use survey::Surveyor;
use visibility::VisibilityGraph;

use super::graph::{Graph, LANE_DENSITY, NONE, SIDES};
use crate::nav_mesh::{LiveConnection, World};
use crate::tile::TileGeometry;
use crate::{MeshTile, Poly, PolyRef, Vec3, plan};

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
    connections: BTreeMap<PolyRef, IndexedConnection>,
    visibility: VisibilityGraph,
    pub landmarks: Landmarks,
}

struct IndexedTile {
    /// Keeps the address from being used again, but not the tile in memory.
    _geometry: Weak<TileGeometry>,
    first_polygon: u32,
}

/// A piece of one.
struct IndexedConnection {
    lanes: OuterLanes,
    cost: f32,
    is_two_way: bool,
    rows: [u32; 2],
}

/// The ends of the first and the last lane that stand for a piece, and the number of them all.
#[derive(Clone, Copy)]
struct OuterLanes {
    ends: [Vec3; 4],
    count: usize,
}

impl OuterLanes {
    fn of(world: &World, live: &LiveConnection) -> Self {
        let [[a, b], [c, d]] = [0.0, 1.0].map(|share| live.lane_on_ground(world, share));
        Self { ends: [a, b, c, d], count: live.sample_lanes(world, LANE_DENSITY).count() }
    }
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
        let known = self.connections.get(&live.reference).filter(|_| !live.links.is_empty())?;
        let (now, then) = (OuterLanes::of(world, live), known.lanes);
        let is_in_place =
            |(now, then): (&Vec3, &Vec3)| now.distance(*then) <= 4.0 * plan::slack(*now);
        let is_no_better = live.connection.cost >= known.cost
            && (known.is_two_way || !live.connection.bidirectional);
        let has_stayed =
            now.count == then.count && now.ends.iter().zip(&then.ends).all(is_in_place);
        (has_stayed && is_no_better).then_some(known.rows)
    }

    /// In bytes.
    fn memory(&self) -> usize {
        let entries = self.tiles.len() * size_of::<(usize, IndexedTile)>()
            + self.connections.len() * size_of::<(PolyRef, IndexedConnection)>();
        // The nodes of a map are about half full.
        self.graph.memory() + self.visibility.memory() + self.landmarks.memory() + 2 * entries
    }
}
