//! Meshes, each with the trips that its agents make.

use std::f32::consts::TAU;

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_rs_benches::detour::{CppMesh, Twins};
use recast_rs_benches::levels;
use recast_test_levels::Scene as Level;
use waymark::rand_core::SeedableRng;
use waymark::{Islands, NavMesh, NavMeshQuery, PolyRef, QueryFilter, Vec3};

pub struct Scene {
    pub twins: Twins,
    /// A start and a goal for each agent.
    pub trips: Vec<[(PolyRef, Vec3); 2]>,
}

type Recipe = (&'static str, fn() -> Scene);

/// The scenes in which walking is judged.
pub const JUDGED: [Recipe; 5] = [
    ("town", || town(160.0, 200)),
    ("dungeon", || random(twins(&bake(&levels::demo("dungeon"), 0)), 20)),
    ("doorway", || doorway(false)),
    ("two-way", || doorway(true)),
    ("circle", circle),
];

impl Scene {
    /// Each end of a trip is put on the nearest ground.
    pub fn on(mesh: &NavMesh, trips: impl Iterator<Item = [Vec3; 2]>) -> Self {
        let twins = twins(mesh);
        let query = NavMeshQuery::new(&twins.ours);
        let snap = |end| query.snap(end, &QueryFilter::default()).expect("it is on the floor");
        Self { trips: trips.map(|trip| trip.map(snap)).collect(), twins }
    }
}

pub fn bake(level: &TriMesh, tile_size: i32) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig { tile_size, ..Default::default() });
    NavMesh::bake(&builder, &level.vertices, &level.indices).expect("it bakes")
}

/// Both libraries load the same file, so their handles agree.
fn twins(mesh: &NavMesh) -> Twins {
    let file = mesh.to_binary_bytes().expect("a set holds it");
    Twins { cpp: CppMesh::load(&file), ours: NavMesh::from_bytes(&file).expect("it loads") }
}

pub fn town(size: f32, agents: usize) -> Scene {
    random(twins(&bake(&recast_test_levels::town(size, 1), 64)), agents)
}

fn random(twins: Twins, agents: usize) -> Scene {
    Scene { trips: random_trips(&twins.ours, agents, f32::INFINITY), twins }
}

/// Starts and reachable goals, spread evenly by area and at most `longest` apart.
pub fn random_trips(mesh: &NavMesh, agents: usize, longest: f32) -> Vec<[(PolyRef, Vec3); 2]> {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let islands = Islands::new(mesh, &filter).expect("the filter is valid");
    let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
    let mut point = || query.find_random_point(&filter, &mut rng).expect("it has polygons");
    let trips = std::iter::repeat_with(|| [point(), point()])
        .filter(|[from, to]| from.1.distance(to.1) <= longest)
        .filter(|[from, to]| islands.can_reach(from.0, to.0).expect("both are in the mesh"));
    trips.take(agents).collect()
}

fn fixed(level: Level, trips: impl Iterator<Item = [[f32; 2]; 2]>) -> Scene {
    Scene::on(&bake(&level.build(), 0), trips.map(|trip| trip.map(|[x, z]| Vec3::new(x, 0.0, z))))
}

/// Sixty agents and a door 3 m wide, all from one side or half from each.
fn doorway(is_two_way: bool) -> Scene {
    let level = Level::new()
        .floor([0.0, 0.0], [60.0, 30.0], 0.0)
        .cuboid([29.0, 0.0, 0.0], [31.0, 1.5, 13.5])
        .cuboid([29.0, 0.0, 16.5], [31.0, 1.5, 30.0]);
    let trip = |i: usize| {
        let (x, z) = (4.0 + (i / 10) as f32 * 2.5, 3.75 + (i % 10) as f32 * 2.5);
        let (west, east) = ([x, z], [x + 40.0, z]);
        if is_two_way && i < 30 { [east, west] } else { [west, east] }
    };
    fixed(level, (0..60).map(trip))
}

/// A hundred agents on a circle, each bound for the far side.
fn circle() -> Scene {
    let place = |i: usize| {
        let (sin, cos) = (i as f32 * TAU / 100.0).sin_cos();
        [35.0 + 30.0 * cos, 35.0 + 30.0 * sin]
    };
    let floor = Level::new().floor([0.0, 0.0], [70.0, 70.0], 0.0);
    fixed(floor, (0..100).map(|i| [place(i), place(i + 50)]))
}
