//! One hierarchy answers for every set of keys as a flood of the polygons does.

use std::collections::{BTreeMap, BTreeSet};

use recast_test_levels::Random;
use waymark::{
    Cut, HierarchicalConfig, HierarchicalPathfinder, Islands, Keys, NavMesh, NavMeshQuery,
    OffMeshConnection, PolyFilter, PolyPath, PolyRef, QueryFilter, Vec3, WithKeys,
};

use crate::islands::edit_at_random;
use crate::support::*;

const KEYS: [&str; 4] = ["red", "green", "blue", "gold"];

/// The last one is never set, and so admits nobody.
const GATES: usize = 12;

fn flood(mesh: &NavMesh, from: PolyRef, filter: &impl PolyFilter) -> BTreeSet<PolyRef> {
    let (mut reached, mut stack) = (BTreeSet::new(), vec![from]);
    while let Some(poly) = stack.pop().map(|poly| mesh.poly(poly).unwrap()) {
        if filter.admits(poly.info()) && reached.insert(poly.reference()) {
            stack.extend(poly.links().iter().map(|link| link.target()));
        }
    }
    reached
}

/// Adds gated ground or a gated link, changes a lock, or makes an edit that has no gate.
fn edit(mesh: &mut NavMesh, random: &mut Random) {
    let [(poly, from), (_, to)] = spots(mesh, 2, random.next_u64())[..] else { unreachable!() };
    let gate = random.below(GATES) as u64;
    match random.below(8) {
        0 | 1 => {
            let reach = at(random.range(-25.0, 25.0), random.range(-25.0, 25.0));
            let cuts =
                [Cut::around([from - reach, from + reach], 1.0, 0.3).unwrap().with_gate(gate)];
            let is_near = |tile: &&waymark::MeshTile| {
                let header = tile.header();
                tile.reference() == poly.tile()
                    || flat(from.clamp(header.bmin, header.bmax) - from).length() < 15.0
            };
            let near = mesh.tiles().filter(is_near);
            let (old, new): (Vec<_>, Vec<_>) =
                near.map(|tile| (tile.reference(), tile.data().cut(&cuts).unwrap())).unzip();
            mesh.exchange_ground(old, new.into_iter().flatten()).unwrap();
        }
        2 => {
            let link = OffMeshConnection::new(from, to).with_bidirectional(random.chance(0.4));
            mesh.add_off_mesh_connection(link.with_gate(gate)).unwrap();
        }
        3..6 if gate + 1 < GATES as u64 => {
            mesh.set_gate(gate, KEYS[random.below(KEYS.len())], random.chance(0.8)).unwrap();
        }
        _ => edit_at_random(mesh, &mut Vec::new(), random),
    }
}

/// Checks one trip, and returns whether the goal can be reached.
fn check_trip(
    mesh: &NavMesh,
    pathfinder: &mut HierarchicalPathfinder,
    [(from, start), (to, end)]: [Spot; 2],
    keys: &Keys,
) -> (bool, PolyPath) {
    let (mut query, mut path) = (NavMeshQuery::new(mesh), PolyPath::default());
    pathfinder.find_path_with_keys_into(&mut query, from, to, start, end, keys, &mut path).unwrap();
    let filter = WithKeys::new(mesh, keys, QueryFilter::default());
    let (reached, islands) = (flood(mesh, from, &filter), pathfinder.islands());
    assert_eq!(islands.can_reach_with_keys(from, to, keys).unwrap(), reached.contains(&to));
    if !reached.is_empty() {
        assert!(path[0] == from && query.is_valid_path(&path, &filter));
        assert_eq!(path.is_partial(), !reached.contains(&to));
        let gap = |&poly: &PolyRef| query.closest_point_on_poly(poly, end).unwrap().0.distance(end);
        let ground = reached.iter().filter(|poly| !poly.is_off_mesh());
        let least = ground.map(gap).fold(f32::INFINITY, f32::min);
        assert_near(gap(&path[path.len() - 1]), least, 0.05);
        let comes =
            |distance| islands.can_come_within_with_keys(from, end, distance, keys).unwrap();
        assert!(comes(least + 0.05) && !comes((least - 0.05).max(0.0)));
    }
    (reached.contains(&to), path)
}

#[test]
fn any_keys_get_the_answers_of_a_flood_after_any_edits() {
    let (filter, mut answers) = (QueryFilter::default(), BTreeMap::new());
    for seed in 0..9 {
        let (mut mesh, mut random) = (towns()[1].clone(), Random::new(seed));
        let config =
            HierarchicalConfig::default().with_cluster_size([6.0, 15.0, 40.0][seed as usize % 3]);
        let mut repaired = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
        for step in 0..40 {
            (0..1 + step % 4).for_each(|_| edit(&mut mesh, &mut random));
            let mut new = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
            let polys: Vec<_> = mesh.polys().collect();
            for _ in 0..6 {
                let keys: Keys = KEYS.into_iter().filter(|_| random.chance(0.6)).collect();
                let ends = [(); 2].map(|()| polys[random.below(polys.len())]).map(|poly| {
                    let query = NavMeshQuery::new(&mesh);
                    let middle = query.closest_point_on_poly(poly.reference(), poly.center());
                    (poly.reference(), middle.unwrap().0)
                });
                let (with_keys, path) = check_trip(&mesh, &mut repaired, ends, &keys);
                assert_eq!(path, check_trip(&mesh, &mut new, ends, &keys).1);
                let (without, _) = check_trip(&mesh, &mut repaired, ends, &Keys::default());
                assert_eq!(repaired.islands().can_reach(ends[0].0, ends[1].0).unwrap(), without);
                *answers.entry([with_keys, without]).or_insert(0) += 1;
            }
            assert_eq!(repaired.islands().count(), new.islands().count());
        }
    }
    assert!(answers.len() == 3 && answers.values().all(|&count| count > 50), "{answers:?}");
}

/// Squares that do not touch, in rows of 100, and the middle of each.
fn platforms(count: usize) -> (NavMesh, Vec<Spot>) {
    let cells = (0..count as i32).map(|i| [2 * (i % 100), 2 * (i / 100)]);
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles(cells.clone().map(|[x, z]| square_tile(x, z, 0, 0.0))).unwrap();
    let middle = |[x, z]: [i32; 2]| at(32.0 * x as f32 + 16.0, 32.0 * z as f32 + 16.0);
    let middles = cells.map(|cell| snap(&mesh, middle(cell))).collect();
    (mesh, middles)
}

/// Link `i` belongs to gate `i`, whose key is `i`.
fn add_locked_links(mesh: &mut NavMesh, ends: Vec<[Vec3; 2]>) {
    (0..ends.len()).for_each(|i| mesh.set_gate(i as u64, &i.to_string(), true).unwrap());
    let links = ends.iter().zip(0..).map(|(&[a, b], i)| OffMeshConnection::new(a, b).with_gate(i));
    mesh.add_off_mesh_connections(links).unwrap();
}

#[test]
fn a_chain_of_a_thousand_gates_leads_as_far_as_the_first_missing_key() {
    let (mut mesh, middles) = platforms(1_001);
    add_locked_links(&mut mesh, middles.windows(2).map(|pair| [pair[0].1, pair[1].1]).collect());
    let filter = QueryFilter::default();
    let mut pathfinder = HierarchicalPathfinder::new(&mesh, &filter, Default::default()).unwrap();
    assert_eq!(pathfinder.islands().count(), 1_001);
    for missing in [0, 1, 537, 999, 1_000] {
        let keys: Keys = (0..1_000).filter(|&i| i != missing).map(|i| i.to_string()).collect();
        let with_own_keys = Islands::new(&mesh, &WithKeys::new(&mesh, &keys, &filter)).unwrap();
        for goal in [missing, (missing + 1).min(1_000), 1_000] {
            let (is_reached, path) =
                check_trip(&mesh, &mut pathfinder, [middles[0], middles[goal]], &keys);
            assert_eq!(is_reached, goal <= missing);
            assert!(!is_reached || path.len() == 2 * goal + 1);
            assert_eq!(with_own_keys.can_reach(middles[0].0, middles[goal].0).unwrap(), is_reached);
        }
    }
}

#[test]
fn each_of_ten_thousand_gates_opens_to_its_own_key() {
    // Each platform of the first row is the hall of the hundred rooms in its column.
    let (mut mesh, middles) = platforms(10_100);
    let (halls, rooms) = middles.split_at(100);
    let corridors = halls.windows(2).map(|pair| OffMeshConnection::new(pair[0].1, pair[1].1));
    mesh.add_off_mesh_connections(corridors).unwrap();
    add_locked_links(&mut mesh, (0..10_000).map(|i| [halls[i % 100].1, rooms[i].1]).collect());
    let mut pathfinder =
        HierarchicalPathfinder::new(&mesh, &QueryFilter::default(), Default::default()).unwrap();
    let keys: Keys = (0..10_000).step_by(3).map(|i| i.to_string()).collect();
    for unlocked in [1, 9_998] {
        mesh.set_gate(unlocked as u64, "spare", false).unwrap();
        pathfinder.update(&mesh).unwrap();
        for (i, room) in rooms.iter().enumerate() {
            let is_reached = pathfinder.islands().can_reach_with_keys(rooms[0].0, room.0, &keys);
            assert_eq!(is_reached.unwrap(), i % 3 == 0 || i == 1 || i == unlocked, "room {i}");
        }
    }
    for room in [4_000, 4_002, 9_998] {
        check_trip(&mesh, &mut pathfinder, [rooms[0], rooms[room]], &keys);
    }
}

#[test]
fn more_islands_than_the_table_of_one_way_links_holds_are_searched() {
    let (mut mesh, middles) = platforms(33_000);
    let drops = middles.windows(2).map(|pair| OffMeshConnection::new(pair[0].1, pair[1].1));
    mesh.add_off_mesh_connections(drops.map(|link| link.with_bidirectional(false))).unwrap();
    let islands = Islands::new(&mesh, &QueryFilter::default()).unwrap();
    assert_eq!(islands.count(), 33_000);
    for [a, b] in [[0, 32_999], [32_999, 0], [700, 701], [32_001, 32_000]] {
        assert_eq!(islands.can_reach(middles[a].0, middles[b].0).unwrap(), a < b);
    }
}
