//! Triangles, stored voxels and colliders in, the spans or the polygons of one tile out.

use alloc::vec::Vec;

use landmark::{
    BakedTile, CompactHeightfield, ConvexVolume, Heightfield, NULL_AREA, Rebaker, RecastConfig,
    RecastContext, SolidFace, TileGrid, TileTriangles, mark_convex_poly_area,
};
use landmark_common::geometry::bounds;

use crate::colliders::{Canvas, ColliderMesh, Surface};
use crate::mesh::{Colliders, Place};
use crate::zone::{ClosedVolume, block_insides};
use crate::{Result, Vec3, VoxelTile};

/// All that fills space in one tile and its border.
pub(crate) struct Solids<'a> {
    /// Three corners for each triangle.
    pub(crate) corners: Vec<Vec3>,
    /// Those of them that bound closed solids, which are filled.
    pub(crate) filled: &'a [SolidFace],
    /// Triangles that only block, as a collider with area 0 does.
    pub(crate) barriers: Vec<[Vec3; 3]>,
    pub(crate) volumes: Vec<&'a ClosedVolume>,
    pub(crate) voxels: Option<&'a VoxelTile>,
    pub(crate) colliders: &'a Colliders,
}

/// A collider's triangles, and how far it was moved.
type Moved<'a> = (&'a ColliderMesh, Vec3);

impl<'a> Solids<'a> {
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

    /// The tile's polygons. They are exact if the config is, and nothing here exists only as voxels.
    /// `block` may make spans unwalkable.
    pub(crate) fn bake(
        self,
        config: &RecastConfig,
        grid: TileGrid,
        place: Place,
        rebaker: &mut Rebaker,
        block: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<Option<BakedTile>> {
        if config.is_exact()
            && self.voxels.is_none()
            && let Some(colliders) = self.collider_meshes(config)?
        {
            return self.bake_exact(&colliders, config, grid, place, rebaker, block);
        }
        let field = self.heightfield(config, grid, place, rebaker)?;
        Ok(rebaker.bake_voxels_with(config, field, |field| {
            block(field);
            let context = RecastContext::new();
            self.volumes.iter().for_each(|one| mark_convex_poly_area(&context, field, &one.cells));
        })?)
    }

    /// `None` if one of them has no triangles.
    fn collider_meshes(&self, config: &RecastConfig) -> Result<Option<Vec<Moved<'a>>>> {
        let colliders = self.colliders.values();
        colliders.map(|placed| Ok(placed.mesh(config)?.map(|mesh| (mesh, placed.offset)))).collect()
    }

    fn bake_exact(
        self,
        colliders: &[Moved<'_>],
        config: &RecastConfig,
        grid: TileGrid,
        place: Place,
        rebaker: &mut Rebaker,
        block: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<Option<BakedTile>> {
        let (min, max) = grid.tile_bounds(place[0], place[1])?;
        // A solid's faces tell what is inside it, however far above or below the tile they are.
        let margin = Vec3::new(config.cs, f32::INFINITY, config.cs);
        let area = (min - margin, max + margin);
        let triangles: Vec<Vec<_>> = (colliders.iter())
            .map(|(mesh, offset)| mesh.triangles_in(area, *offset).collect())
            .collect();
        let Self { mut corners, filled, mut barriers, volumes, .. } = self;
        for triangle in triangles.iter().flatten() {
            match triangle.only_blocks {
                true => barriers.push(triangle.corners),
                false => corners.extend(triangle.corners),
            }
        }
        let (vertices, indices) = as_mesh(&corners);
        let closed = volumes.iter().map(|volume| volume.exact.clone());
        let volumes: Vec<_> = closed.chain(marks_in(area, colliders)).collect();
        let sources = TileTriangles {
            vertices: &vertices,
            indices: &indices,
            solids: filled,
            barriers: &barriers,
            volumes: &volumes,
        };
        Ok(rebaker.bake_exact(config, &grid, place, sources, |field| {
            block(field);
            block_insides(field, triangles.iter().flatten(), config.agent_climb() + config.ch);
        })?)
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
            let (vertices, indices) = as_mesh(&self.corners);
            rebaker.voxelize(config, &grid, place, &vertices, &indices)?
        };
        field.fill_solids(self.filled);
        self.voxels.iter().try_for_each(|voxels| voxels.add_to(&mut field))?;
        let mut canvas = Canvas::new(config, grid, place, field);
        canvas.triangles(self.barriers.iter().copied(), Surface::new(NULL_AREA, 0.0))?;
        self.colliders
            .values()
            .try_for_each(|placed| canvas.draw(&*placed.collider, placed.offset))?;
        canvas.finish()
    }
}

fn as_mesh(corners: &[Vec3]) -> (Vec<f32>, Vec<u32>) {
    (corners.iter().flat_map(Vec3::to_array).collect(), (0..).take(corners.len()).collect())
}

/// The last one wins, which is the highest top, and then the greatest id. The order of the colliders
/// never matters.
fn marks_in(area: (Vec3, Vec3), colliders: &[Moved<'_>]) -> impl Iterator<Item = ConvexVolume> {
    let mut marks: Vec<_> =
        colliders.iter().flat_map(|(mesh, offset)| mesh.marks_in(area, *offset)).collect();
    let shape = |volume: &ConvexVolume| -> Vec<_> {
        let corners = <[_; 2]>::from(volume.bounds()).into_iter().chain(volume.vertices().to_vec());
        corners.map(|corner| corner.to_array().map(f32::to_bits)).collect()
    };
    marks.sort_by(|(a_top, a), (b_top, b)| {
        a_top.total_cmp(b_top).then(a.area().cmp(&b.area())).then_with(|| shape(a).cmp(&shape(b)))
    });
    marks.into_iter().map(|(_, volume)| volume)
}
