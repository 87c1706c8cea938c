use waymark_crowd::CrowdEventKind::{CaughtUp, LostTarget};
use waymark_crowd::{AgentParams, MoveState, UpdateFlags};

use super::*;

/// An agent that is up to its speed at once, and dodges nobody.
fn runner(crowd: &mut Crowd, from: Vec3, velocity: Vec3) -> AgentId {
    let params = AgentParams::default()
        .with_max_acceleration(1000.0)
        .with_update_flags(UpdateFlags::empty());
    let id = crowd.add_agent(from, params.with_max_speed(velocity.length())).unwrap();
    crowd.request_move_velocity(id, velocity).unwrap();
    id
}

#[test]
fn a_hunter_heads_its_quarry_off() {
    // The last is faster than the hunter, which could never catch it by running at it.
    for velocity in [Vec3::X * 3.0, Vec3::Z * 2.0, at(1.0, -2.0), at(2.5, -3.0)] {
        let mut crowd = empty_crowd(&rectangle(200.0, 200.0));
        let (start, offset) = (at(50.0, 50.0), at(0.0, 15.0));
        let (id, quarry) = (stand(&mut crowd, start), runner(&mut crowd, start + offset, velocity));
        crowd.chase(id, quarry).unwrap();
        // The first moment at which a straight run would have brought their bodies within 0.1.
        let is_in_reach = |time: &f32| {
            (offset + velocity * *time).length()
                <= SPEED * (time - SPEED / (2.0 * ACCELERATION)) + 1.3
        };
        let soonest = (0..2000).map(|step| step as f32 * 0.01).find(is_in_reach).unwrap();
        let told = story(&mut crowd, id, soonest + 1.0, |crowd| crowd.chase(id, quarry).unwrap());
        assert_eq!(kinds(&told), [CaughtUp], "{velocity}");
        assert_near(told[0].time, soonest, 0.4);
    }
}

#[test]
fn a_hunter_stays_with_its_quarry_through_a_door_and_stands_beside_it() {
    let mut crowd = empty_crowd(&bake(two_rooms(2.0), 32));
    let quarry = send_with(
        &mut crowd,
        at(12.0, 5.0),
        at(50.0, 5.0),
        AgentParams::default().with_max_speed(2.0),
    );
    let id = stand(&mut crowd, at(3.0, 5.0));
    crowd.chase(id, quarry).unwrap();
    run(&mut crowd, 7.0);
    watch(&mut crowd, 25.0, |crowd| {
        assert_near(gap(position(crowd, id), position(crowd, quarry)), 1.7, 0.7);
    });
    assert_near(gap(position(&crowd, id), position(&crowd, quarry)), 1.25, 0.07);
    assert_at(&crowd, quarry, at(50.0, 5.0), RADIUS);
    let agent = crowd.get_agent(id).unwrap();
    assert!(
        agent.get_vel() == Vec3::ZERO
            && agent.facing().angle_between(position(&crowd, quarry) - agent.get_pos()) < 0.01
    );

    assert!(crowd.chase(id, id).is_err());
    crowd.remove_agent(quarry).unwrap();
    stand(&mut crowd, at(3.0, 3.0));
    assert_eq!((run(&mut crowd, 1.0), state(&crowd, id)), (vec![LostTarget], MoveState::Idle));
    assert!(crowd.chase(id, quarry).is_err());
}

#[test]
fn a_long_reach_does_not_count_through_a_wall() {
    let mut crowd = empty_crowd(&bake(two_rooms(2.0), 32));
    let quarry = stand(&mut crowd, at(33.0, 3.0));
    let id =
        crowd.add_agent(at(27.0, 3.0), AgentParams::default().with_arrival_radius(6.0)).unwrap();
    crowd.chase(id, quarry).unwrap();
    let told = story(&mut crowd, id, 10.0, |_| {});
    assert!(kinds(&told) == [CaughtUp] && told[0].place.x > 31.0, "{told:?}");
    assert_near(gap(position(&crowd, id), at(33.0, 3.0)), 6.0 + 2.0 * RADIUS, 0.1);
}
