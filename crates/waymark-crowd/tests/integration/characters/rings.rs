use std::f32::consts::PI;

use waymark_crowd::CrowdEventKind::{Arrived, LostTarget};
use waymark_crowd::{MoveState, Target};

use super::*;

fn pack(
    crowd: &mut Crowd,
    count: usize,
    target: impl Into<Target> + Copy,
    distance: f32,
) -> Vec<AgentId> {
    let join = |index: usize| {
        let id = stand(crowd, at(2.0 + 1.5 * (index / 10) as f32, 5.0 + 1.5 * (index % 10) as f32));
        crowd.surround(id, target, distance).unwrap();
        id
    };
    (0..count).map(join).collect()
}

#[track_caller]
fn assert_even_ring(crowd: &Crowd, ids: &[AgentId], center: Vec3, radius: f32, tolerance: f32) {
    let chord = 2.0 * radius * (PI / ids.len() as f32).sin();
    for &id in ids {
        let here = position(crowd, id);
        let others = ids
            .iter()
            .filter(|&&other| other != id)
            .map(|&other| gap(position(crowd, other), here));
        assert_near(gap(here, center), radius, tolerance);
        assert_near(others.fold(f32::MAX, f32::min), chord, 2.0 * tolerance);
    }
}

#[test]
fn a_pack_spreads_evenly_faces_inwards_and_closes_the_gap_of_one_who_leaves() {
    let (mut crowd, center) = (empty_crowd(&bake(floor(60.0, 40.0), 32)), at(25.0, 20.0));
    let ids = pack(&mut crowd, 7, center, 4.0);
    assert_eq!(run(&mut crowd, 14.0), [Arrived; 7]);
    assert_even_ring(&crowd, &ids, center, 4.0, 0.11);
    assert!(
        crowd.agents().all(|agent| agent.facing().angle_between(center - agent.get_pos()) < 0.01)
    );
    crowd.remove_agent(ids[0]).unwrap();
    crowd.move_to(ids[1], at(2.0, 2.0)).unwrap();
    run(&mut crowd, 6.0);
    assert_even_ring(&crowd, &ids[2..], center, 4.0, 0.11);
}

#[test]
fn the_ring_follows_its_target_and_ends_with_it() {
    let mut crowd = empty_crowd(&bake(floor(60.0, 40.0), 32));
    let boar = stand(&mut crowd, at(20.0, 20.0));
    let ids = pack(&mut crowd, 5, boar, 3.0);
    run(&mut crowd, 12.0);
    crowd.move_to(boar, at(45.0, 20.0)).unwrap();
    run(&mut crowd, 18.0);
    assert_at(&crowd, boar, at(45.0, 20.0), RADIUS);
    assert_even_ring(&crowd, &ids, position(&crowd, boar), 3.0, 0.11 + 0.5 * RADIUS);
    crowd.remove_agent(boar).unwrap();
    assert_eq!(run(&mut crowd, 1.0), [LostTarget; 5]);
}

#[test]
fn no_slot_is_behind_a_wall_and_those_without_room_stand_further_out() {
    let (mut crowd, center) = (empty_crowd(&bake(two_rooms(2.0), 32)), at(28.0, 5.0));
    let ids = pack(&mut crowd, 20, center, 4.0);
    run_until_at_rest(&mut crowd, 60.0);
    let slots: Vec<_> = crowd.agents().map(|agent| agent.target().unwrap()).collect();
    assert!(slots.iter().all(|slot| slot.x < 29.0) && overlap(&crowd) < 0.05);
    // A little over half a circle of radius 4 holds ten, 1.35 apart.
    let inner = slots.iter().filter(|&&slot| (gap(slot, center) - 4.0).abs() < 0.01).count();
    assert!((8..=10).contains(&inner), "{inner}");
    assert!(slots.iter().all(|&slot| (3.99..4.0 + 2.0 * 1.36).contains(&gap(slot, center))));
    ids.iter().zip(slots).for_each(|(&id, slot)| assert_at(&crowd, id, slot, 2.0 * RADIUS));
}

#[test]
fn a_target_on_a_tower_is_surrounded_on_the_ground() {
    let mut crowd =
        empty_crowd(&bake(floor(60.0, 40.0).cuboid([27.0, 0.0, 17.0], [33.0, 6.0, 23.0]), 0));
    let top = Vec3::new(30.0, 6.0, 20.0);
    let ids = pack(&mut crowd, 6, top, 1.5);
    run_until_at_rest(&mut crowd, 40.0);
    for id in ids {
        assert_eq!(state(&crowd, id), MoveState::Arrived);
        assert!(position(&crowd, id).y < 0.1 && gap(position(&crowd, id), top) < 6.0);
    }
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    assert!(
        sides
            .iter()
            .all(|side| crowd.agents().any(|agent| (agent.get_pos() - top).dot(*side) > 3.0))
    );
}
