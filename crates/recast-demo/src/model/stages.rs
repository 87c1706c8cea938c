//! The stages of a bake, made again for looking at. A bake keeps none of them.

use anyhow::{Context, Result};
use landmark::{
    CompactHeightfield, ContourSet, Heightfield, Partition, PolyMesh, PolyMeshDetail,
    RecastBuilder, RecastConfig, RecastContext,
};
use landmark_common::Vec3;

use super::Demo;

/// The side of the part that is shown, in cells. Its voxels make about two million triangles.
const WINDOW: f32 = 360.0;

/// What each stage makes of one part of the level, baked in one piece.
#[derive(Debug)]
pub struct Stages {
    /// The voxels.
    pub solid: Heightfield,
    /// The ground, with its distance field and regions.
    pub ground: CompactHeightfield,
    /// The regions' outlines.
    pub contours: ContourSet,
    /// Their polygons.
    pub polygons: PolyMesh,
    /// The polygons' heights.
    pub detail: PolyMeshDetail,
    /// Whether the level is larger than the part.
    pub is_partial: bool,
}

impl Demo {
    /// The stages of the last bake, for the part of the level around `focus`.
    pub fn stages(&self, focus: Vec3) -> Result<Stages> {
        let config = self.world.as_ref().and_then(|world| world.baked.config.clone());
        let config = config.context("Only a level that was baked here has stages to show")?;
        let (min, max) = self.settings.bounds.or(self.level.bounds()).unwrap_or_default();
        let (low, high) = window(min, max, focus, config.cs);
        let config = config.with_bounds(low, high).with_tile_size(0);
        let triangles = &self.level.triangles;
        let solid = RecastBuilder::new(config.clone())
            .build_heightfield(&triangles.vertices, &triangles.indices)?;

        let ctx = &RecastContext::new();
        let mut ground = CompactHeightfield::build(
            ctx,
            &solid,
            config.walkable_height,
            config.climb_in_cells(),
        )?;
        landmark::erode_walkable_area(ctx, &mut ground, config.walkable_radius);
        for volume in self.markup.convex_volumes()? {
            landmark::mark_convex_poly_area(ctx, &mut ground, &volume);
        }
        partition(ctx, &mut ground, &config)?;
        let contours =
            ContourSet::build(ctx, &ground, config.max_simplification_error, config.max_edge_len)?;
        let polygons = PolyMesh::build(ctx, &contours, config.max_vertices_per_polygon)?;
        let detail = PolyMeshDetail::build(
            ctx,
            &polygons,
            &ground,
            config.detail_sample_dist,
            config.detail_sample_max_error,
        )?;
        Ok(Stages {
            solid,
            ground,
            contours,
            polygons,
            detail,
            is_partial: (low, high) != (min, max),
        })
    }
}

/// Starts a whole number of cells from the level's corner, so that its cells are the bake's.
fn window(min: Vec3, max: Vec3, focus: Vec3, cell: f32) -> (Vec3, Vec3) {
    let size = Vec3::splat(WINDOW * cell);
    let start = (focus - size / 2.0).min(max - size).max(min);
    let low = (min + ((start - min) / cell).floor() * cell).with_y(min.y);
    (low, (start + size).min(max).with_y(max.y))
}

fn partition(
    ctx: &RecastContext,
    ground: &mut CompactHeightfield,
    config: &RecastConfig,
) -> Result<()> {
    let (least, merged) = (config.min_region_area, config.merge_region_area);
    landmark::build_distance_field(ctx, ground);
    Ok(match config.partition {
        Partition::Monotone => landmark::build_regions_monotone(ctx, ground, 0, least, merged),
        Partition::Layers => landmark::build_layer_regions(ctx, ground, 0, least),
        _ => landmark::build_regions_watershed(ctx, ground, 0, least, merged),
    }?)
}
