//! Agents of several sizes, each on its own mesh, in one crowd.

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use recast_test_levels::Scene;
use waymark::NavMesh;
use waymark_crowd::{AgentParams, Crowd, CrowdEventKind, MeshId};

use crate::support::*;

const RADII: [f32; 3] = [0.2, 0.4, 1.2];

/// A crowd with a mesh of `level` for each radius, and the agent that belongs on each.
fn crowd_of_three_sizes(level: Scene) -> (Crowd, [AgentParams; 3]) {
    let level = level.build();
    let meshes = RADII.map(|radius| {
        let profile = AgentProfile::default().with_radius(radius).with_cell_size(0.1);
        let builder = RecastBuilder::new(RecastConfig::for_agent(profile));
        NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
    });
    let mut crowd = empty_crowd(&meshes[0]);
    let ids = [MeshId::DEFAULT, crowd.add_nav_mesh(&meshes[1]), crowd.add_nav_mesh(&meshes[2])];
    let agent = |i: usize| AgentParams::builder().radius(RADII[i]).mesh(ids[i]).build().unwrap();
    (crowd, [0, 1, 2].map(agent))
}

#[test]
fn three_sizes_cross_one_gate_without_walking_through_each_other() {
    let (crowd, sizes) = crowd_of_three_sizes(two_rooms(5.0));
    for mut crowd in with_each_method(crowd) {
        for i in 0..18 {
            let (row, rank) = (4.0 + 2.75 * (i / 2) as f32, 3.0 * (i % 3) as f32);
            let ends = [[20.0 - rank, 54.0], [40.0 + rank, 6.0]][i % 2].map(|x| at(x, row));
            send_with(&mut crowd, ends[0], ends[1], sizes[i % 3]);
        }
        let deepest = run_until_all_arrive(&mut crowd, 45.0);
        assert!(deepest < RADII[0], "{deepest}");
    }
}

#[test]
fn each_size_takes_the_doors_that_its_own_mesh_has() {
    let (mut crowd, [mouse, _, ogre]) = crowd_of_three_sizes(two_rooms(1.5));
    let small = send_with(&mut crowd, at(20.0, 10.0), at(40.0, 10.0), mouse);
    let large = send_with(&mut crowd, at(20.0, 20.0), at(40.0, 25.0), ogre);
    assert_eq!(run(&mut crowd, 10.0), [CrowdEventKind::Unreachable, CrowdEventKind::Arrived]);
    assert_at(&crowd, small, at(40.0, 10.0), 0.1);
    assert!(position(&crowd, large).x < 29.0 - 1.2);

    crowd.set_agent_params(large, mouse).unwrap();
    run_until_all_arrive(&mut crowd, 10.0);
    assert_at(&crowd, large, at(40.0, 25.0), 0.1);
}

#[test]
fn a_change_of_one_mesh_leaves_the_agents_of_the_others_alone() {
    let (mut crowd, [mouse, human, _]) = crowd_of_three_sizes(two_rooms(5.0));
    let small = send_with(&mut crowd, at(20.0, 10.0), at(40.0, 10.0), mouse);
    let shut_in = send_with(&mut crowd, at(20.0, 20.0), at(40.0, 20.0), human);
    crowd.set_nav_mesh_of(human.mesh, &bake(two_rooms(0.0), 0)).unwrap();
    run(&mut crowd, 10.0);
    assert_at(&crowd, small, at(40.0, 10.0), 0.1);
    assert!(position(&crowd, shut_in).x < 29.0);
}

#[test]
fn a_mesh_of_another_crowd_is_refused() {
    let mesh = bake(floor(10.0, 10.0), 0);
    let foreign = AgentParams::default().with_mesh(empty_crowd(&mesh).add_nav_mesh(&mesh));
    let mut crowd = empty_crowd(&mesh);
    let id = stand(&mut crowd, at(5.0, 5.0));
    assert!(crowd.add_agent(at(5.0, 5.0), foreign).is_err());
    assert!(crowd.set_agent_params(id, foreign).is_err());
    assert!(crowd.set_nav_mesh_of(foreign.mesh, &mesh).is_err());
    assert_eq!(crowd.get_agent(id).unwrap().params().mesh, MeshId::DEFAULT);
}
