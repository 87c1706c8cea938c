//! One second of a crowd that walks about a town of 320 m, with every route already planned.

use criterion::{BatchSize, BenchmarkId, Criterion};
use landmark::{RecastBuilder, RecastConfig};
use waymark::rand_core::SeedableRng;
use waymark::{NavMesh, NavMeshQuery, QueryFilter};
use waymark_crowd::{AgentParams, AvoidanceMethod, Crowd, CrowdConfig};

const DT: f32 = 1.0 / 60.0;

fn walking(mesh: &NavMesh, agents: usize, avoidance: AvoidanceMethod) -> Crowd {
    let (mut query, mut rng) = (NavMeshQuery::new(mesh), rand_pcg::Pcg32::seed_from_u64(1));
    let mut point = || query.find_random_point(&QueryFilter::default(), &mut rng).unwrap().1;
    let mut crowd = Crowd::new(mesh, agents, 0.6);
    crowd.set_config(CrowdConfig::default().with_avoidance(avoidance)).unwrap();
    for _ in 0..agents {
        let id = crowd.add_agent(point(), AgentParams::default()).unwrap();
        crowd.move_to(id, point()).unwrap();
    }
    (0..180).for_each(|_| crowd.update(DT).unwrap());
    crowd
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let level = recast_test_levels::town(320.0, 1);
    let builder = RecastBuilder::new(RecastConfig { tile_size: 64, ..Default::default() });
    let mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    let mut group = criterion.benchmark_group("crowd_update, 60 steps");
    for (name, method) in [("sampling", AvoidanceMethod::Sampling), ("orca", AvoidanceMethod::Orca)]
    {
        for agents in [100, 1_000] {
            let start = walking(&mesh, agents, method);
            // Each sample starts from the same state, or later ones would time agents at rest.
            let second = |crowd: &mut Crowd| (0..60).for_each(|_| crowd.update(DT).unwrap());
            group.bench_function(BenchmarkId::new(name, agents), |bencher| {
                bencher.iter_batched_ref(|| start.clone(), second, BatchSize::PerIteration);
            });
        }
    }
}
