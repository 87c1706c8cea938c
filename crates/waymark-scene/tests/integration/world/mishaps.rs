//! Orders that meet awkward places and moments: corridors, roofs, thin walls and blows.

use waymark_scene::{AgentParams, AgentState, CrowdEventKind as Kind};

use super::*;

const FLOOR: [f32; 6] = [0.0, -1.0, 0.0, 60.0, 0.0, 60.0];
const MIDDLE: Vec3 = Vec3::new(30.0, 0.0, 30.0);

/// Each is its least corner and then its greatest.
fn boxes(all: &[[f32; 6]]) -> World {
    let mut world = World::new();
    world.add(Bounds::everywhere("human")).unwrap();
    for &[x, y, z, far_x, far_y, far_z] in all {
        world.add(Geometry::cuboid([x, y, z], [far_x, far_y, far_z])).unwrap();
    }
    world.update().unwrap();
    world
}

fn spawn_with(world: &mut World, at: [f32; 3], edit: impl FnOnce(&mut AgentParams)) -> AgentId {
    let mut params = world.agent_params("human").unwrap();
    edit(&mut params);
    world.crowd_mut().add_agent(at, params).unwrap()
}

fn spawn(world: &mut World, at: [f32; 3]) -> AgentId {
    spawn_with(world, at, |_| {})
}

/// What the crowd tells in so many seconds. `each_frame` comes before each step.
fn told_while(
    world: &mut World,
    seconds: u32,
    mut each_frame: impl FnMut(&mut World),
) -> Vec<Kind> {
    let mut told = Vec::new();
    for _ in 0..60 * seconds {
        each_frame(world);
        world.step(FRAME).unwrap();
        told.extend(world.crowd().events().iter().map(|event| event.kind));
    }
    told
}

fn told(world: &mut World, seconds: u32) -> Vec<Kind> {
    told_while(world, seconds, |_| {})
}

macro_rules! count {
    ($told:expr, $kind:ident) => {
        $told.iter().filter(|kind| matches!(kind, Kind::$kind { .. })).count()
    };
}

#[test]
fn one_who_comes_down_on_a_cupboard_stays_in_the_room() {
    let mut world = boxes(&[
        [0.0, -1.0, 0.0, 40.0, 0.0, 40.0],
        [10.0, 0.0, 10.0, 10.1, 6.0, 18.0],
        [17.9, 0.0, 10.0, 18.0, 6.0, 18.0],
        [10.0, 0.0, 10.0, 18.0, 6.0, 10.1],
        [10.0, 0.0, 17.9, 18.0, 6.0, 18.0],
        [10.0, 6.0, 10.0, 18.0, 6.1, 18.0],
        [10.1, 0.0, 10.1, 10.9, 1.0, 17.9],
        [16.9, 0.0, 10.1, 17.9, 1.3, 12.0],
    ]);
    let agent = spawn(&mut world, [15.420847, 0.0, 14.887094]);
    world.crowd_mut().add_impulse(agent, [5.2194653, 7.163666, -10.013424]).unwrap();
    assert_eq!(count!(told(&mut world, 4), Landed), 1);
    let end = position(&world, agent);
    assert!(end.x < 17.9 && end.z > 10.1 && end.y < 2.0, "{end}");
}

#[test]
fn one_who_falls_into_a_shaft_is_lost_on_its_floor() {
    let mut world = boxes(&[
        [0.0, -7.0, 0.0, 20.0, 0.0, 20.0],
        [20.0, -7.0, 0.0, 20.9, -6.0, 20.0],
        [20.9, -7.0, 0.0, 40.0, 0.0, 20.0],
    ]);
    let agent = spawn(&mut world, [19.0, 0.0, 10.0]);
    world.crowd_mut().add_impulse(agent, [1.4, 4.5, 0.0]).unwrap();
    assert_eq!(count!(told(&mut world, 4), LostGround), 1);
    assert!((position(&world, agent).y + 6.0).abs() < 0.01);
}

/// A corridor that ends at a ladder for one.
fn ladder(width: f32) -> World {
    let mut world =
        boxes(&[[0.0, -1.0, 0.0, 30.0, 0.0, width], [30.0, -1.0, 0.0, 60.0, 4.0, width]]);
    let link = Link::new("ladder", [29.0, 0.0, width / 2.0], [31.0, 4.0, width / 2.0]);
    world.add(link.with_capacity(1)).and(world.update()).unwrap();
    world
}

#[test]
fn a_corridor_empties_although_those_at_its_back_have_the_priority() {
    for (width, rise) in [(1.6, 10), (2.6, 10), (1.6, 0)] {
        let mut world = ladder(width);
        for place in 0..12 {
            let (back, z) = (1.5 * f32::from(place), width / 2.0);
            let agent =
                spawn_with(&mut world, [24.0 - back, 0.0, z], |one| one.priority = place * rise);
            world.crowd_mut().move_to(agent, [57.0 - back, 4.0, z]).unwrap();
        }
        assert_eq!(count!(told(&mut world, 60), LeftLink), 12, "{width} wide, rising by {rise}");
    }
}

#[test]
fn one_who_is_rooted_gives_up_its_place_on_a_link() {
    let mut world = ladder(10.0);
    let [first, second] = [[27.0, 0.0, 5.0], [15.0, 0.0, 2.0]].map(|at| spawn(&mut world, at));
    for agent in [first, second] {
        world.crowd_mut().move_to(agent, [50.0, 4.0, 5.0]).unwrap();
    }
    while position(&world, first).x < 27.7 {
        world.step(FRAME).unwrap();
    }
    let mut rooted = world.agent_params("human").unwrap();
    rooted.max_speed = 0.0;
    world.crowd_mut().set_agent_params(first, rooted).unwrap();
    run(&mut world, 20);
    assert!(position(&world, first).y < 1.0 && position(&world, second).y > 3.0);
}

#[test]
fn a_body_that_is_knocked_off_a_ladder_walks_on_the_floor_again() {
    let mut world = ladder(10.0);
    let agent = spawn_with(&mut world, [28.9, 0.0, 5.0], |one| one.manual_movement = true);
    world.crowd_mut().move_to(agent, [50.0, 4.0, 5.0]).unwrap();
    let state = |world: &World| world.crowd().get_agent(agent).unwrap().get_state();
    run(&mut world, 1);
    assert_eq!(state(&world), AgentState::OffMesh);
    world.crowd_mut().report_position(agent, [10.0, 0.0, 5.0]).unwrap();
    assert_eq!(count!(told(&mut world, 1), LeftLink), 1);
    assert_eq!(state(&world), AgentState::Walking);
}

fn four_in_a_row(world: &mut World) -> [AgentId; 4] {
    [1.0, 2.5, 4.0, 5.5].map(|z| spawn(world, [1.0, 0.0, z]))
}

fn distances_after_surrounding(
    world: &mut World,
    agents: &[AgentId],
    center: Vec3,
    radius: f32,
) -> Vec<f32> {
    agents.iter().for_each(|&agent| world.crowd_mut().surround(agent, center, radius).unwrap());
    run(world, 25);
    agents.iter().map(|&agent| position(world, agent).distance(center)).collect()
}

#[test]
fn a_ring_forms_of_agents_who_were_all_in_the_air() {
    let mut world = boxes(&[FLOOR]);
    let agents = four_in_a_row(&mut world);
    agents.iter().for_each(|&one| world.crowd_mut().add_impulse(one, [0.0, 4.0, 0.0]).unwrap());
    world.step(0.1).unwrap();
    let distances = distances_after_surrounding(&mut world, &agents, MIDDLE, 5.0);
    assert!(distances.iter().all(|one| (one - 5.0).abs() < 0.5), "{distances:?}");
}

#[test]
fn a_ring_forms_although_its_nearest_member_is_on_a_roof() {
    let mut world = boxes(&[FLOOR, [36.0, 0.0, 28.0, 40.0, 3.0, 32.0]]);
    let mut agents = four_in_a_row(&mut world).to_vec();
    agents.push(spawn(&mut world, [38.0, 3.0, 30.0]));
    let distances = distances_after_surrounding(&mut world, &agents, MIDDLE, 3.0);
    assert!(distances[..4].iter().all(|one| (one - 3.0).abs() < 0.5), "{distances:?}");
}

#[test]
fn a_ring_that_is_larger_than_its_room_shrinks() {
    let mut world = boxes(&[[0.0, -1.0, 0.0, 8.0, 0.0, 8.0]]);
    let agents = four_in_a_row(&mut world);
    let distances = distances_after_surrounding(&mut world, &agents, at(4.0, 4.0), 6.0);
    assert!(distances.iter().all(|&one| one > 3.0), "{distances:?}");
}

#[test]
fn one_who_is_cornered_flees_on_when_the_way_opens() {
    let mut world = boxes(&[[0.0, -1.0, 0.0, 60.0, 0.0, 6.0]]);
    let door = world.add(Obstacle::new([8.0, 0.0, -1.0], [9.0, 3.0, 7.0])).unwrap();
    world.update().unwrap();
    let agent = spawn(&mut world, [4.0, 0.0, 3.0]);
    world.crowd_mut().flee(agent, at(2.0, 3.0), 20.0).unwrap();
    assert_eq!(told(&mut world, 10), [Kind::Unreachable, Kind::Arrived]);
    world.remove(door).unwrap();
    assert_eq!(count!(told(&mut world, 10), Arrived), 1);
    assert!(position(&world, agent).distance(at(2.0, 3.0)) >= 20.0);
}

#[test]
fn a_body_on_a_crate_is_steered_off_it_to_flee() {
    let mut world = boxes(&[FLOOR, [29.6, 0.0, 29.6, 30.4, 1.2, 30.4]]);
    let agent = spawn_with(&mut world, [25.0, 0.0, 30.0], |one| one.manual_movement = true);
    told_while(&mut world, 1, |world| {
        world.crowd_mut().report_position(agent, [30.0, 1.2, 30.0]).unwrap();
        world.crowd_mut().flee(agent, at(28.0, 30.0), 10.0).unwrap();
    });
    assert!(world.crowd().get_agent(agent).unwrap().steering_velocity().length() > 1.0);
}

#[test]
fn waypoints_that_are_given_in_every_frame_are_walked_once() {
    let mut world = boxes(&[FLOOR]);
    let agent = spawn(&mut world, [5.0, 0.0, 5.0]);
    let told = told_while(&mut world, 20, |world| {
        world.crowd_mut().move_through(agent, [at(10.0, 5.0), at(20.0, 5.0)]).unwrap();
    });
    assert_eq!((count!(told, PassedWaypoint), count!(told, Arrived)), (1, 1));
}

#[test]
fn a_patrol_on_the_spot_passes_a_point_a_second() {
    for (far, apart) in [(false, 2.0), (false, 0.0), (true, 2.0), (true, 0.0)] {
        let mut world = boxes(&[FLOOR]);
        let edit = |one: &mut AgentParams| (one.far, one.arrival_radius) = (far, 1.5);
        let agent = spawn_with(&mut world, [5.0, 0.0, 5.0], edit);
        world.crowd_mut().patrol(agent, [at(10.0, 5.0), at(10.0 + apart, 5.0)]).unwrap();
        let passed = count!(told(&mut world, 10), PassedWaypoint);
        assert!((3..=10).contains(&passed), "far {far}, {apart} apart: {passed}");
    }
}

#[test]
fn nobody_catches_up_through_a_thin_wall() {
    let mut world = boxes(&[FLOOR, [30.0, 0.0, 10.0, 30.1, 3.0, 50.0]]);
    let [hunter, quarry] = [29.55, 30.55].map(|x| spawn(&mut world, [x, 0.0, 30.0]));
    world.crowd_mut().chase(hunter, quarry).unwrap();
    assert_eq!(count!(told(&mut world, 2), CaughtUp), 0);
    assert_eq!(count!(told(&mut world, 20), CaughtUp), 1);
}

#[test]
fn a_quarry_is_unreachable_once_on_a_roof_and_never_for_a_jump() {
    let mut world = boxes(&[FLOOR, [20.0, 0.0, 20.0, 40.0, 4.0, 40.0]]);
    let [hunter, pacer, jumper] =
        [[5.0, 0.0, 5.0], [22.0, 4.0, 22.0], [50.0, 0.0, 5.0]].map(|at| spawn(&mut world, at));
    world.crowd_mut().patrol(pacer, [[22.0, 4.0, 22.0], [38.0, 4.0, 22.0]]).unwrap();
    world.crowd_mut().chase(hunter, pacer).unwrap();
    assert_eq!(count!(told(&mut world, 30), Unreachable), 1);
    world.crowd_mut().chase(hunter, jumper).unwrap();
    world.crowd_mut().add_impulse(jumper, [0.0, 12.0, 0.0]).unwrap();
    let told = told(&mut world, 20);
    assert_eq!((count!(told, Unreachable), count!(told, CaughtUp)), (0, 1));
}

#[test]
fn a_formations_heir_does_not_chase_itself() {
    let (mut world, formation) = (boxes(&[FLOOR]), waymark_scene::Formation::new());
    let agents @ [leader, heir, ..] = four_in_a_row(&mut world);
    agents.iter().for_each(|&one| world.crowd_mut().assign_formation(one, &formation).unwrap());
    world.crowd_mut().chase(leader, heir).unwrap();
    run(&mut world, 2);
    world.crowd_mut().remove_agent(leader).unwrap();
    assert_eq!(count!(told(&mut world, 5), CaughtUp), 0);
    assert_eq!(world.crowd().get_agent(heir).unwrap().target(), None);
}
