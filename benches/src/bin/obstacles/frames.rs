//! A frame in a small town and in a large one, through a `Navigator`: something moves, and a path of
//! 30 m is found past it, while others still hold the last mesh.

use std::time::Duration;

use landmark_common::TriMesh;
use recast_rs_benches::timing::time;
use waymark_scene::{Bounds, Geometry, Navigator, Obstacle, Request, Scene, Transform, Vec3};

use crate::{ROUNDS, spots};

const FRAMES: usize = 200;

/// Puts the thing that moves on a spot.
type Edit = fn(&mut Scene, Vec3);

struct Game {
    scene: Scene,
    navigator: Navigator,
    /// Where the thing goes in each frame, and that frame's best time.
    frames: Vec<(Vec3, Duration)>,
}

impl Game {
    fn new(level: &TriMesh) -> Self {
        let wall = recast_test_levels::Scene::new().cuboid([-2.0, 0.0, -0.2], [2.0, 3.0, 0.2]);
        let scene = Scene::new()
            .with_geometry(Geometry::new(level.clone()))
            .with_geometry(Geometry::new(wall.build()))
            .with_obstacle(Obstacle::cylinder(Vec3::ZERO, 1.0, 2.0))
            .with_bounds(Bounds::everywhere("town"));
        let navigator = Navigator::from_scene(&scene).expect("it bakes");
        let spots = spots(navigator.profiles()[0].nav_mesh(), FRAMES);
        Self { scene, navigator, frames: spots.into_iter().map(|at| (at, Duration::MAX)).collect() }
    }

    fn play(&mut self, edit: Edit) {
        let Self { scene, navigator, frames } = self;
        let request = Request::default().with_snap_extents(Vec3::splat(20.0));
        for (spot, best) in frames {
            *best = (*best).min(time(|| {
                let _held = navigator.profiles();
                edit(scene, *spot - Vec3::Y * 0.5);
                navigator.bake(scene, "town").into_result().expect("it bakes");
                let [start, goal] = [-15.0, 15.0].map(|by| *spot + Vec3::X * by);
                navigator.find_path(start, goal, &request).expect("it is valid");
            }));
        }
    }

    /// The first long path repairs the hierarchical search for all the edits before it.
    fn cross_town(&self) -> Duration {
        let mut spots: Vec<_> = self.frames.iter().map(|&(spot, _)| spot).collect();
        spots.sort_by(|a, b| a.x.total_cmp(&b.x));
        let (start, goal) = (spots[0], spots[FRAMES - 1]);
        time(|| self.navigator.find_path(start, goal, &Request::default()).expect("it is valid"))
    }

    /// The mean and the worst of the frames' best times, which it then forgets.
    fn take_times(&mut self) -> [Duration; 2] {
        let best = self.frames.iter_mut().map(|(_, best)| std::mem::replace(best, Duration::MAX));
        let best: Vec<_> = best.collect();
        [best.iter().sum::<Duration>() / FRAMES as u32, best.into_iter().max().unwrap_or_default()]
    }
}

pub fn run(levels: &[TriMesh; 2]) {
    let edits: [(_, Edit); 2] = [
        ("an obstacle", |scene, to| scene.obstacles[0].transform = Transform::at(to)),
        ("a wall of triangles", |scene, to| scene.geometry[1].transform = Transform::at(to)),
    ];
    let mut games = levels.each_ref().map(Game::new);
    println!(
        "\n| A frame that moves | Small town; worst | Large town; worst | Ratio | Then a long path |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, edit) in edits {
        (0..ROUNDS).for_each(|_| games.iter_mut().for_each(|game| game.play(edit)));
        let [[small, small_worst], [large, large_worst]] = games.each_mut().map(Game::take_times);
        let (ratio, long_path) = (large.div_duration_f64(small), games[1].cross_town());
        println!(
            "| {name} | {small:.2?}; {small_worst:.2?} | {large:.2?}; {large_worst:.2?} | {ratio:.2} | {long_path:.0?} |"
        );
    }
}
