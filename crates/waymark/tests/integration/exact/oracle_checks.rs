//! The oracle gives figures worked out by hand, and sees the faults of the voxel mesh.

use glam::DVec3;
use landmark::AgentProfile;
use recast_test_levels::Scene;
use waymark::{NavMesh, NavMeshCreateParamsBuilder};

use super::Case;
use super::levels::own_levels;
use super::oracle::{Level, Targets};
use crate::support::{at, bake_mesh, floor};

fn level(scene: Scene) -> Level {
    Level::new(&scene.build(), AgentProfile::default(), 1.0)
}

#[track_caller]
fn assert_length(actual: Option<f64>, expected: Option<f64>) {
    let agree = actual.zip(expected).map_or(actual == expected, |(a, b)| (a - b).abs() < 2e-3);
    assert!(agree, "{actual:?} is not {expected:?}");
}

/// Level rectangles from (x0, z0) to (x1, z1), at a height.
fn rectangles(all: &[[f32; 4]], y: f32) -> NavMesh {
    let ring = |&[x0, z0, x1, z1]: &[f32; 4]| [at(x0, z0), at(x0, z1), at(x1, z1), at(x1, z0)];
    let corners: Vec<_> = all.iter().flat_map(ring).map(|corner| corner.with_y(y)).collect();
    let polygons = (0..all.len() as u32).map(|i| [0, 1, 2, 3].map(|k| 4 * i + k));
    let tile = NavMeshCreateParamsBuilder::from_polygons(corners, polygons).build().unwrap();
    NavMesh::from_tile(tile).unwrap()
}

#[test]
fn a_wall_is_what_lies_between_the_climb_and_the_head() {
    let wall = |scene| Some(level(scene).nearest_wall(DVec3::new(4.0, 0.0, 5.0), 5.5)?.distance);
    let block = |low, high| floor(10.0, 10.0).cuboid([5.0, low, 0.0], [6.0, high, 10.0]);
    assert_length(wall(block(0.0, 0.95)), Some(1.0));
    assert_length(wall(block(0.0, 0.9)), None);
    assert_length(wall(block(1.95, 3.0)), Some(1.0));
    assert_length(wall(block(2.0, 3.0)), None);
    assert_length(wall(floor(10.0, 10.0).wall([7.0, 0.0, 9.0], [7.0, 0.0, 10.0], 3.0)), Some(5.0));

    // A slope of 2 in 1 enters the band 0.93 / 2 from its foot, and an overhang at 1.97 / 2.
    let slope = |top: [f32; 3]| floor(10.0, 10.0).ramp([5.0, 0.0, 5.0], top, 10.0);
    assert_length(wall(slope([7.0, 4.0, 5.0])), Some(1.465));
    assert_length(wall(slope([3.0, 4.0, 5.0])), Some(0.015));
    assert_length(wall(slope([10.0, 4.0, 5.0])), None);
    let step = |scene: Scene, i: u8| {
        scene.cuboid([5.0 + 0.3 * f32::from(i), 0.0, 0.0], [10.0, 0.2 * f32::from(i + 1), 10.0])
    };
    assert_length(wall((0..12).fold(floor(10.0, 10.0), step)), None);
}

#[test]
fn a_drop_is_deeper_than_the_climb_and_wider_than_two_cells() {
    let drop = |gap: f32, y| {
        let scene = floor(5.0, 10.0).floor([5.0 + gap, 0.0], [10.0, 10.0], y);
        level(scene).nearest_drop(DVec3::new(4.3, 0.0, 5.0), DVec3::X, 2.0)
    };
    assert_length(drop(0.0, -1.0), Some(0.7));
    assert_length(drop(0.0, -0.9), None);
    assert_length(drop(0.5, 0.0), None);
    assert_length(drop(0.9, 0.0), Some(0.7));
}

#[test]
fn a_solid_is_closed_faces_outwards_and_holds_no_other_piece() {
    let is_solid = |scene| level(scene).solid_at(DVec3::new(5.0, 1.0, 5.0)).is_some();
    assert!(is_solid(floor(10.0, 10.0).cuboid([2.0, 0.0, 2.0], [8.0, 5.0, 8.0])));
    assert!(!is_solid(floor(10.0, 10.0).cuboid([2.0, 5.0, 2.0], [8.0, 0.0, 8.0])));
    assert!(!is_solid(floor(10.0, 10.0).cuboid([2.0, 3.0, 2.0], [8.0, 5.0, 8.0])));
    assert!(!is_solid(floor(10.0, 10.0).floor([2.0, 2.0], [8.0, 8.0], 5.0)));
    assert!(!is_solid(floor(10.0, 10.0).cuboid([-1.0; 3], [11.0; 3])));
}

#[test]
fn each_fault_of_a_mesh_made_by_hand_is_named() {
    // The wall stands along x = 0, and the other three sides are ledges.
    let scene = floor(10.0, 10.0).wall([0.0; 3], [0.0, 0.0, 10.0], 3.0);
    let case = Case::new("", scene.build(), Targets::TERRAIN);
    let misses = |all: &[[f32; 4]], y| case.judge(&rectangles(all, y)).misses(case.targets);
    let right = [0.6, 0.6, 9.4, 9.4];
    let report = case.judge(&rectangles(&[right], 0.02));
    assert!(report.misses(case.targets).is_empty(), "{report}");
    assert_length(report.clearance.least, Some(0.6));
    assert_length(report.clearance.median, Some(0.6));

    assert_eq!(misses(&[[0.58, 0.6, 9.4, 9.4]], 0.0), ["clearance", "drops"]);
    assert_eq!(misses(&[[0.6, 0.6, 9.42, 9.4]], 0.0), ["drops"]);
    assert_eq!(misses(&[[0.6, 0.6, 10.1, 9.4]], 0.0), ["drops", "support"]);
    assert_eq!(misses(&[[0.66, 0.6, 9.4, 9.4]], 0.0), ["median"]);
    assert_eq!(misses(&[right], 0.04), ["heights"]);
    assert_eq!(misses(&[[0.6, 0.6, 7.0, 9.4]], 0.0), ["ground"]);
    assert_eq!(misses(&[[0.6, 0.6, 5.0, 9.4], [5.1, 0.6, 9.4, 9.4]], 0.0), ["routes"]);
    assert!(misses(&[right, [4.0, 4.0, 5.0, 5.0]], 0.0).contains(&"soundness"));
}

#[test]
fn a_route_that_lacks_room_is_not_counted_as_lost() {
    let parts = |door: f32| {
        let scene = floor(12.0, 10.0).wall([6.0, 0.0, door], [6.0, 0.0, 10.0], 3.0);
        // Cells this fine let the voxel mesh through either door at this radius.
        let agent = AgentProfile::default().with_radius(0.1).with_cell_size(0.1);
        let thin = Case { agent, ..Case::new("", scene.build(), Targets::TERRAIN) };
        let halves = rectangles(&[[0.6, 0.6, 5.4, 9.4], [6.6, 0.6, 11.4, 9.4]], 0.0);
        let [mesh, voxel] = [halves, thin.bake_voxels()].map(|of| super::Surface::new(&of, 1.0));
        let level = Level::new(&thin.source, AgentProfile::default(), 1.0);
        let routes = super::Report::new(&level, &mesh, &voxel, 200).routes;
        [routes.lost.count(), routes.tight.count()]
    };
    assert_eq!([parts(1.5), parts(1.15)], [[1, 0], [0, 1]]);
}

#[test]
fn the_faults_of_the_voxel_mesh_are_seen() {
    let block = Scene::new().cuboid([-5.0, 0.0, -5.0], [5.0, 5.0, 5.0]);
    let scene = floor(30.0, 30.0).place(block, 0.4, [15.0, 0.0, 15.0]);
    let case = Case::new("", scene.build(), Targets::TERRAIN);
    let report = case.judge(&bake_mesh(&case.source, case.config().with_compat(true)));
    assert!(report.misses(case.targets).contains(&"solids"), "{report}");

    let town = own_levels().into_iter().find(|case| case.name == "small_town").unwrap();
    let report = town.judge(&town.bake_voxels());
    assert!(
        report.clearance.least.unwrap() < 0.5 && report.heights.share_passed() < 0.5,
        "{report}"
    );
}

#[test]
fn a_voxel_mesh_that_keeps_well_away_is_called_clear() {
    for case in own_levels() {
        let wary = case.agent.with_radius(1.05).with_max_climb(0.5);
        let agent = wary.with_cell_size(0.15).with_cell_height(0.05);
        let report = case.judge(&Case { agent, ..case.clone() }.bake_voxels());
        let found = [&report.clearance.border, &report.support.near_drop].map(|of| of.count());
        assert_eq!(found, [0, 0], "{}: {report}", case.name);
    }
}
