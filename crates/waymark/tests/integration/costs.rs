//! What areas and links cost, by every kind of search.

use landmark::{ConvexVolume, RecastBuilder, RecastConfig};
use waymark::binary_format::{ExportLoss, RefWidth};
use waymark::{
    Crossings, FlowField, HierarchicalPathfinder, NavMesh, NavMeshQuery, OffMeshConnection,
    PathCorridor, PolyFlags, QueryFilter, Vec3,
};

use crate::support::*;

/// A floor of 40 by 30, with area 1 on x 15..25, z 0..22.
fn floor_with_swamp() -> NavMesh {
    let outline = [at(15.0, 0.0), at(15.0, 22.0), at(25.0, 22.0), at(25.0, 0.0)];
    let swamp = ConvexVolume::new(outline, -1.0, 1.0, 1).unwrap();
    let builder = RecastBuilder::new(RecastConfig::default()).with_volumes(&[swamp]);
    let level = floor(40.0, 30.0).build();
    NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap()
}

#[test]
fn every_search_pays_the_costs_of_the_mesh() {
    let free = floor_with_swamp();
    let mut dear = free.clone();
    dear.set_area_cost(1, 100.0).unwrap();
    for (mesh, expected) in [(&free, 30.0), (&dear.clone(), 10.0 + 2.0 * 10f32.hypot(17.0))] {
        for (_, straight) in routes(mesh, at(5.0, 5.0), at(35.0, 5.0)) {
            assert_near(straight.length(), expected, 0.6);
        }
    }
}

#[test]
fn a_filters_costs_multiply_those_of_the_mesh() {
    let (mut mesh, filter) =
        (quad(20.0, 10.0), QueryFilter::default().with_area_cost(0, 3.0).unwrap());
    mesh.set_area_cost(0, 5.0).unwrap();
    let ((poly, start), (_, end)) = (snap(&mesh, at(2.0, 5.0)), snap(&mesh, at(12.0, 5.0)));
    let mut query = NavMeshQuery::new(&mesh);
    let mut fast = HierarchicalPathfinder::new(&mesh, &filter, Default::default()).unwrap();
    let hit = query.raycast(poly, start, end, &filter).unwrap();
    let straight = query.find_straight_path(start, end, &[poly]).unwrap();
    let costs = [
        query.find_path(poly, poly, start, end, &filter).unwrap().cost(),
        query.find_shortest_path(poly, poly, start, end, &filter).unwrap().corridor().cost(),
        fast.find_path(&mut query, poly, poly, start, end).unwrap().cost(),
        FlowField::new(&mesh, &[(poly, end)], &filter).unwrap().distance(poly, start).unwrap(),
        query.raycast_cost(&hit, &filter).unwrap(),
        query.straight_path_cost(&straight, &filter).unwrap(),
    ];
    assert_eq!(costs, [150.0; 6]);
}

#[test]
fn a_hierarchy_follows_a_change_of_costs() {
    let (mut mesh, filter) = (towns()[1].clone(), QueryFilter::default());
    let polys: Vec<_> = mesh.polys().map(|poly| poly.reference()).step_by(3).collect();
    polys.into_iter().for_each(|poly| mesh.set_poly_area(poly, 1).unwrap());
    let config = waymark::HierarchicalConfig::default().with_cluster_size(15.0);
    let mut old = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
    mesh.set_area_cost(1, 30.0).unwrap();
    let mut new = HierarchicalPathfinder::new(&mesh, &filter, config).unwrap();
    let mut query = NavMeshQuery::new(&mesh);
    for &[(from, start), (to, end)] in spots(&mesh, 400, 1).as_chunks().0 {
        let [old, new] = [&mut old, &mut new]
            .map(|fast| fast.find_path(&mut query, from, to, start, end).unwrap());
        assert_eq!(old, new);
    }
}

#[test]
fn a_cost_out_of_range_is_named_and_changes_nothing() {
    let mut mesh = quad(5.0, 5.0);
    for cost in [-1.0, f32::NAN, f32::INFINITY, 1.1e9] {
        assert_names(mesh.set_area_cost(3, cost), "cost");
    }
    assert_names(mesh.set_area_cost(64, 2.0), "area");
    assert_eq!(mesh.area_costs(), &[1.0; 64]);
}

#[test]
fn a_set_refuses_costs_or_lists_them_as_lost() {
    let mut mesh = floor_with_swamp();
    mesh.set_area_cost(1, 100.0).unwrap();
    assert!(mesh.to_binary_bytes().unwrap_err().to_string().contains("area 1 has the cost 100"));
    let (bytes, losses) = mesh.to_binary_bytes_lossy(RefWidth::Auto).unwrap();
    assert_eq!(losses, [ExportLoss::AreaCost { area: 1, cost: 100.0 }]);
    assert_eq!(bytes, floor_with_swamp().to_binary_bytes().unwrap());
}

#[test]
#[cfg(feature = "serialization")]
fn our_files_keep_costs_and_a_merge_needs_them_to_agree() {
    let part = |x: i32, area: u8, cost: f32| {
        let mut mesh = NavMesh::new(Default::default()).unwrap();
        mesh.add_tile(square_tile(x, 0, 0, 0.0)).and(mesh.set_area_cost(area, cost)).unwrap();
        if x == 0 { mesh.to_json_bytes() } else { mesh.to_postcard_bytes() }.unwrap()
    };
    let merged = NavMesh::from_files(&[part(0, 1, 0.0), part(1, 63, 1e9)]).unwrap();
    assert_eq!([0, 1, 63].map(|area| merged.area_costs()[area]), [1.0, 0.0, 1e9]);
    let error = NavMesh::from_files(&[part(0, 1, 2.0), part(1, 1, 3.0)]).unwrap_err().to_string();
    assert!(error.contains("input 2") && error.contains("area 1 costs 3"), "{error}");
}

#[test]
fn a_ladder_counts_its_height_at_any_cost() {
    let level = floor(40.0, 20.0).cuboid([18.0, 0.0, 0.0], [22.0, 30.0, 17.0]);
    let ladders = [(17.0, 19.0), (23.0, 21.0)]
        .map(|(foot, top)| OffMeshConnection::new(at(foot, 10.0), Vec3::new(top, 30.0, 10.0)));
    let walled = bake(level, 0);
    // Over the wall is 16 and two ladders of 30, and round it about 26, so they tie near 0.17.
    for (cost, climbs) in [(1.0, false), (0.99, false), (0.5, false), (0.1, true)] {
        let mut mesh = walled.clone();
        mesh.add_off_mesh_connections(ladders.map(|ladder| ladder.with_cost(cost))).unwrap();
        assert_eq!(mesh.summary().unattached_connections, 0);
        let (_, shortest) = &routes(&mesh, at(10.0, 10.0), at(30.0, 10.0))[0];
        assert_eq!(shortest.links().len(), if climbs { 2 } else { 0 }, "at cost {cost}");
        assert!(climbs || (shortest.length() - 2.0 * 7.4f32.hypot(7.6) - 5.2).abs() < 0.6);
    }
}

fn teleporter(from: f32, to: f32) -> OffMeshConnection {
    OffMeshConnection::new(at(from, 5.0), at(to, 5.0)).with_cost(0.0).with_id(from as u32)
}

#[test]
fn a_link_within_one_polygon_is_taken_in_each_direction_that_it_allows() {
    for (is_two_way, [from, to], expected) in [
        (true, [1.0, 99.0], &[1.0, 2.0, 98.0, 99.0][..]),
        (true, [99.0, 1.0], &[99.0, 98.0, 2.0, 1.0]),
        (true, [40.0, 60.0], &[40.0, 60.0]),
        (true, [20.0, 99.0], &[20.0, 2.0, 98.0, 99.0]),
        (false, [1.0, 99.0], &[1.0, 2.0, 98.0, 99.0]),
        (false, [99.0, 1.0], &[99.0, 1.0]),
    ] {
        let mut mesh = quad(100.0, 10.0);
        mesh.add_off_mesh_connection(teleporter(2.0, 98.0).with_bidirectional(is_two_way)).unwrap();
        let walked: f32 = expected.chunks(2).map(|leg: &[f32]| (leg[1] - leg[0]).abs()).sum();
        for (corridor, straight) in routes(&mesh, at(from, 5.0), at(to, 5.0)) {
            assert!(straight.iter().map(|point| &point.x).eq(expected), "{straight:?}");
            assert_near(corridor.cost(), walked, 1e-4);
        }
    }
}

#[test]
fn links_within_one_polygon_are_chained_and_can_be_closed() {
    let mut mesh = quad(100.0, 10.0);
    let links = [teleporter(52.0, 98.0), teleporter(48.0, 2.0), teleporter(10.0, 30.0)];
    let handles = mesh.add_off_mesh_connections(links).unwrap();
    for expected in [&[48, 52][..], &[10, 52]] {
        for (_, straight) in routes(&mesh, at(1.0, 5.0), at(99.0, 5.0)) {
            assert_eq!(straight.links(), expected);
        }
        mesh.set_poly_flags(handles[1], PolyFlags::DISABLED).unwrap();
    }
    let (poly, goal) = snap(&mesh, at(99.0, 5.0));
    let field = FlowField::new(&mesh, &[(poly, goal)], &QueryFilter::default()).unwrap();
    assert_eq!(field.direction(poly, at(55.0, 5.0)).unwrap(), Vec3::NEG_X);
}

#[test]
fn a_corridor_keeps_a_link_within_one_polygon_as_it_is_walked() {
    let (mut mesh, filter) = (NavMesh::new(Default::default()).unwrap(), QueryFilter::default());
    mesh.add_tiles([0, 1, 2].map(|x| square_tile(x, 0, 0, 0.0))).unwrap();
    let link = mesh.add_off_mesh_connection(teleporter(62.0, 34.0)).unwrap();
    let (start, (path, _)) = (at(30.0, 5.0), &routes(&mesh, at(30.0, 5.0), at(70.0, 5.0))[0]);
    let (mut query, mut corridor) =
        (NavMeshQuery::new(&mesh), PathCorridor::new(path[0], start).unwrap());
    corridor.set_corridor(at(70.0, 5.0), path).unwrap();
    corridor.optimize_path_topology(&mut query, &filter).unwrap();
    corridor.optimize_path_visibility(&mut query, at(34.0, 5.0), 50.0, &filter).unwrap();
    corridor.move_position(&mut query, at(33.0, 5.0), &filter).unwrap();
    corridor.move_target(&mut query, at(63.0, 5.0), &filter).unwrap();
    let rest = query
        .find_straight_path_with(
            corridor.position(),
            corridor.target(),
            corridor.path(),
            Crossings::Slopes,
        )
        .unwrap();
    assert_eq!(rest.waypoints(), [33.0, 34.0, 62.0, 63.0].map(|x| at(x, 5.0)));
    let crossing = corridor.move_over_off_mesh_connection(&query, link).unwrap();
    assert_eq!((crossing.start, crossing.end), (at(34.0, 5.0), at(62.0, 5.0)));
}
