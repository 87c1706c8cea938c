//! Obstacles that can be broken: paths through them, and agents that stop before them.

use super::*;

const START: Vec3 = Vec3::new(10.0, 0.0, 5.0);
const GOAL: Vec3 = Vec3::new(50.0, 0.0, 5.0);

fn fence(x: f32, up_to: f32, cost: f32) -> Obstacle {
    Obstacle::new([x, 0.0, -1.0], [x + 1.0, 2.0, up_to]).with_break_cost(cost)
}

fn raider() -> Request {
    Request::for_profile("human").with_may_break(true)
}

fn level_with(obstacles: impl IntoIterator<Item = Obstacle>) -> Scene {
    let scene = Scene { obstacles: obstacles.into_iter().collect(), ..Scene::new() };
    let halves = [("human", 0.0, 30.5), ("east", 30.5, 60.0)];
    halves.into_iter().fold(scene.with_geometry(slab(60.0, 30.0)), |scene, (name, from, to)| {
        scene.with_bounds(strip(name, from, to).with_agent(human()))
    })
}

#[test]
fn a_path_goes_through_only_if_it_may_and_that_is_cheaper() {
    // The way round the grown fence is about 2 * hypot(19.5, 15.4) + 1 long, and the way through 40.
    for (cost, is_broken) in [(10.3, true), (11.2, false)] {
        let mut world = yard(60.0, 30.0);
        let item = world.add(fence(29.5, 20.0, cost)).unwrap();
        world.update().unwrap();
        for request in [raider(), raider().with_always_shortest(false)] {
            let path = way(world.navigator(), &request, START, GOAL);
            assert_eq!(
                (path.status, path.breaks),
                (PathStatus::Full, Vec::from_iter(is_broken.then_some(item)))
            );
            assert_eq!(path.length < 40.01, is_broken);
        }
        let round = way(world.navigator(), &Request::for_profile("human"), START, GOAL);
        assert!(round.breaks.is_empty() && round.length > 50.0);
    }
}

#[test]
fn a_path_names_what_it_breaks_in_order_and_can_end_under_one() {
    let mut world = yard(60.0, 30.0);
    let [east, west] = [40.0, 20.0].map(|x| world.add(fence(x, 31.0, 5.0)).unwrap());
    world.update().unwrap();
    assert_eq!(way(world.navigator(), &raider(), START, GOAL).breaks, [west, east]);
    assert_eq!(way(world.navigator(), &raider(), GOAL, START).breaks, [east, west]);
    assert_eq!(way(world.navigator(), &raider().with_max_points(1), START, GOAL).breaks, []);
    let tower =
        world.add(Obstacle::cylinder(at(10.0, 20.0), 5.0, 2.0).with_break_cost(1.0)).unwrap();
    world.update().unwrap();
    let path = way(world.navigator(), &raider(), START, at(10.0, 20.0));
    assert_eq!((path.status, path.breaks), (PathStatus::Full, vec![tower]));
    assert_says(world.set_locked(west, false), &["item"]);
    assert!(!connects(&world, "human", START, GOAL) && !has_ground(&world, "human", at(20.5, 5.0)));
}

#[test]
fn one_that_lands_on_an_agent_puts_it_out() {
    let mut world = yard(60.0, 30.0);
    let agent = world.add_agent("human", at(20.2, 5.0)).unwrap();
    world.add(fence(20.0, 31.0, 5.0)).and(world.step(FRAME)).unwrap();
    assert_near(position(&world, agent).x, 19.6, 0.03);
}

#[test]
fn an_agent_names_each_obstacle_and_goes_on_when_that_is_removed() {
    let scene = level_with([fence(30.0, 31.0, 5.0)]);
    let mut world = World::from_scene(&scene).unwrap();
    world.add(Item::from(fence(40.0, 31.0, 5.0)).with_user_data(77)).and(world.update()).unwrap();
    let params = AgentParams { may_break: true, ..world.agent_params("human").unwrap() };
    let raider = world.crowd_mut().add_agent(START, params).unwrap();
    world.crowd_mut().move_to(raider, GOAL).unwrap();
    let mut told = Vec::new();
    for _ in 0..500 {
        world.step(0.05).unwrap();
        for event in world.events() {
            if let WorldEvent::MustBreak { agent, item, user_data } = event {
                let ItemKind::Obstacle(obstacle) = world.navigator().item(item).unwrap().kind
                else {
                    panic!()
                };
                assert_near(position(&world, agent).x, obstacle.bounds().0.x - 0.4, 0.6);
                told.push((obstacle.bounds().0.x, user_data));
                world.remove(item).unwrap();
                assert_says(world.remove(item), &["item"]);
            }
        }
    }
    assert_eq!(told, [(30.0, 0), (40.0, 77)]);
    assert!(position(&world, raider).distance(GOAL) < 0.5);
}

#[test]
fn what_was_broken_of_the_level_stays_away() {
    let scene = level_with([fence(30.0, 31.0, 5.0)]);
    let mut world = World::from_scene(&scene).unwrap();
    let [item] = way(world.navigator(), &raider(), START, GOAL).breaks[..] else {
        panic!("both bounds share one")
    };
    let sight =
        |world: &World| world.navigator().line_of_sight(START + Vec3::Y, GOAL + Vec3::Y).unwrap();
    assert!(
        matches!(sight(&world), waymark_scene::Sight::Blocked { item: seen, .. } if seen == Some(item))
    );
    world.remove(item).and(world.step(FRAME)).unwrap();
    assert!(sight(&world).is_clear());
    assert!(world.events().any(|event| event == WorldEvent::ItemRemoved { item, user_data: 0 }));
    let open = World::from_scene(&level_with([])).unwrap();
    let ground = |world: &World| described(world.navigator().profile("human").unwrap().nav_mesh());
    assert_eq!(ground(&world), ground(&open));

    let artifact = Artifact::from_bytes(&bytes(&scene, "east")).unwrap();
    world.navigator().clear("east").unwrap();
    world.navigator().load(&artifact).unwrap();
    world.add(Bounds::everywhere("ogre").with_agent(ogre())).and(world.update()).unwrap();
    let mut patched = World::from_scene(&level_with([fence(30.0, 31.0, 9.0)])).unwrap();
    patched.load_progress(&world.progress_to_bytes().unwrap()).unwrap();
    for one in [&world, &patched, &World::from_bytes(&world.to_bytes().unwrap()).unwrap()] {
        assert!(connects(one, "human", START, GOAL) && connects(one, "ogre", START, GOAL));
    }
}
