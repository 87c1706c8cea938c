use recast_test_levels::{Random, Scene};
use waymark::{NavMesh, PolyFlags};
use waymark_crowd::{AgentState, CrowdEventKind, MoveState};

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
