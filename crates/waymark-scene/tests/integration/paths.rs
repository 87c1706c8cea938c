//! `find_path`.

use crate::worlds::*;

#[test]
fn a_path_is_full_partial_or_missing() {
    let navigator = baked(&three_islands());
    let full = path(&navigator, at(2.0, 2.0), at(8.0, 8.0));
    assert_eq!(
        (full.status, &full.points[..]),
        (PathStatus::Full, &[at(2.0, 2.0), at(8.0, 8.0)][..])
    );

    let partial = path(&navigator, at(2.0, 5.0), at(25.0, 5.0));
    assert_eq!(partial.status, PathStatus::Partial);
    assert!(partial.points.last().unwrap().abs_diff_eq(at(9.3, 5.0), 0.31));

    assert_eq!(path(&navigator, at(2.0, 5.0), at(15.0, 5.0)), Path::default());
    assert_eq!(path(&navigator, at(15.0, 5.0), at(2.0, 5.0)).status, PathStatus::NoPath);
    assert_eq!(path(&navigator, at(2.0, 5.0), at(2.0, 5.0)).points, [at(2.0, 5.0)]);
}

#[test]
fn a_path_lies_on_the_ground_and_its_length_is_in_three_dimensions() {
    let height = |x: f32, z: f32| 4.0 * (-((x - 20.0).powi(2) + (z - 20.0).powi(2)) / 60.0).exp();
    let navigator = baked(&scene_of(Shapes::new().terrain([0.0; 2], [40.0; 2], 0.5, height)));
    let found = path(&navigator, at(3.0, 20.0), at(37.0, 20.0));
    for point in found.points.windows(2).flat_map(|leg| [leg[0], leg[0].midpoint(leg[1])]) {
        assert_near(point.y, height(point.x, point.z), 0.4);
    }
    let rise =
        |k: u16| height(3.1 + 0.1 * f32::from(k), 20.0) - height(3.0 + 0.1 * f32::from(k), 20.0);
    assert_near(found.length, (0..340).map(|k| rise(k).hypot(0.1)).sum(), 0.2);
}

#[test]
fn level_ground_at_a_round_height_is_exact() {
    for y in [0.0, 1.0, -7.4, 300.0] {
        let navigator = baked(&scene_of(Shapes::new().floor([0.0; 2], [50.0; 2], y)));
        let found = path(&navigator, Vec3::new(3.0, y + 1.0, 4.0), Vec3::new(47.0, y, 31.0));
        assert_eq!(found.points.len(), 2);
        found.points.iter().for_each(|point| assert_near(point.y, y, 1e-4));
    }
}

fn chain_of_islands() -> Navigator {
    let jump = |id, x: f32| Link::new(id, at(x, 5.0), at(x + 12.0, 5.0));
    baked(&three_islands().with_link(jump("b", 9.0)).with_link(jump("a", 29.0)))
}

#[test]
fn links_come_in_the_order_in_which_they_are_taken() {
    let navigator = chain_of_islands();
    let found = path(&navigator, at(3.0, 5.0), at(47.0, 5.0));
    assert_eq!(found.points, [3.0, 9.0, 21.0, 29.0, 41.0, 47.0].map(|x| at(x, 5.0)));
    assert_eq!((found.length, found.links), (44.0, vec!["b".into(), "a".into()]));
    assert_eq!(path(&navigator, at(47.0, 5.0), at(3.0, 5.0)).links, ["a", "b"]);
}

#[test]
fn a_cap_on_the_points_gives_a_partial_path() {
    let navigator = chain_of_islands();
    let capped = |max| {
        navigator.find_path(at(3.0, 5.0), at(47.0, 5.0), &Request::default().with_max_points(max))
    };
    let cut = capped(4).unwrap();
    assert_eq!((cut.status, cut.points.len(), cut.length), (PathStatus::Partial, 4, 26.0));
    assert_eq!(cut.links, ["b"]);
    assert_eq!(capped(6).unwrap().status, PathStatus::Full);
    assert_says(capped(0), &["max_points"]);
}

#[test]
fn across_profiles_the_best_path_wins_and_names_its_profile() {
    let gap = floor(30.0, 20.0)
        .cuboid([14.0, 0.0, 0.0], [16.0, 3.0, 4.4])
        .cuboid([14.0, 0.0, 5.6], [16.0, 3.0, 15.0]);
    let navigator =
        baked(&scene_of(gap).with_bounds(Bounds::everywhere("rat").with_agent(small())));
    let best = navigator.find_path(at(3.0, 5.0), at(27.0, 5.0), &Request::any_profile()).unwrap();
    assert_eq!(best.profile, Some(small()));
    assert_near(best.length, 24.0, 0.1);
    let request = Request::for_profile(AgentProfile::default());
    assert!(navigator.find_path(at(3.0, 5.0), at(27.0, 5.0), &request).unwrap().length > 30.0);
}

#[test]
fn the_default_request_asks_the_only_profile_or_that_named_default() {
    let wall = floor(40.0, 20.0).cuboid([19.0, 0.0, 0.0], [20.0, 3.0, 9.5]);
    let mut scene = scene_of(wall.cuboid([19.0, 0.0, 10.5], [20.0, 3.0, 20.0]));
    scene.bounds.push(Bounds::everywhere("default"));
    scene.bounds.insert(0, Bounds::everywhere("rat").with_agent(small().with_radius(0.1)));
    let navigator = baked(&scene);
    let ask = |request| navigator.find_path(at(5.0, 10.0), at(35.0, 10.0), &request);
    assert_eq!(ask(Request::default()).unwrap().status, PathStatus::Partial);
    assert_eq!(ask(Request::any_profile()).unwrap().status, PathStatus::Full);
    navigator.clear("default").unwrap();
    assert_says(ask(Request::default()), &["\"all\"", "\"rat\"", "any_profile"]);
    assert_says(NavCorridor::new(&navigator, at(5.0, 10.0), &Request::default()), &["several"]);
    navigator.clear("rat").unwrap();
    assert_eq!(ask(Request::default()).unwrap().status, PathStatus::Partial);
}

#[test]
fn a_goal_in_a_sealed_hut_is_reached_only_by_extents_of_the_callers() {
    let navigator =
        baked(&scene_of(floor(20.0, 20.0).cuboid([9.25, 0.0, 9.25], [10.75, 3.0, 10.75])));
    let status = |goal, request| navigator.find_path(at(2.0, 2.0), goal, &request).unwrap().status;
    assert_eq!(status(at(10.0, 10.0), Request::default()), PathStatus::Partial);
    assert_eq!(status(at(9.25, 10.0), Request::default()), PathStatus::Full);
    assert_eq!(
        status(at(10.0, 10.0), Request::default().with_snap_extents([2.0; 3])),
        PathStatus::Full
    );
}

#[test]
fn costs_are_in_the_mesh_for_as_long_as_their_bounds_is() {
    let swamp = Area::new("swamp", [15.0, -1.0, 0.0], [25.0, 1.0, 22.0]).with_cost(100.0);
    let mut scene = scene_of(floor(80.0, 30.0)).with_area(swamp);
    scene.bounds = vec![strip("west", 0.0, 40.0), strip("east", 40.0, 80.0)];
    let navigator = baked(&scene);
    let profile = navigator.profile("east").unwrap();
    assert!(
        profile.nav_mesh().area_costs().contains(&100.0)
            && *profile.filter() == QueryFilter::default()
    );
    let round = 10.0 + 2.0 * 10f32.hypot(17.0);
    assert_near(path(&navigator, at(5.0, 5.0), at(35.0, 5.0)).length, round, 0.6);
    navigator.clear("west").unwrap();
    assert_eq!(navigator.profile("east").unwrap().nav_mesh().area_costs(), &[1.0; 64]);
}

#[test]
fn a_profile_that_is_not_baked_is_an_error_that_lists_those_that_are() {
    let navigator = baked(&three_islands().with_bounds(strip("rat", 0.0, 9.0).with_agent(small())));
    let ask = |request| navigator.find_path(Vec3::ZERO, Vec3::ONE, &request);
    assert_says(
        ask(Request::for_profile("ogre")),
        &["\"ogre\"", "\"all\"", "\"rat\"", "radius 0.3"],
    );
    assert_says(ask(Request::for_profile(small().with_radius(2.0))), &["radius 2,", "\"all\""]);
    assert_says(Navigator::new().project_point(Vec3::ZERO, &Request::default()), &["baked: none"]);
    assert_says(navigator.find_path(Vec3::ZERO, Vec3::NAN, &Request::default()), &["goal", "NaN"]);
}

/// It is large enough for the hierarchical search, and has an island at x = 300.
pub(crate) fn pillared_hall() -> Scene {
    let pillar = |k: u16| {
        let corner = at(f32::from(k % 48), f32::from(k / 48)) * 5.0
            + at(f32::from(k % 7), f32::from(k % 5)) * 0.3;
        Obstacle::new(corner, corner + 1.0)
    };
    let shapes = floor(240.0, 240.0).floor([300.0, 0.0], [310.0, 10.0], 0.0);
    Scene { obstacles: (0..48 * 48).map(pillar).collect(), ..scene_of(shapes) }
}

#[test]
fn after_small_edits_of_a_large_mesh_near_and_far_goals_are_reached_exactly_if_they_are_open() {
    let mut scene = pillared_hall();
    let (navigator, goal) = (baked(&scene), at(203.5, 203.5));
    let status = |start| path(&navigator, start, goal).status;
    let sides = [
        [-4.0, -4.0, 4.0, -3.0],
        [-4.0, 3.0, 4.0, 4.0],
        [-4.0, -4.0, -3.0, 4.0],
        [3.0, -4.0, 4.0, 4.0],
    ];
    let fence =
        sides.map(|[x0, z0, x1, z1]| Obstacle::new(goal + at(x0, z0), goal + at(x1, z1) + Vec3::Y));
    let [near, far] = [at(183.5, 203.5), at(3.5, 3.5)];
    for starts in [[near, far], [far, near]] {
        for expected in [PathStatus::Partial, PathStatus::Full] {
            scene.obstacles.truncate(48 * 48);
            scene
                .obstacles
                .extend(fence.iter().filter(|_| expected == PathStatus::Partial).cloned());
            navigator.bake(&scene, "all").into_result().unwrap();
            assert_eq!(starts.map(status), [expected; 2]);
            assert_eq!(std::thread::scope(|s| s.spawn(|| status(far)).join().unwrap()), expected);
        }
    }
}

#[test]
fn a_path_is_the_shortest_unless_the_request_asks_for_the_quicker_search() {
    let navigator = baked(&pillared_hall());
    let both = |start, goal| {
        [false, true].map(|exact| {
            navigator
                .find_path(start, goal, &Request::default().with_always_shortest(exact))
                .unwrap()
        })
    };
    let [quick, shortest] = both(at(3.5, 3.5), at(233.5, 198.5));
    assert_eq!(quick.status, PathStatus::Full);
    assert!(shortest.length < quick.length && quick.length < 1.1 * shortest.length);
    let by_default = navigator.find_path(at(3.5, 3.5), at(233.5, 198.5), &Request::default());
    assert_eq!(by_default.unwrap(), shortest);
    assert_eq!(both(at(203.5, 3.5), at(305.0, 5.0)).map(|p| p.status), [PathStatus::Partial; 2]);
}

#[test]
fn a_closed_link_stays_closed_through_streaming_and_for_a_later_profile() {
    let link = Link::new("one", at(9.0, 5.0), at(21.0, 5.0));
    let small = Bounds::everywhere("small").with_agent(AgentProfile::default().with_radius(0.3));
    let scene = three_islands().with_link(link.clone());
    let navigator = baked(&scene);
    let status = |profile: &str| {
        navigator
            .find_path(at(3.0, 5.0), at(25.0, 5.0), &Request::for_profile(profile))
            .unwrap()
            .status
    };
    navigator.set_link_enabled("one", false).unwrap();
    let artifact = navigator.artifact("all").unwrap();
    navigator.clear("all").and(navigator.load(&artifact)).unwrap();
    navigator.bake(&scene.with_bounds(small), "small").into_result().unwrap();
    assert_eq!(["all", "small"].map(status), [PathStatus::Partial; 2]);

    navigator.bake(&three_islands().with_link(link.with_cost(2.0)), "all").into_result().unwrap();
    assert_eq!(status("all"), PathStatus::Full);
}
