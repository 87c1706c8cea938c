//! Our own levels meet the targets: in tiles, turned, far away, in other units and for any radius.

use recast_test_levels::{Scene, small_levels, town};

use super::oracle::Targets;
use super::{Case, assert_on_target};
use crate::support::floor;

/// Two turns of a ramp round a pillar, so that the ground lies over itself.
fn spiral() -> Scene {
    let point = |step: u8, radius: f32| {
        let (sin, cos) = libm::sincosf(f32::from(step) * std::f32::consts::TAU / 24.0);
        [11.0 + radius * sin, f32::from(step) * 3.5 / 24.0, 11.0 + radius * cos]
    };
    let piece = |scene: Scene, i| {
        scene.face(&[point(i, 3.0), point(i, 7.0), point(i + 1, 7.0), point(i + 1, 3.0)])
    };
    (0..48).fold(floor(22.0, 22.0).cuboid([10.0, 0.0, 10.0], [12.0, 8.0, 12.0]), piece)
}

/// Treads with no risers up to a deck, and the floor going on beneath both.
fn open_stairs() -> Scene {
    let tread = |scene: Scene, i: u8| {
        let (x, y) = (4.0 + 0.35 * f32::from(i), 0.2 * f32::from(i + 1));
        scene.cuboid([x, y - 0.05, 5.0], [x + 0.35, y, 9.0])
    };
    (0..20).fold(floor(22.0, 14.0), tread).cuboid([11.0, 3.8, 3.0], [18.0, 4.0, 11.0])
}

/// The levels that need no files.
pub(super) fn own_levels() -> Vec<Case> {
    let small = small_levels().map(|(file, _, scene)| {
        let targets = if file == "hill.obj" { Targets::TERRAIN } else { Targets::STAIRS };
        Case::new(file.trim_end_matches(".obj"), scene.build(), targets)
    });
    let others = [
        Case::new("small_town", town(70.0, 1), Targets::TERRAIN),
        Case::new("spiral", spiral().build(), Targets::TERRAIN),
        Case::new("open_stairs", open_stairs().build(), Targets::STAIRS),
    ];
    small.into_iter().chain(others).collect()
}

#[track_caller]
fn assert_in_one_tile_and_many(change: impl Fn(Case) -> Case) {
    let cases = own_levels().into_iter().map(change);
    assert_on_target(cases.flat_map(|case| [case.clone(), case.tiled(32)]));
}

#[test]
fn as_they_are() {
    assert_in_one_tile_and_many(|case| case);
}

#[test]
fn turned_and_moved() {
    assert_in_one_tile_and_many(|case| case.placed(0.61, [-13.37, 2.71, 5.19]));
}

#[test]
fn ten_kilometres_from_the_origin() {
    assert_in_one_tile_and_many(|case| case.placed(2.2, [10_000.0, 100.0, -10_000.0]));
}

#[test]
fn a_hundred_kilometres_from_the_origin() {
    assert_in_one_tile_and_many(|case| case.placed(4.0, [-100_000.0, 0.0, 100_000.0]));
}

#[test]
fn a_slope_and_a_wall_whose_corners_are_a_thousand_kilometres_away() {
    const FAR: f32 = 1_048_576.0;
    let on_slope = |x: f32, z: f32| [x * FAR, x * FAR / 4.0, z * FAR];
    let [from, to] = [on_slope(-1.0, -0.75), on_slope(1.0, 0.75)];
    let raised = |[x, y, z]: [f32; 3], by: f32| [x, y + by, z];
    let level = recast_test_levels::Scene::new()
        .face(&[on_slope(-1.0, -1.0), on_slope(-1.0, 1.0), on_slope(1.0, 1.0), on_slope(1.0, -1.0)])
        .face(&[raised(from, -1.0), raised(to, -1.0), raised(to, 3.0), raised(from, 3.0)])
        .build();
    let config = landmark::RecastConfig::default().with_bounds([-15.0; 3], [15.0; 3]);
    let mesh = crate::support::bake_mesh(&level, config);
    let corners = mesh.polys().flat_map(|poly| poly.detail_triangles()).flatten();
    let (mut nearest, mut worst_height) = (f32::MAX, 0.0_f32);
    for corner in corners {
        nearest = nearest.min((0.6 * corner.x - 0.8 * corner.z).abs());
        worst_height = worst_height.max((corner.y - corner.x / 4.0).abs());
    }
    assert!((0.6..0.61).contains(&nearest) && worst_height < 0.001, "{nearest}, {worst_height}");
}

#[test]
fn in_centimetres() {
    assert_in_one_tile_and_many(|case| case.placed(1.0, [0.0; 3]).in_centimetres());
}

#[test]
fn for_radii_from_0_to_3() {
    let mut cases = Vec::new();
    for (i, level) in own_levels().into_iter().enumerate() {
        for (k, radius) in [0.0, 0.1, 0.3, 0.6, 1.5, 3.0].into_iter().enumerate() {
            let case = level.clone().placed(0.3, [0.0; 3]).with_radius(radius);
            cases.push(Case { samples: 200, ..case.tiled([0, 32][(i + k) % 2]) });
        }
    }
    assert_on_target(cases);
}

#[test]
#[cfg(feature = "std")]
fn a_level_from_gltf() {
    let path = recast_test_levels::mesh_path("courtyard.gltf");
    let source = landmark_common::TriMesh::load(&path, &Default::default()).unwrap();
    let case = Case::new("courtyard", source, Targets::STAIRS);
    assert_on_target([case.clone(), case.placed(0.61, [-13.37, 2.71, 5.19]).tiled(32)]);
}
