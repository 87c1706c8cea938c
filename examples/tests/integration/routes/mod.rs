//! Every way from triangles to a mesh must give the same ground, and that must be the level's.

mod agreement;
mod clearance;
mod extent;
mod heights;
mod islands;
mod rebaking;
mod steps;

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use landmark_common::{ImportOptions, TriMesh, Vec3};
use recast_test_levels::Scene as Level;
use waymark::{NavMesh, NavMeshQuery, PolyRef, QueryFilter};
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig};
use waymark_scene::{Bounds, Geometry, Navigator, Scene};
use waymark_tilecache::TileCacheBuilder;

fn human() -> AgentProfile {
    let agent = AgentProfile::default().with_radius(0.4).with_height(1.8).with_max_climb(0.5);
    agent.with_cell_size(0.1).with_cell_height(0.1)
}

fn floor(width: f32, depth: f32) -> Level {
    Level::new().floor([0.0, 0.0], [width, depth], 0.0)
}

fn real_level(name: &str) -> TriMesh {
    let path = format!("{}/levels/{name}", std::env::var("RECAST_DATA").expect("set RECAST_DATA"));
    let scale = if name == "zdm2.obj" { 0.125 } else { 1.0 };
    TriMesh::load(path, &ImportOptions::default().with_scale(scale)).unwrap()
}

fn bake(level: &TriMesh, config: RecastConfig) -> NavMesh {
    NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap()
}

fn scene_of(level: &TriMesh, agent: AgentProfile) -> Scene {
    let bounds = Bounds::everywhere("default").with_agent(agent);
    Scene::new().with_geometry(Geometry::new(level.clone())).with_bounds(bounds)
}

fn mesh_of(scene: &Scene) -> NavMesh {
    Navigator::from_scene(scene).unwrap().profiles()[0].nav_mesh().clone()
}

fn dynamic(level: &TriMesh, agent: AgentProfile) -> DynamicNavMesh {
    let config = DynamicNavMeshConfig::for_agent(agent).with_bounds_around(&level.vertices, 5.0);
    DynamicNavMesh::from_triangles(config, &level.vertices, &level.indices).unwrap()
}

/// The mesh of a level by each route, with the route's name.
fn by_every_route(level: &TriMesh, agent: AgentProfile) -> [(&'static str, NavMesh); 5] {
    let config = RecastConfig::for_agent(agent);
    let cache = TileCacheBuilder::from(agent).build(&level.vertices, &level.indices).unwrap();
    [
        ("one tile", bake(level, config.clone())),
        ("tiles", bake(level, config.with_tile_size(128))),
        ("scene", mesh_of(&scene_of(level, agent))),
        ("tile cache", cache.nav_mesh().clone()),
        ("dynamic mesh", dynamic(level, agent).nav_mesh().clone()),
    ]
}

/// The ground that is at most 0.3 to the side of a point and a climb above or below it.
fn ground_at(mesh: &NavMesh, point: impl Into<Vec3>) -> Option<(PolyRef, Vec3)> {
    let (point, extents) = (point.into(), Vec3::new(0.3, 1.0, 0.3));
    let found = NavMeshQuery::new(mesh).find_nearest_poly(point, extents, &QueryFilter::default());
    found.ok().filter(|(_, ground)| (*ground - point).abs().cmple(extents).all())
}

/// The length of the shortest way between two points in plan view; `None` if there is none.
fn way(mesh: &NavMesh, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Option<f32> {
    lengths(mesh, from.into(), to.into()).map(|[in_plan, _]| in_plan)
}

/// That, and its length over the ground.
fn lengths(mesh: &NavMesh, from: Vec3, to: Vec3) -> Option<[f32; 2]> {
    let ((from, start), (to, end)) = (ground_at(mesh, from)?, ground_at(mesh, to)?);
    let mut query = NavMeshQuery::new(mesh);
    let path = query.find_shortest_path(from, to, start, end, &QueryFilter::default()).unwrap();
    let legs = path.straight().windows(2).map(|leg| (leg[1] - leg[0]).with_y(0.0).length());
    let over_ground = query.find_waypoints(&path, waymark::Crossings::Slopes).unwrap().length();
    (!path.is_partial()).then(|| [legs.sum(), over_ground])
}
