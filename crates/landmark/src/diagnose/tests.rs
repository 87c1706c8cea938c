use recast_test_levels::{Scene, TriMesh, town};

use crate::{Diagnosis, RecastBuilder, RecastConfig, Vec3, diagnose_empty_bake, diagnose_level};

fn floor(width: f32, depth: f32) -> Scene {
    Scene::new().floor([0.0; 2], [width, depth], 0.0)
}

#[track_caller]
fn cause(level: &TriMesh, config: RecastConfig) -> Diagnosis {
    let baked = RecastBuilder::new(config.clone()).build_mesh(&level.vertices, &level.indices);
    assert!(baked.unwrap().0.is_empty());
    diagnose_empty_bake(&level.vertices, &level.indices, &config)
}

#[track_caller]
fn default_cause(scene: Scene) -> Diagnosis {
    cause(&scene.build(), RecastConfig::default())
}

fn doubts(level: &TriMesh) -> alloc::vec::Vec<Diagnosis> {
    diagnose_level(&level.vertices, &level.indices, &RecastConfig::default())
}

#[test]
fn a_town_raises_a_doubt_only_once_it_is_turned_flipped_or_scaled() {
    let mut level = town(96.0, 1);
    assert_eq!(doubts(&level), []);
    level.transform(|p| Vec3::new(p.x, -p.z, p.y));
    assert_eq!(doubts(&level), [Diagnosis::ZUp { flipped: false }]);
    level.flip();
    assert_eq!(doubts(&level), [Diagnosis::ZUp { flipped: true }]);
    level.transform(|p| Vec3::new(p.x, p.z, -p.y) * 100.0);
    assert!(matches!(
        doubts(&level)[..],
        [Diagnosis::WoundTheOtherWay, Diagnosis::LevelTooLarge { .. }]
    ));
}

#[test]
fn a_bare_floor_may_be_wider_than_a_room_before_its_unit_is_doubted() {
    assert_eq!(doubts(&floor(1300.0, 1300.0).build()), []);
    let room = floor(1300.0, 1300.0).wall([0.0; 3], [1300.0, 0.0, 0.0], 250.0);
    for level in [room, floor(2000.0, 2000.0)] {
        assert!(matches!(doubts(&level.build())[..], [Diagnosis::LevelTooLarge { .. }]));
    }
}

#[test]
fn a_triangle_far_from_the_rest_is_located() {
    let mut level = town(64.0, 1);
    let far = [0.0, -20_000.0, 0.0];
    level.append(&Scene::new().face(&[[0.0; 3], [1.0, 0.0, 0.0], far]).build());
    assert_eq!(doubts(&level), [Diagnosis::StrayGeometry { position: far.into() }]);
}

#[test]
fn a_detailed_thing_on_a_wide_floor_is_not_stray_geometry() {
    let level = floor(400.0, 400.0).terrain([0.0; 2], [3.0; 2], 0.1, |x, _| x / 9.0).build();
    assert_eq!(doubts(&level), []);
}

#[test]
fn blocks_over_water_that_faces_down_are_told_from_a_flipped_floor_with_blocks() {
    let blocks = |scene: Scene| {
        (1..5_u8)
            .map(|i| f32::from(i) * 4.0)
            .fold(scene, |s, x| s.cuboid([x, 0.0, 4.0], [x + 2.0, 1.5, 6.0]))
    };
    let mut water = floor(20.0, 20.0).build();
    water.flip();
    water.append(&blocks(Scene::new()).build());
    assert_eq!(doubts(&water), []);
    let mut flipped = blocks(floor(20.0, 20.0)).build();
    flipped.flip();
    assert_eq!(cause(&flipped, RecastConfig::default()), Diagnosis::WoundTheOtherWay);
}

#[test]
fn the_slope_that_is_suggested_is_enough() {
    let ramp = Scene::new().ramp([0.0; 3], [20.0, 10.0, 0.0], 20.0).build();
    let config = |angle| RecastConfig::default().with_walkable_slope_angle(angle);
    assert_eq!(cause(&ramp, config(10.0)), Diagnosis::TooSteep { limit: 10.0, needed: 27.0 });
    let baked = RecastBuilder::new(config(27.0)).build_mesh(&ramp.vertices, &ramp.indices);
    assert!(!baked.unwrap().0.is_empty());
}

#[test]
fn faults_of_the_geometry_are_told_apart() {
    assert!(matches!(default_cause(floor(1.0, 1.0)), Diagnosis::LevelTooSmall { .. }));
    assert_eq!(default_cause(floor(20.0, 0.0)), Diagnosis::NoArea);
    assert_eq!(
        default_cause(Scene::new().wall([0.0; 3], [20.0, 0.0, 20.0], 3.0)),
        Diagnosis::NoGround
    );
    let elsewhere = RecastConfig::default().with_bounds([50.0, -1.0, 0.0], [70.0, 1.0, 20.0]);
    assert_eq!(cause(&floor(20.0, 20.0).build(), elsewhere), Diagnosis::OutsideBounds);
}

#[test]
fn the_setting_that_empties_a_bake_is_found() {
    let (default, square) = (RecastConfig::default, floor(20.0, 20.0).build());
    assert_eq!(default_cause(floor(30.0, 1.5)), Diagnosis::AgentTooWide { radius: 0.6 });
    let giant = default().with_walkable_radius(40);
    assert_eq!(cause(&square, giant), Diagnosis::AgentTooWide { radius: 12.0 });
    let ceiling = [[0.0, 1.5, 0.0], [20.0, 1.5, 0.0], [20.0, 1.5, 20.0], [0.0, 1.5, 20.0]];
    let crawlway = floor(20.0, 20.0).face(&ceiling);
    assert_eq!(default_cause(crawlway), Diagnosis::AgentTooTall { height: 2.0 });
    let tread = |stairs: Scene, at: u8| {
        let x = f32::from(at) * 0.6;
        stairs.floor([x, 0.0], [x + 0.6, 6.0], f32::from(at) * 0.8)
    };
    let stairs = (0..20).fold(Scene::new(), tread).build();
    assert_eq!(
        cause(&stairs, default().with_walkable_climb(1)),
        Diagnosis::GroundTooRough { climb: 0.2 }
    );
    let picky = default().with_min_region_area(9000);
    assert_eq!(cause(&square, picky), Diagnosis::IslandsTooSmall { min_area: 9000 });
    let coarse = default().with_cell_size(10.0).with_walkable_radius(0);
    assert_eq!(cause(&square, coarse), Diagnosis::CellsTooLarge { cs: 10.0 });
}

#[test]
fn input_that_a_bake_would_refuse_is_survived() {
    let vertices = [0.0, 0.0, 0.0, 0.0, 0.0, 9.0, 9.0, 0.0, 0.0, f32::NAN, 1e38, 0.0, 1.0];
    let config = RecastConfig::default().with_cell_size(f32::NAN);
    assert_eq!(
        diagnose_empty_bake(&vertices, &[0, 1, 2, 1, 2, 3, 0, 1, 9, 2], &config),
        Diagnosis::Unknown
    );
    assert_eq!(diagnose_empty_bake(&[], &[], &config), Diagnosis::NoArea);
    assert_eq!(diagnose_level(&[], &[], &config), []);
}
