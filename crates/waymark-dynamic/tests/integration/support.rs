//! A small world, random colliders, and questions to put to a mesh.

use std::sync::Arc;

use landmark_common::{Level, LevelLink, LevelVolume, Sides};
use recast_test_levels::{Random, Scene};
use waymark::{NavMesh, NavMeshQuery, QueryFilter, TileData};
use waymark_dynamic::colliders::{
    BoxCollider, CapsuleCollider, Collider, CylinderCollider, SphereCollider,
};
use waymark_dynamic::{
    AgentProfile, Block, DynamicNavMesh, DynamicNavMeshConfig, Geometry, Precision, Vec3,
    VoxelFile, Zone, ZoneBounds, ZoneGrid,
};

pub(crate) fn config() -> DynamicNavMeshConfig {
    DynamicNavMeshConfig::default().with_bounds([0.0, -2.0, 0.0], [40.0, 10.0, 20.0])
}

/// A world with these settings has the mesh that its voxel file gives.
pub(crate) fn with_voxel_precision(mut config: DynamicNavMeshConfig) -> DynamicNavMeshConfig {
    config.recast.precision = Precision::Voxel;
    config
}

/// Two banks, with a gap from x = 17 to 23.
pub(crate) fn banks() -> DynamicNavMesh {
    banks_in(config())
}

pub(crate) fn banks_in(config: DynamicNavMeshConfig) -> DynamicNavMesh {
    let level = Scene::new()
        .floor([0.0, 0.0], [17.0, 20.0], 0.0)
        .floor([23.0, 0.0], [40.0, 20.0], 0.0)
        .build();
    DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap()
}

pub(crate) fn grid() -> ZoneGrid {
    ZoneGrid::new(AgentProfile::default()).unwrap()
}

/// The zone `all`, which has no bounds.
pub(crate) fn zone_of(geometry: &[Geometry]) -> Zone {
    let bounds = ZoneBounds { name: "all".into(), block: Block::EVERYWHERE };
    Zone::new(&grid(), bounds, Vec::new(), geometry.into(), None).unwrap()
}

pub(crate) fn world_of(zone: &Zone) -> DynamicNavMesh {
    let mut world = DynamicNavMesh::on_grid(&grid()).unwrap();
    world.set_zone(zone).and(world.update()).unwrap();
    world
}

/// A double-sided deck with a link, and a closed volume in a tile where it has no triangles.
pub(crate) fn level_with_markup() -> Geometry {
    let mut level = Level::default();
    level.mesh = Scene::new().floor([2.0; 2], [8.0; 2], 3.0).build();
    level.sides = vec![Sides::Both, Sides::BothReversed];
    let mut link = LevelLink::new(1000, Vec3::new(5.0, 3.0, 5.0), Vec3::new(12.0, 0.0, 5.0), 0.5);
    (link.bidirectional, link.area, link.flags) = (false, 5, 8);
    level.links.push(link);
    let outline = [[24.0, 0.0, 4.0], [24.0, 0.0, 9.0], [29.0, 0.0, 4.0]].map(Vec3::from);
    level.volumes.push(LevelVolume::new(outline.into(), -1.0, 1.0, 0));
    Geometry::from_level(level)
}

pub(crate) fn block(x: f32, z: f32) -> Arc<dyn Collider> {
    Arc::new(BoxCollider::new([x, 1.0, z], [1.0; 3], 0, 0.0))
}

pub(crate) fn random_point(random: &mut Random) -> Vec3 {
    Vec3::new(random.range(-1.0, 41.0), random.range(-2.5, 3.0), random.range(-1.0, 21.0))
}

pub(crate) fn random_collider(random: &mut Random) -> Arc<dyn Collider> {
    let (at, size) = (random_point(random), random.range(0.2, 3.0));
    let reach = Vec3::new(random.range(0.0, 4.0), random.range(0.0, 1.0), random.range(0.0, 4.0));
    let (area, threshold) = ([0, 63, 63, 4][random.below(4)], random.range(0.0, 1.0));
    match random.below(4) {
        0 => Arc::new(BoxCollider::new(at, reach, area, threshold)),
        1 => Arc::new(SphereCollider::new(at, size, area, threshold)),
        2 => Arc::new(CapsuleCollider::new(at, at + reach, size, area, threshold)),
        _ => Arc::new(CylinderCollider::new(at, at + reach, size, area, threshold)),
    }
}

/// The area of the ground within half a metre above or below `point`.
pub(crate) fn area_at(mesh: &NavMesh, point: [f32; 3]) -> Option<u8> {
    let nearest = NavMeshQuery::new(mesh).find_nearest_poly(
        point,
        [0.01, 0.5, 0.01],
        &QueryFilter::default(),
    );
    let (poly, _) =
        nearest.ok().filter(|(_, at)| (at - Vec3::from(point)).with_y(0.0).length() < 1e-3)?;
    Some(mesh.poly(poly).unwrap().area())
}

/// Every tile's data, by its place.
pub(crate) fn polygons(mesh: &NavMesh) -> Vec<TileData> {
    let mut tiles: Vec<_> = mesh.tiles().map(|tile| tile.data().clone()).collect();
    tiles.sort_by_key(|tile| (tile.header().x, tile.header().z));
    tiles
}

pub(crate) fn can_cross(world: &DynamicNavMesh) -> bool {
    let (mut query, filter) = (NavMeshQuery::new(world.nav_mesh()), QueryFilter::default());
    let [(from, start), (to, end)] =
        [3.0, 37.0].map(|x| query.snap([x, 0.0, 10.0], &filter).unwrap());
    !query.find_path(from, to, start, end, &filter).unwrap().is_partial()
}

pub(crate) fn saved_and_loaded(world: &DynamicNavMesh, compress: bool) -> DynamicNavMesh {
    let file = world.to_voxel_file();
    let bytes = if compress { file.to_bytes() } else { file.to_uncompressed_bytes() };
    DynamicNavMesh::from_voxel_file(&VoxelFile::from_bytes(&bytes.unwrap()).unwrap()).unwrap()
}
