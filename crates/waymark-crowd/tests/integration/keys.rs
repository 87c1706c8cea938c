//! Only those who hold the key are ever in a locked gate, and they find their way through it.

use recast_test_levels::Random;
use waymark::{Cut, NavMesh, OffMeshConnection};
use waymark_crowd::{AgentId, Crowd, CrowdEventKind, Formation, Keys, MoveState};

use crate::edits::{Level, block};
use crate::support::*;

const GATE: u64 = 7;

/// Across the whole floor, from x 28 to 32.
fn gate() -> Cut {
    block([28.0, -1.0], [32.0, 31.0]).with_gate(GATE)
}

fn level(cuts: &[Cut]) -> Level {
    let mut level = Level::new(bake(floor(60.0, 30.0), 32), cuts);
    level.mesh.set_gate(GATE, "red", true).unwrap();
    level
}

fn set_gate(crowd: &mut Crowd, key: &str, is_locked: bool) {
    let mut mesh = crowd.nav_mesh().clone();
    mesh.set_gate(GATE, key, is_locked).unwrap();
    crowd.set_nav_mesh(&mesh);
}

fn send_holding(crowd: &mut Crowd, keys: impl Into<Keys>, [x, z]: [f32; 2]) -> AgentId {
    let id = send(crowd, at(x, z), at(x + 35.0, z));
    crowd.set_keys(id, keys).unwrap();
    id
}

#[test]
fn a_throng_with_keys_pushes_nobody_through_who_has_none() {
    let mut crowd = empty_crowd(&level(&[gate()]).mesh);
    for i in 0..96 {
        // Those in front have no key that fits, and all those behind them do.
        let (key, spare) = (if i < 24 { "blue" } else { "red" }, format!("own {}", i % 50));
        let place = [23.0 - (i / 12) as f32 * 2.0, 4.0 + (i % 12) as f32 * 2.0];
        send_holding(&mut crowd, [key, &spare], place);
    }
    for mut crowd in with_each_method(crowd) {
        watch(&mut crowd, 40.0, |crowd| {
            let mut shut_out = crowd.agents().filter(|agent| !agent.keys().contains("red"));
            assert!(shut_out.all(|agent| agent.get_pos().x <= 28.001));
        });
        for agent in crowd.agents() {
            let has_key = agent.keys().contains("red");
            assert_eq!((agent.get_pos().x > 32.0, agent.is_partial()), (has_key, !has_key));
        }
    }
}

#[test]
fn whatever_opens_the_way_sets_those_going_who_wait_at_it() {
    type Event = fn(&mut Crowd, AgentId);
    let events: [(&str, Event); 3] = [
        ("a key", |crowd, id| crowd.set_keys(id, ["red"]).unwrap()),
        ("unlocking", |crowd, _| set_gate(crowd, "red", false)),
        ("another lock", |crowd, _| set_gate(crowd, "blue", true)),
    ];
    for (name, event) in events {
        let mut crowd = empty_crowd(&level(&[gate()]).mesh);
        let id = send_holding(&mut crowd, ["blue"], [15.0, 15.0]);
        run(&mut crowd, 8.0);
        assert_eq!(state(&crowd, id), MoveState::Unreachable, "{name}");
        event(&mut crowd, id);
        run(&mut crowd, 10.0);
        assert_at(&crowd, id, at(50.0, 15.0), 0.2);
    }
}

#[test]
fn a_crate_that_leaves_a_gate_frees_only_those_with_its_key() {
    // It lies within the gate, before it, or across its edge.
    for [from, to] in [[29.0, 31.0], [26.0, 28.0], [31.0, 34.0]] {
        let mut level = level(&[gate(), block([from, -1.0], [to, 31.0])]);
        let mut crowd = empty_crowd(&level.mesh);
        let holder = send_holding(&mut crowd, ["red"], [15.0, 10.0]);
        let other = send_holding(&mut crowd, [], [15.0, 20.0]);
        run(&mut crowd, 8.0);
        assert_eq!(state(&crowd, holder), MoveState::Unreachable);
        level.show(&mut crowd, &[gate()]);
        run(&mut crowd, 10.0);
        assert_at(&crowd, holder, at(50.0, 10.0), 0.2);
        assert_at(&crowd, other, at(28.0, 20.0), 0.2);
    }
}

#[test]
fn a_key_that_opens_nothing_costs_no_search() {
    let mut crowd = empty_crowd(&level(&[gate()]).mesh);
    let id = send_holding(&mut crowd, ["red"], [5.0, 15.0]);
    run(&mut crowd, 1.0);
    let planned = crowd.routes_planned();
    crowd.set_keys(id, ["red", "green"]).unwrap();
    run(&mut crowd, 1.0);
    assert_eq!(crowd.routes_planned(), planned);
    crowd.remove_agent(id).unwrap();
    assert!(crowd.set_keys(id, ["red"]).is_err());
    let successor = send(&mut crowd, at(25.0, 15.0), at(50.0, 15.0));
    run(&mut crowd, 5.0);
    assert!(crowd.get_agent(successor).unwrap().keys().is_empty());
    assert_at(&crowd, successor, at(28.0, 15.0), 0.2);
}

#[test]
fn one_who_is_locked_out_in_the_gate_is_put_out_by_the_nearest_way() {
    for loses_key in [true, false] {
        let mut crowd = empty_crowd(&level(&[gate()]).mesh);
        let id = send_holding(&mut crowd, ["red"], [20.0, 15.0]);
        crowd.teleport_agent(id, at(29.0, 15.0)).unwrap();
        assert_at(&crowd, id, at(29.0, 15.0), 1e-3);
        crowd.update(0.0).unwrap();
        match loses_key {
            true => crowd.set_keys(id, []).unwrap(),
            false => set_gate(&mut crowd, "blue", true),
        }
        assert_at(&crowd, id, at(28.0, 15.0), 0.01);
        assert!(matches!(run(&mut crowd, 3.0)[0], CrowdEventKind::Displaced { .. }));
        assert_eq!(state(&crowd, id), MoveState::Unreachable);
        assert!(crowd.move_agent(id, at(33.0, 15.0)).unwrap().x <= 28.001);
    }
}

#[test]
fn a_locked_link_carries_only_those_with_its_key() {
    let mut mesh = level(&[block([28.0, -1.0], [32.0, 31.0])]).mesh;
    let link = OffMeshConnection::new(at(27.0, 15.0), at(33.0, 15.0)).with_gate(GATE);
    mesh.add_off_mesh_connection(link).unwrap();
    let mut crowd = empty_crowd(&mesh);
    let holder = send_holding(&mut crowd, ["red"], [20.0, 12.0]);
    let other = send_holding(&mut crowd, ["blue"], [20.0, 22.0]);
    run(&mut crowd, 15.0);
    assert_at(&crowd, holder, at(55.0, 12.0), 0.2);
    assert_at(&crowd, other, at(28.0, 22.0), 0.2);
}

#[test]
fn a_flow_field_serves_only_those_with_the_keys_that_it_was_flooded_with() {
    let mut crowd = empty_crowd(&level(&[gate()]).mesh);
    for i in 0..80 {
        let from = at(3.0 + (i / 10) as f32 * 2.0, 3.0 + (i % 10) as f32 * 2.5);
        let id = send(&mut crowd, from, at(50.0, 15.0));
        crowd.set_keys(id, (i % 4 > 0).then_some("red").into_iter().collect::<Keys>()).unwrap();
    }
    run(&mut crowd, 0.5);
    assert!(crowd.agents().all(|agent| agent.is_partial() == agent.keys().is_empty()));
}

#[test]
fn a_formation_leaves_those_without_the_key_behind() {
    let (mut crowd, squad) = (empty_crowd(&level(&[gate()]).mesh), Formation::new());
    for i in 0..6 {
        let id = stand(&mut crowd, at(20.0 - 2.0 * i as f32, 15.0));
        crowd.set_keys(id, [if i == 2 { "blue" } else { "red" }]).unwrap();
        crowd.assign_formation(id, &squad).unwrap();
    }
    crowd.move_formation_to(&squad, at(50.0, 15.0)).unwrap();
    run(&mut crowd, 25.0);
    for agent in crowd.agents() {
        let x = agent.get_pos().x;
        assert!(if agent.keys().contains("red") { x > 32.0 } else { x <= 28.001 }, "at {x}");
    }
}

#[test]
fn keys_and_locks_that_change_at_random_are_obeyed_and_saved() {
    let (mut random, mut crowd) = (Random::new(1), empty_crowd(&level(&[gate()]).mesh));
    let ids = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
        .map(|i| send_holding(&mut crowd, ["red"], [24.0 - i, 4.0 + 3.0 * i]));
    let (mut copy, mut visits) = (crowd.clone(), 0);
    for step in 0..600 {
        let mesh = NavMesh::from_bytes(&crowd.nav_mesh().to_postcard_bytes().unwrap()).unwrap();
        copy = Crowd::from_bytes(&copy.to_bytes().unwrap(), [&mesh]).unwrap();
        let (id, key) = (ids[random.below(8)], ["red", "blue"][random.below(2)]);
        let (action, x) = (random.below(40), [20.0, 40.0][random.below(2)]);
        for crowd in [&mut crowd, &mut copy] {
            match action {
                0 | 1 => set_gate(crowd, key, action == 0),
                2..6 => crowd.set_keys(id, [key]).unwrap(),
                6..9 => crowd.move_to(id, at(x, 4.0 + 3.0 * id.index() as f32)).unwrap(),
                _ => {}
            }
            crowd.update(0.05).unwrap();
        }
        assert_eq!(copy.state_hash(), crowd.state_hash(), "step {step}");
        let gate = crowd.nav_mesh().gate(GATE).unwrap();
        for agent in crowd.agents().filter(|agent| (agent.get_pos().x - 30.0).abs() < 1.999) {
            assert!(!gate.is_locked() || agent.keys().contains(gate.key()), "step {step}");
            visits += 1;
        }
    }
    assert!(visits > 100);
}
