use waymark_crowd::CrowdEventKind::{Arrived, Landed, LeftGround};
use waymark_crowd::{AgentParams, AgentState, MoveState};

use super::*;

fn slide(speed: f32) -> f32 {
    speed * speed / (2.0 * ACCELERATION)
}

#[test]
fn a_blow_slides_an_agent_as_far_as_its_acceleration_needs_to_stop_it() {
    for (speed, dt) in [(0.5, DT), (8.0, DT), (8.0, 0.05), (30.0, DT)] {
        let mut crowd = empty_crowd(&rectangle(100.0, 10.0));
        let id = stand(&mut crowd, at(5.0, 5.0));
        crowd.add_impulse(id, Vec3::X * speed).unwrap();
        (0..300).for_each(|_| crowd.update(dt).unwrap());
        assert_at(&crowd, id, at(5.0 + slide(speed), 5.0), 0.01);
    }
}

#[test]
fn a_blow_costs_a_walker_that_way_and_not_its_order() {
    let mut crowd = empty_crowd(&rectangle(60.0, 10.0));
    let id = send(&mut crowd, at(10.0, 5.0), at(45.0, 5.0));
    run(&mut crowd, 1.0);
    crowd.add_impulse(id, [-10.0, 0.0, 0.0]).unwrap();
    let told = story(&mut crowd, id, 14.0, |crowd| {
        assert!(crowd.get_agent(id).unwrap().target().is_some());
    });
    assert_eq!(kinds(&told), [Arrived]);
    assert_near(1.0 + told[0].time, (35.0 + slide(10.0)) / SPEED + START_AND_STOP, 0.15);
}

#[test]
fn one_who_had_arrived_walks_back_and_one_who_is_pinned_stays() {
    let mut crowd = empty_crowd(&rectangle(30.0, 10.0));
    let (id, sentry) =
        (send(&mut crowd, at(4.0, 2.0), at(5.0, 2.0)), pin(&mut crowd, at(5.0, 8.0), RADIUS));
    run(&mut crowd, 2.0);
    [id, sentry].iter().for_each(|&id| crowd.add_impulse(id, [9.0, 3.0, 0.0]).unwrap());
    assert_eq!(run(&mut crowd, 8.0), [LeftGround, Landed]);
    assert_eq!((state(&crowd, id), position(&crowd, sentry)), (MoveState::Arrived, at(5.0, 8.0)));
    assert_at(&crowd, id, at(5.0, 2.0), 0.11);
    assert!(crowd.add_impulse(id, [f32::INFINITY; 3]).is_err());
}

#[test]
fn an_upward_blow_gives_a_parabola() {
    let mut crowd = empty_crowd(&roof());
    let id = stand(&mut crowd, at(20.0, 10.0));
    crowd.add_impulse(id, [4.0, 6.0, 0.0]).unwrap();
    let mut highest = 0.0_f32;
    let told = story(&mut crowd, id, 3.0, |crowd| highest = highest.max(position(crowd, id).y));
    let flight = 2.0 * 6.0 / GRAVITY;
    assert_eq!(kinds(&told), [LeftGround, Landed]);
    assert_near(highest, 36.0 / (2.0 * GRAVITY), 0.01);
    assert_near(told[1].time, flight, DT);
    assert_at(&crowd, id, at(20.0 + 4.0 * flight + slide(4.0), 10.0), 4.0 * DT);
}

#[test]
fn a_blow_throws_an_agent_over_a_ledge_if_it_slides_past_the_real_edge() {
    let start = Vec3::new(13.0, 4.0, 10.0);
    for far in [false, true] {
        let mut crowd = empty_crowd(&roof());
        let id = crowd.add_agent(start, AgentParams::default().with_far(far)).unwrap();
        run(&mut crowd, 1.0);
        let mut weak = crowd.clone();
        crowd.add_impulse(id, [8.0, 0.0, 0.0]).unwrap();
        let told = story(&mut crowd, id, 3.0, |_| {});
        assert_eq!(kinds(&told), [LeftGround, Landed]);
        let (at_edge, fall) =
            ((64.0 - 2.0 * ACCELERATION * 2.0).sqrt(), (2.0 * 4.0 / GRAVITY).sqrt());
        assert_near(told[1].time, (8.0 - at_edge) / ACCELERATION + fall, 3.0 * DT);
        assert!(told[1].place.distance(at(15.0 + at_edge * fall, 10.0)) < 0.3, "{told:?}");

        // This one would slide 1.9, and the roof ends after 2.
        weak.add_impulse(id, [5.5, 0.0, 0.0]).unwrap();
        assert_eq!(run(&mut weak, 3.0), []);
        assert_at(&weak, id, start.with_x(15.0 - RADIUS), 0.05);
    }
}

#[test]
fn no_blow_takes_an_agent_through_a_wall_or_off_the_world() {
    let yard = floor(40.0, 20.0).cuboid([20.0, 0.0, 0.0], [20.1, 30.0, 20.0]);
    let (mesh, mut random) = (bake(yard, 32), recast_test_levels::Random::new(1));
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, at(15.0, 10.0));
    for _ in 0..200 {
        let blow =
            [random.range(-60.0, 60.0), random.range(-10.0, 10.0), random.range(-60.0, 60.0)];
        crowd.add_impulse(id, blow).unwrap();
        watch(&mut crowd, random.range(0.0, 2.0), |crowd| {
            let here = position(crowd, id);
            assert!(
                here.x <= 20.0 - RADIUS + 0.02 && here.min_element() >= -1e-3 && here.z < 20.0,
                "{here}"
            );
        });
    }
    run(&mut crowd, 20.0);
    assert_eq!(crowd.get_agent(id).unwrap().get_state(), AgentState::Walking);
    assert_on_mesh(&crowd);
}

#[test]
fn a_throw_ends_under_the_next_storey() {
    let mut crowd = empty_crowd(&bake(floor(20.0, 20.0).floor([0.0, 0.0], [20.0, 20.0], 3.0), 0));
    let id = stand(&mut crowd, at(10.0, 10.0));
    crowd.add_impulse(id, [0.0, 20.0, 0.0]).unwrap();
    let events = watch(&mut crowd, 3.0, |crowd| assert!(position(crowd, id).y <= 1.0));
    assert_eq!(events, [LeftGround, Landed]);
}

#[test]
fn one_who_is_knocked_into_another_does_not_pass_through_it() {
    let mut crowd = empty_crowd(&rectangle(60.0, 0.2));
    let [id, other] = [5.0, 9.0].map(|x| stand(&mut crowd, at(x, 0.1)));
    crowd.add_impulse(id, [15.0, 0.0, 0.0]).unwrap();
    watch(&mut crowd, 3.0, |crowd| {
        assert!(position(crowd, other).x - position(crowd, id).x > RADIUS);
    });
}
