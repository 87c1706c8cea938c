//! The mesh and the points that both benchmarks use.

use landmark::{RecastBuilder, RecastConfig};
use waymark::rand_core::SeedableRng;
use waymark::{NavMesh, NavMeshQuery, PolyRef, QueryFilter, Vec3};

/// A town of 320 m in tiles of 64.
pub(crate) fn town() -> NavMesh {
    let level = recast_test_levels::town(320.0, 1);
    let builder = RecastBuilder::new(RecastConfig { tile_size: 64, ..Default::default() });
    NavMesh::bake(&builder, &level.vertices, &level.indices).expect("the town bakes")
}

/// Pairs of seeded points, for ever.
pub(crate) fn pairs(mesh: &NavMesh) -> impl FnMut() -> [(PolyRef, Vec3); 2] + use<> {
    let (mut query, mut rng) = (NavMeshQuery::new(mesh), rand_pcg::Pcg32::seed_from_u64(1));
    let mut point =
        || query.find_random_point(&QueryFilter::default(), &mut rng).expect("it has polygons");
    let pairs: Vec<_> = (0..1024).map(|_| [point(), point()]).collect();
    let mut next = 0;
    move || {
        next = (next + 1) % pairs.len();
        pairs[next]
    }
}
