//! Bad triangles and settings give an error that names them, and never a panic.

use landmark::*;
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene};

use crate::geometry::{Ground, seeds};

fn floor() -> TriMesh {
    Scene::new().floor([0.0; 2], [20.0; 2], 0.0).build()
}

#[track_caller]
fn assert_refused(level: &TriMesh, config: RecastConfig, words: &str) {
    let builder = RecastBuilder::new(config);
    let error = builder
        .tiled(&level.vertices, &level.indices)
        .and_then(|bake| bake.build_all())
        .unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_bad_vertex_or_index_is_named() {
    for value in [f32::NAN, f32::INFINITY, 1e30] {
        let mut level = floor();
        level.vertices[7] = value;
        assert_refused(&level, RecastConfig::default(), "vertex 2");
    }
    let mut level = floor();
    level.indices[4] = 99;
    assert_refused(&level, RecastConfig::default(), "99");
}

#[test]
fn a_bad_setting_is_named() {
    let config = RecastConfig::default;
    for cs in [0.0, -0.3, f32::NAN, 1e-6] {
        assert_refused(&floor(), config().with_cell_size(cs), "(cs)");
        assert_refused(&floor(), config().with_cell_size(cs).with_tile_size(64), "(cs)");
    }
    assert_refused(&floor(), config().with_bounds([-1e30; 3], [1e30; 3]), "bounds");
    assert_refused(&floor(), config().with_bounds([5.0; 3], [1.0; 3]), "bounds");
    assert_refused(&floor(), config().with_walkable_slope_angle(120.0), "walkable_slope_angle");
    assert_refused(&floor(), config().with_walkable_radius(-1), "walkable_radius");
    assert_refused(&floor(), config().with_max_vertices_per_polygon(2), "max_vertices_per_polygon");
    assert_refused(&floor(), config().with_detail_sample_dist(f32::NAN), "detail_sample_dist");
    assert_refused(&floor(), config().with_tile_size(9000), "tile_size");
    assert!(
        AgentProfile::default()
            .with_radius(f32::NAN)
            .validate()
            .unwrap_err()
            .to_string()
            .contains("radius")
    );
}

#[test]
fn each_limit_holds_and_can_be_moved() {
    let (limits, config) = (GridLimits::default(), RecastConfig::default().with_cell_size(0.5));
    let fits = |config: RecastConfig, limits| {
        RecastBuilder::new(config.with_limits(limits))
            .tiled(&floor().vertices, &floor().indices)
            .is_ok()
    };
    assert_eq!(
        [39, 40].map(|cells| fits(config.clone(), limits.with_max_axis_cells(cells))),
        [false, true]
    );
    assert_eq!(
        [1599, 1600].map(|cells| fits(config.clone(), limits.with_max_cells(cells))),
        [false, true]
    );
    assert_eq!(
        [1599, 1600].map(|cells| fits(
            config.clone().with_tile_size(8),
            limits.with_max_level_cells(cells)
        )),
        [false, true]
    );
    assert_refused(
        &Scene::new().floor([0.0; 2], [1300.0; 2], 0.0).build(),
        RecastConfig::default(),
        "bake in tiles",
    );
}

#[test]
fn too_many_regions_or_vertices_ask_for_tiles() {
    let islands = |side: usize| {
        let corner =
            move |island: usize| [(island % side) as f32 * 2.1, (island / side) as f32 * 2.1];
        (0..side * side)
            .map(corner)
            .fold(Scene::new(), |scene, [x, z]| scene.floor([x, z], [x + 1.45, z + 1.45], 0.0))
            .build()
    };
    let builder =
        RecastBuilder::new(RecastConfig::default().with_walkable_radius(0).with_min_region_area(0));
    let error = |level: TriMesh| builder.build_mesh(&level.vertices, &level.indices).unwrap_err();
    let (vertices, regions) = (error(islands(140)), error(islands(190)));
    assert!(
        vertices.needs_tiles() && matches!(vertices, BuildError::TooManyVertices { .. }),
        "{vertices}"
    );
    assert!(regions.needs_tiles() && matches!(regions, BuildError::RegionIdOverflow), "{regions}");
}

#[test]
fn stages_refuse_what_they_cannot_use() {
    let (ctx, level) = (RecastContext::new(), floor());
    assert!(matches!(
        Heightfield::new(&RecastConfig::default()),
        Err(BuildError::Config(ConfigError::MissingBounds))
    ));
    let mut solid =
        RecastBuilder::default().build_heightfield(&level.vertices, &level.indices).unwrap();
    let span = Span { min: 3, max: 5, area: 1 };
    assert!(matches!(
        solid.add_span(-1, 0, span, 1),
        Err(BuildError::SpanOutOfBounds { x: -1, y: 0 })
    ));
    assert!(matches!(
        solid.add_span(0, 0, Span { max: 3, ..span }, 1),
        Err(BuildError::InvalidSpanHeight { .. })
    ));
    assert!(matches!(
        solid.add_span(0, 0, Span { area: 64, ..span }, 1),
        Err(BuildError::InvalidArea { area: 64 })
    ));
    let too_few = rasterize_triangles(&ctx, &mut solid, &level.vertices, &level.indices, &[1], 1);
    assert!(matches!(too_few, Err(BuildError::AreaCountMismatch { areas: 1, triangles: 2 })));
    let mut field = CompactHeightfield::build(&ctx, &solid, 10, 4).unwrap();
    assert!(matches!(ContourSet::build(&ctx, &field, 1.3, 40), Err(BuildError::MissingRegions)));
    assert!(matches!(
        mark_box_area(&ctx, &mut field, Vec3::NAN, Vec3::ONE, 1),
        Err(BuildError::InvalidShape { .. })
    ));
    build_regions_watershed(&ctx, &mut field, 0, 0, 0).unwrap();
    let (other, _) = RecastBuilder::new(RecastConfig::default().with_cell_size(0.1))
        .build_mesh(&level.vertices, &level.indices)
        .unwrap();
    assert!(matches!(
        PolyMeshDetail::build(&ctx, &other, &field, 6.0, 1.0),
        Err(BuildError::MismatchedStages)
    ));
}

#[test]
fn an_outline_that_is_no_convex_volume_is_named() {
    let volume = |outline: &[[f32; 2]], top| {
        ConvexVolume::new(outline.iter().map(|&[x, z]| [x, 0.0, z]), 0.0, top, 1)
    };
    let square = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]];
    assert!(volume(&square, 1.0).is_ok());
    assert_eq!(
        volume(&square[..2], 1.0),
        Err(ConvexVolumeError::TooFewVertices { count: 2, min: 3 })
    );
    assert_eq!(
        volume(&square, -1.0),
        Err(ConvexVolumeError::InvalidHeight { min: 0.0, max: -1.0 })
    );
    assert_eq!(
        volume(&[square[0], square[1], [1.0, 1.0], square[3]], 1.0),
        Err(ConvexVolumeError::NotConvex)
    );
    assert_eq!(
        volume(&[square[0], square[2], square[1], square[3]], 1.0),
        Err(ConvexVolumeError::NotConvex)
    );
    assert_eq!(volume(&[square[0], [2.0, 0.0], square[1]], 1.0), Err(ConvexVolumeError::NotConvex));
}

#[test]
fn no_triangles_give_an_empty_mesh() {
    let (mesh, detail) = RecastBuilder::default().build_mesh(&[], &[]).unwrap();
    assert!(mesh.is_empty() && detail.mesh_count() == 0);
}

fn pick<T: Copy>(random: &mut Random, values: &[T]) -> T {
    values[random.below(values.len())]
}

fn extreme_config(random: &mut Random) -> RecastConfig {
    RecastConfig {
        cs: pick(random, &[0.15, 0.3, 0.3, 1.0, 50.0, 1e9]),
        ch: pick(random, &[1e-9, 0.001, 0.2, 0.2, 0.2, 1e9]),
        walkable_slope_angle: pick(random, &[0.0, 45.0, 89.0, 90.0]),
        walkable_height: pick(random, &[1, 2, 10, 10, 30_000]),
        walkable_climb: pick(random, &[0, 4, 4, 50, 30_000]),
        walkable_radius: pick(random, &[0, 0, 0, 1, 2, 128]),
        max_edge_len: pick(random, &[0, 1, 40, i32::MAX]),
        border_size: pick(random, &[0, 0, 1, 5, 30_000]),
        max_simplification_error: pick(random, &[0.0, 1.3, 8.0, 30_000.0]),
        min_region_area: pick(random, &[0, 0, 64, i32::MAX]),
        merge_region_area: pick(random, &[0, 400, i32::MAX]),
        max_vertices_per_polygon: pick(random, &[3, 6, 12]),
        detail_sample_dist: pick(random, &[0.0, 0.9, 6.0, 30_000.0]),
        detail_sample_max_error: pick(random, &[0.0, 1.0, f32::MAX]),
        partition: pick(random, &[Partition::Watershed, Partition::Monotone, Partition::Layers]),
        tile_size: pick(random, &[0, 0, 40]),
        compat: random.chance(0.5),
        ..RecastConfig::default()
    }
}

#[test]
fn extreme_settings_and_triangles_never_panic() {
    [Precision::Voxel, Precision::Exact].into_iter().for_each(bake_extremes);
}

fn bake_extremes(precision: Precision) {
    let mut polygons = 0;
    for seed in seeds(400) {
        let mut random = Random::new(seed);
        let origin = pick(&mut random, &[0.0, 0.0, -1e5, 3e7]);
        let mut scene =
            Scene::new().terrain([0.0; 2], [12.0; 2], 1.0, |_, _| random.range(0.0, 0.8));
        for _ in 0..30 {
            let reach = pick(&mut random, &[0.0, 1e-30, 5.0, 12.0, 12.0, 12.0, 1e11]);
            scene = scene.face(&[0; 3].map(|_| [0; 3].map(|_| random.range(-0.2, 1.0) * reach)));
        }
        let mut level = scene.build();
        level.transform(|point| point + origin);
        let builder = RecastBuilder::new(
            extreme_config(&mut random)
                .with_precision(precision)
                .with_bounds([origin; 3], [origin + 12.0; 3]),
        );
        let tiles =
            builder.tiled(&level.vertices, &level.indices).and_then(|bake| bake.build_all());
        polygons += Ground::of_tiles(&tiles.unwrap_or_default()).0.len();
        drop(builder.build_layered_heightfield(&level.vertices, &level.indices));
    }
    assert!(polygons > 1000, "{polygons}");
}
