//! What stands in for an item while it waits for its bake.

use super::*;

/// They rise by 3 from x = 10 to 16, and are 4 wide around z = 10.
fn ramps() -> [Geometry; 2] {
    let corners = [[10.0, 0.0], [16.0, 0.0], [16.0, 3.0]];
    let vertices = corners.into_iter().flat_map(|[x, y]| [x, y, 8.0, x, y, 12.0]).collect();
    let indices = vec![0, 1, 5, 0, 5, 4, 0, 4, 2, 1, 3, 5, 2, 4, 5, 2, 5, 3, 0, 2, 3, 0, 3, 1];
    let (sin, cos) = (0.5_f32.atan() / 2.0).sin_cos();
    let plank = colliders::BoxCollider::new([13.0, 1.4, 10.0], [3.5, 0.1, 2.0], 63, 0.0);
    [
        Geometry::new(TriMesh::new(vertices, indices).unwrap()).with_solid(true),
        Geometry::from_collider(&plank.with_rotation([0.0, 0.0, sin, cos])).unwrap(),
    ]
}

#[test]
fn an_agent_keeps_its_place_on_a_ramp_that_is_replaced() {
    for ramp in ramps() {
        let mut world = with_budget(yard(40.0, 20.0), 2);
        let old = world.add(ramp.clone()).unwrap();
        world.update().unwrap();
        let agent = world.add_agent("human", [13.0, 1.5, 10.0]).unwrap();
        let before = position(&world, agent);
        world.remove(old).unwrap();
        world.add(ramp.with_transform(Transform::at([0.0, 0.0, 0.3]))).unwrap();
        let frames = settle(&mut world, |world| {
            assert!(position(world, agent).distance(before) < 0.1);
            assert!(connects(world, "human", at(3.0, 10.0), Vec3::new(15.0, 2.5, 10.0)));
        });
        assert!(frames > 4);
    }
}

#[test]
fn a_ramp_that_waits_blocks_only_where_it_is_in_the_way() {
    for (ramp, has_room_below) in ramps().into_iter().zip([false, true]) {
        let mut world = with_budget(yard(40.0, 20.0), 1);
        world.add(ramp).and_then(|_| world.step(FRAME)).unwrap();
        assert!(!world.navigator().is_up_to_date());
        let open = [10.5, 13.0, 15.5].map(|x| has_ground(&world, "human", at(x, 10.0)));
        assert_eq!(open, [true, false, has_room_below]);
    }
}

#[test]
fn a_gate_that_waits_admits_its_key_and_can_be_unlocked() {
    let mut world = with_budget(yard(40.0, 20.0), 1);
    let gate = Area::new("gate", [30.0, -1.0, -1.0], [31.0, 2.0, 21.0]).with_key("red");
    let gate = world.add(gate).unwrap();
    world.add(wall(5.0, 5.0, 6.0)).and_then(|_| world.step(FRAME)).unwrap();
    let admitted = |world: &World| {
        ["red", "blue"].map(|key| {
            let request = Request::for_profile("human").with_keys([key]);
            way(world.navigator(), &request, at(20.0, 10.0), at(36.0, 10.0)).status
                == PathStatus::Full
        })
    };
    assert_eq!(admitted(&world), [true, false]);
    world.set_locked(gate, false).unwrap();
    let mut world = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
    assert!(settle(&mut world, |world| assert_eq!(admitted(world), [true, true])) > 4);
    world.remove(gate).and_then(|()| world.update()).unwrap();
    assert!(
        world
            .navigator()
            .profiles()
            .iter()
            .all(|one| one.nav_mesh().gate(gate.to_bits()).is_none())
    );
}
