//! Characters get random calls of every kind.

use std::collections::BTreeSet;

use recast_test_levels::Random;
use waymark::OffMeshConnection;
use waymark_crowd::CrowdEventKind::{Arrived, Landed, LeftGround, LostGround, PassedWaypoint};
use waymark_crowd::{AgentParams, AgentState};

use super::*;
use crate::edits::Level;

/// A roof with a ladder for one, and mud below.
fn yard() -> Level {
    let mut level = Level::new(
        bake(floor(40.0, 20.0).cuboid([0.0, 0.0, 0.0], [15.0, 4.0, 20.0]), 32),
        &[strip([25.0, 30.0], 3)],
    );
    let ladder = OffMeshConnection::new(at(17.0, 10.0), [14.0, 4.0, 10.0]).with_capacity(1);
    level.mesh.add_off_mesh_connection(ladder).unwrap();
    level.mesh.set_area_speed(3, 0.5).unwrap();
    level
}

fn place(random: &mut Random) -> Vec3 {
    let x = random.range(1.0, 39.0);
    Vec3::new(x, if x < 15.0 { 4.0 } else { 0.0 }, random.range(1.0, 19.0))
}

/// A call may be refused, as for an agent that has been removed.
fn call(crowd: &mut Crowd, random: &mut Random) {
    let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
    let (here, there) = (place(random), place(random));
    let params = AgentParams::default()
        .with_far(random.chance(0.4))
        .with_manual_movement(random.chance(0.15))
        .with_pinned(random.chance(0.05));
    if ids.len() < 16 {
        return drop(crowd.add_agent(here, params));
    }
    let [id, other] = [(); 2].map(|()| ids[random.below(ids.len())]);
    let blow = Vec3::new(random.range(-9.0, 9.0), random.range(-9.0, 5.0), random.range(-9.0, 9.0));
    _ = match random.below(60) {
        0 | 1 => crowd.move_to(id, here),
        2 => crowd.move_through(id, [here, here + blow.with_y(0.0) * 0.1, there]),
        3 => crowd.patrol(id, [here, there]),
        4 => crowd.chase(id, other),
        5 => crowd.flee(id, here, random.range(0.0, 30.0)),
        6 => crowd.surround(id, ids[0], 3.0),
        7 | 8 => crowd.add_impulse(id, blow),
        9 => crowd.set_paused(id, random.chance(0.3)),
        10 | 11 => crowd.set_far(id, random.chance(0.5)),
        12 => crowd.set_agent_params(id, params),
        13 => crowd.report_position(id, position(crowd, id) + 0.3 * blow),
        14 => crowd.report_position(id, here),
        15 => crowd.look_at(id, other),
        16 => crowd.teleport_agent(id, here),
        17 if random.chance(0.3) => crowd.remove_agent(id),
        18 => crowd.request_move_velocity(id, blow),
        19 if random.chance(0.3) => {
            crowd.assign_formation(id, &crowd.formation_of(other).unwrap_or_default())
        }
        _ => Ok(()),
    };
    for id in ids {
        if let Some(agent) = crowd.get_agent(id).filter(|agent| agent.params().manual_movement) {
            crowd.report_position(id, agent.get_pos() + agent.steering_velocity() * 0.03).unwrap();
        }
    }
}

#[test]
fn characters_that_are_loaded_before_every_step_go_on_bit_for_bit() {
    let rounds = std::env::var("RECAST_SEEDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..4 * rounds {
        let (mut level, mut random) = (yard(), Random::new(seed));
        let mut original = empty_crowd(&level.mesh);
        let (mut copy, mut in_the_air) = (original.clone(), BTreeSet::new());
        for step in 0..1500 {
            let (seed_of_call, dt) =
                (random.next_u64(), [0.03, 0.03, 0.016, 0.0, 0.12][random.below(5)]);
            if random.chance(0.02) {
                let crate_at = place(&mut random);
                level.cut(&[
                    strip([25.0, 30.0], 3),
                    block([crate_at.x, crate_at.z], [crate_at.x + 3.0, crate_at.z + 3.0]),
                ]);
            }
            let loads_first = random.chance(0.5);
            let load = |crowd: &Crowd| {
                Crowd::from_bytes(&crowd.to_bytes().unwrap(), [crowd.nav_mesh()]).unwrap()
            };
            copy = if loads_first { load(&copy) } else { copy };
            for crowd in [&mut original, &mut copy] {
                crowd.set_nav_mesh(&level.mesh);
                call(crowd, &mut Random::new(seed_of_call));
            }
            copy = if loads_first { copy } else { load(&copy) };
            original.update(dt).and(copy.update(dt)).unwrap();
            assert_eq!(copy.events(), original.events(), "seed {seed}, step {step}");
            assert_eq!(copy.state_hash(), original.state_hash(), "seed {seed}, step {step}");

            for event in original.events() {
                match event.kind {
                    LeftGround => assert!(in_the_air.insert(event.agent)),
                    Landed => assert!(in_the_air.remove(&event.agent)),
                    LostGround => _ = in_the_air.remove(&event.agent),
                    _ => {}
                }
            }
            for agent in original.agents() {
                assert_eq!(
                    agent.get_state() == AgentState::Airborne,
                    in_the_air.contains(&agent.id())
                );
                assert!(agent.get_pos().is_finite() && agent.facing().is_normalized());
            }
            assert!(
                original.agents().filter(|agent| agent.link().is_some()).count() <= 1,
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn a_save_without_routes_keeps_every_kind_of_order() {
    let mesh = bake(floor(100.0, 60.0), 32);
    let mut crowd = empty_crowd(&mesh);
    let [guard, hunter, deer, wolf, sleeper] =
        [5.0, 15.0, 30.0, 45.0, 55.0].map(|z| stand(&mut crowd, at(10.0, z)));
    crowd.move_through(guard, [14.0, 30.0, 50.0].map(|x| at(x, 5.0))).unwrap();
    crowd.set_far(guard, true).unwrap();
    crowd.chase(hunter, guard).unwrap();
    crowd.flee(deer, at(5.0, 30.0), 30.0).unwrap();
    crowd.surround(wolf, at(70.0, 45.0), 5.0).unwrap();
    crowd.move_to(sleeper, at(90.0, 55.0)).and(crowd.set_paused(sleeper, true)).unwrap();
    crowd.look_at(sleeper, at(0.0, 55.0)).unwrap();
    run(&mut crowd, 2.0);
    crowd.add_impulse(deer, [0.0, 5.0, 0.0]).unwrap();
    run(&mut crowd, 0.2);

    let mut loaded = Crowd::from_bytes(&crowd.to_bytes_without_routes().unwrap(), [&mesh]).unwrap();
    assert_eq!(loaded.get_agent(sleeper).unwrap().facing(), Vec3::NEG_X);
    assert_eq!(kinds(&story(&mut loaded, guard, 25.0, |_| {})), [PassedWaypoint(1), Arrived]);
    assert_at(&loaded, hunter, at(50.0, 5.0), 1.4);
    assert!(gap(position(&loaded, deer), at(5.0, 30.0)) >= 30.0);
    assert_at(&loaded, wolf, at(65.0, 45.0), 0.11);
    assert_at(&loaded, sleeper, at(10.0, 55.0), 0.0);
}
