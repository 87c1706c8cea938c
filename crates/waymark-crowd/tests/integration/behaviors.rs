use waymark_crowd::{
    Arrive, Crowd, Flee, Flock, Follow, Seek, SteeringBehavior, SteeringContext, Vec3, Wander,
};

use crate::support::*;

fn field() -> Crowd {
    empty_crowd(&bake(floor(100.0, 100.0), 0))
}

#[test]
fn seek_runs_at_full_speed_and_arrive_stops() {
    let mut crowd = field();
    let [seeker, arriver] = [10.0, 50.0].map(|z| stand(&mut crowd, at(10.0, z)));
    crowd.add_behavior(seeker, Seek::new(at(90.0, 10.0)), 1.0).unwrap();
    crowd.add_behavior(arriver, Arrive::new(at(20.0, 50.0)), 1.0).unwrap();
    run(&mut crowd, 5.0);
    assert!(crowd.get_agent(seeker).unwrap().get_vel().distance(at(3.5, 0.0)) < 1e-3);
    assert_at(&crowd, arriver, at(20.0, 50.0), 0.1);
    crowd.clear_behaviors(seeker).unwrap();
    run(&mut crowd, 1.0);
    assert!(crowd.agents().all(|agent| agent.get_vel().length() < 1e-3));
}

#[test]
fn flee_and_follow_keep_their_distances() {
    let mut crowd = field();
    let leader = send(&mut crowd, at(20.0, 50.0), at(90.0, 50.0));
    crowd.request_move_velocity(leader, at(2.0, 0.0)).unwrap();
    let [dog, hare] = [at(10.0, 50.0), at(20.0, 53.0)].map(|place| stand(&mut crowd, place));
    crowd.add_behavior(dog, Follow::new(leader, 3.0), 1.0).unwrap();
    crowd.add_behavior(hare, Flee::new(leader, 10.0), 1.0).unwrap();
    run(&mut crowd, 10.0);
    let away = |id| gap(position(&crowd, id), position(&crowd, leader));
    assert!((away(dog) - 3.0).abs() < 0.3 && away(hare) > 9.9, "{} {}", away(dog), away(hare));
    crowd.remove_agent(leader).unwrap();
    run(&mut crowd, 1.0);
    assert_eq!(crowd.get_agent(dog).unwrap().get_vel(), Vec3::ZERO);
}

#[test]
fn wanderers_spread_out_and_stay_on_the_mesh() {
    let mut crowd = empty_crowd(small_town());
    let starts = trips(small_town(), 20, 30.0);
    for [from, _] in &starts {
        let id = stand(&mut crowd, *from);
        crowd.add_behavior(id, Wander::new(1), 1.0).unwrap();
    }
    watch(&mut crowd, 15.0, |crowd| assert_on_mesh(crowd));
    let moves: Vec<_> =
        crowd.agents().zip(starts).map(|(agent, trip)| agent.get_pos() - trip[0]).collect();
    let mean_length = moves.iter().map(|way| way.length()).sum::<f32>() / 20.0;
    assert!(mean_length > 4.0 && (moves.iter().sum::<Vec3>() / 20.0).length() < 0.6 * mean_length);
}

#[test]
fn a_flock_stays_together_where_wanderers_scatter() {
    let [scattered, flocked] = [0.0, 1.0].map(|weight| {
        let mut crowd = field();
        for i in 0..16 {
            let id =
                stand(&mut crowd, at(46.0 + (i % 4) as f32 * 2.5, 46.0 + (i / 4) as f32 * 2.5));
            crowd.add_behavior(id, Wander::new(3), 0.6).unwrap();
            crowd.add_behavior(id, Flock::default(), weight).unwrap();
        }
        run(&mut crowd, 30.0);
        let middle = crowd.agents().map(|agent| agent.get_pos()).sum::<Vec3>() / 16.0;
        crowd.agents().map(|agent| gap(agent.get_pos(), middle)).sum::<f32>() / 16.0
    });
    assert!(flocked < 5.0 && scattered > 8.0, "{flocked} {scattered}");
}

#[derive(Debug)]
struct Wind(Vec3);

impl SteeringBehavior for Wind {
    fn steer(&self, _: &SteeringContext<'_>) -> Vec3 {
        self.0
    }
}

#[test]
fn your_own_behaviors_are_weighted_and_added_and_a_broken_one_is_ignored() {
    let mut crowd = field();
    let id = stand(&mut crowd, at(50.0, 50.0));
    crowd.request_move_velocity(id, at(1.0, 0.0)).unwrap();
    crowd.add_behavior(id, Wind(at(0.0, 4.0)), 0.5).unwrap();
    crowd.add_behavior(id, Wind(Vec3::NAN), 1.0).unwrap();
    run(&mut crowd, 1.0);
    assert!(crowd.get_agent(id).unwrap().get_vel().distance(at(1.0, 2.0)) < 1e-4);
}
