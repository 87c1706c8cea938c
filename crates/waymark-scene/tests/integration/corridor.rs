//! Walking a route frame by frame.

use crate::worlds::*;

fn corridor(navigator: &Navigator, start: Vec3, goal: Vec3) -> NavCorridor {
    let mut corridor = NavCorridor::new(navigator, start, &Request::default()).unwrap();
    assert_eq!(corridor.find_path(goal).unwrap(), PathStatus::Full);
    corridor
}

/// Walks until there are no corners, and returns the links taken.
fn walk(corridor: &mut NavCorridor) -> Vec<String> {
    let mut links = Vec::new();
    for _ in 0..2000 {
        let left = corridor.distance_to_goal().unwrap();
        let Some(corner) = corridor.corners(2).unwrap().first().cloned() else { return links };
        let step = (corner.position - corridor.position()).clamp_length_max(0.1);
        corridor.move_position(corridor.position() + step).unwrap();
        if let Some(crossed) = corridor.cross_link().unwrap() {
            assert_eq!(corner.link.as_ref(), Some(&crossed));
            links.push(crossed);
        }
        assert!(corridor.distance_to_goal().unwrap() < left);
    }
    panic!("stuck at {}", corridor.position());
}

#[test]
fn a_walker_comes_ever_nearer_round_corners_and_over_links() {
    let scene = three_islands()
        .with_obstacle(Obstacle::new([24.0, 0.0, 0.0], [26.0, 2.0, 7.0]))
        .with_link(Link::new("one", at(9.0, 5.0), at(21.0, 5.0)))
        .with_link(Link::new("two", at(41.0, 2.0), at(29.0, 2.0)));
    let (navigator, start, goal) = (baked(&scene), at(3.0, 3.0), at(47.0, 7.0));
    let mut corridor = corridor(&navigator, start, goal);
    assert_eq!((corridor.position(), corridor.target()), (start, goal));
    assert_near(corridor.distance_to_goal().unwrap(), path(&navigator, start, goal).length, 1e-3);
    assert_eq!(corridor.cross_link().unwrap(), None);
    assert_eq!(walk(&mut corridor), ["one", "two"]);
    assert!(corridor.position().distance(goal) < 0.02);
}

#[test]
fn position_and_target_slide_along_walls_and_reset_drops_the_route() {
    let navigator = baked(&scene_of(floor(30.0, 10.0)));
    let mut corridor = corridor(&navigator, at(3.0, 2.0), at(27.0, 8.0));
    assert!(corridor.move_position(at(4.0, -1.0)).unwrap().abs_diff_eq(at(4.0, 0.6), 0.02));
    assert!(corridor.move_target(at(25.0, 11.0)).unwrap().abs_diff_eq(at(25.0, 9.4), 0.02));
    assert_eq!(corridor.corners(4).unwrap().len(), 1);

    assert!(matches!(corridor.reset(at(90.0, 0.0)), Err(SceneError::NotOnNavMesh(_))));
    corridor.reset(at(9.0, 5.0)).unwrap();
    assert_eq!((corridor.target(), corridor.distance_to_goal().unwrap()), (at(9.0, 5.0), 0.0));
    assert_eq!(corridor.find_path(at(90.0, 0.0)).unwrap(), PathStatus::NoPath);
}

#[test]
fn optimize_straightens_a_detour_but_not_through_dear_ground() {
    let strayed = |scene: &Scene| {
        let mut corridor = corridor(&baked(scene), at(10.0, 10.0), at(10.0, 10.0));
        for stop in [at(10.0, 30.0), at(30.0, 30.0), at(50.0, 30.0), at(50.0, 10.0)] {
            corridor.move_target(stop).unwrap();
        }
        let before = corridor.distance_to_goal().unwrap();
        while corridor.optimize().unwrap() {}
        (before, corridor.distance_to_goal().unwrap())
    };
    let open = scene_of(floor(60.0, 40.0));
    let (before, after) = strayed(&open);
    assert!(before > 44.0);
    assert_near(after, 40.0, 0.01);
    let lava = Area::new("lava", [19.2, -1.0, 0.0], [38.4, 1.0, 19.2]).with_cost(50.0);
    assert!(strayed(&open.with_area(lava)).1 > 44.0);
}

#[test]
fn it_mends_itself_after_a_rebake_and_fails_only_while_its_way_is_gone() {
    let scene = scene_of(floor(60.0, 60.0));
    let navigator = baked(&scene);
    let mut corridor = corridor(&navigator, at(3.0, 5.0), at(55.0, 5.0));
    let rebake = |x: f32, [from, to]: [f32; 2]| {
        let wall = Obstacle::new([x, 0.0, from], [x + 2.0, 2.0, to]);
        assert!(navigator.bake(&scene.clone().with_obstacle(wall), "all").into_result().unwrap());
    };
    // Elsewhere, on the way, beside each end, and so long that the way round is another route.
    for (x, span) in [
        (28.0, [47.0, 53.0]),
        (28.0, [2.0, 8.0]),
        (5.0, [3.0, 7.0]),
        (51.0, [3.0, 7.0]),
        (28.0, [-1.0, 55.0]),
    ] {
        rebake(x, span);
        let shortest = path(&navigator, corridor.position(), at(55.0, 5.0)).length;
        assert!(
            corridor.is_valid() && corridor.move_position(at(3.1, 5.0)).is_ok(),
            "{x}, {span:?}"
        );
        let left = corridor.distance_to_goal().unwrap();
        assert!((shortest - 0.2..1.15 * shortest).contains(&left), "{left} for {shortest}");
    }

    rebake(28.0, [-1.0, 61.0]);
    assert!(!corridor.is_valid());
    assert_says(corridor.move_position(at(3.2, 5.0)), &["no way", "find_path"]);
    assert!(corridor.corners(1).is_err() && corridor.distance_to_goal().is_err());

    rebake(28.0, [2.0, 8.0]);
    walk(&mut corridor);
    assert!(corridor.position().distance(at(55.0, 5.0)) < 0.02);
}

#[test]
fn clearing_its_bounds_or_closing_its_link_makes_it_invalid() {
    let scene = three_islands().with_link(Link::new("one", at(9.0, 5.0), at(21.0, 5.0)));
    let navigator = baked(&scene);
    let mut corridor = corridor(&navigator, at(3.0, 5.0), at(25.0, 5.0));
    navigator.set_link_enabled("one", false).unwrap();
    assert!(!corridor.is_valid());
    assert_eq!(corridor.find_path(at(25.0, 5.0)).unwrap(), PathStatus::Partial);

    navigator.clear("all").unwrap();
    assert_eq!(corridor.find_path(at(5.0, 5.0)).unwrap(), PathStatus::NoPath);
    assert!(!corridor.is_valid());
    assert!(navigator.bake(&scene, "all").into_result().unwrap());
    assert!(corridor.is_valid());
    navigator.set_link_enabled("one", true).unwrap();
    assert_eq!(corridor.find_path(at(25.0, 5.0)).unwrap(), PathStatus::Full);
}

#[test]
fn a_walker_gets_past_the_corners_of_dear_areas() {
    let mut random = recast_test_levels::Random::new(1);
    let mut spot = || at(random.range(2.0, 28.0), random.range(2.0, 28.0));
    let scene = (0..14).fold(scene_of(floor(30.0, 30.0)), |scene, number| {
        let (min, size) = (spot() - Vec3::Y, Vec3::splat(2.5));
        scene.with_area(Area::new("mud", min, min + size).with_cost(2.0 + number as f32))
    });
    let navigator = baked(&scene);
    for _ in 0..300 {
        let (start, goal) = (spot(), spot());
        let mut corridor = corridor(&navigator, start, goal);
        for _ in 0..1500 {
            let Some(corner) = corridor.corners(1).unwrap().first().map(|at| at.position) else {
                break;
            };
            let step = (corner - corridor.position()).clamp_length_max(0.1);
            corridor.move_position(corridor.position() + step).unwrap();
        }
        assert!(corridor.position().distance(goal) < 0.02, "{start} to {goal}");
    }
}
