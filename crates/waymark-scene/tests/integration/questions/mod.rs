//! The questions that game AI asks. The default agent has a radius of 0.6, a height of 2 and a climb of 0.9.

mod borders;
mod costs;
mod cover;
mod range;
mod reach;
mod sight;

use recast_test_levels::Random;

use crate::worlds::*;

fn point_in(random: &mut Random, min: Vec3, max: Vec3) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| random.range(min[axis], max[axis])))
}

/// A town with hills and storeys, whose least corner is at `shift` on x and z.
fn town(size: f32, seed: u64, shift: f32) -> Scene {
    let geometry = Geometry::new(recast_test_levels::town(size, seed));
    let geometry = geometry.with_transform(Transform::at(at(shift, shift)));
    Scene::new().with_geometry(geometry).with_bounds(Bounds::everywhere("all"))
}

fn spots(navigator: &Navigator, seeds: std::ops::Range<u64>) -> Vec<Vec3> {
    seeds.map(|seed| navigator.random_point(seed, &Request::default()).unwrap()).collect()
}

/// The least and the most that a cost may be by the manual: within 5% and 0.2 of the single path's, which
/// is more along the ground than from corner to corner. `None` if that path is not full.
fn promised_costs(navigator: &Navigator, start: Vec3, goal: Vec3) -> Option<[f32; 2]> {
    let (along_ground, profile) = (path(navigator, start, goal), navigator.profiles()[0].clone());
    let (mut query, filter) = (waymark::NavMeshQuery::new(profile.nav_mesh()), profile.filter());
    let [from, to] = [start, goal].map(|point| query.snap(point, filter).unwrap());
    let cost =
        query.find_shortest_path(from.0, to.0, from.1, to.1, filter).unwrap().corridor().cost();
    let is_plain = profile.nav_mesh().area_costs().iter().all(|&cost| cost == 1.0);
    let most = if is_plain { along_ground.length } else { cost };
    (along_ground.status == PathStatus::Full).then_some([0.95 * cost - 0.2, 1.05 * most + 0.2])
}

#[track_caller]
fn assert_as_promised(navigator: &Navigator, [start, goal]: [Vec3; 2], cost: Option<f32>) {
    let promised = promised_costs(navigator, start, goal);
    assert_eq!(cost.is_some(), promised.is_some(), "{start} {goal}");
    if let Some((cost, [least, most])) = cost.zip(promised) {
        assert!((least..=most).contains(&cost), "{start} {goal}: {cost} for {least} to {most}");
    }
}

/// The same level, from bytes that have no triangles.
fn from_artifacts(scene: &Scene) -> Navigator {
    let navigator = Navigator::new();
    for bounds in &scene.bounds {
        navigator.load(&Artifact::from_bytes(&bytes(scene, &bounds.name)).unwrap()).unwrap();
    }
    navigator
}

/// A floor of 40 by 20 under a deck at a height of 5, which no way leads to.
fn floor_under_deck() -> Shapes {
    floor(40.0, 20.0).floor([0.0, 0.0], [20.0, 10.0], 5.0)
}

#[test]
fn bad_arguments_are_named() {
    let (navigator, request) = (baked(&scene_of(floor(10.0, 10.0))), &Request::default());
    let (good, bad, threat) = (at(5.0, 5.0), Vec3::NAN, Threat::at(at(1.0, 1.0)));
    assert_says(navigator.can_reach(good, bad, request), &["goal"]);
    assert_says(navigator.can_reach(good, good, &Request::for_profile("elf")), &["elf"]);
    assert_says(navigator.path_costs(bad, [good], request), &["start"]);
    assert_says(navigator.path_costs(good, [good, bad], request), &["goals"]);
    assert_says(navigator.walking_range(good, -1.0, request), &["max_cost"]);
    assert_says(navigator.line_of_sight(bad, good), &["from"]);
    assert_says(navigator.line_of_sight(good, Vec3::MAX), &["to:"]);
    assert_says(navigator.borders_near(good, f32::NAN, request), &["radius"]);
    assert_says(navigator.find_cover(good, threat, f32::NAN, request), &["max_cost"]);
    assert_says(navigator.find_cover(good, Threat::at(bad), 5.0, request), &["threat"]);
    assert_says(
        navigator.find_cover(good, threat.with_eye_height(-1.0), 5.0, request),
        &["eye_height"],
    );
}

#[test]
fn a_start_off_the_mesh_has_nothing_around_it() {
    let (navigator, request) = (baked(&scene_of(floor(10.0, 10.0))), &Request::default());
    let (off, on) = (at(50.0, 5.0), at(5.0, 5.0));
    assert!(!navigator.can_reach(off, on, request).unwrap());
    assert_eq!(navigator.path_costs(off, [on], request).unwrap(), [None]);
    let range = navigator.walking_range(off, 100.0, request).unwrap();
    assert!(range.pieces().is_empty() && !range.contains(on));
    assert_eq!(navigator.borders_near(off, 100.0, request).unwrap(), []);
    assert_eq!(navigator.find_cover(off, Threat::at(on), 100.0, request).unwrap(), None);
}

#[test]
fn a_pinned_navigator_answers_alike_on_any_thread_while_the_world_changes() {
    let navigator = baked(&town(64.0, 4, 0.0));
    let (points, request, pinned) =
        (spots(&navigator, 0..8), Request::default(), navigator.pinned());
    let ask = |navigator: &Navigator| {
        let about = |&[a, b]: &[Vec3; 2]| {
            format!(
                "{:?} {:?} {:?} {:?} {:?} {:?}",
                navigator.can_reach(a, b, &request),
                navigator.path_costs(a, &points, &request),
                navigator.walking_range(a, 12.0, &request).unwrap().pieces(),
                navigator.line_of_sight(a + Vec3::Y, b + Vec3::Y),
                navigator.borders_near(a, 4.0, &request),
                navigator.find_cover(a, Threat::at(b), 10.0, &request),
            )
        };
        points.as_chunks().0.iter().map(about).collect::<Vec<_>>()
    };
    let expected = ask(&baked(&town(64.0, 4, 0.0)));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(ask(&pinned), expected));
        }
        for &point in &points {
            navigator.add(Obstacle::cylinder(point + at(2.0, 0.0), 1.0, 3.0)).unwrap();
            navigator.update().unwrap();
        }
        assert_ne!(ask(&navigator), expected);
    });
    assert_eq!(ask(&pinned), expected);
}
