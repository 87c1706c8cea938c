//! A world without bounds is as large as what is in it.

use std::sync::Arc;

use recast_test_levels::Scene;
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{AgentProfile, DynamicNavMesh, DynamicNavMeshConfig, Precision};

use crate::support::*;

fn world_of(scene: Scene) -> DynamicNavMesh {
    let level = scene.build();
    DynamicNavMesh::from_triangles(DynamicNavMeshConfig::default(), &level.vertices, &level.indices)
        .unwrap()
}

#[test]
fn ground_and_colliders_count_wherever_they_are_and_come_back_from_a_file() {
    [Precision::Exact, Precision::Voxel].into_iter().for_each(assert_is_endless);
}

fn assert_is_endless(precision: Precision) {
    let level = Scene::new()
        .floor([-150.0, -20.0], [150.0, 0.0], 0.0)
        .floor([0.0; 2], [9.0; 2], 90.0)
        .build();
    let config = DynamicNavMeshConfig::for_agent(AgentProfile::default().with_precision(precision));
    let mut world =
        DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap();
    let rafts = [[0.0, -300.0, -10.0], [-50_000.0, 20_000.0, 70_000.0]];
    for [x, y, z] in rafts {
        world
            .add_collider(Arc::new(BoxCollider::new([x, y - 1.0, z], [4.0, 1.0, 4.0], 63, 0.5)))
            .unwrap();
    }
    world.update().unwrap();
    let loaded = saved_and_loaded(&world, true);
    for spot in
        [[-148.0, 0.0, -10.0], [148.0, 0.0, -10.0], [4.0, 90.0, 4.0]].into_iter().chain(rafts)
    {
        assert_eq!(area_at(world.nav_mesh(), spot), Some(0), "{spot:?}");
        assert_eq!(area_at(loaded.nav_mesh(), spot), Some(0), "{spot:?}");
    }
    assert!(
        precision == Precision::Exact || polygons(loaded.nav_mesh()) == polygons(world.nav_mesh())
    );
    assert_eq!(loaded.config(), world.config());
    let hit = world.voxel_query().raycast([0.0, -100.0, -10.0], [0.0, -400.0, -10.0]).unwrap();
    assert!((hit.position.y + 300.0).abs() < 0.21);
}

#[test]
fn tiles_that_span_different_heights_join() {
    let mut world = world_of(Scene::new().floor([0.0; 2], [40.0, 20.0], 0.3));
    world.add_collider(Arc::new(BoxCollider::new([20.0, -777.7, 5.0], [1.0; 3], 63, 0.5))).unwrap();
    world.update().unwrap();
    assert!(can_cross(&world));
}

#[test]
fn a_collider_of_countless_tiles_is_refused_unless_the_world_has_bounds() {
    let plane = || Arc::new(BoxCollider::new([0.0, -1.0, 0.0], [1e5, 1.0, 1e5], 63, 0.5));
    let mut world = world_of(Scene::new());
    assert!(world.add_collider(plane()).unwrap_err().to_string().contains("world_min"));
    assert_eq!((world.colliders().len(), world.pending_tiles()), (0, 0));

    let mut world = DynamicNavMesh::new(config()).unwrap();
    world.add_collider(plane()).and(world.update()).unwrap();
    assert!(can_cross(&world));
}
