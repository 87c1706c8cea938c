//! The mesh that the tools work on: a bake, with obstacles, tile edits, links and pruning applied.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use landmark_common::Vec3;
use waymark::{
    MeshSummary, NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, PolyRef, QueryFilter,
};
use web_time::Instant;

use super::{Baked, Markup};

/// A bake with its markup.
#[derive(Debug, Clone)]
pub struct World {
    /// What it started from.
    pub baked: Baked,
    /// The result.
    pub mesh: NavMesh,
    /// The result before pruning.
    pub unpruned: NavMesh,
    /// The counts of `mesh`.
    pub summary: MeshSummary,
    /// The x and z of each tile before pruning. A tile of several layers counts once.
    pub tiles: BTreeSet<[i32; 2]>,
    /// The tiles that the last change of obstacles rebuilt, and how long that took.
    pub rebuilt: (Vec<[i32; 2]>, Duration),
}

impl World {
    pub(super) fn new(baked: Baked) -> Self {
        let mesh = baked.mesh.clone();
        let (unpruned, summary) = (mesh.clone(), mesh.summary());
        Self { baked, mesh, unpruned, summary, tiles: BTreeSet::new(), rebuilt: Default::default() }
    }

    /// Makes the mesh anew. Meshes share their tiles, so this copies little.
    pub(super) fn apply(&mut self, markup: &Markup) -> Result<()> {
        self.carve(markup)?;
        // The mesh of a saved cache has that file's obstacles in it, so it is nothing to go back to.
        let needs_cache = !markup.obstacles.is_empty() || self.baked.config.is_none();
        let carved = self.baked.cache.as_ref().filter(|_| needs_cache);
        let mut mesh = carved.map_or(&self.baked.mesh, |cache| cache.nav_mesh()).clone();
        mesh.replace_tiles(markup.removed_tiles.iter().copied(), [])?;
        let links = markup.links.iter().zip(1..).filter(|(link, _)| link.enabled);
        mesh.add_off_mesh_connections(links.map(|(link, id)| {
            OffMeshConnection::new(link.start, link.end)
                .with_id(id)
                .with_bidirectional(link.bidirectional)
                .with_cost(link.cost)
                .with_flags(PolyFlags::WALK | PolyFlags::JUMP)
        }))?;
        let unpruned = mesh.clone();
        let seeds = Vec::from_iter(
            markup.prune_seeds.iter().filter_map(|&seed| Self::poly_at(&mesh, seed)),
        );
        if !seeds.is_empty() {
            mesh.prune_unreachable(&seeds, &QueryFilter::all())?;
        }
        self.tiles = unpruned.tiles().map(|tile| [tile.header().x, tile.header().z]).collect();
        (self.summary, self.mesh, self.unpruned) = (mesh.summary(), mesh, unpruned);
        Ok(())
    }

    /// The polygon nearest to a point, whatever its flags.
    pub fn poly_at(mesh: &NavMesh, point: Vec3) -> Option<PolyRef> {
        NavMeshQuery::new(mesh).snap(point, &QueryFilter::all()).ok().map(|(poly, _)| poly)
    }

    /// The x and z of the tile that a point is in.
    pub fn tile_at(&self, point: Vec3) -> Result<[i32; 2]> {
        Ok(self.mesh.tile_coordinates(point)?.into())
    }

    /// A tile's square, from its lowest ground to its highest. A removed tile keeps its own.
    pub fn tile_bounds(&self, [x, z]: [i32; 2]) -> Option<(Vec3, Vec3)> {
        let ground =
            if self.mesh.tiles_at(x, z).next().is_some() { &self.mesh } else { &self.baked.mesh };
        let corners = ground.tiles_at(x, z).flat_map(|tile| tile.data().vertices());
        let ((low, high), params) = (landmark_common::geometry::bounds(corners)?, ground.params());
        let size = Vec3::new(params.tile_width, 0.0, params.tile_height);
        let min = Vec3::from(params.origin) + Vec3::new(x as f32, 0.0, z as f32) * size;
        Some((min.with_y(low.y), (min + size).with_y(high.y)))
    }

    fn carve(&mut self, markup: &Markup) -> Result<()> {
        let Some(cache) = &mut self.baked.cache else { return Ok(()) };
        let mut missing = markup.obstacles.clone();
        let mut surplus = Vec::new();
        for (handle, obstacle) in cache.obstacles() {
            match missing.iter().position(|wanted| wanted == obstacle) {
                Some(index) => drop(missing.remove(index)),
                None => surplus.push(handle),
            }
        }
        if missing.is_empty() && surplus.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        surplus.into_iter().try_for_each(|handle| cache.remove_obstacle(handle))?;
        missing.into_iter().try_for_each(|obstacle| cache.insert_obstacle(obstacle).map(drop))?;
        self.rebuilt = (cache.update()?.tiles().into(), started.elapsed());
        Ok(())
    }
}
