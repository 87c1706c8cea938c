//! Levels, random obstacles, and questions to put to a mesh.

use landmark::RecastConfig;
use recast_test_levels::{Random, Scene};
use waymark::{NavMesh, NavMeshQuery, Poly, QueryFilter, TileData};
use waymark_tilecache::{Obstacle, TileCache, TileCacheBuilder, Vec3};

pub(crate) fn floor(width: f32, depth: f32) -> Scene {
    Scene::new().floor([0.0, 0.0], [width, depth], 0.0)
}

/// A floor, and a deck 4 above part of it with a ramp down.
pub(crate) fn floor_with_deck() -> Scene {
    floor(40.0, 30.0).floor([0.0, 0.0], [20.0, 12.0], 4.0).ramp(
        [20.0, 4.0, 3.0],
        [32.0, 0.0, 3.0],
        6.0,
    )
}

pub(crate) fn cache_with(scene: Scene, config: RecastConfig) -> TileCache {
    let level = scene.build();
    TileCacheBuilder::new(config).build(&level.vertices, &level.indices).unwrap()
}

pub(crate) fn cache_of(scene: Scene) -> TileCache {
    cache_with(scene, RecastConfig::default())
}

/// The polygon straight above or below `point`, within a metre, and its height there.
pub(crate) fn ground_at(mesh: &NavMesh, point: impl Into<Vec3>) -> Option<(Poly<'_>, f32)> {
    let (point, query) = (point.into(), NavMeshQuery::new(mesh));
    let (poly, at) =
        query.find_nearest_poly(point, [0.01, 1.0, 0.01], &QueryFilter::default()).ok()?;
    let is_over = (at - point).with_y(0.0).length() < 1e-3 && (at.y - point.y).abs() < 1.0;
    is_over.then(|| (mesh.poly(poly).unwrap(), at.y))
}

pub(crate) fn is_open(cache: &TileCache, point: impl Into<Vec3>) -> bool {
    ground_at(cache.nav_mesh(), point).is_some()
}

/// `None` if no whole path exists.
pub(crate) fn path_length(
    mesh: &NavMesh,
    from: impl Into<Vec3>,
    to: impl Into<Vec3>,
) -> Option<f32> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let (first, start) = query.snap(from.into(), &filter).unwrap();
    let (last, end) = query.snap(to.into(), &filter).unwrap();
    let corridor = query.find_path(first, last, start, end, &filter).unwrap();
    let path = query.find_straight_path(start, end, &corridor).unwrap();
    (!corridor.is_partial()).then(|| path.length())
}

/// Every tile's data, and where each polygon's links lead, without the handles that history gave them.
pub(crate) fn polygons(mesh: &NavMesh) -> Vec<(TileData, Vec<Vec3>)> {
    let mut tiles: Vec<_> = mesh.tiles().collect();
    tiles.sort_by_key(|tile| (tile.header().x, tile.header().z, tile.header().layer));
    let linked = |poly: Poly| -> Vec<Vec3> {
        poly.links().iter().map(|link| mesh.poly(link.target()).unwrap().center()).collect()
    };
    tiles
        .into_iter()
        .map(|tile| (tile.data().clone(), tile.polys().flat_map(linked).collect()))
        .collect()
}

pub(crate) fn random_spot(random: &mut Random, y: f32) -> Vec3 {
    Vec3::new(random.range(-2.0, 42.0), y, random.range(-2.0, 32.0))
}

/// One of each shape in turn, 2 high, that stands at `y`.
pub(crate) fn random_obstacle(random: &mut Random, y: f32) -> Obstacle {
    let (at, size) = (random_spot(random, y), random.range(0.1, 2.5));
    let half = Vec3::new(size, 1.0, random.range(0.0, 2.0));
    match random.below(4) {
        0 => Obstacle::cylinder(at, size, 2.0),
        1 => Obstacle::new(at, at + 2.0 * half),
        2 => Obstacle::oriented_box(at + Vec3::Y, half, random.range(-4.0, 4.0)),
        _ => {
            let corners = [Vec3::X * size, Vec3::Z * 2.0, Vec3::new(-1.0, 0.0, -size)];
            Obstacle::prism(corners.map(|corner| at + corner), y, y + 2.0)
        }
    }
}
