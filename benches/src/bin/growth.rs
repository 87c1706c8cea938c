//! Prints how the time grows for inputs that are awkward in one way, at some size and ten times it.

use std::sync::Arc;
use std::time::Duration;

use landmark::RecastBuilder;
use landmark_common::TriMesh;
use recast_rs_benches::timing::time;
use recast_test_levels::{Random, Scene};
use waymark::NavMesh;
use waymark::planar::{Cell, CellMesh, CellPortal};
use waymark_dynamic::DynamicNavMesh;
use waymark_dynamic::colliders::BoxCollider;
use waymark_grid::{Compact2D, Gradient};
use waymark_scene::{Bounds, Geometry, Link, Navigator, Obstacle, Transform, Vec3};
use waymark_tilecache::{TileCache, TileCacheBuilder};

fn best_of_five(run: impl FnMut() -> Duration) -> Duration {
    std::iter::repeat_with(run).take(5).min().unwrap_or_default()
}

/// From the top down, which is the harder order for a rasterizer.
fn storeys(count: usize) -> Duration {
    let add = |level: Scene, storey: usize| level.floor([0.0; 2], [10.0; 2], 3.0 * storey as f32);
    let level = (0..count).rev().fold(Scene::new(), add).build();
    best_of_five(|| {
        time(|| NavMesh::bake(&RecastBuilder::default(), &level.vertices, &level.indices).unwrap())
    })
}

fn portals(count: usize) -> Duration {
    let room =
        |id: u64, x: f32| Cell::new(id, [[x, 0.0], [x + 4.0, 0.0], [x + 4.0, 2000.0], [x, 2000.0]]);
    let pitch = 2000.0 / count as f32;
    let door = |at: usize| {
        CellPortal::new(0, 1, [4.0, pitch * at as f32], [4.0, pitch * (at as f32 + 0.5)])
    };
    let mesh = CellMesh::new([room(1, 0.0), room(2, 4.0)], (0..count).map(door));
    best_of_five(|| time(|| mesh.to_nav_mesh().unwrap()))
}

/// Every tenth cell is a target, and one of them comes and goes a thousand times.
fn repairs(cells: usize) -> Duration {
    let grid = Compact2D::from_fn(1000, cells / 1000, |_, _| waymark_grid::Cell::Floor).unwrap();
    let mut field = Gradient::from_mesh(&grid);
    (0..cells).step_by(10).for_each(|target| field.set_distance(target, 0.0));
    field.spread(&grid);
    best_of_five(|| {
        time(|| {
            for distance in [f32::MAX, 0.0].into_iter().cycle().take(1000) {
                field.set_distance(5500, distance);
                field.repair(&grid, []);
            }
        })
    })
}

fn floor() -> TriMesh {
    Scene::new().floor([0.0; 2], [14.0; 2], 0.0).build()
}

/// Points all over that floor.
fn scattered(count: usize) -> impl Iterator<Item = [f32; 3]> {
    let mut random = Random::new(1);
    (0..count).map(move |_| [random.range(2.0, 12.0), 0.0, random.range(2.0, 12.0)])
}

fn colliders(count: usize) -> Duration {
    let TriMesh { vertices, indices, .. } = floor();
    best_of_five(|| {
        let mut world =
            DynamicNavMesh::from_triangles(Default::default(), &vertices, &indices).unwrap();
        time(|| {
            for spot in scattered(count) {
                world.add_collider(Arc::new(BoxCollider::new(spot, [0.2; 3], 63, 0.5))).unwrap();
            }
            world.update().unwrap()
        })
    })
}

fn cache() -> TileCache {
    let TriMesh { vertices, indices, .. } = floor();
    TileCacheBuilder::default().build(&vertices, &indices).unwrap()
}

fn obstacles(count: usize) -> Duration {
    best_of_five(|| {
        let mut cache = cache();
        time(|| {
            let add = |spot| cache.add_obstacle(spot, 0.1, 1.0).unwrap();
            let handles: Vec<_> = scattered(count).map(add).collect();
            cache.update().unwrap();
            handles.into_iter().for_each(|handle| cache.remove_obstacle(handle).unwrap());
            cache.update().unwrap()
        })
    })
}

fn streaming(obstacles_elsewhere: usize) -> Duration {
    let mut cache = cache();
    for [x, y, z] in scattered(obstacles_elsewhere) {
        cache.add_obstacle([x * 100.0, y, z * 100.0], 1.0, 1.0).unwrap();
    }
    best_of_five(|| {
        time(|| {
            let layers = cache.remove_tile(0, 0).unwrap();
            cache.update().and(cache.add_tiles(layers)).and(cache.update()).unwrap()
        })
    })
}

/// Bounds of 20 by 20 in rows of 40, each with a floor, an obstacle and a link.
fn plots(count: usize) -> waymark_scene::Scene {
    let floor = Geometry::new(Scene::new().floor([0.0; 2], [20.0; 2], 0.0).build());
    (0..count).fold(waymark_scene::Scene::new(), |scene, plot| {
        let corner = Vec3::new((plot % 40) as f32, 0.0, (plot / 40) as f32) * 20.0;
        let at = |x: f32, y: f32, z: f32| corner + Vec3::new(x, y, z);
        scene
            .with_geometry(floor.clone().with_transform(Transform::at(corner)))
            .with_obstacle(Obstacle::new(at(9.0, 0.0, 9.0), at(11.0, 2.0, 11.0)))
            .with_link(Link::new(plot.to_string(), at(5.0, 0.0, 10.0), at(15.0, 0.0, 10.0)))
            .with_bounds(Bounds::new(plot.to_string(), at(0.0, -2.0, 0.0), at(20.0, 5.0, 20.0)))
    })
}

fn baking_bounds(count: usize) -> Duration {
    let scene = plots(count);
    best_of_five(|| time(|| Navigator::from_scene(&scene).unwrap()))
}

fn loading_bounds(count: usize) -> Duration {
    let scene = plots(count);
    let artifacts = Vec::from_iter(scene.bounds.iter().map(|one| scene.bake(&one.name).unwrap()));
    best_of_five(|| {
        let navigator = Navigator::new();
        time(|| artifacts.iter().for_each(|artifact| navigator.load(artifact).unwrap()))
    })
}

/// The others stand where there is no ground, so they cost only the look at the scene.
fn moving_in_a_scene(obstacles: usize) -> Duration {
    let (mut scene, navigator) = (plots(1), Navigator::new());
    scene.bounds[0].extent = None;
    let others =
        scattered(obstacles).map(|at| Obstacle::cylinder(Vec3::from(at) * 100.0, 1.0, 2.0));
    scene.obstacles.extend(others);
    navigator.bake(&scene, "0").into_result().unwrap();
    best_of_five(|| {
        scene.obstacles[0].transform.translation.x += 0.1;
        time(|| navigator.bake(&scene, "0").into_result().unwrap())
    })
}

/// Each has a link id, a name and a profile that no earlier one had.
fn fresh_names(bakes: usize) -> Duration {
    let mut scene = plots(1);
    best_of_five(|| {
        let navigator = Navigator::new();
        time(|| {
            for turn in 0..bakes {
                (scene.links[0].id, scene.bounds[0].name) = (turn.to_string(), turn.to_string());
                scene.bounds[0].agent.height = 2.0 + turn as f32 * 1e-4;
                navigator.bake(&scene, &turn.to_string()).into_result().unwrap();
                navigator.clear(&turn.to_string()).unwrap();
            }
        })
    })
}

/// From a size to the time that it takes.
type Job = fn(usize) -> Duration;

fn main() {
    println!("| Job | Size | Time | At ten times the size |\n|---|--:|--:|--:|");
    let jobs: [(_, _, Job); 10] = [
        ("bake floors that lie above each other", 100, storeys),
        ("convert two planar cells with many portals", 1000, portals),
        ("repair a grid's field 1,000 times, by its cells", 1_000_000, repairs),
        ("add colliders to one tile", 1000, colliders),
        ("add obstacles to one tile, and remove them", 4000, obstacles),
        ("stream one tile, by the obstacles elsewhere", 3500, streaming),
        ("bake bounds, each with a floor, an obstacle and a link", 400, baking_bounds),
        ("load those bounds", 1000, loading_bounds),
        ("move an obstacle with `Navigator::bake`, by those elsewhere", 1000, moving_in_a_scene),
        ("bake and clear, with a new link, name and profile each time", 1000, fresh_names),
    ];
    for (name, size, job) in jobs {
        println!("| {name} | {size} | {:.1?} | {:.1?} |", job(size), job(10 * size));
    }
}
