//! Floors and stairs as games build them are walked, wherever the cells and the tiles fall.

use landmark::AgentProfile;
use recast_test_levels::Scene;

use super::oracle::Targets;
use super::passages::{Passage, assert_passages, poses};
use super::{Case, assert_on_target};
use crate::support::floor;

/// A bridge 2 wide from x = -2 to 2, of strips that run across it or along it.
fn bridge(strip: f32, gap: f32, runs_along: bool) -> Passage {
    let banks =
        Scene::new().floor([-6.0, -3.0], [-2.0, 3.0], 0.0).floor([2.0, -3.0], [6.0, 3.0], 0.0);
    let end = if runs_along { 1.0 } else { 2.0 };
    let starts = (0..).map(|i| i as f32 * (strip + gap) - end).take_while(|&at| at < end);
    let add = |scene: Scene, at: f32| match runs_along {
        true => scene.cuboid([gap - 2.0, -0.03, at], [2.0 - gap, 0.0, at + strip]),
        false => scene.cuboid([at, -0.03, -1.0], [at + strip, 0.0, 1.0]),
    };
    Passage {
        name: format!("strips of {strip} with gaps of {gap}, lengthwise: {runs_along}"),
        scene: starts.fold(banks, add),
        agent: AgentProfile::default(),
        rise: 0.0,
        is_open: true,
    }
}

#[test]
fn planks_and_grates_make_a_bridge() {
    let kinds = [(0.2, 0.005), (0.2, 0.03), (0.2, 0.08), (0.01, 0.03)];
    let bridges =
        kinds.map(|(strip, gap)| [false, true].map(|runs_along| bridge(strip, gap, runs_along)));
    assert_passages(bridges.as_flattened(), &poses(12));
}

#[test]
fn stairs_between_walls_are_climbed() {
    let flight = |(rise, run): (f32, f32)| {
        let step = |scene: Scene, i: u8| {
            let (x, y) = (f32::from(i) * run - 3.0, f32::from(i + 1) * rise);
            scene.cuboid([x, 0.0, -1.0], [x + run, y, 1.0])
        };
        let (top, height) = (16.0 * run - 3.0, 16.0 * rise);
        let around = Scene::new()
            .floor([-6.0, -3.0], [6.0, 3.0], 0.0)
            .cuboid([top, height - 0.2, -3.0], [6.0, height, 3.0])
            .cuboid([-3.0, 0.0, -1.2], [top, height + 2.5, -1.0])
            .cuboid([-3.0, 0.0, 1.0], [top, height + 2.5, 1.2]);
        Passage {
            name: format!("steps {rise} high and {run} deep"),
            scene: (0..16).fold(around, step),
            agent: AgentProfile::default(),
            rise: height,
            is_open: true,
        }
    };
    assert_passages(&[(0.15, 0.35), (0.17, 0.28), (0.2, 0.22)].map(flight), &poses(24));
}

#[test]
fn slabs_with_gaps_make_one_floor_of_few_polygons() {
    let slabs = |gap: f32| {
        let slab = |scene: Scene, i: u8| {
            let (x, z) = (f32::from(i % 16), f32::from(i / 16));
            scene.cuboid([x, -0.1, z], [x + 1.0 - gap, 0.0, z + 1.0 - gap])
        };
        (0..96).fold(Scene::new(), slab).build()
    };
    for gap in [0.005, 0.03, 0.08] {
        for radians in [0.0, 0.3, 0.785] {
            let mesh =
                Case::new("slabs", slabs(gap), Targets::TERRAIN).placed(radians, [0.0; 3]).bake();
            // A rectangle, with its long walls divided, takes three.
            assert!(
                mesh.polys().count() <= 6,
                "gap {gap}, turned {radians}: {}",
                mesh.polys().count()
            );
        }
    }
}

#[test]
fn a_finely_meshed_mound_on_a_coarse_floor_is_followed() {
    let point = |x: u8, z: u8| {
        let [x, z] = [x, z].map(|step| 0.2 * f32::from(step) - 6.0);
        [x + 10.0, 1.2 * libm::expf(-(x * x + z * z) / 8.0) - 0.02, z + 10.0]
    };
    let square = |scene: Scene, (x, z)| {
        scene.face(&[point(x, z), point(x, z + 1), point(x + 1, z + 1), point(x + 1, z)])
    };
    let squares = (0..60).flat_map(|x| (0..60).map(move |z| (x, z)));
    assert_on_target([Case::new(
        "mound",
        squares.fold(floor(20.0, 20.0), square).build(),
        Targets::TERRAIN,
    )]);
}
