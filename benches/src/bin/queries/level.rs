//! The queries on one level. Both sides load the mesh that Recast bakes, and get the same seeded points.
//!
//! Neither allocates while it is timed. C++ gets a node pool that just suffices for the mesh.

use std::hint::black_box;
use std::time::Duration;

use landmark::{RecastBuilder, RecastConfig};
use landmark_common::TriMesh;
use recast_rs_benches::detour::{CppMesh, CppQuery, Twins};
use recast_rs_benches::timing::{race, threads, time};
use recast_test_levels::Random;
use waymark::rand_core::SeedableRng;
use waymark::{
    Crossings, HierarchicalConfig, HierarchicalPathfinder, NavMesh, NavMeshQuery, PolyRef,
    QueryFilter, StraightPath, Vec3,
};

use crate::print_row;

pub const EXTENTS: Vec3 = Vec3::new(2.0, 4.0, 2.0);
const ROUNDS: usize = 5;

type Ends = [(PolyRef, Vec3); 2];

pub struct Level {
    name: &'static str,
    twins: Twins,
    bake_ms: f64,
    /// Spread evenly by area.
    points: Vec<(PolyRef, Vec3)>,
    paths: usize,
    filter: QueryFilter,
}

impl Level {
    pub fn new(name: &'static str, level: &TriMesh, tile_size: i32, paths: usize) -> Self {
        let (builder, began) = (
            RecastBuilder::new(RecastConfig { tile_size, compat: true, ..Default::default() }),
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

    pub fn print(&self) {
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
        let index_ms = time(|| mesh.prepare_shortest_paths()).as_secs_f64() * 1e3;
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
        let note = format!("{}; prepared in {index_ms:.0} ms", longer(1));
        print_row(self.name, "path, `shortest`", [peer, shortest_ms], self.paths, &note);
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
