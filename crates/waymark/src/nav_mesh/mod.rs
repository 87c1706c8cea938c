//! The mesh: tiles and off-mesh connections in shared tables, joined by links.
//!
//! This file looks things up. `edit` changes them, with `connect` for the links between polygons
//! and `connections` for those through the air.

mod bake;
mod breakables;
mod cell_map;
mod connect;
mod connection_index;
mod connections;
mod costs;
mod draft;
mod edge_footing;
mod edit;
mod exits;
mod gates;
mod handles;
mod labels;
mod link;
mod maximum;
mod mesh_tile;
mod params;
mod pieces;
mod poly;
mod prefetching;
mod prune;
mod raycast_cache;
mod rebake;
mod relinking;
mod slots;
mod spatial;
mod speeds;
mod state;
mod stretches;
mod summary;
mod table;
mod tile_connections;
mod tiles;

use alloc::sync::Arc;
use core::cmp::Reverse;
use core::fmt;

pub(crate) use cell_map::CellMap;
use connection_index::ConnectionIndex;
pub(crate) use connections::LiveConnection;
pub(crate) use exits::Exits;
pub use gates::Gate;
use gates::Gates;
pub use handles::MeshHandles;
pub(crate) use labels::Labels;
pub use link::Link;
use maximum::Maximum;
pub use mesh_tile::MeshTile;
use params::Grid;
pub use params::NavMeshParams;
pub use poly::Poly;
pub(crate) use raycast_cache::{Behind, BorderLink, RayLanes, RaycastCache};
use slots::Slots;
#[cfg(feature = "serialization")]
pub(crate) use slots::Vacancy;
pub use summary::MeshSummary;
pub(crate) use table::SharedTable;
#[cfg(feature = "serialization")]
pub(crate) use tile_connections::{Origin, TilePlace};

use crate::poly_ref::{MAX_POLYS, MAX_TILES};
use crate::shortest::IndexSlot;
use crate::tile::Tolerance;
use crate::{
    DetourError, IntoVec3, MAX_AREAS, OffMeshConnection, PolyFlags, PolyRef, Result, TileRef,
};

/// A navigation mesh: convex polygons in tiles, and off-mesh connections between them.
///
/// It is a copy-on-write value. A clone costs a reference count and never changes, and an edit
/// copies only the tiles that it touches. To query on some threads while another streams tiles,
/// hand out clones.
#[derive(Clone)]
#[doc(alias = "dtNavMesh")]
pub struct NavMesh(pub(crate) Arc<World>);

#[derive(Clone)]
pub(crate) struct World {
    pub params: NavMeshParams,
    pub grid: Grid,
    pub tiles: Slots<MeshTile>,
    /// By tile slot. They are beside the tiles, not in them, to spare a ray one pointer.
    pub raycast_caches: SharedTable<Option<RaycastCache>>,
    /// The layer and slot of each tile. Detour meets a cell's highest layer first.
    pub columns: CellMap<(Reverse<i32>, u32)>,
    pub connections: Slots<LiveConnection>,
    pub connection_index: ConnectionIndex,
    /// Of the connections' cost factors, the lowest.
    pub cheapest_connection: Maximum<Reverse<f32>>,
    /// Of the tiles' reaches for snapping, the widest.
    pub snap_reach: Maximum<Tolerance>,
    /// The number of tiles that have a wall of no thickness.
    pub thin_walled_tiles: u32,
    /// The number of connections that have a piece with both ends on one polygon.
    pub inner_connections: u32,
    /// Every node number is below this.
    pub node_count: u32,
    /// The polygons and connections that have each area id.
    pub area_counts: [u32; MAX_AREAS],
    /// A bit for each area id that is in use.
    pub areas_in_use: u64,
    pub area_costs: [f32; MAX_AREAS],
    pub area_speeds: [f32; MAX_AREAS],
    /// The flags that its bake gave each area id; `None` if it came from elsewhere.
    pub area_flags: Option<Arc<[PolyFlags; MAX_AREAS]>>,
    pub labels: Arc<Labels>,
    pub gates: Gates,
    /// Shared with the snapshots before and after this one.
    pub index: Arc<IndexSlot>,
}

/// A mesh without tiles, on the default grid.
impl Default for NavMesh {
    fn default() -> Self {
        Self::empty(NavMeshParams::default())
    }
}

impl NavMesh {
    /// A mesh without tiles.
    pub fn new(params: NavMeshParams) -> Result<Self> {
        params.validate().map(|()| Self::empty(params))
    }

    fn empty(params: NavMeshParams) -> Self {
        Self(Arc::new(World {
            params,
            grid: Grid::new(&params),
            tiles: Slots::new("tiles", MAX_TILES),
            raycast_caches: SharedTable::default(),
            columns: CellMap::new(),
            connections: Slots::new("off-mesh connections", MAX_POLYS as u32),
            connection_index: ConnectionIndex::new(),
            cheapest_connection: Maximum::default(),
            snap_reach: Maximum::default(),
            thin_walled_tiles: 0,
            inner_connections: 0,
            node_count: 0,
            area_counts: [0; MAX_AREAS],
            areas_in_use: 0,
            area_costs: [1.0; MAX_AREAS],
            area_speeds: [1.0; MAX_AREAS],
            area_flags: None,
            labels: Arc::default(),
            gates: Gates::default(),
            index: Arc::default(),
        }))
    }

    /// The grid.
    pub fn params(&self) -> &NavMeshParams {
        &self.0.params
    }

    /// The number of tiles.
    pub fn tile_count(&self) -> usize {
        self.0.tiles.len()
    }

    /// The number of ground polygons.
    pub fn poly_count(&self) -> usize {
        self.0.area_counts.iter().sum::<u32>() as usize - self.0.connections.len()
    }

    /// The tiles, in the order of their slots.
    pub fn tiles(&self) -> impl Iterator<Item = &MeshTile> + Clone {
        self.0.tiles.iter()
    }

    /// The ground polygons, tile by tile.
    pub fn polys(&self) -> impl Iterator<Item = Poly<'_>> + Clone {
        self.tiles().flat_map(MeshTile::polys)
    }

    /// The tile with this handle.
    #[doc(alias = "getTileByRef")]
    pub fn tile(&self, tile: TileRef) -> Result<&MeshTile> {
        self.0.tile(tile).ok_or_else(|| stale("tile", tile))
    }

    /// The tile at this place in the grid.
    #[doc(alias = "getTileAt", alias = "getTileRefAt")]
    pub fn tile_at(&self, x: i32, z: i32, layer: i32) -> Option<&MeshTile> {
        self.tiles_at(x, z).find(|tile| tile.header().layer == layer)
    }

    /// The tiles in one cell of the grid, from the lowest layer up.
    #[doc(alias = "getTilesAt")]
    pub fn tiles_at(&self, x: i32, z: i32) -> impl Iterator<Item = &MeshTile> {
        self.0.column([x, z]).rev()
    }

    /// The x and z of the grid cell that holds a position.
    #[doc(alias = "calcTileLoc")]
    pub fn tile_coordinates(&self, position: impl IntoVec3) -> Result<(i32, i32)> {
        Ok(self.0.grid.cell(crate::check::position("position", position.into_vec3())?).into())
    }

    /// The polygon or off-mesh connection with this handle.
    #[inline]
    #[doc(alias = "getTileAndPolyByRef")]
    pub fn poly(&self, poly: PolyRef) -> Result<Poly<'_>> {
        self.0.argument("poly", poly)
    }

    /// Whether the handle names something that is in the mesh now.
    #[inline]
    #[doc(alias = "isValidPolyRef")]
    pub fn is_valid_poly_ref(&self, poly: PolyRef) -> bool {
        self.0.poly(poly).is_some()
    }

    /// Whether one is a clone of the other and neither has been edited since.
    pub fn is_same_snapshot(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The tiles of `earlier` that this mesh no longer has under the same handle. Its cost follows
    /// the number of edits between the two, not their size.
    pub fn tiles_gone_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a MeshTile> {
        self.0.tiles.differences(&earlier.0.tiles).filter_map(|[now, then]| {
            then.filter(|then| {
                !now.is_some_and(|now| {
                    now.reference == then.reference && now.has_same_geometry(then)
                })
            })
        })
    }

    /// The off-mesh connections that were added, removed or changed since `earlier`, at the same cost.
    /// One counts as changed if it was locked or unlocked, or needs another key.
    pub fn off_mesh_connections_changed_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = &'a OffMeshConnection> {
        let pairs = self.0.connections.differences(&earlier.0.connections);
        let is_same = |(now, then): (&LiveConnection, &LiveConnection)| {
            now.connection == then.connection
                && self.0.has_same_state(Poly::off_mesh(now), &earlier.0, Poly::off_mesh(then))
        };
        let changed = pairs.filter(move |&[now, then]| !now.zip(then).is_some_and(is_same));
        changed.flatten().flatten().map(|live| &live.connection)
    }
}

impl World {
    #[inline]
    pub(crate) fn tile(&self, reference: TileRef) -> Option<&MeshTile> {
        self.tiles.get(reference.slot()).filter(|tile| tile.reference == reference)
    }

    #[inline]
    pub(crate) fn poly(&self, reference: PolyRef) -> Option<Poly<'_>> {
        match self.tile(reference.tile()) {
            Some(tile) => (reference.index() < tile.poly_count())
                .then(|| Poly::ground(tile, reference.index())),
            None => self.connection(reference).map(Poly::off_mesh),
        }
    }

    /// A connection, or a piece of one.
    pub(crate) fn connection(&self, reference: PolyRef) -> Option<&LiveConnection> {
        self.connections.get(reference.index() as u32)?.piece(reference)
    }

    /// The polygon that an argument names.
    #[inline]
    pub(crate) fn argument(&self, name: &'static str, reference: PolyRef) -> Result<Poly<'_>> {
        self.poly(reference).ok_or_else(|| stale(name, reference))
    }

    /// A cell's tiles, from the highest layer down.
    pub(crate) fn column(
        &self,
        cell: [i32; 2],
    ) -> impl DoubleEndedIterator<Item = &MeshTile> + Clone {
        self.columns.at(cell).filter_map(|(_, slot)| self.tiles.get(slot))
    }
}

#[cold]
pub(crate) fn stale(argument: &'static str, reference: impl fmt::Debug) -> DetourError {
    let problem = format_args!(
        "names {reference:?}, which is not in the mesh; if it was removed or replaced, look it up again"
    );
    DetourError::invalid(argument, problem)
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("params", self.params())
            .field("tiles", &self.tile_count())
            .field("polygons", &self.poly_count())
            .field("off_mesh_connections", &self.0.connections.len())
            .finish()
    }
}
