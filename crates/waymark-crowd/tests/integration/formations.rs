use waymark_crowd::{AgentId, Crowd, CrowdEventKind, Formation, FormationShape, MoveState, Vec3};

use crate::support::*;

fn muster(crowd: &mut Crowd, formation: &Formation, count: usize) -> Vec<AgentId> {
    let enlist = |i: usize| {
        let id = stand(crowd, at(10.0 - (i / 3) as f32 * 2.0, 15.0 + [0.0, 2.0, -2.0][i % 3]));
        crowd.assign_formation(id, formation).map(|()| id).unwrap()
    };
    (0..count).map(enlist).collect()
}

/// Facing +x, right is +z.
#[track_caller]
fn assert_shape(crowd: &Crowd, members: &[AgentId], slots: &[Vec3], tolerance: f32) {
    for (&id, &slot) in members[1..].iter().zip(slots) {
        assert_at(crowd, id, position(crowd, members[0]) + slot, tolerance);
    }
}

fn shapes() -> [(FormationShape, [Vec3; 4]); 5] {
    let step = 2.0_f32.sqrt();
    let custom = vec![[3.0, 1.0], [-3.0, 1.0], [1.0, -3.0], [-1.0, -3.0]];
    [
        (FormationShape::Line, [2.0, -2.0, 4.0, -4.0].map(|z| at(0.0, z))),
        (FormationShape::Column, [2.0, 4.0, 6.0, 8.0].map(|x| at(-x, 0.0))),
        (FormationShape::Wedge, [1.0, -1.0, 2.0, -2.0_f32].map(|z| at(-z.abs(), z) * step)),
        (FormationShape::Circle, [at(0.0, 2.0), at(2.0, 0.0), at(0.0, -2.0), at(-2.0, 0.0)]),
        (
            FormationShape::Custom(custom),
            [at(1.0, 3.0), at(1.0, -3.0), at(-3.0, 1.0), at(-3.0, -1.0)],
        ),
    ]
}

#[test]
fn each_shape_is_kept_on_the_march_and_at_the_goal() {
    for (shape, slots) in shapes() {
        for mut crowd in with_each_method(empty_crowd(&bake(floor(60.0, 30.0), 32))) {
            let formation = Formation::new().with_shape(shape.clone());
            let members = muster(&mut crowd, &formation, 5);
            crowd.move_formation_to(&formation, at(52.0, 15.0)).unwrap();
            assert_eq!(run(&mut crowd, 11.0), []);
            assert_shape(&crowd, &members, &slots, 0.5);
            assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Arrived; 5]);
            assert_at(&crowd, members[0], at(52.0, 15.0), 0.2);
            assert_shape(&crowd, &members, &slots, 0.3);
        }
    }
}

#[test]
fn each_shape_squeezes_through_a_door_and_forms_again() {
    for (shape, slots) in shapes() {
        for mut crowd in with_each_method(empty_crowd(&bake(two_rooms(2.4), 32))) {
            let formation = Formation::new().with_shape(shape.clone());
            let members = muster(&mut crowd, &formation, 5);
            crowd.move_to(members[0], at(52.0, 15.0)).unwrap();
            assert!(run_until_all_arrive(&mut crowd, 30.0) < 0.15);
            assert_shape(&crowd, &members, &slots, 0.7);
        }
    }
}

#[test]
fn the_next_in_line_leads_when_the_leader_is_removed() {
    let (mut crowd, formation) = (empty_crowd(&bake(floor(60.0, 30.0), 32)), Formation::new());
    let members = muster(&mut crowd, &formation, 4);
    crowd.move_formation_to(&formation, at(50.0, 15.0)).unwrap();
    run(&mut crowd, 4.0);
    crowd.remove_agent(members[0]).unwrap();
    crowd.move_to(members[3], at(5.0, 5.0)).unwrap();
    assert_eq!(crowd.formation_members(&formation), &members[1..3]);
    run_until_all_arrive(&mut crowd, 20.0);
    assert_at(&crowd, members[1], at(50.0, 15.0), 0.2);
    assert_at(&crowd, members[2], at(50.0, 17.0), 0.5);
    assert_at(&crowd, members[3], at(5.0, 5.0), 0.2);
}

#[test]
fn equal_formations_are_different_groups_and_a_changed_clone_is_the_same() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 30.0), 32));
    let [first, second] = [Formation::new(), Formation::new()];
    let members = muster(&mut crowd, &first, 3);
    crowd.assign_formation(members[2], &second).unwrap();
    crowd.assign_formation(members[0], &first.clone().with_spacing(6.0)).unwrap();
    run(&mut crowd, 6.0);
    assert_eq!(crowd.formation_members(&first), &members[..2]);
    assert!((gap(position(&crowd, members[0]), position(&crowd, members[1])) - 6.0).abs() < 0.2);
    assert_eq!(state(&crowd, members[2]), MoveState::Idle);
}

#[test]
fn a_squad_crosses_a_town_together() {
    for [from, to] in trips(small_town(), 8, 50.0) {
        let mut crowd = empty_crowd(small_town());
        let formation = Formation::new().with_shape(FormationShape::Wedge);
        for _ in 0..7 {
            let id = stand(&mut crowd, from);
            crowd.assign_formation(id, &formation).unwrap();
        }
        crowd.move_formation_to(&formation, to).unwrap();
        run_until_all_arrive(&mut crowd, 120.0);
        assert!(crowd.agents().all(|agent| agent.get_pos().distance(to) < 10.0));
    }
}
