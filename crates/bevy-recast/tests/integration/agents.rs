//! Agents that the crowd moves.

use crate::game::*;

/// Where on z a trail crosses x = 0.
fn crossing(trail: &[Vec3]) -> f32 {
    trail.windows(2).find(|step| (step[0].x < 0.0) != (step[1].x < 0.0)).unwrap()[0].z
}

#[test]
fn an_agent_walks_round_a_wall_and_reroutes_when_that_is_moved() {
    let mut game = Game::new();
    game.spawn_mesh(Plane3d::new(Vec3::Y, Vec2::new(40.0, 10.0)), NavmeshSource::default());
    let wall = game.spawn_wall(-3.0);
    let agent = game.spawn((NavmeshAgent::going_to(EAST), Transform::from_translation(WEST)));
    game.spawn(NavmeshSettings::default());
    game.wait_for::<NavmeshReady>();
    let there = game.walk_until(agent, AgentState::Arrived);
    assert!(there.last().unwrap().distance(EAST) < 0.2 && crossing(&there) > 4.0);

    // It sets out for the same gap, and creeps so as not to get there before the bake ends.
    game.insert(agent, NavmeshAgent { max_speed: 0.01, ..NavmeshAgent::going_to(WEST) });
    (0..30).for_each(|_| game.0.update());
    assert!(game.get::<AgentStatus>(agent).velocity.z > 0.0);
    game.insert(wall, Transform::from_xyz(0.0, 1.5, 3.0));
    game.wait_for::<NavmeshReady>();
    game.insert(agent, NavmeshAgent::going_to(WEST));
    let back = game.walk_until(agent, AgentState::Arrived);
    assert!(back.last().unwrap().distance(WEST) < 0.2 && crossing(&back) < -4.0);
}

#[test]
fn agents_pass_each_other_and_one_that_is_despawned_is_out_of_the_way() {
    let (mut game, _) = Game::with_floor();
    let [one, other] = [(WEST, EAST), (EAST, WEST)].map(|(from, to)| {
        game.spawn((NavmeshAgent::going_to(to), Transform::from_translation(from)))
    });
    for _ in 0..600 {
        game.0.update();
        let [a, b] = [one, other].map(|agent| game.get::<Transform>(agent).translation);
        assert!(a.distance(b) > 1.0);
    }
    assert_eq!(
        [one, other].map(|agent| game.get::<AgentStatus>(agent).state),
        [AgentState::Arrived; 2]
    );

    game.0.world_mut().despawn(other);
    game.insert(one, NavmeshAgent::going_to(WEST));
    assert!(game.walk_until(one, AgentState::Arrived).last().unwrap().distance(WEST) < 0.2);
}

#[test]
fn an_agents_state_follows_its_orders_its_place_and_its_mesh() {
    let (mut game, navmesh) = Game::with_floor();
    let standing = NavmeshAgent { base_offset: 1.0, ..Default::default() };
    let agent = game.spawn((standing.clone(), Transform::from_xyz(5.0, 1.5, 0.0)));
    assert_eq!(game.walk_until(agent, AgentState::Idle), [Vec3::new(5.0, 1.0, 0.0)]);

    game.insert(agent, Transform::from_xyz(500.0, 1.0, 0.0));
    assert_eq!(game.walk_until(agent, AgentState::OffNavmesh), [Vec3::new(500.0, 1.0, 0.0)]);
    game.insert(agent, Transform::from_xyz(-30.0, 1.0, 0.0));
    assert_eq!(game.walk_until(agent, AgentState::Idle), [Vec3::new(-30.0, 1.0, 0.0)]);
    game.insert(agent, NavmeshAgent { destination: Some(Vec3::splat(500.0)), ..standing });
    game.walk_until(agent, AgentState::Unreachable);

    game.0.world_mut().despawn(navmesh);
    game.wait_until(|game| {
        game.0.update();
        (game.get::<AgentStatus>(agent).state == AgentState::OffNavmesh).then_some(())
    });
}

#[test]
fn an_agent_takes_the_mesh_that_fits_it() {
    let (mut game, _) = Game::with_floor();
    // They leave a gap of 1.
    game.spawn_wall(7.5);
    game.spawn_wall(-7.5);
    let small =
        game.spawn(NavmeshSettings { agent_radius: 0.3, cell_size: 0.15, ..Default::default() });
    game.wait_for::<NavmeshReady>();
    let mut walk = |radius, navmesh, state| {
        let agent = NavmeshAgent { radius, navmesh, ..NavmeshAgent::going_to(EAST) };
        let agent = game.spawn((agent, Transform::from_translation(WEST)));
        let end = *game.walk_until(agent, state).last().unwrap();
        game.0.world_mut().despawn(agent);
        end.x
    };
    assert!(walk(0.25, None, AgentState::Arrived) > 9.0);
    assert!(walk(0.5, None, AgentState::Unreachable) < 0.0);
    assert!(walk(0.5, Some(small), AgentState::Arrived) > 9.0);
}
