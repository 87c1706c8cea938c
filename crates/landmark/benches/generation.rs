//! The time of a bake. `benches/` at the top of the repository compares it with C++.

use criterion::Criterion;
use landmark::{Partition, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::{mesh_path, town};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let hill = TriMesh::from_obj(mesh_path("hill.obj")).expect("the level is in the repository");
    let (town, config) = (town(100.0, 1), RecastConfig::default);
    let bakes = [
        ("hill", &hill, config()),
        ("town", &town, config()),
        ("town, compat", &town, config().with_compat(true)),
        ("town, monotone", &town, config().with_partition(Partition::Monotone)),
        ("town, tiles of 64", &town, config().with_tile_size(64)),
    ];
    for (name, level, config) in bakes {
        let builder = RecastBuilder::new(config);
        let bake = || builder.tiled(&level.vertices, &level.indices)?.build_all();
        criterion.bench_function(name, |bencher| bencher.iter(|| bake().expect("the level bakes")));
    }
    let heightfield = || RecastBuilder::default().build_heightfield(&town.vertices, &town.indices);
    criterion.bench_function("town, heightfield only", |bencher| bencher.iter(heightfield));
    criterion.final_summary();
}
