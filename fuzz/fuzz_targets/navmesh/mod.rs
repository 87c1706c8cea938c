//! What the navmesh targets share: load within a memory bound, then query, edit and save.

use waymark::binary_format::RefWidth;
use waymark::rand_core::SeedableRng;
use waymark::{
    Crossings, DetourError, NavMesh, NavMeshQuery, PathCorridor, PolyFlags, PolyRef, QueryFilter,
    Vec3,
};

pub fn load_and_use(bytes: &[u8], read: fn(&[u8]) -> Result<NavMesh, DetourError>) {
    let mut loaded = None;
    let memory = allocation_counter::measure(|| loaded = read(bytes).ok());
    assert!(memory.bytes_max < 1_500_000 + 300 * bytes.len() as u64, "{memory:?}");
    let Some(mut mesh) = loaded else { return };

    let connections = mesh.off_mesh_connections().filter_map(|(poly, _)| mesh.poly(poly).ok());
    let places: Vec<_> = mesh
        .polys()
        .chain(connections)
        .map(|poly| (poly.reference(), poly.center().clamp(Vec3::splat(-1e9), Vec3::splat(1e9))))
        .collect();
    let mut query = NavMeshQuery::new(&mesh);
    for (&from, &to) in places.iter().zip(places.iter().rev()).step_by(places.len() / 4 + 1) {
        walk(&mut query, from, to);
        walk_other_ways(&mut query, from, to);
        look_around(&mut query, from);
    }
    assert!(mesh.summary().area.is_finite());
    if let Ok((saved, _)) = mesh.to_binary_bytes_lossy(RefWidth::Auto) {
        assert_eq!(NavMesh::from_bytes(&saved).unwrap().poly_count(), mesh.poly_count());
    }
    let first = mesh.tiles().next().map(|tile| tile.reference());
    if let (Some(tile), Some(&(poly, _))) = (first, places.last()) {
        mesh.set_poly_flags(poly, PolyFlags::SWIM).unwrap();
        let _ = mesh.restore_tile_state(tile, &bytes[bytes.len() / 2..]);
        let data = mesh.remove_tile(tile).unwrap();
        mesh.add_tile(data).unwrap();
    }
}

fn walk(query: &mut NavMeshQuery<'_>, (from, start): (PolyRef, Vec3), (to, end): (PolyRef, Vec3)) {
    let filter = QueryFilter::all();
    let path = query.find_path(from, to, start, end, &filter).unwrap();
    let straight = query.find_straight_path_with(start, end, &path, Crossings::Ground).unwrap();
    assert!(straight.length().is_finite());
    let hit = query.raycast(from, start, end, &filter).unwrap();
    assert!(query.raycast_cost(&hit, &filter).unwrap().is_finite());
    let mut corridor = PathCorridor::new(from, start).unwrap();
    corridor.set_corridor(end, &path).unwrap();
    corridor.find_corners(query, 3).unwrap();
    corridor.optimize_path_topology(query, &filter).unwrap();
    corridor.optimize_path_visibility(query, end, 20.0, &filter).unwrap();
    corridor.move_position(query, end, &filter).unwrap();
    assert!(corridor.position().is_finite());
}

fn walk_other_ways(
    query: &mut NavMeshQuery<'_>,
    (from, start): (PolyRef, Vec3),
    (to, end): (PolyRef, Vec3),
) {
    let (filter, mesh) = (QueryFilter::all(), query.nav_mesh().clone());
    let is_partial = query.find_path(from, to, start, end, &filter).unwrap().is_partial();
    for filter in [filter.clone(), filter.clone().with_area_cost(0, 3.0).unwrap()] {
        let path = query.find_shortest_path(from, to, start, end, &filter).unwrap();
        assert!(path.straight().length().is_finite() && path.is_partial() == is_partial);
    }
    let mut pathfinder =
        waymark::HierarchicalPathfinder::new(&mesh, &filter, Default::default()).unwrap();
    let path = pathfinder.find_path(query, from, to, start, end).unwrap();
    assert!(path.is_partial() == is_partial && query.find_straight_path(start, end, &path).is_ok());
    let field = waymark::FlowField::new(&mesh, &[(to, end)], &filter).unwrap();
    assert!(field.direction(from, start).ok().is_none_or(Vec3::is_finite));
}

fn look_around(query: &mut NavMeshQuery<'_>, (poly, center): (PolyRef, Vec3)) {
    let (filter, mut rng) = (QueryFilter::all(), rand_pcg::Pcg32::seed_from_u64(1));
    let points = [
        query.snap(center, &filter),
        query.find_nearest_poly(Vec3::ZERO, Vec3::splat(1e6), &filter),
        query.find_random_point(&filter, &mut rng),
        query.find_random_point_around_circle(poly, center, 5.0, &filter, &mut rng),
    ];
    assert!(points.iter().flatten().all(|(_, point)| point.is_finite()));
    let wall = query.find_distance_to_wall(poly, center, 9.0, &filter).unwrap();
    assert!(wall.is_none_or(|wall| wall.normal.is_finite()));
    query.find_polys_around_circle(poly, center, 9.0, &filter).unwrap();
    query.find_local_neighbourhood(poly, center, 3.0, &filter).unwrap();
}
