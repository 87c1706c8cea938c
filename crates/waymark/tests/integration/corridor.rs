use recast_test_levels::Random;
use waymark::{
    NavMesh, NavMeshQuery, PathCorridor, PolyFlags, QueryFilter, StraightPathFlags, Vec3,
};

use crate::connections::{two_islands, zip_line};
use crate::support::*;

fn corridor(mesh: &NavMesh, from: Vec3, to: Vec3) -> PathCorridor {
    let (path, straight) = route(mesh, from, to);
    let mut corridor = PathCorridor::new(path[0], straight[0]).unwrap();
    corridor.set_corridor(straight[straight.len() - 1], &path).unwrap();
    corridor
}

fn remaining(corridor: &PathCorridor, query: &NavMeshQuery<'_>) -> f32 {
    plan_length(
        &query.find_straight_path(corridor.position(), corridor.target(), corridor.path()).unwrap(),
    )
}

#[test]
fn a_jostled_walker_stays_on_the_mesh_and_arrives() {
    for mesh in towns() {
        let (mut query, filter, mut random) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), Random::new(1));
        for pair in spots(mesh, 80, 1).chunks(2) {
            let mut corridor = corridor(mesh, pair[0].1, pair[1].1);
            for step in 0..1_500 {
                let corners = corridor.find_corners(&query, 2).unwrap();
                let (Some(&next), Some(&after)) = (corners.first(), corners.last()) else { break };
                let shove = if step % 7 == 0 {
                    at(random.range(-0.6, 0.6), random.range(-0.6, 0.6))
                } else {
                    Vec3::ZERO
                };
                let to = corridor.position()
                    + flat(next - corridor.position()).clamp_length_max(0.5)
                    + shove;
                corridor.optimize_path_visibility(&mut query, after, 15.0, &filter).unwrap();
                if step % 16 == 0 {
                    corridor.optimize_path_topology(&mut query, &filter).unwrap();
                }
                corridor.move_position(&mut query, to, &filter).unwrap();
                assert!(corridor.is_valid(&query, usize::MAX, &filter));
                assert_near(
                    query.get_poly_height(corridor.first_poly(), corridor.position()).unwrap(),
                    corridor.position().y,
                    0.05,
                );
            }
            assert!(
                flat(corridor.position() - corridor.target()).length() < 0.05,
                "{pair:?}: {corridor:?}"
            );
        }
    }
}

#[test]
fn both_optimisations_straighten_a_detour() {
    let mesh = bake(floor(40.0, 40.0), 32);
    let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
    let mut bent = corridor(&mesh, at(4.0, 5.0), at(4.0, 5.0));
    for via in [at(4.0, 25.0), at(34.0, 25.0), at(34.0, 5.0)] {
        bent.move_target(&mut query, via, &filter).unwrap();
    }
    assert!(remaining(&bent, &query) > 40.0);
    let (mut by_sight, mut by_search) = (bent.clone(), bent);
    assert!(by_sight.optimize_path_visibility(&mut query, at(34.0, 5.0), 31.0, &filter).unwrap());
    assert!(by_search.optimize_path_topology(&mut query, &filter).unwrap());
    assert_near(remaining(&by_sight, &query), 30.0, 1e-3);
    assert_near(remaining(&by_search, &query), 30.0, 1e-3);
}

#[test]
fn corners_stop_at_a_connection_and_the_walker_jumps_it() {
    let mut mesh = two_islands();
    let line = mesh.add_off_mesh_connection(zip_line()).unwrap();
    let (query, mut corridor) =
        (NavMeshQuery::new(&mesh), corridor(&mesh, at(57.0, 5.0), at(3.0, 5.0)));
    let corners = corridor.find_corners(&query, 9).unwrap();
    assert_eq!(
        (corners.flags(), corners.polygons()),
        (&[StraightPathFlags::OFF_MESH_CONNECTION][..], &[line][..])
    );
    let crossing = corridor.move_over_off_mesh_connection(&query, line).unwrap();
    assert_eq!(
        (crossing.id, crossing.start.x, crossing.end.x, corridor.position()),
        (77, 55.0, 5.0, crossing.end)
    );
    assert_eq!(corridor.find_corners(&query, 9).unwrap().flags(), [StraightPathFlags::END]);
    assert_names(corridor.move_over_off_mesh_connection(&query, line), "connection");
}

#[test]
fn a_route_that_the_mesh_has_left_behind_is_noticed_and_trimmed() {
    let mut mesh = bake(floor(60.0, 4.0), 16);
    let (mut corridor, filter) =
        (corridor(&mesh, at(2.0, 2.0), at(58.0, 2.0)), QueryFilter::default());
    mesh.remove_tile(snap(&mesh, at(31.0, 2.0)).0.tile()).unwrap();
    let query = NavMeshQuery::new(&mesh);
    assert!(corridor.is_valid(&query, 3, &filter) && !corridor.is_valid(&query, 99, &filter));
    let corners = corridor.find_corners(&query, 4).unwrap();
    assert!(corners.flags() == [StraightPathFlags::empty()] && (corners[0].x - 28.8).abs() < 1e-3);
    assert!(
        corridor
            .trim_invalid_path(&query, corridor.first_poly(), corridor.position(), &filter)
            .unwrap()
    );
    assert_near(corridor.target().x, 28.8, 1e-3);

    let (last, safe) = (corridor.last_poly(), snap(&mesh, at(8.0, 2.0)));
    mesh.set_poly_flags(corridor.first_poly(), PolyFlags::DISABLED).unwrap();
    let query = NavMeshQuery::new(&mesh);
    corridor.fix_path_start(safe.0, safe.1).unwrap();
    assert!(!corridor.is_valid(&query, 2, &filter));
    assert_eq!(
        (corridor.first_poly(), corridor.position(), corridor.last_poly()),
        (safe.0, safe.1, last)
    );
}
