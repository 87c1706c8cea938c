use recast_test_levels::Random;
use waymark::{NavMeshQuery, QueryFilter};
use waymark_crowd::AvoidanceMethod::{GridSampling, Orca, Sampling};
use waymark_crowd::{
    AvoidanceQuality, LocalBoundary, Mover, ObstacleAvoidanceParams, ObstacleAvoidanceQuery,
    ProximityGrid,
};

use crate::support::*;

#[test]
fn the_grid_finds_what_brute_force_finds() {
    let (mut random, mut grid) = (Random::new(1), ProximityGrid::new(3.0).unwrap());
    for (count, spread) in [(0, 1.0), (1, 5.0), (40, 20.0), (600, 30.0), (600, 3_000.0)] {
        let mut point = || at(random.range(-spread, spread), random.range(-spread, spread));
        let points: Vec<_> = (0..count).map(|id| (id, point())).collect();
        grid.rebuild(points.iter().copied());
        for radius in [0.0, 2.0, 9.0, 400.0, f32::INFINITY].repeat(20) {
            let (center, mut found) = (point(), Vec::new());
            grid.for_each_within(center, radius, |id, _| found.push(id));
            found.sort_unstable();
            let near = points.iter().filter(|point| gap(point.1, center) <= radius);
            assert_eq!(found, near.map(|point| point.0).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_boundary_starts_with_the_nearest_wall() {
    let (mut query, filter) = (NavMeshQuery::new(small_town()), QueryFilter::default());
    let (mut boundary, mut agreed) = (LocalBoundary::new(), 0);
    for [point, _] in trips(small_town(), 200, 0.0) {
        let (poly, point) = query.snap(point, &filter).unwrap();
        boundary.update(&mut query, poly, point, 2.0, &filter).unwrap();
        let distance = |&[a, b]: &[waymark::Vec3; 2]| {
            let along = (b - a).with_y(0.0);
            gap(
                point,
                a + along * ((point - a).dot(along) / along.length_squared()).clamp(0.0, 1.0),
            )
        };
        let wall = query.find_distance_to_wall(poly, point, 2.0, &filter).unwrap();
        assert_eq!(wall.is_some(), !boundary.segments().is_empty());
        if let Some(wall) = wall {
            assert!((distance(&boundary.segments()[0]) - wall.distance).abs() < 1e-3);
            agreed += 1;
        }
    }
    assert!(agreed > 50);
}

#[test]
fn every_method_and_preset_steers_past_a_post_on_the_side_without_a_wall() {
    use AvoidanceQuality::{Good, High, Low, Medium};
    let presets = [Low, Medium, Good, High].map(|quality| (Sampling, quality));
    for (method, quality) in presets.into_iter().chain([(GridSampling, High), (Orca, High)]) {
        let (mut query, params) =
            (ObstacleAvoidanceQuery::new(), ObstacleAvoidanceParams::preset(quality));
        let ahead = at(3.0, 0.0);
        let mover =
            Mover { radius: 0.6, velocity: ahead, desired_velocity: ahead, ..Default::default() };
        assert_eq!(query.find_velocity(&mover, 3.5, method, &params).unwrap(), ahead);
        query
            .add_circle(Mover { position: at(4.0, 0.1), radius: 0.6, ..Default::default() })
            .unwrap();
        query.add_segment(at(-9.0, 0.1), at(9.0, 0.1)).unwrap();
        let velocity = query.find_velocity(&mover, 3.5, method, &params).unwrap();
        let nearest = (0..250).map(|tick| gap(velocity * tick as f32 / 100.0, at(4.0, 0.1)));
        assert!(nearest.fold(f32::MAX, f32::min) > 1.19, "{method:?} {quality:?}: {velocity}");
        assert!(velocity.x > 1.0 && velocity.z <= 0.0, "{method:?} {quality:?}: {velocity}");
    }
}

#[test]
fn two_who_both_use_orca_never_meet_within_the_horizon() {
    let (mut random, params) = (Random::new(2), ObstacleAvoidanceParams::default());
    for _ in 0..2_000 {
        let pair = [-2.5, 2.5].map(|x| {
            let mut within = |size: f32| at(random.range(-size, size), random.range(-size, size));
            let (position, velocity) = (at(x, 0.0) + within(1.8), within(2.4));
            Mover { position, radius: 0.6, velocity, desired_velocity: within(2.4) }
        });
        let [a, b] = [0, 1].map(|me| {
            let mut query = ObstacleAvoidanceQuery::new();
            query.add_circle(pair[1 - me]).unwrap();
            query.find_velocity(&pair[me], 3.5, Orca, &params).unwrap()
        });
        let apart = |time: f32| gap(pair[0].position + a * time, pair[1].position + b * time);
        assert!((0..=250).all(|tick| apart(tick as f32 / 100.0) > 1.199), "{pair:?}");
    }
}
