use waymark::{Crossings, NavMesh, NavMeshQuery, PathCorridor, QueryFilter};

use crate::support::*;

/// The bytes that this thread asks the allocator for during `work`.
pub(crate) fn bytes_allocated_by<T>(work: impl FnOnce() -> T) -> (u64, T) {
    let mut result = None;
    let info = allocation_counter::measure(|| result = Some(work()));
    (info.bytes_total, result.unwrap())
}

#[test]
fn repeated_queries_allocate_nothing() {
    let mesh = &towns()[1];
    let (mut query, filter, ends) =
        (NavMeshQuery::new(mesh), QueryFilter::default(), spots(mesh, 200, 1));
    let (mut path, mut straight, mut hit, mut moved, mut around, mut walls) = Default::default();
    let mut corridor = PathCorridor::new(ends[0].0, ends[0].1).unwrap();
    let mut pathfinder =
        waymark::HierarchicalPathfinder::new(mesh, &filter, Default::default()).unwrap();
    let (mut shortest, field) =
        (Default::default(), waymark::FlowField::new(mesh, &ends[..1], &filter).unwrap());
    let mut round = || {
        for pair in ends.chunks(2) {
            let [(from, start), (to, end)] =
                [0, 1].map(|i| query.snap(pair[i].1, &filter).unwrap());
            query.find_path_into(from, to, start, end, &filter, &mut path).unwrap();
            query
                .find_straight_path_into(start, end, &path, Crossings::Ground, &mut straight)
                .unwrap();
            query.raycast_into(from, start, end, &filter, &mut hit).unwrap();
            query.move_along_surface_into(from, start, end, &filter, &mut moved).unwrap();
            query.find_polys_around_circle_into(from, start, 9.0, &filter, &mut around).unwrap();
            query.find_local_neighbourhood_into(from, start, 3.0, &filter, &mut around).unwrap();
            query.get_poly_wall_segments_into(from, &filter, &mut walls).unwrap();
            query.find_distance_to_wall(from, start, 9.0, &filter).unwrap();
            query.find_random_point_around_circle(from, start, 9.0, &filter, &mut rng(1)).unwrap();
            query.find_shortest_path_into(from, to, start, end, &filter, &mut shortest).unwrap();
            pathfinder.find_path_into(&mut query, from, to, start, end, &mut path).unwrap();
            field.direction(from, start).ok();
            corridor.reset(from, start).unwrap();
            corridor.set_corridor(end, &path).unwrap();
            corridor.move_position(&mut query, start + at(3.0, 3.0), &filter).unwrap();
            corridor.optimize_path_topology(&mut query, &filter).unwrap();
            corridor.optimize_path_visibility(&mut query, end, 20.0, &filter).unwrap();
            corridor.find_corners_into(&query, 4, &mut straight).unwrap();
        }
    };
    assert!(bytes_allocated_by(&mut round).0 > 0);
    assert_eq!(bytes_allocated_by(&mut round).0, 0);
}

#[test]
fn an_edit_copies_as_little_in_a_large_world_as_in_a_small_one() {
    let [small, large] = [12, 200].map(|side| {
        let mut mesh = NavMesh::new(Default::default()).unwrap();
        mesh.add_tiles((0..side * side).map(|i| square_tile(i % side, i / side, 0, 0.0))).unwrap();
        let (_snapshot, tile) = (mesh.clone(), square_tile(6, 6, 0, 0.1));
        bytes_allocated_by(|| mesh.replace_tiles([], [tile]).unwrap()).0
    });
    assert!(large < 2 * small, "{large} bytes against {small}");
}
