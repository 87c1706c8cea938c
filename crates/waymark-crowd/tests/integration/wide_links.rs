//! Crowds on links from an edge to an edge, and on the arcs of links.

use waymark::{ArcShape, Cut, LinkKind, NavMesh, OffMeshConnection};
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, LeftLink};
use waymark_crowd::{AgentParams, Crowd, MoveState, Vec3};

use crate::support::*;

/// Two banks, 30 long and in several tiles, whose ledges are at x = 20 and x = 23.
fn banks(link: OffMeshConnection) -> NavMesh {
    let mut mesh = bake(floor(20.0, 30.0).floor([23.0, 0.0], [63.0, 30.0], 0.0), 32);
    mesh.add_off_mesh_connection(link).unwrap();
    mesh
}

fn wide() -> OffMeshConnection {
    OffMeshConnection::between_edges(
        [at(20.0, 5.0), at(20.0, 25.0)],
        [at(23.0, 5.0), at(23.0, 25.0)],
    )
}

/// Five ranks of twelve, who each go 45 straight ahead.
fn ranks() -> Vec<[Vec3; 2]> {
    let place =
        |agent: u8| at(4.0 + 1.8 * f32::from(agent / 12), 5.1 + 1.8 * f32::from(agent % 12));
    (0..60).map(|agent| [place(agent), place(agent) + at(45.0, 0.0)]).collect()
}

fn on_link(crowd: &Crowd) -> usize {
    crowd.agents().filter(|agent| agent.link().is_some()).count()
}

/// The seconds from when the first agent enters the link to when the last has left it.
fn time_to_cross(crowd: &mut Crowd) -> f32 {
    let mut steps = 0;
    let events = watch(crowd, 60.0, |crowd| steps += u16::from(on_link(crowd) > 0));
    assert_eq!(
        events.iter().filter(|event| matches!(event, LeftLink(_))).count(),
        crowd.agents().count()
    );
    f32::from(steps) * DT
}

#[test]
fn ranks_cross_side_by_side_without_leaving_their_files() {
    for mut crowd in with_each_method(crowd_on(&banks(wide()), &ranks())) {
        let mut most = 0;
        let events = watch(&mut crowd, 16.0, |crowd| {
            most = most.max(on_link(crowd));
            for (agent, [from, _]) in crowd.agents().zip(ranks()) {
                assert!(agent.link().is_none_or(|link| (link.start.z - from.z).abs() < 0.9));
            }
        });
        assert!(most >= 24 && events.iter().filter(|&event| *event == Arrived).count() == 60);
    }
}

#[test]
fn a_wide_link_carries_several_times_as_many_as_one_between_points() {
    let to_one_place = Vec::from_iter(ranks().into_iter().map(|[from, _]| [from, at(55.0, 15.0)]));
    for trips in [ranks(), to_one_place] {
        let links = [wide(), OffMeshConnection::new(at(20.0, 15.0), at(23.0, 15.0))];
        let [wide, narrow] = links.map(|link| time_to_cross(&mut crowd_on(&banks(link), &trips)));
        println!("60 agents cross in {wide} s, and in {narrow} s between points");
        assert!(2.5 * wide < narrow, "{wide} and {narrow}");
    }
}

#[test]
fn those_who_round_the_end_of_a_link_spread_along_it() {
    let trips =
        ranks().into_iter().map(|[from, to]| [from.with_z(0.3 * from.z), to.with_z(0.3 * from.z)]);
    let spread = |[from, to]: [Vec3; 2]| [from, to].map(|end| end.with_z(end.z + 0.01 * end.x));
    let link = OffMeshConnection::between_edges(
        [at(20.0, 9.0), at(20.0, 25.0)],
        [at(23.0, 9.0), at(23.0, 25.0)],
    );
    let mut crowd = crowd_on(&banks(link), &Vec::from_iter(trips.step_by(2).map(spread)));
    let entries = run(&mut crowd, 40.0).into_iter().filter_map(|event| match event {
        EnteredLink(link) => Some(link),
        _ => None,
    });
    let entries = Vec::from_iter(entries);
    assert!(
        entries.len() == 30 && entries.iter().all(|link| (link.start.z - link.end.z).abs() < 1e-3)
    );
    // The tiles meet at z = 9.6, so these have left the piece that their routes took.
    assert!(entries.iter().filter(|link| link.start.z > 9.7).count() >= 5, "{entries:?}");
}

#[test]
fn capacity_counts_for_all_lanes_together() {
    for far in [false, true] {
        let (mut crowd, mut most) = (empty_crowd(&banks(wide().with_capacity(3))), 0);
        for [from, to] in ranks().into_iter().take(24) {
            send_with(&mut crowd, from, to, AgentParams { far, ..Default::default() });
        }
        watch(&mut crowd, 45.0, |crowd| most = most.max(on_link(crowd)));
        assert_eq!(most, 3);
        assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
    }
}

#[test]
fn an_agent_follows_the_arc_that_its_event_reports() {
    let shape = ArcShape { height: 2.0, lead: 0.0 };
    let mesh = banks(wide().with_kind(LinkKind::Custom(4)).with_arc(shape));
    let (mut crowd, mut top) = (crowd_on(&mesh, &[[at(15.0, 8.0), at(30.0, 8.0)]]), 0.0_f32);
    let events = watch(&mut crowd, 8.0, |crowd| {
        let agent = crowd.agents().next().unwrap();
        let (Some(link), here) = (agent.link(), agent.get_pos()) else { return };
        let share = ((here.x - link.start.x) / (link.end.x - link.start.x)).max(0.0);
        assert!((here.y - link.start.y - 8.0 * share * (1.0 - share)).abs() < 0.01, "{here}");
        top = top.max(here.y - link.start.y);
    });
    let [EnteredLink(link), LeftLink(_), Arrived] = events[..] else { panic!("{events:?}") };
    assert_eq!((link.kind, link.arc().shape), (LinkKind::Custom(4), Some(shape)));
    assert!(top > 1.99);
}

#[test]
fn a_drop_clears_its_ledge_before_it_falls() {
    let mut mesh = bake(floor(41.0, 20.0).cuboid([0.0; 3], [20.0, 4.0, 20.0]), 32);
    let edges = [(20.0, 4.0), (21.0, 0.0)].map(|(x, y)| [4.0, 16.0].map(|z| Vec3::new(x, y, z)));
    let drop = OffMeshConnection::between_edges(edges[0], edges[1]).with_bidirectional(false);
    mesh.add_off_mesh_connection(drop.with_kind(LinkKind::Drop)).unwrap();
    let trip = |agent: u8| {
        [
            at(3.0 + 1.5 * f32::from(agent), 10.0).with_y(4.0),
            at(26.0 + 1.5 * f32::from(agent), 10.0),
        ]
    };
    let mut crowd = crowd_on(&mesh, &Vec::from_iter((0..8).map(trip)));
    watch(&mut crowd, 15.0, |crowd| {
        assert!(crowd.agents().all(|agent| agent.get_pos().y > 3.9 || agent.get_pos().x > 20.6));
    });
    assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
}

#[test]
fn an_obstacle_on_the_edge_turns_agents_to_the_lanes_beside_it() {
    let mut mesh = banks(wide());
    let mut crowd = crowd_on(&mesh, &ranks()[..12]);
    run(&mut crowd, 1.0);
    let cut = [Cut::new([at(18.0, 11.0), at(18.0, 19.0), at(21.0, 19.0), at(21.0, 11.0)]).unwrap()];
    let tiles = Vec::from_iter(mesh.tiles().filter_map(|tile| tile.data().cut(&cut).unwrap()));
    mesh.exchange_ground(Vec::from_iter(mesh.tiles().map(|tile| tile.reference())), tiles).unwrap();
    crowd.set_nav_mesh(&mesh);
    for event in run(&mut crowd, 22.0) {
        assert!(!matches!(event, EnteredLink(link) if (11.0..19.0).contains(&link.start.z)));
    }
    assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
}

#[test]
fn a_crowd_that_is_saved_in_mid_air_goes_on_exactly() {
    let mesh = banks(wide().with_kind(LinkKind::Jump).with_capacity(15));
    let mut crowd = crowd_on(&mesh, &ranks());
    run(&mut crowd, 3.2);
    assert!(crowd.agents().any(|agent| agent.get_pos().y > 0.5));
    let loaded = NavMesh::from_bytes(&mesh.to_postcard_bytes().unwrap()).unwrap();
    let mut copy = Crowd::from_bytes(&crowd.to_bytes().unwrap(), [&loaded]).unwrap();
    assert_eq!(run(&mut copy, 6.0), run(&mut crowd, 6.0));
    assert_eq!(copy.state_hash(), crowd.state_hash());
    assert_ne!(
        empty_crowd(&mesh).state_hash(),
        empty_crowd(&banks(wide().with_capacity(15))).state_hash()
    );
}
