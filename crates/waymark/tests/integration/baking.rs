use landmark::{ConvexVolume, Precision, RecastBuilder, RecastConfig};
use waymark::{
    DetourError, NavMesh, NavMeshFlags, NavMeshParams, NavMeshQuery, OffMeshConnection, PolyFlags,
    QueryFilter,
};

use crate::support::*;

#[test]
fn a_mesh_without_a_bv_tree_finds_the_same_points() {
    let level = floor_with_block().build();
    let (polygons, detail) = RecastBuilder::new(RecastConfig::default())
        .build_mesh(&level.vertices, &level.indices)
        .unwrap();
    let [with, without] = [NavMeshFlags::empty(), NavMeshFlags::NO_BV_TREE].map(|flags| {
        NavMesh::build_from_recast(NavMeshParams::default(), &polygons, &detail, flags).unwrap()
    });
    let nodes =
        |mesh: &NavMesh| mesh.tiles().map(|tile| tile.data().bv_nodes().len()).sum::<usize>();
    assert_eq!((nodes(&with), nodes(&without)), (2 * with.poly_count() - 1, 0));
    for (_, point) in spots(&with, 200, 1) {
        assert!(snap(&with, point).1.distance(snap(&without, point).1) < 1e-3);
    }
}

#[test]
fn voxel_polygons_of_more_than_six_corners_are_refused_with_the_setting_to_change() {
    let ring: Vec<_> = (0..12)
        .map(|i| (i as f32 * std::f32::consts::TAU / 12.0).sin_cos())
        .map(|(x, z)| [9.0 * x, 0.0, 9.0 * z])
        .collect();
    let level = recast_test_levels::Scene::new().face(&ring).build();
    let bake = |precision| {
        let config = RecastConfig { max_vertices_per_polygon: 12, precision, ..Default::default() };
        NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices)
    };
    assert!(bake(Precision::Exact).unwrap().polys().all(|poly| poly.corners().len() <= 6));
    let error = bake(Precision::Voxel).unwrap_err();
    assert!(error.to_string().contains("max_vertices_per_polygon"), "{error}");
}

#[test]
fn areas_pass_through_and_choose_flags() {
    let level = floor(30.0, 30.0).build();
    let pond = ConvexVolume::new(
        [at(10.0, 10.0), at(10.0, 20.0), at(20.0, 20.0), at(20.0, 10.0)],
        -1.0,
        1.0,
        5,
    )
    .unwrap();
    let builder = RecastBuilder::new(RecastConfig { tile_size: 32, ..Default::default() })
        .with_volumes(&[pond]);
    let bake = builder.tiled(&level.vertices, &level.indices).unwrap();
    let mesh = NavMesh::from_tiled_bake_with(&bake, |area| {
        if area == 5 { PolyFlags::SWIM } else { PolyFlags::WALK }
    })
    .unwrap();
    let tag = |point| {
        let poly = mesh
            .poly(NavMeshQuery::new(&mesh).snap(point, &QueryFilter::all()).unwrap().0)
            .unwrap();
        (poly.area(), poly.flags())
    };
    assert_eq!(
        [tag(at(15.0, 15.0)), tag(at(5.0, 5.0))],
        [(5, PolyFlags::SWIM), (0, PolyFlags::WALK)]
    );
}

#[test]
fn rebaking_the_touched_tiles_equals_a_fresh_bake() {
    let config = RecastConfig { tile_size: 16, ..Default::default() }
        .with_bounds([0.0, -1.0, 0.0], [60.0, 9.0, 30.0]);
    let before = floor(40.0, 30.0).floor([45.0, 0.0], [60.0, 10.0], 0.0).build();
    let after = floor(40.0, 30.0).cuboid([30.0, 0.0, 3.0], [36.0, 1.5, 8.0]).build();
    let (mut mesh, mut fresh) =
        (bake_mesh(&before, config.clone()), bake_mesh(&after, config.clone()));
    let jump = OffMeshConnection::new(at(5.0, 5.0), at(38.0, 5.0));
    mesh.add_off_mesh_connection(jump).unwrap();
    fresh.add_off_mesh_connection(jump).unwrap();
    let far_away = snap(&mesh, at(5.0, 25.0)).0;

    let builder = RecastBuilder::new(config);
    let bake = builder.tiled(&after.vertices, &after.indices).unwrap();
    mesh.rebake(&bake.touching([30.0, 0.0, 0.0], [60.0, 2.0, 10.0])).unwrap();
    assert_eq!(graph(&mesh), graph(&fresh));
    assert!(mesh.is_valid_poly_ref(far_away));

    let other_grid = RecastBuilder::new(RecastConfig { tile_size: 32, ..Default::default() });
    assert_names(mesh.rebake(&other_grid.tiled(&after.vertices, &after.indices).unwrap()), "bake");
}

#[test]
fn a_cancelled_bake_leaves_the_mesh_as_it_was() {
    let (level, builder) = (
        floor(40.0, 40.0).build(),
        RecastBuilder::new(RecastConfig { tile_size: 16, ..Default::default() }),
    );
    let mut mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    let before = mesh.clone();
    let bake = builder
        .tiled(&level.vertices, &level.indices)
        .unwrap()
        .on_progress(|_| std::ops::ControlFlow::Break(()));
    assert!(matches!(mesh.rebake(&bake), Err(DetourError::Build(_))));
    assert!(mesh.is_same_snapshot(&before));
}

#[test]
fn merged_shards_are_the_bytes_of_the_whole_bake() {
    let (level, builder) = (
        floor_with_deck().build(),
        RecastBuilder::new(RecastConfig { tile_size: 24, ..Default::default() }),
    );
    let bake = || builder.tiled(&level.vertices, &level.indices).unwrap();
    let shards = [3, 1, 2]
        .map(|k| NavMesh::from_tiled_bake(&bake().shard(k, 3)).unwrap().to_binary_bytes().unwrap());
    let whole = NavMesh::from_tiled_bake(&bake()).unwrap().to_binary_bytes().unwrap();
    assert!(NavMesh::from_files(&shards).unwrap().to_binary_bytes().unwrap() == whole);

    let stranger = crate::support::bake(floor(20.0, 20.0), 32).to_binary_bytes().unwrap();
    assert!(matches!(
        NavMesh::from_files(&[&shards[0], &stranger]),
        Err(DetourError::InFile { index: 1, .. })
    ));
    assert!(matches!(
        NavMesh::from_files(&[&shards[0], &shards[1], &shards[0]]),
        Err(DetourError::InFile { index: 2, .. })
    ));
}
