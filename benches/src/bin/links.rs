//! What generated links add on the 320 m town, on one thread: `links [bake|paths|edits]..`.

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_rs_benches::timing::{race, threads, time};
use recast_test_levels::town;
use waymark::rand_core::SeedableRng;
use waymark::{
    Crossings, HierarchicalConfig, HierarchicalPathfinder, NavMesh, NavMeshQuery, PolyPath,
    QueryFilter, ShortestPath, StraightPath, Vec3,
};
use waymark_scene::{Bounds, Geometry, Navigator, Obstacle, Scene, Transform};

const PATHS: usize = 1_500;
const MOVES: usize = 300;

fn main() {
    let names: Vec<String> = std::env::args().skip(1).collect();
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    let (level, walker) = (town(320.0, 1), AgentProfile::default());
    let agents =
        [walker, walker.with_jump_distance(3.0).with_drop_height(4.0).with_climb_height(1.5)];
    println!("| Job | Without, ms | With links, ms | Added |\n|---|--:|--:|--:|");
    threads(1).install(|| {
        if wanted("bake") {
            print_bakes(&level, agents);
        }
        if wanted("paths") {
            print_paths(agents.map(|agent| bake(&level, agent, 64)));
        }
        if wanted("edits") {
            print_edits(&level, agents);
        }
    });
}

fn print_row(job: &str, [without, with]: [f64; 2]) {
    println!("| {job} | {without:.4} | {with:.4} | {:.0}% |", 100.0 * (with / without - 1.0));
}

fn bake(level: &TriMesh, agent: AgentProfile, tile_size: i32) -> NavMesh {
    let builder = RecastBuilder::new(RecastConfig::for_agent(agent).with_tile_size(tile_size));
    let mut mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).expect("it bakes");
    mesh.generate_links(&agent, &level.vertices, &level.indices).expect("the agent is valid");
    mesh
}

fn navigator(level: &TriMesh, agent: AgentProfile) -> Navigator {
    let scene = Scene::new().with_geometry(Geometry::new(level.clone()));
    let scene = scene.with_bounds(Bounds::everywhere("town").with_agent(agent));
    Navigator::from_scene(&scene).expect("it bakes")
}

fn print_bakes(level: &TriMesh, [walker, athlete]: [AgentProfile; 2]) {
    let links = bake(level, athlete, 64).off_mesh_connections().count();
    for (job, tile_size) in [("a bake in one tile", 0), ("a bake in tiles", 64)] {
        let side = |agent| move || time(|| bake(level, agent, tile_size));
        print_row(
            &format!("{job}, {links} links"),
            race(7, [&mut side(walker), &mut side(athlete)]),
        );
    }
    let side = |agent| move || time(|| navigator(level, agent));
    print_row("a scene's bake", race(7, [&mut side(walker), &mut side(athlete)]));
}

fn random_points(mesh: &NavMesh, count: usize) -> Vec<Vec3> {
    let (mut query, mut rng) = (NavMeshQuery::new(mesh), rand_pcg::Pcg32::seed_from_u64(1));
    let mut point = || query.find_random_point(&QueryFilter::default(), &mut rng);
    (0..count).map(|_| point().expect("it has polygons").1).collect()
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Detour,
    Fast,
    Shortest,
}

/// Both meshes get the same pairs, which can all be walked.
fn print_paths(meshes: [NavMesh; 2]) {
    let (filter, mut query) = (QueryFilter::default(), NavMeshQuery::new(&meshes[0]));
    let is_walkable = |pair: &[Vec3; 2]| {
        let [(from, start), (to, end)] =
            pair.map(|at| query.snap(at, &filter).expect("it is on the mesh"));
        !query.find_shortest_path(from, to, start, end, &filter).expect("valid").is_partial()
    };
    let points = random_points(&meshes[0], 4 * PATHS);
    let pairs: Vec<_> =
        points.as_chunks().0.iter().copied().filter(is_walkable).take(PATHS).collect();
    for method in [Method::Detour, Method::Fast, Method::Shortest] {
        let [mut without, mut with] = meshes.each_ref().map(|mesh| path_finder(mesh, method));
        let times = race(
            7,
            [&mut || time(|| pairs.iter().map(|&pair| without(pair)).sum::<f32>()), &mut || {
                time(|| pairs.iter().map(|&pair| with(pair)).sum::<f32>())
            }],
        );
        print_row(&format!("a path, {method:?}"), times.map(|all| all / pairs.len() as f64));
    }
}

/// It snaps both ends, searches and pulls the string, and returns the length.
fn path_finder(mesh: &NavMesh, method: Method) -> impl FnMut([Vec3; 2]) -> f32 {
    let (mut query, filter) = (NavMeshQuery::new(mesh), QueryFilter::default());
    let (mut polygons, mut straight, mut shortest) =
        <(PolyPath, StraightPath, ShortestPath)>::default();
    let mut clusters = HierarchicalPathfinder::new(mesh, &filter, HierarchicalConfig::default())
        .expect("it prepares");
    mesh.prepare_shortest_paths();
    move |pair| {
        let [(from, start), (to, end)] =
            pair.map(|at| query.snap(at, &filter).expect("it is on the mesh"));
        let found = match method {
            Method::Detour => query.find_path_into(from, to, start, end, &filter, &mut polygons),
            Method::Fast => {
                clusters.find_path_into(&mut query, from, to, start, end, &mut polygons)
            }
            Method::Shortest => {
                query
                    .find_shortest_path_into(from, to, start, end, &filter, &mut shortest)
                    .expect("valid");
                return shortest.straight().length();
            }
        };
        found.expect("valid");
        query
            .find_straight_path_into(start, end, &polygons, Crossings::None, &mut straight)
            .expect("valid");
        straight.length()
    }
}

/// A barrel is put down at one random place after another.
fn print_edits(level: &TriMesh, agents: [AgentProfile; 2]) {
    let navigators = agents.map(|agent| navigator(level, agent));
    let places = &random_points(navigators[0].profiles()[0].nav_mesh(), MOVES);
    let [mut without, mut with] = navigators.map(|navigator| {
        let barrel = navigator.add(Obstacle::cylinder([0.0; 3], 0.6, 1.5)).expect("valid");
        move || {
            time(|| {
                for &place in places {
                    navigator.set_transform(barrel, Transform::at(place)).expect("it exists");
                    navigator.update().expect("it fits");
                }
            })
        }
    });
    let times = race(5, [&mut without, &mut with]);
    print_row("moving an obstacle", times.map(|all| all / MOVES as f64));
}
