//! Which lanes have ground, and what edits do to them.

use waymark::{Islands, NavMeshQuery, PolyFlags, PolyRef, QueryFilter};

use super::*;

/// The lane that is taken by somebody who stands right at a point.
fn lane_at(mesh: &NavMesh, point: Vec3) -> Option<[Vec3; 2]> {
    let lanes = mesh.polys().flat_map(|poly| {
        let onto = poly.links().iter().filter(|link| link.edge().is_none());
        onto.map(move |link| {
            mesh.off_mesh_crossing(poly.reference(), link.target(), point).unwrap()
        })
    });
    let nearest = lanes.min_by(|a, b| a.start.distance(point).total_cmp(&b.start.distance(point)));
    nearest
        .filter(|lane| {
            (lane.start.z - point.z).abs() < 0.08 && (lane.start.x - point.x).abs() < 2.0
        })
        .map(|lane| [lane.start, lane.end])
}

fn pieces(mesh: &NavMesh) -> std::collections::BTreeSet<PolyRef> {
    let links = mesh.polys().flat_map(|poly| poly.links());
    links.map(|link| link.target()).filter(|poly| poly.is_off_mesh()).collect()
}

#[test]
fn edges_on_the_border_are_used_just_there_at_the_height_of_the_ground() {
    for (aside, lift) in [(0.0, 0.0), (0.02, 0.2), (-0.02, -0.2)] {
        let edges =
            [20.0 + aside, 24.0 - aside].map(|x| [4.0, 60.0].map(|z| Vec3::new(x, lift, z)));
        let link = OffMeshConnection::between_edges(edges[0], edges[1]);
        for link in [link, link.with_id(OffMeshConnection::GENERATED)] {
            let mesh = with_links(banks(), [link]);
            for z in (4..=60).map(|z| z as f32) {
                let [start, end] = lane_at(&mesh, at(20.0, z)).unwrap();
                assert!(start.distance(at(20.0, z)) < 0.021 && end.distance(at(24.0, z)) < 0.021);
            }
        }
    }
}

#[test]
fn lanes_from_the_real_ledge_reach_the_mesh_but_do_not_pass_a_pillar() {
    let ledges = recast_test_levels::Scene::new().floor([0.0; 2], [10.0, 30.0], 0.0).floor(
        [13.0, 0.0],
        [23.0, 30.0],
        0.0,
    );
    let level = ledges.cuboid([9.5, 0.0, 14.0], [10.0, 3.0, 16.0]).build();
    let link = OffMeshConnection::between_edges(
        [at(10.0, 3.0), at(10.0, 27.0)],
        [at(13.0, 3.0), at(13.0, 27.0)],
    );
    for precision in [landmark::Precision::Exact, landmark::Precision::Voxel] {
        let config = landmark::RecastConfig::default().with_precision(precision).with_tile_size(32);
        let mesh = with_links(bake_mesh(&level, config), [link]);
        for z in (12..=108).map(|quarter| quarter as f32 / 4.0) {
            let lane = lane_at(&mesh, at(9.4, z));
            if (z - 15.0).abs() <= 1.25 {
                assert_eq!(lane, None, "{precision:?} at {z}");
            } else if (z - 15.0).abs() >= 3.0 {
                let [start, end] = lane.unwrap_or_else(|| panic!("{precision:?} at {z}"));
                assert!(start.x > 8.8 && end.x < 14.2 && (end.z - start.z).abs() < 1e-3);
            }
        }
    }
}

#[test]
fn an_obstacle_takes_only_the_lanes_that_it_covers() {
    let cuts =
        [chasm(20.0, 24.0), block([19.7, 10.0], [21.0, 14.0]), block([23.0, 30.0], [24.2, 35.0])];
    let mesh = with_links(with_cuts(&squares(), &cuts), [bridge(4.0, 60.0).with_radius(3.0)]);
    for z in (4..60).map(|z| z as f32 + 0.5) {
        let is_covered = (10.0..14.0).contains(&z) || (30.0..35.0).contains(&z);
        assert_eq!(lane_at(&mesh, at(20.0, z)).is_none(), is_covered, "{z}");
    }
    let barred = with_links(
        with_cuts(&squares(), &[chasm(19.7, 24.0)]),
        [bridge(4.0, 60.0).with_radius(3.0)],
    );
    assert_eq!(barred.summary().unattached_connections, 1);
}

#[test]
fn one_handle_counts_flags_gates_and_removes_all_of_it() {
    let mut mesh = banks();
    let (polygons, bare) = (mesh.poly_count(), graph(&mesh));
    let link = mesh.add_off_mesh_connection(bridge(4.0, 60.0).with_gate(1)).unwrap();
    assert!(pieces(&mesh).len() >= 2 && pieces(&mesh).iter().all(|piece| piece.whole() == link));
    assert!(
        mesh.off_mesh_connections().map(|(poly, _)| poly).eq([link])
            && mesh.polys_of_gate(1).eq([link])
    );
    assert_eq!((mesh.poly_count(), mesh.summary().off_mesh_connections), (polygons, 1));
    let is_open = |mesh: &NavMesh| {
        [8.0, 56.0].map(|z| route(mesh, at(18.0, z), at(26.0, z)).1.length() == 8.0)
    };
    assert_eq!(is_open(&mesh), [false; 2]);
    mesh.set_gate(1, "key", false).unwrap();
    assert_eq!(is_open(&mesh), [true; 2]);
    let last = *pieces(&mesh).iter().find(|&&piece| piece != link).unwrap();
    for handle in [link, last] {
        mesh.set_poly_flags(handle, PolyFlags::DISABLED).unwrap();
        assert_eq!(is_open(&mesh), [false; 2]);
        mesh.set_poly_flags(handle, PolyFlags::WALK).unwrap();
    }
    mesh.remove_off_mesh_connection(link).unwrap();
    assert!(graph(&mesh) == bare && !mesh.is_valid_poly_ref(last));
}

#[test]
fn pieces_follow_from_what_is_there_and_not_from_the_order_of_edits() {
    let filter = QueryFilter::default();
    for seed in 0..8 {
        let (ground, links) = random_strips(seed);
        let tiles = Vec::from_iter(ground.tiles().map(|tile| tile.data().clone()));
        let (mut mesh, mut random) =
            (with_links(NavMesh::default(), links.clone()), Random::new(seed));
        let (mut islands, mut query) =
            (Islands::new(&mesh, &filter).unwrap(), NavMeshQuery::new(&ground));
        for _ in 0..12 {
            let tile = &tiles[random.below(tiles.len())];
            match mesh.tile_at(tile.header().x, tile.header().z, 0).map(|tile| tile.reference()) {
                Some(present) => drop(mesh.remove_tile(present).unwrap()),
                None => drop(mesh.add_tile(tile.clone()).unwrap()),
            }
            let mut fresh = NavMesh::default();
            fresh.add_tiles(mesh.tiles().map(|tile| tile.data().clone())).unwrap();
            let mut fresh = with_links(fresh, links.iter().rev().copied());
            assert_eq!(graph(&mesh), graph(&fresh));
            fresh.restore_handles(&mesh.handles()).unwrap();
            assert!(pieces(&fresh) == pieces(&mesh) && fresh.changes_since(&mesh).is_empty());

            islands.update(&mesh).unwrap();
            query.set_nav_mesh(&mesh);
            let mut new_query = NavMeshQuery::new(&fresh);
            for pair in spots(&mesh, 8 * mesh.tile_count(), seed).chunks(2) {
                let [(from, start), (to, end)] = [pair[0], pair[1]];
                let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
                assert_eq!(
                    path,
                    new_query.find_shortest_path(from, to, start, end, &filter).unwrap()
                );
                assert_eq!(islands.can_reach(from, to).unwrap(), !path.is_partial());
            }
        }
    }
}

#[test]
fn a_fan_leads_from_one_point_to_all_of_an_edge() {
    let fan =
        OffMeshConnection::between_edges([at(20.0, 16.0); 2], [at(24.0, 4.0), at(24.0, 28.0)]);
    let mesh = with_links(banks(), [fan]);
    let (from, to) = (at(16.0, 12.0), at(28.0, 24.0));
    for (_, path) in [routes(&mesh, from, to), routes(&mesh, to, from)].concat() {
        assert_near(path.length(), from.distance(to), 1e-3);
    }
}

#[test]
fn odd_edges_break_no_query() {
    let mut random = Random::new(3);
    for town in towns() {
        let places = spots(town, 200, 3);
        let links = places.chunks(2).map(|pair| {
            let spans = [(); 2].map(|()| {
                let length = [0.0, 1e-4, 0.05, 3.0, 40.0, 1e5][random.below(6)];
                Vec3::new(random.range(-1.0, 1.0), random.range(-0.2, 0.2), random.range(-1.0, 1.0))
                    * length
            });
            let end = pair[random.below(2)].1;
            let link = OffMeshConnection { spans, ..OffMeshConnection::new(pair[0].1, end) };
            link.with_cost([0.0, 0.5, 1.0, 1e9][random.below(4)])
                .with_bidirectional(random.chance(0.5))
        });
        let mesh = with_links(town.clone(), links.collect::<Vec<_>>());
        exercise(&mesh);
        for pair in places.chunks(2).take(12) {
            let all = routes(&mesh, pair[0].1, pair[1].1);
            assert!(
                all.iter().all(|(corridor, path)| corridor.is_partial() == all[0].0.is_partial()
                    && path.length().is_finite())
            );
        }
    }
}
