//! The `rerecast` crate, with the settings and the tiles that the C++ gets.

use landmark::RecastConfig;
use landmark_common::TriMesh;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
};

use crate::recast::{Job, Layout};

/// Each job's triangles in the form that `rerecast` takes. Preparing them is not timed.
pub fn inputs(mesh: &TriMesh, layout: &Layout) -> Vec<rerecast::TriMesh> {
    let points = mesh.vertices.as_chunks::<3>().0;
    let input = |job: &Job| rerecast::TriMesh {
        vertices: job.indices.iter().map(|&index| points[index as usize].into()).collect(),
        indices: (0..job.indices.len() as u32)
            .step_by(3)
            .map(|first| [first, first + 1, first + 2].into())
            .collect(),
        area_types: vec![AreaType::NOT_WALKABLE; job.indices.len() / 3],
    };
    layout.jobs.iter().map(input).collect()
}

/// Polygons and detail for each job, by watershed, or `None` where the crate gives up on a contour.
/// It makes no Detour tiles.
pub fn bake(
    inputs: Vec<rerecast::TriMesh>,
    layout: &Layout,
    config: &RecastConfig,
) -> Vec<Option<(PolygonNavmesh, DetailNavmesh)>> {
    let (height, climb) = (config.walkable_height as u16, config.walkable_climb as u16);
    let bake_tile = |(mut input, job): (rerecast::TriMesh, &Job)| {
        let aabb = Aabb3d { min: job.bmin.into(), max: job.bmax.into() };
        let mut solid = HeightfieldBuilder { aabb, cell_size: config.cs, cell_height: config.ch }
            .build()
            .unwrap();
        input.mark_walkable_triangles(config.walkable_slope_angle.to_radians());
        solid.populate_from_trimesh(input, height, climb).unwrap();
        let mut field = solid.into_compact(height, climb).unwrap();
        field.erode_walkable_area(config.walkable_radius as u16);
        field.build_distance_field();
        field
            .build_regions(
                job.border as u16,
                config.min_region_area as u16,
                config.merge_region_area as u16,
            )
            .unwrap();
        let contours = field.build_contours(
            config.max_simplification_error,
            config.max_edge_len as u16,
            BuildContoursFlags::default(),
        );
        let polygons = contours.into_polygon_mesh(config.max_vertices_per_polygon as u16).ok()?;
        let (spacing, error) =
            (config.cs * config.detail_sample_dist, config.ch * config.detail_sample_max_error);
        let detail = DetailNavmesh::new(&polygons, &field, spacing, error).unwrap();
        Some((polygons, detail))
    };
    inputs.into_iter().zip(&layout.jobs).map(bake_tile).collect()
}
