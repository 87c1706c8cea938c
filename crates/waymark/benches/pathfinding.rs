//! The three ways to find a path, each from snapped points to waypoints.

mod common;

use criterion::Criterion;
use waymark::{Crossings, FlowField, HierarchicalPathfinder, NavMeshQuery, QueryFilter};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (mesh, filter) = (common::town(), QueryFilter::default());
    let (mut query, mut next) = (NavMeshQuery::new(&mesh), common::pairs(&mesh));
    let prepare =
        || HierarchicalPathfinder::new(&mesh, &filter, Default::default()).expect("it prepares");
    let (mut pathfinder, (mut corridor, mut straight, mut shortest)) =
        (prepare(), Default::default());
    criterion.bench_function("detour", |bencher| {
        bencher.iter(|| {
            let [(from, start), (to, end)] = next();
            query.find_path_into(from, to, start, end, &filter, &mut corridor)?;
            query.find_straight_path_into(start, end, &corridor, Crossings::None, &mut straight)
        });
    });
    criterion.bench_function("shortest", |bencher| {
        bencher.iter(|| {
            let [(from, start), (to, end)] = next();
            query.find_shortest_path_into(from, to, start, end, &filter, &mut shortest)
        });
    });
    criterion.bench_function("fast", |bencher| {
        bencher.iter(|| {
            let [(from, start), (to, end)] = next();
            pathfinder.find_path_into(&mut query, from, to, start, end, &mut corridor)?;
            query.find_straight_path_into(start, end, &corridor, Crossings::None, &mut straight)
        });
    });
    criterion.bench_function("prepare fast", |bencher| bencher.iter(prepare));
    criterion.bench_function("flow field", |bencher| {
        bencher.iter(|| FlowField::new(&mesh, &next()[..1], &filter));
    });
    criterion.final_summary();
}
