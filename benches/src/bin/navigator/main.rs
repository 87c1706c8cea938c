//! What a `Navigator` costs over the same work by hand, on its own mesh, on one thread.
//!
//! The hand-written side keeps one query and reuses all its buffers.

use std::hint::black_box;
use std::time::Duration;

use recast_rs_benches::timing::{race, time};
use recast_test_levels::{TriMesh, mesh_path, town};
use waymark::rand_core::SeedableRng;
use waymark::{
    Crossings, NavMeshQuery, PathCorridor, PolyRef, QueryFilter, RaycastHit, ShortestPath,
    StraightPath,
};
use waymark_scene::{Bounds, Geometry, NavCorridor, Navigator, Request, Scene, Vec3};

const ROUNDS: usize = 100;

struct ByHand {
    query: NavMeshQuery<'static>,
    filter: QueryFilter,
    extents: Vec3,
    shortest: ShortestPath,
    straight: StraightPath,
    hit: RaycastHit,
}

impl ByHand {
    fn snap(&self, point: Vec3) -> (PolyRef, Vec3) {
        self.query.find_nearest_poly(point, self.extents, &self.filter).unwrap()
    }

    fn search(&mut self, start: Vec3, goal: Vec3) -> (Vec3, Vec3) {
        let ((from, start), (to, end)) = (self.snap(start), self.snap(goal));
        let Self { query, filter, shortest, .. } = self;
        query.find_shortest_path_into(from, to, start, end, filter, shortest).unwrap();
        (start, query.closest_point_on_poly(*shortest.corridor().last().unwrap(), end).unwrap().0)
    }

    fn find_path(&mut self, start: Vec3, goal: Vec3) -> f32 {
        self.search(start, goal);
        let Self { query, shortest, straight, .. } = self;
        query.find_waypoints_into(shortest, Crossings::Slopes, straight).unwrap();
        straight.length()
    }

    fn trace(&mut self, start: Vec3, goal: Vec3) -> (Vec3, Option<Vec3>) {
        let (from, start) = self.snap(start);
        let Self { query, filter, hit, .. } = self;
        query.raycast_into(from, start, goal, filter, hit).unwrap();
        let ground = query.closest_point_on_poly(*hit.path().last().unwrap(), hit.position());
        (ground.unwrap().0, hit.normal())
    }

    fn distance_to_wall(&mut self, point: Vec3) -> Option<waymark::WallHit> {
        let (poly, point) = self.snap(point);
        self.query.find_distance_to_wall(poly, point, 10.0, &self.filter).unwrap()
    }

    fn random_point(&mut self, seed: u64) -> Vec3 {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
        self.query.find_random_point(&self.filter, &mut rng).unwrap().1
    }
}

struct Level {
    name: &'static str,
    navigator: Navigator,
    request: Request,
    by_hand: ByHand,
    pairs: Vec<[Vec3; 2]>,
}

fn each<T>(pairs: &[[Vec3; 2]], mut work: impl FnMut(Vec3, Vec3) -> T) -> Duration {
    time(|| pairs.iter().for_each(|&[a, b]| drop(black_box(work(a, b)))))
}

fn row(level: &str, query: &str, count: usize, sides: [&mut dyn FnMut() -> Duration; 2]) {
    let [by_hand, ours] = race(ROUNDS, sides).map(|ms| ms * 1e3 / count as f64);
    let extra = 100.0 * (ours / by_hand - 1.0);
    println!("| {level} | {query} | {by_hand:.3} | {ours:.3} | {extra:+.1}% |");
}

impl Level {
    fn new(name: &'static str, mesh: TriMesh) -> Self {
        let scene = Scene::new().with_geometry(Geometry::new(mesh));
        let navigator =
            Navigator::from_scene(&scene.with_bounds(Bounds::everywhere("human"))).unwrap();
        let (profile, request) =
            (navigator.profile("human").unwrap(), Request::for_profile("human"));
        let (shortest, straight, hit) = Default::default();
        let query = NavMeshQuery::owned(profile.nav_mesh().clone());
        let (filter, extents) = (profile.filter().clone(), profile.snap_extents());
        let point = |seed| navigator.random_point(seed, &request).unwrap();
        let pairs = (0..5000).map(|pair| [point(2 * pair), point(2 * pair + 1)]).collect();
        let by_hand = ByHand { query, filter, extents, shortest, straight, hit };
        Self { name, navigator, request, by_hand, pairs }
    }

    fn print(&mut self, paths: usize) {
        let Self { name, navigator, request, by_hand, pairs } = self;
        macro_rules! compare {
            ($query:literal, $count:expr, $by_hand:expr, $ours:expr) => {
                let pairs = &pairs[..$count];
                row(
                    name,
                    $query,
                    $count,
                    [&mut || each(pairs, $by_hand), &mut || each(pairs, $ours)],
                );
            };
        }
        for &[a, b] in &pairs[..paths] {
            let length = navigator.find_path(a, b, request).unwrap().length;
            assert!((length - by_hand.find_path(a, b)).abs() < 0.01, "the sides do the same work");
        }
        compare!("`find_path`", paths, |a, b| by_hand.find_path(a, b), |a, b| navigator
            .find_path(a, b, request));
        compare!("`trace`", 5000, |a, b| by_hand.trace(a, b), |a, b| navigator
            .trace(a, b, request));
        compare!("`project_point`", 5000, |a, _| by_hand.snap(a), |a, _| navigator
            .project_point(a, request));
        compare!("`distance_to_wall`", 2000, |a, _| by_hand.distance_to_wall(a), |a, _| {
            navigator.distance_to_wall(a, 10.0, request)
        });
        compare!(
            "`random_point`",
            5000,
            |a, _| by_hand.random_point(a.x.to_bits().into()),
            |a, _| { navigator.random_point(a.x.to_bits().into(), request) }
        );
        self.print_frames();
    }

    /// 40 walkers take 100 steps each towards their next corner.
    fn print_frames(&mut self) {
        let Self { name, navigator, request, by_hand, pairs } = self;
        let step = |from: Vec3, to: Option<Vec3>| {
            from + (to.unwrap_or(from) - from).clamp_length_max(0.06)
        };
        let (mut plain, mut ours) = (Vec::new(), Vec::new());
        for &[a, b] in &pairs[..40] {
            let (start, end) = by_hand.search(a, b);
            let mut corridor = PathCorridor::new(by_hand.shortest.corridor()[0], start).unwrap();
            corridor.set_corridor(end, by_hand.shortest.corridor()).unwrap();
            plain.push(corridor);
            let mut corridor = NavCorridor::new(navigator, a, request).unwrap();
            corridor.find_path(b).unwrap();
            ours.push(corridor);
        }
        let ByHand { query, filter, straight, .. } = by_hand;
        let mut plain = || {
            frames(plain.clone(), |walker| {
                walker.find_exact_corners_into(query, 2, straight).unwrap();
                let to = step(walker.position(), straight.first().copied());
                walker.move_position(query, to, filter).unwrap();
            })
        };
        let mut ours = || {
            frames(ours.clone(), |walker| {
                let corner = walker.corners(2).unwrap().first().map(|corner| corner.position);
                walker.move_position(step(walker.position(), corner)).unwrap();
            })
        };
        row(name, "a corridor's frame", 40 * 100, [&mut plain, &mut ours]);
    }
}

fn frames<T>(mut walkers: Vec<T>, mut step: impl FnMut(&mut T)) -> Duration {
    time(|| (0..100).for_each(|_| walkers.iter_mut().for_each(&mut step)))
}

fn main() {
    println!("| Level | Query | By hand, µs | Navigator, µs | Extra |\n|---|---|---|---|---|");
    Level::new("village", TriMesh::from_obj(mesh_path("village.obj")).unwrap()).print(200);
    Level::new("town, 320 m", town(320.0, 1)).print(30);
}
