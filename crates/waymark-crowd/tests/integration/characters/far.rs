use waymark::{Crossings, NavMeshQuery, OffMeshConnection};
use waymark_crowd::CrowdEventKind::{Arrived, CaughtUp, PassedWaypoint};
use waymark_crowd::{AgentParams, CrowdConfig, MoveState};

use super::*;
use crate::edits::Level;

fn far() -> AgentParams {
    AgentParams::default().with_far(true)
}

#[test]
fn far_agents_take_as_long_as_their_routes_are_and_stay_on_the_mesh() {
    let levels = recast_test_levels::small_levels().map(|(_, _, level)| bake(level, 32));
    for (mesh, far_step) in
        levels.iter().chain([small_town()]).flat_map(|mesh| [(mesh, 0.5), (mesh, 4.0)])
    {
        let mut crowd = empty_crowd(mesh);
        crowd
            .set_config(CrowdConfig::default().with_far_step(far_step).with_plan_budget(usize::MAX))
            .unwrap();
        let trips = trips(mesh, 200, 1.0);
        trips.iter().for_each(|&[from, to]| _ = send_with(&mut crowd, from, to, far()));
        crowd.update(0.0).unwrap();
        let (query, mut way) = (NavMeshQuery::new(mesh), Default::default());
        let mut length = |crossings, route: &waymark::PathCorridor| -> f32 {
            query
                .find_straight_path_into(
                    route.position(),
                    route.target(),
                    route.path(),
                    crossings,
                    &mut way,
                )
                .unwrap();
            way.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
        };
        // A long step goes straight from its start to its end, over any bumps between them.
        let lengths: Vec<_> = crowd
            .agents()
            .map(|agent| {
                [Crossings::None, Crossings::Slopes].map(|kind| length(kind, agent.corridor()))
            })
            .collect();
        let (mut time, mut arrived) = (0.0, 0);
        while arrived < trips.len() {
            crowd.update(0.05).unwrap();
            time += 0.05;
            assert!(time < 200.0);
            for event in crowd.events().iter().filter(|event| event.kind == Arrived) {
                let [least, most] = lengths[event.agent.index()].map(|length| length / SPEED);
                assert!(
                    (0.97 * least - 0.1..most + far_step + 0.1).contains(&time),
                    "{time} for {least}..{most}"
                );
                assert_at(&crowd, event.agent, trips[event.agent.index()][1], 0.1);
                arrived += 1;
            }
            crowd.moved_agents().next().is_some().then(|| assert_on_mesh(&crowd));
        }
    }
}

#[test]
fn an_agent_keeps_its_id_its_route_and_its_pace_from_one_level_of_detail_to_the_other() {
    let mut crowd = empty_crowd(&bake(floor(120.0, 10.0), 32));
    let id = send(&mut crowd, at(5.0, 5.0), at(115.0, 5.0));
    let mut frame = 0;
    let told = story(&mut crowd, id, 33.0, |crowd| {
        frame += 1;
        crowd.set_far(id, frame / 77 % 2 == 1 && frame < 1700).unwrap();
    });
    assert_eq!((kinds(&told), crowd.routes_planned()), (vec![Arrived], 1));
    assert_near(told[0].time, 110.0 / SPEED + START_AND_STOP, 0.15);
}

#[test]
fn far_and_near_agents_ignore_each_other_and_only_the_near_move_in_every_step() {
    let mut crowd = empty_crowd(&rectangle(40.0, 10.0));
    let ghost = send_with(&mut crowd, at(38.0, 5.0), at(2.0, 5.0), far());
    send(&mut crowd, at(2.0, 5.0), at(38.0, 5.0));
    run(&mut crowd, DT);
    let (mut steps, mut last) = (0, position(&crowd, ghost));
    watch(&mut crowd, 10.0, |crowd| {
        assert!(crowd.agents().all(|agent| agent.get_pos().z == 5.0));
        let has_moved = std::mem::replace(&mut last, position(crowd, ghost)) != last;
        assert_eq!(crowd.moved_agents().count(), 1 + usize::from(has_moved));
        steps += usize::from(has_moved);
    });
    assert_eq!(steps, 10);
}

#[test]
fn a_far_agent_patrols_over_a_link_at_its_speed() {
    let mut mesh = bake(floor(30.0, 10.0).floor([35.0, 0.0], [65.0, 10.0], 0.0), 32);
    mesh.add_off_mesh_connection(OffMeshConnection::new(at(29.0, 5.0), at(36.0, 5.0))).unwrap();
    let mut crowd = empty_crowd(&mesh);
    let id = crowd.add_agent(at(5.0, 5.0), far()).unwrap();
    crowd.patrol(id, [6.0, 7.0, 20.0, 60.0, 5.0].map(|x| at(x, 5.0))).unwrap();
    let told = story(&mut crowd, id, 100.0, |_| {});
    let rounds: Vec<_> = told.iter().filter(|told| told.kind == PassedWaypoint(4)).collect();
    assert_eq!(rounds.len(), 3);
    assert_near(rounds[2].time, 3.0 * 110.0 / SPEED + 0.5, 0.55);
}

#[test]
fn a_far_agent_goes_round_a_wall_that_appears_however_long_its_step() {
    for far_step in [0.5, 10.0] {
        let mut level = Level::new(bake(floor(120.0, 30.0), 32), &[]);
        let mut crowd = empty_crowd(&level.mesh);
        crowd.set_config(CrowdConfig::default().with_far_step(far_step)).unwrap();
        let id = send_with(&mut crowd, at(5.0, 5.0), at(115.0, 5.0), far());
        run(&mut crowd, 20.0 - 3.0 * DT);
        level.show(&mut crowd, &[block([99.0, -1.0], [100.0, 40.0])]);
        watch(&mut crowd, 30.0, |crowd| assert!(position(crowd, id).x < 99.01));
        assert_eq!(state(&crowd, id), MoveState::Unreachable);
        level.show(&mut crowd, &[block([99.0, -1.0], [100.0, 20.0])]);
        assert_eq!(run(&mut crowd, 35.0), [Arrived]);
    }
}

#[test]
fn far_agents_chase_and_walk_at_a_velocity() {
    let mut crowd = empty_crowd(&rectangle(60.0, 10.0));
    let [hunter, quarry] = [2.0, 22.0].map(|x| crowd.add_agent(at(x, 5.0), far()).unwrap());
    crowd.request_move_velocity(quarry, Vec3::X).unwrap();
    crowd.chase(hunter, quarry).unwrap();
    let told = story(&mut crowd, hunter, 10.01, |_| {});
    assert_eq!(kinds(&told), [CaughtUp]);
    assert_near(told[0].time, (20.0 - 1.3) / (SPEED - 1.0) + 1.0, 1.0);
    assert_at(&crowd, quarry, at(32.0, 5.0), 1.01);
}
