//! Obstacles, locks and colliders in one world.

use std::sync::Arc;

use recast_test_levels::{Random, Scene};
use waymark::PolyFlags;
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{CheckpointManager, DynamicNavMesh, DynamicNavMeshConfig, Obstacle};

use crate::support::*;

#[test]
fn an_obstacle_blocks_a_bridge_that_is_built_later_and_needs_no_bake() {
    let mut world = banks();
    let cart = world.insert_obstacle(Obstacle::cylinder([20.0, 0.0, 10.0], 1.5, 2.0)).unwrap();
    let bridge = BoxCollider::new([20.0, -0.2, 10.0], [4.0, 0.2, 2.0], 63, 0.5);
    world.add_collider(Arc::new(bridge)).and(world.update()).unwrap();
    let blocked = CheckpointManager::new().create_checkpoint(&world).unwrap();
    assert!(!can_cross(&world) && !can_cross(&saved_and_loaded(&world, true)));

    world.move_obstacle(cart, [20.0, 0.0, 18.0]).unwrap();
    assert_eq!((world.snapshots().len(), world.pending_tiles() > 0), (0, true));
    assert!(world.apply([]).unwrap().is_up_to_date() && can_cross(&world));

    CheckpointManager::new().restore_checkpoint(&mut world, &blocked).unwrap();
    assert!(!can_cross(&world));
    world.remove_obstacle(cart).and(world.update()).unwrap();
    assert!(can_cross(&world));
}

#[test]
fn a_locked_door_stays_locked_while_colliders_reshape_its_walls() {
    let mut random = Random::new(6);
    for round in 0..40 {
        // The walls are turned, so each bake simplifies them a little differently.
        let hall = Scene::new().floor([-25.0, -4.0], [25.0, 4.0], 0.0);
        let level = Scene::new().place(hall, random.range(-0.15, 0.15), [20.0, 0.0, 10.0]).build();
        let config = DynamicNavMeshConfig::default();
        let mut world =
            DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap();
        let across = world.nav_mesh().polys().filter(|poly| {
            poly.corners().iter().any(|at| at.x <= 19.0)
                && poly.corners().iter().any(|at| at.x >= 19.0)
        });
        for poly in across.map(|poly| poly.reference()).collect::<Vec<_>>() {
            world.nav_mesh_mut().set_poly_flags(poly, PolyFlags::DISABLED).unwrap();
        }
        for z in [6.0, 14.0] {
            world.add_collider(block(random.range(15.0, 28.0), z)).and(world.update()).unwrap();
            assert!(!can_cross(&world), "round {round}");
        }
        assert!(!can_cross(&saved_and_loaded(&world, false)), "round {round}");
    }
}
