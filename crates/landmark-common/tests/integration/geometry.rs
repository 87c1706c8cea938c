use landmark_common::Vec3;
use landmark_common::geometry::{
    bounds, convex_hull_xz, grid_size, intersect_ray_triangle, polygon_area_xz,
};
use proptest::prelude::*;
use recast_test_levels::Scene;

use crate::seeded;

#[test]
fn bounds_ignore_points_that_are_not_finite() {
    let points = [[1.0, 5.0, -2.0], [f32::NAN, 99.0, 0.0], [-3.0, 6.0, 0.0]];
    assert_eq!(bounds(points), Some((Vec3::new(-3.0, 5.0, -2.0), Vec3::new(1.0, 6.0, 0.0))));
    assert_eq!(bounds(&points[1..2]), None);
}

#[test]
fn a_grid_rounds_to_the_nearest_cell() {
    assert_eq!(grid_size([0.0; 3], [10.0, 0.0, 10.1], 0.3), [33, 34]);
    assert_eq!(grid_size([0.0; 3], [1e30, 0.0, -5.0], 0.3), [i32::MAX, 0]);
}

#[test]
fn areas_hold_far_from_the_origin() {
    let corners = [(0.0, 0.0), (0.0, 2.0), (3.0, 2.0), (3.0, 0.0)];
    let mut outline = corners.map(|(x, z)| Vec3::new(x + 1e6, x, z - 1e6));
    assert_eq!(polygon_area_xz(&outline), 6.0);
    outline.reverse();
    assert_eq!(polygon_area_xz(&outline), -6.0);
    assert_eq!(polygon_area_xz(&[]), 0.0);
    assert_eq!(Scene::new().cuboid([0.0; 3], [1.0, 2.0, 3.0]).build().surface_area(), 22.0);
}

#[test]
fn the_hull_of_points_in_a_line_is_its_two_ends() {
    let hull = convex_hull_xz([2.0, 0.0, 3.0, 1.0, 3.0].map(Vec3::splat));
    assert_eq!(hull, [Vec3::ZERO, Vec3::splat(3.0)]);
}

#[test]
fn a_ray_hits_from_either_side_but_not_backwards_or_edge_on() {
    let triangle = [Vec3::ZERO, Vec3::Z * 4.0, Vec3::X * 4.0];
    let cast = |origin: [f32; 3], direction| intersect_ray_triangle(origin, direction, triangle);
    assert_eq!(cast([1.0, 6.0, 1.0], Vec3::Y * -2.0), Some(3.0));
    assert_eq!(cast([1.0, -2.0, 1.0], Vec3::Y), Some(2.0));
    assert_eq!(cast([1.0, 2.0, 1.0], Vec3::Y), None);
    assert_eq!(cast([3.0, 2.0, 3.0], Vec3::NEG_Y), None);
    assert_eq!(cast([-1.0, 0.0, 1.0], Vec3::X), None);
    assert_eq!(cast([f32::NAN, 1.0, 1.0], Vec3::NEG_Y), None);
}

#[test]
fn a_segment_stops_at_the_nearest_floor() {
    let floors = Scene::new().floor([0.0; 2], [9.0; 2], 0.0).floor([0.0; 2], [9.0; 2], 3.0).build();
    let hit = floors.raycast([2.0, 4.0, 1.0], [2.0, -4.0, 1.0]).unwrap();
    assert_eq!((hit.t, hit.position, hit.normal), (0.125, Vec3::new(2.0, 3.0, 1.0), Vec3::Y));
    assert_eq!(floors.raycast([2.0, 4.0, 1.0], [2.0, 3.5, 1.0]), None);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_hull_is_strictly_convex_and_holds_every_point(
        cells in prop::collection::vec((-6_i8..6, -6_i8..6), 8..60),
    ) {
        let points: Vec<_> = cells.iter().map(|&(x, z)| Vec3::new(x.into(), 1.0, z.into())).collect();
        let hull = convex_hull_xz(&points);
        prop_assert!(hull.len() >= 3);
        for (i, &a) in hull.iter().enumerate() {
            let (b, c) = (hull[(i + 1) % hull.len()], hull[(i + 2) % hull.len()]);
            prop_assert!(points.contains(&a) && (b - a).cross(c - a).y > 0.0);
            prop_assert!(points.iter().all(|&p| (b - a).cross(p - a).y >= 0.0));
        }
    }

    #[test]
    fn no_ray_slips_through_an_edge_of_a_closed_surface(
        origin in [1.0_f32..6.0, 5.0..9.0, 1.0..6.0],
        along in 0.05_f32..0.95,
    ) {
        let ground = Scene::new().terrain([0.0; 2], [7.0; 2], 0.7, |x, z| (x * z).sin() / 9.0).build();
        let on_edge = Vec3::from(origin).with_y(0.0).lerp(Vec3::new(3.5, 0.0, 3.5), along).x;
        let target = Vec3::new(on_edge, (on_edge * on_edge).sin() / 9.0, on_edge);
        let vertex = ground.positions().nth(60).unwrap();
        for aim in [target, vertex] {
            prop_assert!(ground.raycast(origin, aim * 2.0 - Vec3::from(origin)).is_some());
        }
    }
}
