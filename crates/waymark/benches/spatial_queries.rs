//! The queries that a game makes every frame.

mod common;

use criterion::Criterion;
use waymark::{NavMeshQuery, QueryFilter};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (mesh, filter) = (common::town(), QueryFilter::default());
    let (mut query, mut pair) = (NavMeshQuery::new(&mesh), common::pairs(&mesh));
    let mut next = |reach: f32| {
        let [(poly, start), (_, far)] = pair();
        (poly, start, start + (far - start).clamp_length_max(reach))
    };
    let (mut hit, mut moved, mut around) = Default::default();
    criterion.bench_function("nearest polygon", |bencher| {
        bencher.iter(|| query.snap(next(1.0).2, &filter));
    });
    criterion.bench_function("raycast", |bencher| {
        bencher.iter(|| {
            let (poly, start, end) = next(30.0);
            query.raycast_into(poly, start, end, &filter, &mut hit)
        });
    });
    criterion.bench_function("move along surface", |bencher| {
        bencher.iter(|| {
            let (poly, start, end) = next(0.5);
            query.move_along_surface_into(poly, start, end, &filter, &mut moved)
        });
    });
    criterion.bench_function("distance to wall", |bencher| {
        bencher.iter(|| {
            let (poly, center, _) = next(0.0);
            query.find_distance_to_wall(poly, center, 10.0, &filter)
        });
    });
    criterion.bench_function("polygons around a circle", |bencher| {
        bencher.iter(|| {
            let (poly, center, _) = next(0.0);
            query.find_polys_around_circle_into(poly, center, 10.0, &filter, &mut around)
        });
    });
    criterion.final_summary();
}
