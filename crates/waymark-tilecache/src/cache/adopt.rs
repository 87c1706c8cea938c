//! A ready-made mesh in, a cache that has its tiles for base tiles out.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark_common::math::round;
use waymark::{NavMesh, NavMeshParams};

use super::Place;
use super::tiles::Layer;
use crate::layer::{Origin, Rules};
use crate::{Result, TileCache, TileCacheError, TileCacheParams};

impl TileCache {
    /// A cache that cuts obstacles from any mesh: baked here, loaded from a C++ file, or made by hand.
    ///
    /// The mesh keeps its handles, flags, links and costs. Obstacles keep the agent's radius and height
    /// clear that each tile's [header](waymark::TileHeader) states.
    ///
    /// # Errors
    /// A tile has more than 32,767 polygons or 65,535 vertices, or has a gate cut into it.
    pub fn from_nav_mesh(mesh: NavMesh) -> Result<Self> {
        let defaults = TileCacheParams::default();
        let NavMeshParams { origin, tile_width, tile_height, .. } = *mesh.params();
        let stated = mesh.tiles().map(|tile| tile.header().bv_quant_factor.recip());
        let cs = { stated }.find(|cs| (1e-6..=1e6).contains(cs)).unwrap_or(defaults.cs);
        let cells = |side: f32| (round(side / cs) as i32).clamp(1, TileCacheParams::MAX_CELLS);
        let mut cache = Self::new(TileCacheParams {
            origin,
            cs,
            // No file states it.
            ch: cs * (defaults.ch / defaults.cs),
            width: cells(tile_width),
            height: cells(tile_height),
            ..defaults
        })?;
        cache.mesh = mesh;
        cache.adopt_tiles()?;
        cache.update().map(|_| cache)
    }

    /// Builds into `mesh` from now on, instead of the cache's own. It keeps its off-mesh
    /// connections, and wherever the cache has no layers its tiles become base tiles, as with
    /// [`from_nav_mesh`](Self::from_nav_mesh).
    ///
    /// For layers of the cache's own, a mesh with tiles must have the grid of
    /// [`TileCacheParams::nav_mesh_params`], or the next update fails.
    pub fn attach_to_nav_mesh(&mut self, mesh: NavMesh) {
        self.build_into(mesh);
        if self.layers().next().is_none() || self.has_grid_of_mesh() {
            // A tile that is too large to be a base stays in the mesh as it is, and is saved with that.
            self.adopt_tiles().ok();
        }
    }

    pub(crate) fn build_into(&mut self, mesh: NavMesh) {
        self.note_edits_of_mesh();
        self.mesh = mesh;
        self.show_break_costs();
        self.tiles.renew_all();
    }

    /// Takes all the cells that it can, and returns the first error of the others.
    fn adopt_tiles(&mut self) -> Result<()> {
        let mut cells = BTreeMap::<Place, Vec<_>>::new();
        for tile in self.mesh.tiles().map(|tile| tile.data().clone()) {
            let header = tile.header();
            let (place, radius) = ([header.x, header.z], header.walkable_radius);
            let rules = Rules::new(Origin::Adopted, radius);
            if !self.tiles.has(place) {
                cells.entry(place).or_default().push(Layer::of_tile(tile, rules, &self.params));
            }
        }
        let mut outcome = Ok(());
        for (place, layers) in cells {
            let layers = layers.into_iter().collect::<Result<_>>();
            outcome = outcome.and(layers.map(|layers| drop(self.tiles.replace(place, layers))));
        }
        outcome
    }

    fn has_grid_of_mesh(&self) -> bool {
        let [ours, theirs] = [self.params.nav_mesh_params(), *self.mesh.params()].map(grid_of);
        // Others may round 48 cells of 0.3 differently.
        ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= a.abs() * 1e-6)
    }

    /// An attached mesh that has no tiles yet takes the cache's grid.
    pub(super) fn fit_mesh_to_grid(&mut self) -> Result<()> {
        if self.has_grid_of_mesh() {
            return Ok(());
        }
        let wanted = self.params.nav_mesh_params();
        if self.mesh.tile_count() > 0 {
            let [ours, theirs] = [wanted, *self.mesh.params()].map(grid_of);
            let problem = format_args!(
                "has the grid origin x, z and tile size {theirs:?}, but the cache has {ours:?}; \
                 attach a mesh that was made from `params().nav_mesh_params()`"
            );
            return Err(TileCacheError::invalid("mesh", problem));
        }
        let mut mesh = NavMesh::new(wanted)?;
        mesh.add_off_mesh_connections(self.mesh.off_mesh_connections().map(|(_, link)| *link))?;
        self.mesh.connection_names().for_each(|(id, name)| mesh.set_connection_name(id, name));
        mesh.set_area_costs(*self.mesh.area_costs())?;
        mesh.set_area_speeds(*self.mesh.area_speeds())?;
        self.mesh.breakables().try_for_each(|(gate, cost)| mesh.set_break_cost(gate, cost))?;
        for (number, gate) in self.mesh.gates() {
            mesh.set_gate(number, gate.key(), gate.is_locked())?;
        }
        self.mesh = mesh;
        Ok(())
    }
}

fn grid_of(params: NavMeshParams) -> [f32; 4] {
    [params.origin[0], params.origin[2], params.tile_width, params.tile_height]
}
