//! `path_costs`, against geometry and against single paths.

use super::*;

fn cost(navigator: &Navigator, start: Vec3, goal: Vec3, request: &Request) -> f32 {
    navigator.path_costs(start, [goal], request).unwrap()[0].unwrap()
}

#[test]
fn on_open_ground_it_is_the_straight_line() {
    let (navigator, start) = (baked(&scene_of(floor(100.0, 100.0))), at(31.0, 47.0));
    let goals = spots(&navigator, 0..200);
    let costs = navigator.path_costs(start, &goals, &Request::default()).unwrap();
    for (goal, cost) in goals.iter().zip(costs) {
        assert_near(cost.unwrap(), start.distance(*goal), 0.005 * start.distance(*goal));
    }
}

#[test]
fn slopes_areas_links_and_keys_have_their_prices() {
    let request = Request::default();
    let ramp = baked(&scene_of(Shapes::new().ramp([0.0, 0.0, 5.0], [40.0, 30.0, 5.0], 10.0)));
    assert_near(
        cost(&ramp, Vec3::new(4.0, 3.0, 5.0), Vec3::new(36.0, 27.0, 5.0), &request),
        40.0,
        0.1,
    );

    let mud = Area::new("mud", [10.0, -1.0, -1.0], [15.0, 1.0, 11.0]).with_cost(4.0);
    let muddy = baked(&scene_of(floor(30.0, 10.0)).with_area(mud));
    assert_near(cost(&muddy, at(5.0, 5.0), at(25.0, 5.0), &request), 15.0 + 4.0 * 5.0, 0.1);

    let dear = Link::new("dear", at(9.0, 5.0), at(21.0, 5.0)).with_cost(3.0);
    let toll = Link::new("toll", at(8.0, 5.0), at(22.0, 5.0)).with_key("coin");
    let linked = baked(&three_islands().with_link(dear).with_link(toll));
    assert_near(cost(&linked, at(5.0, 5.0), at(25.0, 5.0), &request), 8.0 + 3.0 * 12.0, 0.1);
    assert_near(
        cost(&linked, at(5.0, 5.0), at(25.0, 5.0), &request.with_keys(["coin"])),
        20.0,
        0.1,
    );
}

#[test]
fn each_cost_is_near_that_of_its_path_and_the_same_whatever_was_asked_before() {
    let village = Scene::from_level(recast_test_levels::mesh_path("village.obj")).unwrap();
    for scene in [town(96.0, 1, 0.0), town(64.0, 3, 20_000.0), village] {
        let (navigator, request) = (baked(&scene), Request::default());
        let (goals, mut reached) = (spots(&navigator, 100..180), 0);
        for start in spots(&navigator, 0..5) {
            let costs = navigator.path_costs(start, &goals, &request).unwrap();
            for (&goal, &cost) in goals.iter().zip(&costs) {
                assert_as_promised(&navigator, [start, goal], cost);
                reached += usize::from(cost.is_some());
            }
            // The search keeps some of its work for the next, which must not show.
            navigator.path_costs(goals[0], &goals, &request).unwrap();
            assert_eq!(navigator.path_costs(start, &goals, &request).unwrap(), costs);
        }
        assert!(reached > 100, "{reached}");
    }
}

#[test]
fn among_areas_of_many_costs_it_is_near_the_cheapest_path() {
    let (mut random, mut scene) = (Random::new(3), scene_of(floor(60.0, 60.0)));
    for number in 0..24 {
        let base = point_in(&mut random, Vec3::NEG_Y, Vec3::new(60.0, -1.0, 60.0));
        let area = Area::cylinder(format!("patch {number}"), base, random.range(2.0, 7.0), 2.0);
        scene = match [0.5, 2.0, 8.0].get(number % 4) {
            Some(&cost) => scene.with_area(area.with_cost(cost)),
            None => scene.with_area(area.with_blocked(true)),
        };
    }
    let navigator = baked(&scene);
    let goals = spots(&navigator, 100..140);
    for start in spots(&navigator, 0..4) {
        let costs = navigator.path_costs(start, &goals, &Request::default()).unwrap();
        for (&goal, cost) in goals.iter().zip(costs) {
            assert_as_promised(&navigator, [start, goal], cost);
        }
    }
}
