//! A crowd goes by the mesh's rules: for snapping, for reaching a goal, and for costs.

use landmark::{ConvexVolume, RecastBuilder, RecastConfig};
use waymark::{NavMesh, NavMeshCreateParamsBuilder, OffMeshConnection, PolyFlags};
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, LeftLink, Unreachable};
use waymark_crowd::{MoveState, Vec3};

use crate::support::*;

/// A floor of 20 by 20, and a block that is too narrow to hold any mesh, centred on (10, 10).
fn floor_with_block(half: f32) -> NavMesh {
    bake(
        floor(20.0, 20.0).cuboid([10.0 - half, 0.0, 10.0 - half], [10.0 + half, 3.0, 10.0 + half]),
        0,
    )
}

#[test]
fn a_goal_on_top_of_a_block_is_refused_unless_the_extents_admit_it() {
    let mut crowd = empty_crowd(&floor_with_block(1.5));
    let (id, top) = (stand(&mut crowd, at(2.0, 2.0)), Vec3::new(10.0, 3.0, 10.0));
    assert!(crowd.move_to(id, top).unwrap_err().to_string().contains("no ground"));
    crowd.set_query_extent([3.0, 4.0, 3.0]).and_then(|()| crowd.move_to(id, top)).unwrap();
    assert_eq!(run(&mut crowd, 8.0), [Arrived]);
}

#[test]
fn a_goal_out_of_reach_of_the_ground_is_unreachable_until_ground_comes() {
    let mut crowd = empty_crowd(&floor_with_block(0.75));
    let id = send(&mut crowd, at(2.0, 2.0), at(10.0, 10.0));
    let again = |crowd: &mut waymark_crowd::Crowd| crowd.move_to(id, at(10.0, 10.0)).unwrap();
    assert_eq!(watch(&mut crowd, 8.0, again), [Unreachable]);
    assert!(
        state(&crowd, id) == MoveState::Unreachable
            && gap(position(&crowd, id), at(10.0, 10.0)) < 1.9
    );
    crowd.set_nav_mesh(&bake(floor(20.0, 20.0), 0));
    assert_eq!(run(&mut crowd, 4.0), [Arrived]);
    assert_at(&crowd, id, at(10.0, 10.0), 0.2);
}

#[test]
fn a_goal_against_a_wall_is_reached() {
    let mut crowd = crowd_on(&floor_with_block(1.5), &[[at(2.0, 2.0), at(8.5, 10.0)]]);
    assert_eq!(run(&mut crowd, 8.0), [Arrived]);
}

#[test]
fn agents_pay_the_costs_of_the_mesh_and_plan_again_when_those_change() {
    let outline = [at(15.0, 0.0), at(15.0, 22.0), at(25.0, 22.0), at(25.0, 0.0)];
    let swamp = ConvexVolume::new(outline, -1.0, 1.0, 1).unwrap();
    let builder = RecastBuilder::new(RecastConfig::default()).with_volumes(&[swamp]);
    let level = floor(40.0, 30.0).build();
    let free = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    let mut dear = free.clone();
    dear.set_area_cost(1, 100.0).unwrap();
    for first in [&dear, &free] {
        let mut crowd = empty_crowd(first);
        let (id, mut walked) = (send(&mut crowd, at(5.0, 5.0), at(35.0, 5.0)), 0.0);
        run(&mut crowd, 0.1);
        crowd.set_nav_mesh(&dear);
        let events = watch(&mut crowd, 20.0, |crowd| {
            walked += crowd.get_agent(id).unwrap().get_vel().length() * DT;
        });
        let round = 10.0 + 2.0 * 10f32.hypot(17.0);
        assert!(events == [Arrived] && (walked - round).abs() < 2.0, "{walked}");
    }
}

#[test]
fn a_jump_within_one_polygon_is_taken_in_both_directions() {
    let corners = [at(0.0, 0.0), at(0.0, 10.0), at(100.0, 10.0), at(100.0, 0.0)];
    let jump = OffMeshConnection::new(at(5.0, 5.0), at(95.0, 5.0)).with_flags(PolyFlags::JUMP);
    let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]);
    let mesh =
        NavMesh::from_tile(tile.with_off_mesh_connection(jump.with_cost(0.0)).build().unwrap());
    let mesh = mesh.unwrap();
    for [from, to] in [[1.0, 99.0], [99.0, 1.0]] {
        let events = run(&mut crowd_on(&mesh, &[[at(from, 5.0), at(to, 5.0)]]), 5.0);
        assert!(matches!(events[..], [EnteredLink(_), LeftLink(_), Arrived]), "{events:?}");
    }
}
