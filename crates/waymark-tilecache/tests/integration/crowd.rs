//! A crowd among obstacles that come and go.

use std::collections::VecDeque;

use recast_test_levels::Random;
use waymark_crowd::{AgentParams, Crowd, MoveState};
use waymark_tilecache::Vec3;

use crate::support::*;

const STEP: f32 = 1.0 / 30.0;
const RADIUS: f32 = 2.0;

/// From an obstacle's middle to its rim at the default 3.5 m/s, with time to get going.
const FRAMES_TO_STEP_OUT: u32 = 30;

#[test]
fn two_hundred_agents_go_round_obstacles_that_appear_and_vanish() {
    let (mut cache, mut random) = (cache_of(floor(100.0, 44.0)), Random::new(1));
    let mut crowd = Crowd::new(cache.nav_mesh(), 200, 0.6);
    let mut goals = Vec::new();
    for at in 0..200 {
        let start = Vec3::new(3.0 + (at / 20) as f32 * 2.0, 0.0, 3.0 + (at % 20) as f32 * 2.0);
        let agent = crowd.add_agent(start, AgentParams::default()).unwrap();
        goals.push(start + Vec3::X * 75.0);
        crowd.move_to(agent, goals[at]).unwrap();
    }
    let (mut barrels, mut frames_inside) = (VecDeque::new(), [0; 200]);
    let mut passed_the_wall = [false; 200];
    for frame in 0..30 * 150 {
        if frame == 60 {
            // Across every straight route but the outer ones.
            cache.add_box_obstacle([49.0, 0.0, 9.0], [51.0, 2.0, 35.0]).unwrap();
        }
        if frame % 20 == 0 && frame < 1200 {
            let on = crowd.agents().nth(random.below(200)).unwrap().get_pos();
            barrels.push_back((cache.add_obstacle(on.with_y(0.0), RADIUS, 2.0).unwrap(), on));
        }
        if frame % 20 == 10 && (barrels.len() > 6 || frame > 1200) {
            barrels
                .pop_front()
                .into_iter()
                .for_each(|(barrel, _)| cache.remove_obstacle(barrel).unwrap());
        }
        cache.update().unwrap();
        crowd.set_nav_mesh(cache.nav_mesh());
        crowd.update(STEP).unwrap();

        for (number, agent) in crowd.agents().enumerate() {
            let at = agent.get_pos();
            let is_inside =
                barrels.iter().any(|(_, centre)| (at - centre).with_y(0.0).length() < RADIUS);
            frames_inside[number] = if is_inside { frames_inside[number] + 1 } else { 0 };
            assert!(
                frames_inside[number] <= FRAMES_TO_STEP_OUT,
                "agent {number} at {at}, frame {frame}"
            );
            if (49.0..51.0).contains(&at.x) {
                assert!(!(9.0..35.0).contains(&at.z), "agent {number} is in the wall at {at}");
                passed_the_wall[number] = true;
            }
        }
        if barrels.is_empty()
            && crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived)
        {
            break;
        }
    }
    assert!(passed_the_wall.iter().filter(|&&passed| passed).count() > 190);
    for (agent, goal) in crowd.agents().zip(goals) {
        assert_eq!(agent.move_state(), MoveState::Arrived, "at {}", agent.get_pos());
        assert!(agent.get_pos().distance(goal) < 3.0, "at {}, for {goal}", agent.get_pos());
    }
}
