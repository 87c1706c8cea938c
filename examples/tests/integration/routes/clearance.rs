//! Borders and doors are true to the level, whether it is triangles, a scene's solids or colliders.

use std::sync::Arc;

use landmark_common::Vec2;
use waymark_dynamic::colliders::{BoxCollider, Collider, CylinderCollider, SphereCollider};

use super::*;

const MIDDLE: Vec3 = Vec3::new(19.07, 0.0, 14.31);

/// A floor with colliders on it, by each route that takes them, and by all others as their triangles.
fn with_colliders(colliders: &[Arc<dyn Collider>]) -> Vec<(&'static str, NavMesh)> {
    let (ground, agent) = (floor(38.0, 29.0).build(), AgentProfile::default());
    let mut world = dynamic(&ground, agent);
    let (mut scene, mut level) = (scene_of(&ground, agent), floor(38.0, 29.0));
    for collider in colliders {
        world.add_collider(collider.clone()).unwrap();
        let geometry = Geometry::from_collider_with_cell_size(&**collider, 0.02).unwrap();
        level = geometry.triangles().fold(level, |level, face| level.face(&face.map(Into::into)));
        scene = scene.with_geometry(geometry);
    }
    world.update().unwrap();
    let mut meshes = Vec::from(by_every_route(&level.build(), agent));
    meshes.extend([("colliders", world.nav_mesh().clone()), ("solids", mesh_of(&scene))]);
    meshes
}

/// A box 3 tall, whose middle is `along` from [`MIDDLE`] on its own z.
fn turned_box(half_sides: [f32; 2], along: f32, yaw: f32, area: u8) -> Arc<dyn Collider> {
    let centre = MIDDLE + Vec3::new(along * yaw.sin(), 1.5, along * yaw.cos());
    let collider = BoxCollider::new(centre, [half_sides[0], 1.5, half_sides[1]], area, 0.0);
    Arc::new(collider.with_rotation([0.0, (yaw / 2.0).sin(), 0.0, (yaw / 2.0).cos()]))
}

/// The least distance of the floor's polygons from a shape, which is given by the distance from it.
fn clearance(mesh: &NavMesh, distance: impl Fn(Vec3) -> f32) -> f32 {
    let mut least = f32::MAX;
    for poly in mesh.polys().filter(|poly| poly.center().y < 0.5) {
        let corners = poly.corners();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let points = (0..400).map(|step| from.lerp(*to, step as f32 / 400.0));
            let outside = points.map(|point| distance(point - MIDDLE));
            least = outside.fold(least, f32::min);
        }
    }
    least
}

#[track_caller]
fn assert_keeps_the_radius(collider: Arc<dyn Collider>, distance: impl Fn(Vec3) -> f32) {
    for (route, mesh) in with_colliders(std::slice::from_ref(&collider)) {
        let least = clearance(&mesh, &distance);
        assert!((0.59..0.65).contains(&least), "{route}, {collider:?}: {least}");
    }
}

#[test]
fn the_border_is_a_radius_from_a_box_at_any_angle() {
    for (yaw, area) in [(0.0f32, 63), (0.3, 0), (0.79, 63), (1.2, 5)] {
        assert_keeps_the_radius(turned_box([0.8, 2.0], 0.0, yaw, area), |at| {
            let local = Vec2::from_angle(yaw).rotate(Vec2::new(at.x, at.z));
            (local.abs() - Vec2::new(0.8, 2.0)).max(Vec2::ZERO).length()
        });
    }
}

#[test]
fn the_border_is_a_radius_from_round_colliders() {
    let pillar = CylinderCollider::new(MIDDLE, MIDDLE + 3.0 * Vec3::Y, 0.9, 63, 0.0);
    let ball = SphereCollider::new(MIDDLE + 1.4 * Vec3::Y, 0.9, 0, 0.0);
    for collider in [Arc::new(pillar) as Arc<dyn Collider>, Arc::new(ball)] {
        assert_keeps_the_radius(collider, |at| at.with_y(0.0).length() - 0.9);
    }
}

#[test]
fn a_door_is_open_from_a_tenth_over_the_agents_width_and_shut_below_it() {
    for (yaw, area) in [(0.0f32, 63), (0.2, 0), (0.5, 63)] {
        for (width, is_open) in [(1.3, true), (1.19, false)] {
            let walls = [-1.0, 1.0]
                .map(|side| turned_box([0.15, 10.0], side * (10.0 + width / 2.0), yaw, area));
            for (route, mesh) in with_colliders(&walls) {
                let length = way(&mesh, MIDDLE - 6.0 * Vec3::X, MIDDLE + 6.0 * Vec3::X);
                assert_eq!(length.is_some(), is_open, "{route}: {width} wide at {yaw}");
            }
        }
    }
}
