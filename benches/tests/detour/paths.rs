use recast_rs_benches::detour::{CppQuery, Twins, Waypoint, points};
use recast_rs_benches::levels;
use recast_test_levels::Random;
use waymark::{
    Crossings, NavMeshQuery, OffMeshConnection, QueryFilter, SlicedPathfindingQuery, StraightPath,
    Vec3,
};

use crate::{EXTENTS, on_every_mesh};

/// Our first waypoint keeps its START flag when it is also a corner or the end; Detour's loses it.
pub fn assert_same_waypoints(ours: &StraightPath, theirs: &[Waypoint], context: &str) {
    let ours: Vec<_> = (0..ours.len())
        .map(|i| (ours[i], ours.flags()[i].bits() & !1, ours.polygons()[i]))
        .collect();
    let theirs: Vec<_> =
        theirs.iter().map(|&(point, flags, poly)| (point, flags & !1, poly)).collect();
    assert_eq!(ours, theirs, "{context}");
}

pub fn assert_same_paths(name: &str, twins: &Twins, filter: &QueryFilter, count: usize) {
    let (mut ours, mut cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
    for (index, pair) in points(&twins.ours, 2 * count, 1).chunks(2).enumerate() {
        let ((from, start), (to, end)) = (pair[0], pair[1]);
        let (corridor, partial, mut waypoints) = cpp.path(pair[0], pair[1], 0);
        let path = ours.find_path(from, to, start, end, filter).unwrap();
        assert_eq!(
            (&path[..], path.is_partial()),
            (&corridor[..], partial),
            "{name}, pair {index}"
        );
        let straight = ours.find_straight_path(start, end, &path).unwrap();
        // Detour ends a partial path in the air if the goal is above its last polygon.
        let (ground, last) = (straight[straight.len() - 1].y, waypoints.len() - 1);
        if partial && (waypoints[last].0.y - ground).abs() >= 2.0 {
            assert_eq!(ours.get_poly_height(path[path.len() - 1], end).unwrap(), ground);
            waypoints[last].0.y = ground;
        }
        assert_same_waypoints(&straight, &waypoints, name);
    }
}

#[test]
fn ten_thousand_pairs_give_the_same_corridors_and_waypoints() {
    on_every_mesh(|name, twins, filter| assert_same_paths(name, twins, filter, 10_000));
}

fn plan_length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| crate::flat(leg[1] - leg[0]).length()).sum()
}

#[test]
fn crossings_are_the_same_points() {
    on_every_mesh(|name, twins, filter| {
        let (ours, mut cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        for pair in points(&twins.ours, 2_000, 2).chunks(2) {
            for (crossings, options) in [(Crossings::Areas, 1), (Crossings::All, 2)] {
                let (corridor, partial, theirs) = cpp.path(pair[0], pair[1], options);
                if partial {
                    continue;
                }
                let path = ours
                    .find_straight_path_with(pair[0].1, pair[1].1, &corridor, crossings)
                    .unwrap();
                // Along an edge, rounding can put Detour's crossing off the path or out of order.
                let theirs: Vec<_> = theirs.iter().map(|waypoint| waypoint.0).collect();
                let corners = ours.find_straight_path(pair[0].1, pair[1].1, &corridor).unwrap();
                let detour_of = |points: &[Vec3]| plan_length(points) - plan_length(&corners);
                let near = |a: &[Vec3], b: &[Vec3]| {
                    a.iter().all(|p| b.iter().any(|q| p.distance(*q) < 5e-3))
                };
                assert!(detour_of(&path) < 2e-3, "{name}: {path:?}");
                assert!(
                    detour_of(&theirs) > 2e-3 || (near(&path, &theirs) && near(&theirs, &path)),
                    "{name}: {:?} against {theirs:?}",
                    path.waypoints()
                );
            }
        }
    });
}

/// On tiles Detour's sliced search strays from its plain one, so only one-tile meshes are compared.
#[test]
fn a_search_stopped_early_has_the_same_partial_path() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let (mut sliced, mut random) = (SlicedPathfindingQuery::new(), Random::new(3));
        let count = if twins.ours.tile_count() == 1 { 2_000 } else { 0 };
        let mut differing = 0;
        for pair in points(&twins.ours, 2 * count, 3).chunks(2) {
            let ((from, start), (to, end), budget) = (pair[0], pair[1], 1 + random.below(30));
            let existing = ours.find_path(from, to, start, end, filter).unwrap();
            let existing = if random.chance(0.5) { &existing[..] } else { &[] };
            sliced.init_sliced_find_path(&ours, from, to, start, end, filter).unwrap();
            sliced.update_sliced_find_path(&ours, budget).unwrap();
            let path = sliced.finalize_sliced_find_path_partial(&ours, existing).unwrap();
            differing +=
                usize::from(path[..] != cpp.sliced(pair[0], pair[1], budget as i32, existing));
        }
        // Detour's sliced search also never improves a polygon from its sibling, which is rarely of use.
        assert!(differing * 200 <= count, "{name}: {differing} of {count} differ");
    });
}

#[test]
fn paths_over_short_connections_are_the_same() {
    let mut used = 0;
    for (name, level) in crate::levels() {
        let mut mesh = Twins::baked_by_cpp(&level, 0).ours;
        let ends = points(&mesh, 40, 4);
        let connection = |(pair, id): (&[(_, Vec3)], u32)| {
            OffMeshConnection::new(pair[0].1, pair[1].1).with_id(id).with_bidirectional(id % 2 == 0)
        };
        mesh.add_off_mesh_connections(ends.chunks(2).zip(0..).map(connection)).unwrap();
        let (twins, filter) = (Twins::saved_by_us(mesh), QueryFilter::default());
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, &filter));
        for pair in points(&twins.ours, 4_000, 5).chunks(2) {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            let (corridor, partial, waypoints) = cpp.path(pair[0], pair[1], 0);
            let path = ours.find_path(from, to, start, end, &filter).unwrap();
            // Detour can end a partial path on a connection, in the air. Ours stops before it.
            if twins.cpp.connection_id(corridor[corridor.len() - 1]).is_some() {
                assert!(path.is_partial() && path.len() == corridor.len() - 1, "{name}");
                continue;
            }
            let straight = ours.find_straight_path(start, end, &path).unwrap();
            let ids: Vec<_> =
                corridor.iter().filter_map(|&poly| twins.cpp.connection_id(poly)).collect();
            assert_eq!(
                (straight.links(), path.len(), path.is_partial()),
                (&ids[..], corridor.len(), partial),
                "{name}"
            );
            assert!(
                straight
                    .iter()
                    .map(|&point| crate::flat(point))
                    .eq(waypoints.iter().map(|waypoint| crate::flat(waypoint.0))),
                "{name}: {straight:?} against {waypoints:?}"
            );
            used += ids.len();
        }
    }
    assert!(used > 1_000, "only {used} connections were taken");
}

#[test]
fn the_demo_test_case_has_21_complete_paths() {
    let cases = std::fs::read_to_string(
        levels::cpp_root().join("RecastDemo/Bin/TestCases/nav_mesh_test.txt"),
    )
    .unwrap();
    let (twins, filter) =
        (Twins::baked_by_cpp(&levels::demo("nav_test"), 0), QueryFilter::default());
    let (mut ours, mut cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, &filter));
    let mut complete = 0;
    for line in cases.lines().filter_map(|line| line.strip_prefix("pf")) {
        let numbers: Vec<f32> =
            line.split_whitespace().take(6).map(|number| number.parse().unwrap()).collect();
        let [from, to] = [0, 3].map(|at| {
            ours.find_nearest_poly(Vec3::from_slice(&numbers[at..]), EXTENTS, &filter).unwrap()
        });
        let path = ours.find_path(from.0, to.0, from.1, to.1, &filter).unwrap();
        assert_same_waypoints(
            &ours.find_straight_path(from.1, to.1, &path).unwrap(),
            &cpp.path(from, to, 0).2,
            line,
        );
        complete += usize::from(!path.is_partial());
    }
    assert_eq!(complete, 21);
}
