//! What only an exact mesh gets right, and where a mesh has to do with voxels.

use std::sync::Arc;

use glam::Quat;
use landmark_common::{Level, LevelVolume};
use recast_test_levels::{Random, Scene, town};
use waymark::binary_format::RefWidth;
use waymark_dynamic::colliders::{BoxCollider, Canvas, Collider, Column, SphereCollider, Surface};
use waymark_dynamic::{
    Block, DynamicNavMesh, DynamicNavMeshConfig, Geometry, Obstacle, Result, Vec3, Zone, ZoneBounds,
};

use crate::support::*;

fn bytes_of(world: &DynamicNavMesh) -> Vec<Vec<u8>> {
    polygons(world.nav_mesh()).iter().map(|tile| tile.to_bytes(RefWidth::Bits32).unwrap()).collect()
}

fn floor_at(y: f32) -> DynamicNavMesh {
    let level = Scene::new().floor([0.0; 2], [40.0, 20.0], y).build();
    DynamicNavMesh::from_triangles(config(), &level.vertices, &level.indices).unwrap()
}

#[test]
fn new_static_triangles_rebake_their_own_tiles_into_those_of_a_full_bake() {
    let before = town(64.0, 2);
    let config = DynamicNavMeshConfig::default().with_bounds_around(&before.vertices, 5.0);
    let chest = Scene::new().cuboid([27.9, 0.0, 13.7], [30.1, 1.7, 15.2]).build();
    let mut after = before.clone();
    after.indices.extend(chest.indices.iter().map(|at| at + before.vertices.len() as u32 / 3));
    after.vertices.extend(chest.vertices);
    let [mut edited, fresh] = [&before, &after].map(|level| {
        DynamicNavMesh::from_triangles(config.clone(), &level.vertices, &level.indices).unwrap()
    });
    edited.set_static_geometry(&after.vertices, &after.indices).unwrap();
    assert!((1..=4).contains(&edited.pending_tiles()));
    edited.update().unwrap();
    assert!(bytes_of(&edited) == bytes_of(&fresh));
}

#[test]
fn an_edited_zone_has_the_bytes_of_one_that_is_baked_whole() {
    let (mut random, mut geometry) = (Random::new(3), vec![Geometry::new(town(64.0, 2))]);
    let mut zone = zone_of(&geometry);
    let mut world = world_of(&zone);
    for step in 0..8 {
        geometry.push(Geometry::from_collider(&*random_collider(&mut random)).unwrap());
        let bounds = ZoneBounds { name: "all".into(), block: Block::EVERYWHERE };
        zone = Zone::new(&grid(), bounds, Vec::new(), geometry.clone(), Some(&zone)).unwrap();
        world.set_zone(&zone).unwrap();
        assert!(world.pending_tiles() <= 4);
        world.update().unwrap();
        assert!(bytes_of(&world) == bytes_of(&world_of(&zone_of(&geometry))), "step {step}");
    }
}

#[test]
fn a_collider_marks_its_own_top_to_its_edge_and_not_the_floor_under_it() {
    let mut world = floor_at(0.0);
    let rug = BoxCollider::new([6.05, -0.1, 6.05], [2.0, 0.1, 2.0], 3, 0.0);
    // Its top leaves the floor at about x = 16, and is 3 above it at x = 24.
    let ramp = BoxCollider::new([20.0, 1.4, 10.0], [7.0, 0.1, 3.0], 7, 0.0);
    let dome = SphereCollider::new([33.0, -9.0, 10.0], 9.5, 9, 0.0);
    world.add_collider(Arc::new(rug)).unwrap();
    world.add_collider(Arc::new(ramp.with_rotation(Quat::from_rotation_z(0.36)))).unwrap();
    world.add_collider(Arc::new(dome)).unwrap();
    world.update().unwrap();
    for (point, area) in [
        ([8.04, 0.0, 6.0], 3),
        ([8.06, 0.0, 6.0], 0),
        ([17.0, 0.4, 10.0], 7),
        ([24.5, 3.2, 10.0], 7),
        ([24.5, 0.0, 10.0], 0),
        ([14.5, 0.0, 10.0], 0),
        ([33.0, 0.5, 10.0], 9),
        ([35.8, 0.1, 10.0], 9),
        ([36.4, 0.0, 10.0], 0),
    ] {
        assert_eq!(area_at(world.nav_mesh(), point), Some(area), "{point:?}");
    }
}

#[test]
fn an_area_takes_in_a_floor_that_lies_at_its_bottom() {
    for y in [0.0, 0.03, 0.11, 0.19] {
        let mut world = floor_at(y);
        let pond = Obstacle::new([5.0, y, 5.0], [9.0, y + 1.0, 9.0]).with_area(4).into_area(0);
        world.insert_obstacle(pond).and(world.update()).unwrap();
        assert_eq!(area_at(world.nav_mesh(), [7.0, y, 7.0]), Some(4), "{y}");
    }
}

#[test]
fn an_open_volume_gives_back_just_its_own_part_of_a_closed_one() {
    let volume = |[x0, x1]: [f32; 2], [z0, z1]: [f32; 2], area| {
        let outline = [[x0, 0.0, z0], [x0, 0.0, z1], [x1, 0.0, z1], [x1, 0.0, z0]].map(Vec3::from);
        LevelVolume::new(outline.into(), -1.0, 1.0, area)
    };
    for (width, is_open) in [(1.3, true), (1.15, false)] {
        let mut level = Level::default();
        level.mesh = Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0).build();
        let river = volume([17.0, 23.0], [-1.0, 21.0], LevelVolume::JUMP_AREA);
        level.volumes = vec![river, volume([17.0, 23.0], [7.1, 7.1 + width], 2)];
        assert_eq!(can_cross(&world_of(&zone_of(&[Geometry::from_level(level)]))), is_open);
    }
}

#[test]
fn a_collider_with_no_triangles_gives_voxel_tiles_that_join_the_exact_ones() {
    #[derive(Debug)]
    struct Mound;
    impl Collider for Mound {
        fn bounds(&self) -> (Vec3, Vec3) {
            (Vec3::new(20.0, 0.0, 5.0), Vec3::new(22.0, 3.0, 7.0))
        }

        fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
            let column = Column { bottom: 0.0, top: 3.0, normal_y: 1.0 };
            canvas.columns(self.bounds(), Surface::new(0, 0.0), |_, _| Some(column));
            Ok(())
        }
    }
    let mut world = floor_at(0.05);
    world.add_collider(Arc::new(Mound)).and(world.update()).unwrap();
    assert!(can_cross(&world) && area_at(world.nav_mesh(), [21.0, 0.0, 6.0]).is_none());
    for tile in polygons(world.nav_mesh()) {
        let height = if [tile.header().x, tile.header().z] == [1, 0] { 0.2 } else { 0.05 };
        assert!(tile.vertices().iter().all(|corner| (corner.y - height).abs() < 1e-4));
    }
}

#[test]
fn a_closed_solid_among_static_triangles_has_no_ground_inside_it_and_none_in_a_voxel_file() {
    let level = Scene::new().floor([0.0; 2], [40.0, 20.0], 0.0);
    let level = level.cuboid([4.0, -1.0, 3.0], [36.0, 4.0, 17.0]).build();
    let world = DynamicNavMesh::from_triangles(config(), &level.vertices, &level.indices).unwrap();
    for world in [&saved_and_loaded(&world, true), &world] {
        let areas = [0.0, 4.0].map(|y| area_at(world.nav_mesh(), [20.0, y, 10.0]));
        assert_eq!(areas, [None, Some(0)]);
    }
}
