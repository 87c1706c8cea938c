use recast_test_levels::Random;
use waymark::{PolyRef, QueryFilter};
use waymark_crowd::{
    AgentId, AgentParams, Arrive, Crowd, CrowdConfig, CrowdError, Flee, Flock, Follow, Formation,
    FormationShape, Result, Seek, Vec3, Wander,
};

use crate::support::*;

#[track_caller]
fn assert_names<T>(result: Result<T>, expected: &str) {
    let error = result.err().expect("it is refused");
    assert!(
        matches!(error, CrowdError::InvalidParam { argument, .. } if argument == expected),
        "{error}"
    );
}

#[test]
fn bad_numbers_are_named_and_change_nothing() {
    let mut crowd = crowd_on(small_town(), &trips(small_town(), 10, 20.0));
    run(&mut crowd, 1.0);
    let (mut untouched, agent) = (crowd.clone(), crowd.agents().next().unwrap());
    let (id, here, poly) = (agent.id(), agent.get_pos(), agent.corridor().first_poly());
    for bad in [f32::NAN, f32::INFINITY, -2e9] {
        let (point, params) = (here.with_z(bad), AgentParams::default());
        assert_names(crowd.update(bad), "dt");
        assert_names(crowd.add_agent(point, params), "position");
        assert_names(crowd.add_agent(here, params.with_radius(bad)), "params.radius");
        assert_names(crowd.set_agent_params(id, params.with_max_speed(bad)), "params.max_speed");
        assert_names(crowd.move_to(id, point), "target");
        assert_names(crowd.request_move_target(id, poly, point), "target");
        assert_names(crowd.request_move_velocity(id, point), "velocity");
        assert_names(crowd.teleport_agent(id, point), "position");
        assert_names(crowd.move_agent(id, point), "position");
        assert_names(crowd.set_query_extent(point), "half_extents");
        assert_names(crowd.add_behavior(id, Wander::new(1), bad), "weight");
        assert_names(crowd.add_behavior(id, Seek::new(point), 1.0), "target");
        assert_names(crowd.add_behavior(id, Arrive::new(point), 1.0), "target");
        assert_names(crowd.add_behavior(id, Flee::new(point, 5.0), 1.0), "threat");
        assert_names(crowd.add_behavior(id, Flee::new(here, bad), 1.0), "distance");
        assert_names(crowd.add_behavior(id, Follow::new(id, bad), 1.0), "distance");
        assert_names(crowd.add_behavior(id, Flock::default().with_cohesion(bad), 1.0), "cohesion");
        let mut misfit = Crowd::new(small_town(), 10, bad);
        assert_names(misfit.add_agent(here, params), "max_agent_radius");
        assert_names(misfit.update(DT), "max_agent_radius");
        assert_names(
            crowd.assign_formation(id, &Formation::new().with_spacing(bad)),
            "formation.spacing",
        );
        assert_names(
            crowd.set_config(CrowdConfig::default().with_max_step(bad)),
            "config.max_step",
        );
        assert_names(
            crowd.add_filter(QueryFilter { area_cost: [bad; 64], ..Default::default() }),
            "filter",
        );
    }
    assert_names(crowd.update(-DT), "dt");
    assert_names(crowd.request_move_target(id, PolyRef::NULL, here), "poly");
    assert_names(crowd.add_agent(at(-50.0, 0.0), AgentParams::default()), "position");
    let foreign = empty_crowd(small_town()).add_filter(QueryFilter::all()).unwrap();
    assert_names(crowd.add_agent(here, AgentParams::default().with_filter(foreign)), "filter");
    run(&mut crowd, 2.0);
    run(&mut untouched, 2.0);
    assert_eq!(crowd.state_hash(), untouched.state_hash());
}

#[test]
fn a_full_crowd_and_a_stale_id_are_refused() {
    let mut crowd = Crowd::new(&bake(floor(20.0, 20.0), 0), 1, 0.6);
    let old = stand(&mut crowd, at(5.0, 5.0));
    let refused = crowd.add_agent(at(9.0, 9.0), AgentParams::default());
    assert!(matches!(refused, Err(CrowdError::Full { max_agents: 1 })));
    crowd.remove_agent(old).unwrap();
    let new = stand(&mut crowd, at(9.0, 9.0));
    let before = crowd.state_hash();
    assert!(new.index() == old.index() && crowd.get_agent(old).is_none());
    assert_eq!(AgentId::from_bits(new.to_bits()), new);
    for result in [
        crowd.remove_agent(old),
        crowd.move_to(old, at(3.0, 3.0)),
        crowd.teleport_agent(old, at(3.0, 3.0)),
        crowd.assign_formation(old, &Formation::new()),
        crowd.reset_move_target(AgentId::default()),
    ] {
        assert!(matches!(result, Err(CrowdError::AgentNotFound { index: 0 })));
    }
    assert_eq!((crowd.state_hash(), crowd.agent_count()), (before, 1));
}

#[test]
fn a_custom_formation_takes_no_more_members_than_it_has_slots() {
    let mut crowd = empty_crowd(&bake(floor(20.0, 20.0), 0));
    let pair = Formation::new().with_shape(FormationShape::Custom(vec![[2.0, 0.0]]));
    let [a, b, c] = [3.0, 6.0, 9.0].map(|x| stand(&mut crowd, at(x, 5.0)));
    crowd.assign_formation(a, &pair).and(crowd.assign_formation(b, &pair)).unwrap();
    assert_names(crowd.assign_formation(c, &pair), "formation");
    assert_eq!(crowd.formation_members(&pair), [a, b]);
}

fn odd_params(random: &mut Random) -> AgentParams {
    let mut size = || [1e-4, 0.3, 0.6, 2.0, 1e6][random.below(5)];
    let params = AgentParams::default().with_radius(size()).with_max_acceleration(size());
    let params = params.with_max_speed(size() - 1e-4).with_arrival_radius(size() - 1e-4);
    params.with_pinned(random.chance(0.1)).with_manual_links(random.chance(0.3))
}

#[test]
fn any_order_of_calls_leaves_every_agent_on_the_mesh() {
    let places: Vec<Vec3> = trips(small_town(), 30, 0.0).concat();
    for seed in 0..12 {
        let (mut random, mut mesh) = (Random::new(seed), small_town().clone());
        let links =
            places.chunks(2).take(10).map(|ends| waymark::OffMeshConnection::new(ends[0], ends[1]));
        mesh.add_off_mesh_connections(links).unwrap();
        let (mut crowd, mut ids) = (empty_crowd(&mesh), vec![AgentId::default()]);
        let formations = [Formation::new(), Formation::new().with_shape(FormationShape::Circle)];
        crowd
            .set_config(CrowdConfig::default().with_plan_budget(1 + seed as usize % 2 * 999))
            .unwrap();
        if seed % 3 == 0 {
            crowd.enable_rvo();
        }
        for _ in 0..600 {
            let (id, place) = (ids[random.below(ids.len())], places[random.below(places.len())]);
            let tile = small_town().tiles().nth(random.below(small_town().tile_count())).unwrap();
            // Many of these are refused, for a stale id or a place whose tile is gone.
            let _ = match random.below(20) {
                0 => crowd.add_agent(place, AgentParams::default()).map(|id| ids.push(id)),
                1 if random.chance(0.3) => crowd.remove_agent(id),
                2..5 => crowd.move_to(id, place),
                5 => crowd.request_move_velocity(id, place - 50.0),
                6 => crowd.teleport_agent(id, place),
                7 => crowd.assign_formation(id, &formations[random.below(2)]),
                8 if seed >= 6 => crowd.set_agent_params(id, odd_params(&mut random)),
                9 => crowd.move_agent(id, place).map(drop),
                10 => crowd.finish_link(id),
                11 => mesh.replace_tiles([], [tile.data().clone()]).map(drop).map_err(Into::into),
                12 if random.chance(0.3) => {
                    let cell = mesh.tile_coordinates(place).unwrap();
                    mesh.replace_tiles([cell.into()], []).map(drop).map_err(Into::into)
                }
                _ => {
                    crowd.update([0.0, 1e-6, DT, 0.11][random.below(4)]).unwrap();
                    Ok(())
                }
            };
            crowd.set_nav_mesh(&mesh);
            assert_on_mesh(&crowd);
            assert!(crowd.agents().all(|agent| agent.get_vel().is_finite()));
        }
    }
}
