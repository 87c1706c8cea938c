//! Platforms in a crowd of its own. The tests of `waymark-scene` play them in a world.

use waymark::{LinkKind, OffMeshConnection};
use waymark_crowd::*;

use crate::support::*;

/// A lift between two floors, with a floor 3 by 3.
fn tower() -> (Crowd, PlatformParams) {
    let mut mesh = bake(floor(20.0, 20.0).floor([0.0; 2], [20.0; 2], 6.0), 0);
    let dock = |y| Dock::new(Transform::at([21.0, y, 8.5]), at(0.0, 1.5), [19.3, y, 10.0]);
    let ride = OffMeshConnection::new(dock(0.0).on_ground, dock(6.0).on_ground);
    mesh.add_off_mesh_connection(ride.with_kind(LinkKind::Ride)).unwrap();
    let mut crowd = empty_crowd(&mesh);
    let deck = Deck { ground: MeshId::DEFAULT, mesh: crowd.add_nav_mesh(&rectangle(3.0, 3.0)) };
    let (decks, docks) = (vec![deck], vec![dock(0.0), dock(6.0)]);
    (crowd, PlatformParams { pose: dock(0.0).pose, decks, docks, ..Default::default() })
}

#[test]
fn a_ride_is_a_plain_link_without_its_platform_and_waits_for_it_with_one() {
    for has_platform in [false, true] {
        let (mut crowd, lift) = tower();
        if has_platform {
            crowd.set_platform(7, lift.clone()).unwrap();
        }
        let goal = Vec3::new(10.0, 6.0, 10.0);
        let id = send(&mut crowd, at(10.0, 10.0), goal);
        let events = run(&mut crowd, 12.0);
        if has_platform {
            assert_eq!(events, [CrowdEventKind::BoardedPlatform { platform: 7 }]);
            crowd.move_platform(7, lift.docks[1].pose).unwrap();
            assert_eq!(position(&crowd, id).y, 6.0);
            let events = run(&mut crowd, 8.0);
            assert_eq!(
                events,
                [CrowdEventKind::LeftPlatform { platform: 7 }, CrowdEventKind::Arrived]
            );
        }
        assert!(position(&crowd, id).distance(goal) < 0.3);
    }
}

#[test]
fn decks_that_are_shared_or_are_ground_are_refused() {
    let (mut crowd, lift) = tower();
    crowd.set_platform(1, lift.clone()).unwrap();
    let (taken, spare) = (lift.decks[0].mesh, crowd.add_nav_mesh(&rectangle(3.0, 3.0)));
    let deck = |ground, mesh| Deck { ground, mesh };
    let hash = crowd.state_hash();
    for decks in [
        vec![deck(MeshId::DEFAULT, taken)],
        vec![deck(spare, MeshId::DEFAULT)],
        vec![deck(spare, spare)],
        vec![deck(taken, spare)],
        vec![deck(MeshId::DEFAULT, spare); 2],
    ] {
        let error = crowd.set_platform(2, PlatformParams { decks, ..lift.clone() }).unwrap_err();
        assert!(error.to_string().contains("params.decks"), "{error}");
    }
    assert!(crowd.move_platform(1, Transform::at([f32::NAN; 3])).is_err());
    assert!(crowd.move_platform(2, lift.pose).is_err() && crowd.remove_platform(2).is_err());
    assert_eq!(crowd.state_hash(), hash);
}
