use recast_test_levels::{Random, Scene};
use waymark::{Cut, Islands, NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter};
use waymark_crowd::{AgentId, AgentState, Crowd, CrowdEventKind, MoveState, Vec3};

use crate::edits::{Level, block};
use crate::support::*;

/// Gives `mesh` the tiles of another bake of the same ground, wherever `wanted` says.
fn copy_tiles(mesh: &mut NavMesh, other: &NavMesh, mut wanted: impl FnMut() -> bool) {
    let tiles = other.tiles().filter(|_| wanted()).map(|tile| tile.data().clone());
    mesh.replace_tiles([], tiles).unwrap();
}

/// The post makes every bake of this floor as high as the others.
fn yard() -> Scene {
    floor(60.0, 30.0).cuboid([0.0, 0.0, 0.0], [0.5, 3.0, 0.5])
}

#[test]
fn an_agent_whose_tile_is_removed_and_restored_recovers() {
    for tile_size in [0, 32] {
        let mut mesh = bake(floor(30.0, 30.0), tile_size);
        let mut crowd = empty_crowd(&mesh);
        let id = stand(&mut crowd, at(7.0, 7.0));
        let tile = mesh.remove_tile(mesh.tile_at(0, 0, 0).unwrap().reference()).unwrap();
        crowd.set_nav_mesh(&mesh);
        run(&mut crowd, 0.1);
        assert_eq!(crowd.get_agent(id).unwrap().get_state(), AgentState::Invalid);
        mesh.add_tile(tile).unwrap();
        crowd.set_nav_mesh(&mesh);
        assert!(crowd.get_agent(id).unwrap().is_active());
        crowd.move_to(id, at(25.0, 25.0)).unwrap();
        run_until_all_arrive(&mut crowd, 9.0);
    }
}

#[test]
fn an_agent_steps_out_from_under_a_crate_and_not_onto_it() {
    let mut mesh = bake(yard(), 32);
    let mut crowd = empty_crowd(&mesh);
    let id = send(&mut crowd, at(19.0, 15.0), at(50.0, 15.0));
    copy_tiles(&mut mesh, &bake(yard().cuboid([15.0, 0.0, 10.0], [25.0, 1.5, 20.0]), 32), || true);
    crowd.set_nav_mesh(&mesh);
    assert_at(&crowd, id, at(14.2, 15.0), 0.5);
    run_until_all_arrive(&mut crowd, 15.0);
}

#[test]
fn tiles_that_are_rebuilt_every_frame_cost_no_time() {
    let (original, trips) = (small_town(), trips(small_town(), 30, 40.0));
    let mut times = Vec::new();
    for share in [0.0, 0.05] {
        let (mut mesh, mut crowd, mut random) =
            (original.clone(), crowd_on(original, &trips), Random::new(1));
        let (mut walking, mut events) = (0, Vec::new());
        while events.len() < trips.len() {
            events.extend(watch(&mut crowd, 0.25, |crowd| {
                copy_tiles(&mut mesh, original, || random.chance(share));
                crowd.set_nav_mesh(&mesh);
                walking +=
                    crowd.agents().filter(|agent| agent.move_state() != MoveState::Arrived).count();
            }));
            assert_on_mesh(&crowd);
            assert!(walking < 30 * 60 * 60);
        }
        assert_eq!(events, [CrowdEventKind::Arrived; 30]);
        times.push(walking as f32);
    }
    assert!(times[1] < 1.05 * times[0], "{times:?}");
}

#[test]
fn a_closed_door_is_reported_and_tried_again_when_it_opens() {
    let open = bake(two_rooms(4.0), 16);
    let mut closed = open.clone();
    for poly in open.polys().filter(|poly| (poly.center().x - 30.0).abs() < 2.5) {
        closed.set_poly_flags(poly.reference(), PolyFlags::DISABLED).unwrap();
    }
    let mut crowd = crowd_on(&open, &[[at(5.0, 5.0), at(55.0, 5.0)]]);
    run(&mut crowd, 0.5);
    crowd.set_nav_mesh(&closed);
    assert_eq!(run(&mut crowd, 0.5), [CrowdEventKind::Unreachable]);
    assert_eq!(run(&mut crowd, 15.0), []);
    crowd.set_nav_mesh(&open);
    assert_eq!(run(&mut crowd, 13.0), [CrowdEventKind::Arrived]);
}

#[test]
fn a_goal_under_a_crate_is_reached_once_the_crate_is_gone() {
    let (bare, mut mesh) = (bake(yard(), 32), bake(yard(), 32));
    let mut crowd = empty_crowd(&mesh);
    let id = send(&mut crowd, at(5.0, 15.0), at(20.0, 15.0));
    run(&mut crowd, 0.1);
    copy_tiles(&mut mesh, &bake(yard().cuboid([18.5, 0.0, 13.5], [21.5, 1.5, 16.5]), 32), || true);
    crowd.set_nav_mesh(&mesh);
    assert_eq!(run(&mut crowd, 8.0), [CrowdEventKind::Unreachable]);
    assert_at(&crowd, id, at(20.0, 15.0), 2.8);
    copy_tiles(&mut mesh, &bare, || true);
    crowd.set_nav_mesh(&mesh);
    assert_eq!(run(&mut crowd, 3.0), [CrowdEventKind::Arrived]);
    assert_at(&crowd, id, at(20.0, 15.0), 0.1);
}

#[test]
fn another_mesh_with_the_same_handles_is_not_mistaken_for_the_last() {
    let mut crowd = crowd_on(&bake(floor(60.0, 30.0), 32), &[[at(5.0, 5.0), at(55.0, 5.0)]]);
    run(&mut crowd, 3.0);
    crowd.set_nav_mesh(&bake(two_rooms(4.0), 32));
    assert_on_mesh(&crowd);
    run_until_all_arrive(&mut crowd, 16.0);
    assert!(crowd.agents().all(|agent| gap(agent.get_pos(), at(55.0, 5.0)) < 0.15));
}

/// An agent that stands at `start` on one bake of a level when the crowd is given another.
fn stand_through(before: Scene, after: Scene, start: Vec3) -> (Crowd, AgentId) {
    let mut mesh = bake(before, 0);
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, start);
    run(&mut crowd, 0.1);
    copy_tiles(&mut mesh, &bake(after, 0), || true);
    crowd.set_nav_mesh(&mesh);
    (crowd, id)
}

#[test]
fn a_box_in_a_sealed_corridor_moves_an_agent_along_it_and_not_through_the_wall() {
    let corridor = || {
        floor(30.0, 20.0)
            .cuboid([11.9, 0.0, 0.0], [12.1, 1.5, 20.0])
            .cuboid([14.9, 0.0, 0.0], [15.1, 1.5, 20.0])
    };
    let with_box = corridor().cuboid([12.5, 0.0, 8.5], [14.5, 1.5, 11.5]);
    let (mut crowd, id) = stand_through(corridor(), with_box, at(14.0, 10.0));
    // Half of the box and the radius make 2.1, and the bake rounds by up to two cells.
    let here = position(&crowd, id);
    assert!((12.1..14.9).contains(&here.x) && gap(here, at(14.0, 10.0)) < 2.7, "{here}");
    assert_eq!(run(&mut crowd, 0.5), [CrowdEventKind::Displaced { from: at(14.0, 10.0) }]);
}

#[test]
fn a_crate_that_is_pushed_against_an_agent_never_puts_it_behind_the_wall() {
    let wall = block([20.0, -1.0], [20.5, 31.0]);
    let mut level = Level::new(bake(floor(40.0, 30.0), 32), std::slice::from_ref(&wall));
    let mut crowd = empty_crowd(&level.mesh);
    let id = stand(&mut crowd, at(18.0, 15.5));
    for x in (0..=30).map(|push| 17.05 + 0.1 * push as f32) {
        let before = position(&crowd, id);
        level.show(&mut crowd, &[wall.clone(), block([x - 3.0, 13.0], [x, 17.0])]);
        let (events, here) = (run(&mut crowd, DT), position(&crowd, id));
        let expected = if x > 20.0 { at(before.x, 17.0) } else { at(x.max(18.0), 15.5) };
        assert!(gap(here, expected) < 0.01, "{here}, not {expected}");
        assert_eq!(events.is_empty(), x < 18.0);
    }
}

#[test]
fn an_agent_whose_floor_goes_neither_leaps_nor_falls_and_keeps_its_orders() {
    let bridge = |scene: Scene| scene.floor([10.0, 0.0], [16.0, 6.0], 3.0);
    let platform =
        || Scene::new().floor([17.0, 0.0], [27.0, 6.0], 3.0).floor([0.0; 2], [6.0; 2], 0.0);
    let cellar = || floor(27.0, 6.0).floor([21.0, 0.0], [27.0, 6.0], 3.0);
    for rest in [platform(), cellar()] {
        let (whole, broken) = (bake(bridge(rest.clone()), 0), bake(rest, 0));
        let (start, goal) = (Vec3::new(14.0, 3.0, 3.0), Vec3::new(11.5, 3.0, 3.0));
        let mut crowd = empty_crowd(&whole);
        let id = send(&mut crowd, start, goal);
        crowd.set_nav_mesh(&broken);
        assert_eq!(run(&mut crowd, 1.0), [CrowdEventKind::LostGround]);
        assert_eq!(crowd.get_agent(id).unwrap().get_state(), AgentState::Invalid);
        assert_at(&crowd, id, start, 0.0);
        crowd.set_nav_mesh(&whole);
        assert_eq!(run(&mut crowd, 3.0), [CrowdEventKind::RegainedGround, CrowdEventKind::Arrived]);
        assert_at(&crowd, id, goal, 0.1);
    }
}

#[test]
fn a_lock_under_an_agent_does_not_put_it_behind_a_wall() {
    // The room west of the wall is locked as a whole.
    let mut mesh =
        Level::new(bake(floor(40.0, 30.0), 32), &[block([20.0, -1.0], [20.5, 31.0])]).mesh;
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, at(19.9, 15.0));
    for poly in mesh.clone().polys().filter(|poly| poly.center().x < 20.0) {
        mesh.set_poly_flags(poly.reference(), PolyFlags::DISABLED).unwrap();
    }
    crowd.set_nav_mesh(&mesh);
    assert_eq!(run(&mut crowd, 1.0), [CrowdEventKind::LostGround]);
    assert_at(&crowd, id, at(19.9, 15.0), 0.0);
}

#[test]
fn a_tile_that_is_rebuilt_under_an_agent_gives_no_event() {
    let with_post = yard().cuboid([20.0, 0.0, 20.0], [21.0, 1.5, 21.0]);
    for after in [yard(), with_post] {
        let (mut crowd, id) = stand_through(yard(), after, at(14.0, 10.0));
        assert_eq!(run(&mut crowd, 0.5), []);
        assert_at(&crowd, id, at(14.0, 10.0), 0.0);
    }
}

#[test]
fn a_filter_that_refuses_an_agents_ground_moves_it_as_a_lock_does() {
    let mut mesh = bake(floor(40.0, 30.0), 32);
    // The first column of tiles ends at x = 9.6.
    for poly in mesh.clone().polys().filter(|poly| poly.center().x < 9.6) {
        mesh.set_poly_flags(poly.reference(), PolyFlags::SWIM).unwrap();
    }
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, at(8.0, 15.0));
    let dry = QueryFilter::default().with_include_flags(PolyFlags::WALK);
    crowd.set_filter(waymark_crowd::FilterId::DEFAULT, dry).unwrap();
    assert_eq!(run(&mut crowd, 0.1), [CrowdEventKind::Displaced { from: at(8.0, 15.0) }]);
    assert_at(&crowd, id, at(9.6, 15.0), 0.01);
}

/// One seeded edit of any kind: an obstacle, a missing tile, a lock, a link, or an older snapshot.
fn edit_at_random(mesh: &mut NavMesh, older: &mut NavMesh, random: &mut Random) {
    let base = small_town().tiles().nth(random.below(small_town().tile_count())).unwrap();
    let place = base.polys().nth(random.below(base.poly_count())).unwrap().center();
    let poly = mesh.polys().nth(random.below(mesh.poly_count())).unwrap().reference();
    let link = mesh.off_mesh_connections().map(|(poly, _)| poly).nth(random.below(20));
    match (random.below(20), link) {
        (0, _) => std::mem::swap(mesh, older),
        (1, _) => drop(mesh.remove_tile(poly.tile()).unwrap()),
        (2 | 3, _) => mesh.set_poly_flags(poly, PolyFlags::DISABLED).unwrap(),
        (4, Some(link)) => drop(mesh.remove_off_mesh_connection(link).unwrap()),
        (5 | 6, _) => {
            let link = OffMeshConnection::new(place, mesh.poly(poly).unwrap().center());
            mesh.add_off_mesh_connection(link.with_bidirectional(random.chance(0.5))).unwrap();
        }
        (7..13, _) => {
            let cut = Cut::around([place], random.range(0.5, 3.0), 0.1).unwrap();
            mesh.replace_ground([], base.data().cut(&[cut]).unwrap()).unwrap();
        }
        _ => drop(mesh.replace_ground([], [base.data().clone()]).unwrap()),
    }
}

#[test]
fn after_any_edits_every_route_is_valid_and_is_partial_only_if_it_must_be() {
    let (mut random, filter) = (Random::new(5), QueryFilter::default());
    let (mut mesh, mut older) = (small_town().clone(), small_town().clone());
    let mut crowd = crowd_on(&mesh, &trips(&mesh, 100, 50.0));
    let mut partial = 0;
    for round in 0..40 {
        // Once there are more edits between two updates than the crowd remembers.
        let edits = if round == 20 { 300 } else { 20 };
        for _ in 0..edits {
            edit_at_random(&mut mesh, &mut older, &mut random);
            crowd.set_nav_mesh(&mesh);
            assert_on_mesh(&crowd);
            run(&mut crowd, if round == 20 { 0.0 } else { DT });
        }
        run(&mut crowd, 0.5);
        let (query, islands) = (NavMeshQuery::new(&mesh), Islands::new(&mesh, &filter).unwrap());
        for agent in crowd.agents().filter(|agent| agent.get_state() == AgentState::Walking) {
            assert!(agent.corridor().is_valid(&query, usize::MAX, &filter), "round {round}");
            let goal = query.find_nearest_poly(agent.target().unwrap(), [0.01, 0.1, 0.01], &filter);
            if let Ok((goal, point)) = goal
                && gap(point, agent.target().unwrap()) < 0.01
            {
                let has_way = islands.can_reach(agent.corridor().first_poly(), goal).unwrap();
                assert_eq!(agent.is_partial(), !has_way, "round {round}");
                partial += usize::from(!has_way);
            }
        }
    }
    assert!(partial > 20, "{partial}");
}
