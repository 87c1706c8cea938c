//! Ground that stays triangles, with colliders, obstacles and checkpoints on it.

use std::sync::Arc;

use recast_test_levels::{Random, Scene};
use waymark::{PolyFlags, TileData};
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{
    Block, CheckpointManager, DynamicNavMesh, Geometry, Obstacle, Transform, Zone, ZoneBounds,
};

use crate::support::*;

fn zone(name: &str, geometry: &[Geometry], earlier: Option<&Zone>) -> Zone {
    let bounds = ZoneBounds { name: name.into(), block: Block::EVERYWHERE };
    Zone::new(&grid(), bounds, Vec::new(), geometry.into(), earlier).unwrap()
}

/// Two banks, with a gap from x = 17 to 23.
fn two_banks() -> Vec<Geometry> {
    let bank = Geometry::new(Scene::new().floor([0.0; 2], [17.0, 20.0], 0.0).build());
    vec![bank.clone(), bank.with_transform(Transform::at([23.0, 0.0, 0.0]))]
}

fn sorted(world: &DynamicNavMesh) -> Vec<TileData> {
    let mut tiles = polygons(world.nav_mesh());
    tiles.sort_by_key(|tile| (tile.header().x, tile.header().z, tile.header().layer));
    tiles
}

#[test]
fn a_collider_bridges_a_zones_ground_and_an_obstacle_shuts_the_bridge() {
    let mut world = world_of(&zone("banks", &two_banks(), None));
    assert!(!can_cross(&world));
    let deck = BoxCollider::new([20.0, -0.2, 10.0], [4.0, 0.2, 2.0], 63, 0.5);
    world.add_collider(Arc::new(deck)).and(world.update()).unwrap();
    assert!(can_cross(&world));
    let barrel = world.insert_obstacle(Obstacle::cylinder([20.0, 0.0, 10.0], 1.5, 1.0)).unwrap();
    world.update().unwrap();
    assert!(!can_cross(&world));
    world.remove_obstacle(barrel).and(world.update()).unwrap();
    assert!(can_cross(&world));
}

#[test]
fn a_lock_outlives_a_new_version_of_its_zone() {
    let (mut geometry, name) =
        (vec![Geometry::new(Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0).build())], "hall");
    let door = Obstacle::new([18.0, -1.0, -1.0], [20.0, 1.0, 21.0]).into_area(0).with_area(3);
    let first = zone(name, &geometry, None).with_obstacles([door.clone()]).unwrap();
    let mut world = world_of(&first);
    let mesh = world.nav_mesh_mut();
    let door_polygons: Vec<_> =
        mesh.polys().filter(|poly| poly.area() == 3).map(|poly| poly.reference()).collect();
    for poly in door_polygons {
        mesh.set_poly_flags(poly, PolyFlags::DISABLED).unwrap();
    }
    geometry.push(Geometry::new(Scene::new().cuboid([14.0, 0.0, 2.0], [25.0, 3.0, 4.0]).build()));
    let second = zone(name, &geometry, Some(&first)).with_obstacles([door]).unwrap();
    assert!(!world.set_zone(&second).and(world.update()).unwrap().tiles().is_empty());
    assert!(!can_cross(&world));
}

#[test]
fn after_any_edits_the_mesh_is_that_of_a_fresh_world_and_a_checkpoint_brings_back_the_first() {
    for seed in 0..12 {
        let (mut random, mut geometry) = (Random::new(seed), two_banks());
        let mut latest = zone("banks", &geometry, None);
        let mut world = world_of(&latest);
        let (first, checkpoint) =
            (sorted(&world), CheckpointManager::new().create_checkpoint(&world).unwrap());
        let (mut colliders, mut obstacles) = (Vec::new(), Vec::new());
        for _ in 0..12 {
            let spot = random_point(&mut random);
            match random.below(5) {
                0 => geometry.push(Geometry::new(
                    Scene::new().cuboid(spot.into(), (spot + 4.0).into()).build(),
                )),
                1 => drop(geometry.drain(2..geometry.len().min(3))),
                2 => obstacles.push(Obstacle::cylinder(spot, random.range(0.3, 2.0), 4.0)),
                3 => drop(world.remove_zone("banks")),
                _ => {
                    colliders.push(random_collider(&mut random));
                    world.add_collider(colliders[colliders.len() - 1].clone()).unwrap();
                }
            }
            latest =
                zone("banks", &geometry, Some(&latest)).with_obstacles(obstacles.clone()).unwrap();
            world.set_zone(&latest).and(world.update_tiles(random.below(4))).unwrap();
        }
        world.update().unwrap();
        let mut fresh =
            world_of(&zone("banks", &geometry, None).with_obstacles(obstacles).unwrap());
        for collider in colliders {
            fresh.add_collider(collider).unwrap();
        }
        fresh.update().unwrap();
        assert!(sorted(&world) == sorted(&fresh), "seed {seed}");
        CheckpointManager::new().restore_checkpoint(&mut world, &checkpoint).unwrap();
        assert!(sorted(&world) == first, "seed {seed}");
    }
}

fn strip(name: &str, from: f32, to: f32) -> ZoneBounds {
    ZoneBounds {
        name: name.into(),
        block: grid().block([from, -5.0, 0.0], [to, 5.0, 20.0]).unwrap(),
    }
}

#[test]
fn a_collider_bridges_two_zones_across_the_space_that_is_in_neither() {
    let mut world = DynamicNavMesh::on_grid(&grid()).unwrap();
    let deck = BoxCollider::new([20.0, -0.2, 10.0], [18.0, 0.2, 2.0], 63, 0.5);
    world.add_collider(Arc::new(deck)).unwrap();
    for bounds in [strip("west", 0.0, 10.0), strip("east", 30.0, 40.0)] {
        world.set_zone(&Zone::new(&grid(), bounds, vec![], two_banks(), None).unwrap()).unwrap();
    }
    world.update().unwrap();
    assert!(can_cross(&world) && world.zone_has_ground("west"));
    assert_eq!(area_at(world.nav_mesh(), [14.0, 0.0, 3.0]), None);
}

#[test]
fn a_checkpoint_brings_back_the_zone_that_showed_on_shared_ground() {
    let floor = vec![Geometry::new(Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0).build())];
    let (a, b) = (strip("a", 0.0, 25.0), strip("b", 15.0, 40.0));
    let zone = |own: &ZoneBounds, other: &ZoneBounds| {
        Zone::new(&grid(), own.clone(), vec![other.clone()], floor.clone(), None).unwrap()
    };
    let wall = Obstacle::new([21.0, 0.0, -1.0], [22.0, 2.0, 21.0]);
    let mut world = world_of(&zone(&b, &a));
    world.set_zone(&zone(&a, &b).with_obstacles([wall]).unwrap()).and(world.update()).unwrap();
    let (before, checkpoints) = (sorted(&world), CheckpointManager::new());
    let checkpoint = checkpoints.create_checkpoint(&world).unwrap();
    world.remove_zone("b");
    checkpoints.restore_checkpoint(&mut world, &checkpoint).unwrap();
    assert!(!can_cross(&world) && sorted(&world) == before);
}

#[test]
fn a_zone_is_refused_by_a_mesh_on_another_grid_and_by_a_voxel_file() {
    let zone = zone("banks", &two_banks(), None);
    assert!(banks().set_zone(&zone).unwrap_err().to_string().contains("on_grid"));
    let refusal = world_of(&zone).to_voxel_file().to_bytes().unwrap_err();
    assert!(refusal.to_string().contains("zone"), "{refusal}");
}
