//! Shortest paths on 1 km² where they are hard: each side on its own default mesh, the worst query, many
//! links, obstacles that move, and areas that differ in cost.

use std::time::Duration;

use landmark::{RecastBuilder, RecastConfig};
use recast_rs_benches::detour::{CppMesh, CppQuery};
use recast_rs_benches::timing::{race, time};
use recast_test_levels::{Random, town};
use waymark::rand_core::SeedableRng;
use waymark::{
    NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter, ShortestPath, Vec3,
};
use waymark_tilecache::TileCache;

use crate::level::EXTENTS;
use crate::print_row;

const NAME: &str = "town, 1 km², own meshes";
const PAIRS: usize = 1_000;
const ROUNDS: usize = 3;

/// A query and the path that it reuses.
struct Router {
    query: NavMeshQuery<'static>,
    path: ShortestPath,
    filter: QueryFilter,
}

impl Router {
    fn new(mesh: &NavMesh) -> Self {
        let query = NavMeshQuery::owned(mesh.clone());
        Self { query, path: ShortestPath::default(), filter: QueryFilter::default() }
    }

    /// A point that an obstacle covers has no path.
    fn route(&mut self, pair: [Vec3; 2]) {
        let Self { query, path, filter } = self;
        if let [Ok((from, start)), Ok((to, end))] =
            pair.map(|point| query.find_nearest_poly(point, EXTENTS, filter))
        {
            query.find_shortest_path_into(from, to, start, end, filter, path).expect("it is valid");
        }
    }
}

pub fn print() {
    let level = town(1000.0, 1);
    let bake = |compat| {
        let config = RecastConfig { tile_size: 64, compat, ..RecastConfig::default() };
        NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices)
            .expect("it bakes")
    };
    let [mut theirs, mut ours] = [true, false].map(bake);
    let points = random_points(&ours, 2 * PAIRS, 1);
    let pairs = points.as_chunks().0;

    print_beside_cpp("no index", &theirs, || without_index(&ours), pairs);
    let mut bytes = 0;
    let seconds = time(|| bytes = ours.prepare_shortest_paths()).as_secs_f64();
    let note = format!("{:.1} MB of index in {seconds:.2} s", bytes as f64 / 1e6);
    print_beside_cpp(&note, &theirs, || Router::new(&ours), pairs);
    print_with_obstacles(&ours, pairs);
    print_with_costs(&ours, &pairs[..100]);

    let is_clear = |pair: &&[Vec3; 2]| pair.iter().all(|point| !(495.0..523.0).contains(&point.x));
    let clear_pairs = Vec::from_iter(pairs.iter().filter(is_clear).copied());
    let [their_halves, our_halves] = [&theirs, &ours].map(parted);
    print_beside_cpp(
        "half of the goals cannot be reached",
        &their_halves,
        || Router::new(&our_halves),
        &clear_pairs,
    );

    let links = short_links(&ours, 5_000);
    for mesh in [&mut theirs, &mut ours] {
        mesh.add_off_mesh_connections(links.iter().copied()).expect("they are valid");
    }
    ours.prepare_shortest_paths();
    print_beside_cpp("5,000 links", &theirs, || Router::new(&ours), pairs);
}

fn random_points(mesh: &NavMesh, count: usize, seed: u64) -> Vec<Vec3> {
    let (mut query, mut rng) = (NavMeshQuery::new(mesh), rand_pcg::Pcg32::seed_from_u64(seed));
    let point =
        |_| query.find_random_point(&QueryFilter::default(), &mut rng).expect("it has ground");
    (0..count).map(point).map(|(_, point)| point).collect()
}

/// A mesh of the same tiles that has seen no search.
fn without_index(mesh: &NavMesh) -> Router {
    let mut copy = NavMesh::new(*mesh.params()).expect("they are valid");
    copy.replace_ground([], mesh.tiles().map(|tile| tile.data().clone())).expect("they fit");
    Router::new(&copy)
}

/// The mesh with a closed strip through its middle.
fn parted(mesh: &NavMesh) -> NavMesh {
    let mut parted = mesh.clone();
    for poly in mesh.polys().filter(|poly| poly.tile().is_some_and(|tile| tile.header().x == 26)) {
        parted.set_poly_flags(poly.reference(), PolyFlags::DISABLED).expect("it is there");
    }
    parted
}

/// Half of them are one-way. None is longer than C++ can hold, which is into the next tile.
fn short_links(mesh: &NavMesh, count: usize) -> Vec<OffMeshConnection> {
    let (query, mut random) = (NavMeshQuery::new(mesh), Random::new(2));
    let link = |start: Vec3| {
        let near = start + Vec3::from([(); 3].map(|()| random.range(-8.0, 8.0)));
        let end = query.find_nearest_poly(near, Vec3::splat(8.0), &QueryFilter::default()).ok()?.1;
        Some(OffMeshConnection::new(start, end).with_bidirectional(random.chance(0.5)))
    };
    random_points(mesh, 2 * count, 2).into_iter().filter_map(link).take(count).collect()
}

/// Each pair keeps its best time of all rounds. Without an index, the first hundred pairs are timed, each on
/// a mesh that has none yet.
fn print_beside_cpp(
    note: &str,
    theirs: &NavMesh,
    router: impl Fn() -> Router,
    pairs: &[[Vec3; 2]],
) {
    let (file, is_cold) = (theirs.to_binary_bytes().expect("a set holds it"), note == "no index");
    let (mesh, pairs) = (CppMesh::load(&file), if is_cold { &pairs[..100] } else { pairs });
    let mut cpp = CppQuery::new(&mesh, &QueryFilter::default()).with_nodes(usize::MAX);
    let (mut best, mut ours) = ([(); 2].map(|()| vec![Duration::MAX; pairs.len()]), router());
    for _ in 0..ROUNDS {
        for (best, &[start, end]) in best[0].iter_mut().zip(pairs) {
            *best = time(|| cpp.whole_query(start, end, EXTENTS)).min(*best);
        }
        for (best, &pair) in best[1].iter_mut().zip(pairs) {
            if is_cold {
                ours = router();
            }
            *best = time(|| ours.route(pair)).min(*best);
        }
    }
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let sums = best.each_ref().map(|times| milliseconds(times.iter().sum()));
    let worst = best.map(|times| milliseconds(times.into_iter().max().unwrap_or_default()));
    print_row(NAME, "path, `shortest`", sums, pairs.len(), note);
    print_row(NAME, "the worst of those", worst, 1, "");
}

/// All obstacles move after every ten paths. The paths pay for following the mesh, but not for its cuts. Those
/// empty the processor's caches, so they also run between the paths on the mesh without obstacles.
fn print_with_obstacles(mesh: &NavMesh, pairs: &[[Vec3; 2]]) {
    let mut cache = TileCache::from_nav_mesh(mesh.clone()).expect("it is valid");
    let places = random_points(mesh, 100, 3);
    let add = |&place: &Vec3| cache.add_obstacle(place, 1.0, 2.0).expect("it is valid");
    let obstacles: Vec<_> = places.iter().map(add).collect();
    let (mut routers, mut angle, mut best) =
        ([mesh; 2].map(Router::new), 0.0_f32, [f64::INFINITY; 2]);
    let mut frame = |router: &mut Router, has_obstacles: bool, pairs: &[[Vec3; 2]]| {
        angle += 0.05;
        for (&obstacle, &place) in obstacles.iter().zip(&places) {
            let position = place + 10.0 * Vec3::new(angle.cos(), 0.0, angle.sin());
            cache.move_obstacle(obstacle, position).expect("it is there");
        }
        cache.update().expect("it cuts");
        // The old snapshot is freed by whoever edits.
        let _old = router.query.nav_mesh().clone();
        time(|| {
            router.query.set_nav_mesh(if has_obstacles { cache.nav_mesh() } else { mesh });
            pairs.iter().for_each(|&pair| router.route(pair));
        })
    };
    for side in (0..2).cycle().take(2 * ROUNDS) {
        let frames = pairs.chunks(10).map(|pairs| frame(&mut routers[side], side == 1, pairs));
        best[side] = best[side].min(frames.sum::<Duration>().as_secs_f64() * 1e3);
    }
    print_row(NAME, "while 100 obstacles move", best, pairs.len(), "peer: the same with none");
}

/// One polygon in eight costs three times as much.
fn print_with_costs(mesh: &NavMesh, pairs: &[[Vec3; 2]]) {
    let (mut muddy, mut random) = (mesh.clone(), Random::new(4));
    for poly in mesh.polys().filter(|_| random.chance(0.125)) {
        muddy.set_poly_area(poly.reference(), 1).expect("it is there");
    }
    muddy.set_area_cost(1, 3.0).expect("it is valid");
    let [mut even, mut uneven] = [mesh, &muddy].map(Router::new);
    let times = race(
        ROUNDS,
        [&mut || time(|| pairs.iter().for_each(|&pair| even.route(pair))), &mut || {
            time(|| pairs.iter().for_each(|&pair| uneven.route(pair)))
        }],
    );
    print_row(NAME, "with mud on an eighth", times, pairs.len(), "peer: the same with none");
}
