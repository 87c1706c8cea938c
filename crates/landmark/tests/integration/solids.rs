//! No ground stays inside a closed solid, and no real floor is taken for one.

use landmark::{NULL_AREA, RecastBuilder, RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene};

use crate::geometry::{Ground, bake};

fn floor() -> Scene {
    Scene::new().floor([0.0; 2], [30.0; 2], 0.0)
}

fn with_box(level: Scene) -> Scene {
    level.cuboid([10.0, 0.0, 10.0], [20.0, 5.0, 20.0])
}

fn with_inward_box(mut level: TriMesh, min: [f32; 3], max: [f32; 3]) -> TriMesh {
    let mut room = Scene::new().cuboid(min, max).build();
    room.indices.reverse();
    level.append(&room);
    level
}

/// The heights of the walkable spans over a point, to a tenth.
fn floors_with(config: RecastConfig, level: &TriMesh, [x, z]: [f32; 2]) -> Vec<f32> {
    let field = RecastBuilder::new(config).build_heightfield(&level.vertices, &level.indices);
    let (field, point) = (field.unwrap(), Vec3::new(x, 0.0, z));
    let lattice = field.lattice();
    let cell = (point - lattice.origin()) / lattice.cs();
    let spans =
        field.column(cell.x as usize, cell.z as usize).filter(|span| span.area != NULL_AREA);
    spans.map(|span| (lattice.position(0, span.max.into(), 0).y * 10.0).round() / 10.0).collect()
}

fn floors(level: &TriMesh, point: [f32; 2]) -> Vec<f32> {
    floors_with(RecastConfig::default(), level, point)
}

#[test]
fn a_closed_box_has_ground_only_on_top_in_one_piece_and_in_tiles_that_lie_within_it() {
    let level = with_box(floor()).build();
    for tile_size in [0, 16, 50] {
        let config = RecastConfig::default().with_tile_size(tile_size);
        let (ground, mut random) = (Ground::baked(&level, config), Random::new(1));
        for _ in 0..1000 {
            let [x, z] = [(); 2].map(|()| random.range(10.0, 20.0));
            assert!(ground.at(x, z).all(|(y, _)| y > 4.9), "{x}, {z} in tiles of {tile_size}");
        }
        assert!(ground.covers(15.0, 15.0) && ground.covers(5.0, 5.0));
    }
    assert_eq!(floors_with(RecastConfig::default().with_compat(true), &level, [15.0; 2]).len(), 2);
}

#[test]
fn a_solid_is_filled_if_its_top_is_beyond_the_bounds_or_its_bottom_is_a_step_up() {
    let low = RecastConfig::default().with_bounds(Vec3::ZERO, Vec3::new(30.0, 3.0, 30.0));
    assert!(floors_with(low, &with_box(floor()).build(), [15.0; 2]).is_empty());
    let hovering = floor().cuboid([10.0, 0.6, 10.0], [20.0, 5.0, 20.0]).build();
    assert_eq!(floors(&hovering, [15.0; 2]), [5.0]);
}

#[test]
fn the_order_of_the_triangles_and_the_sharing_of_vertices_do_not_matter() {
    let level = floor().place(with_box(Scene::new()), 0.3, [-4.0, -1.0, 4.0]).build();
    let (mut triangles, mut random) = (level.triangles().collect::<Vec<_>>(), Random::new(2));
    let config = RecastConfig::default().with_tile_size(32);
    for _ in 0..5 {
        (1..triangles.len()).for_each(|last| triangles.swap(last, random.below(last + 1)));
        let add = |soup: Scene, corners: &[Vec3; 3]| soup.face(&corners.map(Into::into));
        let soup = triangles.iter().fold(Scene::new(), add).build();
        assert_eq!(floors(&soup, [15.0; 2]), [4.0]);
        assert!(bake(&soup, config.clone()) == bake(&level, config.clone()));
    }
}

#[test]
fn overlapping_solids_are_all_filled_and_ground_under_one_stays() {
    let level = with_box(floor())
        .cuboid([14.0, -1.0, 14.0], [26.0, 8.0, 26.0])
        .cuboid([1.0, 3.0, 1.0], [8.0, 7.0, 8.0])
        .build();
    let found = [12.0, 17.0, 23.0, 4.0].map(|at| floors(&level, [at; 2]));
    assert_eq!(found, [vec![5.0], vec![8.0], vec![8.0], vec![0.0, 7.0]]);
}

#[test]
fn a_house_of_welded_slabs_and_thick_walls_keeps_its_room() {
    let house = Scene::new()
        .cuboid([0.0, -3.0, 0.0], [20.0, 0.0, 20.0])
        .cuboid([0.0; 3], [5.0, 4.0, 20.0])
        .cuboid([15.0, 0.0, 0.0], [20.0, 4.0, 20.0])
        .cuboid([0.0, 4.0, 0.0], [20.0, 7.0, 20.0])
        // A rug is within the house's box, but not within the house.
        .floor([8.0; 2], [9.0; 2], 0.0)
        .floor([-5.0; 2], [25.0; 2], 0.0)
        .build();
    assert_eq!([floors(&house, [10.0; 2]), floors(&house, [2.5; 2])], [vec![0.0, 7.0], vec![7.0]]);
}

#[test]
fn a_shell_that_holds_another_piece_is_hollow_but_the_solids_in_it_are_not() {
    for bottom in [-9.0, 0.0] {
        let level = with_box(floor()).cuboid([-9.0, bottom, -9.0], [39.0, 20.0, 39.0]).build();
        assert_eq!(
            [floors(&level, [5.0; 2]), floors(&level, [15.0; 2])],
            [[0.0, 20.0], [5.0, 20.0]]
        );
    }
    let block = Scene::new().cuboid([0.0, -1.0, 0.0], [12.0, 5.0, 12.0]).build();
    let sealed_house = with_inward_box(block, [1.0, 0.0, 1.0], [11.0, 4.0, 11.0]);
    assert_eq!(floors(&sealed_house, [6.0; 2]), [0.0, 5.0]);
}

#[test]
fn a_room_that_faces_inwards_keeps_its_floor_even_if_it_is_welded_to_a_larger_solid() {
    let tower = Scene::new().cuboid([10.0, 0.0, 0.0], [30.0, 20.0, 20.0]).build();
    for beside in [Scene::new().build(), tower] {
        let level = with_inward_box(beside, [0.0; 3], [10.0, 4.0, 10.0]);
        assert_eq!(floors(&level, [5.0; 2]), [0.0]);
    }
}

#[test]
fn a_roof_that_is_not_closed_fills_nothing() {
    let shed =
        floor().floor([10.0; 2], [20.0; 2], 5.0).wall([10.0, 0.0, 10.0], [20.0, 0.0, 10.0], 5.0);
    assert_eq!(floors(&shed.build(), [15.0; 2]), [0.0, 5.0]);
}
