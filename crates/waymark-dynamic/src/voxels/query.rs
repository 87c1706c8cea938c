//! Rays through voxels: from tile to tile, from cell to cell, and up each column.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use glam::DVec3;
use landmark::{Heightfield, TileGrid};

use super::traverse::{Interval, cells, clip};
use crate::{IntoVec3, TileSnapshot, Vec3};

/// Where a ray first meets a solid voxel.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct VoxelHit {
    /// How far along the segment, from 0 to 1.
    pub t: f32,
    /// The point of the hit.
    pub position: Vec3,
    /// The area of the top of the span that was hit; 0 if that is too steep or only blocks.
    pub area: u8,
}

#[derive(Debug, Clone)]
enum Source {
    Given(Arc<Heightfield>),
    Dynamic(TileSnapshot),
}

/// Casts rays through a grid of heightfields: for lines of sight, or to find the ground.
///
/// One from [`DynamicNavMesh::voxel_query`](crate::DynamicNavMesh::voxel_query) unpacks each tile
/// when a ray first enters it. The mesh keeps that for later queries, until the tile changes.
#[derive(Debug, Clone)]
pub struct VoxelQuery {
    origin: Vec3,
    tile_sides: [f32; 2],
    tiles: BTreeMap<[i32; 2], Source>,
    /// The lowest and the highest x and z of the tiles.
    extent: Option<[[i32; 2]; 2]>,
}

impl VoxelQuery {
    /// A grid without voxels yet, whose tile (0, 0) starts at `origin`. Sizes are in world units,
    /// and unless they are above 0 no ray hits anything.
    pub fn from_single_heightfield(
        origin: impl IntoVec3,
        tile_width: f32,
        tile_depth: f32,
    ) -> Self {
        let (origin, tile_sides) = (origin.into_vec3(), [tile_width, tile_depth]);
        Self { origin, tile_sides, tiles: BTreeMap::new(), extent: None }
    }

    pub(crate) fn of_snapshots(grid: &TileGrid, tiles: impl Iterator<Item = TileSnapshot>) -> Self {
        let mut query =
            Self::from_single_heightfield(grid.origin(), grid.tile_width(), grid.tile_depth());
        tiles.for_each(|tile| query.insert(tile.tile(), Source::Dynamic(tile)));
        query
    }

    /// Sets the voxels of tile (`x`, `z`). They lie where the heightfield says, and only those
    /// within the tile count.
    pub fn set_heightfield(&mut self, x: i32, z: i32, field: Heightfield) {
        self.insert([x, z], Source::Given(Arc::new(field)));
    }

    fn insert(&mut self, [x, z]: [i32; 2], source: Source) {
        let [low, high] = self.extent.unwrap_or([[x, z]; 2]);
        self.extent = Some([[low[0].min(x), low[1].min(z)], [high[0].max(x), high[1].max(z)]]);
        self.tiles.insert([x, z], source);
    }

    /// The first solid voxel on the segment from `start` to `end`. One that starts inside hits at
    /// once, and one that is not finite hits nothing.
    pub fn raycast(&self, start: impl IntoVec3, end: impl IntoVec3) -> Option<VoxelHit> {
        self.cast(start.into_vec3().as_dvec3(), end.into_vec3().as_dvec3())
    }

    fn cast(&self, start: DVec3, end: DVec3) -> Option<VoxelHit> {
        let scale = DVec3::new(self.tile_sides[0].into(), 1.0, self.tile_sides[1].into());
        let (from, step) = ((start - self.origin.as_dvec3()) / scale, (end - start) / scale);
        if !(from.is_finite() && step.is_finite() && scale.min_element() > 0.0) {
            return None;
        }
        let mut tiles = cells([from.x, from.z], [step.x, step.z], [0.0, 1.0], self.extent?);
        let (t, area) = tiles.find_map(|(tile, within)| {
            let field = match self.tiles.get(&tile)? {
                Source::Given(field) => field,
                Source::Dynamic(snapshot) => snapshot.kept_heightfield()?,
            };
            first_hit(field, start, end, within)
        })?;
        Some(VoxelHit { t: t as f32, position: start.lerp(end, t).as_vec3(), area })
    }
}

fn first_hit(field: &Heightfield, start: DVec3, end: DVec3, within: Interval) -> Option<(f64, u8)> {
    let (lattice, [x, z]) = (field.lattice(), field.lattice().offset());
    let scale = Vec3::new(lattice.cs(), lattice.ch(), lattice.cs()).as_dvec3();
    let from = (start - lattice.origin().as_dvec3()) / scale - DVec3::new(x.into(), 0.0, z.into());
    let (step, last) =
        ((end - start) / scale, [field.width() as i32 - 1, field.height() as i32 - 1]);
    cells([from.x, from.z], [step.x, step.z], within, [[0, 0], last]).find_map(
        |([x, z], within)| {
            let hits = field.column(x as usize, z as usize).filter_map(|span| {
                Some((
                    clip(within, from.y, step.y, [span.min.into(), span.max.into()])?[0],
                    span.area,
                ))
            });
            hits.min_by(|a, b| a.0.total_cmp(&b.0))
        },
    )
}
