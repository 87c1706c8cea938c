use std::f32::consts::TAU;

use waymark_crowd::AgentParams;
use waymark_crowd::CrowdEventKind::{Arrived, PassedWaypoint, Unreachable};

use super::*;
use crate::edits::Level;

#[test]
fn waypoints_in_a_line_take_no_longer_than_the_last_alone() {
    for spacing in [0.02, 0.5, 3.0, 10.0] {
        let mut crowd = empty_crowd(&bake(floor(40.0, 10.0), 32));
        let (id, count) = (stand(&mut crowd, at(5.0, 5.0)), (30.0 / spacing) as usize);
        let points = || (1..=count).map(|index| at(5.0 + spacing * index as f32, 5.0));
        crowd.move_through(id, points()).unwrap();
        let told = story(&mut crowd, id, 10.0, |crowd| {
            let x = position(crowd, id).x;
            assert!(
                !(6.0..33.0).contains(&x) || speed_of(crowd, id) > 0.99 * SPEED,
                "{spacing} at {x}"
            );
            (x < 30.0).then(|| crowd.move_through(id, points()).unwrap());
        });
        let expected: Vec<_> = (0..count - 1).map(PassedWaypoint).chain([Arrived]).collect();
        assert_eq!(kinds(&told), expected);
        assert_near(told[count - 1].time, 30.0 / SPEED + START_AND_STOP, 0.15);
        assert_at(&crowd, id, at(35.0, 5.0), 0.11);
    }
}

#[test]
fn a_patrol_goes_round_a_building_and_slows_only_for_its_turns() {
    let mesh = bake(floor(40.0, 40.0).cuboid([10.0, 0.0, 10.0], [30.0, 5.0, 30.0]), 32);
    let corners = [at(35.0, 5.0), at(35.0, 35.0), at(5.0, 35.0), at(5.0, 5.0)];
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, corners[3]);
    crowd.patrol(id, corners).unwrap();
    run(&mut crowd, 1.0);
    let mut nearest = [f32::MAX; 4];
    let told = story(&mut crowd, id, 75.0, |crowd| {
        // Turning a right angle in one go leaves 1 / √2 of the speed, and it slows a little before.
        assert!(
            speed_of(crowd, id) > 0.55 * SPEED,
            "{} at {}",
            speed_of(crowd, id),
            position(crowd, id)
        );
        nearest
            .iter_mut()
            .zip(corners)
            .for_each(|(least, corner)| *least = least.min(gap(position(crowd, id), corner)));
    });
    assert_eq!(kinds(&told), [0, 1, 2, 3, 0, 1, 2, 3].map(PassedWaypoint));
    // A corner costs well under the time of a stop.
    assert!(
        (0.0..0.6 * START_AND_STOP)
            .contains(&((told[4].time - told[0].time - 120.0 / SPEED) / 4.0))
    );
    assert!(nearest.iter().all(|&least| least < RADIUS), "{nearest:?}");
}

#[test]
fn a_gentle_curve_is_walked_at_full_speed() {
    let mut crowd = empty_crowd(&bake(floor(40.0, 40.0), 32));
    let on_circle =
        |index: u8| at(20.0, 20.0) + Vec3::X.rotate_y(f32::from(index) * TAU / 60.0) * 15.0;
    let id = stand(&mut crowd, on_circle(59));
    crowd.patrol(id, (0..60).map(on_circle)).unwrap();
    run(&mut crowd, 1.0);
    watch(&mut crowd, 60.0, |crowd| {
        assert!(speed_of(crowd, id) > 0.95 * SPEED);
        assert_near(gap(position(crowd, id), at(20.0, 20.0)), 15.0, 0.25 * RADIUS);
    });
}

#[test]
fn a_waypoint_that_is_taken_or_cut_off_does_not_end_the_way() {
    let points = [at(15.0, 5.0), at(25.0, 15.0), at(35.0, 5.0), at(45.0, 5.0), at(55.0, 5.0)];
    let level = Level::new(rectangle(60.0, 20.0), &[block([0.0, 10.0], [60.0, 11.0])]);
    for far in [false, true] {
        let mut crowd = empty_crowd(&level.mesh);
        let id = crowd.add_agent(at(5.0, 5.0), AgentParams::default().with_far(far)).unwrap();
        pin(&mut crowd, points[0], 2.0);
        stand(&mut crowd, points[2]);
        crowd.move_through(id, points).unwrap();
        let told = story(&mut crowd, id, 25.0, |_| {});
        assert_eq!(
            kinds(&told),
            [PassedWaypoint(0), Unreachable, PassedWaypoint(2), PassedWaypoint(3), Arrived]
        );
    }
}

#[test]
fn guards_who_share_a_round_both_ways_all_keep_going() {
    let corners = [at(5.0, 5.0), at(25.0, 5.0), at(25.0, 25.0), at(5.0, 25.0)];
    let mut crowd = empty_crowd(&rectangle(30.0, 30.0));
    for index in 0..20_u8 {
        let id = stand(&mut crowd, at(2.0 + 1.3 * f32::from(index), 15.0));
        let mut round = corners;
        (index % 2 == 0).then(|| round.reverse());
        crowd.patrol(id, round).unwrap();
    }
    let mut passed = [0; 20];
    watch(&mut crowd, 120.0, |crowd| {
        crowd.events().iter().for_each(|event| passed[event.agent.index()] += 1);
    });
    // Alone, each would pass 120 × 3.5 / 20 = 21.
    assert!(passed.iter().all(|count| (17..=24).contains(count)), "{passed:?}");
}

#[test]
fn bad_waypoints_leave_the_order_as_it_was_and_a_new_order_ends_a_patrol() {
    let mut crowd = empty_crowd(&rectangle(30.0, 30.0));
    let id = stand(&mut crowd, at(5.0, 5.0));
    crowd.patrol(id, [at(25.0, 5.0), at(5.0, 5.0)]).unwrap();
    let hash = crowd.state_hash();
    for bad in [&[][..], &[at(9.0, 9.0), at(900.0, 9.0)], &[Vec3::NAN]] {
        assert!(
            crowd
                .move_through(id, bad.iter().copied())
                .unwrap_err()
                .to_string()
                .contains("waypoints")
        );
    }
    assert!(crowd.patrol(id, [at(9.0, 9.0)]).is_err());
    assert_eq!(crowd.state_hash(), hash);
    run(&mut crowd, 5.0);
    crowd.move_to(id, at(25.0, 5.0)).unwrap();
    assert_eq!(run(&mut crowd, 10.0), [Arrived]);
}
