use waymark_crowd::CrowdEventKind::{Arrived, MustBreak, PassedWaypoint, Unreachable};
use waymark_crowd::{AgentParams, MoveState};

use super::*;
use crate::edits::Level;

fn breaker() -> AgentParams {
    AgentParams::default().with_may_break(true)
}

/// A fence on x from `x` to 1 more, that reaches to `z`.
fn fence(gate: u64, x: f32, z: f32) -> Cut {
    block([x, -1.0], [x + 1.0, z]).with_breakable_gate(gate)
}

fn field(cuts: &[Cut], costs: &[f32]) -> Level {
    let mut level = Level::new(bake(floor(60.0, 40.0), 32), cuts);
    (0..).zip(costs).for_each(|(gate, &cost)| level.mesh.set_break_cost(gate, cost).unwrap());
    level
}

#[test]
fn an_agent_breaks_through_just_when_that_is_cheaper_than_the_way_round() {
    // From (20, 5) to (41, 5) it is 21 through the fence, and twice the slant and 1 round it.
    let saving = 2.0 * 10.0_f32.hypot(20.0) + 1.0 - 21.0;
    for (share, params, breaks) in [
        (0.9, breaker(), true),
        (1.1, breaker(), false),
        (0.0, AgentParams::default(), false),
        (0.9, breaker().with_far(true), true),
    ] {
        let mut level = field(&[fence(0, 30.0, 25.0)], &[share * saving]);
        let mut crowd = empty_crowd(&level.mesh);
        let id = send_with(&mut crowd, at(20.0, 5.0), at(41.0, 5.0), params);
        assert_eq!(run(&mut crowd, 20.0), [if breaks { MustBreak { gate: 0 } } else { Arrived }]);
        if breaks {
            assert_eq!(state(&crowd, id), MoveState::Blocked);
            assert_at(&crowd, id, at(30.0, 5.0), 0.5);
            level.mesh.remove_break_cost(0);
            level.show(&mut crowd, &[]);
            assert_eq!(run(&mut crowd, 11.0 / SPEED + START_AND_STOP + 1.0), [Arrived]);
        }
    }
}

#[test]
fn walls_in_a_row_are_named_in_turn_on_the_way_to_a_waypoint() {
    let walls = [fence(0, 20.0, 41.0), fence(1, 30.0, 41.0)];
    let mut level = field(&walls, &[50.0, 50.0]);
    let mut crowd = empty_crowd(&level.mesh);
    let (id, meek) = (
        crowd.add_agent(at(5.0, 5.0), breaker()).unwrap(),
        send(&mut crowd, at(5.0, 30.0), at(50.0, 30.0)),
    );
    crowd.move_through(id, [at(40.0, 5.0), at(50.0, 5.0)]).unwrap();
    assert_eq!(run(&mut crowd, 10.0), [Unreachable, MustBreak { gate: 0 }]);
    crowd.remove_agent(meek).unwrap();
    // Only its polygons go, as if it had been carried off.
    level.show(&mut crowd, &walls[1..]);
    assert_eq!(run(&mut crowd, 10.0), [MustBreak { gate: 1 }]);
    level.show(&mut crowd, &[]);
    assert_eq!(run(&mut crowd, 10.0), [PassedWaypoint(0), Arrived]);
}

#[test]
fn the_choice_follows_what_is_built_and_what_it_costs() {
    let mut level = field(&[], &[1.0]);
    let mut crowd = empty_crowd(&level.mesh);
    let id = send_with(&mut crowd, at(2.0, 5.0), at(50.0, 5.0), breaker());
    run(&mut crowd, 1.0);
    level.show(&mut crowd, &[fence(0, 30.0, 25.0)]);
    assert_eq!(run(&mut crowd, 10.0), [MustBreak { gate: 0 }]);
    level.mesh.set_break_cost(0, 500.0).unwrap();
    crowd.set_nav_mesh(&level.mesh);
    assert_eq!(run(&mut crowd, 16.0), [Arrived]);
    assert_at(&crowd, id, at(50.0, 5.0), 0.11);
}

#[test]
fn a_horde_at_a_wall_all_name_it_once_and_all_get_through() {
    let mut level = field(&[fence(0, 30.0, 41.0)], &[10.0]);
    let mut crowd = empty_crowd(&level.mesh);
    let prey = pin(&mut crowd, at(45.0, 20.0), RADIUS);
    for index in 0..20_u8 {
        let id = crowd.add_agent(at(15.0, 5.0 + 1.5 * f32::from(index)), breaker()).unwrap();
        crowd.chase(id, prey).unwrap();
    }
    assert_eq!(run(&mut crowd, 20.0), [MustBreak { gate: 0 }; 20]);
    level.show(&mut crowd, &[]);
    run(&mut crowd, 15.0);
    assert!(crowd.agents().all(|agent| gap(agent.get_pos(), at(45.0, 20.0)) < 6.0));
}
