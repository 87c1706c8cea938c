//! Agents that are thrown about among a world's real walls. A human's radius is 0.4, and its acceleration 8.

use recast_test_levels::Random;
use waymark_scene::CrowdEventKind::{Landed, LeftGround, LostGround};

use super::*;

const GRAVITY: f32 = 9.81;

fn throw(world: &mut World, from: Vec3, velocity: [f32; 3]) -> (Vec<CrowdEventKind>, Vec3) {
    world.update().unwrap();
    let (agent, mut told) = (world.add_agent("human", from).unwrap(), Vec::new());
    world.crowd_mut().add_impulse(agent, velocity).unwrap();
    for _ in 0..300 {
        world.step(FRAME).unwrap();
        told.extend(world.crowd().events().iter().map(|event| event.kind));
    }
    let end = position(world, agent);
    world.crowd_mut().remove_agent(agent).unwrap();
    (told, end)
}

/// A deck 4 high on x 0..15, with the yard going on below it.
fn deck() -> World {
    let mut world = yard(40.0, 20.0);
    world.add(Geometry::cuboid([0.0, 3.8, 0.0], [15.0, 4.0, 20.0])).unwrap();
    world
}

#[test]
fn a_thin_railing_holds_an_agent_unless_it_is_thrown_over() {
    let (mut world, start) = (deck(), Vec3::new(13.0, 4.0, 10.0));
    let (told, end) = throw(&mut world, start, [8.0, 0.0, 0.0]);
    // It passes the edge at √32, falls 4, and slides to a halt.
    let expected = 15.0 + 32.0_f32.sqrt() * (8.0 / GRAVITY).sqrt() + 32.0 / 16.0;
    assert!(
        told == [LeftGround, Landed] && end.distance(at(expected, 10.0)) < 0.4,
        "{told:?} {end}"
    );

    world.add(Geometry::cuboid([14.95, 4.0, 0.0], [15.0, 5.1, 20.0])).unwrap();
    let (told, end) = throw(&mut world, start, [8.0, 0.0, 0.0]);
    assert!(told.is_empty() && end.distance(start.with_x(14.55)) < 0.05, "{told:?} {end}");
    let (told, end) = throw(&mut world, start, [4.0, 7.0, 0.0]);
    assert!(told == [LeftGround, Landed] && end.y < 0.1 && end.x > 20.0, "{told:?} {end}");
}

#[test]
fn a_throw_clears_a_gap_or_ends_below_the_world() {
    let mut world = yard(20.0, 20.0);
    world.add(Geometry::cuboid([24.0, -1.0, 0.0], [44.0, 0.0, 20.0])).unwrap();
    let (told, end) = throw(&mut world, at(19.0, 10.0), [8.0, 5.0, 0.0]);
    let expected = 19.0 + 8.0 * 10.0 / GRAVITY + 64.0 / 16.0;
    assert!(
        told == [LeftGround, Landed] && end.distance(at(expected, 10.0)) < 0.2,
        "{told:?} {end}"
    );
    let (told, end) = throw(&mut world, at(19.0, 10.0), [3.0, 2.0, 0.0]);
    assert!(told == [LeftGround, LostGround] && end.y < -1.0, "{told:?} {end}");
}

#[test]
fn nobody_is_thrown_through_a_wall_a_ceiling_or_a_locked_gate() {
    let mut world = yard(40.0, 12.0);
    for (min, max) in [
        ([0.0, 0.0, 0.0], [0.1, 5.0, 12.0]),
        ([0.0, 0.0, 0.0], [40.0, 5.0, 0.1]),
        ([0.0, 0.0, 11.9], [40.0, 5.0, 12.0]),
        ([0.0, 5.0, 0.0], [40.0, 5.1, 12.0]),
        // Too small to have a mesh.
        ([6.0, 0.0, 5.0], [6.7, 1.0, 5.7]),
    ] {
        world.add(Geometry::cuboid(min, max)).unwrap();
    }
    world.add(Obstacle::new([9.0, 0.0, 2.0], [11.0, 1.0, 9.0])).unwrap();
    world.add(Area::new("gate", [15.0, -1.0, -1.0], [15.3, 4.0, 13.0]).with_key("red")).unwrap();
    world.update().unwrap();
    let (agent, mut random) = (world.add_agent("human", at(3.0, 6.0)).unwrap(), Random::new(1));
    for _ in 0..400 {
        let blow = [random.range(-15.0, 20.0), random.range(-4.0, 12.0), random.range(-15.0, 15.0)];
        world.crowd_mut().add_impulse(agent, blow).unwrap();
        for _ in 0..random.below(90) {
            world.step(FRAME).unwrap();
            let here = position(&world, agent);
            let is_inside =
                here.cmpge(Vec3::new(0.1, -0.01, 0.1)) & here.cmple(Vec3::new(15.01, 3.21, 11.9));
            assert!(is_inside.all(), "{here}");
        }
    }
    run(&mut world, 10);
    assert_eq!(world.crowd().get_agent(agent).unwrap().get_state(), AgentState::Walking);
}

#[test]
fn a_world_that_is_saved_in_mid_air_goes_on_bit_for_bit() {
    let mut world = deck();
    world.update().unwrap();
    let [knight, hunter] = [13.0, 5.0].map(|x| world.add_agent("human", [x, 4.0, 10.0]).unwrap());
    let crowd = world.crowd_mut();
    crowd.patrol(knight, [at(30.0, 5.0), at(30.0, 15.0)]).and(crowd.chase(hunter, knight)).unwrap();
    crowd.add_impulse(knight, [7.0, 3.0, 0.0]).and(crowd.set_far(hunter, true)).unwrap();
    (0..20).for_each(|_| world.step(FRAME).unwrap());
    assert_eq!(world.crowd().get_agent(knight).unwrap().get_state(), AgentState::Airborne);
    let mut loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    [&mut world, &mut loaded].into_iter().for_each(|world| run(world, 8));
    assert_eq!(loaded.crowd().state_hash(), world.crowd().state_hash());
    assert!(position(&loaded, knight).x > 28.0);
}
