use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use rand_pcg::Pcg32;
use recast_test_levels::{Random, Scene};
use waymark::rand_core::SeedableRng;
use waymark::{
    DetourError, NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, PolyPath, PolyRef, QueryFilter,
    StraightPath, TileData, Vec3,
};

pub(crate) type Spot = (PolyRef, Vec3);

pub(crate) fn bake_mesh(level: &TriMesh, config: RecastConfig) -> NavMesh {
    NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap()
}

pub(crate) fn bake(scene: Scene, tile_size: i32) -> NavMesh {
    bake_mesh(&scene.build(), RecastConfig { tile_size, ..Default::default() })
}

pub(crate) fn floor(width: f32, depth: f32) -> Scene {
    Scene::new().floor([0.0, 0.0], [width, depth], 0.0)
}

pub(crate) fn floor_with_block() -> Scene {
    floor(30.0, 30.0).cuboid([10.0, 0.0, 10.0], [20.0, 1.5, 20.0])
}

/// A floor of 40 by 20, and over a quarter of it a deck at a height of 5 with a ramp down.
pub(crate) fn floor_with_deck() -> Scene {
    floor(40.0, 20.0).floor([0.0, 0.0], [20.0, 10.0], 5.0).ramp(
        [20.0, 5.0, 2.0],
        [32.0, 0.0, 2.0],
        4.0,
    )
}

/// Small towns with hills, storeys and roofs: one tile, small tiles, and 20 km from the origin.
pub(crate) fn towns() -> &'static [NavMesh] {
    static TOWNS: std::sync::LazyLock<Vec<NavMesh>> = std::sync::LazyLock::new(|| {
        let town = |(seed, tile_size, shift): (u64, i32, f32)| {
            let mut level = recast_test_levels::town(70.0, seed);
            level
                .vertices
                .iter_mut()
                .enumerate()
                .filter(|(i, _)| i % 3 != 1)
                .for_each(|(_, v)| *v += shift);
            bake_mesh(&level, RecastConfig { tile_size, ..Default::default() })
        };
        [(1, 0, 0.0), (2, 24, -35.0), (3, 40, 20_000.0)].map(town).into()
    });
    &TOWNS
}

/// What rounding can do to a point there.
pub(crate) fn tolerance(point: Vec3) -> f32 {
    1e-3 + 1e-6 * point.abs().max_element()
}

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub(crate) fn flat(point: Vec3) -> Vec3 {
    point.with_y(0.0)
}

pub(crate) fn plan_length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| f64::from(flat(leg[1] - leg[0]).length())).sum::<f64>() as f32
}

pub(crate) fn snap(mesh: &NavMesh, point: Vec3) -> Spot {
    NavMeshQuery::new(mesh).snap(point, &QueryFilter::default()).unwrap()
}

pub(crate) fn route_with(
    mesh: &NavMesh,
    from: Vec3,
    to: Vec3,
    filter: &impl waymark::PolyFilter,
) -> (PolyPath, StraightPath) {
    let ((start_ref, start), (end_ref, end)) = (snap(mesh, from), snap(mesh, to));
    let mut query = NavMeshQuery::new(mesh);
    let path = query.find_path(start_ref, end_ref, start, end, filter).unwrap();
    let straight = query.find_straight_path(start, end, &path).unwrap();
    (path, straight)
}

pub(crate) fn route(mesh: &NavMesh, from: Vec3, to: Vec3) -> (PolyPath, StraightPath) {
    route_with(mesh, from, to, &QueryFilter::default())
}

/// The corridors of the shortest path, of Detour's, of the hierarchy's and, if the goal can be
/// reached, of a flow field; each with its waypoints.
pub(crate) fn routes(mesh: &NavMesh, from: Vec3, to: Vec3) -> Vec<(PolyPath, StraightPath)> {
    let ((from, start), (to, end)) = (snap(mesh, from), snap(mesh, to));
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let mut fast = waymark::HierarchicalPathfinder::new(mesh, &filter, Default::default()).unwrap();
    let mut corridors = vec![
        query.find_shortest_path(from, to, start, end, &filter).unwrap().corridor().clone(),
        query.find_path(from, to, start, end, &filter).unwrap(),
        fast.find_path(&mut query, from, to, start, end).unwrap(),
    ];
    let field = waymark::FlowField::new(mesh, &[(to, end)], &filter).unwrap();
    corridors.extend(field.path(from, start).map(|(corridor, _)| corridor));
    let pull = |corridor: PolyPath| {
        let straight = query.find_straight_path(start, end, &corridor).unwrap();
        (corridor, straight)
    };
    corridors.into_iter().map(pull).collect()
}

/// One polygon, from the origin.
pub(crate) fn quad(width: f32, depth: f32) -> NavMesh {
    let corners = [at(0.0, 0.0), at(0.0, depth), at(width, depth), at(width, 0.0)];
    let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build().unwrap();
    NavMesh::from_tile(tile).unwrap()
}

pub(crate) fn rng(seed: u64) -> Pcg32 {
    Pcg32::seed_from_u64(seed)
}

/// Seeded points. One in four is on a corner or an edge, where faults gather.
pub(crate) fn spots(mesh: &NavMesh, count: usize, seed: u64) -> Vec<Spot> {
    let (mut query, mut rng, mut random) = (NavMeshQuery::new(mesh), rng(seed), Random::new(seed));
    let spot = |_| {
        let (poly, inside) = query.find_random_point(&QueryFilter::default(), &mut rng).unwrap();
        let corners = mesh.poly(poly).unwrap().corners();
        let corner = random.below(corners.len());
        let point = match random.below(8) {
            0 => corners[corner],
            1 => corners[corner].midpoint(corners[(corner + 1) % corners.len()]),
            _ => inside,
        };
        (poly, query.closest_point_on_poly(poly, point).unwrap().0)
    };
    (0..count).map(spot).collect()
}

/// How far a point is from the nearest of some polygons, in plan view.
pub(crate) fn distance_from(mesh: &NavMesh, polys: &[PolyRef], point: Vec3) -> f32 {
    let query = NavMeshQuery::new(mesh);
    let distance = |&poly: &PolyRef| {
        flat(query.closest_point_on_poly_boundary(poly, point).unwrap() - point).length()
    };
    polys.iter().map(distance).fold(f32::MAX, f32::min)
}

/// One square polygon that fills the cell (x, z) of a grid of 32.
pub(crate) fn square_tile(x: i32, z: i32, layer: i32, y: f32) -> TileData {
    let (min, size) = (Vec3::new(32.0 * x as f32, y, 32.0 * z as f32), at(32.0, 32.0));
    let corners = [min, min + at(0.0, 32.0), min + size, min + at(32.0, 0.0)];
    let builder = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]);
    builder.with_tile(x, z, layer).with_bounds(min, min + size).build().unwrap().into()
}

#[track_caller]
pub(crate) fn assert_names<T: std::fmt::Debug>(result: Result<T, DetourError>, name: &str) {
    let error = result.unwrap_err();
    assert!(
        matches!(error, DetourError::InvalidParam { argument, .. } if argument == name),
        "{error}"
    );
}

#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected} within {tolerance}"
    );
}

/// Every polygon with its links, by place and not by handle, so that meshes can be compared.
pub(crate) fn graph(mesh: &NavMesh) -> Vec<String> {
    let name = |poly: PolyRef| {
        let poly = mesh.poly(poly).unwrap();
        format!("{:?} {:?} {}", &*poly.corners(), poly.flags(), poly.area())
    };
    let connections = mesh.off_mesh_connections().map(|(poly, _)| mesh.poly(poly).unwrap());
    let describe = |poly: waymark::Poly<'_>| {
        let (ground, mut air): (Vec<_>, Vec<_>) = poly
            .links()
            .iter()
            .map(|link| (link.edge(), link.midpoint().to_string(), name(link.target())))
            .partition(|link| link.0.is_some());
        air.sort();
        format!("{}: {ground:?} {air:?}", name(poly.reference()))
    };
    let mut all: Vec<_> = mesh.polys().chain(connections).map(describe).collect();
    all.sort();
    all
}

/// Calls every kind of query, and checks that what comes back is finite.
pub(crate) fn exercise(mesh: &NavMesh) {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::all());
    let polys: Vec<_> = mesh.polys().map(|poly| (poly.reference(), poly.center())).collect();
    for (&(from, start), &(to, end)) in
        polys.iter().zip(polys.iter().rev()).step_by(polys.len() / 6 + 1)
    {
        let path = query.find_path(from, to, start, end, &filter).unwrap();
        let straight =
            query.find_straight_path_with(start, end, &path, waymark::Crossings::Ground).unwrap();
        assert!(straight.length().is_finite());
        assert!(query.raycast(from, start, end, &filter).unwrap().position().is_finite());
        assert!(
            query.move_along_surface(from, start, end, &filter).unwrap().position().is_finite()
        );
        assert!(
            query
                .find_distance_to_wall(from, start, 9.0, &filter)
                .unwrap()
                .is_none_or(|wall| wall.normal.is_finite())
        );
        assert!(!query.find_local_neighbourhood(from, start, 3.0, &filter).unwrap().is_empty());
        assert!(query.snap(start, &filter).ok().is_none_or(|(_, point)| point.is_finite()));
    }
}
