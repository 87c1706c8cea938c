use recast_rs_benches::detour::{CppQuery, points};
use recast_test_levels::Random;
use waymark::{NavMeshQuery, PolyRef, ReachedPolys, Vec3};

use crate::{flat, has_half_open_edge, offset, on_every_mesh};

#[test]
fn rays_end_at_the_same_wall_with_the_same_cost() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let (mut random, mut grazing) = (Random::new(1), 0);
        for (poly, start) in points(&twins.ours, 5_000, 1) {
            let end = start + offset(&mut random, 25.0);
            let (hit, theirs) =
                (ours.raycast(poly, start, end, filter).unwrap(), cpp.ray(poly, start, end));
            if hit.path() != theirs.path || hit.t() != theirs.t.min(1.0) {
                // Detour rounds openings to 1/255 of their edge, and is stopped by corners that it grazes.
                let corners = hit
                    .path()
                    .iter()
                    .chain(&theirs.path)
                    .flat_map(|&poly| twins.ours.poly(poly).unwrap().corners().to_vec());
                let side = flat(end - start).normalize().cross(Vec3::Y);
                let starts_on_rim =
                    theirs.path.is_empty() && ours.get_poly_height(poly, start).is_ok();
                assert!(
                    starts_on_rim
                        || corners
                            .into_iter()
                            .any(|corner| (corner - start).dot(side).abs() < 0.02),
                    "{name}: {hit:?} against {theirs:?}"
                );
                grazing += 1;
                continue;
            }
            if let Some(normal) = hit.normal() {
                assert!(
                    normal.distance(theirs.normal) < 1e-6,
                    "{name}: {hit:?} against {theirs:?}"
                );
                assert_eq!(hit.edge(), Some(theirs.edge as usize), "{name}");
            }
            let cost = ours.raycast_cost(&hit, filter).unwrap();
            assert!(
                (cost - theirs.cost).abs() <= 1e-4 * theirs.cost + 2e-5 * start.length().max(50.0),
                "{name}: {cost} against {theirs:?}"
            );
        }
        assert!(grazing <= 25, "{name}: {grazing} rays differ");
    });
}

#[test]
fn moves_end_at_the_same_point() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let (mut random, mut half_open) = (Random::new(2), 0);
        for (poly, start) in points(&twins.ours, 5_000, 2) {
            let end = start + offset(&mut random, 2.0);
            let (moved, (point, visited)) = (
                ours.move_along_surface(poly, start, end, filter).unwrap(),
                cpp.move_along(poly, start, end),
            );
            // Detour leaves the height to the caller.
            if flat(moved.position()) != flat(point) || moved.visited() != visited {
                let around = ours.find_polys_around_circle(poly, start, 3.0, filter).unwrap();
                let excused =
                    around.iter().any(|near| has_half_open_edge(&twins.ours, near.poly, filter));
                // Far from the origin its search circle can also miss an edge that the start is on.
                let nearer = flat(moved.position() - end).length() < flat(point - end).length();
                assert!(
                    excused || nearer,
                    "{name}: {start} to {end}: {moved:?} against {point} {visited:?}"
                );
                half_open += 1;
            }
        }
        assert!(half_open <= 50, "{name}: {half_open} moves differ");
    });
}

#[test]
fn the_nearest_wall_is_the_same() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let mut half_open = 0;
        for (poly, center) in points(&twins.ours, 3_000, 3) {
            let (wall, (distance, position, normal)) = (
                ours.find_distance_to_wall(poly, center, 5.0, filter).unwrap(),
                cpp.wall(poly, center, 5.0),
            );
            if (wall.map_or(5.0, |wall| wall.distance) - distance).abs() > 1e-5 {
                let around = ours.find_polys_around_circle(poly, center, 5.0, filter).unwrap();
                let excused =
                    around.iter().any(|near| has_half_open_edge(&twins.ours, near.poly, filter));
                assert!(excused, "{name} at {center}: {wall:?} against {distance}");
                half_open += 1;
            } else if let Some(wall) = wall.filter(|wall| wall.distance > 0.05) {
                // Detour's normal tilts with the difference in height.
                assert!(
                    flat(wall.position - position).length() < 1e-2,
                    "{name} at {center}: {wall:?} against {position}"
                );
                assert!(
                    wall.normal.distance(flat(normal).normalize()) < 1e-2,
                    "{name} at {center}"
                );
            }
        }
        assert!(half_open <= 150, "{name}: {half_open} walls differ");
    });
}

#[test]
fn wall_segments_are_the_same() {
    on_every_mesh(|name, twins, filter| {
        let (ours, mut cpp) = (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        for poly in twins.ours.polys().map(|poly| poly.reference()) {
            let (segments, theirs) =
                (ours.get_poly_wall_segments(poly, filter).unwrap(), cpp.segments(poly));
            let same = |(a, b): (&waymark::WallSegment, &(Vec3, Vec3, PolyRef))| {
                a.start.distance(b.0) < 1e-4
                    && a.end.distance(b.1) < 1e-4
                    && a.neighbor.unwrap_or_default() == b.2
            };
            assert!(
                segments.len() == theirs.len() && segments.iter().zip(&theirs).all(same),
                "{name}: {segments:?} against {theirs:?}"
            );
        }
    });
}

fn plain(found: &ReachedPolys) -> Vec<(PolyRef, PolyRef, f32)> {
    found
        .iter()
        .map(|reached| (reached.poly, reached.parent.unwrap_or_default(), reached.cost))
        .collect()
}

#[test]
fn circles_and_shapes_reach_the_same_polygons_by_the_same_paths() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        let mut random = Random::new(4);
        for (poly, center) in points(&twins.ours, 2_000, 4) {
            let radius = random.range(0.0, 20.0);
            let found = ours.find_polys_around_circle(poly, center, radius, filter).unwrap();
            assert_eq!(plain(&found), cpp.around_circle(poly, center, radius), "{name}");
            let last = found[found.len() - 1].poly;
            assert_eq!(found.path_to(last).unwrap(), cpp.path_from_search(last), "{name}");

            let along = offset(&mut random, 12.0);
            let across = Vec3::Y.cross(along) * 0.4;
            let shape = [
                center - along - across,
                center + along - across,
                center + along + across,
                center - along + across,
            ];
            let found = ours.find_polys_around_shape(poly, &shape, filter).unwrap();
            assert_eq!(plain(&found), cpp.around_shape(poly, &shape), "{name}");
        }
    });
}

#[test]
fn local_neighbourhoods_are_the_same() {
    on_every_mesh(|name, twins, filter| {
        let (mut ours, mut cpp) =
            (NavMeshQuery::new(&twins.ours), CppQuery::new(&twins.cpp, filter));
        for (poly, center) in points(&twins.ours, 3_000, 5) {
            let found = ours.find_local_neighbourhood(poly, center, 3.0, filter).unwrap();
            let found: Vec<_> = found.iter().map(|near| near.poly).collect();
            let theirs = cpp.neighbourhood(poly, center, 3.0);
            // Away from the origin, rounding makes Detour drop neighbours as overlapping.
            if center.abs().max_element() < 30.0 {
                assert_eq!(found, theirs, "{name} at {center}");
            } else {
                assert!(theirs.iter().all(|poly| found.contains(poly)), "{name} at {center}");
            }
        }
    });
}
