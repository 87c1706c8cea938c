use recast_test_levels::Random;
use waymark_crowd::AgentParams;
use waymark_crowd::CrowdEventKind::{Arrived, CaughtUp, Unreachable};

use super::*;

#[test]
fn in_the_open_an_escape_leads_straight_away_and_just_far_enough() {
    for mesh in [rectangle(100.0, 100.0), bake(floor(100.0, 100.0), 32)] {
        let mut crowd = empty_crowd(&mesh);
        let (id, threat) = (stand(&mut crowd, at(53.0, 50.0)), at(50.0, 50.0));
        crowd.flee(id, threat, 15.0).unwrap();
        let told = story(&mut crowd, id, 8.0, |crowd| crowd.flee(id, threat, 15.0).unwrap());
        assert_eq!(kinds(&told), [Arrived]);
        assert_near(gap(position(&crowd, id), threat), 16.5, 0.2);
        assert_near(told[0].time, 13.5 / SPEED + START_AND_STOP, 0.3);
    }
}

#[test]
fn an_escape_does_not_end_in_a_pocket_however_deep() {
    for depth in [8.0, 14.0, 22.0, 40.0] {
        // The pocket opens right behind the deer.
        let walls = floor(100.0, 80.0)
            .cuboid([40.0, 0.0, 37.0], [41.0 + depth, 3.0, 38.0])
            .cuboid([40.0, 0.0, 42.0], [41.0 + depth, 3.0, 43.0])
            .cuboid([40.0 + depth, 0.0, 38.0], [41.0 + depth, 3.0, 42.0]);
        let mut crowd = empty_crowd(&bake(walls, 64));
        let (id, threat) = (stand(&mut crowd, at(38.0, 40.0)), at(33.0, 40.0));
        crowd.flee(id, threat, 15.0).unwrap();
        let events =
            watch(&mut crowd, 10.0, |crowd| assert!(gap(position(crowd, id), threat) > 4.0));
        let end = position(&crowd, id);
        assert!(events == [Arrived] && gap(end, threat) >= 15.0, "{events:?} {end}");
        assert!(end.x < 40.0 || (end.z - 40.0).abs() > 3.0, "{depth}: {end}");
    }
}

#[test]
fn from_a_corner_the_way_keeps_clear_of_the_threat() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 60.0), 0));
    let (id, threat) = (stand(&mut crowd, at(1.0, 1.0)), at(8.0, 8.0));
    crowd.flee(id, threat, 20.0).unwrap();
    // Along a wall it could keep 7.4.
    let events = watch(&mut crowd, 14.0, |crowd| assert!(gap(position(crowd, id), threat) > 6.0));
    assert!(events == [Arrived] && gap(position(&crowd, id), threat) >= 20.0);
}

#[test]
fn in_a_closed_room_it_goes_as_far_as_it_can_and_says_so_once() {
    let mut crowd = empty_crowd(&rectangle(10.0, 6.0));
    let id = stand(&mut crowd, at(5.0, 3.0));
    let events = watch(&mut crowd, 5.0, |crowd| crowd.flee(id, at(2.0, 2.0), 30.0).unwrap());
    assert_eq!(events, [Unreachable, Arrived]);
    assert_at(&crowd, id, at(10.0, 6.0), 0.2);
    assert!(crowd.flee(id, Vec3::NAN, 1.0).is_err() && crowd.flee(id, Vec3::ZERO, -1.0).is_err());
}

#[test]
fn a_deer_is_never_caught_by_a_hunter_a_third_as_fast() {
    let (pen, mut random) = (bake(floor(40.0, 30.0), 32), Random::new(1));
    let in_town =
        trips(small_town(), 200, 0.0).into_iter().filter(|[from, to]| from.y.max(to.y) < 1.0);
    let in_town = in_town.filter(|&[from, to]| (8.0..30.0).contains(&gap(from, to))).take(6);
    let in_pen =
        (0..6).map(|_| [at(random.range(1.0, 15.0), random.range(1.0, 29.0)), at(25.0, 15.0)]);
    for (mesh, [from, lair]) in
        in_pen.map(|trip| (&pen, trip)).chain(in_town.map(|trip| (small_town(), trip)))
    {
        let mut crowd = empty_crowd(mesh);
        let deer = crowd.add_agent(from, AgentParams::default().with_max_speed(6.0)).unwrap();
        let hunter = crowd.add_agent(lair, AgentParams::default().with_max_speed(2.0)).unwrap();
        crowd.chase(hunter, deer).unwrap();
        let events = watch(&mut crowd, 120.0, |crowd| {
            crowd.flee(deer, position(crowd, hunter), 12.0).unwrap();
        });
        assert!(!events.contains(&CaughtUp), "from {from} and {lair}");
    }
}
