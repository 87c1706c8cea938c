//! Who is planned first, and which edits make anybody plan again.

use std::sync::LazyLock;

use waymark::{Cut, Effect, NavMesh, OffMeshConnection, PolyFlags};
use waymark_crowd::{AgentId, AgentParams, Crowd, CrowdConfig, CrowdEventKind, MoveState};

use crate::edits::{Level, block};
use crate::support::*;

fn large_town() -> &'static NavMesh {
    static TOWN: LazyLock<NavMesh> =
        LazyLock::new(|| bake_mesh(&recast_test_levels::town(640.0, 1), 64));
    &TOWN
}

fn is_waiting(crowd: &Crowd, id: AgentId) -> bool {
    state(crowd, id) == MoveState::WaitingForPath
}

fn with_smallest_budget(mut crowd: Crowd) -> Crowd {
    let config = CrowdConfig::default().with_plan_budget(1).with_plan_budget_per_agent(0.0);
    crowd.set_config(config).unwrap();
    crowd
}

#[test]
fn near_goals_and_high_priorities_start_at_once_behind_two_thousand_far_goals() {
    let (town, urgent) = (large_town(), AgentParams::default().with_priority(255));
    let (far, any) = (trips(town, 2_001, 300.0), trips(town, 5_000, 15.0));
    let near = *any.iter().find(|[from, to]| gap(*from, *to) < 25.0).unwrap();
    let mut crowd = crowd_on(town, &far[1..]);
    for ([from, to], params) in [(near, urgent), (near, AgentParams::default()), (far[0], urgent)] {
        run(&mut crowd, 0.3);
        let id = send_with(&mut crowd, from, to, params);
        crowd.update(DT).unwrap();
        assert!(!is_waiting(&crowd, id));
    }
    assert!(crowd.agents().filter(|agent| is_waiting(&crowd, agent.id())).count() > 500);
}

#[test]
fn a_far_goal_of_low_priority_is_served_while_urgent_ones_keep_coming() {
    let mut crowd = with_smallest_budget(empty_crowd(&bake(floor(200.0, 30.0), 32)));
    let urgent = AgentParams::default().with_priority(255);
    let nagging: Vec<_> =
        (0..20).map(|i| crowd.add_agent(at(5.0 + 2.0 * i as f32, 15.0), urgent).unwrap()).collect();
    let mut far = None;
    // A step serves four, one of them the oldest, and at most twenty are older than the far goal.
    for step in 0..10 + 21 {
        for &id in &nagging {
            let target = position(&crowd, id).with_z(if step % 2 == 0 { 10.0 } else { 20.0 });
            crowd.move_to(id, target).unwrap();
        }
        if step == 10 {
            far = Some(send(&mut crowd, at(5.0, 25.0), at(195.0, 25.0)));
        }
        crowd.update(DT).unwrap();
        assert!(nagging.iter().any(|&id| is_waiting(&crowd, id)));
    }
    assert!(!is_waiting(&crowd, far.unwrap()));
}

/// A street of 760 by 40.
fn street() -> NavMesh {
    bake(floor(760.0, 40.0), 64)
}

/// Walls round x 10..20, z 15..25. The last is the eastern one.
fn hut() -> Vec<Cut> {
    let walls = [[9, 14, 10, 26], [9, 14, 21, 15], [9, 25, 21, 26], [20, 14, 21, 26]];
    walls.map(|wall| wall.map(|at| at as f32)).map(|[a, b, c, d]| block([a, b], [c, d])).into()
}

#[test]
fn edits_far_from_a_sealed_hut_cost_no_planning_and_opening_it_does() {
    let mut level = Level::new(street(), &hut());
    let start = |i: usize| at(30.0 + 2.0 * (i / 15) as f32, 5.0 + 2.0 * (i % 15) as f32);
    let trips: Vec<_> = (0..500).map(|i| [start(i), at(18.0, 20.0)]).collect();
    let mut crowd = crowd_on(&level.mesh, &trips);
    run(&mut crowd, 0.5);
    assert!(crowd.agents().all(|agent| agent.is_partial()));
    let before = crowd.routes_planned();
    // Each moves a crate, so ground both goes and appears. Nobody is stuck this early.
    for edit in 0..40 {
        let x = 715.0 + edit as f32;
        level.show(&mut crowd, &[hut(), vec![block([x, 18.0], [x + 2.0, 20.0])]].concat());
        run(&mut crowd, 2.0 * DT);
    }
    run(&mut crowd, 0.5);
    assert_eq!(crowd.routes_planned(), before);
    level.show(&mut crowd, &hut()[..3]);
    run(&mut crowd, 0.5);
    assert!(crowd.agents().all(|agent| !agent.is_partial()));
}

#[test]
fn a_far_door_is_taken_if_it_leads_to_the_goal_or_nearer_to_it() {
    // The street is divided along its length, and the door is at its far end.
    let divider = |end: f32| vec![block([-1.0, 10.0], [end, 11.0])];
    for (walls, end) in [(vec![], at(18.0, 20.0)), (hut(), at(21.0, 20.0))] {
        let mut level = Level::new(street(), &[walls.clone(), divider(761.0)].concat());
        let mut crowd = empty_crowd(&level.mesh);
        let id = send(&mut crowd, at(18.0, 5.0), at(18.0, 20.0));
        run(&mut crowd, 4.0);
        assert_eq!(state(&crowd, id), MoveState::Unreachable);
        level.show(&mut crowd, &[walls, divider(750.0)].concat());
        run(&mut crowd, 0.5);
        assert_eq!(state(&crowd, id), MoveState::Moving);
        assert!(gap(crowd.get_agent(id).unwrap().corridor().target(), end) < 0.01);
    }
}

#[test]
fn an_agent_follows_ground_that_comes_nearer_to_its_goal() {
    let shore = |x: f32| [block([x, -1.0], [40.0, 31.0])];
    let mut level = Level::new(bake(floor(60.0, 30.0), 32), &shore(20.0));
    let mut crowd = empty_crowd(&level.mesh);
    let id = send(&mut crowd, at(15.0, 15.0), at(50.0, 15.0));
    for x in [20.0, 25.0, 25.5] {
        level.show(&mut crowd, &shore(x));
        run(&mut crowd, 4.0);
        assert_at(&crowd, id, at(x, 15.0), 0.1);
    }
}

/// A floor of 40 by 80. The way from (15, 10) to (27, 10) round the wall on x 20..22 is 104 long.
fn long_wall() -> [Cut; 2] {
    [block([20.0, -1.0], [22.0, 8.0]), block([20.0, 12.0], [22.0, 60.0])]
}

fn door() -> Cut {
    block([20.0, 8.0], [22.0, 12.0])
}

fn walled_level(door: Option<Cut>) -> Level {
    let cuts: Vec<_> = long_wall().into_iter().chain(door).collect();
    Level::new(bake(floor(40.0, 80.0), 32), &cuts)
}

/// One agent begins the detour, and another has a trip that the door cannot shorten.
#[track_caller]
fn assert_takes_the_door(before: &NavMesh, after: &NavMesh) {
    let mut crowd = empty_crowd(before);
    let id = send(&mut crowd, at(15.0, 10.0), at(27.0, 10.0));
    send(&mut crowd, at(3.0, 75.0), at(3.0, 30.0));
    run(&mut crowd, 2.5);
    let (here, planned) = (position(&crowd, id), crowd.routes_planned());
    assert!(here.z > 16.0, "{here}");
    crowd.set_nav_mesh(after);
    // It has two seconds to notice, turn round and brake.
    let way = gap(here, at(20.0, 10.0)) + 7.0;
    let events = run(&mut crowd, way / AgentParams::default().max_speed + 2.0);
    assert_eq!(events.last(), Some(&CrowdEventKind::Arrived));
    assert_at(&crowd, id, at(27.0, 10.0), 0.1);
    assert_eq!(crowd.routes_planned(), planned + 1);
}

#[test]
fn a_detour_is_given_up_when_an_obstacle_goes() {
    let mut level = walled_level(Some(door()));
    let closed = level.mesh.clone();
    level.cut(&long_wall());
    assert_takes_the_door(&closed, &level.mesh);
}

#[test]
fn a_detour_is_given_up_when_a_tile_arrives() {
    let open = Level::new(bake(floor(40.0, 80.0), 16), &long_wall()).mesh;
    let mut closed = open.clone();
    // These tiles cover x 19.2..24 and z 4.8..14.4.
    closed.replace_tiles([[4, 1], [4, 2]], []).unwrap();
    assert_takes_the_door(&closed, &open);
}

/// The door's polygons have area 5.
fn marked_door() -> NavMesh {
    let effect = Effect::Mark { area: Some(5), flags: None, priority: 0 };
    walled_level(Some(door().with_effect(effect))).mesh
}

#[test]
fn a_detour_is_given_up_when_a_door_is_unlocked() {
    let (open, mut locked) = (marked_door(), marked_door());
    for poly in open.polys().filter(|poly| poly.area() == 5) {
        locked.set_poly_flags(poly.reference(), PolyFlags::DISABLED).unwrap();
    }
    assert_takes_the_door(&locked, &open);
}

#[test]
fn a_detour_is_given_up_when_ground_gets_a_cheaper_area() {
    let mut dear = marked_door();
    dear.set_area_cost(5, 1_000.0).unwrap();
    let mut cheap = dear.clone();
    for poly in dear.polys().filter(|poly| poly.area() == 5) {
        cheap.set_poly_area(poly.reference(), 0).unwrap();
    }
    assert_takes_the_door(&dear, &cheap);
}

#[test]
fn a_detour_is_given_up_for_a_new_link() {
    let closed = walled_level(Some(door())).mesh;
    let mut linked = closed.clone();
    linked.add_off_mesh_connection(OffMeshConnection::new(at(19.0, 10.0), at(23.0, 10.0))).unwrap();
    assert_takes_the_door(&closed, &linked);
}

#[test]
fn ground_that_goes_and_tiles_that_are_rebuilt_cost_no_planning() {
    let mut level = walled_level(Some(door()));
    let mut crowd = empty_crowd(&level.mesh);
    send(&mut crowd, at(15.0, 10.0), at(27.0, 10.0));
    send(&mut crowd, at(5.0, 30.0), at(5.0, 3.0));
    let mut cuts = [long_wall().to_vec(), vec![door()]].concat();
    // The second agent's goal is fenced in from the start.
    cuts.push(block([-1.0, 5.0], [21.0, 6.0]));
    level.show(&mut crowd, &cuts);
    run(&mut crowd, 0.5);
    let planned = crowd.routes_planned();
    for z in [20.0, 30.0, 40.0, 50.0] {
        cuts.push(Cut::around([at(24.5, z)], 1.0, 0.05).unwrap());
        level.show(&mut crowd, &cuts);
        run(&mut crowd, 0.5);
        let tiles: Vec<_> = level.mesh.tiles().map(|tile| tile.data().clone()).collect();
        level.mesh.replace_tiles([], tiles).unwrap();
        crowd.set_nav_mesh(&level.mesh);
        run(&mut crowd, 0.5);
    }
    assert_eq!(crowd.routes_planned(), planned);
}

#[test]
fn a_crate_that_leaves_an_open_square_does_not_reroute_a_long_detour() {
    let walls = [long_wall().to_vec(), vec![door()]].concat();
    let crates = vec![block([11.0, 12.0], [12.0, 13.0]), block([30.0, 30.0], [31.0, 31.0])];
    let mut level = walled_level(None);
    level.cut(&[walls.clone(), crates].concat());
    let mut crowd = crowd_on(&level.mesh, &[[at(15.0, 10.0), at(27.0, 10.0)]]);
    run(&mut crowd, 0.5);
    // Going round either adds at most 2 to any route, and this one has 100 left.
    level.show(&mut crowd, &walls);
    run(&mut crowd, 0.5);
    assert_eq!(crowd.routes_planned(), 1);
}
