//! Triangles, stored voxels and colliders in, the spans of one tile out.

use alloc::vec::Vec;

use landmark::{Heightfield, NULL_AREA, Rebaker, RecastConfig, TileGrid};
use landmark_common::geometry::bounds;

use crate::colliders::{Canvas, Surface};
use crate::mesh::{Colliders, Place};
use crate::{Result, Vec3, VoxelTile};

/// All that fills space in one tile and its border.
pub(crate) struct Solids<'a> {
    /// Three corners for each triangle.
    pub(crate) corners: Vec<Vec3>,
    /// Triangles that only block, as a collider with area 0 does.
    pub(crate) barriers: Vec<[Vec3; 3]>,
    pub(crate) voxels: Option<&'a VoxelTile>,
    pub(crate) colliders: &'a Colliders,
}

impl Solids<'_> {
    /// The bottom of the lowest cell that they need, and their top.
    pub(crate) fn heights(&self, config: &RecastConfig) -> [f32; 2] {
        let cell_under = |y: f32| config.floor_at(y).saturating_sub(1) as f32 * config.ch;
        let cell_above = |y: f32| config.floor_at(y).saturating_add(1) as f32 * config.ch;
        let triangles = bounds(self.corners.iter().chain(self.barriers.as_flattened()))
            .map(|(min, max)| [cell_under(min.y), cell_above(max.y)]);
        let voxels = self.voxels.map(|voxels| [voxels.bounds().0.y, voxels.bounds().1.y]);
        let colliders = self
            .colliders
            .values()
            .map(|placed| [cell_under(placed.bounds.0.y), placed.bounds.1.y]);
        let all = triangles.into_iter().chain(voxels).chain(colliders);
        all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    pub(crate) fn heightfield(
        &self,
        config: &RecastConfig,
        grid: TileGrid,
        place: Place,
        rebaker: &mut Rebaker,
    ) -> Result<Heightfield> {
        let mut field = if self.corners.is_empty() {
            grid.heightfield(place[0], place[1])?
        } else {
            let vertices: Vec<f32> = self.corners.iter().flat_map(Vec3::to_array).collect();
            let indices: Vec<u32> = (0..).take(self.corners.len()).collect();
            rebaker.voxelize(config, &grid, place, &vertices, &indices)?
        };
        self.voxels.iter().try_for_each(|voxels| voxels.add_to(&mut field))?;
        let mut canvas = Canvas::new(config, grid, place, field);
        canvas.triangles(self.barriers.iter().copied(), Surface::new(NULL_AREA, 0.0))?;
        self.colliders
            .values()
            .try_for_each(|placed| canvas.draw(&*placed.collider, placed.offset))?;
        canvas.finish()
    }
}
