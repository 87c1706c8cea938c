use recast_test_levels::Random;
use waymark::{
    Islands, NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter, TileData, Vec3,
};

use crate::support::*;

/// Makes one seeded edit of any kind. Removed tiles wait on the shelf.
pub(crate) fn edit_at_random(mesh: &mut NavMesh, shelf: &mut Vec<TileData>, random: &mut Random) {
    let polys: Vec<_> = mesh.polys().map(|poly| (poly.reference(), poly.center())).collect();
    let [(poly, start), (_, end)] = [(); 2].map(|()| polys[random.below(polys.len())]);
    let connection = mesh.off_mesh_connections().map(|(poly, _)| poly).nth(random.below(6));
    match (random.below(10), connection) {
        (0..3, _) if mesh.tile_count() > 20 => shelf.push(mesh.remove_tile(poly.tile()).unwrap()),
        (3, _) if !shelf.is_empty() => {
            mesh.add_tile(shelf.swap_remove(random.below(shelf.len()))).map(drop).unwrap();
        }
        (4, Some(connection)) => mesh.remove_off_mesh_connection(connection).map(drop).unwrap(),
        (5, _) => mesh
            .add_off_mesh_connection(
                OffMeshConnection::new(start, end).with_bidirectional(random.chance(0.2)),
            )
            .map(drop)
            .unwrap(),
        (6, Some(connection)) => mesh.set_poly_flags(connection, PolyFlags::DISABLED).unwrap(),
        _ => mesh
            .set_poly_flags(
                poly,
                if random.chance(0.8) { PolyFlags::DISABLED } else { PolyFlags::WALK },
            )
            .unwrap(),
    }
}

#[test]
fn reachability_equals_a_search_after_any_edits() {
    let (filter, mut random, mut answers) = (QueryFilter::default(), Random::new(1), [0; 2]);
    for source in towns() {
        let (mut mesh, mut shelf, mut islands) =
            (source.clone(), Vec::new(), Islands::new(source, &filter).unwrap());
        for step in 0..150 {
            (0..1 + step % 3).for_each(|_| edit_at_random(&mut mesh, &mut shelf, &mut random));
            islands.update(&mesh).unwrap();
            assert_eq!(islands.count(), Islands::new(&mesh, &filter).unwrap().count());
            let mut query = NavMeshQuery::new(&mesh);
            for pair in spots(&mesh, 20, step).chunks(2) {
                let reached = !query
                    .find_path(pair[0].0, pair[1].0, pair[0].1, pair[1].1, &filter)
                    .unwrap()
                    .is_partial();
                assert_eq!(
                    islands.can_reach(pair[0].0, pair[1].0).unwrap(),
                    reached,
                    "step {step}"
                );
                answers[usize::from(reached)] += 1;
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 500), "{answers:?}");
}

#[test]
fn a_chain_of_drops_leads_down_and_never_up() {
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles((0..100).map(|i| square_tile(2 * i, 0, 0, 0.0))).unwrap();
    let middle = |i: i32| at(64.0 * i as f32 + 16.0, 16.0);
    mesh.add_off_mesh_connections(
        (0..99).map(|i| OffMeshConnection::new(middle(i), middle(i + 1)).with_bidirectional(false)),
    )
    .unwrap();
    let (islands, polys) = (
        Islands::new(&mesh, &QueryFilter::default()).unwrap(),
        Vec::from_iter((0..100).map(|i| snap(&mesh, middle(i)).0)),
    );
    assert_eq!(islands.count(), 100);
    assert!(
        (0..100)
            .all(|a| (0..100).all(|b| islands.can_reach(polys[a], polys[b]).unwrap() == (a <= b)))
    );
    assert_ne!(islands.island(polys[0]).unwrap(), islands.island(polys[1]).unwrap());
    assert_names(islands.can_reach(polys[0], Default::default()), "to");
}

#[test]
fn pruning_removes_a_roof_and_a_sealed_room_and_keeps_every_route() {
    // The rug makes the box a room, and not a solid.
    let level = floor(40.0, 40.0).floor([16.0; 2], [18.0; 2], 0.0);
    let full = bake(level.cuboid([10.0, 0.0, 10.0], [24.0, 4.0, 24.0]), 32);
    let (mut mesh, filter) = (full.clone(), QueryFilter::default());
    assert_eq!(mesh.summary().islands, 3);
    let removed = mesh.prune_unreachable(&[snap(&mesh, at(2.0, 2.0)).0], &filter).unwrap();
    let within = |point: Vec3| (flat(point) - at(17.0, 17.0)).abs().max_element() < 7.0;
    assert_eq!(
        (mesh.summary().islands, removed),
        (1, full.polys().filter(|poly| within(poly.center())).count())
    );
    let reloaded = NavMesh::from_bytes(&mesh.to_binary_bytes().unwrap()).unwrap();
    for pair in spots(&mesh, 200, 1).chunks(2) {
        assert_near(
            route(&reloaded, pair[0].1, pair[1].1).1.length(),
            route(&full, pair[0].1, pair[1].1).1.length(),
            1e-3,
        );
    }
    assert_names(mesh.prune_unreachable(&[], &filter), "seeds");
}
