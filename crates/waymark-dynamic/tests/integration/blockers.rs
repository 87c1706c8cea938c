//! The obstacles that stand in for geometry, against its bake.

use recast_test_levels::{Random, Scene};
use waymark_dynamic::colliders::{BoxCollider, SphereCollider};
use waymark_dynamic::{AgentProfile, DynamicNavMesh, Geometry, Transform};

use crate::support::*;

fn floor() -> Geometry {
    Geometry::new(Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0).build())
}

fn count(geometry: &Geometry) -> usize {
    geometry.blockers(AgentProfile::default()).len()
}

/// The floor with the geometry's blockers, and with the geometry baked.
fn waiting_and_baked(geometry: &Geometry) -> [DynamicNavMesh; 2] {
    let blocked = zone_of(&[floor()]).with_obstacles(geometry.blockers(AgentProfile::default()));
    [world_of(&blocked.unwrap()), world_of(&zone_of(&[floor(), geometry.clone()]))]
}

fn crossings(geometry: &Geometry) -> [bool; 2] {
    waiting_and_baked(geometry).each_ref().map(can_cross)
}

#[test]
fn a_box_across_the_floor_blocks_it_at_just_the_heights_at_which_its_bake_does() {
    let mut outcomes = [0; 2];
    for bottom in [-1.0, 0.0, 0.5, 1.0, 1.7, 1.95, 2.05, 2.5] {
        for thickness in [0.05, 0.3, 0.85, 0.99, 1.05, 2.05] {
            let slab = Geometry::cuboid([16.0, bottom, -1.0], [22.0, bottom + thickness, 21.0]);
            let [waiting, baked] = crossings(&slab);
            assert_eq!(waiting, baked, "{thickness} thick from {bottom}");
            assert_eq!(count(&slab), 1);
            outcomes[usize::from(baked)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 10));
}

#[test]
fn a_step_takes_no_ground_unless_it_only_blocks() {
    let kerb = |area| {
        let collider = BoxCollider::new([20.0, 0.1, 10.0], [2.0, 0.1, 11.0], area, 0.0);
        Geometry::from_collider(&collider).unwrap()
    };
    let [waiting, _] = waiting_and_baked(&kerb(63));
    assert!(polygons(waiting.nav_mesh()) == polygons(world_of(&zone_of(&[floor()])).nav_mesh()));
    assert_eq!(crossings(&kerb(0)), [false; 2]);
}

/// A wall from z = -15 to 15, 12 tall, with a doorway from -1.2 to 1.2. Two of its triangles reach
/// from the floor to above the middle of that.
fn wall_with_doorway() -> Scene {
    let half = |scene: Scene, side: f32| {
        let at = |z: f32, y: f32| [0.0, y, side * z];
        let scene = scene.face(&[at(15.0, 0.0), at(1.2, 0.0), at(1.2, 2.4)]);
        let scene = scene.face(&[at(15.0, 0.0), at(1.2, 2.4), at(0.0, 12.0)]);
        scene.face(&[at(15.0, 0.0), at(0.0, 12.0), at(15.0, 12.0)])
    };
    half(half(Scene::new(), 1.0), -1.0).face(&[[0.0, 2.4, 1.2], [0.0, 2.4, -1.2], [0.0, 12.0, 0.0]])
}

#[test]
fn a_doorway_stays_open_and_its_wall_is_shut_at_any_angle() {
    let mut random = Random::new(5);
    let thick = Scene::new()
        .cuboid([-0.2, 0.0, -15.0], [0.2, 3.0, -1.2])
        .cuboid([-0.2, 0.0, 1.2], [0.2, 3.0, 15.0])
        .cuboid([-0.2, 2.4, -1.2], [0.2, 3.0, 1.2]);
    let thin = Geometry::new(wall_with_doorway().build());
    for wall in [thin.clone(), Geometry::new(thick.build()).with_solid(true)] {
        for yaw in [0.0, 180.0].into_iter().chain((0..4).map(|_| random.range(-30.0, 30.0))) {
            let placed =
                |z| wall.clone().with_transform(Transform::at([20.0, 0.0, z]).with_yaw(yaw));
            assert_eq!(crossings(&placed(10.0)), [true; 2], "{yaw}");
            let door = Geometry::cuboid([18.5, 0.0, 8.5], [21.5, 2.0, 11.5]);
            let [mut shut, _] = waiting_and_baked(&placed(10.0));
            shut.insert_obstacle(door.blockers(AgentProfile::default()).remove(0)).unwrap();
            shut.update().unwrap();
            assert!(!can_cross(&shut), "{yaw}");
            assert_eq!(count(&thin.clone().with_transform(placed(10.0).transform)), 3);
        }
    }
}

#[test]
fn gentle_terrain_has_none_and_a_large_mesh_keeps_its_largest_walls() {
    let mut random = Random::new(2);
    let mut heights = |most: f32| (0..90_000).map(|_| random.range(0.0, most)).collect::<Vec<_>>();
    assert_eq!(count(&Geometry::heightmap(heights(0.7), [300, 300], [1.0; 2])), 0);
    assert_eq!(count(&Geometry::heightmap(heights(20.0), [300, 300], [1.0; 2])), 256);

    let post = |scene: Scene, at: u16| {
        let x = 50.0 + f32::from(at);
        scene.cuboid([x, 0.0, 0.0], [x + 0.2, 2.0, 0.2])
    };
    let fence = (0..3000).fold(Scene::new(), post).wall([20.0, 0.0, -1.0], [20.0, 0.0, 21.0], 2.0);
    let fence = Geometry::new(fence.build());
    assert_eq!((count(&fence), crossings(&fence)), (256, [false; 2]));

    let ball = SphereCollider::new([0.0; 3], 40.0, 63, 0.0);
    assert_eq!(count(&Geometry::from_collider(&ball).unwrap()), 1);
    assert_eq!(count(&Geometry::cuboid([0.0; 3], [f32::NAN; 3])), 0);
}
