//! What is derived from a mesh, and repaired after each edit, equals what is derived afresh.

use std::collections::BTreeMap;

use recast_test_levels::Random;
use waymark::{
    Cut, HierarchicalConfig, HierarchicalPathfinder, Islands, NavMesh, NavMeshQuery,
    OffMeshConnection, PolyFlags, QueryFilter, Vec3,
};

use crate::support::*;

/// Cuts or restores a tile, takes one away, closes a polygon, or adds or removes a connection.
fn edit(mesh: &mut NavMesh, base: &NavMesh, random: &mut Random) {
    let [(poly, from), (_, to)] = spots(mesh, 2, random.next_u64())[..] else { unreachable!() };
    let tile = base.tiles().nth(random.below(base.tile_count())).unwrap();
    let (cell, middle) =
        ([tile.header().x, tile.header().z], tile.polys().next().unwrap().center());
    match random.below(8) {
        0 => mesh.set_poly_flags(poly, PolyFlags::DISABLED).unwrap(),
        1 => {
            let link = OffMeshConnection::new(from, to).with_bidirectional(random.chance(0.4));
            mesh.add_off_mesh_connection(link).unwrap();
        }
        2 => {
            let first = mesh.off_mesh_connections().next().map(|(link, _)| link);
            mesh.remove_off_mesh_connections(first).unwrap();
        }
        3 => drop(mesh.replace_ground([cell], []).unwrap()),
        _ => {
            let reach = at(random.range(-9.0, 9.0), random.range(-9.0, 9.0));
            let wall = Cut::around([middle - reach, middle + reach], 0.6, 0.05).unwrap();
            mesh.replace_ground([cell], tile.data().cut(&[wall]).unwrap()).unwrap();
        }
    }
}

#[test]
fn islands_and_the_hierarchy_follow_any_edits() {
    let (base, filter) = (&towns()[1], QueryFilter::default());
    for seed in 0..12 {
        let (mut mesh, mut random) = (base.clone(), Random::new(seed));
        let config =
            HierarchicalConfig::default().with_cluster_size([8.0, 15.0, 30.0][seed as usize % 3]);
        let mut fast = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
        for step in 0..80 {
            edit(&mut mesh, base, &mut random);
            fast.update(&mesh).unwrap();
            let (kept, fresh) = (fast.islands(), Islands::new(&mesh, &filter).unwrap());
            let mut numbers = BTreeMap::new();
            for poly in mesh.polys().map(|poly| poly.reference()) {
                let [ours, theirs] = [kept, &fresh].map(|islands| islands.island(poly).unwrap());
                assert_eq!(
                    *numbers.entry(ours).or_insert(theirs),
                    theirs,
                    "seed {seed}, step {step}"
                );
                assert!(ours < Some(kept.count()));
            }
            assert_eq!(kept.count(), fresh.count(), "seed {seed}, step {step}");

            let mut query = NavMeshQuery::new(&mesh);
            for pair in spots(&mesh, 12, step).chunks(2) {
                let [(from, start), (to, end)] = [pair[0], pair[1]];
                let is_partial =
                    query.find_path(from, to, start, end, &filter).unwrap().is_partial();
                assert_eq!(fast.islands().can_reach(from, to).unwrap(), !is_partial);
                assert_eq!(
                    fast.find_path(&mut query, from, to, start, end).unwrap().is_partial(),
                    is_partial
                );
            }
        }
    }
}

#[test]
fn a_query_that_follows_edits_finds_the_shortest_paths_of_a_new_one() {
    let (base, filter) = (&towns()[1], QueryFilter::default());
    for seed in 0..6 {
        let (mut mesh, mut random) = (base.clone(), Random::new(seed));
        let mut kept = NavMeshQuery::owned(mesh.clone());
        for step in 0..80 {
            edit(&mut mesh, base, &mut random);
            kept.set_nav_mesh(&mesh);
            for pair in spots(&mesh, 8, step).chunks(2) {
                let [(from, start), (to, end)] = [pair[0], pair[1]];
                let waypoints = |query: &mut NavMeshQuery<'_>| -> Vec<Vec3> {
                    query
                        .find_shortest_path(from, to, start, end, &filter)
                        .unwrap()
                        .straight()
                        .to_vec()
                };
                assert_eq!(
                    waypoints(&mut kept),
                    waypoints(&mut NavMeshQuery::new(&mesh)),
                    "{seed}, {step}"
                );
            }
        }
    }
}
