use waymark::OffMeshConnection;
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, Landed, LeftGround, LeftLink, Stuck};
use waymark_crowd::{AgentParams, AgentState, MoveState};

use super::*;

fn manual() -> AgentParams {
    AgentParams::default().with_manual_movement(true)
}

/// Root motion that makes `share` of the steering velocity.
fn obey(crowd: &mut Crowd, id: AgentId, share: f32) {
    let agent = crowd.get_agent(id).unwrap();
    let next = agent.get_pos() + agent.steering_velocity() * (share * DT);
    crowd.report_position(id, next).unwrap();
    assert_eq!(position(crowd, id), next);
}

#[test]
fn the_crowd_steers_such_a_body_and_never_moves_it() {
    let mut crowd = empty_crowd(&rectangle(40.0, 10.0));
    let id = send_with(&mut crowd, at(5.0, 5.0), at(35.0, 5.0), manual());
    let pusher = send(&mut crowd, at(1.0, 5.0), at(5.0, 5.0));
    crowd.add_impulse(id, [0.0, 9.0, 0.0]).unwrap();
    let told = story(&mut crowd, id, 5.0, |crowd| assert_eq!(position(crowd, id), at(5.0, 5.0)));
    let agent = crowd.get_agent(id).unwrap();
    assert!(
        agent.steering_velocity().distance(Vec3::X * SPEED) < 0.01 && agent.get_vel() == Vec3::ZERO
    );
    assert_eq!(kinds(&told), [Stuck]);
    assert!(
        crowd
            .report_position(pusher, at(1.0, 1.0))
            .unwrap_err()
            .to_string()
            .contains("manual_movement")
    );
    assert!(crowd.report_position(id, [f32::NAN; 3]).is_err());
}

#[test]
fn a_body_that_obeys_walks_as_the_crowd_would_walk_it() {
    let mesh = bake(two_rooms(2.0), 32);
    let time_of = |params: AgentParams, share: f32| {
        let mut crowd = empty_crowd(&mesh);
        let id = send_with(&mut crowd, at(20.0, 3.0), at(40.0, 3.0), params);
        let told = story(&mut crowd, id, 30.0, |crowd| {
            params.manual_movement.then(|| obey(crowd, id, share));
        });
        assert_eq!(kinds(&told), [Arrived]);
        assert_at(&crowd, id, at(40.0, 3.0), 0.11);
        told[0].time
    };
    let by_the_crowd = time_of(AgentParams::default(), 1.0);
    assert_near(time_of(manual(), 1.0), by_the_crowd, 0.1);
    assert_near(time_of(manual(), 0.5), 2.0 * by_the_crowd, 1.0);
}

#[test]
fn two_such_bodies_steer_round_each_other() {
    let mut crowd = empty_crowd(&rectangle(30.0, 10.0));
    let ids = [[2.0, 28.0], [28.0, 2.0]]
        .map(|[from, to]| send_with(&mut crowd, at(from, 5.0), at(to, 5.0), manual()));
    let events = watch(&mut crowd, 26.0 / SPEED + START_AND_STOP + 0.5, |crowd| {
        ids.iter().for_each(|&id| obey(crowd, id, 1.0));
        assert!(overlap(crowd) < 0.05);
    });
    assert_eq!(events, [Arrived, Arrived]);
}

#[test]
fn a_body_that_steps_off_a_roof_falls_lands_and_goes_on_with_its_order() {
    for params in [manual(), AgentParams::default().with_pinned(true)] {
        let mut crowd = empty_crowd(&roof());
        let id = send_with(&mut crowd, Vec3::new(13.0, 4.0, 10.0), at(30.0, 10.0), params);
        let mut time = 0.0_f32;
        // It walks at 2, so it passes the real edge after 1 s.
        let told = story(&mut crowd, id, 2.2, |crowd| {
            time += DT;
            let height = 4.0 - 0.5 * GRAVITY * (time - 1.0).max(0.0).powi(2);
            let feet = Vec3::new(13.0 + 2.0 * time, height.max(0.0), 10.0);
            crowd.report_position(id, feet).unwrap();
            let agent = crowd.get_agent(id).unwrap();
            assert_eq!((agent.get_pos(), agent.target()), (feet, Some(at(30.0, 10.0))));
            assert!(!(0.3..3.0).contains(&height) || agent.get_state() == AgentState::Airborne);
        });
        let [.., left, landed] = told[..] else { panic!("{told:?}") };
        assert_eq!([left.kind, landed.kind], [LeftGround, Landed]);
        // The mesh's outline is trusted to two cells, which take 0.3 s.
        assert_near(left.time, 1.15, 0.2);
        assert_near(landed.time, 1.0 + (2.0 * 4.0 / GRAVITY).sqrt(), 3.0 * DT);
        crowd.set_agent_params(id, manual()).unwrap();
        assert_eq!(kinds(&story(&mut crowd, id, 6.0, |crowd| obey(crowd, id, 1.0))), [Arrived]);
        assert_at(&crowd, id, at(30.0, 10.0), 0.11);
    }
}

#[test]
fn a_body_that_touches_a_wall_is_on_the_ground_and_is_steered_round_the_corner() {
    let mut crowd = empty_crowd(&bake(two_rooms(2.0), 32));
    let id = send_with(&mut crowd, at(28.0, 5.0), at(40.0, 15.0), manual());
    crowd.report_position(id, at(28.95, 5.0)).unwrap();
    let told = story(&mut crowd, id, 8.0, |crowd| {
        obey(crowd, id, 1.0);
        let here = position(crowd, id);
        assert!(!(29.0..31.0).contains(&here.x) || (here.z - 15.0).abs() < 0.5, "{here}");
    });
    assert_eq!(kinds(&told), [Arrived]);
}

#[test]
fn a_body_that_stands_off_the_mesh_is_steered_back_to_it() {
    let mut crowd = empty_crowd(&rectangle(20.0, 20.0));
    let id = send_with(&mut crowd, at(10.0, 10.0), at(2.0, 2.0), manual());
    crowd.report_position(id, at(27.0, 10.0)).unwrap();
    let told = story(&mut crowd, id, 10.0, |crowd| obey(crowd, id, 1.0));
    assert_eq!(kinds(&told), [LeftGround, Landed, Arrived]);
    assert_near(told[1].time, 7.0 / SPEED, 0.3);
}

#[test]
fn a_body_that_the_game_lets_go_of_in_the_air_falls() {
    let mut crowd = empty_crowd(&roof());
    let id = crowd.add_agent(at(30.0, 10.0), manual()).unwrap();
    crowd.report_position(id, [30.0, 5.0, 10.0]).unwrap();
    assert_eq!(run(&mut crowd, 1.0), [LeftGround]);
    crowd.set_agent_params(id, AgentParams::default()).unwrap();
    let told = story(&mut crowd, id, 2.0, |_| {});
    assert_eq!(kinds(&told), [Landed]);
    assert_near(told[0].time, (2.0 * 5.0 / GRAVITY).sqrt(), DT);
}

#[test]
fn such_a_body_is_steered_over_a_link_and_may_fall_from_it() {
    let mut mesh = roof();
    mesh.add_off_mesh_connection(OffMeshConnection::new(at(17.0, 10.0), [14.0, 4.0, 10.0]))
        .unwrap();
    let mut crowd = empty_crowd(&mesh);
    let id = send_with(&mut crowd, at(24.0, 10.0), Vec3::new(7.0, 4.0, 10.0), manual());
    let mut faller = crowd.clone();
    let told = story(&mut crowd, id, 8.0, |crowd| obey(crowd, id, 1.0));
    assert!(matches!(kinds(&told)[..], [EnteredLink(_), LeftLink(_), Arrived]), "{told:?}");
    assert_near(told[2].time, (7.0 + 5.0 + 7.0) / SPEED + START_AND_STOP, 0.2);

    story(&mut faller, id, 3.0, |crowd| obey(crowd, id, 1.0));
    faller.report_position(id, [16.0, -5.0, 10.0]).unwrap();
    assert!(matches!(run(&mut faller, DT)[..], [LeftLink(_), LeftGround]));
}

#[test]
fn a_paused_agent_stands_and_then_goes_on_with_its_latest_order() {
    let mut crowd = empty_crowd(&rectangle(40.0, 10.0));
    let id = send(&mut crowd, at(2.0, 5.0), at(38.0, 5.0));
    run(&mut crowd, 2.0);
    let stopped = position(&crowd, id);
    crowd.set_paused(id, true).unwrap();
    crowd.move_to(id, at(30.0, 5.0)).unwrap();
    assert_eq!(watch(&mut crowd, 10.0, |crowd| assert_eq!(position(crowd, id), stopped)), []);
    assert_eq!(state(&crowd, id), MoveState::Moving);
    crowd.set_paused(id, false).unwrap();
    let told = story(&mut crowd, id, 10.0, |_| {});
    assert_eq!(kinds(&told), [Arrived]);
    assert_near(told[0].time, (30.0 - stopped.x) / SPEED + START_AND_STOP, 0.15);
}
