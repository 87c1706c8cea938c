use waymark_crowd::AgentParams;
use waymark_crowd::CrowdEventKind::{Arrived, EnteredArea, LeftArea};

use super::*;
use crate::edits::Level;

#[test]
fn mud_and_roads_take_the_time_that_their_speeds_give() {
    let mut mesh =
        Level::new(rectangle(70.0, 10.0), &[strip([10.0, 20.0], 3), strip([30.0, 60.0], 4)]).mesh;
    mesh.set_area_speed(3, 0.25).unwrap();
    mesh.set_area_speed(4, 2.0).unwrap();
    // A far agent tells at the end of its long step, and a near one has to gather speed on the road.
    for (far, tolerance, run_up) in
        [(false, 2.0 * DT, SPEED / (4.0 * ACCELERATION)), (true, 1.0 + DT, 0.0)]
    {
        let mut crowd = empty_crowd(&mesh);
        let id = send_with(
            &mut crowd,
            at(2.0, 5.0),
            at(68.0, 5.0),
            AgentParams::default().with_far(far),
        );
        let plain = crowd.get_agent(id).unwrap().area().unwrap();
        let told = story(&mut crowd, id, 30.0, |_| {});
        let through =
            |area| [LeftArea(plain), EnteredArea(area), LeftArea(area), EnteredArea(plain)];
        assert_eq!(kinds(&told), [&through(3)[..], &through(4), &[Arrived]].concat());
        assert_near(told[2].time - told[1].time, 10.0 / (0.25 * SPEED), tolerance + 4.0 * DT);
        assert_near(told[6].time - told[5].time, 30.0 / (2.0 * SPEED) + run_up, tolerance);
    }
}

#[test]
fn nobody_skips_a_thin_area() {
    let level = Level::new(rectangle(70.0, 10.0), &[strip([30.0, 30.05], 3)]);
    for far in [false, true] {
        let mut crowd = empty_crowd(&level.mesh);
        send_with(
            &mut crowd,
            at(2.0, 5.0),
            at(68.0, 5.0),
            AgentParams::default().with_far(far).with_max_speed(20.0),
        );
        let events = run(&mut crowd, 10.0);
        assert!(
            events.windows(2).any(|pair| pair == [EnteredArea(3), LeftArea(3)]),
            "{far}: {events:?}"
        );
    }
}

#[test]
fn an_area_that_comes_to_a_standing_agent_is_told_and_a_new_speed_counts_at_once() {
    let mut level = Level::new(rectangle(70.0, 10.0), &[]);
    let mut crowd = empty_crowd(&level.mesh);
    let id = stand(&mut crowd, at(15.0, 2.0));
    pin(&mut crowd, at(15.0, 5.0), RADIUS);
    crowd.add_agent(at(15.0, 8.0), AgentParams::default().with_far(true)).unwrap();
    assert_eq!(run(&mut crowd, 1.0), []);
    level.show(&mut crowd, &[strip([10.0, 60.0], 3)]);
    assert_eq!(run(&mut crowd, 1.0).iter().filter(|&&kind| kind == EnteredArea(3)).count(), 3);
    crowd.move_to(id, at(58.0, 2.0)).unwrap();
    run(&mut crowd, 2.0);
    level.mesh.set_area_speed(3, 0.5).unwrap();
    crowd.set_nav_mesh(&level.mesh);
    run(&mut crowd, 2.0 * DT);
    assert_near(speed_of(&crowd, id), 0.5 * SPEED, 1e-3);
}
