use recast_test_levels::Random;
use waymark_crowd::AgentParams;

use super::*;

#[test]
fn the_agents_near_a_point_are_those_that_a_look_at_everybody_finds() {
    let (trips, mut random) = (trips(small_town(), 300, 0.0), Random::new(1));
    let mut crowd = empty_crowd(small_town());
    for round in 0..2000 {
        let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
        let [place, goal] = trips[random.below(trips.len())];
        match random.below(if ids.len() < 100 { 1 } else { 12 }) {
            0 => {
                _ = send_with(
                    &mut crowd,
                    place,
                    goal,
                    AgentParams::default().with_far(round % 2 == 0),
                );
            }
            1 => crowd.remove_agent(ids[random.below(ids.len())]).unwrap(),
            2 if random.chance(0.2) => crowd.update(0.1).unwrap(),
            _ => crowd.teleport_agent(ids[random.below(ids.len())], place).unwrap(),
        }
        let radius = [0.0, 3.0, 20.0, f32::INFINITY][round % 4];
        let distance = |id: &AgentId| position(&crowd, *id).distance(place);
        let mut expected: Vec<_> =
            crowd.agents().map(|agent| agent.id()).filter(|id| distance(id) <= radius).collect();
        expected.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        assert_eq!(crowd.agents_near(place, radius).unwrap(), expected);
    }
    assert!(
        crowd.agents_near(Vec3::NAN, 1.0).is_err()
            && crowd.agents_near(Vec3::ZERO, f32::NAN).is_err()
    );
}
