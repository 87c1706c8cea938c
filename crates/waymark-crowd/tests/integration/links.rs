use waymark::{NavMesh, OffMeshConnection};
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, LeftLink, Unreachable};
use waymark_crowd::{AgentParams, AgentState, MoveState};

use crate::support::*;

fn islands(cost: f32) -> NavMesh {
    let mut mesh = bake(floor(15.0, 15.0).floor([30.0, 0.0], [45.0, 15.0], 0.0), 32);
    let link = OffMeshConnection::new(at(13.0, 7.0), at(32.0, 7.0)).with_id(9).with_cost(cost);
    mesh.add_off_mesh_connection(link).unwrap();
    mesh
}

#[test]
fn a_link_is_crossed_at_walking_speed_and_reported() {
    let mut crowd = empty_crowd(&islands(1.0));
    let (id, mut last) = (send(&mut crowd, at(3.0, 3.0), at(42.0, 3.0)), at(3.0, 3.0));
    let events = watch(&mut crowd, 13.5, |crowd| {
        let agent = crowd.get_agent(id).unwrap();
        assert!(gap(agent.get_pos(), last) < 3.51 * DT);
        last = agent.get_pos();
        assert!(!(15.0..30.0).contains(&last.x) || agent.link().is_some());
    });
    let [EnteredLink(entered), LeftLink(left), Arrived] = events[..] else { panic!("{events:?}") };
    assert!(entered == left && left.id == 9 && gap(left.end, at(32.0, 7.0)) < 1e-3);
}

#[test]
fn a_teleporter_takes_no_time() {
    let mut crowd = crowd_on(&islands(0.0), &[[at(10.0, 7.0), at(35.0, 7.0)]]);
    assert_eq!(run(&mut crowd, 2.5).last(), Some(&Arrived));
}

#[test]
fn the_game_can_take_a_link_over() {
    let mut crowd = empty_crowd(&islands(1.0));
    let id = send_with(
        &mut crowd,
        at(3.0, 7.0),
        at(42.0, 7.0),
        AgentParams::default().with_manual_links(true),
    );
    assert!(crowd.finish_link(id).is_err());
    assert!(matches!(run(&mut crowd, 10.0)[..], [EnteredLink(_)]));
    assert_eq!(crowd.get_agent(id).unwrap().get_state(), AgentState::OffMesh);
    assert_at(&crowd, id, at(13.0, 7.0), 1.4);
    let in_the_air = at(22.0, 7.0).with_y(6.0);
    crowd.move_agent(id, in_the_air).unwrap();
    run(&mut crowd, 0.1);
    assert_eq!(position(&crowd, id), in_the_air);
    crowd.finish_link(id).unwrap();
    assert!(matches!(run(&mut crowd, 4.0)[..], [LeftLink(_), Arrived]));
}

#[test]
fn groups_share_a_link_in_both_directions() {
    let row = |x: f32| (0..6).map(move |i| at(x, 2.0 + 2.0 * i as f32));
    let both = row(2.0).zip(row(43.0)).chain(row(40.0).zip(row(5.0)));
    for mut crowd in
        with_each_method(crowd_on(&islands(1.0), &both.map(Into::into).collect::<Vec<_>>()))
    {
        run(&mut crowd, 25.0);
        assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
    }
}

#[test]
fn a_link_that_is_removed_is_finished_by_those_on_it_and_closed_to_the_rest() {
    let mut mesh = islands(1.0);
    let mut crowd =
        crowd_on(&mesh, &[[at(12.0, 7.0), at(42.0, 7.0)], [at(2.0, 2.0), at(42.0, 3.0)]]);
    run(&mut crowd, 1.0);
    let link = mesh.off_mesh_connections().next().unwrap().0;
    mesh.remove_off_mesh_connection(link).unwrap();
    let tiles: Vec<_> = mesh.tiles().map(|tile| tile.data().clone()).collect();
    mesh.replace_tiles([], tiles).unwrap();
    crowd.set_nav_mesh(&mesh);
    let events = run(&mut crowd, 10.0);
    assert!(matches!(events[..], [Unreachable, LeftLink(_), Arrived]), "{events:?}");
}
