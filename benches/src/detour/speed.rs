//! Query speed beside C++, on one thread, on the same seeded points. Both load one file.
//!
//! Neither side allocates while it is timed. C++ gets a node pool that just suffices for the mesh.

use std::hint::black_box;
use std::time::Duration;

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_test_levels::{Random, town};
use waymark::rand_core::SeedableRng;
use waymark::{
    Crossings, HierarchicalConfig, HierarchicalPathfinder, NavMesh, NavMeshQuery, PolyRef,
    QueryFilter, StraightPath, Vec3,
};

use super::aurora::Scenario;
use super::{CppMesh, CppQuery, Twins};
use crate::levels;
use crate::timing::{race, threads, time};

const EXTENTS: Vec3 = Vec3::new(2.0, 4.0, 2.0);
const ROUNDS: usize = 5;

type Ends = [(PolyRef, Vec3); 2];

/// Prints the rows of the named levels, or of all if none is named.
pub fn print_table(names: &[String]) {
    let wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    println!(
        "| Level | Query | Peer, µs | waymark, µs | Ratio | Notes |\n|---|---|---|---|---|---|"
    );
    if wanted("dungeon") {
        Level::new("dungeon", &levels::demo("dungeon"), 0, 20_000).print();
    }
    if wanted("320") {
        Level::new("town, 320 m", &town(320.0, 1), 64, 1_500).print();
    }
    if wanted("1000") {
        Level::new("town, 1 km²", &town(1000.0, 1), 64, 200).print();
    }
    if wanted("aurora") && levels::data_dir().is_some() {
        print_aurora();
    }
}

fn print_row(level: &str, query: &str, [peer, ours]: [f64; 2], count: usize, notes: &str) {
    let each = |milliseconds: f64| milliseconds * 1e3 / count as f64;
    println!(
        "| {level} | {query} | {:.3} | {:.3} | {:.2} | {notes} |",
        each(peer),
        each(ours),
        peer / ours
    );
}

struct Level {
    name: &'static str,
    twins: Twins,
    bake_ms: f64,
    /// Spread evenly by area.
    points: Vec<(PolyRef, Vec3)>,
    paths: usize,
    filter: QueryFilter,
}

impl Level {
    fn new(name: &'static str, level: &TriMesh, tile_size: i32, paths: usize) -> Self {
        let (builder, began) = (
            RecastBuilder::new(RecastConfig { tile_size, ..Default::default() }),
            std::time::Instant::now(),
        );
        let mesh = threads(1)
            .install(|| NavMesh::bake(&builder, &level.vertices, &level.indices))
            .expect("it bakes");
        let (bake_ms, filter) = (began.elapsed().as_secs_f64() * 1e3, QueryFilter::default());
        let (mut query, mut rng) = (NavMeshQuery::new(&mesh), rand_pcg::Pcg32::seed_from_u64(1));
        let points = (0..100_000)
            .map(|_| query.find_random_point(&filter, &mut rng).expect("it has polygons"))
            .collect();
        let file = mesh.to_binary_bytes().expect("a set holds it");
        let twins = Twins {
            cpp: CppMesh::load(&file),
            ours: NavMesh::from_bytes(&file).expect("it loads"),
        };
        Self { name, twins, bake_ms, points, paths, filter }
    }

    fn sides(&self) -> (CppQuery<'_>, NavMeshQuery<'_>) {
        let cpp = CppQuery::new(&self.twins.cpp, &self.filter)
            .with_nodes(4 * self.twins.ours.poly_count());
        (cpp, NavMeshQuery::new(&self.twins.ours))
    }

    fn print(&self) {
        self.print_nearest();
        self.print_rays();
        self.print_paths();
    }

    /// Points up to a metre from the mesh's in each direction, so some are beside it.
    fn print_nearest(&self) {
        let ((cpp, ours), mut random) = (self.sides(), Random::new(1));
        let points: Vec<_> = self
            .points
            .iter()
            .map(|point| point.1 + Vec3::from([(); 3].map(|()| random.range(-1.0, 1.0))))
            .collect();
        let times = race(
            ROUNDS,
            [
                &mut || {
                    time(|| {
                        points
                            .iter()
                            .filter(|&&point| black_box(cpp.nearest_raw(point, EXTENTS)).0 != 0)
                            .count()
                    })
                },
                &mut || {
                    time(|| {
                        points
                            .iter()
                            .filter(|&&point| {
                                black_box(ours.find_nearest_poly(point, EXTENTS, &self.filter))
                                    .is_ok()
                            })
                            .count()
                    })
                },
            ],
        );
        print_row(self.name, "nearest polygon", times, points.len(), "");
    }

    /// Rays of up to 30 m towards another point.
    fn print_rays(&self) {
        let ((mut cpp, mut ours), mut hit) = (self.sides(), Default::default());
        let ray = |pair: &[(PolyRef, Vec3)]| {
            (
                pair[0].0,
                self.twins.cpp.theirs(pair[0].0),
                pair[0].1,
                pair[0].1 + (pair[1].1 - pair[0].1).clamp_length_max(30.0),
            )
        };
        let rays: Vec<_> = self.points.windows(2).map(ray).collect();
        let times = race(
            ROUNDS,
            [
                &mut || {
                    time(|| {
                        rays.iter()
                            .map(|&(_, poly, start, end)| {
                                cpp.ray_raw(poly, start, end, 0).pathCount
                            })
                            .sum::<i32>()
                    })
                },
                &mut || {
                    time(|| {
                        rays.iter()
                            .filter(|&&(poly, _, start, end)| {
                                ours.raycast_into(
                                    poly,
                                    start,
                                    end,
                                    &self.filter,
                                    black_box(&mut hit),
                                )
                                .is_ok()
                            })
                            .count()
                    })
                },
            ],
        );
        print_row(self.name, "raycast", times, rays.len(), "");
    }

    /// Snaps both ends of each pair, and sums in `length` what `find` says of the path between them.
    fn time_paths(
        &self,
        query: &mut NavMeshQuery<'_>,
        length: &mut f64,
        mut find: impl FnMut(&mut NavMeshQuery<'_>, Ends) -> f32,
    ) -> Duration {
        let one = |pair: &[(PolyRef, Vec3)]| {
            let snap = |end: usize| {
                query
                    .find_nearest_poly(pair[end].1, EXTENTS, &self.filter)
                    .expect("it is on the mesh")
            };
            let ends = [0, 1].map(snap);
            f64::from(find(query, ends))
        };
        time(|| *length = self.points.chunks(2).take(self.paths).map(one).sum())
    }

    fn time_cpp_paths(&self, cpp: &mut CppQuery<'_>) -> Duration {
        let pairs = self.points.chunks(2).take(self.paths);
        time(|| pairs.map(|pair| cpp.whole_query(pair[0].1, pair[1].1, EXTENTS)).sum::<usize>())
    }

    fn print_paths(&self) {
        let ((mut cpp, query), filter, mesh) = (self.sides(), &self.filter, &self.twins.ours);
        let prepare = || HierarchicalPathfinder::new(mesh, filter, HierarchicalConfig::default());
        let [prepare_ms] = race(3, [&mut || time(prepare)]);
        let mut pathfinder = prepare().expect("it prepares");
        let ([mut a, mut b, mut c], mut lengths) = ([(); 3].map(|()| query.clone()), [0.0; 3]);
        let [mut first, mut second] = <[(_, StraightPath); 2]>::default();
        let mut third = waymark::ShortestPath::default();
        let mut plain = |query: &mut NavMeshQuery<'_>, [(from, start), (to, end)]: Ends| {
            query.find_path_into(from, to, start, end, filter, &mut first.0).expect("valid");
            pull(query, start, end, &mut first)
        };
        let mut fast = |query: &mut NavMeshQuery<'_>, [(from, start), (to, end)]: Ends| {
            pathfinder.find_path_into(query, from, to, start, end, &mut second.0).expect("valid");
            pull(query, start, end, &mut second)
        };
        let mut shortest = |query: &mut NavMeshQuery<'_>, [(from, start), (to, end)]: Ends| {
            query.find_shortest_path_into(from, to, start, end, filter, &mut third).expect("valid");
            third.straight().length()
        };
        let [plain_length, shortest_length, fast_length] = &mut lengths;
        let [peer, plain_ms, shortest_ms, fast_ms] = race(
            ROUNDS,
            [
                &mut || self.time_cpp_paths(&mut cpp),
                &mut || self.time_paths(&mut a, plain_length, &mut plain),
                &mut || self.time_paths(&mut b, shortest_length, &mut shortest),
                &mut || self.time_paths(&mut c, fast_length, &mut fast),
            ],
        );
        let longer =
            |method: usize| format!("length {:+.2}%", (lengths[method] / lengths[0] - 1.0) * 100.0);
        let size = format!("{} polygons", mesh.poly_count());
        let times = format!("prepared in {prepare_ms:.1} ms, baked in {:.0} ms", self.bake_ms);
        print_row(self.name, "path, `detour`", [peer, plain_ms], self.paths, &size);
        print_row(self.name, "path, `shortest`", [peer, shortest_ms], self.paths, &longer(1));
        print_row(
            self.name,
            "path, `fast`",
            [peer, fast_ms],
            self.paths,
            &format!("{}; {times}", longer(2)),
        );
    }
}

fn pull(
    query: &NavMeshQuery<'_>,
    start: Vec3,
    end: Vec3,
    (corridor, straight): &mut (waymark::PolyPath, StraightPath),
) -> f32 {
    query
        .find_straight_path_into(start, end, corridor, Crossings::None, straight)
        .expect("it is valid");
    straight.length()
}

/// Our side starts each round with a new query, so it pays for getting to know the mesh.
fn print_aurora() {
    let (scenario, mut path, mut total) = (Scenario::load("aurora"), Default::default(), 0.0);
    let times = race(
        2,
        [
            &mut || {
                time(|| scenario.pairs.iter().map(|&pair| scenario.peer_length(pair)).sum::<f32>())
            },
            &mut || {
                let mut query = NavMeshQuery::new(&scenario.ours);
                time(|| {
                    total = scenario
                        .pairs
                        .iter()
                        .map(|&pair| f64::from(Scenario::our_length(&mut query, pair, &mut path)))
                        .sum::<f64>()
                })
            },
        ],
    );
    print_row(
        "aurora",
        "path, `shortest`",
        times,
        scenario.pairs.len(),
        &format!("peer: `polyanya`; lengths sum to {total:.1}"),
    );
}
