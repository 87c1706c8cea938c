//! Links from an edge to an edge, against geometry and against dense rows of links between points.

mod files;
mod ground;
mod repair;
mod searches;

use recast_test_levels::Random;
use waymark::{Cut, NavMesh, OffMeshConnection, Vec3};

use crate::changes::{block, squares, with_cuts};
use crate::support::*;

/// Cuts the squares of 64 by 64 from south to north, between these values of x.
fn chasm(west: f32, east: f32) -> Cut {
    block([west, -1.0], [east, 65.0])
}

/// Two banks, which end at x = 20 and begin at x = 24. The tiles meet at z = 32.
fn banks() -> NavMesh {
    with_cuts(&squares(), &[chasm(20.0, 24.0)])
}

/// From bank to bank, between two values of z.
fn bridge(south: f32, north: f32) -> OffMeshConnection {
    OffMeshConnection::between_edges(
        [at(20.0, south), at(20.0, north)],
        [at(24.0, south), at(24.0, north)],
    )
}

fn with_links(mut mesh: NavMesh, links: impl IntoIterator<Item = OffMeshConnection>) -> NavMesh {
    mesh.add_off_mesh_connections(links).unwrap();
    mesh
}

/// The lane of a link that starts nearest to a point.
fn lane_near(link: &OffMeshConnection, point: Vec3) -> [Vec3; 2] {
    link.lane(0.5 + (point - link.start).dot(link.spans[0]) / link.spans[0].length_squared())
}

/// Four strips of ground with blocks on them, and links over the three chasms. Their edges lie on the rim
/// or at any angle further in, and some go one way. The blocks cover parts of them.
fn random_strips(seed: u64) -> (NavMesh, Vec<OffMeshConnection>) {
    let (mut random, mut cuts, mut links) = (Random::new(seed), Vec::new(), Vec::new());
    for west in [12.0, 26.0, 44.0] {
        cuts.push(chasm(west, west + 3.0));
        for _ in 0..2 {
            let (z, is_on_rim) = (random.range(10.0, 54.0), random.chance(0.5));
            let mut edge = |rim: f32, inland: f32| {
                [-1.0, 1.0].map(|side| {
                    let depth = if is_on_rim { 0.0 } else { random.range(0.2, 3.0) };
                    at(rim + inland * depth, z + side * random.range(1.0, 9.0))
                })
            };
            let link = OffMeshConnection::between_edges(edge(west, -1.0), edge(west + 3.0, 1.0));
            links.push(link.with_bidirectional(random.chance(0.7)).with_id(links.len() as u32));
        }
    }
    for _ in 0..14 {
        let [x, z] = [(); 2].map(|()| random.range(0.0, 60.0));
        cuts.push(block([x, z], [x + random.range(1.0, 4.0), z + random.range(1.0, 6.0)]));
    }
    (with_cuts(&squares(), &cuts), links)
}
