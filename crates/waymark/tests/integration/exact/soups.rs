//! Seeded heaps of overlapping, leaning and paper-thin geometry bake to a sound and safe mesh.

use recast_test_levels::{Random, Scene};

use super::oracle::Targets;
use super::{Case, assert_none, seeds};
use crate::support::floor;

fn piece(random: &mut Random) -> Scene {
    let (width, depth) = (random.range(0.02, 5.0), random.range(0.02, 3.0));
    let (height, lean) = (random.range(0.1, 3.5), random.range(-2.0, 2.0));
    let ring = |y, z| [[0.0, y, z], [0.0, y, z + depth], [width, y, z + depth], [width, y, z]];
    let (scene, foot) = (Scene::new(), [width, 0.0, 0.0]);
    match random.below(8) {
        0 => scene.prism(&ring(0.0, 0.0), &ring(height, 0.0)),
        1 => scene.prism(&ring(0.0, 0.0), &ring(height, lean)),
        2 => scene.wall([0.0; 3], foot, height),
        3 => scene.face(&[[0.0; 3], foot, [width, height, lean], [0.0, height, lean]]),
        4 => scene.ramp([0.0; 3], [width + 1.0, height, 0.0], depth),
        5 => scene.face(&ring(height, 0.0)),
        6 => scene.cuboid([0.0; 3], [0.02, height, 0.02]),
        _ => scene.face(&[(); 3].map(|()| [(); 3].map(|()| random.range(-1.0, 3.0)))),
    }
}

pub(super) fn soup(seed: u64) -> Case {
    let (mut random, mut scene) = (Random::new(seed), floor(24.0, 24.0));
    for _ in 0..5 + random.below(30) {
        let lift = if random.chance(0.3) { random.range(-1.0, 2.5) } else { 0.0 };
        let mut offset = [random.range(0.0, 24.0), lift, random.range(0.0, 24.0)];
        let mut radians = random.range(0.0, 6.3);
        // Faces that lie on the lines of the grid, or on each other, make the ties.
        if random.chance(0.25) {
            (radians, offset) = (0.0, offset.map(|value| (value / 1.2).round() * 1.2));
        }
        scene = scene.place(piece(&mut random), radians, offset);
    }
    Case::new(&format!("soup {seed}"), scene.build(), Targets::STAIRS)
        .with_radius([0.6, 0.6, 0.3, 0.1, 1.0][random.below(5)])
        .tiled([0, 32][random.below(2)])
}

#[test]
fn a_soup_bakes_to_a_sound_mesh_that_keeps_the_radius() {
    // In these, faces lean over treads, and what is in the way goes on past the edge of the ground.
    let thin_agents = [25, 29, 240, 668].map(|seed| soup(seed).with_radius(0.1));
    let chosen = thin_agents.into_iter().chain([soup(124).with_radius(0.6)]);
    assert_none(seeds(24).map(soup).chain(chosen).filter_map(|case| {
        let report = case.judge(&case.bake());
        let mut misses = report.safety_misses(case.targets);
        // An empty mesh would be safe.
        misses.extend((report.routes.missing_ground.share_passed() < 0.98).then_some("ground"));
        (!misses.is_empty()).then(|| format!("{} misses {misses:?}\n  {report}", case.name))
    }));
}
