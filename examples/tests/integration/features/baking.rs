//! `landmark`.

use std::ops::ControlFlow;

use landmark::*;

use super::{Outcome, baked_floor, floor};

#[test]
fn settings_have_their_defaults_and_setters() {
    let spelled_out = RecastConfig { cs: 0.1, ..Default::default() }
        .with_cell_size(0.3)
        .with_cell_height(0.2)
        .with_walkable_slope_angle(45.0)
        .with_walkable_height(10)
        .with_walkable_climb(4)
        .with_walkable_radius(2)
        .with_max_edge_len(40)
        .with_border_size(0)
        .with_max_simplification_error(1.3)
        .with_min_region_area(64)
        .with_merge_region_area(400)
        .with_max_vertices_per_polygon(6)
        .with_detail_sample_dist(6.0)
        .with_detail_sample_max_error(1.0)
        .with_partition(Partition::Watershed)
        .with_tile_size(0)
        .with_compat(false);
    assert_eq!(spelled_out, RecastConfig::default());
    let person = AgentProfile {
        radius: 0.6,
        height: 2.0,
        max_climb: 0.9,
        max_slope: 45.0,
        cell_size: 0.3,
        cell_height: 0.2,
        ..Default::default()
    };
    assert_eq!(RecastConfig::for_agent(person), spelled_out);

    let mut config = spelled_out.with_bounds([0.0; 3], &Vec3::ONE);
    config.calculate_grid_size(&[0.0; 3], Vec3::new(3.0, 1.0, 6.0));
    assert_eq!((config.width, config.height, config.ch), (10, 20, 0.2));
    assert_eq!((config.bmin, config.bmax), (Vec3::ZERO, Vec3::new(3.0, 1.0, 6.0)));
}

#[test]
fn the_builder_bakes_in_one_piece_or_in_tiles() -> Outcome {
    let (level, builder) = (floor()?, RecastBuilder::new(RecastConfig::default()));
    let (vertices, indices) = (&level.vertices[..], &level.indices[..]);
    let (plain, detail): (PolyMesh, PolyMeshDetail) = builder.build_mesh(vertices, indices)?;
    assert!(plain.poly_count() > 0 && plain.vert_count() >= 4);
    assert_eq!(builder.build_layered_heightfield(vertices, indices)?.len(), 1);
    let pond =
        ConvexVolume::new([[5.0, 0.0, 5.0], [15.0, 0.0, 5.0], [9.0, 0.0, 15.0]], -1.0, 1.0, 5)?;
    let (marked, _) = builder.build_mesh_with_volumes(vertices, indices, &[pond])?;
    assert!(marked.polygons().any(|polygon| polygon.area() == 5));
    assert!(!builder.build_and_merge_from_multiple_inputs(&[(vertices, indices)])?.0.is_empty());
    let merger = MeshMerger::new(MeshMergeConfig::default());
    let (merged, _) = merger.merge(&RecastContext::new(), [(&copy_poly_mesh(&plain), &detail)])?;
    assert_eq!(merged.poly_count(), plain.poly_count());

    let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(40));
    let tiles = builder.tiled(vertices, indices)?;
    assert!(tiles.build_tile(0, 0)?.is_some() && tiles.build_all()?.len() == 4);
    assert!(tiles.on_progress(|_| ControlFlow::Break(())).build_all().is_err());
    Ok(())
}

#[test]
fn each_stage_runs_alone() -> Outcome {
    let (level, ctx) = (floor()?, &RecastContext::new());
    let mut solid: Heightfield =
        RecastBuilder::default().build_heightfield(&level.vertices, &level.indices)?;
    filter_low_hanging_walkable_obstacles(ctx, &mut solid, 4);
    filter_ledge_spans(ctx, &mut solid, 10, 4);
    filter_walkable_low_height_spans(ctx, &mut solid, 10);
    let open = &mut CompactHeightfield::build(ctx, &solid, 10, 4)?;
    erode_walkable_area(ctx, open, 2);
    median_filter_walkable_area(ctx, open);
    mark_box_area(ctx, open, [2.0, -1.0, 2.0], [6.0, 1.0, 6.0], 1)?;
    mark_cylinder_area(ctx, open, [15.0, -1.0, 5.0], 2.0, 2.0, 2)?;
    let outline = [[5.0, 0.0, 12.0], [15.0, 0.0, 12.0], [9.0, 0.0, 17.0]];
    mark_convex_poly_area(ctx, open, &ConvexVolume::new(outline, -1.0, 1.0, 3)?);
    build_layer_regions(ctx, open, 0, 8)?;
    build_regions_monotone(ctx, open, 0, 8, 20)?;
    build_distance_field(ctx, open);
    build_regions_watershed(ctx, open, 0, 8, 20)?;
    let polygons = PolyMesh::build(ctx, &ContourSet::build(ctx, open, 1.3, 40)?, 6)?;
    assert!([1, 2, 3, 63].iter().all(|&area| polygons.polygons().any(|p| p.area() == area)));
    assert!(polygons.poly_count() > baked_floor()?.0.poly_count());

    ctx.reset();
    assert!(ctx.elapsed(TimerCategory::Contours).is_zero());
    ctx.log(LogLevel::Warning, "mind the gap");
    assert_eq!(ctx.messages(), [(LogLevel::Warning, "mind the gap".into())]);
    Ok(())
}

#[test]
fn an_error_holds_the_value_that_is_at_fault() -> Outcome {
    use ConfigError::*;
    let (usual, level) = (RecastConfig::default, floor()?);
    let refusals = [
        usual().with_max_vertices_per_polygon(2),
        usual().with_cell_size(0.0),
        usual().with_walkable_slope_angle(91.0),
        RecastConfig { width: -1, ..usual() },
    ];
    assert!(matches!(
        refusals.each_ref().map(RecastConfig::validate),
        [
            Err(TooFewVertsPerPoly { count: 2 }),
            Err(InvalidCellDimensions { cs: 0.0, ch: 0.2 }),
            Err(InvalidWalkableSlope { angle: 91.0 }),
            Err(InvalidGridSize { width: -1, height: 0 }),
        ]
    ));
    let baked = RecastBuilder::new(refusals[0].clone()).build_mesh(&level.vertices, &level.indices);
    assert!(matches!(baked, Err(BuildError::Config(TooFewVertsPerPoly { count: 2 }))));

    let dart = [[0.0, 0.0, 0.0], [4.0, 0.0, 2.0], [0.0, 0.0, 4.0], [1.0, 0.0, 2.0]];
    assert!(matches!(
        [(&dart[..2], 1.0), (&dart[..3], -1.0), (&dart, 1.0)]
            .map(|(outline, top)| ConvexVolume::new(outline, 0.0, top, 1)),
        [
            Err(ConvexVolumeError::TooFewVertices { count: 2, min: 3 }),
            Err(ConvexVolumeError::InvalidHeight { min: 0.0, max: -1.0 }),
            Err(ConvexVolumeError::NotConvex),
        ]
    ));
    Ok(())
}
