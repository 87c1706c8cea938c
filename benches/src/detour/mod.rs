//! Detour 1.6.0 with 32-bit refs, behind calls that speak `waymark`'s types.

pub mod aurora;
mod corridor;
mod crowd;
mod mesh;
mod query;

pub use corridor::CppCorridor;
pub use crowd::CppCrowd;
pub use mesh::CppMesh;
pub use query::{CppQuery, CppRay, Waypoint};

use landmark::RecastConfig;
use landmark_common::TriMesh;
use recast_test_levels::Random;
use waymark::{NavMesh, Poly, PolyRef, Vec3};

/// One mesh in both libraries.
pub struct Twins {
    pub cpp: CppMesh,
    pub ours: NavMesh,
}

impl Twins {
    /// C++ bakes and saves the level, and we load its file.
    pub fn baked_by_cpp(level: &TriMesh, tile_size: i32) -> Self {
        let config = RecastConfig { tile_size, ..Default::default() };
        let cpp = CppMesh::new(crate::recast::bake(level, &config).nav_mesh());
        Self { ours: NavMesh::from_binary_bytes(&cpp.save()).expect("we load its file"), cpp }
    }

    /// We save the mesh, and C++ loads our file.
    pub fn saved_by_us(ours: NavMesh) -> Self {
        Self { cpp: CppMesh::load(&ours.to_binary_bytes().expect("a set holds it")), ours }
    }
}

/// Seeded points on a mesh, each in a polygon chosen at random.
pub fn points(mesh: &NavMesh, count: usize, seed: u64) -> Vec<(PolyRef, Vec3)> {
    let (polys, mut random): (Vec<Poly<'_>>, _) = (mesh.polys().collect(), Random::new(seed));
    let query = waymark::NavMeshQuery::new(mesh);
    let point = |_| {
        let poly = polys[random.below(polys.len())];
        let weighted = poly
            .corners()
            .iter()
            .map(|&corner| corner.extend(1.0) * random.range(0.01, 1.0).powi(2))
            .reduce(|a, b| a + b);
        let point = weighted.map(|sum| sum.truncate() / sum.w).expect("it has corners");
        (poly.reference(), query.closest_point_on_poly(poly.reference(), point).expect("valid").0)
    };
    (0..count).map(point).collect()
}
