use waymark::{NavMesh, OffMeshConnection};
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, LeftLink, LostLink, Unreachable};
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

/// A deck 4 above the ground, and a link from it.
fn deck(is_ladder: bool) -> NavMesh {
    let level = floor(41.0, 20.0).cuboid([0.0, 0.0, 0.0], [20.0, 4.0, 20.0]);
    let (mut mesh, link) =
        (bake(level, 32), OffMeshConnection::new([19.0, 4.0, 10.0], at(22.5, 10.0)));
    mesh.add_off_mesh_connection(link.with_bidirectional(is_ladder)).unwrap();
    mesh
}

#[test]
fn an_agent_can_be_called_back_until_it_is_at_the_start_of_a_link() {
    for turning_point in [17.7, 18.5] {
        let (mut crowd, home) = (empty_crowd(&deck(false)), at(5.0, 10.0).with_y(4.0));
        let id =
            send_with(&mut crowd, home, at(35.0, 10.0), AgentParams::default().with_max_speed(1.4));
        while position(&crowd, id).x < turning_point {
            assert_eq!(run(&mut crowd, DT), []);
        }
        crowd.move_to(id, home).unwrap();
        assert_eq!(run(&mut crowd, 12.0), [Arrived]);
        assert_at(&crowd, id, home, 0.2);
    }
}

#[test]
fn an_agent_whose_ladder_is_removed_ends_on_the_ground() {
    let (up, down) = (at(15.0, 10.0).with_y(4.0), at(27.0, 10.0));
    for (trip, outcome) in [([down, up], Unreachable), ([up, down], Arrived)] {
        let mut mesh = deck(true);
        let mut crowd = empty_crowd(&mesh);
        let id = send(&mut crowd, trip[0], trip[1]);
        while !(1.0..3.0).contains(&position(&crowd, id).y) {
            run(&mut crowd, DT);
        }
        let link = mesh.off_mesh_connections().next().unwrap().0;
        mesh.remove_off_mesh_connection(link).unwrap();
        crowd.set_nav_mesh(&mesh);
        assert!(matches!(run(&mut crowd, DT)[..], [LostLink(_), LeftLink(_)]));
        assert_at(&crowd, id, at(22.5, 10.0), 0.01);
        assert_eq!(run(&mut crowd, 5.0), [outcome]);
    }
}

#[test]
fn a_crossing_goes_on_while_the_tiles_at_both_ends_are_rebuilt() {
    let mut mesh = islands(1.0);
    let mut crowd = crowd_on(&mesh, &[[at(12.0, 7.0), at(42.0, 7.0)]]);
    run(&mut crowd, 1.0);
    let tiles: Vec<_> = mesh.tiles().map(|tile| tile.data().clone()).collect();
    mesh.replace_tiles([], tiles).unwrap();
    crowd.set_nav_mesh(&mesh);
    let events = run(&mut crowd, 10.0);
    assert!(matches!(events[..], [LeftLink(_), Arrived]), "{events:?}");
}

#[test]
fn a_pinned_agent_on_either_end_of_a_link_does_not_close_it() {
    for (x, pinned, walker) in
        [(13.0, 0.6, 0.6), (13.0, 0.6, 0.3), (13.0, 1.5, 0.6), (32.0, 0.6, 0.6)]
    {
        let mut crowd = empty_crowd(&islands(1.0));
        pin(&mut crowd, at(x, 7.0), pinned);
        let id = send_with(&mut crowd, at(3.0, 7.0), at(42.0, 7.0), sized(walker));
        run(&mut crowd, 20.0);
        assert_at(&crowd, id, at(42.0, 7.0), 0.2);
    }
}

#[test]
fn two_who_meet_on_a_short_link_do_not_wait_for_each_other() {
    for half in [1.0, 1.3, 1.7, 2.5] {
        let mut mesh = bake(floor(15.0, 15.0).floor([15.4, 0.0], [30.0, 15.0], 0.0), 32);
        mesh.add_off_mesh_connection(OffMeshConnection::new(
            at(15.2 - half, 7.0),
            at(15.2 + half, 7.0),
        ))
        .unwrap();
        let mut crowd =
            crowd_on(&mesh, &[[at(5.2, 7.0), at(27.0, 7.0)], [at(25.2, 7.0), at(3.0, 7.0)]]);
        run_until_at_rest(&mut crowd, 10.0);
    }
}

#[test]
fn one_who_stops_on_a_link_does_not_close_it() {
    let mut crowd = empty_crowd(&islands(1.0));
    let [first, second] = [10.0, 3.0].map(|x| send(&mut crowd, at(x, 7.0), at(42.0, x)));
    while position(&crowd, first).x < 31.0 {
        run(&mut crowd, DT);
    }
    crowd.set_agent_params(first, AgentParams::default().with_max_speed(0.0)).unwrap();
    run(&mut crowd, 15.0);
    assert_at(&crowd, second, at(42.0, 3.0), 0.2);
}
