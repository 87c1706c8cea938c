//! Bounds of one profile join, however they lie to each other and the tiles.

use proptest::prelude::*;

use crate::worlds::*;

fn with_bounds(shapes: Shapes, bounds: impl IntoIterator<Item = Bounds>) -> Scene {
    Scene { bounds: bounds.into_iter().collect(), ..scene_of(shapes) }
}

fn area(navigator: &Navigator) -> f32 {
    navigator.profiles()[0].nav_mesh().summary().area as f32
}

#[test]
fn artifacts_of_two_scenes_join_where_their_bounds_touch() {
    let navigator = Navigator::new();
    for bounds in [strip("west", 0.0, 31.0), strip("east", 31.0, 60.0)] {
        let (name, scene) = (bounds.name.clone(), with_bounds(floor(60.0, 10.0), [bounds]));
        navigator.load(&Artifact::from_bytes(&bytes(&scene, &name)).unwrap()).unwrap();
    }
    let found = path(&navigator, at(3.0, 2.0), at(57.0, 8.0));
    assert_eq!(found.status, PathStatus::Full);
    assert_near(found.length, 54f32.hypot(6.0), 0.01);
}

#[test]
fn bounds_with_a_gap_or_another_profile_do_not_join() {
    for east in [strip("east", 31.0, 60.0), strip("east", 30.0, 60.0).with_agent(small())] {
        let navigator = baked(&with_bounds(floor(60.0, 10.0), [strip("west", 0.0, 30.0), east]));
        let found = navigator.find_path(at(3.0, 5.0), at(57.0, 5.0), &Request::any_profile());
        assert_ne!(found.unwrap().status, PathStatus::Full);
    }
}

#[test]
fn an_overlap_is_there_once_and_stays_while_either_bounds_does() {
    let scene =
        with_bounds(floor(60.0, 10.0), [strip("west", 0.0, 36.0), strip("east", 24.0, 60.0)]);
    for (gone, from, to) in [("west", 24.5, 57.0), ("east", 3.0, 35.5)] {
        let navigator = baked(&scene);
        assert_near(area(&navigator), area(&baked(&scene_of(floor(60.0, 10.0)))), 0.01);
        assert!(navigator.clear(gone).unwrap());
        assert_near(path(&navigator, at(from, 5.0), at(to, 5.0)).length, 32.5, 0.01);
        assert_eq!(path(&navigator, at(3.0, 5.0), at(57.0, 5.0)).status, PathStatus::NoPath);
    }
}

#[test]
fn a_ramp_joins_bounds_that_are_above_each_other() {
    let house = floor(80.0, 10.0).floor([0.0; 2], [60.0, 10.0], 6.0).ramp(
        [72.0, 0.0, 2.0],
        [60.0, 6.0, 2.0],
        4.0,
    );
    let storey = |name, low, high| Bounds::new(name, [0.0, low, 0.0], [80.0, high, 10.0]);
    let whole = baked(&scene_of(house.clone()));
    let navigator = baked(&with_bounds(house, [storey("down", -1.0, 3.0), storey("up", 3.0, 9.0)]));
    let (below, above) = (at(5.0, 5.0), Vec3::new(5.0, 6.0, 5.0));
    let found = path(&navigator, below, above);
    assert_eq!(found.status, PathStatus::Full);
    assert_near(found.length, path(&whole, below, above).length, 0.3);
    assert_near(area(&navigator), area(&whole), 1.0);

    navigator.clear("up").unwrap();
    assert!(is_on_mesh(&navigator, below) && !is_on_mesh(&navigator, above));
}

#[test]
fn a_link_between_two_bounds_works_once_both_are_there() {
    let mut scene = three_islands().with_link(Link::new("jump", at(10.0, 5.0), at(40.0, 5.0)));
    scene.bounds = vec![strip("west", 0.0, 15.0), strip("east", 35.0, 50.0)];
    let navigator = baked(&scene);
    assert_eq!(navigator.profiles()[0].nav_mesh().off_mesh_connections().count(), 1);
    navigator.clear("west").unwrap();
    assert_eq!(path(&navigator, at(45.0, 5.0), at(5.0, 5.0)).status, PathStatus::NoPath);
    assert!(navigator.bake(&scene, "west").into_result().unwrap());
    assert_eq!(path(&navigator, at(45.0, 5.0), at(5.0, 5.0)).links, ["jump"]);
}

#[test]
fn a_thin_wall_on_a_seam_holds_for_an_agent_of_no_radius() {
    for x in [19.2, 30.0] {
        let walled = floor(60.0, 10.0).wall([x, 0.0, 0.0], [x, 0.0, 10.0], 3.0);
        let bounds = [strip("west", 0.0, 30.0), strip("east", 30.0, 60.0)]
            .map(|bounds| bounds.with_agent(AgentProfile::default().with_radius(0.0)));
        let found = path(&baked(&with_bounds(walled, bounds)), at(3.0, 5.0), at(57.0, 5.0));
        assert_eq!(found.status, PathStatus::Partial);
    }
}

proptest! {
    #![proptest_config(cases(64))]

    /// Four quarters, each grown into the others or not, make one open floor.
    #[test]
    fn any_cover_of_a_floor_is_crossed_in_a_straight_line(
        origin in prop::sample::select(vec![0.0f32, -25.0, -1000.7, 20_000.0]),
        middle in [5f32..45.0, 5f32..45.0],
        growth in prop::array::uniform4(prop_oneof![Just(0.0), 0f32..1.0, 0f32..20.0]),
        tops in prop::array::uniform4(prop_oneof![Just(5.0), 1f32..9.0]),
        ends in prop::array::uniform4(2f32..48.0),
    ) {
        let quarter = |q: usize| {
            let sides = |axis: usize| [0.0, middle[axis], 50.0].map(|side| origin + side);
            let corner = |past: usize, y: f32, grown: f32| {
                Vec3::new(sides(0)[q % 2 + past] + grown, y, sides(1)[q / 2 + past] + grown)
            };
            Bounds::new(q.to_string(), corner(0, -1.0, -growth[q]), corner(1, tops[q], growth[q]))
        };
        let shapes = Shapes::new().floor([origin; 2], [origin + 50.0; 2], 0.0);
        let navigator = baked(&with_bounds(shapes.clone(), (0..4).map(quarter)));
        let [start, goal] = [0, 2].map(|k| at(origin + ends[k], origin + ends[k + 1]));
        let found = path(&navigator, start, goal);
        prop_assert_eq!(found.status, PathStatus::Full);
        assert_near(found.length, start.distance(goal), 0.02);
        let trace = navigator.trace(start, goal, &Request::default()).unwrap();
        prop_assert!(matches!(trace, Trace::Reached { .. }), "{:?}", trace);
        // The rim is simplified piece by piece. A seam one cell wide would be 15.
        assert_near(area(&navigator), area(&baked(&scene_of(shapes))), 4.0);
    }
}

proptest! {
    #![proptest_config(cases(12))]

    /// Slices of a real level, some a cell wide, reach what the whole level does.
    #[test]
    fn a_village_in_slices_has_the_paths_of_the_whole(
        sides in prop::collection::vec(5f32..85.0, 3), sliver in 0.3f32..1.2, seed: u32,
    ) {
        let whole = Scene::from_level(recast_test_levels::mesh_path("village.obj")).unwrap();
        let mut sides = [&sides[..], &[-50.0, sides[0] + sliver, 150.0]].concat();
        sides.sort_by(f32::total_cmp);
        prop_assume!(sides.windows(2).all(|pair| pair[1] - pair[0] > 0.3));
        let slice = |x: &[f32]| Bounds::new(x[0].to_string(), [x[0], -50.0, -50.0], [x[1], 50.0, 150.0]);
        let sliced = baked(&Scene { bounds: sides.windows(2).map(slice).collect(), ..whole.clone() });
        let whole = baked(&whole);
        for seed in (0..20).map(|k| u64::from(seed) + k) {
            let goal = whole.random_point(seed, &Request::default()).unwrap();
            let [expected, found] = [&whole, &sliced].map(|world| path(world, at(10.0, 32.0), goal));
            if expected.status == PathStatus::Full {
                prop_assert_eq!(found.status, PathStatus::Full, "{}", goal);
                assert_near(found.length, expected.length, 0.5 + 0.02 * expected.length);
            }
        }
    }
}
