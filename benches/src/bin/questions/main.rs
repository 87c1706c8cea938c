//! What the questions of game AI cost on a `Navigator`, on one thread.
//!
//! `questions` prints the tables, and `questions plot` an SVG of the answers on the village.

mod plot;

use std::hint::black_box;

use recast_rs_benches::timing::{race, time};
use recast_test_levels::town;
use waymark_scene::{
    Bounds, Geometry, Navigator, Obstacle, Request, Scene, Threat, Transform, Vec3,
};

const ROUNDS: usize = 5;
const STARTS: usize = 20;
const GOALS: usize = 100;

struct Town {
    navigator: Navigator,
    request: Request,
    /// Random points that can all reach each other.
    points: Vec<Vec3>,
}

impl Town {
    fn new(size: f32) -> Self {
        let scene = Scene::new().with_geometry(Geometry::new(town(size, 1)));
        let scene = scene.with_bounds(Bounds::everywhere("human"));
        let (navigator, request) = (Navigator::from_scene(&scene).unwrap(), Request::default());
        let mut points: Vec<_> =
            (0..40_000).map(|seed| navigator.random_point(seed, &request).unwrap()).collect();
        let street = *points.iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        points.retain(|point| navigator.can_reach(street, point, &request).unwrap());
        Self { navigator, request, points }
    }

    /// Moves an obstacle to a place, which gives the navigator a new snapshot.
    fn mover(&self) -> impl Fn(Vec3) {
        let cart = self.navigator.add(Obstacle::cylinder(Vec3::ZERO, 0.8, 1.5)).unwrap();
        move |to| {
            self.navigator.set_transform(cart, Transform::at(to)).unwrap();
            self.navigator.update().unwrap();
        }
    }

    fn print_path_costs(&self) {
        let Self { navigator, request, points } = self;
        navigator.profiles()[0].nav_mesh().prepare_shortest_paths();
        println!(
            "| Goals | 100 paths, µs | `path_costs`, µs | Ratio | Worst start | Cost over length: least, median, most |"
        );
        println!("|---|---|---|---|---|---|");
        for (name, radius) in [("within 30 m", 30.0), ("within 50 m", 50.0), ("anywhere", 1e9)] {
            let (mut sums, mut worst, mut shares) = ([0.0; 2], f64::INFINITY, Vec::new());
            for &start in &points[..STARTS] {
                let near = points[STARTS..].iter().filter(|goal| goal.distance(start) <= radius);
                let goals: Vec<_> = near.take(GOALS).collect();
                assert_eq!(goals.len(), GOALS);
                let length =
                    |goal: &&Vec3| navigator.find_path(start, *goal, request).unwrap().length;
                let paths = || goals.iter().map(length).collect::<Vec<_>>();
                let costs = || navigator.path_costs(start, goals.iter().copied(), request).unwrap();
                let [slow, quick] = race(ROUNDS, [&mut || time(paths), &mut || time(costs)]);
                (sums, worst) = ([sums[0] + slow, sums[1] + quick], worst.min(slow / quick));
                shares.extend(
                    costs().iter().zip(paths()).map(|(cost, length)| cost.unwrap() / length),
                );
            }
            shares.sort_by(f32::total_cmp);
            let [least, median, most] =
                [0, shares.len() / 2, shares.len() - 1].map(|at| shares[at]);
            let [slow, quick] = sums.map(|ms| ms * 1e3 / STARTS as f64);
            let ratio = slow / quick;
            println!(
                "| {name} | {slow:.0} | {quick:.0} | {ratio:.1} | {worst:.1} | {least:.3}, {median:.3}, {most:.3} |"
            );
        }
    }

    /// Microseconds for each question.
    fn measure(&self) -> Vec<(&'static str, f64)> {
        let Self { navigator, request, points } = self;
        let (pairs, eye) = (points.as_chunks::<2>().0, Vec3::Y * 1.7);
        let towards = |a: Vec3, b: Vec3| a + (b - a).clamp_length_max(30.0);
        let mut rows = vec![(
            "the first `line_of_sight`",
            time(|| navigator.line_of_sight(points[0] + eye, points[1] + eye)).as_secs_f64() * 1e6,
        )];
        let mut row = |name, count: usize, ask: &dyn Fn(Vec3, Vec3) -> bool| {
            let ask_all = || pairs[..count].iter().filter(|&&[a, b]| black_box(ask(a, b))).count();
            rows.push((name, race(ROUNDS, [&mut || time(ask_all)])[0] * 1e3 / count as f64));
        };
        let reaches = |a, b| navigator.can_reach(a, b, request).unwrap();
        let sees =
            |a: Vec3, b| navigator.line_of_sight(a + eye, towards(a, b) + eye).unwrap().is_clear();
        let range = |a, _| navigator.walking_range(a, 30.0, request).unwrap().area() > 0.0;
        row("`can_reach`", 2000, &reaches);
        row("`line_of_sight`, 30 m", 2000, &sees);
        row("`walking_range`, 30 m", 100, &range);
        row("`borders_near`, 5 m", 200, &|a, _| {
            navigator.borders_near(a, 5.0, request).unwrap().is_empty()
        });
        row("`find_cover`, within 20 m", 100, &|a, b| {
            navigator.find_cover(a, Threat::at(towards(a, b)), 20.0, request).unwrap().is_some()
        });
        let move_cart = self.mover();
        let moves = |_, b| {
            move_cart(b);
            true
        };
        row("moving an obstacle", 100, &moves);
        row("that, and `line_of_sight`", 100, &|a, b| moves(a, b) && sees(a, b));
        row("that, and `can_reach`", 100, &|a, b| moves(a, b) && reaches(a, b));
        row("that, and `walking_range`", 100, &|a, b| moves(a, b) && range(a, b));
        rows
    }
}

fn main() {
    if std::env::args().nth(1).is_some_and(|command| command == "plot") {
        return plot::print();
    }
    let towns = [320.0, 640.0].map(Town::new);
    towns[0].print_path_costs();
    println!("\n| Question | Town of 320 m, µs | Of 640 m |\n|---|---|---|");
    let [small, large] = towns.map(|town| town.measure());
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!("| {name} | {small:.2} | {large:.2} |");
    }
}
