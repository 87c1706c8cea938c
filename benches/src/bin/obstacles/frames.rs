//! A frame in a small town and in a large one: an obstacle moves, and a path of 30 m is found past it,
//! while others still hold the last mesh and its hierarchy.

use std::time::Duration;

use landmark::{RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_rs_benches::timing::time;
use waymark::{HierarchicalConfig, HierarchicalPathfinder, NavMeshQuery, QueryFilter};
use waymark_tilecache::{ObstacleRef, TileCache, TileCacheBuilder};

use crate::{ROUNDS, spots};

const FRAMES: usize = 200;

struct Game {
    cache: TileCache,
    obstacle: ObstacleRef,
    query: NavMeshQuery<'static>,
    hierarchy: HierarchicalPathfinder,
    /// Where the obstacle goes in each frame, and that frame's best time.
    frames: Vec<(Vec3, Duration)>,
}

impl Game {
    fn new(level: &TriMesh, config: &RecastConfig) -> Self {
        let builder = TileCacheBuilder::new(config.clone());
        let mut cache = builder.build(&level.vertices, &level.indices).expect("it bakes");
        let obstacle = cache.add_obstacle([0.0; 3], 1.0, 2.0).expect("it is valid");
        let (mesh, filter) = (cache.nav_mesh().clone(), QueryFilter::default());
        let hierarchy = HierarchicalPathfinder::new(&mesh, &filter, HierarchicalConfig::default());
        let frames = spots(&mesh, FRAMES).into_iter().map(|spot| (spot, Duration::MAX)).collect();
        let (query, hierarchy) = (NavMeshQuery::owned(mesh), hierarchy.expect("it is valid"));
        Self { cache, obstacle, query, hierarchy, frames }
    }

    fn play(&mut self) {
        let Self { cache, obstacle, query, hierarchy, frames } = self;
        for (spot, best) in frames {
            *best = (*best).min(time(|| {
                let _held = hierarchy.clone();
                cache
                    .move_obstacle(*obstacle, *spot - Vec3::Y * 0.5)
                    .and(cache.update())
                    .expect("it rebuilds");
                query.set_nav_mesh(cache.nav_mesh());
                let [(from, start), (to, end)] = [-15.0, 15.0].map(|by| {
                    let near = query.find_nearest_poly(
                        *spot + Vec3::X * by,
                        [20.0; 3],
                        &QueryFilter::default(),
                    );
                    near.expect("there is ground")
                });
                hierarchy.find_path(query, from, to, start, end).expect("it is valid");
            }));
        }
    }
}

pub fn run(levels: &[TriMesh; 2], config: &RecastConfig) {
    let mut games = levels.each_ref().map(|level| Game::new(level, config));
    (0..ROUNDS).for_each(|_| games.iter_mut().for_each(Game::play));
    let [small, large] =
        games.map(|game| game.frames.iter().map(|frame| frame.1).sum::<Duration>() / FRAMES as u32);
    let ratio = large.div_duration_f64(small);
    println!(
        "\nA frame takes {small:.0?} in the small town, and {large:.0?} in the large: {ratio:.2} times."
    );
}
