//! The search index and the hierarchy follow edits among many wide links, and change no path.

use waymark::{HierarchicalPathfinder, NavMeshQuery, QueryFilter};

use super::*;

/// A town with the links of an agent who jumps, drops and climbs. No two share an index.
fn town(seed: u64) -> NavMesh {
    let agent = landmark::AgentProfile::default()
        .with_jump_distance(3.0)
        .with_drop_height(4.0)
        .with_climb_height(2.5);
    let level = recast_test_levels::town(130.0, seed);
    let mut mesh = bake_mesh(&level, landmark::RecastConfig::for_agent(agent).with_tile_size(48));
    mesh.generate_links(&agent, &level.vertices, &level.indices).unwrap();
    mesh
}

/// Puts obstacles beside some links, takes some away, and adds some that are real shortcuts.
fn edited(base: &NavMesh, seed: u64) -> NavMesh {
    let (mut random, links) = (Random::new(seed), Vec::from_iter(base.off_mesh_connections()));
    let mut pick = || links[random.below(links.len())];
    let cuts = [(); 6].map(|()| Cut::around([pick().1.end], 1.0, 0.1).unwrap());
    let mut mesh = with_cuts(base, &cuts);
    let gone = std::collections::BTreeMap::from_iter([(); 6].map(|()| pick()));
    mesh.remove_off_mesh_connections(gone.keys().copied()).unwrap();
    let places = spots(base, 5, seed);
    let shortcuts = places.iter().map(|&(_, start)| {
        let way = at(random.range(-12.0, 12.0), random.range(-12.0, 12.0));
        let end = NavMeshQuery::new(base).find_nearest_poly(
            start + way,
            [20.0; 3],
            &QueryFilter::default(),
        );
        let link = OffMeshConnection {
            spans: [at(way.z, -way.x) * 0.3; 2],
            ..OffMeshConnection::new(start, end.unwrap().1)
        };
        link.with_cost(if seed.is_multiple_of(3) { 0.5 } else { 1.0 })
            .with_bidirectional(random.chance(0.5))
    });
    with_links(mesh, gone.into_values().step_by(2).copied().chain(shortcuts))
}

#[test]
fn an_index_from_before_or_after_an_edit_changes_no_path() {
    let (filter, indexed) = (QueryFilter::default(), town(1));
    let (plain, mut query, mut crossings) = (town(1), NavMeshQuery::new(&indexed), 0);
    // On a mesh of this size, only the call builds one.
    assert!(plain.poly_count() < 2048 && indexed.prepare_shortest_paths() > 0);
    for seed in 0..6 {
        let [plain, indexed] = [&plain, &indexed].map(|base| edited(base, seed));
        if seed >= 4 {
            indexed.prepare_shortest_paths();
        }
        query.set_nav_mesh(&indexed);
        let mut oracle = NavMeshQuery::new(&plain);
        for pair in spots(&plain, 300, seed).chunks(2) {
            let [(from, start), (to, end)] = [pair[0], pair[1]];
            let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
            assert_eq!(path, oracle.find_shortest_path(from, to, start, end, &filter).unwrap());
            crossings += path.straight().links().len();
        }
    }
    assert!(crossings > 200, "{crossings}");
}

#[test]
fn a_repaired_hierarchy_gives_the_paths_of_a_new_one_within_its_bound() {
    let (filter, base) = (QueryFilter::default(), town(2));
    let mut repaired = HierarchicalPathfinder::new(&base, &filter, Default::default()).unwrap();
    for seed in [1, 2, 4] {
        let mesh = edited(&base, seed);
        let mut fresh = HierarchicalPathfinder::new(&mesh, &filter, Default::default()).unwrap();
        let mut query = NavMeshQuery::new(&mesh);
        let on_links =
            mesh.off_mesh_connections().map(|(poly, link)| (poly, link.start)).step_by(9);
        let places = spots(&mesh, 200, seed);
        for (&(from, start), (to, end)) in
            places.iter().zip(on_links.chain(places.iter().rev().copied()))
        {
            let path = repaired.find_path(&mut query, from, to, start, end).unwrap();
            assert_eq!(path, fresh.find_path(&mut query, from, to, start, end).unwrap());
            let shortest = query.find_shortest_path(from, to, start, end, &filter).unwrap();
            assert_eq!(path.is_partial(), shortest.is_partial());
            let length = plan_length(&query.find_straight_path(start, end, &path).unwrap());
            assert!(
                to.is_off_mesh()
                    || path.is_partial()
                    || length <= 1.15 * shortest.straight().length() + 1.0
            );
        }
    }
}
