use std::f32::consts::PI;

use waymark_crowd::AgentParams;

use super::*;

fn facing(crowd: &Crowd, id: AgentId) -> Vec3 {
    crowd.get_agent(id).unwrap().facing()
}

#[test]
fn an_agent_turns_to_its_course_at_its_turn_rate_and_stays_so() {
    for (goal, angle) in
        [(at(38.0, 20.0), PI / 2.0), (at(20.0, 2.0), PI), (at(2.0, 20.0), PI / 2.0)]
    {
        let mut crowd = empty_crowd(&rectangle(40.0, 40.0));
        let id =
            send_with(&mut crowd, at(20.0, 20.0), goal, AgentParams::default().with_turn_rate(1.5));
        let mut time = 0.0;
        watch(&mut crowd, 8.0, |crowd| {
            time += DT;
            assert_near(facing(crowd, id).angle_between(Vec3::Z), angle.min(1.5 * time), 2e-3);
            assert_near(facing(crowd, id).length(), 1.0, 1e-5);
        });
        assert!(facing(&crowd, id).distance((goal - at(20.0, 20.0)).normalize()) < 1e-3);
    }
}

#[test]
fn an_agent_looks_at_what_it_is_told_to_while_it_walks() {
    let mut crowd = empty_crowd(&rectangle(40.0, 40.0));
    let [id, other] =
        [[5.0, 35.0], [35.0, 5.0]].map(|[from, to]| send(&mut crowd, at(from, from), at(to, from)));
    crowd.set_facing(id, [3.0, 7.0, 3.0]).unwrap();
    crowd.look_at(id, other).unwrap();
    watch(&mut crowd, 5.0, |crowd| {
        assert!(
            facing(crowd, id).angle_between(position(crowd, other) - position(crowd, id)) < 0.05
        );
    });
    crowd.look_ahead(id).unwrap();
    run(&mut crowd, 0.5);
    assert!(facing(&crowd, id).distance(Vec3::X) < 1e-3);
    assert!(crowd.set_facing(id, Vec3::Y).is_err() && crowd.look_at(id, id).is_err());
}
