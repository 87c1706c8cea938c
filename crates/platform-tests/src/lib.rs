//! Seeded jobs whose results must be the same on every platform. The tests pin their hashes, and
//! the example `speed` times them.

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use waymark::rand_core::SeedableRng;
use waymark::{NavMesh, NavMeshQuery, PolyRef, QueryFilter, Vec3};
use waymark_crowd::{AgentParams, Crowd};

/// A point on a mesh, and its polygon.
pub type Spot = (PolyRef, Vec3);

/// A checksum that does not depend on the platform or on the version of Rust.
pub fn hash(bytes: &[u8]) -> u64 {
    // Our postcard files end in their own CRC-64/XZ, which gives all of them the same one.
    crc::Crc::<u64>::new(&crc::CRC_64_GO_ISO).checksum(bytes)
}

/// The [`hash`] of the coordinates' bits.
pub fn hash_points(points: &[Vec3]) -> u64 {
    hash(&Vec::from_iter(points.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes)))
}

/// Bakes with the default agent, in tiles.
pub fn bake(level: &TriMesh) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig { tile_size: 64, ..Default::default() });
    NavMesh::bake(&builder, &level.vertices, &level.indices).expect("the level bakes")
}

/// Starts and goals, spread evenly over the mesh.
pub fn journeys(mesh: &NavMesh, count: usize) -> Vec<[Spot; 2]> {
    let (mut query, mut rng) = (NavMeshQuery::new(mesh), rand_pcg::Pcg32::seed_from_u64(1));
    let mut spot = |()| query.find_random_point(&QueryFilter::default(), &mut rng).expect("ground");
    (0..count).map(|_| [(); 2].map(&mut spot)).collect()
}

/// The waypoints of Detour's path for each journey, one path after the other.
pub fn waypoints(mesh: &NavMesh, journeys: &[[Spot; 2]]) -> Vec<Vec3> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let path = |&[(from, start), (to, end)]: &[Spot; 2]| {
        let corridor = query.find_path(from, to, start, end, &filter).expect("both are ground");
        query.find_straight_path(start, end, &corridor).expect("it is a corridor").to_vec()
    };
    journeys.iter().flat_map(path).collect()
}

/// A crowd with an agent setting out on each journey.
pub fn crowd(mesh: &NavMesh, journeys: &[[Spot; 2]]) -> Crowd {
    let mut crowd = Crowd::new(mesh, journeys.len(), 0.6);
    for &[(_, start), (to, end)] in journeys {
        let agent = crowd.add_agent(start, AgentParams::default()).expect("there is room");
        crowd.request_move_target(agent, to, end).expect("it is ground");
    }
    crowd
}

/// Steps a crowd at 60 Hz, and returns the hash of its state.
pub fn march(crowd: &mut Crowd, steps: usize) -> u64 {
    (0..steps).for_each(|_| crowd.update(1.0 / 60.0).expect("the step is valid"));
    crowd.state_hash()
}
