//! Single boxes, walls and volumes on a floor.

use glam::DVec3;
use landmark::{ConvexVolume, RecastBuilder};
use recast_test_levels::{Random, Scene};
use waymark::{NavMesh, Vec3};

use super::oracle::{CLEARANCE_SLACK, Surface, Targets, distance_to_polygon};
use super::{Case, assert_none, placed, seeds};
use crate::support::{at, floor, plan_length, route, snap};

const MIDDLE: Vec3 = Vec3::new(15.0, 0.0, 15.0);

/// A seeded angle, and a place near the middle of the floor.
fn pose(seed: u64) -> (f32, Vec3) {
    let mut random = Random::new(seed);
    (random.range(0.0, 6.3), MIDDLE + at(random.range(0.0, 5.0), random.range(0.0, 5.0)))
}

/// The corners of a square of 4, wound to face up.
fn square((radians, centre): (f32, Vec3)) -> [Vec3; 4] {
    [at(-2.0, -2.0), at(-2.0, 2.0), at(2.0, 2.0), at(2.0, -2.0)].map(|c| placed(c, radians, centre))
}

fn floor_with_box(seed: u64) -> Case {
    let ring = |y| square(pose(seed)).map(|corner| corner.with_y(y).to_array());
    let level = floor(30.0, 30.0).prism(&ring(0.0), &ring(3.0)).build();
    let name = format!("a box at {:?}", pose(seed));
    Case::new(&name, level, Targets::TERRAIN).tiled([0, 32][seed as usize % 2])
}

#[test]
fn a_path_round_a_turned_box_keeps_the_radius() {
    let failure = |seed, radius: f32| {
        let (case, (_, centre)) = (floor_with_box(seed).with_radius(radius), pose(seed));
        let (corridor, path) = route(&case.bake(), centre - at(8.0, 0.0), centre + at(8.0, 0.0));
        assert!(!corridor.is_partial(), "{}", case.name);
        let outline = square(pose(seed)).map(|corner| corner.as_dvec3());
        let (distance, point) = (path.windows(2))
            .flat_map(|leg| (0..=500).map(|i| leg[0].lerp(leg[1], i as f32 / 500.0)))
            .map(|point| (distance_to_polygon(&outline, point.as_dvec3()), point))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        // A square corner that is mitred lies 1.41 radii out.
        let (least, most) = (f64::from(radius) - CLEARANCE_SLACK, 1.42 * f64::from(radius) + 0.1);
        (distance < least || distance > most)
            .then(|| format!("{}: the path is {distance:.3} from it at {point:.3}", case.name))
    };
    assert_none(seeds(12).flat_map(|seed| [failure(seed, 0.6), failure(seed, 0.3)]).flatten());
}

#[test]
fn a_goal_just_in_front_of_a_thin_wall_snaps_to_its_own_side() {
    let mut failures = Vec::new();
    for seed in seeds(6) {
        let (radians, centre) = if seed == 0 { (20_f32.to_radians(), MIDDLE) } else { pose(seed) };
        let wall = Scene::new().cuboid([-8.0, 0.0, -0.05], [8.0, 3.0, 0.05]);
        let level = floor(30.0, 30.0).place(wall, radians, centre.into()).build();
        let mesh = Case::new("", level, Targets::TERRAIN).tiled([0, 32][seed as usize % 2]).bake();
        for (along, side) in (-10..=10).flat_map(|i| [-1.0, 1.0].map(|s| (i as f32 * 0.5, s))) {
            let [start, goal] = [4.0, 0.15].map(|z| placed(at(along, side * z), radians, centre));
            let length = plan_length(&route(&mesh, start, goal).1);
            if length > 4.0 {
                let end = snap(&mesh, goal).1;
                failures.push(format!("seed {seed}: {goal} snaps to {end}, {length} from {start}"));
            }
        }
    }
    assert_none(failures);
}

#[test]
fn there_is_no_ground_inside_a_closed_box() {
    // A box may stand on the floor, or be sunk into it.
    for (bottom, tile_size) in [(0.0, 0), (0.0, 16), (-1.0, 0), (-1.0, 16)] {
        let level = floor(30.0, 30.0).cuboid([10.0, bottom, 10.0], [20.0, 5.0, 20.0]).build();
        let case = Case::new("a closed box", level, Targets::TERRAIN).tiled(tile_size);
        let mesh = Surface::new(&case.bake(), 1.0);
        let inside = mesh.locate(MIDDLE.as_dvec3(), 5.0, 2.0);
        assert_eq!(inside.map(|polygon| &polygon.corners), None, "{}", case.name);
        assert!(mesh.locate(DVec3::new(15.0, 5.0, 15.0), 0.01, 0.03).is_some(), "{}", case.name);
        assert_none(case.failure());
    }
}

#[test]
fn a_box_that_holds_the_whole_level_is_not_solid() {
    let level = floor(30.0, 30.0).cuboid([-5.0, -5.0, -5.0], [35.0, 20.0, 35.0]).build();
    let mesh = Surface::new(&Case::new("", level, Targets::TERRAIN).bake(), 1.0);
    assert!(mesh.locate(MIDDLE.as_dvec3(), 0.01, 0.5).is_some());
}

fn floor_with_volume(seed: u64, area: u8) -> NavMesh {
    let volume = ConvexVolume::new(square(pose(seed)), -1.0, 1.0, area).unwrap();
    let builder = RecastBuilder::new(floor_with_box(seed).config()).with_volumes(&[volume]);
    let level = floor(30.0, 30.0).build();
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}

#[test]
fn a_volume_of_area_0_keeps_the_radius_as_a_box_does() {
    assert_none(seeds(6).filter_map(|seed| {
        let case = floor_with_box(seed);
        let report = case.judge(&floor_with_volume(seed, 0));
        // The box has a top to stand on, and the volume has none.
        let misses: Vec<_> =
            report.misses(case.targets).into_iter().filter(|&miss| miss != "ground").collect();
        (!misses.is_empty()).then(|| format!("{} misses {misses:?}\n  {report}", case.name))
    }));
}

#[test]
fn a_volume_of_another_area_has_its_true_outline() {
    for seed in seeds(6) {
        let mesh = Surface::new(&floor_with_volume(seed, 5), 1.0);
        let outline = square(pose(seed)).map(|corner| corner.as_dvec3());
        let marked = || mesh.polygons.iter().filter(|polygon| polygon.area_id == 5);
        for &corner in marked().flat_map(|polygon| &polygon.corners) {
            let distance = distance_to_polygon(&outline, corner);
            assert!(distance <= CLEARANCE_SLACK, "seed {seed}: {corner} is {distance} outside");
        }
        let area: f64 = marked().map(|polygon| polygon.area()).sum();
        assert!(
            (area - 16.0).abs() <= 16.0 * CLEARANCE_SLACK,
            "seed {seed}: {area} of {outline:?}"
        );
        assert!(mesh.polygons.iter().all(|polygon| polygon.island == 0), "seed {seed}");
    }
}
