//! Drops obstacles on a path and takes them away: it lengthens, and shortens again.

use std::error::Error;

use landmark_common::TriMesh;
use waymark::{NavMeshQuery, QueryFilter};
use waymark_tilecache::{TileCache, TileCacheBuilder};

const YARD: &str = "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nf 1 2 3 4";

fn main() -> Result<(), Box<dyn Error>> {
    run().map(drop)
}

fn run() -> Result<[f32; 5], Box<dyn Error>> {
    let level = TriMesh::from_obj_str(YARD)?;
    let mut cache = TileCacheBuilder::default().build(&level.vertices, &level.indices)?;
    let open = walk(&mut cache, "an empty yard")?;

    let tank = cache.add_obstacle([20.0, 0.0, 10.0], 3.0, 2.0)?;
    let round_tank = walk(&mut cache, "a tank in the way")?;

    let fence = cache.add_box_obstacle([9.8, 0.0, 0.0], [10.2, 2.0, 17.0])?;
    let round_both = walk(&mut cache, "and a fence")?;

    cache.remove_obstacle(fence)?;
    let no_fence = walk(&mut cache, "the fence is gone")?;

    cache.move_obstacle(tank, [20.0, 0.0, 17.0])?;
    let open_again = walk(&mut cache, "the tank has moved")?;
    Ok([open, round_tank, round_both, no_fence, open_again])
}

/// Brings the mesh up to date, and measures the way across the yard.
fn walk(cache: &mut TileCache, what: &str) -> Result<f32, Box<dyn Error>> {
    let rebuilt = cache.update()?.tiles().len();
    let (mut query, filter) = (NavMeshQuery::new(cache.nav_mesh()), QueryFilter::default());
    let (from, start) = query.snap([2.0, 0.0, 10.0], &filter)?;
    let (to, end) = query.snap([38.0, 0.0, 10.0], &filter)?;
    let length = query.find_shortest_path(from, to, start, end, &filter)?.straight().length();
    println!("{what:<20} {length:5.1} m   tiles rebuilt: {rebuilt}");
    Ok(length)
}

#[test]
fn the_path_lengthens_and_shortens_again() {
    let [open, round_tank, round_both, no_fence, open_again] = run().unwrap();
    assert!((open - 36.0).abs() < 0.01 && (open_again - 36.0).abs() < 0.01);
    assert!(open + 0.5 < round_tank && round_tank + 2.0 < round_both && no_fence == round_tank);
}
