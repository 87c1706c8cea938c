//! The index under edits: it must never change a path.

use recast_test_levels::{Random, Scene};
use waymark::{
    Cut, NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter, TileData, Vec3,
};

use super::brute_force::shortest_length_below;
use crate::support::*;

const SIDE: f32 = 90.0;

/// A floor with turned blocks that are too low to walk under and too thin to stand on.
fn yard(seed: u64, blocks: usize) -> NavMesh {
    let (mut scene, mut random) = (floor(SIDE, SIDE), Random::new(seed));
    for _ in 0..blocks {
        let block = Scene::new().cuboid([0.0; 3], [random.range(0.4, 12.0), 1.5, 0.5]);
        let angle = if random.chance(0.5) { 0.0 } else { random.range(0.0, 3.1) };
        let [x, z] = [(); 2].map(|()| random.range(13.0, SIDE - 13.0));
        scene = scene.place(block, angle, [x, 0.0, z]);
    }
    bake(scene, 16)
}

/// Rows of equal pillars, between which many ways are exactly as long as each other.
fn colonnade() -> NavMesh {
    let corner = |index: i32| [6 + index % 14 * 6, 6 + index / 14 * 6].map(|at| at as f32);
    let pillar =
        |scene: Scene, [x, z]: [f32; 2]| scene.cuboid([x, 0.0, z], [x + 0.9, 1.5, z + 0.9]);
    let level = (0..14 * 14).map(corner).fold(floor(SIDE, SIDE), pillar).build();
    let config = landmark::RecastConfig { tile_size: 20, ..Default::default() };
    bake_mesh(&level, config.with_precision(landmark::Precision::Voxel))
}

/// Two meshes that get the same edits, of which only the first has an index.
struct Twins {
    meshes: [NavMesh; 2],
    /// The tiles that obstacles are cut from.
    bases: Vec<TileData>,
    /// Other ground for the same places.
    spares: Vec<TileData>,
    random: Random,
}

impl Twins {
    fn new(mesh: &NavMesh, spare: &NavMesh, seed: u64) -> Self {
        let [bases, spares] =
            [mesh, spare].map(|mesh| Vec::from_iter(mesh.tiles().map(|tile| tile.data().clone())));
        let meshes = [(); 2].map(|()| {
            let mut copy = NavMesh::new(*mesh.params()).unwrap();
            copy.replace_ground([], bases.clone()).unwrap();
            copy
        });
        Self { meshes, bases, spares, random: Random::new(seed) }
    }

    fn edit(&mut self, may_close: bool) {
        let ends = spots(&self.meshes[0], 2, self.random.below(1 << 30) as u64);
        let (random, [(poly, here), (_, there)]) = (&mut self.random, [ends[0], ends[1]]);
        let tile = random.below(self.bases.len());
        let (min, max) = self.bases[tile].bounds();
        let corner = |_| min.lerp(max, 0.5) + at(random.range(-2.2, 2.2), random.range(-2.2, 2.2));
        let obstacles =
            [Cut::new([0, 1, 2].map(corner)).unwrap().between(min.y - 1.0, max.y + 1.0)];
        let link = OffMeshConnection::new(here, here.move_towards(there, random.range(1.0, 40.0)))
            .with_bidirectional(random.chance(0.5))
            .with_cost([1.0, 1.0, 2.0, 0.5, 0.0][random.below(5)]);
        let (kind, spare) = (random.below(12), &self.spares[random.below(self.spares.len())]);
        for mesh in &mut self.meshes {
            match kind {
                0 => drop(mesh.add_off_mesh_connection(link).unwrap()),
                1 => drop(mesh.replace_ground([], [spare.clone()]).unwrap()),
                2 | 3 if may_close => mesh.set_poly_flags(poly, PolyFlags::DISABLED).unwrap(),
                _ => drop(
                    mesh.replace_ground([], self.bases[tile].cut(&obstacles).unwrap()).unwrap(),
                ),
            }
        }
    }
}

/// Calls `check` with the mesh, the ends and the length of each full path.
fn compare(mut twins: Twins, may_close: bool, mut check: impl FnMut(&NavMesh, [Vec3; 2], f32)) {
    let (mut query, filter) =
        (NavMeshQuery::owned(twins.meshes[0].clone()), QueryFilter::default());
    for round in 0..9 {
        if round % 3 == 0 {
            twins.meshes[0].prepare_shortest_paths();
        }
        // One query follows all edits, and the other is new. The second mesh is too small to get an index.
        query.set_nav_mesh(&twins.meshes[0]);
        let mut plain = NavMeshQuery::new(&twins.meshes[1]);
        assert!(twins.meshes[1].poly_count() < 2048);
        for (&[(from, start), (to, end)], count) in
            spots(&twins.meshes[0], 160, round).as_chunks().0.iter().zip(0..)
        {
            let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
            assert_eq!(
                path,
                plain.find_shortest_path(from, to, start, end, &filter).unwrap(),
                "round {round}"
            );
            if !path.is_partial() && count < 4 {
                check(&twins.meshes[0], [start, end], path.corridor().cost());
            }
        }
        (0..12).for_each(|_| twins.edit(may_close));
    }
}

#[test]
fn under_random_edits_lengths_equal_a_visibility_graphs() {
    let mut compared = 0;
    for seed in 0..2 {
        // A closed polygon may touch a wall in a point, through which the brute force would slip.
        compare(
            Twins::new(&yard(seed, 45), &yard(seed, 0), seed),
            false,
            |mesh, [start, end], length| {
                let expected = shortest_length_below(mesh, [start, end], f64::from(length) + 0.1);
                assert!(
                    (expected - f64::from(length)).abs() < 4e-3,
                    "{length} is not {expected}: {start} to {end}"
                );
                compared += 1;
            },
        );
    }
    assert!(compared > 60);
}

#[test]
fn a_path_is_the_same_with_and_without_the_index_even_among_ties_and_storeys() {
    let town = |seed| {
        let config = landmark::RecastConfig { tile_size: 32, ..Default::default() };
        bake_mesh(&recast_test_levels::town(110.0, seed), config)
    };
    let [colonnade, town] = [colonnade(), town(5)];
    for (mesh, seed) in [(&colonnade, 1), (&town, 2), (&town, 3)] {
        compare(Twins::new(mesh, mesh, seed), true, |_, _, _| ());
    }
}

#[test]
fn the_index_is_no_larger_than_the_mesh_and_goes_with_its_ground() {
    let level = recast_test_levels::town(150.0, 1);
    let config = landmark::RecastConfig { tile_size: 64, ..Default::default() };
    let file = bake_mesh(&level, config).to_binary_bytes().unwrap();
    let mut mesh = NavMesh::default();
    let loaded = allocation_counter::measure(|| mesh = NavMesh::from_bytes(&file).unwrap());
    let indexed = allocation_counter::measure(|| assert!(mesh.prepare_shortest_paths() > 0));
    assert!(indexed.bytes_current <= loaded.bytes_current, "{indexed:?} against {loaded:?}");

    let cells = Vec::from_iter(mesh.tiles().map(|tile| [tile.header().x, tile.header().z]));
    let emptied =
        allocation_counter::measure(|| drop(mesh.replace_ground(cells.clone(), []).unwrap()));
    let left = loaded.bytes_current + indexed.bytes_current + emptied.bytes_current;
    assert!(left < indexed.bytes_current / 4, "{left} bytes are left");
}

#[test]
fn searches_that_may_start_no_thread_build_the_index_themselves_and_keep_their_paths() {
    let config = landmark::RecastConfig { tile_size: 64, ..Default::default() };
    let (mesh, filter) =
        (bake_mesh(&recast_test_levels::town(240.0, 2), config), QueryFilter::default());
    let (pairs, mut query) = (spots(&mesh, 200, 1), NavMeshQuery::new(&mesh));
    let mut paths = || {
        let path = |&[(from, start), (to, end)]: &[Spot; 2]| {
            query.find_shortest_path(from, to, start, end, &filter).unwrap()
        };
        landmark::on_this_thread(|| Vec::from_iter(pairs.as_chunks().0.iter().map(path)))
    };
    let first = paths();
    (0..80).for_each(|_| assert!(paths() == first));
    // Finding it ready takes no memory.
    assert_eq!(
        allocation_counter::measure(|| assert!(mesh.prepare_shortest_paths() > 0)).count_total,
        0
    );
}
