//! Each collider's voxels against the distance function of its shape.

use std::sync::Arc;

use glam::{Quat, Vec2};
use recast_test_levels::{Random, Scene};
use waymark_dynamic::colliders::*;
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig, Vec3};

use crate::support::area_at;

/// Negative inside.
type Distance = Box<dyn Fn(Vec3) -> f32>;

/// A cell's diagonal, and a cell more for the rounding of heights.
const TOLERANCE: f32 = 0.55;

fn vector(random: &mut Random, low: f32, high: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.range(low, high)))
}

fn box_distance(offset: Vec3, half: Vec3) -> f32 {
    let beyond = offset.abs() - half;
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
}

fn shape(kind: usize, random: &mut Random) -> (Arc<dyn Collider>, Distance) {
    let (at, half, radius) =
        (vector(random, -1.0, 1.0), vector(random, 0.1, 2.0), random.range(0.1, 2.0));
    let turn = Quat::from_scaled_axis(vector(random, -2.0, 2.0));
    let (local, reach) =
        (move |point: Vec3| turn.inverse() * (point - at), turn * Vec3::Y * half.y);
    let mut cuboid = Scene::new().cuboid((-half).into(), half.into()).build();
    cuboid.transform(|point| at + turn * point);
    let in_box = move |point| box_distance(local(point), half);
    match kind {
        0 => (Arc::new(BoxCollider::new(at, half, 63, 0.5).with_rotation(turn)), Box::new(in_box)),
        1 => (
            Arc::new(SphereCollider::new(at, radius, 63, 0.5)),
            Box::new(move |point| point.distance(at) - radius),
        ),
        2 => {
            let distance = move |point| box_distance(local(point), Vec3::Y * half.y) - radius;
            (
                Arc::new(CapsuleCollider::new(at - reach, at + reach, radius, 63, 0.5)),
                Box::new(distance),
            )
        }
        3 => {
            let flat = move |p: Vec3| Vec3::new(Vec2::new(p.x, p.z).length(), p.y, 0.0);
            let distance =
                move |point| box_distance(flat(local(point)), Vec3::new(radius, half.y, 9.0));
            (
                Arc::new(CylinderCollider::new(at - reach, at + reach, radius, 63, 0.5)),
                Box::new(distance),
            )
        }
        4 => (
            Arc::new(ConvexTrimeshCollider::new(&cuboid.vertices, &cuboid.indices, 63, 0.5)),
            Box::new(in_box),
        ),
        5 => {
            let distance = move |point| in_box(point).abs();
            (
                Arc::new(TrimeshCollider::new(&cuboid.vertices, &cuboid.indices, 63, 0.5)),
                Box::new(distance),
            )
        }
        _ => {
            let [(a, to_a), (b, to_b)] = [shape(2, random), shape(0, random)];
            (
                Arc::new(CompositeCollider::new(vec![a, b])),
                Box::new(move |point| to_a(point).min(to_b(point))),
            )
        }
    }
}

#[test]
fn voxels_hold_all_of_each_shape_and_nothing_far_from_it() {
    let config = DynamicNavMeshConfig::default().with_bounds([-9.0; 3], [9.0; 3]);
    for (kind, seed) in (0..7).flat_map(|kind| (0..8).map(move |seed| (kind, seed))) {
        let (mut random, mut world) =
            (Random::new(seed), DynamicNavMesh::with_tile_grid(config.clone(), 2, 3).unwrap());
        let (collider, distance) = shape(kind, &mut random);
        let ((min, max), shift) = (collider.bounds(), vector(&mut random, -2.0, 2.0));
        let id = world.add_collider(collider).unwrap();
        world.move_collider(id, (min + max) / 2.0 + shift).unwrap();
        let (query, mut solid) = (world.voxel_query(), 0);
        for _ in 0..3000 {
            let point = min - 0.7 + (max - min + 1.4) * vector(&mut random, 0.0, 1.0);
            let (is_solid, distance) =
                (query.raycast(point + shift, point + shift).is_some(), distance(point));
            // A cylinder's sides are flat, and lie up to a twentieth of a cell inside it.
            let is_inside = distance < if kind == 3 { -0.016 } else { -1e-4 };
            assert!(
                if is_solid { distance < TOLERANCE } else { !is_inside },
                "kind {kind}, seed {seed}: {distance}"
            );
            assert!(distance > 0.0 || (point.cmpge(min - 1e-4) & point.cmple(max + 1e-4)).all());
            solid += usize::from(is_solid);
            // No ray gets out of a closed shape, which is what tests a shell.
            let (middle, outside) =
                ((min + max) / 2.0 + shift, (point - (min + max) / 2.0).normalize() * 9.0);
            assert!(kind == 6 || query.raycast(middle, middle + outside).is_some());
        }
        assert!(solid > 20, "kind {kind}, seed {seed}");
    }
}

#[test]
fn tops_are_walkable_where_they_are_flat_enough() {
    let tilted = |degrees: f32| {
        BoxCollider::new([0.0; 3], [5.0, 0.1, 5.0], 63, 0.5)
            .with_rotation(Quat::from_rotation_z(degrees.to_radians()))
    };
    let mut inverted = Scene::new().cuboid([-4.0; 3], [4.0; 3]).build();
    inverted.indices.reverse();
    let cases: [(Arc<dyn Collider>, [f32; 3], bool); 7] = [
        (Arc::new(tilted(30.0)), [0.0, 0.3, 0.0], true),
        (Arc::new(tilted(50.0)), [0.0, 0.3, 0.0], false),
        (Arc::new(SphereCollider::new([0.0; 3], 8.0, 63, 0.0)), [0.0, 8.0, 0.0], true),
        (Arc::new(SphereCollider::new([0.0; 3], 8.0, 63, 0.0)), [6.4, 4.8, 0.0], false),
        (
            Arc::new(CylinderCollider::new([0.0; 3], [0.0, 2.0, 0.0], 3.0, 63, 0.0)),
            [0.0, 2.0, 0.0],
            true,
        ),
        (
            Arc::new(CylinderCollider::new([0.0, 2.0, 0.0], [0.0; 3], 3.0, 0, 0.0)),
            [0.0, 2.0, 0.0],
            false,
        ),
        (
            Arc::new(ConvexTrimeshCollider::new(&inverted.vertices, &inverted.indices, 63, 0.0)),
            [0.0, 4.0, 0.0],
            true,
        ),
    ];
    for (case, (collider, point, is_walkable)) in cases.into_iter().enumerate() {
        let mut world = DynamicNavMesh::new(DynamicNavMeshConfig::default()).unwrap();
        world.add_collider(collider).and(world.update()).unwrap();
        assert_eq!(area_at(world.nav_mesh(), point).is_some(), is_walkable, "case {case}");
    }
}
