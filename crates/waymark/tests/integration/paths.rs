use waymark::{
    Crossings, DetourError, NavMeshQuery, PathOutcome, PolyRef, QueryFilter,
    SlicedPathfindingQuery, Status, StraightPathFlags, Vec3,
};

use crate::support::*;

#[test]
fn a_long_maze_has_a_full_path_as_long_as_detours() {
    let wall = |i: i32| {
        let (x, z) = (if i % 2 == 0 { 0.0 } else { 10.0 }, 20.0 + 18.0 * i as f32);
        ([x, 0.0, z], [x + 240.0, 3.0, z + 1.0])
    };
    let maze =
        (0..12).map(wall).fold(floor(250.0, 250.0), |scene, (min, max)| scene.cuboid(min, max));
    let mesh = bake_mesh(
        &maze.build(),
        landmark::RecastConfig { tile_size: 16, compat: true, ..Default::default() },
    );
    let (path, straight) = route(&mesh, at(5.0, 5.0), at(245.0, 245.0));
    assert!(!path.is_partial());
    assert_near(straight.length(), 3081.08, 0.01);
}

#[test]
fn a_sliced_search_equals_the_plain_one_for_any_slice() {
    let open = bake(floor(60.0, 60.0), 32);
    let known_to_differ_in_detour = [snap(&open, at(58.0, 45.0)), snap(&open, at(38.0, 50.0))];
    assert_near(route(&open, at(58.0, 45.0), at(38.0, 50.0)).1.length(), 20.64, 0.01);
    for mesh in towns().iter().chain([&open]) {
        let (mut query, filter, mut sliced) =
            (NavMeshQuery::new(mesh), QueryFilter::default(), SlicedPathfindingQuery::new());
        let mut ends = spots(mesh, 300, 1);
        ends.extend(known_to_differ_in_detour.iter().filter(|_| mesh.is_same_snapshot(&open)));
        for (pair, slice) in ends.chunks(2).zip([1, 2, 7, 100, usize::MAX].into_iter().cycle()) {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            sliced.init_sliced_find_path(&query, from, to, start, end, &filter).unwrap();
            let plain = query.find_path(from, to, start, end, &filter).unwrap();
            let mut updates =
                std::iter::repeat_with(|| sliced.update_sliced_find_path(&query, slice).unwrap());
            let status = updates.find(|status| status.is_complete());
            assert_eq!(
                status,
                Some(if plain.is_partial() { Status::Partial } else { Status::Found })
            );
            assert_eq!(sliced.finalize_sliced_find_path(&query).unwrap(), plain);
        }
    }
}

#[test]
fn a_spent_budget_differs_from_an_unreachable_goal() {
    let mesh = bake(floor(60.0, 10.0).floor([70.0, 0.0], [80.0, 10.0], 0.0), 16);
    let (query, filter, mut sliced) =
        (NavMeshQuery::new(&mesh), QueryFilter::default(), SlicedPathfindingQuery::new());
    let ((from, start), (to, end)) = (snap(&mesh, at(2.0, 5.0)), snap(&mesh, at(75.0, 5.0)));
    sliced.init_sliced_find_path(&query, from, to, start, end, &filter).unwrap();
    assert_eq!(sliced.update_sliced_find_path(&query, 3).unwrap(), Status::InProgress);
    assert_eq!(sliced.iterations(), 3);
    assert_eq!(
        sliced.finalize_sliced_find_path(&query).unwrap().outcome(),
        PathOutcome::BudgetSpent
    );
    assert!(matches!(sliced.update_sliced_find_path(&query, 3), Err(DetourError::Failure(_))));

    let (path, straight) = route(&mesh, start, end);
    assert_eq!(path.outcome(), PathOutcome::Unreachable);
    assert_near(straight[straight.len() - 1].x, 59.25, 0.3);
}

#[test]
fn a_sliced_search_notices_tiles_that_leave() {
    let mesh = bake(floor(60.0, 4.0), 16);
    let ((from, start), (to, end)) = (snap(&mesh, at(2.0, 2.0)), snap(&mesh, at(58.0, 2.0)));
    for (gone, argument) in [(to, "end_ref"), (snap(&mesh, at(30.0, 2.0)).0, "path")] {
        let (mut sliced, mut later) = (SlicedPathfindingQuery::new(), mesh.clone());
        sliced
            .init_sliced_find_path(
                &NavMeshQuery::new(&mesh),
                from,
                to,
                start,
                end,
                &QueryFilter::default(),
            )
            .unwrap();
        later.remove_tile(gone.tile()).unwrap();
        let query = NavMeshQuery::new(&later);
        assert_names(
            sliced
                .update_sliced_find_path(&query, 1_000)
                .and_then(|_| sliced.finalize_sliced_find_path(&query)),
            argument,
        );
    }
}

#[test]
fn every_path_stays_in_its_corridor_and_each_leg_is_clear() {
    for mesh in towns() {
        let (mut query, filter, mut partial) = (NavMeshQuery::new(mesh), QueryFilter::default(), 0);
        let mut mesh = mesh.clone();
        for (poly, _) in spots(&mesh, 12, 9) {
            mesh.set_poly_flags(poly, waymark::PolyFlags::DISABLED).unwrap();
        }
        let ends = spots(query.nav_mesh(), 1_000, 2);
        query.set_nav_mesh(&mesh);
        for pair in ends.chunks(2) {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            let path = query.find_path(from, to, start, end, &filter).unwrap();
            let straight = query.find_straight_path(start, end, &path).unwrap();
            partial += usize::from(path.is_partial());
            assert!(
                straight.flags()[0].contains(StraightPathFlags::START)
                    && straight.flags()[straight.len() - 1].contains(StraightPathFlags::END)
            );
            for (leg, &poly) in straight.windows(2).zip(straight.polygons()) {
                // Like Detour, it rounds an opening on a tile border to 1/255 of its edge.
                let strays = (0..=8)
                    .map(|i| distance_from(&mesh, &path, leg[0].lerp(leg[1], i as f32 / 8.0)))
                    .fold(0.0, f32::max);
                assert!(strays <= 0.03 + tolerance(start), "{start} to {end} strays by {strays}");
                let hit = query
                    .raycast(
                        poly,
                        leg[0],
                        leg[1],
                        &QueryFilter::all().with_exclude_flags(waymark::PolyFlags::empty()),
                    )
                    .unwrap();
                assert!(!hit.hit_wall(), "{leg:?}: {hit:?}");
            }
        }
        assert!(partial > 5, "only {partial} partial paths were tried");
    }
}

#[test]
fn a_ground_path_follows_a_hill_that_its_corners_miss() {
    let hill = |x: f32, z: f32| 3.0 * (-((x - 15.0).powi(2) + (z - 7.0).powi(2)) / 30.0).exp();
    let mesh =
        bake(recast_test_levels::Scene::new().terrain([0.0, 0.0], [30.0, 14.0], 0.5, hill), 0);
    let (query, (path, straight)) =
        (NavMeshQuery::new(&mesh), route(&mesh, at(2.0, 7.0), at(28.0, 7.0)));
    let ground = query
        .find_straight_path_with(
            straight[0],
            straight[straight.len() - 1],
            &path,
            Crossings::Ground,
        )
        .unwrap();
    assert_near(plan_length(&ground), plan_length(&straight), 1e-3);
    assert_near(ground.iter().fold(0.0, |top, point| point.y.max(top)), 3.0, 0.6);
    for (leg, &poly) in ground.windows(2).zip(ground.polygons()) {
        let middle = leg[0].midpoint(leg[1]);
        assert_near(query.get_poly_height(poly, middle).unwrap(), middle.y, 0.01);
    }
}

#[test]
fn bad_positions_are_refused_by_name() {
    let mesh = bake(floor(20.0, 20.0), 0);
    let (mut query, filter, (poly, good)) =
        (NavMeshQuery::new(&mesh), QueryFilter::default(), snap(&mesh, at(5.0, 5.0)));
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e30] {
        let bad = Vec3::new(1.0, value, 1.0);
        assert_names(query.find_nearest_poly(bad, Vec3::ONE, &filter), "center");
        assert_names(query.find_nearest_poly(good, bad, &filter), "half_extents");
        assert_names(query.query_polygons(bad, Vec3::ONE, &filter), "center");
        assert_names(query.find_path(poly, poly, bad, good, &filter), "start");
        assert_names(query.find_path(poly, poly, good, bad, &filter), "end");
        assert_names(query.find_straight_path(good, bad, &[poly]), "end");
        assert_names(query.raycast(poly, good, bad, &filter), "end");
        assert_names(query.move_along_surface(poly, bad, good, &filter), "start");
        assert_names(query.closest_point_on_poly(poly, bad), "position");
        assert_names(query.find_distance_to_wall(poly, good, value, &filter), "max_radius");
        assert_names(query.find_polys_around_circle(poly, good, value, &filter), "radius");
        assert_names(query.find_polys_around_shape(poly, &[good, good, bad], &filter), "shape");
        assert_names(query.find_local_neighbourhood(poly, bad, 1.0, &filter), "center");
        assert_names(
            query.find_random_point_around_circle(poly, bad, 1.0, &filter, &mut rng(1)),
            "center",
        );
    }
}

#[test]
fn a_corridor_that_is_empty_or_has_a_gap_is_refused() {
    let mesh = bake(floor(60.0, 4.0), 16);
    let (query, (path, straight)) =
        (NavMeshQuery::new(&mesh), route(&mesh, at(2.0, 2.0), at(58.0, 2.0)));
    for broken in [&[][..], &[path[0], path[2]], &[path[0], PolyRef::NULL]] {
        assert_names(query.find_straight_path(straight[0], straight[1], broken), "path");
    }
}

#[test]
fn a_partial_path_under_its_goal_ends_on_the_ground() {
    let mesh = bake(floor(9.0, 9.0).floor([0.0, 0.0], [9.0, 9.0], 10.0), 0);
    let ((from, start), (to, end)) =
        (snap(&mesh, at(2.0, 2.0)), snap(&mesh, Vec3::new(5.0, 10.0, 6.0)));
    let shortest = NavMeshQuery::new(&mesh)
        .find_shortest_path(from, to, start, end, &QueryFilter::default())
        .unwrap();
    assert_eq!(shortest.straight().waypoints(), [start, end.with_y(start.y)]);
    assert_eq!(route(&mesh, start, end).1.waypoints(), [start, end.with_y(start.y)]);
}

#[test]
fn a_ground_path_rises_at_each_step_and_lies_on_the_treads() {
    let tread = |scene: recast_test_levels::Scene, step: u8| {
        let step = f32::from(step);
        scene.cuboid([8.0 + 0.7 * step, 0.0, 0.0], [24.0, 0.3 * step, 8.0])
    };
    let level = (1..=8).fold(floor(24.0, 8.0), tread).build();
    for tile_size in [0, 32] {
        let mesh = bake_mesh(&level, landmark::RecastConfig { tile_size, ..Default::default() });
        let (corridor, straight) = route(&mesh, at(3.0, 2.0), Vec3::new(20.0, 2.4, 6.0));
        let (start, end) = (straight[0], straight[straight.len() - 1]);
        for crossings in [Crossings::Ground, Crossings::Slopes] {
            let query = NavMeshQuery::new(&mesh);
            let path = query.find_straight_path_with(start, end, &corridor, crossings).unwrap();
            assert_near(path.length(), plan_length(&straight) + 2.4, 0.03);
            for leg in path.windows(2).filter(|leg| flat(leg[1] - leg[0]).length() > 0.01) {
                let step = ((leg[0].midpoint(leg[1]).x - 8.0) / 0.7).floor().clamp(0.0, 8.0);
                leg.iter().for_each(|point| assert_near(point.y, 0.3 * step, 0.01));
            }
        }
    }
}
