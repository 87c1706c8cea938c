use recast_test_levels::Random;
use waymark::{
    Crossings, HierarchicalConfig, HierarchicalPathfinder, NavMesh, NavMeshQuery, PathOutcome,
    QueryFilter,
};

use crate::islands::edit_at_random;
use crate::support::*;

/// Checks each path against the exact search, and returns the ratio of their summed lengths.
fn ratio_to_the_shortest(mesh: &NavMesh, pairs: &[Spot]) -> f32 {
    let (mut query, filter, mut sums) = (NavMeshQuery::new(mesh), QueryFilter::default(), [0.0; 2]);
    let mut pathfinder =
        HierarchicalPathfinder::new(mesh, &filter, HierarchicalConfig::default()).unwrap();
    for &[(from, start), (to, end)] in pairs.as_chunks().0 {
        let corridor = pathfinder.find_path(&mut query, from, to, start, end).unwrap();
        let shortest = query.find_shortest_path(from, to, start, end, &filter).unwrap();
        assert_eq!(corridor.is_partial(), shortest.is_partial());
        let path = query.find_straight_path_with(start, end, &corridor, Crossings::Slopes).unwrap();
        for (leg, &poly) in path.windows(2).zip(path.polygons()) {
            assert!(!query.raycast(poly, leg[0], leg[1], &filter).unwrap().hit_wall(), "{leg:?}");
        }
        let gap = |last| query.closest_point_on_poly(last, end).unwrap().0.distance(end);
        let gaps = [&corridor, shortest.corridor()].map(|polys| gap(polys[polys.len() - 1]));
        assert_near(gaps[0], gaps[1], 0.05);
        if corridor.last() == shortest.corridor().last() {
            let [found, least] = [&path, shortest.straight()].map(|path| plan_length(path));
            let over_ground = query.find_waypoints(&shortest, Crossings::Slopes).unwrap().length();
            assert!(1.03 * path.length() + 0.01 > over_ground, "{path:?} against {over_ground}");
            assert!(found <= 1.15 * least + 1.0, "{found} against {least}, from {start} to {end}");
            sums = [sums[0] + found, sums[1] + least];
        }
    }
    sums[0] / sums[1]
}

#[test]
fn each_path_is_walkable_ends_where_the_shortest_does_and_is_at_most_15_percent_and_a_metre_longer()
{
    let town = bake_mesh(
        &recast_test_levels::town(240.0, 4),
        landmark::RecastConfig { tile_size: 64, ..Default::default() },
    );
    let wall = |i: i32| {
        (
            [10.0 * (i % 2) as f32, 0.0, 20.0 + 18.0 * i as f32],
            [140.0 + 10.0 * (i % 2) as f32, 1.5, 21.0 + 18.0 * i as f32],
        )
    };
    let maze = bake(
        (0..7).map(wall).fold(floor(150.0, 150.0), |scene, (min, max)| scene.cuboid(min, max)),
        32,
    );
    for mesh in [&town, &maze] {
        let ratio = ratio_to_the_shortest(mesh, &spots(mesh, 1_000, 1));
        assert!(ratio < 1.04, "{ratio} in all");
        // Between neighbours in two clusters, the way by the clusters' portal can be any number of times as long.
        let query = NavMeshQuery::new(mesh);
        let near = |spot: Spot| {
            [
                spot,
                query
                    .find_nearest_poly(spot.1 + at(3.0, -2.0), [9.0; 3], &QueryFilter::default())
                    .unwrap(),
            ]
        };
        ratio_to_the_shortest(
            mesh,
            &Vec::from_iter(spots(mesh, 3_000, 2).into_iter().flat_map(near)),
        );
    }
}

#[test]
fn it_follows_every_edit_and_is_complete() {
    let (filter, mut random) = (QueryFilter::default(), Random::new(2));
    for source in towns() {
        let (mut mesh, mut shelf) = (source.clone(), Vec::new());
        let mut pathfinder = HierarchicalPathfinder::new(
            &mesh,
            &filter,
            HierarchicalConfig::default().with_cluster_size(15.0),
        )
        .unwrap();
        for step in 0..200 {
            edit_at_random(&mut mesh, &mut shelf, &mut random);
            let mut query = NavMeshQuery::new(&mesh);
            for pair in spots(&mesh, 12, step).chunks(2) {
                let ((from, start), (to, end)) = (pair[0], pair[1]);
                let (path, plain) = (
                    pathfinder.find_path(&mut query, from, to, start, end).unwrap(),
                    query.find_path(from, to, start, end, &filter).unwrap(),
                );
                assert_eq!((path.outcome(), path[0]), (plain.outcome(), from));
                assert!(path.iter().all(|&poly| query.is_valid_poly_ref(poly, &filter)));
                let gap = |path: &[_]| {
                    query.closest_point_on_poly(path[path.len() - 1], end).unwrap().0.distance(end)
                };
                assert!(
                    query.find_straight_path(start, end, &path).is_ok()
                        && gap(&path) <= gap(&plain) + 0.05
                );
                assert_eq!(path.outcome() == PathOutcome::Reached, path.last() == Some(&to));
            }
        }
        let passing = mesh
            .polys()
            .map(|poly| poly.reference())
            .filter(|&poly| NavMeshQuery::new(&mesh).is_valid_poly_ref(poly, &filter));
        let mut clustered: Vec<_> = pathfinder
            .clusters()
            .flat_map(|cluster| cluster.polys())
            .copied()
            .filter(|poly| !poly.is_off_mesh())
            .collect();
        clustered.sort();
        assert!(
            clustered
                == passing
                    .collect::<std::collections::BTreeSet<_>>()
                    .into_iter()
                    .collect::<Vec<_>>()
        );
        assert!(pathfinder.connections().all(|edge| {
            mesh.poly(edge.portal.from)
                .unwrap()
                .links()
                .iter()
                .any(|link| link.target() == edge.portal.to)
        }));
    }
}

#[test]
fn it_pays_for_areas() {
    let (mesh, filter) = (
        crate::filters::floor_with_road(),
        QueryFilter::default().with_area_cost(0, 10.0).unwrap(),
    );
    let (mut query, ((from, start), (to, end))) =
        (NavMeshQuery::new(&mesh), (snap(&mesh, at(3.0, 10.0)), snap(&mesh, at(57.0, 10.0))));
    let path = HierarchicalPathfinder::new(&mesh, &filter, HierarchicalConfig::default())
        .unwrap()
        .find_path(&mut query, from, to, start, end)
        .unwrap();
    // Straight across costs 540, and by the road 334.
    assert!(path.cost() < 400.0, "{path:?}");
}

#[test]
fn bad_settings_are_named() {
    assert_names(
        HierarchicalConfig::default().with_cluster_size(0.0).validate(),
        "config.cluster_size",
    );
    assert_names(HierarchicalConfig::default().with_greed(f32::NAN).validate(), "config.greed");
}

/// The pathfinder is given a mesh that was loaded from a file, as a saved game would give it.
#[cfg(feature = "serialization")]
#[test]
fn a_pathfinder_that_was_repaired_finds_the_very_paths_of_a_new_one() {
    // A grid of equal squares, on which many paths tie.
    let mut squares = NavMesh::new(Default::default()).unwrap();
    squares.add_tiles((0..144).map(|i| square_tile(i % 12, i / 12, 0, 0.0))).unwrap();
    let (filter, mut random) = (QueryFilter::default(), Random::new(3));
    for (source, size) in towns().iter().map(|town| (town, 15.0)).chain([(&squares, 32.0)]) {
        let config = HierarchicalConfig::default().with_cluster_size(size);
        let (mut mesh, mut shelf) = (source.clone(), Vec::new());
        let mut repaired = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
        for step in 0..80 {
            (0..1 + step % 3).for_each(|_| edit_at_random(&mut mesh, &mut shelf, &mut random));
            let tile = mesh.tiles().nth(random.below(mesh.tile_count())).unwrap().data().clone();
            let poly = mesh.polys().nth(random.below(mesh.poly_count())).unwrap().reference();
            match step % 8 {
                0 => mesh.set_area_cost(7, random.range(0.5, 4.0)).unwrap(),
                1 | 2 => mesh.set_poly_area(poly, 7).unwrap(),
                _ => drop(mesh.replace_tiles([], [tile]).unwrap()),
            }
            let loaded = NavMesh::from_postcard_bytes(&mesh.to_postcard_bytes().unwrap()).unwrap();
            assert!(loaded.changes_since(&mesh).is_empty());
            let mut new = HierarchicalPathfinder::new(&loaded, &filter, config).unwrap();
            let mut queries = [&mesh, &loaded].map(NavMeshQuery::new);
            // From the middles of polygons, ways of equal length are equal to the last bit.
            let middles = spots(&mesh, 60, step).into_iter();
            let middles: Vec<_> =
                middles.map(|(poly, _)| (poly, mesh.poly(poly).unwrap().center())).collect();
            for &[(from, start), (to, end)] in middles.as_chunks().0 {
                let path = repaired.find_path(&mut queries[0], from, to, start, end).unwrap();
                assert_eq!(path, new.find_path(&mut queries[1], from, to, start, end).unwrap());
            }
            let (goal, middle) = middles[0];
            let fields = [&mesh, &loaded]
                .map(|mesh| waymark::FlowField::new(mesh, &[(goal, middle)], &filter).unwrap());
            for &(from, start) in &middles {
                assert_eq!(fields[0].path(from, start).ok(), fields[1].path(from, start).ok());
            }
        }
    }
}
