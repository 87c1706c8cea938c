//! Colliders come and go, and the mesh follows.

use std::sync::Arc;

use landmark::{RecastBuilder, RecastConfig};
use recast_test_levels::{Random, town};
use waymark::{NavMesh, PolyFlags};
use waymark_dynamic::colliders::*;
use waymark_dynamic::*;

use crate::support::*;

#[test]
fn without_colliders_the_mesh_is_that_of_a_static_bake() {
    let level = town(64.0, 2);
    let config = DynamicNavMeshConfig::default().with_bounds_around(&level.vertices, 5.0);
    let recast =
        RecastConfig::default().with_bounds(config.world_min, config.world_max).with_tile_size(48);
    let fixed =
        NavMesh::bake(&RecastBuilder::new(recast), &level.vertices, &level.indices).unwrap();
    let world = DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap();
    assert!(polygons(world.nav_mesh()) == polygons(&fixed));
}

#[test]
fn an_agents_profile_gives_the_mesh_of_a_static_bake_for_it() {
    let level = town(32.0, 2);
    let agent = AgentProfile::default().with_radius(1.0).with_height(3.0).with_cell_size(0.5);
    let config = DynamicNavMeshConfig::for_agent(agent).with_bounds_around(&level.vertices, 5.0);
    let recast = RecastConfig::for_agent(agent).with_bounds(config.world_min, config.world_max);
    let builder = RecastBuilder::new(recast.with_tile_size(48));
    let fixed = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    let world = DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap();
    assert!(fixed.poly_count() > 0 && polygons(world.nav_mesh()) == polygons(&fixed));
}

#[test]
fn an_id_survives_as_a_number() {
    let mut world = banks();
    let [first, second] = [5.0, 9.0].map(|x| world.add_collider(block(x, 5.0)).unwrap());
    world.remove_collider(ColliderId::from_bits(second.to_bits())).unwrap();
    assert!(world.colliders().map(|(id, _)| id).eq([first]));
}

#[test]
fn a_bridge_joins_two_banks_until_it_is_blocked_or_moved() {
    let mut world = banks();
    assert!(!can_cross(&world));
    let bridge = world
        .add_collider(Arc::new(BoxCollider::new([20.0, 0.0, 10.0], [4.0, 0.2, 1.5], 7, 0.5)))
        .unwrap();
    assert_eq!(world.update().unwrap().tiles(), [[1, 0]]);
    assert!(can_cross(&world));
    assert_eq!(area_at(world.nav_mesh(), [20.0, 0.2, 10.0]), Some(7));

    // It is lower than a step, and its threshold would make any other area walkable.
    let kerb = world
        .add_collider(Arc::new(BoxCollider::new([20.0, 0.3, 10.0], [0.3, 0.3, 2.0], 0, 1.0)))
        .unwrap();
    world.update().unwrap();
    assert!(!can_cross(&world));
    world.remove_collider(kerb).unwrap();
    for (x, crossable) in [(25.0, false), (20.5, true)] {
        world.move_collider(bridge, [x, 0.0, 4.0]).unwrap();
        world.update().unwrap();
        assert_eq!(can_cross(&world), crossable);
    }
}

#[test]
fn a_bar_of_area_0_blocks_though_it_floats_within_a_step_of_the_floor() {
    let mut world = banks();
    let bridge = BoxCollider::new([20.0, -0.2, 10.0], [4.0, 0.2, 3.0], 63, 0.5);
    world.add_collider(Arc::new(bridge)).unwrap();
    // Over static ground, over the bridge, and over everybody's head.
    for (x, y, is_open) in [(10.0, 0.6, false), (20.0, 0.6, false), (10.0, 2.5, true)] {
        let bar = BoxCollider::new([x, y, 10.0], [0.5, 0.1, 11.0], 0, 0.0);
        let bar = world.add_collider(Arc::new(bar)).unwrap();
        world.update().unwrap();
        assert_eq!(can_cross(&world), is_open, "at {x}, {y}");
        world.remove_collider(bar).unwrap();
    }
}

#[test]
fn a_solid_leaves_no_ground_inside_it_even_where_it_leaves_the_world() {
    for (y, half_height) in [(2.0, 2.5), (0.0, 500.0), (-100.0, 104.0)] {
        let mut world = banks();
        world
            .add_collider(Arc::new(BoxCollider::new(
                [8.0, y, 10.0],
                [5.0, half_height, 5.0],
                63,
                0.5,
            )))
            .unwrap();
        world.update().unwrap();
        assert_eq!(area_at(world.nav_mesh(), [8.0, 0.0, 10.0]), None);
        let top = (y + half_height).min(10.0);
        assert_eq!(area_at(world.nav_mesh(), [8.0, top, 10.0]).is_some(), top < 10.0);
    }
}

#[test]
fn any_edits_give_the_mesh_of_their_final_colliders_and_a_checkpoint_the_first() {
    for seed in 0..12 {
        let (mut world, mut random) = (banks(), Random::new(seed));
        let start = CheckpointManager::new().create_checkpoint(&world).unwrap();
        let mut live: Vec<(ColliderId, Option<Vec3>)> = Vec::new();
        for _ in 0..40 {
            let (at, to) = (random.below(live.len().max(1)), random_point(&mut random));
            match (random.below(6), live.get_mut(at)) {
                (0, Some(_)) => world.remove_collider(live.remove(at).0).unwrap(),
                (1, Some((id, moved))) => world.move_collider(*id, *moved.insert(to)).unwrap(),
                (2, Some((id, moved))) => {
                    *moved = None;
                    world.replace_collider(*id, random_collider(&mut random)).unwrap();
                }
                _ => live.push((world.add_collider(random_collider(&mut random)).unwrap(), None)),
            }
            world.update_tiles(random.below(3)).unwrap();
        }
        let mut fresh = banks();
        for &(id, moved) in live.iter().rev() {
            let id = fresh.add_collider(world.collider(id).unwrap().clone()).unwrap();
            moved.into_iter().for_each(|to| fresh.move_collider(id, to).unwrap());
        }
        world.update().and(fresh.update()).unwrap();
        assert!(polygons(world.nav_mesh()) == polygons(fresh.nav_mesh()), "seed {seed}");
        assert!(polygons(world.nav_mesh()) != polygons(banks().nav_mesh()));

        CheckpointManager::new().restore_checkpoint(&mut world, &start).unwrap();
        fresh
            .colliders()
            .collect::<Vec<_>>()
            .iter()
            .for_each(|(id, _)| fresh.remove_collider(*id).unwrap());
        fresh.update().unwrap();
        assert!(
            [world, fresh]
                .iter()
                .all(|world| polygons(world.nav_mesh()) == polygons(banks().nav_mesh()))
        );
    }
}

#[test]
fn a_checkpoint_rebuilds_only_what_differs() {
    let (mut world, manager) = (banks(), CheckpointManager::new());
    let [kept, removed] =
        [block(7.0, 7.0), block(35.0, 7.0)].map(|block| world.add_collider(block).unwrap());
    world.update().unwrap();
    let (before, checkpoint) =
        (polygons(world.nav_mesh()), manager.create_checkpoint(&world).unwrap());
    world.remove_collider(removed).unwrap();
    world.update().unwrap();
    world.add_collider(block(7.0, 18.0)).unwrap();
    assert_eq!(manager.restore_checkpoint(&mut world, &checkpoint).unwrap().tiles(), [[2, 0]]);
    assert!(world.colliders().map(|(id, _)| id).eq([kept, removed]));

    world.set_static_geometry(&[], &[]).and(world.update()).unwrap();
    assert_eq!(world.nav_mesh().tile_count(), 0);
    manager.restore_checkpoint(&mut world, &checkpoint).unwrap();
    assert!(polygons(world.nav_mesh()) == before);
    assert!(manager.restore_checkpoint(&mut banks(), &checkpoint).is_err());
}

#[test]
fn a_stale_result_never_replaces_a_newer_one() {
    let mut world = banks();
    let rebuilt = |world: &DynamicNavMesh| world.snapshots().next().unwrap().rebuild().unwrap();
    let is_open = |world: &DynamicNavMesh| {
        [4.0, 9.0].map(|x| area_at(world.nav_mesh(), [x, 0.0, 7.0]).is_some())
    };
    let id = world.add_collider(block(4.0, 7.0)).unwrap();
    let older = rebuilt(&world);
    world.move_collider(id, [9.0, 1.0, 7.0]).unwrap();
    let newer = rebuilt(&world);

    assert_eq!(world.apply([older.clone()]).unwrap().pending(), 1);
    assert_eq!(is_open(&world), [false, true]);
    assert!(world.apply([newer.clone(), older.clone()]).unwrap().is_up_to_date());
    assert!(world.apply([older.clone()]).unwrap().tiles().is_empty());
    assert_eq!(is_open(&world), [true, false]);
    assert!(banks().apply([newer]).is_err());

    let id = world.add_collider(block(4.0, 7.0)).unwrap();
    let undone = rebuilt(&world);
    world.remove_collider(id).unwrap();
    assert_eq!(world.apply([undone]).unwrap(), TileChanges::default());
}

#[test]
fn a_tile_that_fails_keeps_its_polygons_and_holds_up_no_other() {
    #[derive(Debug)]
    struct Faulty;
    impl Collider for Faulty {
        fn bounds(&self) -> (Vec3, Vec3) {
            (Vec3::splat(5.0), Vec3::splat(6.0))
        }

        fn rasterize(&self, _: &mut Canvas<'_>) -> Result<()> {
            Surface::new(99, 0.0).validate()
        }
    }
    let mut world = banks();
    let faulty = world.add_collider(Arc::new(Faulty)).unwrap();
    world.add_collider(block(35.0, 7.0)).unwrap();
    assert!(matches!(world.update_tiles(1), Err(DynamicError::Rebuild { x: 0, z: 0, .. })));
    assert_eq!(world.update_tiles(1).unwrap().tiles(), [[2, 0]]);
    assert!(area_at(world.nav_mesh(), [5.5, 0.0, 5.5]).is_some());
    assert!(world.to_voxel_file().to_bytes().unwrap_err().to_string().contains("tile (0, 0)"));
    world.remove_collider(faulty).unwrap();
    assert!(world.update().unwrap().is_up_to_date());
}

#[test]
fn a_grid_of_oblong_tiles_takes_ground_and_flags_from_colliders_alone() {
    let config =
        config().with_area_flags(|area| PolyFlags::from_bits_retain(1 | u16::from(area) << 8));
    let mut world = DynamicNavMesh::with_tile_grid(config, 5, 1).unwrap();
    world
        .add_collider(Arc::new(BoxCollider::new([20.0, -0.5, 10.0], [20.0, 0.5, 10.0], 3, 0.5)))
        .unwrap();
    assert_eq!(world.update().unwrap().tiles().len(), 5);
    assert!(can_cross(&world));
    assert!(world.nav_mesh().polys().all(|poly| poly.flags().bits() == 0x301));
}

#[test]
fn jobs_run_in_order_and_a_limit_is_reported() {
    let (mut world, mut jobs) = (banks(), JobProcessor::with_limit(2));
    jobs.push(ColliderAdditionJob::new(block(7.0, 7.0))).unwrap();
    let id = jobs.process(&mut world, 9).remove(0).unwrap();
    (0..2).for_each(|_| jobs.push(ColliderRemovalJob::new(id)).unwrap());
    assert!(matches!(jobs.push(ColliderRemovalJob::new(id)), Err(DynamicError::JobQueueFull)));
    assert!(matches!(
        jobs.process(&mut world, 9)[..],
        [Ok(_), Err(DynamicError::ColliderNotFound)]
    ));
    assert!(jobs.is_empty() && world.colliders().len() == 0);
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let (mut world, one) = (banks(), [1.0; 3]);
    let colliders: [(Arc<dyn Collider>, &str); 8] = [
        (Arc::new(BoxCollider::new([f32::NAN; 3], one, 0, 0.0)), "center"),
        (Arc::new(BoxCollider::new(one, [-1.0; 3], 0, 0.0)), "half_extents"),
        (Arc::new(BoxCollider::new(one, one, 64, 0.0)), "area"),
        (Arc::new(BoxCollider::new(one, one, 0, 0.0).with_rotation([0.0; 4])), "quaternion"),
        (Arc::new(SphereCollider::new(one, 1e6, 0, 0.0)), "cell height"),
        (Arc::new(CylinderCollider::new(one, one, 1.0, 0, f32::NAN)), "flag_merge_threshold"),
        (Arc::new(ConvexTrimeshCollider::new(&one, &[0, 0, 1], 0, 0.0)), "indices"),
        (
            Arc::new(CompositeCollider::new(vec![Arc::new(CapsuleCollider::new(
                one, one, -1.0, 0, 0.0,
            ))])),
            "radius",
        ),
    ];
    let worlds = [
        (DynamicNavMesh::with_tile_grid(config(), 0, 1), "tiles_x"),
        (DynamicNavMesh::new(config().with_cell_size(0.0)), "cell size"),
        (DynamicNavMesh::new(config().with_world_max([-1.0; 3])), "world_min"),
        (DynamicNavMesh::with_tile_grid(config().with_cell_size(1e-3), 1, 1), "cells"),
    ];
    let errors = colliders.map(|(collider, word)| (world.add_collider(collider).err(), word));
    for (error, word) in errors.into_iter().chain(worlds.map(|(world, word)| (world.err(), word))) {
        assert!(error.unwrap().to_string().contains(word), "{word}");
    }
    assert_eq!((world.colliders().len(), world.pending_tiles()), (0, 0));
}
